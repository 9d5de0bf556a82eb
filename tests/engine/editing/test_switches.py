import pytest

from tester.engine.crawlers.crawler import PURPOSES, Purpose
from tester.engine.crawlers.names import crawlers_for
from tester.engine.editing.switch import Switch
from tests.engine.editing.helpers import (
    CDN,
    caveats,
    changes_made,
    edited,
    one_line,
    proposal,
    refusal,
    robots,
)
from tests.engine.helpers import decide

SITE = "User-agent: * | Disallow: /admin/"
SPARING = "block:ai-training:Google-Extended"


def verdicts(source, url, *names):
    return [decide(source, url, name).verdict for name in names]


def costs(made):
    return " ".join(it.message for it in made.caveats if it.code == "block-cost")


def test_a_block_names_its_costs_but_not_those_of_a_crawler_that_is_spared_or_blocked_already():
    assert "Gemini" in costs(proposal("block:ai-training", SITE))
    assert "Gemini" not in costs(proposal(SPARING, SITE))
    assert "Gemini" not in costs(proposal("block:ai-training", "User-agent: Google-Extended | Disallow: /"))


def test_a_crawler_that_is_left_out_keeps_its_verdicts():
    made = proposal(SPARING, SITE)
    assert verdicts(made.data, "/", "Google-Extended", "GPTBot") == ["allowed", "blocked"]
    assert (made.key, made.steps[0].code) == (SPARING, "block:ai-training")
    assert "left-out" in caveats(made)
    # Without a group of its own, __usage_ai-training would opt it out all the same.
    decision = decide(made.data, "/admin/", "Google-Extended")
    assert (decision.verdict, decision.group) == ("blocked", "Google-Extended")
    assert edited("allow:ai-training", made.data) == robots(SITE).data
    assert refusal(SPARING, made.data) == "already-so"


def test_one_that_is_left_out_does_not_follow_its_fallback_into_the_block():
    source = SITE + " | User-agent: Googlebot | Disallow: /x"
    blocked = edited("block:search:Googlebot-Image", source)
    assert [verdicts(blocked, url, "Googlebot", "Googlebot-Image") for url in ("/", "/x")] == [
        ["blocked", "allowed"],
        ["blocked", "blocked"],
    ]


@pytest.mark.parametrize("source", ["", SITE, SITE + " | User-agent: Googlebot | Disallow: /x"])
def test_a_partial_block_and_then_a_whole_one_are_undone_together(source):
    blocked = edited("block:search", edited("block:search:Googlebot-Image", source))
    assert edited("allow:search", blocked) == robots(source).data


@pytest.mark.parametrize(
    "source", [edited("block:ai-training", SITE), "User-agent: GPTBot | User-agent: CCBot | Disallow: /"]
)
def test_one_that_is_left_out_of_allowing_stays_blocked(source):
    assert verdicts(edited("allow:ai-training:CCBot", source), "/", "CCBot", "GPTBot") == ["blocked", "allowed"]


def test_a_key_carries_the_members_that_are_left_out():
    switch = Switch("block", Purpose.SEO).leaving_out(["Screaming Frog SEO Spider", "GPTBot"])
    assert (Switch.from_key(switch.key), len(switch.left_out)) == (switch, 1)
    assert " " not in switch.key
    assert refusal("block:ads:GPTBot", SITE) == "unknown-edit"
    assert refusal(switch.leaving_out([it.token for it in switch.members]).key, SITE) == "all-left-out"


def test_a_name_is_turned_off_without_parting_its_list():
    source = "User-agent: Yandex | User-agent: GPTBot | User-agent: a | User-agent: CCBot | User-agent: b | "
    source += "Disallow: /x | Allow: /x/y"
    blocked = edited("block:ai-training", source)
    assert verdicts(blocked, "/x", "YandexBot") + verdicts(blocked, "/x/y", "GPTBot") == ["blocked"] * 2
    assert edited("allow:ai-training", blocked) == robots(source).data


def test_the_comment_of_a_removed_name_does_not_part_its_list():
    allowed = edited("allow:ai-training", "User-agent: Yandex | User-agent: GPTBot # AI | User-agent: b | Disallow: /")
    assert allowed == b"# AI\nUser-agent: Yandex\nUser-agent: b\nDisallow: /"


def test_a_follower_is_named_in_each_part_of_a_group_that_some_readers_split():
    blocked = edited("block:search", "User-agent: * | Crawl-delay: 1 | User-agent: * | Disallow: /a")
    assert blocked.count(b"User-agent: Screaming Frog SEO Spider") == 2


def test_a_name_that_keeps_bingbot_from_a_block_is_not_removed():
    source = "User-agent: bingbot | Crawl-delay: 1 | User-agent: AhrefsBot | Disallow: /"
    assert refusal("allow:seo-tools", source) == "out-of-scope"
    allowed = edited("allow:seo-tools", edited("repair:all", source))
    assert verdicts(allowed, "/", "bingbot", "AhrefsBot") == ["allowed"] * 2


