"""Two instances on one database and one Redis. With PostgreSQL they share no folder and no key."""

import shutil
from functools import partial
from hashlib import sha256

import pytest

from tester.results.sealing import id_hash
from tests.operations.helpers import RULES, Visitor, live_test, saved, sql, together, verdict
from tests.support.hosts import slowly
from tests.support.programs import Site


@pytest.fixture(scope="module")
def pair(database, redis, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sites")
    sites = [Site(folder / (name if database else "both"), **database, REDIS_URL=redis.url) for name in "ab"]
    try:
        yield together(site.start for site in sites)
    finally:
        for site in sites:
            site.stop()


def copies_of(site, rules):
    return sql(site, f"SELECT sealed FROM tester_blob WHERE id = '{id_hash(sha256(rules.encode()).hexdigest())}'")


def make(visitor, rules):
    return visitor.post("/", url="/private", robots_txt=rules).headers["Location"]


def make_live(visitor, origin):
    return visitor.post("/", url=f"{origin}/private").headers["Location"]


def test_both_are_healthy_whatever_host_name_is_asked_for(pair):
    for site in pair:
        balancer = Visitor(site)
        balancer.session.headers["Host"] = "10.1.2.3"
        assert balancer.get("/healthz").json() == {"database": "ok", "cache": "redis"}
        assert balancer.get("/").status_code == 400


def test_twenty_simultaneous_tests_cause_one_fetch(pair, host):
    target = host({"/robots.txt": slowly(RULES)})
    responses = together(partial(live_test, site, target.origin) for site in pair * 10)
    assert list(map(verdict, responses)) == ["blocked"] * 20
    assert target.paths == ["/robots.txt"]


def test_a_visitor_can_change_instance_at_every_step(pair):
    first, second = pair
    visitor = Visitor(first)
    visitor.get("/")
    visitor.site = second
    link = make(visitor, RULES)
    assert second.get(link).ok
    visitor.site = first
    assert "Disallow: /private" in visitor.get(link).text
    assert visitor.post(link + "delete/").status_code == 303
    assert second.get(link).status_code == 404


def test_a_live_file_is_stored_once_and_goes_with_its_last_result(pair, host):
    rules = RULES + "Disallow: /shared\n" * 1000
    visitors = [Visitor(site) for site in pair * 3]
    origin = host(rules).origin
    links = together(partial(make_live, visitor, origin) for visitor in visitors)
    for visitor, link in zip(visitors, links, strict=True):
        [[packed]] = copies_of(visitor.site, rules)
        assert len(packed) < len(rules) / 10
        assert visitor.get(link + "robots.txt").text == rules
        assert visitor.post(link + "delete/").status_code == 303
    assert copies_of(pair[0], rules) == []


def test_deleting_a_result_while_another_with_its_file_is_saved_or_deleted(pair, host):
    one, other = map(Visitor, pair)
    for attempt in range(25):
        rules = f"# race {attempt}"
        origin = host(rules).origin
        old = make_live(one, origin)
        deleted, new = together([partial(one.post, old + "delete/"), partial(make_live, other, origin)])
        assert deleted.status_code == 303
        assert one.get(new + "robots.txt").text == rules

        old = make_live(one, origin)
        together([partial(one.post, old + "delete/"), partial(other.post, new + "delete/")])
        assert copies_of(pair[0], rules) == []


def test_an_instance_on_postgresql_loses_nothing_with_its_folder(tmp_path, postgres):
    with Site(tmp_path / "data", DATABASE_URL=postgres.new_database()) as site:
        visitor, link = Visitor(site), saved(site)
        own = make(visitor, RULES)
        site.stop()
        shutil.rmtree(site.folder)
        site.folder.mkdir()
        site.start()
        assert site.get(link).ok
        assert visitor.post(own + "delete/").status_code == 303
