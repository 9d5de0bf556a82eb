"""The whole road: plant faults, take the corrected file, publish it, and audit again."""

import json
from random import Random

import pytest

from tester.engine.budget import Budget
from tester.engine.crawlers.names import KNOWN, MAJOR_SEARCH
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.verdict import Judge
from tester.jobs.audit.corrected import corrected_data
from tester.jobs.audit.corrections import MOST_RULES_NARROWED
from tester.jobs.audit.job import JOB
from tester.jobs.audit.request import AuditRequest
from tester.jobs.report import Link
from tests.support.hosts import answer
from tests.support.jobs import evidence_of, report_of, request_to_repeat
from tests.support.shop import PATHS, RULES, SHOP, open_shop, page, urlset

REQUEST = AuditRequest(sites=["shop.example"])
ACCIDENTS = {"/es": "/essentials/salt", "/print": "/printers", "/cart": "/cartoons/1", "/de": "/design/lamp"}
RESOURCES = {
    "/theme/": ('<link rel="stylesheet" href="{}">', "/theme/site.3f9a1c.css"),
    "/*.js$": ('<script src="{}"></script>', "/app/main.js"),
    "/media/": ('<img src="{}">', "/media/2026/kettle.jpg"),
    "/social/": (f'<meta property="og:image" content="{SHOP}{{}}">', "/social/card.png"),
}
SLIPS = ["Disalow: /drafts/", "Disallow /old/"]
LINKS = '<a href="/cart">Cart</a><a href="/es/">Español</a><a href="/private/a">Sign in</a>'
PRIVATE = ["/private/a", "/drafts/a", "/old/a", "/theme/secret.php", "/media/report.pdf"]


class PlantedSite:
    def __init__(self, seed):
        random = Random(seed)
        accidents = random.sample(list(ACCIDENTS), random.randint(0, 2))
        resources = random.sample(list(RESOURCES), random.randint(0 if accidents else 1, 3))
        self.on_purpose = random.choice([[], ["/checkout/"]])
        self.to_open = [*map(ACCIDENTS.get, accidents), *(RESOURCES[it][1] for it in resources)]
        self.to_keep = [*(it + end for it in accidents for end in ("", "/", "/a", "?a=1", ".html")), *self.on_purpose]
        self.pages = ["/", "/about", *ACCIDENTS.values(), *self.on_purpose]
        groups, slips = [], random.sample(SLIPS, random.randint(0, 2))
        for names in random.choice([["*"], ["*", "bingbot"], ["Googlebot", "*"], ["*", "Googlebot", "bingbot"]]):
            rules = [f"Disallow: {it}" for it in (*accidents, *resources, *self.on_purpose, "/private/")]
            rules += slips
            groups += [f"User-agent: {names}", *random.sample(rules, len(rules)), ""]
        lines = [*groups, "User-agent: GPTBot", "Disallow: /", *random.choice([[], [f"Sitemap: {SHOP}/sitemap.xml"]])]
        self.rules = random.choice(["\n", "\r\n"]).join(lines) + random.choice(["", "\n"])

    def serve(self, web):
        tags = "".join(tag.format(path) for tag, path in RESOURCES.values())
        home = page(f"<!doctype html><title>Shop</title>{tags}<h1>Kettles</h1>{LINKS}")
        return open_shop(web, self.rules, {"/": home, "/sitemap.xml": urlset(self.pages)})


def blocked(data, paths, crawlers=MAJOR_SEARCH):
    robots = RobotsFile(data)
    pairs = ((crawler, path) for crawler in crawlers for path in paths)
    return {(it.token, path) for it, path in pairs if Judge(robots, it).decide(path).verdict is Verdict.BLOCKED}


def plan_of(web, rules, routes=()):
    open_shop(web, rules, routes)
    return report_of(JOB, REQUEST).sites[0].plan


