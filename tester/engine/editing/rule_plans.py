"""The ways to give a part of a site another verdict within one list of rules. Each is tried under every reading."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cached_property
from itertools import chain

from msgspec import Struct, field
from msgspec.structs import replace

from tester.engine.assets import PHOTO_TYPES, is_about_assets, is_picture
from tester.engine.compare.overlap import shared_forms
from tester.engine.editing.lines import field_for, outranking_line, padded_line
from tester.engine.matching.patterns import Rule, Verdict, compile_rules, locate, split_pattern
from tester.engine.matching.ruleset import RuleSet
from tester.engine.matching.witnesses import (
    ANYTHING,
    as_pattern,
    form_of,
    general_form,
    requestable_forms,
)
from tester.engine.readings import GOOGLE, Reading
from tester.engine.readings.google import index_folder
from tester.engine.syntax.parser import Field, Record, parse

RulesByReading = Mapping[Reading, RuleSet]


class Extent(StrEnum):
    URL = "url"
    QUERY = "query"
    """The same page or file, with any query."""
    PARAMETER = "parameter"
    """Every URL of the site with one parameter, wherever that stands in the query."""
    FOLDER = "folder"
    SITE = "site"


class Way(StrEnum):
    """The kinds of change, in the order in which a careful owner would try them."""

    REPEAT = "repeat"
    REMOVE = "remove"
    ADD = "add"


def folder_of(path: str) -> str:
    return path.partition("?")[0].rpartition("/")[0] + "/"


def up_to_query(path: str) -> str:
    return path.partition("?")[0] + "?"


def parameters_of(path: str) -> list[str]:
    """Return the names of the query's parameters, but for any that a rule could not spell."""
    pairs = (pair.partition("=") for pair in path.partition("?")[2].split("&"))
    return list(dict.fromkeys(name for name, _, _ in pairs if name and "*" not in name))


def parameter_as_written(name: str, path: str) -> str:
    """Return `sort=`, or `print` if the URL has the parameter without `=`."""
    return name if name in path.partition("?")[2].split("&") else f"{name}="


def parameter_patterns(name: str) -> tuple[str, str]:
    """The parameter comes first in the query, or after another. `/*?*id=` would catch gclid too."""
    return f"/*?{name}=", f"/*?*&{name}="


