"""Which of an edit's dangers and new problems hold a draft back: those that no passing test asks for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from tester.engine.budget import Budget
from tester.engine.compare.changes import Change, Changes
from tester.engine.compare.known_urls import Kind
from tester.engine.compare.paths import changes_under, rule_changes
from tester.engine.compare.weighing import Loss
from tester.engine.crawlers.crawler import Crawler, Purpose
from tester.engine.crawlers.names import MAJOR_SEARCH, crawler_named, crawlers_for
from tester.engine.findings import Finding
from tester.engine.matching.patterns import Rule, Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.urls import normalise
from tester.jobs.compare.report import CompareReport
from tester.jobs.draft.evidence import Draft
from tester.jobs.draft.request import fingerprint
from tester.jobs.draft.suite import MAX_TESTS
from tester.jobs.expectations import JudgedTests
from tester.lists.expectations import format_test

ANY_OTHER_PAGE = "/any-other-page"
"""A test of one real URL does not say that all the rest are meant too. A test of this path does."""

_MAJOR = [engine.token for engine in MAJOR_SEARCH]
_HOME_PAGE_LOSSES = ("loses-site", "loses-home-page-and-most", "loses-home-page")
_WIDE_LOSSES = ("loses-site", "loses-home-page-and-most", "loses-most")


def unasked_risks(
    draft: Draft, comparison: CompareReport, findings: list[Finding], tests: JudgedTests, budget: Budget
) -> list[Finding]:
    """`findings` are the draft's. If its check was cut short, what the edit brought in is not known."""
    risks = comparison.risks
    risks += [finding for finding in findings if finding.code == "check-incomplete" and finding not in risks]
    if not (risks and tests.passes):
        return risks
    intent = _Intent(draft, tests, budget)
    meant = [risk for risk in risks if intent.asks_for(risk, comparison.changes)]
    return [risk for risk in risks if risk not in meant and not any(_follows_from(risk, it, draft) for it in meant)]


def statable_risks(draft: Draft, risks: list[Finding]) -> dict[str, Finding]:
    """Return those that we can write the tests for, by a key that holds for this draft alone."""
    return {
        fingerprint(draft.data + risk.message.encode(errors="replace")): risk for risk in risks if _paths(risk, draft)
    }


def tests_asking_for(risk: Finding, draft: Draft, budget: Budget) -> Iterator[str]:
    """Yield the lines with which an owner says that a risk is meant."""
    loss = _loss_of(risk, draft)
    for path, closings in _closings(draft, _paths(risk, draft), budget).items():
        names = tuple(_to_name(closings))
        if loss is None or loss.is_major == any(name in _MAJOR for name in names):
            yield format_test(Verdict.BLOCKED, path, () if list(names) == draft.crawlers else names)


def _paths(risk: Finding, draft: Draft) -> list[str]:
    """Return the paths among which are those that a test must expect to be blocked."""
    if loss := _loss_of(risk, draft):
        has_room = loss.count + len(draft.suite.test_paths) <= MAX_TESTS
        return draft.known.by_kind[loss.kind] if draft.known and has_room else []
    if risk.code == "loses-most":
        return [ANY_OTHER_PAGE] if risk.lines else []
    return [risk.example] if risk.example and risk.code in (*_HOME_PAGE_LOSSES, "short-prefix") else []


def _loss_of(risk: Finding, draft: Draft) -> Loss | None:
    return next((loss for loss in draft.weighing.losses if loss.danger == risk), None) if draft.weighing else None


def _follows_from(risk: Finding, meant: Finding, draft: Draft) -> bool:
    """Whoever shuts a site means its pages and its sitemap too. A home page that stays open still needs its files."""
    if meant.code not in _WIDE_LOSSES:
        return False
    if loss := _loss_of(risk, draft):
        is_needed = loss.kind is Kind.RESOURCE and meant.code == "loses-most"
        return set(meant.lines).issuperset(loss.lines) and not is_needed
    return risk.code == "sitemap-blocked" and not set(meant.lines).isdisjoint(risk.lines)