@pytest.mark.parametrize("seed", range(20))
def test_publishing_the_corrected_file_fixes_every_sure_fault_and_closes_nothing(web, seed):
    site = PlantedSite(seed)
    shop, old = site.serve(web), site.rules.encode()
    evidence = evidence_of(JOB, REQUEST)
    again = request_to_repeat(JOB, evidence)

    unchanged = report_of(JOB, again).sites[0]
    assert (unchanged.since.fixed, unchanged.since.partly_fixed, unchanged.plan.left) == ([], [], [])
    about_pages = [question.paths for question in unchanged.plan.questions if question.code != "pictures-blocked"]
    assert about_pages == [[path] for path in site.on_purpose]

    new = unchanged.plan.corrected.data
    known = [*site.pages, *(path for _, path in RESOURCES.values())]
    assert blocked(new, known, KNOWN.values()) <= blocked(old, known, KNOWN.values())
    for path in site.to_open:
        crawlers = [KNOWN["twitterbot"]] if path.startswith("/social/") else MAJOR_SEARCH
        assert blocked(old, [path], crawlers)
        assert blocked(new, [path], crawlers) == set()
    assert blocked(old, site.to_keep + PRIVATE) <= blocked(new, site.to_keep + PRIVATE)
    assert blocked(new, known, [KNOWN["gptbot"]]) == blocked(old, known, [KNOWN["gptbot"]])
    assert new.count(b"Sitemap: ") == 1

    shop.routes["/robots.txt"] = answer(new)
    after = report_of(JOB, again).sites[0]
    meant = [[SHOP + path] for path in site.on_purpose]
    assert {tuple(fault.urls) for fault in after.faults} == set(map(tuple, meant))
    # The fix of a line is told once, however many problems that line had.
    faulty_lines = {line for fault in unchanged.faults if fault.urls not in meant for line in fault.lines}
    assert faulty_lines <= {line for it in (*after.since.fixed, *after.since.partly_fixed) for line in it.lines}
    # Only the owner's answer opens the other types of picture in a folder.
    in_part = {url for it in after.since.partly_fixed for url in it.urls}
    asked = {SHOP + path for it in unchanged.plan.questions if it.code == "pictures-blocked" for path in it.paths}
    assert (in_part, after.since.not_rechecked) == (asked, [])
    assert (after.since.new, after.plan.corrected) == ([], None)


def test_only_the_rules_that_catch_most_pages_are_narrowed_and_the_rest_stay_a_problem(web):
    folders = [f"/f{number}" for number in range(MOST_RULES_NARROWED + 20)]
    rules = "".join(["User-agent: *\nDisalow: /old/\n", *(f"Disallow: {it}/es\n" for it in folders)])
    pages = [*(f"{it}/essay" for it in folders), f"{folders[-1]}/estate"]
    plan = plan_of(web, f"{rules}Sitemap: {SHOP}/sitemap.xml\n", {"/sitemap.xml": urlset(pages)})
    assert [it.title.startswith("Narrow") for it in plan.corrections] == [True] * MOST_RULES_NARROWED + [False]
    assert f"{folders[-1]}/es”" in plan.corrections[0].title
    assert len(blocked(plan.corrected.data, pages, MAJOR_SEARCH[:1])) == 20
    assert plan.left


def test_a_healthy_site_has_nothing_to_correct(web):
    plan = plan_of(web, RULES)
    assert (plan.corrected, plan.questions, plan.left) == (None, [], [])


def test_a_sitemap_that_is_not_there_is_not_declared(web):
    assert plan_of(web, "User-agent: *\nDisallow: /cart/\n", {"/sitemap.xml": answer(status=404)}).corrected is None


def test_a_link_that_a_rule_catches_by_accident_is_opened(web):
    home = page('<title>Shop</title><a href="/cartoons">Cartoons</a><a href="/cart">Cart</a>')
    data = plan_of(web, RULES.replace("/cart/", "/cart"), {"/": home}).corrected.data
    assert {path for _, path in blocked(data, ["/cartoons", "/cart"])} == {"/cart"}


@pytest.mark.parametrize(
    "rules",
    [
        pytest.param("Disallow: /product\n", id="a plural"),
        pytest.param("Disallow: /\nDisallow: /theme/\n", id="the whole site"),
        pytest.param("\nUser-agent: bingbot\nDisallow: /\n", id="one engine"),
        pytest.param("\nUser-agent: Googlebot-Image\nDisallow: /cart/\nDisallow: /icons/shop\n", id="an image crawler"),
        pytest.param("\nUser-agent: Storebot-Google\nDisallow: /\n", id="the shopping crawler"),
        pytest.param("Disallow: private/\n", id="a rule that would start to block"),
    ],
)
def test_what_may_be_meant_is_asked_and_not_corrected(web, rules):
    plan = plan_of(web, RULES + rules)
    assert (plan.corrected, len(plan.questions), plan.left) == (None, 1, [])


