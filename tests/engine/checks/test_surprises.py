import pytest

from tester.engine.checks.surprises import find_surprises, word_cut_by
from tester.engine.crawlers.names import GOOGLEBOT
from tester.engine.matching.explanation import explain
from tests.engine.helpers import STAR, robots

CASES = {
    "longer-word": ("Disallow: /print", "/printers", [("ends-inside-word", 2)]),
    "whole-word": ("Disallow: /print", "/print-version", []),
    "case": ("Disallow: /admin/", "/Admin/users", [("near-miss-case", 2)]),
    "case-of-ending": ("Disallow: /*.PDF$", "/a.pdf", [("near-miss-case", 2)]),
    "case-of-an-allow": ("Disallow: /a/ | Allow: /a/open", "/a/Open", [("near-miss-case", 3)]),
    "case-of-a-loser": ("Allow: /a/b | Disallow: /A/", "/a/b", []),
    "locale-in-url": ("Disallow: /cart/", "/en-GB/cart/1", [("near-miss-locale", 2)]),
    "locale-in-rule": ("Disallow: /en/cart/", "/cart/1", [("near-miss-locale", 2)]),
    "other-locale": ("Disallow: /en/cart/", "/de/cart/1", [("near-miss-locale", 2)]),
    "rule-for-a-whole-locale": ("Disallow: /en/", "/de/cart/1", []),
    "folder-that-is-no-locale": ("Disallow: /cart/", "/js/cart/1", []),
    "slash-in-rule": ("Disallow: /admin/", "/admin?a=1", [("near-miss-slash", 2)]),
    "slash-in-url": ("Disallow: /admin$", "/admin/", [("near-miss-slash", 2)]),
    "parameter-later": ("Disallow: /*?sort=", "/a?page=2&sort=new", [("near-miss-parameter", 2)]),
    "parameter-first": ("Disallow: /*&sort=", "/a?sort=new", [("near-miss-parameter", 2)]),
    "same-verdict-anyway": ("Disallow: /Admin/ | Disallow: /admin/", "/admin/", []),
    "overruled-on-purpose": ("Disallow: /a | Allow: /a$", "/a", []),
    "unrelated": ("Disallow: /admin/", "/shop", []),
}


@pytest.mark.parametrize(("rules", "path", "expected"), CASES.values(), ids=CASES)
def test_a_near_miss_or_a_cut_word_is_pointed_out(rules, path, expected):
    assert [(it.code, *it.lines) for it in find_surprises(robots(STAR + rules), GOOGLEBOT, path)] == expected


@pytest.mark.parametrize(
    ("pattern", "path", "word"),
    [
        ("/es", "/essentials/", "essentials"),
        ("/*.js", "/data.json", "json"),
        ("/caf", "/caf%C3%A9/", "café"),
        ("/item-1", "/item-12", "12"),
        ("/es", "/es/a", None),
        ("/es/", "/es/a", None),
        ("/es$", "/es", None),
        ("/*/print", "/a/printers/print", None),
        ("/", "/a", None),
    ],
)
def test_the_word_that_a_rule_ends_in(pattern, path, word):
    [rule] = explain(robots(f"{STAR}Disallow: {pattern}"), GOOGLEBOT, path).matches
    assert word_cut_by(rule, path) == word
