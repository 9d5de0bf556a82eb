import csv
import json
import os
import pty
import subprocess
import sys
import unicodedata

import pytest

from tests.lists.files import sitemap, sitemap_index, workbook
from tests.support.hosts import Gate, answer, redirect
from tests.support.programs import ROOT, run_command

RULES = "User-agent: *\nDisallow: /private/\n\nUser-agent: GPTBot\nDisallow: /\n"
COMMAND = [sys.executable, "-m", "robotssite", "check"]


@pytest.fixture
def robots(tmp_path):
    path = tmp_path / "robots.txt"
    path.write_text(RULES)
    return path


def check(*arguments, **options):
    return run_command("check", *arguments, **{"ROBOTS_ALLOW_NETWORKS": "", **options})


def verdicts(run):
    return [(it["url"], it["verdict"]) for it in json.loads(run.stdout)["results"]]


def test_text_gives_each_verdict_its_reason(robots):
    run = check("/a", "--file", robots, "--crawler", "Googlebot", "/private/é", "--crawler", "GPTBot")
    assert (run.returncode, run.stderr) == (0, b"")
    assert run.stdout.decode().splitlines()[:7] == [
        "allowed Googlebot  /a  (no rule applies; group *)",
        "blocked GPTBot  /a  (line 5, Disallow: /; group GPTBot)",
        "blocked Googlebot  /private/%C3%A9  (line 2, Disallow: /private/; group *)",
        "blocked GPTBot  /private/%C3%A9  (line 5, Disallow: /; group GPTBot)",
        "",
        "Googlebot: 1 allowed, 1 blocked",
        "GPTBot: 2 blocked",
    ]


def test_an_ascii_locale_changes_nothing(robots):
    run = check("/private/é", "--file", robots, "--format", "json", LC_ALL="C", PYTHONUTF8="0")
    assert verdicts(run) == [("/private/%C3%A9", "blocked")]


def test_csv_of_a_list_on_standard_input_has_its_notes_apart(robots):
    run = check("--file", robots, "--urls", "-", "--format", "csv", stdin=b"URL\n/private/a\n=1+1\n")
    rows = [(row["url"], row["verdict"], row["line"]) for row in csv.DictReader(run.stdout.decode().splitlines())]
    assert (run.returncode, rows) == (0, [("/private/a", "blocked", "2"), ("'=1+1", "not-tested", "")])
    assert "Read as a heading" in run.stderr.decode()


def test_column_answers_the_question(robots):
    options = "--file", robots, "--urls", "-", "--format", "json"
    book = workbook(Sheet=[["Old", "New"], ["/a", "/private/a"]])
    asked = check(*options, stdin=book)
    assert asked.returncode == 2
    assert "“Old (column A)” or “New (column B)”. Choose with --column." in asked.stderr.decode()
    assert verdicts(check(*options, "--column", "new", stdin=book)) == [("/private/a", "blocked")]


@pytest.mark.parametrize(
    ("arguments", "stdin", "failure"),
    [
        (["/a", "--expect", "allowed"], b"", ""),
        (["/private/a", "--expect", "blocked"], b"", ""),
        (["/a", "/private/a", "--expect", "allowed"], b"", "expected allowed, but 1 blocked"),
        (
            ["--urls", "-", "--expect", "allowed"],
            b"/a\nTotal\n",
            "Part of the list was not tested (entries-not-tested)",
        ),
    ],
)
def test_expect_fails_on_another_verdict_or_an_untested_entry(robots, arguments, stdin, failure):
    run = check("--file", robots, *arguments, stdin=stdin)
    assert (run.returncode, run.stderr.decode()) == ((1, f"Failed: {failure}.\n") if failure else (0, ""))


@pytest.mark.parametrize(
    ("text", "level", "status", "shown"),
    [
        ("Disallow: /a\n", "error", 1, "error    rule-outside-group, line 1"),
        ("Disallow: /a\n", "warning", 1, "Fix: "),
        ("User-agent: *\nDisallow: /\n", "error", 1, "error    blocks-whole-site"),
        ("User-agent: *\nDisallow: /\n", "warning", 1, "error    blocks-whole-site"),
        ("", "warning", 1, "warning  file-empty"),
        ("", "error", 0, "0 bytes, 1 finding"),
    ],
)
def test_a_file_alone_is_checked(text, level, status, shown):
    run = check("--file", "-", "--fail-on", level, stdin=text.encode())
    assert run.returncode == status
    assert shown in run.stdout.decode()


