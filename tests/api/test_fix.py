from base64 import b64decode, b64encode
from urllib.parse import urlsplit

import pytest

from tests.support.hosts import answer, redirect
from tests.support.pages import api, as_json, text

BEGIN = "# BEGIN blocked purpose: ai-training"
FAULTY = "User-agent: *\nDisalow: /a/\nDisallow: b/\nSitemap: /s.xml\n"


def test_safe_repairs_leave_the_other_findings_and_the_site_is_not_requested(client, host):
    live = host("User-agent: *\nDisallow: /live/\n")
    found = as_json(api(client, "fix", robots_txt=FAULTY, url=live.origin, repair="safe"))
    assert found["robots_txt"] == f"User-agent: *\nDisallow: /a/\nDisallow: b/\nSitemap: {live.origin}/s.xml\n"
    assert {(it["code"], it["safe"]) for it in found["edits"]} == {
        ("misspelt-field", True),
        ("sitemap-not-absolute", True),
    }
    assert [it["code"] for it in found["findings"]] == ["path-never-matches"]
    assert live.connections == 0


def test_the_bytes_of_other_lines_come_back_with_the_comparison(client):
    data = b"\xef\xbb\xbf# caf\xe9\r\nUser-agent: *\rDisallow: /a/\r\n"
    found = as_json(api(client, "fix", robots_txt_base64=b64encode(data).decode(), block=["ai-training"]))
    assert b64decode(found["robots_txt_base64"]).startswith(data + f"\r\n{BEGIN}\r\n".encode())
    changed = {name for change in found["comparison"]["changes"] for name in change["crawlers"]}
    assert found["comparison"]["complete"] is True
    assert "GPTBot" in changed
    assert "Googlebot" not in changed


@pytest.mark.parametrize("status", [200, 404, 410])
def test_a_live_file_or_its_absence_is_edited(client, host, status):
    live = host("")
    live.routes["/robots.txt"] = answer("# mine\n", status)
    found = as_json(api(client, "fix", url=live.origin, block=["ai-training"]))
    assert found["robots_txt"].startswith(f"# mine\n\n{BEGIN}" if status == 200 else BEGIN)


@pytest.mark.parametrize(
    ("headers", "is_cloudflares"), [({"CF-RAY": "1-LHR"}, True), ({"Server": "cloudflare"}, True), ({}, False)]
)
def test_marked_lines_are_cloudflares_only_if_it_served_them(client, host, headers, is_cloudflares):
    marked = "# BEGIN Cloudflare Managed content\nUser-agent: GPTBot\nDisallow: /\n# END Cloudflare Managed Content\n"
    live = host({"/robots.txt": answer(marked, headers=headers)})
    found = as_json(api(client, "fix", url=live.origin, allow=["ai-training"]))
    assert (found["robots_txt"] == marked) is is_cloudflares
    assert found["notices"][0]["code"] == ("blocked-by-cdn" if is_cloudflares else "own-blocks-removed")


def test_a_switch_that_would_reach_other_crawlers_is_refused_with_the_line_to_fix(client):
    response = api(client, "fix", robots_txt="User agent: *\nDisallow: /a\n", block=["search"])
    assert response.status_code == 422
    assert "line 1" in as_json(response)["message"]


UNSEEN = {
    "refused": answer("no", 403),
    "not acceptable": answer("no", 406),
    "server error": answer("no", 503),
    "loop": redirect("/robots.txt"),
    "web page": answer("<!doctype html><title>Shop</title>"),
    "read in part": answer("#" * 2_200_000),
}


@pytest.mark.parametrize("name", UNSEEN)
def test_a_live_file_that_was_not_seen_whole_gets_no_edit(client, host, name):
    live = host("")
    live.routes["/robots.txt"] = UNSEEN[name]
    response = api(client, "fix", url=live.origin, block=["ai-training"])
    assert (response.status_code, list(as_json(response))) == (422, ["message"])


@pytest.mark.parametrize(
    "body",
    [
        pytest.param({"tidy": True}, id="no file"),
        pytest.param({"robots_txt": "", "repair": "some"}, id="unknown extent"),
        pytest.param({"robots_txt": "", "block": ["ads"], "except": ["GPTBot"]}, id="left out of another purpose"),
        pytest.param({"robots_txt": "", "block": ["ai-training"], "except": ["GTPBot"]}, id="unknown crawler left out"),
        pytest.param({"robots_txt": "", "block": ["ai"]}, id="unknown purpose"),
        pytest.param({"robots_txt": "", "block": ["ads"], "allow": ["ads"]}, id="both ways"),
        pytest.param({"robots_txt": "https://example.com/robots.txt", "tidy": True}, id="an address as the file"),
    ],
)
def test_a_request_that_makes_no_sense_is_a_400(client, body):
    assert api(client, "fix", **body).status_code == 400


def test_a_saved_run_has_a_page_its_json_and_its_file(client):
    found = as_json(api(client, "fix", robots_txt=FAULTY, repair="all", allow=["ads"], save=True))
    page = urlsplit(found["permalink"]).path
    assert found["headline"]["word"] in text(client.get(page))
    assert as_json(client.get(page.rstrip("/") + ".json")) == found
    assert client.get(page + "robots.txt").getvalue() == found["robots_txt"].encode()


def test_a_star_rule_is_copied_by_name(client):
    rules = "User-agent: *\nDisallow: /a/\nDisallow: /b/\n\nUser-agent: bingbot\nDisallow: /x/\n"

    def copy(rule):
        return api(client, "fix", robots_txt=rules, copy_rules=[{"crawler": "bingbot", "rule": rule}])

    found = as_json(copy("/b/"))
    assert found["robots_txt"] == rules + "Disallow: /b/\n"
    assert [edit["code"] for edit in found["edits"]] == ["star-rules-lost"]
    assert copy("/c/").status_code == 422


def test_a_block_names_its_cost_once_and_a_crawler_can_be_left_out(client):
    whole = as_json(api(client, "fix", robots_txt="", block=["ai-training"]))
    assert sum("Gemini" in it["message"] for it in whole["notices"]) == 1
    found = as_json(api(client, "fix", robots_txt="", block=["ai-training"], **{"except": ["google-extended"]}))
    changed = {name for change in found["comparison"]["changes"] for name in change["crawlers"]}
    assert "GPTBot" in changed
    assert "Google-Extended" not in changed
    assert [it["code"] for it in found["edits"]] == ["block:ai-training"]
