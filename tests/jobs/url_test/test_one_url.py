"""The report on one URL for one crawler."""

import gzip
from datetime import timedelta

import pytest
from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.crawlers import names
from tester.engine.errors import TooMuchWork
from tester.fetching.source import Fault
from tester.jobs.failures import FAILURE_STEPS
from tester.jobs.url_test import explanation, run
from tester.jobs.url_test.job import JOB
from tester.jobs.url_test.request import UrlTestRequest
from tests.support.hosts import answer, redirect
from tests.support.jobs import codes, evidence_of, report_of
from tests.support.programs import free_port

FILE = "User-agent: *\nDisallow: /cart/\nAllow: /c\n\nUser-agent: Googlebot\nDisallow: /drafts/\nDisallow: /print\n"
PADDING = "#" * 1000 + "\n"


def asked(url, crawler="Googlebot", file=None):
    return UrlTestRequest(urls=[url], crawlers=[crawler], draft=file if file is None else file.encode())


def report(*arguments, **options):
    return report_of(JOB, asked(*arguments, **options))


def test_the_explanation_holds_the_group_the_matches_and_the_matched_parts():
    found = report("/x/../cart/thé", "bingbot", FILE)
    assert (found.headline.tone, found.explanation.group, found.explanation.group_lines) == ("bad", "*", [1])
    assert [(match.line, match.length) for match in found.explanation.matches] == [(2, 6), (3, 2)]
    assert [(part.kind, part.text) for part in found.explanation.path_parts] == [
        ("literal", "/cart/"),
        ("rest", "th%C3%A9"),
    ]
    assert (found.explanation.reading.code, found.explanation.reading.evidence) == ("bing", "observed")
    assert "path-rewritten" in codes(found.notices)


CAVEATS = {
    "star-not-followed": ("/cart/1", "Googlebot", FILE, "good"),
    "https-assumed": ("example.com/a", "Googlebot", FILE, "good"),
    "ends-inside-word": ("/printers", "Googlebot", FILE, "bad"),
    "near-miss-case": ("/Drafts/a", "Googlebot", FILE, "good"),
    "literal-readers-differ": ("/a", "Googlebot", "User-agent: *\nDisalow: /a", "bad"),
    "two-readings": ("/a", "GPTBot", "User-agent: *\nDisalow: /a", "unsure"),
    "google-differs": ("/a", "YandexBot", "User-agent: *\nAllow: /a\nDisallow: /a$", "good"),
    "first-match-differs": ("/a/b", "Baiduspider", "User-agent: *\nDisallow: /a\nAllow: /a/b", "unsure"),
    "rule-past-limit": ("/a", "Googlebot", f"User-agent: *\n{PADDING * 520}Disallow: /a", "unsure"),
    "oversized-file-ignored": ("/a", "YandexBot", f"User-agent: *\nDisallow: /a\n{PADDING * 520}", "unsure"),
    "rule-in-ignored-file": ("/a", "YandexBot", f"User-agent: *\nDisallow: /a\n{PADDING * 520}", "unsure"),
    "file-not-readable": ("/a", "Googlebot", "https://example.com/robots.txt", "unsure"),
    "line-cut-by-limit": (
        "/private",
        "Googlebot",
        "User-agent: *\n#".ljust(511_985, "#") + "\nDisallow: /private",
        "unsure",
    ),
    "may-not-obey": ("/a", "ChatGPT-User", FILE, "good"),
    "does-not-obey": ("/cart/", "Slackbot-LinkExpanding", FILE, "bad"),
    "fallback-unconfirmed": ("/cart/", "OAI-AdsBot", FILE, "bad"),
    "crawler-unknown": ("/cart/", "Gogglebot", FILE, "bad"),
    "file-has-problems": ("/a", "Googlebot", "User-agent: *\nDisllow /private/", "good"),
}


@pytest.mark.parametrize("code", CAVEATS)
def test_a_caveat_is_a_notice_and_a_doubt_takes_the_colour_away(code):
    *arguments, tone = CAVEATS[code]
    found = report(*arguments)
    assert codes(found.notices).count(code) == 1
    assert found.headline.tone == tone


def test_a_plain_answer_has_no_caveat():
    assert codes(report("/a", file="User-agent: *\nDisallow: /b/").notices) == ["given-file"]


