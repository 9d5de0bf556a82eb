"""What a draft means: its tests, its findings, and what has changed since the start."""

from collections.abc import Iterator

from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.checks.injected import injected_lines
from tester.engine.compare.changes import Changes
from tester.engine.compare.preview import Preview
from tester.engine.compare.weighing import Weighing
from tester.engine.findings import ERROR, Finding
from tester.engine.notices import Notice, has_doubt, notice
from tester.engine.phrases import counted
from tester.engine.platforms.platform import Platform
from tester.engine.syntax.parser import content_of
from tester.engine.tone import Tone, tone_of
from tester.fetching.source import Source
from tester.jobs.compare.report import CompareReport, report_on_edit
from tester.jobs.draft.cautions import cautions
from tester.jobs.draft.evidence import Draft
from tester.jobs.draft.instructions import Instructions, instructions_for
from tester.jobs.draft.known_urls import known_url_notices
from tester.jobs.draft.publishing import LiveCheck, check_live
from tester.jobs.draft.risks import statable_risks, unasked_risks
from tester.jobs.draft.starting import StartingPoint, start_notices, starting_point
from tester.jobs.draft.tools import Tools, build_tools
from tester.jobs.expectations import JudgedTests, headline_of, notices_about
from tester.jobs.files import owners_findings
from tester.jobs.report import Headline, Report, Step
from tester.jobs.sources import age_notices, source_notices

# The comparison's other notices are about the files, and only the draft's own flaws bear on publishing it.
_NOTICES_ON_THE_EDIT = ("search-incomplete", "first-match-changes")


class DraftReport(Report, frozen=True, kw_only=True):
    site: str
    start: bytes
    data: bytes
    tests_text: str
    crawlers: list[str]
    tests: JudgedTests
    findings: list[Finding]
    comparison: CompareReport | None
    """None while the draft is the file that it started from."""
    risks: list[Finding]
    """What holds the draft back: the edit's dangers that no test asks for, and the problems that it brought in."""
    statable_risks: dict[str, Finding]
    """In a round of the editor, those that one press can add the tests for, by their keys."""
    weighing: Weighing | None
    cdn_lines: list[int]
    """The lines that a CDN adds as the file is served."""
    starting: StartingPoint
    instructions: Instructions
    is_empty: bool
    """The draft holds nothing but comments."""
    came_from: str
    live: LiveCheck | None
    tools: Tools | None
    """Only a round of the editor has them."""

    @property
    def changes(self) -> Changes:
        return self.comparison.changes if self.comparison else Changes(True, [], [])

    @property
    def preview(self) -> Preview | None:
        return self.comparison.preview if self.comparison else None

    @property
    def invites_merge(self) -> bool:
        """The live file has someone else's edit, which publishing the draft would undo."""
        if self.live and (self.live.has_other_edit or self.live.damage):
            return self.live.has_other_edit
        return bool(self.starting.newer) and not self.starting.is_damaged

    @property
    def problems(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_problem]

    @property
    def notices_on_tests(self) -> list[Notice]:
        return [it for it in self.caveats if it.code.startswith("tests-")]

    @property
    def notices_on_file(self) -> list[Notice]:
        return [it for it in self.caveats if not it.code.startswith("tests-")]

    @property
    def doubts(self) -> list[Notice]:
        return [it for it in self.notices if has_doubt([it])]

    @property
    def fixable_count(self) -> int:
        return sum(bool(test.misses) for test in self.tests.results)

    @property
    def has_errors(self) -> bool:
        return any(finding.severity == ERROR for finding in self.findings)

    @property
    def remarks(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.is_problem]


