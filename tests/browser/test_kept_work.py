"""The browser keeps the editor's unsaved work."""

import re

from playwright.sync_api import expect

from tests.browser.helpers import FILE, block_ai_training, new_tab, type_at_end, wait_for_round


def test_neither_a_reload_nor_saving_loses_the_text_or_its_history(open_editor):
    page = open_editor()
    page.locator("[data-purpose=ai-training]").get_by_role("button").click()
    page.get_by_role("button", name="Make this edit").click()
    expect(page.locator("#taken")).to_be_visible()
    page.locator("#tests").fill("blocked / ai-training")
    page.reload()
    expect(page.locator("h1")).to_have_text("1 of 1 tests pass")
    page.locator("[value=save]").click()
    expect(page.locator("#draft")).to_be_visible()
    page.go_back()
    page.get_by_role("button", name="Undo").first.click()
    expect(page.locator("#robots_txt")).to_have_value(FILE)


def test_work_outlives_its_tab_with_its_steps_until_it_is_saved(open_editor, site, live):
    page = open_editor()
    expect(new_tab(page, site).locator("#kept-work")).to_be_hidden()
    edited = block_ai_training(page)
    page.locator("#tests").fill("blocked /last")
    type_at_end(page, "# last words")
    page.close()
    page = new_tab(page, site)
    expect(page.locator("#kept-work li")).to_contain_text([live.origin])
    page.get_by_role("link", name="Go on with it").click()
    expect(page.locator("#robots_txt")).to_have_value(edited + "# last words")
    expect(page.locator("h1")).to_have_text("0 of 1 tests pass")
    expect(page.locator("#kept-work")).to_be_hidden()
    page.locator("#undo").click()
    expect(page.locator("#robots_txt")).to_have_value(edited)
    expect(new_tab(page, site).locator("#kept-work li")).to_have_count(1)
    page.locator("[value=save]").click()
    expect(page.locator("#changes")).to_contain_text("GPTBot")
    page.wait_for_load_state()
    assert page.evaluate("localStorage.length") == 0


def test_two_tabs_keep_their_own_work_and_each_can_be_discarded(open_editor, site):
    first = open_editor()
    type_at_end(first, "# both")
    second = new_tab(first, site)
    second.get_by_role("link", name="Go on with it").click()
    wait_for_round(second)
    type_at_end(second, ", second")
    wait_for_round(second)  # the newest work is offered first
    type_at_end(first, ", first")
    page = new_tab(first, site)
    first.close()
    second.close()
    page.on("dialog", lambda dialog: dialog.accept())
    expect(page.locator("#kept-work li")).to_have_count(2)
    page.get_by_role("button", name="Discard").first.click()
    page.reload()
    page.get_by_role("link", name="Go on with it").click()
    expect(page.locator("#robots_txt")).to_have_value(FILE + "# both, second")


def test_a_save_that_is_refused_leaves_the_work_kept(open_editor, site):
    page = open_editor()
    type_at_end(page, "# mine")
    page.get_by_text("Crawlers, site, and tests from a file").click()
    page.locator("#site").fill("ftp://x")
    expect(page.locator("#problems")).to_contain_text("Site:")
    expect(page.locator("#site")).to_have_attribute("aria-invalid", "true")
    with page.expect_navigation():
        page.locator("[value=save]").click()
    expect(new_tab(page, site).locator("#kept-work li")).to_have_count(1)


def test_where_the_browser_keeps_nothing_closing_the_tab_asks_first(open_editor):
    page = open_editor()
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') } }")
    type_at_end(page, "# mine")
    with page.expect_event("dialog") as asked:
        page.close(run_before_unload=True)
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()


def test_the_offer_of_unsaved_work_is_in_sight_where_a_link_opens_at_an_edit(open_editor, site):
    page = open_editor()
    page.locator("[value=save]").click()
    page.wait_for_url(re.compile("/r/"))
    link = page.get_by_role("link", name="Go on editing").first.evaluate("link => link.href")
    page.goto(link)
    type_at_end(page, "# mine")
    page.set_viewport_size({"width": 375, "height": 667})
    page.goto(f"{link}&take=block:ai-training")
    expect(page.locator("#proposal")).to_be_visible()
    expect(page.locator("#kept-work")).to_be_focused()
    expect(page.get_by_role("link", name="Go on with it").first).to_be_in_viewport(ratio=1)


def test_the_tests_of_unsaved_work_can_join_a_new_draft_of_the_same_site(open_editor, site, live):
    page = open_editor()
    page.locator("#tests").fill("blocked /typed-once")
    page.goto(site.url + "/editor/")
    page.get_by_label("Your site").fill(live.origin)
    page.get_by_role("button", name="Open the editor").click()
    page.get_by_role("button", name="Add its tests").click()
    expect(page.locator("#tests")).to_have_value("blocked /typed-once\n")
    expect(page.locator("h1")).to_have_text("0 of 1 tests pass")