SERVED = {
    "404": (answer(status=404), "good", "file-absent", None),
    "401": (answer(status=401), "unsure", "file-refused", "forbidden"),
    "403": (answer(status=403), "unsure", "file-refused", "forbidden"),
    "406": (answer(status=406), "unsure", "file-not-served", "client-error"),
    "loop": (redirect("/robots.txt"), "unsure", "file-not-served", "redirect-loop"),
    "429": (answer(status=429), "unsure", "status-429-rule", "rate-limited"),
    "503": (answer(status=503), "unsure", "file-unreachable", "server-error"),
    "cut short": (answer(FILE)[:-3], "unsure", "file-unreachable", "cut-short"),
    "challenge": (answer(headers={"cf-mitigated": "challenge"}), "unknown", "file-challenged", "challenge"),
    "web page": (answer("<!doctype html><title>Shop</title>"), "unsure", "file-is-web-page", "web-page"),
    "endless": (answer(FILE + "#" * 3_000_000), "unsure", "file-read-in-part", None),
    "UTF-16": (answer(FILE.encode("utf-16")), "unsure", "file-not-readable", "plain-text"),
    "gzip without its header": (answer(gzip.compress(FILE.encode())), "unsure", "file-not-readable", "plain-text"),
    "an error in JSON": (answer('{"error": "Method not allowed"}'), "unsure", "file-not-readable", "plain-text"),
}


@pytest.mark.parametrize("name", SERVED)
def test_each_way_of_serving_has_its_notice_and_its_step_and_only_an_absent_file_may_be_replaced(host, name):
    response, tone, code, step = SERVED[name]
    found = report(host({"/robots.txt": response}).origin + "/a")
    assert found.headline.tone == tone
    assert code in codes(found.notices)
    assert [code for code in codes(found.next_steps) if code in FAILURE_STEPS] == ([step] if step else [])
    assert found.files[0].is_editable is (name == "404" or code == "file-not-readable")


def test_every_fault_but_an_absent_file_has_a_step():
    assert set(Fault) - FAILURE_STEPS == {Fault.NOT_FOUND}


def test_an_http_only_host_typed_without_a_scheme_is_offered_http():
    address = f"127.0.0.1:{free_port()}/a"
    assert codes(report(address).next_steps) == ["try-http", "connection-refused"]
    assert codes(report("https://" + address).next_steps) == ["connection-refused"]


def test_a_crawler_that_goes_on_without_the_file_is_named(host):
    origin = host({"/robots.txt": answer(status=503)}).origin
    assert "unreachable-differs" in codes(report(origin, "Amazonbot").notices)
    assert "unreachable-differs" not in codes(report(origin, "Googlebot").notices)


def test_a_bare_domain_is_offered_the_audit():
    assert "audit-site" in codes(report("example.com", file=FILE).next_steps)
    assert "audit-site" not in codes(report("example.com/a", file=FILE).next_steps)


def test_the_age_of_a_cached_copy_is_counted_to_the_time_of_the_test(host):
    test = evidence_of(JOB, asked(host(FILE).origin))
    [file] = test.files
    cached = replace(file.source, retrieval=replace(file.source.retrieval, cached=True))
    later = replace(test, files=[replace(file, source=cached)], tested_at=test.tested_at + timedelta(seconds=250))
    [notice] = JOB.report(later, Budget(60)).freshness
    assert notice.code == "live-copy"
    assert "4 minutes before" in notice.message


def test_a_later_crawler_table_keeps_the_given_verdict_and_says_that_today_differs(monkeypatch):
    test = evidence_of(JOB, asked("/drafts/", "Applebot", FILE))
    monkeypatch.setitem(names.KNOWN, "applebot", replace(names.KNOWN["applebot"], fallbacks=("*",)))
    found = JOB.report(test, Budget(60))
    assert found.grid.decisions[0].verdict == "blocked"
    assert "answer-differs-today" in codes(found.notices)


def test_the_verdict_stands_when_the_other_crawlers_take_too_long(monkeypatch):
    monkeypatch.setattr(explanation, "OTHER_CRAWLERS_SECONDS", 0)
    found = report("/drafts/", file=FILE)
    assert (found.headline.tone, found.explanation.other_crawlers) == ("bad", ())
    assert "other-crawlers-left-out" in codes(found.notices)


