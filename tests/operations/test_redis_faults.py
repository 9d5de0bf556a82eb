"""Without Redis the verdicts stay right, the limits stay on, and the site finds its way back."""

from contextlib import contextmanager
from itertools import count

import pytest

from tests.operations.helpers import RULES, live_test, newcomer, only_worker, pasted_test, paused, verdict
from tests.support.programs import Site, wait_until

REQUESTS = 6
_numbers = count(2)


@contextmanager
def down(redis):
    redis.stop()
    try:
        yield
    finally:
        redis.start()


def hung(redis):
    return paused(redis.process.pid)


@contextmanager
def full(redis):
    redis.client.config_set("maxmemory", 1)
    try:
        yield
    finally:
        redis.client.config_set("maxmemory", 0)


@pytest.fixture(scope="module")
def site(redis, tmp_path_factory):
    settings = {"ROBOTS_RATE_LIMIT": str(REQUESTS), "ROBOTS_ALLOW_NETWORKS": "127.0.0.0/8"}
    folder = tmp_path_factory.mktemp("site")
    with Site(folder, REDIS_URL=redis.url, ROBOTS_TRUSTED_PROXIES="127.0.0.1", **settings) as running:
        yield running
    assert "Traceback" not in running.log.read_text()


def wait_for_redis(site):
    for number in (0, 1):
        with only_worker(site, number):
            wait_until(lambda: site.get("/healthz").json()["cache"] == "redis", "Redis to be used again")


@pytest.mark.parametrize("fault", [down, hung, full])
def test_the_site_outlasts_a_fault(site, redis, host, fault):
    target, later = (host(RULES, address=f"127.0.0.{next(_numbers)}") for _ in range(2))
    visitor = newcomer(site)
    with fault(redis):
        for number in range(REQUESTS):
            with only_worker(site, number % 2):
                assert verdict(live_test(visitor, target.origin)) == "blocked"
        assert len(target.paths) == 1
        assert pasted_test(visitor).status_code == 429
        assert site.get("/healthz").json() == {"database": "ok", "cache": "embedded"}

    wait_for_redis(site)
    assert verdict(live_test(newcomer(site), later.origin)) == "blocked"
    assert redis.client.exists(f"robots-tester:1:file:{later.origin}")


def test_a_file_that_redis_has_no_room_for_leaves_no_lock_behind(site, redis, host):
    def fill_redis_then_answer(connection):
        redis.client.config_set("maxmemory", 1)
        connection.sendall(route)

    target = host(RULES, address=f"127.0.0.{next(_numbers)}")
    route, target.routes["/robots.txt"] = target.routes["/robots.txt"], fill_redis_then_answer
    try:
        assert verdict(live_test(newcomer(site), target.origin)) == "blocked"
        assert not redis.client.exists(f"robots-tester:1:lock:{target.origin}")
    finally:
        redis.client.config_set("maxmemory", 0)
