"""Tests the URLs of one run's problems against the other run's robots.txt.

A block is known by its URLs, since lines get rewritten and sitemaps come and go while the URLs stay blocked.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import Crawler
from tester.engine.crawlers.names import GOOGLEBOT, MAJOR_SEARCH
from tester.engine.findings import Finding
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.verdict import decide_grid
from tester.engine.pages.blocked_resources import crawlers_for
from tester.engine.pages.resources import IMAGE, SHARE_IMAGE
from tester.engine.urls import BadUrl, normalise
from tester.jobs.audit.pictures import IMAGE_CRAWLERS, LISTED_PICTURES_BLOCKED
from tester.jobs.files import parsed

_RENDERERS = [*MAJOR_SEARCH, *crawlers_for(IMAGE, GOOGLEBOT)]
_JUDGED_FOR: dict[str, Sequence[Crawler]] = {
    "home-page-blocked": MAJOR_SEARCH,
    "sitemap-url-blocked": MAJOR_SEARCH,
    "link-blocked": MAJOR_SEARCH,
    "resource-blocked": _RENDERERS,
    "share-image-blocked": crawlers_for(SHARE_IMAGE, GOOGLEBOT),
    LISTED_PICTURES_BLOCKED: list(IMAGE_CRAWLERS),
}

Files = Mapping[str, bytes]
"""The rules of each origin whose rules are known."""


class Block(NamedTuple):
    url: str
    crawler: str


def is_block(problem: Finding) -> bool:
    """Tell whether the problem is that a host's robots.txt blocks real URLs."""
    return problem.code in _JUDGED_FOR and bool(problem.site and problem.urls)


def _paths(urls: Iterable[str], origin: str) -> dict[str, str]:
    paths = {}
    for url in urls:
        try:
            target = normalise(url)
        except BadUrl:
            continue
        if target.origin == origin:
            paths[url] = target.path
    return paths


def deciding_lines(
    urls: Iterable[str], origin: str, data: bytes, crawlers: Sequence[Crawler], budget: Budget
) -> dict[Block, int | None]:
    """Return each of the origin's URLs that a crawler may not fetch, with the line that says so."""
    paths = _paths(urls, origin)
    columns = decide_grid(parsed(data), crawlers, list(paths.values()), budget)
    return {
        Block(url, crawler.token): decision.line
        for crawler, column in zip(crawlers, columns, strict=True)
        for url, decision in zip(paths, column, strict=True)
        if decision.verdict is Verdict.BLOCKED
    }


def blocks_under(problem: Finding, files: Files, budget: Budget) -> dict[Block, int | None] | None:
    """Return what the files make of a problem's URLs, or None if they lack that of its host."""
    if problem.site is None or problem.site not in files:
        return None
    return deciding_lines(problem.urls, problem.site, files[problem.site], _JUDGED_FOR[problem.code], budget)


def own_blocks(problem: Finding, files: Files, budget: Budget) -> set[Block]:
    """Return the blocks that a problem is about, given the files of its run. Without them, any block may be meant."""
    found = blocks_under(problem, files, budget) or {}
    own = {block for block, line in found.items() if line in problem.lines} or set(found)
    return own or {Block(url, crawler.token) for url in problem.urls for crawler in _JUDGED_FOR[problem.code]}


def opened_urls(
    problem: Finding, before: Files, now: Files, reported: Collection[str], budget: Budget
) -> list[str] | None:
    """Return the URLs of an earlier problem that are open today, or None if today's file was not read.

    `reported` are the URLs of today's problems.
    """
    if (today := blocks_under(problem, now, budget)) is None:
        return None
    was = own_blocks(problem, before, budget)
    opened = {block.url for block in was} - {block.url for block in was if block in today}
    if before.get(problem.site or "") == now[problem.site or ""]:
        return []
    # A URL for other crawlers than the rest, such as a share image beside a style sheet, goes with the rest.
    unjudged = set(problem.urls) - {block.url for block in was} if opened else set()
    return [url for url in problem.urls if (url in opened or url in unjudged) and url not in reported]