def test_the_json_has_the_file_and_its_comparison(web):
    open_shop(web, RULES + "Disallow: /ess\n", {"/sitemap.xml": urlset(PATHS)})
    corrected = json.loads(b"".join(JOB.as_json(report_of(JOB, REQUEST), Link())))["sites"][0]["corrected"]
    assert "Disallow: /ess/\n" in corrected["robots_txt"]
    assert (corrected["comparison"]["own_paths"], corrected["comparison"]["dangers"]) == (["/essentials/salt"], [])


def test_a_site_with_no_file_is_offered_a_first_one_for_its_platform(web):
    home = page('<meta name="generator" content="WordPress 6.8"><title>Shop</title><h1>Kettles</h1>')
    lines = plan_of(web, "", {"/robots.txt": answer(status=404), "/": home}).corrected.data.decode().splitlines()
    assert "Disallow: /wp-admin/" in lines
    assert lines[-1] == f"Sitemap: {SHOP}/sitemap.xml"


def test_a_broken_server_is_offered_no_first_file(web):
    assert plan_of(web, "", dict.fromkeys(["/robots.txt", "/", "/sitemap.xml"], answer(status=404))).corrected is None


def test_a_staging_hosts_pages_are_not_opened(web):
    staging = "https://staging.example"
    open_shop(web, routes={"/sitemap.xml": urlset(["/essentials"], staging)}, hosts={staging: RULES + "Disallow: /es"})
    assert b"/es/" not in corrected_data(evidence_of(JOB, REQUEST), staging, (), Budget(10))


def test_cloudflares_lines_are_left_out_of_the_file_to_publish(web):
    added = "# BEGIN Cloudflare Managed content\nUser-agent: GPTBot\nDisallow: /\n# END Cloudflare Managed Content\n"
    served = answer(added + RULES + "Disallow: /ess\n", headers={"Server": "cloudflare", "CF-Ray": "1"})
    data = plan_of(web, "", {"/robots.txt": served}).corrected.data
    assert b"Disallow: /ess/" in data
    assert b"GPTBot" not in data


@pytest.mark.parametrize("name", ["bingbot", "Storebot-Google", "AdsBot-Google"])
def test_a_crawler_that_is_let_in_gets_the_site(web, name):
    open_shop(web, f"{RULES}\nUser-agent: {name}\nDisallow: /\n")
    evidence = evidence_of(JOB, REQUEST)
    (question,) = JOB.report(evidence, Budget(10)).sites[0].plan.questions
    data = corrected_data(evidence, SHOP, [question.choices[0].key], Budget(10))
    assert blocked(data, PATHS, [KNOWN[name.lower()]]) == set()
    assert len(blocked(data, ["/cart/"])) == len(MAJOR_SEARCH)


def test_a_problem_that_is_only_asked_about_does_not_count_as_fixed(web):
    plan = plan_of(web, f"{RULES}Disallow: /ess\n\nUser-agent: Storebot-Google\nDisallow: /\n")
    assert (plan.fixed_count, [question.code for question in plan.questions]) == (1, ["crawler-shut-out"])


def test_no_file_is_offered_where_the_platform_takes_none(web):
    plan = plan_of(web, f"# Squarespace Robots Txt\n{RULES}Disallow: /ess\n")
    assert (plan.corrected, [(it.who.split(",")[0], it.file_of) for it in plan.left]) == (None, [("Squarespace", "")])


def test_a_safe_repair_names_whom_it_affects_and_closes_no_page_of_the_sitemap(web):
    rules = RULES + "Disallow: /café/\nDisallow: /thé/\n"
    open_shop(web, rules, {"/sitemap.xml": urlset(["/", "/caf%C3%A9/menu"])})
    assert "/café/".encode() in corrected_data(evidence_of(JOB, REQUEST), SHOP, (), Budget(30))
    assert "Nothing changes as Google reads the file. YandexBot" in repr(plan_of(web, RULES + "Disallow: /thé/\n"))


