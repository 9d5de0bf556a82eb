"""What the table of platforms says of each one."""

from collections.abc import Mapping
from enum import StrEnum

from msgspec import Struct


class Trust(StrEnum):
    FIRST_HAND = "first-hand"
    """From the maker's own documentation or source, or from an experiment."""
    SECOND_HAND = "second-hand"
    UNCONFIRMED = "unconfirmed"


class Instruction(Struct, frozen=True):
    text: str
    trust: Trust = Trust.FIRST_HAND

    @property
    def mark(self) -> str:
        """What stands beside a step that the maker has not told us."""
        return {Trust.SECOND_HAND: "Second-hand", Trust.UNCONFIRMED: "Not confirmed"}.get(self.trust, "")


class Form(StrEnum):
    """The form in which a platform takes the rules."""

    FILE = "file"
    PASTED = "pasted"
    LIQUID = "liquid"
    NONE = "none"


class Marks(Struct, frozen=True, kw_only=True):
    """What gives a platform away. Any one of them is enough, and all text is in lower case."""

    headers: Mapping[str, str] = {}
    """A header's name, and what its value holds."""
    generator: str = ""
    """How the home page's generator tag starts."""
    selector: str = ""
    """A CSS selector that matches in the home page."""
    file: tuple[tuple[bytes, ...], ...] = ()
    """Sets of texts that robots.txt holds together."""


class Platform(Struct, frozen=True, kw_only=True):
    key: str
    name: str
    form: Form
    summary: str
    """The next step for an owner who has a finished draft."""
    steps: tuple[Instruction, ...]
    way_back: tuple[Instruction, ...]
    cautions: tuple[Instruction, ...] = ()
    sources: tuple[str, ...]
    marks: Marks = Marks()
    runs_on: str = ""
    """For a plugin, the key of its platform."""
    defaults: Mapping[str, tuple[str, ...]] = {}
    """The lines that it has been seen to write by itself, in any version, by the crawler's name in lower case."""
    first_rules: tuple[str, ...] = ("Allow: /",)
    usual_sitemap: str = "/sitemap.xml"

    @property
    def file_name(self) -> str:
        return "robots.txt.liquid" if self.takes_template else "robots.txt"

    @property
    def takes_template(self) -> bool:
        return self.form is Form.LIQUID

    @property
    def takes_text(self) -> bool:
        return self.form is Form.PASTED

    @property
    def can_be_edited(self) -> bool:
        return self.form is not Form.NONE
