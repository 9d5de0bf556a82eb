"""One problem for each cause, with its lines, its URLs and its advice."""

import pytest

from tests.jobs.audit.helpers import HTTP, SHUT, WWW, audit, blocking, found, home, problems, shutting_out
from tests.support.hosts import answer, redirect
from tests.support.jobs import codes
from tests.support.shop import RULES, SHOP, index, open_shop, page, urlset


def test_one_line_is_one_problem_with_all_its_costs_and_only_real_urls(web):
    html = "<link rel=stylesheet href=/assets/a.css><meta property=og:image content=/assets/b.png>"
    html += "<a href=/assets/c.pdf>Catalogue</a>"
    routes = {"/": page(html), "/sitemap.xml": urlset(["/", "/assets/guide"])}
    [problem] = problems(web, rules=blocking("/assets/"), routes=routes)
    assert problem.urls == [f"{SHOP}/assets/{name}" for name in ("guide", "a.css", "b.png", "c.pdf")]
    assert problem.title == "One rule blocks 1 page in the sitemap, 1 style sheet and 1 share image"
    assert [line.split()[1] for line in problem.tests.splitlines()] == [
        "/assets/guide",
        "/assets/a.css",
        "/assets/b.png",
    ]


def test_a_guess_stays_for_the_line_that_has_no_real_url(web):
    real, guess = problems(web, **home("<script src=/js/a.js></script>", blocking("/js/", "/css/")))
    assert (real.lines, guess.code, guess.lines, guess.urls) == ([4], "blocks-assets", [5], [])
    assert "/js/" not in guess.message


def test_a_rule_that_blocks_the_sitemap_and_its_pages_is_one_problem(web):
    [problem] = problems(web, rules=blocking("/site"), routes={"/sitemap.xml": urlset(["/site/a"])})
    assert problem.urls == [f"{SHOP}/site/a", f"{SHOP}/sitemap.xml"]


@pytest.mark.parametrize("for_bing", ["/products/", "/products"])
def test_rules_that_block_the_same_pages_for_google_and_bing_are_one_problem(web, for_bing):
    rules = f"User-agent: Googlebot\nDisallow: /products/\n\nUser-agent: bingbot\nDisallow: {for_bing}\n"
    [problem] = problems(web, rules=rules)
    assert (problem.lines, len(problem.urls)) == ([2, 5], 2)
    assert "Googlebot and bingbot from 2 pages" in problem.message


@pytest.mark.parametrize("rules", [SHUT, shutting_out("bingbot"), shutting_out("Googlebot")])
def test_a_crawler_that_is_shut_out_is_not_also_listed_for_each_url(web, rules):
    [problem] = problems(web, rules=rules)
    assert problem.code == "blocks-whole-site"
    assert {f"{SHOP}/about", f"{SHOP}/theme/site.css"} < set(problem.urls)


def test_a_previewer_in_a_list_of_ai_crawlers_needs_the_page_too(web):
    [problem] = problems(web, rules=shutting_out("GPTBot", "facebookexternalhit"))
    assert problem.title == "Link previews are blocked"
    assert "allowed  /  facebookexternalhit" in problem.tests


@pytest.mark.parametrize(
    ("routes", "advice"),
    [
        ({"/sitemap.xml": urlset(["/?a=1&b=2"])}, "what is in it is wrong"),
        ({"/sitemap.xml": index(["/", "/about"]), "/about": page()}, "<urlset>"),
        ({"/sitemap.xml": index(["/a.xml"]), "/a.xml": page()}, "served at this address again"),
    ],
)
def test_the_advice_on_an_unreadable_sitemap_fits_its_cause(web, routes, advice):
    [problem] = problems(web, routes=routes)
    assert advice in problem.fix


@pytest.mark.parametrize(
    ("agent", "engines"), [("*", ["Googlebot", "bingbot"]), ("bingbot", ["bingbot"])], ids=["all", "one"]
)
def test_a_shut_site_names_who_is_shut_out_and_tests_them(web, agent, engines):
    open_shop(web, f"User-agent: {agent}\nDisallow: /\n")
    report = audit()
    first = report.sites[0].problems[0]
    assert (first.code, first.shuts_out, first.tests) == (
        "blocks-whole-site",
        engines,
        f"allowed  /  {', '.join(engines)}",
    )
    assert ("bingbot" in report.headline.sentence) is (agent == "bingbot")


def test_a_home_page_that_moved_is_judged_by_the_new_sites_file(web):
    new = {"/robots.txt": answer(SHUT), "/": page("<p>Hello")}
    open_shop(web, routes={"/": redirect("https://new.example/")}, hosts={"https://new.example": new})
    assert found(audit())[0] == ("home-page-blocked", "error", ["https://new.example/"])


def test_all_trackers_share_one_note(web):
    trackers = ["https://stats.a.example", "https://pixel.b.example"]
    html = "".join(f"<script src={origin}/t.js></script>" for origin in trackers)
    open_shop(web, routes={"/": page(html)}, hosts=dict.fromkeys(trackers, SHUT))
    assert found(audit()) == [("resource-blocked", "note", [f"{origin}/t.js" for origin in trackers])]


def test_an_undeclared_sitemap_is_looked_for_where_the_site_lives(web):
    rules = "User-agent: *\nDisallow: /about\n"
    open_shop(web, rules, hosts={WWW: {"/robots.txt": answer(rules), "/": redirect(f"{SHOP}/")}})
    assert found(audit(WWW)) == [("sitemap-url-blocked", "error", [f"{SHOP}/about"])]


def test_a_dead_sitemap_is_traced_to_the_file_that_names_it(web):
    open_shop(web, hosts={HTTP: RULES + "Sitemap: http://SHOP.example/old map.xml\n"})
    problem = next(it for it in audit().sites[0].problems if it.code == "sitemap-unreadable")
    assert (problem.site, problem.lines, problem.fixer) == (HTTP, [4], "sitemap")


def test_an_error_text_in_place_of_the_file_is_no_all_clear(web):
    open_shop(web, "Service Unavailable")
    site = audit().sites[0]
    assert (site.served, codes(site.problems), site.tone) == ("not-readable", ["file-not-readable"], "bad")


def test_blocked_sitemap_urls_are_grouped_by_line_and_become_tests(web):
    open_shop(web, blocking("/about", "/products/"))
    problems = audit().sites[0].problems
    assert [(it.lines, len(it.urls)) for it in problems] == [([5], 2), ([4], 1)]
    assert problems[1].tests == "allowed  /about  Googlebot, bingbot"
