"""What a user asks of an audit."""

from msgspec import Struct

from tester.engine.platforms.guess import Guess
from tester.jobs.audit.evidence import Baseline, HiddenPages


class AuditRequest(Struct, frozen=True, kw_only=True):
    sites: list[str] = []
    site_list: bytes | None = None
    """A pasted or uploaded list, in any format. Its sites follow those of `sites`."""
    column: str = ""
    also: list[str] = []
    """Other hosts of the one site."""
    platform: Guess | None = None
    """That of the one site, as its owner named it."""
    hidden: HiddenPages = {}
    """Of the one site, besides those that the earlier run knew of."""
    unhidden: HiddenPages = {}
    """Those that its owner no longer means to hide."""
    again: bool = False
    since: str = ""
    """The id of a stored run to compare with."""
    baseline: Baseline | None = None
    """A run to compare with, as its JSON gave it."""
