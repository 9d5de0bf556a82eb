"""Streams the addresses out of an XML sitemap or feed, and names the cause where the XML is broken.

Broken XML is never repaired: a forgiving parser turns `?cat=4&page=2` into `?cat=4=2`, and the wrong URL is tested.
"""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple
from xml.etree.ElementTree import Element
from xml.parsers.expat import errors

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, iterparse

from tester.engine.budget import Budget
from tester.engine.errors import Refusal, TooLarge
from tester.engine.phrases import quoted
from tester.lists.entries import excerpt
from tester.lists.locations import NAMESPACE, ROOT_TAG, Location

_PICTURE = "{http://www.google.com/schemas/sitemap-image/1.1}loc"
_MAX_DEPTH = 20
# The parser keeps each distinct name, and each tag or text whole. Real sitemaps are far below both limits.
_MAX_NAMES = 1_000
_MAX_BYTES_WITHOUT_TAG = 1_000_000
# Many generators print a blank line first, which XML forbids and search engines forgive.
_LEAD_IN = re.compile(rb"(?:\xef\xbb\xbf|\s)*+")
_PROLOG = re.compile(
    rb"(?:\xef\xbb\xbf|\s|<\?xml.*?\?>|<!--.*?-->|<!DOCTYPE\s+(?!html)[^\[>]*+(?:\[.*?\]\s*)?>)*+", re.DOTALL
)
_BARE_AMPERSAND = re.compile(
    rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|(&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)[^<\s]{0,30})",
    re.DOTALL,
)
_WEB_PAGE = re.compile(rb"<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)
_TAG = re.compile(r"<[^>]*>")


class _Format(NamedTuple):
    entry_depth: int
    entry: str
    """The name of an entry's element. Empty where every child of the root is an entry."""
    address: str


_FORMATS = {
    "urlset": _Format(1, "", "loc"),
    "sitemapindex": _Format(1, "", "loc"),
    "rss": _Format(2, "item", "link"),
    "RDF": _Format(1, "item", "link"),
    "feed": _Format(1, "entry", "link"),
}


class _MeteredStream(BytesIO):
    """Checks the limits as the parser reads, since one endless tag gives no event to check them at."""

    def __init__(self, data: bytes, budget: Budget) -> None:
        super().__init__(data)
        self._budget = budget
        self._since_tag = 0
        self.seek(_match_end(_LEAD_IN, data))

    def read(self, size: int | None = -1) -> bytes:
        self._budget.check()
        chunk = super().read(size)
        self._since_tag = 0 if b"<" in chunk else self._since_tag + len(chunk)
        if self._since_tag > _MAX_BYTES_WITHOUT_TAG:
            raise TooLarge("This XML has a tag or a text of over 1 MB, which no sitemap needs.")
        return chunk


def xml_locations(data: bytes, budget: Budget) -> Iterator[Location]:
    _check_start(data)
    try:
        yield from _entries(iterparse(_MeteredStream(data, budget), ("start", "end")))
    except DefusedXmlException:
        raise Refusal("This XML declares entities, which a sitemap must not.") from None
    except ParseError as error:
        raise Refusal(f"The sitemap is not well-formed XML: {_cause(error, data)}") from None
    except (LookupError, ValueError):
        raise Refusal("The sitemap declares an encoding that cannot be read. A sitemap must be UTF-8.") from None


def _entries(events: Iterator[tuple[str, Element]]) -> Iterator[Location]:
    _, root = next(events)
    namespace, root_name = _split_tag(root)
    layout, is_index = _FORMATS.get(root_name), root_name == "sitemapindex"
    if layout is None:
        raise Refusal("This is XML or HTML, but not a sitemap, which holds a urlset, a sitemapindex or a feed.")
    namespace = namespace.removeprefix("{")
    wrong_namespace = excerpt(namespace) if layout.address == "loc" and namespace != NAMESPACE else None
    parents, names, has_address = [root], set[str](), False
    for event, element in events:
        if event == "start":
            parents.append(element)
            names.add(element.tag)
            names.update(element.keys())
            if len(parents) > _MAX_DEPTH or len(names) > _MAX_NAMES:
                raise Refusal("This XML is too intricate to be a sitemap.")
            continue
        parents.pop()
        if element.tag == _PICTURE and len(parents) == layout.entry_depth + 2:
            yield Location((element.text or "").strip(), is_picture=True)
        elif len(parents) == layout.entry_depth + 1:
            if address := _address(element, parents[-1], layout):
                has_address = True
                yield Location(address, is_index, wrong_namespace)
        elif len(parents) == layout.entry_depth:
            if not has_address and layout.entry in ("", _split_tag(element)[1]):
                yield Location("", is_index, wrong_namespace)
            has_address = False
        if parents:
            parents[-1].clear()


def _address(element: Element, parent: Element, layout: _Format) -> str:
    (namespace, name), (parent_namespace, parent_name) = _split_tag(element), _split_tag(parent)
    # The address of an image, a video or a translation is in another namespace.
    if name != layout.address or namespace not in ("", parent_namespace) or layout.entry not in ("", parent_name):
        return ""
    if element.get("rel", "alternate") != "alternate":
        return ""
    return (element.get("href") or element.text or "").strip()


def _split_tag(element: Element) -> tuple[str, str]:
    namespace, _, name = element.tag.rpartition("}")
    return namespace, name


def _check_start(data: bytes) -> None:
    root = ROOT_TAG.search(data)
    if not root and _WEB_PAGE.search(data, 0, 4096):
        raise Refusal("This is a web page, not a sitemap. A site’s robots.txt usually gives its sitemap’s address.")
    prolog_end = _match_end(_PROLOG, data)
    if root and prolog_end < root.start():
        start = data[prolog_end : root.start()][:1_000].decode(errors="replace")
        words = " ".join(_TAG.sub("", start).split()) or start
        raise Refusal(
            f"Text stands before the XML, so search engines cannot read this sitemap. It starts "
            f"{quoted(excerpt(words))}. Remove it; often it is a warning that the server prints."
        )


def _cause(error: ParseError, data: bytes) -> str:
    line = error.position[0] + data.count(b"\n", 0, _match_end(_LEAD_IN, data))
    reason = errors.messages[error.code]
    if reason == errors.XML_ERROR_JUNK_AFTER_DOC_ELEMENT:
        return f"text stands after the end of the XML, on line {line:,}. Remove it."
    if reason == errors.XML_ERROR_MISPLACED_XML_PI:
        return f"text stands before the XML declaration on line {line:,}, which must come first. Remove it."
    bare = next((found for found in _BARE_AMPERSAND.finditer(data) if found[1]), None)
    if bare and data.count(b"\n", 0, bare.start()) < line:
        return f"line {line:,} has a bare &, in {quoted(bare[1])}. Write it as &amp;."
    if reason in (errors.XML_ERROR_NO_ELEMENTS, errors.XML_ERROR_UNCLOSED_TOKEN):
        return f"it is cut short at line {line:,}."
    return f"{reason} on line {line:,}."


def _match_end(pattern: re.Pattern[bytes], data: bytes) -> int:
    match = pattern.match(data)
    return match.end() if match else 0
