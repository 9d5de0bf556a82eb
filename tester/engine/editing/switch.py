"""Whom a switch is for: the crawlers of a purpose, less any that the owner leaves out."""

from collections.abc import Collection
from urllib.parse import quote_plus, unquote_plus

from msgspec import Struct

from tester.engine.crawlers.crawler import PURPOSES, Crawler, Purpose
from tester.engine.crawlers.names import crawlers_for, inspectors_of
from tester.engine.editing.scope import Direction, Scope, names_of, regrouped_as_by_google

_DIRECTIONS = {"block": Direction.CLOSES, "allow": Direction.OPENS}


class Switch(Struct, frozen=True):
    verb: str
    """Either `block` or `allow`."""
    purpose: Purpose
    left_out: tuple[Crawler, ...] = ()

    @classmethod
    def from_key(cls, key: str) -> "Switch | None":
        match key.split(":"):
            case [verb, purpose, *names] if verb in _DIRECTIONS and purpose in PURPOSES:
                switch = cls(verb, Purpose(purpose)).leaving_out(list(map(unquote_plus, names)))
                return switch if len(switch.left_out) == len(names) else None
        return None

    def leaving_out(self, tokens: Collection[str]) -> "Switch":
        """Tokens of other purposes are passed over, since one list serves all the switches of a run."""
        return Switch(self.verb, self.purpose, tuple(it for it in self.members if it.token in tokens))

    @property
    def key(self) -> str:
        return ":".join([self.verb, self.purpose, *(quote_plus(crawler.token) for crawler in self.left_out)])

    @property
    def members(self) -> list[Crawler]:
        return crawlers_for(self.purpose)

    @property
    def crawlers(self) -> list[Crawler]:
        return [crawler for crawler in self.members if crawler not in self.left_out]

    @property
    def followers(self) -> list[Crawler]:
        """Those outside the purpose that the switch may reach."""
        return inspectors_of(self.crawlers) if self.verb == "allow" else []

    @property
    def scopes(self) -> list[Scope]:
        direction, names = _DIRECTIONS[self.verb], names_of([*self.crawlers, *self.followers])
        regrouped = [regrouped_as_by_google(names)] if direction is Direction.OPENS else []
        return [Scope(direction, crawlers=names), *regrouped]
