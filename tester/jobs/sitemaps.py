"""Collects the URLs of sitemaps at their addresses, following indexes. The listed pages are never requested.

A few files are fetched side by side, but each is parsed in its turn. So the result does not depend on which answer
comes first, and only those few bodies are in memory at once.
"""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.errors import Refusal, TooLarge, TooMuchWork
from tester.engine.phrases import counted, listed
from tester.engine.urls import BadUrl, Target, normalise, resolve
from tester.jobs.context import Progress
from tester.lists.entries import (
    MAX_CHARACTERS,
    MAX_URLS,
    TooManyCharacters,
    TooManyUrls,
    UnreadSitemap,
    UrlList,
    excerpt,
)
from tester.lists.packing import gunzipped
from tester.lists.sitemaps import MAX_PICTURES, Sitemap, parse_sitemap

if TYPE_CHECKING:
    from tester.fetching.client import Exchange

MAX_FILES = 50
MAX_TOTAL_BYTES = 200 * 1024 * 1024
# Only the hosts' own slowness counts, so that waiting for a turn under our rate limits leaves nothing unread.
MAX_ANSWER_SECONDS = 200
PARALLEL_REQUESTS = 5

Fetch = Callable[[Target], "Exchange"]


class SitemapFile(Struct, frozen=True):
    url: str
    parent: str = ""
    """The index that lists it. Empty for an address that the walk started from."""
    cause: str = ""
    """Why it was not read in full, as a sentence. Empty if it was."""
    url_count: int = 0
    is_index: bool = False
    past_limit: bool = False
    """It was left unread for a limit of one run, and may well be sound."""
    status: int | None = None
    entry_count: int = 0
    """How many entries it has at least, whether or not this run took them all."""
    wrong_namespace: str | None = None
    """Empty if it has none."""
    is_malformed: bool = False
    """It arrived whole, and what it holds is no sound sitemap."""

    @property
    def is_read(self) -> bool:
        return not self.cause

    @property
    def is_nested_index(self) -> bool:
        return self.is_index and bool(self.parent)


class SitemapWalk(Struct, frozen=True):
    urls: UrlList
    """In the order of the files."""
    files: list[SitemapFile]
    pictures: dict[str, list[str]]
    """The first of those that the entries name, by their file."""


def walk_sitemaps(addresses: Sequence[str], fetch: Fetch, progress: Progress, budget: Budget) -> SitemapWalk:
    """Read the sitemaps at these addresses and all that they list, and account for every file."""
    walk = _Walk(budget)
    for address in addresses:
        walk.queue(address)
    requests: deque[Future[Exchange]] = deque()
    with ThreadPoolExecutor(PARALLEL_REQUESTS) as pool:
        while walk.waiting and not walk.limit_reached():
            progress(walk.asked, min(walk.asked + len(walk.waiting), MAX_FILES), "sitemaps read")
            while len(requests) < min(PARALLEL_REQUESTS, len(walk.waiting), MAX_FILES - walk.asked):
                requests.append(pool.submit(fetch, walk.waiting[len(requests)][0]))
            walk.read_next(requests.popleft())
    progress(walk.asked, walk.asked, "sitemaps read")
    return walk.finish()


def read_sitemap(address: str, fetch: Fetch, progress: Progress, budget: Budget) -> UrlList:
    """Return the URLs of one sitemap or index, and refuse it if it gives none."""
    if not normalise(address).origin:
        raise Refusal("Give the sitemap’s full address, such as https://example.com/sitemap.xml.")
    walk = walk_sitemaps([address], fetch, progress, budget)
    urls, first = walk.urls, walk.files[0]
    if not urls.texts:
        reasons = [*urls.notes[:3], *(entry.reason for entry in urls.skipped[:1])]
        raise Refusal(first.cause or " ".join(["The sitemap gave no URLs.", *reasons]))
    read = counted(sum(file.is_read for file in walk.files), "sitemap file")
    urls.notes.insert(0, f"Read {read}, starting at {excerpt(first.url)}.")
    urls.unread_sitemaps = [UnreadSitemap(excerpt(file.url), file.cause) for file in walk.files if file.cause]
    urls.empty_sitemaps = [excerpt(file.url) for file in walk.files if file.is_read and not file.entry_count]
    return urls


