"""From a list's blocked URLs to a file that frees those that were ticked."""

from django.core.files.uploadedfile import SimpleUploadedFile

from tester.jobs.draft import opening
from tests.support import editor
from tests.support.pages import dom, press, text

RULES = "User-agent: *\nDisallow: /lp\nDisallow: /account/\n\nUser-agent: GPTBot\nDisallow: /\n"
PATHS = ["/", "/pricing", "/lp/sale", "/lp/old", "/account/login"]
ALLOW = "Allow the ticked URLs…"


def listed(client, paths=PATHS, **fields):
    return client.post("/bulk/", {"urls": "\n".join(paths), **fields}, follow=True)


def ticks(page, *endings):
    """Return the first box whose label has each ending."""
    labels = dom(page).css("[aria-labelledby=blocked] label")
    boxes = [next(it for it in labels if it.text(strip=True).endswith(end)).css_first("input") for end in endings]
    return {box.attributes["name"]: box.attributes["value"] for box in boxes}


def lines_of_tests(page):
    return [line for line in editor.fields_of(page)["tests"].splitlines() if line and not line.startswith("#")]


def test_the_edit_frees_just_the_ticked_urls_and_the_rest_of_the_list_weighs_later_edits(client, host):
    result = listed(client, site=host(RULES).origin)
    opened = press(client, result, ALLOW, **ticks(result, "/lp/sale"))
    assert "opens 1 URL of your list" in text(opened, "#proposal")
    taken = editor.press(client, opened, "take tests")
    assert text(taken, "h1") == "3 of 3 tests pass"
    freed = editor.draft_of(client, taken).decode()
    assert freed == RULES.replace("Disallow: /lp", "Allow: /lp/sale$\nDisallow: /lp")
    closing = editor.press(
        client, taken, "check", robots_txt=freed.replace("/account/", "/account/\nDisallow: /pricing$")
    )
    assert "closes 1 URL of your list" in text(closing)
    assert editor.tone(closing) == "bad"


def test_a_tick_counts_only_for_the_crawlers_of_its_line(client):
    result = listed(client, ["/lp/sale", "/"], robots_txt=RULES, crawlers=["Googlebot", "GPTBot"])
    assert lines_of_tests(press(client, result, ALLOW, **{"free-2-0": "yes"})) == [
        "allowed  /lp/sale  Googlebot",
        "blocked  /lp/sale  GPTBot",
        "blocked  /  GPTBot",
    ]


def test_one_box_ticks_all_the_urls_of_a_line_even_those_not_shown(client):
    paths = [f"/lp/{number}" for number in range(150)]
    result = listed(client, [*paths, "/account/login"], robots_txt=RULES)
    opened = press(client, result, ALLOW, **ticks(result, "All 150 URLs of line 2"))
    assert lines_of_tests(opened) == [
        *(f"allowed  {it}  Googlebot" for it in paths),
        "blocked  /account/login  Googlebot",
    ]
    assert text(editor.press(client, opened, "take tests"), "h1") == "151 of 151 tests pass"


def test_each_site_of_a_list_has_its_own_button(client, host):
    one, two = host(RULES).origin, host(RULES).origin
    result = listed(client, [f"{one}/lp/a", f"{two}/lp/b", f"{two}/lp/c"])
    label = f"Allow the ticked URLs of {two.removeprefix('http://')}…"
    opened = press(client, result, label, **ticks(result, "/lp/a", "/lp/b"))
    assert lines_of_tests(opened) == ["allowed  /lp/b  Googlebot", "blocked  /lp/c  Googlebot"]


def test_nothing_ticked_is_said(client):
    assert "No URL of this site was ticked" in text(press(client, listed(client, robots_txt=RULES), ALLOW))


def test_without_room_for_all_the_neighbours_of_a_ticked_url_are_tested_first(client, monkeypatch):
    monkeypatch.setattr(opening, "MAX_TESTS", 2)
    result = listed(client, PATHS[::-1], robots_txt=RULES)
    opened = press(client, result, ALLOW, **ticks(result, "/lp/sale"))
    assert lines_of_tests(opened) == ["allowed  /lp/sale  Googlebot", "blocked  /lp/old  Googlebot"]
    assert "no room to test 1 more blocked URL" in editor.fields_of(opened)["tests"]


