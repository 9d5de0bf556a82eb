"""The notices about a page and its resources."""

from tester.engine.notices.wording import CAUTION, DOUBT, INFO, Wording

WORDINGS = {
    "noindex-overruled": Wording(
        CAUTION,
        "Other search engines see a noindex",
        "The page’s meta tags both forbid and allow indexing. {crawler} lets the permission win, and Google does not.",
    ),
    "headers-only": Wording(
        INFO,
        "Only the headers were read",
        "This is a file ({kind}), not a web page. We checked what the server says about it, and did not open it.",
    ),
    "type-not-indexed": Wording(
        DOUBT,
        "Not a kind of file that Google lists",
        "The server sends this as {kind}, and we read only its headers. To be found, link to it from a web page. If "
        "it is a page or a PDF, have your host correct its Content-Type.",
    ),
    "resources-not-checked": Wording(
        DOUBT,
        "Some of the files that the page loads were not checked",
        "We cannot tell whether crawlers may fetch {resources}: {cause}.",
    ),
    "resources-past-limit": Wording(
        DOUBT,
        "The page loads more files than we check",
        "We left out {resources}. We judge up to {most:,}, and read the robots.txt of up to {hosts} other sites.",
    ),
    "add-ons-not-checked": Wording(
        INFO, "Some add-ons were not checked", "We did not get the robots.txt for {add_ons}. That seldom matters."
    ),
}
