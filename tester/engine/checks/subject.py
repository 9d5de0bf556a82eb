"""What a check is given to look at."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from tester.engine.budget import Budget
from tester.engine.checks.faults import LineFault
from tester.engine.crawlers.crawler import Crawler
from tester.engine.matching.patterns import Rule, Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.witnesses import EVERY_PATH, whole_site_block
from tester.engine.preferences.lines import PreferenceLines
from tester.engine.syntax.parser import MAX_LINE_BYTES, RULE_FIELDS, Field, Record

# A line with no room for a fault of spelling. Most lines are such, and the checks of single lines never see them.
_is_plain = re.compile(
    rb"(?:(?:Disallow|Allow): /[A-Za-z0-9_/*?=&-]*+(?:(?<!/)\.[A-Za-z0-9_/*?=&-]*+)*+\$?"
    rb"|User-agent: [A-Za-z0-9*-]++"
    rb"|Sitemap: https?://[a-z0-9.-]++/[A-Za-z0-9./-]*+)"
).fullmatch


class Subject:
    """A file under check. A line whose fault has been named is hidden from later checks: one cause, one finding."""

    def __init__(self, robots: RobotsFile, origin: str, budget: Budget) -> None:
        self.robots = robots
        self.origin = origin
        self.budget = budget
        self.explained: set[int] = set()
        self._lines = lines = robots.parsed.lines
        self._unusual = [
            record
            for record in robots.parsed.records
            if not _is_plain(line := lines[record.line - 1]) or len(line) > MAX_LINE_BYTES
        ]
        self.unusual_rule_lines = {record.line for record in self._unusual if record.field in RULE_FIELDS}
        self._others = [record for record in robots.parsed.records if record.field not in RULE_FIELDS]
        self._unusual_by_fields: dict[tuple[Field, ...], list[Record]] = {(): self._unusual}

    def explain(self, lines: Iterable[int]) -> None:
        self.explained.update(lines)
        self._unusual, self._others = self._unexplained(self._unusual), self._unexplained(self._others)
        self._unusual_by_fields = {(): self._unusual}

    @cached_property
    def preferences(self) -> PreferenceLines:
        return PreferenceLines(self.robots)

    def records(self, field: Field) -> list[Record]:
        """Return the unexplained records of a field other than Allow and Disallow."""
        return [record for record in self._others if record.field is field]

    def unusual_records(self, *fields: Field) -> list[Record]:
        """Return the unexplained records that are not plainly well written, of any field if none is named."""
        if fields not in self._unusual_by_fields:
            self._unusual_by_fields[fields] = [record for record in self._unusual if record.field in fields]
        return self._unusual_by_fields[fields]

    def faults_of_unknown_lines(self, fault_of: Callable[[bytes, Record], LineFault | None]) -> Iterator[LineFault]:
        """Ask once about each distinct text. A file that is no robots.txt may have very many lines, and few texts."""
        known: dict[bytes, LineFault | None] = {}
        for record in self.unusual_records(Field.OTHER, Field.UNREADABLE):
            if (text := self._lines[record.line - 1]) not in known:
                self.budget.check()
                fault = known[text] = fault_of(text, record)
            elif fault := known[text]:
                fault = LineFault(record.line, fault.severity, fault.message, fault.mistake)
            if fault:
                yield fault

    def unusual_rules(self) -> list[Record]:
        return [record for record in self.unusual_records(*RULE_FIELDS) if record.value]

    def whole_site_block(self, crawler: Crawler) -> Rule | None:
        """Return the rule that keeps the crawler from every page."""
        rules = self.robots.read_by(crawler).rules_for(crawler)
        # Other checks build the index anyway, and with it an open site is told at once.
        return whole_site_block(rules, self.budget) if rules.decide(EVERY_PATH).verdict is Verdict.BLOCKED else None

    def written(self, record: Record) -> bytes:
        """Return the record's whole line, with any comment."""
        return self._lines[record.line - 1]

    def _unexplained(self, records: Iterable[Record]) -> list[Record]:
        return [record for record in records if record.line not in self.explained]
