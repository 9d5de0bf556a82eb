import re
from functools import cache, lru_cache
from operator import attrgetter

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tester.engine.budget import Budget
from tester.engine.compare.changes import find_changes
from tester.engine.compare.known_urls import KnownUrls
from tester.engine.compare.preview import build_preview
from tester.engine.compare.summary import summarise
from tester.engine.crawlers.crawler import Purpose
from tester.engine.crawlers.names import crawler_named, crawlers_for
from tester.engine.matching.robots import crawlers_concerned
from tester.engine.readings import RFC_9309
from tester.engine.syntax.parser import Field
from tests.engine.helpers import preview, robots
from tests.engine.reference import edits, naive_decision, naive_grouping, odd_lines, paths_over, rule_lines

SHOP = "User-agent: * | Disallow: /cart/"
WITH_BING = f"{SHOP} | User-agent: bingbot | Disallow: /cart/"
AI_BLOCK = " | ".join(f"User-agent: {it.token}" for it in crawlers_for(Purpose.AI_TRAINING)) + " | Disallow: /"
EVERYONE = "Googlebot, bingbot and most other crawlers"

SUMMARIES = {
    "one-rule-in-two-groups": (
        WITH_BING,
        WITH_BING.replace("/cart/", "/cart/ | Disallow: /drafts/"),
        f"{EVERYONE} are now blocked from URLs that start with /drafts/.",
    ),
    "ai-training": (
        SHOP,
        f"{SHOP} | {AI_BLOCK}",
        "GPTBot and 16 other AI training crawlers are shut out. Search is not affected.",
    ),
    "a-small-loss-for-google-leads": (
        f"{SHOP} | User-agent: Googlebot | Disallow: /cart/",
        f"{SHOP} | User-agent: Googlebot | Disallow: /cart/ | Disallow: /blog/ | {AI_BLOCK}",
        "Googlebot and 7 other crawlers are now blocked from URLs that start with /blog/. "
        "GPTBot and 16 other AI training crawlers are shut out. bingbot is not affected.",
    ),
    "an-exception-makes-it-an-example": (
        SHOP,
        f"{SHOP} | Disallow: /blog/ | Allow: /blog/news",
        f"{EVERYONE} are now blocked from URLs such as /blog/.",
    ),
    "a-wildcard-is-no-prefix": (
        SHOP,
        f"{SHOP} | Disallow: /*?sort=",
        f"{EVERYONE} are now blocked from URLs such as /page?sort= (a made-up example).",
    ),
    "all-but-home": (
        SHOP,
        "User-agent: * | Allow: /$ | Disallow: /",
        f"{EVERYONE} are now blocked from URLs all over the site, such as /page (a made-up example).",
    ),
    "home": (SHOP, f"{SHOP} | Disallow: /$", f"{EVERYONE} are now blocked from the home page."),
    "both-ways": (
        SHOP,
        "User-agent: * | Disallow: /blog/",
        f"{EVERYONE} are now blocked from URLs that start with /blog/. They can now crawl URLs that start with /cart/.",
    ),
    "nearly-the-same-crawlers": (
        SHOP,
        f"{SHOP} | Disallow: /blog/ | Disalow: /old/",
        f"{EVERYONE} are now blocked from URLs that start with /blog/ or /old/.",
    ),
    "launch": ("User-agent: * | Disallow: /", SHOP, f"{EVERYONE} are no longer shut out."),
    "a-lost-sitemap-affects-search": (
        f"{SHOP} | Sitemap: https://example.com/map.xml",
        f"{SHOP} | User-agent: GPTBot | Disallow: /",
        "GPTBot is shut out. The edit also removes 1 Sitemap line.",
    ),
    "a-preference-alone": (
        SHOP,
        f"{SHOP} | User-agent: __usage_ai-training | Disallow: /",
        "The preference that is stated for __usage_ai-training changes. Search is not affected.",
    ),
}


@pytest.mark.parametrize(("old", "new", "summary"), SUMMARIES.values(), ids=SUMMARIES)
def test_a_summary_says_who_gains_or_loses_which_urls(old, new, summary):
    assert preview(old, new).summary == summary


def test_the_owners_urls_are_the_examples():
    assert "/drafts/plan" in preview(SHOP, f"{SHOP} | Disallow: /drafts/", ["/about", "/drafts/plan"]).summary


