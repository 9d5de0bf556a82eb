"""Lists of sites, in any format that a list of URLs may have. A bare domain is an address here."""

import re
from functools import partial
from io import StringIO
from itertools import islice

from msgspec.structs import replace

from tester.engine.errors import Refusal, TooLarge
from tester.engine.urls import BadUrl, normalise
from tester.lists.columns import Column, choose, extract
from tester.lists.entries import UrlList
from tester.lists.headers import looks_like_url
from tester.lists.logs.misplaced import refuse_log
from tester.lists.reading import read_sitemap_file
from tester.lists.rows import Opener, blocks, open_text
from tester.lists.sitemaps import is_xml
from tester.lists.tables import columns_of, is_text, unwrapped

_MAX_CHARACTERS = 2_000_000
# Search Console names a whole domain `sc-domain:example.com`.
_BARE_HOST = re.compile(
    r"""(?<![^\s,;|"]) (?:sc-domain:)?
        ((?: (?:[\w-]{1,63}+\.){1,10}(?:[^\W\d_]{2,63}+|xn--[\w-]++) | localhost | \d+\.\d+\.\d+\.\d+ ) (?::\d+)?)
        (?![^\s,;|"])""",
    re.VERBOSE,
)
_HEADER_WORD = re.compile(r"\b(?:(?:web)?sites?|domains?|urls?|address(?:es)?|hosts?|clients?)\b", re.IGNORECASE)
_ADDRESS = re.compile(r"""[(<]?(?:https?://|[\w-]++\.[\w.:-]++/)[^,;|"]*+""", re.IGNORECASE)
_BETWEEN_SITES = re.compile(r"[\s,;]+")


def read_sites(data: bytes, column: str = "") -> UrlList:
    """Return each entry's origin, in order. An entry that is no site's address is listed as skipped."""
    refuse_log(data, "a list of sites")
    listed = _read_entries(unwrapped(data), column)
    sites = UrlList(skipped=listed.skipped, notes=listed.notes)
    for row, text in ((row, text) for row, cell in listed.entries for text in _sites_in(cell)):
        try:
            origin = normalise(text).origin
        except BadUrl:
            origin = ""
        if origin:
            sites.add(row, origin)
        else:
            sites.skip(row, text, "This is not a site’s address, such as example.com.")
    if not (sites.texts or sites.skipped):
        raise Refusal("The list holds no sites.")
    sites.skipped.sort(key=lambda entry: entry.row)
    return sites


def _sites_in(cell: str) -> list[str]:
    """Several sites on one line would be read as the first, with the others as its path."""
    words = list(filter(None, _BETWEEN_SITES.split(cell)))
    return words if words[1:] and not any(word[0] == "/" or not looks_like_url(word) for word in words) else [cell]


def _read_entries(data: bytes, wanted: str) -> UrlList:
    if is_text(data):
        if is_xml(data):
            return read_sitemap_file(data)
        lines = list(enumerate(_with_slashes(partial(open_text, data))(), 1))
        words = [(row, word) for row, line in lines for word in _BETWEEN_SITES.split(line) if word]
        if not wanted and all(looks_like_url(word) for _, word in words):
            return _list_of(words)
        if not wanted and (named := _named_sites(lines)):
            return _list_of(named)
    with columns_of(data, _with_slashes) as columns:
        return extract(_without_false_heading(choose(columns, wanted)))


def _list_of(entries: list[tuple[int, str]]) -> UrlList:
    return UrlList([text for _, text in entries], [row for row, _ in entries])


def _named_sites(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Read lines such as `Acme Ltd - https://a.example`. A comma in a name does not make them a table."""
    texts = {row: text for row, line in lines if (text := line.strip())}
    if texts and _HEADER_WORD.search(first := texts[top := min(texts)]) and not _addresses_in(first):
        del texts[top]
    named = {row: address for row, text in texts.items() if (address := _address_beside_name(text))}
    others = [text for row, text in texts.items() if row not in named and not looks_like_url(text)]
    if len(named) <= len(others):
        return []
    return [(row, named.get(row, text)) for row, text in texts.items()]


def _addresses_in(text: str) -> list[str]:
    return [word for word in text.split() if _ADDRESS.fullmatch(word)]


def _address_beside_name(text: str) -> str:
    """Return the line's one address, if a name stands before or after it. A name may be a bare domain itself."""
    words, addresses = text.split(), _addresses_in(text)
    addresses = [address for address in addresses if "://" in address] or addresses
    if "\t" in text or len(words) < 2 or len(addresses) != 1:
        return ""
    [address] = addresses
    follows_name = address == words[-1] and words[-2][-1] not in ",;|"
    precedes_name = address == words[0] and words[1][0] not in ",;|"
    return address.strip("(<>)") if follows_name or precedes_name else ""


def _with_slashes(opener: Opener) -> Opener:
    """Write each bare domain as `example.com/`, which the search for columns knows for a URL."""
    text = ""
    for _, block in blocks(opener):
        text += "".join(block)
        if len(text) > _MAX_CHARACTERS:
            raise TooLarge(f"A list of sites may have at most {_MAX_CHARACTERS:,} characters.")
    return partial(StringIO, _BARE_HOST.sub(r"\1/", text), newline="")


def _without_false_heading(column: Column) -> Column:
    """Above a plain list, a line is more likely a mistyped site than a heading, unless it is worded like one."""
    heading = [cells[0] for _, cells in islice(column.rows(), column.heading_rows)]
    if column.is_whole_lines and not any(_HEADER_WORD.fullmatch(line.strip(": ")) for line in heading):
        return replace(column, heading_rows=0)
    return column
