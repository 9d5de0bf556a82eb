"""Repairs of a file's findings: listed, taken one by one, or taken until none is left."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.checks import check_file
from tester.engine.crawlers.names import name_crawlers
from tester.engine.editing.layout import Layout
from tester.engine.editing.proposal import NoEdit, Offer, Proposal, confirm
from tester.engine.editing.reach import Reach
from tester.engine.editing.repairs.patch import Case, Patch, apply_patches
from tester.engine.editing.repairs.stages import PATCHERS, STAGES
from tester.engine.editing.repairs.trial import needs_no_trial, open_home_pages, scopes_of, without_harm
from tester.engine.editing.scope import Direction
from tester.engine.findings import Finding
from tester.engine.matching.robots import RobotsFile
from tester.engine.notices import Notice, notice
from tester.engine.phrases import counted
from tester.engine.syntax.edits import Edit

_MOST_ROUNDS = 12
# A site has long done without rules that fail in such numbers, and may have grown pages under them.
_MOST_RULES_REVIVED = 50


class _Repair(NamedTuple):
    finding: Finding
    patches: list[Patch]

    @property
    def offer(self) -> Offer:
        lines = tuple(sorted({patch.line for patch in self.patches}))
        first = self.patches[0]
        key = f"repair:{self.finding.code}:{lines[0]}"
        return Offer(key, first.title, first.safe, lines, self.finding.key, self.needs_choice)

    @property
    def needs_choice(self) -> bool:
        first = self.patches[0]
        closing = (it for it in self.patches if any(scope.direction is Direction.CLOSES for scope in it.scopes))
        is_sweeping = sum(1 for _ in closing) > _MOST_RULES_REVIVED
        return not first.safe and (first.needs_choice or is_sweeping or not self.finding.is_problem)


def list_repairs(robots: RobotsFile, findings: Sequence[Finding], origin: str, budget: Budget) -> list[Offer]:
    """Return the repairs of these findings, in their order. One finding can have several, for different lines."""
    return [repair.offer for repair in _harmless_repairs(Layout(robots), findings, origin, budget)]


def take_repairs(robots: RobotsFile, keys: Collection[str], origin: str, budget: Budget) -> Proposal:
    """Make the listed repairs with these keys, all together."""
    layout = Layout(robots)
    codes = {key.removeprefix("repair:").partition(":")[0] for key in keys}
    findings = [finding for finding in _findings(robots, origin, budget) if finding.code in codes]
    chosen = [repair for repair in _harmless_repairs(layout, findings, origin, budget) if repair.offer.key in keys]
    if not chosen or len(chosen) < len(set(keys)):
        raise NoEdit(notice("unknown-edit"))
    taken = _without_clashes(chosen)
    repaired = apply_patches(layout, _patches_of(taken))
    if open_home_pages(robots) - open_home_pages(repaired):
        raise NoEdit(notice("closes-home-page"))
    key = ",".join(repair.offer.key for repair in taken)
    return _confirm(robots, repaired, key, taken, budget, [notice("same-line")] if taken != chosen else [])


def repair_file(robots: RobotsFile, origin: str, budget: Budget, unsafe: bool = False) -> Proposal:
    """Repair until only repairs that need the owner's choice are left."""
    key = "repair:all" if unsafe else "repair:safe"
    repaired, made = _repair_in_rounds(robots, origin, budget, unsafe, ask_gate=False)
    if made:
        # Nearly always the repairs pass the gate together, and need not be held to it round by round.
        with suppress(NoEdit):
            return _confirm(robots, repaired, key, made, budget, [])
        repaired, made = _repair_in_rounds(robots, origin, budget, unsafe, ask_gate=True)
    if not made:
        raise NoEdit(notice("nothing-to-repair:all" if unsafe else "nothing-to-repair"))
    return _confirm(robots, repaired, key, made, budget, [])


