"""The edit that blocks some patterns for every crawler, in each group that needs them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from urllib.parse import quote, unquote

from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import ANY, ANY_OTHER, Crawler
from tester.engine.editing.layout import Layout
from tester.engine.editing.proposal import NoEdit, Offer, Proposal, confirm, require_rules_file
from tester.engine.editing.regrouping import Regrouping
from tester.engine.editing.rule_plans import RulePlan, Way
from tester.engine.editing.scope import Direction, Scope
from tester.engine.matching.patterns import Verdict, rule_text
from tester.engine.matching.robots import RobotsFile, crawlers_concerned
from tester.engine.matching.ruleset import RuleSet
from tester.engine.matching.witnesses import blocks_in_general
from tester.engine.notices import notice
from tester.engine.phrases import counted, listed

MAX_PATTERNS = 40
MAX_KEPT = 5

is_pattern = re.compile(r'/[!"$-~]{1,300}').fullmatch


def key_part(patterns: Sequence[str]) -> str:
    return ",".join(quote(pattern, safe="") for pattern in patterns)


def patterns_in(part: str) -> list[str]:
    return [unquote(pattern) for pattern in part.split(",")]


def can_be_kept(path: str) -> bool:
    """Tell whether one Allow line can name exactly this URL."""
    return bool(is_pattern(path)) and "*" not in path and "$" not in path


def keeping_rule(path: str) -> str:
    return rule_text(Verdict.ALLOWED, f"{path}$")


def block_patterns(robots: RobotsFile, patterns: Sequence[str], budget: Budget, kept: Sequence[str] = ()) -> Proposal:
    """Block the patterns, but for the `kept` paths, which get an Allow wherever they are open now.

    A crawler that is shut out, or that follows no group and ignores *, is left as it is.
    """
    require_rules_file(robots)
    if len(patterns) > MAX_PATTERNS or len(kept) > MAX_KEPT:
        raise NoEdit(notice("unknown-edit"))
    if not (all(map(is_pattern, patterns)) and all(map(can_be_kept, kept))):
        raise NoEdit(notice("unknown-edit"))
    key = ":".join(["disallow", *(key_part(part) for part in (patterns, kept) if part)])
    but_for = f", but keep {counted(len(kept), 'page')} open" if kept else ""
    offer = Offer(key, f"Block {listed(patterns)} for everyone{but_for}", False)
    scope = Scope(Direction.CLOSES, tuple(patterns))

    def attempt(may_end_groups: bool) -> Proposal:
        regrouping = _with_rules(robots, patterns, kept, budget, may_end_groups)
        edited = regrouping.result()
        if edited.data == robots.data:
            raise NoEdit(notice("already-so"))
        return confirm(robots, edited, offer, budget, regrouping.caveats(), scopes=[scope])

    layout = Layout(robots)
    if any(layout.runs_on(group) for view in layout.views for group in view.groups):
        # A rule in such a group parts it from the next. The gate allows that only if no reader loses a block by it.
        with suppress(NoEdit):
            return attempt(may_end_groups=True)
    return attempt(may_end_groups=False)


def _with_rules(
    robots: RobotsFile, patterns: Sequence[str], kept: Sequence[str], budget: Budget, may_end_groups: bool
) -> Regrouping:
    everyone = [ANY_OTHER, *crawlers_concerned(robots, include_cut_names=False).values()]
    targets = [crawler for crawler in everyone if _is_target(robots, crawler)]
    groups = {robots.read_by(crawler).choose(crawler)[0] for crawler in targets}
    meant = [*targets, *(Crawler(name) for name in groups if name)]
    regrouping = Regrouping(robots, meant, budget, may_end_groups=may_end_groups)
    for party in regrouping.parties(targets):
        if not party.selection.groups:
            party.names = [ANY]
        rules = party.selection.rules
        if lines := _missing_lines(rules, patterns):
            regrouping.change(party, RulePlan(Way.ADD, added=(*_keeping_lines(rules, kept), *lines)))
    return regrouping


def _is_target(robots: RobotsFile, crawler: Crawler) -> bool:
    selection = robots.read_by(crawler).select(crawler)
    if not selection.groups:
        return ANY in crawler.chain and not crawler.states_preference
    rules = selection.rules
    is_closed = blocks_in_general(rules)
    return not is_closed or any(rule.verdict is Verdict.ALLOWED for rule in rules.rules)


def _missing_lines(rules: RuleSet, patterns: Sequence[str]) -> tuple[bytes, ...]:
    present = {rule.pattern for rule in rules.rules if rule.verdict is Verdict.BLOCKED}
    return tuple(rule_text(Verdict.BLOCKED, it).encode() for it in dict.fromkeys(patterns) if it not in present)


def _keeping_lines(rules: RuleSet, kept: Sequence[str]) -> Iterator[bytes]:
    for path in kept:
        rule = rules.decide_once(path)
        if rule.verdict is not Verdict.BLOCKED and rule.pattern != f"{path}$":
            yield keeping_rule(path).encode()
