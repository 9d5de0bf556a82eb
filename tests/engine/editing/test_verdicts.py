from itertools import product

import pytest

from tester.engine.budget import Budget
from tester.engine.crawlers.names import find_crawler
from tester.engine.editing.lines import PADDING_NOTE
from tester.engine.editing.proposal import NoEdit
from tester.engine.editing.rule_plans import Extent
from tester.engine.editing.verdict_change import VerdictChange, Whom
from tester.engine.editing.verdicts import change_verdict
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tests.engine import helpers
from tests.engine.editing.helpers import (
    CDN,
    block_parameter,
    caveats,
    default_meaning,
    edited,
    one_line,
    proposal,
    refusal,
    robots,
    verdicts,
)
from tests.engine.helpers import decide

SITE = "User-agent: * | Disallow: /admin/ | Allow: /admin/ajax | Disallow: /print"
MANY_RULES = " | ".join(f"Disallow: /{number}/" for number in range(120))


def wish(crawler, path, wanted=None):
    return VerdictChange(find_crawler(crawler), path, wanted)


@pytest.mark.parametrize(
    ("source", "crawler", "path", "key", "expected"),
    [
        pytest.param(
            SITE,
            "Googlebot",
            "/printers",
            "url:everyone:add",
            SITE.replace("Disallow: /print", "Allow: /printers$ | Disallow: /print"),
            id="a wider rule stays",
        ),
        pytest.param(SITE + " | Disallow: /a/", "Googlebot", "/a/", "folder:everyone:remove", SITE, id="remove"),
        pytest.param(
            "User-agent: * | Disallow: /blog/ | User-agent: Googlebot | Disallow: /x",
            "Googlebot",
            "/blog/drafts/",
            "folder:crawler:add",
            "User-agent: * | Disallow: /blog/ | User-agent: Googlebot | Disallow: /x | Disallow: /blog/drafts/",
            id="a wider * rule is not repeated",
        ),
        pytest.param(
            "User-agent: * | Disalow: /x",
            "GPTBot",
            "/a",
            "url:crawler:add",
            "User-agent: * | User-agent: GPTBot | Disalow: /x | Disallow: |  | User-agent: GPTBot | Disallow: /a$",
            id="a slip is not copied",
        ),
        pytest.param(SITE, "Googlebot", "/a", "url:everyone:add", SITE + " | Disallow: /a$", id="one line"),
        pytest.param(SITE, "bingbot", "/s.js?v=3", "query:everyone:add", SITE + " | Disallow: /s.js?", id="stamp"),
        pytest.param(SITE, "bingbot", "/a/", "folder:everyone:add", SITE + " | Disallow: /a/", id="a folder"),
        pytest.param(
            SITE, "GPTBot", "/", "site:crawler:add", SITE + " |  | User-agent: GPTBot | Disallow: /", id="bare domain"
        ),
        pytest.param(
            SITE + " |  | User-agent: GPTBot | Disallow: /",
            "GPTBot",
            "/",
            "site:crawler:remove",
            SITE,
            id="let back in",
        ),
        pytest.param(
            SITE + " | User-agent: bingbot | Disallow: /x",
            "bingbot",
            "/admin/",
            "folder:crawler:repeat",
            SITE + " | User-agent: bingbot | Disallow: /x | Disallow: /admin/ | Allow: /admin/ajax",
            id="the * rule with its exception",
        ),
        pytest.param(
            "User-agent: YandexBot | Allow: /a",
            "YandexBot",
            "/a",
            "url:crawler:add",
            "User-agent: YandexBot | Disallow: /a$",
            id="for Yandex a $ adds no length",
        ),
        pytest.param(
            "User-agent: GPTBot | Disallow: /*a*/",
            "GPTBot",
            "/a/",
            "folder:crawler:add",
            f"User-agent: GPTBot | Allow: /a/**{PADDING_NOTE.decode()} | Disallow: /*a*/",
            id="lengthened to win",
        ),
        pytest.param(
            "User-agent: GPTBot | Allow: /a*",
            "GPTBot",
            "/a",
            "url:crawler:add",
            "User-agent: GPTBot | Disallow: /a$ | Allow: /a",
            id="a rival loses its star",
        ),
        pytest.param(
            f"User-agent: * | {MANY_RULES}",
            "GPTBot",
            "/a",
            "url:crawler:add",
            f"User-agent: * | User-agent: GPTBot | {MANY_RULES} |  | User-agent: GPTBot | Disallow: /a$",
            id="many rules are not copied",
        ),
        pytest.param("", "Googlebot", "/a/", "folder:everyone:add", "User-agent: * | Disallow: /a/", id="no file"),
    ],
)
def test_the_first_offer_is_the_careful_one(source, crawler, path, key, expected):
    asked, chosen = wish(crawler, path), Extent(key.partition(":")[0])
    extent, whom = default_meaning(robots(source), asked)
    opens_many = asked.verdict_wanted(robots(source)) == "allowed" and chosen in (Extent.FOLDER, Extent.SITE)
    assert extent is (Extent.URL if opens_many else chosen)
    made = change_verdict(robots(source), asked, chosen, whom, Budget(60))[0]
    assert (made.key, one_line(made.data)) == (f"verdict:{key}", expected)


