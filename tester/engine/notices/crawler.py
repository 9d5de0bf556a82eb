"""The notices about what is not known, or not promised, of a crawler."""

from tester.engine.notices.wording import CAUTION, DOUBT, INFO, Wording

WORDINGS = {
    "crawler-unknown": Wording(
        CAUTION, "An unknown crawler", "We do not know {crawler}, so we assume that it looks for {names}. {advice}"
    ),
    "fallback-unconfirmed": Wording(CAUTION, "Not certain", "{crawler}: {doubt}"),
    "does-not-obey": Wording(
        CAUTION,
        "It does not obey robots.txt",
        "{operator} says that {crawler} does not obey robots.txt, so no rule keeps it out.",
    ),
    "may-not-obey": Wording(
        CAUTION, "It may ignore robots.txt", "{operator} says that {crawler} may ignore robots.txt."
    ),
    "may-not-obey:several": Wording(
        CAUTION, "It may ignore robots.txt", "By their own companies’ word, {crawlers} may ignore robots.txt."
    ),
    "obeying-unconfirmed": Wording(
        INFO, "Not confirmed to obey", "Whether {crawler} obeys robots.txt is not confirmed."
    ),
    "first-match-differs": Wording(
        DOUBT,
        "It may pick another rule",
        "Sources disagree on which rule wins for {crawler}. If it is the first that matches, line {line} decides, "
        "and the URL is {verdict}.",
    ),
    "bing-may-differ:byte-order-mark": Wording(
        DOUBT,
        "Bing may skip the first line",
        "The file starts with an invisible byte order mark. Bing’s tester is reported to skip the line that has it, "
        "though its form may be to blame. If {crawler} does so too, the URL is {verdict}.",
    ),
    "bing-may-differ:raw-rule": Wording(
        DOUBT,
        "Bing may skip a rule with a letter such as é",
        "Bing’s tester is reported not to match a rule with a character such as é, though its form may be to blame. "
        "If {crawler} does not match it either, the URL is {verdict}.",
    ),
    "bing-may-differ:untested": Wording(
        DOUBT,
        "How Bing reads this is not known",
        "The answer depends on a missing colon, a code such as %7E, or a rule for index.html. We read those as Google "
        "does. If {crawler} follows the standard strictly there, the URL is {verdict}.",
    ),
    "rule-past-limit": Wording(
        DOUBT,
        "A rule lies past the 500 KiB limit",
        "Lines past the first 500 KiB affect this URL. Google stops reading there, and other crawlers may too. With "
        "the whole file, {outcome} for {crawler}.",
    ),
    "oversized-file-ignored": Wording(
        DOUBT,
        "The file is too large for this crawler",
        "Yandex is reported to ignore all of a file over 500 KB, so the whole site is open to {crawler}.",
    ),
    "rule-in-ignored-file": Wording(DOUBT, "A rule goes unread", "If {crawler} did read the file, {outcome}."),
    "google-differs": Wording(
        CAUTION,
        "Google reads this differently",
        "{reading} reads this file differently from Google. As Google reads it, {outcome} for {crawler}.",
    ),
    "near-size-limit": Wording(
        DOUBT,
        "The file may be too large for this crawler",
        "Yandex is reported to ignore all of a file over 500 KB. This one has {size:,} bytes, so the whole site may "
        "be open to {crawler}.",
    ),
    "status-differs": Wording(
        DOUBT,
        "This crawler may not accept the answer",
        "The file came with status {status}. Yandex is reported to accept only 200, so {crawler} may treat the whole "
        "site as open.",
    ),
    "unreachable-differs": Wording(CAUTION, "This crawler differs", "{crawler}: {behaviour}"),
}
