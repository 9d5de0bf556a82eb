"""The edits that turn one verdict round: for the URLs and the crawlers that were chosen."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, product

from msgspec import Struct
from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.compare.changes import find_changes
from tester.engine.compare.overlap import TooTangled, meet
from tester.engine.crawlers.crawler import ANY, ANY_OTHER, Crawler
from tester.engine.crawlers.names import crawlers_for, inspectors_of, name_crawlers
from tester.engine.editing.carve_outs import repeat_rules
from tester.engine.editing.extra_blocks import lift_blocks
from tester.engine.editing.layout import Layout
from tester.engine.editing.lines import PADDING_NOTE
from tester.engine.editing.patterns import key_part
from tester.engine.editing.proposal import NoEdit, Offer, Proposal, confirm, require_rules_file
from tester.engine.editing.purposes import purpose_noun
from tester.engine.editing.regrouping import Party, Regrouping, followers_of
from tester.engine.editing.rule_plans import (
    Extent,
    Goal,
    RulePlan,
    Way,
    parameter_as_written,
    parameters_of,
    plan_rules,
)
from tester.engine.editing.scope import Direction, Scope, names_of
from tester.engine.editing.verdict_change import VerdictChange, Whom, audiences_for, extents_for
from tester.engine.matching.patterns import Rule, Verdict
from tester.engine.matching.robots import RobotsFile, crawlers_concerned
from tester.engine.matching.ruleset import RuleSet
from tester.engine.matching.verdict import Judge
from tester.engine.matching.witnesses import (
    EVERY_PATH,
    blocks_in_general,
    find_example,
    general_form,
    requestable_forms,
)
from tester.engine.notices import Notice, notice
from tester.engine.phrases import counted, listed, on_lines, quoted, shortened
from tester.engine.readings import Reading
from tester.engine.urls import ROBOTS_PATH

KEEPING = "keeping"
"""In a key, the paths that stay open come after this word."""

_MOST_LINES_IN_TITLE = 3
_WITH_EXCEPTIONS = (Extent.QUERY, Extent.PARAMETER, Extent.FOLDER)


def change_verdict(
    robots: RobotsFile, change: VerdictChange, extent: Extent, whom: Whom, budget: Budget
) -> list[Proposal]:
    """Return each way that works and has effects of its own, the most careful first. Raise NoEdit if none works."""
    require_rules_file(robots)
    if extent not in extents_for(change):
        raise NoEdit(notice("no-such-scope", scope=extent))
    if change.path == ROBOTS_PATH and extent is Extent.URL:
        raise NoEdit(notice("always-allowed"))
    whom = whom if whom in audiences_for(change) else audiences_for(change)[0]
    path = "/" if change.path == ROBOTS_PATH else change.path
    parameter = change.parameter or next(iter(parameters_of(path)), "")
    goal = Goal(path, extent, change.verdict_wanted(robots), change.crawler.reading_used, parameter)
    if extent is not Extent.PARAMETER and "*" in goal.patterns[0]:
        raise NoEdit(notice("star-in-url"))
    planner = _Planner(robots, change.crawler, change.others, goal, whom, budget)
    if not planner.unmet(robots):
        lines = [] if extent is Extent.URL else planner.lines_that_differ(robots)
        raise NoEdit(notice("already-so:mostly", where=on_lines(lines)) if lines else notice("already-so"))
    if (extent, goal.wanted) == (Extent.SITE, Verdict.ALLOWED) and _is_shut_out_by_cdn(robots, change.crawler):
        # An `Allow: /` of the owner's would win the tie, and open even what the * rules block.
        raise NoEdit(notice("blocked-by-cdn"))
    planners = [planner]
    if goal.wanted is Verdict.BLOCKED and extent in _WITH_EXCEPTIONS:
        keeping = replace(planner, goal=replace(goal, keeps_exceptions=True, kept=change.kept))
        planners = [keeping, planner] if planner.exceptions_in(robots) and not change.kept else [keeping]
    proposals: dict[bytes, Proposal] = {}
    refusals: list[NoEdit] = []
    for each, way in product(planners, Way):
        for may_copy in (True, False):
            try:
                found = each.propose(way, may_copy=may_copy)
            except NoEdit as refusal:
                refusals.append(refusal)
                continue
            if found:
                proposals.setdefault(found.data, found)
            break
    if not proposals:
        raise _why_not(robots, change.crawler, goal, refusals)
    return _with_distinct_effects(robots, list(proposals.values()), budget)


def _with_distinct_effects(robots: RobotsFile, ways: list[Proposal], budget: Budget) -> list[Proposal]:
    if len(ways) == 1:
        return ways
    distinct: dict[object, Proposal] = {}
    for way in ways:
        changes = find_changes(robots, robots.with_data(way.data), budget=budget).changes
        budget.check()
        distinct.setdefault(frozenset((it.pattern, it.after, *it.crawlers) for it in changes), way)
    return list(distinct.values())


def _is_shut_out_by_cdn(robots: RobotsFile, crawler: Crawler) -> bool:
    rule = robots.read_by(crawler).rules_for(crawler).decide_once(EVERY_PATH)
    return rule.verdict is Verdict.BLOCKED and rule.line in Layout(robots).injected


def _why_not(robots: RobotsFile, crawler: Crawler, goal: Goal, refusals: list[NoEdit]) -> NoEdit:
    if robots.parsed.is_cut:
        return NoEdit(notice("too-large"))
    decision = Judge(robots, crawler).decide(goal.path)
    if decision.line in Layout(robots).injected:
        return NoEdit(notice("blocked-by-cdn"))
    if decision.verdict is Verdict.NO_PREFERENCE and refusals:
        return NoEdit(notice("out-of-scope:opts-in", token=crawler.token))
    # The last way tried is the narrowest. Its refusal stands if it names a line to fix, or if the proof failed.
    if refusals and (refusals[-1].reason.lines or refusals[-1].code == "unproven"):
        return refusals[-1]
    if decision.line and decision.verdict is not goal.wanted:
        rule = quoted(decision.rule or "")
        key = "out-of-scope:wider-rule" if refusals or goal.extent is not Extent.PARAMETER else "no-such-edit:parameter"
        return NoEdit(notice(key, [decision.line], line=decision.line, rule=rule))
    return refusals[-1] if refusals else NoEdit(notice("no-such-edit"))


class _Planner(Struct, frozen=True, dict=True):
    robots: RobotsFile
    crawler: Crawler
    others: tuple[Crawler, ...]
    goal: Goal
    whom: Whom
    budget: Budget

    @cached_property
    def audience(self) -> list[Crawler]:
        """The crawlers that are meant, with the one that was asked about first."""
        if self.whom is Whom.CRAWLER:
            return [self.crawler, *self.others]
        everyone = crawlers_concerned(self.robots, include_cut_names=False).values()
        others = crawlers_for(self.crawler.purpose) if self.whom is Whom.PURPOSE else [ANY_OTHER, *everyone]
        return list({it.token.lower(): it for it in (self.crawler, *self.others, *others)}.values())

    @cached_property
    def targets(self) -> list[Crawler]:
        return [self.crawler, *(crawler for crawler in self.audience[1:] if self._is_target(crawler))]

    def _is_target(self, crawler: Crawler) -> bool:
        if crawler in self.others:
            return True
        selection = self.robots.read_by(crawler).select(crawler)
        if crawler.states_preference and not selection.groups:
            # A group for one URL would opt every other URL in.
            return self.whom is Whom.PURPOSE and self.goal.extent is Extent.SITE and self.goal.wanted is Verdict.BLOCKED
        if self.whom is Whom.PURPOSE or selection.name == ANY:
            return True
        if not selection.groups:
            return ANY in crawler.chain
        # Whoever was shut out by name is not part of everyone.
        is_shut_out = blocks_in_general(selection.rules)
        return not is_shut_out or self.goal.wanted is Verdict.BLOCKED or self._shares_group(selection.name)

    def _shares_group(self, name: str | None) -> bool:
        return name == self.robots.read_by(self.crawler).choose(self.crawler)[0]

    def unmet(self, robots: RobotsFile, crawlers: list[Crawler] | None = None) -> list[Crawler]:
        met: dict[object, bool] = {}
        unmet = []
        for crawler in crawlers or self.targets:
            self.budget.check()
            key = robots.read_by(crawler).rules_for(crawler), crawler.reading_used
            if key not in met:
                met[key] = self.goal.is_met(*key)
            if not met[key]:
                unmet.append(crawler)
        return unmet

    def exceptions_in(self, robots: RobotsFile) -> list[Rule]:
        """Return the targets' Allow rules that open a smaller part of what is to be blocked."""
        readers = dict.fromkeys((robots.read_by(it).rules_for(it), it.reading_used) for it in self.targets)
        found = {
            rule.line: rule
            for rules, reading in readers
            for rule in rules.contenders
            if self.goal.is_exception(rule, reading)
            and any(rules.decide(form).verdict is Verdict.ALLOWED for form in requestable_forms(general_form(rule)))
        }
        return list(found.values())

    @cached_property
    def followers(self) -> list[Crawler]:
        """Those that a crawler's group speaks to as well. An edit for a purpose keeps them as they are."""
        followers = followers_of(self.robots, self.audience) if self.whom is Whom.CRAWLER else []
        return [crawler for crawler in followers if crawler not in self.audience]

    @cached_property
    def inspectors(self) -> list[Crawler]:
        is_opening = self.whom is Whom.PURPOSE and self.goal.wanted is Verdict.ALLOWED
        return inspectors_of(self.audience) if is_opening else []

    @cached_property
    def scope(self) -> Scope:
        crawlers = None if self.whom is Whom.EVERYONE else names_of([*self.audience, *self.followers, *self.inspectors])
        patterns = (*self.goal.reach, *filter(None, [self.goal.folder_page]))
        return Scope(Direction.towards(self.goal.wanted), patterns, crawlers)

    @cached_property
    def title(self) -> str:
        """The scope in words."""
        goal = self.goal
        what = {
            Extent.URL: shortened(goal.path),
            Extent.QUERY: f"URLs that start with {shortened(goal.patterns[0])}",
            Extent.PARAMETER: f"URLs with the parameter {shortened(parameter_as_written(goal.parameter, goal.path))}",
            Extent.FOLDER: f"the folder {shortened(goal.patterns[0])}",
            Extent.SITE: "the whole site",
        }[goal.extent]
        if goal.folder_page:
            what += f" and the page {shortened(goal.folder_page.removesuffix('$'))}"
        named = name_crawlers([it.token for it in self.audience]) if self.others else self.crawler.label
        if self.followers:
            named += f" and the crawlers that follow {'them' if self.others else 'it'}"
        who = {Whom.CRAWLER: named, Whom.PURPOSE: purpose_noun(self.crawler.purpose), Whom.EVERYONE: "everyone"}
        return f"{'Allow' if goal.wanted is Verdict.ALLOWED else 'Block'} {what} for {who[self.whom]}"

    def propose(self, way: Way, *, may_copy: bool) -> Proposal | None:
        """Return None if this way does not meet the goal. Raise NoEdit if it does more."""
        released = self._releasing(may_copy) if way is Way.REMOVE else None
        planned = released or self._planned(way, may_copy)
        if not planned:
            return None
        regrouping, plans = planned
        if self.whom is Whom.PURPOSE:
            regrouping.keep_followers_as_they_are(but=self.inspectors)
        edited = regrouping.result()
        verdict = Judge(edited, self.crawler).decide(self.goal.path).verdict
        if verdict is not self.goal.wanted or edited.data == self.robots.data:
            return None
        how = "use the * rules" if released else _method_phrase(plans, regrouping, edited)
        key, title = f"verdict:{self.goal.extent}:{self.whom}:{way}", self.title
        before, after = ({rule.pieces: rule.text for rule in self.exceptions_in(it)} for it in (self.robots, edited))
        kept, removed = ([before[it] for it in before if (it in after) is stays] for stays in (True, False))
        if self.goal.kept:
            if not self._opens_kept(edited):
                return None
            key, how = f"{key}:{KEEPING}:{key_part(self.goal.kept)}", ""
            title += f", but keep {counted(len(self.goal.kept), 'page')} with search visits open"
        elif before and self.goal.extent in _WITH_EXCEPTIONS and not self.goal.keeps_exceptions:
            key, title = f"{key}:whole", f"{title}, with no exceptions"
        offer = Offer(key, f"{title}: {how}" if how else title, False)
        fates = (("exceptions-kept", kept), ("exceptions-removed", removed))
        told = (notice(code, rules=listed(list(map(quoted, rules)), 3)) for code, rules in fates if rules)
        caveats = chain(told, self._caveats(edited), regrouping.caveats())
        return confirm(self.robots, edited, offer, self.budget, caveats, scopes=[self.scope])

    def _opens_kept(self, edited: RobotsFile) -> bool:
        """Whether the kept pages are as open as they were. A very short URL's Allow can lose to the block."""
        judges = {
            (self.robots.read_by(it).rules_for(it), edited.read_by(it).rules_for(it), it.reading_used)
            for it in self.targets
        }
        return all(
            old.decide(path).verdict is new.decide(path).verdict
            for old, new, reading in judges
            for path in map(reading.normalise_path, self.goal.kept)
        )

    def _releasing(self, may_copy: bool) -> tuple[Regrouping, list[RulePlan]] | None:
        """To let a crawler back into the site, take its name out: it then follows `*` and stays out of /admin."""
        if (self.goal.extent, self.goal.wanted) != (Extent.SITE, Verdict.ALLOWED) or self.whom is Whom.EVERYONE:
            return None
        rules = self.robots.read_by(self.crawler).rules_for(self.crawler)
        if not blocks_in_general(rules):
            return None
        regrouping = lift_blocks(self.robots, self.targets, self.budget, may_copy=may_copy)
        return None if self.crawler in self.unmet(regrouping.result()) else (regrouping, [])

    def _planned(self, way: Way, may_copy: bool) -> tuple[Regrouping, list[RulePlan]] | None:
        names = self.targets
        if self.whom is Whom.EVERYONE:
            fallbacks = {self.robots.read_by(it).choose(it)[0] for it in self.targets}
            names = [*names, *(Crawler(name) for name in fallbacks if name)]
        regrouping = Regrouping(self.robots, names, self.budget, may_copy=may_copy)
        shuts_site = (self.goal.extent, self.goal.wanted) == (Extent.SITE, Verdict.BLOCKED)
        plans: list[RulePlan] = []
        for party in regrouping.parties(self.unmet(self.robots)):
            if self.whom is Whom.EVERYONE and not party.selection.groups:
                party.names = [ANY] if ANY in self.crawler.chain else [self.crawler.token, ANY]
            plan = self._plan(way, party, regrouping) or (self._plan(Way.ADD, party, regrouping) if plans else None)
            if plan:
                regrouping.change(party, plan, shuts_site=shuts_site)
                plans.append(plan)
            elif not plans:
                return None
        return (regrouping, plans) if plans else None

    def _plan(self, way: Way, party: Party, regrouping: Regrouping) -> RulePlan | None:
        if way is not Way.REPEAT:
            return plan_rules(way, self.goal, party.rule_sets, regrouping.fixed_lines(party))
        star = self.robots.google.select(ANY_OTHER)
        rule = star.rules.decide_once(self.goal.probes[-1])
        # Under a * group that shuts everything, copying its rule would shut the named crawler out too.
        is_for_goal = self.goal.covers(rule.pattern) and len(self.goal.patterns) == 1 and not rule.is_catch_all
        if rule.verdict is self.goal.wanted is Verdict.BLOCKED and party.is_named and is_for_goal:
            return RulePlan(way, added=tuple(repeat_rules([rule], star, party.selection.rules, self.budget)))
        return None

    def lines_that_differ(self, robots: RobotsFile) -> list[int]:
        """Return the lines that give some URLs of the extent the other verdict."""
        readers = {(robots.read_by(it).rules_for(it), it.reading_used) for it in self.audience}
        return sorted({line for reader in readers for line in _exceptions(self.goal, *reader, self.budget)})

    def _caveats(self, edited: RobotsFile) -> Iterator[Notice]:
        """Say where the edit does less than its title. It never does more."""
        goal = self.goal
        if self.followers:
            yield notice("also-reaches", crawlers=name_crawlers([it.token for it in self.followers]))
        crawlers_by_rules = defaultdict(list)
        for crawler in self.audience:
            crawlers_by_rules[edited.read_by(crawler).rules_for(crawler), crawler.reading_used].append(crawler)
        missed, unsure = set(), set()
        exceptions: dict[int, tuple[str, Crawler]] = {}
        for (rules, reading), crawlers in crawlers_by_rules.items():
            self.budget.check()
            if not goal.holds_in_general(rules, reading):
                missed.update(crawlers)
            elif goal.extent is not Extent.URL:
                named = next((it for it in crawlers if it.token != ANY), crawlers[0])
                for line, example in _exceptions(goal, rules, reading, self.budget).items():
                    if example:
                        exceptions.setdefault(line, (example, named))
                    else:
                        unsure.add(line)
        stay = "blocked" if goal.wanted is Verdict.ALLOWED else "allowed"
        if exceptions:
            path, crawler = exceptions[min(exceptions)]
            where, who = on_lines(sorted(exceptions)), name_crawlers([crawler.token])
            yield notice("exceptions", verdict=stay, where=where, path=path, crawler=who)
        if unsure := unsure - exceptions.keys():
            yield notice("exceptions:unsure", verdict=stay, where=on_lines(sorted(unsure)))
        by_cause = defaultdict(list)
        for crawler in (it for it in self.audience if it in missed and not it.states_preference):
            ignores_star = ANY not in crawler.chain and not edited.read_by(crawler).choose(crawler)[1]
            by_cause["not-reached:star" if ignores_star else "not-reached:verdict"].append(crawler.token)
        for cause, names in by_cause.items():
            yield notice(cause, crawlers=name_crawlers(names))
        if Judge(edited, self.crawler).decide(goal.path).is_disputed_for(self.crawler):
            yield notice("two-readings:edit")


