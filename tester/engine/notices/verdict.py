"""The notices about a verdict, and about what was tested."""

from tester.engine.notices.wording import CAUTION, DOUBT, INFO, Wording

WORDINGS = {
    "line-cut-by-limit": Wording(
        DOUBT,
        "The 500 KiB limit cuts a line in two",
        "The answer depends on that line. We read it as far as it goes. What crawlers do with one is not known.",
    ),
    "advice-needs-googlebot": Wording(
        INFO,
        "This is a list of pages that Google found blocked",
        "Test it for Googlebot too, to be told what to do about each.",
    ),
    "two-readings": Wording(
        DOUBT,
        "Crawlers can read this file in two ways",
        "As Google reads it, this URL is {verdict}. For a crawler that follows the standard strictly, it is "
        "{strict_verdict}. Which way {crawler} reads it is not known.",
    ),
    "literal-readers-differ": Wording(
        CAUTION,
        "Other crawlers may read this differently",
        "As Google reads it, this URL is {verdict}. For a crawler that follows the standard strictly, it is "
        "{strict_verdict}.",
    ),
    "star-not-followed": Wording(
        CAUTION,
        "This crawler ignores your general rules",
        "{crawler} follows only {follows}. Under your general rules (User-agent: *) this URL would be {verdict}.",
    ),
    "answer-differs-today": Wording(
        DOUBT,
        "Today’s answer differs",
        "What we know about this crawler has changed since the test. On the same file the URL is now {verdict}. "
        "The details explain today’s answer.",
    ),
    "answers-differ-today": Wording(
        DOUBT,
        "Today’s answers differ",
        "Since this test we have learnt how {crawler} reads a file. On the same files {urls} would now get another "
        "answer, so run the list again.",
    ),
    "own-reading": Wording(INFO, "This crawler reads the file in its own way", "{crawler}: {basis}"),
    "other-crawlers-left-out": Wording(
        CAUTION,
        "Other crawlers are left out",
        "This file is too complex to work out the answer for every crawler as well. Test them one at a time.",
    ),
    "file-has-problems": Wording(CAUTION, "The file needs a look", "{problems}."),
    "file-in-conflict": Wording(
        DOUBT,
        "The file holds two versions at once",
        "Crawlers obey both sides of its Git conflict, so the answer may change once you keep only one.",
    ),
    "home-page-blocked": Wording(CAUTION, "The home page is blocked", "The rules keep {crawler} away from it."),
    "ends-inside-word": Wording(
        CAUTION,
        "The rule ends inside a longer word",
        "{rule} matches because a rule covers every URL that starts with it, so it also catches {word}. End it with "
        "/ for a folder, or with $ for one URL.",
    ),
    "near-miss-case": Wording(
        CAUTION,
        "A rule nearly matches",
        "{rule} on line {line} does not {effect} this URL: capital and small letters count as different.",
    ),
    "near-miss-slash:url": Wording(
        CAUTION,
        "A rule nearly matches",
        "{rule} on line {line} does not {effect} this URL: the URL has a closing slash, and the rule has none.",
    ),
    "near-miss-slash:rule": Wording(
        CAUTION,
        "A rule nearly matches",
        "{rule} on line {line} does not {effect} this URL: the rule has a closing slash, and the URL has none.",
    ),
    "near-miss-locale:url": Wording(
        CAUTION,
        "A rule nearly matches",
        "{rule} on line {line} does not {effect} this URL: the URL starts with {part}, and the rule does not.",
    ),
    "near-miss-locale:rule": Wording(
        CAUTION,
        "A rule nearly matches",
        "{rule} on line {line} does not {effect} this URL: it covers only the {part} folder.",
    ),
    "near-miss-parameter": Wording(
        CAUTION,
        "A rule nearly matches",
        "{rule} on line {line} does not {effect} this URL: it finds the parameter only {part}.",
    ),
    "https-assumed": Wording(INFO, "https was assumed", "To test http, put http:// before the address."),
    "path-rewritten": Wording(
        INFO, "The path differs from what was typed", "Rules are matched against {path}, which is what a crawler sends."
    ),
    "given-file": Wording(INFO, "Not the live file", "This was tested on the file that was given."),
    "other-sites-live": Wording(
        INFO, "The draft is for one site", "It stands in for the file of {site}. {others} kept the live file."
    ),
    "draft-on-several-sites": Wording(
        CAUTION,
        "One file for several sites",
        "The file that was given was applied to {sites}, although each has a robots.txt of its own. Name the site "
        "that it belongs to, and the others keep their live files.",
    ),
    "not-compared": Wording(
        DOUBT, "The draft was not compared with the live file", "{reason} So we cannot say what the draft changes."
    ),
    "entries-not-tested": Wording(DOUBT, "Part of the list was not tested", "{entries} could not be tested."),
    "sitemap-unread:named": Wording(
        DOUBT, "Part of the sitemap was left unread", "URLs in {names} may not have been tested. {cause}"
    ),
    "sitemap-lists-nothing": Wording(
        CAUTION, "A sitemap is empty", "We found no URL in {names}. If pages belong there, they have not been tested."
    ),
    "sitemap-unread": Wording(
        DOUBT, "Part of the sitemap was left unread", "Any URLs in that part have not been tested."
    ),
}
