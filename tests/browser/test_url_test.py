"""The home page and its result, in Chromium against the real server."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import heading, press, with_and_without_scripts
from tests.support.hosts import answer

FILE = "User-agent: *\nDisallow: /cart/\n\nUser-agent: Googlebot\nDisallow: /drafts/\n"


@with_and_without_scripts
def test_live_and_pasted_results_open_after_a_restart(open_page, site, host, scripts):
    server = host(FILE)
    live = open_page(java_script_enabled=scripts)
    live.get_by_label("URL to test").fill(server.origin + "/drafts/a")
    press(live, "Test this URL")
    pasted = open_page(java_script_enabled=scripts)
    pasted.get_by_label("URL to test").fill("/cart/")
    expect(pasted.get_by_label("The other crawler’s name")).to_be_hidden()
    pasted.get_by_label("Crawler", exact=True).select_option(label="Type another name…")
    pasted.get_by_label("The other crawler’s name").fill("MyBot")
    pasted.get_by_label("an edited robots.txt").fill("\n" + FILE)
    press(pasted, "Test this URL")
    site.stop()
    shutil.rmtree(site.folder / "cache")
    site.start()
    for page, sentence, line in ((live, "Googlebot may not", "Line 5"), (pasted, "MyBot may not", "Line 3")):
        assert re.search(r"/r/[\w-]{22}/$", page.url)
        colleague = open_page(page.url, java_script_enabled=scripts)
        heading(colleague).to_contain_text(sentence)
        expect(colleague.locator(".because")).to_contain_text(line)
    assert server.paths == ["/robots.txt"]


def test_from_a_blocked_result_to_a_hidden_noindex(open_page, host):
    server = host({"/robots.txt": answer(FILE), "/drafts/a": answer("<meta name=robots content=noindex>")})
    page = open_page(f"/?url={server.origin}/drafts/a")
    press(page, "Test this URL")
    page.get_by_role("link", name="Check the page", exact=True).click()
    expect(page.get_by_text("this requests the page itself")).to_be_visible()
    assert server.paths == ["/robots.txt"]
    press(page, "Request and check the page")
    expect(page.locator("#noindex-hidden")).to_contain_text("allow it in robots.txt and keep the noindex")


def test_a_url_is_tested_by_keyboard_alone(open_page, host):
    page = open_page(permissions=["clipboard-read", "clipboard-write"])

    def tab_to(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"Tab never reaches {selector}")

    tab_to(".skip")
    page.keyboard.press("Enter")
    tab_to("#url")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator("#problems")).to_be_focused()
    tab_to("#url")
    page.keyboard.type(host(FILE).origin + "/cart/")
    page.keyboard.press("Tab")
    page.keyboard.type("GPTBot")
    tab_to(".primary")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    heading(page).to_have_text("GPTBot may not fetch this URL.")
    tab_to("[data-copy]")
    page.keyboard.press("Enter")
    expect(page.locator("[data-copy]")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == page.url
    page.locator("#url").focus()
    tab_to("#everyone > summary")
    page.keyboard.press("Space")
    tab_to(".purpose summary")
    page.keyboard.press("Space")
    expect(page.get_by_role("rowheader", name="bingbot")).to_be_visible()


@with_and_without_scripts
def test_trying_another_url_reading_again_and_deleting(open_page, host, scripts):
    server = host(FILE)
    page = open_page(f"/?url={server.origin}/cart/1", java_script_enabled=scripts)
    press(page, "Test this URL")
    expect(page.locator("[data-notice=star-not-followed]")).to_be_visible()
    server.routes["/robots.txt"] = answer("")
    page.get_by_label("URL or path").fill("/drafts/a")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    heading(page).to_have_text("Googlebot may not fetch this URL.")
    page.get_by_label("URL or path").fill("/drafts/b")
    press(page, "Read the live file again")
    heading(page).to_have_text("Googlebot may fetch this URL.")
    expect(page.locator(".subject")).to_have_text(f"{server.origin}/drafts/b")
    link = page.url
    page.get_by_text("Delete this result", exact=True).click()
    press(page, "Delete it for good")
    heading(open_page(link)).to_have_text("No such result")


@pytest.mark.parametrize("ending", ["", "*" * 400], ids=["short lines", "long lines"])
def test_the_first_screen_holds_the_verdict_its_line_and_the_next_test(open_page, host, ending):
    rules = "".join(f"Disallow: /{number}/{ending}\n" for number in range(200))
    origin = host(f"User-agent: *\n{rules}").origin
    page = open_page(f"/?url={origin}/64/a", viewport={"width": 1280, "height": 800})
    press(page, "Test this URL")
    for selector in ("h1", ".excerpt .decides", "#url", "#crawler", "#another .primary"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollHeight") < 1600
    page.get_by_role("link", name="Line 66").first.click()
    expect(page.locator("#L66")).to_be_in_viewport()
    page.emulate_media(media="print")
    expect(page.locator(".help")).to_be_hidden()
