"""An edit as it is offered, and as it is made and confirmed."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from tester.engine.budget import Budget
from tester.engine.checks.injected import injected_ranges, marked_texts
from tester.engine.compare.changes import affected_crawlers
from tester.engine.compare.costs import cost_notices
from tester.engine.compare.dangers import pushed_past_limit
from tester.engine.crawlers.crawler import ANY
from tester.engine.editing.gate import Unproven, explain, find_breach
from tester.engine.editing.lines import PADDING_NOTE
from tester.engine.editing.scope import Scope, may_close
from tester.engine.errors import Refusal
from tester.engine.file_kinds import why_not_robots_txt
from tester.engine.matching.robots import RobotsFile, crawlers_concerned
from tester.engine.notices import Notice, notice
from tester.engine.phrases import counted, listed, quoted
from tester.engine.readings import GOOGLE

NOTHING_TO_DO = ("already-so", "already-tidy", "nothing-to-repair")
"""The codes of NoEdit that mean that the file is as it was asked to be."""


class Offer(Struct, frozen=True):
    """An edit that can be made. It is cheap to list, and its key makes the proposal."""

    key: str
    title: str
    safe: bool
    """No verdict changes under Google's reading."""
    lines: tuple[int, ...] = ()
    finding_key: str = ""
    needs_choice: bool = False
    """It rests on a guess at what the owner meant."""

    @property
    def code(self) -> str:
        """The finding's code for a repair, and the key for any other edit."""
        return self.key.split(":")[1] if self.finding_key else self.key


class Proposal(Struct, frozen=True):
    key: str
    title: str
    safe: bool
    data: bytes
    """The whole edited file."""
    affected: list[str]
    """The crawlers whose verdicts a safe edit changes, since they read the file otherwise than Google does."""
    caveats: tuple[Notice, ...]
    steps: tuple[Offer, ...]
    """What was done, in order. A step's lines are those of the file as it stood before that step."""
    scopes: tuple[Scope, ...]
    """It is proved that no verdict changes outside these."""

    @property
    def needs_preview(self) -> bool:
        """A repair that is safe for Google may still close a page to a crawler that skipped the line."""
        return not self.safe or bool(self.affected)


class NoEdit(Refusal):
    """There is no edit to make. Its notice says why."""

    status = 422

    def __init__(self, reason: Notice) -> None:
        super().__init__(reason.message)
        self.reason, self.code = reason, reason.code


class OutOfScope(NoEdit):
    """The edit would also change the verdict of this path."""

    def __init__(self, reason: Notice, path: str) -> None:
        super().__init__(reason)
        self.path = path


def confirm(
    old: RobotsFile,
    new: RobotsFile,
    offer: Offer,
    budget: Budget,
    caveats: Iterable[Notice] = (),
    steps: Iterable[Offer] = (),
    *,
    scopes: Sequence[Scope],
) -> Proposal:
    """Hold the edit to its scopes. It is safe only if the offer is and a comparison agrees."""
    require_in_scope(old, new, scopes, budget)
    affected = _affected_despite_google(old, new, scopes, budget) if offer.safe else None
    costs = cost_notices(old, new) if may_close(scopes) else ()
    return Proposal(
        key=offer.key,
        title=offer.title,
        safe=affected is not None,
        data=new.data,
        affected=affected or [],
        caveats=(*costs, *caveats, *_file_caveats(old, new)),
        steps=tuple(steps) or (offer,),
        scopes=tuple(scopes),
    )


def require_in_scope(old: RobotsFile, new: RobotsFile, scopes: Sequence[Scope], budget: Budget) -> None:
    """Raise NoEdit unless it is proved that every verdict that changes lies in one of the scopes."""
    try:
        breach = find_breach(old, new, scopes, budget)
    except Unproven:
        raise NoEdit(notice("unproven:scope")) from None
    if breach:
        raise OutOfScope(explain(breach, old), breach.path)


def _affected_despite_google(
    old: RobotsFile, new: RobotsFile, scopes: Sequence[Scope], budget: Budget
) -> list[str] | None:
    """Return the crawlers whose verdicts change, or None unless it is proved that none does under Google's reading."""
    crawlers = crawlers_concerned(old, new)
    others = {name: crawler for name, crawler in crawlers.items() if crawler.reading_used is not GOOGLE}
    if not scopes:
        # The gate has proved that nothing changes under any crawler's own reading, and for * that is Google's.
        named = {name: it for name, it in others.items() if {file.google.choose(it)[0] for file in (old, new)} != {ANY}}
        crawlers, others = named, {}
    if affected_crawlers(old, new, crawlers, budget, GOOGLE) != []:
        return None
    return affected_crawlers(old, new, others, budget)


def _file_caveats(old: RobotsFile, new: RobotsFile) -> list[Notice]:
    caveats = []
    if count := pushed_past_limit(old, new):
        caveats.append(notice("past-limit", count=counted(count, "line")))
    if blocks := injected_ranges(new):
        places = " and ".join(f"{block[0]} to {block[-1]}" for block in blocks)
        caveats.append(notice("cdn-lines", places=places))
    if marked_texts(old) - marked_texts(new):
        caveats.append(notice("cdn-lines:edited"))
    if padded := _padded_rules(new) - _padded_rules(old):
        caveats.append(notice("padded-rule", rules=listed(list(map(quoted, padded)))))
    return caveats


def _padded_rules(robots: RobotsFile) -> Counter[bytes]:
    return Counter(line.removesuffix(PADDING_NOTE) for line in robots.all_lines if line.endswith(PADDING_NOTE))


def require_rules_file(robots: RobotsFile) -> None:
    """Refuse what is not a text file of rules, since added lines would not make it one."""
    if what := why_not_robots_txt(robots.data):
        raise NoEdit(notice("not-a-rules-file", what=what))
