"""Repeating rules of the `*` group in a named group, together with the Allow lines that carve out of them."""

from collections.abc import Sequence

from tester.engine.budget import Budget
from tester.engine.compare.overlap import shared_forms
from tester.engine.editing.layout import rule_records
from tester.engine.editing.lines import copy_of
from tester.engine.matching.groups import Selection
from tester.engine.matching.patterns import Rule, Verdict
from tester.engine.matching.prefixes import PrefixFamilies
from tester.engine.matching.ruleset import RuleSet
from tester.engine.matching.witnesses import general_form, requestable_forms


def repeat_rules(blocks: Sequence[Rule], star: Selection, own: RuleSet, budget: Budget) -> list[bytes]:
    """Return the lines to add, in the file's order. An Allow of what the named group itself blocks is left out."""
    lines = {rule.line for rule in blocks}
    present = {(rule.verdict, rule.pieces) for rule in own.rules}
    families = PrefixFamilies(blocks)
    for allow in star.rules.contenders:
        if allow.verdict is not Verdict.ALLOWED or (allow.verdict, allow.pieces) in present:
            continue
        budget.check()
        forms = requestable_forms(general_form(allow))
        is_open = any(own.decide(form).verdict is Verdict.ALLOWED for form in forms)
        if is_open and any(_carves_out(allow, block, budget) for block in families.related_to(allow.pieces[0])):
            lines.add(allow.line)
    return [copy_of(record) for record in rule_records(star.groups) if record.line in lines]


def _carves_out(allow: Rule, block: Rule, budget: Budget) -> bool:
    if allow.rank < block.rank:
        return False
    budget.check()
    return shared_forms(general_form(allow), general_form(block), 1) != []
