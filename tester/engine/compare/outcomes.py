"""What an edit comes to: who is shut out, who loses which URLs, and who gains which.

The search lists changes by their deciding lines, so one rule that is added to two groups is two changes. Here a few
examples are put to the matcher for every affected crawler, and those with the same crawlers make one outcome.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto
from heapq import nsmallest

from msgspec import Struct
from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.compare.changes import Change
from tester.engine.compare.paths import RuleChange, RuleChanges, changes_under, crawlers_in, rule_changes
from tester.engine.crawlers.crawler import Crawler, Purpose
from tester.engine.crawlers.names import MAJOR_SEARCH
from tester.engine.errors import TooMuchWork
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.witnesses import ANYTHING, EVERY_PATH, whole_site_block
from tester.engine.readings import Reading

MOST_EXAMPLES = 3

_MAJOR_TOKENS = [crawler.token for crawler in MAJOR_SEARCH]


class Extent(Enum):
    """What an outcome's paths stand for."""

    WHOLE_SITE = auto()
    ALL_OVER = auto()
    """Every URL that no narrower rule decides. The paths are examples."""
    EXAMPLES = auto()
    PREFIXES = auto()
    """Every URL that starts with one of them now has the verdict."""
    EXACT = auto()


class Outcome(Struct, frozen=True):
    after: Verdict
    crawlers: dict[str, Crawler]
    extent: Extent
    paths: list[str]
    """Each changes so for every one of the crawlers."""

    @property
    def is_loss(self) -> bool:
        return self.after is Verdict.BLOCKED

    @property
    def has_search_engine(self) -> bool:
        return any(crawler.purpose is Purpose.SEARCH for crawler in self.crawlers.values())

    @property
    def major_engines(self) -> list[str]:
        tokens = {crawler.token for crawler in self.crawlers.values()}
        return [token for token in _MAJOR_TOKENS if token in tokens]


def find_outcomes(
    old: RobotsFile,
    new: RobotsFile,
    changes: Sequence[Change],
    crawlers: Mapping[str, Crawler],
    budget: Budget,
    *,
    own: Sequence[Change] = (),
    known: Collection[str] = (),
    only: Reading | None = None,
) -> list[Outcome]:
    """Return the outcomes for these crawlers, the worst first. `own` are the changes of the owner's URLs.

    `known` are the examples among the changes that the site is known to have.
    """
    samples = _samples([*own, *changes], {*known, *(change.path for change in own)})
    # Each change is true as it stands, so these serve if there is no time to merge them.
    outcomes = [
        Outcome(alike[0].after, affected, Extent.EXAMPLES, [change.path for change in alike[:MOST_EXAMPLES]])
        for alike in samples
        if (affected := {name: crawlers[name] for name in alike[0].crawlers if name in crawlers})
    ]
    with suppress(TooMuchWork):
        affected = {name: crawlers[name] for name in crawlers_in(changes, crawlers) if name in crawlers}
        outcomes = list(_merged(samples, rule_changes(old, new, affected, budget, only), crawlers, budget))
    return sorted(outcomes, key=_gravity)


def example_order(change: Change, own_paths: Collection[str]) -> tuple[bool, bool, int]:
    """The owner's URLs make the best examples, and then the plain ones of the widest rules."""
    looks_odd = "&" in change.path.partition("?")[0] or "//" in change.path
    return change.path not in own_paths, looks_odd, len(change.pattern)


def _samples(changes: Sequence[Change], own_paths: Collection[str]) -> list[list[Change]]:
    """Return the best few changes for each verdict and list of crawlers, with one to spare if there are more."""
    alike = defaultdict(list)
    for change in changes:
        alike[change.after, *change.crawlers].append(change)
    return [nsmallest(MOST_EXAMPLES + 1, it, key=lambda it: example_order(it, own_paths)) for it in alike.values()]


