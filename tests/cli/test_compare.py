import json

import pytest

from tests.support.hosts import answer
from tests.support.programs import run_command

OLD = "User-agent: *\nDisallow: /private/\n"


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.txt"
    path.write_text(OLD)
    return path


def test_a_change_is_listed_and_fails_only_on_request(old):
    new = (OLD + "Disallow: /cart\nX\x1b\x9b: 1\n").encode()
    run = run_command("compare", old, "-", stdin=new)
    text = run.stdout.decode()
    assert run.returncode == 0
    assert "+ 3    Disallow: /cart\n       now blocked " in text
    assert text.replace("\n", "").isprintable()
    failed = run_command("compare", old, "-", "--fail-on-change", stdin=new)
    assert (failed.returncode, failed.stderr) == (1, b"Failed: the edit opens or closes URLs.\n")


@pytest.mark.parametrize(
    ("new", "options", "status"),
    [
        ("# tidied\n" + OLD, [], 0),
        (OLD.replace("Disallow", "Disalow"), [], 1),
        (OLD + "User-agent: GPTBot\nDisallow: /\n", ["--crawler", "Googlebot"], 0),
    ],
    ids=["a comment", "a change for a literal reader", "a change for another crawler"],
)
def test_fail_on_change_fails_only_where_a_verdict_may_change(old, new, options, status):
    assert run_command("compare", old, "-", "--fail-on-change", *options, stdin=new.encode()).returncode == status


def test_own_urls_are_the_examples(old, tmp_path):
    (tmp_path / "urls.csv").write_text("Address,Clicks\nhttps://example.com/private/plans,3\n")
    run = run_command("compare", old, "-", "--urls", tmp_path / "urls.csv", "--format", "json", stdin=b"User-agent: *")
    assert [effect["examples"] for row in json.loads(run.stdout)["diff"] for effect in row["effects"]] == [
        ["/private/plans"]
    ]


def test_a_url_stands_for_its_live_file(host, old):
    live = host("")
    run = run_command("compare", old, f"{live.origin}/page", "--format", "json", "--crawler", "bingbot")
    [change] = json.loads(run.stdout)["changes"]
    assert (change["path"], change["before"], change["after"]) == ("/private/", "blocked", "allowed")
    assert live.paths == ["/robots.txt"]


def test_an_unreachable_file_is_never_taken_for_an_empty_one(host, old):
    url = host({"/robots.txt": answer(status=500)}).origin
    runs = [run_command("compare", url, old, *options) for options in ([], ["--fail-on-change"])]
    assert [(run.returncode, run.stdout) for run in runs] == [(2, b""), (1, b"")]
    assert all(b"is unreachable" in run.stderr for run in runs)


@pytest.mark.parametrize(("files", "cause"), [(["-", "-"], b"Only one"), (["-", "missing.txt"], b"There is no file")])
def test_a_bad_call_exits_with_2(files, cause):
    run = run_command("compare", *files)
    assert run.returncode == 2
    assert run.stderr.startswith(b"robots-tester: " + cause)
