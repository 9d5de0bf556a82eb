"""Files as one-line texts, generated files, and every verdict of a file by brute force."""

import pytest
from hypothesis import strategies as st
from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.checks.injected import knowing_blocks_of
from tester.engine.compare.changes import find_changes
from tester.engine.crawlers.crawler import ANY_OTHER
from tester.engine.editing.keys import propose
from tester.engine.editing.proposal import NoEdit
from tester.engine.editing.rule_plans import Extent
from tester.engine.editing.verdict_change import VerdictChange, Whom, meaning_in_group
from tester.engine.editing.verdicts import change_verdict
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tests.engine import helpers
from tests.engine.reference import paths_over, patterns

ORIGIN = "https://example.com"
PATHS = [*paths_over("ab/", 4), "/index.htm", "/a/index.htm", "/~", "/%7E", "/a%20b"]
CDN = (
    "# BEGIN Cloudflare Managed content | User-agent: * | Allow: / | User-agent: GPTBot | Disallow: / | "
    "# END Cloudflare Managed Content | "
)
NAMES = ["*", "*", "*", "Googlebot", "Yandex", "CCBot", "GPTBot", "other", "__usage_ai-training"]

_rules = st.builds("{}: {}".format, st.sampled_from(["Allow", "Disallow", "Disallow"]), patterns)
_oddities = st.sampled_from(
    [
        *("", "# note", "Crawl-delay: 1", "Sitemap: /s.xml", "Noindex: /a", "Disallow:", "Disallow: /a # why"),
        *("Disalow: /a", "Allow /ab", "Disllow: /b", "useragent: Googlebot", "User-agant: other", "Disallow /"),
        *("Disallow: /%7E", "Disallow: /a b", "Disallow: https://other.test/", "Disallow: /b\u200b", "stray text here"),
        *("User-agent: CCBot/2.0", "Disallow: /a Disallow: /b", "Disallow: /#!/a", "Disallow: /js/"),
    ]
)
_agents = st.sampled_from(NAMES).map("User-agent: {}".format)
_groups = st.builds(
    list.__add__, st.lists(_agents, min_size=1, max_size=2), st.lists(st.one_of(_rules, _rules, _oddities), max_size=5)
)
files = st.lists(_groups, min_size=1, max_size=4).map(lambda groups: [line for group in groups for line in group])


def robots(source):
    """The file as Cloudflare served it, if it has Cloudflare's markers."""
    file = helpers.robots(source)
    return knowing_blocks_of(file, file)


def proposal(key, source, origin=ORIGIN, wish=None):
    if wish:
        _, scope, whom = key.split(":")
        return change_verdict(robots(source), wish, Extent(scope), Whom(whom), Budget(60))[0]
    return propose(key, robots(source), origin, Budget(60))


def block_parameter(file, name, budget):
    change = VerdictChange(ANY_OTHER, f"/?{name}=", Verdict.BLOCKED)
    return change_verdict(file, change, Extent.PARAMETER, Whom.CRAWLER, budget)[0]


def default_meaning(file, wish):
    group = file.read_by(wish.crawler).choose(wish.crawler)[0]
    return meaning_in_group(replace(wish, wanted=wish.verdict_wanted(file)), group)


def edited(key, source, origin=ORIGIN, wish=None):
    """The new file's bytes, or the old one's where there is no edit."""
    try:
        return proposal(key, source, origin, wish).data
    except NoEdit as reason:
        assert reason.code != "unproven"
        return robots(source).data


def one_line(data):
    return data.decode().removesuffix("\n").replace("\n", " | ")


def refusal(key, source, wish=None):
    with pytest.raises(NoEdit) as raised:
        proposal(key, source, wish=wish)
    return raised.value.code


def changes_made(made, source):
    return find_changes(robots(source), RobotsFile(made.data), budget=Budget(60)).changes


def caveats(made):
    return {caveat.code for caveat in made.caveats}


def verdicts(data, crawler, reading=None, paths=PATHS):
    reading = reading or crawler.reading_used
    rules = RobotsFile(data).read_as(reading).rules_for(crawler)
    return [rules.decide_once(reading.normalise_path(path)).verdict for path in paths]
