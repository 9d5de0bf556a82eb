import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tester.queue import work
from tests.support import editor as editing
from tests.support.hosts import answer
from tests.support.pages import dom, notices, press, text, values
from tests.support.shop import CDN, RULES, SHOP, open_shop, page, urlset

FAULTY = RULES + "Disallow: /es\n"


def audit(client, sites="shop.example", **fields):
    return client.post("/audit/", {"sites": sites, **fields}, follow=True)


def download(client, response, name):
    return client.get(response.request["PATH_INFO"] + name).getvalue().decode("utf-8-sig")


def test_a_link_only_fills_the_form(client, web):
    open_shop(web)
    assert (text(client.get("/audit/", {"sites": SHOP}), "#sites"), web.requests()) == (SHOP, [])


def test_the_report_has_its_parts_in_order(client, web):
    open_shop(web, FAULTY)
    report = audit(client)
    assert values(report, "aria-labelledby") == ["answer", "corrected"]
    assert [fold.id for fold in dom(report).css(".folds > details:not([open])")] == [
        "faults",
        "access",
        "hosts",
        "checks",
    ]
    assert (values(report, "data-problem"), len(values(report, "data-host"))) == (["sitemap-url-blocked"], 4)
    assert f"- `{SHOP}/essentials/salt`" in download(client, report, "report.md").splitlines()


def send_answers(client, report, *labels, **fields):
    """Sends the corrected file's form as a browser would, with the choices whose labels start so."""
    form = dom(report).css_first(".remedy form")
    chosen = [it.css_first("input") for it in form.css("label") if it.text().strip().startswith(labels)]
    assert len(chosen) == len(labels)
    inputs = {it.attributes["name"]: it.attributes["value"] for it in [*form.css("[type=hidden]"), *chosen]}
    return client.get(form.attributes["action"], inputs | fields)


def draft_lines(client, editor):
    return editing.draft_of(client, editor).decode().splitlines()


def test_another_hosts_file_opens_in_the_editor_with_its_own_corrections(client, web):
    open_shop(web, hosts={CDN: "User-agent: *\nDisallow: /app/\n"})
    editor = client.get(dom(audit(client)).css_first("[data-left] a").attributes["href"])
    assert "Allow: /app/*.js$" in draft_lines(client, editor)


def test_the_corrected_file_frees_all_of_a_pages_resources_by_their_folders(client, web):
    scripts = "".join(f'<script src="/_next/static/chunks/{n}-ab12.js"></script>' for n in range(40))
    home = page(scripts + '<img src="/_next/image?url=%2Fa.png&w=64">')
    open_shop(web, RULES.replace("/cart/", "/_next/"), {"/": home})
    rules = draft_lines(client, send_answers(client, audit(client)))[1:-1]
    assert sorted(rules) == ["Allow: /_next/image?", "Allow: /_next/static/", "Disallow: /_next/"]


@pytest.mark.parametrize(
    ("labels", "rules"),
    [
        ((), ["Disallow: /products/"]),
        (("Open only",), ["Allow: /products/kettle$", "Allow: /products/teapot$", "Disallow: /products/"]),
        (("Remove",), []),
    ],
)
def test_a_question_changes_only_what_its_answer_says(client, web, labels, rules):
    open_shop(web, RULES + "Disallow: /products/\nDisallow: /ess\n")
    lines = draft_lines(client, send_answers(client, audit(client), *labels))
    assert [line for line in lines if "/products/" in line] == rules
    assert "Disallow: /ess/" in lines


def test_a_shut_site_stays_shut_until_its_owner_says_otherwise(client, web):
    open_shop(web, RULES + "Disallow: /\nDisallow: /theme/\n\nUser-agent: GPTBot\nDisallow: /\n")
    report = audit(client)
    assert draft_lines(client, send_answers(client, report)).count("Disallow: /") == 2
    opened = draft_lines(client, send_answers(client, report, "Yes. Remove"))
    assert (opened.count("Disallow: /"), opened[-1]) == (1, "Disallow: /")
    assert "Allow: /theme/*.css$" in opened


