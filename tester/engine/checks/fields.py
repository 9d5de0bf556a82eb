"""Lines that crawlers skip, lines that only some accept, and records other than rules."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tester.engine.checks.faults import LineFault, merge_faults
from tester.engine.checks.subject import Subject
from tester.engine.crawlers.crawler import ANY
from tester.engine.findings import ERROR, NOTE, WARNING, Finding
from tester.engine.matching.robots import is_crawl_delay
from tester.engine.phrases import counted, quoted
from tester.engine.syntax.parser import RULE_FIELDS, Field, Record, as_text

_NO_READER = "no crawler is known to read it"
_EXTRA_FIELDS = {
    b"host": "Yandex dropped it in 2018",
    b"clean-param": "Yandex reads it",
    b"request-rate": "SeznamBot reads it",
    b"content-signal": "it states a wish, and blocks nothing",
    b"content-usage": "it states a wish, and blocks nothing",
    b"license": "it points to your terms, and blocks nothing",
    **dict.fromkeys(
        b"visit-time llms-txt llms-full llms-full-txt llm-policy agentmap robot-version comment domain noarchive "
        b"revisit-after".split(),
        _NO_READER,
    ),
}
_LIKELY_FIELDS = (
    *("User-agent", "Disallow", "Allow", "Sitemap", "Crawl-delay"),
    *("Content-Signal", "Content-Usage", "License"),
)
_FIELD_NAME = rb"[A-Za-z][\w-]*(?: [\w-]+)?"
_FIELD_WITHOUT_COLON = rb"(?i)(user-agent|allow|disallow|sitemap|crawl-delay)[ \t]+(?=[^ \t:])"
_FIELD_THEN_VALUE = rb"([A-Za-z][A-Za-z_ -]{2,14}?)[ \t;=]*(?:[/*]|https?://)"
_MEANT_AS_RECORD = (
    rb"(?i)/[\w.-]|(?:<.*>\s*|\W{0,4})"
    rb"(?:user.?agent|allow|disallow|sitemap|crawl-delay|content-(?:signal|usage))\b"
)
_SECONDS = rb"\d{1,9}(?:\.\d{0,9})?|\.\d{1,9}"
_BING_MAX_DELAY = 20
_BING_NAMES = (ANY, "bingbot", "msnbot")


def missing_colon(subject: Subject) -> Iterator[Finding]:
    faults = (
        LineFault(record.line, WARNING, f"There is no colon after {quoted(record.name)}.", record.field)
        for record in subject.unusual_records()
        if record.lenient and not record.has_colon
    )
    return merge_faults("missing-colon", faults)


def colon_found_later(subject: Subject) -> Iterator[Finding]:
    """In `Sitemap https://…` the first colon is the URL's, so even Google reads the wrong value."""
    faults = (
        LineFault(
            record.line,
            ERROR,
            f"There is no colon after {quoted(start[1])}, so even Google reads only {quoted(record.value)}.",
            record.field,
        )
        for record in subject.unusual_records()
        if record.lenient and record.has_colon and (start := re.match(_FIELD_WITHOUT_COLON, record.name))
    )
    return merge_faults("missing-colon", faults)


def misspelt_field(subject: Subject) -> Iterator[Finding]:
    faults = (
        LineFault(
            record.line, WARNING, f"Google reads {quoted(record.name)} as {record.field.value}.", record.name.lower()
        )
        for record in subject.unusual_records()
        if record.lenient and record.has_colon
    )
    return merge_faults("misspelt-field", faults)


def noindex_rule(subject: Subject) -> Iterator[Finding]:
    faults = (
        LineFault(record.line, ERROR, f"{quoted(record.name + b': ' + record.value)} has no effect on Google.", name)
        for record in subject.records(Field.OTHER)
        if (name := record.name.lower()) in (b"noindex", b"nofollow")
    )
    return merge_faults("noindex-rule", faults)


def crawl_delay(subject: Subject) -> Iterator[Finding]:
    if not (delays := list(filter(is_crawl_delay, subject.records(Field.OTHER)))):
        return iter(())
    by_name = subject.robots.google.by_name
    for_bing = {
        record.line for name in _BING_NAMES for group in by_name.get(name, ()) for record in group.other_records
    }
    return merge_faults("crawl-delay", (_delay_fault(record, record.line in for_bing) for record in delays))


def _delay_fault(record: Record, is_for_bing: bool) -> LineFault:
    if not re.fullmatch(_SECONDS, record.value):
        return LineFault(record.line, WARNING, f"{quoted(record.value)} is not a number of seconds.")
    seconds = float(record.value)
    allowance = f"allows {counted(int(86_400 / seconds), 'request')} a day" if seconds >= 1 else "slows little"
    message = f"A delay of {seconds:g} s {allowance}, for the crawlers that honour it. Google does not."
    is_out_of_range = is_for_bing and seconds > 0 and not 1 <= seconds <= _BING_MAX_DELAY
    if is_out_of_range:
        message += f" Bing is reported to take only delays from 1 to {_BING_MAX_DELAY} s."
    return LineFault(record.line, NOTE, message, is_out_of_range)


