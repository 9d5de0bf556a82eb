"""The diff of an edit, with what each changed line does beside it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from msgspec import Struct

from tester.engine.budget import Budget
from tester.engine.compare.blame import Blame, RowKey
from tester.engine.compare.changes import Change, Changes
from tester.engine.compare.dangers import find_dangers
from tester.engine.compare.diff import DiffKind, DiffLine, changed_lines
from tester.engine.compare.known_urls import KnownUrls
from tester.engine.compare.other_lines import LineChange
from tester.engine.compare.outcomes import MOST_EXAMPLES, example_order
from tester.engine.compare.paths import changes_of_paths
from tester.engine.compare.phrases import MOST_NAMED, crawlers_phrase, urls_phrase
from tester.engine.compare.quiet_rules import notes_on_quiet_rules
from tester.engine.compare.real_examples import with_real_examples
from tester.engine.compare.summary import summarise
from tester.engine.crawlers.crawler import Crawler
from tester.engine.errors import TooMuchWork
from tester.engine.findings import Finding
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile, crawlers_concerned
from tester.engine.phrases import listed
from tester.engine.syntax.parser import as_text, utf16_codec

MAX_ROWS = 400
_MAX_LINE_SHOWN = 1_000
_SHORT_ROWS = 12
_SHORT_CHARACTERS = 1_000
_SUMMARY_SECONDS = 1.0
_NOTES_SECONDS = 1.0
_EXAMPLES_SECONDS = 0.5
_VERBS = {Verdict.BLOCKED: "blocks", Verdict.ALLOWED: "opens", Verdict.NO_PREFERENCE: "drops the preference for"}


class Audience(Struct, frozen=True):
    """A list of crawlers that effects share, so that it is spelt out only once."""

    label: str
    crawlers: list[str]

    @property
    def is_abridged(self) -> bool:
        """The label does not name them all."""
        return len(self.crawlers) > MOST_NAMED


class Effect(Struct, frozen=True):
    after: Verdict
    urls: str
    """Which URLs change, as in "URLs that start with /cart/"."""
    examples: list[str]
    """Paths that change for every crawler of the audience. The owner's own come first."""
    own_count: int
    """How many of the owner's own URLs change so."""
    audience: int
    """A place in the preview's audiences."""
    is_strict: bool
    """Only a literal reader of RFC 9309 sees it."""

    @property
    def verb(self) -> str:
        return _VERBS[self.after]


class PreviewRow(Struct, frozen=True):
    kind: DiffKind
    old_line: int | None
    new_line: int | None
    text: str
    effects: list[Effect] = []
    notes: list[str] = []
    """What the line does apart from verdicts, or that it changes none."""
    dangers: list[str] = []
    """The codes of the dangers that this line causes."""


class Preview(Struct, frozen=True):
    summary: str
    dangers: list[Finding]
    rows: list[PreviewRow]
    rows_left_out: int
    """How many changed lines are not among the rows."""
    audiences: list[Audience]

    def list_number(self, place: int) -> int:
        """Only an abridged audience is spelt out as a list, so only those are numbered."""
        return sum(audience.is_abridged for audience in self.audiences[: place + 1])

    def title_of(self, danger_code: str) -> str:
        return next(danger.title for danger in self.dangers if danger.code == danger_code)

    @property
    def is_short(self) -> bool:
        return len(self.rows) <= _SHORT_ROWS and sum(len(row.text) for row in self.rows) <= _SHORT_CHARACTERS

    @property
    def has_changed_lines(self) -> bool:
        return any(row.kind in ("added", "removed") for row in self.rows)


