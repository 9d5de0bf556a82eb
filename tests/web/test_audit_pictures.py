from random import Random

import pytest

from tests.engine.helpers import decide
from tests.support import editor as editing
from tests.support.hosts import answer
from tests.support.pages import dom, text, values
from tests.support.shop import SHOP, open_shop, page
from tests.web.test_audit import audit, download, run_again, send_answers

GENERAL = "User-agent: *\nDisallow: /*preview_theme_id*\nDisallow: /products/sale\nDisallow: /*cart\nDisallow: /cdn/\n"
NO_PHOTOS = "\nUser-agent: Googlebot-Image\nDisallow: /*.jpg\n"
PHOTOS = [f"/cdn/shop/products/{name}.jpg?v=1" for name in ("mug", "cup", "jug", "pot", "bowl", "vase", "tray")]
NO_IMAGE_SEARCH = "\nUser-agent: Googlebot-Image\nDisallow: /\n"
STYLE = '<link rel="stylesheet" href="/cdn/shop/t/1/assets/base.css?v=1">'
HOME = f'{STYLE}<h1>Clay</h1><img src="/cdn/shop/files/hero.jpg?v=1"><img src="{PHOTOS[0]}">'


def sitemap(pictures):
    images = "".join(f"<image:image><image:loc>{SHOP}{it}</image:loc></image:image>" for it in pictures)
    return answer(
        '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" '
        f'xmlns:image="http://www.google.com/schemas/sitemap-image/1.1"><url><loc>{SHOP}/</loc>{images}</url></urlset>'
    )


@pytest.mark.parametrize("more", ["", NO_PHOTOS, NO_PHOTOS + "Disallow: /cdn/\n", "Disallow: /cdn/shop/products/\n"])
@pytest.mark.parametrize(("home", "listed"), [(HOME, PHOTOS), (HOME, []), ("<h1>Clay</h1>", PHOTOS)])
def test_one_answer_in_the_first_audit_opens_every_product_photo(client, web, more, home, listed):
    shop = open_shop(web, GENERAL + more, {"/": page(home), "/sitemap.xml": sitemap(listed)})
    first = audit(client)
    assert ("7 pictures in the sitemap are blocked" in text(first, "#faults")) == bool(listed)
    assert text(first, ".first-step").startswith("Do this first: Answer the question")
    editor = send_answers(client, first, "Yes. Open the pictures in /cdn/shop/")
    tests = [f"allowed {path} Googlebot-Image bingbot" for path in PHOTOS] + ["blocked /cdn/shop/files/prices.pdf"]
    assert "8 of 8 tests pass" in text(editing.press(client, editor, "check", tests="\n".join(tests)), "#score")
    if listed and home == HOME:
        assert "made-up" not in text(editor, "#changes").partition("Line by line")[0]
    second = run_again(client, shop, first, editing.draft_of(client, editor).decode())
    assert {"sitemap-picture-blocked", "pictures-blocked", "resource-blocked"}.isdisjoint(
        values(second, "data-problem")
    )
    assert not dom(second).css("[data-new], [data-partly-fixed]")


def test_listed_photos_that_a_narrow_answer_leaves_blocked_are_still_told(client, web):
    shop = open_shop(web, GENERAL + NO_PHOTOS, {"/": page(HOME), "/sitemap.xml": sitemap(PHOTOS)})
    first = audit(client)
    assert len(values(first, "data-question")) == 1
    narrow = editing.draft_of(client, send_answers(client, first)).decode()
    second = run_again(client, shop, first, narrow.replace("Disallow: /*.jpg", f"Allow: {PHOTOS[0]}\nDisallow: /*.jpg"))
    assert "6 pictures in the sitemap are blocked" in text(second, "#faults")
    assert not dom(second).css("[data-new]")


def test_a_listed_picture_with_a_rule_of_its_own_is_left_to_the_owner(client, web):
    rules = "User-agent: *\nDisallow: /cdn/shop/products/mug.jpg\n"
    open_shop(web, rules, {"/": page("<h1>Clay</h1>"), "/sitemap.xml": sitemap(PHOTOS)})
    report = audit(client)
    assert (values(report, "data-left"), values(report, "data-question")) == (["sitemap-picture-blocked"], [])
    assert "1 picture in the sitemap is blocked" in text(report, "[data-left]")


