"""Which file a draft starts from, and what a saved link tells of it."""

import msgspec
import pytest
from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.jobs.draft.report import build_report
from tester.results import permalinks
from tester.web.editor.history import History
from tests.support.editor import (
    RULES,
    check_live,
    draft_of,
    fields_of,
    id_of,
    press,
    publish,
    start,
    tone,
)
from tests.support.hosts import answer
from tests.support.pages import dom, notices, text

MINE = RULES + "Disallow: /cart/\n"
THEIRS = RULES + "Disallow: /theirs/\n"
PRIVATE = RULES + "Disallow: /merger-plans/\nDisalow: /merger-plans-2/\nSitemap: https://merger.example/s.xml\n"


def edit_live(client, live, draft=MINE):
    return press(client, client.post("/editor/", {"site": live.origin}), "check", robots_txt=draft)


def open_result(client, response, **link):
    return client.get("/editor/", {"from": response.url.split("/")[2], **link})


def draft_behind_warning(client, page):
    held = press(client, page, "download")
    for shown in (page, held, press(client, page, "save")):
        assert "live-file-changed" in notices(shown)
    return press(client, held, "download anyway").content.decode()


def changed_lines(page, part="#changes"):
    return [
        (row.attributes["class"].split()[1], row.css_first("code").text())
        for row in dom(page).css(f"{part} .edit:not(.same)")
    ]


@pytest.mark.parametrize(("path", "field"), [("/", "url"), ("/audit/", "sites"), ("/indexability/", "url")])
def test_a_result_opens_on_todays_file_and_not_on_its_own_or_a_cached_copy(client, host, path, field):
    live = host(RULES)
    result = client.post(path, {field: live.origin})
    publish(live, THEIRS)
    page = open_result(client, result, take="block:ai-training")
    assert (draft_of(client, page).decode(), changed_lines(page)) == (THEIRS, [])
    assert {"todays-file-taken", "live-copy"} <= set(notices(page))
    assert draft_of(client, press(client, page, "take block")).decode().startswith(THEIRS)
    assert draft_behind_warning(client, press(client, page, "undo")) == RULES


def test_the_start_form_does_not_take_a_cached_copy(client, host):
    live = host(RULES)
    client.post("/", {"url": live.origin})
    publish(live, THEIRS)
    assert draft_of(client, client.post("/editor/", {"site": live.origin})).decode() == THEIRS


def test_if_the_site_is_down_the_stored_copy_opens_with_a_doubt(client, host):
    live = host(RULES)
    result = client.post("/", {"url": live.origin})
    publish(live, "", status=503)
    page = open_result(client, result, tests="allowed /")
    assert "live-file-unread" in notices(page)
    assert tone(page) == "unsure"
    held = press(client, page, "download")
    assert press(client, held, "download anyway").content == RULES.encode()


def test_a_download_waits_for_a_word_about_a_changed_live_file(client, host):
    live = host(RULES)
    page = edit_live(client, live)
    publish(live, THEIRS)
    held = press(client, page, "download")
    assert changed_lines(held, "#live-changes") == [("added", "Disallow: /theirs/")]
    assert changed_lines(held) == [("removed", "Disallow: /theirs/"), ("added", "Disallow: /cart/")]
    assert "live-file-changed" in notices(press(client, held, "check"))
    assert press(client, held, "download anyway").content == MINE.encode()
    assert draft_of(client, press(client, held, "keep-draft")) == MINE.encode()
    again = press(client, held, "start-again")
    assert draft_of(client, again) == THEIRS.encode()
    assert draft_behind_warning(client, press(client, again, "undo")) == MINE


@pytest.mark.parametrize("served", [RULES, "# made at 12:01\n" + RULES, MINE], ids=["same", "comment", "published"])
def test_a_live_file_that_the_draft_undoes_nothing_of_holds_no_download_back(client, host, served):
    live = host(RULES)
    page = edit_live(client, live)
    publish(live, served)
    assert draft_of(client, page) == MINE.encode()


def test_reading_again_keeps_what_was_typed(client, host):
    live = host(RULES)
    page = client.post("/editor/", {"site": live.origin})
    publish(live, THEIRS)
    page = press(client, page, "read-again", robots_txt=MINE)
    assert fields_of(page)["robots_txt"].splitlines() == MINE.splitlines()
    assert "live-file-changed" in notices(page)
    assert "read-again-wait" in notices(press(client, page, "read-again"))


def test_a_saved_link_says_that_the_live_file_changed_and_what_publishing_undoes(client, host):
    live = host(RULES)
    page = edit_live(client, live)
    publish(live, THEIRS)
    saved = press(client, page, "save", tests="blocked /cart/")
    assert "live-file-changed" in notices(saved)
    assert (tone(saved), dom(saved).css("[data-step=publish]")) == ("unsure", [])
    assert ("removed", "Disallow: /theirs/") in changed_lines(saved)
    publish(live, MINE)
    assert tone(check_live(client, saved)) == "good"


