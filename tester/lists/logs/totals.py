"""What is kept of the traffic. Permalinks store `Totals`, so it holds no address and no visitor's own URL."""

from collections.abc import Callable, Mapping

from msgspec import Struct, field


class BotTotals(Struct):
    name: str
    """A token of the crawler table, or the name that another bot gives itself."""
    is_listed: bool = False
    """It is in the crawler table."""
    crawls: bool = False
    """It finds URLs by itself. A link preview, an assistant or a script is handed them by a person."""
    requests: int = 0
    bytes: int = 0
    by_day: dict[str, int] = field(default_factory=dict)
    """Requests for each day in UTC, such as 2026-01-31."""
    url_requests: dict[str, int] = field(default_factory=dict)
    """By normal path and query. If it does not crawl: only URLs that were crawled or had a search visit."""
    url_bytes: dict[str, int] = field(default_factory=dict)
    robots_statuses: dict[int, int] = field(default_factory=dict)
    """How often /robots.txt answered it with each status."""
    private_requests: int = 0
    """Requests whose URLs were dropped, because they may be a person's own."""
    requests_past_cap: int = 0
    """Requests whose URLs were not kept, because there were too many distinct ones."""
    confirmed: dict[str, int] = field(default_factory=dict)
    """Requests for each URL that were made after the watch began, from a confirmed address."""
    unconfirmed: int = 0
    """Requests after the watch began, from any other address."""


class UnreadLine(Struct, frozen=True):
    file: str
    line: int
    shape: str
    """The line with x for each word and 0 for each number."""


class FileTotals(Struct):
    name: str
    format: str = ""
    """In words. Empty if nothing in the file could be read."""
    lines: int = 0
    """Lines, records or rows that were read."""
    unread: int = 0
    is_table: bool = False
    is_cut_short: bool = False
    """Its compressed data is damaged, and what follows the damage is in no count."""
    not_requests: int = 0
    """Sound lines that are the server's own messages, or that repeat a request."""


class Totals(Struct):
    files: list[FileTotals] = field(default_factory=list)
    requests: int = 0
    """Everyone's requests to the site, visitors' too."""
    bytes: int = 0
    first: int | None = None
    """The minute of the first request, in seconds since 1970."""
    last: int | None = None
    bots: list[BotTotals] = field(default_factory=list)
    """Most requests first."""
    landings: dict[str, int] = field(default_factory=dict)
    """Search visits by normal path and query, most first. Where a log and a table both count a page, the larger."""
    visits_past_cap: int = 0
    has_referrers: bool = False
    """Some log names referrers."""
    has_bytes: bool = False
    host: str = ""
    """The host that was counted, if the files name hosts."""
    other_hosts: dict[str, int] = field(default_factory=dict)
    """Lines and rows that were left out because they are for another host."""
    without_agents: int = 0
    """Requests whose line has no place for a user agent, so that a crawler among them is missed."""
    unread_samples: list[UnreadLine] = field(default_factory=list)
    unread_causes: list[str] = field(default_factory=list)
    """A sentence for each cause that is known."""

    @property
    def lines(self) -> int:
        return sum(file.lines for file in self.files)

    @property
    def unread(self) -> int:
        return sum(file.unread for file in self.files)


class Watch(Struct, frozen=True):
    """Asks which requests came from an operator's own addresses, after a time for each crawler."""

    since: Mapping[str, float]
    """Seconds since 1970, by token."""
    is_confirmed: Callable[[str, str], bool]
    """Takes a token and an address."""


class Traffic(Struct, frozen=True):
    totals: Totals
    private: dict[str, dict[str, int]]
    """The URLs behind each bot's `private_requests`, with their requests. They may be judged, but never stored."""
