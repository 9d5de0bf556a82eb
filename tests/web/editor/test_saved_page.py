"""The page of a saved draft, and its check of the live file."""

import pytest

from tests.support.editor import RULES, draft_of, fields_of, press, start
from tests.support.hosts import answer
from tests.support.pages import as_json, dom, text


def test_a_saved_drafts_lists_of_crawlers_are_numbered_without_gaps(client):
    start = client.post("/editor/", {"robots_txt": "User-agent: *\nDisallow: /a\n"})
    many = "".join(f"User-agent: Bot{letter}\n" for letter in "ABCDEFGHIJKL")
    draft = f"User-agent: GPTBot\nDisallow: /\n\n{many}Disallow: /b\n\nUser-agent: *\nDisallow: /c\n"
    saved = press(client, start, "save", robots_txt=draft, shares_start="yes")
    numbers = [node.text().split(":")[0] for node in dom(saved).css("details.audience summary")]
    assert numbers[1:]
    assert numbers == [f"List {place + 1}" for place in range(len(numbers))]


EDITED = RULES + "Disallow: /cart/\n"
PUBLISHED = {
    "the draft": (answer(EDITED), True, "good"),
    "the same rules in other words": (answer("# served\r\n" + EDITED.replace("\n", "\r\n")), True, "good"),
    "the old file": (answer(RULES), False, "bad"),
    "one rule more": (answer(EDITED + "Disallow: /x"), False, "bad"),
    "a new Sitemap line": (answer(EDITED + "Sitemap: https://example.com/s.xml"), False, "bad"),
    "no file": (answer(status=404), False, "bad"),
    "refused": (answer(status=403), None, "unknown"),
    "down": (answer(status=503), None, "unknown"),
}


@pytest.mark.parametrize("case", PUBLISHED)
def test_a_saved_draft_says_whether_the_live_file_behaves_like_it(client, host, case):
    response, is_alike, tone = PUBLISHED[case]
    live = host({"/robots.txt": response})
    saved = press(client, start(client, tests="blocked /cart/"), "save", robots_txt=EDITED)
    result_id = saved.redirect_chain[-1][0].split("/")[2]
    checked = client.post("/editor/", {"from": result_id, "action": "check-live", "site": live.origin}, follow=True)
    found = as_json(client.get(checked.redirect_chain[-1][0].removesuffix("/") + ".json"))
    assert (found["live"]["behaves_like_draft"], found["headline"]["tone"]) == (is_alike, tone)
    assert text(saved, ".verdict .primary") == "Download robots.txt"
    assert text(checked, ".verdict .primary") == ("" if is_alike else "Check the live file again")


def test_anyone_can_download_a_saved_draft_and_go_on_editing(client):
    page = start(client, tests="blocked /cart/")
    saved = press(client, page, "save", robots_txt=EDITED, crawlers="search", shares_start="yes")
    link = saved.redirect_chain[-1][0]
    client.cookies.clear()
    assert text(saved, "h1") == "1 of 1 tests pass"
    assert "Disallow: /cart/" in text(saved, "#changes")
    assert client.get(link + "robots.txt").getvalue() == EDITED.encode()
    page = client.get("/editor/", {"from": link.split("/")[2]})
    assert (text(page, "h1"), fields_of(page)["crawlers"]) == ("1 of 1 tests pass", "search")
    assert draft_of(client, press(client, page, "reset")) == RULES.encode()


@pytest.mark.parametrize(
    ("crawlers", "kept"),
    [("Googlebot, bingbot", "# Ours\nblocked /admin/\n"), ("GPTBot", "blocked  /admin/  GPTBot\n")],
)
def test_the_tests_download_with_their_crawlers_from_the_editor_and_the_saved_page(client, crawlers, kept):
    page = press(client, start(client), "check", tests="# Ours\r\nblocked /admin/", crawlers=crawlers)
    assert press(client, page, "export-tests").content.decode() == kept
    link = dom(press(client, page, "save")).css_first("[aria-labelledby=tests-heading] a")
    assert client.get(link.attributes["href"]).getvalue().decode() == kept
