"""`robots-tester traffic`."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from math import inf
from typing import IO

from msgspec.structs import replace

from tester.cli import inputs, terminal
from tester.cli.fail_on import reaches_level
from tester.cli.layout import findings_text, notices_text, sections_text
from tester.engine.budget import Budget
from tester.engine.errors import Question, Refusal
from tester.engine.findings import Finding
from tester.engine.notices import UNREAD
from tester.engine.phrases import counted, listed, readable, shortened, visible
from tester.jobs.report import Link
from tester.jobs.sources import optional_origin
from tester.jobs.traffic.csv_output import csv_chunks
from tester.jobs.traffic.json_output import json_chunks
from tester.jobs.traffic.markdown_output import markdown_chunks
from tester.jobs.traffic.report import UNTOUCHED_CAUTION, TrafficReport, build_report
from tester.jobs.traffic.request import TrafficRequest, live_date
from tester.jobs.traffic.run import weigh
from tester.jobs.traffic.tables import Table, crawler_table, rule_table

_MAX_ROWS = 20
_MAX_URLS = 5
_INDENT = " " * 9
_NOT_ALL_JUDGED = UNREAD | {"log-lines-unread", "traffic-left-out", "no-file-given", "ranges-unread"}


def run(options: Namespace) -> int:
    if [*options.logs, options.file, options.draft].count(inputs.STDIN) > 1:
        raise Refusal("Only one of the files can come from standard input.")
    request = TrafficRequest(
        site=optional_origin(options.site),
        robots_txt=None if options.file is None else inputs.read_robots(options.file),
        draft=None if options.draft is None else inputs.read_robots(options.draft),
        host=options.host,
        column=options.column,
        live_since=live_date(options.live_since),
        confirm_addresses=options.confirm_addresses,
    )
    context = replace(inputs.context_for(filter(None, [request.site])), budget=Budget(inf))
    with ExitStack() as files:
        logs = [(name, files.enter_context(_opened(name))) for name in dict.fromkeys(options.logs)]
        try:
            report = build_report(weigh(logs, request, context), context.budget)
        except Question as question:
            raise Refusal(f"{question} Answer with --{question.field}.") from None
    _write(report, options.format)
    if options.fail_on and (reasons := _reasons_to_fail(report, options.fail_on)):
        terminal.say(f"Failed: {listed(reasons)}.")
        return 1
    return 0


@contextmanager
def _opened(name: str) -> Iterator[IO[bytes]]:
    """The reader goes back in a file, so what comes through a pipe is first put in a scratch file that has no name."""
    with inputs.opened(name) as stream:
        if stream.seekable():
            yield stream
            return
        from shutil import copyfileobj
        from tempfile import TemporaryFile

        with TemporaryFile() as copy:
            copyfileobj(stream, copy)
            yield copy


def _reasons_to_fail(report: TrafficReport, level: str) -> list[str]:
    codes = [finding.code for finding in report.findings if reaches_level(finding.severity, level)]
    return list(dict.fromkeys(codes + [notice.code for notice in report.notices if notice.code in _NOT_ALL_JUDGED]))


def _write(report: TrafficReport, form: str) -> None:
    if form == "json":
        terminal.write_json(json_chunks(report, Link()))
    elif form == "text":
        terminal.write_lines(_text(report))
    elif form == "markdown":
        terminal.write_lines("".join(markdown_chunks(report)).splitlines())
    else:
        terminal.write_lines(row.rstrip("\n") for row in csv_chunks(report))
        terminal.say_lines(notices_text(report))


def _text(report: TrafficReport) -> Iterator[str]:
    yield from map(visible, (report.headline.sentence, report.basis))
    yield from notices_text(report)
    for finding in report.findings:
        yield from ("", *findings_text([finding]), *(visible(_INDENT + line) for line in _details(finding, report)))
    untouched = [f"  {counted(len(report.untouched_rules), 'rule')}. {UNTOUCHED_CAUTION}"]
    sections = {
        "Who crawls": _aligned(crawler_table(report)),
        "What /robots.txt answered": [f"  {report.robots_txt_answers}"] if report.crawlers else [],
        "Each rule’s traffic": _aligned(rule_table(report.touched_rules)),
        "Rules that decided nothing in these files": (
            untouched + _aligned([row[:3] for row in rule_table(report.untouched_rules)])
            if report.untouched_rules
            else []
        ),
        "Lines that were not read, with words and numbers hidden": [
            visible(f"  {it.file}, line {it.line}: {it.shape}") for it in report.unread_samples
        ],
    }
    yield from sections_text(sections)


def _details(finding: Finding, report: TrafficReport) -> list[str]:
    if pages := report.pages_of(finding):
        return [f"{counted(page.visits, 'visit')}: {readable(page.path)}" for page in pages.pages[:_MAX_URLS]]
    trap = report.suggestion_of(finding)
    return [*(f"Such as {shortened(url, 200)}" for url in finding.urls[:_MAX_URLS]), *(trap.rules if trap else ())]


def _aligned(table: Table) -> list[str]:
    if len(table) == 1:
        return []
    rows = [[visible(shortened(cell, 60)) for cell in row] for row in table[: _MAX_ROWS + 1]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    if rest := len(table) - len(rows):
        lines.append(f"  … and {rest:,} more. --format csv lists them all.")
    return lines
