"""What the traffic means for the file."""

from collections import Counter, defaultdict
from datetime import UTC, date, datetime

from msgspec import Struct
from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.compare.known_urls import Kind
from tester.engine.compare.weighing import Weighing
from tester.engine.crawlers.crawler import Claim, Purpose
from tester.engine.crawlers.names import crawler_named
from tester.engine.findings import Finding
from tester.engine.notices import Notice, has_doubt
from tester.engine.phrases import counted, day, percent
from tester.engine.tone import Tone, tone_of
from tester.engine.tracking import count_pages
from tester.engine.traps.find import Trap, widest_edit
from tester.fetching.source import Retrieval
from tester.jobs.report import Headline, Report
from tester.jobs.sources import why_not_editable
from tester.jobs.traffic.caveats import notices_of
from tester.jobs.traffic.evidence import BlockedPages, PurposeBlock, Replay, RuleTraffic, WeighedTraffic
from tester.jobs.traffic.findings import findings_of
from tester.jobs.traffic.page_tests import ALL_PAGES, key_of
from tester.jobs.traffic.readings import reading_notices
from tester.jobs.traffic.serving import Answers
from tester.lists.logs.totals import BotTotals, FileTotals, Totals, UnreadLine

UNTOUCHED_CAUTION = (
    "This does not make them useless. A crawler that obeys a rule never asks for its URLs, so a rule that works "
    "leaves no trace in a log."
)

_LEADING_CAUTIONS = ("short-log", "file-has-problems", "traffic-reading-differs")
_WORDS = {
    Tone.GOOD: "No harm seen",
    Tone.BAD: "Needs fixing",
    Tone.UNSURE: "Take a look",
    Tone.CHANGED: "Room to save",
}


class CrawlerTraffic(Struct, frozen=True, kw_only=True):
    name: str
    purpose: Purpose
    is_listed: bool
    obeys: Claim
    requests: int
    bytes: int
    disallowed: int
    """Requests that this file would disallow. It may not have been the file at the time."""
    robots_txt_statuses: dict[int, int]
    confirmed: int | None
    """Requests from the operator's published addresses. None where that was not checked."""
    not_confirmed: int | None


class TrafficReport(Report, frozen=True, kw_only=True):
    origin: str
    retrieval: Retrieval | None
    has_file: bool
    can_be_edited: bool
    basis: str
    """What follows the headline: a draft's smaller effects, and what was read."""
    findings: list[Finding]
    blocked: list[BlockedPages]
    crawlers: list[CrawlerTraffic]
    days: dict[str, dict[Purpose, int]]
    robots_txt_answers: str
    rules: list[RuleTraffic]
    suggestions: list[Trap]
    purpose_blocks: list[PurposeBlock]
    draft: Replay | None
    requests: int
    """Everyone's, visitors' too."""
    bytes: int | None
    visits: int
    files: list[FileTotals]
    unread_samples: list[UnreadLine]

    @property
    def crawler_requests(self) -> int:
        return sum(crawler.requests for crawler in self.crawlers)

    @property
    def touched_rules(self) -> list[RuleTraffic]:
        return sorted((it for it in self.rules if it.requests or it.visits), key=lambda it: (-it.visits, -it.requests))

    @property
    def untouched_rules(self) -> list[RuleTraffic]:
        return [rule for rule in self.rules if not (rule.requests or rule.visits)]

    @property
    def headline_edit(self) -> str:
        """The key of the edit that the headline offers, if it offers one."""
        joint = widest_edit(self.suggestions)
        return joint.key if joint and not self.draft and self.suggestion_of(self.findings[0]) else ""

    @property
    def leading_caveats(self) -> list[Notice]:
        return [it for it in self.caveats if has_doubt([it]) or it.code in _LEADING_CAUTIONS]

    @property
    def first_pages(self) -> str:
        """The key of the blocked pages, if the report leads with them."""
        first = self.findings[0] if self.findings else None
        return ALL_PAGES if first and first.is_problem and self.pages_of(first) else ""

    def key_of_pages(self, finding: Finding) -> str:
        return key_of(finding.lines[0], is_in_draft=finding.code == "closes-known-urls")

    def pages_of(self, finding: Finding) -> BlockedPages | None:
        by_code = {"visited-page-blocked": self.blocked, "closes-known-urls": self.draft.closed if self.draft else []}
        return next((it for it in by_code.get(finding.code, ()) if finding.urls and [it.line] == finding.lines), None)

    def suggestion_of(self, finding: Finding) -> Trap | None:
        findings = (it for it in self.findings if it.code == "crawl-trap")
        return next((trap for it, trap in zip(findings, self.suggestions, strict=True) if it == finding), None)

    def block_of(self, finding: Finding) -> PurposeBlock | None:
        findings = (it for it in self.findings if it.code == "busy-crawlers")
        return next((block for it, block in zip(findings, self.purpose_blocks, strict=True) if it == finding), None)


