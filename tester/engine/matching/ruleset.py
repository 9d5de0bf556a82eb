"""The rules that one crawler follows, indexed so that a path meets only the few that could match it."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, compress, filterfalse, repeat
from operator import ne
from typing import Any

from tester.engine.budget import Budget
from tester.engine.matching.patterns import LINE_BITS, NO_MATCH, Pieces, Rule, by_rank
from tester.engine.matching.prefixes import AFTER_ANY_PATH, PrefixFamilies
from tester.engine.urls import ROBOTS_PATH

_EDGE = "\n"  # marks the start and the end of a path; no pattern can hold it

_is_in_every_path = {_EDGE, _EDGE + "/"}.__contains__
_PATHS_PER_PASS = 256
_WORK_PER_CHECK = 1_000  # characters searched plus rules tried
_SCANS_BEFORE_INDEXING = 8  # building the index costs about as much as this many scans

_Index = tuple[list[str], list[Rule], Any, list[list[Rule]]]


class RuleSet:
    """Plain rules are found by their prefix, with one binary search.

    A rule with `*` or `$` is filed under its rarest literal piece, and is tried only when one Aho-Corasick pass
    finds that piece in the path. So thousands of rules that all start with `/*` cost no more than a few.
    """

    def __init__(self, rules: Iterable[Rule], default: Rule = NO_MATCH) -> None:
        self.rules = sorted(rules, key=by_rank, reverse=True)
        self.default = default
        self._index: _Index | None = None
        self._scans_left = _SCANS_BEFORE_INDEXING

    @cached_property
    def _best_by_shape(self) -> dict[object, Rule]:
        return {_shape(rule): rule for rule in reversed(self.rules)}

    @cached_property
    def contenders(self) -> list[Rule]:
        """The best rule of each distinct pattern. No other can ever decide."""
        return list(self._best_by_shape.values())

    @cached_property
    def _strengths(self) -> dict[object, int]:
        """Each contender's rank without its line, by its shape."""
        return {shape: rule.rank >> LINE_BITS for shape, rule in self._best_by_shape.items()}

    def has_equal_of(self, rule: Rule) -> bool:
        """Tell whether a contender differs from this rule in its line at most."""
        return self._strengths.get(_shape(rule)) == rule.rank >> LINE_BITS

    def contenders_not_in(self, other: "RuleSet") -> list[Rule]:
        """Return the contenders of which the other set has no equal."""
        others = map(other._strengths.get, self._strengths)
        return list(compress(self.contenders, map(ne, self._strengths.values(), others)))

    @cached_property
    def _prefixes(self) -> list[str]:
        return [rule.pieces[0] for rule in self.rules]

    def _scan(self, path: str) -> Iterator[Rule]:
        """Yield the rules that match, best first. The prefix test sheds nearly all without a step in Python."""
        return (rule for rule in compress(self.rules, map(path.startswith, self._prefixes)) if rule.matches(path))

    def decide_once(self, path: str) -> Rule:
        """For a single path, trying each rule is quicker than building the index."""
        if self._index:
            return self.decide(path)
        return self.default if path == ROBOTS_PATH else next(self._scan(path), self.default)

    def decide(self, path: str) -> Rule:
        if path == ROBOTS_PATH:
            return self.default
        if self._index is None and self._scans_left > 0:
            self._scans_left -= 1
            return self.decide_once(path)
        bounds, winners, automaton, shelves = self._index or self._build_index()
        best = winners[bisect_right(bounds, path)]
        if automaton is not None:
            for shelf in {shelf for _, shelf in automaton.iter(f"{_EDGE}{path}{_EDGE}")}:
                best = _best_match(shelves[shelf], path, best)
        return best

    def decide_all(self, paths: Sequence[str], budget: Budget) -> list[Rule]:
        """Give what `decide` gives for each path, with as little as possible done in Python for each."""
        if len(paths) <= self._scans_left:
            budget.check()
            return list(map(self.decide, paths))
        bounds, winners, automaton, shelves = self._index or self._build_index()
        decided: list[Rule] = []
        for start in range(0, len(paths), _PATHS_PER_PASS):
            budget.check()
            batch = paths[start : start + _PATHS_PER_PASS]
            best = list(map(winners.__getitem__, map(bisect_right, repeat(bounds), batch)))
            if automaton is not None:
                _try_shelves(automaton, shelves, batch, best, budget)
            if ROBOTS_PATH in batch:
                best = [self.default if path == ROBOTS_PATH else rule for path, rule in zip(batch, best, strict=True)]
            decided += best
        return decided

    def _build_index(self) -> _Index:
        plain: dict[str, Rule] = {}
        wild: dict[object, Rule] = {}
        for rule in reversed(self.rules):
            pieces = rule.pieces
            if len(pieces) == 2 and not pieces[1]:
                plain[pieces[0]] = rule
            else:
                wild[_shape(rule)] = rule
        self._index = (*_prefix_ranges(plain, self.default), *_piece_index(sorted(wild.values(), key=by_rank)[::-1]))
        return self._index

    def decides_like(self, other: "RuleSet") -> bool:
        return self is other or (self.default == other.default and self.rules == other.rules)

    def matching(self, path: str) -> list[Rule]:
        """Return every line that matches, best first."""
        by_line: dict[int, Rule] = {}
        for rule in self._scan(path):
            by_line.setdefault(rule.line, rule)
        return list(by_line.values())


