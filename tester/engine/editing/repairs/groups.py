"""Repairs of groups that reach more crawlers than was meant, or fewer."""

from collections.abc import Iterator
from itertools import pairwise

from tester.engine.checks.readers import reading_of_name
from tester.engine.crawlers.crawler import ANY, ANY_OTHER
from tester.engine.editing.layout import group_settings, rule_records
from tester.engine.editing.lines import agent_line
from tester.engine.editing.reach import patterns_of, rule_scopes
from tester.engine.editing.repairs.patch import Case, Patch
from tester.engine.editing.scope import PARTING_READINGS, WHOLE_SITE, Direction, Scope
from tester.engine.matching.groups import Group
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.witnesses import blocks_in_general, general_form, requestable_forms
from tester.engine.syntax.agents import agent_names
from tester.engine.syntax.edits import Edit
from tester.engine.syntax.parser import RULE_FIELDS, Field, Record, as_text


def add_star_line(case: Case) -> Iterator[Patch]:
    outside = case.robots.google.outside_groups
    first = next(record for record in outside if record.field in RULE_FIELDS)
    # An unreadable line above the rules may have been meant to name their crawler.
    if not any(b"ag" in it.name.lower() and it.field is not Field.SITEMAP for it in outside if it.line < first.line):
        scopes = rule_scopes((), outside, case.reach.crawlers_named([ANY])) or (Scope(Direction.OPENS, ()),)
        yield Patch("Put “User-agent: *” above the rules", first.line, (Edit(first.line, (agent_line(ANY),)),), scopes)


def part_groups(case: Case) -> Iterator[Patch]:
    """End each group where its author meant it to end. That may open URLs to its crawlers, and closes none."""
    faulty = set(case.lines)
    for group in case.robots.google.groups:
        case.budget.check()
        for agents, last_line in _parted_lists(case, group, faulty):
            yield _part(case, group, agents, last_line)


def _part(case: Case, group: Group, agents: list[Record], last_line: int) -> Patch:
    view = case.robots.google
    names = {name for agent in agents for name in agent_names(agent.value)}
    closing = Edit(last_line + 1, (case.layout.closing_rule(group),))
    opens = Scope(Direction.OPENS, WHOLE_SITE, case.reach.crawlers_named(names))
    runs_into_star = max(group.lines_by_name.get(ANY, [0])) > last_line
    # A delay shows that a crawler was not meant to be shut out. It may well have been meant to share lesser rules.
    is_shut_out = blocks_in_general(view.merged((group,)))
    ending = Patch("End the first group", agents[-1].line, (closing,), (opens,), not (is_shut_out or runs_into_star))
    # A * line that is itself parted from the rules leaves none to pass on.
    star_groups = [it for it in view.by_name.get(ANY, ()) if it is not group or runs_into_star]
    is_shut = blocks_in_general(view.rules_for(ANY_OTHER))
    # A crawler whose own reading ends the group here never had the joined rules, so it has none to make up for.
    between = [record for record in group.other_records if agents[-1].line < record.line <= last_line]
    joined = [agent for agent in agents if not reading_of_name(agent.value).ends_names(between)]
    if runs_into_star:
        # Whether it should get the * rules, or go without them under every reading, is for the owner to say.
        ending = ending.as_choice(joined != agents)
    elif not (agents := joined):
        return ending
    if ANY in names or not any(blocked_now := _star_rules_in_force(case, group, star_groups)):
        return ending
    # The * rules may close part of what an Allow of the joined group opens today.
    has_exception = any(rule.verdict is Verdict.ALLOWED for rule in group.rules)
    if not is_shut and (runs_into_star or (all(blocked_now) and not has_exception)):
        shared = [group] if runs_into_star else star_groups
        # Named in a * group that has a Crawl-delay, the crawlers would have two.
        has_settings = any(it.line > last_line or not runs_into_star for it in group_settings(shared))
        if not has_settings and all(case.layout.is_owned(it) and rule_records([it]) for it in shared):
            lines = tuple({it.value.lower(): agent_line(as_text(it.value)) for it in agents}.values())
            edits = (closing, *(Edit(it.agents[-1].line + 1, lines) for it in shared))
            title = "End the first group, and give its crawlers the general rules too"
            named = case.reach.crawlers_named(name for agent in agents for name in agent_names(agent.value))
            # One that happens to part names as Bing or Yandex does had no rules, and now gets those of *.
            closes = Scope(Direction.CLOSES, patterns_of(rule_records(shared)), named, PARTING_READINGS)
            return ending._replace(title=title, edits=edits, scopes=(opens, closes))
    return ending._replace(
        title="End the first group, so that its crawlers may fetch what the general rules block", needs_choice=True
    )


def _star_rules_in_force(case: Case, group: Group, star_groups: list[Group]) -> list[bool]:
    """For each Disallow of the * groups, tell whether the joined group keeps its crawlers from those URLs today."""
    own = case.robots.google.merged((group,))
    blocks = (rule for it in star_groups for rule in it.rules if rule.verdict is Verdict.BLOCKED)
    forms = [form for rule in blocks for form in requestable_forms(general_form(rule))]
    return [rule.verdict is Verdict.BLOCKED for rule in own.decide_all(forms, case.budget)]


def _parted_lists(case: Case, group: Group, faulty: set[int]) -> Iterator[tuple[list[Record], int]]:
    """Yield each list of names that was meant as a group of its own, with its last line."""
    settings, start = {record.line for record in group.other_records if record.has_colon}, 0
    for at, (before, after) in enumerate(pairwise(group.agents), 1):
        between = range(before.line + 1, after.line)
        ends = [line for line in between if line in settings]
        if {before.line, after.line} <= faulty and (ends or any(not case.layout.line(it).strip() for it in between)):
            yield group.agents[start:at], max(ends, default=before.line)
            start = at
