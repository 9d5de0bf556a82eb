"""What a user asks of the editor."""

from enum import StrEnum
from hashlib import sha256

from msgspec import Struct

from tester.engine.compare.known_urls import Kind
from tester.engine.compare.weighing import Weighing
from tester.engine.errors import TooLarge
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import check_file_size
from tester.engine.platforms.guess import Guess
from tester.fetching.source import Source

MAX_LINES = 50_000

REVIEW_REPAIRS = "repairs"
"""The key that lists each repair that changes verdicts, with its effects."""
CHANGE_VERDICT = "verdict"
"""The key that lists the ways to meet a wish."""
FIX_RESOURCES = "resources"
"""The key of the one edit for the failing tests of styles, scripts and images."""
FIX_ALL = "tests"
"""The key of the one edit for all the failing tests."""


class Intent(StrEnum):
    SHOW = "show"
    TAKE = "take"
    TAKE_IF_SAFE = "take-if-safe"


class VerdictWish(Struct, frozen=True):
    url: str
    crawlers: list[str]
    wanted: Verdict | None = None
    """By default, the opposite of what the file gives the first crawler."""
    scope: str = ""
    whom: str = ""


class EditRequest(Struct, frozen=True):
    intent: Intent
    key: str
    wish: VerdictWish | None = None
    test_row: int | None = None
    """A failing test, which stands in for the wish."""
    shown_for: str = ""
    """The fingerprint of the draft that the edit's effects were shown for. No other draft takes it unseen."""


class Withheld(Struct, frozen=True):
    """All that a saved draft says of a starting file that was left out."""

    had_warnings: bool


class Unweighed(StrEnum):
    GONE = "gone"
    LEFT_BEHIND = "left-behind"
    TOO_LARGE = "too-large"


class Weighed(Struct, frozen=True):
    """All that a saved draft keeps of the site's known URLs: what its edit does to them, or why that is not known."""

    weighing: Weighing | None = None
    edit: str = ""
    """The fingerprint of the edit that was weighed."""
    why_not: Unweighed | None = None
    tested: dict[Kind, list[str]] = {}
    """The known URLs that have a test, which can say that their loss is meant."""


class DraftRequest(Struct, frozen=True, kw_only=True):
    site: str = ""
    start: bytes | None = None
    """The file as it was before any edit. Without it, the site's live file is read."""
    draft: bytes | None = None
    served: Source | None = None
    """The copy of the live file that the work rests on. A file that was pasted has none."""
    newer: Source | None = None
    """A later copy with other rules, until the owner has chosen between it and the draft."""
    own_paths: list[str] = []
    """Paths that the site is known to have. They have no expected verdict, and show what an edit does."""
    known_from: str = ""
    """The id of the result whose known URLs weigh each edit. That id opens the result, so it is never saved."""
    known_mark: str = ""
    """Saved in place of `known_from`. A browser that remembers the id can tell it by this, and nobody can derive it."""
    came_from: str = ""
    """The kind of result that gave the known URLs, such as "traffic"."""
    weighed: Weighed | None = None
    """From a saved draft. It stands in if that draft did not keep the URLs."""
    platform: Guess | None = None
    """From an audit, or from the owner. Without it, the platform is guessed from the live file."""
    read_again: bool = False
    shares_start: bool = False
    """A starting file that the site does not serve is saved too."""
    withheld: Withheld | None = None
    tests: str = ""
    tests_file: bytes | None = None
    """More tests, in any format. They are added to the text."""
    column: str = ""
    crawlers: str = ""
    is_editing: bool = False
    """The answer goes back into the editor and is not saved."""
    edit: EditRequest | None = None
    meant_risk: str = ""
    """The key of a risk that the owner means. The tests that say so are added to the text."""
    check_live: bool = False

    def served_at(self, site: str) -> Source | None:
        """Return the served copy, unless the draft is now meant for another site."""
        return self.served if self.served and self.served.retrieval and self.served.retrieval.origin == site else None


def fingerprint(data: bytes) -> str:
    return sha256(data).hexdigest()[:16]


def mark_of(result_id: str) -> str:
    return fingerprint(f"known URLs of {result_id}".encode(errors="replace"))


def check_draft_size(data: bytes) -> bytes:
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise TooLarge(f"The editor takes files of up to {MAX_LINES:,} lines. The command line takes longer ones.")
    return check_file_size(data)
