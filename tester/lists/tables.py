"""Opens text, a workbook or a zip of CSV files, and offers its columns of URLs."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from msgspec.structs import replace

from tester.engine.errors import Refusal
from tester.engine.phrases import quoted
from tester.lists.columns import Column, url_columns
from tester.lists.delimited import columns_in_text
from tester.lists.packing import ZIP_START, gunzipped, zipped_files
from tester.lists.rows import Opener, open_text, sheet_rows
from tester.lists.sitemaps import is_xml

_BINARY_STARTS = (ZIP_START, b"\xd0\xcf\x11\xe0")

Rewrite = Callable[[Opener], Opener]


def unwrapped(data: bytes) -> bytes:
    """Return the list itself, if it is gzipped or is the only file in a zip archive."""
    data = gunzipped(data)
    files = zipped_files(data) if data.startswith(ZIP_START) else None
    return gunzipped(*files.values()) if files and len(files) == 1 else data


def is_text(data: bytes) -> bool:
    return not data.startswith(_BINARY_STARTS) and "\0" not in open_text(data).read(1024)


@contextmanager
def columns_of(data: bytes, rewrite: Rewrite = lambda opener: opener) -> Iterator[list[Column]]:
    """Offer the columns that hold URLs. They can be read until the block ends."""
    if is_text(data):
        yield columns_in_text(rewrite(partial(open_text, data)))
    elif not data.startswith(_BINARY_STARTS):
        raise Refusal("This file is not text, or is UTF-16 without a byte order mark. Save it as CSV UTF-8 or as xlsx.")
    elif data.startswith(ZIP_START) and (files := zipped_files(data)) is not None:
        columns = _some(_columns_in_files(files, rewrite), "zip archive")
        yield _with_settings(columns, (partial(open_text, file) for file in files.values()))
    else:
        from tester.lists.workbooks import exported_sheets

        with exported_sheets(data) as sheets:
            columns = []
            for name, opener in sheets.items():
                columns += url_columns(partial(sheet_rows, rewrite(opener)), name if len(sheets) > 1 else "")
            yield _with_settings(_some(columns, "workbook"), sheets.values() if len(sheets) > 1 else [])


def _columns_in_files(files: dict[str, bytes], rewrite: Rewrite) -> list[Column]:
    columns = []
    for name, data in files.items():
        if not is_text(data) or is_xml(data):
            raise Refusal(
                f"This zip archive holds several files, and {quoted(name)} is not CSV or text. "
                "Unpack it, and choose the file with the URLs."
            )
        found = columns_in_text(rewrite(partial(open_text, data)), name)
        columns += [column for column in found if column.urls]
    return columns


def _with_settings(columns: list[Column], sheets: Iterable[Opener]) -> list[Column]:
    from tester.lists.search_console import settings_in

    settings = settings_in(sheets)
    return [replace(column, settings=settings) for column in columns]


def _some(columns: list[Column], container: str) -> list[Column]:
    if not columns:
        raise Refusal(
            f"No column in this {container} holds URLs. A URL starts with https://, and a path with /. "
            "In Search Console’s report on pages, open one reason first, and export that."
        )
    return columns
