"""One edit for all the failing tests. It opens the URLs that the tests name, and no others.

Blocks are made first, from the shortest path to the longest, so a folder's rule may settle the URLs in it. It may break
the test of a longer path, which is then opened with all the other URLs that are to be allowed.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from tester.engine.assets import is_resource
from tester.engine.budget import Budget
from tester.engine.crawlers.names import find_crawler
from tester.engine.editing.proposal import NoEdit, Offer, Proposal, confirm, require_rules_file
from tester.engine.editing.resources import free_resources
from tester.engine.editing.single_urls import allow_urls, paths_opened_with
from tester.engine.editing.verdict_change import Whom
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.notices import Notice, notice
from tester.engine.phrases import counted, shortened
from tester.engine.urls import normalise
from tester.fetching.source import Source
from tester.jobs.draft.request import FIX_ALL, FIX_RESOURCES, VerdictWish
from tester.jobs.draft.suite import Suite
from tester.jobs.draft.wishes import meanings_of, ways_to_meet, wish_of
from tester.jobs.expectations import JudgedTest

MAX_STEPS = 25
"""Of each kind: blocks, lists of URLs to allow for the same crawlers, and URLs that could not join such a list."""

_MOST_EXPLAINED = 5

# These are about the file at one step, whose line numbers the next step moves.
_STEP_CAVEATS = ("cdn-lines", "exceptions", "not-reached", "resources-left")


class _Progress:
    """The steps so far, with the file and the results that they lead to."""

    def __init__(self, robots: RobotsFile, suite: Suite, budget: Budget) -> None:
        self.robots, self.suite, self.budget = robots, suite, budget
        self.tests = self.results_on(robots.data)
        self.fixes: list[Proposal] = []
        self.is_at_limit = False

    def results_on(self, data: bytes) -> list[JudgedTest]:
        return self.suite.run(Source(data), self.budget).results

    def broken_in(self, after: list[JudgedTest]) -> set[int]:
        return {at for at, test in enumerate(after) if self.tests[at].passed and not test.passed}

    def take(self, fix: Proposal, after: list[JudgedTest]) -> None:
        self.fixes.append(fix)
        self.robots, self.tests = self.robots.with_data(fix.data), after


def fix_all(robots: RobotsFile, suite: Suite, budget: Budget) -> Proposal:
    require_rules_file(robots)
    progress = _Progress(robots, suite, budget)
    _fix_singly(progress, Verdict.BLOCKED)
    _allow_together(progress)
    _fix_singly(progress, Verdict.ALLOWED)
    return _together(robots, FIX_ALL, progress, list(_why_left(robots, progress)))


def fix_resources(robots: RobotsFile, suite: Suite, budget: Budget) -> Proposal:
    """Free the failing tests' styles, scripts and images by their folders, since the next build renames them."""
    progress = _Progress(robots, suite, budget)
    paths: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for test in filter(wants_resource, progress.tests):
        paths[_missed(test)].append(normalise(test.url).path)
    for names in list(paths)[:MAX_STEPS]:
        with suppress(NoEdit):
            fix = free_resources(progress.robots, list(map(find_crawler, names)), paths[names], budget)
            if not progress.broken_in(after := progress.results_on(fix.data)):
                progress.take(fix, after)
    return _together(robots, FIX_RESOURCES, progress, [])


def wants_resource(test: JudgedTest) -> bool:
    return _wants_opening(test) and is_resource(normalise(test.url).path)


def _wants_opening(test: JudgedTest) -> bool:
    return bool(test.misses) and test.expected is Verdict.ALLOWED


def _missed(test: JudgedTest) -> tuple[str, ...]:
    return tuple(name for miss in test.misses for name in miss.crawlers)


def _allow_together(progress: _Progress) -> None:
    alike: dict[object, list[int]] = defaultdict(list)
    tests = progress.tests
    for at, test in enumerate(tests):
        if _wants_opening(test):
            alike[frozenset(_missed(test)), test.crawlers].append(at)
    for places in list(alike.values())[:MAX_STEPS]:
        wish = wish_of(tests[places[0]], progress.suite.crawlers)
        for whom in dict.fromkeys([Whom(meanings_of(wish, progress.robots).wish.whom), Whom.CRAWLER]):
            paths = [normalise(progress.tests[at].url).path for at in places if not progress.tests[at].passed]
            with suppress(NoEdit):
                _allow_unopposed(progress, wish.crawlers, paths, whom)


