"""The findings about an edit, its dangers: what it does that its author probably does not mean."""

from tester.engine.findings.kind import FindingKind

LOSSES = "What search engines lose"
SLIPS = "Slips in an edit"

_PAGES_FADE = "A search engine does not read a blocked page. Over time the page loses its description and its ranking."
_NARROW_IT = "Unless you mean that, narrow the rule to the folders that should be closed."
_KNOWN_URLS_LOST = "Search engines lose URLs that your site uses"
_SPARE_THEM = "Unless you mean that, narrow the rule so that they stay open."

KINDS = (
    FindingKind("loses-site", LOSSES, "Search engines lose the whole site", _PAGES_FADE, _NARROW_IT),
    FindingKind(
        "loses-home-page-and-most",
        LOSSES,
        "Search engines lose the home page and most others",
        _PAGES_FADE,
        _NARROW_IT,
    ),
    FindingKind("loses-most", LOSSES, "Search engines lose most of the site", _PAGES_FADE, _NARROW_IT),
    FindingKind(
        "loses-home-page",
        LOSSES,
        "Search engines lose the home page",
        _PAGES_FADE,
        "Unless you mean that, remove the rule that blocks it, or add Allow: /$ to the same group.",
    ),
    FindingKind("closes-known-urls", LOSSES, _KNOWN_URLS_LOST, _PAGES_FADE, _SPARE_THEM),
    FindingKind("closes-known-urls:visited", LOSSES, _KNOWN_URLS_LOST, _PAGES_FADE, _SPARE_THEM),
    FindingKind(
        "closes-known-urls:sitemap",
        LOSSES,
        _KNOWN_URLS_LOST,
        _PAGES_FADE,
        "Narrow the rule. If you do mean to close them, take them out of the sitemap too.",
    ),
    FindingKind(
        "closes-known-urls:resource",
        LOSSES,
        _KNOWN_URLS_LOST,
        "A search engine draws the page without them, and may misjudge it or leave its pictures out.",
        _SPARE_THEM,
    ),
    FindingKind(
        "closes-known-urls:picture",
        LOSSES,
        _KNOWN_URLS_LOST,
        "A blocked picture, such as a product photo, stays out of image search.",
        _SPARE_THEM,
    ),
    FindingKind("closes-known-urls:listed", LOSSES, _KNOWN_URLS_LOST, _PAGES_FADE, _SPARE_THEM),
    FindingKind("closes-known-urls:link", LOSSES, _KNOWN_URLS_LOST, _PAGES_FADE, _SPARE_THEM),
    FindingKind(
        "snippet-replaces-file",
        SLIPS,
        "Little of the old file is left",
        "Crawlers read only the new lines. What the old rules blocked is open, and the old sitemaps are not named.",
        "If the new lines were meant to be added, put the old ones back above them.",
    ),
    FindingKind(
        "group-inside-group",
        SLIPS,
        "A new group cuts another in two",
        "A rule belongs to the User-agent lines above it, so the rules below the new group now belong to that group.",
        "Move the new group to the end of the file.",
    ),
    FindingKind(
        "leaves-star",
        SLIPS,
        "A crawler now ignores your general rules",
        "A crawler that has a group of its own follows that group alone, and no rule under “User-agent: *”.",
        "Repeat in the new group the general rules that should still hold for it.",
    ),
    FindingKind(
        "short-prefix",
        SLIPS,
        "A rule ends inside a word",
        "A rule covers every URL that starts with its path, wherever the word ends.",
        "End the path with / for a folder, or with $ for one page.",
    ),
    FindingKind(
        "rule-in-other-group",
        SLIPS,
        "A rule has joined one crawler’s group",
        "A blank line does not end a group. A rule belongs to the nearest User-agent lines above it.",
        "If it is meant for all crawlers, move it into the User-agent: * group.",
    ),
    FindingKind(
        "past-size-limit",
        SLIPS,
        "The file outgrows 500 KiB",
        "Google ignores everything after 512,000 bytes, and Yandex is reported to ignore the whole file.",
        "Replace long lists of URLs with a few folder or wildcard rules.",
    ),
    FindingKind(
        "check-incomplete:edit",
        SLIPS,
        "The edit was not checked in full",
        "It may hold a mistake that is not listed here.",
        "Make a smaller edit, or test the URLs that matter most to you.",
    ),
)
