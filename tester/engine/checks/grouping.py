"""Groups that reach more crawlers than was meant, or fewer."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from operator import attrgetter

from msgspec import Struct

from tester.engine.checks.faults import merge_faults, shared_fault
from tester.engine.checks.injected import marked_lines
from tester.engine.checks.readers import OTHER_READERS_BY_NAME, reading_of_name
from tester.engine.checks.subject import Subject
from tester.engine.crawlers.crawler import ANY, ANY_OTHER, Crawler, Purpose
from tester.engine.crawlers.names import MAJOR_SEARCH
from tester.engine.findings import ERROR, NOTE, WARNING, Detail, Finding, Severity, make_finding
from tester.engine.matching.groups import FileView, Group, agent_lines
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import crawlers_concerned
from tester.engine.matching.witnesses import EVERY_PATH, StarRuleGaps
from tester.engine.phrases import counted, listed, on_lines, quoted
from tester.engine.readings import READINGS, Reading
from tester.engine.syntax.agents import agent_token, agent_whole_name
from tester.engine.syntax.parser import Record

LISTING_PURPOSES = (Purpose.SEARCH, Purpose.AI_SEARCH, Purpose.AI_TRAINING)


class _Join(Struct, frozen=True):
    group: Group
    before: Record
    after: Record
    between: list[Record]
    blocking_lines: str
    """The group's Disallow lines, in words."""
    is_spared: bool
    """The names above the gap are all of crawlers whose own reading ends the group there."""


def joined_groups(subject: Subject) -> Iterator[Finding]:
    joins = [join for group in subject.robots.google.groups for join in _joins(subject, group)]
    groups = subject.robots.google.groups
    star_lines = {group: agent.line for group in groups for agent in group.agents if agent.value == b"*"}
    # A crawler that runs on into the * group gets the * rules, which is mostly welcome. Parting them would free it.
    into_star = [join for join in joins if star_lines.get(join.group, 0) > join.before.line]
    others = [join for join in joins if star_lines.get(join.group, 0) <= join.before.line]
    if others:
        others.sort(key=attrgetter("is_spared"))
        yield _joins_finding(others, WARNING if others[0].is_spared else ERROR)
    if into_star:
        yield _joins_finding(into_star, WARNING, " If you part them, repeat the * rules in the first group.")


def _joins_finding(joins: list[_Join], severity: Severity, advice: str = "") -> Finding:
    accounts = {record.line: _describe(join) for join in joins for record in (join.before, join.after)}
    details = [Detail(*account) for account in sorted(accounts.items())]
    elsewhere = f" The same happens in {counted(len(joins) - 1, 'more place')}." if joins[1:] else ""
    message = _describe(joins[0]) + elsewhere + advice
    return make_finding("joined-groups", severity, sorted(accounts), message, details=details if joins[1:] else ())


def _describe(join: _Join) -> str:
    apart = [reading.name for reading in READINGS.values() if reading.ends_names(join.between)]
    testers = "its tester" if len(apart) == 1 else "their testers"
    spared = f", so {quoted(join.before.value)} probably does not get it" if join.is_spared else ""
    return (
        f"No rule stands between {quoted(join.before.value)} on line {join.before.line} and {quoted(join.after.value)} "
        f"on line {join.after.line}, so as Google and the standard read it, both get the Disallow on "
        f"{join.blocking_lines}. That does not hold for {listed(apart)}, going by reports of {testers}{spared}."
    )


def _joins(subject: Subject, group: Group) -> Iterator[_Join]:
    """A join matters once the group blocks something."""
    if len(group.agents) < 2 or not (blocks := [rule.line for rule in group.rules if rule.verdict is Verdict.BLOCKED]):
        return
    blocking_lines = on_lines(blocks)
    for before, after, records, is_spared in evident_ends(group, subject.robots.parsed.lines):
        yield _Join(group, before, after, records, blocking_lines, is_spared)


