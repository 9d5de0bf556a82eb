"""The notices about how a file was served, and how old our copy is."""

from tester.engine.notices.wording import AGE, DOUBT, INFO, Wording

WORDINGS = {
    "live-copy": Wording(AGE, "Live file", "{files} {verb} {age}, on {when}."),
    "read-again-wait": Wording(
        AGE,
        "Not read again yet",
        "A site’s file is read again at most once in 30 seconds, so the last copy was used. Try again in a moment.",
    ),
    "file-absent": Wording(
        INFO, "No robots.txt", "{site} has no robots.txt: {cause}. Without one, nothing is blocked."
    ),
    "file-refused": Wording(
        DOUBT,
        "Real crawlers may be answered differently",
        "{site} refused us its robots.txt: {cause}. A crawler that is refused takes that as no file, but the site "
        "may refuse only visitors like us, and show crawlers a file with rules.",
    ),
    "file-not-served": Wording(
        DOUBT,
        "The file is not being served",
        "We got no robots.txt from {site}: {cause}. Crawlers take that as no file, so any rules of yours go unread.",
    ),
    "file-unreachable": Wording(
        DOUBT,
        "robots.txt could not be read",
        "We got no robots.txt from {site}: {cause}. While that lasts, the standard tells crawlers to treat everything "
        "at that address as blocked.",
    ),
    "file-unreachable:rate-limited": Wording(
        DOUBT,
        "robots.txt could not be read",
        "We got no robots.txt from {site}: {cause}. While that lasts, Google treats everything at that address as "
        "blocked.",
    ),
    "file-challenged": Wording(
        DOUBT,
        "A firewall hid robots.txt",
        "{vendor} answered for {site} in place of the file. The evidence is {evidence}. A firewall often lets "
        "verified crawlers through while it stops visitors like us.",
    ),
    "file-is-web-page": Wording(
        DOUBT,
        "A web page in place of the file",
        "{site} serves a web page as its robots.txt, so any rules that you wrote are probably not being read.",
    ),
    "file-not-readable": Wording(
        DOUBT,
        "This is not a readable robots.txt",
        "{file} {fault}, so any rules that you wrote are probably not being read.",
    ),
    "file-read-in-part": Wording(
        DOUBT, "Only part of the file was read", "We stopped reading the file of {site} at 2 MiB, and it goes on."
    ),
    "google-when-unreachable": Wording(
        INFO,
        "What Google does meanwhile",
        "Google stops crawling the site for the first 12 hours. For the next 30 days it uses its last good copy, or no "
        "rules if it has none. After that it crawls as if there were no file, provided the site is otherwise up.",
    ),
    "status-429-rule": Wording(
        INFO,
        "Other crawlers may carry on",
        "Other crawlers may take “too many requests” (429) as no file, as the standard allows, and fetch everything.",
    ),
}
