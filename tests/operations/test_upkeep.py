"""Pruning, and the deployment page's own backup and restore commands."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.operations.helpers import RULES, block_under, saved, saved_live, sql
from tests.support.programs import ROOT, Site, run_command


@pytest.fixture(scope="module")
def site(database, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), **database) as running:
        yield running


def run_block(heading, site, folder):
    env = site.env | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{site.env['PATH']}", "PYTHONPATH": str(ROOT)}
    run = subprocess.run(["sh", "-ec", block_under(heading)], env=env, cwd=folder, capture_output=True, timeout=120)
    assert run.returncode == 0, run.stderr


def test_prune_deletes_old_results_and_only_their_own_files(site, host):
    run_command("manage", "prune", "--days=0", **site.env)  # what other tests have left
    only_old, shared = host("# only old").origin, host(RULES).origin
    old = [saved_live(site, only_old), saved_live(site, shared)]
    sql(site, "UPDATE tester_result SET created = '2001-01-01 00:00:00'")
    new = saved_live(site, shared)

    assert run_command("manage", "prune", "--days=30", "--dry-run", **site.env).stdout == b"Would delete 2 results.\n"
    assert all(site.get(link).ok for link in old)
    assert run_command("manage", "prune", "--days=30", **site.env).stdout == b"Deleted 2 results.\n"
    assert [site.get(link).status_code for link in [*old, new]] == [404, 404, 200]
    assert sql(site, "SELECT count(*) FROM tester_blob") == [(1,)]


def test_the_documented_backup_can_be_restored(site, tmp_path):
    kind = "PostgreSQL" if "DATABASE_URL" in site.env else "SQLite"
    before = saved(site, "# before")
    run_block(f"Back up {kind}", site, tmp_path)
    after = saved(site, "# after")
    sql(site, "UPDATE tester_result SET sealed = ''")

    site.stop()
    run_block(f"Restore {kind}", site, tmp_path)
    site.start()
    assert site.get(before + "robots.txt").text == "# before"
    assert site.get(after).status_code == 404
    assert site.get(saved(site)).ok


@pytest.mark.parametrize("words", [("backup", "{}/copy"), ("prune", "--days=1")])
def test_a_command_in_the_wrong_folder_fails_in_one_line(tmp_path, words):
    run = run_command("manage", *(word.format(tmp_path) for word in words), ROBOTS_DATA_DIR=str(tmp_path))
    assert run.returncode == 1
    assert len(run.stderr.splitlines()) == 1
    assert not (tmp_path / "copy").exists()


def test_a_backup_overwrites_nothing_and_leaves_no_broken_copy(tmp_path):
    (tmp_path / "results.sqlite3").write_text("not a database" * 100)
    (tmp_path / "earlier").write_text("kept")
    for name in ("earlier", "new"):
        assert b"No backup" in run_command("manage", "backup", tmp_path / name, ROBOTS_DATA_DIR=str(tmp_path)).stderr
    assert (tmp_path / "earlier").read_text() == "kept"
    assert not (tmp_path / "new").exists()
