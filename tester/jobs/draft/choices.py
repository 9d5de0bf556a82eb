"""Edits as the owner sees them before taking one: the diff, its effects, and the tests that it fixes or breaks."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from tester.engine.budget import Budget
from tester.engine.compare.known_urls import Kind, KnownUrls
from tester.engine.compare.preview import Preview
from tester.engine.compare.weighing import Weighing, closed_visited, weigh_edit
from tester.engine.editing.keys import propose
from tester.engine.editing.patterns import can_be_kept, patterns_in
from tester.engine.editing.proposal import NoEdit, Offer, Proposal
from tester.engine.editing.rule_plans import Extent
from tester.engine.editing.verdicts import KEEPING
from tester.engine.errors import TooMuchWork
from tester.engine.findings import Finding
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.notices import notice
from tester.engine.urls import normalise
from tester.fetching.source import Source
from tester.jobs.compare.report import report_on_edit
from tester.jobs.draft.fix_all import fix_all, fix_resources, wants_resource
from tester.jobs.draft.request import (
    CHANGE_VERDICT,
    FIX_ALL,
    FIX_RESOURCES,
    REVIEW_REPAIRS,
    EditRequest,
    VerdictWish,
    fingerprint,
)
from tester.jobs.draft.suite import Suite
from tester.jobs.draft.wishes import Meanings, meanings_of, ways_to_meet, wish_of
from tester.jobs.expectations import JudgedTest, JudgedTests

MAX_REPAIRS_SHOWN = 25

_REVIEW_SECONDS = 5.0
_MOST_KEPT = 25


class Choice(Struct, frozen=True):
    key: str
    title: str
    lines: tuple[int, ...]
    steps: list[str]
    caveats: list[str]
    preview: Preview
    risks: list[Finding]
    weighing: Weighing | None
    fixes: list[JudgedTest]
    breaks: list[JudgedTest]

    @property
    def closes_known_urls(self) -> bool:
        return bool(self.weighing and self.weighing.losses)

    @property
    def closes_visited_pages(self) -> bool:
        return bool(self.weighing and any(loss.kind is Kind.VISITED for loss in self.weighing.losses))


class Choices(Struct, frozen=True, kw_only=True):
    shown_for: str
    choices: list[Choice] = []
    are_ticked: bool = False
    """Any number of them can be taken together. Otherwise they are ways to the same end, the most careful first."""
    left_out: int = 0
    meanings: Meanings | None = None
    why_none: str = ""

    @property
    def key(self) -> str:
        """The key that shows these again."""
        return REVIEW_REPAIRS if self.are_ticked else self.choices[0].key


def proposal_for(edit: EditRequest, robots: RobotsFile, suite: Suite, budget: Budget) -> Proposal:
    if not edit.key:
        raise NoEdit(notice("nothing-ticked"))
    if edit.key == FIX_RESOURCES:
        return fix_resources(robots, suite, budget)
    if edit.key == FIX_ALL:
        return fix_all(robots, suite, budget)
    if not (edit.wish and edit.key.startswith(CHANGE_VERDICT)):
        return propose(edit.key, robots, suite.site, budget)
    kept = [path for path in patterns_in(edit.key.partition(f":{KEEPING}:")[2]) if can_be_kept(path)]
    for way in ways_to_meet(edit.wish, robots, budget, kept[:_MOST_KEPT]):
        if way.key == edit.key:
            return way
    raise NoEdit(notice("unknown-edit"))


class Chooser(Struct, frozen=True):
    robots: RobotsFile
    suite: Suite
    tests: JudgedTests
    budget: Budget
    known: KnownUrls | None = None

    def choices_for(self, edit: EditRequest, repairs: Sequence[Offer]) -> Choices:
        shown_for, meanings = fingerprint(self.robots.data), None
        if edit.key in (REVIEW_REPAIRS, ""):
            return self._repairs([offer for offer in repairs if not offer.safe], shown_for)
        try:
            wish = edit.wish if edit.test_row is None else self._wish_of_row(edit.test_row)
            if wish and edit.key.startswith(CHANGE_VERDICT):
                self.suite.require_own(wish.url)
                meanings = meanings_of(wish, self.robots)
                proposals = ways_to_meet(meanings.wish, self.robots, self.budget)
                proposals[1:1] = self._keeping_visited(meanings.wish, proposals[0])
            else:
                proposals = [proposal_for(edit, self.robots, self.suite, self.budget)]
        except NoEdit as reason:
            return Choices(shown_for=shown_for, meanings=meanings, why_none=str(reason))
        choices = sorted(
            map(self._choice, proposals),
            key=lambda choice: (bool(choice.breaks), choice.closes_visited_pages, choice.closes_known_urls),
        )
        return Choices(shown_for=shown_for, choices=choices + self._by_folder(edit, proposals), meanings=meanings)

    def _by_folder(self, edit: EditRequest, exact: list[Proposal]) -> list[Choice]:
        """Offer to free styles, scripts and images by their folders too. That opens more, so it never comes first."""
        if any(wants_resource(it) for it in self.tests.failures if edit.key == FIX_ALL or it.row == edit.test_row):
            with suppress(NoEdit):
                proposal = fix_resources(self.robots, self.suite, self.budget)
                return [self._choice(proposal)] if proposal.data != exact[0].data else []
        return []

    def _keeping_visited(self, wish: VerdictWish, block: Proposal) -> list[Proposal]:
        """Return the same block less the pages with the most search visits. The owner may have asked to block some."""
        if not (self.known and self.known.visits) or wish.scope in (Extent.URL, Extent.SITE):
            return []
        meant = (test.url for test in self.tests.results if test.expected is Verdict.BLOCKED and not test.problem)
        to_block = {normalise(url).path for url in (wish.url, *meant)}
        closed = closed_visited(self.robots, self.robots.with_data(block.data), self.known, self.budget)
        kept = [path for path in closed if path not in to_block and can_be_kept(path)][:_MOST_KEPT]
        with suppress(NoEdit):
            return ways_to_meet(wish, self.robots, self.budget, kept)[:1] if kept else []
        return []

    def _wish_of_row(self, row: int) -> VerdictWish:
        for test in self.tests.results:
            if test.row == row and test.misses:
                return wish_of(test, self.suite.crawlers)
        raise NoEdit(notice("already-so:test"))

    def _repairs(self, offers: list[Offer], shown_for: str) -> Choices:
        choices, budget = [], self.budget.share(_REVIEW_SECONDS)
        with suppress(TooMuchWork):
            for offer in offers[:MAX_REPAIRS_SHOWN]:
                with suppress(NoEdit):
                    choices.append(self._choice(propose(offer.key, self.robots, self.suite.site, budget)))
        why_none = "" if choices else "There is no repair to review."
        left_out = len(offers) - len(choices)
        return Choices(shown_for=shown_for, choices=choices, are_ticked=True, left_out=left_out, why_none=why_none)

    def _choice(self, proposal: Proposal) -> Choice:
        after = self.suite.run(Source(proposal.data), self.budget).results
        flipped = [new for old, new in zip(self.tests.results, after, strict=True) if old.passed != new.passed]
        edited = self.robots.with_data(proposal.data)
        weighing = weigh_edit(self.robots, edited, self.known, self.budget) if self.known else None
        effect = report_on_edit(
            self.robots.data,
            proposal.data,
            self.suite.site,
            self.suite.paths,
            self.budget,
            weighing=weighing,
            known=self.known,
        )
        unfinished = [] if effect.changes.complete else [notice("effects-incomplete")]
        return Choice(
            key=proposal.key,
            title=proposal.title,
            lines=proposal.steps[0].lines,
            steps=[step.title for step in proposal.steps] if len(proposal.steps) > 1 else [],
            caveats=[caveat.message for caveat in (*proposal.caveats, *unfinished)],
            preview=effect.preview,
            risks=effect.risks,
            weighing=weighing,
            fixes=[test for test in flipped if test.passed],
            breaks=[test for test in flipped if not test.passed],
        )
