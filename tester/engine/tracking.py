"""The parameters that say how a visitor came to a page, and not which page it is."""

import re
from collections.abc import Iterable

_CLICK_TAGS = r"srsltid|(?:g|d|fb|ms|y|ys|tt|tw)clid|msclkid|gclsrc|[gw]braid|gad_\w+|_ga|_gl"
_CLICK_TAG = re.compile(rf"(?:{_CLICK_TAGS})(?:=|$)", re.IGNORECASE)
_ANY_TAG = re.compile(rf"(?:{_CLICK_TAGS}|(?:utm|mtm|pk|hsa)_\w+|mc_[ce]id)(?:=|$)", re.IGNORECASE)


def without_click_tags(path: str) -> str:
    """Drop what is added as someone clicks. A campaign's tags stay: they are in the link that a search engine lists."""
    return _without(_CLICK_TAG, path)


def count_pages(paths: Iterable[str]) -> int:
    """URLs that differ only in their tracking tags are one page."""
    return len({_without(_ANY_TAG, path) if "?" in path else path for path in paths})


def _without(tag: re.Pattern[str], path: str) -> str:
    page, _, query = path.partition("?")
    if not tag.search(query):
        return path
    kept = "&".join(parameter for parameter in query.split("&") if not tag.match(parameter))
    return f"{page}?{kept}" if kept else page
