"""Judges tests: whether each URL gets the verdict that its owner expects, for every crawler that the test names."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain

from msgspec import Struct

from tester.engine.assets import is_picture
from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import Crawler, Purpose
from tester.engine.crawlers.names import IMAGE_SEARCH, MAJOR_SEARCH, crawlers_for, find_crawler, name_crawlers
from tester.engine.errors import TooLarge
from tester.engine.findings import Finding
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.verdict import Decision
from tester.engine.notices import Notice, has_doubt, notice
from tester.engine.phrases import counted, listed, quoted, shortened
from tester.engine.tone import Tone, tone_of
from tester.engine.urls import Target, normalise
from tester.fetching.source import Source
from tester.jobs.files import decide
from tester.jobs.report import Headline
from tester.lists.entries import Expectation

DEFAULT_CRAWLERS = tuple(crawler.token for crawler in MAJOR_SEARCH)
MAX_VERDICTS = 1_000_000

_FEWEST_IN_GROUP = 3

SourceOf = Callable[[str], Source | str]
"""Takes an origin, or "" for a bare path. Returns the file that governs it, or the reason why none is at hand."""


class SharedVerdict(Struct, frozen=True):
    """What some of a test's crawlers get, all by the same line."""

    crawlers: list[str]
    verdict: Verdict
    line: int | None
    rule: str | None
    passed: bool
    is_disputed: bool
    """The verdict rests on a line that these crawlers may read in another way."""

    @property
    def opening(self) -> str:
        return f"{self.verdict.capitalize()} for {name_crawlers(self.crawlers)}"

    @property
    def sentence(self) -> str:
        if self.line:
            return f"{self.opening} by line {self.line}, “{shortened(self.rule or '', 200)}”."
        if self.verdict is Verdict.ALLOWED:
            return f"{self.opening}: no rule applies."
        if self.verdict is Verdict.NO_PREFERENCE:
            return f"No preference is stated for {name_crawlers(self.crawlers)}."
        return f"Not known for {name_crawlers(self.crawlers)}: we could not read the robots.txt file ({self.verdict})."


class JudgedTest(Struct, frozen=True):
    row: int
    url: str
    expected: Verdict | None
    crawlers: tuple[str, ...]
    """Crawlers and purposes, as the test names them or as they were chosen for the run."""
    passed: bool
    outcomes: list[SharedVerdict]
    """Those that fail come first."""
    problem: str = ""
    """Why the test could not be run."""

    @property
    def misses(self) -> list[SharedVerdict]:
        return [outcome for outcome in self.outcomes if not outcome.passed]

    @property
    def why_it_fails(self) -> str:
        if self.problem:
            return f"{quoted(self.url)} cannot be tested. {self.problem}"
        return " ".join([f"{self.url} should be {self.expected}.", *(outcome.sentence for outcome in self.misses)])


class JudgedTests(Struct, frozen=True):
    total: int
    passed: int
    failed: int
    """Also those that could not be run."""
    results: list[JudgedTest]
    """In the order of their rows."""

    @property
    def failures(self) -> list[JudgedTest]:
        return [test for test in self.results if not test.passed]

    @property
    def not_run(self) -> int:
        return sum(bool(test.problem) for test in self.results)

    @property
    def wrong(self) -> int:
        """How many were run, and got another verdict than they expect."""
        return self.failed - self.not_run

    @property
    def shortfall(self) -> str:
        """As in "10 tests failed, and 3 could not be run"."""
        if not self.wrong:
            return f"{counted(self.not_run, 'test')} could not be run"
        others = f", and {self.not_run:,} could not be run" if self.not_run else ""
        return f"{counted(self.wrong, 'test')} failed{others}"

    @property
    def failure_groups(self) -> list[list[JudgedTest]]:
        """The failures, with several together that have the same cause. Those that could not be run come last."""
        alike: dict[object, list[JudgedTest]] = defaultdict(list)
        for at, test in enumerate(self.failures):
            causes = tuple((miss.line, miss.rule, *miss.crawlers) for miss in test.misses)
            has_lines = causes and all(miss.line for miss in test.misses)
            alike[(test.expected, causes) if has_lines else test.problem or at].append(test)
        groups = [[tests] if len(tests) >= _FEWEST_IN_GROUP else [[it] for it in tests] for tests in alike.values()]
        return sorted(chain.from_iterable(groups), key=lambda tests: (bool(tests[0].problem), tests[0].row))

    @property
    def passes(self) -> list[JudgedTest]:
        return [test for test in self.results if test.passed]

    @property
    def score(self) -> str:
        not_run = f", and {self.not_run:,} could not be run" if self.not_run else ""
        return f"{self.passed:,} of {self.total:,} tests pass{not_run}"


NO_TESTS = JudgedTests(0, 0, 0, [])


