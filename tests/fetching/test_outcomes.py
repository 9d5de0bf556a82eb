"""Every row of the outcome table, against real servers."""

import gzip
import threading
import tracemalloc
import zlib

import pytest
import trustme

from tester.engine.matching.robots import MAX_FILE_BYTES
from tester.engine.urls import Target
from tester.fetching import client
from tester.fetching.addresses import AddressRefused, Policy
from tester.fetching.robots_file import fetch_robots
from tests.support.hosts import answer, drip, redirect
from tests.support.programs import free_port

RULES = b"User-agent: *\nDisallow: /private\n"
GZIP = {"Content-Encoding": "gzip"}


def read(server):
    return fetch_robots(server.origin, Policy())


@pytest.mark.parametrize(
    ("status", "outcome", "fault"),
    [
        *((status, "file", None) for status in (200, 202, 206)),
        *((status, "no-file", "no-location") for status in (301, 304)),
        *((status, "no-file", "client-error") for status in (400, 406)),
        *((status, "no-file", "forbidden") for status in (401, 403)),
        *((status, "no-file", "not-found") for status in (404, 410)),
        (429, "unreachable", "rate-limited"),
        *((status, "unreachable", "server-error") for status in (500, 503, 999)),
    ],
)
def test_each_status_has_its_outcome(host, status, outcome, fault):
    source = read(host({"/robots.txt": answer(RULES, status, {"Content-Type": "image/png"})}))
    assert (source.retrieval.outcome, source.retrieval.status, source.retrieval.fault) == (outcome, status, fault)
    assert source.data == (RULES if outcome == "file" else b"")


def test_one_plain_request_under_our_own_name(host, monkeypatch):
    proxy, other = host({}), host({"/x": answer(RULES)})
    monkeypatch.setenv("HTTP_PROXY", proxy.origin)
    with_password = other.origin.replace("//", "//user:secret@") + "/x"
    server = host({"/robots.txt": answer(status=302, headers={"Set-Cookie": "a=b", "Location": with_password})})
    source = read(server)
    assert (server.paths, other.paths, proxy.connections, source.data) == (["/robots.txt"], ["/x"], 0, RULES)
    assert "User-Agent: DeepSpider/" in other.heads[0]
    assert not {"Cookie:", "Authorization:"} & set(other.heads[0].split())
    assert "secret" not in repr(source)
    assert source.retrieval.origin == server.origin


@pytest.mark.parametrize(("redirects", "outcome"), [(5, "file"), (6, "no-file")])
def test_five_redirects_are_followed(host, redirects, outcome):
    paths = ["/robots.txt", *(f"/{number}" for number in range(redirects))]
    routes = {
        path: redirect(f"/{number}", (301, 302, 303, 307, 308, 301)[number]) for number, path in enumerate(paths[:-1])
    }
    server = host({**routes, paths[-1]: answer(RULES)})
    retrieval = read(server).retrieval
    assert retrieval.outcome == outcome
    assert [hop.url for hop in retrieval.hops] == [server.origin + path for path in paths[:6]]


@pytest.mark.parametrize(
    ("location", "fault"),
    [
        ("/robots.txt", "redirect-loop"),
        ("", "no-location"),
        ("ftp://127.0.0.1/", "no-location"),
        ("http://[", "no-location"),
    ],
)
def test_a_redirect_to_nowhere_is_no_file(host, location, fault):
    retrieval = read(host({"/robots.txt": redirect(location)})).retrieval
    assert (retrieval.outcome, retrieval.fault) == ("no-file", fault)


@pytest.mark.parametrize(
    ("location", "requested"),
    [("/thé à".encode(), "/th%C3%A9%20%C3%A0"), (b"/th\xe9", "/th%E9"), (b"/%7E|%?", "/%7E|%?")],
)
def test_a_location_keeps_its_bytes(host, location, requested):
    moved = b"HTTP/1.1 301 Moved\r\nLocation: " + location + b"\r\n\r\n"
    assert read(host({"/robots.txt": moved, requested: answer(RULES)})).data == RULES


def test_early_hints_are_skipped(host):
    hints = b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>; rel=preload\r\n\r\n"
    assert read(host({"/robots.txt": hints * 2 + answer(RULES)})).data == RULES


@pytest.mark.parametrize(
    "response",
    [
        answer(gzip.compress(RULES[:9]) + gzip.compress(RULES[9:]), headers=GZIP),
        answer(gzip.compress(RULES) + b"\n", headers=GZIP),
        answer(gzip.compress(RULES) + b"<!-- served from a cache -->" * 9_000, headers=GZIP),
        answer(zlib.compress(RULES), headers={"Content-Encoding": "deflate"}),
        answer(RULES, headers={"Content-Encoding": "UTF-8"}),
        b"HTTP/1.0 200 OK\n\n" + RULES,
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n" % (len(RULES), RULES),
    ],
    ids=["gzip", "gzip-newline", "gzip-comment", "deflate", "nonsense-encoding", "no-length", "chunked"],
)
def test_ways_to_send_a_body(host, response):
    assert read(host({"/robots.txt": response})).data == RULES


