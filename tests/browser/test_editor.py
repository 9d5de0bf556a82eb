import re

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import (
    FILE,
    block_ai_training,
    new_tab,
    type_at_end,
    wait_for_round,
    with_and_without_scripts,
)
from tests.support.accessibility import faults_in_view, faults_of
from tests.support.hosts import answer

TESTS = "allowed /printers/laser\nblocked /print/a\n"
FIXED = FILE.replace("Disallow", "Allow: /printers/laser$\nDisallow")
# In a text box, what must be seen is the cursor's line.
TOP_OF_FOCUS = """() => {
  const focused = document.activeElement, top = focused.getBoundingClientRect().top;
  if (!focused.matches("textarea")) return top;
  const { lineHeight, paddingTop } = getComputedStyle(focused);
  const linesAbove = focused.value.slice(0, focused.selectionStart).split("\\n").length - 1;
  return top + parseFloat(paddingTop) + (linesAbove + 0.25) * parseFloat(lineHeight);
}"""


@with_and_without_scripts
def test_from_a_failing_test_to_a_link_for_the_developer(open_editor, scripts):
    page = open_editor(java_script_enabled=scripts)
    score, file = page.locator("h1"), page.locator("#robots_txt")
    page.locator("#tests").fill(TESTS)
    if not scripts:
        page.get_by_role("button", name="Check", exact=True).click()
    expect(score).to_have_text("1 of 2 tests pass")
    page.get_by_role("button", name="Fix…").click()
    page.get_by_role("button", name="Make this edit").first.click()
    expect(score).to_have_text("2 of 2 tests pass")
    expect(file).to_have_value(FIXED)
    page.get_by_role("button", name="Undo").first.click()
    expect(file).to_have_value(FILE)
    page.get_by_role("button", name="Redo").click()
    expect(file).to_have_value(FIXED)
    page.get_by_role("button", name="Save and get a link").click()
    expect(page.locator("#draft")).to_have_value(FIXED)
    expect(page.locator("#changes")).to_contain_text("Allow: /printers/laser$")


def test_typing_makes_few_requests_and_keeps_the_cursor(open_editor):
    page, posts = open_editor(), []
    page.on("request", lambda request: posts.append(request.url))
    page.locator("#tests").fill("blocked /cart/")
    page.locator("#robots_txt").press("Control+End")
    page.keyboard.type("Disallow: /ca")
    expect(page.locator("h1")).to_have_text("1 of 1 tests pass")
    page.keyboard.type("t/")
    expect(page.locator("h1")).to_have_text("0 of 1 tests pass")
    expect(page.locator("#robots_txt")).to_have_value(FILE + "Disallow: /cat/")
    assert len(posts) < 8


@pytest.mark.parametrize("status", [None, 429, 502], ids=["no connection", "rate limit", "bad gateway"])
def test_a_failed_update_says_so_and_is_tried_again(open_editor, status):
    page = open_editor()
    page.clock.install()
    page.route(
        "**/editor/", lambda route: route.fulfill(status=status, body="No") if status else route.abort(), times=1
    )
    page.locator("#tests").fill(TESTS)
    expect(page.locator("#connection")).to_be_visible()
    expect(page.locator("#editor")).to_contain_class("stale")
    page.clock.fast_forward(6_000)
    expect(page.locator("h1")).to_have_text("1 of 2 tests pass")
    expect(page.locator("#tests")).to_have_value(TESTS)
    expect(page.locator("#connection")).to_be_hidden()


def test_a_double_click_makes_one_edit_and_brings_its_line_into_view(open_editor):
    page = open_editor()
    page.locator("#robots_txt").fill("#\n" * 100 + FILE)
    page.locator("#robots_txt").press("Control+Home")
    page.locator("#tests").fill("blocked /cart/")
    page.get_by_role("button", name="Fix…").click()
    page.get_by_role("button", name="Make this edit").first.evaluate("button => { button.click(); button.click() }")
    expect(page.locator("#L103")).to_be_in_viewport()
    expect(page.locator("#editor")).not_to_contain_class("working")
    expect(page.locator("#taken")).to_be_visible()


def test_choosing_another_meaning_shows_its_edit(open_editor):
    page = open_editor()
    page.get_by_label("URL or path").fill("/shop/sale/hat")
    page.keyboard.press("Enter")
    page.get_by_role("radio", name="The folder /shop/sale/").check()
    expect(page.locator("#proposal-heading")).to_contain_text("folder")
    page.get_by_role("button", name="Make this edit").first.click()
    expect(page.locator("#robots_txt")).to_have_value(FILE + "Disallow: /shop/sale/\n")


