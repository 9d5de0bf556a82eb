"""Rules that decide no URL for any crawler, and rules that decide only under another reading than Google's.

The test is exact: a rule decides some URL if and only if it wins its own general form.
"""

from collections.abc import Iterator

from msgspec import Struct

from tester.engine.budget import Budget
from tester.engine.checks.faults import LineFault, merge_faults
from tester.engine.checks.injected import marked_lines
from tester.engine.checks.readers import OTHER_READERS, OTHER_READERS_BY_NAME
from tester.engine.checks.subject import Subject
from tester.engine.findings import ERROR, NOTE, WARNING, Finding, Severity
from tester.engine.matching.groups import FileView, Group
from tester.engine.matching.patterns import NO_LINE, Rule, compile_rules
from tester.engine.matching.ruleset import RuleSet
from tester.engine.matching.witnesses import ANYTHING, example_of, general_form, requestable_forms
from tester.engine.phrases import quoted
from tester.engine.syntax.parser import content_of


class _Audience(Struct, frozen=True):
    """Crawlers that follow the same groups in the same reading."""

    view: FileView
    groups: tuple[Group, ...]
    other_reader: str = ""


class _Loss(Struct, frozen=True):
    rule: Rule
    winner: Rule
    audience: _Audience

    @property
    def is_overruled(self) -> bool:
        return self.rule.verdict is not self.winner.verdict


def rule_never_decides(subject: Subject) -> Iterator[Finding]:
    google = subject.robots.google
    followed = dict.fromkeys(groups for name, groups in google.by_name.items() if name not in OTHER_READERS_BY_NAME)
    waiting = {record.line for group in google.groups for record in group.rule_records if record.value}
    waiting -= subject.explained
    losses: dict[int, _Loss] = {}
    for groups in followed:
        _try_rules(subject, _Audience(google, groups), waiting, losses)

    disputed = []
    for audience in _other_audiences(subject, waiting):
        if _lose_again(audience, waiting, losses, subject.budget):
            continue
        for line in _try_rules(subject, audience, waiting, losses):
            if (loss := losses.get(line)) and loss.is_overruled and not loss.audience.other_reader:
                message = f"For Google, {_account(subject, loss)} For {audience.other_reader} it does decide."
                disputed.append(LineFault(line, WARNING, message))
    yield from merge_faults("rule-decides-for-some", disputed)

    dead = [losses[line] for line in sorted(waiting & losses.keys())]
    marked = set(marked_lines(subject.robots))
    by_kind: dict[tuple[str, Severity], list[_Loss]] = {}
    for loss in dead:
        is_cancelled = loss.is_overruled and loss.winner.line in marked and loss.rule.line not in marked
        key = "rule-never-decides:cdn" if is_cancelled else "rule-never-decides"
        by_kind.setdefault((key, ERROR if loss.is_overruled else NOTE), []).append(loss)
    for (key, severity), found in by_kind.items():
        faults = (
            LineFault(
                loss.rule.line, severity, _account(subject, loss), None, None if place else _example_of_loss(loss)
            )
            for place, loss in enumerate(found)
        )
        yield from merge_faults(key, faults)


def _other_audiences(subject: Subject, waiting: set[int]) -> Iterator[_Audience]:
    seen = set()
    for crawler in OTHER_READERS:
        if not waiting:
            return
        view = subject.robots.read_by(crawler)
        groups = view.choose(crawler)[1]
        if (view, groups) not in seen:
            seen.add((view, groups))
            yield _Audience(view, groups, crawler.token)


def _try_rules(subject: Subject, audience: _Audience, waiting: set[int], losses: dict[int, _Loss]) -> list[int]:
    """Return the waiting lines that decide some URL for this audience. They wait no more, and the rest get a loss."""
    subject.budget.check()
    if not (tried := [rule for group in audience.groups for rule in group.rules if rule.line in waiting]):
        return []
    rules, unusual = audience.view.merged(audience.groups), subject.unusual_rule_lines
    winners = rules.decide_all([ANYTHING.join(rule.pieces) for rule in tried], subject.budget)
    deciding = []
    for rule, winner in zip(tried, winners, strict=True):
        # The general form of a plainly written rule is one that crawlers can request, so winning it settles the matter.
        is_settled = winner is rule and rule.line not in unusual
        if is_settled or not (beater := _always_beaten_by(rule, rules, subject.budget)):
            deciding.append(rule.line)
        else:
            losses.setdefault(rule.line, _Loss(rule, beater, audience))
    waiting.difference_update(deciding)
    return deciding


def _always_beaten_by(rule: Rule, rules: RuleSet, budget: Budget) -> Rule | None:
    """Return a rule that beats this one, if there is no URL that this one decides."""
    first_winner = None
    for form in requestable_forms(general_form(rule)):
        budget.check()
        winner = rules.decide(form)
        if winner.line in (rule.line, NO_LINE):
            return None
        first_winner = first_winner or winner
    return first_winner


def _lose_again(audience: _Audience, waiting: set[int], losses: dict[int, _Loss], budget: Budget) -> bool:
    """Tell whether the waiting rules lose here too, to the same lines. That spares compiling the rest of the file."""
    lines = waiting | {losses[line].winner.line for line in waiting & losses.keys()}
    few = RuleSet(
        rule
        for group in audience.groups
        for rule in compile_rules((record for record in group.rule_records if record.line in lines), group.reading)
    )
    return all(
        rule.line in losses and _always_beaten_by(rule, few, budget) for rule in few.rules if rule.line in waiting
    )


def _account(subject: Subject, loss: _Loss) -> str:
    loser, winner = (
        f"{quoted(content_of(subject.robots.parsed.lines[rule.line - 1]))} on line {rule.line}"
        for rule in (loss.rule, loss.winner)
    )
    reader = f", as {loss.audience.other_reader} reads them" if loss.audience.other_reader else ""
    return f"{loser} {'always loses to' if loss.is_overruled else 'adds nothing to'} {winner}{reader}."


def _example_of_loss(loss: _Loss) -> str | None:
    rules = loss.audience.view.merged(loss.audience.groups)
    return example_of(loss.rule, lambda path: rules.decide(path).line == loss.winner.line)
