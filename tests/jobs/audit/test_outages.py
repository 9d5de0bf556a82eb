"""What an audit could not see is neither fixed nor new."""

import random

import pytest

from tester.jobs.audit.history import Trend
from tester.jobs.audit.job import JOB
from tester.jobs.audit.request import AuditRequest
from tests.jobs.audit.helpers import FAULTY
from tests.support.hosts import answer
from tests.support.jobs import codes, evidence_of, report_of, request_to_repeat
from tests.support.shop import HOME, PATHS, RULES, SHOP, open_shop, page, urlset
from tests.support.web_pages import NOINDEX


@pytest.mark.parametrize(
    ("path", "new", "unseen"),
    [
        ("/robots.txt", "file-unreachable", ["sitemap-url-blocked", "resource-blocked"]),
        ("/sitemap.xml", "sitemap-unreadable", ["sitemap-url-blocked"]),
        ("/", "home-page-unreadable", ["resource-blocked"]),
    ],
    ids=["file", "sitemap", "home page"],
)
def test_a_problem_that_could_not_be_seen_is_not_fixed(run_twice, path, new, unseen):
    since = run_twice(FAULTY, {path: answer(status=503)})
    assert (codes(since.new), since.fixed, codes(since.not_rechecked)) == ([new], [], unseen)


OUTAGES = {
    "a maintenance page": {"/robots.txt": page()},
    "an error text": {"/robots.txt": answer("Error establishing a database connection")},
    "status 400": {"/robots.txt": answer(status=400)},
    "404 for everything": dict.fromkeys(["/robots.txt", "/", "/sitemap.xml"], answer(status=404)),
    "a blank home page": {"/": page("")},
    "an emptied sitemap": {"/sitemap.xml": urlset([])},
    "an emptied sitemap beside a missing one": {
        "/sitemap.xml": urlset([]),
        "/robots.txt": answer(f"{FAULTY}Sitemap: {SHOP}/gone.xml\n"),
    },
}


@pytest.mark.parametrize("routes", OUTAGES.values(), ids=OUTAGES)
def test_an_outage_that_still_answers_fixes_nothing(run_twice, routes):
    since = run_twice(FAULTY, routes)
    assert (since.has_changed, since.fixed) == (True, [])
    assert since.not_rechecked


def test_hosts_that_stop_answering_fix_nothing(web):
    open_shop(web, hosts={"http://shop.example": "User-agent: *\nDisallow: /\n", "https://www.shop.example": None})
    again = request_to_repeat(JOB, evidence_of(JOB, AuditRequest(sites=["www.shop.example"])))
    del web.ports[f"{web.addresses['shop.example']}:80"]
    assert codes(report_of(JOB, again).sites[0].since.not_rechecked) == ["hosts-differ"]
    web.ports.clear()
    assert report_of(JOB, again).sites[0].since.fixed == []


def test_an_outage_is_no_changed_file_and_an_edit_during_it_is_found(web, run_again):
    shop = open_shop(web, FAULTY)
    run_again()
    shop.routes["/robots.txt"] = answer(status=503)
    assert run_again().sites[0].since.summary == "1 new problem"
    assert run_again().sites[0].since.summary == "no change"
    shop.routes["/robots.txt"] = answer(FAULTY + "Disallow: /products/\n")
    assert [it.urls for it in run_again().sites[0].since.new] == [[SHOP + path for path in PATHS[2:4]]]


def test_what_a_first_run_could_not_see_is_not_new(web, run_again):
    shop = open_shop(web, routes={"/robots.txt": answer(status=503)})
    run_again()
    shop.routes["/robots.txt"] = answer(FAULTY)
    since = run_again().sites[0].since
    assert (since.new, len(since.first_seen), since.trend) == ([], 2, "better")


MISHAPS = [
    *(routes for routes in OUTAGES.values() if len(routes) != 2),
    {"/robots.txt": answer(status=503)},
    {"/sitemap.xml": answer(status=404)},
    {"/sitemap.xml": page()},
    {"/": page("<!doctype html><title>Back soon</title><link rel=stylesheet href=/wait.css><h1>Back soon</h1>")},
    {"/": answer(status=503)},
]
BLOCKS = ["/es", "/products/", "/about", "/theme/", "/icons/", "/social/", "/*.css$", "/*.png", "/*e"]


