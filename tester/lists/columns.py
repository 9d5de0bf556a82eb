"""Finds the columns that hold URLs, picks one or asks, and reads it."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import compress, count, islice, repeat
from operator import contains

from msgspec import Struct

from tester.engine.errors import Question
from tester.engine.phrases import counted, listed, quoted, shortened
from tester.lists.entries import UrlList, excerpt
from tester.lists.headers import commonest, has_url, heading_rows, looks_like_url
from tester.lists.rows import Opener, Row, as_rows, blocks

Rows = Callable[[], Iterator[Row]]
"""Starts a new pass over the rows that are not blank."""

SAMPLE_ROWS = 1_000
WHOLE_LINES = "whole lines"
EXPECTING = ", expecting "
"""Joins the column of URLs and the column of verdicts in an answer, as in `URL, expecting Blocked?`."""

_SAMPLE_CELLS = 200_000
_MAX_CHOICES = 30


class Column(Struct, frozen=True):
    rows: Rows
    heading_rows: int
    at: int = 0
    label: str = WHOLE_LINES
    aliases: tuple[str, ...] = ()
    """Shorter ways to ask for it: its header, its letter, its sheet."""
    urls: int = 0
    mostly_urls: bool = True
    width: int | None = None
    """How many cells a row should have, where more could mean that a separator cut its URL in two."""
    has_header: bool = False
    """A row above the data names several columns."""
    settings: tuple[str, ...] = ()
    """What the short sheets or files of the same export say about it."""
    text: Opener | None = None
    """Opens the list, if each of its lines is one entry."""

    @property
    def is_whole_lines(self) -> bool:
        return self.text is not None


class WhichColumn(Question):
    def __init__(self, labels: list[str], wanted: str) -> None:
        problem = f"{quoted(wanted)} does not name one column of URLs." if wanted else "Say where the URLs are."
        if WHOLE_LINES in labels[1:]:
            problem += " A line could be a row of cells, or one URL that holds the separator."
        choices = " or ".join(f"“{label}”" for label in labels[:_MAX_CHOICES])
        super().__init__(f"{problem} They could be in {choices}.", "column", labels[:_MAX_CHOICES])


def sample_of(rows: Rows) -> list[list[str]]:
    sample, size = [], 0
    for _, cells in islice(rows(), SAMPLE_ROWS):
        sample.append(cells)
        size += len(cells)
        if size > _SAMPLE_CELLS:
            break
    return sample


def url_columns(rows: Rows, part: str = "", *, may_cut_urls: bool = False) -> list[Column]:
    """`part` tells these columns from those of another sheet, or of another way to split the lines."""
    sample = sample_of(rows)
    heading = heading_rows(sample)
    header, body = sample[heading - 1] if heading else [], sample[heading:]
    urls = Counter(at for cells in body for at, cell in enumerate(cells) if looks_like_url(cell))
    filled = Counter(at for cells in body for at, cell in enumerate(cells) if cell.strip())
    if len(filled) == 1:
        # In a lone column of search queries, say, all that comes before one stray URL looks like a heading.
        filled[next(iter(filled))] += max(heading - 1, 0)
    width = _width(header, body) if urls and may_cut_urls else None
    columns = []
    for at in sorted(urls):
        name = shortened(" ".join(excerpt(header[at]).split()), 60) if len(header) > at else ""
        letter = _letter(at)
        label = f"{name} (column {letter})" if name else f"column {letter}"
        label = f"{part}: {label}" if part else label
        # An export's sheet of settings has one such row: `Sitemap,https://example.com/sitemap.xml`.
        is_setting = bool(part) and at == 1 and urls[at] == 1 and len(header) == 2
        mostly_urls = urls[at] * 2 >= filled[at] and not is_setting
        has_header = len(header) > 1 and not header[0].startswith("# ")
        columns.append(Column(rows, heading, at, label, (name, letter, part), urls[at], mostly_urls, width, has_header))
    return columns


def _width(header: list[str], body: list[list[str]]) -> int:
    data = [cells for cells in body if has_url(cells)]
    usual = commonest(map(len, data))
    # Some exports end every row, but not the header, with a separator.
    is_padded = usual > len(header) and not any(any(cells[len(header) :]) for cells in data if len(cells) == usual)
    return usual if is_padded or len(header) < 2 else len(header)


def _letter(at: int) -> str:
    number, letters = at + 1, ""
    while number:
        number, digit = divmod(number - 1, 26)
        letters = chr(ord("A") + digit) + letters
    return letters


def choose(columns: list[Column], wanted: str) -> Column:
    """A stray URL among a column's other text does not make it a candidate, unless no column has more."""
    most = max(column.urls for column in columns)
    chosen = likely = [column for column in columns if column.mostly_urls or column.urls == most]
    if key := wanted.strip().lower():
        chosen = [column for column in columns if key in map(str.lower, (column.label, *column.aliases))]
    if len(chosen) != 1:
        raise WhichColumn([column.label for column in likely], wanted.strip())
    return chosen[0]


def extract(column: Column) -> UrlList:
    urls = UrlList()
    rows = column.rows()
    above = dict(islice(rows, column.heading_rows))
    if heading := [f"row {row}, {quoted(excerpt(_joined(cells)))}" for row, cells in above.items()]:
        rest = f"; and {counted(len(heading) - 10, 'more row')}" if heading[10:] else ""
        urls.notes.append(f"Read as a heading, not as URLs: {'; '.join(heading[:10])}{rest}.")
    comments, at, width = [], column.at, column.width
    for row, cells in _lines_left_over(column.text, max(above, default=0), urls) if column.text else rows:
        text = cells[at].strip() if at < len(cells) else ""
        if not text:
            urls.skip(row, _joined(cells), "This row has nothing in the column of URLs.")
        elif text[0] == "#" and text[:2] in ("#", "# ") and column.is_whole_lines:
            comments.append(f"{row:,}")
        elif width and len(cells) > width:
            urls.skip(
                row, _joined(cells), "This row has too many cells, so its URL may be cut short. Put it in quotes."
            )
        else:
            urls.add_cell(row, text)
    if comments:
        noun = "rows" if comments[1:] else "row"
        urls.notes.append(f"Read as comments, not as URLs: {noun} {listed(comments, 10)}.")
    if column.label != WHOLE_LINES:
        urls.notes.append(f"The URLs were taken from “{column.label}”.")
    elif divisible := _rows_with_separators(urls):
        urls.notes.append(
            f"A comma, semicolon, bar or space was read as part of the URL in {counted(len(divisible), 'row')}, "
            f"first in row {divisible[0]:,}."
        )
    return urls


def _lines_left_over(text: Opener, last_heading_row: int, urls: UrlList) -> Iterator[Row]:
    """Add each block of lines that holds only plain URLs and paths, as most do, and yield the rows of the others."""
    for first_row, block in blocks(text):
        start = max(first_row, last_heading_row + 1)
        cells = list(map(str.strip, block[start - first_row :]))
        if not urls.add_if_plain(compress(count(start), cells), list(filter(None, cells))):
            yield from as_rows(cells, start)


def _rows_with_separators(urls: UrlList) -> list[int]:
    texts = urls.texts
    signs = filter("".join(texts).__contains__, ",;| ")
    places = {at for sign in signs for at in compress(count(), map(contains, texts, repeat(sign)))}
    return [urls.rows[at] for at in sorted(places) if looks_like_url(texts[at])]


def _joined(cells: list[str]) -> str:
    return " | ".join(filter(None, cells))
