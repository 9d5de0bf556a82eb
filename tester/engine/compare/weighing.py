"""Weighs an edit against a site's known URLs: what search engines gain and lose, and how much crawling it saves."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import chain, compress, filterfalse
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from tester.engine.assets import is_picture
from tester.engine.budget import Budget
from tester.engine.compare.known_urls import Kind, KnownUrls
from tester.engine.compare.paths import RuleChange, rule_changes
from tester.engine.crawlers.crawler import Claim, Purpose
from tester.engine.crawlers.names import (
    GOOGLEBOT,
    IMAGE_SEARCH,
    MAJOR_SEARCH,
    crawler_named,
    crawlers_for,
    name_crawlers,
)
from tester.engine.findings import ERROR, WARNING, Finding, make_finding
from tester.engine.matching.patterns import Rule, Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.ruleset import RuleSet
from tester.engine.matching.verdict import Judge
from tester.engine.phrases import counted, data_size, listed, percent

MAX_EXAMPLES = 3

# Past this many changed rules, matching them against every path is quicker than looking for each rule's text.
_MAX_NEEDLES = 12
_BLOCKED = Verdict.BLOCKED
_WHERE_TO_SEE = (
    "A saved link can be shared, so it does not name your visitors’ pages. To see them, press “Go on editing” in the "
    "browser that made the draft, or try the draft in a new traffic report."
)


class Loss(Struct, frozen=True):
    """Known URLs of one kind that the edit closes."""

    kind: Kind
    is_major: bool
    """They are closed to Googlebot or bingbot. Otherwise they are closed only to other search crawlers."""
    count: int
    visits: int
    crawlers: list[str]
    lines: list[int]
    examples: list[str]
    """Empty where they are kept from the reader."""
    tagged_copies: int = 0
    """How many of the URLs are another of them again, but for tracking tags."""

    @property
    def phrase(self) -> str:
        visits = f" ({counted(self.visits, 'visit')})" if self.visits else ""
        return counted(self.count - self.tagged_copies, *self.kind.nouns) + visits

    @property
    def danger(self) -> Finding:
        severity = ERROR if self.is_major and self.kind not in (Kind.PICTURE, Kind.LINK) else WARNING
        such_as = f"{', such as' if self.count > len(self.examples) else ':'} {listed(self.examples)}"
        message = f"The edit closes {self.phrase} to {name_crawlers(self.crawlers)}{such_as if self.examples else ''}."
        example = next(iter(self.examples), None)
        danger = make_finding(f"closes-known-urls:{self.kind}", severity, self.lines, message, example)
        return danger if self.examples else replace(danger, fix=f"{danger.fix} {_WHERE_TO_SEE}")


class Weighing(Struct, frozen=True, kw_only=True):
    opened: dict[Kind, int] = {}
    """For each kind that is known, how many URLs the edit opens to some search engine."""
    losses: list[Loss] = []
    requests: int = 0
    """All the crawlers' requests, whether they obey or not."""
    requests_saved: int = 0
    """Requests that the edit newly disallows, by crawlers whose operators say that they obey."""
    bytes_saved: int = 0
    requests_unsure: int = 0
    """Requests that it newly disallows, by crawlers that are not known to obey."""
    is_partial: bool = False
    unsure_bots: list[str] = []
    """Those crawlers, the busiest first."""
    still_closed: dict[str, int] = {}
    """For each main search crawler that needs them, how many of the opened URLs it may still not fetch."""

    @property
    def visits_lost(self) -> int:
        """The visits of the pages that it closes to Googlebot or bingbot."""
        return sum(loss.visits for loss in self.losses if loss.is_major)

    @property
    def dangers(self) -> list[Finding]:
        return sorted((loss.danger for loss in self.losses), key=lambda danger: danger.severity.order)

    @property
    def phrase(self) -> str:
        """What the edit does, to follow a subject: "opens 40 pages of your sitemap, and closes none of …"."""
        return self._phrase("")

    @property
    def sentence(self) -> str:
        """It names search engines, since it may stand beside an edit that shuts other crawlers out."""
        return f"This {self._phrase(' to search engines')}."

    @property
    def unsure_phrase(self) -> str:
        return "bots that may not obey" + (f" ({listed(self.unsure_bots, 3)})" if self.unsure_bots else "")

    def without_visited_urls(self) -> Self:
        """Return the same figures for a reader who may not see what the site's logs name."""
        losses = [replace(loss, examples=[]) if loss.kind is Kind.VISITED else loss for loss in self.losses]
        return replace(self, losses=losses, unsure_bots=[])

    def _phrase(self, to_whom: str) -> str:
        clauses = [*self._savings(), *self._effects(to_whom)] or ["touches no known URL"]
        return ", and ".join(filter(None, [", ".join(clauses[:-1]), clauses[-1]]))

    def _savings(self) -> Iterator[str]:
        if self.requests_saved:
            size = f" and {data_size(self.bytes_saved)}" if self.bytes_saved else ""
            yield f"saves {percent(self.requests_saved, self.requests)} of crawler requests{size}"
        elif self.requests:
            yield "saves no crawler request" + (" for sure" if self.requests_unsure else "")
        if self.requests_unsure:
            yield f"asks {self.unsure_phrase} to skip {counted(self.requests_unsure, 'request')}"

    def _effects(self, to_whom: str) -> Iterator[str]:
        if opened := [counted(count, *kind.nouns) for kind, count in self.opened.items() if count]:
            left = [f"{name} is still kept from {count:,} of these URLs" for name, count in self.still_closed.items()]
            yield f"opens {listed(opened)}" + (f" (but {listed(left)})" if left else "")
        for loss in self.losses:
            yield f"closes {loss.phrase}" + ("" if loss.is_major else f" to {name_crawlers(loss.crawlers, 2)} only")
        spared = [kind for kind in self.opened if not any(loss.kind is kind for loss in self.losses)]
        if Kind.VISITED in spared:
            named = [Kind.VISITED] if self.losses else spared
            yield f"closes {listed([f'no {kind.nouns[0]}' for kind in named])}{to_whom}"
        elif spared and not self.losses:
            yield f"closes none of your site’s known URLs{to_whom}"