def test_without_time_to_merge_the_changes_each_is_still_told():
    old, new = robots(WITH_BING), robots(WITH_BING.replace("/cart/", "/cart/ | Disallow: /drafts/"))
    assert summarise(old, new, find_changes(old, new, budget=Budget(60)), Budget(0)) == (
        "Googlebot and most other crawlers are now blocked from URLs such as /drafts/. "
        "bingbot is now blocked from URLs such as /drafts/."
    )


def test_a_search_of_some_crawlers_spares_no_others():
    old, new, asked = robots(SHOP), robots(f"{SHOP} | Disallow: /"), {"gptbot": crawler_named("GPTBot")}
    changes = find_changes(old, new, asked, budget=Budget(60))
    assert summarise(old, new, changes, Budget(60), crawlers=asked) == "gptbot is shut out."


PATHS = [*paths_over("ab/x", 3), "/index.htm", "/a/index.htm", "/b/index.htm"]
MAJORS = ["Googlebot", "bingbot"]
UNNAMED = "crawlers that the file does not name"
CLOUDFLARE = (
    "# BEGIN Cloudflare Managed content\nUser-agent: *\nContent-Signal: search=yes,ai-train=no\nAllow: /\n\n"
    "User-agent: GPTBot\nDisallow: /\n# END Cloudflare Managed Content"
)
CLAIM = re.compile(
    r"(?P<whom>.+?) (?:is |are )?(?P<verb>shut out|no longer shut out|now blocked from|can now crawl) ?(?P<urls>.*?)"
    r"(?P<strict>, if (?:it reads|they read) robots.txt more strictly than Google \(we cannot tell\))?"
)

agents = st.sampled_from(["*", "*", "Googlebot", "bingbot", "msnbot", "Yandex", "GPTBot", "CCBot", "other", "* other"])
agent_lines = st.builds(
    "{}: {}".format, st.sampled_from([*["User-agent"] * 6, "User agent", "\ufeffUser-agent"]), agents
)
whole_lines = st.sampled_from(["Disallow: /", "Disallow: /", "Disallow:", "Allow: /", "Disalow: /", CLOUDFLARE])
plain_lines = st.sampled_from(
    ["Disallow: /a", "Disallow: /b", "Disallow: /b/", "Allow: /ab", "Allow: /b/a", "Allow: /*x"]
)
lines = st.one_of(rule_lines, plain_lines, agent_lines, odd_lines, whole_lines)
bodies = st.one_of(st.lists(lines, max_size=3), st.lists(plain_lines, min_size=1, max_size=3))
groups = st.builds(list.__add__, st.lists(agent_lines, min_size=1, max_size=2), bodies)
odd_files = st.lists(groups, min_size=1, max_size=4).map(lambda found: [line for group in found for line in group])
marks = st.sampled_from([b"", b"", b"\xef\xbb\xbf", b"\xef\xbb", "ï»¿".encode()])


def naive_rules(file, crawler, reading):
    """The reading says what each odd line is, and the naive reader groups them."""
    fields = [
        (line, field.value, reading.agent_names(value) if field is Field.USER_AGENT else value.decode())
        for line, field, value in map(attrgetter("line", "field", "value"), reading.records(file.parsed))
        if field is not Field.UNREADABLE
    ]
    return tuple(naive_grouping(fields, crawler.chain, reading.code))


@lru_cache(maxsize=5_000)
def naive_verdict(rules, path, reading_code):
    return naive_decision(rules, path, reading_code)[0]


@lru_cache(maxsize=100)
def naive_verdicts(rules, reading_code):
    return [naive_verdict(rules, path, reading_code) for path in PATHS]


class BruteForce:
    def __init__(self, old, new):
        self.crawlers = {name: it for name, it in crawlers_concerned(old, new).items() if not it.states_preference}
        self._files = old, new
        self._rules = cache(self._rules_of)

    def _rules_of(self, name, is_strict):
        crawler = crawler_named(name)
        reading = RFC_9309 if is_strict else crawler.reading_used
        return [(naive_rules(file, crawler, reading), reading.code) for file in self._files]

    def move(self, name, path, is_strict=False):
        return tuple(naive_verdict(rules, path, code) for rules, code in self._rules(name, is_strict))

    def moves(self, name, is_strict=False):
        return set(zip(*(naive_verdicts(*side) for side in self._rules(name, is_strict)), strict=True))

    def is_unaffected(self, name):
        readings = [False] if crawler_named(name).reading else [False, True]
        return all(was == now for is_strict in readings for was, now in self.moves(name, is_strict))

    def holds(self, claim, name):
        is_strict, urls = bool(claim["strict"]), claim["urls"]
        move = ("allowed", "blocked") if is_loss(claim) else ("blocked", "allowed")
        if not urls:
            closed_side = 1 if is_loss(claim) else 0
            was_or_is_closed = {it[closed_side] for it in self.moves(name, is_strict)} == {"blocked"}
            return was_or_is_closed and (is_loss(claim) or self.move(name, "/zzz", is_strict) == move)
        if urls == "some further URLs":
            return move in self.moves(name, is_strict)
        paths = re.findall(r"/[^ ,]*", urls.replace("the home page", "/"))
        assert paths
        if "all over" in urls:
            paths.append("/zzz")
        under = [path for path in PATHS if path.startswith(tuple(paths))] if "start with" in urls else []
        return all(self.move(name, path, is_strict) == move for path in paths) and all(
            self.move(name, path, is_strict)[1] == move[1] for path in under
        )


