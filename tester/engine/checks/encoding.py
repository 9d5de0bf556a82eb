"""Faults in the bytes: the wrong kind of file, the wrong encoding, too much of it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from tester.engine.checks.faults import LineFault, merge_faults
from tester.engine.checks.subject import Subject
from tester.engine.findings import ERROR, NOTE, WARNING, Finding, make_finding
from tester.engine.phrases import counted, quoted
from tester.engine.syntax.parser import (
    MAX_LINE_BYTES,
    MAX_READ_BYTES,
    RULE_FIELDS,
    Field,
    as_text,
    content_of,
    is_html,
    utf16_codec,
)

OTHER_FORMATS = {
    b"{\\rtf": "a rich text (RTF) document",
    b"PK\x03\x04": "a Word document or a zip archive",
    b"\x1f\x8b": "compressed with gzip",
    b"%PDF-": "a PDF document",
}
# Persian and Indic words need the joiners, and CJK paths use the wide space.
_PART_OF_A_WORD = "(?<=[^\x00-\x7f])[\u200c\u200d\u3000](?=[^\x00-\x7f])"
_SECOND_FIELD = (
    rb"(?:\s|\\[nr]|`n|<br ?/?>|^)(?i:user-agent|disallow|allow|sitemap|crawl-delay)\s*:"
    rb"|(?:User-[aA]gent|Disallow|Sitemap): "
)
_CONTROL_BYTE = re.compile(rb"[\x00-\x08]")
_RECORD = rb"(?i)user.?agent|allow|sitemap|\A\s*+#"
_VISIBLE_ASCII = bytes(range(0x20, 0x7F)) + b"\t\r\n"


def is_utf16(data: bytes) -> bool:
    return utf16_codec(data) is not None


def utf16_file(subject: Subject) -> Iterator[Finding]:
    if is_utf16(subject.robots.data):
        yield make_finding("not-utf8", ERROR, [1], "The file is saved as UTF-16, so Google finds no rules in it.")


def other_format(subject: Subject) -> Iterator[Finding]:
    if name := other_format_of(subject.robots.data):
        yield make_finding("unreadable-line", ERROR, [1], f"The file is {name}. Save it as plain text.")


def other_format_of(data: bytes) -> str:
    """Return what the file is, if it is not text. Stray bytes beside a rule leave it a robots.txt."""
    if name := next((name for start, name in OTHER_FORMATS.items() if data.startswith(start)), None):
        return name
    is_binary = _CONTROL_BYTE.search(data, 0, 4096) and not is_utf16(data) and not re.search(_RECORD, data)
    return "binary data, not text" if is_binary else ""


def html_body(subject: Subject) -> Iterator[Finding]:
    if is_html(subject.robots.data):
        rules = sum(len(group.rule_records) for group in subject.robots.google.groups)
        usable = f"Google still finds {counted(rules, 'rule')} in it" if rules else "Google finds no rules in it"
        yield make_finding("html-body", ERROR, [1], f"The file is HTML. {usable}.")


def too_large(subject: Subject) -> Iterator[Finding]:
    robots = subject.robots
    if len(robots.data) <= MAX_READ_BYTES:
        return
    first_lost = robots.first_unread_line
    lost = sum(repeats for line, repeats in Counter(robots.unread_lines()).items() if content_of(line))
    size = f"The file is longer than {MAX_READ_BYTES:,} bytes."
    if lost:
        message = f"{size} From line {first_lost:,} on, Google loses {counted(lost, 'record')}, in whole or in part."
        yield make_finding("too-large", ERROR, [first_lost], message)
    else:
        line = min(first_lost, len(robots.all_lines))
        yield make_finding("too-large", WARNING, [line], f"{size} So far only comments and blank lines are lost.")


def byte_order_mark(subject: Subject) -> Iterator[Finding]:
    parsed = subject.robots.parsed
    if parsed.byte_order_mark:
        first_line_counts = bool(parsed.records) and parsed.records[0].line == 1
        message = "The file starts with an invisible byte order mark" + (
            ", right before its first record." if first_line_counts else ". No record shares its line."
        )
        yield make_finding("byte-order-mark", WARNING if first_line_counts else NOTE, [1], message)


def not_utf8(subject: Subject) -> Iterator[Finding]:
    if subject.robots.parsed.data.isascii():
        return iter(())
    records = [record for record in subject.unusual_records() if not _is_utf8(record.name + b" " + record.value)]
    severity = ERROR if any(record.field in RULE_FIELDS for record in records) else NOTE
    faults = (
        LineFault(record.line, severity, f"{quoted(record.value or record.name)} holds bytes that are not UTF-8.")
        for record in records
    )
    return merge_faults("not-utf8", faults)


def _is_utf8(raw: bytes) -> bool:
    return raw.isascii() or as_text(raw).encode() == raw


def invisible_character(subject: Subject) -> Iterator[Finding]:
    if not subject.robots.data.translate(None, _VISIBLE_ASCII):
        return iter(())
    faults = []
    for number, line in enumerate(subject.robots.parsed.lines, 1):
        content = line.partition(b"#")[0].strip()
        if not content.translate(None, _VISIBLE_ASCII) or number in subject.explained:
            continue
        text = re.sub(_PART_OF_A_WORD, "", as_text(content))
        if symbol := next(filter(is_invisible, text), None):
            name = unicodedata.name(symbol, "control character").lower()
            message = f"Line {number} holds the character U+{ord(symbol):04X} ({name})."
            faults.append(LineFault(number, ERROR if any(map(str.isalnum, text)) else NOTE, message, symbol))
    return merge_faults("invisible-character", faults)


def is_invisible(symbol: str) -> bool:
    return symbol not in " \t" and unicodedata.category(symbol) in ("Cc", "Cf", "Zl", "Zp", "Zs")


def several_records(subject: Subject) -> Iterator[Finding]:
    faults = (
        LineFault(record.line, ERROR, f"Everything after the first field is read as one value: {quoted(record.value)}.")
        for record in subject.unusual_records(Field.USER_AGENT, Field.SITEMAP, Field.OTHER, *RULE_FIELDS)
        if b":" in record.value and re.search(_SECOND_FIELD, record.value)
    )
    return merge_faults("several-records", faults)


def line_too_long(subject: Subject) -> Iterator[Finding]:
    faults = (
        LineFault(
            record.line,
            ERROR,
            f"Line {record.line} has {len(line):,} bytes, and only the first {MAX_LINE_BYTES:,} are read.",
        )
        for record in subject.unusual_records()
        if len(line := subject.written(record)) > MAX_LINE_BYTES
        and len(line.partition(b"#")[0].rstrip()) > MAX_LINE_BYTES
    )
    return merge_faults("line-too-long", faults)
