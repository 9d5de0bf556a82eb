"""An entry of the catalogue of findings."""

from enum import StrEnum

from msgspec import Struct


class Fixer(StrEnum):
    """Who can fix what no edit of robots.txt can."""

    OWNER = "owner"
    DEVELOPER = "developer"
    SITEMAP = "sitemap"
    HOST = "host"

    @property
    def label(self) -> str:
        return _FIXERS[self]


_FIXERS = {
    Fixer.OWNER: "You, in the site’s settings",
    Fixer.DEVELOPER: "Your developer, or the maker of your theme",
    Fixer.SITEMAP: "Whoever looks after the sitemap, often through an SEO plugin",
    Fixer.HOST: "Your hosting company, or whoever runs the server",
}


class FindingKind(Struct, frozen=True):
    key: str
    """The code, or `code:variant` where one code has several wordings."""
    topic: str
    title: str
    effect: str
    """What crawlers do about it, or what it costs."""
    fix: str
    fixer: Fixer | None = None
    """None where an edit of robots.txt can fix it, or nothing needs fixing."""

    @property
    def code(self) -> str:
        return self.key.partition(":")[0]