def evident_ends(group: Group, lines: Sequence[bytes]) -> Iterator[tuple[Record, Record, list[Record], bool]]:
    """Where the author evidently ended a group that crawlers go on with. The values are those of a `_Join`."""
    others = {record.line: record for record in group.other_records}
    shuts_site = any(rule.verdict is Verdict.BLOCKED and rule.is_catch_all for rule in group.rules)
    set_apart = {ANY, *(crawler.token.lower() for crawler in MAJOR_SEARCH if shuts_site)}
    readings: set[Reading] = set()
    for before, after in pairwise(group.agents):
        readings.add(reading_of_name(before.value))
        between = range(before.line + 1, after.line)
        if before.value.lower() == after.value.lower():
            continue
        # Lists of names are often spaced out, but hardly one that holds `*`, or shuts Google out with the rest.
        records = [others[line] for line in between if line in others]
        if any(record.has_colon for record in records) or (
            any(not lines[line - 1].strip() for line in between) and agent_token(before.value).lower() in set_apart
        ):
            yield before, after, records, all(it.ends_names(records) for it in readings)
            readings = set()


def repeated_group(subject: Subject) -> Iterator[Finding]:
    first_lines: dict[str, dict[Group, int]] = {}
    spelling = {}
    injected = set(marked_lines(subject.robots))
    for group in subject.robots.google.groups:
        for agent in group.agents:
            name = agent_whole_name(agent.value) or agent_token(agent.value)
            if name and agent.line not in injected and b"/" not in agent.value:
                spelling[name.lower()] = name
                first_lines.setdefault(name.lower(), {}).setdefault(group, agent.line)
    faults = []
    for name, groups in first_lines.items():
        if len(groups) > 1:
            faults += shared_fault(groups.values(), NOTE, f"{len(groups)} groups name {quoted(spelling[name])}.")
    return merge_faults("repeated-group", faults)


class _Escape(Struct, frozen=True):
    crawler: Crawler
    name: str
    agent_lines: list[int]
    path: str
    blocking_line: int

    @property
    def account(self) -> str:
        return (
            f"Line {self.blocking_line} blocks {quoted(self.path)} for crawlers in general, "
            f"but {self.crawler.token} follows only the rules for {self.name}, and may fetch it."
        )


def star_rules_lost(subject: Subject) -> Iterator[Finding]:
    if not (escapes := _escapes_from_star(subject)):
        return
    first, *others = escapes
    message = first.account
    if others:
        message += f" {listed([escape.name for escape in others])} can also fetch URLs that * blocks."
    accounts = {line: escape.account for escape in escapes for line in escape.agent_lines}
    details = [Detail(*account) for account in sorted(accounts.items())] if others else []
    severity = WARNING if any(escape.crawler.purpose in LISTING_PURPOSES for escape in escapes) else NOTE
    yield make_finding("star-rules-lost", severity, sorted(accounts), message, first.path, details)


def _escapes_from_star(subject: Subject) -> list[_Escape]:
    """Return one escape for each name, as the first crawler that answers to it reads the file."""
    robots = subject.robots
    if len(robots.google.by_name) < 2 or ANY not in robots.google.by_name:
        return []
    # Under a * group that shuts everything, naming a crawler is how it is let in.
    if robots.google.rules_for(ANY_OTHER).decide(EVERY_PATH).verdict is Verdict.BLOCKED:
        return []

    @cache
    def finder(view: FileView) -> StarRuleGaps:
        return StarRuleGaps(view.rules_for(ANY_OTHER), subject.budget)

    @cache
    def example(view: FileView, groups: tuple[Group, ...]) -> str | None:
        return finder(view).example_for(view.merged(groups))

    escapes: dict[str, _Escape] = {}
    for crawler in crawlers_concerned(robots, include_cut_names=False).values():
        if robots.google.choose(crawler)[0] in (None, ANY) or ANY not in crawler.fallbacks:
            continue
        if crawler.reading is None and crawler.token.lower() in OTHER_READERS_BY_NAME:
            continue  # a family's name, such as Yandex, and its members are judged
        view = robots.read_by(crawler)
        name, groups = view.choose(crawler)
        if name and name != ANY and name not in escapes and (path := example(view, groups)):
            line = view.rules_for(ANY_OTHER).decide(path).line
            escapes[name] = _Escape(crawler, name, agent_lines(name, groups), path, line)
    return [escape for escape in escapes.values() if not subject.explained.issuperset(escape.agent_lines)]
