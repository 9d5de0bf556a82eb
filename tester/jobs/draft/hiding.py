"""Hidden pages go from an audit into the editor as `blocked` tests, and come back as the owner has left those tests."""

from collections.abc import Iterable
from itertools import islice

from msgspec import Struct

from tester.engine.crawlers.names import MAJOR_SEARCH
from tester.engine.matching.patterns import Verdict
from tester.engine.urls import normalise
from tester.fetching.source import Source
from tester.jobs.audit.corrected import pages_to_hide
from tester.jobs.audit.evidence import Audit, HiddenPages
from tester.jobs.audit.hidden_pages import exposed, joined, without
from tester.jobs.audit.hosts import main_host, parsed_rules
from tester.jobs.draft.evidence import Draft
from tester.jobs.draft.suite import tests_in, tests_to_keep
from tester.jobs.expectations import JudgedTest
from tester.jobs.job import Saved
from tester.lists.expectations import format_test, format_tests

_MAJOR = [crawler.token for crawler in MAJOR_SEARCH]
_MOST_TESTS = 1_000


class TestedPages(Struct, frozen=True):
    """What a saved draft's tests want of the main search engines."""

    hidden: HiddenPages = {}
    """Their `blocked` tests pass."""
    to_block: HiddenPages = {}
    to_allow: HiddenPages = {}
    source_mark: str = ""

    def unhidden(self, given: HiddenPages) -> HiddenPages:
        """Return those that are to be allowed, and those of `given` whose `blocked` test was removed."""
        return joined(without(self.to_allow, self.hidden), without(given, self.to_block))


def hiding_tests(hidden: HiddenPages) -> str:
    pages = islice(hidden.items(), _MOST_TESTS)
    tests = [format_test(Verdict.BLOCKED, path, () if names == _MAJOR else tuple(names)) for path, names in pages]
    return "\n".join(["# These are hidden on purpose.", *tests]) if tests else ""


def pages_given_tests(saved: Saved, *answers: str) -> HiddenPages:
    """Return the hidden pages for which a result, with these answers, gave the editor a test."""
    if not (isinstance(audit := saved.evidence, Audit) and audit.is_full):
        return {}
    parts = audit.sites[0].hidden, pages_to_hide(saved, *answers)
    return joined(*(dict(islice(part.items(), _MOST_TESTS)) for part in parts))


def pages_found_open(saved: Saved) -> HiddenPages:
    """Return the hidden pages that a stored audit found open."""
    if not (isinstance(audit := saved.evidence, Audit) and audit.is_full):
        return {}
    return exposed(parsed_rules(main_host(audit.sites[0])), audit.sites[0].hidden, saved.budget)


def tested_pages(saved: Saved) -> TestedPages:
    if not isinstance(draft := saved.evidence, Draft):
        return TestedPages()
    tests = draft.suite.run(Source(draft.data), saved.budget).results
    blocking = [test for test in tests if test.expected is Verdict.BLOCKED]
    allowing = (test for test in tests if test.expected is Verdict.ALLOWED)
    passing = (test for test in blocking if test.passed)
    return TestedPages(_pages_of(passing), _pages_of(blocking), _pages_of(allowing), draft.known_mark)


def runnable_tests(saved: Saved) -> str:
    """Return a draft's tests, in a form that means the same in another draft."""
    if not isinstance(draft := saved.evidence, Draft):
        return ""
    return format_tests(test for test in tests_in(tests_to_keep(draft.tests, draft.crawlers)) if not test.problem)


def _pages_of(tests: Iterable[JudgedTest]) -> HiddenPages:
    named = ((test.url, name) for test in tests for outcome in test.outcomes for name in outcome.crawlers)
    return joined(*({normalise(url).path: [name]} for url, name in named if name in _MAJOR))
