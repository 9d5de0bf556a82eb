"""Reads the logs once, and weighs the file and the draft against them."""

from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO
from math import ceil
from typing import IO

from tester.engine.crawlers.published import PUBLISHED
from tester.engine.editing.keys import propose
from tester.engine.errors import Question, TooLarge, TooMuchWork
from tester.engine.phrases import quoted
from tester.engine.traps.find import find_traps, widest_edit
from tester.engine.urls import host_of, site_of
from tester.fetching.source import Source
from tester.jobs.context import Context
from tester.jobs.files import parsed
from tester.jobs.sources import refuse_lone_address, require_known
from tester.jobs.traffic.evidence import WeighedTraffic
from tester.jobs.traffic.judging import JudgedTraffic
from tester.jobs.traffic.known_urls import known_urls
from tester.jobs.traffic.obedience import bound_from, ignored_rules
from tester.jobs.traffic.purpose_blocks import purpose_blocks
from tester.jobs.traffic.ranges import AddressCheck
from tester.jobs.traffic.replay import replay
from tester.jobs.traffic.request import COMMAND_ADVICE, TrafficRequest, check_upload_sizes
from tester.lists.logs.reading import read_traffic
from tester.lists.logs.totals import Watch
from tester.lists.logs.urls import host_name

MAX_UNPACKED_BYTES = 1024**3

_MEGABYTE = 1_000_000


def run(request: TrafficRequest, context: Context) -> WeighedTraffic:
    check_upload_sizes(len(log.data) for log in request.logs)
    try:
        return weigh([(log.name, BytesIO(log.data)) for log in request.logs], request, context, MAX_UNPACKED_BYTES)
    except TooLarge as refusal:
        raise TooLarge(f"{refusal} {COMMAND_ADVICE}") from None
    except TooMuchWork:
        raise TooLarge(f"These logs need more computing time than one run is given. {COMMAND_ADVICE}") from None


def weigh(
    logs: Sequence[tuple[str, IO[bytes]]], request: TrafficRequest, context: Context, max_bytes: int | None = None
) -> WeighedTraffic:
    """Take the logs as streams, in place of the request's own."""
    # The site is read first: a job that must wait for it starts again, and should not read the logs twice.
    file, draft = _file_of(request, context), _given(request.draft)
    sitemap_paths, sitemap_gap = _sitemap_of(request.site, file, context)
    budget, addresses = context.budget, AddressCheck(context.fetcher)
    traffic = read_traffic(
        logs,
        host=request.host or (host_of(request.site) if request.site else ""),
        column=request.column,
        watch=_watch(request, addresses),
        progress=lambda done, total: context.progress(done // _MEGABYTE, ceil(total / _MEGABYTE), "MB of logs read"),
        budget=budget,
        max_bytes=max_bytes,
    )
    _require_host(request.host, traffic.totals.host)
    context.progress(0, 0, "Testing the URLs.")
    totals, robots = traffic.totals, parsed(file.data if file else b"")
    judged = JudgedTraffic(robots, traffic, budget)
    (disallowed, rules), blocked = judged.totals(), judged.blocked_pages()
    del judged, traffic
    known, newest = known_urls(totals, sitemap_paths, sitemap_gap), parsed(draft.data) if draft else robots
    traps = find_traps(newest, known, budget)
    joint = widest_edit(traps.suggested)
    without_traps = newest.with_data(propose(joint.key, newest, request.site, budget).data) if joint else None
    blocks = sorted(purpose_blocks(newest, without_traps, known, budget), key=lambda it: -it.weighing.requests_saved)
    return WeighedTraffic(
        origin=request.site,
        file=file,
        draft=draft,
        totals=totals,
        disallowed=disallowed,
        rules=rules,
        blocked=blocked,
        replay=replay(robots, newest, known, totals, budget) if draft else None,
        suggestions=traps.suggested,
        withheld_traps=traps.withheld,
        purpose_blocks=blocks,
        sitemap_paths=sitemap_paths,
        sitemap_gap=sitemap_gap,
        live_since=request.live_since,
        confirms_addresses=request.confirm_addresses,
        checked_crawlers=addresses.crawlers(were_checked=True),
        unchecked_crawlers=addresses.crawlers(were_checked=False),
        ignored=list(ignored_rules(robots, totals.bots, request.live_since, budget)) if request.live_since else [],
        tested_at=datetime.now(UTC),
    )


def _require_host(asked: str, counted: str) -> None:
    if asked and counted and site_of(host_name(asked)) != site_of(counted):
        raise Question(f"These files have nothing for {quoted(asked)}. They are for {counted}.", "host", [counted])


def _given(data: bytes | None) -> Source | None:
    if data is None:
        return None
    refuse_lone_address(data)
    return Source(data)


def _file_of(request: TrafficRequest, context: Context) -> Source | None:
    if request.robots_txt is not None or not request.site:
        return _given(request.robots_txt)
    live = context.fetcher.robots_txt(request.site)
    require_known(live)
    return live


def _sitemap_of(site: str, file: Source | None, context: Context) -> tuple[list[str], str]:
    if not (site and file):
        return [], "No site was given, so no sitemap was read."
    from tester.jobs.traffic.sitemap import read_sitemap_paths  # it loads the HTTP stack

    return read_sitemap_paths(site, file, context)


def _watch(request: TrafficRequest, addresses: AddressCheck) -> Watch | None:
    if not request.confirm_addresses:
        return None
    day = request.live_since
    return Watch({it: bound_from(it, day).timestamp() if day else 0 for it in PUBLISHED}, addresses.is_confirmed)
