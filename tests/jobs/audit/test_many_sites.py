import csv

import pytest

from tester.engine.errors import Refusal, TooLarge
from tester.jobs.audit import many_sites
from tester.jobs.audit.csv_output import csv_chunks
from tester.jobs.audit.job import JOB
from tester.jobs.audit.request import AuditRequest
from tests.support.hosts import answer
from tests.support.jobs import codes, evidence_of, report_of, request_to_repeat
from tests.support.shop import page

FILES = {
    "fine.example": "User-agent: GPTBot\nDisallow: /\n",
    "none.example": {},
    "refused.example": {"/robots.txt": answer(status=403)},
    "html.example": {"/robots.txt": page()},
    "down.example": {"/robots.txt": answer(status=503)},
    "shut.example": "User-agent: *\nDisallow: /\n",
}


@pytest.fixture
def report(web):
    for name, routes in FILES.items():
        web.serve(f"https://{name}", routes)
    return report_of(JOB, AuditRequest(sites=[*FILES, "=no site", "gone.example"]))


def test_each_site_has_its_own_row_and_only_its_file_is_requested(web, report):
    assert [(site.site, site.served, codes(site.faults)) for site in report.sites] == [
        ("https://fine.example", "file", []),
        ("https://none.example", "no-file", []),
        ("https://refused.example", "refused", ["file-refused"]),
        ("https://html.example", "web-page", ["html-body"]),
        ("https://down.example", "unreachable", ["file-unreachable"]),
        ("https://shut.example", "file", ["blocks-whole-site"]),
        ("=no site", "not-asked", ["not-an-address"]),
        ("https://gone.example", "no-host", ["file-unreachable"]),
    ]
    assert web.requests() == sorted(f"https://{name}/robots.txt" for name in FILES)
    assert report.headline.tone == "bad"


def test_the_csv_is_worst_first_with_each_stance(report):
    rows = csv.DictReader("".join(csv_chunks(report)).splitlines())
    assert [(row["site"].removeprefix("https://"), row["search"], row["ai_training"]) for row in rows] == [
        ("shut.example", "blocked", "blocked"),
        ("down.example", "unknown", "unknown"),
        ("gone.example", "unknown", "unknown"),
        ("html.example", "allowed", "allowed"),
        ("'=no site", "unknown", "unknown"),
        ("refused.example", "unknown", "unknown"),
        ("fine.example", "allowed", "mixed"),
        ("none.example", "allowed", "allowed"),
    ]


@pytest.mark.parametrize(
    ("origin", "severity"),
    [("https://www.a.example", "note"), ("http://a.example", "warning")],
    ids=["only on www", "only on http"],
)
def test_a_site_is_found_at_a_variant_of_its_entry(web, origin, severity):
    web.serve(origin, "User-agent: *\nDisallow: /cart/\n")
    site = report_of(JOB, AuditRequest(sites=["a.example", "gone.example"])).sites[0]
    assert (site.site, site.main, site.served) == ("https://a.example", origin, "file")
    assert [(it.code, it.severity) for it in site.problems] == [("address-silent", severity)]


LISTS = {
    "lines": (b"b.example\r\nhttps://a.example/page\r\n", ["https://b.example", "https://a.example"]),
    "commas": (b"b.example, a.example", ["https://b.example", "https://a.example"]),
    "table": (b"Client,Website\nB,b.example\nA,a.example\n", ["https://b.example", "https://a.example"]),
    "repeats": (b"b.example/1\nb.example/2\na.example\n", ["https://b.example", "https://a.example"]),
    "two on a line, above a stray one": (
        b"b.example a.example\nask Sam\n",
        ["https://b.example", "https://a.example", "ask Sam"],
    ),
    "an e-mail address": (b"b.example\nsam@a.example\n", ["https://b.example", "…@a.example"]),
    "a stray line": (b"b.example\nask Sam\na.example\n", ["https://b.example", "ask Sam", "https://a.example"]),
}


@pytest.mark.parametrize(("data", "sites"), LISTS.values(), ids=LISTS)
def test_a_list_gives_its_sites_in_order(web, data, sites):
    assert [site.site for site in report_of(JOB, AuditRequest(site_list=data)).sites] == sites


def test_what_was_no_address_is_none_when_run_again(web):
    web.serve("https://a.example", "")
    again = request_to_repeat(JOB, evidence_of(JOB, AuditRequest(sites=["b.example", "sam@a.example"])))
    assert ([site.has_changed for site in report_of(JOB, again).sites], web.requests()) == ([False, False], [])


def test_100_sites_are_taken_and_101_are_not(web):
    sites = [f"s{number}.example" for number in range(101)]
    assert len(report_of(JOB, AuditRequest(sites=sites[:100])).sites) == 100
    with pytest.raises(TooLarge):
        report_of(JOB, AuditRequest(site_list="\n".join(sites).encode()))


def test_other_hosts_need_a_single_site(web):
    with pytest.raises(Refusal, match="one site"):
        report_of(JOB, AuditRequest(sites=["a.example", "b.example"], also=["c.example"]))


def test_a_site_that_may_not_be_contacted_spoils_only_its_row(web, host):
    private = host("")
    web.serve("https://fine.example", "")
    sites = report_of(JOB, AuditRequest(sites=[private.origin, "fine.example"])).sites
    assert ([codes(site.problems) for site in sites], private.connections) == ([["host-not-asked"], []], 0)


def test_when_a_lists_files_are_too_large_together_only_the_largest_are_left_out(web, monkeypatch):
    monkeypatch.setattr(many_sites, "MAX_BYTES_OF_FILES", 2_500)
    for name, size in {"a": 2_000, "b": 1_000, "c": 3_000, "d": 1_200}.items():
        web.serve(f"https://{name}.example", {"/robots.txt": answer("User-agent: *\nDisallow: /cart/\n" + "#" * size)})
    report = report_of(JOB, AuditRequest(sites=[f"{name}.example" for name in "abcd"]))
    left_out = [site.site for site in report.sites if "site-left-out" in codes(site.problems)]
    assert left_out == ["https://a.example", "https://c.example"]
    assert [site.served for site in report.sites] == ["not-asked", "file", "not-asked", "file"]
    assert report.headline.tone == "unsure"


@pytest.mark.parametrize(
    "text",
    [
        "Acme Ltd - https://a.example\nBolt, Nut & Co - https://b.example\nCo.com - https://c.example\n",
        "Our clients\n\nAcme: a.example\nBolt, Inc (https://b.example)\nc.example\n",
        "https://a.example - Acme Ltd\nhttps://b.example Bolt, Inc\nhttps://c.example - C\n",
    ],
)
def test_a_list_may_name_each_site_beside_its_address(web, text):
    origins = [f"https://{name}.example" for name in "abc"]
    for origin in origins:
        web.serve(origin, "")
    report = report_of(JOB, AuditRequest(site_list=text.encode()))
    assert [(site.site, codes(site.problems)) for site in report.sites] == [(origin, []) for origin in origins]
