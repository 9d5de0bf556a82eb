"""Tests give the same results on the command line, through the API and on the bulk page."""

import csv
import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.lists.files import workbook
from tests.support.hosts import answer
from tests.support.pages import api, as_json, dom, text
from tests.support.programs import ROOT, run_command

RULES = "User-agent: *\nDisallow: /cart/\n\nUser-agent: bingbot\nDisallow: /100%25\n"
PASSING = "allowed /\nblocked /cart/ GPTBot\n"
TESTS = PASSING + "blocked /cart/a\nallowed /100%25\nblokced /x\n"
RESULTS = [True, True, False, False, False]


@pytest.fixture
def check(tmp_path):
    def run(tests, *options, rules=RULES):
        (tmp_path / "a,b.txt").write_text(tests)
        (tmp_path / "robots.txt").write_text(rules or "")
        file = ["--file", tmp_path / "robots.txt"] if rules else []
        done = run_command("check", "--tests", tmp_path / "a,b.txt", *file, *options)
        return done.returncode, done.stdout.decode().replace(f"{tmp_path}/", "").splitlines(), done.stderr.decode()

    return run


def passed(answer):
    return [test["passed"] for test in answer["tests"]["results"]]


def test_the_command_prints_only_failures(check):
    status, lines, said = check(TESTS)
    assert (status, [re.match(r"failed +row (\d)", line)[1] for line in lines]) == (1, ["3", "4", "5"])
    assert "bingbot" in lines[0]
    assert "line 5" in lines[1]
    assert "2 of 5 tests pass" in said
    assert check(PASSING)[:2] == (0, [])


def test_the_command_gives_json_and_csv(check):
    assert passed(json.loads(check(TESTS, "--format=json")[1][0])) == RESULTS
    rows = csv.DictReader(check(TESTS, "--format=csv")[1])
    assert [(row["row"], row["result"]) for row in rows] == [
        *zip("345", ["fail"] * 3, strict=True),
        ("1", "pass"),
        ("2", "pass"),
    ]


def test_annotations_name_the_file_and_the_line(check):
    status, lines, _ = check(TESTS, "--format=github", rules=RULES + "Noindex: /a\n")
    places = [re.match(r"::(\w+) file=([^,]+),line=(\d+),title=[^:,]+::", line).groups() for line in lines]
    assert (status, places[:3]) == (1, [("error", "a%2Cb.txt", row) for row in "345"])
    assert ("robots.txt", "6") in [place[1:] for place in places]
    assert "/100%2525 " in lines[1]


def test_a_file_without_tests_is_a_bad_call(check):
    assert check("# to do\n")[0] == 2


@pytest.mark.parametrize(("status", "exit_status"), [(404, 0), (403, 1), (503, 1)])
def test_no_pass_is_earned_on_a_live_file_that_was_not_read(check, host, status, exit_status):
    live = host({"/robots.txt": answer(status=status)})
    assert check("allowed /", "--site", live.origin, rules=None)[0] == exit_status


@pytest.mark.parametrize("tests", [TESTS, TESTS.splitlines()], ids=["text", "lines"])
def test_the_api_takes_tests(client, tests):
    answer = as_json(api(client, "test", tests=tests, robots_txt=RULES))
    assert (passed(answer), answer["headline"]["tone"], answer["tests"]["failed"]) == (RESULTS, "bad", 3)


def test_the_bulk_page_takes_a_column_of_expected_verdicts_and_keeps_it(client, host):
    live = host(RULES)
    book = workbook(Tests=[["URL", "Expected", "Crawler"], ["/cart/", "blocked", "GPTBot"], ["/cart/a", "allowed"]])
    fields = {"urls_file": SimpleUploadedFile("tests.xlsx", book), "site": live.origin}
    page = client.post("/bulk/", fields, follow=True)
    assert (text(page, "h1"), len(dom(page).css(".verdict.bad"))) == ("1 of 2 tests pass", 1)
    assert [node.attributes["data-test"] for node in dom(page).css("[data-test]")] == ["fails", "passes"]
    link = page.redirect_chain[-1][0]
    assert client.get(link + "tests.csv").getvalue().count(b"\n") == 3
    mended = {"list_of": link.split("/")[2], "robots_txt": "User-agent: *\nDisallow: /cart/$\n"}
    page = client.post("/bulk/", mended, follow=True)
    assert (text(page, "h1"), len(dom(page).css(".verdict.good"))) == ("2 of 2 tests pass", 1)


def test_the_documented_workflow_runs_the_documented_tests(check):
    guide = (ROOT / "docs/editor.md").read_text("utf-8")
    tests = re.search(r"```text\n(.*?)```", guide, re.DOTALL)[1]
    options = re.search(r"- run: robots-tester check --file \S+ --tests \S+ (.*)", guide)[1].split()
    rules = "User-agent: *\nDisallow: /cart/\n"
    assert check(tests, *options, rules=rules + "Disallow: /news/\n")[:2] == (0, [])
    assert [line.split()[0] for line in check(tests, *options, rules=rules)[1]] == ["::error"]
