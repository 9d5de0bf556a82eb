"""The findings about a robots.txt file. The gravest kinds come first."""

from tester.engine.findings.kind import FindingKind

SKIPPED = "Lines that crawlers skip"
LENIENT = "Lines that only some crawlers accept"
RECORDS = "Sitemaps and other lines"
BYTES = "The file and its characters"
GROUPS = "Groups"
PATHS = "Paths"
CONSEQUENCES = "What the rules do"
PREFERENCES = "AI preference lines"
TOPICS = (CONSEQUENCES, GROUPS, PATHS, SKIPPED, LENIENT, BYTES, RECORDS, PREFERENCES)

_FORGIVEN = (
    "Google forgives this slip, and Common Crawl mostly does. Yandex skips the line, and so does any crawler that "
    "follows the standard strictly. What the others do is not known."
)

KINDS = (
    FindingKind(
        "blocks-whole-site",
        CONSEQUENCES,
        "The whole site is blocked",
        "A blocked search engine reads no page at all. Over time pages lose their descriptions and their rankings.",
        "If this is a live site, remove the rule or narrow it to the folders that should stay closed.",
    ),
    FindingKind(
        "html-body",
        BYTES,
        "This is a web page, not a robots.txt file",
        "Google uses any line that happens to be a valid rule and skips the rest. With no rules, all is allowed.",
        "Put a plain text file at /robots.txt. If you have no rules, have that address answer “not found” (404).",
    ),
    FindingKind(
        "not-utf8",
        BYTES,
        "The file is not saved as UTF-8",
        "Google finds no rules at all in a UTF-16 file. In other encodings, a rule with an accented letter misses the "
        "URLs that it is meant for.",
        "In your text editor’s Save As, choose the encoding “UTF-8”, not “UTF-8 with BOM”.",
    ),
    FindingKind(
        "too-large",
        BYTES,
        "The file is larger than 500 KiB",
        "Google ignores everything after 512,000 bytes. Others may stop there too, and Yandex ignores the whole file.",
        "Replace long lists of URLs with a few folder or wildcard rules, and put the important groups first.",
    ),
    FindingKind(
        "merge-conflict",
        BYTES,
        "A Git conflict was left in the file",
        "Crawlers skip the markers and obey the lines of both versions, including any that were meant to go.",
        "Keep the version that you want. Delete the other, and the lines of <<<<<<<, ======= and >>>>>>>.",
    ),
    FindingKind(
        "template-left-in",
        BYTES,
        "Template code was published as it is",
        "Crawlers run no code. They skip these lines or take them literally, so the rules and addresses that the "
        "template should have written are missing.",
        "Have your site builder process this file, or write the finished lines by hand.",
    ),
    FindingKind(
        "comment-cuts-rule",
        PATHS,
        "A # cuts a rule short",
        "Everything from # on is a comment, so the rule covers far more, or less, than it seems to. Crawlers never "
        "send the part of a URL after #.",
        "Remove the rule if it is about the part after #. For a # in a name write %23. Put a space before a comment.",
    ),
    FindingKind(
        "joined-groups",
        GROUPS,
        "Two groups are read as one",
        "A blank line does not separate two groups: for Google and in the standard, only an Allow or Disallow line "
        "does. Crawlers that read it so give all these names the same rules.",
        "End the first group with an empty “Disallow:” line, or an empty “Allow:” if its crawler has another group.",
    ),
    FindingKind(
        "several-records",
        BYTES,
        "Several lines have run into one",
        "Crawlers read one instruction on each line. They take the rest as part of the first, so those rules are lost.",
        "Put each instruction on a line of its own. Check whether a formatter or minifier joins the lines.",
    ),
    FindingKind(
        "rule-outside-group",
        SKIPPED,
        "Rules before any User-agent line",
        "A rule with no User-agent line above it applies to no crawler.",
        "Put a line such as “User-agent: *” above these rules.",
    ),
    FindingKind(
        "invisible-character",
        BYTES,
        "An invisible character",
        "Crawlers trim only ordinary spaces and tabs. Anything else becomes part of the name or the path.",
        "Delete the line and type it again in a plain text editor.",
    ),
    FindingKind(
        "lookalike-character",
        BYTES,
        "A character only looks like the right one",
        "Crawlers compare characters exactly. To them a typographic dash, a wide colon or a Cyrillic letter makes "
        "another word.",
        "Type the line again in a plain text editor.",
    ),
    FindingKind(
        "star-rules-lost",
        GROUPS,
        "A crawler ignores your general rules",
        "A crawler follows one group only. Once a group names it, nothing under “User-agent: *” applies to it.",
        "Decide whether that crawler may fetch those URLs. If not, repeat the Disallow lines that it should obey under "
        "its name.",
    ),
    FindingKind(
        "route-placeholder",
        PATHS,
        "A placeholder stands in a path",
        "robots.txt has no placeholders such as :id or [slug]. The rule misses the real URLs.",
        "Write * in its place.",
    ),
    FindingKind(
        "path-never-matches",
        PATHS,
        "A rule that matches no URL",
        "A rule is compared with the part of a URL after the domain, which starts with / and has no spaces. So Google "
        "finds no URL that fits this rule. Common Crawl does forgive a space.",
        "Start the path with / and leave out the domain. Write a space as %20, and give each path its own line.",
    ),
    FindingKind(
        "unknown-field",
        SKIPPED,
        "An instruction that crawlers do not know",
        "Crawlers skip a line if they do not know the word before its colon. Only Common Crawl is known to guess at a "
        "few more slips.",
        "Correct the name, or turn the line into a comment with #.",
    ),
    FindingKind(
        "noindex-rule",
        SKIPPED,
        "Noindex does not work in robots.txt",
        "Google stopped reading Noindex and Nofollow lines in September 2019. What other crawlers do is not known.",
        "Put a noindex robots meta tag or X-Robots-Tag header on the pages, and leave them open to crawling.",
    ),
    FindingKind(
        "blocks-assets",
        CONSEQUENCES,
        "Styles or scripts are blocked",
        "Search engines draw a page as a browser does. Without styles and scripts, a page may look broken or empty.",
        "If pages load files from there, remove the rule or add a longer Allow for those files.",
    ),
    FindingKind(
        "blocks-images",
        CONSEQUENCES,
        "Images are blocked",
        "Google leaves blocked images out of image search and of previews. With a blocked favicon, your search results "
        "get a blank icon.",
        "Remove the rule, or add a longer Allow for the favicon and for the images that should be found.",
    ),
    FindingKind(
        "sitemap-not-public",
        RECORDS,
        "The sitemap is at a private address",
        "Crawlers cannot reach localhost or a private network, so they never read this sitemap.",
        "Write your site’s public address. If a tool builds the file, set the site’s URL in that tool.",
    ),
    FindingKind(
        "sitemap-on-other-host",
        RECORDS,
        "The sitemap is on another site",
        "A staging or preview address may have been left in. Crawlers would then read that site’s sitemap.",
        "Write your own site’s address, unless you keep the sitemap there on purpose.",
    ),
    FindingKind(
        "file-empty",
        RECORDS,
        "The file is empty",
        "Crawlers may fetch everything, and learn of no sitemap. A failed build or upload often leaves an empty file.",
        "Check that this is the right file. To allow everything on purpose, write “User-agent: *” and “Disallow:”.",
    ),
    FindingKind(
        "sitemap-blocked",
        CONSEQUENCES,
        "The sitemap is blocked",
        "A search engine that may not fetch the sitemap cannot read the URLs in it.",
        "Add an Allow for the sitemap’s path, or move the sitemap.",
    ),
    FindingKind(
        "rule-never-decides",
        CONSEQUENCES,
        "A rule is always overruled",
        "The longest matching rule wins, and Allow wins a tie. Another line beats this one on every URL it matches.",
        "Remove the line. If it should win, make it longer than the other line, or remove that one.",
    ),
    FindingKind(
        "cdn-blocks-search",
        CONSEQUENCES,
        "A search engine is shut out in Cloudflare’s lines",
        "Cloudflare’s list of AI crawlers has search engines on it. They read no page, so the site fades from their "
        "results.",
        "If you want to be found there, turn off the feature that adds these lines in Cloudflare’s settings, and block "
        "AI crawlers in your own file. If the lines are in your own file, delete that group.",
    ),
    FindingKind(
        "rule-never-decides:cdn",
        CONSEQUENCES,
        "Cloudflare’s lines cancel your rule",
        "Crawlers merge the added group with yours, and Allow wins a tie. So what you meant to block is open.",
        "Keep your line. Turn off the feature that adds these lines in Cloudflare’s settings, and delete them if they "
        "are in your own file. Until then, a * at the end of your rule makes it win for Google.",
    ),
    FindingKind(
        "rule-decides-for-some",
        CONSEQUENCES,
        "A rule works only for some crawlers",
        "Crawlers differ on which of two rules wins. Google counts * and $ in a rule’s length, and Yandex does not.",
        "Remove the line that you do not mean, or make the one that should win longer without counting * and $.",
    ),
    FindingKind(
        "regex-syntax",
        PATHS,
        "A rule uses a pattern that robots.txt does not have",
        "This looks like a regular expression, but only * and a final $ are special. Brackets, dots, ^, | and "
        "backslashes stand for themselves.",
        "Use * for any text, and write one rule for each alternative.",
    ),
    FindingKind(
        "line-too-long",
        SKIPPED,
        "A line is too long",
        "Google reads the first 16,663 bytes of a line and drops the rest.",
        "Shorten the rule. It covers every URL that starts with it, so the start of a path is enough.",
    ),
    FindingKind(
        "missing-colon",
        LENIENT,
        "A colon is missing",
        _FORGIVEN,
        "Put a colon right after the line’s first word, as in “Disallow: /cart/”.",
    ),
    FindingKind(
        "misspelt-field",
        LENIENT,
        "A misspelt instruction",
        _FORGIVEN,
        "Correct the spelling of the word before the colon.",
    ),
    FindingKind(
        "agent-name-cut",
        GROUPS,
        "Only part of a crawler’s name is read",
        "Google reads a name up to the first character that is not a letter, _ or -. Yandex compares all of it.",
        "Give each crawler its own User-agent line, with its bare name: no version, list or wildcard.",
    ),
    FindingKind(
        "agent-name-unknown",
        GROUPS,
        "A retired or nearly right crawler name",
        "A group applies only to a crawler that answers to exactly that name, in any letter case.",
        "Add a User-agent line with the current name.",
    ),
    FindingKind(
        "unreadable-line",
        SKIPPED,
        "A line that crawlers cannot read",
        "Crawlers skip a line that is not an instruction, a colon and a value.",
        "Write it like “Disallow: /cart/”, or start it with # to make it a comment.",
    ),
    FindingKind(
        "rule-in-html-comment",
        SKIPPED,
        "An HTML comment does not turn rules off",
        "Crawlers skip the lines with <!-- and -->, and obey the rules between them.",
        "To turn a rule off, start its line with #. Remove the <!-- and --> lines.",
    ),
    FindingKind(
        "sitemap-not-absolute",
        RECORDS,
        "A Sitemap line without a full URL",
        "Google needs the sitemap’s full URL, with https:// and the domain.",
        "Write the whole address, such as https://example.com/sitemap.xml.",
    ),
    FindingKind(
        "dollar-inside",
        PATHS,
        "A $ inside a rule",
        "$ marks the end of the URL only as a rule’s last character. Anywhere else Google takes it as a dollar sign.",
        "If the URL should end there, end the rule with the $.",
    ),
    FindingKind(
        "unescaped-character",
        PATHS,
        "A rule has a character that some crawlers may not read",
        "In a URL, a character such as é is sent as a % code. Google converts it for you, but recommends writing the "
        "code. Yandex is reported to ignore the whole rule, and Bing may.",
        "Write the character as a URL has it, such as %C3%A9 for é. That changes nothing for Google.",
    ),
    FindingKind(
        "lower-case-escape",
        PATHS,
        "A % code in small letters",
        "Google and Bing read %3c as %3C. Yandex is reported to ignore the whole rule.",
        "Write the letters of each % code as capitals. That changes nothing for Google or Bing.",
    ),
    FindingKind(
        "needless-escape",
        PATHS,
        "A needless % code",
        "Google compares a code such as %7E as it is written, so it misses the URL with the plain character. The "
        "standard and Common Crawl treat the two as equal.",
        "Write the plain character. If links use both spellings, keep a rule for each.",
    ),
    FindingKind(
        "parameter-rule-gap",
        PATHS,
        "A parameter is blocked only where it comes first",
        "A rule with “?name=” misses the same parameter after “&”.",
        "If another parameter can come before it in a URL, add the same rule with & in place of ?.",
    ),
    FindingKind(
        "ai-signal-conflict",
        PREFERENCES,
        "AI preferences contradict each other",
        "A crawler may read either line, so you cannot tell which wish it will take as yours.",
        "Decide what you mean, and make every line say that.",
    ),
    FindingKind(
        "ai-signal-invalid",
        PREFERENCES,
        "An AI preference cannot be read",
        "Such a line takes only certain words. Any other states nothing, as if you had left it out.",
        "Under a User-agent line, write “Content-Signal: ai-train=no” or “Content-Usage: train-ai=n”. "
        "License takes a full URL.",
    ),
    FindingKind(
        "ai-training-not-blocked",
        PREFERENCES,
        "AI training is refused in words only",
        "A preference line blocks nothing, and no crawler is known to have promised to follow one.",
        "To keep these crawlers out, also give them a group with “Disallow: /”.",
    ),
    FindingKind(
        "byte-order-mark",
        BYTES,
        "A byte order mark",
        "Some editors put this invisible mark at the start of a file. Google skips it, but a crawler that does not may "
        "fail to read the first line.",
        "In your text editor’s Save As, choose the encoding “UTF-8”, not “UTF-8 with BOM”.",
    ),
    FindingKind(
        "cdn-added-rules",
        CONSEQUENCES,
        "Cloudflare has added rules",
        "Crawlers merge these groups with yours. Where an added Allow ties with a Disallow of yours, Allow wins.",
        "To remove them, turn that feature off in Cloudflare. Editing your own file will not do it.",
    ),
    FindingKind(
        "crawl-delay",
        RECORDS,
        "Crawl-delay",
        "Bing, Anthropic, Common Crawl, Ahrefs and Majestic honour it. Google, Yandex, Apple and Amazon ignore it.",
        "Keep it only if crawling strains the server. Give it in seconds; Bing takes 1 to 20.",
    ),
    FindingKind(
        "repeated-group",
        GROUPS,
        "One crawler has several groups",
        "Google and the standard merge them. Yandex’s checker reports a second * group as an error.",
        "Keep each crawler’s rules together, so that a reader sees them all.",
    ),
    FindingKind(
        "unsupported-field",
        RECORDS,
        "An instruction outside the standard",
        "Google reads only User-agent, Allow, Disallow and Sitemap. These lines block and open nothing.",
        "Nothing needs to change, as long as you do not count on every crawler to read them.",
    ),
    FindingKind(
        "check-incomplete",
        CONSEQUENCES,
        "Some checks did not finish",
        "What we say is allowed or blocked is exact all the same, but the file may have problems that are not listed.",
        "Check a smaller part of the file at a time.",
    ),
)
CODES = tuple(dict.fromkeys(kind.code for kind in KINDS))
