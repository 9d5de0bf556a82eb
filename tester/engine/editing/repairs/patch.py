"""One finding under repair, and the smallest unit of its repair."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tester.engine.assets import ends_at_assets
from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import ANY_OTHER
from tester.engine.crawlers.names import KNOWN
from tester.engine.editing.layout import Layout
from tester.engine.editing.lines import commented_out, with_values
from tester.engine.editing.reach import Reach, group_at, patterns_of, rule_scopes
from tester.engine.editing.scope import STRICTER_READINGS, WHOLE_SITE, Direction, Scope
from tester.engine.findings import Finding
from tester.engine.matching.groups import Group
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.witnesses import StarRuleGaps
from tester.engine.syntax.agents import agent_names
from tester.engine.syntax.edits import Edit, replace_line
from tester.engine.syntax.escapes import encode_pattern
from tester.engine.syntax.parser import RULE_FIELDS, Field, Record, as_text, parse


class Patch(NamedTuple):
    title: str
    """A finding's patches with the same title and safety are offered as one repair."""
    line: int
    edits: tuple[Edit, ...]
    scopes: tuple[Scope, ...]
    """What it may change, apart from bringing other readers to agree with Google."""
    needs_choice: bool = False
    """The line may have been meant otherwise, so the patch is made only if the owner chooses it."""
    recode: Callable[[bytes], bytes] | None = None
    """Changes the file as a whole, after any edits of its lines."""

    @property
    def safe(self) -> bool:
        return not self.needs_choice and all(scope.readings == STRICTER_READINGS for scope in self.scopes)

    def as_choice(self, is_guess: bool = True) -> "Patch":
        return self._replace(needs_choice=self.needs_choice or is_guess)


class Case(Struct, frozen=True, dict=True):
    layout: Layout
    reach: Reach
    finding: Finding
    origin: str
    budget: Budget

    @property
    def robots(self) -> RobotsFile:
        return self.layout.robots

    @cached_property
    def lines(self) -> list[int]:
        """The finding's lines that are the owner's to edit."""
        return [line for line in self.finding.lines if line not in self.layout.injected]

    @cached_property
    def records(self) -> list[Record]:
        found = ((line, self.record_before(line + 1)) for line in self.lines)
        return [record for line, record in found if record and record.line == line]

    @cached_property
    def star_rule_gaps(self) -> StarRuleGaps:
        return StarRuleGaps(self.robots.google.rules_for(ANY_OTHER), self.budget)

    @cached_property
    def _exact_rules(self) -> set[tuple[Group, Field, bytes]]:
        rules = ((group, record) for group in self.robots.google.groups for record in group.rule_records)
        own = ((group, it) for group, it in rules if not (it.lenient or it.line in self.layout.injected))
        return {(group, record.field, record.value) for group, record in own}

    def has_rule_beside(self, record: Record, value: bytes) -> bool:
        """Tell whether the record's group has a rule of its kind with this value, which every reader takes in."""
        return (group_at(self.robots.google, record.line), record.field, value) in self._exact_rules

    def record_before(self, line: int) -> Record | None:
        records = self.robots.parsed.records
        at = bisect_left(records, line, key=attrgetter("line"))
        return records[at - 1] if at else None

    def written(self, record: Record) -> bytes:
        return self.layout.line(record.line)

    def rewrite(self, line: int, title: str, *new_lines: bytes) -> Patch:
        """Replace a line. That is safe where Google's parser makes the same of the new lines as of the old."""
        old, new = group_records([self.layout.line(line)]), group_records(new_lines)
        edits = (replace_line(line, *new_lines),)
        if _meaning(old) == _meaning(new):
            own = rule_scopes((), new, self.reach.crawlers_at(line))
            return Patch(title, line, edits, tuple(replace(scope, readings=STRICTER_READINGS) for scope in own))
        # Pages may have come to rely on the styles or images that a dead rule failed to block.
        blocks_assets = any(it.field is Field.DISALLOW and ends_at_assets(as_text(it.value)) for it in new)
        return Patch(title, line, edits, self._scopes_of_rewriting(line, old, new), needs_choice=blocks_assets)

    def _scopes_of_rewriting(self, line: int, old: list[Record], new: list[Record]) -> tuple[Scope, ...]:
        crawlers, groups = self.reach.crawlers_at(line), self.reach.groups_at(line)
        old_names, new_names = _names(old), _names(new)
        # A rule with no other above it in its group ends the list of names, so those below it start a new group.
        parts_names = not old and any(agent.line > line for group in groups for agent in group.agents[-1:])
        if not (old_names or new_names or parts_names):
            # Even an empty rule can end a group, so it is never called safe.
            return rule_scopes(old, new, crawlers) or (Scope(Direction.OPENS, ()),)
        crawlers |= self.reach.crawlers_named(new_names)
        rules = [record for group in groups for record in group.rule_records] or self.robots.google.outside_groups
        return (
            # A crawler that changes groups leaves the rules of the old one behind.
            Scope(Direction.OPENS, WHOLE_SITE, crawlers),
            Scope(Direction.CLOSES, patterns_of([*rules, *new]), crawlers),
            Scope(Direction.EITHER, WHOLE_SITE, frozenset(old_names - new_names - KNOWN.keys() - {ANY_OTHER.token})),
        )

    def set_values(self, record: Record, title: str, *values: bytes) -> Patch:
        return self.rewrite(record.line, title, *with_values(self.written(record), record, values))

    def comment_out(self, record: Record, title: str) -> Patch:
        """Turn into a comment a line that decides nothing."""
        return Patch(title, record.line, (replace_line(record.line, commented_out(self.written(record))),), ())


Patcher = Callable[[Case], Iterable[Patch]]


def each_record(patch_one: Callable[[Case, Record], Patch | None]) -> Patcher:
    def patch_all(case: Case) -> Iterator[Patch]:
        for record in case.records:
            case.budget.check()
            if found := patch_one(case, record):
                yield found

    return patch_all


def apply_patches(layout: Layout, patches: list[Patch]) -> RobotsFile:
    repaired = layout.edited(dict.fromkeys(edit for patch in patches for edit in patch.edits))
    for patch in patches:
        if patch.recode:
            repaired = repaired.with_data(patch.recode(repaired.data))
    return repaired


def group_records(lines: Iterable[bytes]) -> list[Record]:
    """Return the User-agent lines and rules that Google finds in these lines."""
    # The leading line end keeps a byte order mark in the middle of a file from being skipped.
    records = parse(b"\n".join([b"", *lines])).records
    return [record for record in records if record.field in (Field.USER_AGENT, *RULE_FIELDS)]


def _meaning(records: list[Record]) -> list[tuple[Field, object]]:
    return [
        (it.field, encode_pattern(it.value) if it.field in RULE_FIELDS else agent_names(it.value)) for it in records
    ]


def _names(records: list[Record]) -> set[str]:
    return {name for it in records if it.field is Field.USER_AGENT for name in agent_names(it.value)}
