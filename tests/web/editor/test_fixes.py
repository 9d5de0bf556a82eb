"""The edits that the editor offers for failing tests and for one URL."""

import pytest

from tests.support.editor import RULES, actions, draft_of, fields_of, press, start
from tests.support.pages import dom, text


def added(client, page, action, rules=RULES, **typed):
    edited = draft_of(client, press(client, press(client, page, action, **typed), "take ")).decode()
    return edited.removeprefix(rules).split("\n")[:-1]


def test_failing_tests_are_fixed_together_and_undone_together(client):
    tests = "blocked /cart/a\nblocked /cart/\nallowed /cart/help\nallowed /printers\nblocked / GPTBot\nnonsense"
    page = press(client, press(client, start(client, tests=tests), "show tests"), "take tests")
    assert text(page, "h1") == "5 of 6 tests pass, and 1 could not be run"
    assert draft_of(client, page).decode().split("\n") == [
        *["User-agent: *", "Allow: /cart/help$", "Allow: /printers$", "Disallow: /print", "Disallow: /admin/"],
        *["Disallow: /cart/", ""],
        *["User-agent: GPTBot", "Disallow: /", ""],
    ]
    assert draft_of(client, press(client, page, "undo")) == RULES.encode()


@pytest.mark.parametrize("action", ["show tests", "fix 1"])
def test_resources_are_freed_by_their_folder_only_as_a_second_choice(client, action):
    tests = "allowed /_next/static/chunks/main-1.js\nallowed /_next/image?url=%2Fa.png Googlebot-Image"
    page = start(client, "User-agent: *\nDisallow: /_next/\n", tests=tests)
    assert added(client, page, action, "User-agent: *\n")[0] == "Allow: /_next/static/chunks/main-1.js$"
    assert draft_of(client, press(client, press(client, page, action), "take resources")).decode().splitlines()[1:] == [
        "Allow: /_next/static/",
        "Allow: /_next/image?",
        "Disallow: /_next/",
    ]


@pytest.mark.parametrize("action", ["show tests", "fix 1"])
@pytest.mark.parametrize("path", ["/teaching/", "/"])
def test_a_test_of_a_folders_page_opens_only_that_page(client, action, path):
    page = start(client, f"User-agent: *\nDisallow: {path}\n", tests=f"allowed {path}\nallowed {path} bingbot")
    assert added(client, page, action, "User-agent: *\n") == [f"Allow: {path}$", f"Disallow: {path}"]


def test_a_link_opens_a_folder_only_if_it_says_so(client):
    wish = {"wish_url": "/admin/", "wish_crawlers": "Googlebot", "wish_want": "allowed", "action": "show verdict"}
    page, folder = (client.post("/editor/", fields_of(start(client)) | wish | it) for it in ({}, {"scope": "folder"}))
    assert "This allows that one page" in text(page, "#proposal")
    assert b"Allow: /admin/$\nDisallow: /admin/" in draft_of(client, press(client, page, "take "))
    assert b"/admin/" not in draft_of(client, press(client, folder, "take "))


def test_a_url_that_is_left_out_is_named_with_a_line_of_the_owners_file(client):
    rules = "User-agent: *\nDisallow: /b\nDisallow: /*/*/*/*x\n"
    page = start(client, rules, tests="allowed /b1\nallowed /b2\nblocked /b2\nallowed ////x")
    shown = text(press(client, page, "show tests"), "#proposal")
    assert "/b2 is left out, since its edit would make another test fail" in shown
    assert "////x is left out. Line 3" in shown


@pytest.mark.parametrize(
    ("tests", "score", "opened_for", "closed_for"),
    [
        ("allowed /admin/a search\nallowed /admin/b search", "2 of 2", "bingbot", "GPTBot"),
        ("allowed /admin/a GPTBot\nallowed /admin/b GPTBot", "2 of 2", "GPTBot", "Googlebot"),
        (
            "allowed /admin/a Googlebot\nallowed /admin/b Googlebot\nblocked /admin/a bingbot",
            "3 of 3",
            "Googlebot",
            "CCBot",
        ),
    ],
)
def test_urls_are_opened_together_only_for_those_meant(client, tests, score, opened_for, closed_for):
    page = press(client, press(client, start(client, tests=tests), "show tests"), "take tests")
    assert text(page, "h1") == f"{score} tests pass"
    check = f"allowed /admin/a {opened_for}\nblocked /admin/a {closed_for}\nblocked /admin/ab {opened_for}"
    assert text(press(client, page, "check", tests=check), "h1") == "3 of 3 tests pass"


