"""Requesting a page politely, and judging the resources that it names without requesting them."""

import re
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime

from msgspec import Struct, field
from w3lib.encoding import html_to_unicode

from tester import config
from tester.engine.crawlers.crawler import Crawler
from tester.engine.errors import Refusal
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.verdict import Judge
from tester.engine.notices import Notice, notice
from tester.engine.pages.blocked_resources import BlockedResource, judge_resources
from tester.engine.pages.document import Document
from tester.engine.pages.reading import read_signals
from tester.engine.pages.resources import Resource, find_resources
from tester.engine.pages.signals import Signals
from tester.engine.pages.third_parties import find_add_ons
from tester.engine.phrases import counted
from tester.engine.private_hosts import is_out_of_reach
from tester.engine.urls import Target, normalise
from tester.fetching.client import MAX_PAGE_REDIRECTS, Exchange, escape_header
from tester.fetching.source import Fault, Source
from tester.jobs.context import Context
from tester.jobs.files import parsed

MAX_PAGE_BYTES = 2 * 1024 * 1024
"""Googlebot reads no further either."""
MAX_RESOURCES = 2_000
MAX_RESOURCE_HOSTS = 12

_HTML_TYPE = re.compile(r"(?:^|,)\s*(?:text/html|application/xhtml\+xml)", re.IGNORECASE)


class RobotsGuard:
    """Asks robots.txt before each request. An unreadable file stops us, and so does a group that names our token.

    The `*` group does not. A guard serves one request and its redirects, in any thread. Guards may share `files`.
    """

    def __init__(self, context: Context, *, again: bool = False, files: dict[str, Source] | None = None) -> None:
        self._fetcher, self._again = context.fetcher, again
        self.files = {} if files is None else files
        self.asked: list[Target] = []
        self.problem = ""
        """Why the last target was not requested, as a clause."""

    def file_of(self, origin: str) -> Source:
        if origin not in self.files:
            self.files[origin] = self._fetcher.robots_txt(origin, again=self._again)
        return self.files[origin]

    @property
    def last_file(self) -> Source:
        return self.file_of(self.asked[-1].origin)

    def may_request(self, target: Target) -> bool:
        self.asked.append(target)
        source = self.file_of(target.origin)
        ours = Judge(parsed(source.data), Crawler(config.own_token(), fallbacks=())).decide(target.path)
        if source.retrieval and not source.is_known:
            self.problem = _why_unread(target.origin, source.retrieval.cause)
        elif ours.verdict is Verdict.BLOCKED:
            self.problem = f"line {ours.line} of {target.origin}/robots.txt tells {ours.group} to stay away"
        return not self.problem


class Page(Struct, frozen=True):
    exchange: Exchange
    problem: str
    """Why there is no page to judge, as a clause. It is empty if there is one."""
    document: Document | None
    """None with a problem, and for an answer that is not HTML, whose body is left unread."""

    @property
    def is_whole(self) -> bool:
        return not self.exchange.truncated and (self.document is None or self.document.is_whole)

    @property
    def is_empty(self) -> bool:
        if self.document is None:
            return self.exchange.headers.get("Content-Length") == "0"
        return not self.exchange.body.removeprefix(BOM_UTF8).strip()


def read_page(target: Target, guard: RobotsGuard, context: Context) -> Page:
    """Fetch and read a page. It does not use the job's budget, so it may run beside other requests."""
    exchange = context.fetcher.page(
        target,
        most_bytes=MAX_PAGE_BYTES,
        most_redirects=MAX_PAGE_REDIRECTS,
        may_request=guard.may_request,
        wants_body=_is_html,
    )
    no_content = "the server answered 204, with no content" if exchange.status == 204 else ""
    problem = guard.problem or exchange.problem or no_content
    if problem or not _is_html(exchange.headers):
        return Page(exchange, problem, None)
    encoding, html = html_to_unicode(exchange.headers.get("Content-Type"), exchange.body)
    return Page(exchange, "", Document(exchange.hops[-1].url, html, encoding))


def signals_of(page: Page, crawler: Crawler, now: datetime) -> Signals | None:
    if page.problem:
        return None
    exchange = page.exchange
    headers = [(name, escape_header(value)) for name, value in exchange.headers.iteritems()]
    document = page.document or Document(exchange.hops[-1].url, "")
    other_type = "" if page.document else escape_header(exchange.headers["Content-Type"])[:100].partition(";")[0]
    return read_signals(
        document,
        headers,
        crawler,
        now,
        is_empty=page.is_empty,
        is_truncated=exchange.truncated,
        other_type=other_type.strip().lower(),
    )


