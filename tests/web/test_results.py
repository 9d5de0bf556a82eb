"""What holds for a stored result of any kind: who may delete it, and what its link gives away."""

import gzip

import pytest
from django.test import Client
from msgspec.structs import replace

from tester.fetching.source import Source
from tester.jobs.url_test.job import JOB
from tester.jobs.url_test.request import UrlTestRequest
from tester.models import Result
from tester.results import permalinks
from tests.support.jobs import evidence_of
from tests.support.pages import dom, press, text

FILE = "User-agent: *\nDisallow: /cart/\n"


def make(client, url="/a"):
    return client.post("/", {"url": url, "robots_txt": FILE})["Location"]


def test_only_the_browser_that_made_a_result_can_delete_it(client):
    first, second, stranger = make(client), make(client, "/b"), Client()
    page = client.get(first)
    assert (page["X-Robots-Tag"], page["Referrer-Policy"]) == ("noindex", "same-origin")
    assert "Delete this result" in text(page, ".colophon")
    assert "Delete this result" not in text(stranger.get(first), ".colophon")
    assert stranger.post(first + "delete/").status_code == 403
    assert client.post(first + "delete/").status_code == 303
    assert (stranger.get(first).status_code, Result.objects.count()) == (404, 1)
    client.post(second + "delete/")
    assert Result.objects.count() == 0


def test_two_first_requests_at_once_can_both_be_deleted(client):
    tabs = Client(), Client()
    links = [make(tab) for tab in tabs]
    for tab in tabs:
        client.cookies.update(tab.cookies)
    assert [client.post(link + "delete/").status_code for link in links] == [303, 303]
    assert [client.get(link).status_code for link in links] == [404, 404]


def test_a_double_click_on_delete_ends_on_the_same_page(client):
    link = make(client)
    assert [client.post(link + "delete/")["Location"] for _ in range(2)] == ["/deleted/"] * 2


def test_a_cached_page_gives_each_visitor_a_working_token_of_their_own(client):
    link = make(client)
    for visitor in (Client(enforce_csrf_checks=True), Client(enforce_csrf_checks=True)):
        page = visitor.get(link)
        assert visitor.post("/", {"url": "/b", "robots_txt": FILE}).status_code == 403
        assert press(visitor, page, "Test").status_code == 200


def test_an_earlier_draft_is_for_the_owner_alone(client):
    test = evidence_of(JOB, UrlTestRequest(urls=["/a"], crawlers=["Googlebot"], draft=FILE.encode()))
    test = replace(test, earlier_draft=Source(FILE.encode() + b"Disallow: /merger\n"))
    result_id = permalinks.save(JOB, test, client="", owner=permalinks.owner_hash("mine")).id
    link, stranger = f"/r/{result_id}/", Client()
    assert stranger.post(link + "compare/original/").status_code == 404
    for path in (link, link[:-1] + ".json", link + "results.csv", link + "robots.txt", link + "original/robots.txt"):
        assert b"merger" not in stranger.get(path).getvalue()
    for form in ("/", "/compare/", "/bulk/", "/editor/"):
        assert b"merger" not in stranger.get(form, {"edit": result_id, "from": result_id}).content
    assert not dom(stranger.get(link)).css("form[action$='original/']")
    client.cookies["owner"] = "mine"
    assert "/merger" in text(press(client, client.get(link), "What else does this change?"))


def test_a_compressed_page_is_the_same_page_for_each_visitor(client):
    link = make(client, "https://example.com/é")
    for visitor in (client, Client(), Client()):
        compressed = visitor.get(link, headers={"Accept-Encoding": "br, gzip"})
        assert compressed["Content-Encoding"] == "gzip"
        assert gzip.decompress(compressed.content) == visitor.get(link).content
        assert visitor.get(link).text.count(visitor.cookies["csrftoken"].value) >= 2


@pytest.mark.parametrize("action", ["again/", "delete/", "resume/", "compare/live/", "compare/original/"])
def test_opening_the_address_of_a_button_gives_a_page(client, action):
    page = client.get(make(client) + action)
    assert (page.status_code, page["Allow"], text(page, ".status")) == (405, "POST", "Error 405")
