"""The findings about a whole site: its hosts, its home page and its sitemaps."""

from tester.engine.findings.kind import FindingKind, Fixer

_HOSTS = "The site’s addresses"
_SERVING = "How robots.txt is served"
_RULES = "What the rules give away or shut out"
_HOME = "The home page"
_SITEMAPS = "Sitemaps"

_NOT_KNOWN = "What crawlers may fetch there is not known, so this audit cannot vouch for it."
_ALL_OPEN = "Whatever the file was meant to keep crawlers from is open to them."
_SERVE_ONE_FILE = (
    "Unless the difference is meant, serve the same file on both, or redirect {wrong}/robots.txt to {right}/robots.txt."
)
_HOME_UNREAD = "The files that it loads were not checked. If crawlers get the same answer, it drops out of search."
_PAGES_BLOCKED = "{pages} in the sitemap {are} blocked"
_PAGES_DROP_OUT = (
    "The sitemap asks search engines to list these pages, but they may not read them. The pages drop out of the "
    "results, or show with no description."
)

KINDS = (
    FindingKind(
        "not-an-address",
        _HOSTS,
        "Not a site’s address",
        "Nothing was checked for this entry.",
        "Correct it in the list.",
    ),
    FindingKind(
        "host-not-asked",
        _HOSTS,
        "{host} was not contacted",
        _NOT_KNOWN,
        "Check the address. A site on a private network can be audited from the command line.",
    ),
    FindingKind(
        "site-left-out", _HOSTS, "{host} was left out", _NOT_KNOWN, "Audit this site alone, or in a shorter list."
    ),
    FindingKind(
        "address-silent",
        _HOSTS,
        "Nothing answers at {host}",
        "People and links that use the other address do not reach the site.",
        "If anyone uses that address, have your host redirect it to the site.",
        Fixer.HOST,
    ),
    FindingKind(
        "hosts-differ:shut",
        _HOSTS,
        "{host} shuts out {engines}",
        "Search engines read no page at that address, and so never see its redirects either. Pages that are listed or "
        "linked there lose their rankings instead of passing them on.",
        _SERVE_ONE_FILE,
        Fixer.HOST,
    ),
    FindingKind(
        "hosts-differ",
        _HOSTS,
        "{host} has other rules than {main}",
        "Each address obeys only its own robots.txt, so what you block or open on one does not hold on the other.",
        _SERVE_ONE_FILE,
        Fixer.HOST,
    ),
    FindingKind(
        "file-unreachable",
        _SERVING,
        "robots.txt could not be read",
        "Google stops crawling that site for a time, so new and changed pages go unnoticed.",
        "{steps}",
        Fixer.HOST,
    ),
    FindingKind(
        "file-unreachable:needed",
        _SERVING,
        "robots.txt could not be read",
        "Crawlers cannot fetch what the site has there: {what}.",
        "{steps}",
        Fixer.HOST,
    ),
    FindingKind("file-not-readable", _SERVING, "This is not a readable robots.txt", _ALL_OPEN, "{steps}", Fixer.HOST),
    FindingKind("file-not-served", _SERVING, "The file is not being served", _ALL_OPEN, "{steps}", Fixer.HOST),
    FindingKind("file-refused", _SERVING, "robots.txt was refused to us", _NOT_KNOWN, "{steps}", Fixer.HOST),
    FindingKind("file-challenged", _SERVING, "A firewall hid robots.txt", _NOT_KNOWN, "{steps}", Fixer.HOST),
    FindingKind(
        "file-content-type",
        _SERVING,
        "robots.txt is not served as plain text",
        "Google reads it all the same. The standard asks for text/plain, and a stricter crawler may ignore the file.",
        "Have the server send it with Content-Type: text/plain.",
        Fixer.HOST,
    ),
    FindingKind(
        "crawler-shut-out",
        _RULES,
        "{crawlers} shut out",
        "{cost}",
        "Nothing, if that is meant. Otherwise remove the rule, or take the name out of its group.",
    ),
    FindingKind(
        "rule-reveals-backup",
        _RULES,
        "A rule points to a backup or a database copy",
        "A rule protects nothing, and people who look for such files read robots.txt first.",
        "Move the backup off the web server, or put it behind a password. Then remove the rule.",
        Fixer.HOST,
    ),
    FindingKind(
        "home-page-noindex",
        _HOME,
        "The home page asks not to be listed",
        "Google drops the page from its results. This setting often covers every page of a site.",
        "Remove the noindex. In a site builder, look for a switch that hides the site from search engines.",
        Fixer.OWNER,
    ),
    FindingKind(
        "home-page-blocked",
        _HOME,
        "The home page is blocked",
        "It shows in search with no description, and crawlers cannot follow its links into the site.",
        "Remove the rule, or add a longer Allow for the home page.",
    ),
    FindingKind(
        "home-page-unreadable",
        _HOME,
        "The home page could not be read",
        _HOME_UNREAD,
        "Open the address in your browser. If it fails there too, tell your host or developer today.",
        Fixer.HOST,
    ),
    FindingKind(
        "home-page-unreadable:firewall",
        _HOME,
        "The home page could not be read",
        _HOME_UNREAD,
        "A firewall may turn away only visitors like us. Search Console’s URL inspection shows what Google gets.",
        Fixer.HOST,
    ),
    FindingKind(
        "home-page-unreadable:holding",
        _HOME,
        "A holding page stands in for the home page",
        "Search engines may list it in place of your real home page, which we could not check.",
        "Run the audit again when the site is open. During maintenance, have the server answer with status 503.",
        Fixer.DEVELOPER,
    ),
    FindingKind(
        "home-page-unreadable:cookie",
        _HOME,
        "The home page redirects for ever without a cookie",
        "A browser sends the cookie back, so the page may well work for you. Crawlers keep no cookies, and never "
        "reach it.",
        "Have the page served to visitors who do not send {cookies}. If it loops in a browser too, two redirect "
        "rules undo each other.",
        Fixer.DEVELOPER,
    ),
    FindingKind(
        "soft-404:home",
        _HOME,
        "The home page looks like a missing page",
        "Google calls this a soft 404, and leaves the page out of search.",
        "Open it in a private window. If its content does not show, check which page is set as the front page.",
        Fixer.OWNER,
    ),
    FindingKind(
        "home-page-moved",
        _HOME,
        "The home page leads to {host}",
        "We checked that page, but not that site’s sitemaps or the rest of its robots.txt.",
        "If the site lives there, audit that address too.",
    ),
    FindingKind(
        "resource-blocked:add-ons",
        _HOME,
        "{add_ons} blocked",
        "Other companies’ add-ons are often closed to crawlers, and the page is indexed without them.",
        "Nothing, unless the page needs one of them to show its content.",
    ),
    FindingKind(
        "pictures-blocked",
        _HOME,
        "Other pictures in {folder} are blocked",
        "Pictures of other pages that are kept there, such as product photos, stay out of image search.",
        "If they should be found, allow the pictures of the whole folder.",
    ),
    FindingKind(
        "sitemap-picture-blocked",
        _SITEMAPS,
        "{pictures} in the sitemap {are} blocked, in {folder}",
        "A blocked picture, such as a product photo, stays out of image search.",
        "If such pictures should be found, allow them. If not, take them out of the sitemap.",
    ),
    FindingKind(
        "link-blocked",
        _HOME,
        "{pages} that the home page links to {are} blocked",
        "Search engines do not read them, which is usual for a basket, a login or a search.",
        "Nothing, unless one of them should be found in search.",
    ),
    FindingKind(
        "link-blocked:accident",
        _HOME,
        "A rule catches a linked page by accident",
        "Search engines may not read the page, so it drops out of the results or shows with no description.",
        "End the rule with / if it is meant for a folder, or with $ if it is meant for one URL.",
    ),
    FindingKind(
        "sitemap-url-blocked",
        _SITEMAPS,
        _PAGES_BLOCKED,
        _PAGES_DROP_OUT,
        "If these pages should be found, remove or narrow the rule. If not, take them out of the sitemap.",
    ),
    FindingKind(
        "sitemap-url-blocked:accident",
        _SITEMAPS,
        _PAGES_BLOCKED,
        _PAGES_DROP_OUT,
        "End the rule with / if it is meant for a folder, or with $ if it is meant for one URL.",
    ),
    FindingKind(
        "sitemap-url-blocked:partly-accident",
        _SITEMAPS,
        _PAGES_BLOCKED,
        _PAGES_DROP_OUT,
        "End the rule with / for a folder, or with $ for one URL. If the other pages should be found, remove or "
        "narrow the rule. If not, take them out of the sitemap.",
    ),
    FindingKind(
        "sitemap-url-blocked:other-host",
        _SITEMAPS,
        _PAGES_BLOCKED,
        _PAGES_DROP_OUT,
        "If the sitemap names {host} by mistake, correct it and leave the rule. If these pages should be found, "
        "remove or narrow the rule. If not, take them out of the sitemap.",
        Fixer.SITEMAP,
    ),
    FindingKind(
        "page-hidden",
        _SITEMAPS,
        "{pages} in the sitemap {are} hidden on purpose",
        "Google may still list a blocked page’s address, with no description, and anyone can open it.",
        "Nothing, if that will do. To keep a page out of search for sure, give it a password, or unblock it and mark "
        "it noindex.",
    ),
    FindingKind(
        "hidden-page-open",
        _RULES,
        "{pages} that you chose to hide {are} open",
        "Search engines may now read and list what you wanted to keep from them.",
        "Block it again in the editor, unless you meant to open it.",
    ),
    FindingKind(
        "sitemap-unreadable",
        _SITEMAPS,
        "{sitemaps} cannot be read",
        "Search engines miss the pages that only this sitemap lists, or find them late.",
        "Have the sitemap served at this address again. If it has moved or gone, {removal}.",
        Fixer.SITEMAP,
    ),
    FindingKind(
        "sitemap-unreadable:firewall",
        _SITEMAPS,
        "{sitemaps} cannot be read",
        "If crawlers are turned away as we were, they miss the pages that only this sitemap lists.",
        "Look in Search Console’s Sitemaps report. If Google cannot fetch it either, have your host let it through.",
        Fixer.HOST,
    ),
    FindingKind(
        "sitemap-unreadable:content",
        _SITEMAPS,
        "{sitemaps} cannot be read",
        "Search engines miss the pages that only this sitemap lists, or find them late.",
        "The server sends the file, but what is in it is wrong. Have that corrected in the plugin or program that "
        "writes it.",
        Fixer.SITEMAP,
    ),
    FindingKind(
        "sitemap-unreadable:pages",
        _SITEMAPS,
        "A list of sitemaps lists pages instead",
        "A sitemap index may list only sitemaps, so search engines take none of these as pages.",
        "List pages in a <urlset>, each in a <url>. Keep <sitemapindex> and <sitemap> for lists of sitemaps.",
        Fixer.SITEMAP,
    ),
    FindingKind(
        "sitemap-url-elsewhere",
        _SITEMAPS,
        "The sitemap lists URLs on {host}",
        "Search Console rejects URLs of another site, unless that one is verified too. They do nothing for this site, "
        "and a preview copy may get listed.",
        "Set {main} as the site’s address in whatever writes the sitemap, and have it made again.",
        Fixer.SITEMAP,
    ),
    FindingKind(
        "sitemap-url-elsewhere:http",
        _SITEMAPS,
        "The sitemap lists http URLs",
        "To a search engine those are other pages than the https ones, so they do not count as indexed.",
        "Set {main} as the site’s address in whatever writes the sitemap, and have it made again.",
        Fixer.SITEMAP,
    ),
    FindingKind(
        "sitemap-url-elsewhere:twin",
        _SITEMAPS,
        "The sitemap lists URLs on {host}",
        "To a search engine those are other pages than the site’s own, so they do not count as indexed.",
        "Set {main} as the site’s address in whatever writes the sitemap, and have it made again.",
        Fixer.SITEMAP,
    ),
    FindingKind(
        "sitemap-namespace",
        _SITEMAPS,
        "A sitemap has {fault} namespace",
        "Search Console reports this as an incorrect namespace, and may not use the sitemap.",
        'Give its first tag exactly xmlns="{namespace}". That is a name, so it keeps http on an https site.',
        Fixer.SITEMAP,
    ),
    FindingKind(
        "sitemap-too-long",
        _SITEMAPS,
        "A sitemap has over {most:,} entries",
        "That is past the limit for one file, so search engines may reject it.",
        "Split it into smaller sitemaps, and list those in a sitemap index.",
        Fixer.SITEMAP,
    ),
    FindingKind(
        "sitemap-empty",
        _SITEMAPS,
        "The sitemap lists no pages",
        "Search engines learn of your pages only through links, so they find new ones late.",
        "Have the plugin or program that writes the sitemap make it again.",
        Fixer.SITEMAP,
    ),
    FindingKind(
        "sitemap-url-invalid",
        _SITEMAPS,
        "A sitemap has entries that are not full URLs",
        "Search engines may skip such an entry, and so miss its page.",
        "Write every address in full, starting with {origin}/.",
        Fixer.SITEMAP,
    ),
    FindingKind(
        "sitemap-nested-index",
        _SITEMAPS,
        "A sitemap index lists another index",
        "Google rejects an index inside an index, so it may never read the sitemaps below that one.",
        "List those sitemaps in the top index itself, or give the inner index a Sitemap line of its own.",
        Fixer.SITEMAP,
    ),
)