def test_an_answer_says_which_listed_picture_it_leaves_blocked(client, web):
    open_shop(web, GENERAL + "Disallow: /cdn/shop/products/cup.jpg\n", {"/sitemap.xml": sitemap(PHOTOS)})
    assert f".gif), but for {PHOTOS[1]}, which" in text(audit(client), "[data-question]")


def test_open_pictures_are_no_problem_and_no_pages(client, web):
    rules = f"User-agent: *\nDisallow: /cart\nSitemap: {SHOP}/sitemap.xml\n"
    open_shop(web, rules, {"/sitemap.xml": sitemap([*PHOTOS, ":bad port"])})
    report = audit(client)
    assert (editing.tone(report), values(report, "data-problem")) == ("good", [])
    assert "We tested 7 listed pictures" in text(report, "#checks")
    assert "(1 URL)" in text(report, ".access")


@pytest.mark.parametrize("home", [HOME, "<h1>Clay</h1>"])
@pytest.mark.parametrize(
    ("rules", "answers"),
    [
        ("User-agent: *\nDisallow: /cart\n" + NO_IMAGE_SEARCH, ["No. Let Googlebot-Image in"]),
        (GENERAL + NO_IMAGE_SEARCH, ["No. Let Googlebot-Image in", "Yes. Open the pictures"]),
        (
            GENERAL + NO_IMAGE_SEARCH + "\nUser-agent: bingbot\nDisallow: /cart\n",
            ["No. Let Googlebot-Image in", "Yes. Open the pictures"],
        ),
        ("User-agent: *\nAllow: /$\nAllow: /*.css\nAllow: /sitemap.xml\nDisallow: /\n", ["Yes. Open the pictures"]),
    ],
)
def test_listed_photos_behind_a_rule_for_the_whole_site_are_a_warning_until_they_open(
    client, web, rules, answers, home
):
    shop = open_shop(web, rules, {"/": page(home), "/sitemap.xml": sitemap(PHOTOS)})
    first = audit(client)
    assert "7 pictures in the sitemap are blocked" in text(first, "#faults")
    assert f"{PHOTOS[1]},warning,sitemap-picture-blocked" in download(client, first, "blocked-urls.csv")
    editor = send_answers(client, first, *answers)
    tests = [f"allowed {path} Googlebot-Image bingbot" for path in PHOTOS] + ["blocked /cart Googlebot-Image"]
    assert "8 of 8 tests pass" in text(editing.press(client, editor, "check", tests="\n".join(tests)), "#score")
    second = run_again(client, shop, first, editing.draft_of(client, editor).decode())
    assert {"sitemap-picture-blocked", "resource-blocked"}.isdisjoint(values(second, "data-problem"))
    assert "sitemap-picture-blocked" in values(second, "data-fixed")


def test_photos_opened_to_one_image_crawler_alone_are_not_fixed(client, web):
    shop = open_shop(web, GENERAL + NO_IMAGE_SEARCH, {"/": page(HOME), "/sitemap.xml": sitemap(PHOTOS)})
    first = audit(client)
    half = (
        "Yes. Open the pictures in /cdn/shop/ (.jpg, .JPG, .jpeg, .png, .webp and .gif). They stay closed to Googlebot"
    )
    second = run_again(client, shop, first, editing.draft_of(client, send_answers(client, first, half)).decode())
    assert editing.tone(second) != "good"
    assert "for Googlebot-Image" in text(second, "[data-problem=sitemap-picture-blocked]")
    assert "sitemap-picture-blocked" not in values(second, "data-fixed")


@pytest.mark.parametrize(("rules", "listed"), [(GENERAL, []), ("User-agent: *\nDisallow: /\n", PHOTOS)])
def test_photos_that_stay_blocked_are_not_fixed_when_their_problem_goes_out_of_view(client, web, rules, listed):
    shop = open_shop(web, GENERAL, {"/": page("<h1>Clay</h1>"), "/sitemap.xml": sitemap(PHOTOS)})
    first = audit(client)
    shop.routes["/sitemap.xml"] = sitemap(listed)
    second = run_again(client, shop, first, rules)
    assert "sitemap-picture-blocked" not in values(second, "data-problem") + values(second, "data-fixed")


