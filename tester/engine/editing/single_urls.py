"""Opens any number of URLs, each by a rule for it alone, as one edit with one proof."""

from collections.abc import Container, Sequence

from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import Crawler
from tester.engine.crawlers.names import inspectors_of, name_crawlers
from tester.engine.editing.proposal import NoEdit, Offer, Proposal, confirm
from tester.engine.editing.regrouping import Party, Regrouping, followers_of
from tester.engine.editing.rule_plans import Extent, Goal, RulePlan, Way, plan_rules
from tester.engine.editing.scope import Direction, Scope, names_of
from tester.engine.editing.verdict_change import Whom
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.notices import notice
from tester.engine.phrases import counted, listed, shortened
from tester.engine.syntax.agents import agent_names

KEY = "urls"


def paths_opened_with(path: str) -> list[str]:
    """Return the path and, for an index.html, its folder's own page, which Google opens by the same rule."""
    page = Goal(path, Extent.URL, Verdict.ALLOWED).folder_page
    return [path, page.removesuffix("$")] if page else [path]


def allow_urls(
    robots: RobotsFile, crawlers: Sequence[Crawler], paths: Sequence[str], whom: Whom, budget: Budget
) -> Proposal:
    """Open those of the normalised paths that a rule of their own can open.

    For everyone, the rules go into the groups that these crawlers follow. Other groups stay as they are.
    """
    try:
        return _propose(robots, crawlers, paths, whom, budget, may_copy=True)
    except NoEdit:
        return _propose(robots, crawlers, paths, whom, budget, may_copy=False)


def _propose(
    robots: RobotsFile, crawlers: Sequence[Crawler], paths: Sequence[str], whom: Whom, budget: Budget, *, may_copy: bool
) -> Proposal:
    sharers = _named_in_groups_of(robots, crawlers) if whom is Whom.EVERYONE else []
    regrouping = Regrouping(robots, [*crawlers, *sharers], budget, may_copy=may_copy)
    parties = regrouping.parties(crawlers)
    fixed = [regrouping.fixed_lines(party) for party in parties]
    plans: dict[str, list[RulePlan]] = {}
    for path in dict.fromkeys(paths):
        budget.check()
        found = [plan for party, lines in zip(parties, fixed, strict=True) if (plan := _plan(path, party, lines))]
        if len(found) == len(parties):
            plans[path] = found
    if not plans:
        raise NoEdit(notice("no-such-edit"))
    for party, own in zip(parties, zip(*plans.values(), strict=True), strict=True):
        if (plan := _merged(own)) != RulePlan(Way.ADD):
            regrouping.change(party, plan)
    followers = [it for it in followers_of(robots, crawlers) if it not in crawlers]
    if whom is Whom.PURPOSE:
        followers = inspectors_of(crawlers)
        regrouping.keep_followers_as_they_are(but=followers)
    opened = dict.fromkeys(it for path in plans for it in paths_opened_with(path))
    reached = None if whom is Whom.EVERYONE else names_of([*crawlers, *followers])
    scope = Scope(Direction.OPENS, tuple(f"{path}$" for path in opened), reached)
    what = shortened(next(iter(plans))) if len(plans) == 1 else counted(len(plans), "URL")
    who = name_crawlers([it.token for it in crawlers])
    others = ", and crawlers that follow the same rules" if whom is Whom.EVERYONE or followers else ""
    caveats = list(regrouping.caveats())
    if pages := [shortened(path) for path in opened if path not in plans]:
        caveats.append(notice("folder-pages", pages=listed(pages, 3)))
    offer = Offer(KEY, f"Allow {what} for {who}{others}", False)
    return confirm(robots, regrouping.result(), offer, budget, caveats, scopes=[scope])


def _named_in_groups_of(robots: RobotsFile, crawlers: Sequence[Crawler]) -> list[Crawler]:
    groups = (group for crawler in crawlers for group in robots.read_by(crawler).choose(crawler)[1])
    return [Crawler(name) for group in groups for agent in group.agents for name in agent_names(agent.value)]


def _plan(path: str, party: Party, fixed: Container[int]) -> RulePlan | None:
    """Return None if no rule can spell the path, or if a rule that blocks other URLs too would have to go."""
    if "*" in path:
        return None
    goal = Goal(path, Extent.URL, Verdict.ALLOWED, next(iter(party.rule_sets)))
    if all(goal.holds_in_general(rules, reading) for reading, rules in party.rule_sets.items()):
        return RulePlan(Way.ADD)
    plan = plan_rules(Way.REMOVE, goal, party.rule_sets, fixed) or plan_rules(Way.ADD, goal, party.rule_sets, fixed)
    if plan and plan.dropped:
        dropped = (rule for rules in party.rule_sets.values() for rule in rules.rules if rule.line in plan.dropped)
        return plan if all(goal.covers(rule.pattern) for rule in dropped) else None
    return plan


def _merged(plans: Sequence[RulePlan]) -> RulePlan:
    return RulePlan(
        Way.ADD,
        frozenset(line for plan in plans for line in plan.dropped),
        {line: value for plan in plans for line, value in plan.rewritten.items()},
        tuple(sorted(line for plan in plans for line in plan.added)),
        min((plan.before for plan in plans if plan.before), default=None),
    )
