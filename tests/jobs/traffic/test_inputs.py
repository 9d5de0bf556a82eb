"""However the traffic is written down, the report is the same, and it says what it could not read."""

import gzip
import json
from io import BytesIO

import msgspec
import pytest

from tester.engine.errors import Question, Refusal
from tester.jobs.report import Link
from tester.jobs.traffic.job import JOB
from tester.jobs.traffic.json_output import json_chunks
from tester.jobs.traffic.request import LogUpload, TrafficRequest
from tester.lists.logs import tally
from tester.lists.logs.reading import read_traffic
from tests.lists.files import archive, table, workbook
from tests.support.jobs import codes, report_of
from tests.support.log_formats import HOST, WITHOUT_REFERRERS, WRITERS, Hit, common, sample_hits
from tests.support.traffic import DRAFT, FILE, SEARCH, agent_of

HITS = sample_hits()
apache = WRITERS["apache"]
every_format = pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
CLEAN = [Hit("/", agent_of("Googlebot")), Hit("/", referrer=SEARCH)]
PAGES = [["Top pages", "Clicks", "Impressions"], [f"https://{HOST}/guides/a", 9000, 1], [f"https://{HOST}/b", 7, 2]]


def weighed(*files, draft=DRAFT, **fields):
    logs = [LogUpload(f"file{at}", it.encode() if isinstance(it, str) else it) for at, it in enumerate(files)]
    return report_of(JOB, TrafficRequest(logs=logs, robots_txt=FILE.encode(), draft=draft and draft.encode(), **fields))


def answer(*files, **fields):
    """The JSON, without what describes the files themselves."""
    whole = json.loads(b"".join(json_chunks(weighed(*files, **fields), Link())))
    return {key: value for key, value in whole.items() if key not in ("files", "tested_at")}


@pytest.fixture
def expected():
    return answer(apache(HITS))


def test_the_sample_traffic_is_added_up(expected):
    assert (expected["requests"], expected["bytes"]) == (len(HITS), sum(hit.size for hit in HITS))
    assert {it["name"]: (it["requests"], it["bytes"], it["disallowed"]) for it in expected["crawlers"]} == {
        "Googlebot": (32, 61_515, 1),
        "bingbot": (2, 1000, 1),
        "GPTBot": (1, 0, 0),
        "ChatGPT-User": (1, 1000, 1),
        "Tiny Tiny RSS": (1, 1000, 0),
    }
    assert expected["blocked"][0]["pages"] == [
        {"path": "/guides/sizes", "visits": 12},
        {"path": "/guides/caf%C3%A9?a=1%2F2&b=x+y", "visits": 1},
    ]
    assert list(expected["days"]) == [f"2026-03-{day}" for day in range(10, 18)]
    assert (expected["visits"], expected["draft"]["requests_saved"], expected["draft"]["visits_lost"]) == (16, 30, 3)


@every_format
def test_every_format_gives_the_same_report(write, expected):
    assert answer(write(HITS)) == expected


def test_a_log_without_referrers_gives_the_same_crawlers_and_says_that_it_shows_no_visit(expected):
    found = answer(WITHOUT_REFERRERS["load-balancer"](HITS))
    assert (found["crawlers"], found["days"]) == (expected["crawlers"], expected["days"])
    assert "no-search-visits" in [notice["code"] for notice in found["notices"]]


PACKINGS = {
    "gzipped": lambda first, second: [gzip.compress(first) + gzip.compress(b""), gzip.compress(second)],
    "zipped": lambda first, second: [archive({"logs/a": first, "logs/b.gz": gzip.compress(second)})],
    "zipped-on-a-mac": lambda first, second: [archive({"a": first, "__MACOSX/._a": b"\0\5", "b": second})],
    "with-an-empty-file": lambda first, second: [second, b"", gzip.compress(b""), first],
    "utf-16": lambda first, second: [first.decode().encode("utf-16"), second.decode().encode("utf-8-sig")],
    "without-the-last-line-end": lambda first, second: [first.rstrip(), b"\n\n" + second],
}


@every_format
@pytest.mark.parametrize("pack", PACKINGS.values(), ids=PACKINGS)
def test_packing_and_splitting_change_nothing(write, pack, expected):
    assert answer(*pack(write(HITS[:20]).encode(), write(HITS[20:]).encode())) == expected


