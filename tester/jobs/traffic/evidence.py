"""What a traffic job found. It holds no address, and no URL but those that crawlers fetched or searchers landed on."""

from datetime import date, datetime

from msgspec import Struct

from tester.engine.compare.weighing import Weighing
from tester.engine.crawlers.crawler import Purpose
from tester.engine.traps.find import Trap, WithheldTrap
from tester.fetching.source import Source
from tester.lists.logs.totals import Totals

_MANY_REQUESTS = 100
_LARGE_SHARE = 0.05


def is_worth_telling(requests: int, total: int) -> bool:
    return requests >= max(_MANY_REQUESTS, _LARGE_SHARE * total)


class VisitedPage(Struct, frozen=True):
    path: str
    visits: int


class BlockedPages(Struct, frozen=True):
    """The pages with search visits that one line keeps from a search engine."""

    line: int
    rule: str
    crawlers: list[str]
    visits: int
    count: int
    pages: list[VisitedPage]
    """The most visited of them."""


class RuleTraffic(Struct, frozen=True):
    line: int
    rule: str
    agents: list[str]
    requests: int
    visits: int
    """Search visits to the pages that it decides for Googlebot or bingbot."""


class IgnoredRules(Struct, frozen=True):
    crawler: str
    requests: int
    lines: list[int]
    paths: list[str]
    after: datetime


class Replay(Struct, frozen=True):
    weighing: Weighing
    closed: list[BlockedPages]
    """By line of the draft."""
    still_blocked: list[BlockedPages]
    """By line of the file."""


class PurposeBlock(Struct, frozen=True, kw_only=True):
    """The edit that shuts out the crawlers of one purpose."""

    purpose: Purpose
    key: str
    crawlers: list[str]
    """Those in the logs that say that they obey and are not shut out yet, the busiest first."""
    weighing: Weighing
    costs: list[str]
    """A sentence for each thing that the block gives up."""
    requests_beyond_traps: int | None
    """What it saves once the suggested trap rules are in. None if there are none."""


class WeighedTraffic(Struct, frozen=True, kw_only=True):
    origin: str
    file: Source | None
    draft: Source | None
    totals: Totals
    disallowed: dict[str, int]
    """Requests, by the name of the bot."""
    rules: list[RuleTraffic]
    blocked: list[BlockedPages]
    replay: Replay | None
    suggestions: list[Trap]
    withheld_traps: list[WithheldTrap] = []
    purpose_blocks: list[PurposeBlock] = []
    sitemap_paths: list[str]
    sitemap_gap: str
    """Why these may not be all of the sitemap's pages. Empty if they are."""
    live_since: date | None
    confirms_addresses: bool
    checked_crawlers: list[str]
    """Those whose published addresses were read."""
    unchecked_crawlers: list[str]
    """Those whose published addresses were needed, and could not be read."""
    ignored: list[IgnoredRules]
    tested_at: datetime
