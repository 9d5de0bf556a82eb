"""What is recorded about a crawler."""

from enum import StrEnum
from functools import cached_property

from msgspec import Struct

from tester.engine.readings import GOOGLE, Evidence, Reading

ANY = "*"


class Purpose(StrEnum):
    SEARCH = "search"
    AI_TRAINING = "ai-training"
    AI_SEARCH = "ai-search"
    USER_TRIGGERED = "user-triggered"
    ADS = "ads"
    SEO = "seo-tools"
    PREVIEWS = "link-previews"
    OTHER = "other"

    @property
    def label(self) -> str:
        return _PURPOSE_LABELS[self]


PURPOSES = tuple(purpose for purpose in Purpose if purpose is not Purpose.OTHER)
"""Those that a user can name."""

_PURPOSE_LABELS = {
    Purpose.SEARCH: "Search",
    Purpose.AI_TRAINING: "AI training",
    Purpose.AI_SEARCH: "AI search",
    Purpose.USER_TRIGGERED: "Fetching for a person",
    Purpose.ADS: "Ads",
    Purpose.SEO: "SEO tools",
    Purpose.PREVIEWS: "Link previews",
    Purpose.OTHER: "Other",
}


class Claim(StrEnum):
    """What the operator says of its crawler. Nothing here is measured behaviour."""

    YES = "yes"
    NO = "no"
    NOT_ALWAYS = "not always"
    UNKNOWN = "unknown"


class Crawler(Struct, frozen=True, dict=True, cache_hash=True):
    token: str
    operator: str = ""
    purpose: Purpose = Purpose.OTHER
    does: str = ""
    source: str = ""
    fallbacks: tuple[str, ...] = (ANY,)
    obeys: Claim = Claim.UNKNOWN
    crawl_delay: Claim = Claim.UNKNOWN
    crawl_delay_note: str = ""
    control_only: bool = False
    """The token governs how content is used; no requests are made under it."""
    inspects: bool = False
    """It shows an owner what the crawler that it follows would get, so whatever opens to that one opens to it."""
    states_preference: bool = False
    """Without a group of its own the verdict is `no-preference`."""
    second_hand: bool = False
    """The facts come from reports that cite the source, not from the source's own text."""
    note: str = ""
    cost: str = ""
    """What a site gives up by blocking it, as the end of a sentence that starts with “Blocking it”."""
    when_unreachable: str = ""
    """What it does when the file cannot be read, where that is known to differ from the standard."""
    doubt: str = ""
    """What is not known about its fallback. Shown whenever the verdict relies on that."""
    doubtful_fallback: str = ""
    """Narrows the doubt to verdicts that come from this one name."""
    reading: Reading | None = None
    """How it reads a file, where that is known."""
    may_take_first_match: bool = False
    """Some sources say that the first matching rule decides, not the longest."""

    @property
    def reading_used(self) -> Reading:
        return self.reading or GOOGLE

    @property
    def reading_evidence(self) -> Evidence:
        return self.reading.evidence if self.reading else Evidence.ASSUMED

    @property
    def reading_basis(self) -> str:
        if self.reading:
            return self.reading.basis
        return f"How {self.label} reads a file is not published, so we read it as Google does."

    @property
    def precedence(self) -> str:
        if self.may_take_first_match:
            return (
                "We let the longest rule that matches win, as Google does. "
                f"Some sources say that {self.token} takes the first."
            )
        return self.reading_used.precedence

    @property
    def chain(self) -> tuple[str, ...]:
        return (self.token, *self.fallbacks)

    @cached_property
    def lookup_names(self) -> tuple[tuple[str, str], ...]:
        """Each name of the chain, with the lower-case form that groups are filed under."""
        return tuple((name, name.lower()) for name in self.chain)

    @property
    def label(self) -> str:
        return "any other crawler" if self.token == ANY else self.token

    def doubt_about(self, group: str | None) -> str:
        relied_on = group == self.doubtful_fallback if self.doubtful_fallback else group != self.token
        return self.doubt if relied_on else ""


ANY_OTHER = Crawler(ANY, fallbacks=())