def _exceptions(goal: Goal, rules: RuleSet, reading: Reading, budget: Budget) -> dict[int, str | None]:
    """Return each line that keeps the other verdict within the extent, with a URL that shows it, or None if unknown."""
    found: dict[int, str | None] = {}
    for rule in (rule for rule in rules.contenders if rule.verdict is not goal.wanted):
        budget.check()

        def confirms(path: str, line: int = rule.line) -> bool:
            return rules.decide(reading.normalise_path(path)).line == line

        overlaps = (overlap for form in goal.forms for overlap in meet(form, general_form(rule)))
        forms = (form for overlap in overlaps for form in requestable_forms(overlap) if rules.decide(form) is rule)
        try:
            if example := next(filter(None, (find_example(form, confirms) for form in forms)), None):
                found[rule.line] = example
        except TooTangled:
            found.setdefault(rule.line, None)
    return found


def _method_phrase(plans: list[RulePlan], regrouping: Regrouping, edited: RobotsFile) -> str:
    """Name all that is done to the file, or nothing if a few words cannot."""
    old, new = (Counter(filter(None, map(bytes.strip, it.all_lines))) for it in (regrouping.robots, edited))
    if regrouping.adds_group:
        return "add a group" if len(plans) == 1 and old <= new else ""
    added = list(dict.fromkeys(line for plan in plans for line in plan.added))
    if any(plan.rewritten for plan in plans) or set(new - old) - set(added):
        return ""
    if all(plan.way is Way.REPEAT for plan in plans):
        return "repeat the * rule"
    if len(added) > _MOST_LINES_IN_TITLE:
        return ""
    dropped = sorted({line for plan in plans for line in plan.dropped})
    steps = [f"remove {on_lines(dropped)}"] if dropped else []
    if added:
        steps.append(f"add {listed([quoted(line.removesuffix(PADDING_NOTE)) for line in added])}")
    return " and ".join(steps)