def unsupported_field(subject: Subject) -> Iterator[Finding]:
    faults = (
        LineFault(
            record.line, NOTE, f"Google ignores {quoted(record.name)}: {_EXTRA_FIELDS.get(name, _NO_READER)}.", name
        )
        for record in subject.records(Field.OTHER)
        if record.has_colon and ((name := record.name.lower()) in _EXTRA_FIELDS or name.startswith(b"acap-"))
    )
    return merge_faults("unsupported-field", faults)


def unknown_field(subject: Subject) -> Iterator[Finding]:
    return merge_faults("unknown-field", subject.faults_of_unknown_lines(_field_fault))


def _field_fault(line: bytes, record: Record) -> LineFault | None:
    name, has_colon = name_as_meant(line, record)
    meant = likely_field(name)
    if meant and (has_colon or meant.lower() != as_text(name).lower()):
        advice = f"Did you mean {meant}{'' if has_colon else ', with a colon after it'}?"
        return LineFault(record.line, ERROR, f"{quoted(name)} is not a field. {advice}", name.lower())
    if not meant and _is_rule_in_shape(record) and re.search(rb"(?i)^di|l+ow", name):
        return LineFault(record.line, ERROR, f"{quoted(name)} is neither Allow nor Disallow.", name.lower())
    if record.has_colon and re.fullmatch(_FIELD_NAME, record.name) and not _is_bare_url(record):
        message = f"{quoted(name)} is not a field that we know any crawler to read."
        return LineFault(record.line, WARNING, message, name.lower())
    return None


def name_as_meant(line: bytes, record: Record) -> tuple[bytes, bool]:
    """Return what stands where a field's name would, and whether a colon follows it."""
    if not likely_field(record.name) and (start := re.match(_FIELD_THEN_VALUE, line.strip())):
        return start[1], False
    return record.name, record.has_colon


@lru_cache(maxsize=256)
def likely_field(name: bytes) -> str | None:
    """Return the field that `name` is, or is probably a slip for."""
    from rapidfuzz.distance import OSA  # slow to import, and most files have no unknown field

    typed = as_text(name).lower()
    near = [field for field in _LIKELY_FIELDS if OSA.distance(typed, field.lower()) <= min(2, len(field) // 4)]
    # A name as near to Allow as to Disallow could mean either, and they are opposites.
    return near[0] if len(near) == 1 else None


def _is_rule_in_shape(record: Record) -> bool:
    return record.value.startswith((b"/", b"*")) and record.name.isalpha()


def _is_bare_url(record: Record) -> bool:
    return record.value.startswith(b"//") and record.name.lower() in (b"http", b"https")


def unreadable_line(subject: Subject) -> Iterator[Finding]:
    return merge_faults("unreadable-line", subject.faults_of_unknown_lines(_line_fault))


def _line_fault(line: bytes, record: Record) -> LineFault:
    text = line.strip()
    if _is_bare_url(record):
        message = f"{quoted(text)} is a URL alone. A sitemap needs “Sitemap:” before it."
        return LineFault(record.line, ERROR, message, "URL")
    if text.startswith(b"<!--") and text.endswith(b"-->"):
        message = f"{quoted(text)} is an HTML comment, which crawlers skip. Here a comment starts with #."
        return LineFault(record.line, NOTE, message, "HTML comment")
    if re.match(_MEANT_AS_RECORD, text[:500]):
        return LineFault(record.line, ERROR, f"{quoted(text)} looks meant as a record, but crawlers cannot read it.")
    return LineFault(record.line, NOTE, f"{quoted(text)} is neither a record nor a comment.")


def rule_in_html_comment(subject: Subject) -> Iterator[Finding]:
    if b"<!--" not in subject.robots.data:
        return iter(())
    faults: list[LineFault] = []
    enclosed: list[Record] | None = None
    for record in subject.robots.parsed.records:
        text = subject.written(record)
        if enclosed is not None and record.field in RULE_FIELDS and record.value:
            enclosed.append(record)
        if b"-->" in text:
            faults += (
                LineFault(rule.line, WARNING, f"<!-- and --> hide nothing here: crawlers still obey line {rule.line}.")
                for rule in enclosed or ()
            )
            enclosed = None
        elif text.lstrip().startswith(b"<!--"):
            enclosed = []
    return merge_faults("rule-in-html-comment", faults)


def rule_outside_group(subject: Subject) -> Iterator[Finding]:
    faults = (
        LineFault(record.line, ERROR, f"No User-agent line that crawlers can read comes before line {record.line}.")
        for record in subject.robots.google.outside_groups
        if record.field in RULE_FIELDS and record.value
    )
    return merge_faults("rule-outside-group", faults)
