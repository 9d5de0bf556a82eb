from tests.lists.files import sitemap, sitemap_index
from tests.support.accessibility import faults_of
from tests.support.hosts import answer
from tests.support.web_pages import page as html_page


def test_each_result_leads_on_to_the_audit(open_page, host):
    shop, other = host({"/robots.txt": answer("User-agent: *\nDisallow: /\nAllow: /a\n")}), host("")
    shop.routes |= {
        "/a": html_page("<link rel=canonical href=/b>"),
        "/index.xml": answer(sitemap_index([f"{shop.origin}/{number}.xml" for number in range(3)])),
        "/0.xml": answer(sitemap([shop.origin + "/a", other.origin + "/a"])),
        "/1.xml": answer(sitemap([])),
    }
    forms = {
        "/": {"url": shop.origin + "/robots.txt"},
        "/indexability/": {"url": shop.origin + "/a"},
        "/bulk/": {"sitemap": shop.origin + "/index.xml"},
        "/compare/": {"url": shop.origin, "new": "User-agent: *\nDisallow: /cart/\n"},
    }
    for path, fields in forms.items():
        page = open_page(path)
        for name, value in fields.items():
            page.fill(f"[name={name}]", value)
        page.locator("form.tool button.primary").click()
        page.wait_for_selector(".onward")
        assert faults_of(page) == []
        page.get_by_role("link", name="Audit").last.click()
        assert shop.origin in page.input_value("[name=sites]")
