"""Which of the site's real URLs its robots.txt files block, and by which lines."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cache

from msgspec import Struct

from tester.engine.budget import Budget
from tester.engine.checks.surprises import word_cut_by
from tester.engine.crawlers.names import MAJOR_SEARCH
from tester.engine.findings import ERROR, NOTE, WARNING, Severity
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.verdict import Winners
from tester.engine.pages.blocked_resources import BlockedResource, severity_of
from tester.engine.pages.resources import ResourceKind
from tester.engine.urls import normalise
from tester.jobs.audit.evidence import HostFile
from tester.jobs.audit.hosts import parsed_rules


class PageKind(StrEnum):
    LISTED = "listed"
    """A sitemap lists it."""
    LINKED = "linked"
    """The home page links to it."""


class BlockedUrl(Struct, frozen=True, gc=False):
    kind: PageKind | ResourceKind
    origin: str
    path: str
    crawlers: tuple[str, ...]
    line: int
    rule: str
    cut_word: str | None = None
    """The word of the path inside which the rule ends, so that it catches the page by accident."""
    is_page_blocked: bool = False
    """It is a share image, and these crawlers may not fetch the page that names it either."""

    @property
    def url(self) -> str:
        return self.origin + self.path

    @property
    def pattern(self) -> str:
        return self.rule.partition(":")[2].strip()

    @property
    def severity(self) -> Severity:
        if isinstance(self.kind, ResourceKind):
            return severity_of(self.kind)
        if self.kind is PageKind.LISTED:
            return ERROR
        return WARNING if self.cut_word else NOTE


def blocked_pages(kind: PageKind, host: HostFile, paths: list[str], budget: Budget) -> list[BlockedUrl]:
    """Judge the paths for each main search engine."""
    robots, winners, word_cut = parsed_rules(host), Winners(paths, budget), cache(word_cut_by)
    blocked = []
    for crawler in MAJOR_SEARCH:
        deciding = winners.under(robots.read_by(crawler).rules_for(crawler), crawler.reading_used)
        for path, rule in zip(paths, deciding, strict=True):
            if rule.verdict is Verdict.BLOCKED:
                budget.check()
                word = word_cut(rule, path)
                blocked.append(BlockedUrl(kind, host.origin, path, (crawler.token,), rule.line, rule.text, word))
    return blocked


def needed_resources(resources: Iterable[BlockedResource]) -> Iterator[BlockedUrl]:
    for it in resources:
        if not it.is_add_on:
            path = normalise(it.url).path
            yield BlockedUrl(it.kind, it.origin, path, it.crawlers, it.line, it.rule, None, it.is_page_blocked)


def by_cause(blocked: Iterable[BlockedUrl]) -> list[list[BlockedUrl]]:
    """Group one file's blocked URLs by their deciding line.

    Lines of different groups are one cause to an owner if they block the same URLs, or are the same rule and share one.
    """
    by_line: dict[int, list[BlockedUrl]] = {}
    for it in blocked:
        by_line.setdefault(it.line, []).append(it)
    causes: list[list[BlockedUrl]] = []
    cause_by_key: dict[object, list[BlockedUrl]] = {}
    for _, own in sorted(by_line.items()):
        pattern, paths = own[0].pattern, frozenset(it.path for it in own)
        keys = [paths, *((pattern, path) for path in paths)]
        cause = next((cause_by_key[key] for key in keys if key in cause_by_key), None)
        if cause is None:
            causes.append(cause := [])
        cause += own
        cause_by_key.update(dict.fromkeys(keys, cause))
    return causes