def test_a_wide_rule_is_not_removed_for_the_sake_of_a_crawler_that_was_not_asked_about():
    made = proposal("verdict:folder:everyone", "User-agent: * | Disallow: /*.pdf", wish=wish("Googlebot", "/d/a.pdf"))
    assert [decide(made.data, path).verdict for path in ("/d/a.pdf", "/e/a.pdf")] == ["allowed", "blocked"]
    assert caveats(made) == {"not-reached", "padded-rule"}


def test_everyone_includes_named_groups_but_not_those_who_are_shut_out():
    source = SITE + " | User-agent: bingbot | Disallow: /admin/ | User-agent: bad | Disallow: /"
    made = proposal("verdict:url:everyone", source, wish=wish("Googlebot", "/admin/a"))
    after = [decide(made.data, "/admin/a", name).verdict for name in ("Googlebot", "bingbot", "bad")]
    assert (after, caveats(made)) == (["allowed", "allowed", "blocked"], {"not-reached"})


def test_a_purpose_keeps_the_rules_that_it_had():
    made = proposal("verdict:folder:purpose", SITE, wish=wish("GPTBot", "/news/a"))
    paths = ["/news/b", "/admin/a", "/admin/ajax"]
    assert verdicts(made.data, find_crawler("CCBot"), paths=paths) == ["blocked", "blocked", "allowed"]
    assert verdicts(made.data, find_crawler("Googlebot"), paths=paths) == ["allowed", "blocked", "allowed"]


@pytest.mark.parametrize(
    ("source", "crawler", "path", "meaning", "caveat"),
    [
        pytest.param(SITE, "Googlebot", "/", "site:crawler", "also-reaches", id="those who follow Googlebot"),
        pytest.param("User agent: GPTBot | Disallow: /x", "GPTBot", "/b", "url:crawler", "two-readings", id="a slip"),
        pytest.param("User-agent: * | Allow: /*.css$", "Googlebot", "/d/", "folder:everyone", "exceptions", id="css"),
        pytest.param(CDN + SITE, "GPTBot", "/a", "url:crawler", "cdn-lines", id="a CDN's block"),
    ],
)
def test_what_else_an_edit_does_is_named(source, crawler, path, meaning, caveat):
    assert caveat in caveats(proposal(f"verdict:{meaning}", source, wish=wish(crawler, path)))


