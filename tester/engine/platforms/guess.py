"""What is known of a site's platform. Permalinks store these, so fields may be added but not changed."""

from enum import StrEnum

from msgspec import Struct


class Basis(StrEnum):
    """What a guess rests on, the most trusted first. A file's text survives a move to another platform."""

    OWNER = "owner"
    HEADERS = "headers"
    GENERATOR = "generator"
    HOME_PAGE = "home-page"
    FILE = "file"
    NOTHING = "nothing"


class Sign(Struct, frozen=True):
    platform: str
    basis: Basis


class Guess(Struct, frozen=True):
    key: str = "plain"
    basis: Basis = Basis.NOTHING
    cloudflare: bool = False

    @property
    def is_empty(self) -> bool:
        return self.basis is Basis.NOTHING

    @property
    def reason(self) -> str:
        return _REASONS[self.basis]


_REASONS = {
    Basis.OWNER: "This platform was chosen by hand.",
    Basis.HEADERS: "We recognised this platform by how the server answers.",
    Basis.GENERATOR: "Your home page says that the site runs on this.",
    Basis.HOME_PAGE: "We recognised this platform by the home page.",
    Basis.FILE: "We guessed this platform from robots.txt alone, which may have been copied from another site.",
    Basis.NOTHING: "We saw no sign of a platform that we know.",
}
