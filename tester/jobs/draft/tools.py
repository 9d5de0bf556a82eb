"""What the editor offers beside a draft: repairs, a switch for each purpose, and the edit that was asked about."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import Purpose
from tester.engine.editing.keys import propose
from tester.engine.editing.proposal import NoEdit, Offer
from tester.engine.editing.purposes import Stance, purpose_stances
from tester.engine.editing.repairs import list_repairs
from tester.engine.editing.star_rules import FINDING, MissingRules, list_missing_rules
from tester.engine.errors import TooMuchWork
from tester.engine.findings import Finding
from tester.engine.matching.robots import RobotsFile
from tester.jobs.draft.choices import Choices, Chooser
from tester.jobs.draft.evidence import Draft, Round
from tester.jobs.expectations import JudgedTests

_OFFER_SECONDS = 3.0
_WHAT_THEY_DO = {
    Purpose.SEARCH: "They list your pages in Google, Bing and other search engines.",
    Purpose.AI_TRAINING: "They collect pages to train AI models.",
    Purpose.AI_SEARCH: "They find pages for AI assistants to quote and link to.",
    Purpose.USER_TRIGGERED: "They fetch one page when a person asks an assistant or a tool for it.",
    Purpose.ADS: "They check the pages that show ads, or that your ads lead to.",
    Purpose.SEO: "They map links and keywords for marketing tools.",
    Purpose.PREVIEWS: "They fetch the title and the picture when someone shares a link.",
}


class Tools(Struct, frozen=True):
    repairs: list[Offer]
    missing_rules: list[MissingRules]
    purposes: list[Stance]
    """Empty if the file is too intricate to work them out."""
    taken: str
    taken_steps: list[str]
    choices: Choices | None
    traps: list[Offer]
    """The rules that the traffic report suggested, less those that the draft has."""

    def description_of(self, purpose: Purpose) -> str:
        return _WHAT_THEY_DO[purpose]

    def repairs_of(self, finding_key: str) -> list[Offer]:
        return [offer for offer in self.repairs if offer.finding_key == finding_key]

    def missing_rules_of(self, finding: Finding) -> list[MissingRules]:
        return self.missing_rules if finding.code == FINDING else []

    @property
    def safe_count(self) -> int:
        return sum(offer.safe for offer in self.repairs)

    @property
    def unsafe_count(self) -> int:
        return len(self.repairs) - self.safe_count


def build_tools(draft: Draft, this_round: Round, findings: list[Finding], tests: JudgedTests, budget: Budget) -> Tools:
    robots, suite = draft.robots, draft.suite
    # If the offers take too long they are left out, so that the tests and the findings are still shown.
    repairs: list[Offer] = []
    missing_rules: list[MissingRules] = []
    purposes: list[Stance] = []
    with suppress(TooMuchWork):
        purposes = purpose_stances(robots, budget.share(_OFFER_SECONDS))
    with suppress(TooMuchWork):
        repairs = list_repairs(robots, findings, suite.site, budget.share(_OFFER_SECONDS))
    with suppress(TooMuchWork):
        missing_rules = list_missing_rules(robots, findings, budget.share(_OFFER_SECONDS))
    traps: list[Offer] = []
    with suppress(TooMuchWork):
        edits = draft.known.trap_edits if draft.known else {}
        traps = list(_open_traps(edits, robots, suite.site, budget.share(_OFFER_SECONDS)))
    edit = this_round.to_show
    choices = Chooser(robots, suite, tests, budget, draft.known).choices_for(edit, repairs) if edit else None
    return Tools(repairs, missing_rules, purposes, this_round.taken, this_round.taken_steps, choices, traps)


def _open_traps(edits: dict[str, str], robots: RobotsFile, site: str, budget: Budget) -> Iterator[Offer]:
    for key, title in edits.items():
        with suppress(NoEdit):
            propose(key, robots, site, budget)
            yield Offer(key, title, False)
