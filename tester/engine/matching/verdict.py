"""The verdict for one crawler on any number of paths."""

from collections.abc import Iterable, Sequence
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import Crawler
from tester.engine.matching.patterns import Rule, Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.ruleset import RuleSet
from tester.engine.readings import GOOGLE, RFC_9309, Reading
from tester.engine.syntax.parser import as_text, content_of


class Decision(Struct, frozen=True, array_like=True, cache_hash=True, gc=False):
    verdict: Verdict
    """The answer under the crawler's own reading, or under Google's where its own is not known."""
    line: int | None = None
    rule: str | None = None
    """The deciding line as it is written, less any comment."""
    group: str | None = None
    strict_verdict: Verdict = Verdict.ALLOWED
    strict_line: int | None = None
    uncertain: bool = False
    """The verdict rests on a line that the size limit cuts in two."""
    reading: str = GOOGLE.code
    google_verdict: Verdict | None = None
    """What Google's reading gives this crawler, where that differs."""
    google_line: int | None = None
    uncut_verdict: Verdict | None = None
    """What the file would give without the size limit, where a line that the limit takes away would count."""
    uncut_line: int | None = None
    first_match_line: int | None = None
    """The line that gives the opposite verdict if the first match decides, for a crawler that may work so."""
    alternative: str | None = None
    """The code of an alternative to the crawler's reading that gives the opposite verdict."""

    @property
    def is_split(self) -> bool:
        """The verdict is Google's, and a literal reader of RFC 9309 would give another."""
        return self.reading == GOOGLE.code and self.verdict is not self.strict_verdict

    def is_disputed_for(self, crawler: Crawler) -> bool:
        """The two readings differ, and which of them this crawler uses is not known."""
        return self.is_split and crawler.reading is None

    def is_doubtful_for(self, crawler: Crawler) -> bool:
        """A way in which this crawler may read the file gives the opposite verdict."""
        return self.is_disputed_for(crawler) or self.alternative is not None


def undecided(verdict: Verdict) -> Decision:
    """Return the decision for when there is no file to read."""
    return Decision(verdict, strict_verdict=verdict)


class Winners:
    """The deciding rule of each path, worked out once for each rule set and each spelling of the paths."""

    def __init__(self, paths: Sequence[str], budget: Budget) -> None:
        self._paths, self._budget = paths, budget
        self._spellings: dict[Reading, dict[int, str]] = {}
        self._plain: dict[RuleSet, list[Rule]] = {}

    def under(self, rules: RuleSet, reading: Reading) -> list[Rule]:
        if rules not in self._plain:
            self._plain[rules] = rules.decide_all(self._paths, self._budget)
        if reading not in self._spellings:
            self._spellings[reading] = reading.rewritten_paths(self._paths)
        winners, spelt = self._plain[rules], self._spellings[reading]
        if not spelt:
            return winners
        respelt = zip(spelt, rules.decide_all(list(spelt.values()), self._budget), strict=True)
        if others := [(at, rule) for at, rule in respelt if rule is not winners[at]]:
            winners = winners.copy()
            for at, rule in others:
                winners[at] = rule
        return winners


