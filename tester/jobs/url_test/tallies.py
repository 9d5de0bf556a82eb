"""A grid summed up: the counts, the lines that block most, and what a draft changes."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from itertools import compress, count

from msgspec import Struct

from tester.engine.matching.patterns import Verdict
from tester.engine.urls import Target
from tester.jobs.url_test.evidence import UrlTest
from tester.jobs.url_test.grid import Grid

_EXAMPLES = 5


class BlockingLine(Struct, frozen=True):
    origin: str
    """Empty where the test used only one file."""
    line: int | None
    rule: str | None
    crawlers: list[str]
    urls: int
    examples: list[str]
    clicks: int | None = None
    """Those of its URLs, if the list has any."""


def counts_by_crawler(grid: Grid) -> list[dict[Verdict, int]]:
    tallies = []
    for column in grid.columns:
        tally = Counter[Verdict]()
        for place, number in Counter(column).items():
            tally[grid.decisions[place].verdict] += number
        tallies.append(dict(sorted(tally.items())))
    return tallies


def urls_with(grid: Grid, *verdicts: Verdict) -> int:
    """Count the URLs that get one of these verdicts for at least one crawler."""
    return len(_rows_with(grid, *verdicts))


def _rows_with(grid: Grid, *verdicts: Verdict) -> set[int]:
    places = {place for place, decision in enumerate(grid.decisions) if decision.verdict in verdicts}
    return set().union(*(_rows_at(places, column) for column in grid.columns if places))


def _rows_at(places: Container[int], column: list[int]) -> Iterator[int]:
    return compress(count(), map(places.__contains__, column))


def live_verdicts(live: Grid) -> list[Verdict | None]:
    """Return the verdict at each place of the grid, or None where no live file was compared."""
    return [None if decision.verdict is Verdict.UNREACHABLE else decision.verdict for decision in live.decisions]


def changes_by_verdict(grid: Grid, live: Grid) -> dict[Verdict, int]:
    """Count the URLs that a draft gives each new verdict, for at least one crawler."""
    after, before = [decision.verdict for decision in grid.decisions], live_verdicts(live)
    changed = {
        (row, after[place])
        for column, live_column in zip(grid.columns, live.columns, strict=True)
        for row, (place, live_place) in enumerate(zip(column, live_column, strict=True))
        if before[live_place] not in (None, after[place])
    }
    return dict(sorted(Counter(verdict for _, verdict in changed).items(), reverse=True))


def blocking_lines(test: UrlTest) -> list[BlockingLine]:
    """Group the blocked URLs by their deciding line, the group with the most clicks first, or else the largest."""
    blocks = {at: decision for at, decision in enumerate(test.grid.decisions) if decision.verdict is Verdict.BLOCKED}
    Key = tuple[str, int | None]
    rows: dict[Key, set[int]] = defaultdict(set)
    crawlers: dict[Key, dict[str, None]] = defaultdict(dict)
    rules, has_several_files = {}, len(test.files) > 1
    for crawler, column in zip(test.crawlers, test.grid.columns, strict=True):
        rows_by_place = defaultdict(list)
        for row in _rows_at(blocks, column):
            rows_by_place[test.targets[row].origin if has_several_files else "", column[row]].append(row)
        for (origin, place), own_rows in rows_by_place.items():
            key = origin, blocks[place].line
            rows[key].update(own_rows)
            crawlers[key][crawler] = None
            rules[key] = blocks[place].rule
    found = []
    for key, own in rows.items():
        examples = [test.targets[at].url for at in by_clicks(sorted(own), test.clicks)[:_EXAMPLES]]
        clicks = _clicks_of(own, test.clicks) if test.clicks else None
        found.append(BlockingLine(*key, rules[key], [*crawlers[key]], len(own), examples, clicks))
    return sorted(found, key=lambda group: (-(group.clicks or 0), -group.urls))


def rows_of(lines: list[BlockingLine], grid: Grid, targets: list[Target]) -> list[list[int]]:
    """Return, for each of these lines, the rows that it blocks."""
    blocks = {at: it.line for at, it in enumerate(grid.decisions) if it.verdict is Verdict.BLOCKED}
    has_several_files = any(line.origin for line in lines)
    rows: dict[tuple[str, int | None], set[int]] = defaultdict(set)
    for column in grid.columns:
        for row in _rows_at(blocks, column):
            rows[targets[row].origin if has_several_files else "", blocks[column[row]]].add(row)
    return [sorted(rows[line.origin, line.line]) for line in lines]


def by_clicks(rows: list[int], clicks: list[int | None]) -> list[int]:
    """Put the most clicked first. Equals keep their order, and rows without a count come last."""
    return sorted(rows, key=lambda row: (clicks[row] is None, -(clicks[row] or 0))) if clicks else rows


def blocked_clicks(test: UrlTest) -> int:
    return _clicks_of(_rows_with(test.grid, Verdict.BLOCKED), test.clicks) if test.clicks else 0


def _clicks_of(rows: set[int], clicks: list[int | None]) -> int:
    return sum(clicks[row] or 0 for row in rows)
