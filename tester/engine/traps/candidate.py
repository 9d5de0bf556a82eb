"""The kinds of crawl trap, and what each way of looking for them gives."""

from enum import StrEnum

from msgspec import Struct

MIN_URLS = 5
"""Fewer URLs than this show no pattern."""
ORDER_WORDS = r"price|name|title|date|newest|oldest|latest|popular(?:ity)?|rating|position|relevance"


class TrapKind(StrEnum):
    FACETS = "facets"
    SORTING = "sorting"
    ACTIONS = "actions"
    CALENDAR = "calendar"

    @property
    def heading(self) -> str:
        return _WORDS[self][0]

    @property
    def why(self) -> str:
        return _WORDS[self][1]


_WORDS = {
    TrapKind.FACETS: (
        "Filters",
        "Each mix of filters is another URL for the same items, so crawlers never come to an end.",
    ),
    TrapKind.SORTING: ("Sorting and views", "These URLs show the same list again, in another order or layout."),
    TrapKind.ACTIONS: (
        "Cart, login and other action links",
        "These links do something for a visitor, and lead to nothing that a search could show.",
    ),
    TrapKind.CALENDAR: ("Calendar", "Each day and month links to the next, whether or not anything happens in it."),
}


class Candidate(Struct, frozen=True):
    """Patterns that stand or fall together."""

    kind: TrapKind
    patterns: tuple[str, ...]
    narrower: tuple["Candidate", ...] = ()
    """What to try if these close something that must stay open."""


def top_folder(page: str) -> str:
    """Return the first folder with its slashes, or the page itself if it lies in none."""
    return page[: page.find("/", 1) + 1] or page
