"""What a URL test means. One URL for one crawler is the same report, with an explanation added."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import Crawler
from tester.engine.crawlers.names import find_crawlers
from tester.engine.findings import Finding
from tester.engine.matching import explanation as engine
from tester.engine.matching.patterns import Verdict
from tester.engine.notices import UNREAD, Level, Notice, notice
from tester.engine.phrases import counted
from tester.engine.syntax.parser import as_text
from tester.engine.urls import ROBOTS_PATH, Target
from tester.fetching.source import Retrieval, Source
from tester.jobs.expectations import JudgedTests, headline_of, judge_tests, notices_about
from tester.jobs.failures import failure_steps
from tester.jobs.files import guess_from, owners_findings, parsed
from tester.jobs.report import Headline, Report
from tester.jobs.sources import age_notices, file_notices, why_not_editable
from tester.jobs.url_test import caveats, tallies, wording
from tester.jobs.url_test.advice import Action, Advice, advice_by_line, advice_by_row
from tester.jobs.url_test.evidence import SiteFile, UrlTest
from tester.jobs.url_test.explanation import ShownExplanation, explain, explanation_notices
from tester.jobs.url_test.grid import Grid
from tester.jobs.url_test.listing import Listing, list_lines
from tester.jobs.url_test.request import DraftUse
from tester.jobs.verdicts import failure_notices
from tester.lists.entries import Skipped, UnreadSitemap

FINDINGS_SECONDS = 9.0
REJUDGING_SECONDS = 5.0

_NOT_ROBOTS_TXT = ("file-is-web-page", "file-not-readable")


class FileReport(Struct, frozen=True):
    origin: str | None
    size: int
    retrieval: Retrieval | None
    sitemaps: list[str]
    findings: list[Finding]
    notices: list[Notice]
    is_editable: bool


class UrlTestReport(Report, frozen=True, kw_only=True):
    targets: list[Target]
    crawlers: list[str]
    grid: Grid
    live: Grid | None
    cell_notices: caveats.CellNotices
    crawler_file_notices: list[dict[str, list[Notice]]]
    """For each crawler, how it may treat a file unlike the rest, by the file's origin."""
    counts: list[dict[Verdict, int]]
    changes: dict[Verdict, int]
    effect: str
    """What a draft changes, where it was compared with the live file."""
    blocking_lines: list[tallies.BlockingLine]
    files: list[FileReport]
    compared_with: list[Retrieval]
    skipped: list[Skipped]
    notes: list[str]
    partial: bool
    unread_sitemaps: list[UnreadSitemap]
    empty_sitemaps: list[str]
    tests: JudgedTests | None = None
    is_single: bool = False
    meaning: str = ""
    explanation: ShownExplanation | None = None
    listing: Listing | None = None
    has_earlier_draft: bool = False
    clicks: list[int | None] = []
    click_noun: str = ""
    advice: list[Advice] = []
    actions: list[Action | None] = []
    """The advice for each target, if this is one of Search Console's lists of blocked pages."""


def build_report(test: UrlTest, budget: Budget) -> UrlTestReport:
    crawlers, findings_budget = find_crawlers(test.crawlers), budget.share(FINDINGS_SECONDS)
    files = [_file_report(file, findings_budget) for file in test.files]
    cells = caveats.cell_notices(test.grid, crawlers)
    notices = [
        *caveats.about_files(test, crawlers),
        *(found for crawler in crawlers for source in test.sources for found in failure_notices(crawler, source)),
        *caveats.summed_up(test, cells),
        *caveats.about_scope(test),
        *age_notices(test.sources, test.tested_at, test.asked_again),
    ]
    tests = (
        judge_tests(test.expectations, test.crawlers, partial(_source_of, test), budget) if test.expectations else None
    )
    if tests:
        notices += notices_about(tests)
    if test.targets:
        notices += _about_problems(files)
    is_list = test.skipped or test.notes or test.export or test.draft_use is not DraftUse.GIVEN
    is_single = len(test.targets) == len(crawlers) == len(test.sources) == 1 and not (is_list or tests)
    if test.targets and not is_single:
        notices += caveats.about_readings(crawlers)
        notices += caveats.about_outdated_verdicts(test, crawlers, budget.share(REJUDGING_SECONDS))
    steps = (step for source in test.sources for step in failure_steps(source, assumed_https=test.assumed_https))
    changes = tallies.changes_by_verdict(test.grid, test.live) if test.live else {}
    cases = advice_by_row(test)
    if test.export and test.export.blocked_list and not cases:
        notices.append(notice("advice-needs-googlebot"))
    report = UrlTestReport(
        headline=_headline(test, tests, files, changes, notices),
        notices=_in_order(notices),
        next_steps=list(dict.fromkeys(steps)),
        targets=test.targets,
        crawlers=test.crawlers,
        grid=test.grid,
        live=test.live,
        cell_notices=cells,
        crawler_file_notices=[
            {file.origin: found for file in test.files if (found := [*failure_notices(crawler, file.source)])}
            for crawler in crawlers
        ],
        counts=tallies.counts_by_crawler(test.grid),
        changes=changes,
        effect=wording.draft_effect(changes) if test.live else "",
        blocking_lines=tallies.blocking_lines(test),
        files=files,
        compared_with=[file.source.retrieval for file in test.compared_files if file.source.retrieval],
        skipped=test.skipped,
        notes=test.notes,
        partial=test.partial,
        unread_sitemaps=test.unread_sitemaps,
        empty_sitemaps=test.empty_sitemaps,
        tests=tests,
        clicks=test.clicks,
        click_noun=test.click_noun,
        advice=advice_by_line(test, cases),
        actions=[case.action if case else None for case in cases],
    )
    return _explained(report, test, crawlers[0], budget) if is_single else report


