import pytest
from hypothesis import example, given, settings

from tester.engine.budget import Budget
from tester.engine.checks import check_file
from tester.engine.crawlers.crawler import Purpose
from tester.engine.crawlers.names import crawler_named, crawlers_for
from tester.engine.editing.repairs import list_repairs
from tester.engine.editing.repairs.patch import each_record
from tester.engine.editing.repairs.stages import PATCHERS
from tester.engine.readings import GOOGLE
from tester.engine.syntax.edits import Edit
from tests.engine.editing.helpers import (
    CDN,
    NAMES,
    ORIGIN,
    caveats,
    changes_made,
    edited,
    files,
    one_line,
    proposal,
    refusal,
    robots,
    verdicts,
)
from tests.engine.helpers import STAR, decide


def offers(source, origin=ORIGIN):
    file = robots(source)
    return list_repairs(file, check_file(file, origin, Budget(60)), origin, Budget(60))


def assert_same_to_google(old, new):
    for crawler in map(crawler_named, {*NAMES, "YandexBot"}):
        assert verdicts(new, crawler, GOOGLE) == verdicts(old, crawler, GOOGLE)


def assert_home_page_stays_open(old, new):
    for crawler in crawlers_for(Purpose.SEARCH):
        assert verdicts(old, crawler, paths=["/"]) + verdicts(new, crawler, paths=["/"]) != ["allowed", "blocked"]


@settings(max_examples=150)
@given(files)
def test_safe_repairs_change_no_verdict_and_a_second_run_changes_nothing(lines):
    old, new = robots(lines).data, edited("repair:safe", lines)
    assert_same_to_google(old, new)
    assert_home_page_stays_open(old, new)
    assert edited("repair:safe", new) == new


@settings(max_examples=150)
@given(files)
def test_all_repairs_leave_the_home_page_open_and_a_second_run_changes_nothing(lines):
    new = edited("repair:all", lines)
    assert_home_page_stays_open(robots(lines).data, new)
    assert edited("repair:all", new) == new


@settings(max_examples=150)
@given(files)
@example(["User-agent: other", "Noindex: /a", "User-agent: GPTBot", "Disallow: /b"])
@example(["User-agent: other", "Noindex: /a", "User-agent: GPTBot", "User-agent: Googlebot", "Disallow /"])
def test_each_listed_repair_can_be_taken_and_is_as_safe_as_it_says(lines):
    for offer in offers(lines):
        old, made = robots(lines).data, proposal(offer.key, lines)
        assert (made.key, made.safe) == (offer.key, offer.safe)
        assert made.data != old
        assert_home_page_stays_open(old, made.data)
        if offer.safe:
            assert_same_to_google(old, made.data)