def test_axe_finds_nothing_at_any_step(open_editor):
    page = open_editor()
    page.locator("#robots_txt").fill(FILE + "Disalow: /a\nDisallow: " + "long" * 40)
    page.locator("#tests").fill(TESTS + "blocked /" + "long" * 40 + "\nnonsense")
    page.get_by_role("button", name="Fix…").first.click()
    expect(page.locator("#proposal")).to_be_focused()
    assert faults_of(page) == []
    page.locator("[value=save]").click()
    page.get_by_role("button", name="Save without it").click()
    expect(page.locator("#draft")).to_be_visible()
    assert faults_of(page) == []


def test_undo_takes_typing_and_edits_one_at_a_time_even_on_a_double_click(open_editor):
    page = open_editor()
    file, edited = page.locator("#robots_txt"), block_ai_training(page)
    type_at_end(page, "# mine")
    page.locator("#undo").click()
    expect(file).to_have_value(edited)
    page.mouse.down(click_count=2)  # the second click comes after the first has been answered
    page.mouse.up(click_count=2)
    wait_for_round(page)
    expect(file).to_have_value(edited)
    page.locator("#redo").click()
    expect(file).to_have_value(edited + "# mine")


def test_typing_keeps_the_list_of_repairs_and_its_ticks(open_editor):
    page, rules = open_editor(), "User-agent: *\nDisallow: private/\nDisallow: /a /b\n"
    page.locator("#robots_txt").fill(rules)
    page.get_by_role("button", name="Review 2 repairs").click()
    page.get_by_role("button", name="Make the ticked repairs").click()
    expect(page.locator("#proposal [role=alert]")).to_be_in_viewport()
    page.locator(".ticked", has_text="/private/").get_by_role("checkbox").check()
    page.locator("#robots_txt").fill("# new\n" + rules)
    wait_for_round(page)
    page.get_by_role("button", name="Make the ticked repairs").click()
    expect(page.locator("#robots_txt")).to_have_value("# new\n" + rules.replace("pri", "/pri"))


@with_and_without_scripts
def test_a_changed_live_file_is_named_before_the_download(open_editor, live, site, scripts):
    page = open_editor(java_script_enabled=scripts)
    expect(page.locator("#copy-age")).to_contain_text("ago")
    type_at_end(page, "Disallow: /mine/")
    live.routes["/robots.txt"] = answer(FILE + "Disallow: /theirs/\n")
    page.get_by_role("button", name="Download robots.txt", exact=True).click()
    expect(page.locator("#live-news")).to_contain_text("Disallow: /theirs/")
    expect(page.locator("#live-news")).to_be_in_viewport()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download anyway").click()
    assert download.value.path().read_text() == FILE + "Disallow: /mine/"
    expect(new_tab(page, site).locator("#kept-work li")).to_have_count(int(scripts))
    page.get_by_role("button", name="Merge the changes into my draft").click()
    expect(page.locator("#robots_txt")).to_have_value(FILE + "Disallow: /theirs/\nDisallow: /mine/")
    page.locator("#taken").get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Start again from today’s file").click()
    expect(page.locator("#robots_txt")).to_have_value(FILE + "Disallow: /theirs/\n")


@pytest.mark.parametrize("is_shared", [False, True], ids=["by default", "by choice"])
def test_a_pasted_start_reaches_the_link_only_by_choice(open_page, is_shared):
    page = open_page("/editor/")
    page.get_by_text("Paste or upload the file").click()
    page.locator("#robots_txt").fill(FILE + "Disallow: /merger/\n")
    page.get_by_role("button", name="Open the editor").click()
    page.locator("#editor #robots_txt").fill(FILE)
    page.get_by_label("Show the starting file").set_checked(is_shared)
    wait_for_round(page)
    page.locator("[value=save]").click()
    expect(page.locator("#draft")).to_be_visible()
    assert ("merger" in page.content()) == is_shared


def test_an_empty_file_keeps_the_site_that_was_typed(open_page, live):
    page = open_page("/editor/")
    page.get_by_label("Your site").fill(live.origin)
    page.get_by_role("button", name="Start with an empty one").click()
    expect(page.locator("#editor #site")).to_have_value(live.origin)


def test_without_scripts_enter_shows_the_edit_for_a_url(open_editor):
    page = open_editor(java_script_enabled=False)
    page.get_by_label("URL or path").fill("/cart/")
    page.keyboard.press("Enter")
    expect(page.locator("#proposal")).to_contain_text("Disallow: /cart/")


