"""Every pair of deciding lines between which some URL changes its verdict, for one pair of rule sets.

If rule a decides a URL before the edit, rule b after it, and they disagree, then a was removed or b was added;
otherwise each would outrank the other. So only such pairs are met. If any URL flips from a to b, one of the general
forms of their overlap does, and the real matcher is asked about those.
"""

from collections.abc import Callable, Iterator

from msgspec import Struct

from tester.engine.budget import Budget
from tester.engine.compare.overlap import TooTangled, meet
from tester.engine.matching.patterns import Rule, Verdict
from tester.engine.matching.prefixes import PrefixFamilies
from tester.engine.matching.ruleset import RuleSet
from tester.engine.matching.witnesses import ANYTHING, find_example, general_form, requestable_forms
from tester.engine.readings import RFC_9309, Reading
from tester.engine.urls import is_normal_path


class Move(Struct, frozen=True, gc=False):
    before: Verdict
    after: Verdict
    old_line: int
    new_line: int


class Flip(Struct, frozen=True, gc=False):
    move: Move
    form: str
    example: str


FlipsByLines = dict[tuple[int, int], Flip]


class FlipSearch:
    """The search under one reading. `complete` turns false when a flip may have been missed."""

    def __init__(self, old: RuleSet, new: RuleSet, reading: Reading, budget: Budget) -> None:
        self.old, self.new, self.reading, self.budget = old, new, reading, budget
        self.complete = True

    def move_of(self, path: str) -> Move | None:
        spelt = self.reading.normalise_path(path)
        before, after = self.old.decide(spelt), self.new.decide(spelt)
        return None if before.verdict is after.verdict else Move(before.verdict, after.verdict, before.line, after.line)

    def flips(
        self, is_wanted: Callable[[Move], bool] | None = None, earlier: FlipsByLines | None = None
    ) -> Iterator[Flip]:
        """Yield one flip for each move.

        `earlier` collects the flips of several searches of two files. Readings mostly agree, so the example that
        one search found for a pair of lines is the first that the next one tries.
        """
        earlier = {} if earlier is None else earlier
        confirmed: set[Move] = set()
        unconfirmed: set[Move] = set()
        for old_rule, new_rule in self._suspect_pairs():
            move = Move(old_rule.verdict, new_rule.verdict, old_rule.line, new_rule.line)
            if move in confirmed or (is_wanted and not is_wanted(move)):
                continue
            self.budget.check()
            lines = old_rule.line, new_rule.line
            if (known := earlier.get(lines)) and self.move_of(known.example) == move:
                confirmed.add(move)
                yield Flip(move, known.form, known.example)
                continue
            try:
                for form in self._forms(move, general_form(old_rule), general_form(new_rule)):
                    self.budget.check()
                    if self.move_of(form) == move:
                        if example := find_example(form, self._shows(move)):
                            confirmed.add(move)
                            earlier[lines] = flip = Flip(move, form, example)
                            yield flip
                            break
                        unconfirmed.add(move)
            except TooTangled:
                unconfirmed.add(move)
        self.complete &= unconfirmed <= confirmed

    def _shows(self, move: Move) -> Callable[[str], bool]:
        return lambda path: self.move_of(path) == move

    def _is_path(self, spelt: str) -> bool:
        """Say whether some URL that a crawler can request is normalised to this text."""
        path = self.reading.restore_path(spelt)
        return is_normal_path(path) and self.reading.normalise_path(path) == spelt

    def _forms(self, move: Move, first: str, second: str) -> Iterator[str]:
        malformed = []
        for overlap in meet(first, second):
            for form in requestable_forms(overlap, self._is_path):
                if (restored := self.reading.restore_path(form)) == form:
                    yield form
                else:
                    malformed.append(restored)
        # Only a URL with a stray percent sign reaches these, so they make the worst examples.
        yield from malformed

    def _suspect_pairs(self) -> Iterator[tuple[Rule, Rule]]:
        """Each changed rule's main effect comes before any overlap, in case the budget does not reach to the end."""
        added, removed = self._changed(self.new, self.old), self._changed(self.old, self.new)
        self.complete = not self._meets_intricate_rule([rule for rule, _ in added + removed])
        yield from ((rival, rule) for rule, rival in added if rival.verdict is not rule.verdict)
        yield from ((rule, rival) for rule, rival in removed if rival.verdict is not rule.verdict)
        yield from ((rival, rule) for rule, rival in self._overlaps(added, self.new, self.old))
        yield from self._overlaps(removed, self.old, self.new)

    def _narrowed(self, form: str, rivals: PrefixFamilies, verdict: Verdict) -> Iterator[str]:
        """Yield the parts of a form that one of the rivals would give another verdict than this."""
        for rule in rivals.related_to(form.partition(ANYTHING)[0]):
            if rule.verdict is not verdict:
                self.budget.check()
                for part in meet(form, general_form(rule)):
                    yield from requestable_forms(part)

    def _meets_intricate_rule(self, changed: list[Rule]) -> bool:
        """Such a rule matches more than its general form shows, so nothing is proved of the URLs near it."""
        intricate = PrefixFamilies(rule for rules in (self.old, self.new) for rule in rules.rules if rule.query_pieces)
        return any(any(intricate.related_to(rule.pieces[0])) for rule in changed)

    def _changed(self, own: RuleSet, other: RuleSet) -> list[tuple[Rule, Rule]]:
        """Return each rule that only `own` has, with the rule of `other` that wins its general form."""
        changed = [] if own.default.verdict is other.default.verdict else [own.default]
        changed += own.contenders_not_in(other)
        return list(zip(changed, other.decide_all(list(map(general_form, changed)), self.budget), strict=True))

    def _overlaps(self, changed: list[tuple[Rule, Rule]], own: RuleSet, other: RuleSet) -> Iterator[tuple[Rule, Rule]]:
        families: dict[Verdict, PrefixFamilies] = {}
        for rule, winner in changed:
            self.budget.check()
            # A rule for one URL alone has been settled with the winner of that URL.
            if len(rule.pieces) == 1:
                continue
            if rule.verdict not in families:
                families[rule.verdict] = PrefixFamilies(it for it in other.contenders if it.verdict is not rule.verdict)
            # The winner of the general form matches all this rule's URLs, so nothing lesser decides any of them.
            for rival in families[rule.verdict].related_to(rule.pieces[0]):
                # A rival that outranks the rule on its own side too leaves it none of their URLs to decide.
                if winner.rank < rival.rank and (rival.rank < rule.rank or not own.has_equal_of(rival)):
                    yield rule, rival


