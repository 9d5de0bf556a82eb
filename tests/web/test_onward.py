"""A result carries what it knows into the next step."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.hosts import answer
from tests.support.pages import dom, press, text
from tests.support.traffic import shop_log
from tests.support.web_pages import page

RULES = "User-agent: *\nDisallow: /cart\nDisallow: /private/\n\nUser-agent: GPTBot\nDisallow: /\n"
DRAFT = "User-agent: *\nDisallow: /new/\n"


def follow(client, result, label):
    address = next(
        link.attributes["href"] for link in dom(result).css("main a") if label in " ".join(link.text().split())
    )
    form = client.get(address)
    assert form.status_code == 200
    return form


def value(form, name):
    field = dom(form).css_first(f"[name={name}]")
    return (field.text() if field.tag == "textarea" else field.attributes.get("value") or "").strip()


def test_one_url_on_a_draft_leads_to_the_audit_the_traffic_and_a_list(client, host):
    site = host(RULES).origin
    result = client.post("/", {"url": site + "/a", "crawler": "GPTBot", "robots_txt": DRAFT}, follow=True)
    assert value(follow(client, result, "Audit the live site"), "sites") == site
    traffic = follow(client, result, "against your traffic")
    assert [value(traffic, name) for name in ("site", "draft", "robots_txt")] == [site, DRAFT.strip(), ""]
    bulk = follow(client, result, "Test a list of URLs")
    assert [box.attributes["value"] for box in dom(bulk).css("[name=crawlers][checked]")] == ["GPTBot"]
    carried = {name: value(bulk, name) for name in ("site", "draft_of")}
    listed = client.post("/bulk/", {"urls": "/new/1\n/b", **carried}, follow=True)
    assert text(listed, "h1") == (
        "The draft closes 1 URL that the live file allows. Check that this is meant. "
        "1 of 2 URLs is blocked for Googlebot."
    )


def test_a_page_check_leads_to_the_editor_and_the_traffic(client, host):
    site = host({"/robots.txt": answer(RULES), "/a": page()}).origin
    result = client.post("/indexability/", {"url": site + "/a"}, follow=True)
    assert "Disallow: /private/" in text(follow(client, result, "Edit this site’s robots.txt"), "main")
    assert value(follow(client, result, "against your traffic"), "site") == site


def test_a_comparison_leads_to_the_traffic_and_a_list(client):
    result = client.post("/compare/", {"old": RULES, "new": DRAFT, "urls": "/new/1"}, follow=True)
    traffic = follow(client, result, "against your traffic")
    assert (value(traffic, "robots_txt"), value(traffic, "draft")) == (RULES.strip(), DRAFT.strip())
    bulk = follow(client, result, "Test your own URLs")
    assert (value(bulk, "urls"), value(bulk, "robots_txt")) == ("/new/1", DRAFT.strip())


def test_a_list_on_two_sites_offers_each_file(client, host):
    one, two = host(RULES).origin, host(DRAFT).origin
    result = client.post("/bulk/", {"urls": f"{one}/a\n{two}/a"}, follow=True)
    form = follow(client, result, f"Edit the file of {two.removeprefix('http://')}")
    assert (value(form, "site"), value(form, "robots_txt")) == (two, DRAFT.strip())
    assert value(follow(client, result, "Audit these sites"), "sites").split() == [one, two]


def test_an_audit_with_nothing_to_fix_leads_to_the_editor_a_list_and_the_traffic(client, host):
    site = host({"/robots.txt": answer(DRAFT), "/": page()}).origin
    result = client.post("/audit/", {"sites": site}, follow=True)
    assert value(follow(client, result, "Edit this site’s robots.txt"), "robots_txt") == DRAFT.strip()
    assert value(follow(client, result, "Test a list of URLs"), "site") == site
    assert value(follow(client, result, "against your traffic"), "site") == site


def test_a_traffic_report_leads_to_the_audit(client, host):
    site = host(RULES).origin
    result = client.post(
        "/traffic/", {"logs": SimpleUploadedFile("access.log", shop_log().encode()), "site": site}, follow=True
    )
    assert site in text(result, ".subject")
    assert value(follow(client, result, "Audit this site"), "sites") == site


@pytest.mark.parametrize("form", ["/", "/indexability/", "/bulk/", "/compare/"])
def test_each_result_about_a_live_site_leads_to_its_audit(client, host, form):
    site = host({"/robots.txt": answer(RULES), "/a": page()}).origin
    result = client.post(form, {"url": site + "/a", "urls": site + "/a", "new": DRAFT}, follow=True)
    assert value(follow(client, result, "Audit"), "sites") == site


def ticked(form):
    return [box.attributes["value"] for box in dom(form).css("[name=crawlers][checked]")]


def test_a_whole_new_file_leads_from_one_url_to_its_comparison_and_to_a_list_for_all_that_it_affects(client, host):
    site = host(RULES).origin
    new = "User-agent: *\nDisallow: /pr\n\nUser-agent: Googlebot\nDisallow: /cart\n"
    assert follow(client, client.get("/"), "compare it with your live one").request["PATH_INFO"] == "/compare/"
    one = client.post("/", {"url": site + "/pricing", "robots_txt": new}, follow=True)
    form = follow(client, one, "see all that it opens and closes")
    assert (value(form, "url"), value(form, "new")) == (site, new.strip())
    compared = press(client, form, dom(form).css_first("button.primary").text(strip=True))
    assert ticked(follow(client, compared, "Test your own URLs")) == ["Googlebot", "bingbot", "GPTBot"]


def test_an_audit_leads_to_a_list_for_both_of_its_search_engines(client, host):
    result = client.post("/audit/", {"sites": host({"/robots.txt": answer(DRAFT), "/": page()}).origin}, follow=True)
    assert ticked(follow(client, result, "Test a list of URLs")) == ["Googlebot", "bingbot"]


def test_a_list_takes_its_crawlers_into_the_editor(client):
    result = client.post("/bulk/", {"urls": "/a\n/b", "robots_txt": RULES, "crawlers": ["GPTBot"]}, follow=True)
    assert value(follow(client, result, "Open it in the editor"), "crawlers") == "GPTBot"
