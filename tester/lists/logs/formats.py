"""Tells a log's format from its first lines."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from msgspec import Struct

from tester.lists.logs.batch import Batch, Part
from tester.lists.logs.columnar import W3C_HEADER, csv_separator, read_csv, read_w3c
from tester.lists.logs.fields import in_batches
from tester.lists.logs.json_records import read_json_array, read_json_lines
from tester.lists.logs.layouts import has_layout, read_layouts
from tester.lists.logs.streams import line_blocks, lines_of

_SAMPLE_LINES = 200
_MAX_TITLE_LINES = 5
_ARRAY = re.compile(r"\s*+(?:\[\s*+\{|\{[ \t]*\n)")
_TIME_OF_DAY = re.compile(r"\d\d:\d\d:\d\d")


class LogFormat(Struct, frozen=True):
    name: str
    read: Callable[[Iterable[str]], Iterator[Part]]


_ACCESS_LOG = LogFormat("access log", lambda chunks: read_layouts(line_blocks(chunks)))
_W3C = LogFormat("W3C log", lambda chunks: in_batches(read_w3c(lines_of(chunks))))
CSV_LOG = LogFormat("CSV log", lambda chunks: in_batches(read_csv(lines_of(chunks))))
_JSON_LINES = LogFormat("JSON log", lambda chunks: in_batches(read_json_lines(lines_of(chunks))))
_JSON_ARRAY = LogFormat("JSON log", lambda chunks: in_batches(read_json_array(chunks)))


def log_format(start: str) -> LogFormat | None:
    """Return the format of the log that starts with this text, or None if it is no log."""
    lines = list(islice(filter(str.strip, lines_of([start])), _SAMPLE_LINES))
    if any(line.startswith(W3C_HEADER) for line in lines):
        return _W3C
    if _ARRAY.match(start):
        return _JSON_ARRAY if _has_request(_JSON_ARRAY, start) else None
    objects = sum(line.lstrip().startswith("{") for line in lines)
    if objects * 2 >= len(lines) and _has_request(_JSON_LINES, start):
        return _JSON_LINES
    if any(has_layout(line) for line in lines if _TIME_OF_DAY.search(line)):
        return _ACCESS_LOG
    return CSV_LOG if any(map(csv_separator, lines[:_MAX_TITLE_LINES])) else None


def _has_request(candidate: LogFormat, start: str) -> bool:
    return any(isinstance(found, Batch) and len(found) for found in candidate.read([start]))