def judge_tests(
    tests: Sequence[Expectation], chosen: Sequence[str], source_of: SourceOf, budget: Budget
) -> JudgedTests:
    """Run each test. `chosen` names the crawlers and purposes for tests that name none."""
    default = tuple(chosen) or DEFAULT_CRAWLERS
    if sum(len(crawlers_named(test.crawlers or default)) for test in tests) > MAX_VERDICTS:
        raise TooLarge(f"Tests times their crawlers may be at most {MAX_VERDICTS:,}. Name fewer, or split the tests.")
    judged: dict[int, JudgedTest] = {}
    batches: dict[tuple[str, tuple[str, ...]], dict[int, Target]] = defaultdict(dict)
    for at, test in enumerate(tests):
        if test.problem:
            judged[at] = _not_run(test, test.problem)
        else:
            target = normalise(test.url)
            batches[target.origin, test.crawlers or _crawlers_for_path(target.path, default)][at] = target
    for (origin, names), targets in batches.items():
        source = source_of(origin)
        if isinstance(source, str):
            judged |= {at: _not_run(tests[at], source) for at in targets}
        else:
            paths = [target.path for target in targets.values()]
            batch = _judge_batch([tests[at] for at in targets], paths, names, source, budget)
            judged.update(zip(targets, batch, strict=True))
    passed = sum(test.passed for test in judged.values())
    return JudgedTests(len(tests), passed, len(tests) - passed, [judged[at] for at in range(len(tests))])


def _crawlers_for_path(path: str, default: tuple[str, ...]) -> tuple[str, ...]:
    """Whether a picture shows in Google is up to its image crawler, which may have rules of its own."""
    return (*default, IMAGE_SEARCH.token) if default == DEFAULT_CRAWLERS and is_picture(path) else default


@lru_cache(maxsize=256)
def crawlers_named(names: tuple[str, ...]) -> list[Crawler]:
    """Return the crawlers that these names and purposes stand for."""
    crawlers: list[Crawler] = []
    for name in names:
        if name in list(Purpose):
            # A token that only states a preference is no crawler, and no `*` rule could ever satisfy it.
            crawlers += (it for it in crawlers_for(Purpose(name)) if not it.states_preference)
        else:
            crawlers.append(find_crawler(name))
    return list({crawler.token: crawler for crawler in crawlers}.values())


def headline_of(tests: JudgedTests, notices: Sequence[Notice], findings: Sequence[Finding] = ()) -> Headline:
    tone = tone_of(findings, notices, Tone.BAD if tests.failed else Tone.GOOD)
    if tests.failed:
        word = tests.shortfall
    elif has_doubt(notices):
        word = "Passed, with a doubt"
    else:
        word = "All tests pass" if tone is Tone.GOOD else "Passed, but the file needs a look"
    return Headline(tone, word, tests.score)


def notices_about(tests: JudgedTests) -> Iterator[Notice]:
    disputed = [test for test in tests.passes if any(outcome.is_disputed for outcome in test.outcomes)]
    if disputed:
        yield notice("tests-disputed", rows=_rows_phrase(disputed))
    if patterns := [test for test in tests.passes if "*" in test.url or test.url.endswith("$")]:
        yield notice("tests-look-like-rules", rows=_rows_phrase(patterns))
    named = {name for names in {test.crawlers for test in tests.results} for name in names}
    if unknown := [it.token for it in crawlers_named(tuple(sorted(named))) if not it.operator and it.token != "*"]:
        yield notice("tests-name-unknown", names=listed(unknown))


def _rows_phrase(tests: list[JudgedTest]) -> str:
    return f"{'rows' if len(tests) > 1 else 'row'} {listed([str(test.row) for test in tests], 6)}"


def _not_run(test: Expectation, problem: str) -> JudgedTest:
    return JudgedTest(test.row, test.url, test.verdict, test.crawlers, False, [], problem)


def _judge_batch(
    tests: list[Expectation], paths: list[str], names: tuple[str, ...], source: Source, budget: Budget
) -> Iterator[JudgedTest]:
    crawlers = crawlers_named(names)
    shared: dict[tuple[Verdict | None, tuple[Decision, ...]], list[SharedVerdict]] = {}
    for test, decisions in zip(tests, zip(*decide(source, crawlers, paths, budget), strict=True), strict=True):
        if (outcomes := shared.get((test.verdict, decisions))) is None:
            budget.check()
            outcomes = shared[test.verdict, decisions] = _outcomes(test.verdict, crawlers, decisions)
        yield JudgedTest(test.row, test.url, test.verdict, names, outcomes[0].passed, outcomes)


def _outcomes(expected: Verdict | None, crawlers: list[Crawler], decisions: Sequence[Decision]) -> list[SharedVerdict]:
    alike = defaultdict(list)
    for crawler, decision in zip(crawlers, decisions, strict=True):
        is_disputed = decision.uncertain or decision.is_doubtful_for(crawler)
        alike[decision.verdict, decision.line, decision.rule, is_disputed].append(crawler.token)
    outcomes = [
        SharedVerdict(tokens, verdict, line, rule, verdict is expected, is_disputed)
        for (verdict, line, rule, is_disputed), tokens in alike.items()
    ]
    return sorted(outcomes, key=lambda outcome: outcome.passed)