SAFE = {
    "misspelt field": ("  Disalow: /a # x", "  Disallow: /a # x"),
    "no colon": ("Disallow /a", "Disallow: /a"),
    "no colon before a URL": ("Sitemap https://a.test/s.xml", "Sitemap: https://a.test/s.xml"),
    "noindex": ("Noindex: /a", "# Noindex: /a"),
    "unknown field": ("Meta: x", "# Meta: x"),
    "stray text": ("made by hand today", "# made by hand today"),
    "lone sitemap": ("https://a.test/sitemap.xml", "Sitemap: https://a.test/sitemap.xml"),
    "relative sitemap": ("Sitemap: /s.xml", "Sitemap: https://example.com/s.xml"),
    "sitemap without scheme": ("Sitemap: www.a.test/s.xml", "Sitemap: https://www.a.test/s.xml"),
    "local sitemap": ("Sitemap: http://localhost:3000/s.xml", "Sitemap: https://example.com/s.xml"),
    "templated sitemap": ("Sitemap: {{ site.url }}/s.xml", "Sitemap: https://example.com/s.xml"),
    "delay with a unit": ("Crawl-delay: 10s", "Crawl-delay: 10"),
    "another host": ("Disallow: https://other.test/a", "# Disallow: https://other.test/a"),
    "another host, bare": ("Disallow: shop.other.test/*", "# Disallow: shop.other.test/*"),
    "this host's root": ("Disallow: https://example.com/", "# Disallow: https://example.com/"),
    "overruled": ("Allow: /b | Disallow: /b", "Allow: /b | # Disallow: /b"),
}
UNSAFE = {
    "typo": ("Disllow: /a", "Disallow: /a"),
    "typo without colon": ("Disllow /a", "Disallow: /a"),
    "bullet": ("- Disallow: /a", "Disallow: /a"),
    "path alone": ("/a/", "Disallow: /a/"),
    "invisible": ("\u200bDisallow:\u00a0/a\u200e # x", "Disallow: /a # x"),
    "lookalike": ("Disallow: ／a", "Disallow: /a"),
    "one line": ("Disallow: /a Allow: /a/b", "Disallow: /a | Allow: /a/b"),
    "written line breaks": (r"Disallow: /a\nDisallow: /b", "Disallow: /a | Disallow: /b"),
    "no slash": ("Disallow: a/ # x", "Disallow: /a/ # x"),
    "a value that starts with a colon": ("Disallow: :", "Disallow: /:"),
    "extension": ("Disallow: .pdf", "Disallow: /*.pdf"),
    "parameter": ("Disallow: sid=", "Disallow: /*sid="),
    "space": ("Disallow: /a b/", "Disallow: /a%20b/"),
    "list of paths": ("Disallow: /a/, /b/", "Disallow: /a/ | Disallow: /b/"),
    "quotes": ("Disallow: “/a/”", "Disallow: /a/"),
    "this host": ("Disallow: http://www.example.com/a?b", "Disallow: /a?b"),
    "fragment that closes the site": ("Disallow: /#!/a", "# Disallow: /#!/a"),
    "placeholder": ("Disallow: /orders/:id/edit", "Disallow: /orders/*/edit"),
    "alternatives": (r"Disallow: ^/.*\.(pdf|doc)$", "Disallow: /*.pdf$ | Disallow: /*.doc$"),
    "dollar": ("Disallow: /a$*", "Disallow: /a$"),
    "escape": ("Disallow: /%7Ea", "Disallow: /%7Ea | Disallow: /~a"),
    "asset type": ("Disallow: /*.js$ | Disallow: /a", "Disallow: /a"),
    "asset folder": ("Disallow: /css/", "Allow: /css/*.css$ | Allow: /css/*.css? | Disallow: /css/"),
    "asset type, and others that start alike": ("Disallow: /*.js", "Allow: /*.js$ | Allow: /*.js? | Disallow: /*.js"),
    "a builder's folder": ("Disallow: /_next/", "Allow: /_next/static/ | Allow: /_next/image? | Disallow: /_next/"),
    "folder with fonts": (
        "Disallow: /assets/",
        "Allow: /assets/*.css$ | Allow: /assets/*.css? | Allow: /assets/*.js$ | Allow: /assets/*.js? | "
        "Allow: /assets/*.woff | Disallow: /assets/",
    ),
    "favicon": ("Disallow: /favicon.ico | Disallow: /a", "Disallow: /a"),
    "sitemap": (
        "Disallow: /m/ | Sitemap: https://example.com/m/s.xml",
        "Allow: /m/s.xml | Disallow: /m/ | Sitemap: https://example.com/m/s.xml",
    ),
    "near name": ("User-agent: AhrefsbBot | Disallow: /", "User-agent: AhrefsBot | Disallow: /"),
    "list of names": (
        "User-agent: GPTBot, CCBot | Disallow: /",
        "User-agent: GPTBot | User-agent: CCBot | Disallow: /",
    ),
}


