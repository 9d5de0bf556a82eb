"""What an edit may change: for which crawlers, on which URLs, and in which direction."""

from collections.abc import Iterable
from enum import Flag, auto
from functools import cached_property

from msgspec import Struct

from tester.engine.compare.flips import Move
from tester.engine.crawlers.crawler import Crawler
from tester.engine.crawlers.names import KNOWN, crawler_named
from tester.engine.matching.patterns import Verdict
from tester.engine.readings import BING, GOOGLE, READINGS, YANDEX, Reading
from tester.engine.syntax.agents import agent_token

WHOLE_SITE = ("/",)
_LEAST_OPEN_FIRST = (Verdict.BLOCKED, Verdict.NO_PREFERENCE, Verdict.ALLOWED)


class Direction(Flag):
    OPENS = auto()
    CLOSES = auto()
    EITHER = OPENS | CLOSES

    @classmethod
    def towards(cls, wanted: Verdict) -> "Direction":
        return cls.CLOSES if wanted is Verdict.BLOCKED else cls.OPENS

    @classmethod
    def between(cls, before: Verdict, after: Verdict) -> "Direction":
        return cls.OPENS if _LEAST_OPEN_FIRST.index(after) > _LEAST_OPEN_FIRST.index(before) else cls.CLOSES

    def includes(self, move: Move) -> bool:
        return self.between(move.before, move.after) in self


class Scope(Struct, frozen=True, dict=True):
    """An edit has any number of scopes, and each verdict that it changes must lie in one of them."""

    direction: Direction
    patterns: tuple[str, ...] = WHOLE_SITE
    """The URLs, written as the values of rules."""
    crawlers: frozenset[str] | None = None
    """Lower-case names, with `*` for a crawler that the file does not name. None means every crawler."""
    readings: frozenset[Reading] | None = None
    """None means every reading. Correcting a slip changes verdicts only for the readers that skipped the line."""
    agrees_with: Reading | None = None
    """Under any other reading, a verdict may also become the one that this reading gives the new file."""

    def applies_to(self, crawler: Crawler, reading: Reading) -> bool:
        return (self.readings is None or reading in self.readings) and self.names(crawler)

    def names(self, crawler: Crawler) -> bool:
        name = crawler.token.lower()
        if self.crawlers is None or name in self.crawlers:
            return True
        # Google's parser files MJ12bot under MJ too, and "GPTBot 1.0" means GPTBot. Neither is another crawler.
        return name not in KNOWN and (name in self._cut_names or _cut(name) in self.crawlers)

    @cached_property
    def _cut_names(self) -> set[str]:
        return set(map(_cut, self.crawlers or ()))


PARTING_READINGS = frozenset({BING, YANDEX})
"""Those that can end a list of names where there is no rule."""
STRICTER_READINGS = frozenset(READINGS.values()) - {GOOGLE, BING}
"""Those that may skip a line that Google reads. Bing skips none, so a safe repair must change nothing for it either."""
AGREEING_WITH_GOOGLE = Scope(Direction.EITHER, (), readings=STRICTER_READINGS, agrees_with=GOOGLE)
"""The scope of a corrected slip: a reader that skipped the line now does what Google did all along."""


def regrouped_as_by_google(names: frozenset[str]) -> Scope:
    """The scope of giving crawlers other groups on purpose, which ends any doubt about whose lines are theirs.

    One that happens to part names as Bing or Yandex does then gets what Google's reading gives it.
    """
    unknown = frozenset(name for name in names if not crawler_named(name).reading)
    return Scope(Direction.EITHER, (), unknown, PARTING_READINGS, agrees_with=GOOGLE)


def may_close(scopes: Iterable[Scope]) -> bool:
    return any(Direction.CLOSES in scope.direction for scope in scopes)


def names_of(crawlers: Iterable[Crawler]) -> frozenset[str]:
    return frozenset(crawler.token.lower() for crawler in crawlers)


def _cut(name: str) -> str:
    return agent_token(name.encode())
