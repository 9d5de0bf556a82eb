"""The editor without scripts: each round sends the form as a browser would."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tester.models import Result
from tests.lists.files import workbook
from tests.support.editor import RULES, actions, draft_of, fields_of, press, start
from tests.support.hosts import answer
from tests.support.pages import dom, text


def result_of(client, **fields):
    return client.post("/", fields).url.split("/")[2]


def test_a_failing_test_is_fixed_seen_first_and_undone(client):
    page = start(client, tests="allowed /printers/laser\nblocked /print/a\nblocked /admin/")
    assert (text(page, "h1"), len(dom(page).css(".score.bad"))) == ("2 of 3 tests pass", 1)
    assert [node.attributes["href"] for node in dom(page).css("[data-test=fails] a")] == ["#T1", "#L2"]
    page = press(client, page, "fix 1")
    assert draft_of(client, page) == RULES.encode()
    page = press(client, page, "take verdict")
    assert (text(page, "h1"), len(dom(page).css(".score.good"))) == ("3 of 3 tests pass", 1)
    assert (
        draft_of(client, page)
        == RULES.replace("Disallow: /print", "Allow: /printers/laser$\nDisallow: /print").encode()
    )
    page = press(client, page, "undo")
    assert (text(page, "h1"), draft_of(client, page)) == ("2 of 3 tests pass", RULES.encode())
    assert Result.objects.count() == 0


def test_a_fix_names_the_tests_that_it_would_break(client):
    page = press(client, start(client, tests="blocked /shop/\nallowed /shop/sale"), "fix 1")
    assert "allowed /shop/sale" in text(page, "[data-breaks]")


def test_one_fix_serves_every_crawler_that_a_test_names(client):
    page = start(client, tests="blocked /news/ GPTBot, ClaudeBot\nallowed /news/\nblocked /admin/ GPTBot, ClaudeBot")
    assert text(press(client, press(client, page, "fix 1"), "take verdict"), "h1") == "3 of 3 tests pass"


def test_an_edit_is_not_taken_unseen_on_a_file_that_has_changed(client):
    page = press(client, start(client), "show block:ai-training")
    typed = RULES + "Disallow: /new\n"
    page = press(client, page, "take block", robots_txt=typed)
    assert (draft_of(client, page), len(dom(page).css("[data-notice=file-changed-since]"))) == (typed.encode(), 1)
    assert b"GPTBot" in draft_of(client, press(client, page, "take block"))


def test_typing_is_a_step_of_its_own_between_edits(client):
    files = [RULES, RULES + "# first\n"]
    page = press(client, start(client), "show block:ai-training", robots_txt=files[1])
    page = press(client, page, "take block")
    files.append(draft_of(client, page).decode())
    files.append(files[2] + "# second\n")
    page = press(client, page, "check", robots_txt=files[3])
    for action, at in [("undo", 2), ("undo", 1), ("undo", 0), ("undo", 0), ("redo", 1), ("redo", 2), ("redo", 3)]:
        page = press(client, page, action)
        assert draft_of(client, page).decode() == files[at]


def test_redo_does_not_replace_what_was_typed_after_an_undo(client):
    page = press(client, start(client), "undo", robots_txt=RULES + "# first\n")
    assert draft_of(client, press(client, page, "redo", robots_txt="# mine\n")) == b"# mine\n"


def test_a_repair_that_was_made_is_named(client):
    page = start(client, "User-agent: *\nDisalow: /a\n")
    title = text(page, "[data-finding] button")
    shown = press(client, page, "take-safe repair:safe")
    assert "YandexBot" in text(shown, "#proposal")
    assert title in text(press(client, shown, "take repair:safe"), "#taken")


def test_the_list_of_repairs_keeps_its_ticks_when_typing_moves_their_lines(client):
    rules = "User-agent: *\nDisallow: private/\nDisallow: /a /b\n"
    page = press(client, press(client, start(client, rules), "show repairs"), "take-ticked")
    assert "Tick the repairs" in text(page, "#proposal [role=alert]")
    [box] = [box for box in dom(page).css("[name=repairs]") if box.attributes["value"].split()[0].endswith(":2")]
    page = press(client, page, "check", robots_txt="# new\n" + rules, repairs=box.attributes["value"])
    assert (len(dom(page).css("[name=repairs]")), len(dom(page).css("[name=repairs][checked]"))) == (2, 1)
    assert draft_of(client, press(client, page, "take-ticked")).decode() == "# new\n" + rules.replace("pri", "/pri")
    assert dom(press(client, page, "close")).css("#proposal") == []


@pytest.mark.parametrize("pattern", ["/shop/*?sort=", "/*.pdf$", "/cart$", "https://example.com/a/*"])
def test_what_looks_like_a_rule_gets_no_edit_and_asks_for_a_real_url(client, pattern):
    page = start(client, RULES + "Disallow: /*?sort=$\n", tests=f"blocked {pattern}")
    assert text(page, "h1") == "0 of 1 tests pass, and 1 could not be run"
    assert "fix 1" not in actions(page)
    assert "real URL" in text(page, "[data-test=fails]")
    assert "real URL" in text(press(client, page, "ask", url=pattern, want="blocked"), "#problems")


def test_a_real_url_with_a_star_comes_from_a_result_as_a_test(client, host):
    url = host(RULES).origin + "/print/*"
    page = client.get("/editor/", {"from": result_of(client, url=url), "url": url, "want": "blocked"})
    assert text(page, "h1") == "1 of 1 tests pass"


def test_failures_with_one_deciding_line_are_listed_once(client):
    tests = "".join(f"allowed /printers/{number}\n" for number in range(25)) + "allowed /admin/\nblocked /a\n"
    page = start(client, tests=tests)
    assert [row.attributes.get("data-failures") for row in dom(page).css(".judged > .bad")] == ["25", None, None]
    assert len([action for action in actions(page) if action.startswith("fix ")]) == 27


def test_an_empty_file_keeps_the_site_and_requests_nothing(client, host):
    live = host(RULES)
    page = client.post("/editor/", {"site": live.origin, "blank": "1"})
    assert (fields_of(page)["site"], draft_of(client, page), live.paths) == (live.origin, b"", [])


def test_a_huge_upload_of_tests_is_refused_and_the_draft_comes_back(client):
    upload = SimpleUploadedFile("tests.txt", (b"allowed /" + b"a" * 990 + b"\n") * 28_000)
    page = press(client, start(client), "check", robots_txt="# mine", tests_file=upload)
    assert (page.status_code, fields_of(page)["robots_txt"]) == (413, "# mine")
    assert press(client, page, "check").status_code == 200


def test_a_bad_site_is_named_and_does_not_hold_the_file_back(client):
    page = press(client, start(client), "download", site="ftp://x")
    assert text(page, "#problems a").startswith("Site:")
    assert press(client, page, "download anyway").content == RULES.encode()


def test_safe_repairs_take_one_click_and_the_others_a_tick(client):
    page = press(client, start(client, "User-agent: *\nDisalow:\nDisallow: private/\n"), "take-safe repair:safe")
    assert draft_of(client, page) == b"User-agent: *\nDisallow:\nDisallow: private/\n"
    page = press(client, page, "show repairs")
    [box] = dom(page).css("[name=repairs]")
    page = press(client, press(client, page, "take-ticked"), "take-ticked", repairs=box.attributes["value"])
    assert draft_of(client, page) == b"User-agent: *\nDisallow:\nDisallow: /private/\n"


def test_an_edit_that_changes_verdicts_is_never_taken_in_one_click(client):
    page = client.post("/editor/", fields_of(start(client)) | {"action": "take-safe block:search"})
    assert draft_of(client, page) == RULES.encode()
    assert "take block:search" in actions(page)


def test_lines_that_were_not_edited_keep_their_bytes(client):
    page = start(client, b"\xef\xbb\xbfUser-agent: *\r\n# caf\xe9\nDisallow: /a\r\n")
    typed = "# new\r\n" + fields_of(page)["robots_txt"]
    assert (
        draft_of(client, page, robots_txt=typed) == b"\xef\xbb\xbf# new\r\nUser-agent: *\r\n# caf\xe9\nDisallow: /a\r\n"
    )


def test_tests_from_a_workbook_become_lines_and_a_bad_row_still_fails(client):
    book = workbook(Tests=[["URL", "Expected", "Bot"], ["/admin/", "blocked"], ["/a", "allowed", "Googelbot"]])
    page = press(client, start(client, tests="allowed /"), "check", tests_file=SimpleUploadedFile("t.xlsx", book))
    assert text(page, "h1") == text(press(client, page, "check"), "h1") == "2 of 3 tests pass, and 1 could not be run"
    assert "Googelbot" in text(page, "[data-test=fails]")


def test_a_test_on_another_site_does_not_pass(client):
    page = start(client, site="example.com", tests="allowed https://example.com/\nallowed https://cdn.example.com/")
    assert text(page, "h1") == "1 of 2 tests pass, and 1 could not be run"


@pytest.mark.parametrize("action", ["check", "save", "show tidy"])
@pytest.mark.parametrize(
    "fault",
    [{"crawlers": "Googelbot"}, {"site": "ftp://x"}, {"tests": "allowed /\r\n" * 5_001}],
    ids=["crawler", "site", "tests"],
)
def test_a_refused_round_loses_nothing(client, action, fault):
    typed = {"robots_txt": "\r\n<b>mine</b>", "tests": "blocked /x"} | fault
    page = press(client, start(client), action, **typed)
    assert page.status_code in (400, 413)
    assert text(page, "h1") == "Not checked"
    assert fields_of(page).items() >= typed.items()


def test_past_the_rate_limit_the_form_comes_back(client, settings):
    page = start(client)
    settings.ROBOTS_RATE_LIMIT = 1
    pages = [press(client, page, "check", robots_txt="# mine") for _ in range(2)]
    assert (pages[1].status_code, fields_of(pages[1])["robots_txt"]) == (429, "# mine")
    reloaded = client.get("/editor/", {"tab": "a"})
    assert (reloaded.status_code, text(reloaded, "h1")) == (429, "Not checked")


@pytest.mark.parametrize(("status", "opens"), [(404, True), (403, False), (503, False)])
def test_a_new_file_is_offered_only_where_there_is_none(client, host, status, opens):
    page = client.post("/editor/", {"site": host({"/robots.txt": answer(status=status)}).origin})
    assert bool(dom(page).css("#editor")) == opens


def test_a_link_from_a_result_shows_the_edit_and_takes_none(client, host):
    live = host(RULES)
    link = {"from": result_of(client, url=live.origin), "url": live.origin, "crawler": "GPTBot", "want": "blocked"}
    page = client.get("/editor/", link)
    assert (text(page, "h1"), draft_of(client, page)) == ("0 of 1 tests pass", RULES.encode())
    assert draft_of(client, press(client, page, "take verdict")).endswith(b"User-agent: GPTBot\nDisallow: /\n")
    assert "take tidy" not in actions(client.get("/editor/", {"from": link["from"], "take": "tidy", "action": "save"}))
    client.get("/editor/", {"url": live.origin})
    assert (set(live.paths), Result.objects.count()) == ({"/robots.txt"}, 1)


def test_typed_markup_stays_text(client):
    mark = '</textarea><i id="mine">'
    page = press(
        client, start(client), "check", robots_txt=f"{RULES}Disallow: /{mark}\n{mark}", tests=f"{mark}\nblocked /{mark}"
    )
    assert dom(page).css("#mine") == dom(press(client, page, "save")).css("#mine") == []


def test_failing_tests_of_a_bulk_result_open_in_the_editor(client, host):
    result = client.post("/bulk/", {"urls": "allowed /printers\nblocked /admin/", "site": host(RULES).origin})
    page = client.get("/editor/", {"from": result.url.split("/")[2]})
    assert text(page, "h1") == "1 of 2 tests pass"
    assert "fix 1" in actions(page)


def test_a_file_too_large_for_the_request_goes_through_a_worker_with_its_edit(client):
    large = RULES + "Disalow: /x\n" + "".join(f"Disallow: /section-{number}/archive/\n" for number in range(2_500))
    page = press(client, start(client, large, tests="allowed /printers/a"), "fix 1")
    assert text(press(client, page, "take verdict"), "h1") == "1 of 1 tests pass"


def test_a_file_of_too_many_lines_is_refused(client):
    assert start(client, "#\n" * 50_001).status_code == 413
