"""Tells a plain list from CSV or TSV. csv.Sniffer cannot: URLs hold commas and semicolons, and exports have titles.

A header settles the separator, and so do tabs. Otherwise every reading that fits is offered, for the user to choose.
"""

import csv
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from msgspec.structs import replace

from tester.lists.columns import SAMPLE_ROWS, WHOLE_LINES, Column, sample_of, url_columns
from tester.lists.headers import commonest, has_url, heading_rows, looks_like_url
from tester.lists.rows import Opener, csv_rows, lines, whole_lines

_SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars", " ": "spaces"}
_SAMPLE_WIDTH = 4_000
_MAX_LINES_IN_CELL = 100
_OPEN_CELL = r"""(?:^|[,;|\t]) *+"(?:[^"]|"")*+$"""


def columns_in_text(opener: Opener, file_name: str = "") -> list[Column]:
    """Offer each column of URLs. `file_name` tells them from those of another file in the same archive."""
    stripped = (line[:_SAMPLE_WIDTH].strip("\r\n ") for line in lines(opener))
    first_lines = list(islice((line for line in stripped if line.strip(",;|\t ")), SAMPLE_ROWS))
    sample = [record for record in _records(first_lines) if record.strip(',;|\t "')]
    splits = _fitting([_Split(sample if _may_divide(sample, it) else [], it) for it in _SEPARATORS])
    columns = [
        replace(column, has_header=column.has_header and split.separator != " ")
        for split in splits
        for column in url_columns(
            partial(csv_rows, opener, split.separator),
            f"{file_name} split at {_SEPARATORS[split.separator]}".strip() if len(splits) > 1 else file_name,
            may_cut_urls=split.separator != "\t",
        )
    ]
    if columns and any(split.is_certain for split in splits):
        return columns
    undivided = partial(whole_lines, opener)
    rows = sample_of(undivided)
    urls = sum(map(has_url, rows)) if file_name else 0
    label = f"{file_name}: {WHOLE_LINES}" if file_name else WHOLE_LINES
    mostly_urls = not file_name or urls * 2 >= len(rows)
    return [*columns, Column(undivided, heading_rows(rows), 0, label, (file_name,), urls, mostly_urls, text=opener)]


def _may_divide(sample: list[str], separator: str) -> bool:
    """Splitting is slow, and needless where the first line and most of the others are a URL alone."""
    undivided = [line for line in sample if separator not in line]
    if len(undivided) == len(sample):
        return False
    opens_with_url = separator not in sample[0] and looks_like_url(sample[0])
    return not (opens_with_url and sum(map(looks_like_url, undivided)) * 2 > len(sample))


def _records(sample: list[str]) -> Iterator[str]:
    """Join the lines of each quoted cell that has several, so that none of them is taken for a row."""
    at = 0
    while at < len(sample):
        end = at
        if sample[at].count('"') % 2 and re.search(_OPEN_CELL, sample[at]):
            following = range(at + 1, min(at + _MAX_LINES_IN_CELL, len(sample)))
            end = next((later for later in following if sample[later].count('"') % 2), at)
        yield " ".join(sample[at : end + 1])[:_SAMPLE_WIDTH]
        at = end + 1


class _Split:
    """How the first lines look when cut at one separator."""

    def __init__(self, sample: list[str], separator: str) -> None:
        self.separator = separator
        # Line by line, so that one stray quotation mark cannot hide the rest.
        rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in sample]
        heading = heading_rows(rows)
        # Any title has spaces, and one above a single column's header may have a comma.
        is_header = heading and separator != " " and (len(rows[heading]) > 1 or has_url(rows[heading]))
        self.header = rows[heading - 1] if is_header else []
        self.data = [(line, cells) for line, cells in zip(sample, rows, strict=True) if has_url(cells)]
        self.divided = [(line, cells) for line, cells in self.data if separator in line.strip() and len(cells) > 1]
        self.divides_most = len(self.divided) * 2 > len(self.data)
        self.has_header = len(self.header) > 1 and self.divides_most

    @property
    def is_certain(self) -> bool:
        telling = sum(self._is_no_single_url(line, cells) for line, cells in self.divided)
        return self.has_header or telling * 2 > len(self.data)

    @property
    def is_possible(self) -> bool:
        if len(self.header) > 1 and self.divided:
            return True
        return self.is_certain or len(self.divided) >= max(2, len(self.data) * 0.75)

    @property
    def fit(self) -> tuple[bool, bool, int]:
        """The right separator gives rows as wide as the header, and leaves the least behind in the URL's cell."""
        as_wide = len(self.header) == commonest(len(cells) for _, cells in self.data)
        url_length = sum(len(next(filter(looks_like_url, cells))) for _, cells in self.data)
        return as_wide, self.separator == "\t", -url_length

    def _is_no_single_url(self, line: str, cells: list[str]) -> bool:
        return (
            self.separator == "\t"
            or not looks_like_url(line)
            or line.endswith(self.separator)
            or f'{self.separator}"' in line
            or any(" " in cell or cell.startswith(("http://", "https://")) for cell in cells[1:])
        )


def _fitting(splits: list[_Split]) -> list[_Split]:
    tabs, *punctuation, spaces = splits
    if headed := [split for split in splits if split.has_header]:
        return [max(headed, key=lambda split: split.fit)]
    if tabs.divides_most:
        return [tabs]
    return [split for split in (tabs, *punctuation) if split.is_possible] or [spaces] * spaces.is_possible
