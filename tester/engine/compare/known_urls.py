"""The URLs that a site is known to have, with their weights where there are any. All are normal paths of one site."""

from collections.abc import Collection, Iterable, Mapping
from enum import StrEnum
from functools import cached_property
from itertools import chain, compress, count, filterfalse, repeat
from typing import Self

from msgspec import Struct

from tester.engine.phrases import counted
from tester.engine.tracking import count_pages


class Kind(StrEnum):
    """How a URL came to be known, the weightiest first."""

    VISITED = "visited"
    LISTED = "listed"
    SITEMAP = "sitemap"
    RESOURCE = "resource"
    PICTURE = "picture"
    LINK = "link"

    @property
    def nouns(self) -> tuple[str, str]:
        return _NOUNS[self]

    def count_of(self, paths: Collection[str]) -> int:
        return count_pages(paths) if self is Kind.VISITED else len(paths)


_NOUNS = {
    Kind.VISITED: ("page that had a search visit", "pages that had search visits"),
    Kind.LISTED: ("URL of your list", "URLs of your list"),
    Kind.SITEMAP: ("page of your sitemap", "pages of your sitemap"),
    Kind.RESOURCE: ("file that your home page needs", "files that your home page needs"),
    Kind.PICTURE: ("picture of your sitemap", "pictures of your sitemap"),
    Kind.LINK: ("page linked from your home page", "pages linked from your home page"),
}


class Fetches(Struct, frozen=True):
    """What one crawler fetched. The three lists run side by side, and name no path twice."""

    crawler: str
    places: list[int]
    """In `Crawling.paths`."""
    requests: list[int]
    bytes: list[int]


class Crawling(Struct, frozen=True):
    """Crawlers fetch much the same URLs, so each is held once, and judged once for each set of rules."""

    paths: list[str] = []
    """What each crawler adds to those before it is sorted, so the order of a log's lines does not matter."""
    fetches: list[Fetches] = []

    @classmethod
    def of(cls, counts: Iterable[tuple[str, Mapping[str, int], Mapping[str, int]]]) -> Self:
        """Take each crawler's name, with its requests and its bytes by path."""
        place_of: dict[str, int] = {}
        fetches = []
        for crawler, requests, sizes in counts:
            place_of.update(zip(sorted(filterfalse(place_of.__contains__, requests)), count(len(place_of))))
            places, sent = map(place_of.__getitem__, requests), map(sizes.get, requests, repeat(0))
            fetches.append(Fetches(crawler, list(places), list(requests.values()), list(sent)))
        return cls(list(place_of), fetches)

    @property
    def requests(self) -> int:
        return sum(sum(fetched.requests) for fetched in self.fetches)


class KnownUrls(Struct, frozen=True, kw_only=True, dict=True):
    listed: list[str] = []
    """Those of a list that the owner tested."""
    sitemap: list[str] = []
    resources: list[str] = []
    """The styles, scripts and images of the home page."""
    links: list[str] = []
    """What the home page links to."""
    visits: dict[str, int] | None = None
    """Search visits by landing page. None where they are not known, which is not the same as none."""
    crawling: Crawling = Crawling()
    other_requests: int = 0
    """Crawlers' requests whose URLs were not kept. They count in the whole, and never as saved."""
    is_partial: bool = False
    """Some of the sitemap or of the visits could not be read."""
    is_public: bool = False
    """The site itself shows them to anyone. Those of a log or an uploaded file are not."""
    trap_edits: dict[str, str] = {}
    """The edits that would save much crawling, by closing a trap or shutting bots out: a title for each key."""
    came_from: str = ""
    """The kind of result that first held them, such as "audit"."""
    pictures: list[str] = []
    """Those that the sitemap lists."""

    @cached_property
    def requests(self) -> int:
        return self.other_requests + self.crawling.requests

    @cached_property
    def by_kind(self) -> dict[Kind, list[str]]:
        """The URLs that search engines should keep, for each kind that is known."""
        kinds = {
            Kind.LISTED: self.listed,
            Kind.SITEMAP: self.sitemap,
            Kind.RESOURCE: self.resources,
            Kind.PICTURE: self.pictures,
            Kind.LINK: self.links,
        }
        visited = {} if self.visits is None else {Kind.VISITED: list(compress(self.visits, self.visits.values()))}
        return visited | {kind: list(dict.fromkeys(paths)) for kind, paths in kinds.items() if paths}

    @cached_property
    def wanted(self) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(self.by_kind.values())))

    @property
    def path_lists(self) -> list[list[str]]:
        """Every known path, the weightiest kinds first."""
        return [*self.by_kind.values(), self.crawling.paths]

    @property
    def phrases(self) -> list[str]:
        urls = [counted(kind.count_of(paths), *kind.nouns) for kind, paths in self.by_kind.items()]
        return [*urls, counted(self.requests, "crawler request")] if self.requests else urls

    @property
    def is_empty(self) -> bool:
        return not (self.by_kind or self.crawling.fetches)
