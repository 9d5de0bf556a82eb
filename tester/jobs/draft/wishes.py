"""From a wish for a verdict, or from a failing test, to the edits that would meet it."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import PURPOSES
from tester.engine.crawlers.names import find_crawler, name_crawlers
from tester.engine.crawlers.table import CRAWLERS
from tester.engine.editing.proposal import Proposal
from tester.engine.editing.purposes import purpose_noun
from tester.engine.editing.rule_plans import Extent, folder_of, parameter_as_written, parameters_of, up_to_query
from tester.engine.editing.verdict_change import VerdictChange, Whom, audiences_for, extents_for, meaning_in_group
from tester.engine.editing.verdicts import change_verdict
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.phrases import shortened
from tester.engine.urls import normalise
from tester.jobs.draft.request import VerdictWish
from tester.jobs.expectations import DEFAULT_CRAWLERS, JudgedTest, crawlers_named

_MOST_PARAMETERS = 8
# A parameter as it stands in a query or a rule, or its name alone. A bare word with a dot is a domain or a file.
_PARAMETER = re.compile(
    r"(?:(?:/?\*)?[?&](?:\*&?)?(?P<marked>[^\s=&?#*$/]+)|(?P<assigned>\w[\w.%\[\]-]*)(?==)|(?P<bare>\w[\w\[\]-]*))"
    r"(?:=[^\s&#*$]*\*?)?"
)


class Meanings(Struct, frozen=True):
    """The scopes and audiences that a wish could have, each as its form value and label.

    `wish` holds the ones that are chosen.
    """

    wish: VerdictWish
    scopes: dict[str, str]
    audiences: dict[str, str]

    @property
    def opens_one_page_of_folder(self) -> bool:
        wish = self.wish
        return (wish.wanted, wish.scope) == (Verdict.ALLOWED, Extent.URL) and normalise(wish.url).path.endswith("/")


def wish_of(test: JudgedTest, chosen: Sequence[str]) -> VerdictWish:
    """Return the wish that would make a failing test pass. `chosen` are the crawlers of the tests that name none."""
    missed = [name for outcome in test.misses for name in outcome.crawlers]
    purposes = {find_crawler(name).purpose for name in missed}
    whom = ""
    if len(purposes) == 1 and purposes <= set(test.crawlers):
        whom = Whom.PURPOSE
    elif test.expected is Verdict.BLOCKED and test.crawlers != tuple(chosen):
        # Whoever names a crawler to be kept out does not mean to lose the others.
        whom = Whom.CRAWLER
    return VerdictWish(test.url, missed, test.expected, Extent.URL if test.expected is Verdict.ALLOWED else "", whom)


def parameter_url(typed: str) -> str | None:
    """Return a URL with the query parameter that is meant by `sort`, `sort=`, `?sort=`, `/*?sort=` or `?print`."""
    found = _PARAMETER.fullmatch(typed.strip())
    if not found or found[0].lower() == "localhost":
        return None
    equals = "" if found["marked"] and "=" not in typed else "="
    return normalise(f"/?{found['marked'] or found['assigned'] or found['bare']}{equals}").path


def wish_for(url: str, names: Sequence[str], wanted: Verdict | None) -> VerdictWish:
    """Return the wish that the user typed. `names` are crawlers or one purpose. Without any, everyone is meant."""
    if not names:
        whom = Whom.EVERYONE
    elif len(names) == 1 and names[0] in PURPOSES:
        whom = Whom.PURPOSE
    else:
        whom = Whom.CRAWLER
    crawlers = crawlers_named(tuple(names) or DEFAULT_CRAWLERS)
    scope = ""
    if with_parameter := parameter_url(url):
        url, scope = with_parameter, f"{Extent.PARAMETER}:{parameters_of(with_parameter)[0]}"
    return VerdictWish(url, [crawler.token for crawler in crawlers], wanted, scope, whom)


def meanings_of(asked: VerdictWish, robots: RobotsFile) -> Meanings:
    groups = [robots.read_by(crawler).choose(crawler)[0] for crawler in map(find_crawler, asked.crawlers)]
    return meanings_in_groups(replace(asked, wanted=_verdict_change(asked).verdict_wanted(robots)), groups)


def meanings_in_groups(asked: VerdictWish, groups: Sequence[str | None]) -> Meanings:
    """Fill in what the wish leaves open with what a careful owner would mean. Each crawler follows one of `groups`."""
    wish = _verdict_change(asked)
    scopes = dict(_scope_labels(wish))
    audiences = {
        Whom.CRAWLER: _crawlers_label(asked.crawlers),
        Whom.PURPOSE: f"All {purpose_noun(wish.crawler.purpose)}",
        Whom.EVERYONE: "Everyone",
    }
    likeliest = [
        meaning_in_group(VerdictChange(crawler, wish.path, wish.wanted), group)
        for crawler, group in zip((wish.crawler, *wish.others), groups, strict=True)
    ]
    scope, whom = max(likeliest, key=lambda meaning: meaning[1] is Whom.EVERYONE)
    meant = replace(
        asked,
        scope=asked.scope if asked.scope in scopes else scope,
        whom=asked.whom if asked.whom in audiences_for(wish) else whom,
    )
    return Meanings(
        meant,
        scopes,
        {whom.value: audiences[whom] for whom in audiences_for(wish)},
    )


def _scope_labels(wish: VerdictChange) -> Iterator[tuple[str, str]]:
    """Yield each form value with its label. A parameter's value is `parameter:NAME`."""
    labels = {
        Extent.URL: "Only the home page" if wish.path == "/" else f"Only {shortened(wish.path)}",
        Extent.QUERY: f"Every URL that starts with {shortened(up_to_query(wish.path))}",
        Extent.FOLDER: f"The folder {shortened(folder_of(wish.path))}",
        Extent.SITE: "The whole site",
    }
    for extent in extents_for(wish):
        if extent is Extent.PARAMETER:
            for name in parameters_of(wish.path)[:_MOST_PARAMETERS]:
                written = shortened(parameter_as_written(name, wish.path))
                yield f"{extent}:{name}", f"Every URL with the parameter {written}, on any page"
        else:
            yield extent.value, labels[extent]


def _crawlers_label(names: Sequence[str]) -> str:
    meant = {name.lower() for name in names} - {"*"}
    has_followers = any(name.lower() in meant for crawler in CRAWLERS for name in crawler.fallbacks)
    named = name_crawlers(names)
    return f"{named}, and crawlers that follow its rules" if has_followers else f"Only {named}"


def ways_to_meet(asked: VerdictWish, robots: RobotsFile, budget: Budget, kept: Sequence[str] = ()) -> list[Proposal]:
    """Return the edits that meet the wish for all its crawlers, the most careful first."""
    meant = meanings_of(asked, robots).wish
    change = replace(_verdict_change(meant), kept=tuple(kept))
    return change_verdict(robots, change, Extent(meant.scope.partition(":")[0]), Whom(meant.whom), budget)


def _verdict_change(asked: VerdictWish) -> VerdictChange:
    first, *others = map(find_crawler, asked.crawlers)
    return VerdictChange(first, normalise(asked.url).path, asked.wanted, tuple(others), asked.scope.partition(":")[2])