def is_loss(claim):
    return claim["verb"] in ("shut out", "now blocked from")


def check_claim(claim, whom, truth):
    """Hold each name and number in the sentence to the naive matcher, and return the crawlers that it is true of."""
    true_of = {name for name in truth.crawlers if truth.holds(claim, name)}
    parts = re.split(", | and ", whom)
    for part in parts:
        if part == "most other crawlers":
            assert "*" in true_of
            assert 2 * len(true_of) > len(crawlers_concerned())
        elif others := re.fullmatch(r"(more than )?(\d+) other (.*)crawlers", part):
            assert int(others[2]) + bool(others[1]) <= len(true_of.difference(parts))
        else:
            assert ("*" if part.lower() == UNNAMED else part) in true_of
    return true_of


@settings(max_examples=400)
@given(
    edits(odd_files, lines) | st.tuples(odd_files, odd_files),
    marks,
    marks,
    st.sampled_from([[], ["/a", "/ab/x", "/b/"]]),
)
@example((["User-agent: *"], ["User-agent: *", "Disllow: /b", "User-agent: Googlebot", "Disallow: /a"]), b"", b"", [])
@example((["User-agent: *", "Disallow: /a"], ["User-agent: *", "Disalow: /a"]), b"", b"", [])
@example((["User-agent: *", "Disalow: /a"], ["User-agent: *", "Disallow: /a"]), b"", b"", [])
def test_a_summary_is_true_and_starts_with_what_search_engines_lose(edit, old_mark, new_mark, own_paths):
    old, new = (mark + "\n".join(side).encode() for mark, side in zip((old_mark, new_mark), edit, strict=True))
    truth = BruteForce(robots(old), robots(new))
    known = KnownUrls(sitemap=[] if len(old) % 2 else PATHS)
    old_file, new_file, budget = robots(old), robots(new), Budget(60)
    changes = find_changes(old_file, new_file, budget=budget)
    summary = build_preview(old_file, new_file, changes, own_paths, budget, known=known).summary
    sentences = summary.removesuffix(".").split(". ")
    engines = [it.token for it in crawlers_for(Purpose.SEARCH)]
    losses, whom = {}, ""
    for sentence in sentences:
        if claim := CLAIM.fullmatch(sentence):
            whom = whom if claim["whom"] in ("It", "They") else claim["whom"]
            true_of = check_claim(claim, whom, truth)
            losses |= {sentence: true_of} if is_loss(claim) and not claim["strict"] else {}
        elif spared := re.fullmatch("(.*) (?:is|are) not affected", sentence):
            assert all(map(truth.is_unaffected, engines if spared[1] == "Search" else spared[1].split(" and ")))
        elif sentence.startswith("No URL opens or closes"):
            assert all(map(truth.is_unaffected, truth.crawlers))
        elif literal := re.fullmatch(
            r"URLs such as (\S*)(?: \(a made-up example\))? change, but only for .*", sentence
        ):
            assert any(len(set(truth.move(name, literal[1], is_strict=True))) == 2 for name in truth.crawlers)
            assert all(was == now for name in truth.crawlers for was, now in truth.moves(name))
        else:
            assert sentence.startswith(("There are more", "The edit also"))
    losers = {name for name in truth.crawlers if ("allowed", "blocked") in truth.moves(name)}
    if worst := next((set(kind) for kind in (MAJORS, engines, truth.crawlers) if losers.intersection(kind)), None):
        # What a search engine may lose as a literal reader comes before another crawler's sure loss.
        first = sentences[not losers.intersection(engines) and sentences[0].endswith("cannot tell)")]
        assert losses.get(first, set()) & worst
    for name in losers.intersection(MAJORS):
        assert any(re.search(rf"{name}[ ,]", sentence) for sentence in losses)
