"""The rate limits, on two instances that share Redis and on two workers that share the embedded cache."""

import secrets
from contextlib import ExitStack
from functools import partial
from itertools import count
from time import sleep

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.operations.helpers import RULES, Visitor, live_test, new_client, only_worker, pasted_test, together, verdict
from tests.support.hosts import answer, redirect
from tests.support.programs import Site, wait_until

REQUESTS, FETCHES, PER_HOST = 10, 4, 3
LOW_LIMITS = {
    "ROBOTS_RATE_LIMIT": str(REQUESTS),
    "ROBOTS_FETCH_LIMIT": str(FETCHES),
    "ROBOTS_HOST_LIMIT": str(PER_HOST),
    "ROBOTS_STORE_LIMIT_MB": "1",
    "ROBOTS_ALLOW_NETWORKS": "127.0.0.0/8",
}
_numbers = count(2)


def new_address():
    return f"127.0.0.{next(_numbers)}"


def noise(size):
    """A file that compresses to a little over `size` bytes."""
    return "#" + secrets.token_urlsafe(size)


@pytest.fixture(scope="module")
def sites(cache, tmp_path_factory):
    def start(stack):
        folder = tmp_path_factory.mktemp("site")
        return stack.enter_context(Site(folder, **LOW_LIMITS, **cache, ROBOTS_TRUSTED_PROXIES="127.0.0.1"))

    with ExitStack() as stack:
        first = start(stack)
        yield first, start(stack) if cache else first


@pytest.fixture
def in_turn(sites):
    """Makes each call on another worker than the last and, where there are two, on the other instance."""
    turns = count()

    def call(client, action, *arguments, **body):
        turn = next(turns) % 2
        with only_worker(sites[turn], turn):
            return action(Visitor(sites[turn], client), *arguments, **body)

    return call


def assert_refused(response, words, most_seconds=60):
    assert response.status_code == 429, response.text
    assert words in response.text
    assert 1 <= int(response.headers["Retry-After"]) <= most_seconds


def test_a_clients_requests_are_limited(in_turn):
    client = new_client()
    assert [in_turn(client, Visitor.get, "/").status_code for _ in range(REQUESTS)] == [200] * REQUESTS
    assert_refused(in_turn(client, Visitor.get, "/"), "too many requests")
    refused = in_turn(client, pasted_test)
    assert_refused(refused, "too many requests")
    assert refused.json()["message"]
    assert in_turn(client, Visitor.get, "/healthz").status_code == 200
    assert in_turn(client, Visitor.get, "/static/site.css").status_code == 200
    assert in_turn(new_client(), Visitor.get, "/").status_code == 200


def test_simultaneous_requests_are_counted_exactly(sites):
    client = new_client()
    responses = together(partial(pasted_test, Visitor(sites[number % 2], client)) for number in range(30))
    assert sorted(response.status_code for response in responses) == [200] * REQUESTS + [429] * (30 - REQUESTS)


def test_a_clients_fetches_are_limited(in_turn, host):
    client = new_client()
    *allowed, last = (host(RULES, address=new_address()) for _ in range(FETCHES + 1))
    assert {verdict(in_turn(client, live_test, target.origin)) for target in allowed} == {"blocked"}
    assert_refused(in_turn(client, live_test, last.origin), "too many live files")
    assert last.connections == 0
    assert verdict(in_turn(client, live_test, allowed[0].origin)) == "blocked"
    assert verdict(in_turn(new_client(), live_test, last.origin)) == "blocked"