def _repair_in_rounds(
    robots: RobotsFile, origin: str, budget: Budget, unsafe: bool, ask_gate: bool
) -> tuple[RobotsFile, list[_Repair]]:
    """Check and repair the file in turn. A round makes the repairs of the first stage that has any."""
    made: list[_Repair] = []
    for _ in range(_MOST_ROUNDS):
        layout = Layout(robots)
        for batch in _batches(layout, origin, budget, unsafe):
            repaired, kept = without_harm(layout, _patches_of(batch), budget, ask_gate)
            if repaired.data != robots.data:
                robots = repaired
                made += _narrowed(batch, kept)
                break
        else:
            break
    return robots, made


def _batches(layout: Layout, origin: str, budget: Budget, unsafe: bool) -> Iterator[list[_Repair]]:
    findings = _findings(layout.robots, origin, budget)
    for stage in STAGES:
        repairs = _repairs_of(layout, [finding for finding in findings if finding.code in stage], origin, budget)
        yield _without_clashes([it for it in repairs if it.patches[0].safe or (unsafe and not it.needs_choice)])


def _findings(robots: RobotsFile, origin: str, budget: Budget) -> list[Finding]:
    findings = check_file(robots, origin, budget)
    budget.check()  # a check that was cut short has missed findings
    return findings


def _repairs_of(layout: Layout, findings: Sequence[Finding], origin: str, budget: Budget) -> Iterator[_Repair]:
    reach = Reach(layout)
    for finding in findings:
        case = Case(layout, reach, finding, origin, budget)
        alike: dict[tuple[str, bool, bool], list[Patch]] = {}
        for patch in PATCHERS[finding.code](case) if finding.code in PATCHERS and case.lines else ():
            alike.setdefault((patch.title, patch.safe, patch.needs_choice), []).append(patch)
        yield from (_Repair(finding, patches) for patches in alike.values())


def _harmless_repairs(layout: Layout, findings: Sequence[Finding], origin: str, budget: Budget) -> list[_Repair]:
    repairs = []
    for repair in _repairs_of(layout, findings, origin, budget):
        is_plain = all(needs_no_trial(layout, patch) for patch in repair.patches)
        repairs += [repair] if is_plain else _narrowed([repair], without_harm(layout, repair.patches, budget)[1])
    return repairs


def _patches_of(repairs: list[_Repair]) -> list[Patch]:
    return [patch for repair in repairs for patch in repair.patches]


def _narrowed(repairs: list[_Repair], patches: list[Patch]) -> list[_Repair]:
    kept = set(map(id, patches))
    narrowed = (_Repair(finding, [patch for patch in own if id(patch) in kept]) for finding, own in repairs)
    return [repair for repair in narrowed if repair.patches]


def _without_clashes(repairs: list[_Repair]) -> list[_Repair]:
    """Of the patches that rewrite one line, keep the first."""
    taken: dict[int, Edit] = {}
    kept = []
    for patch in _patches_of(repairs):
        rewrites = {edit.line: edit for edit in patch.edits if edit.replaces}
        if all(taken.get(line, edit) == edit for line, edit in rewrites.items()):
            taken |= rewrites
            kept.append(patch)
    return _narrowed(repairs, kept)


def _confirm(
    old: RobotsFile, new: RobotsFile, key: str, repairs: list[_Repair], budget: Budget, caveats: list[Notice]
) -> Proposal:
    steps = [repair.offer for repair in repairs]
    safe = all(step.safe for step in steps)
    title = steps[0].title if len(steps) == 1 else f"Make {counted(len(steps), 'safe repair' if safe else 'repair')}"
    offer = Offer(key, title, safe)
    proposal = confirm(old, new, offer, budget, caveats, steps, scopes=scopes_of(_patches_of(repairs)))
    if offer.safe and not proposal.safe:
        raise NoEdit(notice("unproven"))
    if proposal.affected:
        others = notice("other-readings", crawlers=name_crawlers(proposal.affected))
        return replace(proposal, caveats=(others, *proposal.caveats))
    return proposal
