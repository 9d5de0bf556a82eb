import pytest

from tests.engine.helpers import preview

SHOP = "User-agent: * | Disallow: /cart/"
LONG = f"{SHOP} | Disallow: /login/ | Disallow: /search/ | Allow: /search/help | Sitemap: https://example.com/map.xml"
CLOSED = "User-agent: * | Disallow: /"
TWO_GROUPS = f"{SHOP} |  | User-agent: GPTBot | Disallow: /"

CASES = {
    "everything": (SHOP, f"{SHOP} | Disallow: /", ["loses-site"]),
    "all-but-the-file": (SHOP, f"{SHOP} | Disallow: / | Allow: /robots.txt", ["loses-site"]),
    "all-but-home": (SHOP, f"{SHOP} | Disallow: / | Allow: /$", ["loses-most"]),
    "all-but-a-folder": (SHOP, f"{SHOP} | Disallow: / | Allow: /blog/", ["loses-home-page-and-most"]),
    "home": (SHOP, f"{SHOP} | Disallow: /$", ["loses-home-page"]),
    "misspelt-agent": (SHOP, f"{SHOP} | User agent: GPTBot | Disallow: /", ["loses-site", "loses-site"]),
    "yandex-alone": ("User-agent: * | Disallow: / | Disallow:", "User-agent: * | Disallow: /", ["loses-site"]),
    "own-group-frees": (SHOP, f"{SHOP} | User-agent: GPTBot | Allow: /", ["leaves-star"]),
    "own-group-blocks": (SHOP, TWO_GROUPS, []),
    "own-group-repeats": (SHOP, f"{SHOP} | User-agent: GPTBot | Disallow: /cart/ | Allow: /cart/a$", []),
    "pushed-out": (SHOP, "User-agent: * | " + "#\n" * 256_000 + "Disallow: /cart/", ["past-size-limit"]),
    "one-letter": (SHOP, f"{SHOP} | Disallow: /p", ["short-prefix"]),
    "start-of-a-word": (SHOP, f"{SHOP} | Disallow: /cat*", ["short-prefix"]),
    "short-folder": (SHOP, f"{SHOP} | Disallow: /p/", []),
    "whole-word": (SHOP, f"{SHOP} | Disallow: /checkout", []),
    "appended-rule": (TWO_GROUPS, f"{TWO_GROUPS} | Disallow: /drafts/", ["rule-in-other-group"]),
    "appended-exception": (TWO_GROUPS, f"{TWO_GROUPS} | Allow: /blog/", []),
    "exception-to-a-copied-rule": (
        f"{SHOP} | User-agent: Googlebot | Allow: /*.js$",
        f"{SHOP} | User-agent: Googlebot | Allow: /*.js$ | Allow: /cart/*.js$ | Disallow: /cart/",
        [],
    ),
    "rule-below-a-new-group": (SHOP, f"{TWO_GROUPS} |  | Disallow: /p", ["short-prefix", "rule-in-other-group"]),
    "new-group-in-two-parts": (SHOP, f"{SHOP} | User-agent: GPTBot | Disallow: /cart/ |  | Disallow: /news/", []),
    "sorted": (
        f"{SHOP} | User-agent: GPTBot | Disallow: /zoo/ | Disallow: /bar/ | Disallow: /cart/",
        f"{SHOP} | User-agent: GPTBot | Disallow: /bar/ | Disallow: /cart/ | Disallow: /zoo/",
        [],
    ),
    "let-into-a-closed-site": (CLOSED, f"{CLOSED} | User-agent: GPTBot | Allow: /", []),
    "slips-into-a-closed-site": (CLOSED, f"{CLOSED} | User-agent: GPTBot | Disallow: /news/", ["leaves-star"]),
    "another-site": (LONG, "User-agent: * | Disallow: /product/ | Sitemap: https://example.org/map.xml", []),
    "rule-in-star": (TWO_GROUPS, TWO_GROUPS.replace("/cart/", "/cart/ | Disallow: /drafts/"), []),
    "rule-below-a-gap": (
        f"User-agent: GPTBot | Disallow: /a/ |  | {SHOP}",
        f"User-agent: GPTBot | Disallow: /a/ |  | Disallow: /b/ | {SHOP}",
        ["rule-in-other-group"],
    ),
    "group-in-the-middle": (
        LONG,
        LONG.replace("/login/", "/login/ | User-agent: GPTBot | Disallow: /"),
        ["group-inside-group"],
    ),
    "group-below-bings-delay": (
        "User-agent: bingbot | Crawl-delay: 5 | Disallow: /a/",
        "User-agent: bingbot | Crawl-delay: 5 | User-agent: GPTBot | Disallow: /b/ | Disallow: /a/",
        ["group-inside-group"],
    ),
    "group-at-the-end": (LONG, f"{LONG} | User-agent: GPTBot | Disallow: /", []),
    "snippet": (LONG, "User-agent: GPTBot | Disallow: /", ["snippet-replaces-file"]),
    "star-snippet": (LONG, "User-agent: * | Disallow: /drafts/", ["snippet-replaces-file"]),
    "agent-removed": (LONG, LONG.removeprefix("User-agent: * | "), []),
    "rules-removed": (LONG, SHOP, []),
}


@pytest.mark.parametrize(("old", "new", "codes"), CASES.values(), ids=CASES)
def test_a_dangerous_edit_is_named_and_a_meant_one_is_not(old, new, codes):
    assert [danger.code for danger in preview(old, new).dangers] == codes


def test_an_own_url_shows_that_a_longer_prefix_is_too_short():
    new = f"{SHOP} | Disallow: /print"
    assert preview(SHOP, new, ["/print/1"]).dangers == []
    [danger] = preview(SHOP, new, ["/print/1", "/printers/laser"]).dangers
    assert (danger.code, danger.lines) == ("short-prefix", [3])
    assert "/printers/laser" in danger.message


def test_a_delay_above_the_star_group_takes_bingbot_out_of_its_rules():
    old = "User-agent: * | Disallow: /a"
    assert "leaves-star" in [it.code for it in preview(old, "User-agent: bingbot | Crawl-delay: 9 | " + old).dangers]
