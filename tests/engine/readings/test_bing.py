import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tester.engine.crawlers.names import find_crawler
from tester.engine.matching.caveats import decision_caveats
from tests.engine.checks.helpers import codes_of, findings_of
from tests.engine.helpers import decide
from tests.engine.reference import gap_lines, naive_decision, naive_rules

DELAYED = "User-agent: bingbot | Crawl-delay: 10 |  | User-agent: AhrefsBot | Disallow: /"


@pytest.mark.parametrize(
    ("between", "bing", "yandex"),
    [
        ("", "blocked", "blocked"),
        ("User-agent: | ", "blocked", "blocked"),
        (" | ", "blocked", "allowed"),
        ("# note | ", "blocked", "allowed"),
        ("Crawl-delay: 1 | ", "allowed", "allowed"),
        ("Sitemap: https://a.test/s | ", "allowed", "allowed"),
        ("Host: a.test | ", "allowed", "allowed"),
    ],
)
def test_what_ends_a_run_of_names(between, bing, yandex):
    source = f"User-agent: * | {between}User-agent: other | Disallow: /a"
    verdicts = [decide(source, "/a", name).verdict for name in ("Googlebot", "bingbot", "YandexBot")]
    assert verdicts == ["blocked", bing, yandex]


_lines = st.one_of(
    st.sampled_from(["*", "bingbot", "Yandex", "adidxbot", "other"]).map("User-agent: {}".format),
    st.sampled_from(["Disallow: /", "Allow: /a", "Disallow: /é", "Allow: /%c3%a9", "Disallow: /%C3%A9", "Allow:"]),
    gap_lines,
)


@pytest.mark.parametrize("name", ["Googlebot", "bingbot", "adidxbot", "YandexBot"])
@settings(max_examples=200)
@given(lines=st.lists(_lines, min_size=1, max_size=10))
def test_groups_and_escapes_agree_with_a_naive_reader(name, lines):
    crawler = find_crawler(name)
    code = crawler.reading.code
    for path in ("/", "/a", "/%C3%A9"):
        decision = decide(lines, path, name)
        assert (decision.verdict, decision.line) == naive_decision(naive_rules(lines, crawler.chain, code), path, code)


def test_googles_misspellings_are_read_without_a_doubt():
    decision = decide("useragent: bingbot | Disalow: /a | Disllow: /b", "/a", "bingbot")
    assert (decision.verdict, decision.reading, decision.alternative) == ("blocked", "bing", None)


@pytest.mark.parametrize(
    ("source", "url", "verdict", "doubt"),
    [
        ("\ufeffUser-agent: * | Disallow: /a", "/a", "blocked", "byte-order-mark"),
        ("\ufeff# note | User-agent: * | Disallow: /a", "/a", "blocked", None),
        ("User-agent: * | Disallow: /café", "/café", "blocked", "raw-rule"),
        ("User-agent: * | Disallow: / | Allow: /café", "/café", "allowed", "raw-rule"),
        ("User-agent: * | Disallow: /c | Disallow: /café", "/café", "blocked", None),
        ("User-agent: * | Disallow /a", "/a", "blocked", "untested"),
        ("User-agent: * | Disallow: /%7Ea", "/~a", "allowed", "untested"),
        ("User-agent: * | Disallow: / | Allow: /index.html", "/", "allowed", "untested"),
    ],
)
def test_where_bing_may_differ_the_verdict_is_googles_with_a_doubt(source, url, verdict, doubt):
    decision = decide(source, url, "bingbot")
    assert (decision.verdict, decision.alternative) == (verdict, doubt)
    said = [(it.code, it.level) for it in decision_caveats(find_crawler("bingbot"), decision)]
    assert said == ([("bing-may-differ", "doubt")] if doubt else [])


def test_a_join_says_for_whom_it_holds():
    [join] = [it for it in findings_of(DELAYED) if it.code == "joined-groups"]
    assert join.severity == "warning"
    assert "does not hold for Bing and Yandex" in join.message
    assert "blocks-whole-site" not in codes_of(DELAYED)
    assert {"blocks-whole-site", "joined-groups"} <= set(codes_of(DELAYED.replace("Crawl-delay: 10 | ", "")))
