"""Chooses the crawl traps that are worth closing, and proves that closing them costs no known page."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import compress
from math import ceil
from typing import NamedTuple
from urllib.parse import parse_qsl

from msgspec import Struct
from msgspec.structs import replace

from tester.engine.assets import is_about_assets, is_resource
from tester.engine.budget import Budget
from tester.engine.compare.known_urls import KnownUrls
from tester.engine.compare.weighing import Weighing, weigh_edit
from tester.engine.crawlers.crawler import ANY_OTHER, Claim, Purpose
from tester.engine.crawlers.names import crawler_named, crawlers_for
from tester.engine.editing.patterns import MAX_KEPT, MAX_PATTERNS, block_patterns, can_be_kept, is_pattern, keeping_rule
from tester.engine.editing.proposal import NoEdit
from tester.engine.matching.patterns import Verdict, rule_text
from tester.engine.matching.robots import RobotsFile
from tester.engine.tracking import count_pages
from tester.engine.traps.candidate import Candidate, TrapKind
from tester.engine.traps.in_path import path_candidates
from tester.engine.traps.in_query import query_candidates

MAX_TRAPS = 3

_MIN_SHARE = 0.01
_MIN_URLS = 20
_MAX_SAMPLE = 10_000
_MAX_CANDIDATES = 60
_MAX_PAGES_NAMED = 20
# A link to the editor carries the key, and drops a longer one.
_MAX_KEY_LENGTH = 2_000
# A rule must add this part of its trap's saving, or it only makes the file longer.
_MIN_GAIN = 0.02
# Where searchers land more often than this, the other URLs of the pattern may be worth finding too.
_STRAY_VISITS = 10
_STRAY_SHARE = 0.01


class JointEdit(Struct, frozen=True):
    """One edit that closes several traps."""

    kinds: list[TrapKind]
    key: str
    rule_count: int
    weighing: Weighing
    requests_added: int
    """What the last of them saves on top of the others."""


class Trap(Struct, frozen=True, kw_only=True):
    kind: TrapKind
    rules: list[str]
    """Lines of robots.txt, for each group that has not got them."""
    key: str
    """The editor's key for the edit that adds them."""
    example: str
    weighing: Weighing
    """What that edit does alone. A URL can lie in two traps, so savings need not add up."""
    joint: JointEdit | None = None
    """The edit for it and for those that save more. None for the first, and where one edit cannot hold them all."""

    @property
    def title(self) -> str:
        return self.kind.heading

    @property
    def why(self) -> str:
        return self.kind.why

    @property
    def requests(self) -> int:
        return self.weighing.requests_saved


class WithheldTrap(Struct, frozen=True, kw_only=True):
    """A trap that gets no rules, because they would close pages that must stay open."""

    kind: TrapKind
    example: str
    requests: int
    """By crawlers that obey, for its other URLs, less any that a suggestion closes."""
    visited_count: int
    visits: int
    unvisited_count: int
    """The pages in it that are known only from the site itself, as from its sitemap."""
    pages: list[str]
    """Some of the pages that must stay open, the most visited first."""


class FoundTraps(NamedTuple):
    suggested: list[Trap]
    withheld: list[WithheldTrap]


def find_traps(robots: RobotsFile, known: KnownUrls, budget: Budget) -> FoundTraps:
    """Return the traps that save most first. They are found in an even sample, and proved and weighed on every URL."""
    crawled = known.crawling.paths
    sample = crawled[:: ceil(len(crawled) / _MAX_SAMPLE) or 1]
    requests = _requests_to_save(robots, known, set(sample), budget)
    candidates = [*path_candidates(sample), *query_candidates(sample, {*crawled, *known.wanted})]
    search = _Search(known, requests, budget)
    by_kind = defaultdict(list)
    candidates = search.best_first(candidates)[:_MAX_CANDIDATES]
    for candidate in search.harmless(candidates):
        by_kind[candidate.kind].append(candidate)
    plans = sorted(map(search.plan, by_kind.values()), key=lambda plan: -search.saving(plan))
    traps: dict[Candidate, Trap] = {}
    closed: set[str] = set()
    for plan in plans:
        urls = search.closed_by(plan) - closed
        if len(traps) == MAX_TRAPS or len(urls) < _MIN_URLS:
            continue
        if trap := _proved(plan, search.to_keep(plan), urls, robots, known, budget):
            traps[plan] = trap
            closed |= urls
    withheld = _withheld(search, candidates, list(traps), robots, known, budget)
    return FoundTraps(
        list(_joined(traps, search, robots, known, budget)),
        sorted(withheld, key=lambda trap: -trap.requests)[:MAX_TRAPS],
    )


def widest_edit(traps: Sequence[Trap]) -> JointEdit | None:
    """Return the edit that closes the most of the suggested traps, which may be the first alone."""
    if not traps:
        return None
    first = traps[0]
    alone = JointEdit([first.kind], first.key, len(first.rules), first.weighing, first.requests)
    return next((trap.joint for trap in reversed(traps) if trap.joint), alone)