def _allow_unopposed(progress: _Progress, names: Sequence[str], paths: list[str], whom: Whom) -> None:
    """Open those of the paths that no passing test wants blocked."""
    while paths:
        fix = allow_urls(progress.robots, list(map(find_crawler, names)), paths, whom, progress.budget)
        after = progress.results_on(fix.data)
        if not (broken := {normalise(after[at].url).path for at in progress.broken_in(after)}):
            if sum(test.passed for test in after) > sum(test.passed for test in progress.tests):
                progress.take(fix, after)
            return
        unopposed = [path for path in paths if broken.isdisjoint(paths_opened_with(path))]
        paths = unopposed if unopposed != paths else []


def _fix_singly(progress: _Progress, wanted: Verdict) -> None:
    """A block may break a test that comes later, which then gets its exception."""
    settled = set(range(len(progress.tests))) if wanted is Verdict.ALLOWED else set()
    tried = 0
    for at in _broadest_first(progress.tests):
        if progress.tests[at].misses and progress.tests[at].expected is wanted:
            if (tried := tried + 1) > MAX_STEPS:
                progress.is_at_limit = True
                return
            if found := _best_fix(progress, at, settled):
                progress.take(*found)
        settled.add(at)


def _broadest_first(tests: list[JudgedTest]) -> list[int]:
    """Return the indexes of the readable tests, the shortest path first.

    Of two tests that contradict each other, the one that passes now comes first, and so stays.
    """
    readable = [at for at, test in enumerate(tests) if not test.problem]
    return sorted(readable, key=lambda at: (len(normalise(tests[at].url).path), not tests[at].passed))


def _best_fix(progress: _Progress, at: int, settled: set[int]) -> tuple[Proposal, list[JudgedTest]] | None:
    """Return the first way that breaks no test, or else the first that breaks no settled one, with the new results."""
    second_best = None
    for way in _ways(wish_of(progress.tests[at], progress.suite.crawlers), progress.robots, progress.budget):
        after = progress.results_on(way.data)
        broken = progress.broken_in(after)
        if after[at].passed and not broken & settled:
            if not broken:
                return way, after
            second_best = second_best or (way, after)
    return second_best


def _ways(wish: VerdictWish, robots: RobotsFile, budget: Budget) -> Iterator[Proposal]:
    for whom in dict.fromkeys([wish.whom, Whom.CRAWLER]):
        with suppress(NoEdit):
            yield from ways_to_meet(replace(wish, whom=whom), robots, budget)


def _why_left(robots: RobotsFile, progress: _Progress) -> Iterator[Notice]:
    """Each reason is found on the owner's own file, so that its line numbers are those on the page."""
    if progress.is_at_limit:
        yield notice("tests-left:limit", most=MAX_STEPS)
        return
    before = progress.results_on(robots.data)
    left = [old for old, new in zip(before, progress.tests, strict=True) if old.misses and new.misses]
    for test in left[:_MOST_EXPLAINED]:
        try:
            ways_to_meet(wish_of(test, progress.suite.crawlers), robots, progress.budget)
        except NoEdit as reason:
            yield notice("tests-left:refused", url=shortened(test.url), reason=str(reason))
        else:
            yield notice("tests-left:opposed", url=shortened(test.url))
    if more := len(left[_MOST_EXPLAINED:]):
        yield notice("tests-left:more", tests=counted(more, "more test"))


def _together(robots: RobotsFile, key: str, progress: _Progress, reasons: list[Notice]) -> Proposal:
    if not (fixes := progress.fixes):
        refusal = notice("no-such-edit:tests")
        raise NoEdit(replace(refusal, message=" ".join(it.message for it in (refusal, *reasons))))
    # After its colon a title may name lines, and only the first step's are those of the owner's file.
    steps = [Offer(fix.key, fix.title.partition(": ")[0] if at else fix.title, False) for at, fix in enumerate(fixes)]
    title = f"Fix the failing tests with {counted(len(fixes), 'edit')}" if len(fixes) > 1 else fixes[0].title
    if key == FIX_RESOURCES and fixes[1:]:
        title = "Allow the styles, scripts and images by their folders"
    caveats, scopes = dict.fromkeys(_caveats(progress, reasons)), [scope for fix in fixes for scope in fix.scopes]
    return confirm(robots, progress.robots, Offer(key, title, False), progress.budget, caveats, steps, scopes=scopes)


def _caveats(progress: _Progress, reasons: list[Notice]) -> Iterator[Notice]:
    if left := sum(not test.passed for test in progress.tests):
        yield notice("tests-left", tests=counted(left, "test"))
    yield from reasons
    extents = (scope.patterns for fix in progress.fixes for scope in fix.scopes if scope.patterns)
    if any(all(it.endswith("$") and "*" not in it for it in patterns) for patterns in extents):
        yield notice("single-urls")
    yield from (caveat for fix in progress.fixes for caveat in fix.caveats if caveat.code not in _STEP_CAVEATS)