def build_preview(
    old: RobotsFile,
    new: RobotsFile,
    changes: Changes,
    own_paths: Sequence[str],
    budget: Budget,
    *,
    crawlers: Mapping[str, Crawler] | None = None,
    dangers: list[Finding] | None = None,
    known: KnownUrls | None = None,
) -> Preview:
    """Lay the changes out beside the lines of the diff that cause them.

    `crawlers` are those that the search was narrowed to. `dangers` are looked for unless they are given.
    `known` URLs only serve as examples, and are not counted among the owner's.
    """
    named = crawlers or crawlers_concerned(old, new, include_cut_names=False)
    changed = changed_lines(old, new)
    if dangers is None:
        dangers = find_dangers(old, new, named, changes, own_paths, budget, changed)
    own: list[Change] = []
    # The made-up examples stand without the owner's.
    with suppress(TooMuchWork):
        own = changes_of_paths(old, new, changes, named, own_paths, budget)
    real_paths = [[change.path for change in own], *(known.path_lists if known else ())]
    changes, made_up = with_real_examples(old, new, changes, named, real_paths, budget.share(_EXAMPLES_SECONDS))
    blame = Blame(old, new, changed, named)
    caused: dict[tuple[RowKey, Verdict, bool], list[Change]] = defaultdict(list)
    for is_strict, found in ((False, [*own, *changes.changes]), (True, changes.possible_changes)):
        for change in found:
            for key, part in blame.causes(change, is_strict):
                caused[key, change.after, is_strict].append(part)
    codes: dict[RowKey, list[str]] = defaultdict(list)
    for danger in dangers:
        for line in danger.lines:
            codes[None, line].append(danger.code)
    rows = _shown_rows(changed.rows, {*(key for key, _, _ in caused), *codes})
    # Only the rows that are shown are put into words.
    effects: dict[RowKey, list[Effect]] = {(row.old_line, row.new_line): [] for row in rows}
    own_examples, audiences = {change.path for change in own}, _Audiences()
    made_up -= own_examples
    for (key, _, is_strict), alike in caused.items():
        if key in effects:
            effects[key] += _fold(alike, own_examples, made_up, audiences, is_strict)
    notes = _notes(old, new, changes, blame, effects, budget)
    return Preview(
        summarise(old, new, changes, budget.share(_SUMMARY_SECONDS), own=own, made_up=made_up, crawlers=crawlers),
        dangers,
        [
            PreviewRow(
                *row[:3], _shown_text(row, old if row.new_line is None else new), effects[key], notes[key], codes[key]
            )
            for row in rows
            for key in [(row.old_line, row.new_line)]
        ],
        changed.count - sum(row.kind in ("added", "removed") for row in rows),
        audiences.in_order,
    )


class _Audiences:
    def __init__(self) -> None:
        self._places: dict[frozenset[str], int] = {}
        self.in_order: list[Audience] = []

    def place_of(self, names: list[str]) -> int:
        place = self._places.setdefault(frozenset(names), len(self.in_order))
        if place == len(self.in_order):
            self.in_order.append(Audience(crawlers_phrase(names), names))
        return place


def _fold(
    changes: list[Change], own_paths: set[str], made_up: set[str], audiences: _Audiences, is_strict: bool
) -> Iterator[Effect]:
    """Fold what one line does into as few effects as keep every example true of every crawler named beside it."""
    by_audience: dict[frozenset[str], list[Change]] = defaultdict(list)
    for change in changes:
        by_audience[frozenset(change.crawlers)].append(change)
    covered: set[str] = set()
    crawlers: dict[tuple[str, tuple[str, ...], int], list[str]] = defaultdict(list)
    for audience in sorted(by_audience, key=len, reverse=True):
        names = [name for name in by_audience[audience][0].crawlers if name not in covered]
        if not names:
            continue
        covered.update(names)
        shown = [change for wider, alike in by_audience.items() if wider.issuperset(names) for change in alike]
        shown.sort(key=lambda change: example_order(change, own_paths))
        paths = list(dict.fromkeys(change.path for change in shown))
        own_count = sum(path in own_paths for path in paths)
        examples = tuple(paths[: min(own_count or MOST_EXAMPLES, MOST_EXAMPLES)])
        crawlers[urls_phrase(shown, made_up, len(examples)), examples, own_count] += names
    after = changes[0].after
    for (urls, examples, own_count), names in crawlers.items():
        yield Effect(after, urls, list(examples), own_count, audiences.place_of(names), is_strict)


def _notes(
    old: RobotsFile,
    new: RobotsFile,
    changes: Changes,
    blame: Blame,
    effects: Mapping[RowKey, list[Effect]],
    budget: Budget,
) -> dict[RowKey, list[str]]:
    notes = defaultdict(list)
    for change in changes.line_changes:
        notes[blame.cause_of_line(change.old_line, change.new_line)].append(_line_note(change))
    if changes.complete:
        deciding = {change.new_line for change in (*changes.changes, *changes.strict_changes)}
        quiet = {line for (was, line), own in effects.items() if line and not (was or own or line in deciding)}
        for line, note in notes_on_quiet_rules(old, new, quiet, blame.changed, budget.share(_NOTES_SECONDS)):
            notes[None, line].append(note)
    return notes


def _line_note(change: LineChange) -> str:
    if change.field == "Sitemap":
        return f"Crawlers are {'no longer' if change.is_lost else 'now'} told of the sitemap {change.value}."
    whom = f" for {listed(change.agents, 3)}" if change.agents else ""
    return f"{change.field}: {change.value} {'no longer' if change.is_lost else 'now'} stands{whom}."


def _shown_text(row: DiffLine, robots: RobotsFile) -> str:
    """Every second byte of a UTF-16 file is zero, which would hide its words."""
    text = row.text[:_MAX_LINE_SHOWN]
    return as_text(text.replace(b"\0", b"") if utf16_codec(robots.data) else text)


def _shown_rows(rows: list[DiffLine], notable: set[RowKey]) -> list[DiffLine]:
    """Of a long diff, keep the start and then only the lines that have something beside them."""
    later = [row for row in rows[MAX_ROWS:] if (row.old_line, row.new_line) in notable][:MAX_ROWS]
    return rows[:MAX_ROWS] + later