def _closings(draft: Draft, paths: Sequence[str], budget: Budget) -> dict[str, list[Change]]:
    """Return, for each path that some search engine loses, who loses it by which line."""
    engines = {engine.token: engine for engine in crawlers_for(Purpose.SEARCH)}
    rules = rule_changes(draft.starting_file, draft.robots, engines, budget)
    closings = defaultdict(list)
    for change in changes_under(rules, paths, budget):
        if change.after is Verdict.BLOCKED:
            closings[change.path].append(change)
    return closings


def _to_name(closings: list[Change]) -> Iterator[str]:
    """A test speaks for the smaller engines that the same line blocks. Googlebot and bingbot must be named."""
    yield from (token for token in _MAJOR if any(token in it.crawlers for it in closings))
    lines = {it.new_line for it in closings if not set(_MAJOR).isdisjoint(it.crawlers)}
    yield from {it.new_line: it.crawlers[0] for it in closings if it.new_line not in lines}.values()


def _winner(robots: RobotsFile, crawler: Crawler, path: str) -> Rule:
    return robots.read_by(crawler).rules_for(crawler).decide(crawler.reading_used.normalise_path(path))


class _Intent:
    """What the passing tests of a draft ask of its edit."""

    def __init__(self, draft: Draft, tests: JudgedTests, budget: Budget) -> None:
        self._draft, self._tests, self._budget = draft, tests, budget
        self._start, self._robots = draft.starting_file, draft.robots

    @cached_property
    def _asked(self) -> dict[Crawler, set[str]]:
        """For each crawler, the paths whose verdict the edit changes just as a test expects."""
        asked = defaultdict(set)
        for test in self._tests.passes:
            path = normalise(test.url).path
            for crawler in (crawler_named(name) for outcome in test.outcomes for name in outcome.crawlers):
                if _winner(self._start, crawler, path).verdict is not test.expected:
                    asked[crawler].add(path)
        return asked

    def asks_for(self, risk: Finding, changes: Changes) -> bool:
        asked = self._asked
        if loss := _loss_of(risk, self._draft):
            return self._asks_for_each_url(loss)
        match risk.code:
            case "short-prefix":
                return any(risk.example in paths for paths in asked.values())
            case "rule-in-other-group":
                lines = {_winner(self._robots, it, path).line for it in asked for path in asked[it]}
                return lines.issuperset(risk.lines)
            case "leaves-star":
                return self._asks_for_each_opening(risk, changes)
        return any(self._closed_as_asked(_paths(risk, self._draft)))

    def _closed_as_asked(self, paths: Sequence[str]) -> Iterator[set[str]]:
        """Yield the engines that lose a path, for each path whose loss the tests ask for in full."""
        for path, closings in _closings(self._draft, paths, self._budget).items():
            named = {crawler.token for crawler, own in self._asked.items() if path in own}
            lines = {it.new_line for it in closings if not named.isdisjoint(it.crawlers)}
            losers = {name for it in closings for name in it.crawlers}
            if named >= losers.intersection(_MAJOR) and all(it.new_line in lines for it in closings):
                yield losers

    def _asks_for_each_url(self, loss: Loss) -> bool:
        """Each URL needs its own test, since a rule that is meant for one may catch another by accident."""
        tested = self._draft.weighed.tested.get(loss.kind, []) if self._draft.weighed else []
        asked = sum(losers.isdisjoint(_MAJOR) is not loss.is_major for losers in self._closed_as_asked(tested))
        return asked >= loss.count

    def _asks_for_each_opening(self, risk: Finding, changes: Changes) -> bool:
        """Each rule that a new group leaves behind needs a test of a URL which that rule blocked."""

        def group_of(crawler: Crawler) -> frozenset[int]:
            return frozenset(self._robots.read_by(crawler).agent_lines(crawler)).intersection(risk.lines)

        asked = self._asked
        tested = {(group_of(it), _winner(self._start, it, path).line) for it in asked for path in asked[it]}
        opened = {
            (group, change.old_line)
            for change in changes.changes
            if change.after is Verdict.ALLOWED
            for name in change.crawlers
            if (group := group_of(crawler_named(name)))
        }
        return bool(opened) and opened <= tested
