"""What an audit requests, and what it says of the rest."""

import pytest

from tester.engine.errors import Refusal
from tester.jobs import sitemaps
from tester.jobs.audit.job import JOB
from tester.jobs.audit.request import AuditRequest
from tests.jobs.audit.helpers import audit, audit_of, found, home
from tests.support.hosts import answer
from tests.support.jobs import codes, report_of
from tests.support.shop import CDN, PATHS, RULES, SHOP, VARIANTS, index, open_shop, page, urlset


def extents(report):
    return {check.topic: check.extent for check in report.sites[0].checks}


def test_only_the_files_the_home_page_and_the_sitemap_are_requested(web):
    open_shop(web, hosts=dict.fromkeys(VARIANTS, RULES))
    audit()
    files = [f"{origin}/robots.txt" for origin in (SHOP, CDN, *VARIANTS)]
    assert web.requests() == sorted([*files, f"{SHOP}/", f"{SHOP}/sitemap.xml"])


UNREAD_FILES = {"refused": answer(status=403), "a page": page(), "UTF-16": answer(RULES.encode("utf-16"))}


@pytest.mark.parametrize("file", UNREAD_FILES.values(), ids=UNREAD_FILES)
def test_an_unread_file_may_name_sitemaps_and_is_not_quoted(web, file):
    open_shop(web, routes={"/robots.txt": file, "/sitemap.xml": answer(status=404)})
    report = audit()
    assert (extents(report)["sitemaps"], report.sites[0].problems[0].lines) == ("none", [])


def test_a_group_with_our_token_keeps_us_from_the_page_and_the_sitemap(web):
    shop = open_shop(web, RULES + "\nUser-agent: DeepSpider\nDisallow: /\n")
    report = audit()
    assert set(shop.paths) == {"/robots.txt"}
    assert extents(report) == {"robots-txt": "all", "home-page": "none", "sitemaps": "none"}
    assert (report.sites[0].faults, report.headline.tone, codes(report.notices)) == ([], "unsure", ["audit-incomplete"])


def test_past_the_limits_it_says_how_much_it_covered(web, monkeypatch):
    monkeypatch.setattr(sitemaps, "MAX_FILES", 2)
    open_shop(web, routes={"/sitemap.xml": index(["/a.xml", "/b.xml"]), "/a.xml": urlset(PATHS)})
    report = audit()
    assert (found(report), report.headline.tone, extents(report)["sitemaps"]) == ([], "unsure", "part")
    assert "2 of 3" in report.sites[0].checks[2].message


@pytest.mark.parametrize(
    "fields",
    [{"sites": []}, {"sites": ["no site"]}, {"sites": ["a.example"], "also": ["/path"]}],
    ids=["no site", "no address", "bad other host"],
)
def test_a_bad_call_is_refused_before_any_request(web, fields):
    web.serve("https://a.example", "")
    with pytest.raises(Refusal):
        report_of(JOB, AuditRequest(**fields))
    assert web.requests() == []


def test_links_and_private_hosts_are_never_requested(web):
    audit_of(web, **home('<a href="/about"></a><img src="http://localhost:3000/a.png">'))
    files = [f"{origin}/robots.txt" for origin in (SHOP, CDN, *VARIANTS)]
    assert set(web.requests()) == {*files, f"{SHOP}/", f"{SHOP}/sitemap.xml"}
