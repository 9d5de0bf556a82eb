"""From an audit or the editor to a platform's steps, and on to the live file, without scripts."""

import pytest

from tester.engine.platforms.table import PLATFORMS
from tests.support import pages
from tests.support.editor import actions, check_live, draft_of, half_a_minute_passes, id_of, press, publish, start, tone
from tests.support.hosts import answer
from tests.support.pages import as_json, dom, notices, text
from tests.support.platforms import SHOPIFY_GROUPS, STOCK, group, render_on_shopify, serve_stock, shopify_file
from tests.support.shop import urlset

NO_AI = group("GPTBot", "Disallow: /")


def editor_after_audit(client, live):
    audit = client.post("/audit/", {"sites": live.origin})
    return client.get("/editor/", {"from": audit.url.split("/")[2]})


def save_with(client, page, added):
    return press(client, page, "save", robots_txt=added + draft_of(client, page).decode())


def platform_on(saved):
    return dom(saved).css_first("#publish").attributes["data-platform"]


@pytest.mark.parametrize("key", PLATFORMS)
def test_the_audits_guess_reaches_the_saved_page_with_its_steps_and_the_way_back(client, host, key):
    live, platform = serve_stock(host(""), key), PLATFORMS[key]
    page = editor_after_audit(client, live)
    assert dom(page).css_first(f'#publishing a[href$="#{key}"]')
    saved = save_with(client, page, NO_AI)
    assert platform_on(saved) == key
    assert platform.summary in text(saved, ".verdict")
    for step in (*platform.steps, *platform.way_back):
        assert f"{step.text} {step.mark}".strip() in text(saved, "#publish")
    assert client.get(f"/r/{id_of(saved)}/old-robots.txt").getvalue().decode().startswith(STOCK[key].rules)
    half_a_minute_passes()
    assert platform_on(check_live(client, saved)) == key


def test_without_an_audit_the_live_files_headers_give_the_guess(client, host):
    live = host("")
    live.routes["/robots.txt"] = answer(NO_AI, headers={"X-Wix-Request-Id": "1", "CF-Ray": "1"})
    saved = press(client, client.post("/editor/", {"site": live.origin}), "save")
    assert platform_on(saved) == "wix"
    assert "Custom Purge" in text(saved, "#publish")


def test_the_guess_is_dropped_when_the_draft_is_meant_for_another_site(client, host):
    page = editor_after_audit(client, serve_stock(host(""), "webflow"))
    assert platform_on(press(client, page, "save", site=host("").origin)) == "plain"


def test_the_owner_corrects_the_guess_and_it_stays(client):
    saved = press(client, start(client), "save")
    chosen = pages.press(client, saved, "Show its steps", platform="webflow", cloudflare="yes")
    again = press(client, client.get("/editor/", {"from": id_of(chosen)}), "save")
    assert (platform_on(saved), platform_on(chosen), platform_on(again)) == ("plain", "webflow", "webflow")
    guess = as_json(client.get(f"/r/{id_of(again)}.json"))["platform"]
    assert guess == {"key": "webflow", "basis": "owner", "cloudflare": True}
    assert pages.press(client, saved, "Show its steps", platform="<b>").status_code == 400


def test_nobody_is_told_to_publish_where_the_file_cannot_be_edited(client, host):
    page = editor_after_audit(client, serve_stock(host(""), "squarespace"))
    saved = save_with(client, page, NO_AI)
    assert "file-not-editable" in notices(page)
    assert [node.attributes["data-step"] for node in dom(saved).css("[data-step]")] == ["cannot-publish"]
    assert not dom(saved).css("[data-finding=blocks-assets].warning")


def test_a_file_that_yoast_would_damage_is_uploaded_instead(client, host):
    page = editor_after_audit(client, serve_stock(host(""), "yoast"))
    saved = save_with(client, page, group("GPTBot", "Disallow: /shop/*%2B*"))
    assert "plugin-damages-file" in notices(saved)
    assert "File editor" not in text(saved, "#publish")
    assert PLATFORMS["wordpress"].summary in text(saved, ".verdict")


