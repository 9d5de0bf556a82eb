"""Added rules that change no verdict. Some are needless, and others keep a URL from what the rest of the edit does."""

from collections.abc import Collection, Iterator

from tester.engine.budget import Budget
from tester.engine.compare.changes import searches
from tester.engine.compare.diff import ChangedLines
from tester.engine.compare.flips import Flip, StrictFlipSearch
from tester.engine.errors import TooMuchWork
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile, crawlers_concerned
from tester.engine.phrases import shortened
from tester.engine.syntax.edits import apply_edits, replace_line
from tester.engine.syntax.parser import RULE_FIELDS

_NEEDLESS = "Changes nothing for crawlers."


def notes_on_quiet_rules(
    old: RobotsFile, new: RobotsFile, lines: Collection[int], changed: ChangedLines, budget: Budget
) -> Iterator[tuple[int, str]]:
    """Yield what each rule on these lines is for. One that is not proved to be needless is never called so."""
    removed = {(it.field, it.value) for it in old.parsed.records if it.line in changed.removed}
    lengths = sorted({len(value) for _, value in removed if value})
    to_try = []
    for record in new.parsed.records:
        if record.line in lines and record.field in RULE_FIELDS:
            starts = (record.value[:length] for length in lengths if length < len(record.value))
            if any((record.field, start) in removed for start in starts):
                yield record.line, "Keeps this part of a removed rule."
            elif not record.value or (record.field, record.value) in removed:
                yield record.line, _NEEDLESS
            else:
                to_try.append(record.line)
    if to_try:
        yield from _by_leaving_out(new, to_try, budget)


def _by_leaving_out(new: RobotsFile, lines: list[int], budget: Budget) -> Iterator[tuple[int, str]]:
    # An empty rule in its place keeps the groups and the line numbers as they are.
    without = new.with_data(apply_edits(new.data, [replace_line(line, b"Allow:") for line in lines]))
    unexplained, complete = set(lines), True
    kept: dict[int, Flip] = {}
    try:
        for search, _ in searches(without, new, crawlers_concerned(new), budget):
            # One URL explains a line. That of a literal reader serves only until a crawler's own reading gives one.
            for flip in search.flips(lambda move: move.new_line in unexplained):
                if isinstance(search, StrictFlipSearch):
                    kept.setdefault(flip.move.new_line, flip)
                else:
                    kept[flip.move.new_line] = flip
                    unexplained.remove(flip.move.new_line)
            complete &= search.complete
            if not unexplained:
                break
    except TooMuchWork:
        complete = False
    for line in lines:
        if line in kept:
            yield line, _keeping_note(kept[line])
        elif complete:
            yield line, _NEEDLESS


def _keeping_note(flip: Flip) -> str:
    state, threat = ("blocked", "open") if flip.move.after is Verdict.BLOCKED else ("open", "block")
    rival = f", which line {flip.move.old_line} would {threat}" if flip.move.old_line else ""
    return f"Keeps {shortened(flip.example)} {state}{rival}."