@pytest.mark.parametrize("seed", range(10))
def test_with_the_same_file_no_block_is_fixed_and_none_comes_back_as_new(web, run_again, seed):
    chance = random.Random(seed)
    rules = chance.choice([RULES, "User-agent: *\n"]) + "".join(f"Disallow: {it}\n" for it in chance.sample(BLOCKS, 3))
    shop = open_shop(web, rules)
    usual, first = dict(shop.routes), run_again().sites[0]
    assert first.faults
    for _ in range(3):
        # The widest comes last, since a 404 for robots.txt alone would be a changed file.
        narrow, wide = sorted([chance.choice(MISHAPS), chance.choice([{}, *MISHAPS])], key=len)
        shop.routes.update(usual | narrow | wide)
        since = run_again().sites[0].since
        assert set(codes([*since.fixed, *since.partly_fixed])).isdisjoint(codes(first.problems))
    shop.routes.update(usual)
    since = run_again().sites[0].since
    assert (since.new, since.first_seen, [it for it in since.files if it.is_rewritten]) == ([], [], [])


MENU = "".join(f'<a href="/products/{number}">Product</a>' for number in range(12))
HOLDING_PAGES = {
    "by its title": page(f"<title>Down for maintenance | Shop</title><nav>{MENU}</nav>"),
    "by its text": page(f"<title>Shop</title><nav>{MENU}</nav><h1>Shop</h1><p>We’ll be back soon! Thank you.</p>"),
    "in unknown words": page('<title>Shop</title><h1>Palaamme pian</h1><a href="/login">Kirjaudu</a>'),
    "in plain text": answer("Palaamme pian"),
}


@pytest.mark.parametrize("holding", HOLDING_PAGES.values(), ids=HOLDING_PAGES)
@pytest.mark.parametrize("links", [MENU, ""], ids=["with links", "built by scripts"])
def test_a_holding_page_fixes_nothing_until_the_real_one_is_back(web, run_again, holding, links):
    real = HOME.replace("</body>", links + "</body>")
    faulty = real.replace("</head>", f'{NOINDEX}<link rel="canonical" href="http://localhost/"></head>')
    shop = open_shop(web, routes={"/": page(faulty)})
    problems = codes(run_again().sites[0].faults)
    assert problems == ["home-page-noindex", "canonical-elsewhere"]
    shop.routes["/"] = holding
    for report in (run_again(), run_again()):
        since = report.sites[0].since
        assert (since.fixed, codes(since.not_rechecked), report.headline.tone) == ([], problems, "unsure")
    shop.routes["/"] = page(real)
    report = run_again()
    assert set(codes(report.sites[0].since.fixed)) >= set(problems)
    assert report.headline.tone == "good"


@pytest.mark.parametrize("holding", HOLDING_PAGES.values(), ids=HOLDING_PAGES)
def test_a_holding_site_without_robots_txt_fixes_no_rule(run_twice, holding):
    since = run_twice(FAULTY, {"/": holding, "/robots.txt": answer(status=404)})
    assert since.fixed == []
    assert since.trend is not Trend.BETTER


def test_the_launch_of_a_site_fixes_the_noindex_of_its_holding_page(web, run_again):
    shop = open_shop(web, routes={"/": page(f"<title>Coming soon</title>{NOINDEX}")})
    run_again()
    shop.routes["/"] = page()
    assert codes(run_again().sites[0].since.fixed) == ["home-page-noindex", "home-page-unreadable"]


def test_a_sound_site_s_smaller_home_page_is_doubted_only_once(web, run_again):
    shop = open_shop(web)
    run_again()
    shop.routes["/"] = page("<title>Shop</title><h1>Kettles</h1>")
    assert [run_again().headline.tone, run_again().headline.tone] == ["unsure", "good"]


@pytest.mark.parametrize(
    "html",
    [
        "<title>Maintenance | Acme Lifts</title><h1>Maintenance</h1><p>We service lifts.</p>",
        "<title>Shop</title><h1>Coming soon: our winter range</h1>",
        f"<title>Cinema</title><h1>Coming soon</h1><p>{'A film about kettles. ' * 40}</p>",
    ],
)
def test_a_real_page_with_a_holding_page_s_words_is_green(web, run_again, html):
    open_shop(web, routes={"/": page(html)})
    assert run_again().headline.tone == "good"