def test_an_edit_and_a_live_file_are_weighed_against_listed_photos(client, web):
    rules = f"User-agent: *\nDisallow: /cart\nSitemap: {SHOP}/sitemap.xml\n"
    shop = open_shop(web, rules, {"/": page("<h1>Clay</h1>"), "/sitemap.xml": sitemap(PHOTOS)})
    editor = client.get("/editor/", {"from": editing.id_of(audit(client))})
    closing = editing.press(client, editor, "check", robots_txt=rules + "Disallow: /cdn/\n")
    assert "closes 7 pictures of your sitemap" in text(closing, "[data-weighing]")
    assert editing.tone(closing) != "good"
    saved = editing.press(client, editor, "save", robots_txt=rules + "Disallow: /search\n")
    editing.publish(shop, rules + "Disallow: /search\n" + NO_PHOTOS)
    assert "closes 7 pictures of your sitemap to Googlebot-Image" in text(editing.check_live(client, saved), "main")


def test_the_headline_counts_blocked_urls_of_several_kinds_once(client, web):
    open_shop(web, GENERAL, {"/": page(HOME), "/sitemap.xml": sitemap(PHOTOS)})
    assert text(audit(client), "h1") == "On shop.example, 9 of its pages and files are blocked."


def test_a_correction_says_which_crawler_it_leaves_without_the_photos_that_it_opens(client, web):
    open_shop(web, GENERAL + NO_IMAGE_SEARCH, {"/": page(HOME), "/sitemap.xml": sitemap(PHOTOS)})
    first = audit(client)
    assert "Googlebot-Image is still kept from 2 of these URLs" in text(first, ".remedy")
    assert "7 pictures of your sitemap will stay blocked for Googlebot-Image, and some for bingbot: " in text(
        first, ".remedy"
    )
    editor = send_answers(client, first, "No. Let Googlebot-Image in", "Yes. Open the pictures")
    assert "7 pictures of your sitemap, and closes none" in text(editor, "[data-weighing]")


CARELESS = ["/*?v=", "/cdn/", "/cdn/shop/files/", "/cdn/shop/products/", "/*.jpg", "/*.webp", "/*?*", "/cdn/shop/*/"]
IMAGE_GROUPS = ["Disallow: /", "Disallow: /\nAllow: /cdn/shop/files/logo.png", "Disallow: /*.jpg", "Disallow: /cdn/"]


@pytest.mark.parametrize("seed", range(24))
def test_to_answer_yes_opens_the_listed_photos_and_adds_no_problem(client, web, seed):
    random = Random(seed)
    careless = "".join(f"Disallow: {it}\n" for it in random.sample(CARELESS, random.randint(1, 3)))
    own_group = f"\nUser-agent: Googlebot-Image\n{random.choice(IMAGE_GROUPS)}\n" * random.randint(0, 1)
    photos = [f"/cdn/shop/{it}?v=1" for it in ("files/a.jpg", "files/b.webp", "products/c.png", "products/d.JPG")]
    home = STYLE + "<h1>Clay</h1>" + "".join(f'<img src="{it}">' for it in random.sample(photos, random.randint(0, 4)))
    rules = f"User-agent: *\nDisallow: /cart\n{careless}{own_group}"
    open_shop(web, rules, {"/": page(home), "/sitemap.xml": sitemap(photos)})
    first = audit(client)
    labels = [it.text().strip() for it in dom(first).css(".remedy form label")]
    answers = [it for it in labels if it.startswith(("Yes. Open", "No. Let"))]
    editor = send_answers(client, first, *answers)
    draft = editing.draft_of(client, editor).decode()
    verdicts = {decide(draft, path, name).verdict for path in photos for name in ("Googlebot-Image", "bingbot")}
    assert verdicts == {"allowed"} or any(", but for" in it for it in answers)
    assert values(editor, "data-danger") == []
    for group in draft.split("User-agent:"):
        lines = list(filter(None, group.splitlines()))
        assert len(lines) == len(set(lines))


@pytest.mark.parametrize(("path", "is_loss"), [("/about", False), ("/products/kettle", True)])
def test_image_search_loses_nothing_with_a_page_that_googlebot_may_not_fetch(client, web, path, is_loss):
    rules = (
        f"Sitemap: {SHOP}/sitemap.xml\nUser-agent: *\nDisallow: /about\n\nUser-agent: Googlebot-Image\nDisallow: /a/\n"
    )
    open_shop(web, rules)
    editor = client.get("/editor/", {"from": editing.id_of(audit(client))})
    closing = editing.press(client, editor, "check", robots_txt=f"{rules}Disallow: {path}\n")
    assert ("closes-known-urls" in values(closing, "data-danger")) is is_loss


