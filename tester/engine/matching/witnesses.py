"""Reasoning about all the URLs of a pattern through one string, and turning that string into an example.

A pattern's general form has `#` in place of each wildcard: `/shop/*.pdf` gives `/shop/#.pdf#`. No pattern can
hold a `#`, so only a wildcard matches one. A rule that matches the general form therefore matches every URL that
the pattern does, and the ordinary matcher can answer questions about all of them at once.
"""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from tester.engine.budget import Budget
from tester.engine.matching.patterns import Rule, Verdict, split_pattern
from tester.engine.matching.ruleset import RuleSet
from tester.engine.urls import is_normal_path
from tester.engine.utility_pages import looks_like_utility

ANYTHING = "#"
EVERY_PATH = "/" + ANYTHING

# Where an empty wildcard would read oddly, as in /.pdf or //feed.
_WANTS_A_WORD = re.compile(r"(?<=/)#(?=[./?&=;,_-])")
_WANTS_A_PARAMETER = "?#&"
_FORMS_TRIED = 8
_NOT_PAGES = ("/robots.txt", "/ads.txt", "/app-ads.txt", "/favicon.ico")
_FILLERS = ("page", "x", "0", "~", "_", "-", "Z", "!")


def general_form(rule: Rule) -> str:
    return ANYTHING.join(rule.pieces)


def form_of(pattern: str) -> str:
    return ANYTHING.join(split_pattern(pattern))


def blocks_in_general(rules: RuleSet) -> bool:
    """Tell whether a URL is blocked unless a narrower rule opens it."""
    return rules.decide_once(EVERY_PATH).verdict is Verdict.BLOCKED


def as_pattern(form: str) -> str:
    """Write a general form in the notation of robots.txt."""
    if not form.endswith(ANYTHING):
        form += "$"
    elif not form.endswith("$" + ANYTHING):
        form = form[:-1]
    return form.replace(ANYTHING, "*")


def requestable_forms(form: str, is_path: Callable[[str], bool] = is_normal_path) -> Iterator[str]:
    """Yield general forms that together cover the normalised URLs of `form`, if a crawler can request any."""
    for rooted in _rooted(form) if form.startswith(ANYTHING) else (form,):
        if is_path(rooted.replace(ANYTHING, "x")):
            yield rooted
            continue
        # `{` is escaped in a path but not in a query, which may start in any wildcard. `'` is the other way round.
        wildcard = rooted.find(ANYTHING, rooted.rfind("'") + 1)
        while wildcard >= 0:
            with_query = f"{rooted[:wildcard]}{ANYTHING}?{rooted[wildcard:]}"
            if not is_path(with_query.replace(ANYTHING, "x")):
                break
            yield with_query
            wildcard = rooted.find(ANYTHING, wildcard + 1)


def _rooted(form: str) -> list[str]:
    """Every path starts with a slash, which a leading wildcard either covers or leaves to the next piece."""
    return ["/" + form, form[1:]] if form[1:2] == "/" else ["/" + form]


def find_example(form: str, confirms: Callable[[str], bool]) -> str | None:
    """Return the most readable URL of a requestable form that the real matcher confirms."""
    return next((path for path in _candidates(form) if confirms(path) and is_normal_path(path)), None)


def _candidates(form: str) -> Iterator[str]:
    worded = _WANTS_A_WORD.sub(_FILLERS[0], form).replace(_WANTS_A_PARAMETER, "?x=1&")
    yield worded.replace(ANYTHING, "")
    if worded.endswith(ANYTHING):
        stem = worded.replace(ANYTHING, "")
        if stem[-1:].isalnum() and "?" not in stem:
            yield f"{stem}/{_FILLERS[0]}"
        yield stem + _FILLERS[0]
    for filler in _FILLERS:
        yield form.replace(ANYTHING, filler)


def example_of(rule: Rule, confirms: Callable[[str], bool]) -> str | None:
    forms = islice(requestable_forms(general_form(rule)), _FORMS_TRIED)
    return next(filter(None, (find_example(form, confirms) for form in forms)), None)


def whole_site_block(rules: RuleSet, budget: Budget) -> Rule | None:
    """Return the rule that blocks every page, if no Allow ever gets past it."""
    rule = rules.decide_once(EVERY_PATH)
    if rule.verdict is not Verdict.BLOCKED:
        return None
    for allow in (
        other
        for other in rules.contenders
        if other.verdict is Verdict.ALLOWED and not other.pattern.startswith(_NOT_PAGES)
    ):
        for form in requestable_forms(general_form(allow)):
            budget.check()
            if rules.decide(form) is allow:
                return None
    return rule


def blocks_to_repeat(star: RuleSet) -> list[Rule]:
    """Return the Disallow rules that a named group should repeat. Styles, scripts and images are rightly open."""
    from tester.engine.assets import is_about_assets  # its expressions are slow to compile, and few commands need them

    blocks = (rule for rule in star.contenders if rule.verdict is Verdict.BLOCKED and not is_about_assets(rule.pattern))
    return sorted(blocks, key=lambda rule: rule.line)


class StarRuleGaps:
    """Finds a URL that `*` blocks and a named group lets through, other than by an Allow aimed at it."""

    def __init__(self, star: RuleSet, budget: Budget) -> None:
        self._star, self._budget = star, budget
        # An owner recognises the example of a rule without wildcards, and sees at once why a cart or a login matters.
        self._blocks = sorted(
            blocks_to_repeat(star),
            key=lambda rule: ("*" in rule.pattern.rstrip("*"), not looks_like_utility(rule.pattern.rstrip("*"))),
        )

    def example_for(self, own: RuleSet) -> str | None:
        self._budget.check()
        if not self._blocks or (catch_all := own.decide_once(EVERY_PATH)).verdict is Verdict.BLOCKED:
            return None
        kept = {rule.pieces for rule in own.contenders if rule is not catch_all}

        def gets_through(path: str) -> bool:
            return own.decide(path) is catch_all and self._star.decide(path).verdict is Verdict.BLOCKED

        for rule in self._blocks:
            self._budget.check()
            if rule.pieces not in kept and (path := example_of(rule, gets_through)):
                return path
        return None
