"""Chooses among a crawler's groups for its new rules. Every reading merges those, so one place is enough."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct

from tester.engine.editing.layout import Layout, NewGroup
from tester.engine.matching.groups import Group
from tester.engine.syntax.edits import Edit
from tester.engine.syntax.parser import Field, as_text, parse


class Addition(Struct, frozen=True):
    names: Sequence[str]
    lines: tuple[bytes, ...]
    groups: Sequence[Group]
    """Any one of these would do."""
    before: int | None
    """The lines should come before this one, if it is in one of the groups."""


def place(layout: Layout, additions: Iterable[Addition]) -> tuple[list[Edit], list[NewGroup]]:
    """Write the same lines once for crawlers that share a group, and never where they would make a join a fault."""
    by_lines = defaultdict(list)
    for addition in additions:
        by_lines[addition.lines].append(addition)
    edits: list[Edit] = []
    new_groups: list[NewGroup] = []
    for lines, alike in by_lines.items():
        blocks = any(record.field is Field.DISALLOW for record in parse(b"\n".join(lines)).records)
        groups = {group for it in alike for group in it.groups}
        ended = {group.agents[-1].line for group in groups if layout.runs_on(group)}
        joined = {group for group in groups if blocks and layout.is_harmlessly_joined(group, ended)}
        apart: list[Addition] = []
        if any(joined.issuperset(it.groups) for it in alike):
            apart = [it for it in alike if joined.intersection(it.groups)]
            new_groups.append((_names_as_written(apart), lines))
        served = {name for it in apart for name in it.names}
        places: set[int] = set()
        # Those with the least choice go first, since the others may be served by their place.
        for addition in sorted(alike, key=lambda it: len(set(it.groups) - joined)):
            if not served.issuperset(addition.names):
                found = _unless_served(layout, addition, [it for it in addition.groups if it not in joined], places)
                places.update(edit.line for edit in found[:1])
                edits += found
    return edits, new_groups


def _names_as_written(additions: Iterable[Addition]) -> list[str]:
    """A reader that finds no crawler in `Name/2.0` must find none in the new group either."""
    names: dict[str, str] = {}
    for addition in additions:
        wanted = set(map(str.lower, addition.names))
        for group in addition.groups:
            lines = {line for name in wanted for line in group.lines_by_name.get(name, ())}
            written = (as_text(agent.value) for agent in group.agents if agent.line in lines)
            names |= {name.lower(): name for name in written}
    return list(names.values())


def _unless_served(layout: Layout, addition: Addition, groups: Sequence[Group], places: set[int]) -> list[Edit]:
    holder = next((it for it in groups if any(record.line == addition.before for record in it.rule_records)), None)
    before = addition.before if holder else None
    spans = (range(it.agents[-1].line + 1, layout.end_of(it) + 1) for it in groups)
    if any(line <= (before or line) for span in spans for line in places.intersection(span)):
        return []
    return layout.add_rules(holder or groups[0], addition.lines, before)