def _shape(rule: Rule) -> object:
    """Rules of one shape match the same paths. Few need a new tuple, which the garbage collector would have to walk."""
    return (rule.pieces, rule.query_pieces) if rule.query_pieces else rule.pieces


def _best_match(shelf: list[Rule], path: str, best: Rule) -> Rule:
    for rule in shelf:
        if rule.rank <= best.rank:
            break
        if rule.matches(path):
            return rule
    return best


def _try_shelves(
    automaton: Any, shelves: list[list[Rule]], paths: Sequence[str], best: list[Rule], budget: Budget
) -> None:
    """Improve each path's `best` with each shelf whose piece it holds, from one pass over all the paths."""
    text = f"{_EDGE}{_EDGE.join(paths)}{_EDGE}"
    at, path_end, check_at = 0, len(paths[0]) + 1, _WORK_PER_CHECK
    tried_on: dict[int, int] = {}
    for end, number in automaton.iter(text):
        if end > path_end:
            at += text.count(_EDGE, path_end, end)
            path_end = text.find(_EDGE, end)
            if end > check_at:
                budget.check()
                check_at = end + _WORK_PER_CHECK
        if tried_on.get(number) != at:
            tried_on[number], shelf = at, shelves[number]
            best[at] = _best_match(shelf, paths[at], best[at])
            check_at -= len(shelf)


class RuleFinder:
    """Finds every rule that could match a path, where the winner alone is not enough."""

    def __init__(self, rules: list[Rule]) -> None:
        best_first = sorted(rules, key=by_rank, reverse=True)
        self._plain = PrefixFamilies(rule for rule in best_first if rule.pieces[1:] == ("",))
        self._automaton, self._shelves = _piece_index([rule for rule in best_first if rule.pieces[1:] != ("",)])

    def candidates(self, path: str) -> list[list[Rule]]:
        """Return lists of rules, each with its best rule first."""
        found = {shelf for _, shelf in self._automaton.iter(f"{_EDGE}{path}{_EDGE}")} if self._shelves else ()
        return [*self._plain.starting(path), *[self._shelves[shelf] for shelf in found]]


def _prefix_ranges(plain: dict[str, Rule], default: Rule) -> tuple[list[str], list[Rule]]:
    """In sorted order the paths under a prefix form one range. Cut at the ends, and note each part's winner."""
    starts = sorted(plain)  # which leaves the ends nearly in order too, so that the second sort is a merge
    bounds = sorted(starts + [prefix + AFTER_ANY_PATH for prefix in starts])
    best, winners = default, [default]
    outer: list[Rule] = []
    for rule in map(plain.get, bounds):
        if rule is None:
            best = outer.pop()
        else:
            outer.append(best)
            if rule.rank > best.rank:
                best = rule
        winners.append(best)
    return bounds, winners


def _piece_index(wild: list[Rule]) -> tuple[Any, list[list[Rule]]]:
    """`wild` comes best first, and so does each shelf."""
    if not wild:
        return None, []
    needles = [_needles((rule.pieces[0], "") if rule.query_pieces else rule.pieces) for rule in wild]
    uses = Counter(chain.from_iterable(needles))
    shelves = defaultdict(list)
    for rule, choices in zip(wild, needles, strict=True):
        shelves[choices[0] if uses[choices[0]] == 1 else min(choices, key=uses.__getitem__)].append(rule)
    import ahocorasick  # most commands never need it

    automaton = ahocorasick.Automaton(ahocorasick.STORE_INTS)
    for number, needle in enumerate(shelves):
        automaton.add_word(needle, number)
    automaton.make_automaton()
    return automaton, list(shelves.values())


def _needles(pieces: Pieces) -> list[str]:
    """Return the pieces by which a rule could be found, the longest first."""
    marked = list(pieces)
    marked[0] = _EDGE + marked[0]
    marked[-1] += _EDGE
    return sorted(filterfalse(_is_in_every_path, marked), key=len, reverse=True) or [_EDGE]
