import csv
import json

import pytest

from tester.engine.errors import Refusal
from tester.jobs.audit.csv_output import blocked_url_chunks, csv_chunks
from tester.jobs.audit.job import JOB
from tester.jobs.audit.json_output import read_baseline
from tester.jobs.audit.request import AuditRequest
from tester.jobs.report import Link
from tests.jobs.audit.helpers import FAULTY
from tests.support.hosts import answer
from tests.support.jobs import codes, evidence_of, report_of, stored
from tests.support.platforms import closing, group
from tests.support.shop import HOME, RULES, SHOP, open_shop, page, urlset

SAME = {
    "nothing": {},
    "a comment moves every line": {"/robots.txt": answer("# Built today\n" + FAULTY)},
    "the blocked style sheet gets a new name": {"/": page(HOME.replace("site.css", "site.2.css"))},
}


@pytest.mark.parametrize("routes", SAME.values(), ids=SAME)
def test_what_changes_no_behaviour_is_no_change(run_twice, routes):
    since = run_twice(FAULTY, routes)
    assert (since.has_changed, since.new, since.fixed, since.not_rechecked) == (False, [], [], [])


def test_new_and_fixed_problems_and_the_urls_affected(run_twice):
    since = run_twice(FAULTY, {"/robots.txt": answer(RULES + "Disallow: /about\nDisallow: /products/\n")})
    assert (since.has_changed, codes(since.new), codes(since.fixed)) == (
        True,
        ["sitemap-url-blocked"],
        ["resource-blocked"],
    )
    (file,) = since.files
    assert len(file.origins) == 4
    assert [(it.url.removeprefix(SHOP), it.after, it.is_known) for it in file.urls] == [
        ("/products/kettle", "blocked", True),
        ("/products/teapot", "blocked", True),
        ("/theme/site.css", "allowed", True),
    ]


def test_a_url_that_another_line_now_blocks_is_not_fixed(run_twice):
    since = run_twice(FAULTY, {"/robots.txt": answer(RULES + "Disallow: /theme/site.css\nDisallow: /about$\n")})
    assert (since.has_changed, since.fixed, since.partly_fixed) == (True, [], [])


def test_one_of_two_rules_removed_fixes_its_own_problem(run_twice):
    since = run_twice(FAULTY + "Disallow: /icons/\n", {"/robots.txt": answer(FAULTY)})
    assert (since.new, [it.urls for it in since.fixed], since.partly_fixed) == ([], [[f"{SHOP}/icons/shop.png"]], [])


def test_a_link_that_stays_blocked_on_purpose_does_not_hold_back_a_fix(web, run_again):
    shop = open_shop(web, RULES + "Disallow: /ess\n", {"/": page(HOME + '<a href="/ess/login">Staff</a>')})
    run_again()
    shop.routes["/robots.txt"] = answer(RULES + "Disallow: /ess/\n")
    since = run_again().sites[0].since
    assert (since.new, [it.urls for it in since.fixed]) == ([], [[f"{SHOP}/essentials/salt"]])


def test_a_changed_rule_is_a_change_without_any_problem(run_twice):
    since = run_twice(RULES, {"/robots.txt": answer(RULES + "Disallow: /old/\n")}, ["shop.example", "gone.example"])
    assert (since.has_changed, since.new, [it.url for it in since.files[0].urls]) == (True, [], [f"{SHOP}/old/"])


def test_removing_the_file_from_a_working_site_fixes_its_problems(run_twice):
    since = run_twice(FAULTY, {"/robots.txt": answer(status=404)})
    assert codes(since.fixed) == ["sitemap-url-blocked", "resource-blocked"]


def test_a_list_does_not_fix_what_only_a_full_audit_sees(web):
    open_shop(web, FAULTY)
    earlier = evidence_of(JOB, AuditRequest(sites=["shop.example"]))
    shop, added = report_of(JOB, AuditRequest(sites=["shop.example", "gone.example"], since=stored(JOB, earlier))).sites
    assert (shop.has_changed, len(shop.since.not_rechecked), added.since.was_audited) == (False, 2, False)


def test_an_audit_of_other_sites_is_refused(web):
    earlier = evidence_of(JOB, AuditRequest(sites=["a.example"]))
    with pytest.raises(Refusal, match="other sites"):
        report_of(JOB, AuditRequest(sites=["b.example"], since=stored(JOB, earlier)))


@pytest.mark.parametrize("data", [b"", b"[]", b'{"results": []}', b"\xff"], ids=["empty", "list", "a test", "bytes"])
def test_other_json_is_no_earlier_run(data):
    with pytest.raises(Refusal):
        read_baseline(data)


def test_an_earlier_run_whose_problems_rest_on_nothing_is_still_compared(web):
    open_shop(web, FAULTY)
    earlier = json.loads(b"".join(JOB.as_json(report_of(JOB, AuditRequest(sites=[SHOP])), Link())))
    for problem in earlier["sites"][0]["problems"]:
        problem |= {"rests_on": [], "fingerprints": ["edited"], "urls": []}
    since = (
        report_of(JOB, AuditRequest(sites=[SHOP], baseline=read_baseline(json.dumps(earlier).encode()))).sites[0].since
    )
    assert codes(since.not_rechecked) == ["sitemap-url-blocked"]


def test_a_narrowed_rule_is_partly_fixed_and_nothing_new(run_twice):
    since = run_twice(RULES + "Disallow: /es\n", {"/robots.txt": answer(RULES + "Disallow: /es/\n")})
    assert (since.new, since.fixed, codes(since.partly_fixed)) == ([], [], ["sitemap-url-blocked"])
    assert since.partly_fixed[0].message.endswith("Of these 2 URLs, 1 is still blocked.")
    assert since.trend == "better"


