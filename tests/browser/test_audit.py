import pytest
from playwright.sync_api import expect

from tests.support.accessibility import faults_in_view, faults_of
from tests.support.hosts import answer
from tests.support.shop import page as html_page
from tests.support.shop import urlset

RULES = "User-agent: *\nDisallow: /es\nDisallow: /theme/\nCrawl-delay: 5\n\nUser-agent: GPTBot\nDisallow: /\n"


def test_from_a_list_to_a_report_to_what_changed(open_page, host):
    shop, down = host({"/robots.txt": answer(RULES)}), host({"/robots.txt": answer(status=503)})
    paths = [f"/essentials/{'long-name-' * 20}{number}" for number in range(9)]
    shop.routes["/"] = html_page('<link rel="stylesheet" href="/theme/site.css">')
    shop.routes["/sitemap.xml"] = urlset([*paths, "/products/a"], shop.origin)
    page = open_page("/audit/")
    page.get_by_label("Site, or sites").fill(f"{shop.origin}\n{down.origin}")
    page.get_by_role("button", name="Audit").click()
    page.locator(f'[data-site="{shop.origin}"]').get_by_role("button").click()
    page.wait_for_selector("[data-correction]")
    expect(page.locator("[data-problem=sitemap-url-blocked]")).to_be_attached()
    shop.routes["/robots.txt"] = answer(RULES.replace("/es\n", "/products/\n"))
    page.get_by_role("button", name="Run again").click()
    page.wait_for_selector("[data-fixed=sitemap-url-blocked]", state="attached")
    assert faults_of(page) == []


@pytest.mark.parametrize(
    ("generator", "rules", "line"),
    [
        pytest.param(
            "WordPress 6.8",
            "User-agent: *\nDisallow: /es\nDisallow: /checkout/\n",
            "Allow: /checkout/$",
            id="WordPress",
        ),
        pytest.param(
            "",
            "# we use Shopify as our ecommerce platform\nUser-agent: *\nDisallow: /es\n",
            "Disallow: /es/",
            id="Shopify",
        ),
        pytest.param("WordPress 6.8", None, "Disallow: /wp-admin/", id="no file"),
    ],
)
def test_from_an_audit_to_a_saved_draft_without_scripts(open_page, host, generator, rules, line):
    shop = host({"/robots.txt": answer(rules) if rules else answer(status=404)})
    shop.routes["/"] = html_page(f'<meta name="generator" content="{generator}"><title>Shop</title><h1>Kettles</h1>')
    shop.routes["/sitemap.xml"] = urlset(["/essentials/salt", "/checkout/"], shop.origin)
    page = open_page("/audit/", java_script_enabled=False)
    page.get_by_label("Site, or sites").fill(shop.origin)
    page.get_by_role("button", name="Audit").click()
    page.wait_for_selector("[data-correction]")
    for choice in page.get_by_label("Open only this page").all():
        choice.check()
    page.get_by_role("button", name="Review and publish").click()
    draft = page.locator("textarea[name=robots_txt]").input_value()
    page.get_by_role("button", name="Save").first.click()
    page.get_by_role("button", name="Is it live yet?").wait_for()
    assert line in draft.splitlines()


def test_the_editor_opens_on_what_the_correction_does_and_folds_the_rest(open_page, host):
    shop = host({"/robots.txt": answer(RULES + "Disalow: /search\nNoindex: /old/\nSitemap: /sitemap.xml\n")})
    shop.routes["/"] = html_page('<link rel="stylesheet" href="/theme/site.css">')
    shop.routes["/sitemap.xml"] = urlset(["/essentials/salt"], shop.origin)
    page = open_page("/audit/", viewport={"width": 1280, "height": 800})
    page.get_by_label("Site, or sites").fill(shop.origin)
    page.get_by_role("button", name="Audit").click()
    page.get_by_role("button", name="Review and publish").click()
    expect(page.locator("[data-weighing]")).to_be_in_viewport(ratio=1)
    expect(page.locator("#changes .edits")).to_be_hidden()
    expect(page.locator("#purposes")).to_be_hidden()
    assert faults_in_view(page) == []
    page.get_by_role("link", name="AI crawlers").click()
    expect(page.locator("#purposes")).to_be_in_viewport()


def test_on_a_phone_ai_training_is_a_tap_away_and_a_save_does_not_pass_its_edit_by(open_page, host):
    shop = host({"/robots.txt": answer(RULES), "/": html_page("<h1>Kettles</h1>")})
    shop.routes["/sitemap.xml"] = urlset(["/essentials/salt"], shop.origin)
    page = open_page("/audit/", viewport={"width": 375, "height": 700})
    page.get_by_label("Site, or sites").fill(shop.origin)
    page.get_by_role("button", name="Audit").click()
    page.get_by_role("button", name="Review and publish").click()
    link = page.get_by_role("link", name="Block AI training")
    expect(link).to_be_in_viewport()
    link.click()
    page.locator("[value='show block:ai-training']").click()
    page.locator("#proposal").wait_for()
    page.get_by_role("button", name="Save").first.click()
    expect(page.locator("#left-behind")).to_be_in_viewport()
    page.get_by_role("button", name="Save without it").click()
    expect(page.locator("#draft")).not_to_contain_text("ClaudeBot")


@pytest.mark.parametrize("way", ["Review and publish", "Edit the robots.txt of", "Change who may crawl"])
def test_answers_go_along_every_way_into_the_editor_and_are_there_on_the_way_back(open_page, host, way):
    rules = "User-agent: *\nDisallow: /offers/\nDisallow: /cart\n\nUser-agent: GPTBot\nDisallow: /blog/\n"
    shop = host({"/robots.txt": answer(rules), "/": html_page("<h1>Kettles</h1>")})
    shop.routes["/sitemap.xml"] = urlset(["/offers/salt"], shop.origin)
    page = open_page("/audit/")
    page.get_by_label("Site, or sites").fill(shop.origin)
    page.get_by_role("button", name="Audit").click()
    page.get_by_label("Open only this page").check()
    page.get_by_text("Who may crawl what").click()
    page.get_by_role("button", name=way).click()
    expect(page.locator("#robots_txt")).to_contain_text("Allow: /offers/salt$")
    page.get_by_role("link", name="Back to the page that you came from").click()
    expect(page.get_by_label("Open only this page")).to_be_checked()