def test_a_list_without_verdicts_given_as_tests_gets_one_message(client):
    file = SimpleUploadedFile("urls.csv", b"Page name,URL,Sessions,Matters?\nA,/a,9,yes\nB,/b,8,no\n")
    page = editor.press(client, editor.start(client), "check", tests_file=file)
    assert "holds no expected verdicts" in text(page, "#problems")
    assert not lines_of_tests(page)


def test_rows_that_could_not_be_run_are_counted_apart_and_have_one_number(client):
    table = "Name,URL,Sessions,Expected\nA,/lp/a,9,allowed\nB,/b,8,\nC,/c,7,allowed\nTotal,,24,\n"
    result = listed(client, [table], robots_txt=RULES)
    assert "1 test failed, and 2 could not be run" in text(result, ".verdict")
    opened = client.get(dom(result).css_first("[aria-labelledby=tests] .actions a").attributes["href"])
    assert "Row 2 cannot be tested: /b This row has no expected verdict." in text(opened, "#test-results")
    taken = editor.press(client, opened, "take tests")
    assert (text(taken, "h1"), editor.tone(taken)) == ("2 of 4 tests pass, and 2 could not be run", "bad")


SHARED = "# exams office asked for these\nDisallow: /staff\nDisallow: /teaching/\nDisallow: /*.pdf$\n"
SCHOOL = f"User-agent: *\n{SHARED}\nUser-agent: bingbot\n{SHARED}Disallow: /news/\n"
ENGINES = ["Googlebot", "bingbot"]


def test_hundreds_of_urls_are_ticked_once_and_freed_in_one_go_and_no_others(client):
    both = ["/teaching/", "/staff", "/teaching/a.pdf", "/teaching/img/a.png", *(f"/teaching/m{n}/" for n in range(200))]
    news = [f"/news/2026/{number}" for number in range(6)]
    result = listed(client, [*both, *news, "/exams/a.pdf"], robots_txt=SCHOOL, crawlers=ENGINES)
    boxes = [it.attributes["name"].split("-") for it in dom(result).css("[data-keeps-ticks] [type=checkbox]")]
    rows = [row for *_, row in boxes if row != "all"]
    assert len(rows) == len(set(rows))
    opened = press(client, result, ALLOW, **{"free-4-all": "yes", "free-3-1": "yes", "free-12-all": "yes"})
    taken = editor.press(client, opened, "take tests")
    assert (text(taken, "h1"), editor.tone(taken)) == ("211 of 211 tests pass", "good")
    for_both, for_bing = ("".join(sorted(f"Allow: {path}$\n" for path in paths)) for paths in (both, news))
    assert editor.draft_of(client, taken).decode() == (
        f"User-agent: *\n{for_both}{SHARED}\nUser-agent: bingbot\n{for_both}{for_bing}{SHARED}Disallow: /news/\n"
    )


def test_an_upload_replaces_the_file_that_we_filled_in_and_the_headline_says_what_it_opens(client, host):
    result = listed(client, site=host(RULES).origin)
    form = client.get(next(it for it in dom(result).css("a") if "list again" in it.text()).attributes["href"])
    button = dom(form).css_first("main form button.primary").text(strip=True)

    def uploading(**typed):
        return press(client, form, button, robots_file=SimpleUploadedFile("r.txt", b"User-agent: *\nAllow: /"), **typed)

    verdict = dom(uploading(robots_txt=RULES.replace("\n", "\r\n"))).css_first(".verdict")
    assert "The draft opens 3 URLs that the live file blocks." in verdict.css_first("h1").text()
    assert "unsure" in verdict.attributes["class"]
    assert "both a pasted and an uploaded" in text(uploading(robots_txt=RULES + "Disallow: /typed"))


def test_a_box_left_empty_does_not_accept_a_loss_by_the_draft(client, host):
    result = listed(client, site=host(RULES).origin, robots_txt=RULES.replace("/lp", "/lp\nDisallow: /pricing$"))
    taken = editor.press(client, press(client, result, ALLOW, **ticks(result, "/lp/sale")), "take tests")
    assert "blocked  /pricing  Googlebot" not in lines_of_tests(taken)
    assert editor.tone(taken) == "bad"
