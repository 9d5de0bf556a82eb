"""Logs that name their columns: W3C's format, which IIS and CloudFront write, and logs exported as CSV."""

import csv
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from tester.lists.logs.batch import Memo, Unread
from tester.lists.logs.fields import Row, places_of, row_of

W3C_HEADER = "#Fields:"

_SEPARATORS = ",\t;"


def read_w3c(lines: Iterable[str]) -> Iterator[Row | Unread]:
    places: dict[str, int] = {}
    width, is_cloudfront = 0, False
    cloudfront_agents = Memo[str, str](lambda agent: unquote(unquote(agent)))
    for number, line in enumerate(lines, 1):
        if line.startswith(W3C_HEADER):
            names = line.removeprefix(W3C_HEADER).split()
            places, width = places_of(names), len(names)
            is_cloudfront = any(name.startswith("x-edge-") or name == "x-host-header" for name in names)
        elif line.strip() and not line.startswith("#"):
            cells = _w3c_cells(line, width)
            record = {field: cells[at] for field, at in places.items()} if len(cells) == width else {}
            if is_cloudfront:
                undo_cloudfront_escapes(record)
            if agent := record.get("agent"):
                record["agent"] = cloudfront_agents[agent] if "%" in agent else agent.replace("+", " ")
            yield row_of(record, number, line)


def undo_cloudfront_escapes(record: dict[str, str]) -> None:
    """CloudFront escapes a URL's percent signs once more."""
    for field in ("path", "query"):
        if field in record:
            record[field] = record[field].replace("%25", "%")


def _w3c_cells(line: str, width: int) -> list[str]:
    cells = line.split("\t") if "\t" in line else line.split()
    return _csv_cells(line.strip(), " ") if len(cells) != width and '"' in line else cells


def csv_separator(header: str) -> str:
    """Return the separator, if this line heads a table with one row for each request."""
    for separator in _SEPARATORS:
        named = places_of(_csv_cells(header, separator)).keys()
        if named & {"agent", "address"} and named & {"time", "date"} and named & {"target", "path"}:
            return separator
    return ""


def read_csv(lines: Iterable[str]) -> Iterator[Row | Unread]:
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip(_SEPARATORS + " "))
    header = next(line for _, line in numbered if csv_separator(line))
    separator = csv_separator(header)
    names = _csv_cells(header, separator)
    places = places_of(names)
    for number, line in numbered:
        if line != header:
            cells = _csv_cells(line, separator)
            record = {field: cells[at].strip() for field, at in places.items()} if len(cells) == len(names) else {}
            yield row_of(record, number, line)


def _csv_cells(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return []