class _Walk:
    def __init__(self, budget: Budget) -> None:
        self.waiting: deque[tuple[Target, str]] = deque()
        self.asked = 0
        self._urls = UrlList()
        self._files: list[SitemapFile] = []
        self._pictures: dict[str, list[str]] = {}
        self._seen: set[Target] = set()
        self._budget = budget
        self._bytes = 0
        self._seconds = 0.0
        self._is_out_of_characters = False

    def queue(self, reference: str, parent: str = "") -> None:
        try:
            target = resolve(parent, reference) if parent else normalise(reference)
            if not target.origin:
                raise BadUrl("A sitemap needs its full address.")
        except BadUrl as error:
            self._files.append(SitemapFile(excerpt(reference), parent, str(error)))
            return
        if target not in self._seen:
            self._seen.add(target)
            self.waiting.append((target, parent))

    def limit_reached(self) -> str:
        limits = {
            f"{MAX_URLS:,} URLs": max(len(self._urls.texts), len(self._urls.skipped)) >= MAX_URLS,
            f"URLs of {MAX_CHARACTERS:,} characters in all": self._is_out_of_characters,
            f"{MAX_FILES} sitemap files": self.asked >= MAX_FILES,
            f"{MAX_TOTAL_BYTES >> 20} MB of sitemaps": self._bytes >= MAX_TOTAL_BYTES,
            f"{MAX_ANSWER_SECONDS} seconds of waiting for sitemaps": self._seconds >= MAX_ANSWER_SECONDS,
        }
        return next((name for name, reached in limits.items() if reached), "")

    def read_next(self, request: "Future[Exchange]") -> None:
        target, parent = self.waiting.popleft()
        self.asked += 1
        file = SitemapFile(target.url, parent)
        try:
            exchange = request.result()
            file = replace(file, status=exchange.status or None, is_malformed=not exchange.problem)
            sitemap = self._parse(exchange)
        except Refusal as refusal:
            if refusal.is_temporary or isinstance(refusal, TooMuchWork):
                raise
            self._files.append(replace(file, cause=str(refusal)))
            return
        file = replace(
            file, is_malformed=False, entry_count=len(sitemap.locations), wrong_namespace=sitemap.wrong_namespace
        )
        if sitemap.is_index:
            self._take_index(file, sitemap, base=exchange.hops[-1].url)
        else:
            self._take_urls(file, sitemap)

    def finish(self) -> SitemapWalk:
        notes = [f"{excerpt(file.url)} was not read in full. {file.cause}" for file in self._files if file.cause]
        if notes[MAX_FILES:]:
            notes[MAX_FILES:] = [f"{counted(len(notes) - MAX_FILES, 'more sitemap')} could not be read."]
        if self.waiting:
            limit, names = self.limit_reached(), [target.url for target, _ in self.waiting]
            notes.append(
                f"Left unread, since one run takes {limit}: {counted(len(names), 'sitemap')} ({listed(names)})."
            )
            cause = f"One run takes {limit}."
            self._files += [SitemapFile(target.url, parent, cause, past_limit=True) for target, parent in self.waiting]
        self._urls.notes += notes
        self._urls.partial = bool(notes)
        return SitemapWalk(self._urls, self._files, self._pictures)

    def _parse(self, exchange: "Exchange") -> Sitemap:
        self._seconds += exchange.seconds
        if exchange.problem:
            raise Refusal(f"The sitemap could not be read: {exchange.problem}.")
        if exchange.truncated:
            raise TooLarge("A sitemap may have at most 50 MB.")
        data = gunzipped(exchange.body)
        self._bytes += len(data)
        return parse_sitemap(data, self._budget)

    def _take_index(self, file: SitemapFile, index: Sitemap, base: str) -> None:
        file = replace(file, is_index=True)
        room = max(MAX_URLS - len(self._files) - len(self.waiting), 0)
        if index.is_cut or len(index.locations) > room:
            file = replace(file, cause=f"One run takes indexes of {MAX_URLS:,} sitemaps in all.", past_limit=True)
        elif "" in index.locations:
            file = replace(file, cause="An entry of this index has no address.")
        self._files.append(file)
        for location in filter(None, index.locations[:room]):
            self.queue(location, base)

    def _take_urls(self, file: SitemapFile, sitemap: Sitemap) -> None:
        if pictures := sitemap.pictures[: MAX_PICTURES - sum(map(len, self._pictures.values()))]:
            self._pictures[file.url] = pictures
        urls, before = self._urls, len(self._urls.texts)
        try:
            sitemap.add_to(urls)
        except (TooManyUrls, TooManyCharacters) as limit:
            self._is_out_of_characters = isinstance(limit, TooManyCharacters)
            file = replace(file, cause=f"One run takes {self.limit_reached()}.", past_limit=True)
        self._files.append(replace(file, url_count=len(urls.texts) - before))