@pytest.mark.parametrize("width", [360, 1280])
def test_the_focus_never_goes_under_the_sticky_bar(open_editor, width):
    page = open_editor(viewport={"width": width, "height": 640})
    page.locator("#tests").fill(TESTS)
    wait_for_round(page)
    page.locator("#ask").focus()
    for _ in range(60):
        page.keyboard.press("Shift+Tab")
        if page.locator(".status-bar :focus").count():
            return
        bar = page.locator(".status-bar").bounding_box()
        assert page.evaluate(TOP_OF_FOCUS) >= bar["y"] + bar["height"] - 1, page.evaluate(
            "document.activeElement.outerHTML"
        )
    pytest.fail("The focus never reached the bar.")


def test_an_upload_past_the_limit_is_not_sent_and_the_draft_stays(open_editor):
    page = open_editor()
    type_at_end(page, "# mine")
    wait_for_round(page)
    page.locator("#editor").evaluate("form => form.dataset.maxUpload = 2 ** 20")
    page.locator("#tests_file").set_input_files({"name": "big.csv", "mimeType": "text/csv", "buffer": b"/" * 2**21})
    expect(page.locator("#connection")).to_contain_text("big.csv is too large: a file of tests may have 1 MiB")
    expect(page.locator("#tests_file")).to_have_value("")
    expect(page.locator("#robots_txt")).to_have_value(FILE + "# mine")


def test_axe_finds_nothing_in_kept_work_or_in_news_of_the_live_file(open_editor, live, site):
    page = open_editor(viewport={"width": 360, "height": 800})
    page.locator("#tests").fill("allowed /print/1\nallowed /print/2\nallowed /print/3")
    type_at_end(page, "# mine")
    live.routes["/robots.txt"] = answer(FILE + "Disallow: /theirs/\n")
    page.get_by_role("button", name="Read it again").click()
    expect(page.locator("#live-news")).to_be_focused()
    page.locator("[data-failures] summary").click()
    start_page = new_tab(page, site)
    expect(start_page.locator("#kept-work")).to_be_visible()
    for shown in (page, start_page):
        assert faults_in_view(shown) == []


def test_a_star_rule_is_ticked_previewed_and_copied(open_editor):
    page = open_editor()
    rules = FILE + "Disallow: /cart/\n\nUser-agent: Googlebot\nDisallow: /x/\n"
    page.locator("#robots_txt").fill(rules)
    page.get_by_text("Choose rules to copy for Googlebot").click()
    page.get_by_role("checkbox", name="Disallow: /cart/").check()
    assert faults_in_view(page) == []
    page.get_by_role("button", name="Copy the ticked rules").click()
    expect(page.locator("#proposal")).to_be_visible()
    page.get_by_role("button", name="Make this edit").click()
    expect(page.locator("#robots_txt")).to_have_value(rules + "Disallow: /cart/\n")


@with_and_without_scripts
def test_a_crawler_is_left_out_of_a_block_once_its_cost_is_seen(open_editor, scripts):
    page = open_editor(java_script_enabled=scripts)
    page.locator("[data-purpose=ai-training] button").click()
    expect(page.locator("#proposal")).to_contain_text("out of the answers of Gemini")
    page.get_by_text("Leave a crawler out of this edit").click()
    page.get_by_label("Google-Extended").check()
    # The edit on show is no longer the one that is meant, so the first press only shows the new one.
    page.get_by_role("button", name="Make this edit").click()
    expect(page.locator("#proposal-heading")).to_contain_text("except Google-Extended")
    expect(page.locator("#robots_txt")).to_have_value(FILE)
    page.get_by_role("button", name="Make this edit").click()
    expect(page.locator("#robots_txt")).to_have_value(re.compile("GPTBot"))
    assert "Google-Extended" not in page.locator("#robots_txt").input_value().partition("# BEGIN")[2]


@pytest.mark.parametrize("added", ["", "Disallow: /theirs/\n"], ids=["unchanged", "changed"])
def test_a_saved_file_is_copied_only_while_the_live_one_is_unchanged(open_editor, live, added):
    page = open_editor(permissions=["clipboard-read", "clipboard-write"])
    draft = FILE + "Disallow: /mine/\n"
    page.locator("#robots_txt").fill(draft)
    page.evaluate("navigator.clipboard.writeText('untouched')")
    live.routes["/robots.txt"] = answer(FILE + added)
    page.get_by_role("button", name="Save").first.click()
    page.get_by_role("button", name="Copy the file").click()
    expect(page.locator("#live-news") if added else page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == ("untouched" if added else draft)