@pytest.mark.parametrize(
    ("source", "asked", "scope", "code"),
    [
        pytest.param(SITE, wish("Googlebot", "/robots.txt"), "url", "always-allowed", id="robots.txt"),
        pytest.param(SITE, wish("Googlebot", "/a"), "folder", "no-such-scope", id="no folder"),
        pytest.param(SITE, wish("Googlebot", "/a", Verdict.ALLOWED), "url", "already-so", id="already"),
        pytest.param(CDN + SITE, wish("GPTBot", "/"), "site", "blocked-by-cdn", id="shut out by a CDN"),
        pytest.param(SITE, wish("__usage_ai-training", "/a"), "url", "out-of-scope", id="would opt the rest in"),
        pytest.param("User-agent: * | Disallow: /*a*b*", wish("GPTBot", "/ab"), "url", "out-of-scope", id="outranked"),
        pytest.param(SITE, wish("Googlebot", "/*?sort="), "url", "star-in-url", id="a rule for a URL"),
        pytest.param(SITE, wish("Googlebot", "/admin/?p=2"), "parameter", "no-such-edit", id="would open folders"),
        pytest.param("<html><body>", wish("Googlebot", "/a"), "url", "not-a-rules-file", id="web page"),
        pytest.param(SITE.encode("utf-16"), wish("Googlebot", "/a"), "url", "not-a-rules-file", id="UTF-16"),
    ],
)
def test_why_there_is_no_edit(source, asked, scope, code):
    assert refusal(f"verdict:{scope}:crawler", source, asked) == code


@pytest.mark.parametrize(("path", "scope"), [("/admin/app.js?ver=3", "query"), ("/admin/item?id=3", "url")])
def test_a_version_stamp_is_not_written_into_a_rule(path, scope):
    assert default_meaning(robots(SITE), wish("Googlebot", path)) == (scope, "everyone")


def test_a_title_names_all_that_cannot_be_told_apart():
    source = "User-agent: Googlebot | Disallow: /a"
    made = proposal("verdict:url:crawler", source, wish=wish("Googlebot", "/a/index.html"))
    assert made.title.startswith("Allow /a/index.html and the page /a/ for Googlebot and the crawlers that follow it")


def test_an_exception_inside_a_folder_is_not_called_a_miss():
    source = "User-agent: * | Disallow: /wp-admin/ | Allow: /wp-admin/admin-ajax.php | User-agent: Googlebot | Allow: /"
    made = proposal("verdict:folder:crawler", source, wish=wish("Googlebot", "/wp-admin/"))
    assert caveats(made) == {"exceptions", "also-reaches"}


@pytest.mark.parametrize("known", ["", " | Disallow: /*?sort="])
def test_a_parameter_is_blocked_wherever_it_stands(known):
    made = block_parameter(robots(SITE + known), "sort", Budget(60))
    added = {f"Disallow: {start}*{place}sort=" for start in ("/", "/admin/ajax") for place in ("?", "?*&")}
    assert set(one_line(made.data).removeprefix(SITE + " | ").split(" | ")) == added
    paths = ["/a?sort=1", "/a?b=1&sort=1", "/a?resort=1", "/a?b=sort"]
    assert [decide(made.data, path).verdict for path in paths] == ["blocked", "blocked", "allowed", "allowed"]
    assert one_line(edited("verdict:parameter:everyone", made.data, wish=wish("*", paths[0]))) == SITE


@pytest.mark.parametrize("rules", ["Disallow: /x", "Disallow: /x | Allow: /a-long-folder/", "Disallow: /*?print="])
def test_a_parameter_without_a_value_is_blocked_in_every_place_and_can_be_allowed_again(rules):
    source = f"User-agent: * | {rules}"
    made = proposal("verdict:parameter:everyone", source, wish=wish("*", "/a?print"))
    with_it = ["?print", "?print=1", "?print&b=1", "?b=1&print", "?b&print&c", "?b&print=1"]
    without = ["", "?printer=1", "?printer", "?b=print", "?b&printer", "?reprint"]
    for name, page in product(["Googlebot", "YandexBot", "CCBot"], ["/a", "/a-long-folder/a"]):
        found = verdicts(made.data, find_crawler(name), paths=[page + query for query in (*with_it, *without)])
        assert found == ["blocked"] * len(with_it) + ["allowed"] * len(without)
    for path in ("/a?print", "/a?print=1"):
        assert b"print" not in edited("verdict:parameter:everyone", made.data, wish=wish("*", path))


