"""Repairs of field names, of lines that crawlers skip, and of Sitemap and Crawl-delay lines."""

import re

from tester.engine.checks.encoding import other_format_of
from tester.engine.checks.fields import likely_field, name_as_meant
from tester.engine.editing.lines import commented_out, record_line
from tester.engine.editing.repairs.patch import Case, Patch
from tester.engine.findings import ERROR, NOTE
from tester.engine.syntax.parser import RULE_FIELDS, Field, Record, as_text, is_html
from tester.engine.urls import absolute

BARE_HOST = rb"(?i)www\.[\w.-]+|[\w.-]+\.(?:com|org|net)(?=\*?\Z)|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}(?=/)"
_BURIED_RECORD = rb"(?i)\W{0,4}?(user.?agent|allow|disallow|sitemap|crawl-delay)\b[ \t]*[:;=]?[ \t]*(.*)"
_DELAY = rb"(?i)(\d+(?:[.,]\d{1,2})?) *(?:s|secs?|seconds?)?[.;]?"


def correct_field(case: Case, record: Record) -> Patch | None:
    """`Disalow` is plainly a slip. `Disallow-training` is a field of someone's own that Google takes for a rule."""
    line = case.written(record)
    name, has_colon = name_as_meant(line, record)
    if not (meant := likely_field(name)):
        return None
    proper = name if name.lower() == meant.lower().encode() else meant.encode()
    indent, _, rest = line.partition(name)
    if not has_colon:
        rest = b": " + rest.lstrip(b" \t;=")
    title = "Add the missing colon" if proper == name else "Correct the spelling"
    return case.rewrite(record.line, title, indent + proper + rest)


def correct_unknown_field(case: Case, record: Record) -> Patch | None:
    """Correct a field that was meant as a rule, and comment out any other.

    A rule whose field cannot be guessed is left, since a comment would only hide the error.
    """
    if case.finding.severity is ERROR:
        return correct_field(case, record)
    return case.comment_out(record, "Turn the unknown instruction into a comment")


def hide_rule(case: Case, record: Record) -> Patch:
    return case.rewrite(record.line, "Make the rule a real comment, with #", commented_out(case.written(record)))


def make_readable(case: Case, record: Record) -> Patch | None:
    line = case.written(record).strip()
    if other_format_of(case.robots.data) or is_html(case.robots.data):
        return None
    if case.finding.severity is NOTE:
        return case.comment_out(record, "Turn the stray text into a comment")
    if absolute(as_text(line.split()[0])):
        if re.search(rb"(?i)sitemap", line):
            return case.rewrite(record.line, "Put “Sitemap:” before the address", record_line(Field.SITEMAP, line))
        return case.comment_out(record, "Turn the stray address into a comment")
    if (buried := re.fullmatch(_BURIED_RECORD, line)) and (field := likely_field(buried[1])):
        value = buried[2].rstrip(b"\"',;") if line.startswith((b'"', b"'")) else buried[2]
        # An empty User-agent line or rule would only regroup the others.
        return (
            case.rewrite(record.line, "Write the line so that crawlers read it", field.encode() + b": " + value)
            if value
            else None
        )
    above = case.record_before(record.line)
    if line.startswith(b"/") and above and above.field in RULE_FIELDS:
        return case.rewrite(record.line, "Make the path a rule like the one above it", record_line(above.field, line))
    return None


def comment_out_noindex(case: Case, record: Record) -> Patch:
    return case.comment_out(record, "Turn the line off; the pages need a noindex tag instead")


def correct_delay(case: Case, record: Record) -> Patch | None:
    if case.finding.severity is NOTE:
        return None
    if not (delay := re.fullmatch(_DELAY, record.value)):
        return case.comment_out(record, "Turn the unusable delay into a comment")
    return case.set_values(record, "Give the delay as a plain number", delay[1].replace(b",", b"."))
