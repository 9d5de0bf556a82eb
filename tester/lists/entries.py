"""What reading a list gives: the URLs, and an account of everything else in it."""

import re
from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import repeat
from typing import Self

from msgspec import Struct, field

from tester.engine.errors import TooLarge
from tester.engine.matching.patterns import Verdict
from tester.engine.phrases import shortened
from tester.engine.urls import MAX_URL_LENGTH

MAX_LIST_BYTES = 50 * 1024 * 1024
MAX_URLS = 50_000
# Saving a result holds several copies of its URLs at once.
MAX_CHARACTERS = 16_000_000

_PLAIN_STARTS = ("https://", "http://", "/")
_CREDENTIALS = r"(?<![^/\s])[^/\s]*@"
# A browser would make some URL of each of these, and the wrong thing would be tested.
_NOT_URLS = {
    re.compile("\ufffd"): (
        "This holds a character that was lost because the file is not UTF-8. Save it as CSV UTF-8 or as xlsx."
    ),
    re.compile(r"[\t\r\n]"): "This holds a tab or a line break, so it is more than one URL or cell.",
    re.compile(r"^(?!\d+\.\d+\.\d+\.\d+(?:[:/]|$))\d[\d.,:/ %-]*$"): "This is a number or a date, not a URL.",
    re.compile(r"^[^/:@]++@[^/]++$"): "This is an e-mail address, not a URL.",
}


class Skipped(Struct, frozen=True):
    row: int
    entry: str
    reason: str


class UnreadSitemap(Struct, frozen=True):
    url: str
    cause: str


class Expectation(Struct, frozen=True):
    """One test: the verdict that an owner expects for a URL. Permalinks store these."""

    row: int
    url: str
    """A normal URL or path or, where there is a problem, what was written."""
    verdict: Verdict | None = None
    crawlers: tuple[str, ...] = ()
    """Crawlers' tokens and purposes' keys. Empty for those that were chosen for the run."""
    problem: str = ""
    """Why the row cannot be read. Such a test never passes."""


class BlockedList(StrEnum):
    """Search Console's "Blocked by robots.txt", and its "Indexed, though blocked by robots.txt"."""

    NOT_INDEXED = "not-indexed"
    INDEXED = "indexed"


class Export(Struct, frozen=True, kw_only=True):
    """What a list from another program says about itself. Permalinks store this."""

    clicks_header: str = ""
    """The header of its column of clicks or visits, if it has one."""
    blocked_list: BlockedList | None = None
    is_submitted: bool = False
    """All its URLs are in the site's sitemaps."""


class TooManyUrls(TooLarge):
    def __init__(self) -> None:
        super().__init__(f"One run takes at most {MAX_URLS:,} URLs. Split the list.")


class TooManyCharacters(TooLarge):
    def __init__(self) -> None:
        super().__init__(f"The URLs of one run may have {MAX_CHARACTERS:,} characters in all. Split the list.")


class UrlList(Struct):
    texts: list[str] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    """The row of each text."""
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    partial: bool = False
    """Some of the list could not be read; a note says which."""
    expectations: list[Expectation] = field(default_factory=list)
    """One for each row, if the list says which verdicts it expects."""
    unread_sitemaps: list[UnreadSitemap] = field(default_factory=list)
    empty_sitemaps: list[str] = field(default_factory=list)
    export: Export | None = None
    clicks: dict[tuple[int, str], int] = field(default_factory=dict)
    """By entry, since the rows of joined lists can have the same number."""
    _characters: int = 0

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        if len(texts) > MAX_URLS:
            raise TooManyUrls
        return cls(list(texts), list(range(1, len(texts) + 1)))

    @property
    def entries(self) -> list[tuple[int, str]]:
        return list(zip(self.rows, self.texts, strict=True))

    def add(self, row: int, text: str) -> None:
        if len(self.texts) >= MAX_URLS:
            raise TooManyUrls
        if self._characters + len(text) > MAX_CHARACTERS:
            raise TooManyCharacters
        self._characters += len(text)
        self.texts.append(text)
        self.rows.append(row)

    def add_cell(self, row: int, text: str) -> None:
        """For text out of a file, which may be anything."""
        if text.startswith(_PLAIN_STARTS) and _is_intact(text):
            self.add(row, text)
        elif not text:
            self.skip(row, text, "This entry has no address.")
        elif reason := next((reason for shape, reason in _NOT_URLS.items() if shape.search(text)), ""):
            self.skip(row, text, reason)
        else:
            self.add(row, text)

    def add_if_plain(self, rows: Iterable[int], texts: list[str]) -> bool:
        """Add many cells at once, unless one needs a closer look."""
        joined = "".join(texts)
        if not (_is_intact(joined) and all(map(str.startswith, texts, repeat(_PLAIN_STARTS)))):
            return False
        self.extend(UrlList(texts, list(rows), _characters=len(joined)))
        return True

    def extend(self, other: "UrlList") -> None:
        if len(self.texts) + len(other.texts) > MAX_URLS:
            raise TooManyUrls
        if self._characters + other._characters > MAX_CHARACTERS:
            raise TooManyCharacters
        self._characters += other._characters
        self.texts += other.texts
        self.rows += other.rows
        self.skipped += other.skipped
        self.notes += other.notes
        self.partial |= other.partial
        self.expectations += other.expectations
        self.unread_sitemaps += other.unread_sitemaps
        self.empty_sitemaps += other.empty_sitemaps
        self.export = self.export or other.export
        self.clicks |= other.clicks

    def skip(self, row: int, text: str, reason: str) -> None:
        if len(self.skipped) >= MAX_URLS:
            raise TooManyUrls
        self.skipped.append(Skipped(row, excerpt(text), reason))


def _is_intact(text: str) -> bool:
    return not ("\t" in text or "\r" in text or "\n" in text or "\ufffd" in text)


def excerpt(text: str) -> str:
    """Enough of an entry to recognise it by, without any password that it holds."""
    start = text[:MAX_URL_LENGTH].strip()
    return shortened(re.sub(_CREDENTIALS, "", start) if "@" in start else start, 200)
