"""`robots-tester compare`."""

from argparse import Namespace
from collections.abc import Iterator

from tester.cli import inputs, terminal
from tester.cli.diff import diff_text
from tester.cli.layout import failure_steps_text, findings_text, notices_text, sections_text
from tester.engine.errors import Refusal
from tester.engine.notices import UNREAD
from tester.engine.phrases import visible
from tester.engine.urls import has_scheme
from tester.jobs.compare.job import JOB
from tester.jobs.compare.report import CompareReport
from tester.jobs.compare.request import CompareRequest
from tester.jobs.context import Context
from tester.jobs.job import run_job
from tester.jobs.report import Link
from tester.jobs.sources import UnknownFile
from tester.lists.entries import MAX_LIST_BYTES


def run(options: Namespace) -> int:
    if [options.old, options.new, options.urls].count(inputs.STDIN) > 1:
        raise Refusal("Only one of the files can come from standard input.")
    context = inputs.context_for(filter(has_scheme, (options.old, options.new)))
    request = CompareRequest(
        old=inputs.file_or_site(options.old),
        new=inputs.file_or_site(options.new),
        crawlers=options.crawler or [],
        urls=_own_urls(options.urls, context),
    )
    try:
        _, report = run_job(JOB, request, context)
    except UnknownFile as unknown:
        if not options.fail_on_change:
            raise
        terminal.say(f"Failed: {unknown}")
        return 1
    if options.format == "json":
        terminal.write_json(JOB.as_json(report, Link()))
    else:
        terminal.write_lines(_text(report))
    found = report.changes
    if options.fail_on_change and (not found.is_empty or any(notice.code in UNREAD for notice in report.notices)):
        terminal.say(
            "Failed: the edit opens or closes URLs."
            if found.changes or found.strict_changes
            else "Failed: the edit may open or close URLs."
        )
        return 1
    return 0


def _own_urls(name: str | None, context: Context) -> list[str]:
    if name is None:
        return []
    from tester.lists.reading import read_list

    listed = read_list(inputs.read_bytes(name, MAX_LIST_BYTES), budget=context.budget, urls_only=True)
    return listed.texts


def _text(report: CompareReport) -> Iterator[str]:
    yield visible(report.headline.sentence)
    yield from notices_text(report)
    yield from failure_steps_text(report)
    sections = {
        "Take care": list(findings_text(report.preview.dangers)),
        "Findings added": list(findings_text(report.findings_added)),
        "Changed lines": list(diff_text(report.preview)),
        "Findings cleared": [f"{finding.code}: {visible(finding.message)}" for finding in report.findings_cleared],
    }
    yield from sections_text(sections)
