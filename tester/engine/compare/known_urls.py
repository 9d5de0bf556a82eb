"""The URLs that a site is known to have, with their weights where there are any. All are normal paths of one site."""

from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property
from typing import Self

from msgspec import Struct

from tester.engine.phrases import counted


class Kind(StrEnum):
    """How a URL came to be known, the weightiest first."""

    VISITED = "visited"
    SITEMAP = "sitemap"
    RESOURCE = "resource"
    LINK = "link"

    @property
    def nouns(self) -> tuple[str, str]:
        return _NOUNS[self]


_NOUNS = {
    Kind.VISITED: ("page that had a search visit", "pages that had search visits"),
    Kind.SITEMAP: ("page of your sitemap", "pages of your sitemap"),
    Kind.RESOURCE: ("file that your home page needs", "files that your home page needs"),
    Kind.LINK: ("page linked from your home page", "pages linked from your home page"),
}


class Crawling(Struct, frozen=True):
    """What one crawler fetched. The three lists run side by side, and name no path twice."""

    crawler: str
    paths: list[str]
    requests: list[int]
    bytes: list[int]

    @classmethod
    def of(cls, crawler: str, requests: Mapping[str, int], sizes: Mapping[str, int]) -> Self:
        paths = sorted(requests)
        return cls(crawler, paths, [requests[path] for path in paths], [sizes.get(path, 0) for path in paths])


class KnownUrls(Struct, frozen=True, kw_only=True, dict=True):
    sitemap: list[str] = []
    resources: list[str] = []
    """The styles, scripts and images of the home page."""
    links: list[str] = []
    """What the home page links to."""
    visits: dict[str, int] | None = None
    """Search visits by landing page. None where they are not known, which is not the same as none."""
    crawling: list[Crawling] = []
    other_requests: int = 0
    """Crawlers' requests whose URLs were not kept. They count in the whole, and never as saved."""
    is_partial: bool = False
    """Some of the sitemap or of the visits could not be read."""
    is_public: bool = False
    """The site itself shows them to anyone. Those of a log or an uploaded file are not."""
    trap_edits: dict[str, str] = {}
    """The crawl traps that were found among them: a title for the key of each edit that closes one."""

    @cached_property
    def requests(self) -> int:
        return self.other_requests + sum(sum(it.requests) for it in self.crawling)

    @cached_property
    def by_kind(self) -> dict[Kind, list[str]]:
        """The URLs that search engines should keep, for each kind that is known."""
        kinds = {Kind.SITEMAP: self.sitemap, Kind.RESOURCE: self.resources, Kind.LINK: self.links}
        visited = {} if self.visits is None else {Kind.VISITED: [path for path, count in self.visits.items() if count]}
        return visited | {kind: list(dict.fromkeys(paths)) for kind, paths in kinds.items() if paths}

    @cached_property
    def wanted(self) -> list[str]:
        return list(dict.fromkeys(path for paths in self.by_kind.values() for path in paths))

    @property
    def path_lists(self) -> list[list[str]]:
        """Every known path, the weightiest kinds first."""
        return [*self.by_kind.values(), *(fetched.paths for fetched in self.crawling)]

    @property
    def phrases(self) -> list[str]:
        urls = [counted(len(paths), *kind.nouns) for kind, paths in self.by_kind.items()]
        return [*urls, counted(self.requests, "crawler request")] if self.requests else urls

    @property
    def is_empty(self) -> bool:
        return not (self.by_kind or self.crawling)