def build_report(weighed: WeighedTraffic, budget: Budget) -> TrafficReport:
    totals, findings = weighed.totals, findings_of(weighed)
    notices = [*notices_of(weighed), *reading_notices(weighed, budget)]
    newest = weighed.draft or weighed.file
    effects = _smaller_effects(weighed.replay.weighing) if weighed.replay else []
    return TrafficReport(
        headline=_headline(weighed, findings, notices),
        notices=notices,
        next_steps=[],
        origin=weighed.origin,
        retrieval=weighed.file.retrieval if weighed.file else None,
        has_file=weighed.file is not None,
        can_be_edited=newest is not None and not why_not_editable(newest),
        basis=" ".join([*effects, *_before_and_after(weighed), _basis(totals)]),
        findings=findings,
        blocked=weighed.blocked,
        crawlers=[_crawler(bot, weighed) for bot in totals.bots],
        days=_days(totals),
        robots_txt_answers=_answers(totals),
        rules=weighed.rules,
        suggestions=weighed.suggestions,
        purpose_blocks=weighed.purpose_blocks,
        draft=weighed.replay,
        requests=totals.requests,
        bytes=totals.bytes if totals.has_bytes else None,
        visits=sum(totals.landings.values()),
        files=totals.files,
        unread_samples=totals.unread_samples,
    )


def _headline(weighed: WeighedTraffic, findings: list[Finding], notices: list[Notice]) -> Headline:
    has_traps = weighed.suggestions or weighed.withheld_traps
    tone = tone_of(findings, notices, Tone.CHANGED if has_traps and not weighed.replay else Tone.GOOD)
    sentence = _of_draft(weighed.replay.weighing) if weighed.replay else _of_file(weighed, findings)
    return Headline(tone, _WORDS[tone], sentence)


def _of_draft(weighing: Weighing) -> str:
    """The headline has the saving and the loss. The smaller effects follow it."""
    if weighing.requests_saved:
        weighing = replace(weighing, requests_unsure=0)
    if weighing.losses:
        weighing = replace(weighing, opened=dict.fromkeys(weighing.opened, 0))
    return f"The draft {weighing.phrase}."


def _smaller_effects(weighing: Weighing) -> list[str]:
    effects = []
    if weighing.losses and (opened := weighing.opened.get(Kind.VISITED)):
        effects.append(f"The draft also opens {counted(opened, 'page')} with search visits.")
    if weighing.requests_saved and weighing.requests_unsure:
        unsure = counted(weighing.requests_unsure, "more disallowed request")
        effects.append(f"The saving leaves out {unsure}, by {weighing.unsure_phrase}.")
    return effects