@pytest.mark.parametrize("name", [*SAFE, *UNSAFE])
def test_a_line_is_repaired(name):
    source, repaired = (f"{STAR}Disallow: /z/ | {lines}" for lines in (SAFE | UNSAFE)[name])
    assert one_line(edited("repair:all", source)) == repaired
    assert one_line(edited("repair:safe", source)) == (repaired if name in SAFE else source)


@pytest.mark.parametrize(
    ("source", "repaired"),
    [
        pytest.param(b"\xef\xbb\xbfUser-agent: *\r\nAllow: /", b"User-agent: *\r\nAllow: /", id="byte order mark"),
        pytest.param("User-agent: *\nDisallow: /a".encode("utf-16"), b"User-agent: *\nDisallow: /a", id="UTF-16"),
        pytest.param(
            b"User-agent: *\nDisallow: /caf\xe9\n#\xff",
            b"User-agent: *\nDisallow: /caf%C3%A9\nDisallow: /caf%E9\n#\xff",
            id="Latin-1",
        ),
        pytest.param("--- | layout: null | --- | User-agent: * | Allow: /", STAR + "Allow: /", id="front matter"),
        pytest.param("Disallow: /a", STAR + "Disallow: /a", id="no group"),
        pytest.param("User-agant: bad | Disallow: /a", "User-agent: bad | Disallow: /a", id="the group is misspelt"),
        pytest.param(
            "User-agent: a | Disallow: https://other.test/ | User-agent: b | Disallow: /",
            "User-agent: a | # Disallow: https://other.test/ | Disallow: | User-agent: b | Disallow: /",
            id="an emptied group stays apart",
        ),
        pytest.param(
            STAR + "Disallow: /a | User-agent: Yeti | Crawl-delay: 1 | User-agent: bad | Disallow: /",
            STAR + "User-agent: Yeti | Disallow: /a | "
            "User-agent: Yeti | Crawl-delay: 1 | Disallow: | User-agent: bad | Disallow: /",
            id="a crawler that was shut out stays out of what * blocks",
        ),
        pytest.param(
            STAR + "Disallow: /a | User-agent: bingbot | Crawl-delay: 1 | User-agent: bad | Disallow: /",
            STAR + "Disallow: /a | User-agent: bingbot | Crawl-delay: 1 | Disallow: | User-agent: bad | Disallow: /",
            id="bingbot was never shut out, and loses nothing",
        ),
    ],
)
def test_a_file_is_repaired(source, repaired):
    assert edited("repair:all", source) == robots(repaired).data


@pytest.mark.parametrize(
    "source",
    [
        pytest.param(STAR + "Disallow-training: /a", id="a field of someone's own"),
        pytest.param(STAR + "Disallow: /a\u00a0b", id="a wide space in a path"),
        pytest.param(b"User-agent: *\nDisallow\xe9: /a", id="a stray byte in the field"),
        pytest.param(STAR + r"Disallow: /\d+/", id="a class of characters"),
        pytest.param(STAR + "Disallow: /[slug]/", id="a placeholder alone"),
        pytest.param(STAR + "Disllow: /", id="closes the home page"),
        pytest.param(STAR + "Disallow /", id="closes the home page to Yandex"),
        pytest.param("User-agent: * Disallow: /", id="splitting closes the home page"),
        pytest.param("Disallow: /", id="a group would close the home page"),
        pytest.param(STAR + "Disallow: /", id="a closed site may be meant"),
        pytest.param(STAR + "Allow: / | Disallow: /", id="a failed attempt to close the site"),
        pytest.param(
            "User-agent: Mozilla/5.0 (compatible; Googlebot/2.1; +http://a.test) https://tool.test | Disallow: /a",
            id="a tool that poses as Googlebot",
        ),
        pytest.param(STAR + "Disallow: none", id="a word that is no path"),
        pytest.param(STAR + "Disallow: undefined/a/", id="a missing value"),
        pytest.param(STAR + "Disallow: /*.png$", id="a favicon that may not exist"),
        pytest.param(STAR + "Disallow: /wp-content/ | Allow: /wp-content/themes/", id="styles were thought of"),
        pytest.param(STAR + "Disallow: /a | User-agent: Googlebot | Disallow: /b", id="* rules are copied by choice"),
        pytest.param(CDN.replace("Allow: /", "Noindex: /a | Allow: /"), id="a CDN's line"),
    ],
)
def test_no_repair_where_it_would_be_a_guess_or_do_harm(source):
    assert check_file(robots(source), ORIGIN, Budget(60))
    assert (offers(source), refusal("repair:all", source)) == ([], "nothing-to-repair")


