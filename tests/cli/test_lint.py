import subprocess

import pytest

from tests.support.programs import run_command

GOOD = "User-agent: *\nDisallow: /cart/\nSitemap: https://www.shop.example/sitemap.xml\n"


def lint(tmp_path, *files, options=()):
    paths = [tmp_path / f"{number}.txt" for number in range(len(files))]
    for path, text in zip(paths, files, strict=True):
        path.write_text(text, "utf-8")
    return run_command("lint", "--site", "https://shop.example", *options, *paths)


def test_good_files_pass(tmp_path):
    assert lint(tmp_path, GOOD, GOOD).returncode == 0


@pytest.mark.parametrize(
    ("bad", "code"),
    [
        ("", "file-empty"),
        ("\ufeff\n \n", "file-empty"),
        (GOOD.replace("www.", "staging."), "sitemap-on-other-host"),
        ("User-agent: *\nDisallow: /\n", "blocks-whole-site"),
    ],
)
def test_one_bad_file_among_good_ones_fails_unless_its_finding_is_ignored(tmp_path, bad, code):
    run = lint(tmp_path, GOOD, bad, GOOD)
    assert (run.returncode, run.stderr.decode()) == (1, f"Failed: the check found {code}.\n")
    assert lint(tmp_path, bad, options=["--ignore", code]).returncode == 0


def test_each_file_must_pass_the_tests(tmp_path):
    (tests := tmp_path / "tests.txt").write_text("blocked /cart/\n")
    assert lint(tmp_path, GOOD, options=["--tests", tests]).returncode == 0
    assert lint(tmp_path, GOOD, GOOD.replace("cart", "basket"), options=["--tests", tests]).returncode == 1


@pytest.mark.parametrize(
    ("change", "status"),
    [
        (["rm", "site/robots.txt"], 1),
        (["mv", "site/robots.txt", "site/old.txt"], 1),
        (["mv", "site/robots.txt", "robots.txt"], 0),
        (["rm", "site/my-robots.txt"], 0),
    ],
)
def test_the_hook_stops_a_commit_that_deletes_the_file(tmp_path, monkeypatch, change, status):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "site").mkdir()
    for name in ("robots.txt", "my-robots.txt"):
        (tmp_path / "site" / name).write_text(GOOD)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@shop.example"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Start"], change):
        subprocess.run([*git, *step], check=True, capture_output=True)
    run = run_command("lint", "--staged", GIT_DIR=str(tmp_path / ".git"), GIT_WORK_TREE=str(tmp_path))
    assert (run.returncode, "deletes site/robots.txt" in run.stderr.decode()) == (status, bool(status))


def test_no_file_is_a_bad_call():
    assert run_command("lint").returncode == 2
