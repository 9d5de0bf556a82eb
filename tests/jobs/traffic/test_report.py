import gzip

import pytest

from tester.engine.errors import Refusal, TooLarge
from tester.engine.traps import find
from tester.jobs.traffic import run
from tester.jobs.traffic.job import JOB
from tester.jobs.traffic.request import LogUpload, TrafficRequest
from tests.support.hosts import answer
from tests.support.jobs import codes, report_of
from tests.support.shop import urlset
from tests.support.traffic import DRAFT, FILE, busy_shop_log, hit, shop_log, visit


def weighed(log, file=FILE, draft=None, **fields):
    logs = [LogUpload("access.log", log.encode() if isinstance(log, str) else log)]
    files = {"robots_txt": file and file.encode(), "draft": draft and draft.encode()}
    return report_of(JOB, TrafficRequest(logs=logs, **files, **fields))


def test_blocked_pages_come_by_line_with_most_visits_first():
    report = weighed(shop_log())
    assert [(it.line, it.visits, [page.path for page in it.pages]) for it in report.blocked] == [
        (2, 32, ["/guides/sizes", "/guides/care"]),
        (3, 1, ["/old/sale"]),
    ]
    assert [(it.severity, it.lines) for it in report.findings[:2]] == [("error", [2]), ("warning", [3])]
    assert report.headline.sentence == "This file blocks 3 pages that had 33 search visits."


def test_each_crawler_is_judged_by_its_own_group_and_reading():
    file = "User-agent: bingbot\nCrawl-delay: 5\nUser-agent: *\nDisallow: /a\n\nUser-agent: GPTBot\nDisallow: /b\n"
    log = "".join(hit("/a", bot) + hit("/b", bot) * 2 for bot in ("Googlebot", "bingbot", "GPTBot", "OddBot"))
    report = weighed(log, file)
    assert {it.name: (it.requests, it.bytes, it.disallowed) for it in report.crawlers} == {
        "Googlebot": (3, 3000, 1),
        "bingbot": (3, 3000, 0),
        "GPTBot": (3, 3000, 2),
        "OddBot": (3, 3000, 1),
    }
    assert [(it.line, it.requests) for it in report.rules] == [(4, 2), (7, 2)]


def test_an_untouched_rule_is_listed_but_is_no_finding():
    report = weighed(hit("/guides/open", "Googlebot") + visit("/"))
    assert [rule.line for rule in report.untouched_rules] == [2, 3]
    assert (report.findings, report.headline.tone) == ([], "good")
    assert codes(report.notices) == ["short-log"]


def test_a_draft_saves_only_the_requests_of_crawlers_that_obey():
    report = weighed(shop_log(), draft=DRAFT)
    effect = report.draft.weighing
    assert (effect.requests_saved, effect.requests_unsure, effect.visits_lost) == (240, 5, 7)
    assert (report.findings[0].code, report.findings[0].lines) == ("closes-known-urls", [5])


def test_what_a_draft_fixes_is_only_a_note():
    report = weighed(shop_log(), draft="User-agent: *\nDisallow: /old/\n")
    blocked = [(it.lines, it.severity) for it in report.findings if it.code == "visited-page-blocked"]
    assert blocked == [([3], "warning"), ([2], "note")]


def test_a_page_of_an_export_without_clicks_has_no_visitors():
    report = weighed("Top pages,Clicks\nhttps://a.example/old/a,0\nhttps://a.example/guides/a,9000\n")
    assert [(it.line, it.visits) for it in report.blocked] == [(2, 9000)]


@pytest.mark.parametrize(
    ("statuses", "file", "severity"),
    [
        ([503, 500, 200], FILE, "error"),
        ([429], None, "error"),
        ([404, 404, 301, 301, 301], FILE, "warning"),
        ([403], None, "warning"),
        ([404], None, None),
        ([304, 200, 503], FILE, None),
        ([301, 499], FILE, None),
    ],
)
def test_what_robots_txt_answered(statuses, file, severity):
    report = weighed("".join(hit("/robots.txt", "GPTBot", status=status) for status in statuses), file)
    assert [it.severity for it in report.findings if it.code == "robots-txt-not-served"] == [severity][: bool(severity)]