@pytest.mark.parametrize(
    "source",
    [
        pytest.param(STAR + "Allow: /* | Disallow: /%7E", id="a plain spelling that would lose"),
        pytest.param(STAR + "Disallow: a | User-agent: Yandex | Allow: /*$", id="a * rule that would lose"),
    ],
)
def test_repairs_do_not_undo_each_other(source):
    repaired = edited("repair:all", source)
    assert b"#" not in repaired
    assert edited("repair:all", repaired) == repaired


@pytest.mark.parametrize(
    "value",
    [
        *("undefined/sitemap.xml", "/undefined/sitemap.xml", "undefinedsitemap.xml", "https://undefined/sitemap.xml"),
        *("null/sitemap.xml", "None/sitemap.xml", "BASE_URL/sitemap.xml", "yoursite.com/sitemap.xml", "maps/index.xml"),
        *("http:/sitemap.xml", "//sitemap.xml", "example.com", "www.example.com", "/", "n/a"),
        *("/var/www/html/sitemap.xml", "/example.com/sitemap.xml", "/https://example.com/s.xml", "../sitemap.xml"),
        *("http://localhost/shop/sitemap.xml", "{{ cdn_url }}/sitemap.xml", "{{ lang }}/sitemap.xml"),
    ],
)
def test_no_sitemap_address_is_invented(value):
    source = f"{STAR}Disallow: /z/ | Sitemap: {value}"
    assert any(finding.is_problem for finding in check_file(robots(source), ORIGIN, Budget(60)))
    assert offers(source) == []


@pytest.mark.parametrize(
    "lines",
    [
        pytest.param("Disallow: /account#password", id="the part before a # may be meant"),
        pytest.param("Disallow: /files/[user]/", id="a * would take in every folder"),
        pytest.param("User-agent: bing | Disallow:", id="a guessed name would leave the * rules"),
        pytest.param("User-agent: Googelbot | Disallow: /z/ | Disallow: /y/", id="a guess at a search engine"),
        pytest.param("User-agent: bingbot | Crawl-delay: 1 | User-agent: b | Disallow: /b", id="rules may be shared"),
        pytest.param("Disallow: /static/ | Disallow: /static/ads/", id="scripts may be blocked on purpose"),
        pytest.param("Disallow: sites/default/files/*", id="a dead rule for a site's images"),
        pytest.param("Disallow: .css", id="a dead rule for styles"),
        pytest.param("Disallow: /*?sort=", id="a note"),
        pytest.param(" | ".join(f"Disallow: old{number}" for number in range(51)), id="dead rules in great numbers"),
        pytest.param(
            "Crawl-delay: 9 | User-agent: Yeti | Crawl-delay: 1 | User-agent: bad | Disallow: /",
            id="parting would open what * blocks",
        ),
        pytest.param(
            "User-agent: Yeti | Crawl-delay: 1 | User-agent: bad | Disallow: / | Allow: /z/logo.png",
            id="the * rules would close an exception",
        ),
    ],
)
def test_a_repair_that_rests_on_a_guess_is_only_offered(lines):
    source = f"{STAR}Disallow: /z/ | {lines}"
    [offer] = offers(source)
    assert not offer.safe
    assert proposal(offer.key, source).data != robots(source).data
    assert refusal("repair:all", source) == "nothing-to-repair"