class Goal(Struct, frozen=True, dict=True):
    path: str
    extent: Extent
    wanted: Verdict
    reading: Reading = GOOGLE
    """The reading of the crawler that was asked about, under which the goal must be met at any cost."""
    parameter: str = ""
    keeps_exceptions: bool = False
    """A block leaves the Allow lines for smaller parts of the extent in force."""
    kept: tuple[str, ...] = ()
    """Paths that a block leaves open, wherever they are open now."""

    @cached_property
    def patterns(self) -> tuple[str, ...]:
        """The URLs of the extent, as the values of rules."""
        return {
            Extent.URL: (self.path + "$",),
            Extent.QUERY: (up_to_query(self.path),),
            Extent.PARAMETER: (*parameter_patterns(self.parameter), *(self.bare_patterns if self.is_bare else ())),
            Extent.FOLDER: (folder_of(self.path),),
            Extent.SITE: ("/",),
        }[self.extent]

    @property
    def is_bare(self) -> bool:
        """The URL has the parameter without `=`. Only then are four more rules worth their lines."""
        return parameter_as_written(self.parameter, self.path) == self.parameter

    @property
    def bare_patterns(self) -> tuple[str, ...]:
        """Without `=`, the parameter ends the URL or another follows. `/*?print` would catch printer= too."""
        return tuple(pattern.removesuffix("=") + end for pattern in parameter_patterns(self.parameter) for end in "$&")

    @cached_property
    def folder_page(self) -> str | None:
        """The folder's own page, if an Allow of the goal's index.html cannot help opening it too."""
        return index_folder(_rule_record(self.wanted, self.patterns[0]))

    @cached_property
    def reach(self) -> tuple[str, ...]:
        """The patterns, and the usual way to write a parameter's second place, which owners mean as the same."""
        if self.extent is not Extent.PARAMETER:
            return self.patterns
        bare = self.bare_patterns if self.wanted is Verdict.ALLOWED else ()
        return tuple(dict.fromkeys([*self.patterns, f"/*&{self.parameter}=", *bare]))

    @cached_property
    def forms(self) -> list[str]:
        return [form_of(pattern) for pattern in self.patterns]

    @cached_property
    def probes(self) -> list[str]:
        """The paths on which the goal is tested: the URL itself, and the general forms of its extent."""
        # Whoever blocks a folder of pictures means those of every type, which wider Allow lines may open.
        may_hold_pictures = is_picture(self.path) or is_about_assets(folder_of(self.path))
        hides_pictures = (self.extent, self.wanted) == (Extent.FOLDER, Verdict.BLOCKED) and may_hold_pictures
        pictures = [form + it for form in self.forms for it in PHOTO_TYPES] if hides_pictures else []
        return list(dict.fromkeys([self.path, *self.forms, *pictures]))

    def covers(self, pattern: str) -> bool:
        """Whether every URL of the pattern lies in the extent."""
        form = form_of(pattern)
        rooted = form if form.startswith("/") else "/" + form
        return any(locate(split_pattern(own), rooted) is not None for own in self.reach)

    def is_exception(self, rule: Rule, reading: Reading) -> bool:
        """Whether the rule opens a part of an extent that is to be blocked, other than the URL that was asked about."""
        if not (self.wanted is Verdict.BLOCKED and rule.verdict is Verdict.ALLOWED and self.covers(rule.pattern)):
            return False
        return not any(locate(rule.pieces, reading.normalise_path(probe)) is not None for probe in self.probes)

    def holds_in_general(self, rules: RuleSet, reading: Reading) -> bool:
        """Whether the rules give the wanted verdict, but for any exceptions inside the extent."""
        return all(rules.decide_once(reading.normalise_path(probe)).verdict is self.wanted for probe in self.probes)

    def leaks(self, rules: RuleSet, form: str, dropped: Container[int] = ()) -> list[Rule]:
        """Return the Allow rules that let a parameter through in this place, and that its block must outweigh.

        One that names the parameter is a meant exception, and pages need their styles, scripts and images.
        """
        if (self.extent, self.wanted) != (Extent.PARAMETER, Verdict.BLOCKED):
            return []
        kept = RuleSet((rule for rule in rules.rules if rule.line not in dropped), rules.default) if dropped else rules
        naming = re.compile(rf"[?&*]{re.escape(self.parameter)}(?:[=*&$]|\Z)")
        allows = (rule for rule in kept.contenders if rule.verdict is Verdict.ALLOWED)
        general = (rule for rule in allows if not (naming.search(rule.pattern) or is_about_assets(rule.pattern)))
        return [rule for rule in general if _may_decide_within(form, rule, kept)]

    def is_met(self, rules: RuleSet, reading: Reading) -> bool:
        if not self.holds_in_general(rules, reading) or any(self.leaks(rules, form) for form in self.forms):
            return False
        allows = (rule for rule in rules.contenders if rule.verdict is Verdict.ALLOWED and self.covers(rule.pattern))
        may_stay = self.wanted is Verdict.ALLOWED or self.keeps_exceptions
        return may_stay or not any(rules.decide(general_form(it)) is it for it in allows)


def _may_decide_within(form: str, rule: Rule, rules: RuleSet) -> bool:
    parts = shared_forms(form, general_form(rule))
    return parts is None or any(rules.decide(it) is rule for part in parts for it in requestable_forms(part))


class RulePlan(Struct, frozen=True):
    way: Way
    dropped: frozenset[int] = frozenset()
    rewritten: Mapping[int, bytes] = field(default_factory=dict)
    """The new value of each of these lines."""
    added: tuple[bytes, ...] = ()
    before: int | None = None
    """The new lines go before this one, so that a crawler that stops at the first match agrees."""


def plan_rules(way: Way, goal: Goal, rule_sets: RulesByReading, fixed: Container[int]) -> RulePlan | None:
    """Return the change, or None if the goal cannot be met in this way. The `fixed` lines cannot be edited."""
    plan = _PLANNERS[way](goal, rule_sets, fixed)
    if plan is None or any(line in fixed for line in (*plan.dropped, *plan.rewritten)):
        return None
    if not goal.keeps_exceptions:
        return plan
    return replace(plan, added=(*dict.fromkeys(_keeping_open(goal, plan, rule_sets)), *plan.added))


