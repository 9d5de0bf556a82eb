"""The editor weighs its edits against the URLs of the result that it was opened from."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tester.jobs.draft.request import FIX_ALL
from tester.results import permalinks
from tester.web.editor.history import History
from tests.engine.helpers import decide
from tests.support.editor import actions, check_live, fields_of, half_a_minute_passes, id_of, press, publish, tone
from tests.support.hosts import answer
from tests.support.pages import dom, notices, text, values
from tests.support.shop import HOME, RULES, SHOP, index, open_shop, urlset
from tests.support.shop import page as html_page
from tests.support.traffic import DRAFT, FILE, busy_shop_log, hit, shop_log, visit

CLOSING = RULES + "Disallow: /products/\n"


def audit(client):
    return id_of(client.post("/audit/", {"sites": "shop.example"}, follow=True))


@pytest.fixture
def source(client, web):
    open_shop(web)
    return audit(client)


def typed(client, source, rules):
    return press(client, client.get("/editor/", {"from": source}), "check", robots_txt=rules)


def dangers(page, within=""):
    return values(page, "data-danger", within)


@pytest.mark.parametrize(("folder", "said"), [("products", "2 pages of your sitemap"), ("theme", "1 file that")])
def test_typing_a_rule_that_closes_a_known_url_is_a_danger(client, source, folder, said):
    page = typed(client, source, RULES + f"Disallow: /{folder}/\n")
    assert f"closes {said}" in text(page, "[data-weighing]")
    assert "closes-known-urls" in dangers(page)
    assert tone(page) == "bad"


def test_an_offered_edit_is_weighed_and_blocking_ai_training_is_no_danger(client, source):
    closing = client.get("/editor/", {"from": source, "url": "/about", "want": "blocked"})
    training = client.get("/editor/", {"from": source, "take": "block:ai-training"})
    assert "closes-known-urls" in dangers(closing, "#proposal")
    assert "closes none of your site’s known URLs" in text(training, "[data-weighing]")
    assert dangers(training) == []


def test_a_deleted_source_costs_the_green_also_once_saved(client, source):
    page = typed(client, source, CLOSING)
    client.post(f"/r/{source}/delete/")
    for each in (press(client, page, "check", tests="allowed /"), press(client, page, "save", tests="allowed /")):
        assert "not-weighed" in notices(each)
        assert tone(each) == "unsure"


def test_a_saved_draft_keeps_its_weighing_and_not_its_source(client, source):
    saved = press(client, typed(client, source, CLOSING), "save")
    assert source not in repr(permalinks.evidence_of(permalinks.find(id_of(saved))))
    client.post(f"/r/{source}/delete/")
    reopened = client.get("/editor/", {"from": id_of(saved)})
    for page in (saved, check_live(client, saved), reopened):
        assert "closes 2 pages" in text(page, "[data-weighing]")
        assert dangers(page) == ["closes-known-urls"]
    edited = press(client, reopened, "check", robots_txt=fields_of(reopened)["robots_txt"] + "Disallow: /about\n")
    assert "closes 3 pages" in text(edited, "[data-weighing]")


def test_any_browser_goes_on_weighing_a_draft_that_came_from_an_audit(client, source):
    saved = press(client, typed(client, source, RULES + "Disallow: /tmp/\n"), "save")
    for browser in (Client(), Client(), client):
        reopened = browser.get("/editor/", {"from": id_of(saved)})
        assert (History.unpack(fields_of(reopened)["history"]).known_from == source) == (browser is client)
        edited = press(browser, reopened, "save", robots_txt=CLOSING + "Disallow: /about\n")
        saved = check_live(browser, edited)
        for page in (edited, saved):
            assert "closes 3 pages" in text(page, "[data-weighing]")
            assert "not-weighed" not in notices(page)
            assert source not in repr(permalinks.evidence_of(permalinks.find(id_of(page))))


def test_a_sitemap_that_was_read_in_part_earns_no_all_clear(client, web):
    routes = {"/sitemap.xml": index(["/a.xml", "/b.xml"]), "/a.xml": urlset(["/about"]), "/b.xml": answer("", 500)}
    open_shop(web, routes=routes)
    assert "weighed-in-part" in notices(typed(client, audit(client), CLOSING))


def test_they_do_not_weigh_another_sites_file(client, source):
    page = press(client, typed(client, source, CLOSING), "check", site=SHOP.replace("shop", "other"))
    assert (dom(page).css("[data-weighing]"), dangers(page)) == ([], [])


def test_a_traffic_reports_trap_is_weighed_and_saved_without_visitors_urls(client):
    paths = [f"/item/{n}{query}" for n in range(30) for query in ("", f"?add-to-cart={n}")]
    lines = [hit(path, "Googlebot") for path in paths]
    lines.append(visit("/offers/for-one-reader"))
    log = SimpleUploadedFile("access.log", "".join(lines).encode())
    report = client.post("/traffic/", {"logs": log, "robots_txt": RULES}, follow=True)
    offered = client.get(dom(report).css_first("a[href*='take=disallow']").attributes["href"])
    assert "saves 50% of crawler requests and 30 kB, and closes no page" in text(offered, "#proposal [data-weighing]")
    closing = press(client, offered, "check", robots_txt=RULES + "Disallow: /offers/\n")
    saved = press(client, closing, "save")
    assert "for-one-reader" in text(closing, "[data-danger]")
    assert "(1 visit)" in text(saved, "[data-weighing]")
    assert dangers(saved) == ["closes-known-urls"]
    assert "for-one-reader" not in repr(permalinks.evidence_of(permalinks.find(id_of(saved)))) + saved.text
    assert "To see them, press “Go on editing”" in text(saved, "[data-danger]")
    reopened = client.get("/editor/", {"from": id_of(saved)})
    assert "for-one-reader" in text(reopened, "[data-danger]")
    again = press(client, reopened, "save", robots_txt=RULES + "Disallow: /offers/\nDisallow: /tmp/\n")
    assert "(1 visit)" in text(again, "[data-weighing]")
    assert "not-weighed" not in notices(again)
    assert "start-withheld" in " ".join(notices(again))
    reader = Client()
    assert "not-weighed" in notices(typed(reader, id_of(saved), RULES + "Disallow: /tmp/\n"))


@pytest.mark.parametrize("key", ["repair:safe", "repair:unescaped-character:2"])
def test_a_repair_that_closes_a_page_to_another_search_engine_is_previewed(client, key):
    file, log = "User-agent: *\nDisallow: /café/\n", SimpleUploadedFile("a.log", visit("/caf%C3%A9/menu").encode())
    report = client.post("/traffic/", {"logs": log, "robots_txt": file}, follow=True)
    shown = press(client, client.get("/editor/", {"from": id_of(report)}), f"take-safe {key}")
    assert "Disallow: /café/" in fields_of(shown)["robots_txt"]
    assert "YandexBot" in text(shown, "#proposal")
    assert dangers(shown, "#proposal") == ["closes-known-urls"]


def test_a_traffic_reports_blocked_pages_open_as_tests_that_can_be_fixed(client):
    log = SimpleUploadedFile("a.log", shop_log().encode())
    report = client.post("/traffic/", {"logs": log, "robots_txt": FILE, "draft": DRAFT}, follow=True)
    assert "The current file would block" in report.text

    def opened(key):
        return client.get(dom(report).css_first(f"a[href$='pages={key}']").attributes["href"])

    def paths(key):
        return [line.split()[1] for line in fields_of(opened(key))["tests"].splitlines() if line.startswith("allowed")]

    assert (paths("file-2")[:2], paths("draft-5")[0]) == (["/guides/sizes", "/guides/care"], "/shoes")
    assert len(paths("all")) == len(paths("file-2")) == 4
    assert "/guides/" in text(press(client, opened("file-2"), f"show {FIX_ALL}"), "#proposal")


def test_one_draft_takes_a_traffic_reports_page_fixes_and_its_trap_rules(client):
    log = SimpleUploadedFile("a.log", shop_log().encode())
    report = client.post("/traffic/", {"logs": log, "robots_txt": FILE}, follow=True)
    opened = [client.get(link.attributes["href"]) for link in dom(report).css("a.button[href^='/editor/?']")]
    assert len(opened) > 2
    for page in opened:
        assert fields_of(page)["tests"].count("allowed") == 3
        assert dom(page).css("#traps button")
    fixed = press(client, press(client, opened[0], f"show {FIX_ALL}"), f"take {FIX_ALL}")
    show = dom(fixed).css_first("#traps button").attributes["value"]
    both = press(client, press(client, fixed, show), show.replace("show", "take", 1))
    assert "3 of 3 tests pass" in text(both, "#score")
    assert "Disallow: /shoes?" in fields_of(both)["robots_txt"]
    assert show not in [button.attributes["value"] for button in dom(both).css("#traps button")]


def test_real_urls_are_the_examples_and_made_up_ones_say_so(client, web):
    open_shop(web, routes={"/sitemap.xml": urlset(["/shop/?size=9&amp;orderby=price", "/essentials/salt"])})
    page = typed(client, audit(client), RULES + "Disallow: /*&orderby=\nDisallow: /*.pdf$\n")
    for shown in (page, press(client, page, "save")):
        assert "such as /shop/?size=9&orderby=price and /page.pdf (a made-up example)." in text(shown, "main")
        assert "blocks URLs such as /shop/?size=9&orderby=price." in text(shown, "#changes")
    slip = text(press(client, page, "check", robots_txt=RULES + "Disallow: /es\n"), "[data-danger=short-prefix]")
    assert "such as /essentials/salt." in slip


def test_a_crawled_url_is_an_example_in_the_editor_and_is_not_saved(client):
    line = '192.0.2.1 - - [10/Feb/2026:16:42:07 +0000] "GET /reset?token=secret HTTP/1.1" 200 9 "-" "Googlebot/2.1"\n'
    log = SimpleUploadedFile("access.log", line.encode())
    report = client.post("/traffic/", {"logs": log, "robots_txt": RULES}, follow=True)
    page = typed(client, id_of(report), RULES + "Disallow: /*?token=\n")
    saved = press(client, page, "save", shares_start="yes")
    assert "such as /reset?token=secret." in text(page, "#changes")
    assert "secret" not in repr(permalinks.evidence_of(permalinks.find(id_of(saved)))) + saved.text


@pytest.mark.parametrize(("parameter", "is_lost"), [("add-to-cart", False), ("orderby", False), ("page_id", True)])
def test_blocking_a_parameter_is_a_loss_only_if_a_known_page_goes(client, web, parameter, is_lost):
    shop = open_shop(web, routes={"/": html_page(HOME + f'<a href="/shop/?{parameter}=7">Seven</a>')})
    source, closing = audit(client), RULES + f"Disallow: /*?{parameter}=\n"
    assert bool(dangers(typed(client, source, closing))) == is_lost
    saved = press(client, typed(client, source, RULES + "Disallow: /tmp/\n"), "save")
    shop.routes["/robots.txt"] = answer(closing)
    half_a_minute_passes()
    word = "Search engines lose URLs" if is_lost else "Not like the draft"
    assert text(check_live(client, saved), ".verdict .word") == word


def test_a_sitemap_url_may_be_blocked_once_each_one_has_its_test(client, source):
    page = typed(client, source, CLOSING)
    one, both = "blocked /products/kettle", "blocked /products/kettle\nblocked /products/teapot"
    for_google = "blocked /products/kettle\nblocked /products/teapot Googlebot"
    others = "blocked /products/kettle\nblocked /products/unlisted"
    tones = [tone(press(client, page, "check", tests=tests)) for tests in (one, for_google, others, both)]
    assert tones == ["bad", "bad", "bad", "good"]


@pytest.mark.parametrize(
    ("rules", "tests"),
    [
        ("Disallow: /products/\n", ["/products/kettle", "/products/teapot"]),
        ("Disallow: /\n", ["/"]),
        ("Allow: /$\nDisallow: /\n", ["/any-other-page", "/theme/site.css", "/social/card.png", "/icons/shop.png"]),
        ("User-agent: Yandex\nDisallow: /cart/\nDisallow: /about$\n", ["/about"]),
    ],
)
def test_a_meant_loss_is_stated_in_tests_and_stays_green_once_saved(client, source, rules, tests):
    page = typed(client, source, RULES + rules)
    for _ in range(2):
        if any(action.startswith("mean") for action in actions(page)):
            page = press(client, page, "mean")
    added = [line.split()[1] for line in fields_of(page)["tests"].splitlines() if line.startswith("blocked")]
    saved = press(client, page, "save")
    assert (added, dangers(page), tone(page), tone(saved)) == (tests, [], "good", "good")
    assert dangers(press(client, page, "check", tests="allowed /robots.txt"))


def test_tests_of_real_pages_do_not_ask_to_close_all_the_others(client):
    page = client.post("/editor/", {"robots_txt": RULES, "tests": "allowed /\nblocked /private/"})
    closed = press(client, page, "check", robots_txt=RULES + "Allow: /$\nDisallow: /\n")
    assert "loses-most" in dangers(closed)
    assert tone(press(client, closed, "mean")) == "good"


def test_a_risk_is_meant_only_for_the_draft_that_it_was_shown_for(client, source):
    page = press(client, typed(client, source, CLOSING), "mean", robots_txt=CLOSING + "Disallow: /about$\n")
    assert (fields_of(page)["tests"].strip(), tone(page)) == ("", "bad")


@pytest.mark.parametrize("home", [html_page("<title>Coming soon</title>"), answer("", 500)], ids=["holding", "error"])
def test_a_home_page_that_was_not_seen_earns_no_all_clear(client, web, home):
    open_shop(web, routes={"/": home})
    assert "weighed-in-part" in notices(typed(client, audit(client), RULES + "Disallow: /theme/\n"))


def test_the_check_before_a_copy_sees_a_change_that_was_made_after_saving(client, web):
    shop = open_shop(web)
    saved = press(client, typed(client, audit(client), RULES + "Disallow: /tmp/\n"), "save")
    shop.routes["/robots.txt"] = answer(RULES + "Disallow: /theirs/\n")
    half_a_minute_passes()
    assert "live-file-changed" in notices(
        client.get(dom(saved).css_first("[data-copy=draft]").attributes["data-check"])
    )


def test_no_button_offers_more_tests_than_the_editor_takes(client, web):
    open_shop(web, routes={"/sitemap.xml": urlset([f"/products/{number}" for number in range(5_001)])})
    page = typed(client, audit(client), CLOSING)
    assert (dangers(page), [it for it in actions(page) if it.startswith("mean")]) == (["closes-known-urls"], [])


def busy_report(client, **fields):
    return client.post(
        "/traffic/", {"logs": SimpleUploadedFile("a.log", busy_shop_log().encode()), **fields}, follow=True
    )


def test_the_headlines_button_brings_its_saving_and_each_row_tells_its_overlap(client):
    offered = client.get(dom(busy_report(client, robots_txt=FILE)).css_first(".verdict a.primary").attributes["href"])
    assert "saves 60%" in text(offered, "#proposal [data-weighing]")
    assert "Filters: 40% of crawler requests alone, or 10% after Sorting and views" in text(offered, "#traps")
    assert "AI training crawlers: 40% of crawler requests alone, or 0% after the traps" in text(offered, "#traps")
    show = dom(offered).css_first("#traps button").attributes["value"]
    sorted_out = press(client, press(client, offered, show), show.replace("show", "take", 1))
    filters = press(client, sorted_out, dom(sorted_out).css_first("#traps button").attributes["value"])
    assert "saves 10%" in text(filters, "#proposal [data-weighing]")


def test_a_published_draft_from_traffic_leads_to_next_weeks_log(client, host):
    live = host(FILE)
    rules = FILE + "Disallow: /a%20b\n"
    saved = press(client, typed(client, id_of(busy_report(client, site=live.origin)), rules), "save")
    choice = {"from": id_of(saved), "action": "choose-platform", "platform": "yoast"}
    saved = client.post("/editor/", choice, follow=True)
    half_a_minute_passes()
    for early in (saved, check_live(client, saved)):
        assert "plugin-damages-file" in notices(early)
        assert not dom(early).css("#confirm")
    publish(live, rules)
    published = check_live(Client(), saved)
    assert (tone(published), "plugin-damages-file" in notices(published)) == ("good", False)
    assert "audit again" not in published.text
    form = dom(client.get(dom(published).css_first("a[href*=live_since]").attributes["href"]))
    today = permalinks.evidence_of(permalinks.find(id_of(published))).tested_at.date().isoformat()
    assert [form.css_first(it).attributes["value"] for it in ("#site", "details[open] #live_since")] == [
        live.origin,
        today,
    ]


def test_a_draft_that_came_from_no_audit_is_not_told_to_run_one_again(client, host):
    live = host(FILE)
    saved = press(client, client.post("/editor/", {"site": live.origin}), "save", robots_txt=DRAFT)
    publish(live, DRAFT)
    assert text(check_live(client, saved), "[aria-labelledby=confirm] button") == "Audit the site"


def test_blocking_a_parameter_keeps_the_files_exception_and_the_visited_pages_open(client):
    bedding = "/bedding/?filter_color=natural&query_type_color=or"
    visited = [bedding, "/rugs/?filter_color=red", "/rugs/?page=2&filter_color=blue"]
    log = "".join([hit("/", "Googlebot"), *map(visit, visited)]).encode()
    rules = f"User-agent: *\nAllow: {bedding}$\nDisallow: /*query_type_\n"
    report = client.post("/traffic/", {"logs": SimpleUploadedFile("access.log", log), "robots_txt": rules}, follow=True)
    editor = client.get("/editor/", {"from": id_of(report)})
    shown = press(client, editor, "ask", url="?filter_color=", crawler="", want="blocked")
    assert text(shown, "#proposal-heading").endswith("for everyone, but keep 2 pages with search visits open")
    assert "closes no page that had a search visit" in text(shown, "#proposal [data-weighing]")
    keeping, plain, whole = (action for action in actions(shown) if action.startswith("take verdict"))
    for action, open_pages in ((keeping, visited), (plain, [bedding]), (whole, [])):
        draft = fields_of(client.post("/editor/", fields_of(shown) | {"action": action}))["robots_txt"].encode()
        assert [it for it in [*visited, "/?filter_color=x"] if decide(draft, it).verdict == "allowed"] == open_pages
