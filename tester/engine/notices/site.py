"""The notices about an audit."""

from tester.engine.notices.wording import CAUTION, DOUBT, Wording

WORDINGS = {
    "audit-incomplete": Wording(DOUBT, "Not everything was checked", "There are gaps in our check of {parts}."),
    "access-left-out": Wording(
        CAUTION, "Who may crawl what is left out", "A file is too complex to work that out for every crawler."
    ),
}
