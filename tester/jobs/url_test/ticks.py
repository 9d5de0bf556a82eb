"""Turns the blocked URLs that an owner ticked on a list into tests: those are to open, and the others to stay shut."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from tester.engine.crawlers.crawler import Purpose
from tester.engine.crawlers.names import find_crawler
from tester.engine.errors import Refusal
from tester.engine.matching.patterns import Verdict
from tester.engine.phrases import counted
from tester.jobs.url_test.evidence import UrlTest
from tester.lists.expectations import format_test

TICK = "free-"
"""Starts the name of each box."""

_Crawlers = dict[str, dict[str, None]]
"""By path."""


def tick_name(line: int | None, row: int | None = None) -> str:
    """Name the box of one URL under the line that blocks it or, without a row, the box for all of that line's."""
    return f"{TICK}{line}-{'all' if row is None else row}"


def search_engines(crawlers: Iterable[str]) -> set[str]:
    return {name for name in crawlers if find_crawler(name).purpose is Purpose.SEARCH}


def tests_for_ticks(test: UrlTest, origin: str, ticks: Collection[str], most: int) -> Iterator[str]:
    """A tick frees a URL for the crawlers that its line blocks and, if one is a search engine, for the other engines.

    Another line for other crawlers, such as a block on AI training, may be meant.
    """
    freed: _Crawlers = defaultdict(dict)
    blocks = list(_blocks(test, origin))
    engines = search_engines(test.crawlers)
    ticked = {(row, it) for row, it, line in blocks if tick_name(line, row) in ticks or tick_name(line) in ticks}
    ticked |= {(row, engine) for row, crawler in ticked if crawler in engines for engine in engines}
    opened_lines = set()
    for row, crawler, line in blocks:
        if (row, crawler) in ticked:
            freed[test.targets[row].path][crawler] = None
            opened_lines.add(line)
    if not freed:
        raise Refusal("No URL of this site was ticked. Go back to the list, and tick those that should be allowed.")
    if len(freed) > most:
        raise Refusal(f"The editor takes at most {most:,} tests, and you ticked {len(freed):,} URLs. Tick fewer.")
    kept: _Crawlers = defaultdict(dict)
    # Where there is no room for all, those that share a line with a ticked URL matter most.
    for row, crawler, _ in sorted(blocks, key=lambda block: block[2] not in opened_lines):
        path = test.targets[row].path
        if crawler not in freed.get(path, ()) and not _is_open_today(test, row, crawler):
            kept[path][crawler] = None
    yield "# You ticked these."
    yield from (format_test(Verdict.ALLOWED, path, tuple(crawlers)) for path, crawlers in freed.items())
    room = most - len(freed)
    if kept:
        yield "# These stay blocked."
    yield from (format_test(Verdict.BLOCKED, path, tuple(kept[path])) for path in list(kept)[:room])
    if len(kept) > room:
        yield f"# There is no room to test {counted(len(kept) - room, 'more blocked URL')}."


def _is_open_today(test: UrlTest, row: int, crawler: str) -> bool:
    """A test that such a URL is blocked would say that its loss is meant, which a box left empty does not."""
    if not (live := test.live):
        return False
    return live.decisions[live.columns[test.crawlers.index(crawler)][row]].verdict is Verdict.ALLOWED


def _blocks(test: UrlTest, origin: str) -> Iterator[tuple[int, str, int | None]]:
    """Yield the row, the crawler and the line of each block by the file of `origin`."""
    for row, (target, *places) in enumerate(zip(test.targets, *test.grid.columns, strict=True)):
        if not origin or target.origin in ("", origin):
            for crawler, place in zip(test.crawlers, places, strict=True):
                if (decision := test.grid.decisions[place]).verdict is Verdict.BLOCKED:
                    yield row, crawler, decision.line
