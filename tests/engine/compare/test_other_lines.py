import pytest

from tester.engine.compare.other_lines import find_line_changes
from tests.engine.helpers import robots

GROUP, SITEMAP = "User-agent: * | Disallow: /a", "Sitemap: https://example.com/map.xml"

CASES = {
    "sitemap-lost": (f"{GROUP} | {SITEMAP}", GROUP, [("Sitemap", 3, None, [])]),
    "sitemap-moved": (f"{GROUP} | {SITEMAP}", f"{SITEMAP.lower()} | {GROUP}", []),
    "delay-changed": (
        f"{GROUP} | Crawl-delay: 5",
        f"{GROUP} | Crawl-delay: 9",
        [("Crawl-delay", 3, None, ["*"]), ("Crawl-delay", None, 3, ["*"])],
    ),
    "delay-regrouped": (
        f"{GROUP} | Crawl-delay: 5",
        f"{GROUP} | User-agent: b | Crawl-delay: 5",
        [("Crawl-delay", 3, None, ["*"]), ("Crawl-delay", None, 4, ["b"])],
    ),
    "signal-added": (GROUP, f"{GROUP} | content-signal: ai-train=no", [("Content-Signal", None, 3, ["*"])]),
    "unknown-field": (f"{GROUP} | Colour: red", GROUP, []),
}


@pytest.mark.parametrize(("old", "new", "expected"), CASES.values(), ids=CASES)
def test_a_line_changes_by_its_value_or_its_group_and_not_by_its_place(old, new, expected):
    found = find_line_changes(robots(old), robots(new))
    assert [(change.field, change.old_line, change.new_line, change.agents) for change in found] == expected


def test_lines_of_other_groups_are_left_out_when_crawlers_are_chosen():
    found = find_line_changes(robots(f"User-agent: b | Crawl-delay: 5 | {SITEMAP}"), robots(""), {"a", "*"})
    assert [change.field for change in found] == ["Sitemap"]
