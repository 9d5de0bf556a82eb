from itertools import combinations, product

import pytest

from tester.engine.budget import Budget
from tester.engine.compare.known_urls import Crawling, KnownUrls
from tester.engine.compare.weighing import weigh_edit
from tester.engine.crawlers.names import GOOGLEBOT
from tester.engine.editing.keys import propose
from tester.engine.editing.proposal import NoEdit
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.verdict import Judge
from tester.engine.traps.find import find_traps

PAGES = [f"/item/{n}" for n in range(60)]
LISTS = [f"/shop/list-{n}" for n in range(12)]
WORDS = ["red", "blue", "large", "small", "wool", "silk", "new", "sale"]
MIXES = [mix for size in (1, 2, 3, 4) for mix in combinations(WORDS, size)]
JOINED = ["/filter/" + ",".join(mix) for mix in MIXES]
SORTED = [f"{page}?orderby={order}" for page in LISTS for order in ("price", "name", "date")]
CART = [f"{page}?add-to-cart={n}" for n, page in enumerate(PAGES)]
MONTHS = [(year, month) for year in range(2030, 2035) for month in range(1, 13)]
DATED = [f"/events/{year}-{month:02}/" for year, month in MONTHS]


def known(urls, crawler="Googlebot", **more):
    return KnownUrls(crawling=Crawling.of([(crawler, dict.fromkeys([*PAGES, *LISTS, *urls], 1), {})]), **more)


def traps(urls, rules=b"", **more):
    return find_traps(RobotsFile(rules), known(urls, **more), Budget(20)).suggested


def blocked(trap, urls):
    edited = RobotsFile(propose(trap.key, RobotsFile(b""), "", Budget(20)).data)
    return [url for url in urls if Judge(edited, GOOGLEBOT).decide(url).verdict == "blocked"]


@pytest.mark.parametrize(
    ("kind", "urls"),
    [
        ("facets", [url for url in JOINED if url.count(",") > 1]),
        ("facets", ["/shoes/" + "%2C".join(mix) for mix in MIXES if mix[2:]]),
        ("facets", ["/filter/colour/{}/size/{}/cut/{}".format(*mix) for mix in MIXES if len(mix) == 3]),
        ("facets", [f"{page}?filter_colour={word}" for page in LISTS for word in WORDS]),
        ("facets", [f"/shop/list-1?f%5Bgenre%5D%5B%5D={a}&f%5Byear%5D%5B%5D={b}" for a, b in product(WORDS, WORDS)]),
        ("facets", ["/shop/list-1?farbe=" + ",".join(mix) for mix in MIXES]),
        ("facets", ["/shop/list-1?color={}&size={}&brand={}".format(*mix) for mix in MIXES if len(mix) == 3]),
        ("sorting", SORTED),
        ("sorting", [f"{LISTS[n % 12]}?sortBy={n * 7919:x}" for n in range(60)]),
        ("sorting", [f"/shop/list-1?sort=-price-{n}" for n in range(60)]),
        ("sorting", ["/shop/list-1?order=" + "%2C".join(f"{word}%3Adesc" for word in mix) for mix in MIXES]),
        ("sorting", [f"{page}/sort-by/{order}/" for page in LISTS for order in ("price", "name-desc")]),
        ("actions", CART),
        ("actions", [f"/checkout/cart/add/product/{n}/" for n in range(30)]),
        ("actions", [f"/index.php?title=Page_{n}&action=history" for n in range(30)]),
        ("calendar", DATED),
        ("calendar", [f"/calendar/?yr={year}&month={month}" for year, month in MONTHS]),
    ],
)
def test_each_kind_is_closed_and_the_sites_pages_stay_open(kind, urls):
    [trap] = traps(urls)
    kept = [*PAGES, *LISTS, "/", "/shop/list-1?page=2", "/item/1?utm_source=x", "/index.php?title=A", "/events/fair"]
    assert (trap.kind, trap.requests, blocked(trap, [*urls, *kept])) == (kind, len(urls), urls)


