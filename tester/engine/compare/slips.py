"""Slips in making an edit: lines that say, or land, somewhere else than their author meant."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial

from tester.engine.budget import Budget
from tester.engine.compare.changes import Change, Changes
from tester.engine.compare.diff import ChangedLines
from tester.engine.compare.phrases import examples_phrase
from tester.engine.crawlers.crawler import ANY, ANY_OTHER
from tester.engine.crawlers.names import crawler_named
from tester.engine.findings import ERROR, Finding, make_finding
from tester.engine.matching.groups import Group
from tester.engine.matching.patterns import Rule, Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.witnesses import general_form, requestable_forms
from tester.engine.phrases import counted, listed, on_lines, shortened
from tester.engine.syntax.parser import Field, Record, as_text

MOST_OF_A_KIND = 3

_ENDS_IN_A_WORD = re.compile(r"(/[^*?$]*?)([A-Za-z0-9]+)\**")
_SHORT_WORD = 2
_FEWEST_LOST = 3
_MOST_IN_A_SNIPPET = 5
_CONTENT_FIELDS = (Field.ALLOW, Field.DISALLOW, Field.SITEMAP)
# Sections that sites commonly have and want crawled, the likeliest first.
_COMMON_SECTIONS = (
    *("products", "about", "blog", "contact", "category", "collections", "news", "shop", "services", "articles"),
    *("pages", "posts", "pricing", "press", "docs", "deals", "events", "entertainment", "faq", "features", "forum"),
    *("guides", "help", "images", "items", "jobs", "locations", "media", "offers", "recipes", "reviews", "resources"),
    *("store", "support", "topics", "travel", "videos"),
)


def short_prefixes(
    old: RobotsFile, new: RobotsFile, changes: Changes, own_paths: Sequence[str], budget: Budget
) -> list[Finding]:
    """A new Disallow that ends inside a word blocks the longer words too."""
    known = {record.value for record in old.parsed.records if record.field is Field.DISALLOW}
    added = {it.line: it for it in new.parsed.records if it.field is Field.DISALLOW and it.value not in known}
    blocks = {it.new_line: it for it in changes.changes if it.new_line in added and it.after is Verdict.BLOCKED}
    paths = sorted(own_paths) if blocks else []
    dangers = []
    for line, change in blocks.items():
        budget.check()
        record = added[line or 0]
        ending = _ENDS_IN_A_WORD.fullmatch(as_text(record.value))
        if ending and (caught := _longer_path(old, new, change, ending[1], ending[2], paths)):
            prefix = shortened(ending[1] + ending[2])
            example = examples_phrase([caught], () if caught in paths else [caught])
            message = f"Disallow: {prefix} on line {line} also blocks longer words, such as {example}."
            dangers.append(make_finding("short-prefix", ERROR, [record.line], message, caught))
            if len(dangers) == MOST_OF_A_KIND:
                break
    return dangers


def _longer_path(
    old: RobotsFile, new: RobotsFile, change: Change, folder: str, word: str, own_paths: list[str]
) -> str | None:
    prefix = folder + word
    # In sorted order, the paths that go on with a small letter form one range.
    candidates = own_paths[bisect_left(own_paths, prefix + "a") : bisect_left(own_paths, prefix + "{")]
    if folder == "/":
        candidates += [folder + name for name in _COMMON_SECTIONS if name.startswith(word) and name != word]
        if len(word) <= _SHORT_WORD:
            candidates.append(prefix + "page")
    crawler = crawler_named(change.crawlers[0])
    before, after = (robots.read_by(crawler).rules_for(crawler) for robots in (old, new))
    return next(
        (
            path
            for path in candidates
            if after.decide(path).line == change.new_line and before.decide(path).verdict is not Verdict.BLOCKED
        ),
        None,
    )


def misplaced_rules(old: RobotsFile, new: RobotsFile, changed: ChangedLines, budget: Budget) -> Iterator[Finding]:
    """A rule added at the end of the file, or below a blank line, joins the group above it."""
    rules_before = cache(partial(_rules_of_name, old))
    for group in new.google.groups:
        if ANY in group.lines_by_name or changed.added.isdisjoint(record.line for record in group.rule_records):
            continue
        budget.check()
        # A rule that the crawler had before has only moved, as when the rules are sorted.
        had = rules_before(next(iter(group.lines_by_name), ""))
        fresh = {it.line for it in group.rule_records if it.line in changed.added and _said(it) not in had}
        is_new_group = not changed.added.isdisjoint(agent.line for agent in group.agents)
        strays = _left_over_in_new_group(new, group) if is_new_group else _appended_to(new, group, fresh)
        strays = [rule for rule in strays if rule.line in fresh and rule.line not in changed.rewrites]
        if lines := _lines_meant_for_all(strays, new, budget):
            names = listed([as_text(agent.value) for agent in _agents_under(new, group, lines[0], budget)], 3)
            subject = "The rule on {} is" if len(lines) == 1 else "The rules on {} are"
            message = f"{subject.format(on_lines(lines))} in the group for {names}, so no other crawler is affected."
            yield make_finding("rule-in-other-group", ERROR, lines, message)


def _agents_under(robots: RobotsFile, group: Group, line: int, budget: Budget) -> list[Record]:
    """Return the group's User-agent lines whose crawlers get this rule. Bing and Yandex end a run of names sooner."""
    named = set()
    for name, lines in group.lines_by_name.items():
        budget.check()
        if line in _lines_of_name(robots, name):
            named.update(lines)
    return [agent for agent in group.agents if agent.line in named] or group.agents


