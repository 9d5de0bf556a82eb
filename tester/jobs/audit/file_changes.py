"""How each robots.txt of a site differs from an earlier run's, and which of the site's URLs that affects."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.compare.changes import Change
from tester.engine.compare.phrases import crawlers_phrase
from tester.engine.compare.preview import Preview, build_preview
from tester.engine.compare.summary import summarise
from tester.engine.crawlers.names import MAJOR_SEARCH
from tester.engine.errors import TooMuchWork
from tester.engine.matching.patterns import Verdict
from tester.engine.phrases import counted, listed
from tester.jobs.audit.differences import SEARCH_SECONDS, find_difference
from tester.jobs.audit.evidence import HostFile, KnownFile, KnownSite, Served
from tester.jobs.audit.examination import Examination
from tester.jobs.audit.hosts import how_served, rules_of
from tester.jobs.audit.memory import last_read_files, sitemap_pages
from tester.jobs.files import parsed

_ENGINES = frozenset(crawler.token for crawler in MAJOR_SEARCH)


class UrlChange(Struct, frozen=True):
    url: str
    before: Verdict
    after: Verdict
    crawlers: list[str]
    is_known: bool
    """The site has this URL. Otherwise it is an example of those that the changed lines affect."""


class FileChange(Struct, frozen=True, kw_only=True):
    origins: list[str]
    summary: str
    matters: bool
    """False where it is proved that only comments or layout changed."""
    is_rewritten: bool = True
    """False where only the way that it is served changed, as in an outage."""
    pages_closed: int = 0
    """How many of the site's pages Googlebot or bingbot could fetch, and now cannot."""
    pages_opened: int = 0
    may_close_pages: bool = False
    """It closes URLs to a main search engine, and we could not look up whether the site has them."""
    urls: list[UrlChange] = []
    preview: Preview | None = None

    @property
    def heading(self) -> str:
        return f"The robots.txt of {listed(self.origins)} {'changed' if self.is_rewritten else 'answers differently'}."

    @property
    def real_urls_by_effect(self) -> dict[str, list[str]]:
        return replace(self, urls=[it for it in self.urls if it.is_known]).urls_by_effect

    @property
    def urls_by_effect(self) -> dict[str, list[str]]:
        """Return the URLs under headings such as "Now blocked for GPTBot"."""
        alike: dict[tuple[Verdict, tuple[str, ...], bool], list[str]] = {}
        for change in self.urls:
            alike.setdefault((change.after, tuple(change.crawlers), change.is_known), []).append(change.url)
        headed: dict[str, list[str]] = {}
        for (verdict, crawlers, is_known), urls in alike.items():
            heading = f"Now {verdict.replace('-', ' ')} for {crawlers_phrase(crawlers)}"
            headed.setdefault(heading if is_known else f"{heading} (examples that we made up)", []).extend(urls)
        return headed


def file_changes(exam: Examination, earlier: KnownSite, real_urls: Iterable[str], budget: Budget) -> list[FileChange]:
    """Hosts that went from the same file to the same file share one change."""
    states, last_read = {file.origin: file.state for file in earlier.files}, last_read_files(earlier)
    alike: dict[object, list[HostFile]] = {}
    for host in exam.main_first:
        if host.origin in states:
            old = last_read[host.origin].content if host.origin in last_read else None
            alike.setdefault((states[host.origin], old, how_served(host.source), rules_of(host)), []).append(host)
    pages = [*sitemap_pages(exam), *earlier.memory.pages, *(exam.site.affected_urls or ())]
    known, sound, changes = [*pages, *real_urls], exam.sound_origins, []
    for hosts in alike.values():
        origins, data = [host.origin for host in hosts], rules_of(hosts[0])
        was, now, before = states[origins[0]], how_served(hosts[0].source), last_read.get(origins[0])
        serving = f"It was “{was.label}”, and is now “{now.label}”." if was is not now else ""
        if before and data is not None and before.content != data and (origins[0] in sound or now is before.state):
            changes.append(_rewritten(exam, before, hosts, serving, pages, known, budget))
        elif serving:
            changes.append(FileChange(origins=origins, summary=serving, matters=True, is_rewritten=False))
    return changes


def _by_path(urls: Iterable[str], origins: list[str]) -> dict[str, str]:
    return {url[len(origin) :]: origin for origin in origins[::-1] for url in urls if url.startswith(origin + "/")}


def _for_search(changes: Iterable[Change], verdict: Verdict) -> set[str]:
    return {change.path for change in changes if change.after is verdict and not _ENGINES.isdisjoint(change.crawlers)}


def _rewritten(
    exam: Examination,
    before: KnownFile,
    hosts: list[HostFile],
    serving: str,
    pages: Sequence[str],
    known: Sequence[str],
    budget: Budget,
) -> FileChange:
    origins = [host.origin for host in hosts]
    old, new = parsed(before.content), parsed(rules_of(hosts[0]) or b"")
    origin_by_path = _by_path([*(it + path for it in origins for path in exam.paths_on(it)), *known], origins)
    difference = find_difference(old, new, list(origin_by_path), budget)
    changes, preview = difference.changes, None
    if before.state is how_served(hosts[0].source) is Served.FILE:
        with suppress(TooMuchWork):
            preview = build_preview(old, new, changes, list(origin_by_path), budget.share(SEARCH_SECONDS), dangers=[])
    urls: dict[tuple[str, Verdict], UrlChange] = {}
    examples = _real_where_possible(difference.own, changes.changes or changes.strict_changes)
    for change in sorted(examples, key=lambda change: change.after is not Verdict.BLOCKED):
        url = origin_by_path.get(change.path, origins[0]) + change.path
        entry = UrlChange(url, change.before, change.after, [], change.path in origin_by_path)
        entry = urls.setdefault((url, change.after), entry)
        entry.crawlers[:] = dict.fromkeys([*entry.crawlers, *change.crawlers])
    page_paths = _by_path(pages, origins).keys() - exam.site.hidden.keys()
    closed, opened = (len(_for_search(difference.own, it) & page_paths) for it in (Verdict.BLOCKED, Verdict.ALLOWED))
    is_looked_up = exam.site.sitemaps is not None or exam.site.affected_urls is not None
    may_close = not is_looked_up and bool(_for_search(changes.changes, Verdict.BLOCKED))
    sentences = [
        serving,
        preview.summary if preview else summarise(old, new, changes, budget.share(SEARCH_SECONDS), own=difference.own),
        f"Search engines lose {counted(closed, 'URL')} of the site." if closed else "",
        "We could not look up whether the site has such pages." if may_close else "",
    ]
    return FileChange(
        origins=origins,
        summary=" ".join(filter(None, sentences)),
        matters=bool(serving or changes.line_changes) or not changes.is_empty,
        pages_closed=closed,
        pages_opened=opened,
        may_close_pages=may_close,
        urls=list(urls.values()),
        preview=preview,
    )


def _real_where_possible(real: list[Change], made_up: list[Change]) -> Iterator[Change]:
    """A made-up URL stands only for a pair of deciding lines that no real URL shows."""
    shown = {(change.old_line, change.new_line) for change in real}
    yield from real
    yield from (change for change in made_up if (change.old_line, change.new_line) not in shown)
