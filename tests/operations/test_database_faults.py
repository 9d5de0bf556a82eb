"""When no link can be saved, the visitor still gets the verdict and is told."""

import resource
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial

import psycopg
import pytest

from tests.operations.helpers import RULES, Visitor, live_test, pasted_test, saved, sql, together, verdict, workers
from tests.support.programs import Site, wait_until


def assert_verdicts_without_links(site):
    page, api = together(
        [
            partial(Visitor(site).post, "/", url="/private", robots_txt=RULES),
            partial(pasted_test, site, RULES + "#", save=True),
        ]
    )
    assert page.status_code == 200
    assert "No link could be saved" in page.text
    assert "Disallow: /private" in page.text
    assert verdict(api) == "blocked"
    assert not api.json().get("permalink")
    assert "no link could be saved" in api.json()["save_error"]


@contextmanager
def write_lock(site):
    if url := site.env.get("DATABASE_URL"):
        connection, statement = psycopg.connect(url), "LOCK tester_result IN EXCLUSIVE MODE"
    else:
        connection, statement = sqlite3.connect(site.folder / "results.sqlite3"), "BEGIN EXCLUSIVE"
    with closing(connection):
        connection.execute(statement)
        yield


@contextmanager
def no_room(site):
    """Every write to a file fails, as on a full disk. A real one would need the right to mount."""
    pids = workers(site)
    for pid in pids:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    yield
    for pid in pids:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))


def test_a_locked_database_costs_only_the_link(tmp_path, database, request):
    with Site(tmp_path, **database) as site:
        link = saved(site)
        with write_lock(site):
            assert_verdicts_without_links(site)
            assert site.get(link).ok
        assert site.get(saved(site)).ok
    if database:
        log = request.getfixturevalue("postgres").log.read_text()
        assert "INSERT INTO tester_result" in log
        assert "::bytea" not in log


def test_a_full_disk_costs_only_the_link_and_the_limits_stay_on(tmp_path, host):
    with Site(tmp_path, WEB_CONCURRENCY="1", ROBOTS_RATE_LIMIT="12") as site:
        link, target = saved(site), host(RULES)
        with no_room(site):
            assert_verdicts_without_links(site)
            assert [verdict(live_test(site, target.origin)) for _ in range(2)] == ["blocked"] * 2
            assert len(target.paths) == 1
            large = ("robots.txt", RULES + "#" * 2_000_000)
            uploaded = Visitor(site).post("/compare/", files={"old_file": large, "new_file": large})
            assert "No link could be saved" in uploaded.text
            assert site.get(link).ok
            assert site.get("/healthz").json()["cache"] == "process"
            assert 429 in [pasted_test(site).status_code for _ in range(12)]
        wait_until(lambda: site.get("/healthz").json()["cache"] == "embedded", "the cache to recover")
        assert site.get(saved(site)).ok


@pytest.mark.parametrize("is_replaced", [False, True], ids=["removed", "replaced"])
def test_a_database_file_that_is_taken_away_is_missed_until_it_is_back(tmp_path, is_replaced):
    database, elsewhere = tmp_path / "results.sqlite3", tmp_path / "elsewhere"
    with Site(tmp_path) as site:
        link = saved(site)
        database.rename(elsewhere)
        if is_replaced:
            shutil.copy(elsewhere, database)
        for health in together([partial(site.get, "/healthz")] * 8):
            assert (health.status_code, health.json()["database"]) == (503, "down")
        assert_verdicts_without_links(site)
        assert verdict(pasted_test(site, RULES + "#" * 200_000)) == "blocked"
        assert site.get(link).status_code == 503
        assert database.exists() == is_replaced

        elsewhere.rename(database)
        assert site.get("/healthz").ok
        assert site.get(link).ok
        assert site.get(saved(site, RULES + "#" * 200_000)).ok


def test_the_site_outlasts_a_restart_and_an_outage_of_postgresql(tmp_path, postgres):
    with Site(tmp_path, WEB_CONCURRENCY="1", DATABASE_URL=postgres.new_database()) as site:
        link = saved(site)
        # Saves that wait make the pool grow, so that the restart leaves it full of dead connections.
        with ThreadPoolExecutor(8) as pool, write_lock(site):

            def has_pool_grown():
                pool.submit(pasted_test, site, save=True)  # Each gives up after five seconds.
                return sql(site, "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()")[0][0] >= 8

            wait_until(has_pool_grown, "the pool to grow")
        postgres.stop()
        postgres.start()
        assert site.get(link).status_code == 200

        postgres.stop()
        try:
            _, health, page, form = together(
                [
                    partial(assert_verdicts_without_links, site),
                    *(partial(site.get, path) for path in ("/healthz", link, "/")),
                ]
            )
        finally:
            postgres.start()
        assert (health.status_code, page.status_code, form.status_code) == (503, 503, 200)
        assert health.json()["database"] == "down"
        wait_until(lambda: site.get("/healthz").ok, "the site to reconnect", 30)
        assert site.get(link).ok
        assert site.get(saved(site)).ok
