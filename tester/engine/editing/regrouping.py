"""Puts a change of rules where it reaches the crawlers that are meant, and no others.

A group that only they follow is edited in place. From a group that they share, they move to one of their own,
which repeats the rules that they had.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec import Struct, field

from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import Crawler
from tester.engine.crawlers.names import name_crawlers
from tester.engine.crawlers.table import CRAWLERS
from tester.engine.editing.layout import LONGEST_COPY, Layout, NewGroup, group_settings, rule_records
from tester.engine.editing.lines import copy_of, record_line, with_value
from tester.engine.editing.placement import Addition, place
from tester.engine.editing.rule_plans import RulePlan, Way
from tester.engine.editing.scope import names_of
from tester.engine.matching.groups import Group, Selection
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.ruleset import RuleSet
from tester.engine.notices import Notice, notice
from tester.engine.readings import Reading
from tester.engine.syntax.agents import agent_names
from tester.engine.syntax.edits import Edit, replace_line


class Party(Struct):
    """Crawlers that follow the same groups, and so take the same change."""

    selection: Selection
    is_named: bool
    """The groups are found by the name of a crawler that is meant, and not by a fallback such as `*`."""
    names: list[str] = field(default_factory=list)
    rule_sets: dict[Reading, RuleSet] = field(default_factory=dict)


class Regrouping:
    def __init__(
        self,
        robots: RobotsFile,
        meant: Iterable[Crawler],
        budget: Budget,
        *,
        may_copy: bool = True,
        may_end_groups: bool = False,
    ) -> None:
        """Without `may_copy`, shared rules stay in place, since a corrected copy of a slip is read differently.

        With `may_end_groups`, rules are added also to a group that runs into the next for some readers.
        """
        self.layout, self.robots, self.budget = Layout(robots), robots, budget
        self._may_copy, self._may_end_groups = may_copy, may_end_groups
        self._named_twice: list[str] = []
        self.meant = {crawler.token.lower() for crawler in meant}
        self._copies: dict[str, list[str]] = {}
        self._followers: list[str] = []
        self._sharers: list[str] = []
        self._edits: list[Edit] = []
        self._additions: list[Addition] = []
        self._new_groups: list[NewGroup] = []
        self._leaving: set[str] = set()
        self._changed_names: set[str] = set()

    @property
    def adds_group(self) -> bool:
        return bool(self._new_groups or place(self.layout, self._additions)[1])

    def parties(self, crawlers: Iterable[Crawler]) -> list[Party]:
        found: dict[object, Party] = {}
        for crawler in crawlers:
            self.budget.check()
            selection = self.robots.read_by(crawler).select(crawler)
            is_named = (selection.name or "").lower() in self.meant
            key = is_named, *((group.agents[0].line, group.agents[-1].line) for group in selection.groups)
            party = found.setdefault(key, Party(selection, is_named))
            party.names.append(selection.name if is_named and selection.name else crawler.token)
            party.rule_sets[crawler.reading_used] = self.robots.read_by(crawler).merged(selection.groups)
        return list(found.values())

    def fixed_lines(self, party: Party) -> Collection[int]:
        """Return the lines that bind the party and cannot be edited.

        A crawler that only falls back on a CDN's lines escapes them by getting its own group.
        """
        if not self._may_copy:
            shared = (it for it in party.selection.groups if not (party.is_named and self._is_exclusive(it)))
            return self.layout.injected | {record.line for group in shared for record in group.rule_records}
        return self.layout.injected if party.is_named else ()

    def change(self, party: Party, plan: RulePlan, *, shuts_site: bool = False) -> None:
        self._changed_names.update(name.lower() for name in party.names)
        owned = [group for group in party.selection.groups if self.layout.is_owned(group)]
        exclusive = [group for group in owned if self._is_exclusive(group)]
        only_adds = not (plan.dropped or plan.rewritten)
        if party.is_named and (exclusive == owned or (only_adds and not shuts_site)):
            self._change_in_place(party, plan, exclusive)
        elif shuts_site:
            self.leave_groups(party.names)
            self._new_groups.append((party.names, plan.added or [b"Disallow: /"]))
        elif party.is_named:
            self.leave_groups(party.names)
            self._new_groups.append((party.names, self._body(owned, plan)))
        else:
            self.inherit(party.names, party.selection, plan)

    def _is_exclusive(self, group: Group) -> bool:
        """Whether only crawlers that are meant follow the group's lines, under any reading."""
        agents = (agent for seen in self.layout.seen_as(group) for agent in seen.agents)
        return all(not names or names & self.meant for names in (agent_names(agent.value) for agent in agents))

    def _change_in_place(self, party: Party, plan: RulePlan, groups: Sequence[Group]) -> None:
        records = {record.line: record for group in groups for record in group.rule_records}
        self._edits += map(self.layout.remove, sorted(plan.dropped))
        for line, value in plan.rewritten.items():
            self._edits.append(replace_line(line, with_value(self.layout.line(line), records[line], value)))
        groups = [
            it
            for it in groups
            if self.layout.takes_additions(it) and (self._may_end_groups or not self.layout.runs_on(it))
        ]
        if plan.added and groups:
            self._additions.append(Addition(party.names, plan.added, groups, plan.before))
        elif plan.added:
            self._new_groups.append((party.names, plan.added))
            if any(map(self.layout.runs_on, party.selection.groups)):
                self._named_twice += party.names

    def leave_groups(self, names: Sequence[str]) -> None:
        self._leaving.update(map(str.lower, names))
        self._changed_names |= self._leaving

    def inherit(
        self, names: Sequence[str], source: Selection, plan: RulePlan | None = None, settings: Sequence[bytes] = ()
    ) -> None:
        """Give crawlers the rules of the source's groups as they now stand, with the plan's change on top."""
        self._changed_names.update(map(str.lower, names))
        plan = plan or RulePlan(Way.ADD)
        is_steady = not (plan.dropped or plan.rewritten or settings) and (source.name or "").lower() not in self.meant
        longest_copy = LONGEST_COPY if self._may_copy else -1
        if is_steady and (shared := self.layout.share_rules(names, source, longest_copy)):
            self._edits += shared
            if plan.added:
                self._sharers += names
                self._new_groups.append((names, plan.added))
            return
        self._new_groups.append((names, self._body(source.groups, plan, settings)))
        is_copy = source.name and names[0] not in self._followers
        if is_copy and any(record.line not in plan.dropped for record in rule_records(source.groups)):
            self._copies.setdefault(str(source.name), []).extend(names)

    def _body(self, groups: Sequence[Group], plan: RulePlan, settings: Sequence[bytes] = ()) -> list[bytes]:
        kept = [
            record_line(record.field, plan.rewritten.get(record.line, record.value))
            for record in rule_records(groups)
            if record.line not in plan.dropped
        ]
        rules = [*plan.added, *kept] or [b"Allow: /"]
        return [*rules, *(settings or map(copy_of, group_settings(groups)))]

    def keep_followers_as_they_are(self, but: Collection[Crawler]) -> None:
        """Give a group of its own to each other crawler that would fall back on a changed one."""
        for crawler in followers_of(self.robots, map(Crawler, self._changed_names)):
            if crawler.token.lower() not in self.meant and crawler not in but:
                self._followers.append(crawler.token)
                self.inherit([crawler.token], self.robots.read_by(crawler).select(crawler))

    def caveats(self) -> Iterator[Notice]:
        if self._followers:
            names = name_crawlers(self._followers)
            yield notice("followers-kept", crawlers=names)
        if self._named_twice:
            yield notice("second-group", crawlers=name_crawlers(self._named_twice))
        if apart := [name for names, _ in place(self.layout, self._additions)[1] for name in names]:
            yield notice("second-group:joined", crawlers=name_crawlers(apart))
        if self._sharers:
            yield notice("shared-rules", crawlers=name_crawlers(self._sharers))
        for source, copiers in self._copies.items():
            yield notice("copied-rules", crawlers=name_crawlers(copiers), source=source)

    def result(self) -> RobotsFile:
        added, apart = place(self.layout, self._additions)
        edits, new_groups = [*self._edits, *added], [*self._new_groups, *apart]
        leaving = self.layout.remove_names(self.layout.lines_naming(self._leaving), edits)
        edited = self.layout.edited(dict.fromkeys([*edits, *leaving]))
        if not new_groups:
            return edited
        layout = Layout(edited)
        return layout.edited(layout.add_groups(new_groups))


def followers_of(robots: RobotsFile, leaders: Iterable[Crawler]) -> list[Crawler]:
    """Return the known crawlers that follow a group of one of the leaders, or would if it had one."""
    names, followers = names_of(leaders), []
    for crawler in CRAWLERS:
        chosen = robots.read_by(crawler).choose(crawler)[0]
        tried = crawler.chain[: crawler.chain.index(chosen) + 1] if chosen else crawler.chain
        if names.intersection(map(str.lower, tried[1:])):
            followers.append(crawler)
    return followers