def _about_problems(files: list[FileReport]) -> list[Notice]:
    """Sum up the files' errors and warnings, if they have any."""
    # Where a notice says that the file is no robots.txt, its findings would only say so again.
    readable = [file for file in files if not any(it.code in _NOT_ROBOTS_TXT for it in file.notices)]
    problems = [finding for file in readable for finding in file.findings if finding.is_problem]
    if not problems:
        return []
    more = f", and {counted(len(problems) - 1, 'more problem')}" if len(problems) > 1 else ""
    lines = [] if len(files) > 1 or more else problems[0].lines[:1]
    notices = [notice("file-has-problems", lines, problems=problems[0].title + more)]
    if conflict := next((problem for problem in problems if problem.code == "merge-conflict"), None):
        notices.append(notice("file-in-conflict", conflict.lines if len(files) == 1 else ()))
    return notices


def _headline(
    test: UrlTest,
    tests: JudgedTests | None,
    files: list[FileReport],
    changes: dict[Verdict, int],
    notices: list[Notice],
) -> Headline:
    if tests:
        return headline_of(tests, notices)
    return (
        wording.list_headline(test, changes, notices)
        if test.targets
        else wording.file_headline(files[0].findings, notices)
    )


def _source_of(test: UrlTest, origin: str) -> Source | str:
    return test.source_of(origin) or "No robots.txt file was read for it. The entries that were not tested say why."


def _explained(report: UrlTestReport, test: UrlTest, crawler: Crawler, budget: Budget) -> UrlTestReport:
    [target], [given], [source] = test.targets, test.grid.decisions, test.sources
    notices, steps, explanation, listing = report.notices, report.next_steps, None, None
    is_home_blocked = False
    if source.is_known:
        robots = parsed(source.data)
        found = engine.explain(robots, crawler, target.path)
        explanation = explain(robots, crawler, target.path, found, budget)
        split = ("two-readings", "literal-readers-differ")
        notices = [replace(it, lines=tuple(found.disputed_lines)) if it.code in split else it for it in notices]
        notices += explanation_notices(robots, crawler, target.path, given, found)
        if target.path == ROBOTS_PATH:
            home = engine.explain(robots, crawler, "/").decision
            if is_home_blocked := home.verdict is Verdict.BLOCKED:
                notices.append(notice("home-page-blocked", filter(None, [home.line]), crawler=crawler.label))
        if not explanation.other_crawlers:
            notices.append(notice("other-crawlers-left-out"))
        steps = [*steps, *wording.verdict_steps(crawler, target, given)]
        mentioned: list[Sequence[int]] = [
            explanation.group_lines,
            [match.line for match in explanation.matches],
            [rule.line for rule in found.unread_matches],
            [record.line for record in robots.sitemaps],
            *(it.lines for it in notices),
            *(it.lines for it in report.files[0].findings),
            *([line] for line in {other.line for other in explanation.other_crawlers} if line),
        ]
        listing = list_lines(robots, found.selection, mentioned)
    disputed_lines = explanation.disputed_lines if explanation else []
    headline = wording.verdict_headline(crawler, given, disputed_lines, notices)
    return replace(
        report,
        headline=wording.file_only_headline(crawler) if is_home_blocked else headline,
        notices=_in_order(notices),
        next_steps=steps,
        is_single=True,
        meaning=""
        if target.path == ROBOTS_PATH or any(it.code in UNREAD for it in notices)
        else wording.meaning(crawler, given),
        explanation=explanation,
        listing=listing,
        has_earlier_draft=test.earlier_draft is not None,
    )


def _file_report(file: SiteFile, budget: Budget) -> FileReport:
    from tester.engine.checks.release import check_release

    data = file.source.data
    findings = owners_findings(data, file.origin, guess_from(file.source), budget)
    if file.source.retrieval is None:
        findings += check_release(parsed(data), file.origin, findings)
    return FileReport(
        origin=file.origin or None,
        size=len(data),
        retrieval=file.source.retrieval,
        sitemaps=[as_text(record.value) for record in parsed(data).sitemaps],
        findings=sorted(findings, key=lambda finding: finding.severity.order),
        notices=list(file_notices(file.source)),
        is_editable=not why_not_editable(file.source),
    )


def _in_order(notices: list[Notice]) -> list[Notice]:
    """Put the gravest first, and what concerns the tested URLs before what concerns the rest of the file."""
    levels = list(Level)
    return sorted(dict.fromkeys(notices), key=lambda it: (levels.index(it.level), it.code == "file-has-problems"))
