import pytest

from tester.engine.checks import check_file
from tester.engine.matching.robots import RobotsFile
from tester.engine.platforms.defaults import default_lines, first_file
from tester.engine.platforms.table import PLATFORMS
from tests.support.platforms import STOCK, group


@pytest.mark.parametrize("platform", PLATFORMS.values(), ids=PLATFORMS)
def test_a_first_file_has_its_sitemap_and_no_problem(platform):
    robots = RobotsFile(first_file(platform, ["https://a.example/s.xml"]))
    assert robots.data.endswith(b"\n\nSitemap: https://a.example/s.xml\n")
    assert [it.code for it in check_file(robots, "https://a.example") if it.is_problem] == []


@pytest.mark.parametrize(
    ("key", "rules", "expected"),
    [
        ("shopify", group("*", "Disallow: /77/orders", "Disallow: /77/", "disallow:/search"), {2, 4}),
        ("shopify", group("*", f"Disallow: /*/products/*-{'[a-f0-9]' * 8}-remote", "Disallow: /[a-f0-9]"), {2}),
        ("shopify", group("Nutch", "Disallow: /"), {1, 2}),
        ("squarespace", group("AdsBot-Google-Mobile", "Disallow: /static/"), {1, 2}),
        ("shopify", group("Nutch Googlebot", "Disallow: /"), set()),
        ("shopify", group("Nutch AhrefsBot", "Disallow: /"), set()),
        ("shopify", group("Nutch *", "Disallow: /"), set()),
        ("shopify", group("Googlebot", "Disallow: /search"), set()),
        ("drupal", group("*", "Disallow: /core/", "Disallow: /admin/"), {3}),
        ("plain", STOCK["wordpress"].rules, set()),
    ],
)
def test_a_line_is_a_default_only_where_the_platform_puts_it(key, rules, expected):
    assert default_lines(RobotsFile(rules.encode()), PLATFORMS[key]) == expected
