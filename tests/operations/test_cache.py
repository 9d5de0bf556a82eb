"""How long a live file is reused, and by whom."""

import time
from functools import partial

import diskcache
import pytest
from redis import Redis

from tests.operations.helpers import RULES, Visitor, live_test, only_worker, together, verdict
from tests.support.hosts import answer, slowly
from tests.support.programs import Site


class RedisEntries:
    def __init__(self, site):
        self._client = Redis.from_url(site.env["REDIS_URL"])

    def seconds_left(self, key):
        return self._client.ttl(f"robots-tester:1:{key}")

    def expire(self, key):
        assert self._client.pexpire(f"robots-tester:1:{key}", 0)

    def garble(self, key):
        assert self._client.set(f"robots-tester:1:{key}", "\0", xx=True)

    def clear(self):
        self._client.flushdb()


class EmbeddedEntries:
    def __init__(self, site):
        self._stores = [diskcache.Cache(site.folder / "cache" / name) for name in ("values", "files")]

    def _holder(self, key):
        [store] = (store for store in self._stores if key in store)
        return store

    def seconds_left(self, key):
        return self._holder(key).get(key, expire_time=True)[1] - time.time()

    def expire(self, key):
        assert self._holder(key).touch(key, 0)

    def garble(self, key):
        self._holder(key).set(key, "{}", 60)

    def clear(self):
        for store in self._stores:
            store.clear()


@pytest.fixture(scope="module")
def site(cache, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), **cache) as running:
        assert running.get("/healthz").json()["cache"] == ("redis" if cache else "embedded")
        yield running


@pytest.fixture(autouse=True)
def entries(site):
    """The site's cache, emptied: ports, and so origins, get reused."""
    found = (RedisEntries if "REDIS_URL" in site.env else EmbeddedEntries)(site)
    found.clear()
    return found


@pytest.mark.parametrize(
    ("route", "expected", "seconds"),
    [
        (answer(RULES), "blocked", 600),
        (answer(status=404), "allowed", 600),
        (answer(status=503), "unreachable", 60),
        (answer(status=403, headers={"cf-mitigated": "challenge"}), "challenged", 60),
    ],
    ids=["file", "absence", "failure", "challenge"],
)
def test_every_worker_reuses_an_answer_until_it_expires(site, entries, host, route, expected, seconds):
    target = host({"/robots.txt": route})
    for number in (0, 1):
        with only_worker(site, number):
            assert verdict(live_test(site, target.origin)) == expected
    assert len(target.paths) == 1
    assert seconds - 30 < entries.seconds_left(f"file:{target.origin}") <= seconds

    entries.expire(f"file:{target.origin}")
    assert verdict(live_test(site, target.origin)) == expected
    assert len(target.paths) == 2


def test_simultaneous_tests_cause_one_request(site, host):
    target = host({"/robots.txt": slowly(RULES)})
    responses = together([partial(live_test, site, target.origin)] * 20)
    assert list(map(verdict, responses)) == ["blocked"] * 20
    assert target.paths == ["/robots.txt"]


def test_a_file_is_read_again_once_in_thirty_seconds(site, entries, host):
    target, visitor = host(RULES), Visitor(site)
    assert verdict(live_test(site, target.origin)) == "blocked"
    target.routes["/robots.txt"] = answer("")
    for number in (0, 1, 0):
        with only_worker(site, number):
            assert visitor.post("/", url=target.origin, again="1").status_code == 303
    assert len(target.paths) == 2
    assert verdict(live_test(site, target.origin)) == "allowed"
    assert 0 < entries.seconds_left(f"reread:{target.origin}") <= 30

    entries.expire(f"reread:{target.origin}")
    visitor.post("/", url=target.origin, again="1")
    assert len(target.paths) == 3


def test_both_clicks_of_a_double_click_get_the_new_file(site, host):
    target = host(RULES)
    live_test(site, target.origin)
    target.routes["/robots.txt"] = slowly("# new")
    responses = together(partial(Visitor(site).post, "/", url=target.origin, again="1") for _ in range(2))
    assert [site.get(response.headers["Location"] + "robots.txt").text for response in responses] == ["# new"] * 2
    assert len(target.paths) == 2


def test_an_entry_that_cannot_be_read_is_fetched_anew(site, entries, host):
    target = host(RULES)
    live_test(site, target.origin)
    entries.garble(f"file:{target.origin}")
    assert verdict(live_test(site, target.origin)) == "blocked"
