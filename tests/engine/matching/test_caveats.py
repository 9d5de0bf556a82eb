import pytest

from tester.engine.crawlers.names import find_crawler
from tester.engine.matching.caveats import decision_caveats
from tester.engine.syntax.parser import MAX_READ_BYTES
from tests.engine.helpers import decide

FILLER = "#" * MAX_READ_BYTES

CASES = {
    "first-match-differs": ("Baiduspider", "Disallow: / | Allow: /a", ["first-match-differs"]),
    "first-match-agrees": ("Baiduspider", "Allow: /a | Disallow: /", []),
    "order-is-not-disputed": ("bingbot", "Disallow: / | Allow: /a", []),
    "other-reading": ("YandexBot", "Allow: /a | Disallow: /a$", ["google-differs"]),
    "past-the-cut": ("Googlebot", f"{FILLER} | Disallow: /a", ["rule-past-limit"]),
    "oversized": ("YandexBot", f"Disallow: /a | {FILLER}", ["rule-in-ignored-file", "google-differs"]),
}


@pytest.mark.parametrize(("name", "rules", "codes"), CASES.values(), ids=CASES)
def test_a_verdict_that_another_reading_would_change_has_a_caveat(name, rules, codes):
    decision = decide(f"User-agent: * | {rules}", "/a", name)
    assert [caveat.code for caveat in decision_caveats(find_crawler(name), decision)] == codes
