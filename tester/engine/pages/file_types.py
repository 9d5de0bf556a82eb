"""Which kinds of file search engines index.

Follows https://developers.google.com/search/docs/crawling-indexing/indexable-file-types.
"""

import re

_INDEXED = re.compile(
    r"(?:text|video)/|image/(?:x-ms-)?(?:bmp|gif|p?jpe?g|png|webp|svg|avif)|application/(?:.*\+)?xml"
    r"|application/(?:x-)?(?:pdf|postscript|rtf|epub|msword|hwp|tex|latex)"
    r"|(?:application|audio)/(?:x-|vnd\.apple\.)?mpegurl|application/(?:mp4|vnd\.(?:ms-asf|rn-realmedia))"
    r"|application/vnd\.(?:ms-(?:excel|powerpoint|word)|openxmlformats|oasis\.opendocument|google-earth|hancom)"
)


def is_indexed_type(media_type: str) -> bool:
    return bool(_INDEXED.match(media_type))
