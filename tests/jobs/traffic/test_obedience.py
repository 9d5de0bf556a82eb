"""Every operator's list is served by a loopback host here."""

import html
import json
from datetime import date
from time import time

import pytest

from tester.cli import inputs
from tester.engine.crawlers.crawler import Purpose
from tester.engine.crawlers.names import KNOWN
from tester.engine.crawlers.published import PUBLISHED
from tester.engine.tone import Tone
from tester.engine.urls import normalise
from tester.jobs.traffic.job import JOB
from tester.jobs.traffic.ranges import Ranges
from tester.jobs.traffic.request import LogUpload, TrafficRequest
from tester.limits.site_fetcher import SiteFetcher
from tests.support.hosts import answer
from tests.support.jobs import codes, report_of
from tests.support.traffic import FILE, hit, visit

PREFIXES = [{"ipv4Prefix": "192.0.2.0/25"}, {"ipv4Prefix": "192.0.2.8/30"}, {"ipv6Prefix": "2001:db8::/64"}]
LIST = json.dumps({"prefixes": PREFIXES})


@pytest.fixture(autouse=True)
def operator(host, monkeypatch):
    site = host({"/ranges.json": answer(LIST)})
    for token, published in list(PUBLISHED.items()):
        monkeypatch.setitem(PUBLISHED, token, published._replace(ranges_url=f"{site.origin}/ranges.json"))
    return site


def weighed(log, file=FILE, live_since=date(2026, 3, 1), confirm_addresses=True):
    logs = [LogUpload("access.log", log.encode())]
    request = TrafficRequest(
        logs=logs, robots_txt=file.encode(), live_since=live_since, confirm_addresses=confirm_addresses
    )
    return report_of(JOB, request)


def test_a_confirmed_crawler_that_knew_the_file_is_reported():
    report = weighed(hit("/old/a", "GPTBot") * 2 + hit("/old/b", "GPTBot", address="198.51.100.1") + hit("/", "GPTBot"))
    [finding] = report.findings
    assert (finding.code, finding.lines, finding.urls) == ("rule-ignored", [3], ["/old/a"])
    assert [(it.disallowed, it.confirmed, it.not_confirmed) for it in report.crawlers] == [(3, 3, 1)]


@pytest.mark.parametrize(
    ("bot", "last_day_of_grace", "first_day_bound"),
    [("GPTBot", 3, 4), ("DuckAssistBot", 5, 6), ("Amazonbot", 31, None)],
)
def test_each_operator_has_its_delay(bot, last_day_of_grace, first_day_bound):
    assert weighed(hit("/old/a", bot, day=last_day_of_grace, hour=11)).findings == []
    if first_day_bound:
        assert codes(weighed(hit("/old/a", bot, day=first_day_bound, hour=0)).findings) == ["rule-ignored"]


@pytest.mark.parametrize(
    ("log", "fields"),
    [
        (hit("/old/a", "GPTBot"), {"live_since": None}),
        (hit("/old/a", "GPTBot"), {"confirm_addresses": False}),
        (hit("/old/a", "GPTBot", address="192.0.2.200"), {}),
        (hit("/old/a", "ChatGPT-User"), {}),
        (hit("/old/a", "Claude-User"), {}),
        (
            hit("/old/a", "GPTBot") + hit("/robots.txt", "OAI-SearchBot", status=403) + hit("/robots.txt", "CCBot") * 5,
            {},
        ),
        (hit("/old/a", "GPTBot"), {"file": "User-agent: *\nDisalow: /old/\n"}),
    ],
    ids=["no date", "no check", "other address", "for a user", "obeys for a user", "file withheld", "two readings"],
)
def test_no_one_is_accused_in_doubt(log, fields):
    report = weighed(log, **fields)
    assert report.crawlers[0].requests and sum(it.disallowed for it in report.crawlers) == 1
    assert "rule-ignored" not in codes(report.findings)