def test_careless_rules_can_be_removed_and_leave_no_exception_behind(client, web):
    rules = (
        f"Sitemap: {SHOP}/sitemap.xml\nUser-agent: *\nDisallow: /cart\nDisallow: /*?v=\n{NO_PHOTOS}Disallow: /cart\n"
    )
    shop = open_shop(web, rules, {"/": page(HOME), "/sitemap.xml": sitemap(PHOTOS)})
    first = audit(client)
    draft = editing.draft_of(client, send_answers(client, first, "Remove")).decode()
    assert draft == rules.replace("Disallow: /*?v=\n", "").replace("Disallow: /*.jpg\n", "")
    assert editing.tone(run_again(client, shop, first, draft)) == "good"


def test_a_folder_that_is_opened_needs_no_line_for_one_picture_in_it(client, web):
    open_shop(web, "User-agent: *\nDisallow: /*?v=\n", {"/": page(HOME), "/sitemap.xml": sitemap(PHOTOS)})
    first = audit(client)
    assert b"hero.jpg" in editing.draft_of(client, send_answers(client, first))
    assert b"hero.jpg" not in editing.draft_of(client, send_answers(client, first, "Yes. Open the pictures"))


def test_a_rule_that_keeps_out_every_query_is_not_offered_for_removal(client, web):
    open_shop(web, "User-agent: *\nDisallow: /*?\n", {"/": page(HOME), "/sitemap.xml": sitemap(PHOTOS)})
    question = text(audit(client), "[data-question]")
    assert ("Yes. Open the pictures" in question, "Remove" in question) == (True, False)


def test_a_picture_with_a_rule_of_its_own_stays_hidden_when_its_folders_rule_is_removed(client, web):
    open_shop(web, GENERAL + "Disallow: /cdn/shop/products/cup.jpg\n", {"/sitemap.xml": sitemap(PHOTOS)})
    draft = editing.draft_of(client, send_answers(client, audit(client), "Remove")).decode()
    assert [decide(draft, path, "Googlebot-Image").verdict for path in PHOTOS[:2]] == ["allowed", "blocked"]


def test_freeing_a_dated_upload_opens_no_named_folder_beside_it(client, web):
    home = page('<h1>Bikes</h1><img src="/wp-content/uploads/2025/01/hero.jpg">')
    open_shop(web, "User-agent: *\nDisallow: /wp-content/\n", {"/": home})
    draft = editing.draft_of(client, send_answers(client, audit(client))).decode()
    paths = ["/wp-content/uploads/2026/03/next.jpg", "/wp-content/uploads/trade/prices.jpg"]
    assert [decide(draft, path, "Googlebot").verdict for path in paths] == ["allowed", "blocked"]


def test_the_question_owns_up_to_what_the_corrections_open(client, web):
    open_shop(web, GENERAL, {"/": page(HOME), "/sitemap.xml": sitemap(PHOTOS)})
    assert "No. Open no more than the corrections below do" in text(audit(client), "[data-question]")


@pytest.mark.parametrize(
    ("test", "passes"), [("blocked /trade/a.jpg", 0), ("blocked /trade/a.jpg Googlebot", 1), ("blocked /trade/", 1)]
)
def test_a_test_of_a_picture_must_hold_for_image_search_too(client, test, passes):
    rules = "User-agent: *\nDisallow: /trade/\n\nUser-agent: Googlebot-Image\nDisallow: /old/\n"
    checked = editing.press(client, editing.start(client, rules.encode()), "check", tests=test)
    assert f"{passes} of 1 tests pass" in text(checked, "#score")


@pytest.mark.parametrize("choice", ["Yes. Open the pictures", "Remove"])
def test_an_answer_opens_every_type_also_where_a_correction_has_opened_one(client, web, choice):
    rules = "User-agent: *\nDisallow: /wp-content/\n\nUser-agent: Googlebot-Image\nDisallow: /wp-content/uploads/\n"
    photo = "/wp-content/uploads/2025/01/hero.jpg"
    open_shop(web, rules, {"/": page(f'<h1>Bikes</h1><img src="{photo}">'), "/sitemap.xml": sitemap([photo])})
    draft = editing.draft_of(client, send_answers(client, audit(client), choice)).decode()
    other = photo.replace(".jpg", ".webp")
    assert {decide(draft, other, name).verdict for name in ("Googlebot-Image", "bingbot")} == {"allowed"}