def test_an_index_page_is_said_to_open_its_folders_page_and_left_out_if_a_test_minds(client):
    tests = "allowed /admin/a/index.html\nallowed /admin/b/index.html\nblocked /admin/b/"
    shown = text(press(client, start(client, tests=tests), "show tests"), "#proposal")
    assert "Google takes an Allow for index.html to allow /admin/a/ too" in shown
    assert "/admin/b/index.html is left out" in shown


def test_no_step_names_a_line_of_a_file_in_between(client):
    rules = "User-agent: *\nDisallow: /\nAllow: /a\nAllow: /b/\nAllow: /c/\n"
    shown = text(press(client, start(client, rules, tests="blocked /b/\nblocked /c/"), "show tests"), "#proposal")
    assert "Block the folder /b/ for everyone: remove line 4" in shown
    assert "Block the folder /c/ for everyone:" not in shown


def test_blocks_past_the_limit_are_said_to_be_left(client):
    page = start(client, tests="\n".join(f"blocked /p{number}" for number in range(27)))
    assert "Tests that need a step of their own are tried 25" in text(press(client, page, "show tests"), "#proposal")


def test_only_the_ticked_star_rules_are_copied(client):
    rules = RULES + "Disallow: /images/\n\nUser-agent: Googlebot\nDisallow: /x/\n"
    page = start(client, rules)
    boxes = [box.attributes["value"] for box in dom(page).css("input[name=copies]")]
    assert boxes == ["copy:googlebot:/print", "copy:googlebot:/admin/"]
    assert "Tick the rules" in text(press(client, page, "show-copies"), "#proposal")
    assert len(dom(press(client, page, "show-copies", copies=boxes[1:])).css("input[name=copies][checked]")) == 1
    assert added(client, page, "show-copies", rules, copies=boxes[1:]) == ["Disallow: /admin/"]


def test_of_two_tests_that_contradict_each_other_the_passing_one_stays(client):
    assert added(client, start(client, tests="blocked /\nallowed /\nblocked /a/"), "show tests") == ["Disallow: /a/"]


@pytest.mark.parametrize("names", ["GPTBot, ClaudeBot", "ai-training ai-search"])
def test_the_crawlers_of_one_test_share_one_new_group(client, names):
    lines = added(client, start(client, tests=f"blocked /news/ {names}"), "fix 1")
    assert [line for line in lines if line.startswith("Disallow")] == ["Disallow: /news/", *RULES.split("\n")[1:3]]


def test_blocking_a_named_search_engine_leaves_the_others_alone(client):
    assert "User-agent: bingbot" in added(client, start(client, tests="blocked /a/ bingbot"), "fix 1")


def test_a_test_that_names_nobody_adds_no_group(client):
    page = start(client, "User-agent: Googlebot\nDisallow: /g\n\n" + RULES, tests="blocked /a/")
    edited = draft_of(client, press(client, press(client, page, "fix 1"), "take "))
    assert (edited.count(b"User-agent"), edited.count(b"Disallow: /a/")) == (2, 2)


@pytest.mark.parametrize(
    ("crawler", "agents"),
    [("", []), ("bingbot", ["User-agent: bingbot"]), ("ai-training", ["User-agent: GPTBot"])],
    ids=["everyone", "a crawler", "a purpose"],
)
def test_one_url_is_blocked_for_whoever_was_chosen(client, crawler, agents):
    lines = added(client, start(client), "ask", url="/a/", want="blocked", crawler=crawler)
    assert ([line for line in lines if line.startswith("User")][:1], lines.count("Disallow: /a/")) == (agents, 1)


