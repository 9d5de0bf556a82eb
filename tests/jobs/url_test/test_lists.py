"""The report on a list of URLs, and its CSV."""

import csv
import re

import pytest
from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.errors import Question, Refusal
from tester.jobs.url_test.csv_output import csv_chunks
from tester.jobs.url_test.csv_output import tests_csv_chunks as csv_of_tests
from tester.jobs.url_test.job import JOB
from tester.jobs.url_test.request import DraftUse, UrlTestRequest
from tests.lists.files import sitemap, sitemap_index
from tests.support.hosts import answer
from tests.support.jobs import codes, evidence_of, report_of, request_to_repeat

RULES = "User-agent: *\nDisallow: /cart\n"


def asked(urls=(), draft=None, crawlers=("Googlebot",), **fields):
    return UrlTestRequest(urls=list(urls), crawlers=list(crawlers), draft=draft and draft.encode(), **fields)


def csv_lines(report):
    return "".join(csv_chunks(report)).splitlines()


def csv_rows(report):
    return list(csv.DictReader(csv_lines(report)))


@pytest.fixture
def shop_and_cdn(host):
    shop, cdn = host(RULES), host("User-agent: *\nDisallow: /img/\n")
    return shop, cdn, [f"{cdn.origin}/img/a.png", f"{cdn.origin}/cart.js", f"{shop.origin}/cart"]


def test_a_draft_for_a_list_on_several_sites_must_say_which_is_its_own(shop_and_cdn):
    shop, cdn, urls = shop_and_cdn
    with pytest.raises(Question) as asking:
        report_of(JOB, asked(urls, RULES, draft_use=DraftUse.COMPARED))
    assert (asking.value.field, asking.value.choices) == ("site", [cdn.origin, shop.origin])
    assert shop.connections == cdn.connections == 0


@pytest.mark.parametrize("use", [DraftUse.COMPARED, DraftUse.GIVEN])
def test_other_sites_keep_their_live_files(shop_and_cdn, use):
    shop, _, urls = shop_and_cdn
    report = report_of(JOB, asked(urls, RULES, draft_use=use, site=shop.origin))
    assert [row["verdict"] for row in csv_rows(report)] == ["blocked", "allowed", "blocked"]
    assert (report.changes) == ({})
    assert "other-sites-live" in codes(report.notices)
    assert len(shop.paths) == (use is DraftUse.COMPARED)


def test_a_sitemaps_own_site_is_the_drafts(shop_and_cdn):
    shop, _, urls = shop_and_cdn
    shop.routes["/map.xml"] = answer(sitemap(urls))
    report = report_of(JOB, asked(draft="#", sitemap=f"{shop.origin}/map.xml", draft_use=DraftUse.COMPARED))
    assert (report.files[0].origin, report.changes) == (shop.origin, {"allowed": 1})


def test_without_live_files_other_sites_are_not_tested(shop_and_cdn):
    shop, cdn, urls = shop_and_cdn
    report = report_of(JOB, asked(urls, "#", draft_use=DraftUse.ALONE, site=shop.origin))
    assert ([entry.row for entry in report.skipped], report.headline.tone) == ([1, 2], "unsure")
    assert shop.connections == cdn.connections == 0


def test_a_file_sent_with_no_site_serves_every_url_and_says_so(shop_and_cdn):
    shop, cdn, urls = shop_and_cdn
    assert "draft-on-several-sites" in codes(report_of(JOB, asked(urls, RULES)).notices)
    assert shop.connections == cdn.connections == 0


def test_a_list_that_was_read_whole_and_is_open_is_green(host):
    origin = host(RULES).origin
    report = report_of(JOB, asked([f"{origin}/a", f"{origin}/b"]))
    assert (report.headline.tone, [row["note"] for row in csv_rows(report)]) == ("good", ["", ""])


@pytest.mark.parametrize("status", [401, 403, 406, 503])
@pytest.mark.parametrize("draft", [None, RULES], ids=["live", "compared"])
def test_a_live_file_that_was_not_read_is_no_all_clear(host, status, draft):
    origin = host({"/robots.txt": answer(status=status)}).origin
    report = report_of(JOB, asked([f"{origin}/a", f"{origin}/b"], draft, draft_use=DraftUse.COMPARED))
    assert (report.headline.tone, report.live) == ("unsure", None)
    assert any(row["note"] for row in csv_rows(report))


@pytest.mark.parametrize(
    "child", [answer(""), answer("Database error"), answer(status=500)], ids=["empty", "text", "500"]
)
def test_an_unread_sitemap_is_no_all_clear_in_the_report_or_the_csv(host, child):
    live = host(RULES)
    live.routes |= {
        "/index.xml": answer(sitemap_index([f"{live.origin}/1.xml", f"{live.origin}/2.xml"])),
        "/1.xml": answer(sitemap([f"{live.origin}/a"])),
        "/2.xml": child,
    }
    report = report_of(JOB, asked(sitemap=f"{live.origin}/index.xml"))
    assert report.headline.tone == "unsure"
    assert "sitemap-unread" in codes(report.notices)
    last = csv_rows(report)[-1]
    assert (last["verdict"], last["url"]) == ("not-tested", f"{live.origin}/2.xml")