def weigh_edit(old: RobotsFile, new: RobotsFile, known: KnownUrls, budget: Budget) -> Weighing:
    """Each crawler is judged by its own reading. Only search engines can lose a URL, so blocking AI is no loss."""
    engines = {crawler.token: crawler for crawler in crawlers_for(Purpose.SEARCH)}
    crawling = {fetched.crawler: fetched for fetched in known.crawling.fetches}
    crawlers = {name: crawler_named(name) for name in crawling} | engines
    opened: set[str] = set()
    closings = []
    wanted, crawled = _Flips(known.wanted, budget), _Flips(known.crawling.paths, budget)
    saved = bytes_saved = 0
    unsure = Counter[str]()
    for change, names in rule_changes(old, new, crawlers, budget).items():
        if not (changed := _changed_rules(change)):
            continue
        if searchers := [name for name in names if name in engines]:
            flips = wanted.among(change, changed, [range(len(known.wanted))])
            is_for_images = searchers == [IMAGE_SEARCH.token]
            gained = set(map(known.wanted.__getitem__, flips.opened))
            # To count the pages that only image search gains would make an owner fear for the private ones.
            opened.update(
                {*filter(is_picture, gained), *gained.intersection(known.pictures)} if is_for_images else gained
            )
            lost = {known.wanted[at]: line for at, line in flips.closed.items()}
            closings.append((searchers, _without_unseen_pages(lost, new, known, budget) if is_for_images else lost))
        fetches = [crawling[name] for name in names if name in crawling]
        closed = crawled.among(change, changed, [it.places for it in fetches]).closed if fetches else {}
        for fetched in fetches if closed else ():
            is_closed = list(map(closed.__contains__, fetched.places))
            if crawlers[fetched.crawler].obeys is Claim.YES:
                saved += sum(compress(fetched.requests, is_closed))
                bytes_saved += sum(compress(fetched.bytes, is_closed))
            else:
                unsure[fetched.crawler] += sum(compress(fetched.requests, is_closed))
    return Weighing(
        opened={kind: kind.count_of(opened.intersection(it)) if opened else 0 for kind, it in known.by_kind.items()},
        losses=list(_losses(known, [closing for closing in closings if closing[1]])),
        requests=known.requests,
        requests_saved=saved,
        bytes_saved=bytes_saved,
        requests_unsure=unsure.total(),
        unsure_bots=sorted(+unsure, key=lambda name: (-unsure[name], name)),
        is_partial=known.is_partial,
        still_closed=_still_closed(new, opened, known, budget) if opened else {},
    )


def _without_unseen_pages(lost: dict[str, int], new: RobotsFile, known: KnownUrls, budget: Budget) -> dict[str, int]:
    """Image search loses nothing with a page that Googlebot may not fetch, since that is who finds its pictures."""
    pages = list(filterfalse(is_picture, lost.keys() - {*known.pictures, *known.resources}))
    decisions = Judge(new, GOOGLEBOT).decide_all(pages, budget) if pages else []
    unseen = {page for page, it in zip(pages, decisions, strict=True) if it.verdict is _BLOCKED}
    return {path: line for path, line in lost.items() if path not in unseen}


def _still_closed(new: RobotsFile, opened: set[str], known: KnownUrls, budget: Budget) -> dict[str, int]:
    pictures = opened.intersection([*known.pictures, *filter(is_picture, known.resources)])
    counts = {}
    for crawler, paths in (dict.fromkeys(MAJOR_SEARCH, opened) | {IMAGE_SEARCH: pictures}).items():
        decisions = Judge(new, crawler).decide_all(list(paths), budget) if paths else []
        if count := sum(it.verdict is _BLOCKED for it in decisions):
            counts[crawler.token] = count
    return counts


