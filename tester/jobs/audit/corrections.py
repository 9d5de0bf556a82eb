"""The corrections that are sure, made one after another. Each passes the gate, and none closes a known URL."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from heapq import nlargest

from msgspec import Struct

from tester.engine.budget import Budget
from tester.engine.checks.surprises import word_cut_by
from tester.engine.compare.changes import affected_crawlers
from tester.engine.compare.paths import changes_under, rule_changes
from tester.engine.crawlers.crawler import ANY_OTHER, Crawler, Purpose
from tester.engine.crawlers.names import IMAGE_SEARCH, MAJOR_SEARCH
from tester.engine.editing.blocking_rules import is_sure_accident, narrow_prefixes
from tester.engine.editing.first_file import write_first_file
from tester.engine.editing.layout import Layout
from tester.engine.editing.proposal import NoEdit, Offer, Proposal, confirm, require_rules_file
from tester.engine.editing.repairs import list_repairs, take_repairs
from tester.engine.editing.resources import blocked_by_rule, free_resources, other_engines
from tester.engine.editing.scope import may_close
from tester.engine.editing.tidy import remove_needless
from tester.engine.findings import Finding
from tester.engine.matching.patterns import Rule, Verdict
from tester.engine.matching.robots import crawlers_concerned
from tester.engine.notices import notice
from tester.engine.phrases import counted, listed, quoted, shortened
from tester.engine.platforms.defaults import default_lines
from tester.engine.platforms.recognition import platform_of
from tester.engine.syntax.edits import apply_edits
from tester.engine.syntax.parser import MAX_READ_BYTES, Field
from tester.engine.urls import normalise
from tester.jobs.audit.correctable import blocked_pages, is_singled_out, needs_of
from tester.jobs.audit.evidence import HostFile, Role, Served
from tester.jobs.audit.examination import Examination
from tester.jobs.audit.hidden_pages import exposed
from tester.jobs.audit.hosts import how_served
from tester.jobs.audit.site_platform import guess_platform
from tester.jobs.files import findings_of, parsed_for_editing

_MOST_ROUNDS = 4
# Each becomes six lines or more. Nobody could read more such changes before publishing them.
MOST_RULES_NARROWED = 50
_PATHS_NAMED = 2
_OPENING_REPAIRS = {
    "blocks-assets": "Search engines need them to see a page as visitors do.",
    "blocks-images": "Google shows it beside the site in search results.",
    "sitemap-blocked": "The file names a sitemap that it also blocks.",
}


class Correction(Struct, frozen=True):
    title: str
    reason: str

    @property
    def text(self) -> str:
        return f"{self.title}. {self.reason}"


class Corrector:
    """Holds one host's file while it is corrected."""

    def __init__(self, exam: Examination, host: HostFile, budget: Budget) -> None:
        assert host.source
        self.exam, self.host, self.budget = exam, host, budget
        self.needs = needs_of(exam, host)
        self.needed = set(self.needs.paths)
        self._blocked: tuple[bytes, set[str]] | None = None
        self.start = self.robots = parsed_for_editing(host.source.data, host.source)
        self.platform = platform_of(guess_platform(exam.site, host))
        self.made: list[Correction] = []
        self._safe_repairs: set[Correction] = set()
        self._narrowings_left = MOST_RULES_NARROWED
        faults = [it for it in exam.problems if it.is_problem and it.site in self.needs.origins]
        self._fault_codes = {fault.code for fault in faults}
        self._faulty_lines = {self.start.all_lines[line - 1] for fault in faults for line in fault.lines}

    @cached_property
    def suspect_paths(self) -> list[str]:
        """The needed paths that the starting file keeps from search engines. No edit closes any other."""
        blocked = blocked_by_rule(self.start, [*MAJOR_SEARCH, ANY_OTHER], self.needs.paths, self.budget)
        return list(filter(set().union(*blocked.values()).__contains__, self.needs.paths))

    @cached_property
    def suspect_pages(self) -> list[str]:
        return list(filter(set(self.needs.pages).__contains__, self.suspect_paths))

    @property
    def made_by_weight(self) -> list[Correction]:
        """Safe repairs are made first, but they matter least."""
        return sorted(self.made, key=self._safe_repairs.__contains__)

    def make_sure_corrections(self) -> None:
        self._write_first_file()
        # One correction may uncover the next, as when a shorter rule blocks the same page.
        for _ in range(_MOST_ROUNDS):
            before = self.robots
            self._make_repairs(lambda offer: offer.safe)
            if self._is_site_closed():
                break
            self._narrow_prefixes()
            self._make_repairs(lambda offer: offer.code in _OPENING_REPAIRS and not offer.needs_choice)
            self._free_resources()
            if self.robots is before:
                break
        self._declare_sitemap()

    def drop_needless_exceptions(self) -> None:
        """An answer may open all that an earlier correction's Allow lines did."""
        had = set(self.start.all_lines)
        allows = (it.line for it in self.robots.parsed.records if it.field is Field.ALLOW)
        added = [line for line in allows if self.robots.all_lines[line - 1] not in had]
        if added and (proposal := self.attempt(partial(remove_needless, self.robots, added, self.budget))):
            self.take(proposal)

    def attempt(self, edit: Callable[[], Proposal]) -> Proposal | None:
        """Return the edit, unless it cannot be made, or would close what the site needs or open a hidden page."""
        with suppress(NoEdit):
            proposal = edit()
            if not (self._closes_needed_path(proposal) or self._opens_hidden_page(proposal)):
                return proposal
        return None

    def take(self, proposal: Proposal, *corrections: Correction) -> None:
        self.robots = parsed_for_editing(proposal.data, self.host.source)
        # The same change in several groups is one change to an owner.
        self.made = list(dict.fromkeys([*self.made, *corrections]))

    def repairs(self) -> list[Offer]:
        """Return the repairs of the file as it now stands, for findings that the audit counts as problems."""
        findings = findings_of(self.robots.data, self.host.origin, self.budget)
        offers = list_repairs(self.robots, list(filter(self._is_at_fault, findings)), self.host.origin, self.budget)
        defaults = self._excused_lines()
        return [offer for offer in offers if not defaults.issuperset(offer.lines)]

    def keeps_defaults(self, proposal: Proposal) -> bool:
        left = Counter(self.robots.with_data(proposal.data).all_lines)
        return Counter(self.robots.all_lines[line - 1] for line in self._excused_lines()) <= left

    def blocked_by_own_rules(
        self, paths: list[str], crawlers: Sequence[Crawler] = MAJOR_SEARCH
    ) -> list[tuple[Rule, list[str]]]:
        """Return the rules that block some of the paths, less the platform's defaults and those for the whole site."""
        defaults = self._excused_lines()
        blocked = blocked_pages(self.robots, paths, self.budget, crawlers)
        return [(rule, own) for rule, own in blocked if not (rule.line in defaults or rule.is_catch_all)]

    def repair(self, offer: Offer) -> Proposal:
        return take_repairs(self.robots, [offer.key], self.host.origin, self.budget)

    def blocked_resources(self, crawler: Crawler) -> list[str]:
        """Return those that a rule blocks. To shut a crawler out of the whole site is another matter."""
        blocked = blocked_by_rule(self.robots, [crawler], self._wanted_resources().get(crawler, []), self.budget)
        return [path for (rule, _), paths in blocked.items() if not rule.is_catch_all for path in paths]

    def still_blocked(self) -> set[str]:
        """Return the paths that the file now keeps from a crawler that needs them."""
        if not (self._blocked and self._blocked[0] == self.robots.data):
            wanted: list[tuple[Sequence[Crawler], list[str]]] = [(MAJOR_SEARCH, self.suspect_pages)]
            wanted += (((crawler,), paths) for crawler, paths in self._wanted_resources().items())
            found = (blocked_by_rule(self.robots, *it, self.budget) for it in wanted)
            blocked = {path for it in found for paths in it.values() for path in paths}
            # A link such as /cart is often blocked on purpose, and is no fault then.
            for rule, links in blocked_pages(self.robots, self.needs.links, self.budget):
                blocked.update(link for link in links if word_cut_by(rule, link))
            self._blocked = self.robots.data, blocked
        return self._blocked[1]

    def _wanted_resources(self) -> dict[Crawler, list[str]]:
        """The search engines that follow * need what the main ones do, though the audit does not judge for them."""
        paths = [
            path
            for crawler, own in self.needs.resources.items()
            if crawler.purpose is Purpose.SEARCH and not is_singled_out(self.robots, crawler)
            for path in own
        ]
        others = other_engines(self.robots)
        return self.needs.resources | {it: list(dict.fromkeys([*paths, *self._kept_only_from(it)])) for it in others}

    def _kept_only_from(self, crawler: Crawler) -> list[str]:
        """Return the home page's files that the main search engines may fetch, and this crawler may not."""
        paths = [path for _, own in self.blocked_by_own_rules(self.needs.home_files, [crawler]) for path in own]
        blocked = blocked_by_rule(self.robots, [*MAJOR_SEARCH, IMAGE_SEARCH], paths, self.budget)
        kept_from_main = set().union(*blocked.values())
        return [path for path in paths if path not in kept_from_main]

    def _closes_needed_path(self, proposal: Proposal) -> bool:
        # The gate has proved that an edit keeps to its scopes, so one that may only open needs no trial.
        if not may_close(proposal.scopes):
            return False
        old, new = self.robots, self.robots.with_data(proposal.data)
        crawlers = crawlers_concerned(old, new)
        if (affected := affected_crawlers(old, new, crawlers, self.budget)) is not None:
            crawlers = {name: crawlers[name] for name in affected}
        rules = rule_changes(old, new, crawlers, self.budget)
        return any(change.after is Verdict.BLOCKED for change in changes_under(rules, self.needs.paths, self.budget))

    def _opens_hidden_page(self, proposal: Proposal) -> bool:
        if not (hidden := self.exam.site.hidden) or self.host.role is Role.OTHER:
            return False
        before, after = (exposed(it, hidden, self.budget) for it in (self.robots, self.robots.with_data(proposal.data)))
        return before != after

    def _is_site_closed(self) -> bool:
        """A site may be closed on purpose, and then nothing in it should be opened unasked."""
        homes = (self.robots.read_by(it).rules_for(it).decide("/") for it in MAJOR_SEARCH)
        return all(rule.verdict is Verdict.BLOCKED and rule.is_catch_all for rule in homes)

    def _excused_lines(self) -> set[int]:
        """Return the platform's default lines, less any that the audit counts as a problem all the same."""
        lines = self.robots.all_lines
        return {it for it in default_lines(self.robots, self.platform) if lines[it - 1] not in self._faulty_lines}

    def _is_at_fault(self, finding: Finding) -> bool:
        """The audit tells some findings as part of a graver problem of the same line."""
        texts = (
            {self.robots.all_lines[line - 1] for line in finding.lines} if finding.code in _OPENING_REPAIRS else set()
        )
        return finding.is_problem and (finding.code in self._fault_codes or bool(texts & self._faulty_lines))

    def _make_repairs(self, is_wanted: Callable[[Offer], bool]) -> None:
        tried: set[str] = set()
        while offer := next((it for it in self.repairs() if is_wanted(it) and it.key not in tried), None):
            tried.add(offer.key)
            if proposal := self.attempt(partial(self.repair, offer)):
                reason = _reach_of_safe_repair(proposal) if offer.safe else _OPENING_REPAIRS[offer.code]
                line = quoted(self.robots.all_lines[offer.lines[0] - 1].strip())
                which = f"lines are {line} and {len(offer.lines) - 1:,} more" if offer.lines[1:] else f"line is {line}"
                correction = Correction(proposal.title, f"The {which}. {reason}")
                self._safe_repairs.update([correction] if offer.safe else [])
                self.take(proposal, correction)

    def _narrow_prefixes(self) -> None:
        if not self._narrowings_left:
            return
        blocked = self.blocked_by_own_rules(self.suspect_paths, [*MAJOR_SEARCH, *other_engines(self.robots)])
        caught = {rule: own for rule, under in blocked if (own := [it for it in under if is_sure_accident(rule, it)])}
        worst = {rule.pattern: rule for rule in nlargest(self._narrowings_left, caught, key=lambda it: len(caught[it]))}
        narrow = partial(narrow_prefixes, self.robots, worst.values(), self.needs.paths, self.budget)
        if worst and (proposal := self.attempt(narrow)):
            # Those that the gate refused count too, or each round would try them again.
            self._narrowings_left -= len(worst)
            self.take(proposal, *(_narrowing(step, caught[worst[step.key]]) for step in proposal.steps))

    def _free_resources(self) -> None:
        crawlers = [crawler for crawler in self._wanted_resources() if not is_singled_out(self.robots, crawler)]
        while wanted := {crawler: paths for crawler in crawlers if (paths := self.blocked_resources(crawler))}:
            # Crawlers that follow the same rules share one edit.
            rules = {crawler: self.robots.read_by(crawler).choose(crawler)[0] for crawler in wanted}
            alike = [crawler for crawler in wanted if rules[crawler] == next(iter(rules.values()))]
            paths = list(dict.fromkeys(path for crawler in alike for path in wanted[crawler]))
            if proposal := self.attempt(partial(free_resources, self.robots, alike, paths, self.budget)):
                opened = listed([quoted(it) for scope in proposal.scopes for it in scope.patterns], 3)
                title = f"Unblock {counted(len(paths), 'file')} that the home page needs"
                self.take(
                    proposal, Correction(title, f"Crawlers may not fetch {name_paths(paths)}. This opens {opened}.")
                )
            crawlers = [crawler for crawler in crawlers if crawler not in alike]

    def _write_first_file(self) -> None:
        home = self.exam.site.home
        # A broken server may answer 404 for everything, which does not show that there is no file.
        has_no_file = (
            how_served(self.host.source) is Served.NO_FILE and home and not (home.fault or home.holding_because)
        )
        if self.made or not (has_no_file and self.host is self.exam.main):
            return
        sitemaps = [url] if (url := self._undeclared_sitemap()) else []
        if proposal := self.attempt(partial(write_first_file, self.robots, self.platform, sitemaps, self.budget)):
            names = "names your sitemap" if sitemaps else "gives you a place for rules"
            self.take(proposal, Correction(proposal.title, f"The site has none, which is allowed. This one {names}."))

    def _undeclared_sitemap(self) -> str | None:
        """Return the sitemap that was found at the usual address, if crawlers may read it and it lists this site."""
        sitemaps = self.exam.site.sitemaps
        if not (sitemaps and sitemaps.is_guess and self.host is self.exam.main) or self.robots.sitemaps:
            return None
        first = sitemaps.files[0]
        lists_this_site = not self.needs.origins.isdisjoint(self.exam.listed.by_origin)
        is_blocked = blocked_pages(self.robots, [normalise(first.url).path], self.budget)
        return first.url if first.is_read and lists_this_site and not is_blocked else None

    def _declare_sitemap(self) -> None:
        if (url := self._undeclared_sitemap()) and (proposal := self.attempt(partial(self._with_sitemap_line, url))):
            self.take(proposal, Correction(proposal.title, f"The file does not tell crawlers of {url}."))

    def _with_sitemap_line(self, url: str) -> Proposal:
        require_rules_file(self.robots)
        data = apply_edits(self.robots.data, Layout(self.robots).append([b"Sitemap: " + url.encode()]))
        if len(data) > MAX_READ_BYTES:
            raise NoEdit(notice("too-large:after"))
        offer = Offer("sitemap", "Add a Sitemap line", True)
        return confirm(self.robots, self.robots.with_data(data), offer, self.budget, scopes=())


def _narrowing(step: Offer, caught: list[str]) -> Correction:
    kept = f"{step.key} and {step.key}/ stay blocked, and other words that start alike are opened"
    return Correction(step.title, f"It blocks {name_paths(caught)} by accident. {kept}.")


def _reach_of_safe_repair(proposal: Proposal) -> str:
    others = (caveat.message for caveat in proposal.caveats if caveat.code == "other-readings")
    return next(others, "Google reads the file as before.")


def name_paths(paths: list[str]) -> str:
    return listed([shortened(path) for path in paths], _PATHS_NAMED)
