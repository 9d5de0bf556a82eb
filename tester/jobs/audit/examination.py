"""Works out one site's problems from its evidence, and remembers what could not be worked out."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.crawlers.names import GOOGLEBOT
from tester.engine.errors import TooMuchWork
from tester.engine.findings import ERROR, WARNING, Finding
from tester.engine.notices import Level, Notice
from tester.engine.phrases import counted
from tester.engine.urls import normalise
from tester.jobs.audit.blocked_urls import BlockedUrl, PageKind, blocked_pages, needed_resources
from tester.jobs.audit.differences import compare_hosts, hosts_differ, without_copied_faults
from tester.jobs.audit.evidence import HostFile, KnownFile, KnownSite, Role, Served, Site
from tester.jobs.audit.file_problems import file_problems, serving_problem
from tester.jobs.audit.file_risks import file_risks
from tester.jobs.audit.hidden_pages import exposure, hidden_note, is_meant
from tester.jobs.audit.home_problems import HOME, home_blocked, home_problems, is_stripped
from tester.jobs.audit.hosts import how_served, main_host, own_hosts, rules_of
from tester.jobs.audit.listed_urls import listed_urls
from tester.jobs.audit.pictures import picture_problems
from tester.jobs.audit.problems import gravity
from tester.jobs.audit.rule_problems import RuleProblems
from tester.jobs.audit.site_platform import with_defaults_excused
from tester.jobs.audit.sitemap_hosts import misplaced_urls
from tester.jobs.audit.sitemap_problems import has_none, sitemap_file_problems
from tester.jobs.visits import visit_notices

VERDICT_SECONDS = 10.0

_NOTICE_OF = {"html-body": "file-is-web-page", "not-utf8": "file-not-readable", "too-large": "file-read-in-part"}


class Examination:
    """The problems of one site, and what was left unread. The site must have an address, and so at least one host."""

    def __init__(self, site: Site, budget: Budget, earlier: KnownSite | None = None) -> None:
        self.site, self._budget = site, budget
        outline = earlier.memory.home if earlier else None
        self.is_home_stripped = bool(site.home and outline and is_stripped(site.home, outline))
        self.main, self.own = main_host(site), own_hosts(site)
        self.main_first = sorted(self.own, key=lambda host: host is not self.main)
        self.hosts = {host.origin: host for host in site.hosts}
        self.listed = listed_urls(site.sitemaps)
        self.judged_origins: set[str] = set()
        """An origin is added once all of its sitemap URLs have been tested."""
        self.differences = compare_hosts(self.main, self.own, self.own_paths, budget)
        self.blocked: list[BlockedUrl] = []
        """The site's real URLs that a line blocks, trackers, widgets and hidden pages aside."""
        self._meant: list[BlockedUrl] = []
        for it in self._blocked_urls():
            (self._meant if site.hidden and is_meant(it, site.hidden, self.hosts) else self.blocked).append(it)
        problems = with_defaults_excused(self._find_problems(), site)
        self.problems = _with_site_opened_first(sorted(problems, key=gravity))

    @cached_property
    def own_paths(self) -> list[str]:
        """Return the paths that the site is known to have, on any of its own hosts."""
        return list(dict.fromkeys(path for host in self.own for path in self.paths_on(host.origin)))

    @cached_property
    def kept_hidden(self) -> set[str]:
        """Return the URLs that are blocked just as their owner chose."""
        return {it.url for it in self._meant} - {it.url for it in self.blocked} if self._meant else set()

    def paths_on(self, origin: str) -> list[str]:
        home = self.site.home
        named = [home.url, *(it.url for it in (home.resources.blocked if home.resources else ()))] if home else []
        paths = [target.path for target in map(normalise, named) if target.origin == origin]
        return [*paths, *self.listed.by_origin.get(origin, ())]

    def home_doubts(self) -> list[Notice]:
        """Return the page check's doubts about the way to the home page, where no problem has the same cause."""
        if not ((home := self.site.home) and home.visit):
            return []
        origins = (normalise(url).origin for url in home.route)
        files = {origin: host.source for origin in origins if (host := self.hosts.get(origin)) and host.source}
        told = {_NOTICE_OF.get(problem.code, problem.code) for problem in self.problems if problem.is_problem}
        notices = dict.fromkeys(visit_notices(home.visit, files, GOOGLEBOT, self._budget))
        return [found for found in notices if found.level is Level.DOUBT and found.code not in told]

    def known_files(self) -> list[KnownFile]:
        return [
            KnownFile(origin=host.origin, state=how_served(host.source), content=rules_of(host) or b"")
            for host in self.own
        ]

    def could_see(self, problem: Finding, earlier_origins: set[str]) -> bool:
        """Tell whether this run read all that it takes to find a problem, so that its absence means that it is gone."""
        if self.site.sitemaps is None and set(problem.rests_on) - {self.main.origin}:
            return False
        if problem.code == "sitemap-url-blocked" and not (problem.rests_on and self._has_judged(problem.rests_on[0])):
            return False
        is_cut_short = any(it.code == "check-incomplete" and it.site in problem.rests_on for it in self.problems)
        dropped = earlier_origins - self.hosts.keys()
        return not is_cut_short and (self._unread | dropped).isdisjoint(problem.rests_on)

    def _has_judged(self, origin: str) -> bool:
        sitemaps = self.site.sitemaps
        is_emptied = sitemaps and not (sitemaps.urls or has_none(sitemaps))
        return not is_emptied and origin not in self.unjudged_origins

    @cached_property
    def unjudged_origins(self) -> set[str]:
        return self.listed.by_origin.keys() - self.judged_origins

    @cached_property
    def _unread(self) -> set[str]:
        # A host that has stopped answering, or serves an error text, may be back tomorrow with the same file.
        unread = self.hosts.keys() - self.sound_origins
        unread |= {origin for origin, found in self.differences.items() if not found.changes.complete}
        if (sitemaps := self.site.sitemaps) and not has_none(sitemaps):
            unread |= {file.url for file in sitemaps.files if not file.is_read}
        if (home := self.site.home) and (home.problem or not home.is_whole or self.is_down):
            unread.add(HOME)
        return unread

    @property
    def is_down(self) -> bool:
        """Whether something else seems to answer for the site, such as an error or a holding page."""
        if not (home := self.site.home):
            return False
        was_held_back = home.problem and not (home.fault or home.is_empty)
        return self.is_home_stripped or not (home.outline or was_held_back)

    @cached_property
    def sound_origins(self) -> set[str]:
        """Those that showed the owner's file, or that there is none. A site that is down may answer 404 to anything."""
        down = {host.origin for host in self.own} if self.is_down else set()
        states = {host.origin: how_served(host.source) for host in self.site.hosts}
        return {it for it, state in states.items() if state is Served.FILE or (state.is_sound and it not in down)}

    def is_absent(self, host: HostFile) -> bool:
        """Tell whether it is one of the addresses that a site need not have."""
        is_optional = host.role in (Role.SITE, Role.VARIANT) and host is not self.main
        return is_optional and how_served(host.source) is Served.NO_HOST

    def _blocked_urls(self) -> Iterator[BlockedUrl]:
        home, budget = self.site.home, self._budget.share(VERDICT_SECONDS)
        if home and home.resources:
            yield from needed_resources(home.resources.blocked)
        links = [normalise(url) for url in home.links] if home else []
        readable = {origin: host for origin, host in self.hosts.items() if rules_of(host) is not None}
        with suppress(TooMuchWork):
            for origin, host in readable.items():
                in_sitemap = self.listed.by_origin.get(origin, {})
                if linked := [it.path for it in links if it.origin == origin and it.path not in in_sitemap]:
                    yield from blocked_pages(PageKind.LINKED, host, linked, budget)
                if in_sitemap:
                    yield from blocked_pages(PageKind.LISTED, host, list(in_sitemap), budget)
                    self.judged_origins.add(origin)

    def _find_problems(self) -> list[Finding]:
        rules = RuleProblems(self.hosts, self.listed, self.site.sitemaps)
        problems = rules.merged(list(self._findings()), self.blocked)
        return without_copied_faults(problems, self.main, self.differences)

    def _findings(self) -> Iterator[Finding]:
        differing = {origin for origin, difference in self.differences.items() if difference.examples}
        in_files = [
            *hosts_differ(self.main, self.own, self.differences),
            *file_problems(self.site, self.main, differing, self._budget),
        ]
        yield from in_files
        yield from file_risks(self.main)
        yield from hidden_note(self._meant)
        if self.site.hidden and self.main.origin in self.sound_origins:
            yield from exposure(self.main, self.site.hidden, self._budget)
        if home := self.site.home:
            yield from home_problems(home, self.hosts)
            yield from picture_problems(self.site, self.listed, self.main, self._budget)
            shut = {it.site for it in in_files if it.code == "blocks-whole-site" and it.severity is ERROR}
            # A host that only leads to the home page needs no second finding for being shut.
            shut |= {it.site for it in in_files if it.shuts_out} - {normalise(home.url).origin}
            if blocked := home_blocked(home, self.hosts, shut):
                yield blocked
        if sitemaps := self.site.sitemaps:
            yield from sitemap_file_problems(sitemaps, self.listed, self.main_first)
        misplaced = list(misplaced_urls(self.site, self.main, self.hosts, self.listed))
        # A staging host blocks all of its URLs, and the problem about that already says to correct the sitemap.
        closed = {it.url for it in self.blocked if self.hosts[it.origin].role is Role.OTHER}
        yield from (problem for problem in misplaced if not closed.issuperset(problem.urls))
        yield from self._needed_hosts_down({problem.site for problem in misplaced})

    def _needed_hosts_down(self, listed_by_mistake: set[str | None]) -> Iterator[Finding]:
        """Report the other hosts that the site needs and whose robots.txt cannot be read.

        Such a host is closed to crawlers, with all that the site keeps there.
        """
        home = self.site.home
        unchecked = home.resources.unchecked if home and home.resources else []
        kept = {it.origin: counted(it.count, "file") + " of the home page" for it in unchecked if not it.only_add_ons}
        kept |= {
            origin: counted(len(paths), "sitemap URL")
            for origin, paths in self.listed.by_origin.items()
            if origin not in listed_by_mistake
        }
        if home:
            kept[normalise(home.url).origin] = "the home page"
        for origin, what in kept.items():
            host = self.hosts.get(origin)
            is_unreported = host and (host.role is Role.OTHER or (host.role is Role.VARIANT and self.is_absent(host)))
            if host and is_unreported and how_served(host.source) in (Served.UNREACHABLE, Served.NO_HOST):
                yield serving_problem("file-unreachable:needed", host, WARNING, what)


def _with_site_opened_first(problems: list[Finding]) -> list[Finding]:
    """Put the tests that open a shut site before each other problem's tests.

    Opening the site fixes those problems, where an exception would be the wrong edit.
    """
    opening = {it.site: it.tests for it in problems if it.code == "blocks-whole-site" and it.shuts_out and it.tests}
    return [
        replace(it, tests="\n".join(dict.fromkeys([*opening[it.site].splitlines(), *it.tests.splitlines()])))
        if it.site in opening and it.tests
        else it
        for it in problems
    ]
