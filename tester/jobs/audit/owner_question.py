"""A question for a site's owner, and the edits behind its answers."""

from collections.abc import Callable, Collection

from msgspec import Struct
from msgspec.structs import replace

from tester.engine.crawlers.crawler import ANY, Crawler
from tester.engine.editing.proposal import Proposal
from tester.engine.editing.rule_plans import Extent
from tester.engine.editing.verdict_change import VerdictChange, Whom
from tester.engine.editing.verdicts import change_verdict
from tester.engine.matching.patterns import Verdict
from tester.jobs.audit.corrections import Corrector
from tester.jobs.audit.problems import fingerprint

HIDE = "hide-"
"""Starts the key of an answer that edits nothing, and says that pages are blocked on purpose."""
SHOW = "show-"
"""Starts the key of an answer that opens one of a question's several pages."""
REMOVAL = "{title}, and so open all that it blocks"


class Choice(Struct, frozen=True):
    key: str
    label: str


class OwnerQuestion(Struct, frozen=True):
    text: str
    unchanged: str
    """The answer that leaves the file as it is."""
    choices: list[Choice]
    code: str = ""
    """That of the finding that it settles. Empty for a question about blocked paths."""
    paths: list[str] = []
    hint: str = ""
    for_each: dict[str, list[Choice]] = {}
    """By path. These answers take precedence over the one for all the pages."""

    @property
    def hiding_key(self) -> str:
        return next((choice.key for choice in self.choices if choice.key.startswith(HIDE)), "")

    def pages_chosen(self, kind: str, answers: Collection[str]) -> list[str]:
        """Return the pages that the answers hide or show, as `kind` is HIDE or SHOW."""
        return [path for path in self.paths if self._kind_chosen(path, answers) == kind]

    def _kind_chosen(self, path: str, answers: Collection[str]) -> str:
        keys = (it.key for it in (*self.for_each.get(path, ()), *self.choices) if it.key in answers)
        return next((HIDE if key.startswith(HIDE) else SHOW for key in keys), "")


class Asked(Struct, frozen=True):
    question: OwnerQuestion
    edits: dict[str, Proposal]
    """By the key of their choice. They are edits of the file as it stood when the question was put."""
    repair: Proposal | None = None
    """The edit of a question whose words do not say what would open or close."""


def with_choices(
    corrector: Corrector, subject: object, question: OwnerQuestion, ways: dict[str, Callable[[], Proposal]]
) -> Asked:
    """Add the ways that can be taken. A way without a label takes the title of its edit."""
    edits: dict[str, Proposal] = {}
    choices = []
    for label, way in ways.items():
        if (proposal := corrector.attempt(way)) and all(proposal.data != it.data for it in edits.values()):
            key = fingerprint(subject, proposal.key.rstrip("0123456789"))
            edits[key] = proposal
            choices.append(Choice(key, label.replace("{title}", proposal.title)))
    return Asked(replace(question, choices=[*choices, *question.choices]), edits)


def follows_star(corrector: Corrector, crawler: Crawler) -> bool:
    return corrector.robots.read_by(crawler).choose(crawler)[0] == ANY


def let_in(corrector: Corrector, crawler: Crawler) -> Proposal:
    change = VerdictChange(crawler, "/", Verdict.ALLOWED)
    return change_verdict(corrector.robots, change, Extent.SITE, Whom.CRAWLER, corrector.budget)[0]
