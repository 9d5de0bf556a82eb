"""One edit for all the failing tests.

Styles, scripts and images are freed first. The other tests are taken from the shortest path to the longest, so a
folder's rule comes first and may settle the URLs in it. A step may break a test of a longer path, which then gets its
exception in turn. Where too many URLs are to open for each to get a rule, a folder that holds several is opened whole.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from tester.engine.assets import is_resource
from tester.engine.budget import Budget
from tester.engine.crawlers.names import find_crawler
from tester.engine.editing.proposal import NoEdit, Offer, Proposal, confirm, require_rules_file
from tester.engine.editing.resources import free_resources
from tester.engine.editing.rule_plans import Extent, folder_of
from tester.engine.editing.verdict_change import Whom
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.notices import Notice, notice
from tester.engine.phrases import counted
from tester.engine.urls import normalise
from tester.fetching.source import Source
from tester.jobs.draft.request import FIX_ALL, FIX_RESOURCES, VerdictWish
from tester.jobs.draft.suite import Suite
from tester.jobs.draft.wishes import ways_to_meet, wish_of
from tester.jobs.expectations import JudgedTest

MAX_FIXES = 25

_FEWEST_FOR_FOLDER = 5

# These are about the file at one step, whose line numbers the next step moves.
_STEP_CAVEATS = ("cdn-lines", "exceptions", "not-reached", "resources-left")


def fix_all(robots: RobotsFile, suite: Suite, budget: Budget) -> Proposal:
    require_rules_file(robots)
    tests = suite.run(Source(robots.data), budget).results
    fixes, tests = _resource_fixes(robots, tests, suite, budget)
    edited, tried = robots.with_data(fixes[-1].data) if fixes else robots, 0
    settled: set[int] = set()
    for at in _broadest_first(tests):
        if not tests[at].passed and tried < MAX_FIXES:
            tried += 1
            found = _folder_fix(edited, at, tests, MAX_FIXES - tried, suite, budget)
            if found := found or _best_fix(edited, at, tests, settled, suite, budget):
                fix, tests = found
                fixes.append(fix)
                edited = robots.with_data(fix.data)
        settled.add(at)
        if tried >= MAX_FIXES - 1:
            # The last fix may break no test, since no later one could make it pass again.
            settled.update(range(len(tests)))
    return _together(robots, FIX_ALL, fixes, tests, budget)


def fix_resources(robots: RobotsFile, suite: Suite, budget: Budget) -> Proposal:
    """Make one edit for the failing tests of styles, scripts and images, and leave the others."""
    fixes, tests = _resource_fixes(robots, suite.run(Source(robots.data), budget).results, suite, budget)
    return _together(robots, FIX_RESOURCES, fixes, tests, budget)


def wants_resource(test: JudgedTest) -> bool:
    return bool(test.misses) and test.expected is Verdict.ALLOWED and is_resource(normalise(test.url).path)


def _resource_fixes(
    robots: RobotsFile, tests: list[JudgedTest], suite: Suite, budget: Budget
) -> tuple[list[Proposal], list[JudgedTest]]:
    """Free resources by their folders, since the next build renames them. Return the fixes with the new results."""
    paths: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for test in filter(wants_resource, tests):
        paths[tuple(name for miss in test.misses for name in miss.crawlers)].append(normalise(test.url).path)
    fixes = []
    for names in list(paths)[:MAX_FIXES]:
        with suppress(NoEdit):
            fix = free_resources(robots, list(map(find_crawler, names)), paths[names], budget)
            after = suite.run(Source(fix.data), budget).results
            if not any(old.passed and not new.passed for old, new in zip(tests, after, strict=True)):
                fixes.append(fix)
                robots, tests = robots.with_data(fix.data), after
    return fixes, tests


def _together(robots: RobotsFile, key: str, fixes: list[Proposal], tests: list[JudgedTest], budget: Budget) -> Proposal:
    if not fixes:
        raise NoEdit(notice("no-such-edit:tests"))
    steps = [Offer(fix.key, fix.title, False) for fix in fixes]
    title = f"Fix the failing tests with {counted(len(fixes), 'edit')}" if len(fixes) > 1 else fixes[0].title
    caveats, scopes = dict.fromkeys(_caveats(fixes, tests)), [scope for fix in fixes for scope in fix.scopes]
    return confirm(
        robots, robots.with_data(fixes[-1].data), Offer(key, title, False), budget, caveats, steps, scopes=scopes
    )


def _caveats(fixes: list[Proposal], tests: list[JudgedTest]) -> Iterator[Notice]:
    if left := sum(not test.passed for test in tests):
        yield notice("tests-left", tests=counted(left, "test"))
    extents = (scope.patterns for fix in fixes for scope in fix.scopes if scope.patterns)
    if any(all(it.endswith("$") and "*" not in it for it in patterns) for patterns in extents):
        yield notice("single-urls")
    yield from (caveat for fix in fixes for caveat in fix.caveats if caveat.code not in _STEP_CAVEATS)


def _broadest_first(tests: list[JudgedTest]) -> list[int]:
    """Return the indexes of the readable tests, the shortest path first.

    Of two tests that contradict each other, the one that passes now comes first, and so stays.
    """
    readable = [at for at, test in enumerate(tests) if not test.problem]
    return sorted(readable, key=lambda at: (len(normalise(tests[at].url).path), not tests[at].passed))


def _folder_fix(
    robots: RobotsFile, at: int, tests: list[JudgedTest], fixes_left: int, suite: Suite, budget: Budget
) -> tuple[Proposal, list[JudgedTest]] | None:
    """Open the test's folder, if the URLs cannot all be opened singly and no test minds."""
    to_open = [test for test in tests if test.misses and test.expected is Verdict.ALLOWED]
    if len(to_open) <= fixes_left + 1 or tests[at] not in to_open:
        return None
    folder = folder_of(normalise(tests[at].url).path)
    if folder == "/" or sum(normalise(test.url).path.startswith(folder) for test in to_open) < _FEWEST_FOR_FOLDER:
        return None
    for way in _ways(replace(wish_of(tests[at], suite.crawlers), scope=Extent.FOLDER), robots, budget):
        after = suite.run(Source(way.data), budget).results
        if after[at].passed and all(new.passed for old, new in zip(tests, after, strict=True) if old.passed):
            return way, after
    return None


def _best_fix(
    robots: RobotsFile, at: int, tests: list[JudgedTest], settled: set[int], suite: Suite, budget: Budget
) -> tuple[Proposal, list[JudgedTest]] | None:
    """Return the first way that breaks no test, or else the first that breaks no settled one, with the new results."""
    second_best = None
    for way in _ways(wish_of(tests[at], suite.crawlers), robots, budget):
        after = suite.run(Source(way.data), budget).results
        broken = {place for place, test in enumerate(after) if tests[place].passed and not test.passed}
        if after[at].passed and not broken & settled:
            if not broken:
                return way, after
            second_best = second_best or (way, after)
    return second_best


def _ways(wish: VerdictWish, robots: RobotsFile, budget: Budget) -> Iterator[Proposal]:
    for whom in dict.fromkeys([wish.whom, Whom.CRAWLER]):
        with suppress(NoEdit):
            yield from ways_to_meet(replace(wish, whom=whom), robots, budget)
