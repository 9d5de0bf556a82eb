"""A change of verdict as the owner asks for it, and the extents and audiences that it can have."""

import re
from enum import StrEnum

from msgspec import Struct

from tester.engine.crawlers.crawler import ANY, Crawler, Purpose
from tester.engine.editing.rule_plans import Extent, folder_of, parameters_of
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.verdict import Judge

# The query of such a file is a version stamp, which the next release changes.
_STAMPED_FILE = re.compile(r"[^?]*\.(?:css|m?js|avif|gif|ico|jpe?g|png|svg|webp|otf|ttf|woff2?)\?", re.IGNORECASE)


class Whom(StrEnum):
    CRAWLER = "crawler"
    PURPOSE = "purpose"
    EVERYONE = "everyone"


class VerdictChange(Struct, frozen=True):
    crawler: Crawler
    path: str
    wanted: Verdict | None = None
    """By default, the opposite of the verdict that the file gives."""
    others: tuple[Crawler, ...] = ()
    """More crawlers that are meant by name. Those that need a new group share one."""
    parameter: str = ""
    """The one that the extent PARAMETER means. By default, the first in the path's query."""
    kept: tuple[str, ...] = ()
    """Pages that a block of a folder, a query or a parameter leaves open."""

    def verdict_wanted(self, robots: RobotsFile) -> Verdict:
        if self.wanted:
            return self.wanted
        is_blocked = Judge(robots, self.crawler).decide(self.path).verdict is Verdict.BLOCKED
        return Verdict.ALLOWED if is_blocked else Verdict.BLOCKED


def extents_for(change: VerdictChange) -> list[Extent]:
    """Return the extents that fit the URL. QUERY needs a query, and FOLDER a folder below the site's root."""
    fits = {
        Extent.QUERY: "?" in change.path,
        Extent.PARAMETER: bool(parameters_of(change.path)),
        Extent.FOLDER: folder_of(change.path) != "/",
    }
    return [extent for extent in Extent if fits.get(extent, True)]


def audiences_for(change: VerdictChange) -> list[Whom]:
    if change.crawler.token == ANY:
        return [Whom.EVERYONE]
    return [whom for whom in Whom if whom is not Whom.PURPOSE or change.crawler.purpose is not Purpose.OTHER]


def meaning_in_group(change: VerdictChange, group: str | None) -> tuple[Extent, Whom]:
    """Return the likeliest extent and audience of a change.

    A search engine that follows `*` stands for everyone, unless the whole site is to be blocked.
    """
    extent, crawler = _likeliest_extent(change), change.crawler
    follows_star = group in (ANY, None) and ANY in crawler.chain
    is_for_all = follows_star and crawler.purpose is Purpose.SEARCH
    if extent is Extent.SITE and change.wanted is Verdict.BLOCKED:
        is_for_all = False
    return extent, Whom.EVERYONE if is_for_all or crawler.token == ANY else Whom.CRAWLER


def _likeliest_extent(change: VerdictChange) -> Extent:
    """A folder is opened only by the owner's choice, since its own page may be public and the rest of it not."""
    path = change.path
    if folder_of(path) == path and change.wanted is not Verdict.ALLOWED:
        return Extent.SITE if path == "/" else Extent.FOLDER
    return Extent.QUERY if _STAMPED_FILE.match(path) else Extent.URL