def test_the_download_is_held_back_if_the_live_file_has_changed(client, web):
    shop = open_shop(web, FAULTY)
    report = audit(client)
    shop.routes["/robots.txt"] = answer(FAULTY + "Disallow: /new/\n")
    assert "live-file-changed" in notices(send_answers(client, report, action="download"))


def test_what_no_edit_can_fix_is_listed_apart(client, web):
    open_shop(web, FAULTY, {"/": page('<meta name="robots" content="noindex"><p>Kettles')})
    left = dom(audit(client)).css("[aria-labelledby=beyond-edits] [data-left]")
    assert [(it.attributes["data-left"], "Who:" in it.text()) for it in left] == [("home-page-noindex", True)]


def test_run_again_reads_afresh_and_tells_what_changed_after_the_verdict(client, web):
    shop = open_shop(web, FAULTY)
    first = audit(client)
    shop.routes["/robots.txt"] = answer(RULES + "Disallow: /theme/\n")
    second = press(client, first, "Run again")
    assert values(second, "aria-labelledby")[:2] == ["answer", "since"]
    assert (values(second, "data-new"), values(second, "data-fixed")) == (
        ["resource-blocked"],
        ["sitemap-url-blocked"],
    )
    assert f"{SHOP}/essentials/salt" in text(second, ".file-change .urls")


def test_run_again_says_when_the_limits_made_it_use_a_copy(client, web, monkeypatch):
    monkeypatch.setattr(work, "WAIT_AT_LIMITS_SECONDS", 0)
    open_shop(web)
    second = press(client, audit(client), "Run again")
    assert "read-again-wait" in notices(press(client, second, "Run again"))


def test_an_uploaded_list_gives_a_table_whose_rows_lead_to_full_audits(client, web):
    open_shop(web, FAULTY)
    upload = SimpleUploadedFile("clients.csv", b"Client,Site\nShop,shop.example\nOld,gone.example\n")
    table = audit(client, "", sites_file=upload)
    assert values(table, "data-site") == ["https://gone.example", SHOP]
    assert [line.split(",")[1] for line in download(client, table, "results.csv").splitlines()[1:]] == [
        "no-host",
        "file",
    ]
    assert values(press(client, table, "Full audit"), "data-host")[0] == "https://gone.example"


def test_bad_input_comes_back_as_it_was_typed(client, web):
    form = audit(client, "no site", also="m.shop.example")
    assert (form.status_code, text(form, "#sites"), values(form, "value")[-1]) == (400, "no site", "m.shop.example")


def test_an_address_in_a_sentence_is_no_link_in_markdown(client, web):
    open_shop(web, f"{RULES}Sitemap: {SHOP}/_a[1].xml\n")
    markdown = download(client, audit(client), "report.md")
    assert f"`{SHOP}/_a[1].xml`." in markdown
    assert "://" not in "".join(markdown.split("`")[::2])


def test_what_a_site_wrote_stays_text(client, web):
    rule = "Disallow: /a # <img src=x> ![x](y) `|`"
    open_shop(web, f"{RULES}{rule}\n", {"/sitemap.xml": urlset(["/a[x](y)/b", "/a|b/c"])})
    report = audit(client)
    assert (text(report, ".quoted code"), dom(report).css("main img")) == (rule, [])
    markdown = download(client, report, "report.md")
    assert f"`` {rule} ``" in markdown
    assert "| /a\\[x\\](y)/ |" in markdown


