"""What one robots.txt keeps from search engines, of all that its site is known to need."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from msgspec import Struct

from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import ANY, Crawler
from tester.engine.crawlers.names import MAJOR_SEARCH, find_crawler
from tester.engine.editing.resources import blocked_by_rule
from tester.engine.matching.patterns import Rule
from tester.engine.matching.robots import RobotsFile
from tester.engine.urls import normalise
from tester.jobs.audit.evidence import HostFile, Role
from tester.jobs.audit.examination import Examination
from tester.jobs.audit.hosts import rules_of

_GENERAL_GROUPS = {ANY, *(crawler.token.lower() for crawler in MAJOR_SEARCH)}


class Needs(Struct, frozen=True, dict=True):
    """The paths that one file governs."""

    origins: set[str]
    """Those that serve this very file."""
    pages: list[str]
    """The home page and those that the sitemaps list."""
    links: list[str]
    resources: dict[Crawler, list[str]]
    """The blocked ones that the audit counts as a problem, by the crawler that is kept from them."""
    home_files: list[str] = []
    """All that the home page uses, blocked or not."""

    @cached_property
    def paths(self) -> list[str]:
        resources = (path for paths in self.resources.values() for path in paths)
        return list(dict.fromkeys([*self.pages, *self.links, *resources]))


def needs_of(exam: Examination, host: HostFile) -> Needs:
    home, is_own = exam.site.home, host.role is not Role.OTHER
    origins = {host.origin, *(it.origin for it in exam.own if is_own and rules_of(it) == rules_of(host))}
    at_fault = {url for problem in exam.problems if problem.is_problem for url in problem.urls}

    def paths_of(urls: Iterable[str]) -> list[str]:
        return [target.path for target in map(normalise, urls) if target.origin in origins]

    resources: dict[Crawler, list[str]] = defaultdict(list)
    for resource in home.resources.blocked if home and home.resources else ():
        if resource.url in at_fault and not resource.is_add_on:
            for name in resource.crawlers:
                resources[find_crawler(name)] += paths_of([resource.url])
    # Another site's host may be a staging copy, and opening its pages would do more harm than the fault.
    if not (home and is_own):
        return Needs(origins, [], [], dict(resources))
    listed = (path for origin, paths in exam.listed.by_origin.items() if origin in origins for path in paths)
    hidden = set(paths_of(exam.kept_hidden))
    pages = list(dict.fromkeys([*paths_of(home.route), *(path for path in listed if path not in hidden)]))
    links = [path for path in paths_of(home.links) if path not in hidden]
    home_files = paths_of(home.resources.needed) if home.resources else []
    return Needs(origins, pages, links, dict(resources), home_files)


def blocked_pages(
    robots: RobotsFile, paths: list[str], budget: Budget, crawlers: Sequence[Crawler] = MAJOR_SEARCH
) -> list[tuple[Rule, list[str]]]:
    """Return each rule that keeps one of the crawlers from some of the paths. One that groups repeat counts once."""
    found: dict[str, tuple[Rule, dict[str, None]]] = {}
    for (rule, _), own in blocked_by_rule(robots, crawlers, paths, budget).items():
        found.setdefault(rule.pattern, (rule, {}))[1].update(dict.fromkeys(own))
    return [(rule, list(own)) for rule, own in found.values()]


def is_singled_out(robots: RobotsFile, crawler: Crawler) -> bool:
    """Tell whether a crawler such as Googlebot-Image has rules of its own, which its owner may well mean."""
    return (robots.read_by(crawler).choose(crawler)[0] or ANY).lower() not in _GENERAL_GROUPS
