"""The notices about a draft and its tests."""

from tester.engine.notices.wording import AGE, CAUTION, DOUBT, INFO, Wording

WORDINGS = {
    "tests-disputed": Wording(
        DOUBT,
        "A pass is not certain",
        "The result in {rows} of the tests depends on a line that crawlers can read in two ways. Fix that line.",
    ),
    "tests-look-like-rules": Wording(
        CAUTION,
        "A test is about one URL",
        "In {rows} of the tests, * and $ count as plain characters and stand for no other URLs. Write real addresses.",
    ),
    "tests-name-unknown": Wording(
        CAUTION,
        "An unknown crawler",
        "We do not know {names}, so we assume that each looks for its own name and then for *. Check the spelling.",
    ),
    "tests-differ-today": Wording(
        DOUBT,
        "Today’s results differ",
        "When this draft was saved, {passed} of {total} passed. What we know about crawlers has changed since.",
    ),
    "lines-from-cdn": Wording(
        CAUTION,
        "Some lines are not yours to edit",
        "Cloudflare adds lines {first} to {last} as the file is served. Change them in its settings, and leave them "
        "out of the file that you publish.",
    ),
    "cdn-lines-edited": Wording(
        DOUBT,
        "Cloudflare will put its lines back",
        "You changed or removed lines that Cloudflare adds as the file is served, so the live file will not act like "
        "this one. Change them in Cloudflare’s settings, and then start again from the live file.",
    ),
    "file-not-editable": Wording(
        CAUTION, "This file cannot be edited", "The site seems to run on {name}, which writes robots.txt itself."
    ),
    "sitemap-assumed": Wording(
        CAUTION,
        "Check the sitemap’s address",
        "{url} is the usual address of the sitemap, but we have not looked. Open it, and change or delete the Sitemap "
        "line if no sitemap is there.",
    ),
    "plugin-damages-file:yoast": Wording(
        CAUTION,
        "Yoast would damage this file",
        "Its file editor deletes codes such as %20 when it saves, so {before} would become {after}. Upload the file "
        "instead.",
    ),
    "plugin-damages-file:aioseo-drops": Wording(
        CAUTION, "All in One SEO would drop lines", "Its import does not keep {line}. Upload the file instead."
    ),
    "plugin-damages-file:aioseo-decodes": Wording(
        CAUTION,
        "All in One SEO would change a rule",
        "Its import turns % codes into characters, so {before} would become {after}. Upload the file instead.",
    ),
    "plugin-damages-file:aioseo-joins": Wording(
        CAUTION,
        "All in One SEO would join two groups",
        "Its import drops empty rules, so a crawler that may fetch everything would get the next group’s rules. "
        "Upload the file instead, or write “Allow: /” there.",
    ),
    "letters-lost": Wording(
        DOUBT, "A letter is missing", "The sign � stands for a letter that could not be read. Type the letter itself."
    ),
    "live-copy:draft": Wording(AGE, "Live file", "We read the live file {age} ago, on {when}."),
    "live-copy:saved-draft": Wording(
        AGE,
        "Live file",
        "This draft is based on the live file as it was on {when}. If time has passed, check the live file before you "
        "publish.",
    ),
    "live-file-changed": Wording(
        DOUBT,
        "The live file has changed",
        "It is no longer the file that this draft started from. Publishing the draft would undo any of those "
        "changes that it lacks. The draft is now compared with the changed file.",
    ),
    "live-file-changed:damaged": Wording(
        DOUBT,
        "A plugin seems to have damaged the live file",
        "{damage} Keep your draft, and upload it as a file instead of saving it through the plugin.",
    ),
    "live-file-unread": Wording(
        DOUBT, "The live file may have changed", "We could not read it again, so we used an older copy. {reason}"
    ),
    "todays-file-taken": Wording(
        INFO,
        "This is today’s file",
        "The live file has changed since we last read it, so the editor now holds the new one. Undo brings back the "
        "earlier copy.",
    ),
    "start-withheld": Wording(
        INFO, "The starting file is left out", "It was pasted or uploaded, so this link does not show what was changed."
    ),
    "start-withheld-with-warnings": Wording(
        DOUBT,
        "The editor warned about this edit",
        "The warning is left out of this link, as is the file that the edit started from. Before you publish, ask "
        "whoever saved it, or compare the draft with the live file.",
    ),
    "known-urls": Wording(INFO, "Your site’s URLs", "Each edit here is checked against {urls}."),
    "not-weighed:gone": Wording(
        DOUBT,
        "Not checked against your site’s URLs",
        "The report that they came from has been deleted, so we cannot tell whether this closes pages that you need. "
        "Copy your text, make the report again, and open the editor from there.",
    ),
    "not-weighed:left-behind": Wording(
        DOUBT,
        "Not checked against your site’s URLs",
        "This draft was edited further without the audit, list or report that it came from, so it may close pages "
        "that you need. While that result exists, “Go on editing” checks it again in the browser that first opened it.",
    ),
    "not-weighed:too-large": Wording(
        DOUBT,
        "Not checked against your site’s URLs",
        "It takes too long to test so many URLs on these rules, so the edit may close pages that you need.",
    ),
    "weighed-in-part": Wording(
        DOUBT,
        "Only some of your site’s URLs are known",
        "We could not read all of the home page, sitemap or traffic, so the edit may close URLs that are not counted.",
    ),
    "file-changed-since": Wording(
        CAUTION, "No edit was made", "The file has changed since you saw this edit. Here is what it would do now."
    ),
}