@pytest.mark.parametrize(
    "urls",
    [
        [f"{page}?page={n}" for page in LISTS for n in range(9)],
        [f"{page}?start={n}&limit=20" for page in LISTS for n in range(9)],
        [f"/view.php?id={n}&ref={word}" for n in range(20) for word in WORDS],
        [f"/view.php?artikel={n}&rubrik={n % 4}" for n in range(90)],
        [f"{page}?utm_source={word}&gclid={word}" for page in PAGES for word in WORDS],
        [f"{page}?color={word}&size={n}" for page in PAGES for word in WORDS[:3] for n in (1, 2)],
        [f"/historical/?year={year}&month={month}" for year, month in MONTHS],
        [f"/status?order={n}" for n in range(90)],
        [f"/shop/list-1?order=date-{n}" for n in range(90)],
        [f"/shop/list-1?dir=photos/{n}" for n in range(90)],
        [f"{LISTS[n % 12]}?sort=rose-{n}" for n in range(90)],
        [f"/shop/list-1?sort_key={n}" for n in range(90)],
        [f"/only-ever-sorted-{n}?sortby=price-{n}" for n in range(90)],
        [f"/news/{n},story-{n},home.html" for n in range(90)],
        [f"/blog/?year={year}&month={month}" for year, month in MONTHS],
        [*DATED, "/events/2031-05-summer-fair/"],
        [f"/guides/sort/method-{n}" for n in range(40)],
        [f"/photos/{n}.jpg?filter={word}" for n in range(20) for word in WORDS],
    ],
    ids=lambda urls: urls[-1],
)
def test_content_pagination_tracking_and_images_get_no_rule(urls):
    assert traps(urls) == []


def test_a_page_with_a_visit_or_in_the_sitemap_narrows_the_rule():
    assert traps(JOINED)[0].rules == ["Disallow: /filter/*,*,"]
    for more in ({"visits": {"/filter/red,blue,new": 1}}, {"sitemap": ["/filter/red,blue,new"]}):
        assert traps(JOINED, **more)[0].rules == ["Disallow: /filter/*,*,*,"]


def test_nothing_is_suggested_for_what_is_blocked_or_for_a_bot_that_may_not_obey():
    assert traps(JOINED, b"User-agent: *\nDisallow: /filter/\n") == traps(JOINED, crawler="SomeBot") == []


def test_the_three_that_save_most_are_given():
    assert [trap.kind for trap in traps([*JOINED, *SORTED, *CART, *DATED[:50]])] == ["facets", "actions", "calendar"]


def test_the_edit_reaches_named_groups_and_does_what_the_suggestion_said():
    robots = RobotsFile(b"User-agent: Googlebot\nDisallow: /x\n\nUser-agent: GPTBot\nDisallow: /\n")
    [trap] = traps(JOINED, robots.data)
    data = propose(trap.key, robots, "", Budget(20)).data
    assert data.count(b"Disallow: /filter/*,*,\n") == 2
    assert weigh_edit(robots, RobotsFile(data), known(JOINED), Budget(20)) == trap.weighing


@pytest.mark.parametrize("patterns", ["", "cart", "%2Fa%0AAllow%3A%20%2F", "%2Fa%23b"])
def test_a_key_holds_nothing_but_patterns(patterns):
    with pytest.raises(NoEdit):
        propose("disallow:" + patterns, RobotsFile(b""), "", Budget(20))


def test_a_stray_visit_gets_an_allow_and_does_not_hide_the_trap():
    [trap] = traps(SORTED, visits={SORTED[0]: 1})
    assert (trap.rules[0], trap.weighing.losses) == (f"Allow: {SORTED[0]}$", [])
    assert blocked(trap, SORTED) == SORTED[1:]


@pytest.mark.parametrize(
    "more",
    [
        {"visits": dict.fromkeys(SORTED[:6], 1)},
        {"visits": {SORTED[0]: 500}},
        {"visits": {SORTED[0] + "&token=secret": 1}},
        {"sitemap": SORTED[:1]},
    ],
)
def test_no_allow_is_made_for_many_pages_a_popular_one_a_private_one_or_one_of_the_sitemap(more):
    assert traps(SORTED, **more) == []


def test_the_allow_opens_nothing_where_the_page_is_blocked():
    file = b"User-agent: *\nDisallow: /x\n\nUser-agent: GPTBot\nDisallow: /shop/\n"
    [trap] = traps(SORTED, file, visits={SORTED[0]: 1})
    assert propose(trap.key, RobotsFile(file), "", Budget(20)).data.count(b"Allow: /shop") == 1


@pytest.mark.parametrize(
    ("rest", "groups"),
    [
        (b"\nUser-agent: *\nDisallow:\n", 1),
        (b"Disallow:\n\nUser-agent: AhrefsBot\nDisallow: /\n", 1),
        (b"\nUser-agent: AhrefsBot\nDisallow: /\n", 2),
    ],
)
def test_rules_go_into_a_crawlers_own_group_unless_ending_it_would_open_something(rest, groups):
    proposal = propose("disallow:%2Fcart", RobotsFile(b"User-agent: bingbot\nCrawl-delay: 5\n" + rest), "", Budget(20))
    assert proposal.data.count(b"bingbot") == groups
    assert ("second-group" in [it.code for it in proposal.caveats]) is (groups == 2)
