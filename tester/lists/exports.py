"""What an export says beside its URLs: their clicks, or that they are Search Console's blocked pages."""

from tester.engine.phrases import counted, quoted
from tester.lists.columns import Column
from tester.lists.entries import Export, UrlList
from tester.lists.search_console import blocked_list_of
from tester.lists.visits import VisitsColumn, header_of, visits_by_row, visits_column

_INDEXING_HEADER = ["url", "last crawled"]


def add_export(column: Column, urls: UrlList) -> None:
    if visits := visits_column(column):
        _add_clicks(column, visits, urls)
    elif export := blocked_list_of(column.settings):
        urls.export = export
    elif not column.settings and [name.lower() for name in header_of(column)] == _INDEXING_HEADER:
        urls.notes.append(
            "This table from Search Console does not say which list it is. If it is one of blocked pages, give the "
            "whole zip archive or workbook, to be told what to do about each."
        )


def _add_clicks(column: Column, visits: VisitsColumn, urls: UrlList) -> None:
    by_row = {row: count for row, _, count in visits_by_row(column, visits)}
    clicks = {entry: count for entry in urls.entries if (count := by_row.get(entry[0])) is not None}
    # A column such as "Traffic source" has the name of a count, and holds words.
    if not any(clicks.values()) and len(clicks) < len(urls.texts):
        return
    urls.clicks, urls.export = clicks, Export(clicks_header=visits.name)
    urls.notes.append(f"The clicks were taken from {quoted(visits.name)}.")
    if unread := [entry[0] for entry in urls.entries if entry not in clicks]:
        urls.notes.append(
            f"That column holds no number in {counted(len(unread), 'row')}, first in row {unread[0]:,}. "
            "Such a row ranks last."
        )