def test_a_change_after_saving_shows_in_the_check_and_in_the_editor(client, host):
    live = host(RULES)
    saved = press(client, edit_live(client, live), "save")
    publish(live, THEIRS)
    assert "has changed since this draft" in text(check_live(client, saved), ".verdict")
    page = client.get("/editor/", {"from": id_of(saved)})
    assert "live-file-changed" in notices(page)
    assert "/cart/" in fields_of(page)["robots_txt"]


def test_a_check_soon_after_another_waits_for_a_new_copy(client, host):
    live = host(RULES)
    saved = press(client, start(client, site=live.origin), "save", robots_txt=MINE, shares_start="yes")
    assert text(check_live(client, saved), ".word") == "Not published yet"
    live.routes["/robots.txt"] = answer(MINE)
    assert text(check_live(client, saved), ".word") == "Published"


def test_a_copy_from_before_the_check_proves_no_failure(client, host):
    draft = permalinks.evidence_of(permalinks.find(id_of(press(client, edit_live(client, host(RULES)), "save"))))
    copy = replace(draft.served, retrieval=replace(draft.served.retrieval, cached=True))
    report = build_report(replace(draft, live=copy), Budget(10))
    assert (report.headline.word, report.live.behaves_like_draft, report.next_steps) == ("Too soon to tell", None, [])


def test_a_pasted_file_makes_no_request_until_it_is_compared_with_the_live_one(client, host):
    live = host(THEIRS)
    page = start(client, MINE, site=live.origin)
    press(client, page, "download")
    press(client, page, "save")
    assert live.paths == []
    assert changed_lines(press(client, page, "read-again"))[0] == ("removed", "Disallow: /theirs/")


def test_editing_the_new_file_of_a_comparison_keeps_the_old_one_its_warnings_and_the_urls(client, host):
    live, new = host(RULES), RULES + "Disallow: /p\n"
    result = client.post("/compare/", {"url": live.origin, "new": new, "urls": "/products/red-hat"})
    page = open_result(client, result)
    assert draft_of(client, page).decode() == new
    for shown in (page, press(client, page, "check"), press(client, page, "save")):
        assert changed_lines(shown) == [("added", "Disallow: /p")]
        assert "/products/red-hat" in text(shown, "#changes")
        assert dom(shown).css("[data-danger]")


def test_a_link_describes_publishing_where_the_new_file_of_a_comparison_is_the_live_one(client, host):
    result = client.post("/compare/", {"old": PRIVATE, "new_url": host(RULES).origin})
    page = open_result(client, result)
    assert "merger" in text(page, "#changes")
    saved = press(client, page, "save", robots_txt=MINE)
    assert (changed_lines(saved), holders_of_the_secret(client, saved)) == ([("added", "Disallow: /cart/")], [])


def test_a_draft_that_was_tested_against_the_live_file_starts_from_that(client, host):
    result = client.post("/bulk/", {"urls": "/cart/", "site": host(RULES).origin, "robots_txt": MINE, "compare": "on"})
    assert changed_lines(open_result(client, result)) == [("added", "Disallow: /cart/")]


def holders_of_the_secret(client, saved):
    result_id = id_of(saved)
    editor = client.get("/editor/", {"from": result_id})
    addresses = [f"/r/{result_id}{end}" for end in ("/", ".json", "/robots.txt", "/old/robots.txt", "/own/robots.txt")]
    contents = {address: client.get(address).getvalue() for address in addresses}
    contents["stored"] = msgspec.msgpack.encode(permalinks.evidence_of(permalinks.find(result_id)))
    contents["editor"] = editor.content
    contents["history"] = repr(History.unpack(fields_of(editor)["history"])).encode()
    return [name for name, content in contents.items() if b"merger" in content]


@pytest.mark.parametrize("way", ["upload", "comparison", "test"])
def test_a_pasted_starting_file_is_nowhere_in_a_saved_link(client, host, way):
    site = host(RULES).origin
    page = {
        "upload": lambda: start(client, PRIVATE, site=site),
        "comparison": lambda: open_result(client, client.post("/compare/", {"old": PRIVATE, "new": PRIVATE + "#"})),
        "test": lambda: open_result(client, client.post("/", {"url": site, "robots_txt": PRIVATE})),
    }[way]()
    assert dom(page).css(".status-bar [name=shares_start]:not([checked])")
    page = press(client, press(client, page, "show block:ai-training", robots_txt=RULES), "take block")
    saved = press(client, page, "save")
    assert holders_of_the_secret(client, saved) == []
    assert holders_of_the_secret(client, check_live(client, saved, site=site)) == []
    shared = press(client, page, "save", shares_start="yes")
    assert "stored" in holders_of_the_secret(client, shared)
    resaved = press(client, client.get("/editor/", {"from": id_of(shared)}), "save")
    assert holders_of_the_secret(client, resaved) == []