@pytest.mark.parametrize(
    ("bot", "confirm_addresses"), [("GPTBot", False), ("meta-externalagent", True), ("Bytespider", True)]
)
def test_a_block_that_saves_nothing_is_not_green_though_no_one_can_be_accused(bot, confirm_addresses):
    log = hit("/old/a", bot, day=2) * 50 + hit("/old/a", bot, day=10) * 120 + visit("/")
    report = weighed(log, confirm_addresses=confirm_addresses)
    [message] = [it.message for it in report.leading_caveats if it.code == "still-requested"]
    assert f"{bot} (at least 120)" in message
    assert report.headline.tone is Tone.UNSURE
    assert "rule-ignored" not in codes(report.findings)


def test_requests_from_before_a_crawler_had_to_know_the_file_are_no_doubt():
    log = hit("/old/a", "GPTBot", day=3) * 500 + hit("/", "GPTBot", day=10) * 500 + visit("/")
    assert weighed(log, confirm_addresses=False).headline.tone is Tone.GOOD


def test_no_one_is_told_to_refuse_a_search_engine_by_name():
    log = (hit("/old/a", "Googlebot", day=10) + hit("/old/a", "GPTBot", day=10)) * 120 + visit("/")
    messages = [it.message for it in weighed(log, confirm_addresses=False).notices if it.code == "still-requested"]
    advice = {("Googlebot" in it, "GPTBot" in it, "Do not have it refused by name" in it) for it in messages}
    assert advice == {(True, False, True), (False, True, False)}


def test_logs_from_both_sides_of_the_day_compare_whole_days():
    requests = {1: 3, 2: 100, 3: 80, 4: 5, 9: 70, 10: 60, 11: 50, 12: 40, 13: 10, 14: 20, 15: 30, 16: 1}
    log = "".join(hit("/", "GPTBot", day=day) * count for day, count in requests.items())
    basis = weighed(log, live_since=date(2026, 3, 10)).basis
    assert basis.startswith("Crawlers made 90 requests a day before the file went live, and 20 a day after it")
    assert "a day" not in weighed(log, live_since=date(2026, 3, 1)).basis


def test_nothing_is_fetched_unless_it_was_chosen(operator):
    weighed(hit("/old/a", "GPTBot"), confirm_addresses=False)
    assert operator.connections == 0


@pytest.mark.parametrize("served", [answer(status=503), answer("<p>Moved</p>")])
def test_a_list_that_cannot_be_read_confirms_no_one_and_says_so(operator, served):
    operator.routes["/ranges.json"] = served
    report = weighed(hit("/old/a", "GPTBot"))
    assert (report.findings, report.crawlers[0].not_confirmed) == ([], None)
    assert "ranges-unread" in codes(report.notices)


def test_the_site_and_the_command_each_fetch_a_list_once(operator, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    target = normalise(f"{operator.origin}/ranges.json")
    for _ in range(2):
        assert SiteFetcher("client", time()).address_list(target) == LIST.encode()
        assert inputs.context_for([]).fetcher.address_list(target) == LIST.encode()
    assert len(operator.paths) == 2


@pytest.mark.parametrize("published", [LIST, f"<pre>{html.escape(LIST)}</pre>"])
def test_an_address_is_found_in_an_operators_ranges(published):
    inside = ["192.0.2.0", "192.0.2.100", "192.0.2.127", "::ffff:192.0.2.1", "2001:db8::5"]
    outside = ["192.0.2.128", "192.0.1.255", "::c000:201", "2001:db8:0:1::", "-", "crawl.example"]
    ranges = Ranges(published.encode())
    assert [address for address in inside + outside if address in ranges] == inside


def test_no_fetcher_that_acts_for_a_person_is_held_to_the_file():
    assert {KNOWN[token.lower()].purpose for token in PUBLISHED}.isdisjoint({Purpose.USER_TRIGGERED, Purpose.PREVIEWS})
