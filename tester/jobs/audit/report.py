"""What an audit means: each site's state, its problems, who may crawl what, and what changed."""

import gc
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import Purpose
from tester.engine.editing.purposes import Stance, purpose_stances
from tester.engine.errors import TooMuchWork
from tester.engine.findings import ERROR, NOTE, WARNING, Finding, count_of
from tester.engine.matching.robots import RobotsFile
from tester.engine.notices import Notice, notice
from tester.engine.phrases import counted, listed, shortened
from tester.engine.platforms.guess import Guess
from tester.engine.syntax.parser import as_text
from tester.engine.tone import Tone, tone_of
from tester.jobs.audit.access import Folder, folders_of
from tester.jobs.audit.blocks import is_block
from tester.jobs.audit.corrected import FixPlan, plan_fixes
from tester.jobs.audit.coverage import PARTS, Check, HostRow, answer_of, checks_of, host_rows
from tester.jobs.audit.evidence import Audit, Baseline, KnownFile, KnownSite, Memory, Served, Site
from tester.jobs.audit.examination import Examination
from tester.jobs.audit.file_problems import is_editable, not_an_address
from tester.jobs.audit.hidden_pages import HIDDEN
from tester.jobs.audit.history import Since, Trend, compare_problems, compare_runs
from tester.jobs.audit.hosts import how_served, own_hosts, parsed_rules, rules_of, short_name
from tester.jobs.audit.memory import remember
from tester.jobs.audit.problems import gravity
from tester.jobs.audit.site_platform import guess_platform
from tester.jobs.audit.wording import problems_sentence, sites_sentence, tally
from tester.jobs.files import parsed
from tester.jobs.report import Headline, Report
from tester.jobs.sources import age_notices

STANCE_SECONDS = 2.0
FOLDER_SECONDS = 6.0

_COLLECT_AFTER_BYTES = 1024 * 1024

_MAX_LINES_QUOTED = 50
_MAX_LINE_LENGTH = 200


class QuotedLine(Struct, frozen=True):
    line: int
    text: str


class SiteReport(Struct, frozen=True, kw_only=True):
    site: str
    """Its origin or, for an entry that is no address, what was written."""
    main: str = ""
    """The origin that the site lives on, which may be a variant of `site`. Empty for an entry that is no address."""
    served: Served = Served.NOT_ASKED
    answer: str = ""
    is_editable: bool = False
    problems: list[Finding]
    line_texts: dict[str, dict[int, str]] = {}
    """The lines that the problems quote, by origin and number."""
    doubts: list[Notice] = []
    stances: list[Stance] = []
    folders: list[Folder] = []
    hosts: list[HostRow] = []
    checks: list[Check] = []
    files: list[KnownFile] = []
    since: Since | None = None
    memory: Memory = Memory()
    platform: Guess = Guess()
    plan: FixPlan = FixPlan()
    """Only a full audit has one, since a correction rests on the URLs that the site is known to have."""

    @property
    def faults(self) -> list[Finding]:
        return [problem for problem in self.problems if problem.severity is not NOTE]

    @property
    def notes(self) -> list[Finding]:
        return [problem for problem in self.problems if problem.severity is NOTE]

    @property
    def tally(self) -> str:
        return tally(self.problems)

    @property
    def tone(self) -> Tone:
        return tone_of(self.problems, self.doubts, _tone_of_trends([self]))

    def is_new(self, problem: Finding) -> bool:
        return self.since is not None and problem in self.since.new

    def quoted_lines(self, problem: Finding) -> list[QuotedLine]:
        lines = problem.lines[:_MAX_LINES_QUOTED]
        return [QuotedLine(line, self.line_texts[problem.site or ""][line]) for line in lines]

    @property
    def has_changed(self) -> bool | None:
        return self.since.has_changed if self.since else None

    @property
    def trend(self) -> Trend | None:
        return self.since.trend if self.since else None

    @property
    def key_stances(self) -> list[Stance | None]:
        """Return those on search and on AI training, or None for each where the rules are not known."""
        by_purpose = {stance.purpose: stance for stance in self.stances}
        return [by_purpose.get(Purpose.SEARCH), by_purpose.get(Purpose.AI_TRAINING)]


