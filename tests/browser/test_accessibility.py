"""Every type of page. A running and a failed job are in test_progress.py."""

import pytest

from tester.web.site import PUBLIC_PATHS
from tests.support.accessibility import faults_of
from tests.support.hosts import Host, answer
from tests.support.shop import index, urlset
from tests.support.shop import page as html_page
from tests.support.traffic import DRAFT, in_base64, shop_log

FILE = (
    "User-agent: *\nDisallow: /cart/\nAllow: /c\nDisalow: /tmp/\nCrawl-delay: 5\nContent-Signal: ai-train=no\n\n"
    "User-agent: Googlebot\nDisallow: /drafts/*/print\nDisallow:\u00a0/old/\nDisallow: /theme/\n\nSitemap: /map.xml\n"
)
LONG = "/drafts/" + "averylongsegment" * 14 + "/print"
TESTS = f"allowed {LONG}\nblocked /cart/ bingbot\nnonsense"

# A field names a host as {site}, {down}, {guarded} or {bare}.
FORMS = {
    "blocked": ("/", {"url": "{site}" + LONG}),
    "allowed": ("/", {"url": "{site}/cart/"}),
    "it depends": ("/", {"url": "{site}/tmp/", "crawler": "bingbot"}),
    "no preference": ("/", {"url": "{site}", "crawler": "__usage_ai-training"}),
    "no file": ("/", {"url": "{bare}" + LONG}),
    "unreachable": ("/", {"url": "{down}"}),
    "challenged": ("/", {"url": "{guarded}"}),
    "comparison": ("/compare/", {"url": "{site}", "new": FILE.replace("/cart/", "/p") + f"Disallow: {LONG}2"}),
    "list with a draft": (
        "/bulk/",
        {
            "urls": "{site}" + LONG + "\n{down}/\nftp://a/",
            "crawlers": ["Googlebot", "GPTBot"],
            "robots_txt": FILE.replace("/print", ""),
            "site": "{site}",
        },
    ),
    "sitemap index": ("/bulk/", {"sitemap": "{site}/index.xml"}),
    "list of tests": ("/bulk/", {"urls": TESTS, "robots_txt": FILE}),
    "page check": ("/indexability/", {"url": "{site}/"}),
    "blocked page check": ("/indexability/", {"url": "{site}" + LONG}),
    "audit of a site": ("/audit/", {"sites": "{site}"}),
    "audit of sites": ("/audit/", {"sites": "{site}\n{down}\n{bare}"}),
    "saved draft": ("/editor/", {"history": "", "robots_txt": FILE, "tests": TESTS, "action": "save"}),
}
CALLS = {
    "fix": ("fix", {"robots_txt": FILE, "repair": "all", "block": ["ai-training"]}),
    "file check": ("test", {"robots_txt": FILE}),
    "traffic": ("traffic", {"files_base64": [in_base64(shop_log())], "robots_txt": FILE, "draft": DRAFT}),
}
MESSAGES = {"deleted": "/deleted/", "not found": "/missing/", "wrong method": f"/r/{'a' * 22}/again/"}


@pytest.fixture(scope="module")
def origins():
    hosts = {
        "site": Host({"/robots.txt": answer(FILE), LONG: html_page("<meta name=robots content=noindex>")}),
        "down": Host({"/robots.txt": answer(status=503)}),
        "guarded": Host({"/robots.txt": answer(headers={"cf-mitigated": "challenge"})}),
        "bare": Host({}),
    }
    hosts["site"].routes["/"] = html_page('<link rel="stylesheet" href="/theme/a.css"><link rel=canonical href=/b>')
    hosts["site"].routes["/sitemap.xml"] = urlset([LONG], hosts["site"].origin)
    hosts["site"].routes["/index.xml"] = index(["/sitemap.xml", "/gone.xml"], hosts["site"].origin)
    yield {name: host.origin for name, host in hosts.items()}
    for host in hosts.values():
        host.close()


@pytest.fixture
def link_to(site, origins):
    def submit(name):
        path, fields = FORMS[name]
        filled = {key: value.format(**origins) if isinstance(value, str) else value for key, value in fields.items()}
        response = site.submit(path, filled)
        assert 'id="permalink"' in response.text
        return response.url

    return submit


@pytest.mark.parametrize("name", FORMS)
def test_axe_finds_nothing_in_a_result(open_page, link_to, name):
    assert faults_of(open_page(link_to(name))) == []


@pytest.mark.parametrize(("endpoint", "body"), CALLS.values(), ids=CALLS)
def test_axe_finds_nothing_in_a_result_that_only_the_api_makes(open_page, site, endpoint, body):
    assert faults_of(open_page(site.api(endpoint, **body, save=True).json()["permalink"])) == []


@pytest.mark.parametrize("path", [*PUBLIC_PATHS, *MESSAGES.values()], ids=[*PUBLIC_PATHS, *MESSAGES])
def test_axe_finds_nothing_in_a_form_a_guide_or_a_message(open_page, path):
    assert faults_of(open_page(path)) == []


def test_axe_finds_nothing_in_the_editor_with_a_file(open_page, link_to):
    page = open_page(f"/editor/?from={link_to('list of tests').split('/')[-2]}")
    assert page.locator("#robots_txt").input_value() == FILE
    assert faults_of(page) == []


@pytest.mark.parametrize(("keeps_cookies", "sign"), [(True, "#problems"), (False, ".status")], ids=["empty", "expired"])
def test_axe_finds_nothing_in_a_refused_form(open_page, keeps_cookies, sign):
    page = open_page()
    if not keeps_cookies:
        page.context.clear_cookies()
    with page.expect_navigation():
        page.get_by_role("button", name="Test this URL").click()
    assert page.locator(sign).is_visible()
    assert faults_of(page) == []


def test_a_result_with_its_assets_is_small(open_page, link_to):
    page = open_page(link_to("blocked"))
    sizes = page.evaluate("performance.getEntries().filter(e => e.encodedBodySize).map(e => e.encodedBodySize)")
    assert 4 <= len(sizes) <= 6
    assert sum(sizes) < 40_000