def test_other_crawlers_do_not_hide_that_googlebot_got_errors():
    report = weighed(hit("/robots.txt", "Googlebot", status=503) + hit("/robots.txt", "GPTBot") * 9)
    assert codes(report.findings) == ["robots-txt-not-served"]


@pytest.mark.parametrize(
    ("log", "file", "code"),
    [
        (hit("/", "Googlebot") + visit("/") + "nonsense\n", FILE, "log-lines-unread"),
        (hit("/", "Googlebot"), FILE, "no-search-visits"),
        (visit("/"), FILE, "no-crawlers-seen"),
        (hit("/", "Googlebot") + visit("/"), None, "no-file-given"),
        (gzip.compress((hit("/", "Googlebot") + visit("/")).encode() * 9000)[:-20], FILE, "traffic-left-out"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_gap_costs_the_green(log, file, code):
    report = weighed(log, file)
    assert code in codes(report.notices)
    assert report.headline.tone == "unsure"


def test_no_suggestion_closes_a_page_of_the_sitemap(host):
    site = host("User-agent: *\nDisallow: /old/\n")
    assert weighed(shop_log(), None, site=site.origin).suggestions
    site.routes["/sitemap.xml"] = urlset(["/shoes?colour=red,blue,green&amp;sort=price"], site.origin)
    assert weighed(shop_log(), None, site=site.origin).suggestions == []


def test_a_host_that_only_the_log_names_is_never_requested(host):
    site = host(FILE)
    weighed(f"{site.origin.removeprefix('http://')} {hit('/', 'Googlebot')}")
    assert site.connections == 0


def test_a_live_file_that_cannot_be_read_is_refused(host):
    with pytest.raises(Refusal, match="unreachable"):
        weighed(shop_log(), None, site=host({"/robots.txt": answer(status=503)}).origin)


def test_too_much_log_is_sent_to_the_command(monkeypatch):
    monkeypatch.setattr(run, "MAX_UNPACKED_BYTES", 10_000)
    with pytest.raises(TooLarge, match="robots-tester traffic"):
        weighed(gzip.compress(shop_log().encode()))


def test_the_files_own_faults_and_differing_readings_are_told():
    joined = "User-agent: bingbot\nCrawl-delay: 5\n\nUser-agent: AhrefsBot\nDisallow: /\n"
    told = {it.code: it.message for it in weighed(hit("/a", "bingbot") + visit("/a"), joined).leading_caveats}
    assert "bingbot" in told["traffic-reading-differs"]
    assert "Two groups are read as one" in told["file-has-problems"]
    unsure = weighed(hit("/a", "GPTBot") + visit("/"), "User-agent: *\nDisalow: /a\n")
    assert "traffic-reading-unknown" in [it.code for it in unsure.notices]
    assert unsure.headline.tone == "unsure"
    assert not [it for it in weighed(shop_log()).notices if it.code.startswith(("traffic-reading", "file-has"))]


def test_a_trap_in_which_searchers_land_is_named_without_rules():
    days = [f"/calendar/{year}/{month:02}/15" for year in range(2027, 2032) for month in range(1, 13)]
    log = "".join(hit(path, "Googlebot") for path in days) + hit("/", "Googlebot") * 40
    report = weighed(log + visit(days[0]) * 22 + visit(days[1]) * 30)
    [finding] = report.findings
    assert (report.suggestions, finding.code, finding.urls) == ([], "crawl-trap-with-pages", [days[1], days[0]])
    assert "Calendar: 58%" in finding.title
    assert "2 pages that had 52 search visits" in finding.message
    assert "58% of them went to a crawl trap" in report.headline.sentence
    assert codes(weighed(log + visit(days[0])).findings) == ["crawl-trap"]
    assert "crawl-trap-with-pages" not in codes(
        weighed(log + visit(days[0]) * 30, FILE + "Disallow: /calendar/\n").findings
    )


def test_a_doubt_about_a_reading_names_its_line_and_the_fault_there():
    report = weighed(visit("/caf%C3%A9/menu"), "User-agent: *\nAllow: /\nDisallow: /café/\n")
    [doubt] = [it.message for it in report.notices if it.code == "traffic-reading-unknown"]
    assert "line 3, “Disallow: /café/”. The file check says of it: “" in doubt


@pytest.mark.parametrize("tag", ["srsltid=AfmBOo1", "gclid=1&gad_source=1", "utm_source=feed&srsltid=AfmBOo1"])
def test_a_tracking_tag_makes_no_further_page(tag):
    log = "".join(visit(path) for path in ("/guides/a", f"/guides/a?{tag}", "/guides/?p=2", f"/guides/?{tag}&p=2"))
    report = weighed(log, draft="#")
    assert "4 search visits to 2 pages" in report.basis
    assert "from 2 pages that had 4 visits" in report.findings[0].message
    assert "opens 2 pages" in report.headline.sentence
    assert "closes 2 pages that had search visits (4 visits)" in weighed(log, "#", FILE).headline.sentence


def test_only_a_tag_that_is_in_the_listed_link_can_be_blocked():
    log = visit("/a?srsltid=AfmBOo1") + visit("/b?utm_source=feed&srsltid=AfmBOo2")
    [blocked] = weighed(log, "User-agent: *\nDisallow: /*?\n").blocked
    assert [page.path for page in blocked.pages] == ["/b?utm_source=feed"]


def test_an_exports_clicks_are_not_counted_again_for_the_logs_tagged_visits():
    files = visit("/a?srsltid=AfmBOo1") * 3, "Top pages,Clicks\nhttps://a.example/a,5\n"
    logs = [LogUpload(f"file{place}", text.encode()) for place, text in enumerate(files)]
    assert "5 search visits to 1 page" in report_of(JOB, TrafficRequest(logs=logs)).basis


def test_the_headline_offers_all_traps_and_each_later_one_tells_what_it_adds():
    report = weighed(busy_shop_log())
    titles = [it.title for it in report.findings if it.code == "crawl-trap"]
    assert titles == ["Sorting and views: 50% of crawler requests", "Filters: a further 10% of crawler requests"]
    assert "would save 60% of them" in report.headline.sentence
    assert "saves 40%" in report.findings[1].message
    assert "these add 10%, which makes 60% in all" in report.findings[1].message


def test_busy_ai_and_seo_crawlers_are_offered_for_blocking():
    report = weighed(busy_shop_log())
    training, seo = (it for it in report.findings if it.code == "busy-crawlers")
    assert training.title == "Blocking AI training crawlers would save 40% of crawler requests"
    assert seo.title == "Blocking SEO tool crawlers would save 15% of crawler requests"
    assert "GPTBot" in training.message
    assert "after them this adds 0%" in training.message
    assert "Gemini" in training.effect
    assert report.block_of(seo).key == "block:seo-tools"
    already = weighed(busy_shop_log(), FILE + "\nUser-agent: GPTBot\nDisallow: /\n")
    assert [it.purpose for it in already.purpose_blocks] == ["seo-tools"]


def test_bots_that_may_not_obey_are_named_with_what_to_ask_the_host():
    [finding] = [it for it in weighed(busy_shop_log()).findings if it.code == "bots-may-not-obey"]
    assert finding.message == "200 requests came from Bytespider."
    assert "ask your host" in finding.fix
    assert "may not obey (Bytespider)" in weighed(shop_log(), draft=DRAFT).basis


def test_traps_that_one_edit_cannot_hold_are_not_offered_as_one(monkeypatch):
    monkeypatch.setattr(find, "_MAX_KEY_LENGTH", 10)
    report = weighed(busy_shop_log())
    assert "would save 50% of them" in report.headline.sentence
    assert report.headline_edit == report.suggestions[0].key
    assert "do not add the shares up" in report.findings[1].message