def test_opening_the_dated_uploads_leaves_a_named_folder_to_its_own_question(client, web):
    photos = ["/wp-content/uploads/2025/01/fern.jpg", "/wp-content/uploads/wholesale/prices.jpg"]
    open_shop(web, "User-agent: *\nDisallow: /wp-content/\n", {"/sitemap.xml": sitemap(photos)})
    editor = send_answers(client, audit(client), "Yes. Open the pictures in /wp-content/uploads/ that")
    draft = editing.draft_of(client, editor).decode()
    assert [decide(draft, path, "Googlebot-Image").verdict for path in photos] == ["allowed", "blocked"]


def test_an_answer_names_the_other_folders_whose_listed_pictures_it_opens(client, web):
    open_shop(web, "User-agent: *\nDisallow: /img/\n", {"/sitemap.xml": sitemap(["/img/a.jpg", "/img/trade/b.jpg"])})
    assert ".gif). This also opens the pictures in /img/trade/" in text(audit(client), ".remedy")


def test_a_listed_picture_with_a_passing_blocked_test_is_hidden_on_purpose(client, web):
    rules = f"Sitemap: {SHOP}/sitemap.xml\nUser-agent: *\nDisallow: /trade/\n"
    open_shop(web, rules, {"/sitemap.xml": sitemap(["/trade/a.jpg"])})
    first = audit(client)
    saved = editing.press(client, send_answers(client, first), "save", tests="blocked /trade/a.jpg")
    editing.half_a_minute_passes()
    second = client.post("/audit/again/", {"site": SHOP, "draft": editing.id_of(saved)}, follow=True)
    assert (editing.tone(first), editing.tone(second)) == ("unsure", "good")
    assert not dom(second).css("[data-fixed], [data-still-blocked]")


@pytest.mark.parametrize("own_rule", ["/*.jpg$", "/", "/wp-content/"])
def test_no_answer_gives_image_search_the_pictures_that_the_general_rules_hide(client, web, own_rule):
    private = "/wp-content/uploads/wholesale/"
    rules = f"User-agent: *\nDisallow: {private}\n\nUser-agent: Googlebot-Image\nDisallow: {own_rule}\n"
    photo = "/wp-content/uploads/2025/01/tea.jpg"
    open_shop(web, rules, {"/sitemap.xml": sitemap([photo])})
    report = audit(client)
    keys = [it.attributes["value"] for it in dom(report).css("[data-question] [type=radio]:not([checked])")]
    assert keys
    for key in keys:
        draft = editing.draft_of(client, send_answers(client, report, **{"answer-1": key})).decode()
        verdicts = [decide(draft, path, "Googlebot-Image").verdict for path in (photo, private + "prices.jpg")]
        assert verdicts == ["allowed", "blocked"]


def test_an_answer_names_a_hidden_folder_that_it_opens_to_image_search(client, web):
    rules = "User-agent: *\nDisallow: /img/trade/\n\nUser-agent: Googlebot-Image\nDisallow: /img/\n"
    open_shop(web, rules, {"/sitemap.xml": sitemap(["/img/a.jpg"])})
    assert "This also opens the pictures in /img/trade/" in text(audit(client), "[data-question]")


def test_a_correction_that_opens_one_type_of_picture_asks_about_the_others(client, web):
    photo = "/wp-content/uploads/2025/01/brie.jpg"
    routes = {"/": page(f'<h1>Cheese</h1><img src="{photo}">'), "/sitemap.xml": sitemap([photo])}
    shop = open_shop(web, "User-agent: *\nDisallow: /wp-content/\n", routes)
    first = audit(client)
    opened = editing.draft_of(client, send_answers(client, first, "Yes. Open the pictures")).decode()
    assert decide(opened, photo.replace(".jpg", ".png"), "Googlebot-Image").verdict == "allowed"
    second = run_again(client, shop, first, editing.draft_of(client, send_answers(client, first)).decode())
    assert "pictures-blocked" in values(second, "data-problem")


def test_letting_image_search_in_counts_pictures_and_no_pages(client, web):
    open_shop(web, "User-agent: *\nDisallow: /cart\n" + NO_IMAGE_SEARCH, {"/sitemap.xml": sitemap(PHOTOS)})
    weighing = text(send_answers(client, audit(client), "No. Let Googlebot-Image in"), "[data-weighing]")
    assert ("7 pictures of your sitemap" in weighing, "page of" in weighing or "pages" in weighing) == (True, False)
