import pytest

from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import PURPOSES, Purpose
from tester.engine.editing.purposes import purpose_stances
from tests.engine.editing.helpers import (
    CDN,
    caveats,
    edited,
    one_line,
    proposal,
    refusal,
    robots,
)
from tests.engine.helpers import decide

SITE = "User-agent: * | Disallow: /admin/"


def stance(source, purpose=Purpose.AI_TRAINING):
    return next(it for it in purpose_stances(robots(source), Budget(60)) if it.purpose is purpose)


@pytest.mark.parametrize("purpose", PURPOSES)
def test_a_switch_goes_there_and_back(purpose):
    blocked = edited(f"block:{purpose}", SITE)
    allowed = edited(f"allow:{purpose}", blocked)
    assert [stance(file, purpose).state for file in (SITE, blocked, allowed)] == ["allowed", "blocked", "allowed"]
    assert [[it.key for it in stance(file, purpose).offers] for file in (blocked, allowed)] == [
        [f"allow:{purpose}"],
        [f"block:{purpose}"],
    ]
    assert allowed == robots(SITE).data


@pytest.mark.parametrize(
    ("purpose", "source"),
    [
        pytest.param("ai-training", "", id="no file"),
        pytest.param(
            "ai-training", f"{SITE} |  | User-agent: GPTBot # mine | Allow: /blog/ | Disallow: /", id="limited"
        ),
        pytest.param("ai-training", f"{SITE} |  | User-agent: GPTBot | Disallow: / | ", id="blocked"),
        pytest.param("ai-training", f"{SITE} | User-agent: bingbot | Crawl-delay: 5", id="an open group"),
        pytest.param("search", f"{SITE} |  | User-agent: Googlebot | Disallow: /x |  | Sitemap: /s", id="followers"),
        pytest.param("search", CDN + SITE, id="Cloudflare"),
    ],
)
def test_a_round_trip_gives_the_owners_file_back(purpose, source):
    blocked = edited(f"block:{purpose}", source)
    assert stance(blocked, Purpose(purpose)).state == "blocked"
    assert edited(f"allow:{purpose}", blocked) == robots(source).data


@pytest.mark.parametrize(
    ("more", "state", "blocked", "limited"),
    [
        pytest.param("User-agent: GPTBot | Disallow: /", "mixed", ["GPTBot"], [], id="one is blocked"),
        pytest.param("User-agent: GPTBot | Disallow: /news/", "limited", [], ["GPTBot"], id="one is limited"),
        pytest.param("User-agent: GPTBot | Disallow: /admin/", "allowed", [], [], id="one has the * rules"),
    ],
)
def test_a_stance_names_who_is_blocked_and_who_is_limited(more, state, blocked, limited):
    found = stance(f"{SITE} | {more}")
    assert (found.state, found.blocked, found.limited) == (
        state,
        blocked,
        limited,
    )


def test_the_lines_of_a_cdn_stay_and_the_result_says_so():
    source = CDN + SITE + " | User-agent: CCBot | Disallow: /"
    assert stance(source).by_cdn == ["GPTBot"]
    made = proposal("allow:ai-training", source)
    assert (one_line(made.data), caveats(made)) == (CDN + SITE, {"blocked-by-cdn", "cdn-lines", "own-blocks-removed"})
    assert refusal("allow:ai-training", made.data) == "blocked-by-cdn"
    blocked = proposal("block:ai-training", source).data
    assert one_line(blocked).startswith(source)
    assert decide(blocked, "/", "ClaudeBot").verdict == "blocked"
