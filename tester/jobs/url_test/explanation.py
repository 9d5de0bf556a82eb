"""The full account of one URL for one crawler. It is worked out afresh, with today's crawler table and checks."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import ANY, Claim, Crawler, Purpose
from tester.engine.crawlers.table import CRAWLERS
from tester.engine.errors import TooMuchWork
from tester.engine.matching import explanation as engine
from tester.engine.matching.patterns import Rule, Verdict, locate
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.verdict import Decision
from tester.engine.notices import Notice, notice
from tester.engine.preferences.stated import stated_preferences
from tester.engine.readings import YANDEX
from tester.engine.urls import ROBOTS_PATH
from tester.jobs.files import decide_for_every_crawler
from tester.jobs.verdicts import decision_notices

OTHER_CRAWLERS_SECONDS = 4.0

_MAX_MATCHES = 50
_IGNORED = "It ignores a file of this size, so no group and no rule applies."
_OBEYING = {
    Claim.NO: "Does not obey robots.txt",
    Claim.NOT_ALWAYS: "May ignore robots.txt",
    Claim.UNKNOWN: "Not confirmed to obey",
}
_REMARKS = {
    crawler.token: "Controls use; does not crawl" if crawler.control_only else _OBEYING.get(crawler.obeys, "")
    for crawler in CRAWLERS
}


class ReadingUsed(Struct, frozen=True):
    code: str
    name: str
    evidence: str
    basis: str
    precedence: str


class PathPart(Struct, frozen=True):
    kind: Literal["literal", "wild", "rest"]
    """The rule spells the part out, a * covers it, or it comes after the rule's end."""
    text: str


class Match(Struct, frozen=True):
    line: int
    verdict: Verdict
    rule: str
    length: int
    from_index_page: bool
    """The line names index.html, and this crawler takes it for the folder too."""


class ShownPreference(Struct, frozen=True):
    field: str
    key: str
    value: str
    line: int
    message: str


class OtherCrawler(Struct, frozen=True, gc=False):
    crawler: str
    purpose: Purpose
    verdict: Verdict
    is_disputed: bool
    group: str | None
    line: int | None
    remark: str


class ShownExplanation(Struct, frozen=True, kw_only=True):
    reading: ReadingUsed
    reason: str
    """Why the verdict holds where no line decides."""
    group: str | None
    group_lines: list[int]
    group_reason: str
    path_parts: list[PathPart]
    matches: list[Match]
    """The best first, and at most 50."""
    more_matches: int
    disputed_lines: list[int]
    preferences: list[ShownPreference]
    """What the file states about the use of this URL. These lines block nothing."""
    crawl_delay: str
    other_crawlers: tuple[OtherCrawler, ...]


def explain(
    robots: RobotsFile, crawler: Crawler, path: str, found: engine.Explanation, budget: Budget
) -> ShownExplanation:
    reading, decision = crawler.reading_used, found.decision
    ignored = _IGNORED if reading is YANDEX and robots.parsed.is_cut else ""
    return ShownExplanation(
        reading=ReadingUsed(
            reading.code, reading.name, crawler.reading_evidence.value, crawler.reading_basis, crawler.precedence
        ),
        reason="" if decision.line else ignored or _reason_without_line(crawler, decision, path),
        group=found.selection.name,
        group_lines=found.selection.agent_lines,
        group_reason=ignored or _group_reason(crawler, found),
        path_parts=list(_path_parts(reading.normalise_path(path), found.matches[0])) if decision.line else [],
        matches=[
            Match(rule.line, rule.verdict, rule.text, rule.length, (rule.line, rule.pattern) in found.index_folders)
            for rule in found.matches[:_MAX_MATCHES]
        ],
        more_matches=max(0, len(found.matches) - _MAX_MATCHES),
        disputed_lines=found.disputed_lines,
        preferences=[
            ShownPreference(it.field.value, it.key, it.value, it.line, it.message)
            for it in stated_preferences(robots, crawler, path)
        ],
        crawl_delay=_crawl_delay(crawler) if robots.crawl_delays else "",
        other_crawlers=_other_crawlers(robots, path, budget.share(OTHER_CRAWLERS_SECONDS)),
    )


