"""What a robots.txt may well mean to do, and its owner should still know."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from tester.engine.crawlers.names import KNOWN
from tester.engine.findings import NOTE, WARNING, Finding, make_finding
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.witnesses import EVERY_PATH
from tester.engine.phrases import listed, quoted
from tester.jobs.audit.evidence import HostFile, Served
from tester.jobs.audit.file_problems import is_editable
from tester.jobs.audit.hosts import engines_kept_from, how_served, parsed_rules
from tester.jobs.audit.problem_tests import format_tests
from tester.jobs.audit.problems import fingerprint

_ADS = "Google Ads cannot check your landing pages, so it may refuse your ads."
_COST_OF_SHUTTING_OUT = {
    KNOWN["googlebot-news"]: "Your articles stay out of Google News.",
    KNOWN["storebot-google"]: "Google cannot check your products, so they may drop out of Shopping.",
    KNOWN["adsbot-google"]: _ADS,
    KNOWN["adsbot-google-mobile"]: _ADS,
}
# A backup's name has few other words, unlike a page such as /backup-software/ or /dump-trucks/.
_QUALIFIER = r"(?:db|database|sql|mysql|site|www|wp|old|full|daily|files?|\d+)"
_BACKUP = re.compile(
    r"[^/]\.(?:sql|sqlite3?|dump|bak|backup|wpress)(?:\.(?:gz|bz2|xz|zip))?$"
    rf"|/[._]?(?:{_QUALIFIER}[-_]?){{0,3}}(?:backups?|dumps?)(?:[-_]?{_QUALIFIER}){{0,4}}(?:/|$|\.(?:zip|tar|tgz|gz|7z|rar))"
    r"|/(?:db|database|site|website|www|public_html|htdocs)[-_\d]*+\.(?:zip|tar|tgz|gz|7z|rar)",
    re.IGNORECASE,
)


def file_risks(host: HostFile) -> Iterator[Finding]:
    if how_served(host.source) is Served.FILE:
        for finding in (*_crawlers_shut_out(host), *_wrong_type(host), *_backups_named(host)):
            yield replace(finding, site=host.origin, rests_on=[host.origin])


def _crawlers_shut_out(host: HostFile) -> Iterator[Finding]:
    """A line that shuts out a main search engine too has a graver finding."""
    robots, told = parsed_rules(host), engines_kept_from(host, EVERY_PATH).values()
    rules = {it: robots.read_by(it).rules_for(it).decide(EVERY_PATH) for it in _COST_OF_SHUTTING_OUT}
    shut = {it: rule.line for it, rule in rules.items() if rule.verdict is Verdict.BLOCKED and rule.line not in told}
    for line in sorted(set(shut.values())):
        crawlers = [crawler for crawler in shut if shut[crawler] == line]
        tokens = tuple(crawler.token for crawler in crawlers)
        doubts = (crawler.doubt_about(robots.google.select(crawler).name) for crawler in crawlers)
        finding = make_finding(
            "crawler-shut-out",
            WARNING,
            [line],
            " ".join(filter(None, [f"The site as a whole is closed to {listed(tokens)}.", *doubts])),
            urls=[f"{host.origin}/"] if rules[crawlers[0]].matches("/") else [],
            crawlers=f"{listed(tokens)} {'are' if tokens[1:] else 'is'}",
            cost=" ".join(dict.fromkeys(_COST_OF_SHUTTING_OUT[crawler] for crawler in crawlers)),
        )
        yield replace(
            finding,
            tests=format_tests([(Verdict.ALLOWED, "/", tokens)]),
            is_editable=is_editable(host),
            fingerprints=[fingerprint(finding.code, token) for token in tokens],
        )


def _wrong_type(host: HostFile) -> Iterator[Finding]:
    assert host.source
    assert host.source.retrieval
    media_type = host.source.retrieval.content_type.partition(";")[0].strip().lower()
    if media_type not in ("", "text/plain") and parsed_rules(host).google.groups:
        message = f"The rules are served as {quoted(media_type)}, not as text/plain."
        finding = make_finding("file-content-type", NOTE, (), message)
        yield replace(finding, fingerprints=[fingerprint(finding.code)])


def _backups_named(host: HostFile) -> Iterator[Finding]:
    """A rule with a wildcard, such as /*.sql$, gives no address away."""
    patterns = {
        rule.line: path
        for group in parsed_rules(host).google.groups
        for rule in group.rules
        if rule.verdict is Verdict.BLOCKED and "*" not in (path := rule.pattern.rstrip("*$")) and _BACKUP.search(path)
    }
    if paths := list(dict.fromkeys(patterns.values())):
        message = f"Anyone can read robots.txt, and it points to {listed(list(map(quoted, paths)))}."
        finding = make_finding("rule-reveals-backup", NOTE, sorted(patterns), message)
        yield replace(finding, fingerprints=[fingerprint(finding.code, path) for path in paths])