def test_formats_can_be_mixed(expected):
    assert answer(*(write(HITS[at :: len(WRITERS)]) for at, write in enumerate(WRITERS.values()))) == expected


def test_the_columns_of_a_w3c_log_can_change_midway(expected):
    assert answer(WRITERS["iis"](HITS[:20]) + WRITERS["cloudfront"](HITS[20:])) == expected


def assert_left_out(count, log, expected):
    found, [file] = answer(log), weighed(log).files
    [note] = [notice for notice in found["notices"] if notice not in expected["notices"]]
    assert (file.lines, file.unread, file.not_requests) == (len(HITS), 0, count)
    assert f"left out {count} lines" in note["message"]
    assert found | {"notices": []} == expected | {"notices": []}


def test_a_server_s_own_messages_are_neither_requests_nor_unread(expected):
    log = WRITERS["caddy"](HITS)
    error = json.loads(log.splitlines()[0]) | {"logger": "http.log.error"}
    log = f'{{"level": "info", "ts": 1773185415, "msg": "serving"}}\n{json.dumps(error)}\n{log}'
    assert_left_out(2, log, expected)


def test_vercel_s_repeats_and_background_work_are_not_requests(expected):
    records = [it | {"requestId": f"r{at}"} for at, it in enumerate(json.loads(WRITERS["vercel-array"](HITS)))]
    background = {"deploymentId": "dpl_1", "proxy": records[0]["proxy"] | {"statusCode": -1}}
    printed = {"deploymentId": "dpl_1", "path": "/[slug]", "message": "Cache miss"}
    assert_left_out(3, json.dumps([*records, records[-1], background, printed]), expected)


def test_a_request_of_vercel_s_without_its_details_is_unread():
    report = weighed(WRITERS["vercel"](HITS).replace('"proxy"', '"other"', 1))
    assert (report.requests, [it.line for it in report.unread_samples]) == (len(HITS) - 1, [1])
    assert any("no “proxy” field" in notice.message for notice in report.notices)


@pytest.mark.parametrize("name", ["cloudflare", "caddy", "traefik", "vercel"])
def test_whole_numbers_in_json_may_have_a_point(name, expected):
    records = [json.loads(line, parse_int=float) for line in WRITERS[name](HITS).splitlines()]
    assert answer("\n".join(map(json.dumps, records))) == expected


def csv_log(time="2026-03-10 23:30:15", size="1024"):
    return table([["Time", "URL", "Status", "Bytes", "User agent"], [time, "/a", 200, size, "GPTBot/1.0"]])


@pytest.mark.parametrize(
    "time",
    ["1.773185415E+09", "1,77318541500000E+18", "1,773,185,415", "1773185415,0", "10.03.2026 23:30", "2026/3/10 23:30"],
)
def test_a_time_that_a_spreadsheet_has_rewritten_is_read_if_it_is_sure(time):
    assert read_traffic([("log", BytesIO(csv_log(time).encode()))]).totals.first == 1773185400


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (csv_log(time="1.77319E+12"), "last digits are lost"),
        (csv_log(size="1.02E+03"), "last digits are lost"),
        (table([PAGES[0], [f"https://{HOST}/a", "9.01E+03", 1]]), "last digits are lost"),
        (csv_log(time="3/10/2026 23:30"), "cannot be sure of"),
    ],
)
def test_what_a_spreadsheet_has_spoilt_is_named_alone_and_among_other_files(file, cause):
    with pytest.raises(Refusal, match=cause):
        weighed(file)
    [notice] = [it for it in weighed(apache(CLEAN), file).notices if it.code == "log-lines-unread"]
    assert cause in notice.message


@every_format
def test_no_line_is_lost_between_the_pieces_of_a_long_file(write):
    report = weighed(write(HITS * 60))
    assert (report.requests, report.visits, report.files[0].unread) == (len(HITS) * 60, 16 * 60, 0)


