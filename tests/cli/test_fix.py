import signal
import stat
import sys
from subprocess import run as run_process

import pytest

from tester.cli.writing import replace_file
from tester.engine.errors import Refusal
from tests.support.hosts import answer
from tests.support.programs import run_command

OLD = b"# caf\xe9\r\nUser-agent: *\r\nDisallow: a/\r\nDisallow: /a/b\r\n# \x1b\r\n"
NEW = b"# caf\xe9\r\nUser-agent: *\r\nDisallow: /a/\r\n# \x1b\r\n"


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "robots.txt"
    path.write_bytes(OLD)
    return path


def test_the_file_goes_to_standard_output_and_its_effects_to_standard_error(file):
    run = run_command("fix", file, "--repair", "all", "--tidy")
    assert (run.returncode, run.stdout, file.read_bytes()) == (0, NEW, OLD)
    assert "now blocked" in run.stderr.decode()
    assert run.stderr.decode().replace("\n", "").isprintable()


def test_writing_swaps_the_file_behind_a_link_and_keeps_its_mode(file, tmp_path):
    file.chmod(0o640)
    link = tmp_path / "link.txt"
    link.symlink_to(file)
    with file.open("rb") as reader:
        run = run_command("fix", link, "--repair", "all", "--tidy", "--write")
        assert reader.read() == OLD
    assert (run.returncode, run.stdout, file.read_bytes()) == (0, b"", NEW)
    assert (stat.S_IMODE(file.stat().st_mode), link.is_symlink()) == (0o640, True)
    assert sorted(tmp_path.iterdir()) == [link, file]

    written = file.stat().st_ino
    run_command("fix", link, "--repair", "all", "--tidy", "--write")
    assert file.stat().st_ino == written


def test_a_read_only_file_is_not_replaced(file):
    file.chmod(0o444)
    run = run_command("fix", file, "--repair", "all", "--write")
    assert (run.returncode, file.read_bytes()) == (2, OLD)
    assert b"read-only" in run.stderr


def test_every_name_of_a_file_gets_the_new_text(file, tmp_path):
    (tmp_path / "other.txt").hardlink_to(file)
    run_command("fix", file, "--repair", "all", "--tidy", "--write")
    assert (tmp_path / "other.txt").read_bytes() == file.read_bytes() == NEW


def test_a_file_that_changed_meanwhile_is_not_replaced(file):
    with pytest.raises(Refusal):
        replace_file(file, b"what was read", NEW)
    assert file.read_bytes() == OLD


def write_with(change_to_os, file):
    script = (
        f"import os, sys, pathlib, tester.cli.writing as it; {change_to_os}; "
        f"it.replace_file(pathlib.Path(sys.argv[1]), {OLD!r}, {NEW!r})"
    )
    return run_process([sys.executable, "-c", script, file], check=False).returncode


@pytest.mark.parametrize(("sent", "files_left"), [(signal.SIGTERM, 1), (signal.SIGKILL, 2)])
def test_a_kill_leaves_the_old_text_and_the_next_run_leaves_no_copy(file, tmp_path, sent, files_left):
    assert write_with(f"os.fsync = lambda _: os.kill(os.getpid(), {sent.value})", file) != 0
    assert (file.read_bytes(), len(list(tmp_path.iterdir()))) == (OLD, files_left)
    run_command("fix", file, "--repair", "all", "--tidy", "--write")
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (NEW, [file])


def test_writing_needs_no_chown(file):
    assert (write_with("del os.chown", file), file.read_bytes()) == (0, NEW)


def test_a_star_rule_is_copied_only_when_it_is_named():
    old = b"User-agent: *\nDisallow: /cart/\nDisallow: /blog/\n\nUser-agent: Googlebot\nDisallow: /x/\n"
    assert run_command("fix", "-", "--repair", "all", stdin=old).stdout == old
    run = run_command("fix", "-", "--copy-rule", "googlebot", "/cart/", stdin=old)
    assert (run.returncode, run.stdout) == (0, old + b"Disallow: /cart/\n")
    run = run_command("fix", "-", "--copy-rule", "googlebot", "/basket/", stdin=old)
    assert (run.returncode, run.stdout) == (2, b"")


def test_a_live_file_is_edited_unless_it_was_refused(host):
    live = host("User-agent: *\nSitemap: /s.xml\n")
    assert run_command("fix", live.origin, "--repair", "safe").stdout.decode().endswith(f"{live.origin}/s.xml\n")
    live.routes["/robots.txt"] = answer("no", 403)
    run = run_command("fix", live.origin, "--block", "ai-training")
    assert (run.returncode, run.stdout) == (2, b"")


@pytest.mark.parametrize("options", [["--write"], ["--block", "ai"]], ids=["nowhere to write", "unknown purpose"])
def test_bad_calls_print_no_file(options):
    run = run_command("fix", "-", *options, stdin=OLD)
    assert (run.returncode, run.stdout) == (2, b"")


def test_allowing_a_purpose_gives_it_the_star_rules():
    star = b"User-agent: *\nDisallow: /admin/\n"
    run = run_command("fix", "-", "--allow", "ai-training", stdin=star + b"\nUser-agent: GPTBot\nDisallow: /\n")
    assert (run.returncode, run.stdout) == (0, star)


def test_a_crawler_is_left_out_of_a_block(host):
    live = host("User-agent: *\nDisallow: /a\n")
    run = run_command("fix", live.origin, "--block", "ai-training", "--except", "Google-Extended")
    blocked = run.stdout.partition(b"# BEGIN")[2]
    assert run.returncode == 0
    assert b"GPTBot" in blocked
    assert b"Google-Extended" not in blocked