def test_running_a_list_again_does_not_make_it_whole():
    first = evidence_of(JOB, asked(["/a", "Total", "/b"], RULES))
    again = report_of(JOB, request_to_repeat(JOB, first))
    assert ([target.path for target in again.targets], again.headline.tone) == (["/a", "/b"], "unsure")


def test_one_of_our_own_limits_refuses_the_run_and_leaves_no_hole(host, monkeypatch):
    class OverLimit(Refusal):
        status = 429

    def refuse_second(policy, name):
        if name == "127.0.0.2":
            raise OverLimit

    monkeypatch.setattr("tester.fetching.addresses.Policy.before_lookup", refuse_second)
    with pytest.raises(OverLimit):
        report_of(JOB, asked([host(RULES).origin, host(RULES, address="127.0.0.2").origin]))


def test_a_caveat_about_many_urls_is_given_once_and_marked_on_each():
    report = report_of(JOB, asked(["/a1", "/b", "/a2"], "User-agent: *\nDisalow: /a", ["GPTBot"]))
    assert codes(report.notices).count("two-readings") == 1
    assert [bool(row["note"]) for row in csv_rows(report)] == [True, False, True]


@pytest.mark.parametrize("separator", ",;\t", ids=["comma", "semicolon", "tab"])
def test_a_url_stays_the_url_and_no_cell_can_act_as_a_formula(separator):
    urls = ["/x;-1", "/b;=1+1", "/c,=2", "=1+1", "+1", "-1", "@SUM(A1)", 'x;"=1', "x\t=1"]
    report = report_of(JOB, asked(urls, "User-agent: -bot\nDisallow: /b;=1\n", ["-bot", "=cmd"]))
    cells = [cell for row in csv.reader(csv_lines(report), delimiter=separator) for cell in row]
    assert [cell for cell in cells if re.match(r"\s*[=+@-]", cell)] == []
    assert [row["url"] for row in csv_rows(report)[:6:2]] == urls[:3]


CSV_CAVEATS = {
    "does-not-obey": ("Slackbot", answer(RULES)),
    "crawler-unknown": ("Gogglebot", answer(RULES)),
    "unreachable-differs": ("YandexBot", answer(status=503)),
    "status-differs": ("YandexBot", answer(RULES, 203)),
    "oversized-file-ignored": ("YandexBot", answer(RULES + "#" * 520_000)),
    "file-refused": ("Googlebot", answer(status=403)),
    "file-not-readable": ("Googlebot", answer(RULES.encode("utf-16"))),
}


@pytest.mark.parametrize("code", CSV_CAVEATS)
def test_the_csv_has_each_caveat_in_the_rows_that_it_is_about(host, code):
    crawler, response = CSV_CAVEATS[code]
    origin, sound = host({"/robots.txt": response}).origin, host(RULES).origin
    found = report_of(JOB, asked([origin + "/a", sound + "/a"], crawlers=[crawler, "bingbot"]))
    [caveat] = [notice for notice in found.notices if notice.code == code]
    first, *_, last = csv_rows(found)
    assert caveat.text in first["note"]
    assert last["note"] == ""


def test_a_doubt_about_a_given_file_is_in_the_rows_of_every_site():
    found = report_of(JOB, asked(["https://a.test/", "https://b.test/"], "<html><body>Not found"))
    assert [row["note"] for row in csv_rows(found)] == [found.notices[0].text] * 2


def test_a_pass_on_a_refused_file_says_so_in_the_csv_of_tests(host):
    origin = host({"/robots.txt": answer(status=403)}).origin
    found = report_of(JOB, asked(tests=f"allowed {origin}/a".encode()))
    [row] = csv.DictReader("".join(csv_of_tests(found)).splitlines())
    assert (row["result"], row["note"]) == ("pass", found.notices[0].text)


def test_a_list_names_each_reading_that_is_not_googles():
    found = report_of(JOB, asked(["/a"], RULES, ["Googlebot", "bingbot", "YandexBot", "CCBot"]))
    assert codes(found.notices).count("own-reading") == 3


@pytest.mark.parametrize(("rule", "tone"), [("/index.html", "unsure"), ("/cart", "good")], ids=["differs", "agrees"])
def test_a_stored_list_is_not_green_where_the_crawlers_own_reading_now_blocks(rule, tone):
    by_google = evidence_of(JOB, asked(["/", "/a"], f"User-agent: *\nDisallow: {rule}"))
    found = JOB.report(replace(by_google, crawlers=["CCBot"]), Budget(60))
    assert (found.headline.tone, "answers-differ-today" in codes(found.notices)) == (tone, tone == "unsure")
