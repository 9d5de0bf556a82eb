from playwright.sync_api import expect

from tests.browser.helpers import heading, press, with_and_without_scripts
from tests.support.hosts import Gate

FILE = "User-agent: *\nDisallow: /cart/\n\nUser-agent: Googlebot\nDisallow: /drafts/\n"


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name, exact=True).first.click()
    return started.value.path().read_text()


@with_and_without_scripts
def test_an_upload_survives_the_question_about_its_columns(open_page, host, scripts):
    origin = host(FILE).origin
    export = f"Old,New\n{origin}/a,{origin}/drafts/a\n{origin}/b,{origin}/c\n".encode()
    page = open_page("/bulk/", java_script_enabled=scripts)
    page.locator("#urls_file").set_input_files({"name": "map.csv", "mimeType": "text/csv", "buffer": export})
    press(page, "Test these URLs")
    page.get_by_role("radio", name="New").check()
    press(page, "Test these URLs")
    heading(page).to_have_text("1 of 2 URLs is blocked for Googlebot.")
    assert f"{origin}/drafts/a,Googlebot,blocked,5" in download(page, "Download all as CSV")


def test_long_work_shows_that_it_is_running(open_page, host):
    server = host({"/robots.txt": (gate := Gate(FILE))})
    page = open_page(f"/bulk/?urls={server.origin}/a")
    status = page.evaluate(
        "document.querySelector('.primary').click(), document.querySelector('[role=status]').innerText"
    )
    gate.open()
    assert status.startswith("Testing…")
    heading(page).to_contain_text("none is blocked")


def test_a_table_of_many_crawlers_fits_on_paper(open_page, site):
    crawlers = ["Googlebot", "bingbot", "GPTBot", "ClaudeBot", "CCBot", "YandexBot", "Applebot"]
    link = site.submit("/bulk/", {"urls": "/cart/\n/a", "robots_txt": FILE, "crawlers": crawlers}).url
    page = open_page(link, viewport={"width": 720, "height": 1000})
    page.emulate_media(media="print")
    assert page.locator(".verdicts td").count() == 14
    assert page.evaluate("document.documentElement.scrollWidth") <= 720


def test_ticks_are_still_there_after_a_visit_to_the_editor(open_page, site):
    urls = "\n".join(f"/drafts/{letter}" for letter in "abcdefg")
    page = open_page(site.submit("/bulk/", {"urls": urls, "robots_txt": FILE}).url)
    page.get_by_text("The next 2").click()
    page.get_by_role("checkbox", name="/drafts/g").check()
    press(page, "Allow the ticked URLs…")
    page.get_by_role("link", name="Back to the page that you came from").click()
    expect(page.get_by_role("checkbox", checked=True)).to_have_accessible_name("/drafts/g")