def test_a_widened_rule_is_worse(run_twice):
    since = run_twice(RULES + "Disallow: /es/\n", {"/robots.txt": answer(RULES + "Disallow: /es\n")})
    assert (codes(since.new), since.fixed, since.trend) == (["sitemap-url-blocked"], [], "worse")


def test_one_line_removed_is_one_fix(web, run_again):
    shop = open_shop(web, RULES + "Disallow: /assets/\n", {"/": page(HOME.replace("/theme/", "/assets/"))})
    run_again()
    shop.routes["/robots.txt"] = answer(RULES)
    assert run_again().sites[0].since.summary == "1 fixed problem and a changed robots.txt"


@pytest.mark.parametrize("origin", [SHOP, "http://shop.example"])
@pytest.mark.parametrize("reopened", [RULES, "User-agent: *\nDisallow: /tmp/\n"], ids=["the same file", "another"])
def test_a_reopened_host_is_fixed(web, run_again, origin, reopened):
    open_shop(web)
    web.hosts[origin].routes["/robots.txt"] = answer(RULES + "Disallow: /\n")
    run_again()
    web.hosts[origin].routes["/robots.txt"] = answer(reopened)
    since = run_again().sites[0].since
    assert ([bool(it.shuts_out) for it in since.fixed], since.trend) == ([True], "better")


def test_a_url_taken_out_of_the_sitemap_is_still_blocked(run_twice):
    since = run_twice(RULES + "Disallow: /about\n", {"/sitemap.xml": urlset(["/", "/es/tetera"])})
    assert (since.fixed, codes(since.still_blocked), since.trend) == ([], ["sitemap-url-blocked"], "changed")


def test_pages_closed_together_with_their_sitemap_are_worse(run_twice):
    since = run_twice(RULES, {"/robots.txt": answer("User-agent: *\nDisallow: /products/"), "/sitemap.xml": page()})
    assert (since.trend, since.files[0].pages_closed) == ("worse", 2)


@pytest.mark.parametrize(("folder", "trend"), [("/products/", "worse"), ("/tmp-test/", "changed")])
def test_a_list_tells_worse_from_changed_and_leads_with_it(web, run_again, folder, trend):
    shop = open_shop(web)
    run_again("gone.example", SHOP)
    shop.routes["/robots.txt"] = answer(f"{RULES}Disallow: {folder}\n")
    report = run_again("gone.example", SHOP)
    assert (report.sites[1].tone == "good") is (trend == "changed")
    changed, same = csv.DictReader(csv_chunks(report))
    assert (changed["site"], changed["trend"], same["trend"], same["what_changed"]) == (SHOP, trend, "same", "")
    assert folder in changed["what_changed"]


def test_a_download_has_every_blocked_url(web):
    paths = [f"/products/{number}" for number in range(1200)]
    open_shop(web, RULES + "Disallow: /products/\n", {"/sitemap.xml": urlset(paths)})
    rows = csv.DictReader("".join(blocked_url_chunks(report_of(JOB, AuditRequest(sites=[SHOP])))).splitlines())
    assert [(row["url"], row["rules"]) for row in rows] == [(SHOP + it, "Disallow: /products/") for it in paths]


@pytest.mark.parametrize("earlier", [["Googlebot"], ["Googlebot", "Yandex"]], ids=["one more", "one exchanged"])
def test_lost_star_rules_are_not_new_for_another_example_or_a_further_crawler(run_twice, earlier):
    old = group("*", *closing("/old/ /tmp/")) + "".join(group(name, "Disallow: /x/") for name in earlier)
    new = group("*", "Disallow: /tmp/") + group("Googlebot", "Disallow: /x/") + group("bingbot", "Disallow: /x/")
    since = run_twice(old, {"/robots.txt": answer(new)})
    assert (since.new, since.fixed, since.partly_fixed, since.trend) == ([], [], [], "changed")


@pytest.mark.parametrize("earlier", ["", group("AhrefsBot", "Disallow: /x/")], ids=["not there", "only a note"])
def test_star_rules_that_a_search_engine_first_loses_are_worse(run_twice, earlier):
    old = group("*", "Disallow: /tmp/") + earlier
    since = run_twice(old, {"/robots.txt": answer(old + group("Googlebot", "Disallow: /x/"))})
    assert (codes(since.new), since.trend) == (["star-rules-lost"], "worse")


TAG_LINK = {"/": page(HOME + '<a href="/tag/soup/">Soup</a>')}


def test_a_link_that_was_blocked_before_is_not_new_for_a_further_crawler(web, run_again):
    shop = open_shop(web, group("*", "Disallow: /tag/") + group("Googlebot", "Disallow: /x/"), TAG_LINK)
    assert "link-blocked" in codes(run_again().sites[0].problems)
    shop.routes["/robots.txt"] = answer(group("*", "Disallow: /tag/") + group("Googlebot", *closing("/x/ /tag/")))
    since = run_again().sites[0].since
    assert (since.new, since.trend) == ([], "better")


def test_a_new_link_to_a_page_that_was_blocked_before_is_no_change(run_twice):
    assert run_twice(RULES + "Disallow: /tag/\n", TAG_LINK).trend == "same"


def test_a_new_note_is_counted_as_a_note_and_is_not_worse(run_twice):
    since = run_twice(RULES, TAG_LINK | {"/robots.txt": answer(RULES + "Disallow: /tag/\n")})
    assert (since.summary, since.trend) == ("1 new note and a changed robots.txt", "changed")