@pytest.mark.parametrize("in_same_browser", [True, False])
def test_a_live_draft_leads_back_to_the_audit(client, web, in_same_browser):
    shop = open_shop(web, RULES + "Disallow: /ess\n")
    report = audit(client)
    editor = send_answers(client, report)
    assert report.request["PATH_INFO"] in values(editor, "href")
    assert "are in this draft" in editor.text
    shop.routes["/robots.txt"] = answer(editing.draft_of(client, editor))
    saved = editing.press(client, editor, "save")
    assert report.request["PATH_INFO"] not in saved.text
    assert "Run the audit again" not in saved.text
    if not in_same_browser:
        del client.cookies["audits"]
    editing.half_a_minute_passes()
    live = editing.check_live(client, saved)
    editing.half_a_minute_passes()
    second = press(client, live, "Run the audit again")
    assert values(second, "data-fixed") == ["sitemap-url-blocked"] * in_same_browser
    assert values(second, "data-correction") == []


WHOLESALE = RULES + "Disallow: /about\n"


def run_again(client, shop, report, rules):
    editing.publish(shop, rules)
    return press(client, report, "Run again")


@pytest.mark.parametrize("road", ["run again", "past a plain link", "draft in another browser", "keep the file"])
def test_a_page_that_is_hidden_on_purpose_is_no_fault_until_it_opens(client, web, road):
    shop = open_shop(web, WHOLESALE)
    first = audit(client)
    editor = send_answers(client, first, "No, it is hidden on purpose")
    assert "1 of 1 tests pass" in text(editor, "#score")
    editing.half_a_minute_passes()
    if road == "run again":
        second = press(client, first, "Run again")
    elif road == "past a plain link":
        client.get("/editor/", {"from": editing.id_of(first), "correct": "yes"})
        second = press(client, first, "Run again")
    elif road == "keep the file":
        del client.cookies["audits"]
        key = dom(first).css_first("[value^=hide-]").attributes["value"]
        address = dom(first).css_first(".remedy [formaction]").attributes["formaction"]
        second = client.post(address, {"from": editing.id_of(first), "answer-1": key}, follow=True)
    else:
        saved = editing.press(client, editor, "save")
        del client.cookies["audits"]
        editing.half_a_minute_passes()
        second = press(client, editing.check_live(client, saved), "Run the audit again")
    assert (editing.tone(second), values(second, "data-problem")) == ("good", ["page-hidden"])
    assert "1 page in the sitemap is hidden on purpose" in text(second, ".verdict")
    assert not dom(second).css("[data-question], [data-fixed], [data-still-blocked], [data-new]")
    opened = run_again(client, shop, second, RULES)
    assert (editing.tone(opened), values(opened, "data-new")) == ("unsure", ["hidden-page-open"])
    assert not dom(opened).css("[data-fixed]")
    still = run_again(client, shop, opened, RULES)
    assert "a page that you chose to hide is open" in text(still, ".verdict")
    assert "0 of 1 tests pass" in text(client.get(dom(still).css_first("[data-left] a").attributes["href"]), "#score")
    closed = run_again(client, shop, still, WHOLESALE)
    assert (editing.tone(closed), values(closed, "data-fixed")) == ("good", ["hidden-page-open"])


GIFTS = "/about-inspired-gifts"
GIFTS_OPEN = f"{WHOLESALE}Allow: {GIFTS}$\n"


def hide_two_pages(client, web):
    shop = open_shop(web, WHOLESALE, {"/sitemap.xml": urlset(["/", "/about", GIFTS])})
    first = audit(client)
    return shop, first, send_answers(client, first, "No, they are hidden on purpose")