def test_the_file_of_another_site_is_not_taken_for_public(client, host):
    page = press(client, edit_live(client, host(PRIVATE)), "check", site=host(RULES).origin)
    assert dom(page).css("[name=shares_start]")
    assert holders_of_the_secret(client, press(client, page, "save")) == []


def test_a_live_starting_file_is_in_the_link_unasked(client, host):
    page = edit_live(client, host(RULES))
    assert dom(page).css("[name=shares_start]") == []
    assert changed_lines(press(client, page, "save")) == [("added", "Disallow: /cart/")]


@pytest.mark.parametrize(
    ("added", "is_sound"), [("Disallow: /cart/\n", True), ("Disallow: /cart/\nDisallow: /p\n", False)]
)
def test_leaving_the_starting_file_out_does_not_make_a_risky_edit_green(client, added, is_sound):
    saved = press(client, start(client, tests="blocked /cart/"), "save", robots_txt=RULES + added)
    assert (tone(saved) == "good", bool(dom(saved).css("[data-step=publish]"))) == (is_sound, is_sound)


def test_leaving_the_starting_file_out_does_not_blame_the_edit_for_an_old_error(client):
    faulty = RULES + "Disallow: private/\n"
    saved = press(client, start(client, faulty), "save", robots_txt=faulty + "Disallow: /cart/\n")
    assert (tone(saved), notices(saved)) == ("neutral", ["start-withheld"])


def test_the_download_button_of_a_saved_page_reads_the_live_file_again(client, host):
    live = host(RULES)
    saved = press(client, edit_live(client, live), "save")
    button = dom(saved).css_first(".verdict a.button").attributes["href"]
    assert client.get(button).content == MINE.encode()
    publish(live, THEIRS)
    held = client.get(button)
    assert text(held, "#live-news > h2") == "Nothing was downloaded or copied yet"
    assert changed_lines(held, "#live-changes") == [("added", "Disallow: /theirs/")]
    assert press(client, held, "download anyway").content == MINE.encode()
    assert client.get(f"/r/{id_of(saved)}/robots.txt").getvalue() == MINE.encode()


def held_download(client, host, theirs):
    live = host(RULES)
    page = edit_live(client, live)
    publish(live, theirs)
    return press(client, page, "download", tests="blocked /cart/")


def test_a_merge_is_the_first_choice_and_undoing_it_brings_the_warning_back(client, host):
    held = held_download(client, host, THEIRS)
    assert dom(held).css_first("#live-news button").attributes["value"].startswith("merge")
    assert changed_lines(held, "#merge") == [("added", "Disallow: /theirs/")]
    merged, both = press(client, held, "merge"), (THEIRS + "Disallow: /cart/\n").encode()
    assert (draft_of(client, merged), tone(merged)) == (both, "good")
    assert changed_lines(merged) == [("added", "Disallow: /cart/")]
    undone = press(client, merged, "undo")
    assert press(client, press(client, undone, "download"), "download anyway").content == MINE.encode()
    assert draft_of(client, press(client, undone, "redo")) == both


@pytest.mark.parametrize("choice", ["start-again", "keep-draft", "merge", "reset"])
def test_undo_and_redo_bring_a_draft_back_with_the_start_that_it_rested_on(client, host, choice):
    chosen = press(client, press(client, held_download(client, host, THEIRS), choice), "read-again")
    undone = press(client, chosen, "undo")
    assert draft_behind_warning(client, undone) == MINE
    assert draft_behind_warning(client, press(client, undone, "undo")) == RULES
    redone = press(client, undone, "redo")
    assert "live-file-changed" not in notices(redone)
    assert draft_of(client, redone) == draft_of(client, chosen)
    assert draft_behind_warning(client, press(client, redone, "undo")) == MINE


def test_undoing_the_taking_of_todays_file_gives_the_warning(client, host):
    live = host(RULES)
    undone = press(client, edit_live(client, live), "undo")
    publish(live, MINE + "Disallow: /theirs/\n")
    taken = press(client, undone, "read-again")
    assert draft_behind_warning(client, press(client, taken, "undo")) == RULES


def test_a_merge_that_was_not_shown_is_not_made(client, host):
    page = press(client, held_download(client, host, THEIRS), "merge", robots_txt=MINE + "Disallow: /more/\n")
    assert "Nothing was merged" in text(page, "#merge")
    assert "/theirs/" not in fields_of(page)["robots_txt"]


def test_edits_that_cannot_be_merged_get_the_reason(client, host):
    held = held_download(client, host, RULES + "User-agent: Googlebot\nDisallow: /admin/\n")
    assert "/cart/ blocked for Googlebot" in text(held, "#no-merge")
    assert dom(held).css("#merge") == []


def test_the_score_says_what_holds_it_back(client, host):
    held = held_download(client, host, THEIRS)
    assert text(held, "h1") == "1 of 1 tests pass"
    assert text(held, ".score [href='#live-news']") == "The live file has changed"
