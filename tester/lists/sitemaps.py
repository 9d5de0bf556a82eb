"""The addresses in a sitemap: XML, an index, an RSS or Atom feed, or text."""

import re
from collections.abc import Iterator
from functools import partial

from msgspec import Struct

from tester.engine.budget import Budget
from tester.engine.errors import Refusal
from tester.engine.phrases import quoted
from tester.lists.entries import MAX_CHARACTERS, MAX_URLS, TooManyCharacters, UrlList, excerpt
from tester.lists.locations import ROOT_TAG, Location
from tester.lists.rows import open_text, whole_lines

MAX_PICTURES = 5_000
_MAX_PICTURE_LENGTH = 1_000
_FULL_URL = re.compile(r"https?://\S", re.IGNORECASE)
_PATH = re.compile(r"/\S*")


class Sitemap(Struct, frozen=True):
    locations: list[str]
    is_index: bool = False
    is_cut: bool = False
    """It goes on past what one run can take."""
    needs_full_urls: bool = False
    wrong_namespace: str | None = None
    pictures: list[str] = []
    """The first of those that its entries name."""

    def add_to(self, urls: UrlList) -> None:
        for row, text in enumerate(self.locations, len(urls.texts) + len(urls.skipped) + 1):
            if self.needs_full_urls and not _FULL_URL.match(text):
                urls.skip(row, text, "This line of a text sitemap is not a full URL.")
            else:
                urls.add_cell(row, text)
        if self.is_cut:
            raise TooManyCharacters


def is_xml(data: bytes) -> bool:
    """Tell whether the data is markup, even if a server's warning stands before it."""
    return open_text(data).read(1024).lstrip().startswith("<") or bool(ROOT_TAG.search(data))


def parse_sitemap(data: bytes, budget: Budget) -> Sitemap:
    """Read a whole sitemap, or refuse it with the cause. Nothing of a refused file is kept."""
    if is_xml(data):
        from tester.lists.xml_sitemaps import xml_locations

        return _collect(xml_locations(data, budget))
    text = _collect(Location(cells[0]) for _, cells in whole_lines(partial(open_text, data)))
    lines = text.locations
    if not lines:
        raise Refusal("The sitemap is empty: the server answered with nothing.")
    if all(map(_PATH.fullmatch, lines)):
        raise Refusal(f"This is not a sitemap, which needs full URLs, but paths such as {quoted(excerpt(lines[0]))}.")
    others = [line for line in lines if not _FULL_URL.match(line)]
    if len(others) * 2 >= len(lines):
        raise Refusal(f"This is not a sitemap, but a text that says {quoted(excerpt(others[0]))}.")
    return Sitemap(lines, is_cut=text.is_cut, needs_full_urls=True)


def _collect(locations: Iterator[Location]) -> Sitemap:
    """Stop past the most that one run can test and list as not tested."""
    texts, characters, is_index, namespace = [], 0, False, None
    pictures: list[str] = []
    for location in locations:
        if location.is_picture:
            if len(pictures) < MAX_PICTURES and len(location.text) <= _MAX_PICTURE_LENGTH:
                pictures.append(location.text)
            continue
        text, is_index, namespace, _ = location
        texts.append(text)
        characters += len(text)
        if len(texts) > 2 * MAX_URLS or characters > MAX_CHARACTERS:
            return Sitemap(texts, is_index, is_cut=True, wrong_namespace=namespace, pictures=pictures)
    return Sitemap(texts, is_index, wrong_namespace=namespace, pictures=pictures)
