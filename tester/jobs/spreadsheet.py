"""Cells of a CSV file that no spreadsheet takes for a formula, and no terminal for a command."""

import re

from tester.engine.phrases import visible

# A spreadsheet that is set to semicolons starts a new cell after each, and heeds no quotes in the middle of a row.
_FORMULA_START = re.compile(r"(?:^|(?<=;))(?=[\s\"]*[=+\-@])")
_NEEDS_QUOTES = re.compile(r'[,;"]')


def _cell(value: object) -> str:
    text = "" if value is None else str(value)
    if not text or (text.isascii() and text.isalnum()):
        return text
    text = _FORMULA_START.sub("'", visible(text))
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def csv_cells(*values: object) -> str:
    """Join values into part of a row. None is an empty cell."""
    return ",".join(map(_cell, values))


def first_cell_url(url: str) -> str:
    """Return a normalised URL as a row's first cell.

    Only quotes are needed there to keep it one cell, whatever the separator.
    """
    return f'"{url}"' if "," in url or ";" in url else url


def first_cell_urls(urls: list[str]) -> list[str]:
    """Few URLs need quotes, so look at them all together first."""
    joined = "".join(urls)
    return urls if first_cell_url(joined) == joined else list(map(first_cell_url, urls))