def test_a_hosts_fetches_are_limited_whatever_the_client_port_path_or_route(sites, in_turn, host):
    address = new_address()
    first, second, third = (host(RULES, address=address) for _ in range(3))

    def detour():
        return host({"/robots.txt": redirect(f"{third.origin}/elsewhere")}, address=new_address()).origin

    assert verdict(in_turn(new_client(), live_test, first.origin)) == "blocked"
    assert in_turn(new_client(), Visitor.api, "indexability", url=f"{first.origin}/page").status_code == 200
    assert verdict(in_turn(new_client(), live_test, detour())) == "allowed"

    def send(path, fields):
        visitor = Visitor(sites[0], new_client())
        link = visitor.post(path, **fields).headers["Location"]
        wait_until(lambda: f"sent {address} enough" in visitor.get(link).text or sleep(3), "the job to wait its turn")
        assert visitor.post(link + "delete/").status_code == 303

    forms = [
        ("/", {"url": second.origin}),
        ("/", {"url": detour()}),
        ("/indexability/", {"url": f"{first.origin}/other"}),
        ("/bulk/", {"sitemap": f"{first.origin}/sitemap.xml"}),
        ("/", {"url": first.origin, "again": "1"}),
    ]
    together(partial(send, *form) for form in forms)
    assert first.connections + second.connections + third.connections == PER_HOST
    # The second reading that had to wait has not cost anyone the cached file.
    assert verdict(in_turn(new_client(), live_test, first.origin)) == "blocked"


def test_a_clients_stored_bytes_are_limited(in_turn):
    client = new_client()
    assert in_turn(client, pasted_test, noise(600_000), save=True).json()["permalink"]
    assert_refused(in_turn(client, pasted_test, noise(600_000), save=True), "saved too many", 3600)
    text = noise(600_000)
    refused = in_turn(client, Visitor.post, "/", url="/a", robots_txt=text)
    assert_refused(refused, "saved too many", 3600)
    assert text in refused.text
    assert in_turn(client, pasted_test, save=True).json()["permalink"]
    assert in_turn(new_client(), pasted_test, noise(600_000), save=True).json()["permalink"]


@pytest.mark.parametrize(
    ("path", "typed", "upload"),
    [
        ("/", {"url": "/typed", "robots_txt": "Disallow: /mine"}, None),
        ("/compare/", {"old": "Disallow: /old"}, "new_file"),
        ("/bulk/", {"urls": "/one\n/two"}, "robots_file"),
        ("/indexability/", {"url": "http://127.0.0.1:1/typed"}, None),
    ],
)
def test_a_form_past_the_request_limit_comes_back_filled_in(sites, path, typed, upload):
    visitor = Visitor(sites[0], new_client())
    for _ in range(REQUESTS):
        visitor.get("/")
    refused = visitor.post(path, files=upload and {upload: ("mine.txt", RULES)}, **typed)
    assert_refused(refused, "too many requests")

    form = LexborHTMLParser(refused.text).css_first("main form")
    values = {node.attributes["name"]: node.text() for node in form.css("textarea")}
    values |= {node.attributes["name"]: node.attributes["value"] or "" for node in form.css("input[name][value]")}
    assert typed.items() <= values.items()
    # Sent again with a fresh allowance, the form works as it stands, with its upload and its token.
    visitor.session.headers["X-Forwarded-For"] = new_client()
    assert visitor.session.post(sites[0].url + path, values, allow_redirects=False, timeout=60).status_code == 303


def test_a_flood_of_forms_gets_the_plain_refusal(sites):
    visitor = Visitor(sites[0], new_client())
    *_, last = (visitor.post("/", robots_txt="Disallow: /mine") for _ in range(REQUESTS + 21))
    assert_refused(last, "too many requests")
    assert "/mine" not in last.text


def test_a_forwarded_address_is_ignored_without_a_configured_proxy(tmp_path):
    with Site(tmp_path, **LOW_LIMITS) as site:
        statuses = [pasted_test(Visitor(site, new_client())).status_code for _ in range(REQUESTS + 1)]
    assert statuses == [200] * REQUESTS + [429]


def test_a_rate_limit_of_zero_lifts_them_all(tmp_path, host):
    with Site(tmp_path, **LOW_LIMITS | {"ROBOTS_RATE_LIMIT": "0"}) as site:
        targets = [host({"/robots.txt": answer(RULES)}) for _ in range(4 * PER_HOST + 1)]
        assert {verdict(live_test(site, target.origin)) for target in targets} == {"blocked"}
        assert all(pasted_test(site, noise(600_000), save=True).json()["permalink"] for _ in range(2))