@pytest.mark.parametrize(
    "response",
    [
        answer(RULES)[:-5],
        answer(gzip.compress(RULES)[:-12], headers=GZIP),
        answer(RULES, headers=GZIP),
        answer(zlib.compress(RULES)[:-9], headers={"Content-Encoding": "deflate"}),
        answer(RULES, headers={"Content-Encoding": "br"}),
        answer(RULES, 206, {"Content-Range": "bytes 0-32/5000"}),
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nUser-\r\n",
        b"HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n",
        b"SSH-2.0\r\n",
        b"",
    ],
    ids=["body", "gzip", "not-gzip", "deflate", "brotli", "range", "chunks", "headers", "not-http", "nothing"],
)
def test_an_answer_cut_short_is_never_a_file(host, response):
    source = read(host({"/robots.txt": response}))
    assert (source.retrieval.outcome, source.data) == ("unreachable", b"")


@pytest.mark.parametrize("secure", [False, True])
@pytest.mark.parametrize(
    "route",
    [drip(), drip(b"HTTP/1.1 200 OK\r\nX-Slow: "), drip(b"", b"HTTP/1.1 100 Continue\r\n\r\n"), drip(b"", b"")],
    ids=["body", "headers", "continue", "silence"],
)
def test_the_deadline_ends_a_dripping_answer(host, tls, short_deadline, route, secure):
    retrieval = read(host({"/robots.txt": route}, tls=tls() if secure else None)).retrieval
    assert (retrieval.outcome, retrieval.fault) == ("unreachable", "timeout")


def test_one_deadline_covers_all_hops(host, short_deadline):
    def slow_loop(connection):
        threading.Event().wait(0.2)
        connection.sendall(redirect("/robots.txt"))

    assert read(host({"/robots.txt": slow_loop})).retrieval.fault == "timeout"


def test_the_deadline_covers_dns(names, short_deadline):
    released = threading.Event()
    names["slow.test"] = lambda: released.wait(30) and []
    assert fetch_robots("http://slow.test", Policy()).retrieval.fault == "timeout"
    released.set()


@pytest.mark.parametrize("status", [200, 301])
def test_a_gzip_bomb_stops_at_the_cap(host, status):
    bomb = gzip.compress(RULES) + gzip.compress(b"#" * 10_000_000) * 100
    server = host({"/robots.txt": answer(bomb, status, {**GZIP, "Location": "/a"}), "/a": answer(bomb, headers=GZIP)})
    tracemalloc.start()
    source = read(server)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (source.retrieval.outcome, source.retrieval.truncated, len(source.data)) == ("file", True, MAX_FILE_BYTES)
    assert peak < 20_000_000


def test_network_failures_name_their_cause(host, tls, names):
    plain_only = host({})
    origins = {
        "http://nowhere.test": "dns",
        f"http://127.0.0.1:{free_port()}": "connection-refused",
        host(RULES.decode(), tls=tls("other.test")).origin: "certificate",
        host(RULES.decode(), tls=tls(signer=trustme.CA())).origin: "certificate",
        plain_only.origin.replace("http", "https"): "tls-handshake",
        host({"/robots.txt": b""}).origin: "connection-failed",
        host({"/robots.txt": answer(RULES)[:-5]}).origin: "cut-short",
    }
    found = {origin: fetch_robots(origin, Policy()).retrieval for origin in origins}
    assert {origin: retrieval.fault for origin, retrieval in found.items()} == origins
    assert {retrieval.outcome for retrieval in found.values()} == {"unreachable"}


def test_a_caller_chooses_how_many_redirects_are_followed(host):
    server = host({**{f"/{number}": redirect(f"/{number + 1}") for number in range(11)}, "/11": answer(RULES)})
    ten, eleven = (
        client.fetch(Target(server.origin, start), Policy(), most_bytes=100, most_redirects=10)
        for start in ("/1", "/0")
    )
    assert (ten.body, ten.fault, eleven.fault) == (RULES, None, "too-many-redirects")


def test_a_body_that_is_not_wanted_is_not_waited_for(host):
    server = host({"/a": drip(b"HTTP/1.1 200 OK\r\nContent-Type: video/mp4\r\n\r\n")})
    exchange = client.fetch(Target(server.origin, "/a"), Policy(), most_bytes=10_000, wants_body=lambda _: False)
    assert (exchange.fault, exchange.body, exchange.headers["Content-Type"]) == (None, b"", "video/mp4")


def test_https_checks_the_name_and_dials_the_address_that_was_checked(host, tls, names):
    server = host(RULES.decode(), tls=tls("shop.test"))
    refused = host({}, address="127.0.0.2")
    answers = iter([["127.0.0.2", "127.0.0.1"], ["127.0.0.2"]])
    names["shop.test"] = lambda: next(answers)
    assert fetch_robots(server.origin.replace("127.0.0.1", "shop.test"), Policy()).data == RULES
    assert f"Host: shop.test:{server.server_address[1]}" in server.heads[0]
    assert refused.connections == 0


def test_loopback_is_refused_by_default(host, monkeypatch):
    monkeypatch.delenv("ROBOTS_ALLOW_NETWORKS")
    server = host(RULES.decode())
    with pytest.raises(AddressRefused, match="ROBOTS_ALLOW_NETWORKS"):
        read(server)
    assert server.connections == 0


@pytest.mark.parametrize("spelling", ["127.0.0.2", "2130706434", "0x7f.2", "inside.test"])
def test_a_redirect_to_a_refused_address_sends_no_packet(host, names, spelling):
    names["inside.test"] = lambda: ["127.0.0.2"]
    inside = host(RULES.decode(), address="127.0.0.2")
    with pytest.raises(AddressRefused):
        read(host({"/robots.txt": redirect(inside.origin.replace("127.0.0.2", spelling) + "/robots.txt")}))
    assert inside.connections == 0
