"""The changes that an edit makes for all crawlers, with those that fare alike folded together."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache

from msgspec import Struct, field
from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.compare.flips import Flip, FlipsByLines, FlipSearch, Move, StrictFlipSearch
from tester.engine.compare.involved import InvolvedRules, changed_values
from tester.engine.compare.other_lines import LineChange, find_line_changes
from tester.engine.crawlers.crawler import Crawler
from tester.engine.crawlers.names import crawler_named
from tester.engine.errors import TooMuchWork
from tester.engine.matching.groups import FileView
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile, crawlers_concerned
from tester.engine.matching.ruleset import RuleSet
from tester.engine.matching.witnesses import as_pattern
from tester.engine.readings import GOOGLE, Reading
from tester.engine.syntax.escapes import STRAY_PERCENT

# Entries, and crawler names summed over all entries. These bound the memory and the size of the answer.
MAX_CHANGES = 20_000
MAX_MENTIONS = 1_500_000


class Change(Struct):
    crawlers: list[str]
    path: str
    """An example that the matcher has confirmed for each of the crawlers."""
    before: Verdict
    after: Verdict
    old_line: int | None
    new_line: int | None
    pattern: str
    """The family of URLs that the example stands for. Other lines may still decide some of them."""


class Changes(Struct, frozen=True):
    complete: bool
    changes: list[Change]
    """Changes of verdict, for each crawler under its own reading."""
    strict_changes: list[Change]
    """Changes for a literal reader of RFC 9309 alone."""
    line_changes: list[LineChange] = field(default_factory=list)

    @property
    def possible_changes(self) -> list[Change]:
        """The strict changes, for just the crawlers that could be literal readers, as their reading is not known."""
        names = {name for change in self.strict_changes for name in change.crawlers}
        unknown = {name for name in names if not crawler_named(name).reading}
        return [
            replace(change, crawlers=crawlers)
            for change in self.strict_changes
            if (crawlers := [name for name in change.crawlers if name in unknown])
        ]

    @property
    def is_empty(self) -> bool:
        """It is proved that no verdict changes, under any reading that was searched."""
        return self.complete and not (self.changes or self.strict_changes)


class _Entries:
    def __init__(self) -> None:
        self._by_move: dict[Move, list[Change]] = defaultdict(list)
        self._mentions = 0

    def add(self, flip: Flip, search: FlipSearch, names: list[str]) -> None:
        self._mentions += len(names)
        if len(self._by_move) >= MAX_CHANGES or self._mentions > MAX_MENTIONS:
            raise TooMuchWork
        move = flip.move
        for entry in self._by_move[move]:
            if entry.path == flip.example or search.move_of(entry.path) == move:
                entry.crawlers += names
                return
        lines = move.old_line or None, move.new_line or None
        self._by_move[move].append(
            Change([*names], flip.example, move.before, move.after, *lines, as_pattern(flip.form))
        )

    def in_line_order(self) -> list[Change]:
        entries = [entry for entries in self._by_move.values() for entry in entries]
        return sorted(
            entries, key=lambda entry: (entry.after is not Verdict.BLOCKED, entry.new_line or 0, entry.old_line or 0)
        )


def find_changes(
    old: RobotsFile,
    new: RobotsFile,
    crawlers: Mapping[str, Crawler] | None = None,
    *,
    budget: Budget,
    reading: Reading | None = None,
) -> Changes:
    """Find the verdicts that differ between two files.

    Without `crawlers`, search for all known ones, each name in either file, and `*` for any other.  With `reading`,
    judge every crawler by that one reading alone.
    """
    searched = crawlers or crawlers_concerned(old, new)
    own, strict = _Entries(), _Entries()
    earlier: FlipsByLines = {}
    complete = True
    try:
        for search, names in searches(old, new, searched, budget, reading):
            entries = strict if isinstance(search, StrictFlipSearch) else own
            for flip in search.flips(earlier=earlier):
                entries.add(flip, search, names)
            complete &= search.complete
    except TooMuchWork:
        complete = False
    chains = {key for crawler in crawlers.values() for _, key in crawler.lookup_names} if crawlers else None
    found = Changes(complete, own.in_line_order(), strict.in_line_order(), find_line_changes(old, new, chains))
    if found.changes or found.strict_changes:
        places = {name: at for at, name in enumerate(crawlers or crawlers_concerned(old, new, include_cut_names=False))}
        # Cut names are searched, but named only where no real name fares the same. Most entries have the same names.
        in_order = cache(lambda *names: sorted(places.keys() & names, key=places.__getitem__) or list(names))
        for entry in found.changes + found.strict_changes:
            entry.crawlers = in_order(*entry.crawlers).copy()
    return found


def affected_crawlers(
    old: RobotsFile, new: RobotsFile, crawlers: Mapping[str, Crawler], budget: Budget, reading: Reading | None = None
) -> list[str] | None:
    """Return those for which some verdict changes, or None if that cannot be settled. No change is listed."""
    affected = set()
    for search, names in searches(old, new, crawlers, budget, reading, with_strict=False):
        if next(search.flips(), None):
            affected.update(names)
        elif not search.complete:
            return None
    return [name for name in crawlers if name in affected]


def searches(
    old: RobotsFile,
    new: RobotsFile,
    crawlers: Mapping[str, Crawler],
    budget: Budget,
    only: Reading | None = None,
    *,
    with_strict: bool = True,
) -> Iterator[tuple[FlipSearch, list[str]]]:
    """Yield each search that the crawlers need, with the names of those that it is for."""
    for names in _classes(old, new, crawlers, only):
        budget.check()
        # A literal reader stands in for doubt about Google's reading. Where another reading is known, there is none.
        in_doubt = [name for name in names if crawlers[name].reading_used is GOOGLE] if with_strict and not only else []
        crawler = crawlers[(in_doubt or names)[0]]
        reading = only or crawler.reading_used
        views, strict_views = (old.read_as(reading), new.read_as(reading)), (old.strict, new.strict)
        changed = set().union(*changed_values(*views, crawler))
        strict_changed: set[bytes] = set()
        if in_doubt:
            strict_changed = changed if strict_views == views else set().union(*changed_values(*strict_views, crawler))
        if not (changed or strict_changed):
            continue
        involved = cache(InvolvedRules(crawler, changed | strict_changed).in_view)
        search = FlipSearch(involved(views[0]), involved(views[1]), reading, budget)
        if changed:
            yield search, names
        if strict_changed:
            strict = involved(old.strict), involved(new.strict)
            if not all(map(_flips_alike, strict, (search.old, search.new))):
                yield StrictFlipSearch(*strict, search), in_doubt


def _flips_alike(strict: RuleSet, google: RuleSet) -> bool:
    """Tell whether a literal reader decides every URL as Google does.

    With a stray percent sign it may not, since even the same rule then matches URLs that only a literal reader decodes
    to it.
    """
    return strict.decides_like(google) and not STRAY_PERCENT.search("\n".join([rule.pattern for rule in strict.rules]))


def _classes(
    old: RobotsFile, new: RobotsFile, crawlers: Mapping[str, Crawler], only: Reading | None
) -> list[list[str]]:
    """Group the crawlers that can share one search.

    They have the same groups before and the same groups after. Readings that share a view take its rules alike, but
    for a literal reader: see `_flips_alike`.
    """
    classes = defaultdict(list)
    views: dict[Reading, list[FileView]] = {}
    for name, crawler in crawlers.items():
        reading = only or crawler.reading_used
        if reading not in views:
            views[reading] = list(dict.fromkeys([old.read_as(reading), new.read_as(reading), old.strict, new.strict]))
        groups = [view.choose(crawler)[1] for view in views[reading]]
        may_lack_preference = crawler.states_preference and not all(groups)
        classes[reading.normalises_rule_escapes, may_lack_preference, *views[reading], *groups].append(name)
    return list(classes.values())
