"""A report's grid as rows, by URL and then by crawler."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import islice
from typing import TypeVar

from msgspec import Struct

from tester.engine.matching.patterns import Verdict
from tester.engine.matching.verdict import Decision
from tester.engine.notices import Notice
from tester.engine.urls import Target
from tester.jobs.url_test.caveats import about_urls
from tester.jobs.url_test.report import UrlTestReport

T = TypeVar("T")

_CHUNK = 1_000


class Cell(Struct, frozen=True):
    crawler: str
    decision: Decision
    live: Decision | None
    all_notices: list[Notice]
    """Also those that hold for every URL of the crawler."""

    @property
    def notices(self) -> list[Notice]:
        return about_urls(self.all_notices)

    @property
    def live_verdict(self) -> Verdict | None:
        return self.live.verdict if self.live else None

    @property
    def is_changed(self) -> bool:
        return self.live_verdict not in (None, self.decision.verdict)

    @property
    def live_differs(self) -> bool:
        """The live file has another verdict, or reaches the same one by another rule."""
        return self.live is not None and (self.is_changed or self.live.rule != self.decision.rule)


def layouts(report: UrlTestReport, lay_out: Callable[[Cell], T]) -> list[Callable[..., T]]:
    """Return for each crawler a function of a place in the grid, and of one in any live grid, that gives its cell.

    Few cells are distinct, so `lay_out` is called once for each of those.
    """

    def laid_out(at: int, place: int, live_place: int | None = None) -> T:
        live = report.live.decisions[live_place] if report.live and live_place is not None else None
        known = None if live and live.verdict is Verdict.UNREACHABLE else live
        notices = report.cell_notices[at].get(place, [])
        return lay_out(Cell(report.crawlers[at], report.grid.decisions[place], known, notices))

    return [cache(partial(laid_out, at)) for at in range(len(report.crawlers))]


def rows(report: UrlTestReport, lay_out: Callable[[Cell], T]) -> Iterator[tuple[Target, tuple[T, ...]]]:
    """Yield each URL with its cells."""
    grids = filter(None, [report.grid, report.live])
    columns = map(map, layouts(report, lay_out), *[grid.columns for grid in grids])
    return zip(report.targets, zip(*columns, strict=True), strict=True)


def in_chunks(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, _CHUNK)):
        yield chunk