def _before_and_after(weighed: WeighedTraffic) -> list[str]:
    """Compare whole days on which every crawler had the old file with those on which most had the new one."""
    if not weighed.live_since:
        return []
    by_day = {
        (date.fromisoformat(name) - weighed.live_since).days: sum(by_purpose.values())
        for name, by_purpose in _days(weighed.totals).items()
    }
    # Logs seldom start or end at midnight, so a day counts only if they have both of its neighbours.
    whole = {it: requests for it, requests in by_day.items() if it - 1 in by_day and it + 1 in by_day}
    before = [requests for it, requests in whole.items() if it < -1]
    after = [requests for it, requests in whole.items() if it > 2]
    if not (before and after):
        return []
    was, now = (round(sum(days) / len(days)) for days in (before, after))
    return [
        f"Crawlers made {counted(was, 'request')} a day before the file went live, and {now:,} a day after it "
        f"(the averages of {counted(len(before), 'whole day')} and of {len(after):,})."
    ]


def _visited(pages: int, visits: int) -> str:
    return f"{counted(pages, 'page')} that had {counted(visits, 'search visit')}"


def _of_file(weighed: WeighedTraffic, findings: list[Finding]) -> str:
    totals, first = weighed.totals, findings[0] if findings else None
    if first and first.code == "visited-page-blocked":
        blocked = weighed.blocked
        return f"This file blocks {_visited(sum(it.count for it in blocked), sum(it.visits for it in blocked))}."
    if first and first.is_problem:
        return f"{first.title}."
    requests = sum(bot.requests for bot in totals.bots)
    made = f"Crawlers made {counted(requests, 'request')}"
    if joint := widest_edit(weighed.suggestions):
        rules = counted(joint.rule_count, "new rule")
        return f"{made}, and {rules} would save {percent(joint.weighing.requests_saved, requests)} of them."
    if weighed.withheld_traps:
        share = percent(weighed.withheld_traps[0].requests, requests)
        return f"{made}, and {share} of them went to a crawl trap that also holds pages that you need."
    if not (weighed.file and any(totals.landings.values())):
        return f"{made}." if totals.requests else f"These files list {counted(count_pages(totals.landings), 'page')}."
    verdict = "file blocks no page that had a search visit."
    return f"{made}, and this {verdict}" if totals.requests else f"This {verdict}"


def _basis(totals: Totals) -> str:
    parts = []
    if totals.requests:
        days = [day(datetime.fromtimestamp(it, UTC)) for it in (totals.first, totals.last) if it is not None]
        period = "" if not days else f" on {days[0]}" if days[0] == days[-1] else f" from {days[0]} to {days[-1]}"
        bots = percent(sum(bot.requests for bot in totals.bots), totals.requests)
        parts.append(f"{counted(totals.requests, 'request')}{period}, {bots} of them by crawlers and other bots")
    if visits := sum(totals.landings.values()):
        pages = count_pages(filter(totals.landings.get, totals.landings))
        parts.append(f"{counted(visits, 'search visit')} to {counted(pages, 'page')}")
    return f"We read {', and '.join(parts) or 'no request and no visit'}."


def _crawler(bot: BotTotals, weighed: WeighedTraffic) -> CrawlerTraffic:
    crawler, is_checked = crawler_named(bot.name), bot.name in weighed.checked_crawlers
    return CrawlerTraffic(
        name=bot.name,
        purpose=crawler.purpose,
        is_listed=bot.is_listed,
        obeys=crawler.obeys,
        requests=bot.requests,
        bytes=bot.bytes,
        disallowed=weighed.disallowed.get(bot.name, 0),
        robots_txt_statuses=bot.robots_statuses,
        confirmed=sum(bot.confirmed.values()) if is_checked else None,
        not_confirmed=bot.unconfirmed if is_checked else None,
    )


def _days(totals: Totals) -> dict[str, dict[Purpose, int]]:
    days: dict[str, Counter[Purpose]] = defaultdict(Counter)
    for bot in totals.bots:
        purpose = crawler_named(bot.name).purpose
        for name, requests in bot.by_day.items():
            days[name][purpose] += requests
    return {name: dict(days[name]) for name in sorted(days)}


def _answers(totals: Totals) -> str:
    answers = Answers.given_to(totals.bots)
    return f"Crawlers got {answers.in_words}." if answers.by_status else "No crawler asked for it in these files."
