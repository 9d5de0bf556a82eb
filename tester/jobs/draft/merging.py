"""Carries a change of the live file into a draft, if both edits then still do what they did alone."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from tester.engine.budget import Budget
from tester.engine.compare.diff import changed_lines
from tester.engine.crawlers.crawler import Crawler
from tester.engine.crawlers.names import name_crawlers
from tester.engine.editing.gate import Unproven, find_disagreement
from tester.engine.errors import TooLarge, TooMuchWork
from tester.engine.matching.groups import FileView
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.witnesses import whole_site_block
from tester.engine.phrases import quoted, shortened
from tester.engine.readings import READINGS, Reading
from tester.engine.syntax.edits import Edit, apply_edits, replace_line
from tester.engine.syntax.parser import RULE_FIELDS, Field, utf16_codec
from tester.jobs.draft.request import check_draft_size

_NO_GROUP = frozenset({""})

_Lines = tuple[bytes, ...]


class NoMerge(Exception):
    """Its message tells the owner why."""


class _Hunk(NamedTuple):
    """The lines that take the place of `base.all_lines[start:end]`."""

    start: int
    end: int
    lines: _Lines

    @property
    def growth(self) -> int:
        return len(self.lines) - (self.end - self.start)


def merge(base: RobotsFile, draft: RobotsFile, live: RobotsFile, budget: Budget) -> RobotsFile:
    """Return the draft with the changes from `base` to `live`, or raise NoMerge."""
    if any(utf16_codec(robots.data) for robots in (base, draft, live)):
        raise NoMerge("One of the files is saved as UTF-16.")
    mine, in_live = list(_hunks(base, draft)), list(_hunks(base, live))
    shared = set(mine)
    theirs = [hunk for hunk in in_live if hunk not in shared]
    objections = []
    try:
        # Both files are judged as they were meant, so that a slip which the draft corrects is no obstacle.
        corrections = dict(_corrections(base, draft, mine, budget))
        meant_base, meant_live = _corrected(base, corrections), _corrected(live, _moved(corrections, in_live))
        # Where both added lines at one place, the order decides which group a rule falls into.
        for mine_first in (False, True):
            edits = _edits(base, mine, theirs, mine_first, budget)
            merged = draft.with_data(check_draft_size(apply_edits(draft.data, edits)))
            if objection := _regrouping(meant_base, draft, meant_live, merged, budget):
                objections.append(objection)
            elif objection := _lost_effect(meant_base, draft, meant_live, merged, budget):
                objections.insert(0, objection)  # The order that keeps the groups has the real obstacle.
            else:
                return merged
    except (TooMuchWork, Unproven):
        raise NoMerge("The files are too complex to prove that both edits would keep their effect.") from None
    except TooLarge:
        raise NoMerge("The merged file would be too large for the editor.") from None
    raise NoMerge(objections[0])


def _hunks(base: RobotsFile, edited: RobotsFile) -> Iterator[_Hunk]:
    base_at = edited_at = 0
    ends = len(base.all_lines), len(edited.all_lines), 0
    for base_start, edited_start, size in (*changed_lines(base, edited).runs, ends):
        if (base_start, edited_start) != (base_at, edited_at):
            yield _Hunk(base_at, base_start, tuple(edited.all_lines[edited_at:edited_start]))
        base_at, edited_at = base_start + size, edited_start + size


def _corrections(
    base: RobotsFile, draft: RobotsFile, hunks: list[_Hunk], budget: Budget
) -> Iterator[tuple[int, _Lines]]:
    """Yield each change that only brings other readings to agree with Google's, as an index and its new lines."""
    meanings = _meanings(base.google)
    read_strictly = _meanings(draft.strict)
    new_meanings, shift = _meanings(draft.google), 0
    for hunk in hunks:
        budget.check()
        by_meaning = {
            new_meanings[at]: line
            for at, line in enumerate(hunk.lines, hunk.start + shift)
            if at in new_meanings and read_strictly.get(at) == new_meanings[at]
        }
        for at in range(hunk.start, hunk.end):
            if at in meanings and meanings[at] in by_meaning:
                yield at, (by_meaning[meanings[at]],)
            elif at not in meanings and not hunk.lines:
                yield at, ()  # For some readings, a blank line or another field parts two User-agent lines.
        shift += hunk.growth