def test_nothing_is_added_between_markers_that_we_did_not_see_served():
    pasted = helpers.robots(CDN + SITE)
    made = change_verdict(pasted, wish("*", "/a/"), Extent.FOLDER, Whom.EVERYONE, Budget(60))[0]
    assert one_line(made.data) == CDN + SITE + " | Disallow: /a/"


def test_a_padded_rule_is_explained_and_its_comment_goes_with_it():
    source = "User-agent: * | Allow: /*?*sort="
    made = block_parameter(robots(source), "sort", Budget(60))
    assert "Disallow: /*?sort=** # Keep the stars" in one_line(made.data)
    assert "padded-rule" in caveats(made)
    assert "#" not in made.title
    undone = edited("verdict:parameter:everyone", made.data, wish=wish("*", "/?sort=", Verdict.ALLOWED))
    assert one_line(undone) == source


def test_crawlers_that_ignore_the_star_group_are_told_as_such():
    [caveat] = block_parameter(robots("User-agent: * | Disallow: /a"), "sort", Budget(60)).caveats
    assert "AdsBot-Google" in caveat.message
    assert "ignore your general rules" in caveat.message


def test_a_title_names_what_is_done_in_every_group_and_a_parameter_outweighs_the_new_allow():
    source = "User-agent: * | Disallow: /feat | User-agent: Googlebot | Disallow: /assets/ | Disallow: /features/"
    opened = proposal("verdict:folder:everyone", source, wish=wish("Googlebot", "/features/"))
    assert "remove line 5 and add" in opened.title
    assert "Allow: /features/" in opened.title
    made = block_parameter(helpers.robots(opened.data), "print", Budget(60))
    for name in ("bingbot", "Googlebot", "YandexBot"):
        paths = ["/features/a.html?print=1", "/features/?a&print=1", "/features/a.html"]
        assert verdicts(made.data, find_crawler(name), paths=paths) == ["blocked", "blocked", "allowed"]
    assert "exceptions" not in caveats(made)


def test_a_blocked_parameter_spares_styles_and_shows_the_exception():
    made = block_parameter(robots("User-agent: * | Allow: /assets/*.css | Allow: /a-long-folder/"), "v", Budget(60))
    paths = ["/assets/a.css?v=1", "/a-long-folder/a?v=1", "/a?v=1"]
    assert verdicts(made.data, find_crawler("bingbot"), paths=paths) == ["allowed", "blocked", "blocked"]
    [message] = [it.message for it in made.caveats if it.code == "exceptions"]
    example = decide(made.data, message.partition("One is ")[2].partition(", for ")[0])
    assert example.verdict == "allowed"
    assert f"by line {example.line} of" in message


def test_a_group_that_ends_only_for_bing_takes_no_rule_in_place():
    source = "User-agent: * | Allow: /x | User-agent: bingbot | Crawl-delay: 1 | User-agent: bad | Disallow: /"
    made = change_verdict(robots(source), wish("Googlebot", "/a"), Extent.URL, Whom.EVERYONE, Budget(60))[0]
    assert [decide(made.data, url, "bingbot").verdict for url in ("/a", "/b")] == ["blocked", "allowed"]


def test_a_crawler_is_named_beside_the_star_where_readers_part_its_group():
    source = "User-agent: * | Crawl-delay: 2 | User-agent: Googlebot | Disallow: /search/"
    made = change_verdict(robots(source), wish("GPTBot", "/a"), Extent.URL, Whom.CRAWLER, Budget(60))[0]
    assert made.data.startswith(b"User-agent: *\nUser-agent: GPTBot\nCrawl-delay: 2")


BEDDING = "/bedding/?filter_color=natural&query_type_color=or"