TABLES = {
    "search-console": table(PAGES),
    "search-console-zip": archive({"Queries.csv": "Top queries,Clicks\nshoes,5\n", "Pages.csv": table(PAGES)}),
    "workbook": workbook(Queries=[["Top queries", "Clicks"], ["shoes", 5]], Pages=PAGES),
    "gzipped": gzip.compress(table(PAGES).encode()),
    "german": f"Seite;Klicks;CTR\nhttps://{HOST}/guides/a;9.000;1,5 %\nhttps://{HOST}/b;7;2 %\n",
    "analytics": '# Landing pages\n\nLanding page,Sessions\n/guides/a,"9,000"\n/b,7\n(not set),3\nTotal,9010\n',
    "count-first": "Click-through rate\tVisits\tURL\n0.5\t9000\t/guides/a\n0.1\t7\t/b\n",
    "by-day": "Date,Page,Clicks\n2026-03-01,/guides/a,4000\n2026-03-02,/guides/a,5000\n2026-03-02,/b,7\n",
}


@pytest.mark.parametrize("export", TABLES.values(), ids=TABLES)
def test_a_table_gives_each_page_its_visits(export):
    report = weighed(export)
    assert (report.visits, report.files[0].unread) == (9007, 0)
    assert [(page.path, page.visits) for page in report.blocked[0].pages] == [("/guides/a", 9000)]


@pytest.mark.parametrize("export", ["search-console", "search-console-zip"])
def test_a_log_and_an_export_can_share_a_zip(export):
    log = apache(HITS)
    assert answer(archive({"access.log": log, "export": TABLES[export]})) == answer(log, TABLES[export])


def test_a_visit_in_both_a_log_and_an_export_counts_once():
    assert weighed(apache([Hit("/guides/a", referrer=SEARCH)] * 5), table(PAGES)).visits == 9007


def test_a_count_that_is_no_number_is_unread_and_not_zero():
    report = weighed(table([*PAGES, [f"https://{HOST}/c", "1.2K", 3]]))
    assert (report.visits, [it.line for it in report.unread_samples]) == (9007, [4])
    assert "log-lines-unread" in codes(report.notices)


@pytest.mark.parametrize("file", [f"https://{HOST}/a\nhttps://{HOST}/b\n", FILE, bytes(range(256)) * 9])
def test_a_file_of_another_kind_is_refused_alone_and_unread_among_logs(file):
    with pytest.raises(Refusal, match="neither an access log nor a table"):
        weighed(file)
    assert "log-lines-unread" in codes(weighed(apache(CLEAN), file).notices)


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "vercel-array"])
def test_a_line_that_is_cut_short_is_counted_and_sampled_with_nothing_private(name):
    private = Hit("/reset/Zq7secret?who=Ångström", address="203.0.113.77")
    *before, last = WRITERS[name]([*CLEAN, private]).splitlines(keepends=True)
    cut = last[: last.index("Zq7secret") + 12]
    report = weighed("".join([*before, cut, "\n", *before[-2:]]), draft=None)
    assert (report.requests, report.files[0].unread) == (4, 1)
    assert [it.line for it in report.unread_samples] == [len(before) + 1]
    assert not {letter for letter in report.unread_samples[0].shape if letter.isalnum()} - {"x", "0"}
    assert b"Zq7" not in msgspec.json.encode(report.unread_samples)


@pytest.mark.parametrize(
    ("bad_lines", "code", "is_green"), [(1, "log-lines-skipped", True), (9, "log-lines-unread", False)]
)
def test_many_unread_lines_cost_the_green(bad_lines, code, is_green):
    report = weighed(apache(CLEAN * 100) + "PHP Warning: out of memory\n" * bad_lines, draft=None)
    assert code in codes(report.notices)
    assert (report.headline.tone == "good") == (is_green)
    assert len(report.unread_samples) == min(bad_lines, 5)


def test_each_line_has_its_own_time_zone():
    log = apache(CLEAN[:1])
    days = weighed(log + log.replace("+0530", "-0800") * 2 + log.replace("+0530", "+0501")).days
    assert {day: sum(counts.values()) for day, counts in days.items()} == {"2026-03-10": 2, "2026-03-11": 2}


@pytest.mark.parametrize(("sound", "spoilt"), [("/Mar/", "/Mrz/"), (":05:00:", ":05:60:"), (":05:00:", ":25:00:")])
def test_a_line_with_an_impossible_date_is_sampled_too(sound, spoilt):
    log = apache(CLEAN)
    report = weighed(log + log.replace(sound, spoilt, 1))
    assert (report.requests, [it.line for it in report.unread_samples]) == (3, [3])


