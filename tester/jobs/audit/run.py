"""Makes an audit's requests: for a list each site's robots.txt, and for one site its home page and sitemaps too."""

from collections import Counter
from collections.abc import Collection, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import UTC, datetime
from threading import Lock

from msgspec.structs import replace

from tester.engine.crawlers.names import GOOGLEBOT, MAJOR_SEARCH
from tester.engine.errors import Refusal
from tester.engine.pages.holding import why_holding
from tester.engine.pages.links import find_links
from tester.engine.platforms.recognition import header_signs, page_signs
from tester.engine.syntax.parser import as_text, is_html
from tester.engine.urls import Target, absolute, normalise
from tester.fetching.client import MAX_PAGE_REDIRECTS, Exchange
from tester.fetching.source import Source
from tester.jobs.audit.addresses import Entry, origins_of, read_entries, variants_of
from tester.jobs.audit.affected_urls import with_affected_urls
from tester.jobs.audit.evidence import Audit, Baseline, HomePage, HostFile, Role, Site, Sitemaps
from tester.jobs.audit.hidden_pages import joined, without
from tester.jobs.audit.hosts import MAY_SPARE_CRAWLERS, first_answering
from tester.jobs.audit.listed_urls import listed_urls
from tester.jobs.audit.many_sites import FILES_READ, read_sites
from tester.jobs.audit.request import AuditRequest
from tester.jobs.context import Context
from tester.jobs.files import parsed
from tester.jobs.pages import Page, RobotsGuard, check_resources, read_page
from tester.jobs.sitemaps import PARALLEL_REQUESTS, walk_sitemaps
from tester.jobs.visits import visit_of
from tester.lists.entries import MAX_LIST_BYTES

MAX_SITEMAP_HOSTS = 10


def run(request: AuditRequest, context: Context) -> Audit:
    entries, notes = read_entries(request)
    also = origins_of(request.also)
    is_full = len(entries) == 1
    if also and not is_full:
        raise Refusal("Other hosts belong to the audit of one site. Give one site, or leave them out.")
    baseline = _baseline(request, entries)
    if is_full:
        site = _FullAudit(context, request.again).read(entries[0].address, also)
        sites = [replace(site, platform=request.platform, hidden=request.hidden)]
    else:
        sites = read_sites(entries, context, request.again)
        if baseline:
            sites = with_affected_urls(
                sites, baseline, lambda it: _FullAudit(context, False).read(it, []), context.budget
            )
    carried = {it.site: it.memory.hidden for it in baseline.sites} if baseline else {}
    return Audit(
        sites=[
            replace(site, hidden=without(joined(carried.get(site.address, {}), site.hidden), request.unhidden))
            for site in sites
        ],
        is_full=is_full,
        tested_at=datetime.now(UTC),
        list_notes=notes,
        asked_again=request.again,
        baseline=baseline,
    )


def _baseline(request: AuditRequest, entries: list[Entry]) -> Baseline | None:
    baseline = request.baseline
    if baseline is None:
        return None
    addresses = {entry.address for entry in entries}
    if not (sites := [known for known in baseline.sites if known.site in addresses]):
        raise Refusal("The earlier audit is of other sites, so there is nothing to compare. Give the same address.")
    return Baseline(tested_at=baseline.tested_at, sites=sites)


def _host_file(origin: str, role: Role, answer: Source | Refusal) -> HostFile:
    return HostFile(origin, role, answer) if isinstance(answer, Source) else HostFile(origin, role, None, str(answer))


class _SharingGuard(RobotsGuard):
    """Requests that need the same robots.txt at the same moment wait for one read of it."""

    def __init__(self, context: Context, again: bool, files: dict[str, Source], locks: dict[str, Lock]) -> None:
        super().__init__(context, again=again, files=files)
        self._locks = locks

    def file_of(self, origin: str) -> Source:
        with self._locks.setdefault(origin, Lock()):
            return super().file_of(origin)