class AuditReport(Report, frozen=True, kw_only=True):
    is_full: bool
    tested_at: datetime
    sites: list[SiteReport]
    """In the order in which they were given."""
    list_notes: list[str]
    earlier_at: datetime | None
    change_sentence: str
    """Empty without an earlier run."""

    @property
    def has_blocked_urls(self) -> bool:
        return any(is_block(problem) for site in self.sites for problem in site.problems)

    @property
    def worst_first(self) -> list[SiteReport]:
        """Return each site once. After an earlier run, those that got worse lead, and then those that changed."""
        return sorted({site.site: site for site in self.sites}.values(), key=_rank)


def _tone_of_trends(sites: list[SiteReport]) -> Tone:
    """A file can close pages without giving a problem: a list does not judge sitemaps, and a sitemap may vanish."""
    return Tone.UNSURE if any(site.trend is Trend.WORSE for site in sites) else Tone.GOOD


def _rank(site: SiteReport) -> tuple[object, ...]:
    worst = gravity(site.faults[0]) if site.faults else (NOTE.order, 0)
    return (
        list(Trend).index(site.trend or Trend.SAME),
        *worst,
        -count_of(site.problems, ERROR),
        -count_of(site.problems, WARNING),
    )


def _one_at_a_time(sites: list[Site]) -> Iterator[Site]:
    """A parsed file takes 25 times its size and holds cycles, so large ones would pile up until the next collection."""
    uncollected = 0
    for site in sites:
        if uncollected > _COLLECT_AFTER_BYTES:
            gc.collect()
            uncollected = 0
        yield site
        uncollected += sum(len(host.source.data) for host in site.hosts if host.source)


def baseline_of(audit: Audit, budget: Budget) -> Baseline:
    """Today's checks judge the earlier evidence, so that a release of ours is not taken for a change of the site."""
    sites = []
    for site in _one_at_a_time(audit.sites):
        earlier, memory = _earlier(site, audit), Memory()
        exam = Examination(site, budget, earlier) if site.hosts else None
        problems = exam.problems if exam else [not_an_address(site.address)]
        files = exam.known_files() if exam else []
        if exam:
            memory = remember(exam, earlier, compare_problems(exam, earlier, budget).unsettled if earlier else [])
        sites.append(KnownSite(site=site.address, problems=problems, files=files, memory=memory))
    return Baseline(tested_at=audit.tested_at, sites=sites)


def _earlier(site: Site, audit: Audit) -> KnownSite | None:
    return next((it for it in audit.baseline.sites if it.site == site.address), None) if audit.baseline else None


def build_report(audit: Audit, budget: Budget) -> AuditReport:
    reports = {site.address: _site_report(site, audit, budget) for site in _one_at_a_time(audit.sites)}
    sites = list(reports.values())
    notices = list(_notices(audit, sites))
    return AuditReport(
        headline=_site_headline(sites[0], notices) if audit.is_full else _list_headline(sites, notices),
        notices=notices,
        next_steps=[],
        is_full=audit.is_full,
        tested_at=audit.tested_at,
        sites=[reports[site.address] for site in audit.sites],
        list_notes=audit.list_notes,
        earlier_at=audit.baseline.tested_at if audit.baseline else None,
        change_sentence=_change_sentence(sites, audit.is_full, notices) if audit.baseline else "",
    )


def _site_report(site: Site, audit: Audit, budget: Budget) -> SiteReport:
    earlier = _earlier(site, audit)
    since = Since(was_audited=earlier is not None) if audit.baseline else None
    if not site.hosts:
        return SiteReport(site=site.address, problems=[not_an_address(site.address)], since=since)
    exam = Examination(site, budget, earlier)
    since = compare_runs(exam, earlier, budget) if earlier else since
    report = SiteReport(
        site=site.address,
        main=exam.main.origin,
        served=how_served(exam.main.source),
        answer=answer_of(exam.main),
        is_editable=is_editable(exam.main),
        problems=exam.problems,
        line_texts=_line_texts(exam),
        doubts=exam.home_doubts(),
        hosts=host_rows(exam),
        platform=guess_platform(site),
        checks=list(checks_of(exam)),
        files=exam.known_files(),
        since=since,
        memory=remember(exam, earlier, since.unsettled if since else []),
    )
    if audit.is_full:
        report = replace(report, plan=plan_fixes(exam, budget))
    if (data := rules_of(exam.main)) is not None:
        with suppress(TooMuchWork):
            report = replace(report, stances=purpose_stances(parsed(data), budget.share(STANCE_SECONDS)))
            if audit.is_full:
                report = replace(report, folders=_folders(exam, data, budget.share(FOLDER_SECONDS)))
    return report


