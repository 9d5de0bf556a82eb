"""Repairs of rules that block what search engines need, or that never decide."""

import re
from collections.abc import Iterable, Iterator

from tester.engine.assets import StablePlace
from tester.engine.checks.consequences import allows_assets_within, blocked_assets
from tester.engine.checks.injected import marked_lines
from tester.engine.crawlers.crawler import Crawler
from tester.engine.crawlers.names import IMAGE_SEARCH, MAJOR_SEARCH
from tester.engine.editing.repairs.patch import Case, Patch
from tester.engine.editing.resources import opening_edits, opening_scope, other_engines, outranked_inside
from tester.engine.findings import NOTE
from tester.engine.matching.patterns import Rule, Verdict, compile_rules
from tester.engine.matching.ruleset import RuleSet
from tester.engine.matching.witnesses import general_form, requestable_forms
from tester.engine.readings import GOOGLE
from tester.engine.syntax.parser import Field, Record, as_text
from tester.engine.urls import absolute

# `.js` alone would open .json and .jsp too. `.woff` is meant to cover .woff2.
_ENDINGS = {"css": (".css$", ".css?"), "js": (".js$", ".js?"), "fonts": (".woff",)}
_BUILDERS_PLACES = {"/_next": ("/_next/static/", "/_next/image?"), "/_nuxt": ("/_nuxt/",)}
_DEFAULT_FAVICON = "/favicon.ico"


def allow_assets(case: Case, record: Record) -> Patch | None:
    """Open only the styles, scripts and fonts in a folder: the rest of it may be blocked for a reason."""
    found = [
        (rule, rules, path)
        for rules in _rules_of(case, MAJOR_SEARCH)
        for path, rule in blocked_assets(rules)
        if rule.line == record.line
    ]
    paths = {path for _, _, path in found}
    # Where the main search engines have groups of their own, the * group still serves all the others.
    found += [
        (rule, rules, path)
        for rules in _rules_of(case, other_engines(case.robots))
        for path, rule in blocked_assets(rules)
        if path in paths and rule.line not in case.finding.lines and rule.line not in case.layout.injected
    ]
    wanted = {(rule, rules): _asset_places(rule, rules) for rule, rules, _ in found}
    wanted = {block: places for block, places in wanted.items() if places}
    if not any(rule.line == record.line for rule, _ in wanted):
        return None
    edits = (edit for (rule, rules), own in wanted.items() for edit in opening_edits(case.layout, rule, rules, own))
    scopes = (opening_scope(case.reach, rule, places) for (rule, _), places in wanted.items())
    # A folder inside it that has a rule of its own may be blocked for the sake of its scripts.
    outranks = any(
        next(outranked_inside(place, len(place.pattern), rules), None)
        for (_, rules), places in wanted.items()
        for place in places
        if place.ending
    )
    title = "Let crawlers fetch styles and scripts"
    return Patch(title, record.line, tuple(dict.fromkeys(edits)), tuple(scopes), needs_choice=outranks)


def _asset_places(rule: Rule, rules: RuleSet) -> list[StablePlace]:
    folder = rule.pattern.rstrip("*$")
    if builder := next((name for name in _BUILDERS_PLACES if name in rule.pattern), None):
        return [StablePlace(it) for it in _BUILDERS_PLACES[builder] if rules.decide(it + "#").line == rule.line]
    if file_type := re.search(r"\.(css|js)\Z", folder):
        start = folder[: file_type.start()]
        return [StablePlace(folder)] if file_type[1] == "css" else [StablePlace(start, it) for it in _ENDINGS["js"]]
    if allows_assets_within(folder, rules):
        return []
    endings = _ENDINGS.get(folder.rstrip("/").rpartition("/")[2]) or [*_ENDINGS["css"], *_ENDINGS["js"], ".woff"]
    return [StablePlace(folder, "*" + ending) for ending in endings]


def allow_favicon(case: Case) -> Iterator[Patch]:
    """Only the address that browsers try by default, or one that the rule names, is known to be the favicon."""
    if case.finding.severity is NOTE or not (path := case.finding.example):
        return
    blocks = _blocking(case, [IMAGE_SEARCH], path)
    if path == _DEFAULT_FAVICON or any("favicon" in rule.pattern for rule, _ in blocks):
        yield from filter(None, [_opening(case, f"Allow {path}", case.finding.lines[0], blocks, [StablePlace(path)])])


def allow_sitemap(case: Case, record: Record) -> Patch | None:
    if record.field is not Field.SITEMAP or not (target := absolute(as_text(record.value))):
        return None
    blocks = _blocking(case, MAJOR_SEARCH, target.path)
    return _opening(case, "Allow the sitemap", record.line, blocks, [StablePlace(target.path)])


def _rules_of(case: Case, crawlers: Iterable[Crawler]) -> list[RuleSet]:
    return [case.robots.read_by(crawler).rules_for(crawler) for crawler in crawlers]


def _blocking(case: Case, crawlers: Iterable[Crawler], path: str) -> list[tuple[Rule, RuleSet]]:
    """Return the owner's rules that keep one of the crawlers from the path, other than by shutting it out."""
    deciding = {rules.decide(path): rules for rules in _rules_of(case, crawlers)}
    return [
        (rule, rules)
        for rule, rules in deciding.items()
        if rule.verdict is Verdict.BLOCKED and not rule.is_catch_all and rule.line not in case.layout.injected
    ]


def _opening(
    case: Case, title: str, line: int, blocks: list[tuple[Rule, RuleSet]], places: list[StablePlace]
) -> Patch | None:
    if not (blocks and places):
        return None
    edits = dict.fromkeys(edit for rule, rules in blocks for edit in opening_edits(case.layout, rule, rules, places))
    scopes = (opening_scope(case.reach, rule, places) for rule in dict(blocks))
    return Patch(title, line, tuple(edits), tuple(scopes))


def remove_dead_rule(case: Case, record: Record) -> Patch | None:
    """Comment out a rule that always loses.

    A merely redundant rule is left to tidying, and a failed attempt to close the site to its owner. So that a rule
    works again if a CDN's lines are turned off, a file with such lines is left alone.
    """
    rules = compile_rules([record], GOOGLE)
    if case.finding.severity is NOTE or marked_lines(case.robots) or any(rule.is_catch_all for rule in rules):
        return None
    # In a group for Yandex alone, a rule can be dead as Yandex reads it and alive as Google would.
    forms = [form for rule in rules for form in requestable_forms(general_form(rule))]
    if any(own.decide(form).line == record.line for own in case.reach.rule_sets_at(record.line) for form in forms):
        return None
    return case.comment_out(record, "Turn the rules that always lose into comments")


def remove_disputed_rule(case: Case, record: Record) -> Patch:
    """Comment out a rule that crawlers read differently, although the owner may have meant the other reading."""
    title = "Turn the rule into a comment, so that all crawlers do as Google does"
    return case.comment_out(record, title).as_choice()
