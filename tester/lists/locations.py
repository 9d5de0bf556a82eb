"""An entry of a sitemap, and the mark of an XML one. Neither needs the XML parser, which is slow to import."""

import re
from typing import NamedTuple

# A CSV cell that quotes a sitemap doubles its quotation marks, and so does not match.
ROOT_TAG = re.compile(
    rb"""<(?:\w{1,20}:)?(?:urlset|sitemapindex|rss|feed|RDF)(?:\s++[\w:]++=["']\w|>\s*+<(?:url|sitemap|channel)>)"""
)

NAMESPACE = "http://www.sitemaps.org/schemas/sitemap/0.9"


class Location(NamedTuple):
    text: str
    """Empty for an entry that has no address."""
    is_sitemap: bool = False
    wrong_namespace: str | None = None
    """That of its file, if it is not the protocol's. Empty if the file has none."""
    is_picture: bool = False
    """It is no entry, but a picture that an entry names."""
