"""The findings about a file and the traffic that it governs."""

from tester.engine.findings.kind import FindingKind

_TRAFFIC = "Real traffic"

KINDS = (
    FindingKind(
        "visited-page-blocked",
        _TRAFFIC,
        "A rule blocks {pages} with visitors from search",
        "A search engine cannot read a blocked page. It shows it with no description, and usually lower or not at all.",
        "If people should go on finding these pages, remove or narrow the rule.",
    ),
    FindingKind(
        "robots-txt-not-served",
        _TRAFFIC,
        "Crawlers mostly got an error for /robots.txt",
        "A crawler that gets a server error or “too many requests” (429) there may stop crawling the whole site.",
        "Ask your host why /robots.txt fails, and have it left out of any rate limit or firewall rule.",
    ),
    FindingKind(
        "robots-txt-not-served:absent",
        _TRAFFIC,
        "Crawlers did not get your robots.txt",
        "To a crawler, that answer means that there are no rules, so it may fetch everything.",
        "If the file is newer than these logs, nothing is wrong. If not, ask your host why crawlers do not get it.",
    ),
    FindingKind(
        "rule-ignored",
        _TRAFFIC,
        "{crawler} fetched URLs that the file blocks",
        "This holds if the file has not changed since that date, and if the logs are of this one site.",
        "Check both. Then tell {operator}, or refuse the crawler at your server or CDN: robots.txt only asks.",
    ),
    FindingKind(
        "crawl-trap",
        _TRAFFIC,
        "{trap}: {share} of crawler requests",
        "{why}",
        "Add these rules under User-agent: *, and to each crawler that has rules of its own. The editor does both.",
    ),
    FindingKind(
        "busy-crawlers",
        _TRAFFIC,
        "Blocking {crawlers} would save {share} of crawler requests",
        "{why}",
        "This is your choice. To shut them out, give them a group with Disallow: /. The editor writes it, and can undo "
        "it.",
    ),
    FindingKind(
        "bots-may-not-obey",
        _TRAFFIC,
        "Bots that may not obey robots.txt: {share} of crawler requests",
        "We know of no promise that they follow robots.txt, so a rule may not stop them, and no saving here counts "
        "them.",
        "Leave out any that you need, such as a search engine, your site’s own software, or a payment or uptime "
        "service. For the others, ask your host or CDN: “Please refuse or slow down requests whose user agent contains "
        "these names, but let them read /robots.txt.”",
    ),
    FindingKind(
        "crawl-trap-with-pages",
        _TRAFFIC,
        "{trap}: {share} of crawler requests, among pages that you need",
        "{why}",
        "Have your site stop linking to the endless URLs. Or allow each page that should stay in search, and block the "
        "rest: the editor, opened from this report, warns you if a rule closes one of them.",
    ),
)