def _requests_to_save(robots: RobotsFile, known: KnownUrls, sample: set[str], budget: Budget) -> Counter[str]:
    """Count the requests for each URL by crawlers that obey, and that the file lets fetch it."""
    requests: Counter[str] = Counter()
    paths = known.crawling.paths
    is_asked = list(map(sample.__contains__, paths))
    for fetched in known.crawling.fetches:
        crawler = crawler_named(fetched.crawler)
        if crawler.obeys is Claim.YES:
            counts = compress(
                zip(fetched.places, fetched.requests, strict=True), map(is_asked.__getitem__, fetched.places)
            )
            own = {paths[at]: count for at, count in counts}
            rules = robots.read_by(crawler).rules_for(crawler).decide_all(list(own), budget)
            requests.update(
                {it: own[it] for it, rule in zip(own, rules, strict=True) if rule.verdict is not Verdict.BLOCKED}
            )
    return requests


class _Search:
    def __init__(self, known: KnownUrls, requests: Counter[str], budget: Budget) -> None:
        self._wanted, self._seen, self._budget = ["/", *known.wanted], [*known.crawling.paths, *known.wanted], budget
        self._visits = known.visits or {}
        self._site_pages = {"/", *known.sitemap, *known.resources, *known.links}
        self._kept: dict[Candidate, list[str]] = {}
        self._requests, self._sample = requests, list(requests)
        self._closed: dict[Candidate, set[str]] = {}
        self._may_serve_resource = cache(_may_serve_resource)

    def _may_be_resource(self, path: str) -> bool:
        """Only the page counts, and whether a query follows it. A trap has many URLs on few pages."""
        return self._may_serve_resource(path[: path.find("?") + 1] or path)

    def _matching(self, candidate: Candidate, paths: Sequence[str]) -> list[str]:
        lines = ["User-agent: *", *(rule_text(Verdict.BLOCKED, pattern) for pattern in candidate.patterns)]
        rules = RobotsFile("\n".join(lines).encode()).google.rules_for(ANY_OTHER)
        paths = _near(candidate, paths)
        winners = rules.decide_all(paths, self._budget)
        return [path for path, rule in zip(paths, winners, strict=True) if rule.verdict is Verdict.BLOCKED]

    def closed_by(self, candidate: Candidate) -> set[str]:
        if candidate not in self._closed:
            self._closed[candidate] = set(self._matching(candidate, self._sample))
        return self._closed[candidate]

    def saving(self, candidate: Candidate, besides: Iterable[str] = ()) -> int:
        return sum(map(self._requests.__getitem__, self.closed_by(candidate).difference(besides)))

    def best_first(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        return sorted(filter(self.saving, candidates), key=lambda it: (-self.saving(it), it.patterns))

    def to_keep(self, candidate: Candidate) -> list[str]:
        if candidate not in self._kept:
            self._kept[candidate] = self._matching(candidate, self._wanted)
        return self._kept[candidate]

    def _are_strays(self, paths: list[str]) -> bool:
        """Tell whether they are so few, and so little visited, that an Allow for each will do."""
        if len(paths) > MAX_KEPT or not (self._site_pages.isdisjoint(paths) and all(map(can_be_kept, paths))):
            return False
        if sum(self._visits[path] for path in paths) > max(_STRAY_VISITS, _STRAY_SHARE * sum(self._visits.values())):
            return False
        # A parameter that no crawler used may be a visitor's own, and robots.txt is public.
        names = {name for path in paths for name in _parameters(path)}
        return all(any(name in _parameters(path) for path in self._sample) for name in names)

    def holds_wanted_pages(self, candidate: Candidate) -> bool:
        """Tell whether it holds more of them than an Allow for each can keep open."""
        kept = self.to_keep(candidate) if all(map(is_pattern, candidate.patterns)) else []
        return bool(kept) and not self._are_strays(kept)

    def wasted_in(self, candidate: Candidate, closed: Iterable[Candidate]) -> set[str]:
        """Return all its URLs, and not only the sample's, that nobody wants and that the `closed` leave open."""
        urls = set(self._matching(candidate, self._seen)).difference(self._wanted)
        for other in closed:
            urls.difference_update(self._matching(other, list(urls)))
        return {url for url in urls if not self._may_be_resource(url)}

    def _is_harmless(self, candidate: Candidate) -> bool:
        if not all(map(is_pattern, candidate.patterns)):
            return False
        if (kept := self.to_keep(candidate)) and not self._are_strays(kept):
            return False
        return not self._matching(candidate, list(filter(self._may_be_resource, _near(candidate, self._seen))))

    def harmless(self, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
        for candidate in candidates:
            is_harmless = self._is_harmless(candidate)
            if is_harmless and not self.to_keep(candidate):
                yield candidate
                continue
            # Narrower rules need no exceptions, so they are preferred unless most of the saving is lost.
            narrower = list(self.harmless(candidate.narrower))
            closed = set().union(*map(self.closed_by, narrower))
            if is_harmless and 2 * self.saving(candidate, closed) > self.saving(candidate):
                yield candidate
            else:
                yield from narrower

    def plan(self, candidates: list[Candidate]) -> Candidate:
        """Join those of one kind, less any that adds little to the others."""
        patterns: list[str] = []
        closed: set[str] = set()
        kept: set[str] = set()
        saved = 0
        for candidate in self.best_first(candidates):
            gain = self.saving(candidate, closed)
            fits = len(patterns) + len(candidate.patterns) <= MAX_PATTERNS
            if gain > _MIN_GAIN * saved and fits and len(kept.union(self.to_keep(candidate))) <= MAX_KEPT:
                kept.update(self.to_keep(candidate))
                patterns += candidate.patterns
                closed |= self.closed_by(candidate)
                saved += gain
        return Candidate(candidates[0].kind, tuple(dict.fromkeys(patterns)))


def _near(candidate: Candidate, paths: Sequence[str]) -> list[str]:
    """Return the paths that hold the longest text of some pattern. No other can match, and this is quick to see."""
    needles = {max(pattern.split("*"), key=len).lstrip("?&") for pattern in candidate.patterns}
    return list({path for needle in needles for path in paths if needle in path})


def _parameters(path: str) -> list[str]:
    return [name for name, _ in parse_qsl(path.partition("?")[2], keep_blank_values=True)]


def _may_serve_resource(page: str) -> bool:
    """An image that a script serves has no file type, so its folder counts too."""
    return is_resource(page) or is_about_assets(page.removesuffix("?"))


def _proved(
    plan: Candidate, visited: list[str], urls: set[str], robots: RobotsFile, known: KnownUrls, budget: Budget
) -> Trap | None:
    """Make the edit through the gate, and weigh it under each crawler's own reading."""
    engines = [robots.read_by(it).rules_for(it) for it in crawlers_for(Purpose.SEARCH)]
    kept = sorted(it for it in visited if any(rules.decide_once(it).verdict is Verdict.ALLOWED for rules in engines))
    try:
        proposal = block_patterns(robots, plan.patterns, budget, kept)
    except NoEdit:
        return None
    weighing = weigh_edit(robots, robots.with_data(proposal.data), known, budget)
    if weighing.losses or weighing.requests_saved < _MIN_SHARE * weighing.requests:
        return None
    rules = [*map(keeping_rule, kept), *(rule_text(Verdict.BLOCKED, pattern) for pattern in plan.patterns)]
    example = _example(urls.difference(visited))
    return Trap(kind=plan.kind, rules=rules, key=proposal.key, example=example, weighing=weighing)


def _joined(
    traps: dict[Candidate, Trap], search: _Search, robots: RobotsFile, known: KnownUrls, budget: Budget
) -> Iterator[Trap]:
    """Yield the traps that save most first, each proved and weighed again together with those before it."""
    joined: list[Candidate] = []
    saved = 0
    for plan, trap in sorted(traps.items(), key=lambda pair: -pair[1].requests):
        if not joined:
            joined, saved = [plan], trap.requests
            yield trap
            continue
        plans = [*joined, plan]
        whole = Candidate(plan.kind, tuple(dict.fromkeys(pattern for it in plans for pattern in it.patterns)))
        together = _proved(whole, search.to_keep(whole), search.closed_by(whole), robots, known, budget)
        if together and len(together.key) <= _MAX_KEY_LENGTH:
            kinds, added = [it.kind for it in plans], together.requests - saved
            joined, saved = plans, together.requests
            yield replace(trap, joint=JointEdit(kinds, together.key, len(together.rules), together.weighing, added))
        else:
            yield trap


def _withheld(
    search: _Search,
    candidates: list[Candidate],
    taken: list[Candidate],
    robots: RobotsFile,
    known: KnownUrls,
    budget: Budget,
) -> Iterator[WithheldTrap]:
    """Yield, for each kind, the crawling that the suggestions leave because wanted pages lie in it."""
    closed = set().union(*map(search.closed_by, taken))
    by_kind: dict[TrapKind, list[str]] = defaultdict(list)
    for candidate in filter(search.holds_wanted_pages, candidates):
        if search.saving(candidate, closed.union(search.to_keep(candidate))):
            by_kind[candidate.kind] += candidate.patterns
    visits, counted_in = known.visits or {}, list(taken)
    for kind, patterns in by_kind.items():
        whole = Candidate(kind, tuple(dict.fromkeys(patterns)))
        requests = _requests_to_save(robots, known, search.wasted_in(whole, counted_in), budget)
        if len(requests) < _MIN_URLS or requests.total() < _MIN_SHARE * known.requests:
            continue
        counted_in.append(whole)
        pages = sorted(search.to_keep(whole), key=lambda page: (-visits.get(page, 0), page))
        visited = {page: visits[page] for page in pages if visits.get(page)}
        yield WithheldTrap(
            kind=kind,
            example=_example(set(requests)),
            requests=requests.total(),
            visited_count=count_pages(visited),
            visits=sum(visited.values()),
            unvisited_count=len(pages) - len(visited),
            pages=pages[:_MAX_PAGES_NAMED],
        )


def _example(urls: set[str]) -> str:
    """A short URL is easy to read, but the very shortest is often a broken one."""
    return sorted(urls, key=lambda url: (len(url), url))[len(urls) // 20]