@pytest.mark.parametrize(
    ("status", "size", "sent"),
    [
        ("503.0", "1024.0", 1024),
        ("503", '"1,024"', 1024),
        ("503", "1 024", 1024),
        ("5.03E+02", "1.024E+03", 1024),
        ("503", '"1,0240E+03"', 1024),
        ("503", "0.00E+00", 0),
        ("503", "-", 0),
        ("503", "1 KB", None),
        ("#N/A", "1024", None),
    ],
)
def test_a_number_that_a_spreadsheet_has_rewritten_is_read_or_its_line_is_counted_as_unread(status, size, sent):
    row = f"2026-03-10 12:00:00,192.0.2.1,GET,/robots.txt,{status},{size},,GPTBot/1.0\n"
    found = answer(WRITERS["csv"](CLEAN) + row)
    crawlers = [(it["bytes"], it["robots_txt_statuses"]) for it in found["crawlers"] if it["name"] == "GPTBot"]
    assert (crawlers, len(found["unread_samples"])) == (([], 1) if sent is None else ([(sent, {"503": 1})], 0))


def test_a_gzip_that_is_cut_short_costs_the_green():
    packed = gzip.compress(apache([hit._replace(size=at) for at, hit in enumerate(CLEAN * 3000)]).encode())
    report = weighed(packed[: len(packed) // 2], draft=None)
    assert 0 < report.requests < 6000
    assert "traffic-left-out" in codes(report.notices)
    assert report.headline.tone != "good"


@pytest.mark.parametrize("log", [*(write([Hit("/", "")] * 3) for write in WRITERS.values()), common(Hit("/"))])
def test_a_log_with_no_user_agents_is_refused_with_the_cause(log):
    with pytest.raises(Refusal, match="no user agents"):
        weighed(log)


def test_a_log_with_no_user_agents_costs_the_green_beside_another():
    report = weighed(apache(CLEAN), common(Hit("/")), draft=None)
    assert "traffic-left-out" in codes(report.notices)
    assert report.headline.tone != "good"


@pytest.mark.parametrize("name", [name for name, write in WRITERS.items() if HOST in write(CLEAN)])
def test_several_hosts_are_asked_about_and_only_the_chosen_one_counts(name, expected):
    others = [Hit("/guides/x", agent_of("GPTBot"), host="blog.example")] * 2
    log = WRITERS[name]([*others, *HITS[:9], *(hit._replace(host=f"www.{HOST}") for hit in HITS[9:])])
    with pytest.raises(Question, match="several hosts") as asked:
        weighed(log)
    assert (asked.value.field, set(asked.value.choices)) == ("host", {HOST, f"www.{HOST}", "blog.example"})
    chosen = answer(log, host=HOST)
    assert any("2 lines for blog.example" in notice["message"] for notice in chosen["notices"])
    assert chosen | {"notices": []} == expected | {"notices": []}


def test_a_host_that_is_not_in_the_files_is_asked_about():
    with pytest.raises(Question, match=f"nothing for “blog.example”. They are for {HOST}"):
        weighed(WRITERS["caddy"](CLEAN), host="blog.example")


@pytest.mark.parametrize(
    "files",
    [
        (apache(HITS), gzip.compress(apache(HITS).encode())),
        (apache(HITS * 3), apache(HITS * 4)),
        (table(PAGES), table(PAGES)),
    ],
    ids=["gzipped", "grown", "table"],
)
def test_a_file_given_twice_is_not_counted_twice(files):
    with pytest.raises(Refusal, match="“file0” and “file1” start with the same lines"):
        weighed(*files)


def test_an_export_of_another_site_is_not_mixed_in():
    with pytest.raises(Question, match="several hosts"):
        weighed(WRITERS["caddy"](CLEAN), table(PAGES).replace(HOST, "blog.example"))


def test_past_the_cap_requests_still_count_and_the_report_says_what_was_not_tested(monkeypatch):
    monkeypatch.setattr(tally, "MAX_CRAWLED_URLS", 10)
    monkeypatch.setattr(tally, "MAX_OTHER_URLS", 4)
    crawled = [Hit(f"/a/{number}", agent_of("Googlebot")) for number in range(15)]
    report = weighed(apache([*crawled, *crawled, *(Hit(f"/{it}", referrer=SEARCH) for it in range(7))]), draft=None)
    assert report.crawlers[0].requests == 30
    assert any("10 requests and 3 visits were not tested" in notice.message for notice in report.notices)
    assert report.headline.tone != "good"