class StrictFlipSearch(FlipSearch):
    """Searches for the flips that a literal reader sees and Google does not."""

    def __init__(self, old: RuleSet, new: RuleSet, google: FlipSearch) -> None:
        super().__init__(old, new, RFC_9309, google.budget)
        self._google = google
        self._families: dict[tuple[int, bool], PrefixFamilies] = {}

    def move_of(self, path: str) -> Move | None:
        move = super().move_of(path)
        googles = move and self._google.move_of(path)
        return None if move and googles and (googles.before, googles.after) == (move.before, move.after) else move

    def _forms(self, move: Move, first: str, second: str) -> Iterator[str]:
        for form in super()._forms(move, first, second):
            yield form
            if FlipSearch.move_of(self, form) != move:
                continue
            # Google makes the same move for this form as a whole, but one of its own rules may keep a part out of it.
            for side, verdict in enumerate((move.before, move.after)):
                yield from self._narrowed(form, self._googles_rivals(side, form), verdict)

    def _googles_rivals(self, side: int, form: str) -> PrefixFamilies:
        """Return the rules that could win `form` under Google's reading.

        If Google has the deciding rule too, only a rule that a literal reader takes otherwise can beat it.
        """
        strict, google = (self.old, self.new)[side], (self._google.old, self._google.new)[side]
        winner = strict.decide(form)
        is_shared = "%" not in form and (winner == google.default or google.has_equal_of(winner))
        if (side, is_shared) not in self._families:
            rules = (
                it for it in google.contenders if not is_shared or "%" in it.pattern or not strict.has_equal_of(it)
            )
            self._families[side, is_shared] = PrefixFamilies(rules)
        return self._families[side, is_shared]