class Judge:
    """Decides paths for one crawler. Paths that the same rules decide share one Decision."""

    def __init__(self, robots: RobotsFile, crawler: Crawler) -> None:
        self.reading = reading = crawler.reading_used
        self.own = robots.read_as(reading).select(crawler)
        self.google = self.own if reading is GOOGLE else robots.google.select(crawler)
        self.strict = self.google if robots.strict is robots.google else robots.strict.select(crawler)
        self._robots = robots
        own = self.own.rules
        strict = own if self.strict.rules.decides_like(own) else self.strict.rules
        uncut = robots.uncut.read_as(reading).rules_for(crawler) if robots.parsed.is_cut else own
        first_match = _in_file_order(own) if crawler.may_take_first_match else own
        # In the order of the arguments of _describe.
        self._readers = (
            (own, reading),
            (strict, RFC_9309),
            (self.google.rules, GOOGLE),
            (uncut, reading),
            (first_match, reading),
            *((robots.read_as(other).rules_for(crawler), other) for other in reading.alternatives),
        )

    def decide(self, path: str) -> Decision:
        winners = {
            (rules, reading): rules.decide_once(reading.normalise_path(path)) for rules, reading in set(self._readers)
        }
        return self._describe(*map(winners.__getitem__, self._readers))

    def decide_all(self, paths: Sequence[str], budget: Budget) -> list[Decision]:
        return self._column(Winners(paths, budget))

    def _column(self, winners: Winners) -> list[Decision]:
        by_reader = {reader: winners.under(*reader) for reader in set(self._readers)}
        columns = [by_reader[reader] for reader in self._readers]
        if len(columns[0]) == 1:
            return [self._describe(*[rule for [rule] in columns])]
        if all(column is columns[0] for column in columns):
            decisions = {rule: self._describe(*[rule] * len(columns)) for rule in set(columns[0])}
            return list(map(decisions.__getitem__, columns[0]))
        return list(map(cache(self._describe), *columns))

    def _describe(
        self, rule: Rule, strict: Rule, google: Rule, uncut: Rule, first_match: Rule, *alternatives: Rule
    ) -> Decision:
        parsed = self._robots.parsed
        severed = parsed.severed_line
        google_differs = google.verdict is not rule.verdict
        cut_counts = uncut.verdict is not rule.verdict or uncut.line != rule.line
        return Decision(
            rule.verdict,
            rule.line or None,
            # Read as bytes, a line of a UTF-16 file is empty.
            as_text(content_of(parsed.lines[rule.line - 1])) or rule.text if rule.line else None,
            self.own.name,
            strict.verdict,
            strict.line or None,
            severed is not None and (rule.line == severed or self.own.agent_lines == [severed]),
            self.reading.code,
            google.verdict if google_differs else None,
            google.line or None if google_differs else None,
            uncut.verdict if cut_counts else None,
            uncut.line or None if cut_counts else None,
            first_match.line if first_match.verdict is not rule.verdict else None,
            self._first_to_disagree(rule, alternatives) if alternatives else None,
        )

    def _first_to_disagree(self, rule: Rule, winners: Sequence[Rule]) -> str | None:
        others = zip(self.reading.alternatives, winners, strict=True)
        return next((other.code for other, won in others if won.verdict is not rule.verdict), None)


def _in_file_order(rules: RuleSet) -> RuleSet:
    """Return the same rules, ranked so that the first match decides."""
    if len({rule.verdict for rule in rules.rules}) < 2:
        return rules
    after_last = max(rule.line for rule in rules.rules) + 1
    return RuleSet((replace(rule, rank=after_last - rule.line) for rule in rules.rules), rules.default)


class Panel:
    """The judges of several crawlers on one file. Crawlers that fare alike share one."""

    def __init__(self, robots: RobotsFile, crawlers: Iterable[Crawler], budget: Budget) -> None:
        named: dict[Reading, set[str]] = {}
        shared: dict[object, Judge] = {}
        self._judges = []
        for crawler in crawlers:
            reading = crawler.reading_used
            if (names := named.get(reading)) is None:
                names = named[reading] = _names_with_groups(robots, reading)
            chain = [name for name, lower_name in crawler.lookup_names if lower_name in names]
            key = (reading, crawler.states_preference, crawler.may_take_first_match, *chain)
            if (judge := shared.get(key)) is None:
                budget.check()
                judge = shared[key] = Judge(robots, crawler)
            self._judges.append(judge)

    def decide_all(self, paths: Sequence[str], budget: Budget) -> list[list[Decision]]:
        winners, columns = Winners(paths, budget), {}
        for judge in dict.fromkeys(self._judges):
            budget.check()
            columns[judge] = judge._column(winners)
        return [columns[judge] for judge in self._judges]


def decide_grid(
    robots: RobotsFile, crawlers: Iterable[Crawler], paths: Sequence[str], budget: Budget
) -> list[list[Decision]]:
    """Return one column of decisions for each crawler. Crawlers that fare alike share one list."""
    return Panel(robots, crawlers, budget).decide_all(paths, budget)


def _names_with_groups(robots: RobotsFile, reading: Reading) -> set[str]:
    views = {robots.google, robots.strict, *map(robots.read_as, (reading, *reading.alternatives))}
    if robots.parsed.is_cut:
        views.add(robots.uncut.read_as(reading))
    return {name for view in views for name in view.by_name}