def _keeping_open(goal: Goal, plan: RulePlan, rule_sets: RulesByReading) -> Iterator[bytes]:
    """Yield an Allow for each exception and each kept path that is open now, and that the plan would close."""
    lengths: dict[str, int] = {}
    for reading, rules in rule_sets.items():
        added = compile_rules(parse(b"\n".join(plan.added)).records, reading)
        after = RuleSet([*(rule for rule in rules.rules if rule.line not in plan.dropped), *added], rules.default)
        exceptions = (rule for rule in rules.contenders if goal.is_exception(rule, reading))
        samples = [(rule.pattern, form) for rule in exceptions for form in requestable_forms(general_form(rule))]
        for pattern, path in (*samples, *((f"{it}$", reading.normalise_path(it)) for it in goal.kept)):
            if rules.decide(path).verdict is Verdict.ALLOWED and (rival := after.decide(path)).verdict is goal.wanted:
                lengths[pattern] = max(lengths.get(pattern, 0), rival.length)
    for pattern, length in lengths.items():
        # A rule for one exact URL cannot be lengthened, since a star anywhere in it would match more.
        if "*" in pattern or not pattern.endswith("$") or len(pattern) >= length:
            yield padded_line(Field.ALLOW, pattern, _padded(pattern, length))


def _removal(goal: Goal, rule_sets: RulesByReading, fixed: Container[int]) -> RulePlan | None:
    rivals = _deciding_rivals(goal, rule_sets)
    if not rivals or not all(map(goal.covers, (rule.pattern for rule in rivals))):
        return None
    dropped = {rule.line for rule in rivals} | _exceptions_within(goal, rule_sets, fixed)
    if any(goal.leaks(rules, form, dropped) for rules in rule_sets.values() for form in goal.forms):
        return None
    return RulePlan(Way.REMOVE, frozenset(dropped))


def _addition(goal: Goal, rule_sets: RulesByReading, fixed: Container[int]) -> RulePlan | None:
    """Add the extent's own rules. They replace those that they reverse, and are lengthened only if they must be."""
    if goal.extent is Extent.PARAMETER and goal.wanted is Verdict.ALLOWED:
        return None  # Such an Allow would let /admin/?page=2 past `Disallow: /admin/`.
    rivals = {reading: list(_rivals(goal, rules, reading)) for reading, rules in rule_sets.items()}
    every_rival = [rule for rules in rivals.values() for rule in rules]
    dropped = {rule.line for rule in every_rival if goal.covers(rule.pattern) and rule.line not in fixed}
    dropped |= _exceptions_within(goal, rule_sets, fixed)

    def rank_of(pattern: str, reading: Reading) -> int:
        return compile_rules([_rule_record(goal.wanted, pattern)], reading)[0].rank

    def unbeaten(pattern: str, reading: Reading) -> list[Rule]:
        rank = rank_of(pattern, reading)
        return [rule for rule in rivals.get(reading, ()) if rule.rank > rank and rule.line not in dropped]

    longest = max((rule.length for rule in every_rival if rule.line not in dropped), default=0)
    # An Allow wins a tie, so a Disallow has to be longer than its rivals.
    winning_length = longest + 1 if goal.wanted is Verdict.BLOCKED else longest
    added: list[bytes] = []
    rewritten = {}
    for plain, form in zip(goal.patterns, goal.forms, strict=True):
        leaks = {reading: goal.leaks(rules, form, dropped) for reading, rules in rule_sets.items()}
        if goal.extent is Extent.PARAMETER and _is_blocked_already(form, goal.path, rule_sets):
            added += _outweighing(chain(*leaks.values()), form)
            continue
        padded = plain if goal.extent is Extent.URL else _padded(plain, winning_length)
        pattern = min(plain, padded, key=lambda it: sum(len(unbeaten(it, reading)) for reading in rivals))
        added.append(padded_line(field_for(goal.wanted), plain, pattern))
        longer = (rule for reading in leaks for rule in leaks[reading] if rule.rank > rank_of(pattern, reading))
        added += _outweighing(longer, form)
        # A rule that still wins loses its final stars, or has to go. The gate tells whether that does more.
        for rule in unbeaten(pattern, goal.reading):
            if rule.pattern.endswith("*") and len(shorter := rule.pattern.rstrip("*") or "/") < len(pattern):
                rewritten[rule.line] = shorter.encode()
            else:
                dropped.add(rule.line)
    before = min((rule.line for rule in every_rival if rule.line not in fixed), default=None)
    return RulePlan(Way.ADD, frozenset(dropped), rewritten, tuple(dict.fromkeys(added)), before)