def _line_texts(exam: Examination) -> dict[str, dict[int, str]]:
    texts: dict[str, dict[int, str]] = {}
    for problem in exam.problems:
        if problem.site and problem.lines:
            lines = parsed_rules(exam.hosts[problem.site]).all_lines
            for line in problem.lines[:_MAX_LINES_QUOTED]:
                texts.setdefault(problem.site, {})[line] = shortened(as_text(lines[line - 1]).strip(), _MAX_LINE_LENGTH)
    return texts


def _folders(exam: Examination, main_data: bytes, budget: Budget) -> list[Folder]:
    paths: dict[bytes, list[str]] = {}
    for origin, listed_paths in exam.listed.by_origin.items():
        if origin in exam.judged_origins:
            paths.setdefault(rules_of(exam.hosts[origin]) or b"", []).extend(listed_paths)
    by_file: dict[RobotsFile, list[str]] = {parsed(data): own for data, own in paths.items()}
    return folders_of(parsed(main_data), by_file, budget)


def _notices(audit: Audit, sites: list[SiteReport]) -> Iterator[Notice]:
    if audit.is_full and (gaps := [PARTS[check.topic] for check in sites[0].checks if check.has_gap]):
        yield notice("audit-incomplete", parts=listed(gaps))
    yield from (doubt for site in sites for doubt in site.doubts)
    if any(site.served.shows_rules and not (site.folders if audit.is_full else site.stances) for site in sites):
        yield notice("access-left-out")
    sources = [host.source for site in audit.sites for host in own_hosts(site) if host.source]
    # Unless a copy was used, the audit's own date says how old the files are.
    if any(source.retrieval and source.retrieval.cached for source in sources):
        yield from age_notices(sources, audit.tested_at, audit.asked_again)


def _site_headline(site: SiteReport, notices: list[Notice]) -> Headline:
    name, tone = short_name(site.main), tone_of(site.problems, notices, _tone_of_trends([site]))
    if site.faults:
        return Headline(tone, tally(site.faults), problems_sentence(site.main, site.faults))
    if site.trend is Trend.WORSE:
        return Headline(tone, "Worse", f"The robots.txt of {name} now blocks pages that its sitemap listed.")
    if tone is Tone.GOOD and (hidden := next((it for it in site.notes if it.code == HIDDEN), None)):
        return Headline(tone, "No problems", f"We found nothing to fix on {name}. {hidden.title}.")
    if tone is Tone.GOOD:
        return Headline(tone, "No problems", f"We found nothing to fix on {name}.")
    return Headline(tone, "Not fully checked", f"We found no problem on {name}, but could not check all of it.")


def _list_headline(sites: list[SiteReport], notices: list[Notice]) -> Headline:
    tones = [site.tone for site in sites]
    bad, unsure = tones.count(Tone.BAD), tones.count(Tone.UNSURE)
    word = counted(bad + unsure, "site needs", "sites need") + " a look" if bad or unsure else "No problems"
    tone = tone_of((problem for site in sites for problem in site.problems), notices, _tone_of_trends(sites))
    worse = sum(site.trend is Trend.WORSE and not site.faults for site in sites)
    return Headline(tone, word, sites_sentence(len(sites), bad, unsure - worse, worse))


def _change_sentence(sites: list[SiteReport], is_full: bool, notices: list[Notice]) -> str:
    changed = [site.since for site in sites if site.since and site.since.has_changed]
    if changed and is_full:
        return f"{'Worse than' if changed[0].is_worse else 'Since'} the earlier run: {changed[0].summary}."
    if changed:
        worse = f"{sum(since.is_worse for since in changed) or 'None'} got worse."
        return f"{len(changed):,} of {counted(len(sites), 'site')} changed since the earlier run. {worse}"
    if any(notice.code == "read-again-wait" for notice in notices):
        return "It is too soon to tell what changed: the files were read only seconds ago."
    if any(check.has_gap for site in sites for check in site.checks):
        return "Nothing changed in what we could read."
    return "Nothing changed since the earlier run."
