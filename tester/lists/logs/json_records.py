"""Logs in JSON, with one object for each request: on a line of its own, or in an array."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import unquote

import msgspec

from tester.lists.logs.batch import Memo, NoRequest, Unread
from tester.lists.logs.columnar import undo_cloudfront_escapes
from tester.lists.logs.fields import Row, field_named, row_of, starts_a_name
from tester.lists.logs.streams import MAX_LINE_LENGTH

_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]]*+")
_NEXT_OBJECT = re.compile(r"[,\n]\s{0,8}(?=\{)")
_MAX_DEPTH = 3
_MAX_SHAPES = 200
_RECENT_REQUESTS = 10_000
_NO_PROXY = "Some of Vercel’s records have no “proxy” field, which says who asked for which URL."

_Field = tuple[str, int] | None


def read_json_lines(lines: Iterable[str]) -> Iterator[Row | Unread | NoRequest]:
    return _rows((number, _decoded(line), line) for number, line in enumerate(lines, 1) if line.strip())


def read_json_array(chunks: Iterable[str]) -> Iterator[Row | Unread | NoRequest]:
    return _rows(_objects(iter(chunks)))


def _decoded(line: str) -> Any:
    try:
        return msgspec.json.decode(line)
    except (ValueError, RecursionError):
        pass
    # nginx writes bytes that are not UTF-8 as they came, which only the slower decoder accepts.
    try:
        return json.loads(line.rstrip(", "), strict=False)
    except (ValueError, RecursionError):
        return None


def _objects(chunks: Iterator[str]) -> Iterator[tuple[int, Any, str]]:
    """Yield each object with its line and its text, without ever holding the whole array."""
    decode = json.JSONDecoder(strict=False).raw_decode
    text, at, line = "", 0, 1
    while True:
        while len(text) - at < MAX_LINE_LENGTH and (chunk := next(chunks, "")):
            text, at = text[at:] + chunk, 0
        if at == len(text):
            return
        end = _BETWEEN_OBJECTS.match(text, at).end()  # type: ignore[union-attr]  # the pattern matches any text
        if end == at:
            try:
                value, end = decode(text, at)
            except (ValueError, RecursionError):
                following = _NEXT_OBJECT.search(text, at)
                value, end = None, following.end() if following else len(text)
            yield line, value, text[at:end]
        line += text.count("\n", at, end)
        at = end


def _rows(values: Iterable[tuple[int, Any, str]]) -> Iterator[Row | Unread | NoRequest]:
    fields = _Fields()
    seen: set[str] = set()
    for number, value, text in values:
        if not isinstance(value, dict):
            yield Unread(number, text)
            continue
        record = fields.record_of(value)
        if _is_no_request(value, record):
            yield NoRequest()
            continue
        if "deploymentId" in value and "proxy" not in value and "agent" not in record:
            yield Unread(number, text, _NO_PROXY)
            continue
        # Vercel repeats a request with each line that its function printed.
        if "proxy" in value and isinstance(request_id := value.get("requestId"), str):
            if request_id in seen:
                yield NoRequest()
                continue
            seen = seen if len(seen) < _RECENT_REQUESTS else set()
            seen.add(request_id)
        if "cs-uri-stem" in value:
            undo_cloudfront_escapes(record)
            record["agent"] = unquote(record.get("agent", ""))
        yield row_of(record, number, text)


class _Fields:
    """Picks the fields out of objects. A log has few shapes of object, so each shape's keys are looked up once."""

    def __init__(self) -> None:
        self._meanings = Memo[str, tuple[_Field, bool]](lambda name: (field_named(name), starts_a_name(name)))
        self._plans = Memo(self._plan, most=_MAX_SHAPES)

    def record_of(self, value: dict[str, Any]) -> dict[str, str]:
        record: dict[str, str] = {}
        self._collect(value, "", 1, record, {})
        return record

    def _plan(self, shape: tuple[str, ...]) -> list[tuple[str, _Field]]:
        prefix, *keys = shape
        meanings = ((key, *self._meanings[prefix + key]) for key in keys)
        return [(key, named) for key, named, matters in meanings if matters]

    def _collect(
        self, value: dict[str, Any], prefix: str, depth: int, record: dict[str, str], ranks: dict[str, int]
    ) -> None:
        for key, named in self._plans[prefix, *value]:
            inner = value[key]
            kind = type(inner)
            if kind is dict:
                if depth < _MAX_DEPTH:
                    self._collect(inner, prefix + key, depth + 1, record, ranks)
            elif named and inner is not None and (inner or kind is not list):
                field, rank = named
                if field not in ranks or rank <= ranks[field]:
                    ranks[field] = rank
                    record[field] = inner if kind is str else str(inner) if kind is int else _as_text(inner)


def _as_text(value: Any) -> str:
    """JSON has one kind of number, so 200.0 and 2e2 are 200. Of a header's several values, the first counts."""
    value = value[0] if type(value) is list else value
    return str(int(value) if type(value) is float and value.is_integer() else value)


def _is_no_request(value: dict[str, Any], record: dict[str, str]) -> bool:
    """Servers write their own messages into the same stream, and Vercel gives work in the background the status -1."""
    if record.get("status") == "-1" or ("logger" in value and str(value["logger"]).startswith("http.log.error")):
        return True
    if "deploymentId" in value:
        is_message = "message" in value or value.get("source") == "build"
        return is_message and "proxy" not in value and "agent" not in record
    return ("level" in value or "log_type" in value) and record.keys().isdisjoint(("target", "path", "agent", "status"))
