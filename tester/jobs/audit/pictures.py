"""The pictures that the home page does not show: those that a sitemap lists, and those that the audit never saw."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from tester.engine.assets import PHOTO_TYPES, SHOP_PICTURES, other_pictures, picture_folder
from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import ANY_OTHER, Crawler
from tester.engine.crawlers.names import GOOGLEBOT, IMAGE_SEARCH, KNOWN, name_crawlers
from tester.engine.editing.resources import blocked_by_rule
from tester.engine.findings import NOTE, WARNING, Finding, make_finding
from tester.engine.matching.patterns import Rule, Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.witnesses import whole_site_block
from tester.engine.phrases import counted, listed, quoted, shortened
from tester.engine.urls import normalise
from tester.jobs.audit.evidence import HostFile, Site, Sitemaps
from tester.jobs.audit.file_problems import is_editable
from tester.jobs.audit.home_problems import HOME
from tester.jobs.audit.hosts import parsed_rules
from tester.jobs.audit.listed_urls import ListedUrls
from tester.jobs.audit.problem_tests import format_resource_tests
from tester.jobs.audit.problems import fingerprint
from tester.jobs.audit.sitemap_problems import with_indexes

PICTURES_BLOCKED = "pictures-blocked"
LISTED_PICTURES_BLOCKED = "sitemap-picture-blocked"
PICTURE_CODES = (PICTURES_BLOCKED, LISTED_PICTURES_BLOCKED)
IMAGE_CRAWLERS = {IMAGE_SEARCH: GOOGLEBOT, KNOWN["bingbot"]: KNOWN["bingbot"]}
"""With the crawler that fetches pages for the same engine. Bing has only one."""


def is_shut_out(robots: RobotsFile, crawler: Crawler, budget: Budget) -> bool:
    return bool(whole_site_block(robots.read_by(crawler).rules_for(crawler), budget))


def blocked_pictures(robots: RobotsFile, paths: Sequence[str], budget: Budget) -> dict[str, dict[Crawler, Rule]]:
    """Return the rule that keeps each crawler from each path. An engine that gets no page has a graver problem."""
    blocked: dict[str, dict[Crawler, Rule]] = {}
    for crawler, page_crawler in IMAGE_CRAWLERS.items():
        if paths and not is_shut_out(robots, page_crawler, budget):
            for (rule, _), own in blocked_by_rule(robots, [crawler], paths, budget).items():
                for path in own:
                    blocked.setdefault(path, {})[crawler] = rule
    return blocked


def newly_fetched(old: RobotsFile, new: RobotsFile, paths: Sequence[str], budget: Budget) -> set[str]:
    """Return the pictures that an edit opens to some image crawler."""
    before, after = (blocked_pictures(robots, paths, budget) for robots in (old, new))
    return {path for path, rules in before.items() if rules.keys() - after.get(path, {}).keys()}


def exposed_pictures(old: RobotsFile, new: RobotsFile, budget: Budget) -> set[str]:
    """Make up pictures that the general rules hide, and return those that an edit opens to a crawler with its own."""
    blocks = (rule for rule in new.google.rules_for(ANY_OTHER).rules if rule.verdict is Verdict.BLOCKED)
    starts = {rule.pieces[0] for rule in blocks if rule.pieces[0].startswith("/")}
    paths = [f"{start}any-picture{it}" for start in starts for it in PHOTO_TYPES]
    return newly_fetched(old, new, paths, budget).intersection(blocked_pictures(new, paths, budget))


def by_folder(paths: Iterable[str]) -> dict[str, list[str]]:
    folders: dict[str, list[str]] = {}
    for path in paths:
        folders.setdefault(picture_folder(path), []).append(path)
    return folders


def in_closed_folders(robots: RobotsFile, paths: Iterable[str], budget: Budget) -> list[str]:
    """Return the pictures beside which another would be blocked, whether or not they are themselves."""
    others = {path: other_pictures(path) for path in paths}
    blocked = blocked_pictures(robots, list({it for own in others.values() for it in own}), budget)
    return [path for path, own in others.items() if any(it in blocked for it in own)]


def folder_fingerprint(folder: str) -> str:
    return fingerprint(PICTURES_BLOCKED, folder)


def picture_problems(site: Site, listed_urls: ListedUrls, host: HostFile, budget: Budget) -> Iterator[Finding]:
    """Yield one problem for each folder. Pictures that a sitemap lists tell it best."""
    found = _half_open_folders(site, host, budget)
    if site.sitemaps:
        pictures = listed_urls.pictures.get(host.origin, {})
        wanted = {path: sitemap for path, sitemap in pictures.items() if path not in site.hidden}
        found |= _listed_pictures(site.sitemaps, wanted, host, budget)
    for folder, finding in found.items():
        yield replace(
            finding, site=host.origin, is_editable=is_editable(host), fingerprints=[folder_fingerprint(folder)]
        )


def _half_open_folders(site: Site, host: HostFile, budget: Budget) -> dict[str, Finding]:
    robots, found = parsed_rules(host), {}
    targets = map(normalise, site.home.resources.needed if site.home and site.home.resources else ())
    paths = in_closed_folders(robots, (it.path for it in targets if it.origin == host.origin), budget)
    blocked = blocked_pictures(robots, paths, budget)
    for folder, own in by_folder(path for path in paths if path not in blocked).items():
        # A shop's product photos are sure to be there. Any other folder may hold nothing that should be found.
        severity = WARNING if folder == SHOP_PICTURES else NOTE
        message = f"robots.txt opens {listed(list(map(shortened, own)), 2)}, but not every picture in that folder."
        urls = [host.origin + path for path in own]
        finding = make_finding(PICTURES_BLOCKED, severity, (), message, urls=urls, folder=folder)
        found[folder] = replace(finding, rests_on=[host.origin, HOME])
    return found


def _listed_pictures(
    sitemaps: Sitemaps, sitemap_of: dict[str, str], host: HostFile, budget: Budget
) -> dict[str, Finding]:
    blocked, found = blocked_pictures(parsed_rules(host), list(sitemap_of), budget), {}
    for folder, own in by_folder(blocked).items():
        kept_out = dict.fromkeys((it, rule.text) for path in own for it, rule in blocked[path].items())
        whom_by_rule = {rule: [it.token for it, its_rule in kept_out if its_rule == rule] for _, rule in kept_out}
        causes = [f"{quoted(rule)} for {name_crawlers(whom)}" for rule, whom in whom_by_rule.items()]
        message = f"The cause is {listed(causes, 3)}."
        key, count, are = LISTED_PICTURES_BLOCKED, counted(len(own), "picture"), "are" if own[1:] else "is"
        urls = [host.origin + path for path in own]
        lines = sorted({rule.line for path in own for rule in blocked[path].values()})
        finding = make_finding(key, WARNING, lines, message, urls=urls, folder=folder, pictures=count, are=are)
        found[folder] = replace(
            finding,
            tests=format_resource_tests({path: tuple(it.token for it in blocked[path]) for path in own}),
            rests_on=[host.origin, *with_indexes(sitemaps, list(dict.fromkeys(sitemap_of[path] for path in own)))],
        )
    return found
