import gzip
import threading
from functools import partial

import pytest

from tester.engine.budget import Budget
from tester.engine.errors import Refusal
from tester.fetching.addresses import Policy
from tester.jobs import sitemaps
from tester.jobs.context import Fetcher, no_progress
from tester.lists.entries import MAX_LIST_BYTES
from tests.lists.files import sitemap, sitemap_index
from tests.support.hosts import answer

FETCH = partial(Fetcher(Policy(typed_hosts=frozenset(["127.0.0.1"]))).sitemap, most_bytes=MAX_LIST_BYTES)
NAMES = [f"/{number}.xml" for number in range(10)]


@pytest.fixture
def site(host):
    """A host whose index lists ten sitemaps of one URL each."""
    live = host({name: answer(sitemap([f"https://example.com{name}"])) for name in NAMES})
    live.routes["/index.xml"] = answer(sitemap_index([live.origin + name for name in [*NAMES, "/index.xml", "/0.xml"]]))
    return live


def walk(site, fetch=FETCH, progress=no_progress):
    return sitemaps.walk_sitemaps([f"{site.origin}/index.xml"], fetch, progress, Budget(30))


def test_children_are_fetched_in_parallel_and_listed_in_order(site):
    together, steps = threading.Barrier(sitemaps.PARALLEL_REQUESTS, timeout=8), []

    def fetch(target):
        if target.path in NAMES:
            together.wait()
        return FETCH(target)

    found = walk(site, fetch, lambda *step: steps.append(step))
    assert found.urls.entries == [(row, f"https://example.com{name}") for row, name in enumerate(NAMES, 1)]
    assert [(file.is_read, file.is_index, file.url_count) for file in found.files] == [(True, True, 0)] + [
        (True, False, 1)
    ] * 10
    assert (found.urls.partial, len(site.paths), steps[-1]) == (False, 11, (11, 11, "sitemaps read"))


UNREAD = {
    "nothing": (answer(""), "empty"),
    "blank lines": (answer(" \r\n"), "empty"),
    "gzip of nothing": (answer(gzip.compress(b"")), "empty"),
    "an error text": (answer("Error establishing a database connection"), "not a sitemap"),
    "an error with a path": (answer("Fatal error in\n/srv/site/map.php"), "not a sitemap"),
    "nothing but a path": (answer("/srv/site/map.php"), "not a sitemap"),
    "an error with a link": (answer("We are down\nhttps://status.example.com/"), "not a sitemap"),
    "an error in JSON": (answer('{"error": "https://example.com/help"}'), "not a sitemap"),
    "a web page": (answer("<html><body>Not found"), "web page"),
    "broken midway": (answer(sitemap(["/a", "/b"]).replace(b"/b<", b"/b&c<")), "bare &"),
    "missing": (answer(status=404), "answered 404"),
    "the host's own 429": (answer(status=429), "answered 429"),
}


@pytest.mark.parametrize("case", UNREAD)
def test_a_child_that_is_no_sitemap_is_unread(site, case):
    site.routes["/3.xml"], cause = UNREAD[case]
    found = walk(site)
    [unread] = [file for file in found.files if not file.is_read]
    assert unread.url == f"{site.origin}/3.xml"
    assert cause in unread.cause
    assert unread.past_limit is False
    assert (len(found.urls.entries), found.urls.skipped, found.urls.partial) == (9, [], True)
    with pytest.raises(Refusal, match=cause):
        sitemaps.read_sitemap(unread.url, FETCH, no_progress, Budget(30))


def test_a_stray_line_in_a_text_sitemap_is_not_tested(site):
    site.routes["/3.xml"] = answer("/srv/map.php\nhttps://example.com/a\nhttps://example.com/b\n")
    found = walk(site)
    assert (found.files[4].url_count, [entry.entry for entry in found.urls.skipped]) == (2, ["/srv/map.php"])


def test_an_index_inside_an_index_is_followed_and_marked(site):
    site.routes |= {"/3.xml": answer(sitemap_index(["/deep.xml"])), "/deep.xml": answer(sitemap(["/deep"]))}
    found = walk(site)
    assert [file.url for file in found.files if file.is_nested_index] == [f"{site.origin}/3.xml"]
    assert found.urls.entries[-1] == (10, "/deep")


@pytest.mark.parametrize("status", [429, 503])
def test_our_own_limit_refuses_the_walk(site, status):
    def fetch(target):
        if target.path == "/7.xml":
            raise type("OverLimit", (Refusal,), {"status": status})("Wait a minute.")
        return FETCH(target)

    with pytest.raises(Refusal, match="Wait a minute"):
        walk(site, fetch)


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_TOTAL_BYTES", "MAX_ANSWER_SECONDS"])
def test_what_a_limit_leaves_unread_is_accounted_for(site, monkeypatch, limit):
    monkeypatch.setattr(sitemaps, limit, 1)

    def fetch(target):
        exchange = FETCH(target)
        exchange.seconds = 1
        return exchange

    found = walk(site, fetch)
    assert [file.url for file in found.files if file.past_limit] == [site.origin + name for name in NAMES]
    assert (site.paths, found.urls.partial) == (["/index.xml"], True)