@pytest.mark.parametrize(
    ("more_lines", "code", "status"),
    [
        pytest.param("", "blocks-whole-site", 0, id="a closed site that is meant"),
        pytest.param("", "blocks-assets", 1, id="another code"),
        pytest.param("Disllow /private/\n", "blocks-whole-site", 1, id="another error is left"),
        pytest.param("", "blocks-the-site", 2, id="no such code"),
    ],
)
def test_ignore_lets_one_finding_through_the_gate(more_lines, code, status):
    staging = f"User-agent: *\nDisallow: /\n{more_lines}".encode()
    assert check("--file", "-", "--fail-on", "error", "--ignore", code, stdin=staging).returncode == status


@pytest.mark.parametrize(
    ("response", "outcome"),
    [(answer(status=503), "unreachable"), (answer(status=403, headers={"cf-mitigated": "challenge"}), "challenged")],
    ids=["unreachable", "challenged"],
)
def test_an_unknown_file_meets_no_expectation(host, response, outcome):
    url = host({"/robots.txt": response}).origin
    runs = [check(url, *options) for options in ([], ["--expect", "blocked"], ["--fail-on", "error"])]
    assert [run.returncode for run in runs] == [0, 1, 1]
    assert all(run.stdout.decode().startswith(outcome) for run in runs)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Give a URL"),
        (["/a"], "A path alone names no site"),
        (["--file", "missing.txt"], "Cannot read missing.txt"),
        (["--file", "tests"], "Cannot read tests"),
        (["--file", "-", "--urls", "-"], "Only one of"),
        (["--file", "-", "--expect", "allowed"], "are about URLs"),
        (["--file", "-", "/a", "ftp://127.0.0.1/"], "URL 2: Only http and https"),
        (["--file", "-", "/a", "--crawler", "a,b"], "one crawler at a time"),
        (["--file", "-", "/a", "--site", "/b"], "--site takes"),
        (["--file", "-", "/a", "--column", "A"], "--column chooses"),
        (["--file", "-", "--url", "/a"], "unrecognized arguments"),
        (["--urls", "-"], "holds no URLs"),
        (["--sitemap", "/sitemap.xml"], "full address"),
    ],
)
def test_a_bad_call_exits_with_2_and_the_cause(arguments, cause):
    run = check(*arguments)
    assert (run.returncode, run.stdout) == (2, b"")
    assert cause in run.stderr.decode()
    assert b"Traceback" not in run.stderr


def test_a_typed_private_host_is_read_once_and_a_slow_one_shows_progress(host):
    slow = host({"/robots.txt": (gate := Gate(RULES))})
    command = [*COMMAND, "/a", "/private/b", "--site", slow.origin, "--format", "json"]
    env = os.environ | {"ROBOTS_ALLOW_NETWORKS": ""}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=env, cwd=ROOT) as process:
        assert process.stderr.readline().decode() == f"Waiting for {slow.origin}/robots.txt …\n"
        gate.open()
        output, said_later = process.communicate()
    assert [it["verdict"] for it in json.loads(output)["results"]] == ["allowed", "blocked"]
    assert (slow.paths, said_later) == (["/robots.txt"], b"")


def test_a_redirect_to_another_private_host_is_refused(host):
    other = host(RULES, address="127.0.0.2")
    typed = host({"/robots.txt": redirect(f"{other.origin}/robots.txt")})
    run = check(typed.origin)
    assert (run.returncode, other.connections) == (2, 0)
    assert b"ROBOTS_ALLOW_NETWORKS" in run.stderr
    assert check(typed.origin, ROBOTS_ALLOW_NETWORKS="127.0.0.2/32").returncode == 0


