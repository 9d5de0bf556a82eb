"""Lays out the report on a list: one row for each URL, filtered and in pages."""

from collections.abc import Iterator
from itertools import islice
from math import ceil
from urllib.parse import unquote

from tester.engine.urls import Target
from tester.jobs.url_test.caveats import about_urls
from tester.jobs.url_test.report import UrlTestReport
from tester.jobs.url_test.rows import Cell, rows
from tester.jobs.url_test.tallies import BlockingLine, by_clicks, rows_of
from tester.jobs.url_test.ticks import search_engines, tick_name
from tester.results.stored_result import StoredResult
from tester.web.onward import onward_links
from tester.web.result_page import PageLayout, Query

FILTERS = ("q", "verdict", "crawler", "line", "site")
QUERY_NAMES = (*FILTERS, "page")
PAGE_ROWS = 100

_MOST_LINES = 50
# Django takes 1,000 fields in a form.
_MOST_BOXES = 800


def lay_out(result: StoredResult, query: Query) -> PageLayout:
    report: UrlTestReport = result.report
    wanted = {name: query.get(name, "") for name in FILTERS}
    total = sum(1 for _ in _matching(report, wanted)) if any(wanted.values()) else len(report.targets)
    pages = max(1, ceil(total / PAGE_ROWS))
    page = _page_number(query.get("page", ""), pages)
    draft = next((file for file in report.files if file.retrieval is None), None)
    sites = [file.origin or "" for file in ([draft] if draft else report.files)]
    freeable = _freeable_origins(report) if result.id else []
    context = {
        "onward": onward_links(sites, file_of=result.id if draft else "", without="bulk"),
        "editable_files": [file for file in ([draft] if draft else report.files) if file.is_editable],
        "blocking_lines": list(_blocking_lines(report, has_boxes=bool(freeable))),
        "freeable": freeable,
        "tick_name": tick_name,
        "wanted": wanted,
        "is_filtered": any(wanted.values()),
        "verdict_choices": _verdict_choices(report),
        "rows": list(islice(_ranked(report, wanted), (page - 1) * PAGE_ROWS, page * PAGE_ROWS)),
        "counts": list(zip(report.crawlers, report.counts, strict=True)),
        "file_names": {file.origin: file.origin if file.retrieval else "the draft" for file in report.files},
        "total": total,
        "page": page,
        "pages": pages,
    }
    return PageLayout("results/bulk/page.html", context)


def _blocking_lines(report: UrlTestReport, *, has_boxes: bool) -> Iterator[tuple[BlockingLine, list[int], int]]:
    """Yield the first lines, each with as many rows as its share of the page allows, and how many stand further up.

    One tick counts for all search engines, so a URL gets no second box under a line for search engines alone.
    """
    lines = report.blocking_lines[:_MOST_LINES]
    engines = search_engines(report.crawlers) if has_boxes else set()
    offered: set[int] = set()
    for line, blocked in zip(lines, rows_of(lines, report.grid, report.targets), strict=True):
        own = [row for row in blocked if row not in offered] if engines.issuperset(line.crawlers) else blocked
        if engines.intersection(line.crawlers):
            offered.update(own)
        yield line, by_clicks(own, report.clicks)[: min(PAGE_ROWS, _MOST_BOXES // len(lines))], len(blocked) - len(own)


def _freeable_origins(report: UrlTestReport) -> list[str]:
    """Return the files whose blocked URLs can be ticked, as their lines name them. Tests say already what to free."""
    editable = {file.origin if report.files[1:] else "" for file in report.files if file.is_editable}
    blocking = dict.fromkeys(line.origin for line in report.blocking_lines[:_MOST_LINES])
    return [] if report.tests else [origin for origin in blocking if origin in editable]


def _page_number(asked: str, pages: int) -> int:
    """Return the nearest page that exists. Only the first digits are read, since int() refuses a huge number."""
    if not asked.isdecimal():
        return 1
    return min(max(1, int(asked[:9])), pages)


def _verdict_choices(report: UrlTestReport) -> dict[str, str]:
    """Offer only the filters that match some row."""
    found = {verdict for tally in report.counts for verdict in tally}
    choices = {verdict.value: verdict.replace("-", " ").capitalize() for verdict in sorted(found)}
    if any(about_urls(found) for by_place in report.cell_notices for found in by_place.values()):
        choices["caveat"] = "With a caveat"
    if report.changes:
        choices["changed"] = "Changed by the draft"
    return choices


def _ranked(report: UrlTestReport, wanted: Query) -> Iterator[tuple[Target, list[Cell], int | None]]:
    if not report.clicks:
        return ((target, cells, None) for _, target, cells in _matching(report, wanted))
    found = {row: (target, cells, report.clicks[row]) for row, target, cells in _matching(report, wanted)}
    return map(found.__getitem__, by_clicks(list(found), report.clicks))


def _matching(report: UrlTestReport, wanted: Query) -> Iterator[tuple[int, Target, list[Cell]]]:
    # People type “café” and paste “caf%C3%A9”, and both must find the URL.
    text = unquote(wanted["q"]).casefold()

    def is_wanted(cell: Cell) -> bool:
        marks = {"": True, cell.decision.verdict: True, "changed": cell.is_changed, "caveat": bool(cell.notices)}
        return (
            marks.get(wanted["verdict"], False)
            and wanted["crawler"] in ("", cell.crawler)
            and wanted["line"] in ("", str(cell.decision.line))
        )

    for row, (target, cells) in enumerate(rows(report, lambda cell: (cell, is_wanted(cell)))):
        if (
            any(is_hit for _, is_hit in cells)
            and wanted["site"] in ("", target.origin)
            and (not text or text in unquote(target.url).casefold())
        ):
            yield row, target, [cell for cell, _ in cells]
