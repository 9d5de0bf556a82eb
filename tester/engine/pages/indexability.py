"""From what was seen on a visit to a page, to its verdict and its findings."""

from collections.abc import Iterator
from enum import StrEnum

from msgspec import Struct

from tester.engine.crawlers.crawler import Crawler
from tester.engine.findings import ERROR, NOTE, WARNING, Finding, make_finding
from tester.engine.matching.patterns import Verdict
from tester.engine.pages.document import plain_url
from tester.engine.pages.signals import Signals
from tester.engine.phrases import counted, listed, quoted
from tester.engine.private_hosts import is_out_of_reach
from tester.engine.urls import normalise


class Indexability(StrEnum):
    """The verdict is the first of these that applies."""

    BLOCKED = "blocked"
    UNREACHABLE = "unreachable"
    NOT_READ = "not-read"
    CHALLENGED = "challenged"
    ERROR = "error"
    REDIRECTED = "redirected"
    NOINDEX = "noindex"
    CANONICALISED = "canonicalised"
    INDEXABLE = "indexable"


class PageHop(Struct, frozen=True):
    url: str
    status: int | None
    """None where no request was made, or no answer came."""
    robots_verdict: Verdict
    robots_line: int | None
    robots_rule: str | None
    is_disputed: bool = False
    """A literal reader of RFC 9309 would answer otherwise, and which reading this crawler uses is not known."""

    @property
    def is_blocked(self) -> bool:
        return self.robots_verdict is Verdict.BLOCKED


class Visit(Struct, frozen=True):
    hops: list[PageHop]
    signals: Signals | None
    """What the last hop said. None if it gave no page."""
    refresh_hop: PageHop | None = None
    """Where the page's refresh leads. It is judged by robots.txt, and not requested."""
    was_kept_out: bool = False
    """A group that names our own token forbade the last request."""
    was_challenged: bool = False
    canonical_hop: PageHop | None = None
    """The other URL that the page names as its canonical, if it is on a site of the route. It is not requested."""

    @property
    def route(self) -> list[PageHop]:
        return [*self.hops, self.refresh_hop] if self.refresh_hop else self.hops

    @property
    def blocked_hop(self) -> PageHop | None:
        """The hop at which the crawler stops."""
        return next((hop for hop in self.route if hop.is_blocked), None)

    @property
    def blocked_canonical(self) -> PageHop | None:
        """The canonical of a page that the crawler reads, if it may not follow it."""
        hop = self.canonical_hop
        return hop if hop and hop.is_blocked and not self.blocked_hop else None

    @property
    def canonical_urls(self) -> list[str]:
        canonicals = self.signals.canonicals if self.signals else []
        return list(dict.fromkeys(plain_url(it.url) for it in canonicals if not it.ignored_because))

    @property
    def names_other_canonical(self) -> bool:
        return bool(set(self.canonical_urls) - {plain_url(self.hops[-1].url)})

    @property
    def has_canonical_as_next_obstacle(self) -> bool:
        """The canonical would still keep the page out of search once its block or its noindex is gone."""
        signals = self.signals
        is_kept_out = signals and not signals.refresh and (signals.has_noindex or self.hops[-1].is_blocked)
        return bool(is_kept_out) and self.names_other_canonical


def judge_page(visit: Visit) -> Indexability:
    if visit.hops[0].is_blocked:
        return Indexability.BLOCKED
    if visit.hops[-1].robots_verdict is Verdict.UNREACHABLE:
        return Indexability.UNREACHABLE
    if visit.was_kept_out:
        return Indexability.NOT_READ
    if visit.was_challenged:
        return Indexability.CHALLENGED
    if visit.signals is None:
        return Indexability.ERROR
    if visit.hops[1:] or visit.signals.refresh:
        return Indexability.REDIRECTED
    if visit.signals.has_noindex:
        return Indexability.NOINDEX
    return Indexability.CANONICALISED if visit.names_other_canonical else Indexability.INDEXABLE


def check_page(visit: Visit, crawler: Crawler) -> list[Finding]:
    findings = [
        *_two_readings(visit, crawler.label),
        *_noindex(visit, crawler.label),
        *_redirects(visit, crawler.label),
    ]
    if visit.signals:
        findings += [
            *_canonicals(visit, visit.signals, crawler.label),
            *_expiry(visit.signals),
            *_content(visit.signals),
        ]
    return findings