@pytest.mark.parametrize(
    ("live_rule", "plugin"),
    [
        ("/shop/**", "Yoast"),
        ("/shop/*+*", "All in One SEO"),
        ("/blog/", ""),
    ],
)
def test_a_colleagues_edit_is_offered_for_merging_and_a_plugins_damage_is_not(client, host, live_rule, plugin):
    rules = "User-agent: *\nDisallow: /admin/\n"
    live = host(rules)
    page = client.post("/editor/", {"site": live.origin})
    saved = press(client, page, "save", robots_txt=rules + "Disallow: /shop/*%2B*\n")
    assert text(saved, ".verdict .word") == "Saved"
    publish(live, f"{rules}Disallow: {live_rule}\n")
    checked = check_live(client, saved)
    assert text(checked, ".verdict .word") == "Search engines lose URLs"
    assert (f"just what {plugin}" in text(checked, ".verdict")) == bool(plugin)
    reopened = client.get("/editor/", {"from": id_of(checked)})
    assert any(action.startswith("merge") for action in actions(reopened)) == (not plugin)
    for each in (checked, press(client, reopened, "save")):
        assert text(each, ".verdict .actions .button").startswith("Review and merge") == (not plugin)


@pytest.mark.parametrize(
    ("new_defaults", "is_pasted", "expected"),
    [
        ([], True, ("Published", "good")),
        (["Disallow: /new"], True, ("Published", "unsure")),
        ([], False, ("Not published yet", "bad")),
        (["Disallow: /new"], False, ("Search engines lose URLs", "bad")),
    ],
)
def test_the_live_check_accepts_what_shopify_makes_of_the_template(client, host, new_defaults, is_pasted, expected):
    live = host("")
    serve_stock(live, "shopify", shopify_file(live.origin))
    page = editor_after_audit(client, live)
    draft = NO_AI + shopify_file(live.origin).replace("Disallow: /policies/\n", "Disallow: /drafts/\n", 1)
    saved = press(client, page, "save", robots_txt=draft)
    template = dom(saved).css_first("#template").text()
    assert client.get(dom(saved).css_first(".verdict .actions a").attributes["href"]).text == template
    drops, adds = template.partition("endcomment")[0].split("it drops:")[1].split("it adds:")
    assert drops.count("Disallow") == 1
    assert "/policies/  (for User-agent: *)" in drops
    assert adds.count("Disallow") == 2
    assert "/drafts/" in adds
    assert "GPTBot" in adds
    groups = SHOPIFY_GROUPS | {"*": SHOPIFY_GROUPS["*"] + new_defaults}
    publish(live, render_on_shopify(template, live.origin, groups) if is_pasted else shopify_file(live.origin, groups))
    checked = check_live(client, saved)
    assert (text(checked, ".verdict .word"), tone(checked)) == expected


@pytest.mark.parametrize(
    ("line", "word", "said"),
    [
        ("Disallow: /products/wool", "Search engines lose URLs", "the draft allows, such as /products/wool-throw"),
        ("Allow: /collections/wholesale/", "Published, with other lines", "blocks, such as /collections/wholesale/"),
        ("Disallow: /products/wool\nAllow: /collections/wholesale/", "Search engines lose URLs", "the draft blocks"),
        ("Disallow: /recommendations-new/", "Published", "may be Shopify’s own"),
    ],
)
def test_further_live_lines_are_shopifys_own_only_if_they_undo_nothing(client, host, line, word, said):
    live = host("")

    def served(*lines):
        return shopify_file(live.origin, SHOPIFY_GROUPS | {"*": [*SHOPIFY_GROUPS["*"], *lines]})

    kept = "Disallow: /collections/wholesale"
    serve_stock(live, "shopify", served(kept, "Disallow: /products/"))
    live.routes["/sitemap.xml"] = urlset(["/products/wool-throw", "/products/mug"], live.origin)
    saved = press(client, editor_after_audit(client, live), "save", robots_txt=served(kept))
    assert "This opens 2 pages of your sitemap" in text(saved, ".verdict")
    publish(live, served(kept, line))
    checked = check_live(client, saved)
    verdict = text(checked, ".verdict")
    assert (text(checked, ".verdict .word"), tone(checked)) == (word, "unsure" if word == "Published" else "bad")
    assert said in verdict
    assert word == "Published" or "Your draft is live" not in text(checked, "#answer")
    assert ("the live file closes 1 page of your sitemap" in verdict) == ("wool" in line)
    assert "opens 2 pages" not in verdict
    assert "cache" not in verdict