def build_report(draft: Draft, budget: Budget) -> DraftReport:
    suite = draft.suite
    start, robots = draft.starting_file, draft.robots
    tests = suite.run(Source(draft.data), budget)
    instructions = instructions_for(draft)
    findings = owners_findings(draft.data, suite.site, instructions.guess, budget)
    comparison, risks = None, draft.weighing.dangers if draft.weighing else []
    if draft.start != draft.data:
        comparison = report_on_edit(
            draft.start, draft.data, suite.site, suite.paths, budget, weighing=draft.weighing, known=draft.known
        )
        risks = unasked_risks(draft, comparison, findings, tests, budget)
    notices = [*cautions(start, robots), *instructions.notices, *_notices(draft, tests, comparison)]
    live = check_live(draft.live, draft, risks, notices, budget) if draft.live else None
    if live and live.published_by:
        notices = [it for it in notices if it not in instructions.notices]
    is_empty = not any(map(content_of, robots.all_lines))
    if live:
        headline = live.headline
    elif is_empty and not tests.failed:
        tone = tone_of(risks, notices, Tone.UNSURE if comparison else Tone.NEUTRAL)
        headline = Headline(tone, tests.score if tests.total else "Empty", "The file is empty")
    elif tests.total:
        headline = _tested(tests, notices, risks)
    else:
        headline = _untested(findings, notices, risks if comparison or draft.withheld or risks else None)
    return DraftReport(
        headline=headline,
        notices=notices,
        next_steps=[] if draft.round else list(_next_steps(headline, tests, live, is_empty, instructions.route)),
        site=draft.site,
        start=draft.start,
        data=draft.data,
        tests_text=draft.tests,
        crawlers=draft.crawlers,
        tests=tests,
        findings=findings,
        comparison=comparison,
        risks=risks,
        statable_risks=statable_risks(draft, risks) if draft.round and comparison else {},
        weighing=draft.weighing,
        cdn_lines=injected_lines(robots),
        starting=starting_point(draft, budget),
        instructions=instructions,
        is_empty=is_empty,
        came_from=draft.came_from,
        live=live,
        tools=build_tools(draft, draft.round, findings, tests, budget) if draft.round else None,
    )


def _tested(tests: JudgedTests, notices: list[Notice], risks: list[Finding]) -> Headline:
    headline = headline_of(tests, notices, risks)
    return replace(headline, word="Take care") if risks and not tests.failed else headline


def _untested(findings: list[Finding], notices: list[Notice], risks: list[Finding] | None) -> Headline:
    """An edit is judged by what it brings in. Only a file that is not edited, with no `risks`, is judged as a whole."""
    tone = tone_of(findings if risks is None else risks, notices, Tone.NEUTRAL)
    problems = sum(finding.is_problem for finding in findings)
    if risks:
        return Headline(tone, "Take care", risks[0].title)
    if problems and risks is None:
        return Headline(tone, "Needs fixing", f"The file has {counted(problems, 'problem')}")
    if has_doubt(notices):
        return Headline(tone, "Check first", "The file needs a second look")
    return Headline(tone, "Saved", "The edit adds no problem" if problems else "The file has no problems")


def _notices(draft: Draft, tests: JudgedTests, comparison: CompareReport | None) -> Iterator[Notice]:
    if draft.round:
        yield from draft.round.notices
    elif [test.row for test in tests.failures] != draft.failing_rows:
        yield notice("tests-differ-today", passed=tests.total - len(draft.failing_rows), total=tests.total)
    yield from start_notices(draft)
    yield from known_url_notices(draft, comparison.changes if comparison else None)
    yield from notices_about(tests)
    if comparison:
        yield from (it for it in comparison.notices if it.code in _NOTICES_ON_THE_EDIT)
    if draft.live:
        yield from source_notices(draft.live)
        yield from age_notices([draft.live], draft.tested_at, asked_again=True)


def _next_steps(
    headline: Headline, tests: JudgedTests, live: LiveCheck | None, is_empty: bool, platform: Platform
) -> Iterator[Step]:
    if not platform.can_be_edited:
        yield Step("cannot-publish", platform.summary)
        return
    if tests.failed:
        yield Step("mend-tests", f"The draft fails {counted(len(tests.failures), 'test')}. Go on editing to fix that.")
    elif live is None and is_empty:
        yield Step("write-rules", "The file is empty, so it lets every crawler fetch everything. Go on editing.")
    elif live is None and headline.tone not in (Tone.GOOD, Tone.NEUTRAL):
        yield Step("read-warnings", "Read the warnings on this page before anyone publishes the file.")
    elif live is None:
        yield Step("publish", f"{platform.summary} Or send this page to whoever looks after the site.")
    if live and live.damage:
        yield Step("publish", "Upload the draft as a file now. Saving it through the plugin would damage it again.")
    elif live and live.has_draft_rules and not live.has_more_defaults:
        yield Step("publish", "If you did not mean the further lines, publish this draft’s template again.")
    elif live and live.behaves_like_draft is False and not live.has_draft_rules:
        yield Step("publish-again", "If you have published it, clear the site’s or the CDN’s cache, and check again.")
