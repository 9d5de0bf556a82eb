"""Tries patches on a file, and keeps those that stay in scope and leave the home page open to search engines."""

from collections.abc import Iterable
from itertools import chain

from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import Purpose
from tester.engine.crawlers.names import crawlers_for
from tester.engine.editing.layout import Layout
from tester.engine.editing.proposal import NoEdit, require_in_scope
from tester.engine.editing.reach import group_at, merged_scopes
from tester.engine.editing.repairs.patch import Patch, apply_patches, group_records
from tester.engine.editing.scope import AGREEING_WITH_GOOGLE, Scope
from tester.engine.matching.groups import Group
from tester.engine.matching.patterns import Verdict, compile_rules
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.ruleset import RuleSet
from tester.engine.syntax.parser import RULE_FIELDS, Record

_SEARCH_ENGINES = crawlers_for(Purpose.SEARCH)


def scopes_of(patches: Iterable[Patch]) -> list[Scope]:
    return [AGREEING_WITH_GOOGLE, *merged_scopes(scope for patch in patches for scope in patch.scopes)]


def without_harm(
    layout: Layout, patches: list[Patch], budget: Budget, ask_gate: bool = True
) -> tuple[RobotsFile, list[Patch]]:
    """Make the patches, except the harmful ones. A harmful batch is split in half until those stand alone."""
    repaired, waiting = layout.robots, [patches] if patches else []
    was_open = open_home_pages(repaired) if patches else set()
    kept: list[Patch] = []
    while waiting:
        budget.check()
        part = waiting.pop()
        attempt = apply_patches(layout, kept + part)
        if was_open <= open_home_pages(attempt) and (
            not ask_gate or _is_in_scope(layout, attempt, kept + part, budget)
        ):
            repaired, kept = attempt, kept + part
        elif len(part) > 1:
            middle = len(part) // 2
            waiting += [part[middle:], part[:middle]]
    return repaired, kept


def _is_in_scope(layout: Layout, attempt: RobotsFile, patches: list[Patch], budget: Budget) -> bool:
    try:
        require_in_scope(layout.robots, attempt, scopes_of(patches), budget)
    except NoEdit:
        return False
    return True


def open_home_pages(robots: RobotsFile) -> set[str]:
    """Return the search engines that may fetch the home page, each by its own reading."""
    chosen = {crawler.token: robots.read_by(crawler).choose(crawler)[1] for crawler in _SEARCH_ENGINES}
    is_open = {groups: _home_page_verdict(groups) is Verdict.ALLOWED for groups in set(chosen.values())}
    return {token for token, groups in chosen.items() if is_open[groups]}


def _home_page_verdict(groups: tuple[Group, ...]) -> Verdict:
    """Only the few rules that could match are compiled, since most of the files that are tried are thrown away."""
    rules = (compile_rules(filter(_may_match_home_page, group.rule_records), group.reading) for group in groups)
    return RuleSet(chain.from_iterable(rules)).decide_once("/").verdict


def needs_no_trial(layout: Layout, patch: Patch) -> bool:
    """Tell from the edited lines alone that neither a group nor the home page is touched.

    That spares a parse when repairs are only listed. The gate still judges the patch when it is made.
    """
    if patch.recode or layout.robots.parsed.is_cut:
        return False
    for edit in patch.edits:
        old = group_records(layout.robots.all_lines[edit.line - 1 : edit.line])
        new = group_records(edit.new_lines)
        if (new and not old) or not all(map(_is_rule_for_other_pages, old + new)):
            return False
        group = group_at(layout.robots.google, edit.line)
        is_below_a_rule = group and group.rule_records and group.rule_records[0].line < edit.line
        # Above a group's first rule any line may be what ends a list of names for Bing or Yandex.
        if not new and (old or group) and not is_below_a_rule:
            return False
    return True


def _is_rule_for_other_pages(record: Record) -> bool:
    return record.field in RULE_FIELDS and not record.lenient and not _may_match_home_page(record)


def _may_match_home_page(record: Record) -> bool:
    return not record.value.strip(b"/*$") or record.value.find(b"index.htm") >= 0
