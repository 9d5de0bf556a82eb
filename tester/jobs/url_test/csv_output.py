"""A URL test as CSV. Whatever was not read or not tested has a row or a note, so the file can be sent on alone."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat
from operator import call

from tester.engine.notices import Level, Notice
from tester.jobs.expectations import NO_TESTS
from tester.jobs.spreadsheet import csv_cells, first_cell_url, first_cell_urls
from tester.jobs.url_test.report import UrlTestReport
from tester.jobs.url_test.rows import Cell, in_chunks, layouts

HEADER = "url,crawler,verdict,line,rule,group,strict_verdict,live_verdict,note"


def csv_chunks(report: UrlTestReport) -> Iterator[str]:
    """An export's clicks, or the advice on its URLs, are one more column at the end."""
    name, values = ("clicks", report.clicks) if report.clicks else ("advice", report.actions)
    ends = (f",{csv_cells(value)}\n" for value in values) if values else repeat("\n")
    empty_end = ",\n" if values else "\n"
    yield f"{HEADER},{name}\n" if values else f"{HEADER}\n"
    about_files, cell_at, width = _notes_about_files(report), layouts(report, _cells_and_note), len(report.crawlers)

    @lru_cache(maxsize=256)
    def around_the_url(origin: str, end: str, *places: int) -> list[str]:
        """Return the pieces that, joined by a URL, make its rows."""
        cells = map(call, cell_at, places, places[width:] or repeat(None))
        pairs = zip(cells, about_files.get(origin) or about_files.get("", [""] * width), strict=True)
        return ["", *[f",{fields},{_note_cell(about_file, note)}{end}" for (fields, note), about_file in pairs]]

    columns = [*report.grid.columns, *(report.live.columns if report.live else ())]
    pieces = map(around_the_url, [target.origin for target in report.targets], ends, *columns)
    for chunk in in_chunks(report.targets):
        yield "".join(map(str.join, first_cell_urls([it.origin + it.path for it in chunk]), pieces))
    yield from (row + empty_end for row in _rows_not_tested(report))


def _rows_not_tested(report: UrlTestReport) -> Iterator[str]:
    for entry in report.skipped:
        yield _not_tested(entry.entry, f"Row {entry.row}: {entry.reason}")
    for sitemap in report.unread_sitemaps:
        yield _not_tested(sitemap.url, f"This sitemap was not read in full. {sitemap.cause}")
    for address in report.empty_sitemaps:
        yield _not_tested(address, "This sitemap lists no URLs.")
    for notice in report.notices:
        if notice.code == "not-compared":
            yield _not_tested("", notice.text)
        elif notice.code == "sitemap-unread" and not report.unread_sitemaps:
            yield _not_tested("", " ".join([notice.text, *report.notes]))


def tests_csv_chunks(report: UrlTestReport) -> Iterator[str]:
    """Give a row to each test, failures first. It can be read back as a list of tests."""
    tests = report.tests or NO_TESTS
    doubts = _note([notice for notice in report.notices if notice.level is Level.DOUBT])
    yield "url,expected,crawlers,result,row,note\n"
    for test in (*tests.failures, *tests.passes):
        url, expected = (csv_cells(test.url), None) if test.problem else (first_cell_url(test.url), test.expected)
        result, note = ("pass", doubts) if test.passed else ("fail", test.why_it_fails)
        yield f"{url},{csv_cells(expected, ', '.join(test.crawlers), result, test.row, note)}\n"


def _cells_and_note(cell: Cell) -> tuple[str, str]:
    found = cell.decision
    values = cell.crawler, found.verdict, found.line, found.rule, found.group, found.strict_verdict, cell.live_verdict
    return csv_cells(*values), _note(cell.all_notices)


def _notes_about_files(report: UrlTestReport) -> dict[str, list[str]]:
    """Return, by the origin of each file, a note for each crawler."""
    notes = {}
    for file in report.files:
        origin = file.origin or ""
        notes[origin] = [_note([*file.notices, *own.get(origin, [])]) for own in report.crawler_file_notices]
    return notes


def _note(notices: list[Notice]) -> str:
    return " ".join(notice.text for notice in notices if notice.level in (Level.DOUBT, Level.CAUTION))


@lru_cache(maxsize=256)
def _note_cell(about_file: str, about_verdict: str) -> str:
    return csv_cells(f"{about_file} {about_verdict}".strip())


def _not_tested(entry: str, note: str) -> str:
    return csv_cells(entry, "", "not-tested", "", "", "", "", "", note)
