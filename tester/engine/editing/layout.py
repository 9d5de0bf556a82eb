"""Where lines may be added to a file or taken from it, so that no group runs into another."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import filterfalse, groupby

from tester.engine.checks.grouping import evident_ends
from tester.engine.checks.injected import injected_lines, marked_lines
from tester.engine.editing.lines import agent_line, comment_of
from tester.engine.matching.groups import FileView, Group, Selection
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.readings import READINGS
from tester.engine.syntax.edits import Edit, apply_edits, replace_line
from tester.engine.syntax.parser import RULE_FIELDS, Field, Record, content_of, parse

# More lines than this are shared by naming the crawler in their group, since so long a copy would not be kept in step.
LONGEST_COPY = 12
_GROUP_FIELDS = (b"crawl-delay", b"request-rate", b"visit-time", b"content-signal", b"content-usage")

NewGroup = tuple[Sequence[str], Sequence[bytes]]
"""Its names, and the lines below them."""


def group_settings(groups: Iterable[Group]) -> list[Record]:
    """Return the lines other than rules that speak to these groups' crawlers alone, such as Crawl-delay."""
    return [record for group in groups for record in group.other_records if record.name.lower() in _GROUP_FIELDS]


def is_group_line(record: Record) -> bool:
    return record.field in (Field.USER_AGENT, *RULE_FIELDS) or record.name.lower() in _GROUP_FIELDS


def new_group_lines(groups: Iterable[NewGroup]) -> list[bytes]:
    """Write groups with a blank line between them. Those with the same lines become one."""
    names_by_body: dict[tuple[bytes, ...], list[str]] = {}
    for names, body in groups:
        names_by_body.setdefault(tuple(body) or (b"Allow: /",), []).extend(names)
    blocks = ((b"", *map(agent_line, dict.fromkeys(names)), *body) for body, names in names_by_body.items())
    return [line for block in blocks for line in block][1:]


def rule_records(groups: Iterable[Group]) -> list[Record]:
    return [record for group in groups for record in group.rule_records if record.value]