@pytest.mark.parametrize(
    ("test", "warnings"), [(f"allowed {GIFTS}", []), ("", []), (f"blocked {GIFTS}", ["hidden-page-open"])]
)
def test_the_published_drafts_tests_have_the_last_word_on_a_hidden_page(client, web, test, warnings):
    shop, _, editor = hide_two_pages(client, web)
    saved = editing.press(client, editor, "save", draft=GIFTS_OPEN, tests=f"blocked /about\n{test}")
    editing.publish(shop, GIFTS_OPEN)
    live = editing.check_live(client, saved)
    editing.half_a_minute_passes()
    second = client.post("/audit/again/", {"site": SHOP, "draft": editing.id_of(live)}, follow=True)
    assert (values(second, "data-problem"), values(second, "data-new")) == ([*warnings, "page-hidden"], warnings)
    third = run_again(client, shop, second, GIFTS_OPEN)
    assert values(third, "data-problem") == [*warnings, "page-hidden"]
    tests = editing.fields_of(client.get("/editor/", {"from": editing.id_of(third), "correct": "yes"}))["tests"]
    assert {" ".join(line.split()) for line in tests.splitlines() if "/" in line} == {"blocked /about", test} - {""}


def test_an_owner_who_meant_to_open_a_hidden_page_can_say_so(client, web):
    shop, first, _ = hide_two_pages(client, web)
    warned = run_again(client, shop, first, GIFTS_OPEN)
    editing.half_a_minute_passes()
    settled = press(client, warned, "I meant to open it")
    assert (editing.tone(settled), values(settled, "data-problem")) == ("good", ["page-hidden"])
    assert not dom(settled).css("[data-fixed], [data-new]")
    assert values(run_again(client, shop, settled, RULES), "data-new") == ["hidden-page-open"]


@pytest.mark.parametrize(
    ("for_all", "name", "kind"), [("No, they", "answer-1-2", "show"), ("Remove", "answer-1-1", "hide")]
)
def test_an_answer_for_one_page_beats_the_answer_for_all(client, web, for_all, name, kind):
    shop, first, _ = hide_two_pages(client, web)
    key = dom(first).css_first(f"[name={name}][value^={kind}-]").attributes["value"]
    editor = send_answers(client, first, for_all, **{name: key})
    assert {"Disallow: /about", f"Allow: {GIFTS}$"} <= set(draft_lines(client, editor))
    assert "1 of 1 tests pass" in text(editor, "#score")
    second = run_again(client, shop, first, editing.draft_of(client, editor).decode())
    assert (editing.tone(second), values(second, "data-problem")) == ("good", ["page-hidden"])


def test_a_hidden_page_that_opens_before_the_next_run_is_not_called_fixed(client, web):
    shop = open_shop(web, WHOLESALE)
    first = audit(client)
    send_answers(client, first, "No, it is hidden on purpose")
    second = run_again(client, shop, first, RULES)
    assert (values(second, "data-new"), values(second, "data-fixed")) == (["hidden-page-open"], [])


def test_a_new_page_under_a_hidden_pages_rule_is_asked_about_and_no_answer_opens_the_hidden_one(client, web):
    shop = open_shop(web, WHOLESALE)
    first = audit(client)
    send_answers(client, first, "No, it is hidden on purpose")
    shop.routes["/sitemap.xml"] = urlset(["/", "/about", "/about/team"])
    question = text(run_again(client, shop, first, WHOLESALE), "[data-question]")
    assert question.startswith("/about/team is in your sitemap")
    assert "Remove" not in question


def test_a_question_lists_its_pages_and_says_what_an_exception_leaves_blocked(client, web):
    paths = [f"/sale/{number}" for number in range(4)]
    open_shop(web, RULES + "Disallow: /sale/\n", {"/sitemap.xml": urlset(paths)})
    report = audit(client)
    assert [it.text() for it in dom(report).css("[data-question] li code")] == paths
    assert "such as /sale/0?page=2" in text(report, "[data-question]")