def explanation_notices(
    robots: RobotsFile, crawler: Crawler, path: str, given: Decision, found: engine.Explanation
) -> Iterator[Notice]:
    from tester.engine.checks.surprises import find_surprises  # a list never needs it

    today = found.decision
    if (today.verdict, today.line) != (given.verdict, given.line):
        yield notice("answer-differs-today", filter(None, [today.line]), verdict=today.verdict)
    elif today != given:
        # An earlier version kept fewer facts about the same answer.
        yield from (it for it in decision_notices(crawler, today) if it not in decision_notices(crawler, given))
    if star := found.star_would:
        follows = f"the rules for {today.group}" if today.group else "rules under its own name"
        yield notice(
            "star-not-followed", filter(None, [star.line]), crawler=crawler.label, follows=follows, verdict=star.verdict
        )
    yield from find_surprises(robots, crawler, path)


def _reason_without_line(crawler: Crawler, decision: Decision, path: str) -> str:
    if decision.verdict is Verdict.NO_PREFERENCE:
        return f"The file does not name {crawler.token}, and your general rules never count for it."
    if path == ROBOTS_PATH:
        return "The robots.txt file itself is always allowed, whatever its rules say."
    if decision.uncut_line:
        return "No rule in the part of the file that is read matches this URL."
    if decision.group:
        return "None of the rules for this crawler matches this URL, and what is not blocked is allowed."
    return "The file has no rules for this crawler, and what is not blocked is allowed."


def _group_reason(crawler: Crawler, found: engine.Explanation) -> str:
    name, groups = found.selection.name, found.selection.groups
    merged = f" They stand in {len(groups):,} places, which count as one." if len(groups) > 1 else ""
    if name is None:
        return f"No User-agent line names {' or '.join(crawler.chain)}."
    if name == crawler.token:
        own = (
            "These general rules (User-agent: *) are for crawlers that the file does not name."
            if name == ANY
            else "The file names this crawler, so only the rules under its name count."
        )
        return own + merged
    unnamed = " or ".join(crawler.chain[: crawler.chain.index(name)])
    rules = "your general rules (User-agent: *)" if name == ANY else f"the rules for {name}"
    return f"The file does not name {unnamed}, so it follows {rules}.{merged}"


def _path_parts(path: str, rule: Rule) -> Iterator[PathPart]:
    end = 0
    for piece, start in zip(rule.pieces, locate(rule.pieces, path) or (), strict=True):
        if start > end:
            yield PathPart("wild" if piece or rule.pattern.endswith(("*", "$")) else "rest", path[end:start])
        if piece:
            yield PathPart("literal", piece)
        end = start + len(piece)


def _crawl_delay(crawler: Crawler) -> str:
    known = {Claim.YES: f"{crawler.label} honours this field.", Claim.NO: f"{crawler.label} ignores this field."}
    claim = known.get(crawler.crawl_delay, f"Whether {crawler.label} honours this field is not known.")
    return f"{claim} {crawler.crawl_delay_note}".strip()


def _other_crawlers(robots: RobotsFile, path: str, budget: Budget) -> tuple[OtherCrawler, ...]:
    """The verdict stands without these, so a file too intricate for them still gets its report."""
    try:
        return _crawler_rows(decide_for_every_crawler(robots.data, path, budget))
    except TooMuchWork:
        return ()


@lru_cache(maxsize=32)
def _crawler_rows(decisions: tuple[Decision, ...]) -> tuple[OtherCrawler, ...]:
    """Most URLs of a file fare alike, so their reports share these."""
    return tuple(
        OtherCrawler(
            other.token,
            other.purpose,
            found.verdict,
            found.is_doubtful_for(other),
            found.group,
            found.line,
            _REMARKS[other.token],
        )
        for other, found in zip(CRAWLERS, decisions, strict=True)
    )
