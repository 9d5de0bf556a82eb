"""Adds requests up, and in the end drops whatever could be a person's own."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import compress, filterfalse

from tester.engine.tracking import without_click_tags
from tester.engine.urls import ROBOTS_PATH, is_plainly_normal
from tester.lists.logs.agents import UNNAMED, Bot, Crawling, bot_named_in
from tester.lists.logs.batch import Batch, Memo
from tester.lists.logs.totals import BotTotals, Totals, Traffic, Watch
from tester.lists.logs.urls import is_search_page, normal_path, without_personal_values

MAX_CRAWLED_URLS = 500_000
"""A URL counts once for each crawler that fetched it."""
MAX_OTHER_URLS = 100_000
"""Of landing pages, and again of what bots fetched for people."""

_CHARACTERS_PER_URL = 100
_MAX_UNLISTED_BOTS = 500
_DAY = 86_400
_PAGE_PARTS = (".css", ".js", ".mjs", ".woff", ".woff2", ".ttf", ".ico")
# One number holds a URL's bytes above its requests, which halves the time and memory that the URLs take.
_BYTES_SHIFT = 40
_REQUESTS_MASK = (1 << _BYTES_SHIFT) - 1


class _Room:
    """How many more distinct URLs may be kept. Long ones use it up sooner."""

    def __init__(self, urls: int) -> None:
        self._urls, self._characters = urls, urls * _CHARACTERS_PER_URL

    def take(self, url: str) -> bool:
        if not self._urls or self._characters < len(url):
            return False
        self._urls -= 1
        self._characters -= len(url)
        return True


class _BotTally:
    def __init__(self, bot: Bot, room: _Room, watch: Watch | None) -> None:
        self.bot, self.room, self.watch = bot, room, watch
        self.totals = BotTotals(bot.name, bot.is_listed)
        self.rows: list[int] = []
        """Its requests in the batch at hand."""
        self.urls: dict[str, int] = {}
        self.days, self.robots_statuses, self.confirmed = Counter[int](), Counter[int](), Counter[str]()

    def add_rows(self, batch: Batch, sizes: Sequence[int]) -> None:
        totals, urls, targets, minutes = self.totals, self.urls, batch.targets, batch.minutes
        since = self.watch.since.get(totals.name) if self.watch else None
        sent = 0
        for row in self.rows:
            target, size = _without_protocol(targets[row]), sizes[row]
            sent += size
            if target == ROBOTS_PATH:
                self.robots_statuses[int(batch.statuses[row] or 0)] += 1
            before = urls.get(target, 0)
            if not (before or self.room.take(target)):
                totals.requests_past_cap += 1
                continue
            urls[target] = before + (size << _BYTES_SHIFT) + 1
            if since is not None and self.watch and minutes[row] >= since:
                if self.watch.is_confirmed(totals.name, _address(batch.addresses[row] or "")):
                    self.confirmed[target] += 1
                else:
                    totals.unconfirmed += 1
        totals.requests += len(self.rows)
        totals.bytes += sent
        self.days.update([minutes[row] // _DAY for row in self.rows])
        self.rows.clear()

    def finish(self) -> BotTotals:
        totals, crawling = self.totals, self.bot.crawling
        totals.crawls = crawling is Crawling.YES or (crawling is not Crawling.NO and bool(self.robots_statuses))
        totals.by_day = {_date(day): requests for day, requests in sorted(self.days.items())}
        totals.robots_statuses = dict(sorted(self.robots_statuses.items()))
        urls = _by_normal_path(self.urls)
        totals.url_requests = {path: both & _REQUESTS_MASK for path, both in urls.items()}
        totals.url_bytes = {path: both >> _BYTES_SHIFT for path, both in urls.items()}
        totals.confirmed = _by_normal_path(dict(self.confirmed)) if totals.crawls else {}
        self.urls = {}
        return totals


class Tally:
    def __init__(self, watch: Watch | None) -> None:
        self.totals = Totals()
        self._watch = watch
        self._bots: dict[str, _BotTally] = {}
        self._by_agent = Memo(self._bot_tally)
        self._is_search, self._landing_page = Memo(is_search_page), Memo(_landing_page)
        self._crawled_room, self._fetched_room = _Room(MAX_CRAWLED_URLS), _Room(MAX_OTHER_URLS)
        self._landing_room = _Room(MAX_OTHER_URLS)
        self._logged_visits, self._exported_visits = Counter[str](), Counter[str]()

    def add(self, batch: Batch) -> None:
        if not batch:
            return
        totals, visits, rows = self.totals, self._logged_visits, range(len(batch))
        minutes = set(batch.minutes)
        first, last = min(minutes), max(minutes)
        totals.first, totals.last = min(first, totals.first or first), max(last, totals.last or last)
        totals.requests += len(batch)
        sizes = _numbers(batch.sizes)
        totals.bytes += sum(sizes)
        totals.has_bytes = totals.has_bytes or any(batch.sizes)
        totals.has_referrers = totals.has_referrers or bool({*batch.referrers} - {None, "", "-"})
        bots = list(map(self._by_agent.__getitem__, batch.agents))
        for row, bot in zip(compress(rows, bots), filter(None, bots), strict=True):
            bot.rows.append(row)
        for bot in filter(None, dict.fromkeys(bots)):
            bot.add_rows(batch, sizes)
        for row in compress(rows, map(self._is_search.__getitem__, batch.referrers)):
            if not bots[row] and batch.methods[row] in ("GET", None) and int(batch.statuses[row] or 0) < 400:
                target = _without_protocol(batch.targets[row])
                if target in visits:
                    visits[target] += 1
                else:
                    self._add_visits(visits, self._landing_page[target], 1)

    def add_exported_visits(self, path: str, visits: int) -> None:
        self._add_visits(self._exported_visits, without_personal_values(without_click_tags(path)), visits)

    def finish(self) -> Traffic:
        totals = self.totals
        visits = self._logged_visits
        visits |= self._exported_visits
        totals.landings = {path: visits[path] for path in sorted(sorted(visits), key=visits.__getitem__, reverse=True)}
        bots = [tally.finish() for tally in self._bots.values() if tally.totals.requests]
        totals.bots = sorted(bots, key=lambda bot: (-bot.requests, bot.name))
        private = {}
        for bot in totals.bots:
            if not bot.crawls:
                unshared = bot.url_requests.keys() - {ROBOTS_PATH}
                for public in (visits, *(other.url_requests for other in bots if other.crawls)):
                    unshared -= unshared & public.keys()
                private[bot.name] = {path: bot.url_requests.pop(path) for path in sorted(unshared)}
                bot.url_bytes = {path: bot.url_bytes[path] for path in bot.url_requests}
                bot.private_requests = sum(private[bot.name].values())
        return Traffic(totals, private)

    def _add_visits(self, counted: Counter[str], path: str, visits: int) -> None:
        if not (path and visits):
            return
        if (before := counted.get(path, 0)) or self._landing_room.take(path):
            counted[path] = before + visits
        else:
            self.totals.visits_past_cap += visits

    def _bot_tally(self, agent: str | None) -> _BotTally | None:
        if not (bot := bot_named_in(agent or "")):
            return None
        if not (bot.is_listed or bot.name.lower() in self._bots) and len(self._bots) >= _MAX_UNLISTED_BOTS:
            bot = Bot(UNNAMED, Crawling.NO)
        if (key := bot.name.lower()) not in self._bots:
            room = self._fetched_room if bot.crawling is Crawling.NO else self._crawled_room
            self._bots[key] = _BotTally(bot, room, self._watch)
        return self._bots[key]


def _numbers(texts: Sequence[str | None]) -> list[int]:
    return list(map(int, texts)) if all(texts) else [int(text or 0) for text in texts]  # type: ignore[arg-type]


def _without_protocol(target: str) -> str:
    return target.rpartition(" HTTP/")[0] or target


def _landing_page(target: str) -> str:
    path = without_click_tags(normal_path(target))
    return "" if path.partition("?")[0].endswith(_PAGE_PARTS) else without_personal_values(path)


def _by_normal_path(counts: dict[str, int]) -> dict[str, int]:
    """Nearly every path is logged in its normal form, so the others are moved within the same dict."""
    for target in list(filterfalse(is_plainly_normal, counts)):
        count = counts.pop(target)
        if path := normal_path(target):
            counts[path] = counts.get(path, 0) + count
    return counts


def _address(logged: str) -> str:
    """Return the address without the port, the brackets or the list's comma that some logs give it."""
    host = logged.partition(",")[0]
    if host.startswith("["):
        return host[1:].partition("]")[0]
    return host.partition(":")[0] if host.count(":") == 1 else host.removeprefix("::ffff:")


def _date(day: int) -> str:
    return datetime.fromtimestamp(day * _DAY, UTC).date().isoformat()