def test_a_test_that_fails_only_on_the_draft_is_said_to_be_the_drafts(client, host):
    live = host(NO_AI)
    saved = press(client, client.post("/editor/", {"site": live.origin}), "save", tests="blocked /cart/")
    publish(live, group("*", "Disallow: /cart/"))
    checked = check_live(client, saved)
    assert "The draft fails 1 test" in text(checked, "[data-step=mend-tests]")
    assert "On the live file, 1 of 1" in text(checked, "[aria-labelledby=live]")


def test_a_site_with_no_file_is_offered_its_platforms_first_file(client, host):
    live = host("")
    live.routes["/robots.txt"] = answer(status=404, headers={"Link": '</wp-json/>; rel="https://api.w.org/"'})
    shown = press(client, client.post("/editor/", {"site": live.origin}), "show first-file")
    assert "we have not looked" in text(shown, "#choices")
    page = press(client, shown, "take first-file")
    assert draft_of(client, page).decode() == f"{STOCK['wordpress'].rules}Sitemap: {live.origin}/wp-sitemap.xml\n"
    assert not dom(page).css("#first-file")
    assert "no rules of its own" in text(press(client, page, "save"), "#publish")


@pytest.mark.parametrize("key", [key for key, platform in PLATFORMS.items() if platform.can_be_edited])
def test_any_platforms_first_file_can_be_chosen_and_its_steps_follow(client, key):
    shown = press(client, client.get("/editor/?blank=1"), f"show first-file:{key}")
    assert platform_on(press(client, press(client, shown, "take first-file"), "save")) == key


def test_the_guide_has_every_platform_with_its_sources(client):
    guide = client.get("/guides/publishing/")
    assert [node.id for node in dom(guide).css("article h2")] == [*PLATFORMS, "cloudflare"]
    assert all(source in text(guide) for platform in PLATFORMS.values() for source in platform.sources)


def test_every_download_for_shopify_is_the_template(client, host):
    live = host("")
    serve_stock(live, "shopify", shopify_file(live.origin) + group("Googlebot", "Disallow: /a b"))
    audit = client.post("/audit/", {"sites": live.origin}, follow=True)
    page = client.get("/editor/", {"from": id_of(audit), "correct": "yes"})
    saved = press(client, page, "save")
    downloads = [
        client.get("/editor/", {"from": id_of(audit), "correct": "yes", "action": "download"}),
        press(client, page, "download"),
        *(client.get(link.attributes["href"]) for link in dom(saved).css("a.button") if "Download" in link.text()),
    ]
    expected = ('attachment; filename="robots.txt.liquid"', dom(saved).css_first("#template").text())
    assert [(it["Content-Disposition"], it.text) for it in downloads] == [expected] * 4
    assert press(client, page, "download-plain").text == dom(saved).css_first("#draft").text()
    assert not dom(saved).css("[data-copy=draft]")


def test_the_owner_corrects_the_platform_on_the_audits_page_and_it_stays(client, host):
    live = serve_stock(host(""), "squarespace")
    publish(live, "User-agent: *\nDisallow: /a b\n")
    audit = client.post("/audit/", {"sites": live.origin}, follow=True)
    chosen = pages.press(client, audit, "Audit as this platform", platform="webflow")
    half_a_minute_passes()
    again = pages.press(client, chosen, "Run again")
    assert [bool(dom(it).css("[data-correction]")) for it in (audit, chosen, again)] == [False, True, True]
    assert platform_on(press(client, client.get("/editor/", {"from": id_of(again)}), "save")) == "webflow"
