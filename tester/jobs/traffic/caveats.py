"""The limits of a traffic report."""

from collections.abc import Iterator

from tester.engine.notices import Notice, notice
from tester.engine.phrases import counted, duration, listed, shortened
from tester.engine.urls import host_of, site_of
from tester.jobs.sources import age_notices, file_notices
from tester.jobs.traffic.evidence import WeighedTraffic
from tester.jobs.traffic.obedience import can_be_refused, operator_missed_file, unstopped_requests
from tester.lists.logs.totals import Totals

_MANY_LINES = 0.01
_SHORT_LOG_SECONDS = 6 * 24 * 3600


def notices_of(weighed: WeighedTraffic) -> Iterator[Notice]:
    totals = weighed.totals
    if weighed.file:
        yield from file_notices(weighed.file)
        yield from age_notices([weighed.file], weighed.tested_at, asked_again=False)
    else:
        yield notice("no-file-given")
    if weighed.draft:
        yield from file_notices(weighed.draft, "The draft")
    yield from _about_reading(totals)
    if weighed.origin and totals.host and site_of(totals.host) != site_of(host_of(weighed.origin)):
        yield notice("traffic-of-other-host", host=totals.host, site=weighed.origin)
    if totals.requests and not totals.bots:
        yield notice("no-crawlers-seen")
    if not any(totals.landings.values()):
        yield notice("no-search-visits")
    elif totals.first and totals.last and not any(file.is_table for file in totals.files):
        seconds = totals.last - totals.first + 60
        if seconds < _SHORT_LOG_SECONDS:
            yield notice("short-log", period=duration(seconds))
    if weighed.suggestions and weighed.sitemap_gap:
        yield notice("sitemap-not-known", why=weighed.sitemap_gap)
    if weighed.unchecked_crawlers:
        yield notice("ranges-unread", crawlers=listed(weighed.unchecked_crawlers))
    if unstopped := unstopped_requests(weighed):
        yield from _still_requested(unstopped)
    elif weighed.disallowed and not weighed.ignored:
        yield notice("obeying-not-judged", why=_why_not_accused(weighed))


def _still_requested(unstopped: dict[str, int]) -> Iterator[Notice]:
    named: dict[str, list[str]] = {}
    for name, requests in unstopped.items():
        key = "still-requested" if can_be_refused(name) else "still-requested:needed"
        named.setdefault(key, []).append(f"{shortened(name, 40)} (at least {requests:,})")
    return (notice(key, crawlers=listed(crawlers)) for key, crawlers in named.items())


def _about_reading(totals: Totals) -> Iterator[Notice]:
    lines = totals.lines + totals.unread
    if totals.unread:
        is_many = any(file.unread > _MANY_LINES * (file.lines + file.unread) for file in totals.files)
        yield notice(
            "log-lines-unread" if is_many else "log-lines-skipped",
            unread=f"{totals.unread:,}",
            total=counted(lines, "line"),
            are="is" if totals.unread == 1 else "are",
            causes="".join(f" {cause}" for cause in totals.unread_causes),
        )
    if others := sum(file.not_requests for file in totals.files):
        what = f"We left out {counted(others, 'line')} that only held the server’s own message or repeated a request."
        yield notice("traffic-note", what=what)
    if damaged := [file.name for file in totals.files if file.is_cut_short]:
        yield notice("traffic-left-out", what=f"Damaged or cut short, so read only in part: {listed(damaged)}.")
    if totals.without_agents:
        what = f"A crawler cannot be seen among the {counted(totals.without_agents, 'request')} with no user agent."
        yield notice("traffic-left-out" if totals.without_agents > _MANY_LINES * lines else "traffic-note", what=what)
    requests = sum(bot.requests_past_cap for bot in totals.bots)
    if requests or totals.visits_past_cap:
        left_out = f"{counted(requests, 'request')} and {counted(totals.visits_past_cap, 'visit')}"
        what = f"There were too many different URLs, so {left_out} were not tested. Give a shorter period."
        yield notice("traffic-left-out", what=what)
    if totals.other_hosts:
        elsewhere = f"{counted(sum(totals.other_hosts.values()), 'line')} for {listed(list(totals.other_hosts))}"
        yield notice("traffic-note", what=f"Only {totals.host} is counted. We left out {elsewhere}.")


def _why_not_accused(weighed: WeighedTraffic) -> str:
    if weighed.live_since and not weighed.confirms_addresses:
        return "Anyone can use a crawler’s name. To find out who made these requests, choose to confirm addresses."
    if not weighed.live_since:
        return (
            "The file may be newer than the logs, and anyone can use a crawler’s name. To find out, give the day on "
            "which the file went live, and choose to confirm addresses."
        )
    why = "None is sure to be a real crawler’s, made when it should have known the file."
    bots = weighed.totals.bots
    excused = [it for it in weighed.checked_crawlers if it in weighed.disallowed and operator_missed_file(it, bots)]
    return f"{why} /robots.txt sometimes failed for {listed(excused)}." if excused else why
