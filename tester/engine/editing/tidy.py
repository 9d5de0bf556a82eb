"""Tidying: merges repeated groups and removes every rule that can go, and proves that no verdict changes."""

from collections.abc import Collection, Iterator

from tester.engine.budget import Budget
from tester.engine.checks.injected import marked_lines
from tester.engine.crawlers.crawler import ANY_OTHER
from tester.engine.editing.layout import Layout
from tester.engine.editing.proposal import NoEdit, Offer, Proposal, confirm, require_rules_file
from tester.engine.editing.redundancy import removable_lines
from tester.engine.matching.groups import FileView, Group
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.witnesses import EVERY_PATH, blocks_in_general, general_form, requestable_forms
from tester.engine.notices import Notice, notice
from tester.engine.phrases import counted, listed, quoted
from tester.engine.syntax.edits import Edit, apply_edits, replace_line
from tester.engine.syntax.parser import Field

_FILE_FIELDS = (b"host", b"clean-param")


def tidy(robots: RobotsFile, budget: Budget) -> Proposal:
    require_rules_file(robots)
    if robots.parsed.is_cut:
        raise NoEdit(notice("too-large:tidy"))
    layout, may_remove = Layout(robots), True
    steps: list[Offer] = []
    caveats: list[Notice] = []
    # A removed line may have been all that kept two groups from being merged, or what made an Allow an exception.
    while True:
        groups = _plain_groups(layout)
        if edits := [*_merging(layout, groups), *_repeated_agents(layout, groups)]:
            steps.append(_merge_step(layout, edits))
            layout = Layout(robots.with_data(apply_edits(layout.robots.data, edits)))
        elif not may_remove:
            break
        exceptions = set(_exceptions_to_star(layout.robots.google, budget))
        if not (removed := _removable(layout, exceptions, budget)):
            break
        steps.append(_removal_step(removed))
        caveats += _mistake_caveats(layout.robots.google, removed)
        caveats += _closed_site_caveats(layout.robots.google, removed)
        layout = Layout(robots.with_data(apply_edits(layout.robots.data, _removals(layout, removed))))
        may_remove = bool(exceptions)
    if not steps:
        raise NoEdit(notice("already-tidy"))
    title = " and ".join([steps[0].title, *(step.title.lower() for step in steps[1:])])
    proposal = confirm(robots, layout.robots, Offer("tidy", title, True), budget, caveats, steps, scopes=[])
    if not proposal.safe:
        raise NoEdit(notice("unproven:tidy"))
    return proposal


def remove_needless(robots: RobotsFile, lines: Collection[int], budget: Budget) -> Proposal:
    """Remove those of these rules that can go, and no others."""
    layout = Layout(robots)
    kept = {*range(len(robots.all_lines) + 1)}.difference(lines).union(_exceptions_to_star(robots.google, budget))
    if not (removed := _removable(layout, kept, budget)):
        raise NoEdit(notice("already-tidy"))
    return confirm(robots, layout.edited(_removals(layout, removed)), _removal_step(removed), budget, scopes=[])


def _removal_step(removed: set[int]) -> Offer:
    return Offer("tidy:rules", f"Remove {counted(len(removed), 'needless rule')}", True, tuple(sorted(removed)))


def _merge_step(layout: Layout, edits: list[Edit]) -> Offer:
    agents = {agent.line for group in layout.robots.google.groups for agent in group.agents}
    lines = tuple(sorted(agents.intersection(edit.line for edit in edits if edit.replaces)))
    return Offer("tidy:groups", f"Merge {counted(len(lines), 'repeated User-agent line')}", True, lines)


def _merging(layout: Layout, groups: list[Group]) -> Iterator[Edit]:
    """Move each group's lines, comments included, to the end of the first group with the same names."""
    first_groups: dict[frozenset[bytes], Group] = {}
    for group in groups:
        first = first_groups.setdefault(frozenset(agent.value.lower() for agent in group.agents), group)
        if first is group:
            continue
        start, end = group.agents[0].line, _last_line(group)
        while _is_comment(layout, start - 1):
            start -= 1
        agents = {agent.line for agent in group.agents}
        moved = [
            text
            for line in range(start, end + 1)
            for text in (layout.remove(line).new_lines if line in agents else [layout.line(line)])
        ]
        yield Edit(_last_line(first) + 1, tuple(moved))
        yield from map(replace_line, range(start, end + 1))
        yield from layout.remove_gap(start, end)


