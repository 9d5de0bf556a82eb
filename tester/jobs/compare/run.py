"""Gets the two files, and searches for every URL whose verdict differs between them."""

from datetime import UTC, datetime

from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.compare.changes import find_changes
from tester.engine.compare.dangers import find_dangers
from tester.engine.crawlers.crawler import Crawler
from tester.engine.crawlers.names import find_crawlers
from tester.engine.errors import Refusal, TooLarge
from tester.engine.matching.robots import crawlers_concerned
from tester.engine.phrases import quoted
from tester.engine.urls import BadUrl, normalise
from tester.fetching.source import Source
from tester.jobs.compare.evidence import Comparison
from tester.jobs.compare.request import CompareRequest
from tester.jobs.context import Context
from tester.jobs.files import parsed
from tester.jobs.sources import origin_of, refuse_lone_address, require_known
from tester.lists.logs.misplaced import refuse_log_lines

SEARCH_SECONDS = 5.0
DANGER_SECONDS = 2.0
MAX_OWN_URLS = 50_000

# Nobody made one site's live file by editing another's, so these are not said of two sites.
_SLIPS_IN_PASTING = ("snippet-replaces-file", "group-inside-group", "rule-in-other-group")


def run(request: CompareRequest, context: Context) -> Comparison:
    asked, own_paths = crawlers_by_name(request.crawlers), own_paths_of(request.urls)
    site = origin_of(request.site) if request.site else ""
    old, new = _read_sides(request, context)
    origin = site or next((side.retrieval.origin for side in (old, new) if side.retrieval), "")
    comparison = compare_files(old, new, origin, own_paths, context.budget, crawlers=asked)
    return replace(comparison, asked_again=request.again)


def compare_files(
    old: Source,
    new: Source,
    origin: str,
    own_paths: list[str],
    budget: Budget,
    *,
    crawlers: dict[str, Crawler] | None = None,
) -> Comparison:
    """Gather the evidence of a comparison, a draft or an offered edit."""
    before, after = parsed(old.data), parsed(new.data)
    changes = find_changes(before, after, crawlers, budget=budget.share(SEARCH_SECONDS))
    named = crawlers or crawlers_concerned(before, after, include_cut_names=False)
    dangers = find_dangers(before, after, named, changes, own_paths, budget.share(DANGER_SECONDS))
    if old.retrieval and new.retrieval and old.retrieval.origin != new.retrieval.origin:
        dangers = [danger for danger in dangers if danger.code not in _SLIPS_IN_PASTING]
    return Comparison(
        origin=origin,
        old=old,
        new=new,
        changes=changes,
        dangers=dangers,
        tested_at=datetime.now(UTC),
        crawlers=list(crawlers or ()),
        own_paths=own_paths,
    )


def crawlers_by_name(names: list[str]) -> dict[str, Crawler]:
    """Key each crawler by the name as it was typed, since the answer repeats that spelling."""
    return dict(zip(names, find_crawlers(names), strict=True))


def own_paths_of(urls: list[str]) -> list[str]:
    refuse_log_lines(urls)
    if len(urls) > MAX_OWN_URLS:
        raise TooLarge(f"A comparison takes at most {MAX_OWN_URLS:,} of your URLs. Give those that matter most.")
    paths = []
    for url in urls:
        try:
            paths.append(normalise(url).path)
        except BadUrl as error:
            raise BadUrl(f"{quoted(url)}: {error}") from None
    return list(dict.fromkeys(paths))


def _read_sides(request: CompareRequest, context: Context) -> list[Source]:
    sides = [side if isinstance(side, Source) else origin_of(side) for side in (request.old, request.new)]
    for side in sides:
        if isinstance(side, Source) and side.retrieval is None:
            refuse_lone_address(side.data)
    live = context.in_parallel(
        lambda origin: context.fetcher.robots_txt(origin, again=request.again),
        [side for side in sides if isinstance(side, str)],
        "files read",
    )
    sources = []
    for side in sides:
        source = live[side] if isinstance(side, str) else side
        if isinstance(source, Refusal):
            raise source
        require_known(source)
        sources.append(source)
    return sources