@pytest.mark.parametrize("folder", ["/wp-content/themes/", "/look/"])
@pytest.mark.parametrize("is_shut", [False, True], ids=["open to others", "shut to others"])
def test_the_star_group_is_corrected_for_the_other_search_engines(web, folder, is_shut):
    article, files = "/searching-for-truffles/", [f"{folder}a/site.css", f"{folder}a/app.js", f"{folder}a/hero.jpg"]
    star = "User-agent: *\n" + "Disallow: /\n" * is_shut + f"Disallow: /search\nDisallow: {folder}\n\n"
    rules = f"{star}User-agent: Googlebot\nDisallow: {folder}\n\nUser-agent: bingbot\nDisallow: /cart/\n"
    tags = '<link rel="stylesheet" href="{}"><script src="{}"></script><img src="{}">'.format(*files)
    routes = {"/": page(f"<!doctype html><title>Shop</title>{tags}<h1>Food</h1>"), "/sitemap.xml": urlset([article])}
    shop = open_shop(web, rules, routes)
    again = request_to_repeat(JOB, evidence_of(JOB, REQUEST))
    new = report_of(JOB, REQUEST).sites[0].plan.corrected.data
    others, kept = [KNOWN["yandexbot"], KNOWN["duckduckbot"]], ["/search", "/search?q=a", f"{folder}a/secret.php"]
    assert blocked(new, [article, *files]) == set()
    assert len(blocked(new, [article, *files], others)) == (8 if is_shut else 0)
    assert len(blocked(new, kept, others)) == 6
    assert new.startswith(star.encode()) is is_shut

    shop.routes["/robots.txt"] = answer(new)
    after = report_of(JOB, again).sites[0]
    assert (after.since.new, after.since.trend, after.plan.corrected) == ([], "better", None)


def test_one_change_in_two_groups_is_listed_once(web):
    rules = "User-agent: Googlebot\nDisallow: /look/\n\nUser-agent: bingbot\nDisallow: /look/\nDisallow: /x/\n"
    home = page('<!doctype html><title>Shop</title><h1>Shop</h1><img src="/look/logo.png">')
    corrected = plan_of(web, rules, {"/": home}).corrected
    assert blocked(corrected.data, ["/look/logo.png"]) == set()
    assert [it.title.startswith("Unblock") for it in corrected.corrections].count(True) == 1


@pytest.mark.parametrize("hides_images", [False, True], ids=["all files", "images are hidden on purpose"])
def test_files_that_only_the_star_group_blocks_are_freed(web, hides_images):
    style, image, block = "/look/site.css", "/pictures/hero.jpg", "Disallow: /pictures/\n"
    rules = f"User-agent: *\nDisallow: /look/\n{block}\nUser-agent: Googlebot\nUser-agent: bingbot\nDisallow: /x/\n"
    rules += f"\nUser-agent: Googlebot-Image\n{block}" * hides_images
    home = page(f'<!doctype html><title>Shop</title><link rel="stylesheet" href="{style}"><img src="{image}">')
    new = plan_of(web, rules, {"/": home}).corrected.data
    left = {path for _, path in blocked(new, [style, image, "/look/a.php"], [KNOWN["duckduckbot"]])}
    assert left == ({"/look/a.php", image} if hides_images else {"/look/a.php"})


def test_opening_the_image_for_others_does_not_fix_the_previews_of_a_crawler_that_is_shut_out(web):
    plan = plan_of(web, f"{RULES}Disallow: /social/\n\nUser-agent: facebookexternalhit\nDisallow: /\n")
    [question] = plan.questions
    assert plan.fixed_count < 2
    assert [choice.label for choice in question.choices] == ["No. Let facebookexternalhit in"]


@pytest.mark.parametrize(("comment_lines", "is_added"), [(1, True), (5_200, False)])
def test_a_sitemap_line_is_added_only_where_google_would_read_it(web, comment_lines, is_added):
    corrected = plan_of(web, "User-agent: *\nDisallow: /cart/\n" + f"#{'-' * 98}\n" * comment_lines).corrected
    assert bool(corrected and b"Sitemap:" in corrected.data) is is_added
