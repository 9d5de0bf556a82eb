"""Passing tests alone do not make a draft fit to publish."""

import pytest

from tests.support.editor import RULES, check_live, half_a_minute_passes, id_of, press, start, tone
from tests.support.hosts import answer
from tests.support.pages import dom, notices, text

CLOSED = "User-agent: *\nDisallow: /\n"
CDN = "# BEGIN Cloudflare Managed content\nUser-agent: GPTBot\nDisallow: /\n# END Cloudflare Managed Content\n"


@pytest.mark.parametrize(
    ("before", "after", "tests", "codes"),
    [
        pytest.param(RULES, CLOSED, "blocked /", [], id="closed on purpose"),
        pytest.param(CLOSED, CLOSED + "# x", "blocked /cart/", [], id="closed from the start"),
        pytest.param(RULES, RULES + "Disallow: /caf\ufffd", "allowed /", ["letters-lost"], id="a lost letter"),
    ],
)
def test_a_doubt_keeps_passing_tests_from_green(client, before, after, tests, codes):
    page = press(client, start(client, before, tests=tests), "check", robots_txt=after)
    saved = press(client, page, "save", shares_start="yes")
    for shown in (page, saved):
        assert (text(shown, "h1"), notices(shown), tone(shown)) == (
            "1 of 1 tests pass",
            codes,
            "unsure" if codes else "good",
        )
    assert not (codes and dom(saved).css("[data-step=publish]"))


@pytest.mark.parametrize(
    ("data", "expected"),
    [(RULES, "neutral"), ("\ufeff" + RULES, "unsure"), (CLOSED, "bad")],
    ids=["sound", "a warning", "an error"],
)
def test_without_tests_the_colour_follows_the_findings(client, data, expected):
    assert tone(start(client, data)) == expected


def behind_cloudflare(client, host):
    live = host({"/robots.txt": answer(CDN + RULES, headers={"Server": "cloudflare"})})
    return client.post("/editor/", {"site": live.origin, "tests": "allowed /"})


def test_removing_the_lines_of_the_cdn_is_doubted(client, host):
    page = press(client, behind_cloudflare(client, host), "check", robots_txt=RULES)
    for shown in (page, press(client, page, "save")):
        assert "cdn-lines-edited" in notices(shown)
        assert tone(shown) == "unsure"


def test_a_pasted_file_keeps_the_lines_between_the_markers(client):
    page = start(client, CDN + RULES)
    saved = press(client, page, "save")
    assert press(client, page, "download").text == CDN + RULES
    assert client.get(f"/r/{id_of(saved)}/own/robots.txt").getvalue().decode() == CDN + RULES


def test_the_file_to_publish_has_no_lines_of_the_cdn(client, host):
    page = press(client, behind_cloudflare(client, host), "check")
    assert press(client, page, "download").content == RULES.encode()
    saved = press(client, page, "save")
    link = dom(saved).css_first(".verdict a.button").attributes["href"]
    assert (client.get(link).getvalue().decode(), dom(saved).css_first("#draft").text()) == (RULES, RULES)


def test_a_file_that_a_copy_would_damage_is_only_downloaded(client):
    pages = [press(client, start(client, RULES.encode() + end), "save") for end in (b"", b"Disallow: /caf\xe9")]
    assert [len(dom(page).css("[data-copy=draft]")) for page in pages] == [1, 0]


def test_a_tidied_draft_is_not_called_published_while_the_old_file_is_served(client, host):
    untidy = RULES + "Disallow: /admin/\n"
    saved = press(client, client.post("/editor/", {"site": host(untidy).origin}), "save", robots_txt=RULES)
    half_a_minute_passes()
    assert tone(check_live(client, saved)) == "unsure"


def test_without_tests_a_risky_change_colours_the_headline(client):
    assert tone(press(client, start(client), "check", robots_txt=RULES + "Disallow: /p")) == "bad"


def test_a_web_page_in_place_of_the_rules_is_an_error(client):
    page = press(client, start(client, tests="allowed /"), "check", robots_txt="<!doctype html><html>")
    assert (notices(page), tone(page)) == (["file-not-readable"], "bad")


def test_an_offered_edit_names_its_danger_before_it_is_taken(client):
    page = press(client, start(client), "show block:search")
    assert [node.attributes["data-danger"] for node in dom(page).css("#proposal [data-danger]")] == ["loses-site"]
    assert text(page, "#proposal .summary").startswith("Googlebot, bingbot and")


def test_a_danger_is_named_in_the_editor_and_on_the_saved_page(client):
    page = press(client, start(client, tests="allowed /"), "check", robots_txt=CLOSED + "Allow: /$")
    for shown in (page, press(client, page, "save", shares_start="yes")):
        assert (tone(shown), dom(shown).css_first("[data-danger]").attributes["data-danger"]) == ("bad", "loses-most")


def test_a_live_utf16_file_is_named_once_and_its_repair_can_be_read(client, host):
    page = client.post("/editor/", {"site": host({"/robots.txt": answer(RULES.encode("utf-16"))}).origin})
    assert notices(page).count("file-not-readable") == 1
    removed = dom(press(client, page, "show repair:")).css(".removed code")
    assert "Disallow: /print" in [node.text() for node in removed]
