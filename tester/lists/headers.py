"""Tells URLs from headings by their shape, so the header may be in any language, under a title, or absent."""

import re
from collections import Counter
from collections.abc import Iterable

_URL_START = re.compile(
    r"""\s*(?: https?://\S | /(?![\s*]) | www\.\w
        | (?: [\w-]++(?:\.[\w-]++)*?\.[^\W\d_]{2,}+ | localhost | \d+\.\d+\.\d+\.\d+ ) (?::\d+)? / )""",
    re.IGNORECASE | re.VERBOSE,
)
_FIGURE = re.compile(r"[\W_]*\d[\d\W_TZ]*")
_MISTYPED_URL = re.compile(r"(?!#|sep=)\S*?(?:\w[./]\w|:/)\S*")


def commonest(numbers: Iterable[int]) -> int:
    """Importing `statistics` for its `mode` would slow the command's start."""
    counts = Counter(numbers)
    return max(counts, key=counts.__getitem__)


def looks_like_url(cell: str) -> bool:
    return bool(_URL_START.match(cell, 0, 300))


def has_url(cells: list[str]) -> bool:
    return any(map(looks_like_url, cells))


def heading_rows(sample: list[list[str]]) -> int:
    """How many rows come before the data. The last of them is the header."""
    if sample and has_url(sample[0]) and max(map(len, sample)) == 1:
        return 0
    fullness = [len([*filter(str.strip, cells)]) for cells in sample]
    data = [at for at, cells in enumerate(sample) if has_url(cells)]
    if not data:
        return 0
    usual = commonest(fullness[at] for at in data)
    first_full = next(at for at in data if fullness[at] >= usual)
    before = [at for at in range(first_full) if not has_url(sample[at])]
    fullest = max((fullness[at] for at in before), default=0)
    if fullest < 2:
        return next(at for at, cells in enumerate(sample) if at == data[0] or any(map(_is_mistyped_url, cells)))
    # A title may hold a URL, as in `Site,https://example.com`, but then the header is fuller than it.
    titles = max((fullness[at] for at in data if at < first_full), default=0)
    candidates = [at for at in before if fullness[at] == fullest and (at < data[0] or fullest > titles)]
    in_words = [at for at in candidates if not _has_figure(sample[at])]
    attempts = {at for at in candidates if _tries_url(sample[at], sample[first_full])}
    if plain := [at for at in in_words if at not in attempts]:
        return plain[-1] + 1
    # `page.url,clicks` is a header where the rows hold figures, and so is `URL,2024,2025`.
    if in_words and _has_figure(sample[first_full]):
        return in_words[0] + 1
    return next((at + 1 for at in candidates[:1] if at < data[0] and at not in attempts), 0)


def _has_figure(cells: list[str]) -> bool:
    return any(_FIGURE.fullmatch(cell[:300]) for cell in cells)


def _tries_url(cells: list[str], data: list[str]) -> bool:
    return any(_is_mistyped_url(cell) and looks_like_url(below) for cell, below in zip(cells, data, strict=False))


def _is_mistyped_url(cell: str) -> bool:
    """`example.com` or `ftp://x` is a try at a URL, and no title."""
    text = cell.strip()[:300]
    return bool(_MISTYPED_URL.fullmatch(text)) and not _FIGURE.fullmatch(text)