def test_a_repair_that_would_leave_its_scope_is_left_out_and_the_others_are_made(monkeypatch):
    def overreaching(case, record):
        patch = case.set_values(record, "Start the path with /", b"/" + record.value)
        return patch._replace(edits=(*patch.edits, Edit(record.line, (b"Disallow: /unasked",))))

    monkeypatch.setitem(PATCHERS, "path-never-matches", each_record(overreaching))
    assert one_line(edited("repair:all", STAR + "Disallow: a/ | Disllow: /b")) == STAR + "Disallow: a/ | Disallow: /b"


def test_the_safe_repairs_are_named():
    assert proposal("repair:safe", STAR + "Disalow: /a").title == "Correct the spelling"
    steps = proposal("repair:safe", STAR + "Disalow: /a | Allow /a/b").steps
    assert [step.title for step in steps] == ["Add the missing colon", "Correct the spelling"]


def test_only_the_line_that_would_close_the_home_page_is_left():
    source = STAR + "Disllow: /a | Disllow: / | Disllow: /b"
    assert [offer.lines for offer in offers(source)] == [(2, 4)]
    assert one_line(edited("repair:all", source)) == STAR + "Disallow: /a | Disllow: / | Disallow: /b"


def test_escaping_a_rule_does_not_repeat_one_that_its_group_has():
    twins = "Disallow: /%C3%B6 | Disallow: /ö | Allow: /ä | Disallow: /%C3%A4/a"
    made = proposal("repair:safe", f"{STAR}{twins} | User-agent: other | Disallow: /ö")
    rules = "Disallow: /%C3%B6 | Allow: /%C3%A4 | Disallow: /%C3%A4/a | User-agent: other | Disallow: /%C3%B6"
    assert one_line(made.data) == STAR + rules


def test_ticked_repairs_are_made_together_and_show_their_urls():
    source = STAR + "Disallow: a | Disallow: https://other.test/b | Disllow: /c"
    assert {offer.key: offer.safe for offer in offers(source)} == {
        "repair:path-never-matches:2": False,
        "repair:path-never-matches:3": True,
        "repair:unknown-field:4": False,
    }
    made = proposal("repair:path-never-matches:2,repair:unknown-field:4", source)
    assert {(change.path, change.after) for change in changes_made(made, source)} == {
        ("/a", "blocked"),
        ("/c", "blocked"),
    }
    assert b"\nDisallow: https://other.test/b" in made.data


def test_a_safe_repair_says_who_will_read_the_file_differently():
    made = proposal("repair:safe", STAR + "Disalow: /a")
    assert (made.safe, caveats(made)) == (True, {"other-readings"})
    assert decide(made.data, "/a", "YandexBot").verdict == "blocked"


@pytest.mark.parametrize(
    "key", ["repair:unknown-field:9", "repair:x", "repair", "block:other", "verdict:url:crawler", ""]
)
def test_a_key_that_names_no_edit_is_refused(key):
    assert refusal(key, STAR + "Disllow: /a") == "unknown-edit"


def test_a_rule_that_cloudflare_cancels_is_kept_and_the_advice_is_about_cloudflare():
    source = CDN + STAR + "Disallow: /"
    [finding] = [it for it in check_file(robots(source)) if it.code == "rule-never-decides"]
    assert finding.fix.startswith("Keep your line")
    assert offers(source) == []
    assert decide(robots(source + "*").data, "/a", "Googlebot").verdict == "blocked"


@pytest.mark.parametrize("rule", ["/café", "/caf%c3%a9"])
def test_the_safe_repair_of_an_escape_brings_yandex_to_agree(rule):
    made = proposal("repair:safe", f"User-agent: * | Disallow: {rule} # why")
    assert (made.safe, made.data) == (True, b"User-agent: *\nDisallow: /caf%C3%A9 # why")
    assert "other-readings" in caveats(made)
