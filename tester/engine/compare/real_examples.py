"""Puts URLs that a site is known to have in place of the examples that the search made up."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice

from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.compare.changes import Change, Changes
from tester.engine.compare.paths import changes_under, crawlers_in, rule_changes
from tester.engine.crawlers.crawler import Crawler
from tester.engine.errors import TooMuchWork
from tester.engine.matching.robots import RobotsFile

_MOST_REPLACED = 30
_MOST_TRIED = 200


def is_made_up(change: Change) -> bool:
    """An example that is just the text of a rule is the owner's own."""
    return change.pattern not in (change.path, change.path + "$")


def with_real_examples(
    old: RobotsFile,
    new: RobotsFile,
    changes: Changes,
    named: Mapping[str, Crawler],
    path_lists: Sequence[Sequence[str]],
    budget: Budget,
) -> tuple[Changes, set[str]]:
    """Return the changes, and those of their examples that are still made up. Earlier lists are tried first."""
    found, real = list(changes.changes), set()
    places = (place for place, change in enumerate(changes.changes) if is_made_up(change))
    with suppress(TooMuchWork):
        for place in islice(places, _MOST_REPLACED if any(path_lists) else 0):
            if path := _real_example(old, new, found[place], named, chain.from_iterable(path_lists), budget):
                found[place] = replace(found[place], path=path)
                real.add(path)
    made_up = {change.path for change in (*found, *changes.strict_changes) if is_made_up(change)}
    return replace(changes, changes=found), made_up - real


def _real_example(
    old: RobotsFile, new: RobotsFile, change: Change, named: Mapping[str, Crawler], paths: Iterable[str], budget: Budget
) -> str | None:
    """Find a path that the same lines change in the same way, for all of the change's crawlers."""
    pieces = sorted(change.pattern.removesuffix("$").split("*"), key=len)
    longest = pieces.pop()
    likely = (path for path in paths if longest in path and all(piece in path for piece in pieces))
    if not (tried := list(islice(likely, _MOST_TRIED))):
        return None
    rules = rule_changes(old, new, crawlers_in([change], named), budget)
    wanted = change.after, change.old_line, change.new_line, len(change.crawlers)
    alike = (
        it.path
        for it in changes_under(rules, tried, budget)
        if (it.after, it.old_line, it.new_line, len(it.crawlers)) == wanted
    )
    return next(alike, None)