def test_a_sitemap_cannot_lead_to_another_private_host(host):
    other, own = host(RULES, address="127.0.0.2"), host(RULES)
    own.routes["/index.xml"] = answer(sitemap_index([f"{own.origin}/1.xml", f"{other.origin}/2.xml"]))
    own.routes["/1.xml"] = answer(sitemap([f"{own.origin}/a", f"{other.origin}/b"]))
    run = check("--sitemap", f"{own.origin}/index.xml", "--expect", "allowed", "--format", "json")
    assert (run.returncode, verdicts(run)) == (1, [(f"{own.origin}/a", "allowed")])
    assert (own.paths, other.connections) == (["/index.xml", "/1.xml", "/robots.txt"], 0)


@pytest.mark.parametrize(("no_colour", "start"), [("", b"\x1b[1;32mallowed\x1b[0m "), ("1", b"allowed ")])
def test_colour_on_a_terminal(robots, no_colour, start):
    ours, theirs = pty.openpty()
    env = {**os.environ, "NO_COLOR": no_colour}
    subprocess.run([*COMMAND, "/a", "--file", robots], stdout=theirs, env=env, cwd=ROOT, check=True)
    output = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert output.startswith(start)


@pytest.mark.parametrize("output", ["text", "json", "csv"])
def test_no_control_character_from_a_file_is_written(robots, output):
    bad = "\x1b[2J\x9b\x7f\x07\u202e"
    robots.write_text(f"User-agent: *\nDisallow: /a*\x7f*\nDisallow: /\x9b\nX{bad}: 1\nSitemap: {bad}\n", "utf-8")
    urls = f"URL{bad},N\n/\x9b,1\n/b{bad},1\njunk{bad},1\n"
    run = check("--file", robots, "--urls", "-", "--format", output, stdin=urls.encode())
    written = (run.stdout + run.stderr).decode()
    assert {symbol for symbol in written if unicodedata.category(symbol) in ("Cc", "Cf")} == {"\n"}
    assert ("[2J\\u009b" if output == "json" else "[2J<U+009B>") in written


@pytest.mark.parametrize("output", ["text", "json"])
def test_a_file_cannot_give_commands_to_the_runner_of_a_workflow(robots, output):
    robots.write_text("User-agent: *\nDisallow: /a\n")
    run = check("--file", robots, "--urls", "-", "--format", output, stdin=b"/a\nx ##[error]y\n")
    written = (run.stdout + run.stderr).decode()
    assert "##[" not in written
    assert "error]y" in written


def test_a_closed_pipe_ends_the_run_quietly(robots):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "--file", robots, "--urls", "-"], cwd=ROOT, **pipes) as process:
        process.stdout.close()
        process.stdin.write(b"/a\n")
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_a_plain_test_does_not_load_what_only_other_commands_need(host):
    run = check(host(RULES).origin, PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.decode().splitlines()}
    packages = {f"tester.engine.{name}" for name in ("matching", "compare", "editing", "traps")}
    assert imported & packages == {"tester.engine.matching"}


def test_it_needs_no_django_and_no_data_folder(host, tmp_path):
    folders = dict.fromkeys(["HOME", "XDG_DATA_HOME", "ROBOTS_DATA_DIR"], str(tmp_path / "data"))
    run = check(host(RULES).origin, PYTHONPROFILEIMPORTTIME="1", **folders)
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in run.stderr.decode().splitlines()}
    assert (run.returncode, imported & {"tester", "django", "redis", "pydantic"}) == (0, {"tester"})
    assert list(tmp_path.iterdir()) == []


def test_what_is_not_known_about_a_crawler_is_said():
    run = run_command("check", "/a", "--file", "-", "--crawler", "Gogglebot", "--crawler", "ChatGPT-User", stdin=b"")
    assert b"Did you mean Googlebot?" in run.stdout
    assert b"ChatGPT-User may ignore robots.txt" in run.stdout


UNREAD_FILES = {
    "web page": "<!doctype html><title>Shop</title>",
    "UTF-16": RULES.encode("utf-16"),
    "past 2 MiB": RULES + "#" * 3_000_000,
}


@pytest.mark.parametrize("case", UNREAD_FILES)
def test_no_gate_passes_on_a_file_whose_rules_were_not_read(host, case):
    origin = host({"/robots.txt": answer(UNREAD_FILES[case])}).origin
    assert check(origin + "/a", "--expect", "allowed").returncode == 1
    assert run_command("compare", origin, origin, "--fail-on-change").returncode == 1
