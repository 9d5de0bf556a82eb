"""The main form and its result page."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tester.engine.crawlers.table import CRAWLERS
from tester.models import Result
from tester.results import permalinks
from tests.support.hosts import answer, redirect
from tests.support.pages import as_json, dom, notices, press, text

FILE = "User-agent: *\nDisallow: /cart/\nAllow: /c\nCrawl-delay: 5\n\nUser-agent: Googlebot\nDisallow: /drafts/\n"


def run(client, url, crawler="Googlebot", **fields):
    response = client.post("/", {"url": url, "crawler": crawler, **fields})
    assert response.status_code == 303, text(response)
    return response["Location"], client.get(response["Location"])


def test_neither_a_get_nor_a_given_file_causes_a_request(client, host):
    server = host(FILE)
    form = dom(client.get("/", {"url": server.origin, "crawler": "My Bot"}))
    assert form.css_first("#url").attributes["value"] == server.origin
    assert text(client.get("/", {"crawler": "gptbot"}), "option[selected]") == "GPTBot"
    assert form.css_first("option[selected]").text() == "My Bot"
    run(client, server.origin, robots_txt="#")
    run(client, server.origin, robots_file=SimpleUploadedFile("robots.txt", b""))
    assert server.connections == 0


def test_pasted_and_uploaded_bytes_are_kept(client):
    link, _ = run(client, "/a", robots_txt="\r\n\r\nUser-agent: *\r\nDisallow: /a\0\u2028")
    assert client.get(link + "robots.txt").getvalue() == "\n\nUser-agent: *\nDisallow: /a\0\u2028".encode()
    data = b"\xef\xbb\xbfUser-agent: *\r\nDisallow: /th\xe9"
    link, page = run(client, "/a", robots_file=SimpleUploadedFile("robots.txt", data))
    assert client.get(link + "robots.txt").getvalue() == data
    assert text(page, "#file .unseen") == "U+FEFF 0xE9"


def test_an_error_keeps_what_was_typed_and_uploaded(client):
    page = client.post(
        "/", {"url": "ftp://a.test/", "crawler": "(other)", "other_crawler": "X", "robots_txt": "\n" + FILE}
    )
    assert (page.status_code, text(page, "#url-error")) == (400, "Only http and https URLs can be tested.")
    assert dom(page).css_first("textarea").text() == "\n" + FILE
    assert dom(page).css_first("#other_crawler").attributes["value"] == "X"
    page = client.post("/", {"url": "", "robots_file": SimpleUploadedFile("my robots.txt", FILE.encode())})
    kept = dom(page).css_first("[name=robots_file_kept][checked]").attributes["value"]
    assert text(run(client, "/drafts/", robots_file_kept=kept)[1], ".word") == "Blocked"


@pytest.mark.parametrize(
    ("fields", "status", "phrase"),
    [
        ({"url": "/a"}, 400, "A path alone names no site"),
        ({"url": "/a", "robots_txt": "#" * (2 * 1024 * 1024 + 1)}, 413, "larger than 2 MiB"),
        ({"url": "/a", "robots_file_kept": "!"}, 400, "Choose it again"),
        ({"url": "/a", "same_as": "gone\0"}, 404, "has been deleted"),
        ({"url": "/a", "crawler": "a, b", "robots_txt": "#"}, 400, "one crawler at a time"),
    ],
    ids=["bare path", "too large", "broken upload", "deleted result", "two crawlers"],
)
def test_a_refusal_has_its_status_and_its_cause(client, fields, status, phrase):
    page = client.post("/", fields)
    assert page.status_code == status
    assert phrase in text(page, "#problems")


def test_a_private_address_is_an_error_and_no_verdict(client, host):
    server = host(FILE, address="127.0.0.2")
    assert "ROBOTS_ALLOW_NETWORKS" in text(client.post("/", {"url": server.origin}), "#problems")
    assert (server.connections, Result.objects.count()) == (0, 0)


def test_credentials_are_neither_sent_nor_stored(client, host):
    server = host(FILE)
    link, _ = run(client, server.origin.replace("//", "//admin:hunter2@") + "/a")
    assert "Authorization" not in server.heads[0]
    stored = repr(permalinks.evidence_of(permalinks.find(link.split("/")[2])))
    assert server.origin in stored
    assert "hunter2" not in stored


def test_a_huge_file_shows_the_parts_that_matter(client):
    rules = "".join(f"Disallow: /section-{number}/\n" for number in range(30_000))
    link, page = run(client, "/section-9000/a", robots_txt="User-agent: *\n" + rules)
    assert dom(page).css_first("#L9002.decides")
    assert len(dom(page).css(".listing > div")) < 100
    assert "The file is larger than 500 KiB" in text(page, ".findings")
    assert client.get(link + "robots.txt").getvalue().endswith(b"/section-29999/\n")


def test_the_page_lays_out_the_report_and_the_json_has_it_too(client, host):
    server = host({"/robots.txt": redirect("/r.txt"), "/r.txt": answer(FILE + "Sitemap: https://a.test/s.xml")})
    link, page = run(client, f" {server.origin}/x/../cart/thé#top", "bingbot")
    report = as_json(client.get(link[:-1] + ".json"))
    assert text(page, "h1") == report["headline"]["sentence"] == "bingbot may not fetch this URL."
    assert notices(page) == [notice["code"] for notice in report["notices"]]
    assert [match["line"] for match in report["explanation"]["matches"]] == [2, 3]
    assert text(page, ".excerpt .decides code") == text(page, "#L2.decides code") == "Disallow: /cart/"
    assert (text(page, ".marked .literal"), text(page, "#file .facts .tag")) == ("/cart/", "301 200")
    assert dom(page).css_first(".sitemaps a").attributes["href"] == "https://a.test/s.xml"
    assert len(dom(page).css(".purpose tbody tr")) == len(CRAWLERS)
    assert "Blocked: bingbot" in dom(page).css_first("[property='og:title']").attributes["content"]
    assert server.paths == ["/robots.txt", "/r.txt"]


def test_another_url_uses_the_same_pasted_file(client):
    _, page = run(client, "example.com/a", robots_txt=FILE)
    tried = press(client, page, "Test", url="/drafts/1")
    assert (text(tried, ".word"), text(tried, ".subject")) == ("Blocked", "https://example.com/drafts/1")


def test_another_url_on_an_old_link_does_not_pass_the_stored_file_off_as_live(client, host):
    server = host(FILE)
    link, page = run(client, server.origin)
    server.routes["/robots.txt"] = answer("")
    run(client, server.origin, again="1")
    assert text(press(client, page, "Test", url="/drafts/1"), ".word") == "Allowed"
    assert text(run(client, server.origin + "/drafts/1", same_as=link.split("/")[2])[1], ".word") == "Allowed"


def test_reading_again_keeps_what_was_typed_and_says_when_the_wait_applied(client, host):
    server = host(FILE)
    _, page = run(client, server.origin)
    server.routes["/robots.txt"] = answer("User-agent: GPTBot\nDisallow: /new")
    fresh = press(client, page, "Read the live file again", url="/new", crawler="GPTBot")
    assert (text(fresh, "h1"), text(fresh, ".subject")) == ("GPTBot may not fetch this URL.", server.origin + "/new")
    assert notices(fresh, ".freshness") == ["live-copy"]
    assert notices(press(client, fresh, "Read the live file again"), ".freshness") == ["live-copy", "read-again-wait"]
    assert len(server.paths) == 2


@pytest.mark.parametrize(
    ("response", "is_offered"),
    [(answer(status=410), True), (answer(status=406), False), (redirect("/robots.txt"), False)],
    ids=["gone", "rejected", "loop"],
)
def test_a_new_file_is_offered_only_where_there_is_none(client, host, response, is_offered):
    _, page = run(client, host({"/robots.txt": response}).origin + "/a")
    assert bool(dom(page).css("#change, main a[href^='/editor/?from']")) is is_offered


def test_an_address_pasted_as_the_file_is_refused(client):
    page = client.post("/", {"url": "/a", "robots_txt": "https://example.com/robots.txt\n"})
    assert page.status_code == 400
    assert dom(page).css("#robots_txt-error")


def test_a_repeated_sitemap_is_offered_once(client):
    _, page = run(client, "/a", robots_txt="Sitemap: https://a.test/map.xml\n" * 3 + "Sitemap: /map.xml")
    assert [len(dom(page).css(f".sitemaps {tag}")) for tag in ("li", "button")] == [2, 1]


def test_a_file_without_a_url_is_kept_and_a_path_is_asked_for(client):
    page = client.post("/", {"url": " ", "robots_txt": FILE})
    assert "a path" in text(page, "#url-error")
    assert text(page, "#robots_txt") == " ".join(FILE.split())


def test_a_single_line_is_shown_and_not_announced(client):
    file = "User-agent: *\n" + "".join(f"Disallow: /{letter}\n" for letter in "abcdefg")
    result = client.post("/", {"url": "/e", "robots_txt": file}, follow=True)
    assert "Disallow: /a" in text(result, ".excerpt")
    assert "Not shown" not in text(result, ".excerpt")