def test_a_url_of_another_site_gets_no_edit(client):
    page = press(client, start(client, site="example.com"), "ask", url="https://cdn.example.com/a", want="blocked")
    assert [action for action in actions(page) if action.startswith("take ")] == []


@pytest.mark.parametrize(
    ("path", "crawler", "scopes", "chosen"),
    [
        pytest.param("/printers", "Googlebot", 2, ["url", "everyone"], id="a search engine under *"),
        pytest.param("/news/", "GPTBot", 3, ["folder", "crawler"], id="another crawler"),
    ],
)
def test_a_result_page_proposes_the_careful_meaning(client, host, path, crawler, scopes, chosen):
    page = client.post("/", {"url": host(RULES).origin + path, "crawler": crawler}, follow=True)
    assert [node.attributes["value"] for node in dom(page).css("#change [checked]")] == chosen
    assert len(dom(page).css("#change [name=scope]")) == scopes


def test_an_owners_url_does_not_make_a_block_of_the_site_look_small(client):
    plain, with_url = (press(client, start(client, tests=it), "show block:ai-training") for it in ("", "allowed /a"))
    assert text(with_url, "#proposal > p:not([class])") == text(plain, "#proposal > p:not([class])")


def test_names_added_to_a_long_star_group_are_explained(client):
    rules = RULES + "".join(f"Disallow: /{number}/\n" for number in range(40))
    page = press(client, start(client, rules, tests="blocked /news/ GPTBot"), "fix 1")
    assert "GPTBot" in text(page, "#proposal ul.neutral")


def test_the_line_that_fails_a_test_is_marked(client):
    page = start(client, tests="allowed /printers\nblocked /admin/a\n")
    assert [mark.text() for mark in dom(page).css("#robots_txt-gutter .mark.bad")] == ["2"]


def test_each_parameter_of_a_url_can_be_blocked_on_every_page(client):
    page = press(client, start(client, tests="blocked /shoes?colour=red&sort=price"), "fix 1")
    assert [node.attributes["value"] for node in dom(page).css("[name=scope][value^=parameter]")] == [
        "parameter:colour",
        "parameter:sort",
    ]
    lines = added(client, page, "show verdict", scope="parameter:sort")
    assert lines == ["Disallow: /*?sort=", "Disallow: /*?*&sort="]


@pytest.mark.parametrize("typed", ["sort", "sort=", "?sort=", "&sort=", "/*?sort=", "/*?*sort=", "sort=price"])
def test_a_parameter_is_blocked_however_it_is_typed(client, typed):
    lines = added(client, start(client), "ask", url=typed, want="blocked")
    assert lines == ["Disallow: /*?sort=", "Disallow: /*?*&sort="]


def test_a_parameter_that_is_typed_without_a_value_is_blocked_without_one_too(client):
    lines = added(client, start(client), "ask", url="?print", want="blocked")
    assert set(lines) == {f"Disallow: /*?{place}print{end}" for place in ("", "*&") for end in "=$&"}


def test_a_respelt_line_does_not_make_its_old_problem_a_risk(client):
    rules = RULES + "\nUser-agent: Googlebot\nDisallow: /a\n\nuseragent: bingbot\nDisallow: /search\n"
    page = start(client, rules)
    page = press(client, page, next(action for action in actions(page) if action.startswith("take-safe")))
    assert b"User-agent: bingbot" in draft_of(client, page)
    assert dom(page).css("[data-danger]") == []


@pytest.mark.parametrize("leave", ["save", "download"])
@pytest.mark.parametrize("show", ["fix", "show block:ai-training", "show tidy"])
def test_an_edit_on_show_is_not_left_behind_without_a_word(client, show, leave):
    rules = "User-agent: *\nDisallow: /print\nDisallow: /print\n"
    shown = press(client, start(client, rules, tests="allowed /printers"), show)
    held = press(client, shown, leave)
    assert "not in your draft yet" in text(held, "#left-behind")
    assert text(held, "#proposal-heading") == text(shown, "#proposal-heading")
    assert draft_of(client, press(client, held, "take ")).decode() != rules
    left = press(client, held, leave)
    assert (left.text if leave == "download" else dom(left).css_first("#draft").text()) == rules