def _appended_to(new: RobotsFile, group: Group, fresh: set[int]) -> list[Rule]:
    """Return the rules that follow an old group's own, after a gap or at the end of a file that has a * group."""
    last_kept = max(record.line for record in (*group.agents, *group.rule_records) if record.line not in fresh)
    added = [rule for rule in group.rules if rule.line > last_kept]
    ends_file = group is new.google.groups[-1] and ANY in new.google.by_name
    return added if added and (ends_file or _has_gap(new, last_kept, added[0].line)) else []


def _left_over_in_new_group(new: RobotsFile, group: Group) -> list[Rule]:
    """Return the rules below a gap that only repeat what a rule for the whole site has said above it.

    Other rules below a gap may well be a second part of the group.
    """
    whole = next((rule for rule in group.rules if rule.is_catch_all), None)
    if whole is None or any(rule.verdict is not whole.verdict for rule in group.rules):
        return []
    below = [rule for rule in group.rules if rule.line > whole.line]
    return below if below and _has_gap(new, whole.line, below[0].line) else []


def _has_gap(robots: RobotsFile, above: int, below: int) -> bool:
    between = robots.parsed.lines[above : below - 1]
    return any(not line.strip() or line.lstrip().lower().startswith(b"sitemap") for line in between)


def _lines_meant_for_all(rules: list[Rule], new: RobotsFile, budget: Budget) -> list[int]:
    if not rules:
        return []
    star, lines = new.google.rules_for(ANY_OTHER), set()
    added = {(rule.verdict, rule.pattern) for rule in rules}
    copied = {it.line for group in new.google.groups for it in group.rules if (it.verdict, it.pattern) in added}
    for rule in rules:
        budget.check()
        form = next(requestable_forms(general_form(rule)), None)
        # Nobody means to close everything to everyone by adding a line.
        if not form or rule.is_catch_all:
            continue
        # A rule that would change nothing for *, or is an exception to a * rule copied with it, is not for everyone.
        decision = star.decide(form)
        if decision.verdict is not rule.verdict and decision.line not in copied:
            lines.add(rule.line)
    return sorted(lines)


def split_groups(old: RobotsFile, new: RobotsFile, changed: ChangedLines, budget: Budget) -> Iterator[Finding]:
    """A group pasted into the middle of another takes over the rules below it."""
    new_agents = [agent for group in new.google.groups for agent in group.agents if agent.line in changed.added]
    agent_lines = [agent.line for agent in new_agents]
    lines_before, rules_now = cache(partial(_lines_of_name, old)), cache(partial(_rules_of_name, new))
    for group in old.google.groups if new_agents else ():
        budget.check()
        first = group.agents[0]
        if first.line in changed.removed or not group.lines_by_name:
            continue
        name = next(iter(group.lines_by_name))
        had, still_has = lines_before(name), rules_now(name)
        lost = [
            changed.new_number(record.line)
            for record in group.rule_records
            if record.value
            and record.line in had
            and record.line not in changed.removed
            and _said(record) not in still_has
        ]
        at = bisect_right(agent_lines, changed.new_number(first.line))
        if at < len(new_agents) and (lost := [line for line in lost if line > agent_lines[at]]):
            pasted, host = (shortened(as_text(agent.value)) for agent in (new_agents[at], first))
            message = (
                f"The new group for {pasted} stands in the middle of the group for {host}. "
                f"So {on_lines(lost)} no longer {'applies' if len(lost) == 1 else 'apply'} to {host}."
            )
            yield make_finding("group-inside-group", ERROR, [agent_lines[at]], message)


def snippet_for_file(old: RobotsFile, new: RobotsFile) -> Iterator[Finding]:
    """A few lines that were meant to be added have taken the place of everything."""
    before, after = (
        [record for record in robots.parsed.records if record.field in _CONTENT_FIELDS and record.value]
        for robots in (old, new)
    )
    loses_star = ANY in old.google.by_name and ANY not in new.google.by_name
    if not loses_star and (2 * len(after) > len(before) or len(after) > _MOST_IN_A_SNIPPET):
        return
    # With both a * group and a sitemap it is a whole file, such as that of another site.
    if ANY in new.google.by_name and new.sitemaps:
        return
    said_before = set(map(_said, old.parsed.records))
    lost = (Counter(map(_said, before)) - Counter(map(_said, after))).total()
    adds_something = any(_said(record) not in said_before for record in new.parsed.records)
    if adds_something and lost and 4 * lost >= 3 * len(before) and (loses_star or lost >= _FEWEST_LOST):
        held = counted(len(before), "rule or sitemap", "rules and sitemaps")
        message = f"The new file drops {lost:,} of the old file’s {held}, and puts other lines in their place."
        yield make_finding("snippet-replaces-file", ERROR, [], message)


def _lines_of_name(robots: RobotsFile, name: str) -> set[int]:
    """Return the lines of the rules under a name, as the crawler of that name divides the file."""
    groups = robots.read_by(crawler_named(name)).by_name.get(name) or robots.google.by_name.get(name, ())
    return {record.line for group in groups for record in group.rule_records}


def _rules_of_name(robots: RobotsFile, name: str) -> set[tuple[Field, bytes]]:
    lines, groups = _lines_of_name(robots, name), robots.google.by_name.get(name, ())
    return {_said(record) for group in groups for record in group.rule_records if record.line in lines}


def _said(record: Record) -> tuple[Field, bytes]:
    return record.field, record.value