def _is_html(headers: Mapping[str, str]) -> bool:
    content_type = headers.get("Content-Type", "")
    return not content_type or bool(_HTML_TYPE.search(content_type))


class UncheckedHost(Struct, frozen=True):
    origin: str
    count: int
    cause: str
    """A clause."""
    only_add_ons: bool


class ResourceCheck(Struct, frozen=True):
    checked: int = 0
    blocked: list[BlockedResource] = field(default_factory=list)
    unchecked: list[UncheckedHost] = field(default_factory=list)
    past_limits: int = 0
    """How many lay past MAX_RESOURCES or MAX_RESOURCE_HOSTS, add-ons aside."""
    add_ons_past_limits: int = 0
    files: dict[str, Source] = field(default_factory=dict)
    """The file of each host that was asked, by origin."""
    needed: list[str] = field(default_factory=list)
    """The URLs of the resources, blocked or not, add-ons aside."""
    out_of_reach: list[Resource] = field(default_factory=list)
    """Those on a private host, such as a developer's own machine. That host is not contacted."""


def check_resources(
    document: Document,
    crawlers: Sequence[Crawler],
    guard: RobotsGuard,
    context: Context,
    own_origins: Collection[str] = (),
) -> ResourceCheck:
    """Call it in the job's own thread. It reads the files that `guard` lacks, side by side."""
    resources = find_resources(document, context.budget)
    add_ons = find_add_ons(resources, {normalise(document.url).origin, *own_origins})
    page = normalise(document.url)
    private = {origin for origin in {it.target.origin for it in resources} if is_out_of_reach(origin, page.origin)}
    out_of_reach = [it for it in resources if it.target.origin in private and it not in add_ons][:MAX_RESOURCES]
    resources = [it for it in resources if it.target.origin not in private]
    by_host: dict[str, list[Resource]] = defaultdict(list)
    for resource in sorted(resources, key=add_ons.__contains__)[:MAX_RESOURCES]:
        by_host[resource.target.origin].append(resource)
    to_read = [origin for origin in by_host if origin not in guard.files][:MAX_RESOURCE_HOSTS]
    answers = context.in_parallel(guard.file_of, to_read, "hosts’ robots.txt files read") | guard.files

    checked, blocked, unchecked, files = 0, [], [], {}
    left_out = set(resources)
    for origin, hosted in by_host.items():
        if (answer := answers.get(origin)) is None:
            continue
        left_out.difference_update(hosted)
        if isinstance(answer, Source):
            files[origin] = answer
        if cause := _why_unjudged(origin, answer):
            unchecked.append(UncheckedHost(origin, len(hosted), cause, add_ons.issuperset(hosted)))
        else:
            checked += len(hosted)
            robots, page_path = parsed(files[origin].data), page.path if origin == page.origin else ""
            blocked += judge_resources(hosted, robots, crawlers, add_ons, context.budget, page_path)
    needed = [resource.url for hosted in by_host.values() for resource in hosted if resource not in add_ons]
    return ResourceCheck(
        checked, blocked, unchecked, len(left_out - add_ons), len(left_out & add_ons), files, needed, out_of_reach
    )


def resource_notices(check: ResourceCheck) -> Iterator[Notice]:
    """Say what was not checked. Only what the page needs can keep a headline from being green."""
    for host in check.unchecked:
        if not host.only_add_ons:
            yield notice("resources-not-checked", resources=counted(host.count, "resource"), cause=host.cause)
    if check.past_limits:
        resources = counted(check.past_limits, "resource")
        yield notice("resources-past-limit", resources=resources, most=MAX_RESOURCES, hosts=MAX_RESOURCE_HOSTS)
    if add_ons := check.add_ons_past_limits + sum(host.count for host in check.unchecked if host.only_add_ons):
        yield notice("add-ons-not-checked", add_ons=counted(add_ons, "tracker or widget", "trackers or widgets"))


def _why_unjudged(origin: str, answer: Source | Refusal) -> str:
    if isinstance(answer, Refusal):
        return f"{origin} is not an address that we may contact"
    retrieval = answer.retrieval
    # A host that refuses us its file may still show rules to real crawlers.
    return _why_unread(origin, retrieval.cause) if retrieval and retrieval.fault not in (None, Fault.NOT_FOUND) else ""


def _why_unread(origin: str, cause: str) -> str:
    return f"when we asked for {origin}/robots.txt, {cause}"