def _two_readings(visit: Visit, name: str) -> Iterator[Finding]:
    if hop := next((hop for hop in visit.route if hop.is_disputed), None):
        message = (
            f"Google’s parser says that {quoted(hop.url)} is {hop.robots_verdict}, and another way of reading the "
            f"file does not. Which reading {name} uses is not known."
        )
        yield make_finding("two-readings", WARNING, (), message)


def _noindex(visit: Visit, name: str) -> Iterator[Finding]:
    if not (visit.signals and visit.signals.has_noindex):
        return
    page, last = "The page at the end of the redirects" if visit.hops[1:] else "The page", visit.hops[-1]
    if last.is_blocked:
        message = f"{page} says noindex, but line {last.robots_line} of robots.txt keeps {name} from fetching it."
        yield make_finding("noindex-hidden", ERROR, (), message)
    else:
        yield make_finding("noindex", WARNING, (), f"{page} tells {name} not to index it.")


def _redirects(visit: Visit, name: str) -> Iterator[Finding]:
    if hop := next((hop for hop in visit.route[1:] if hop.is_blocked), None):
        message = f"A redirect leads to {quoted(hop.url)}, which {name} may not fetch."
        yield make_finding("redirect-blocked", ERROR, (), message)
    if refresh := visit.signals and visit.signals.refresh:
        means = "A meta refresh" if refresh.place == "tag" else "A Refresh header"
        when = f"after {counted(refresh.seconds, 'second')}" if refresh.seconds else "at once"
        yield make_finding("refresh-redirect", NOTE, (), f"{means} sends visitors to {quoted(refresh.url)} {when}.")


def _canonicals(visit: Visit, signals: Signals, name: str) -> Iterator[Finding]:
    urls = visit.canonical_urls
    if urls[1:]:
        yield make_finding("canonical-conflict", ERROR, (), f"The page names different canonicals: {listed(urls)}.")
    elif urls and is_out_of_reach(normalise(urls[0]).origin, normalise(visit.hops[-1].url).origin):
        message = f"The page asks to be indexed as {quoted(urls[0])}, which cannot be reached from the internet."
        yield make_finding("canonical-elsewhere:private", ERROR, (), message)
    elif hop := visit.blocked_canonical:
        message = (
            f"The page asks to be indexed as {quoted(hop.url)}, which line {hop.robots_line} of robots.txt keeps "
            f"{name} from fetching."
        )
        yield make_finding("canonical-elsewhere:blocked", ERROR, (), message)
    elif visit.names_other_canonical:
        severity = WARNING if visit.has_canonical_as_next_obstacle and signals.has_noindex else NOTE
        yield make_finding("canonical-elsewhere", severity, (), f"The page asks to be indexed as {quoted(urls[0])}.")
    if ignored := next((canonical for canonical in signals.canonicals if canonical.ignored_because), None):
        message = f"The canonical {quoted(ignored.url)} does not count: {ignored.ignored_because}."
        yield make_finding("canonical-ignored", WARNING, (), message)


def _expiry(signals: Signals) -> Iterator[Finding]:
    effects = {directive.effect for directive in signals.directives if directive.applies}
    if "expires" in effects:
        message = "The page asks to leave search on a date that is still to come."
        yield make_finding("unavailable-after", NOTE, (), message)
    if "bad-date" in effects:
        message = "An unavailable_after rule has no date that we can read."
        yield make_finding("unavailable-after", WARNING, (), message)


def _content(signals: Signals) -> Iterator[Finding]:
    if signals.looks_missing_because and not signals.refresh:
        message = f"The server says that the page exists, but {signals.looks_missing_because}."
        yield make_finding("soft-404", WARNING, (), message)
    if signals.text_before_limit == 0:
        message = "The page is larger than the 2 MB that Google reads, and none of its text is in that part."
        yield make_finding("page-truncated:size", ERROR, (), message)
    elif signals.text_before_limit:
        message = "The page is larger than the 2 MB that Google reads. We stopped there too."
        yield make_finding("page-truncated:size", WARNING, (), message)
    elif not signals.whole_page_read:
        message = "The page is very large, and we did not read it to its end."
        yield make_finding("page-truncated", WARNING, (), message)
