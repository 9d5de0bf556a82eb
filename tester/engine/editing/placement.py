"""Chooses among a crawler's groups for its new rules. Every reading merges those, so one place is enough."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from sys import maxsize

from msgspec import Struct

from tester.engine.editing.layout import Layout, NewGroup
from tester.engine.matching.groups import Group
from tester.engine.syntax.edits import Edit
from tester.engine.syntax.parser import Field, as_text

_DISALLOW = Field.DISALLOW.value.encode()


class Addition(Struct, frozen=True):
    names: Sequence[str]
    lines: tuple[bytes, ...]
    groups: Sequence[Group]
    """Any one of these would do."""
    before: int | None
    """The lines should come before this one, if it is in one of the groups."""


def place(layout: Layout, additions: Sequence[Addition]) -> tuple[list[Edit], list[NewGroup]]:
    """Write a line once for crawlers that share a group, and never where it would make a join a fault."""
    joined = _harmlessly_joined(layout, additions)
    edits: list[Edit] = []
    new_groups: list[NewGroup] = []
    places: dict[bytes, set[int]] = defaultdict(set)
    given_apart: dict[bytes, set[str]] = defaultdict(set)
    # Those with the least choice go first, since the others may be served by their lines.
    for addition in sorted(additions, key=lambda it: (len(set(it.groups) - joined), len(it.lines))):
        groups = [it for it in addition.groups if it not in joined]
        holder = next((it for it in groups if any(rule.line == addition.before for rule in it.rule_records)), None)
        before = addition.before if holder else None
        spans = [range(it.agents[-1].line + 1, min(layout.end_of(it), before or maxsize) + 1) for it in groups]
        lines = [
            line
            for line in addition.lines
            if not (
                given_apart[line].issuperset(addition.names) or any(at in span for at in places[line] for span in spans)
            )
        ]
        if lines and groups:
            added = layout.add_rules(holder or groups[0], lines, before)
            edits += added
            for line in lines:
                places[line].add(added[0].line)
        elif lines:
            sharers = [it for it in additions if joined.intersection(it.groups) and set(lines).issubset(it.lines)]
            new_groups.append((_names_as_written(sharers), lines))
            for line in lines:
                given_apart[line].update(name for it in sharers for name in it.names)
    return edits, new_groups


def _harmlessly_joined(layout: Layout, additions: Sequence[Addition]) -> set[Group]:
    blocking = (it for it in additions if any(line.startswith(_DISALLOW) for line in it.lines))
    groups = {group for it in blocking for group in it.groups}
    ended = {group.agents[-1].line for group in groups if layout.runs_on(group)}
    return {group for group in groups if layout.is_harmlessly_joined(group, ended)}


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
