"""The proof that an edit changes no verdict outside its scopes, under any reading.

The patterns of a scope are put above all other rules, in both the old file and the new. No URL that they match can then
change, so whatever change the comparison still finds lies outside the scope.
"""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.compare.flips import FlipSearch, Move
from tester.engine.compare.involved import InvolvedRules, changed_values
from tester.engine.crawlers.crawler import Crawler
from tester.engine.crawlers.names import crawler_named, name_crawlers
from tester.engine.editing.scope import Direction, Scope
from tester.engine.matching.groups import FileView, agent_lines
from tester.engine.matching.patterns import Verdict, compile_rules
from tester.engine.matching.prefixes import PrefixFamilies
from tester.engine.matching.robots import RobotsFile, crawlers_concerned
from tester.engine.matching.ruleset import RuleSet
from tester.engine.notices import Notice, notice
from tester.engine.phrases import on_lines, quoted, shortened
from tester.engine.readings import GOOGLE, READINGS, Evidence, Reading
from tester.engine.syntax.agents import agent_whole_name
from tester.engine.syntax.escapes import encode_pattern
from tester.engine.syntax.parser import RULE_FIELDS, Field, Record

_ABOVE_ANY_RULE = 1 << 60


class Unproven(Exception):
    """The search found no change outside the scopes, but may have missed one."""


class Breach(NamedTuple):
    """One verdict that changes outside the scopes."""

    crawler: Crawler
    reading: Reading
    path: str
    before: Verdict
    after: Verdict
    is_meant: bool
    """The edit may change other verdicts of this crawler."""


class _Duty(NamedTuple):
    """What must be proved of one crawler under one reading."""

    crawler: Crawler
    reading: Reading
    scopes: tuple[Scope, ...]
    model: tuple[RobotsFile, Reading] | None
    """A verdict may also become the one that this file gives under this reading."""


class _DisagreementSearch(FlipSearch):
    """Searches only for changes to a verdict other than the one that another reading gives."""

    def __init__(self, search: FlipSearch, model: RuleSet, model_reading: Reading) -> None:
        super().__init__(search.old, search.new, search.reading, search.budget)
        self._model, self._model_reading = model, model_reading

    @cached_property
    def _model_rules(self) -> PrefixFamilies:
        return PrefixFamilies(self._model.contenders)

    def move_of(self, path: str) -> Move | None:
        move = super().move_of(path)
        agrees = move and self._model.decide(self._model_reading.normalise_path(path)).verdict is move.after
        return None if agrees else move

    def _forms(self, move: Move, first: str, second: str) -> Iterator[str]:
        for form in super()._forms(move, first, second):
            yield form
            # The model agrees on the form as a whole, but one of its rules may decide a part of it otherwise.
            if super().move_of(form) == move:
                yield from self._narrowed(form, self._model_rules, move.after)


def readings_for(crawler: Crawler) -> list[Reading]:
    """Return a crawler's own reading and the literal one. Where its own is not known, it could be any."""
    others = (it for it in READINGS.values() if crawler.reading is None or it.evidence is Evidence.STANDARD)
    return list(dict.fromkeys([crawler.reading_used, *others]))


def find_breach(old: RobotsFile, new: RobotsFile, scopes: Sequence[Scope], budget: Budget) -> Breach | None:
    """Return a change outside the scopes, or None if it is proved that there is none. Raise Unproven if neither."""

    def duties() -> Iterator[_Duty]:
        for crawler, reading in _readers((old, new), budget, lambda it: tuple(scope.names(it) for scope in scopes)):
            own = tuple(scope for scope in scopes if scope.applies_to(crawler, reading))
            model = next((it.agrees_with for it in own if it.agrees_with not in (None, reading)), None)
            yield _Duty(crawler, reading, own, (new, model) if model else None)

    return _first_breach(old, new, duties(), budget)


def find_disagreement(
    old: RobotsFile, new: RobotsFile, model: RobotsFile, budget: Budget, is_exempt: Callable[[Crawler, Reading], bool]
) -> Breach | None:
    """Return a change to a verdict other than the model's, or None if there is none. Raise Unproven if neither."""
    readers = _readers(
        (old, new, model), budget, lambda it: tuple(is_exempt(it, reading) for reading in readings_for(it))
    )
    duties = (_Duty(crawler, it, (), (model, it)) for crawler, it in readers if not is_exempt(crawler, it))
    return _first_breach(old, new, duties, budget)


def _readers(
    files: Sequence[RobotsFile], budget: Budget, kind_of: Callable[[Crawler], object]
) -> list[tuple[Crawler, Reading]]:
    """Return crawlers with each of their readings. Its own comes before any other, as the plainest to explain.

    The first crawler of a kind stands for all of that kind that the files cannot tell apart from it.
    """
    crawlers = {name.lower(): crawler for name, crawler in crawlers_concerned(*files).items()}
    named: set[str] = set()
    for view in {robots.read_as(reading): None for robots in files for reading in READINGS.values()}:
        named.update(view.by_name)
        # Some readings find a User-agent line where Google's finds none.
        for name in (agent_whole_name(agent.value) for group in view.groups for agent in group.agents):
            if name and name.lower() not in crawlers:
                crawlers[name.lower()] = crawler_named(name)
    unlike: dict[object, Crawler] = {}
    for crawler in crawlers.values():
        budget.check()
        names = [key for _, key in crawler.lookup_names if key in named]
        unlike.setdefault((kind_of(crawler), crawler.reading, crawler.states_preference, *names), crawler)
    readers = [(crawler, reading) for crawler in unlike.values() for reading in readings_for(crawler)]
    return sorted(readers, key=lambda reader: reader[1] is not reader[0].reading_used)


