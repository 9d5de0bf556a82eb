"""Text as numbered rows: one for each line, or one for each CSV record."""

import csv
from collections.abc import Callable, Iterable, Iterator
from io import BytesIO, StringIO, TextIOWrapper
from itertools import chain
from typing import TextIO

from w3lib.encoding import read_bom

from tester.engine.errors import Refusal, TooLarge
from tester.lists.headers import looks_like_url
from tester.lists.markdown import Markdown, may_hold_markdown

Opener = Callable[[], TextIO]
Row = tuple[int, list[str]]

_MAX_LINES = 1_100_000  # an Excel sheet saved with all its blank rows
_MAX_LINE_LENGTH = 1_000_000
_BLOCK_LENGTH = 16_000


def open_text(data: bytes) -> TextIO:
    encoding, mark = read_bom(data)
    stream = BytesIO(data)
    stream.seek(len(mark or b""))
    return TextIOWrapper(stream, encoding or "utf-8", errors="replace", newline="")


def blocks(opener: Opener) -> Iterator[tuple[int, list[str]]]:
    """Yield the lines a few hundred at a time, with the number of the first. Markdown is taken out."""
    first, markdown = 1, Markdown()
    with opener() as text:
        while block := text.read(_BLOCK_LENGTH):
            block += text.readline(_MAX_LINE_LENGTH)
            found = StringIO(block, newline="").readlines()
            if first - 1 + len(found) > _MAX_LINES or len(found[-1]) >= _MAX_LINE_LENGTH:
                raise TooLarge(
                    f"A list may have {_MAX_LINES:,} lines, blank ones included, "
                    f"of {_MAX_LINE_LENGTH:,} characters each."
                )
            if may_hold_markdown(block):
                found = list(map(markdown.removed_from, found))
            yield first, found
            first += len(found)


def lines(opener: Opener) -> Iterator[str]:
    for _, block in blocks(opener):
        yield from block


def whole_lines(opener: Opener) -> Iterator[Row]:
    return as_rows(lines(opener), 1)


def as_rows(texts: Iterable[str], first_row: int) -> Iterator[Row]:
    for row, line in enumerate(texts, first_row):
        text = line.strip()
        if '"' in text and text[0] == text[-1] == '"':
            text = text[1:-1].replace('""', '"').strip()
        if text.strip(",;\t "):
            yield row, [text]


def sheet_rows(opener: Opener) -> Iterator[Row]:
    """Read the CSV that we wrote ourselves, whose quoting is right."""
    try:
        yield from (
            (row, cells) for row, cells in enumerate(csv.reader(lines(opener)), 1) if any(map(str.strip, cells))
        )
    except csv.Error:
        raise Refusal(f"This workbook has a cell of over {csv.field_size_limit():,} characters.") from None


def csv_rows(opener: Opener, delimiter: str) -> Iterator[Row]:
    """Forgives stray quotation marks within a line, but not one that runs on into the next rows."""
    record: list[str] = []

    def remembered() -> Iterator[str]:
        # The added line makes a quotation that is still open at the end run on, too.
        for line in chain(lines(opener), ["\n"]):
            record.append(line)
            yield line

    row = 0
    try:
        for row, cells in enumerate(csv.reader(remembered(), delimiter=delimiter, skipinitialspace=True), 1):
            if len(record) > 1 and _swallows_rows(record, cells, delimiter):
                raise Refusal(f"Row {row:,} opens a quotation mark and does not close it. Close or remove it.")
            record.clear()
            if any(map(str.strip, cells)):
                yield row, cells
    except csv.Error:
        raise Refusal(
            f"Row {row + 1:,} has a cell of over {csv.field_size_limit():,} characters, "
            "or opens a quotation mark and does not close it."
        ) from None


def _swallows_rows(record: list[str], cells: list[str], delimiter: str) -> bool:
    try:
        list(csv.reader(record, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    # A later inch mark can close the quotation by chance. The lines that it then hides are laid out like this row.
    layout = _layout(cells)
    if not any(layout) or _layout(record[0].split(delimiter)) != layout:
        return False
    is_spaced = f"{delimiter} " in record[0].partition('"')[0]
    for line in record[1:]:
        inner = line.split(delimiter)
        is_prose = not is_spaced and any(cell.startswith(" ") for cell in inner[1:])
        if len(inner) > 1 and _layout(inner) == layout and not is_prose:
            return True
    return False


def _layout(cells: list[str]) -> list[str]:
    """Return how each cell's URL starts, with an empty string for a cell that holds none."""
    return [cell.strip()[0] if looks_like_url(cell) else "" for cell in cells]
