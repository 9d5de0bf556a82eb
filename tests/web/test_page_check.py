import pytest

from tester.results import permalinks
from tests.support.hosts import answer, redirect
from tests.support.pages import api, as_json, dom, notices, press, text, values
from tests.support.web_pages import NOINDEX, cases, page

CLOSED = answer("User-agent: *\nDisallow: /b")


def submit(client, server):
    return client.post("/indexability/", {"url": server.origin + "/a"}, follow=True)


@cases(
    ("routes", "word"),
    indexable=({"/a": page("<link rel=canonical href=/a>")}, "Indexable"),
    canonicalised=({"/a": page("<link rel=canonical href=/b>")}, "Points elsewhere"),
    refresh=({"/a": page(headers=[("Refresh", "0;url=/b")])}, "Redirected"),
    missing=({}, "Error"),
    kept_out=({"/robots.txt": answer("User-agent: DeepSpider\nDisallow: /")}, "Not read"),
    unreachable=({"/robots.txt": answer(status=500)}, "Unreachable"),
    challenged=({"/robots.txt": answer(headers={"cf-mitigated": "challenge"})}, "Not known"),
)
def test_each_verdict_has_a_page_with_a_next_step(client, host, routes, word):
    result = submit(client, host(routes))
    assert (text(result, ".word"), len(dom(result).css("[data-step]"))) == (word, 1)


def test_the_json_keeps_its_fields(client, host):
    end = host({"/robots.txt": CLOSED, "/b": page(NOINDEX + "<link rel=canonical href=/b>")})
    found = as_json(api(client, "indexability", url=host({"/a": redirect(end.origin + "/b")}).origin + "/a"))
    assert (found["verdict"], found["blocked_hop"]["url"]) == ("redirected", end.origin + "/b")
    assert [(it["code"], it["severity"]) for it in found["findings"]] == [
        ("noindex-hidden", "error"),
        ("redirect-blocked", "error"),
    ]
    assert [(hop["status"], hop["robots_verdict"], hop["robots_line"]) for hop in found["hops"]] == [
        (301, "allowed", None),
        (200, "blocked", 2),
    ]
    assert (found["directives"][0]["effect"], found["canonicals"][0]["url"]) == ("noindex", end.origin + "/b")


def test_after_a_redirect_the_robots_result_and_the_edit_are_about_the_blocked_hop(client, host):
    end = host({"/robots.txt": CLOSED, "/b": page()})
    result = submit(client, host({"/a": redirect(end.origin + "/b")}))
    robots_result = press(client, result, "See the robots.txt result")
    assert (text(robots_result, ".word"), text(robots_result, ".subject")) == ("Blocked", end.origin + "/b")
    editor = client.get(dom(result).css_first("[data-step=unblock-redirect] a").attributes["href"])
    assert text(editor, "textarea[name=robots_txt]") == "User-agent: * Disallow: /b"
    assert text(editor, "textarea[name=tests]") == "allowed /b Googlebot"


def test_blocked_resources_open_their_own_hosts_file_in_the_editor(client, host):
    cdn = host({"/robots.txt": CLOSED})
    result = submit(client, host({"/a": page(f"<link rel=stylesheet href={cdn.origin}/b.css>")}))
    assert cdn.origin + "/b.css" in text(result, "[data-finding=resource-blocked]")
    editor = press(client, result, "Allow them in the editor")
    assert text(editor, "textarea[name=robots_txt]") == "User-agent: * Disallow: /b"
    assert text(editor, "textarea[name=tests]") == "allowed /b.css Googlebot"


def test_requesting_the_page_again_reads_every_robots_txt_again(client, host):
    cdn = host({"/robots.txt": CLOSED})
    site = host({"/a": page(f"<link rel=stylesheet href={cdn.origin}/b.css>")})
    result = submit(client, site)
    cdn.routes["/robots.txt"] = answer("")
    again = press(client, result, "Request the page again")
    assert (text(result, ".word"), text(again, ".word")) == ("Indexable, but", "Indexable")
    assert (site.paths, notices(again, ".freshness")) == (["/robots.txt", "/a"] * 2, ["live-copy"])


def test_the_pages_own_text_stays_text(client, host):
    hostile = "<meta name=robots content='<b id=planted>'><title>404 | &lt;b id=planted> {0}</title>"
    result = submit(client, host({"/a": page(hostile)}))
    assert (text(result).count("<b id=planted>"), dom(result).css("#planted")) == (2, [])


def test_the_permalink_stores_the_signals_and_not_the_page(client, host):
    server = host({"/a": page(NOINDEX, "members-only text")})
    assert "this requests the page itself" in text(client.get("/indexability/", {"url": server.origin}))
    assert server.connections == 0
    result = submit(client, server)
    assert text(result, ".word") == "Kept out of search"
    stored = repr(permalinks.evidence_of(permalinks.find(result.request["PATH_INFO"].split("/")[2])))
    assert "noindex" in stored
    assert "members-only" not in stored


@pytest.mark.parametrize("rule", ["/sale", "/other"])
def test_every_obstacle_of_a_page_is_a_step(client, host, rule):
    head = '<link rel="canonical" href="/pricing"><link rel="stylesheet" href="/assets/a.css">'
    rules = answer(f"User-agent: *\nDisallow: /assets/\nDisallow: {rule}\n")
    site = host({"/robots.txt": rules, "/sale": page(head, headers=[("X-Robots-Tag", "noindex")])}).origin
    result = client.post("/indexability/", {"url": site + "/sale"}, follow=True)
    first = "hidden-noindex" if rule == "/sale" else "remove-noindex"
    assert values(result, "data-step") == [first, "own-canonical", "unblock-resources"]
    assert "warning The canonical is another URL" in text(result)