def test_verdicts_past_their_budget_are_refused(monkeypatch):
    monkeypatch.setattr(run, "VERDICT_SECONDS", 0)
    with pytest.raises(TooMuchWork):
        report("/a", file=FILE)


def test_what_google_does_meanwhile_is_said_only_of_its_crawlers(host):
    origin = host({"/robots.txt": answer(status=503)}).origin
    assert "google-when-unreachable" in codes(report(origin, "Googlebot-Image").notices)
    assert "google-when-unreachable" not in codes(report(origin, "CCBot").notices)


UNLISTED = {
    "YandexVideo": ("allowed", "Yandex", "yandex"),
    "yandex": ("allowed", "yandex", "yandex"),
    "NotYandex": ("blocked", "*", "google"),
}


@pytest.mark.parametrize("name", UNLISTED)
def test_a_yandex_robot_outside_the_table_reads_as_the_others_do(name):
    file = "User-agent: *\nDisallow: /\nUser-agent: Yandex\nAllow: /a\nDisallow: /a$"
    [found] = report("/a", name, file).grid.decisions
    assert (found.verdict, found.group, found.reading) == UNLISTED[name]


def test_each_way_of_ranking_rules_is_explained_in_its_own_words():
    ways = [
        report("/cart/", name, FILE).explanation.reading.precedence for name in ("bingbot", "YandexBot", "Baiduspider")
    ]
    assert len(set(ways)) == 3


def test_an_answer_stored_with_fewer_facts_gains_the_caveats_of_today():
    test = evidence_of(JOB, asked("/a", file=CAVEATS["rule-past-limit"][2]))
    plain = replace(test.grid.decisions[0], uncut_verdict=None, uncut_line=None)
    found = JOB.report(replace(test, grid=replace(test.grid, decisions=[plain])), Budget(60))
    assert found.headline.tone == "unsure"
    assert "rule-past-limit" in codes(found.notices)


WITHOUT_RULES = {
    "refused": answer(status=403),
    "down": answer(status=503),
    "challenged": answer(headers={"cf-mitigated": "challenge"}),
    "web page": answer("<!doctype html><html><body>Welcome</body></html>"),
}


@pytest.mark.parametrize("response", WITHOUT_RULES.values(), ids=WITHOUT_RULES)
def test_rules_that_were_not_seen_give_no_reassurance_and_one_notice(host, response):
    found = report(host({"/robots.txt": response}).origin + "/a")
    assert found.meaning == ""
    assert "file-has-problems" not in codes(found.notices)


@pytest.mark.parametrize(("status", "verb"), [(200, "read"), (404, "requested"), (503, "requested")], ids=str)
def test_only_a_file_that_came_is_said_to_be_read(host, status, verb):
    [age] = report(host({"/robots.txt": answer(FILE, status)}).origin).freshness
    assert f" was {verb} " in age.message


def test_what_is_known_of_crawl_delay_is_said_only_beside_that_field():
    found = report("/a", "bingbot", FILE + "Crawl-delay: 5\n")
    assert "20 seconds" not in found.meaning
    assert "20 seconds" in found.explanation.crawl_delay


@pytest.mark.parametrize(("rule", "tone"), [("/", "unsure"), ("/cart/", "good")])
def test_the_address_of_robots_txt_is_not_green_on_a_closed_site(rule, tone):
    found = report("/robots.txt", file=f"User-agent: *\nDisallow: {rule}\n")
    assert (found.grid.decisions[0].verdict, found.headline.tone) == ("allowed", tone)
    assert codes(found.next_steps) == ["test-home-page"]


def test_a_git_conflict_is_named_and_not_green():
    found = report(
        "/c", file="User-agent: *\n<<<<<<< HEAD\nDisallow: /a\n=======\nDisallow: /b\n>>>>>>> 1a2b (fix: b)\n"
    )
    assert [(it.code, list(it.lines)) for it in found.files[0].findings] == [("merge-conflict", [2, 4, 6])]
    assert found.headline.tone == "unsure"


def test_a_429_does_not_say_that_the_standard_blocks(host):
    found = report(host({"/robots.txt": answer("", 429)}).origin + "/a")
    assert [it.code for it in found.notices if "standard" in it.message] == ["status-429-rule"]