def _meanings(view: FileView) -> dict[int, tuple[Field, bytes]]:
    """Return what each User-agent line and rule says to Google, by the line's index."""
    fields = Field.USER_AGENT, *RULE_FIELDS
    return {it.line - 1: (it.field, it.value) for it in view.records if it.field in fields}


def _moved(corrections: dict[int, _Lines], hunks: list[_Hunk]) -> dict[int, _Lines]:
    """Return the corrections of the lines that the hunks keep, by the indexes that those lines then have."""
    ends, shifts = [hunk.end for hunk in hunks], list(accumulate((hunk.growth for hunk in hunks), initial=0))
    moved = {}
    for at, lines in corrections.items():
        passed = bisect_right(ends, at)
        if passed == len(hunks) or at < hunks[passed].start:
            moved[at + shifts[passed]] = lines
    return moved


def _corrected(robots: RobotsFile, corrections: dict[int, _Lines]) -> RobotsFile:
    edits = [replace_line(at + 1, *lines) for at, lines in corrections.items()]
    return robots.with_data(apply_edits(robots.data, edits)) if edits else robots


def _edits(
    base: RobotsFile, mine: list[_Hunk], theirs: list[_Hunk], mine_first: bool, budget: Budget
) -> Iterator[Edit]:
    """Yield their hunks as edits of the draft."""
    for hunk in theirs:
        budget.check()
        shift = 1
        for own in mine:
            if own.start < hunk.end and hunk.start < own.end:
                line = base.all_lines[max(own.start, hunk.start)]
                raise NoMerge(f"Both edits change the file at the line {quoted(line.strip())}.")
            if own.end <= hunk.start and (mine_first or own.start < hunk.end):
                shift += own.growth
        yield Edit(hunk.start + shift, hunk.lines)
        yield from map(replace_line, range(hunk.start + shift, hunk.end + shift))


def _regrouping(base: RobotsFile, draft: RobotsFile, live: RobotsFile, merged: RobotsFile, budget: Budget) -> str:
    """Name a line that would stand under other crawlers than the two edits put it."""
    files = base, draft, live, merged
    for views in dict.fromkeys(tuple(robots.read_as(reading) for robots in files) for reading in READINGS.values()):
        names = [_names_by_line(view, budget) for view in views]
        for line in dict.fromkeys(line for of_file in names for line in of_file):
            budget.check()
            was, mine, theirs, now = (of_file.get(line, frozenset()) for of_file in names)
            if now != (mine & theirs) | (mine - was) | (theirs - was):
                return f"The line {quoted(line)} would not apply to the crawlers that it was written for."
    return ""


def _names_by_line(view: FileView, budget: Budget) -> dict[bytes, frozenset[str]]:
    names: dict[bytes, frozenset[str]] = {}
    groups = [(frozenset(it.lines_by_name), it.rule_records + it.other_records) for it in view.groups]
    for group_names, records in [(_NO_GROUP, view.outside_groups), *groups]:
        for record in records:
            budget.check()
            line = record.name.capitalize() + b": " + record.value
            own = _NO_GROUP if record.field is Field.SITEMAP else group_names
            names[line] = names[line] | own if line in names else own
    return names


def _lost_effect(base: RobotsFile, draft: RobotsFile, live: RobotsFile, merged: RobotsFile, budget: Budget) -> str:
    """Name a verdict that one edit changed and the merge changes back, or that only the merge changes."""

    def is_newly_shut_out(crawler: Crawler, reading: Reading) -> bool:
        """Whoever gave a crawler a group that shuts it out did not mean it to share in the other edit."""
        was, now, *edits = (robots.read_as(reading) for robots in (base, merged, draft, live))
        return any(
            view.choose(crawler)[0] != was.choose(crawler)[0]
            and all(whole_site_block(it.rules_for(crawler), budget) for it in (view, now))
            for view in edits
        )

    for old, new, model, sentence in (
        (base, live, merged, "The live file now has {path} {after} for {crawler}. Your edit would undo that."),
        (base, draft, merged, "Your draft has {path} {after} for {crawler}. The other edit would undo that."),
        (live, merged, draft, "Together the edits would make {path} {after} for {crawler}, which neither does alone."),
    ):
        if found := find_disagreement(old, new, model, budget, is_newly_shut_out):
            crawler = name_crawlers([found.crawler.token])
            return sentence.format(path=shortened(found.path), after=found.after.value, crawler=crawler)
    return ""
