"""The two files as a line diff."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain
from typing import Literal, NamedTuple

from msgspec import Struct

from tester.engine.matching.robots import RobotsFile
from tester.engine.syntax.parser import content_of

_CONTEXT = 3
_MAX_UNREAD_ROWS = 10_000
_LIKENESS_OF_A_REWRITE = 0.8
_LIKENESS_OF_A_LONE_REWRITE = 0.5
_MAX_CELLS = 2_500_000_000  # about half a second; past it the changed stretch is shown as replaced
_MAX_CELLS_OF_A_HUNK = 1_000_000


DiffKind = Literal["same", "removed", "added", "gap"]
_Run = tuple[int, int, int]
"""Lines that both files have: how many precede them in the old file and in the new, and how many they are."""


class DiffLine(NamedTuple):
    kind: DiffKind
    old_line: int | None
    new_line: int | None
    text: bytes


class ChangedLines(Struct, frozen=True):
    rows: list[DiffLine]
    """The changed lines, with a little context. Far into a huge diff, only the lines that crawlers read."""
    count: int
    """How many lines are removed or added in all."""
    removed: set[int]
    added: set[int]
    rewritten_as: dict[int, int]
    """For each removed line that an added line takes the place of, that line."""
    rewrites: set[int]
    """The added lines that take the place of a removed one."""
    runs: list[_Run]

    def new_number(self, old_line: int) -> int:
        """Return where a line of the old file is now. For a removed line, that is where its hunk begins."""
        old_start, new_start, size = self.runs[bisect_left(self.runs, (old_line,)) - 1]
        return new_start + min(old_line - old_start, size + 1)


def changed_lines(old_file: RobotsFile, new_file: RobotsFile) -> ChangedLines:
    old, new = old_file.all_lines, new_file.all_lines
    runs = _common_runs(old, new)
    rows: list[DiffLine] = []
    rewritten_as: dict[int, int] = {}
    old_at = new_at = 0
    for run in (*runs, (len(old), len(new), 0)):
        old_start, new_start, size = run
        room = max(_MAX_UNREAD_ROWS - len(rows), 0)
        gone, come = _hunk(old_file, old_at, old_start, room), _hunk(new_file, new_at, new_start, room)
        rows += [DiffLine("removed", line, None, text) for line, text in gone.items()]
        rows += [DiffLine("added", None, line, text) for line, text in come.items()]
        rows += _context(old, new, run)
        rewritten_as |= _rewrites(gone, come) if gone and come else {}
        old_at, new_at = old_start + size, new_start + size
    return ChangedLines(
        rows=rows,
        count=len(old) + len(new) - 2 * sum(size for _, _, size in runs),
        removed={row.old_line for row in rows if row.old_line and not row.new_line},
        added={row.new_line for row in rows if row.new_line and not row.old_line},
        rewritten_as=rewritten_as,
        rewrites=set(rewritten_as.values()),
        runs=[(0, 0, 0), *runs],
    )


def _hunk(robots: RobotsFile, start: int, end: int, room: int) -> dict[int, bytes]:
    """Return changed lines by their number. Two million blank lines must not become as many rows."""
    lines, end_of_room = robots.all_lines, min(start + room, end)
    read = range(end_of_room, min(end, len(robots.parsed.lines)))
    return {at + 1: lines[at] for at in chain(range(start, end_of_room), (at for at in read if content_of(lines[at])))}


def _context(old: list[bytes], new: list[bytes], run: _Run) -> Iterator[DiffLine]:
    old_start, new_start, size = run
    lead = _CONTEXT if old_start or new_start else 0
    trail = _CONTEXT if old_start + size < len(old) or new_start + size < len(new) else 0
    for offset in range(size) if size <= lead + trail + 1 else [*range(lead), None, *range(size - trail, size)]:
        if offset is None:
            yield DiffLine("gap", None, None, b"")
        else:
            yield DiffLine("same", old_start + offset + 1, new_start + offset + 1, old[old_start + offset])


def _rewrites(gone: dict[int, bytes], come: dict[int, bytes]) -> dict[int, int]:
    """Pair the lines of one hunk in order, where one is plainly the other after an edit."""
    from rapidfuzz.distance import Indel

    before, after = ({at: it for at, text in side.items() if (it := content_of(text))} for side in (gone, come))
    if len(before) != len(after):
        return {}
    likeness = _LIKENESS_OF_A_LONE_REWRITE if len(before) == 1 else _LIKENESS_OF_A_REWRITE
    return {
        old_line: new_line
        for (old_line, was), (new_line, now) in zip(before.items(), after.items(), strict=True)
        if Indel.normalized_similarity(was, now) >= likeness
    }


def _common_runs(old: list[bytes], new: list[bytes]) -> list[_Run]:
    from rapidfuzz.distance import Indel, Levenshtein, Postfix, Prefix  # slow to import

    numbers: dict[bytes, int] = {}
    before, after = ([numbers.setdefault(line, len(numbers)) for line in lines] for lines in (old, new))
    head = Prefix.similarity(before, after)
    tail = Postfix.similarity(before[head:], after[head:])
    if (len(old) - head - tail) * (len(new) - head - tail) > _MAX_CELLS:
        return [(0, 0, head), (len(old) - tail, len(new) - tail, tail)]
    blocks = Levenshtein.editops(before, after, score_hint=32).as_matching_blocks()
    runs: list[_Run] = []
    old_at = new_at = 0
    for block in blocks:
        # Levenshtein is quick on long files, but may replace a line that it could keep. Indel never does.
        if 1 < (block.a - old_at) * (block.b - new_at) <= _MAX_CELLS_OF_A_HUNK:
            kept = Indel.editops(before[old_at : block.a], after[new_at : block.b]).as_matching_blocks()
            runs += ((old_at + it.a, new_at + it.b, it.size) for it in kept)
        runs.append((block.a, block.b, block.size))
        old_at, new_at = block.a + block.size, block.b + block.size
    return [run for run in runs if run[2]]
