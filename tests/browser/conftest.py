import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.helpers import FILE
from tests.support.programs import find_program

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


# Playwright runs an event loop, under which Django refuses database calls, so it must not outlive a module.
@pytest.fixture(scope="module")
def browser():
    # The full browser builds a whole window for each profile, which takes three times as long.
    chromium = shutil.which("chromium-headless-shell") or find_program("chromium", "chromium-headless-shell")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=[*QUIET, ONLY_LOOPBACK])
        yield launched
        launched.close()


@pytest.fixture
def open_page(browser, site):
    """Opens a path in a new browser profile. A script error, a CSP breach or a request elsewhere fails the test."""
    contexts, complaints = [], []

    def opened(path="/", **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", complaints.append)
        page.on("console", lambda message: "Content Security" in message.text and complaints.append(message.text))
        page.on("request", lambda request: request.url.startswith(site.url) or complaints.append(request.url))
        page.goto(site.url + path.removeprefix(site.url))
        return page

    yield opened
    for context in contexts:
        context.close()
    assert complaints == []


@pytest.fixture
def live(host):
    return host(FILE)


@pytest.fixture
def open_editor(open_page, live):
    def opened(**options):
        page = open_page("/editor/", **options)
        page.get_by_label("Your site").fill(live.origin)
        page.get_by_role("button", name="Open the editor").click()
        expect(page.locator("#robots_txt")).to_have_value(FILE)
        return page

    return opened