def _merged(
    samples: list[list[Change]], rules: RuleChanges, crawlers: Mapping[str, Crawler], budget: Budget
) -> Iterator[Outcome]:
    whole: dict[Verdict, set[str]] = defaultdict(set)
    partial: dict[RuleChange, list[str]] = {}
    for change, names in rules.items():
        if after := _whole_site_verdict(change, budget):
            whole[after].update(names)
        else:
            partial[change] = names
    for after, shared in whole.items():
        yield Outcome(after, _in_order(shared, crawlers), Extent.WHOLE_SITE, [])
    sampled = [change for alike in samples for change in alike]
    audiences: dict[tuple[str, Verdict], set[str]] = {(change.path, change.after): set() for change in sampled}
    for found in changes_under(partial, [change.path for change in sampled], budget):
        audiences.get((found.path, found.after), set()).update(found.crawlers)
    examples: dict[tuple[Verdict, frozenset[str]], list[Change]] = defaultdict(list)
    for example in sampled:
        examples[example.after, frozenset(audiences[example.path, example.after])].append(example)
    # An example from a longer list stands for changes that were not tried.
    stand_ins = {change.path for alike in samples if len(alike) > MOST_EXAMPLES for change in alike}
    for (after, audience), alike in examples.items():
        budget.check()
        if audience:
            paths = list(dict.fromkeys(change.path for change in alike))
            outcome = Outcome(after, _in_order(audience, crawlers), Extent.EXAMPLES, paths[:MOST_EXAMPLES])
            followed = [change for change, names in partial.items() if names[0] in audience]
            is_all = len(paths) <= MOST_EXAMPLES and stand_ins.isdisjoint(paths)
            yield replace(outcome, extent=_extent(alike, followed, is_all))


def _in_order(names: Collection[str], crawlers: Mapping[str, Crawler]) -> dict[str, Crawler]:
    return {name: crawler for name, crawler in crawlers.items() if name in names}


def _whole_site_verdict(change: RuleChange, budget: Budget) -> Verdict | None:
    """Return the new verdict if the edit closes the whole site, or opens a closed one but for some exceptions."""
    was_closed, is_closed = (bool(whole_site_block(rules, budget)) for rules in (change.before, change.after))
    if is_closed and not was_closed:
        return Verdict.BLOCKED
    return Verdict.ALLOWED if was_closed and change.after.decide(EVERY_PATH).verdict is Verdict.ALLOWED else None


def _extent(examples: list[Change], rules: list[RuleChange], is_all: bool) -> Extent:
    after = examples[0].after
    if all(it.before.decide(EVERY_PATH).verdict is not after is it.after.decide(EVERY_PATH).verdict for it in rules):
        return Extent.ALL_OVER
    if is_all and all(change.pattern == change.path + "$" for change in examples):
        return Extent.EXACT
    are_plain = is_all and all(change.pattern == change.path for change in examples)
    if are_plain and all(_decides_all_under(change.path, after, it) for change in examples for it in rules):
        return Extent.PREFIXES
    return Extent.EXAMPLES


def _decides_all_under(prefix: str, verdict: Verdict, change: RuleChange) -> bool:
    """Tell whether every URL that starts so now has the verdict: the general one has, and no rule can take one away."""
    spelt = change.reading.normalise_path(prefix)
    winner = change.after.decide(spelt + ANYTHING)
    return winner.verdict is verdict and not any(
        rule.verdict is not verdict
        and rule.rank > winner.rank
        and (rule.pieces[0].startswith(spelt) or spelt.startswith(rule.pieces[0]))
        for rule in change.after.contenders
    )


def _gravity(outcome: Outcome) -> tuple[object, ...]:
    majors = outcome.major_engines
    return (
        not outcome.is_loss,
        not majors,
        not outcome.has_search_engine,
        min(outcome.extent.value, Extent.EXAMPLES.value),
        [token not in majors for token in _MAJOR_TOKENS],
        -len(outcome.crawlers),
    )
