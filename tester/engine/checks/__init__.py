"""The file check: one small function for each fault, run in an order that gives each cause one finding."""

from collections.abc import Callable, Iterator

from tester.engine.budget import Budget
from tester.engine.checks import (
    agents,
    consequences,
    dead_rules,
    encoding,
    fields,
    grouping,
    injected,
    lookalikes,
    paths,
    placeholders,
    preferences,
    sitemaps,
)
from tester.engine.checks.subject import Subject
from tester.engine.errors import TooMuchWork
from tester.engine.findings import WARNING, Finding, make_finding
from tester.engine.findings.file import CODES
from tester.engine.matching.robots import RobotsFile
from tester.engine.syntax.parser import Field

Check = Callable[[Subject], Iterator[Finding]]

CHECK_SECONDS = 3.0

# After one of these, anything else would be noise.
_NOT_TEXT: tuple[Check, ...] = (encoding.utf16_file, encoding.other_format)
# Each of these fully explains its lines, which later checks then pass over.
_EXPLAINING: tuple[Check, ...] = (
    encoding.too_large,
    encoding.line_too_long,
    placeholders.merge_conflict,
    placeholders.template_left_in,
    encoding.not_utf8,
    encoding.invisible_character,
    lookalikes.lookalike_character,
    encoding.several_records,
    fields.colon_found_later,
    fields.noindex_rule,
    fields.crawl_delay,
    preferences.ai_signal_invalid,
    fields.unsupported_field,
    fields.unknown_field,
    fields.unreadable_line,
    fields.rule_outside_group,
    sitemaps.sitemap_not_absolute,
    sitemaps.sitemap_not_public,
    paths.comment_cuts_rule,
    placeholders.route_placeholder,
    paths.regex_syntax,
    paths.path_never_matches,
)
_OTHERS: tuple[Check, ...] = (
    encoding.byte_order_mark,
    fields.missing_colon,
    fields.rule_in_html_comment,
    fields.misspelt_field,
    paths.dollar_inside,
    injected.cdn_added_rules,
    injected.cdn_blocks_search,
    preferences.ai_signal_conflict,
    preferences.ai_training_not_blocked,
    consequences.blocks_whole_site,
    consequences.blocks_assets,
    consequences.blocks_images,
    grouping.joined_groups,
    grouping.repeated_group,
    agents.agent_name_cut,
    agents.agent_name_unknown,
    sitemaps.sitemap_blocked,
    grouping.star_rules_lost,
    paths.unescaped_character,
    paths.lower_case_escape,
    paths.needless_escape,
    paths.parameter_rule_gap,
    dead_rules.rule_never_decides,
)
_GRAVITY = {code: place for place, code in enumerate(CODES)}


def check_file(robots: RobotsFile, origin: str = "", budget: Budget | None = None) -> list[Finding]:
    """The findings, gravest first. `origin` is the site that the file governs, where that is known."""
    subject = Subject(robots, origin, budget or Budget(CHECK_SECONDS))
    if findings := [finding for check in _NOT_TEXT for finding in check(subject)]:
        return findings
    if findings := list(encoding.html_body(subject)):
        if not robots.google.groups:
            return findings
        subject.explain(record.line for record in subject.unusual_records(Field.OTHER, Field.UNREADABLE))
    try:
        for check in _EXPLAINING + _OTHERS:
            found = list(check(subject))
            findings += found
            if found and check in _EXPLAINING:
                subject.explain(line for finding in found for line in finding.lines)
    except TooMuchWork:
        findings.append(make_finding("check-incomplete", WARNING, [], "The file is too complex to check in full."))
    return sorted(findings, key=_by_consequence)


def _by_consequence(finding: Finding) -> tuple[int, int]:
    return finding.severity.order, _GRAVITY[finding.code]
