"""The notices about a comparison of two files."""

from tester.engine.notices.wording import CAUTION, DOUBT, INFO, Wording

WORDINGS = {
    "search-incomplete": Wording(
        DOUBT,
        "This list may be incomplete",
        "The files are too complex to search to the end. Every change shown is real, but there may be more. Compare a "
        "smaller edit, or test your own URLs.",
    ),
    "edit-past-limit": Wording(
        DOUBT,
        "Lines past the 500 KiB limit differ",
        "Google stops reading there, so those lines were not compared. A crawler that reads on may see a change.",
    ),
    "first-match-changes": Wording(
        CAUTION,
        "One crawler may pick another rule",
        "Sources disagree on which rule wins for {crawler}. If it is the first that matches, the edit {effect} {path}.",
    ),
    "changes-differ-today": Wording(
        DOUBT,
        "Today’s comparison differs",
        "Since this comparison we have learnt how more crawlers read a file. The edit also opens or blocks URLs for "
        "{crawlers}, so compare the files again.",
    ),
    "some-crawlers-compared": Wording(INFO, "Not every crawler", "The comparison covers only {crawlers}."),
}