@pytest.mark.parametrize(
    ("rules", "path", "extent", "exception"),
    [
        (f"Allow: {BEDDING}$ | Disallow: /*query_type_", "/?filter_color=", Extent.PARAMETER, BEDDING),
        ("Allow: /shop/open/ | Disallow: /x", "/shop/", Extent.FOLDER, "/shop/open/a"),
        ("Allow: /shop/ | Allow: /shop/open$ | Disallow: /s", "/shop/", Extent.FOLDER, "/shop/open"),
        ("Allow: /find?all | Disallow: /x", "/find?q=1", Extent.QUERY, "/find?all"),
        pytest.param("Allow: /*print-view | Allow: /a/b", "/a/print-view", Extent.FOLDER, "/a/b", id="padded"),
    ],
)
def test_a_block_keeps_narrower_exceptions_unless_the_other_way_is_taken(rules, path, extent, exception):
    file, asked = robots(f"User-agent: * | {rules}"), wish("Googlebot", path, Verdict.BLOCKED)
    first, *_, last = change_verdict(file, asked, extent, Whom.EVERYONE, Budget(60))
    assert [decide(first.data, it).verdict for it in (path, exception)] == ["blocked", "allowed"]
    assert [decide(last.data, it).verdict for it in (path, exception)] == ["blocked", "blocked"]
    assert caveats(first) & {"exceptions-kept", "exceptions-removed"} == {"exceptions-kept"}
    assert caveats(last) & {"exceptions-kept", "exceptions-removed"} == {"exceptions-removed"}
    assert "with no exceptions" in last.title
    assert first.key != last.key


def test_a_kept_page_is_opened_to_no_crawler_that_was_kept_from_it():
    file = robots("User-agent: * | Disallow: /x | User-agent: bingbot | Disallow: /shop/a")
    asked = VerdictChange(find_crawler("Googlebot"), "/shop/", Verdict.BLOCKED, kept=("/shop/a",))
    made = change_verdict(file, asked, Extent.FOLDER, Whom.EVERYONE, Budget(60))[0]
    assert [decide(made.data, "/shop/a", it).verdict for it in ("Googlebot", "bingbot")] == ["allowed", "blocked"]
    assert decide(made.data, "/shop/ab").verdict == "blocked"


@pytest.mark.parametrize("key", ["allow:search", "verdict:folder:purpose"])
def test_what_opens_to_search_engines_opens_to_the_live_test(key):
    asked = wish("Googlebot", "/shop/") if key.startswith("verdict") else None
    made = proposal(key, "User-agent: * | Disallow: /x | User-agent: Googlebot | Disallow: /shop/", wish=asked)
    names = ("Googlebot", "Google-InspectionTool", "Google-CloudVertexBot")
    assert [decide(made.data, "/shop/", name).verdict for name in names] == ["allowed", "allowed", "blocked"]


@pytest.mark.parametrize("asked", ["/img/t/a.jpg", "/img/t/"])
def test_blocking_a_folder_of_pictures_closes_it_to_pictures_of_every_type(asked):
    robots = RobotsFile(b"User-agent: *\nAllow: /img/*.jpg\nAllow: /img/*.webp\nDisallow: /img/\n")
    change = wish("Googlebot", asked, Verdict.BLOCKED)
    edited = change_verdict(robots, change, Extent.FOLDER, Whom.EVERYONE, Budget(10))[0].data.decode()
    assert [decide(edited, path).verdict for path in ("/img/t/b.webp", "/img/b.webp")] == ["blocked", "allowed"]


def test_a_folder_that_is_blocked_but_for_some_files_is_not_simply_called_blocked():
    robots = RobotsFile(b"User-agent: *\nAllow: /docs/*.pdf\nDisallow: /docs/\n")
    with pytest.raises(NoEdit, match="not for the URLs that match line 2"):
        change_verdict(robots, wish("Googlebot", "/docs/t/", Verdict.BLOCKED), Extent.FOLDER, Whom.EVERYONE, Budget(10))