class _FullAudit:
    """Reads one site. A request waits only for the files that say whether, and where, it is to be made."""

    def __init__(self, context: Context, again: bool) -> None:
        self._context, self._again = context, again
        self._files: dict[str, Source] = {}
        self._locks: dict[str, Lock] = {}
        self._declined: set[str] = set()
        self._firewalled: set[str] = set()
        self._web_pages: set[str] = set()

    def read(self, origin: str, also: list[str]) -> Site:
        roles = {origin: Role.SITE} | dict.fromkeys(variants_of(origin), Role.VARIANT)
        roles |= {other: Role.ALSO for other in also if other != origin}
        self._context.fetcher.note_given(roles)
        # Only this thread may parse, so the pool requests the home page and the first sitemaps ahead of need.
        with ThreadPoolExecutor(PARALLEL_REQUESTS + 1) as pool:
            visit = pool.submit(self._visit, origin)
            own = self._read_hosts(roles)
            start = first_answering(own)
            if start.source is None:
                raise Refusal(start.refusal)
            declared = list(dict.fromkeys(_declared_sitemaps([start, *own])))
            early = {target: pool.submit(self._fetch_sitemap, target) for target in declared[:PARALLEL_REQUESTS]}
            self._context.progress(0, 1, "home page read")
            guard, page = visit.result() if start is own[0] else self._visit(start.origin)
            home = self._examine_home(guard, page, roles)
            home_origin = normalise(home.url).origin
            usual = Target(home_origin if home_origin in roles else start.origin, "/sitemap.xml")
            sitemaps = self._read_sitemaps(declared or [usual], early, is_guess=not declared)
        listed = Counter({origin: len(paths) for origin, paths in listed_urls(sitemaps).by_origin.items()})
        unread = [origin for origin, _ in listed.most_common() if origin not in roles and origin not in self._files]
        # They are sorted by name, since the order in which they were read is a matter of chance.
        others = sorted({*self._files, *unread[:MAX_SITEMAP_HOSTS]} - roles.keys())
        hosts = own + self._read_hosts(dict.fromkeys(others, Role.OTHER))
        return Site(address=origin, hosts=hosts, home=home, sitemaps=sitemaps)

    def _guard(self) -> RobotsGuard:
        return _SharingGuard(self._context, self._again, self._files, self._locks)

    def _read_hosts(self, roles: dict[str, Role]) -> list[HostFile]:
        unread = [origin for origin in roles if origin not in self._files]
        answers = self._context.in_parallel(self._guard().file_of, unread, FILES_READ) | self._files
        return [_host_file(origin, role, answers[origin]) for origin, role in roles.items()]

    def _visit(self, origin: str) -> tuple[RobotsGuard, Page | None]:
        """Request the home page. There is none if it lies at an address that we may not contact."""
        guard = self._guard()
        try:
            return guard, read_page(Target(origin, "/"), guard, self._context)
        except Refusal as refusal:
            if refusal.is_temporary:
                raise
            return guard, None

    def _examine_home(self, guard: RobotsGuard, page: Page | None, own_origins: Collection[str]) -> HomePage:
        if page is None:
            return HomePage(url=guard.asked[-1].url, problem="it is not at an address that we may contact")
        visit = visit_of(page, guard, GOOGLEBOT, datetime.now(UTC), self._context.budget)
        if page.is_empty and not page.problem:
            problem = "the server sent an empty page"
            return HomePage(url=guard.asked[-1].url, problem=problem, is_empty=True, visit=visit)
        resources = (
            check_resources(page.document, MAJOR_SEARCH, guard, self._context, own_origins) if page.document else None
        )
        return HomePage(
            url=guard.asked[-1].url,
            fault=page.exchange.fault,
            platform_signs=header_signs(page.exchange.headers) + (page_signs(page.document) if page.document else []),
            problem=page.problem,
            cookies=page.exchange.cookies,
            visit=visit,
            resources=replace(resources, files={}) if resources else None,
            links=find_links(page.document, own_origins, self._context.budget) if page.document else [],
            holding_because=why_holding(page.document) if page.document else "",
        )

    def _read_sitemaps(
        self, addresses: list[Target], early: dict[Target, Future[Exchange]], *, is_guess: bool
    ) -> Sitemaps:
        def fetch(target: Target) -> Exchange:
            return early.pop(target).result() if target in early else self._fetch_sitemap(target)

        urls = [target.url for target in addresses]
        walk = walk_sitemaps(urls, fetch, self._context.progress, self._context.budget)
        return Sitemaps(
            files=walk.files,
            urls=walk.urls.texts,
            skipped=len(walk.urls.skipped),
            is_guess=is_guess,
            declined=sorted(self._declined),
            firewalled=sorted(self._firewalled),
            web_pages=sorted(self._web_pages),
            pictures=walk.pictures,
        )

    def _fetch_sitemap(self, target: Target) -> Exchange:
        guard = self._guard()
        exchange = self._context.fetcher.sitemap(
            target,
            again=self._again,
            most_bytes=MAX_LIST_BYTES,
            most_redirects=MAX_PAGE_REDIRECTS,
            may_request=guard.may_request,
        )
        if guard.problem:
            retrieval = self._files[guard.asked[-1].origin].retrieval
            if retrieval and retrieval.is_known:
                self._declined.add(target.url)
            elif retrieval and retrieval.fault in MAY_SPARE_CRAWLERS:
                self._firewalled.add(target.url)
            raise Refusal(f"The sitemap was not requested: {guard.problem}.")
        if exchange.fault in MAY_SPARE_CRAWLERS:
            self._firewalled.add(target.url)
        if is_html(exchange.body):
            self._web_pages.add(target.url)
        return exchange


def _declared_sitemaps(hosts: list[HostFile]) -> Iterable[Target]:
    """Yield the sitemaps that the hosts' files name.

    A line without a full address is skipped, since it leads crawlers nowhere and has a finding of its own.
    """
    for data in dict.fromkeys(host.source.data for host in hosts if host.source):
        yield from (target for record in parsed(data).sitemaps if (target := absolute(as_text(record.value))))
