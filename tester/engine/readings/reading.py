"""What a reading says: how lines are recognised and grouped, how a rule is ranked, and how a path is normalised."""

import re
from collections.abc import Callable, Sequence
from enum import StrEnum

from msgspec import Struct

from tester.engine.searching import suspects
from tester.engine.syntax.parser import ParsedFile, Record


class Evidence(StrEnum):
    """How we know that a crawler reads a file in a given way."""

    SOURCE_CODE = "source-code"
    STANDARD = "standard"
    OBSERVED = "observed"
    ASSUMED = "assumed"


class Reading(Struct, frozen=True, eq=False, kw_only=True):
    code: str
    name: str
    evidence: Evidence
    basis: str
    """The evidence and its limits, as a sentence."""
    source: str
    precedence: str = "The longest rule that matches wins, and Allow wins a tie."
    """How rules are ranked, in words."""

    records: Callable[[ParsedFile], list[Record]]
    """Gives the lines that count, each as what it means to this reader."""
    agent_names: Callable[[bytes], set[str]]
    """Gives the lower-case names that a User-agent value selects."""
    ends_names: Callable[[list[Record]], bool] = lambda between: False
    """Tells whether a gap between two User-agent lines, with these records and no rule in it, starts a new group."""
    patterns: Callable[[Record], list[str]]
    """Gives the patterns that an Allow or Disallow line with a value stands for."""
    length: Callable[[str], int] = len
    """Ranks a pattern. The longer wins, and Allow wins a tie."""
    normalises_rule_escapes: bool = False
    """Escapes in a rule are decoded after its wildcards are found, so that `%2A` is a literal star."""
    special_rules: tuple[bytes, ...] = ()
    """Expressions that find every rule value that this reader may take otherwise than Google does.

    They search all the values at once, one on each line. Several searches are far quicker than one with alternatives.
    """

    special_paths: re.Pattern[str] | None = None
    """Finds every path that `rewrite_path` may change."""
    rewrite_path: Callable[[str], str] = str
    restore_path: Callable[[str], str] = str
    """Gives a path that `rewrite_path` turns into the given text, if there is one."""

    alternatives: tuple["Reading", ...] = ()
    """Ways in which the reader may differ from this. They give no verdict, but one that disagrees raises a doubt."""

    def normalise_path(self, path: str) -> str:
        """Return the text that this reader matches rules against."""
        return self.rewrite_path(path) if self.special_paths and self.special_paths.search(path) else path

    def rewritten_paths(self, paths: Sequence[str]) -> dict[int, str]:
        """Return, by its place, each path that normalising changes. Usually there are few or none."""
        if not self.special_paths:
            return {}
        special = suspects(self.special_paths, paths)
        return {at: spelt for at in special if (spelt := self.rewrite_path(paths[at])) != paths[at]}

    def __repr__(self) -> str:
        return f"<Reading {self.code}>"
