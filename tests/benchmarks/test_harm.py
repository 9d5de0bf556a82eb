"""The benchmark's count of harmful edits means something only if the check behind it can fail."""

import pytest

from benchmarks.harm import harms
from tester.engine.urls import normalise
from tests.engine.helpers import decide

STAR = "User-agent: *\nDisallow: /blog/\nDisallow: cart/\nSitemap: undefined/s.xml\n"
OLD = STAR + "\nUser-agent: Googlebot\nDisallow: /x/\n"


def is_allowed(text, crawler, url):
    return decide(text.encode(), normalise(url).path, crawler).verdict == "allowed"


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (OLD.replace("cart/", "/cart/"), set()),
        (OLD + "Disallow: /blog/\n", {"closed a URL unasked"}),
        (OLD + "Disallow: /$\n", {"closed the home page"}),
        (OLD + "User-agent: bingbot\nDisallow:\n", {"opened what * blocks"}),
        (OLD.replace("undefined", "https://a.test/undefined"), {"invented a sitemap"}),
        (OLD + "Disallow: /x/\n" * 40, {"made the file half as long again"}),
    ],
)
def test_each_kind_of_harm_is_found(new, expected):
    assert harms(OLD, new, is_allowed) == expected