def test_blocks_from_before_the_switch_stay_and_are_named():
    made = proposal("allow:ai-training", edited("block:ai-training", f"{SITE} | User-agent: GPTBot | Disallow: /"))
    assert "own-blocks-kept" in caveats(made)
    again = proposal("allow:ai-training", made.data)
    assert (one_line(again.data), caveats(again)) == (SITE, {"own-blocks-removed"})


def test_what_the_owner_changes_during_a_block_is_kept():
    blocked = edited("block:search", SITE + " | ").replace(b"Disallow: /admin/", b"Disallow: /admin/\nDisallow: /new/")
    assert decide(blocked, "/new/", "Google-InspectionTool").verdict == "blocked"
    assert one_line(edited("allow:search", blocked)) == SITE + " | Disallow: /new/"
    with_name = blocked.replace(b"User-agent: bingbot", b"User-agent: bingbot\nUser-agent: bad")
    allowed = edited("allow:search", with_name)
    assert [decide(allowed, "/", name).verdict for name in ("bingbot", "bad")] == ["allowed", "blocked"]
    assert b"#" not in allowed


@pytest.mark.parametrize(
    ("source", "crawler"),
    [
        pytest.param(b"User-agent: *\nDisalow: /admin/\n\nUser-agent: GPTBot\nAllow: /", "YandexBot", id="a slip"),
        pytest.param(b"\xef\xbbUser-agent: *\nUser-agent: CCBot\nDisallow: /admin/", "Googlebot", id="a damaged mark"),
    ],
)
def test_a_line_that_readers_take_differently_shuts_no_one_else_out(source, crawler):
    blocked = edited("block:ai-training", source)
    after = [decide(blocked, "/", name) for name in (crawler, "GPTBot", "CCBot")]
    assert [(it.verdict, it.strict_verdict) for it in after] == [("allowed",) * 2, *[("blocked",) * 2] * 2]


def test_allowing_closes_nothing_to_a_crawler_with_rules_of_its_own():
    star = "User-agent: * | Disallow: /admin/ | Disallow: /shop/cart | User-agent: Googlebot | "
    made = proposal("allow:search", star + "Disallow: /shop/")
    assert one_line(made.data).startswith(star + "Disallow: /shop/cart |  | User-agent: Screaming Frog SEO Spider")


@pytest.mark.parametrize("purpose", PURPOSES)
@pytest.mark.parametrize("source", [SITE, SITE + " | User-agent: Googlebot | Disallow: /x"])
def test_no_block_reaches_a_search_engines_own_checks(purpose, source):
    blocked = edited(f"block:{purpose}", source)
    assert blocked != robots(source).data
    assert verdicts(blocked, "/", "Google-InspectionTool", "Google-Site-Verification") == ["allowed"] * 2


def test_allowing_training_does_not_say_yes_beside_a_line_that_says_no():
    source = CDN.replace("Allow: /", "Content-Signal: ai-train=no | Allow: /") + SITE
    made = proposal("allow:ai-training", source + " | User-agent: __usage_ai-training | Disallow: /")
    assert one_line(made.data) == source
    assert "training-still-refused" in caveats(made)


def test_allowing_takes_names_out_and_keeps_comments_and_sitemaps():
    source = f"{SITE} |  | # bots | User-agent: GPTBot | User-agent: bad | Disallow: / |  | User-agent: CCBot | "
    made = proposal("allow:ai-training", source + "Disallow: / |  | Sitemap: https://a.test/s")
    assert one_line(made.data) == f"{SITE} |  | # bots | User-agent: bad | Disallow: / |  | Sitemap: https://a.test/s"


@pytest.mark.parametrize(
    ("key", "source", "code"),
    [
        pytest.param("allow:search", "User-agent: * | Disallow: /", "star-blocks-site", id="* is shut"),
        pytest.param("allow:search", SITE, "already-so", id="allowed"),
        pytest.param("block:search", "User agent: * | Disallow: /a", "out-of-scope", id="a slip"),
        pytest.param("block:ads", "<!doctype html>", "not-a-rules-file", id="web page"),
        pytest.param("block:ads", SITE + " | #" + "x" * 512_000, "too-large", id="past the limit"),
    ],
)
def test_why_a_switch_does_nothing(key, source, code):
    assert refusal(key, source) == code


def test_on_a_closed_site_only_the_shared_name_is_added_and_explained():
    made = proposal("block:ai-training", "User-agent: * | Disallow: /")
    assert one_line(made.data) == (
        "User-agent: * | Disallow: / |  | # BEGIN blocked purpose: ai-training | User-agent: __usage_ai-training | "
        "Disallow: / | # END blocked purpose: ai-training"
    )
    assert caveats(made) == {"shared-name", "blocked-by-star"}


def test_a_follower_that_is_named_to_keep_its_rules_shows_no_change():
    source = f"{SITE} | User-agent: Googlebot | Disallow: /x"
    made = proposal("block:search", source)
    changed = {name for change in changes_made(made, source) for name in change.crawlers}
    assert changed == {crawler.token for crawler in crawlers_for(Purpose.SEARCH)}
