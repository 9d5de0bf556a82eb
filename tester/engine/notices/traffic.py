"""The notices about a traffic report."""

from tester.engine.notices.wording import CAUTION, DOUBT, INFO, Wording

_UNREAD_LINES = "{unread} of {total} could not be read, and {are} not counted.{causes}"
_PROBLEMS = "We found {problems} in {file} itself: {titles}. The editor shows each, with its fix."
_STILL_REQUESTED = (
    "Days after the file went live, requests for URLs that it blocks still came under the name of {crawlers}. "
    "Anyone can use a crawler’s name, so we cannot say who made them."
)

WORDINGS = {
    "file-has-problems:warnings": Wording(CAUTION, "The file has problems of its own", _PROBLEMS),
    "file-has-problems:errors": Wording(DOUBT, "The file has errors of its own", _PROBLEMS),
    "traffic-reading-unknown": Wording(
        DOUBT,
        "Some answers are in doubt",
        "It is not known how {file} is read by {crawlers}. For URLs such as {path}, the answer may be the opposite."
        "{cause}",
    ),
    "traffic-reading-differs": Wording(
        CAUTION,
        "Crawlers read the file differently",
        "For URLs such as {path}, {file} means one thing to {crawlers} and another as Google reads it. The figures "
        "follow each crawler’s own reading, as far as it is known.{cause}",
    ),
    "log-lines-unread": Wording(DOUBT, "Many lines were not read", _UNREAD_LINES),
    "log-lines-skipped": Wording(INFO, "A few lines were not read", _UNREAD_LINES),
    "traffic-left-out": Wording(DOUBT, "Not all the traffic was checked", "{what}"),
    "traffic-note": Wording(INFO, "About these files", "{what}"),
    "traffic-of-other-host": Wording(
        DOUBT, "These files are about another site", "They are for {host}, but the rules are those of {site}."
    ),
    "no-crawlers-seen": Wording(
        DOUBT,
        "No crawler is in these logs",
        "A cache or CDN in front of the server may have answered them. If so, give its logs.",
    ),
    "no-search-visits": Wording(
        DOUBT,
        "These files show no visit from a search engine",
        "So we cannot tell which pages have visitors. Add Search Console’s export of pages, or a longer log.",
    ),
    "short-log": Wording(
        CAUTION,
        "These logs are short",
        "They cover {period}, so a page with no visit in them may still have visitors. Search Console’s export of "
        "pages shows more.",
    ),
    "no-file-given": Wording(
        DOUBT,
        "No robots.txt was tested",
        "Everything is counted as allowed. Give the site or its file to see what the rules do to this traffic.",
    ),
    "sitemap-not-known": Wording(
        CAUTION, "Not checked against your whole sitemap", "{why} Make sure that no page of it matches these rules."
    ),
    "ranges-unread": Wording(
        DOUBT,
        "Some crawlers could not be told from fakes",
        "We could not read the published IP addresses of {crawlers}.",
    ),
    "still-requested": Wording(
        DOUBT,
        "Blocked URLs are still being requested",
        f"{_STILL_REQUESTED} If the file has not changed since, robots.txt will not stop them: ask your host or CDN to "
        "refuse them.",
    ),
    "still-requested:needed": Wording(
        DOUBT,
        "Blocked URLs are still being requested, in the name of a crawler that you need",
        f"{_STILL_REQUESTED} Do not have it refused by name, which would shut the real one out and cost you visitors. "
        "Run this report with the check of IP addresses, or ask your host or CDN to refuse only the fakes.",
    ),
    "obeying-not-judged": Wording(INFO, "A request for a blocked URL does not prove that a rule was ignored", "{why}"),
}
