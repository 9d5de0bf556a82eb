"""Repairs of the text itself: its encoding, its characters and its line breaks."""

import re
from collections.abc import Callable, Iterator

from tester.engine.checks.encoding import is_invisible
from tester.engine.checks.lookalikes import plain_spelling
from tester.engine.editing.reach import patterns_of
from tester.engine.editing.repairs.patch import Case, Patch
from tester.engine.editing.repairs.sitemaps import fill_in_site
from tester.engine.editing.scope import Direction, Scope
from tester.engine.syntax.edits import replace_line
from tester.engine.syntax.escapes import encode_pattern
from tester.engine.syntax.parser import RULE_FIELDS, Field, Record, as_text, byte_order_mark, parse, utf16_codec

_WRITTEN_BREAK = rb"(?i)(?:\\r)?\\n|<br ?/?>"
_FIELD_START = rb"(?i)(?=(?:user-agent|disallow|(?<!dis)allow|sitemap|crawl-delay)\s*:)"


def reencode(case: Case) -> Iterator[Patch]:
    data = case.robots.data
    if codec := utf16_codec(data):
        yield _recoding(
            case, "Save the file as UTF-8", lambda old: old.decode(codec, "replace").removeprefix("\ufeff").encode()
        )
        return
    for record in case.records:
        if record.field in RULE_FIELDS and _is_latin_1(record.value):
            spellings = record.value.decode("latin-1").encode(), encode_pattern(record.value).encode()
            yield case.set_values(record, "Write the accented letters in UTF-8, and keep the old spelling", *spellings)


def _is_latin_1(value: bytes) -> bool:
    """Accented letters stand among plain ones. Longer runs are another alphabet, in an encoding we cannot tell."""
    holds_no_utf8 = not value.isascii() and value.decode(errors="ignore").isascii()
    return holds_no_utf8 and not re.search(rb"[\x80-\xff]{3}|[\x80-\x9f]", value)


def remove_byte_order_mark(case: Case) -> Iterator[Patch]:
    patch = _recoding(case, "Remove the byte order mark", lambda old: old.removeprefix(byte_order_mark(old)))
    # A second mark would be skipped in its turn, which would bring the first line into force.
    has_second = byte_order_mark(case.robots.all_lines[0] if case.robots.all_lines else b"")
    yield patch if has_second else patch._replace(scopes=())


def _recoding(case: Case, title: str, recode: Callable[[bytes], bytes]) -> Patch:
    """Lines that come into force may close the URLs of their rules. A crawler that gains a group may be freed."""
    blocks = [record for record in parse(recode(case.robots.data)).records if record.field is Field.DISALLOW]
    return Patch(title, 1, (), (Scope(Direction.OPENS), Scope(Direction.CLOSES, patterns_of(blocks))), recode=recode)


def remove_invisible_characters(case: Case) -> Iterator[Patch]:
    for number in case.lines:
        case.budget.check()
        content, mark, comment = case.layout.line(number).partition(b"#")
        if b"\0" in content or as_text(content).encode() != content:
            continue
        name, colon, value = (_without_invisible(part) for part in as_text(content).partition(":"))
        # A wide or non-breaking space inside a path may be part of the URL.
        if not any(map(is_invisible, value)):
            retyped = " ".join(filter(None, [" ".join(name.split()) + colon, value])).encode()
            gap = b" " if mark and retyped else b""
            yield case.rewrite(number, "Remove the invisible characters", retyped + gap + mark + comment)


def _without_invisible(text: str) -> str:
    return "".join(symbol for symbol in text if symbol.isspace() or not is_invisible(symbol)).strip()


def replace_lookalikes(case: Case, record: Record) -> Patch | None:
    content, mark, comment = case.written(record).partition(b"#")
    text = as_text(content)
    plain = plain_spelling(text)
    value_at = plain.find(":") + 1
    if text[:value_at].isascii():
        # A path may rightly be in another alphabet, so unless all of it is disguised only its first sign is.
        first_sign = len(text) - len(text[value_at:].lstrip()) + 1
        end = len(text) if plain.isascii() else first_sign
    else:
        end = value_at
    retyped = (plain[:end] + text[end:]).encode()
    if retyped == content or text.encode() != content:
        return None
    return case.rewrite(record.line, "Type the plain characters", retyped + mark + comment)


def split_records(case: Case, record: Record) -> Patch | None:
    lines = []
    for line in re.split(_WRITTEN_BREAK, case.written(record)):
        content, mark, comment = line.partition(b"#")
        parts = [part.strip() for part in re.split(_FIELD_START, content) if part.strip()] or [b""]
        # In `Allow: Sitemap: …` the first field has no value, and is a slip.
        parts = [part for part in parts[:-1] if not part.endswith(b":")] + parts[-1:]
        lines += [*parts[:-1], (parts[-1] + b" " + mark + comment).strip()]
    if not lines[-1]:
        lines.pop()
    return case.rewrite(record.line, "Put each instruction on a line of its own", *lines)


def remove_template(case: Case) -> Iterator[Patch]:
    """Only front matter and the site's own address can be dealt with here. Other code has to be run."""
    fence = case.robots.parsed.records[0].name
    fences = [record.line for record in case.records if record.name == fence and fence in (b"---", b"+++")]
    if len(fences) > 1 and fences[0] == case.robots.parsed.records[0].line:
        edits = tuple(map(replace_line, range(fences[0], fences[1] + 1)))
        yield Patch("Remove the front matter", fences[0], (*edits, *case.layout.remove_gap(*fences[:2])), ())
    yield from filter(None, (fill_in_site(case, record) for record in case.records if record.field is Field.SITEMAP))
