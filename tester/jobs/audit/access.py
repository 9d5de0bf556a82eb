"""Who may crawl what: each purpose's stance, and how it fares in each of the site's main folders."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from operator import attrgetter

from msgspec import Struct

from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import ANY_OTHER, PURPOSES, Claim, Crawler, Purpose
from tester.engine.crawlers.names import crawlers_for
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.verdict import Winners
from tester.engine.matching.witnesses import EVERY_PATH
from tester.engine.phrases import counted
from tester.engine.urls import is_normal_path

MAX_FOLDERS = 10

TOP_LEVEL = "Top-level pages"
OTHER_FOLDERS = "Other folders"

_MAX_LISTED_FOLDERS = 8
_FOLDER = re.compile(r"/[^/?*$]+/")
# A rule cannot keep out a crawler that ignores the file, so the picture would mislead about those.
_CRAWLERS = {purpose: [it for it in crawlers_for(purpose) if it.obeys is not Claim.NO] for purpose in PURPOSES}


class Openness(StrEnum):
    OPEN = "open"
    CLOSED = "closed"
    SOME_URLS = "some-urls"
    SOME_CRAWLERS = "some-crawlers"


class AccessCell(Struct, frozen=True):
    purpose: Purpose
    reach: Openness
    label: str


class Folder(Struct, frozen=True):
    name: str
    url_count: int
    """How many of the sitemaps' URLs lie in it."""
    share: float
    cells: list[AccessCell]

    @property
    def share_label(self) -> str:
        return percent(self.share)

    def is_at_odds(self, cell: AccessCell) -> bool:
        """Tell whether a sitemap offers search engines what they are all kept from. Any other block is a choice."""
        return bool(self.url_count) and cell.purpose is Purpose.SEARCH and cell.reach is Openness.CLOSED


def percent(share: float) -> str:
    """Format a share, without ever rounding a part to 0% or 100%."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def folders_of(main: RobotsFile, listed: Mapping[RobotsFile, Sequence[str]], budget: Budget) -> list[Folder]:
    """Judge each folder by its sitemap URLs, each under its own host's file.

    The folders that the rules name fill the remaining rows, and are judged by their own address.
    """
    folder_of = _folders_by_path([path for paths in listed.values() for path in paths])
    sizes = Counter(folder_of[path] for paths in listed.values() for path in paths)
    largest = [name for name, _ in sizes.most_common(_MAX_LISTED_FOLDERS - (len(sizes) > _MAX_LISTED_FOLDERS))]
    members: dict[str, dict[RobotsFile, list[str]]] = {name: {} for name in largest}
    for robots, paths in listed.items():
        for path in paths:
            name = folder_of[path]
            members.setdefault(name if name in members else OTHER_FOLDERS, {}).setdefault(robots, []).append(path)
    folders = []
    for name, own in members.items():
        count = sum(map(len, own.values()))
        folders.append(Folder(name, count, count / sizes.total(), _row(name, own, count, budget)))
    unlisted = {} if sizes else {"Home page": "/"}
    unlisted |= {name: name for name in _named_folders(main) if name not in sizes and name not in folder_of}
    for name in list(unlisted)[: MAX_FOLDERS - len(folders)]:
        folders.append(Folder(name, 0, 0, _cells({main: [unlisted[name]]}, budget)))
    return folders


def _folders_by_path(paths: list[str]) -> dict[str, str]:
    """Many sites end each page's address with a slash, so /about/ is a folder only if something lies below it."""
    starts = {path: found[0] if (found := _FOLDER.match(path)) else TOP_LEVEL for path in paths}
    folders = {start for path, start in starts.items() if path != start}
    return {path: start if start in folders else TOP_LEVEL for path, start in starts.items()}


def _named_folders(robots: RobotsFile) -> Iterable[str]:
    groups = (*robots.google.choose(ANY_OTHER)[1], *robots.google.groups)
    patterns = (rule.pattern for group in groups for rule in group.rules)
    return [pattern for pattern in patterns if _FOLDER.fullmatch(pattern) and is_normal_path(pattern)]


def _row(name: str, members: Mapping[RobotsFile, list[str]], count: int, budget: Budget) -> list[AccessCell]:
    """A row that is no folder reads as all such pages of the site, so a few blocked URLs do not close it."""
    cells = _cells(members, budget)
    if name not in (TOP_LEVEL, OTHER_FOLDERS):
        return cells
    any_page = _cells({robots: [EVERY_PATH] for robots in members}, budget)
    return [
        AccessCell(cell.purpose, Openness.SOME_URLS, f"{counted(count, 'URL')} blocked")
        if cell.reach is Openness.CLOSED and other.reach is not Openness.CLOSED
        else cell
        for cell, other in zip(cells, any_page, strict=True)
    ]


def _cells(members: Mapping[RobotsFile, list[str]], budget: Budget) -> list[AccessCell]:
    crawlers = [crawler for own in _CRAWLERS.values() for crawler in own]
    blocked: Counter[str] = Counter()
    judged = set()
    for robots, paths in members.items():
        winners = Winners(paths, budget)
        tallies: dict[object, Counter[Verdict]] = {}
        for crawler in crawlers:
            reader = robots.read_by(crawler).rules_for(crawler), crawler.reading_used
            if reader not in tallies:
                tallies[reader] = Counter(map(attrgetter("verdict"), winners.under(*reader)))
            blocked[crawler.token] += tallies[reader][Verdict.BLOCKED]
            if not tallies[reader][Verdict.NO_PREFERENCE]:
                judged.add(crawler.token)
    total = sum(map(len, members.values()))
    return [
        _cell(purpose, {crawler: blocked[crawler.token] for crawler in own if crawler.token in judged}, total)
        for purpose, own in _CRAWLERS.items()
    ]


def _cell(purpose: Purpose, blocked: Mapping[Crawler, int], total: int) -> AccessCell:
    """Sum up one purpose's access to a folder.

    `blocked` says how many of the folder's URLs each crawler is kept from.
    """
    least, most = min(blocked.values()), max(blocked.values())
    if least == total:
        return AccessCell(purpose, Openness.CLOSED, "Blocked")
    if not most:
        return AccessCell(purpose, Openness.OPEN, "Open")
    if most == total:
        label = f"Blocked for {list(blocked.values()).count(total)} of {len(blocked)}"
        if google := next((crawler for crawler in blocked if crawler.operator == "Google"), None):
            extent = "including" if blocked[google] == total else "partly for" if blocked[google] else "not"
            label += f", {extent} {google.token}"
        return AccessCell(purpose, Openness.SOME_CRAWLERS, label)
    return AccessCell(
        purpose, Openness.SOME_URLS, f"{'' if least == most else 'Up to '}{percent(most / total)} blocked"
    )
