import pytest

from tester.engine.syntax.parser import MAX_READ_BYTES
from tests.engine.helpers import decide

# Each case gives Yandex's verdict. Google's is the opposite.
CASES = {
    "dollar-adds-nothing": ("Allow: /a | Disallow: /a$", "/a", "allowed"),
    "stars-add-nothing": ("Allow: /a*b | Disallow: /a**b", "/ab", "allowed"),
    "letters-count": ("Disallow: /ab* | Allow: /a**", "/ab", "blocked"),
    "empty-disallow-opens": ("Disallow: / | Disallow:", "/a", "allowed"),
    "misspelling": ("Disalow: /a", "/a", "allowed"),
    "suffix": ("Disallow-extra: /a", "/a", "allowed"),
    "no-colon": ("Disallow /a", "/a", "allowed"),
    "no-index-rule": ("Disallow: / | Allow: /d/index.html", "/d/", "blocked"),
    "misspelt-agent": ("Allow: /x | User agent: Other | Disallow: /a", "/a", "blocked"),
    "name-with-more": ("Allow: /x | User-agent: Yandex extra | Disallow: /a", "/a", "allowed"),
}


@pytest.mark.parametrize(("rules", "path", "verdict"), CASES.values(), ids=CASES)
def test_where_yandex_differs_from_google(rules, path, verdict):
    decision = decide(f"User-agent: Yandex | {rules}", path, "YandexBot")
    assert (decision.verdict, decision.reading, decision.is_split) == (verdict, "yandex", False)
    assert decision.google_verdict not in (None, verdict)


def test_a_longer_disallow_beats_an_empty_one_and_an_empty_allow_is_ignored():
    for rules in ("Disallow: | Disallow: /a", "Allow: | Disallow: /"):
        decision = decide(f"User-agent: * | {rules}", "/a", "YandexBot")
        assert (decision.verdict, decision.line) == ("blocked", 3)


@pytest.mark.parametrize(("size", "verdict"), [(MAX_READ_BYTES, "blocked"), (MAX_READ_BYTES + 1, "allowed")])
def test_an_oversized_file_leaves_the_site_open(size, verdict):
    assert decide(b"User-agent: *\nDisallow: /\n".ljust(size, b"#"), "/a", "YandexBot").verdict == verdict
