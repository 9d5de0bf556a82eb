"""crawler-commons, the parser of Common Crawl's CCBot.

It reads text where Google reads bytes, strips HTML tags, has its own list of misspellings, and escapes rules and
paths alike. Its cap on Crawl-delay is left out, because Common Crawl's crawler lifts it.
"""

import re
from bisect import bisect_right
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from itertools import accumulate
from operator import attrgetter

from tester.engine.readings.reading import Evidence, Reading
from tester.engine.syntax.agents import agent_names
from tester.engine.syntax.escapes import NEEDLESS_ESCAPE, STRAY_PERCENT, encode_pattern, escape, unescape
from tester.engine.syntax.parser import MAX_LINE_BYTES, RULE_FIELDS, Field, ParsedFile, Record

_SPELLINGS = {
    Field.USER_AGENT: "user-agent,useragent,user agent,user-agents,users-agent,user-agnet,useg-agent,ser-agent",
    Field.ALLOW: "allow",
    Field.DISALLOW: "disallow,disallows,dissallow,dissalow,disalow,diasllow,disallaw,desallow,dssalow,dsallow,"
    "diallow,disllow",
}
_FIELDS = {name: field for field, names in _SPELLINGS.items() for name in names.split(",")}
_FIELD_NAMES = tuple(name.encode() for name in _FIELDS)
_RECORD = rf"(?ai)({'|'.join(_FIELDS)})(?:[ \t]*+(:)|[ \t])(.*)"
_GROUP_FIELDS = (Field.USER_AGENT, *RULE_FIELDS)
_by_line = attrgetter("line")

_PLAIN_BYTES = bytes([*b"\t\n\r", *range(32, 127)]).replace(b"<", b"")
_TRIMMED = "".join(map(chr, range(33)))
_UNICODE_LINE_END = "[\x85\u2028\u2029]"
_UTF16_LINE = r"[^\r\n]+"
_PAGE_TAG = r"(?i)<(?:html|head|body)\s*>"
_TAG = r"<[^>]+>"

_UNSAFE = r'\x00-\x20"<>\[\]^`{|}\x7f'
_ESCAPED_IN_RULE = re.compile(rf"[{_UNSAFE}]|{STRAY_PERCENT.pattern}")
_ESCAPED_IN_PATH = re.compile(rf"[{_UNSAFE}*$]|{STRAY_PERCENT.pattern}")


def _records(parsed: ParsedFile) -> list[Record]:
    if not _is_plain_text(parsed):
        return _reread(parsed.records, _text_lines(parsed))
    if not (doubtful := list(filter(_may_read_otherwise, parsed.records))):
        return parsed.records
    lines = {record.line: parsed.lines[record.line - 1].decode() for record in doubtful}
    settled = [record for record in parsed.records if record.line not in lines]
    return sorted(settled + _reread(doubtful, lines.items()), key=_by_line)


def _is_plain_text(parsed: ParsedFile) -> bool:
    return not parsed.data.translate(None, _PLAIN_BYTES) and max(map(len, parsed.lines), default=0) <= MAX_LINE_BYTES


def _may_read_otherwise(record: Record) -> bool:
    return record.lenient or (record.field not in _GROUP_FIELDS and record.name.lower().startswith(_FIELD_NAMES))


def _reread(records: list[Record], lines: Iterable[tuple[int, str]]) -> list[Record]:
    """Return the group lines that this parser finds in the text, among Google's records of the other lines."""
    googles = {record.line: record for record in records}
    own, read_record = [], re.compile(_RECORD).fullmatch
    for number, line in lines:
        if found := read_record(line.partition("#")[0].strip(_TRIMMED)):
            name, colon, value = found.groups()
            field = _FIELDS[name.lower()]
            is_exact = bool(colon) and name.lower() == field.value.lower()
            own.append(Record(number, field, name.encode(), value.strip(_TRIMMED).encode(), bool(colon), not is_exact))
            googles.pop(number, None)
    others = [record for record in googles.values() if record.field not in _GROUP_FIELDS]
    return sorted([*own, *others], key=_by_line)


def _text_lines(parsed: ParsedFile) -> Iterator[tuple[int, str]]:
    """Yield each line of text, with the number of the line of bytes in which it starts."""
    lines = list(_decoded_lines(parsed.data))
    text = "\n".join(line for _, line in lines)
    is_page = bool(re.search(_PAGE_TAG, text))
    if is_page and "user-agent:" not in text.lower():
        return
    for number, line in lines:
        for part in [line] if line.isascii() else re.split(_UNICODE_LINE_END, line):
            yield number, _without_tags(part) if is_page else part


def _without_tags(line: str) -> str:
    # Searching past the last bracket would take quadratic time on a line of unclosed tags.
    tagged, bracket, rest = line.rpartition(">")
    return re.sub(_TAG, "", tagged + bracket) + rest


def _decoded_lines(data: bytes) -> Iterator[tuple[int, str]]:
    if not data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        for number, line in enumerate(data.splitlines(), 1):
            yield number, line.decode("utf-8-sig" if number == 1 else "utf-8", "replace")
        return
    line_ends = list(accumulate(map(len, data.splitlines(keepends=True))))
    offset, text_at = len(BOM_UTF16_LE), 0
    for found in re.finditer(_UTF16_LINE, data.decode("utf-16", "replace")):
        offset += 2 * (found.start() - text_at)
        yield min(bisect_right(line_ends, offset) + 1, len(line_ends)), found[0]
        offset, text_at = offset + len(found[0].encode("utf-16-le")), found.end()


def _agent_names(value: bytes) -> set[str]:
    """Only a lone star is the default group: `* foo` is not."""
    return {"*"} if value == b"*" else agent_names(value) - {"*"}


def _patterns(record: Record) -> list[str]:
    """A rule that ends in index.html covers the bare folder too, whether it allows or blocks."""
    pattern = escape(_ESCAPED_IN_RULE, unescape(NEEDLESS_ESCAPE, encode_pattern(record.value)))
    if pattern.endswith(("index.htm", "index.html")):
        return [pattern, pattern.partition("index.htm")[0] + "$"]
    return [pattern]


def _rewrite_path(path: str) -> str:
    return unescape(NEEDLESS_ESCAPE, escape(_ESCAPED_IN_PATH, path))


COMMON_CRAWL = Reading(
    code="common-crawl",
    name="Common Crawl",
    evidence=Evidence.SOURCE_CODE,
    basis="Common Crawl’s crawler uses the open-source parser crawler-commons, and this reading follows it. "
    "The settings that it runs with are not published.",
    source="https://github.com/crawler-commons/crawler-commons",
    records=_records,
    agent_names=_agent_names,
    patterns=_patterns,
    special_rules=(rf"[%{_UNSAFE}](?<!\n)".encode(), rb"\$.", rb"index\.htm"),
    special_paths=re.compile(rf"[%{_UNSAFE}*$](?<!\n)"),
    rewrite_path=_rewrite_path,
)