def _first_breach(old: RobotsFile, new: RobotsFile, duties: Iterable[_Duty], budget: Budget) -> Breach | None:
    is_proved = True
    searched: set[object] = set()
    for crawler, reading, scopes, model in duties:
        budget.check()
        views = [old.read_as(reading), new.read_as(reading), *([model[0].read_as(model[1])] if model else ())]
        groups = [view.choose(crawler)[1] for view in views]
        # Readings that share their views have the same rules, and a proof about rules holds for any spelling of a URL.
        key = *map(id, scopes), crawler.states_preference and not all(groups), *views, *groups
        if key in searched:
            continue
        searched.add(key)
        for search, direction in _searches(views, crawler, reading, scopes, budget):
            if model:
                search = _DisagreementSearch(search, views[2].rules_for(crawler), model[1])
            # Changes in the other direction can be many, and are in scope.
            if flip := next(search.flips(direction.includes), None):
                return Breach(crawler, reading, flip.example, flip.move.before, flip.move.after, bool(scopes))
            is_proved &= search.complete
    if not is_proved:
        raise Unproven
    return None


def _searches(
    views: Sequence[FileView], crawler: Crawler, reading: Reading, scopes: Sequence[Scope], budget: Budget
) -> Iterator[tuple[FlipSearch, Direction]]:
    """Yield searches, each with the direction in which its changes lie outside the scopes."""
    directions: dict[frozenset[str], Direction] = {}
    for direction in Direction:
        patterns = frozenset(it for scope in scopes if direction in scope.direction for it in scope.patterns)
        if "/" not in patterns:
            directions[patterns] = directions.get(patterns, direction) | direction
    if not directions:
        return
    changed = changed_values(views[0], views[1], crawler)
    causes = {Direction.OPENS: changed.opening, Direction.CLOSES: changed.closing}
    for patterns, direction in directions.items():
        if suspects := [value for each in direction for value in causes[each] if not _is_masked(value, patterns)]:
            involved = InvolvedRules(crawler, suspects)
            old, new = (_masked(involved.in_view(view), patterns, reading) for view in views[:2])
            yield FlipSearch(old, new, reading, budget), direction


def _is_masked(value: bytes, patterns: frozenset[str]) -> bool:
    """A rule that is itself one of the patterns changes nothing outside them. One for index.html may reach further."""
    return b"index.htm" not in value and encode_pattern(value) in patterns


def _masked(rules: RuleSet, patterns: frozenset[str], reading: Reading) -> RuleSet:
    if not patterns:
        return rules
    records = (Record(1, Field.DISALLOW, b"", pattern.encode(), True, False) for pattern in sorted(patterns))
    masks = [replace(rule, rank=rule.rank + _ABOVE_ANY_RULE) for rule in compile_rules(records, reading)]
    return RuleSet([*masks, *rules.rules], rules.default)


def explain(breach: Breach, old: RobotsFile) -> Notice:
    """Say what the edit would also do, and which line to fix first if one is the cause."""
    verb = "open" if Direction.between(breach.before, breach.after) is Direction.OPENS else "block"
    path = "the home page" if breach.path == "/" else shortened(breach.path)
    effect = f"{verb} {path} for {name_crawlers([breach.crawler.token])}"
    if breach.reading is not breach.crawler.reading_used:
        effect += f", if it reads the file as {breach.reading.name} does"
    if not (line := _disputed_line(old, breach)):
        if line := _disputed_start(old, breach):
            return notice("out-of-scope:joined", [line], effect=effect, line=line)
        if lines := old.read_as(breach.reading).agent_lines(breach.crawler):
            return notice("out-of-scope:rules", effect=effect, where=on_lines(lines))
        return notice("out-of-scope", effect=effect)
    if line == 1 and old.parsed.byte_order_mark not in (b"", BOM_UTF8):
        return notice("out-of-scope:byte-order-mark", [line], effect=effect)
    return notice("out-of-scope:slip", [line], effect=effect, line=line, text=quoted(old.all_lines[line - 1].strip()))


def _disputed_start(old: RobotsFile, breach: Breach) -> int | None:
    """Return a User-agent line in the crawler's groups at which some readings start a new group, and Google's not."""
    joined = {agent.line for group in old.google.choose(breach.crawler)[1] for agent in group.agents[1:]}
    starts = (group.agents[0].line for reading in READINGS.values() for group in old.read_as(reading).groups)
    return max(joined.intersection(starts), default=None)


def _disputed_line(old: RobotsFile, breach: Breach) -> int | None:
    """Return a line that readings take differently: the first from where the crawler's groups start, or the last."""
    readings = {breach.reading, breach.crawler.reading_used, GOOGLE} if breach.is_meant else READINGS.values()
    views = set(map(old.read_as, readings))
    meanings = [
        {(it.line, it.field.value) for it in view.records if it.field in (Field.USER_AGENT, *RULE_FIELDS)}
        | {(line, key) for _, key in breach.crawler.lookup_names for line in agent_lines(key, view.groups)}
        for view in views
    ]
    disputed = {line for line, _ in set.union(*meanings) - set.intersection(*meanings)}
    # Yandex takes an empty Disallow as `Allow: /`, which is the cause only for a crawler that gets that rule.
    in_force = {rule.line for rule in old.read_as(breach.reading).rules_for(breach.crawler).rules}
    empty = {it.line for it in old.strict.records if it.field is Field.DISALLOW and not it.value}
    disputed -= empty - in_force
    start = min((line for view in views for line in view.agent_lines(breach.crawler)), default=0)
    return min((line for line in disputed if line >= start), default=max(disputed, default=None))
