"""The rules that an edit involves, so that a small edit of a large file costs little.

A line's stem is the start of its value that every reading takes as it stands. Whatever the reading, a URL that the
line matches starts with that stem once its escapes are decoded. A verdict changes only on a URL that a changed line
matches, so a line whose stem neither starts nor continues a changed line's stem takes no part.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from tester.engine.crawlers.crawler import Crawler
from tester.engine.matching.groups import FileView, Group
from tester.engine.matching.patterns import compile_rules
from tester.engine.matching.ruleset import RuleSet
from tester.engine.syntax.parser import Field

# It stops before index.html, since a rule for that page may stand for its folder too.
_STEM_OF_EACH_LINE = re.compile(rb"((?:[A-Za-hj-z0-9_/.?=&-]++|i(?!ndex\.htm))*+).*+\n")
_AFTER_ANY_STEM = b"\x80"
_WHOLE_SITE = b"/"


class ChangedValues(NamedTuple):
    """The values of the rules that a crawler follows in only one of two files."""

    opening: set[bytes]
    """Of new Allow lines and lost Disallow lines. A URL can open only if one of these matches it."""
    closing: set[bytes]


def changed_values(old: FileView, new: FileView, crawler: Crawler) -> ChangedValues:
    before, after = old.choose(crawler)[1], new.choose(crawler)[1]
    if crawler.states_preference and bool(before) != bool(after):
        return ChangedValues({_WHOLE_SITE}, {_WHOLE_SITE})
    allowed, allows = _values(before, Field.ALLOW), _values(after, Field.ALLOW)
    blocked, blocks = _values(before, Field.DISALLOW), _values(after, Field.DISALLOW)
    return ChangedValues((allows - allowed) | (blocked - blocks), (blocks - blocked) | (allowed - allows))


def _values(groups: tuple[Group, ...], field: Field) -> set[bytes]:
    return {record.value for group in groups for record in group.rule_records if record.field is field} - {b""}


def _stems_of(values: Iterable[bytes]) -> list[bytes]:
    return _STEM_OF_EACH_LINE.findall(b"\n".join([*values, b""]))


class InvolvedRules:
    def __init__(self, crawler: Crawler, changed: Iterable[bytes]) -> None:
        self._crawler = crawler
        # In sorted order, the texts that continue a stem form one range. These are the start and the end of each.
        self._bounds: list[bytes] = []
        for stem in sorted(_stems_of(changed)):
            if not self._bounds or stem > self._bounds[-1]:
                self._bounds += stem, stem + _AFTER_ANY_STEM
        self._bounds.append(_AFTER_ANY_STEM)

    def in_view(self, view: FileView) -> RuleSet:
        """Return rules that decide each URL of the changed values as all the crawler's rules do."""
        if any(map(_WHOLE_SITE.startswith, self._bounds)):
            return view.rules_for(self._crawler)
        rules, bounds = [], self._bounds
        for group in view.choose(self._crawler)[1]:
            stems = _stems_of([record.value for record in group.rule_records])
            involved = [
                record
                for record, stem in zip(group.rule_records, stems, strict=True)
                if (at := bisect_left(bounds, stem)) % 2 or bounds[at].startswith(stem)
            ]
            rules += compile_rules(involved, group.reading)
        return RuleSet(rules)
