"""The notices that say why an edit was not made."""

from tester.engine.notices.wording import DOUBT, INFO, Wording

WORDINGS = {
    "no-edit-asked": Wording(INFO, "No edit was asked for", "Choose any of repair, tidy, block and allow."),
    "already-so": Wording(INFO, "Nothing to change", "The file already does this."),
    "already-so:mostly": Wording(
        INFO, "There are exceptions", "The file already does this, but not for the URLs that match {where}."
    ),
    "already-so:blocked": Wording(INFO, "Nothing to change", "The file already blocks all {crawlers}."),
    "already-so:allowed": Wording(INFO, "Nothing to change", "The file already allows {crawlers}."),
    "already-so:test": Wording(INFO, "Nothing to change", "That test no longer fails."),
    "already-tidy": Wording(
        INFO, "Nothing to tidy", "The file is tidy: every rule is needed, and no group is repeated."
    ),
    "nothing-to-repair": Wording(INFO, "Nothing to repair", "No problem in this file has a safe repair."),
    "nothing-to-repair:all": Wording(
        INFO, "Nothing to repair", "No problem in this file has a repair that can be made without your choice."
    ),
    "nothing-ticked:rules": Wording(INFO, "Nothing to copy", "Tick the rules that you want to copy first."),
    "not-copied": Wording(
        DOUBT, "Not edited", "{rule} blocks styles, scripts or images, which pages need, so it is not copied."
    ),
    "not-copied:whole-site": Wording(DOUBT, "Not edited", "{rule} blocks the home page, so it is not copied."),
    "not-copied:allowed": Wording(
        DOUBT, "Not edited", "{rule} goes against that group’s own {allow}. Remove the Allow first if you mean to."
    ),
    "not-copied:images": Wording(
        DOUBT,
        "Not edited",
        "{crawler} fetches only images, so a general rule in its group would hide images from search.",
    ),
    "not-copied:no-group": Wording(DOUBT, "Not edited", "{crawler} has no group of its own to copy a rule into."),
    "not-copied:no-rule": Wording(
        DOUBT, "Not edited", "The rules under “User-agent: *” have no {rule}. Write the rule as the file has it."
    ),
    "nothing-ticked": Wording(INFO, "Nothing to repair", "Tick the repairs that you want first."),
    "not-a-rules-file": Wording(
        DOUBT, "Not edited", "This file {what}. Repair it, or replace it with rules in plain UTF-8 text, and edit that."
    ),
    "too-large": Wording(
        DOUBT, "Not edited", "The file is over 500 KiB, where crawlers stop reading. Shorten it first."
    ),
    "too-large:after": Wording(
        DOUBT, "Not edited", "The file would be over 500 KiB, where Google stops reading. Shorten it first."
    ),
    "too-large:tidy": Wording(
        DOUBT,
        "Not edited",
        "The file is over 500 KiB. A shorter one would bring unread rules into force, so it is not tidied.",
    ),
    "unproven": Wording(
        DOUBT, "Not edited", "We could not prove that these repairs open and close nothing, so none was made."
    ),
    "unproven:scope": Wording(
        DOUBT,
        "Not edited",
        "The rules are too complex to prove that this edit changes nothing else, so it was not made.",
    ),
    "out-of-scope": Wording(DOUBT, "Not edited", "This edit would also {effect}, so it was not made."),
    "out-of-scope:rules": Wording(
        DOUBT,
        "Not edited",
        "This edit would also {effect}, so it was not made. Change the rules below {where} by hand instead.",
    ),
    "all-left-out": Wording(DOUBT, "Not edited", "Every crawler of this kind is left out, so nothing changes."),
    "out-of-scope:joined": Wording(
        DOUBT,
        "Not edited",
        "This edit would also {effect}, so it was not made. Crawlers differ on whether line {line} starts a new "
        "group. First put an empty “Disallow:” above it, or move the names together if they are one list.",
    ),
    "out-of-scope:slip": Wording(
        DOUBT,
        "Not edited",
        "This edit would also {effect}, so it was not made. Crawlers read line {line}, {text}, in different ways. "
        "Fix that line first.",
    ),
    "out-of-scope:byte-order-mark": Wording(
        DOUBT,
        "Not edited",
        "This edit would also {effect}, so it was not made. The file starts with a damaged invisible mark (a byte "
        "order mark), which makes some crawlers skip line 1. Remove the mark first.",
    ),
    "out-of-scope:wider-rule": Wording(
        DOUBT,
        "Not edited",
        "Line {line}, {rule}, decides this, and we found no way past it that leaves other URLs as they are. "
        "Change that line first, or choose more URLs.",
    ),
    "out-of-scope:opts-in": Wording(
        DOUBT,
        "Not edited",
        "Once {token} has a group, every URL that the group does not block counts as allowed for AI training. "
        "Answer for the whole site first.",
    ),
    "no-such-edit:parameter": Wording(
        DOUBT,
        "Not edited",
        "Line {line}, {rule}, is not about this parameter alone, and allowing the parameter everywhere would open "
        "your blocked folders too. Choose this URL or its folder instead.",
    ),
    "star-in-url": Wording(
        DOUBT, "Not edited", "In a rule, * stands for any text, so no rule can name just this. Give a real URL."
    ),
    "unproven:tidy": Wording(
        DOUBT, "Not edited", "We could not prove that tidying changes nothing for crawlers, so it is left as it is."
    ),
    "unknown-edit": Wording(
        DOUBT,
        "Not edited",
        "That edit does not fit the file as it now stands. Check the file again, and choose one from the list.",
    ),
    "closes-home-page": Wording(
        DOUBT, "Not edited", "Together these repairs would close the home page to a search engine."
    ),
    "no-such-edit": Wording(DOUBT, "Not edited", "We found no edit that does this and that we could confirm."),
    "no-such-edit:first-file": Wording(DOUBT, "Not edited", "A first file is only for a draft that has no rules yet."),
    "no-such-edit:tests": Wording(
        DOUBT, "Not edited", "We found no edit that fixes a failing test and keeps the others. Try one by one."
    ),
    "no-such-scope": Wording(DOUBT, "Not edited", "This URL has no {scope}. Choose the URL itself, or the whole site."),
    "always-allowed": Wording(DOUBT, "Not edited", "Crawlers may always fetch /robots.txt itself, whatever it says."),
    "other-site": Wording(
        DOUBT,
        "Not edited",
        "This file is for {site}, and {other} has its own. If you mean the path here, write it alone.",
    ),
    "blocked-by-cdn": Wording(
        DOUBT, "Cloudflare decides this", "Cloudflare’s lines decide this. Change them in Cloudflare’s settings."
    ),
}
