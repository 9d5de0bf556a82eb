"""The findings about a page and its resources."""

from tester.engine.findings.kind import FindingKind, Fixer

_INDEXING = "Whether the page is indexed"
_ADDRESS = "Which address is indexed"
_RESOURCES = "What the page loads"

KINDS = (
    FindingKind(
        "noindex-hidden",
        _INDEXING,
        "robots.txt hides the noindex",
        "The page asks not to be listed (noindex). A crawler that may not fetch it never sees that, so the address can "
        "stay in search.",
        "To get the page out of search, allow it in robots.txt and keep the noindex.",
    ),
    FindingKind(
        "noindex",
        _INDEXING,
        "The page says noindex",
        "That asks search engines not to list it. They drop it when they next fetch it.",
        "If it belongs in search, remove the meta tag or the X-Robots-Tag header. In a site builder, look in the "
        "page’s SEO settings.",
        Fixer.OWNER,
    ),
    FindingKind(
        "soft-404",
        _INDEXING,
        "It looks like a missing page",
        "Google calls this a soft 404, and leaves the page out of search.",
        "If the page is gone, make it answer 404 or 410. If not, find out why its content does not show.",
        Fixer.OWNER,
    ),
    FindingKind(
        "unavailable-after",
        _INDEXING,
        "The page has an end date",
        "Google drops the page after that date, and ignores a date that it cannot read.",
        "Check the date. A safe way to write one is 2030-12-31.",
        Fixer.OWNER,
    ),
    FindingKind(
        "two-readings",
        _INDEXING,
        "Crawlers can read robots.txt in two ways",
        "Some crawlers fetch the page and others stay away.",
        "Fix the lines that the robots.txt result names.",
    ),
    FindingKind(
        "page-truncated",
        _INDEXING,
        "Only part of the page was read",
        "A noindex or a blocked resource near its end would have escaped us.",
        "Search the page’s source for “noindex”, or make the page smaller.",
        Fixer.DEVELOPER,
    ),
    FindingKind(
        "page-truncated:size",
        _INDEXING,
        "The page is too large for Google",
        "Text, links and tags past the first 2 MB do not count in Google.",
        "Move large scripts, styles and embedded images out of the HTML into files of their own.",
        Fixer.DEVELOPER,
    ),
    FindingKind(
        "redirect-blocked",
        _ADDRESS,
        "A redirect ends at a block",
        "The crawler stops there, so it reads the page under neither address.",
        "Allow the blocked address in its site’s robots.txt, or redirect to another.",
    ),
    FindingKind(
        "refresh-redirect",
        _ADDRESS,
        "The page redirects by a refresh",
        "Google takes an instant refresh as a permanent redirect, and a delayed one as temporary.",
        "If the page has moved, a 301 from the server says so to every crawler. If not, remove the refresh.",
        Fixer.DEVELOPER,
    ),
    FindingKind(
        "canonical-conflict",
        _ADDRESS,
        "The canonicals disagree",
        "A canonical tells search engines which address to list for a page. Given several, they may ignore them all.",
        "Keep one. Often a theme and a plugin each add their own.",
        Fixer.DEVELOPER,
    ),
    FindingKind(
        "canonical-elsewhere",
        _ADDRESS,
        "The canonical is another URL",
        "A canonical tells search engines which address to list, so they usually show that URL in place of this one.",
        "If this page should be listed itself, point its canonical at its own address.",
        Fixer.OWNER,
    ),
    FindingKind(
        "canonical-elsewhere:blocked",
        _ADDRESS,
        "The canonical is blocked",
        "Search engines are asked to list an address that they may not read, and may list neither properly.",
        "Allow that address in robots.txt, or point the canonical at one that is allowed.",
        Fixer.OWNER,
    ),
    FindingKind(
        "canonical-elsewhere:private",
        _ADDRESS,
        "The canonical is a private address",
        "Search engines are asked to list an address that they cannot fetch, and may list neither.",
        "Set the site’s public address in its settings, such as the site URL or metadataBase, and publish it again.",
        Fixer.DEVELOPER,
    ),
    FindingKind(
        "canonical-ignored",
        _ADDRESS,
        "A canonical is ignored",
        "A canonical tells search engines which address to list. Unless another one counts, the search engine picks "
        "the address itself.",
        'Put one link tag in the head, with only rel="canonical" and the full URL as its href.',
        Fixer.DEVELOPER,
    ),
    FindingKind(
        "resource-blocked",
        _RESOURCES,
        "Parts of the page are blocked",
        "Without its styles and scripts, a search engine sees a broken or empty page, and may rank it as one.",
        "Allow these addresses in the robots.txt of the site that they are on.",
    ),
    FindingKind(
        "resource-blocked:media",
        _RESOURCES,
        "Images or fonts are blocked",
        "The page’s text is still read. A blocked image stays out of image search, and a blocked favicon is not "
        "shown beside results.",
        "Allow these addresses in the robots.txt of the site that they are on.",
    ),
    FindingKind(
        "resource-blocked:logo",
        _RESOURCES,
        "The logo is blocked",
        "Google shows the logo from a page’s structured data only if it may fetch it.",
        "Allow these addresses in the robots.txt of the site that they are on.",
    ),
    FindingKind(
        "resource-blocked:add-on",
        _RESOURCES,
        "A tracker or widget is blocked",
        "This looks like another company’s add-on. Those often keep crawlers out, and the page is "
        "indexed without them.",
        "Nothing, unless the page needs it to show its content. Then serve it from an address that is allowed.",
    ),
    FindingKind(
        "resource-not-public",
        _RESOURCES,
        "Parts of the page are on {host}",
        "Neither crawlers nor visitors can load them.",
        "Set the site’s public address in its settings, such as the site URL or metadataBase, and publish it again.",
        Fixer.DEVELOPER,
    ),
    FindingKind(
        "resource-not-public:share",
        _RESOURCES,
        "The share image is on {host}",
        "No link to the page has a picture on social networks or in chats.",
        "Set the site’s public address in its settings, such as the site URL or metadataBase, and publish it again.",
        Fixer.DEVELOPER,
    ),
    FindingKind(
        "share-image-blocked:page",
        _RESOURCES,
        "Link previews are blocked",
        "A link to the page may be shown with no title, text or picture on social networks and in chats.",
        "Unless that is meant, let these crawlers in. They make link previews, and often get into lists of AI "
        "crawlers by mistake.",
    ),
    FindingKind(
        "share-image-blocked",
        _RESOURCES,
        "The share image is blocked",
        "A link to the page may be shown without its picture on social networks and in chats.",
        "Allow the image for the link-preview crawlers, or move it to a folder that is not blocked.",
    ),
)