def _plain_groups(layout: Layout) -> list[Group]:
    """Return the owner's groups that every reading sees alike, and that hold only names before their rules."""

    def extent(group: Group) -> tuple[int, ...]:
        return (*(agent.line for agent in group.agents), *(record.line for record in group.rule_records[-1:]))

    extents = [set(map(extent, view.groups)) for view in layout.views[1:]]
    marked = set(marked_lines(layout.robots))
    return [
        group
        for group in layout.robots.google.groups
        if group.rule_records
        and all(extent(group) in seen for seen in extents)
        and not any(record.line < group.agents[-1].line for record in group.other_records[:1])
        and marked.isdisjoint(range(group.agents[0].line, _last_line(group) + 1))
    ]


def _last_line(group: Group) -> int:
    """Return the last line that speaks to the group's crawlers. A Sitemap line speaks to all."""
    own = [it for it in group.other_records if it.field is Field.OTHER and it.name.lower() not in _FILE_FIELDS]
    return max(record.line for record in (group.rule_records[-1], *own))


def _is_comment(layout: Layout, line: int) -> bool:
    return line > 0 and line not in layout.injected and layout.line(line).lstrip().startswith(b"#")


def _repeated_agents(layout: Layout, groups: list[Group]) -> Iterator[Edit]:
    for group in groups:
        seen = set()
        for agent in group.agents:
            if agent.value.lower() in seen:
                yield layout.remove(agent.line)
            seen.add(agent.value.lower())


def _removable(layout: Layout, exceptions: set[int], budget: Budget) -> set[int]:
    robots, views = layout.robots, layout.views
    if marked := marked_lines(robots):
        # The owner's rules must still do their work if the CDN's block is ever turned off.
        own_file = apply_edits(robots.data, [replace_line(line, b"#") for line in marked])
        views = [*views, *Layout(RobotsFile(own_file)).views]
    lines = (record.line for group in robots.google.groups for record in group.rule_records)
    kept = exceptions.union(marked)
    return removable_lines(views, (line for line in lines if line not in kept), budget)


def _exceptions_to_star(view: FileView, budget: Budget) -> Iterator[int]:
    """Yield the Allow lines by which a named group opens what `*` blocks.

    No verdict needs them. But they show that the exception is meant, and without them it is a finding.
    """
    if len(view.by_name) < 2:
        return
    star = view.select(ANY_OTHER)
    if blocks_in_general(star.rules):
        return
    blocks = [
        form
        for rule in star.rules.rules
        if rule.verdict is Verdict.BLOCKED
        for form in requestable_forms(general_form(rule))
    ]
    for groups in dict.fromkeys(view.by_name.values()):
        rules = view.merged(groups) if groups != star.groups else None
        if rules and any(rule.verdict is Verdict.ALLOWED and not rule.is_catch_all for rule in rules.rules):
            winners = rules.decide_all(blocks, budget)
            yield from (rule.line for rule in winners if rule.verdict is Verdict.ALLOWED and not rule.is_catch_all)


def _removals(layout: Layout, removed: set[int]) -> Iterator[Edit]:
    edits = {line: layout.remove(line) for line in sorted(removed)}
    yield from edits.values()
    deleted = {line for line, edit in edits.items() if not edit.new_lines}
    for first in (line for line in deleted if line - 1 not in deleted):
        last = first
        while last + 1 in deleted:
            last += 1
        yield from layout.remove_gap(first, last)


def _mistake_caveats(view: FileView, removed: set[int]) -> list[Notice]:
    """Name the removed rules that were evidently meant to do something, since their findings go with them."""
    failed = []
    for group in view.groups:
        rules = view.merged(view.by_name[next(iter(group.lines_by_name))]) if group.lines_by_name else None
        for rule in group.rules:
            if rules and rule.line in removed:
                form = next(requestable_forms(general_form(rule)), None)
                if form is None or rules.decide(form).verdict is not rule.verdict:
                    failed.append(quoted(rule.text))
    if not failed:
        return []
    return [notice("removed-mistakes", rules=listed(failed))]


def _closed_site_caveats(view: FileView, removed: set[int]) -> list[Notice]:
    """A site is often closed only for a while, and its other rules are needed again when it opens."""
    star = view.select(ANY_OTHER)
    rule = star.rules.decide(EVERY_PATH)
    if rule.verdict is not Verdict.BLOCKED:
        return []
    if not any(it.line in removed and it.verdict is Verdict.BLOCKED and not it.is_catch_all for it in star.rules.rules):
        return []
    return [notice("closed-site", rule=quoted(rule.text))]