@pytest.mark.parametrize(
    ("rule", "folder", "tone"), [("/cdn/", "/cdn/shop/files/", "unsure"), ("/catalog/", "/catalog/", "good")]
)
def test_freeing_the_home_pages_picture_is_no_whole_fix_while_the_others_stay_blocked(client, web, rule, folder, tone):
    shop = open_shop(web, f"{RULES}Disallow: {rule}\n", {"/": page(f'<h1>Wool</h1><img src="{folder}hero.jpg?v=1">')})
    first = audit(client)
    assert "fixes 1 problem" not in text(first, ".remedy")
    narrow = editing.draft_of(client, send_answers(client, first)).decode()
    tests = f"allowed {folder}mug.png?v=2 Googlebot-Image\nallowed {folder}a.jpg\nblocked {folder}prices.pdf"
    wide = send_answers(client, first, "Yes. Open the pictures")
    assert "3 of 3 tests pass" in text(editing.press(client, wide, "check", tests=tests), "#score")
    widened = editing.draft_of(client, wide).decode()
    second = run_again(client, shop, first, narrow)
    assert (values(second, "data-partly-fixed"), editing.tone(second)) == (["resource-blocked"], tone)
    assert not dom(second).css("[data-fixed], [data-new]")
    assert values(second, "aria-labelledby")[:2] == ["answer", "since"]
    assert "made up" not in " ".join(it.text() for it in dom(second).css(".file-change > .effect"))
    whole = run_again(client, shop, first, widened)
    assert (values(whole, "data-fixed"), values(whole, "data-problem")) == (["resource-blocked"], [])


def test_a_question_about_a_repair_says_what_would_open(client, web):
    open_shop(web, RULES + "\nUser-agent: Pinterest\nCrawl-delay: 1\n\nUser-agent: AhrefsBot\nDisallow: /blog/\n")
    assert "With the fix: Pinterest can now crawl" in text(audit(client), "[data-question] .hint")


def test_a_crawler_that_ignores_the_general_rules_is_shown_by_a_page_that_matters(client, web):
    open_shop(web, "User-agent: *\nDisallow: /a/downloads/-/*\nDisallow: /cart\n\nUser-agent: GPTBot\nDisallow: /b/\n")
    assert "Line 3 blocks “/cart”" in text(audit(client), "[data-left=star-rules-lost]")


def test_a_problem_that_is_corrected_in_part_quotes_a_line_that_is_left(client, web):
    named = "User-agent: Googlebot\nNoindex: /a/\nNoindex: /b/\nNoindex: /c/\n\n"
    open_shop(web, f"{named}User-agent: *\nDisallow: /a/\nSitemap: {SHOP}/sitemap.xml\n")
    report = audit(client)
    assert "The lines are “Noindex: /a/” and 1 more." in text(report, "[data-correction]")
    assert "Once corrected: “Noindex: /c/”" in text(report, "[aria-labelledby=to-edit]")


def test_the_choice_to_remove_a_long_rule_keeps_its_quotes(client, web):
    folder = "/" + "long-" * 30 + "/"
    open_shop(web, f"{RULES}Disallow: {folder}\n", {"/sitemap.xml": urlset([folder + "a"])})
    assert "…”, and so open all" in text(audit(client), "[data-question]")


def test_a_published_drafts_tests_are_all_in_the_next_draft(client, web):
    open_shop(web, WHOLESALE)
    first = audit(client)
    saved = editing.press(client, send_answers(client, first), "save", tests="allowed /new/a.webp\nblocked /about\n")
    editing.half_a_minute_passes()
    second = press(client, editing.check_live(client, saved), "Run the audit again")
    for report in (first, second):
        tests = editing.fields_of(client.get("/editor/", {"from": editing.id_of(report)}))["tests"].splitlines()
        assert sorted(it.split() for it in tests if "/" in it) == [["allowed", "/new/a.webp"], ["blocked", "/about"]]


def test_narrowing_a_rule_opens_no_cart_unasked(client, web):
    open_shop(web, "User-agent: *\nDisallow: /car\n", {"/sitemap.xml": urlset(["/care-guides/", "/cart/"])})
    report = audit(client)
    lines = draft_lines(client, send_answers(client, report))
    assert ("Disallow: /car" in lines, "Disallow: /cart" in lines) == (False, True)
    assert "/cart/ is in your sitemap" in text(report, "[data-question]")
