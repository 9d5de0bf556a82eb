"""The notices about an edit that was made or offered."""

from tester.engine.notices.wording import CAUTION, DOUBT, INFO, Wording

WORDINGS = {
    "blocked-by-cdn:crawlers": Wording(
        DOUBT, "Cloudflare decides this", "Cloudflare’s lines block {crawlers}. Change that in Cloudflare’s settings."
    ),
    "star-blocks-site": Wording(
        DOUBT,
        "Still blocked",
        "Your general rules (User-agent: *) block the whole site, so giving them to {crawlers} lets nobody in.",
    ),
    "not-reached": Wording(
        DOUBT, "This does not cover every crawler", "Lines that cannot be edited still let {crawlers} in."
    ),
    "not-reached:verdict": Wording(
        DOUBT,
        "This does not cover every crawler",
        "This does not hold for {crawlers}, for which other lines or groups count.",
    ),
    "not-reached:star": Wording(
        DOUBT,
        "This does not cover every crawler",
        "This does not hold for {crawlers}. Such crawlers ignore your general rules (User-agent: *), and follow only a "
        "group that names them. To include one, choose it by name.",
    ),
    "effects-incomplete": Wording(
        DOUBT, "There may be more effects", "The file is too complex to list every effect of this edit."
    ),
    "past-limit": Wording(
        DOUBT, "Lines move past the limit", "The edit puts {count} past 500 KiB, where Google stops reading."
    ),
    "two-readings:edit": Wording(
        DOUBT,
        "Crawlers can read this file in two ways",
        "This holds only as Google reads the file. First repair the lines that crawlers read differently.",
    ),
    "resources-left": Wording(CAUTION, "Some files stay blocked", "{count} would still be blocked, such as {example}."),
    "tests-left": Wording(CAUTION, "Some tests still fail", "{tests} would still fail."),
    "also-reaches": Wording(
        CAUTION,
        "Other crawlers follow it",
        "With no group of their own, {crawlers} follow the same rules.",
    ),
    "second-group:joined": Wording(
        INFO,
        "The rules get a new group",
        "The rules go into one new group, for {crawlers}. Their names now stand with no rule between them, which "
        "crawlers read in two ways. All of them read the new group alike, and add it to the old ones.",
    ),
    "second-group": Wording(
        CAUTION,
        "A second group is added",
        "For some crawlers the group for {crawlers} runs into the next one, and a rule inside it would change that. To "
        "keep one group, first end it with an empty “Disallow:” line.",
    ),
    "other-readings": Wording(
        CAUTION,
        "Other crawlers are affected",
        "Nothing changes as Google reads the file. {crawlers} will now read it differently.",
    ),
    "exceptions-kept": Wording(
        INFO,
        "Your exceptions stay",
        "The edit keeps {rules}, so the URLs that you opened there stay open.",
    ),
    "exceptions-removed": Wording(
        CAUTION,
        "Your exceptions go",
        "The edit removes or outweighs {rules}, so the URLs that you opened there are blocked too.",
    ),
    "exceptions": Wording(
        CAUTION,
        "There are exceptions",
        "Some URLs stay {verdict}, by {where} of the new file. One is {path}, for {crawler}.",
    ),
    "exceptions:unsure": Wording(
        CAUTION,
        "There may be exceptions",
        "Some URLs may stay {verdict}, by {where} of the new file, whose wildcards are too complex to check.",
    ),
    "own-blocks-kept": Wording(
        CAUTION,
        "Your earlier blocks stay",
        "The file is as it was before the block, when your own lines already kept {crawlers} from some or all of the "
        "site. To lift those too, allow these crawlers once more.",
    ),
    "own-blocks-removed": Wording(
        CAUTION, "Your own blocks go", "This removes the blocks that your file had for {crawlers} and not for others."
    ),
    "training-still-refused": Wording(
        CAUTION, "The file still says no", "The file still asks not to be used for AI training, on {where}."
    ),
    "tests-left:refused": Wording(CAUTION, "Some tests still fail", "{url} is left out. {reason}"),
    "tests-left:opposed": Wording(
        CAUTION, "Some tests still fail", "{url} is left out, since its edit would make another test fail."
    ),
    "tests-left:more": Wording(CAUTION, "Some tests still fail", "For the reasons of {tests}, fix each by itself."),
    "tests-left:limit": Wording(
        CAUTION,
        "Some tests still fail",
        "Tests that need a step of their own are tried {most} at a time, and there are more. Fix the rest next.",
    ),
    "folder-pages": Wording(
        CAUTION, "A folder’s own page opens too", "Google takes an Allow for index.html to allow {pages} too."
    ),
    "single-urls": Wording(
        CAUTION,
        "One URL at a time",
        "A rule that ends in $ covers that one URL. If you mean its whole folder, fix that test by itself.",
    ),
    "same-line": Wording(
        CAUTION, "Some repairs were left out", "Some of these repairs change the same line, so only the first was made."
    ),
    "leaves-search": Wording(
        CAUTION,
        "The site leaves search",
        "Search engines will read no page at all, and the site will lose its rankings.",
    ),
    "leaves-search:some": Wording(
        CAUTION,
        "The site leaves search",
        "All search engines but those left out will read no page at all, and the site will lose its rankings there.",
    ),
    "block-cost": Wording(CAUTION, "What this costs", "Blocking {crawlers} {cost}."),
    "left-out:blocked": Wording(
        CAUTION, "Left out, but blocked", "The file already blocks {crawlers}, and this edit does not change that."
    ),
    "left-out:shared-name": Wording(
        CAUTION,
        "Left out by name",
        "The rules for {crawlers} stay as they are, under their own names, so that {token} need not speak for them. "
        "Anthropic and Google are reported to put a crawler’s own name first. For other operators that is not known: "
        "to be sure, leave {token} out too.",
    ),
    "closed-site": Wording(
        CAUTION,
        "The site is closed",
        "Some removed rules are needless only because of {rule}. If that is to go, do not tidy yet.",
    ),
    "removed-mistakes": Wording(
        CAUTION,
        "Mistakes were removed",
        "Some removed rules never worked: {rules}. If they should, repair them before you tidy.",
    ),
    "cdn-lines": Wording(
        CAUTION,
        "Some lines are not yours",
        "Lines {places} are added by Cloudflare as the file is served. They were not edited: change them in "
        "Cloudflare’s settings, and leave them out of the file that you publish.",
    ),
    "cdn-lines:edited": Wording(
        CAUTION,
        "Some lines may be Cloudflare’s",
        "This changes lines between Cloudflare’s markers. If Cloudflare adds those as the file is served, it will put "
        "them back: change them in its settings.",
    ),
    "blocked-by-star": Wording(
        INFO,
        "Some are blocked already",
        "Your general rules (User-agent: *) already block {crawlers}. If you open the site later, block them again.",
    ),
    "shared-name": Wording(
        INFO,
        "A name for all AI training",
        "{token} is not a crawler. It is a proposed name for telling all AI companies at once whether they may train "
        "on your site. Your file now says {answer}.",
    ),
    "padded-rule": Wording(
        INFO,
        "The stars are meant",
        "Keep the stars in {rules}. Where an Allow and a Disallow both match a URL, the longer rule wins. "
        "The stars add the length that is needed, and match no more URLs.",
    ),
    "shared-rules": Wording(
        INFO,
        "Rules are shared",
        "A crawler with a group of its own ignores groups that do not name it, so the edit also names {crawlers} "
        "above the rules that must still hold.",
    ),
    "copied-rules": Wording(
        INFO,
        "Rules are repeated",
        "A crawler follows one group only, so the new group for {crawlers} repeats the {source} rules. Keep the two "
        "in step from now on.",
    ),
    "followers-kept": Wording(
        INFO,
        "Other crawlers keep their rules",
        "The edit would also have reached {crawlers}, so it names them with their old rules.",
    ),
}
