"""What a comparison means: the headline, the diff with each line's effects, and the findings that come and go."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.checks.changes import compare_findings
from tester.engine.compare.changes import Changes, find_changes
from tester.engine.compare.known_urls import Kind, KnownUrls
from tester.engine.compare.preview import Preview, build_preview
from tester.engine.compare.weighing import Weighing
from tester.engine.crawlers.crawler import Purpose
from tester.engine.crawlers.table import CRAWLERS
from tester.engine.findings import Finding
from tester.engine.notices import Notice, has_doubt
from tester.engine.phrases import counted, listed
from tester.engine.tone import Tone, tone_of
from tester.fetching.source import Retrieval, Source
from tester.jobs.compare.caveats import comparison_notices, outdated_notices
from tester.jobs.compare.evidence import Comparison
from tester.jobs.compare.run import SEARCH_SECONDS, compare_files, crawlers_by_name
from tester.jobs.failures import failure_steps
from tester.jobs.files import findings_of, parsed
from tester.jobs.report import Headline, Report, Step

PREVIEW_SECONDS = 3.0


class Reach(Struct, frozen=True):
    """How an edit touches the known crawlers of one purpose."""

    purpose: Purpose
    affected: list[str]
    spared: list[str]

    @property
    def phrase(self) -> str:
        if not self.affected:
            return "No change"
        if not self.spared:
            return "All"
        return (
            f"All but {listed(self.spared, 6)}" if len(self.spared) < len(self.affected) else listed(self.affected, 6)
        )


class CompareReport(Report, frozen=True, kw_only=True):
    origin: str
    old_retrieval: Retrieval | None
    new_retrieval: Retrieval | None
    crawlers: list[str]
    """Empty where all were compared."""
    own_paths: list[str]
    changes: Changes
    preview: Preview
    reach: list[Reach]
    """Empty unless all crawlers were searched to the end."""
    findings_added: list[Finding]
    findings_cleared: list[Finding]
    weighing: Weighing | None = None
    """What the edit does to the site's known URLs, where there are any."""

    @property
    def risks(self) -> list[Finding]:
        return _risks(self.preview.dangers, self.findings_added)


def report_on_edit(
    old: bytes,
    new: bytes,
    origin: str,
    own_paths: list[str],
    budget: Budget,
    *,
    weighing: Weighing | None = None,
    known: KnownUrls | None = None,
) -> CompareReport:
    """Report on a draft or an offered edit just as on two files that were given."""
    comparison = compare_files(Source(old), Source(new), origin, [*own_paths, *_lost_examples(weighing)], budget)
    dangers = [*comparison.dangers, *(weighing.dangers if weighing else ())]
    report = build_report(replace(comparison, dangers=dangers, own_paths=own_paths), budget, known)
    return replace(report, weighing=weighing)


def _lost_examples(weighing: Weighing | None) -> list[str]:
    """Return real URLs for the dangers to name. Those of visits are left out, since a saved draft has none."""
    losses = weighing.losses if weighing else []
    return [path for loss in losses if loss.kind is not Kind.VISITED for path in loss.examples]


def build_report(comparison: Comparison, budget: Budget, known: KnownUrls | None = None) -> CompareReport:
    old, new = parsed(comparison.old.data), parsed(comparison.new.data)
    notices = list(dict.fromkeys(comparison_notices(comparison, old, new, budget)))
    if comparison.is_by_google_reading:
        today = find_changes(old, new, crawlers_by_name(comparison.crawlers), budget=budget.share(SEARCH_SECONDS))
        notices[:0] = outdated_notices(comparison.changes, today, comparison.crawlers)
        comparison = replace(comparison, changes=replace(comparison.changes, line_changes=today.line_changes))
    preview = build_preview(
        old,
        new,
        comparison.changes,
        comparison.own_paths,
        budget.share(PREVIEW_SECONDS),
        crawlers=crawlers_by_name(comparison.crawlers),
        dangers=comparison.dangers,
        known=known,
    )
    old_findings, new_findings = (findings_of(robots.data, comparison.origin, budget) for robots in (old, new))
    added, cleared = compare_findings(old, old_findings, new, new_findings)
    risks = _risks(comparison.dangers, added)
    return CompareReport(
        headline=_headline(comparison, preview.summary, notices, risks),
        notices=notices,
        next_steps=list(_next_steps(comparison, risks)),
        origin=comparison.origin,
        old_retrieval=comparison.old.retrieval,
        new_retrieval=comparison.new.retrieval,
        crawlers=comparison.crawlers,
        own_paths=comparison.own_paths,
        changes=comparison.changes,
        preview=preview,
        reach=_reach(comparison),
        findings_added=added,
        findings_cleared=cleared,
    )


def _risks(dangers: list[Finding], added: list[Finding]) -> list[Finding]:
    """Return the dangers, and then the problems that the edit adds, less those that a danger has already told."""
    shuts_out = any(danger.code == "loses-site" for danger in dangers)
    new_groups = {line for danger in dangers if danger.code == "leaves-star" for line in danger.lines}

    def is_told(finding: Finding) -> bool:
        if finding.code == "star-rules-lost":
            return new_groups.issuperset(finding.lines)
        return finding.code == "blocks-whole-site" and shuts_out

    problems = [finding for finding in added if finding.is_problem and not is_told(finding)]
    return sorted([*dangers, *problems], key=lambda risk: risk.severity.order)


def _headline(comparison: Comparison, summary: str, notices: list[Notice], risks: list[Finding]) -> Headline:
    found = comparison.changes
    if found.changes or found.strict_changes:
        answer, word = Tone.CHANGED, "URLs open or close"
    elif not found.complete:
        answer, word = Tone.UNKNOWN, "Not finished"
    elif found.line_changes:
        answer, word = Tone.CHANGED, "Other lines change"
    elif risks:
        answer, word = Tone.GOOD, "No URL opens or closes"
    else:
        answer, word = Tone.GOOD, "No change in what we could read" if has_doubt(notices) else "No change"
    if added := len(risks) - len(comparison.dangers):
        summary += f" The new file has {counted(added, 'problem')} that the old one does not."
    tone = tone_of(risks, notices, answer)
    return Headline(tone, "Take care" if tone is Tone.BAD else word, summary)


def _reach(comparison: Comparison) -> list[Reach]:
    found = comparison.changes
    if not found.complete or comparison.crawlers:
        return []
    affected = {name for change in found.changes + found.possible_changes for name in change.crawlers}
    reach = {purpose: Reach(purpose, [], []) for purpose in Purpose}
    for crawler in CRAWLERS:
        own = reach[crawler.purpose]
        (own.affected if crawler.token in affected else own.spared).append(crawler.token)
    return list(reach.values())


def _next_steps(comparison: Comparison, risks: list[Finding]) -> Iterator[Step]:
    yield from dict.fromkeys([*failure_steps(comparison.old), *failure_steps(comparison.new)])
    if comparison.new.retrieval:
        return
    if risks:
        yield Step("edit-further", "Unless you mean all of this, fix the new file before you publish it.")
    elif not comparison.changes.is_empty:
        yield Step("test-own-urls", "Before you publish, test the pages that matter most to you on the new file.")