class Layout:
    def __init__(self, robots: RobotsFile) -> None:
        self.robots = robots
        self.injected = set(injected_lines(robots))
        self._marked = set(marked_lines(robots))

    @cached_property
    def views(self) -> list[FileView]:
        """Return each distinct way in which the file is read, Google's first."""
        return list(dict.fromkeys(map(self.robots.read_as, READINGS.values())))

    def seen_as(self, group: Group) -> Iterator[Group]:
        """Yield the groups in which each reading finds this group's lines."""
        first, last = group.agents[0].line, (group.rule_records or group.agents)[-1].line
        for view in self.views:
            start, end = (bisect_right(view.groups, line, key=lambda it: it.agents[0].line) for line in (first, last))
            yield from view.groups[max(start - 1, 0) : end]

    def line(self, number: int) -> bytes:
        return self.robots.all_lines[number - 1]

    def is_owned(self, group: Group) -> bool:
        """Whether the group is in the owner's own file, and not added by a CDN."""
        return group.agents[-1].line not in self.injected

    def takes_additions(self, group: Group) -> bool:
        """Lines between a CDN's markers may be the CDN's though we did not see it, and then an addition is lost."""
        return group.agents[-1].line not in self._marked

    def edited(self, edits: Iterable[Edit]) -> RobotsFile:
        """Return the file with those edits made that leave a CDN's lines alone."""
        edits = self.completed(edits)
        tops = {line: names[0] for names in self.lists_parted_by(edits) for line in names}
        placed = []
        for edit in edits:
            if edit.replaces and edit.line in tops and _is_comment(edit):
                placed += [Edit(tops[edit.line], edit.new_lines), replace_line(edit.line)]
            else:
                placed.append(edit)
        return self.robots.with_data(apply_edits(self.robots.data, placed))

    def lists_parted_by(self, edits: Sequence[Edit]) -> Iterator[list[int]]:
        """Yield the lines of each unbroken list of names from the middle of which the edits take one.

        For Yandex a comment ends such a list, so whatever is left of the name must stand above the list.
        """
        agents = [agent for group in self.robots.google.groups for agent in group.agents]
        is_agent = {agent.line for agent in agents}.__contains__
        if not (gone := {edit.line for edit in edits if edit.replaces and is_agent(edit.line) and _is_comment(edit)}):
            return
        named_after = {edit.line - 1 for edit in edits if _adds_names(edit)}
        for lines in _unbroken_lists(agents):
            kept = [line for line in lines if line not in gone or line in named_after]
            if kept and any(kept[0] < line <= kept[-1] for line in gone.intersection(lines)):
                yield lines

    def completed(self, edits: Iterable[Edit]) -> list[Edit]:
        """Return the edits that leave a CDN's lines alone, with any that are needed to keep the groups apart."""
        return self._closing_emptied_groups([edit for edit in edits if not self._touches_injected(edit)])

    def _touches_injected(self, edit: Edit) -> bool:
        """Tell whether the edit replaces a CDN's line, or inserts between two of them."""
        return edit.line in self.injected and (edit.replaces or edit.line - 1 in self.injected)

    def remove(self, line: int) -> Edit:
        return replace_line(line, *comment_of(self.line(line)))

    def add_rules(self, group: Group, new_lines: Sequence[bytes], before: int | None = None) -> list[Edit]:
        """Add lines before a given one, or else after the group's last, and remove the group's empty rules."""
        before = before and self._clear_of_comments(group, new_lines, before)
        unused = [self.remove(record.line) for record in group.rule_records if self._is_empty_rule(record)]
        return [Edit(before or self.end_of(group), tuple(new_lines)), *unused]

    def end_of(self, group: Group) -> int:
        """Return the line before which a last rule of the group goes."""
        last = max(record.line for record in (group.agents[-1], *(group.rule_records or group_settings([group]))))
        if last >= len(self.robots.parsed.lines) and self.robots.parsed.is_cut:
            last = group.agents[-1].line
        return last + 1

    def _is_empty_rule(self, record: Record) -> bool:
        return not self.line(record.line).partition(b"#")[0].replace(record.name, b"", 1).strip(b": \t")

    def _clear_of_comments(self, group: Group, new_lines: Sequence[bytes], before: int) -> int:
        """Return a place above a comment that would seem to be about the new lines.

        An Allow for one URL can pass other rules, since even a reader that stops at the first match gets the same.
        """
        above = range(before - 1, group.agents[-1].line, -1)
        records = parse(b"\n".join(new_lines)).records
        if not all(it.field is Field.ALLOW and it.value.endswith(b"$") and b"*" not in it.value for it in records):
            above = range(before - 1, next((it for it in above if content_of(self.line(it))), above.stop), -1)
        return min((it for it in above if self.line(it).lstrip().startswith(b"#")), default=before)

    def add_groups(self, groups: Iterable[NewGroup]) -> list[Edit]:
        return self.append(new_group_lines(groups))

    def append(self, new_lines: Sequence[bytes]) -> list[Edit]:
        """Add lines at the end, after a blank one."""
        if not new_lines:
            return []
        old_lines = self.robots.all_lines
        gap = [b""] if old_lines and old_lines[-1].strip() else []
        return [Edit(len(old_lines) + 1, (*gap, *new_lines))]

    def runs_on(self, group: Group) -> bool:
        """Whether the group ends only for its own reading. A rule added to it would end it for Google too."""
        return not group.rule_records and any(it.agents[-1].line > group.agents[-1].line for it in self.seen_as(group))

    def is_harmlessly_joined(self, group: Group, ended: Collection[int] = ()) -> bool:
        """Whether Google reads it as one with another group and they block nothing. A Disallow makes that a fault.

        The edit itself parts them below the `ended` User-agent lines.
        """
        joined, parsed = next(self.seen_as(group), group), self.robots.parsed
        if parsed.is_cut or any(agent.lenient for agent in joined.agents):
            return False  # No new group would reach the same readers.
        if any(rule.verdict is Verdict.BLOCKED for rule in joined.rules):
            return False
        return any(above.line not in ended for above, *_ in evident_ends(joined, parsed.lines))

    def ends_of_lists(self, name: str, groups: Iterable[Group]) -> list[int]:
        """Return the last line of each unbroken list that has the name. One added there fares alike for all readers."""
        ends: list[int] = []
        for group in groups:
            naming = set(group.lines_by_name[name.lower()])
            ends += (lines[-1] for lines in _unbroken_lists(group.agents) if naming.intersection(lines))
        return ends

    def share_rules(self, names: Sequence[str], source: Selection, longest_copy: int = LONGEST_COPY) -> list[Edit]:
        """Give crawlers the rules of other groups by naming them there. Return no edits where a copy serves better."""
        groups = source.groups
        if len(rule_records(groups)) <= longest_copy or not all(map(self.takes_additions, groups)):
            return []
        if any(agent.lenient for group in groups for agent in group.agents):
            return []
        lines = tuple({name.lower(): agent_line(name) for name in names}.values())
        return [Edit(end + 1, lines) for end in self.ends_of_lists(source.name or "", groups)]

    def lines_naming(self, names: Collection[str]) -> set[int]:
        """Return the owner's User-agent lines that give one of these lower-case names under any reading."""
        found = ((name, group) for view in self.views for name in names for group in view.by_name.get(name, ()))
        return {line for name, group in found for line in group.lines_by_name[name]} - self.injected

    def remove_names(self, lines: set[int], other_edits: Iterable[Edit] = ()) -> list[Edit]:
        """Remove User-agent lines. A group that is left with none, even by the other edits, goes altogether."""
        added_after = {edit.line - 1 for edit in other_edits if _adds_names(edit)}
        gone = set(lines)
        gaps: dict[int, int] = {}
        for group in (group for view in self.views for group in view.groups):
            if all(agent.line in lines and agent.line not in added_after for agent in group.agents):
                own = sorted(record.line for record in (*group.agents, *group.rule_records, *group_settings([group])))
                if own[0] not in gaps:
                    gaps[own[0]] = own[-1]
                    gone.update(own)
        return [*map(self.remove, sorted(gone)), *(edit for gap in gaps.items() for edit in self.remove_gap(*gap))]

    def remove_gap(self, first: int, last: int) -> list[Edit]:
        """Remove the blank line that would be one too many once the lines from `first` to `last` are gone."""
        lines = self.robots.all_lines
        blank_before = first > 1 and not lines[first - 2].strip()
        blank_after = last < len(lines) and not lines[last].strip()
        if blank_before and (blank_after or last == len(lines)):
            return [replace_line(first - 1)]
        return [replace_line(last + 1)] if first == 1 and blank_after else []

    def closing_rule(self, group: Group) -> bytes:
        """Return a rule that ends a list of User-agent lines and decides nothing.

        Yandex takes an empty Disallow as `Allow: /`, which could undo a rule in another group of the same name.
        """
        has_other_group = any(len(self.robots.google.by_name.get(name, ())) > 1 for name in group.lines_by_name)
        return b"Allow:" if has_other_group else b"Disallow:"

    def _past_misspelt_rules(self, line: int) -> int:
        """Return the last of the misspelt rules that follow a line. A closing rule reads best after them."""
        records = self.robots.parsed.records
        for at in range(bisect_right(records, line, key=lambda it: it.line), len(records)):
            if not (records[at].lenient and records[at].field in RULE_FIELDS):
                break
            line = records[at].line
        return line

    def _closing_emptied_groups(self, edits: list[Edit]) -> list[Edit]:
        """Return the edits, with a closing rule for each group that they would leave open to the next one."""
        replaced = {edit.line: edit for edit in edits if edit.replaces}
        added_before = {edit.line for edit in edits if not edit.replaces and _starts_with_rule(edit.new_lines)}
        appends = any(
            edit.line > len(self.robots.all_lines) and not _starts_with_rule(edit.new_lines) for edit in edits
        )
        naming = list(filter(_adds_names, edits))
        named_after = {edit.line - 1 for edit in naming}
        closing: dict[int, Edit] = {}
        for view in self.views:
            for group in view.groups:
                is_named = any(it.line in named_after or not _is_gone(it, replaced) for it in group.agents)
                if not (is_named and (group.rule_records or (appends and group is view.groups[-1]))):
                    continue
                if not all(_is_gone(record, replaced) for record in group.rule_records):
                    continue
                last = (group.rule_records or group_settings([group]) or group.agents)[-1].line
                last = self._past_misspelt_rules(max(last, group.agents[-1].line))
                if not any(group.agents[-1].line < line <= last + 1 for line in added_before):
                    closing.setdefault(group.agents[-1].line, Edit(last + 1, (self.closing_rule(group),)))
        return [*naming, *closing.values(), *filterfalse(_adds_names, edits)]


def _unbroken_lists(agents: Iterable[Record]) -> Iterator[list[int]]:
    for _, run in groupby(enumerate(agent.line for agent in agents), lambda pair: pair[1] - pair[0]):
        yield [line for _, line in run]


def _adds_names(edit: Edit) -> bool:
    """Whether the edit inserts User-agent lines and nothing else."""
    return not edit.replaces and {it.field for it in parse(b"\n".join(edit.new_lines)).records} == {Field.USER_AGENT}


def _is_comment(edit: Edit) -> bool:
    """Whether the edit leaves nothing for a crawler to read."""
    return not any(map(content_of, edit.new_lines))


def _starts_with_rule(lines: Sequence[bytes]) -> bool:
    fields = (record.field for record in parse(b"\n".join(lines)).records)
    return next((field for field in fields if field in (Field.USER_AGENT, *RULE_FIELDS)), None) in RULE_FIELDS


def _is_gone(record: Record, replaced: dict[int, Edit]) -> bool:
    """Whether the edits leave no line of the record's kind in its place."""
    if record.line not in replaced:
        return False
    kind = RULE_FIELDS if record.field in RULE_FIELDS else (record.field,)
    return not any(new.field in kind for new in parse(b"\n".join(replaced[record.line].new_lines)).records)
