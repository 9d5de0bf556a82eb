"""A site that has stored all that it may: it still answers, says so, and can be pruned."""

import secrets
import shutil

from tests.operations.helpers import RULES, Visitor, only_worker, pasted_test, saved, sql, verdict
from tests.support.pages import dom, text
from tests.support.programs import ROOT, Site, run_command, wait_until


def noise():
    """A file that takes a megabyte to store, and is large enough to need a worker."""
    return f"{RULES}#{secrets.token_urlsafe(1_000_000)}"


def fill(site):
    links = []
    while permalink := pasted_test(site, noise(), save=True).json()["permalink"]:
        links.append(permalink)
        assert len(links) < 10
    return links


def bytes_on_disk(site):
    if "DATABASE_URL" in site.env:
        return sql(site, "SELECT pg_total_relation_size('tester_result')")[0][0]
    return sum(path.stat().st_size for path in site.folder.glob("results.sqlite3*"))


def health(site):
    response = site.get("/healthz")
    assert response.status_code == 200
    return response.json()["database"]


def wait_for_health(site, state):
    """Each process goes by its own last reading for a moment."""
    for number in (0, 1):
        with only_worker(site, number):
            wait_until(lambda: health(site) == state, f"/healthz to say {state}", 15)


def assert_answers_without_saving(site):
    for rules in (RULES, noise()):
        answer = pasted_test(site, rules, save=True)
        assert verdict(answer) == "blocked"
        assert answer.json()["permalink"] is None
        assert answer.json()["save_error"]
        page = site.submit("/", {"url": "/private"}, {"robots_file": rules})
        assert "may not fetch" in text(page, "h1")
        assert not dom(page).css("#permalink")


def test_at_the_stated_total_saving_stops_until_pruning_gives_space_back(tmp_path, database):
    with Site(tmp_path, **database, ROBOTS_STORE_TOTAL_MB="5") as site:
        visitor = Visitor(site)
        own = visitor.post("/", url="/private", robots_txt=RULES).headers["Location"]
        links = fill(site)
        assert len(links) in (5, 6)
        wait_for_health(site, "full")
        assert_answers_without_saving(site)
        assert all(site.get(link).ok for link in links)
        assert visitor.post(own + "delete/").status_code == 303

        before = bytes_on_disk(site)
        assert run_command("manage", "prune", "--days=0", **site.env).returncode == 0
        assert bytes_on_disk(site) < before - 3_000_000
        wait_for_health(site, "ok")
        assert site.get(saved(site)).ok


def test_saving_stops_before_the_disk_is_full(tmp_path):
    more_than_is_free = (shutil.disk_usage(tmp_path).free >> 20) + 100_000
    with Site(tmp_path, ROBOTS_DISK_RESERVE_MB=str(more_than_is_free)) as site:
        assert health(site) == "full"
        assert_answers_without_saving(site)
        assert sql(site, "SELECT count(*) FROM tester_result") == [(0,)]


def test_a_file_from_an_earlier_release_learns_to_shrink(tmp_path):
    shutil.copy(ROOT / "tests/stored/format-1.sqlite3", tmp_path / "results.sqlite3")
    site = Site(tmp_path)
    assert run_command("manage", "migrate", **site.env).returncode == 0
    sql(site, "UPDATE tester_result SET sealed = randomblob(1000000), created = '2001-01-01 00:00:00'")
    assert run_command("manage", "prune", "--days=0", **site.env).stdout == b"Deleted 6 results.\n"
    assert bytes_on_disk(site) < 500_000