def closed_visited(old: RobotsFile, new: RobotsFile, known: KnownUrls, budget: Budget) -> list[str]:
    """Return the pages with search visits that the edit closes to some search engine, the most visited first."""
    paths, visits = known.by_kind.get(Kind.VISITED, []), known.visits or {}
    engines, flips = {crawler.token: crawler for crawler in crawlers_for(Purpose.SEARCH)}, _Flips(paths, budget)
    closed: set[int] = set()
    for change in rule_changes(old, new, engines, budget):
        if changed := _changed_rules(change):
            closed.update(flips.among(change, changed, [range(len(paths))]).closed)
    return sorted(map(paths.__getitem__, closed), key=lambda path: (-visits[path], path))


class _Flipped(Struct):
    """The paths that a change blocks or frees, by their places."""

    closed: dict[int, int] = {}
    """With the line that now decides each."""
    opened: set[int] = set()
    judged: set[int] = set()


class _Flips:
    """Judges one list of paths before and after each change. Most readings give the same rules, and share the work."""

    def __init__(self, paths: Sequence[str], budget: Budget) -> None:
        self._paths, self._budget = paths, budget
        self._by_rules: dict[object, _Flipped] = defaultdict(_Flipped)
        self._holders: dict[str, list[int]] = {}
        """The places of the paths that hold a text."""

    def among(self, change: RuleChange, changed: list[Rule], lists: Sequence[Sequence[int]]) -> _Flipped:
        """Judge the paths at these places. Those of earlier calls may be in the answer too."""
        flipped = self._by_rules[tuple((rules.default, *rules.rules) for rules in (change.before, change.after))]
        paths, near = self._paths, self._near(changed, lists, flipped.judged)
        self._judge(change, near, [paths[at] for at in near], flipped)
        places = list(set().union(*lists)) if change.reading.special_paths else []
        if not (spellings := change.reading.rewritten_paths([paths[at] for at in places])):
            return flipped
        respelt = {places[at]: spelt for at, spelt in spellings.items()}
        own = _Flipped({at: it for at, it in flipped.closed.items() if at not in respelt}, flipped.opened - {*respelt})
        self._judge(change, respelt, list(respelt.values()), own)
        return own

    def _near(self, changed: list[Rule], lists: Sequence[Sequence[int]], judged: set[int]) -> list[int]:
        """Return the unjudged places whose paths a changed rule may match, since no other's verdict can change."""
        needles = {"" if rule.query_pieces or not rule.line else max(rule.pieces, key=len) for rule in changed}
        if "" not in needles and len(needles | self._holders.keys()) <= _MAX_NEEDLES:
            for needle in needles - self._holders.keys():
                self._holders[needle] = [at for at, path in enumerate(self._paths) if needle in path]
            holders = set().union(*map(self._holders.__getitem__, needles)) - judged
            places = sorted(holders.intersection(chain.from_iterable(lists))) if holders else []
            judged.update(places)
            return places
        places = sorted(set().union(*lists) - judged)
        judged.update(places)
        if "" in needles:
            return places
        winners = RuleSet(changed).decide_all([self._paths[at] for at in places], self._budget)
        return [at for at, rule in zip(places, winners, strict=True) if rule.line]

    def _judge(self, change: RuleChange, places: Iterable[int], paths: Sequence[str], flipped: _Flipped) -> None:
        before, after = (rules.decide_all(paths, self._budget) for rules in (change.before, change.after))
        for at, was, now in zip(places, before, after, strict=True):
            if now.verdict is _BLOCKED:
                if was.verdict is not _BLOCKED:
                    flipped.closed[at] = now.line
            elif was.verdict is _BLOCKED:
                flipped.opened.add(at)


def _changed_rules(change: RuleChange) -> list[Rule]:
    before, after, _ = change
    defaults = [] if before.default.verdict is after.default.verdict else [after.default]
    return [*before.contenders_not_in(after), *after.contenders_not_in(before), *defaults]


def _losses(known: KnownUrls, closings: list[tuple[list[str], dict[str, int]]]) -> Iterator[Loss]:
    major = {crawler.token for crawler in MAJOR_SEARCH}
    for kind, paths in known.by_kind.items() if closings else ():
        visits = known.visits if kind is Kind.VISITED and known.visits else {}
        told: set[str] = set()
        for is_major in (True, False):
            lost: dict[str, int] = {}
            losers: list[str] = []
            lines: set[int] = set()
            for names, closed in closings:
                if major.isdisjoint(names) is not is_major:
                    own = {path: visits.get(path, 0) for path in filter(closed.__contains__, paths) if path not in told}
                    lost |= own
                    losers += names if own else []
                    lines.update(map(closed.__getitem__, own))
            if lost:
                examples = nlargest(MAX_EXAMPLES, lost, key=lost.__getitem__)
                copies = len(lost) - kind.count_of(lost)
                yield Loss(kind, is_major, len(lost), sum(lost.values()), losers, sorted(lines - {0}), examples, copies)
            told.update(lost)