def _padded(pattern: str, length: int) -> str:
    """Stars lengthen a rule and match nothing more at its end, or beside another star."""
    stars = "*" * (length - len(pattern))
    return pattern.replace("*", "*" + stars, 1) if pattern.endswith("$") else pattern + stars


def _outweighing(allows: Iterable[Rule], form: str) -> list[bytes]:
    """Return lines that block a parameter inside each Allow.

    One padded rule would outweigh the Allow lines for styles too, and does not win under every reading.
    """
    lengths: dict[str, int] = {}
    for rule in sorted(allows, key=lambda rule: rule.line):
        for pattern in _shared_patterns(form, rule):
            lengths[pattern] = max(lengths.get(pattern, 0), rule.length + 1)
    return [outranking_line(Field.DISALLOW, pattern, length) for pattern, length in lengths.items()]


def _shared_patterns(form: str, rule: Rule) -> list[str]:
    """Return the patterns of the URLs that both match. If they cannot be listed, the edit names the rule as left."""
    parts = dict.fromkeys(shared_forms(form, general_form(rule)) or ())
    return [as_pattern(part) for part in parts if any(requestable_forms(part))]


def _is_blocked_already(form: str, path: str, rule_sets: RulesByReading) -> bool:
    """Whether one of a parameter's two places is blocked, so that only the other needs a rule."""
    probes = [form, path] if locate(tuple(form.split(ANYTHING)), path) else [form]
    return all(rules.decide_once(it).verdict is Verdict.BLOCKED for rules in rule_sets.values() for it in probes)


def _rule_record(verdict: Verdict, pattern: str) -> Record:
    return Record(1, field_for(verdict), b"", pattern.encode(), True, False)


_PLANNERS: dict[Way, Callable[[Goal, RulesByReading, Container[int]], RulePlan | None]] = {
    Way.REMOVE: _removal,
    Way.ADD: _addition,
}


def _matches(goal: Goal, rules: RuleSet, reading: Reading) -> list[Sequence[Rule]]:
    return [rules.matching(reading.normalise_path(probe)) for probe in goal.probes]


def _rivals(goal: Goal, rules: RuleSet, reading: Reading) -> Iterable[Rule]:
    return (rule for matches in _matches(goal, rules, reading) for rule in matches if rule.verdict is not goal.wanted)


def _deciding_rivals(goal: Goal, rule_sets: RulesByReading) -> list[Rule]:
    """Return the rules that outrank one with the wanted verdict. The list is empty if no such rule matches."""
    rivals = []
    for reading, rules in rule_sets.items():
        for matches in _matches(goal, rules, reading):
            ranked = [*matches, rules.default]
            wanted_at = next((at for at, rule in enumerate(ranked) if rule.verdict is goal.wanted), None)
            if wanted_at is None:
                return []
            rivals += ranked[:wanted_at]
    return rivals


def _exceptions_within(goal: Goal, rule_sets: RulesByReading, fixed: Container[int]) -> set[int]:
    """Return the Allow lines inside an extent that is to be blocked, which go with the edit unless it keeps them.

    When an extent is opened, the Disallow lines inside it stay, since they may guard something. Only those go
    that carry a parameter's block into an Allow, or to where it has no `=`.
    """
    if (goal.extent, goal.wanted) == (Extent.PARAMETER, Verdict.ALLOWED):
        every = [rule for rules in rule_sets.values() for rule in rules.rules if rule.line not in fixed]
        opening = (rule for rule in every if rule.verdict is Verdict.ALLOWED)
        forms = [form_of(it) for it in (*parameter_patterns(goal.parameter), *goal.bare_patterns)]
        carried = {split_pattern(it) for rule in opening for form in forms for it in _shared_patterns(form, rule)}
        carried.update(map(split_pattern, goal.bare_patterns))
        return {it.line for it in every if it.verdict is Verdict.BLOCKED and it.pieces in carried}
    if goal.wanted is not Verdict.BLOCKED or goal.keeps_exceptions:
        return set()
    allows = (rule for rules in rule_sets.values() for rule in rules.rules if rule.verdict is Verdict.ALLOWED)
    return {rule.line for rule in allows if goal.covers(rule.pattern) and rule.line not in fixed}
