"""The file to publish, and whether the live file now behaves like the draft."""

from contextlib import suppress
from datetime import date
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.compare.changes import Change, Changes, find_changes
from tester.engine.compare.paths import changes_of_paths
from tester.engine.compare.phrases import crawlers_phrase, example_phrase
from tester.engine.compare.preview import Preview, build_preview
from tester.engine.compare.weighing import Weighing, weigh_edit
from tester.engine.crawlers.crawler import Purpose
from tester.engine.crawlers.names import MAJOR_SEARCH, crawlers_for
from tester.engine.errors import TooMuchWork
from tester.engine.findings import Finding
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.notices import Notice, has_doubt
from tester.engine.platforms.damage import DamagedRule
from tester.engine.platforms.shopify import without_unknown_lines
from tester.engine.platforms.table import SHOPIFY
from tester.engine.tone import Tone, tone_of
from tester.fetching.source import Retrieval, Source
from tester.jobs.compare.run import SEARCH_SECONDS
from tester.jobs.draft.evidence import Draft
from tester.jobs.draft.starting import has_same_rules
from tester.jobs.expectations import JudgedTests
from tester.jobs.report import Headline
from tester.jobs.sources import source_notices


class _Answer(NamedTuple):
    """A headline before the draft's own risks and doubts have had their say."""

    tone: Tone
    word: str
    sentence: str


_NOT_READ = _Answer(
    Tone.UNKNOWN, "Not known", "We did not get the live file, so we cannot tell whether it behaves like the draft."
)
_TOO_SOON = _Answer(
    Tone.UNKNOWN,
    "Too soon to tell",
    "Our copy of the live file is a few seconds old, so it may be from before you published.",
)
_CHANGED = _Answer(
    Tone.BAD,
    "Not like the draft",
    "The live file has changed since this draft was started, and does not behave like it. If the change was someone "
    "else’s, publishing the draft would undo it.",
)
_MORE_LINES = _Answer(Tone.BAD, "Published, with other lines", "Your draft is live, with further lines.")
_NEW_DEFAULTS = "The live file has the draft’s rules, and more lines that may be Shopify’s own."


class LiveCheck(Struct, frozen=True):
    headline: Headline
    retrieval: Retrieval | None
    behaves_like_draft: bool | None
    """None where that could not be learnt."""
    differences: Preview | None = None
    """From the draft to the live file."""
    tests: JudgedTests | None = None
    has_more_defaults: bool = False
    """It differs only by lines that the platform may have added."""
    damage: DamagedRule | None = None
    has_other_edit: bool = False
    """Someone has changed it since the draft was started, in a way that the draft may need to take in."""
    weighing: Weighing | None = None
    """What the live file does to the site's known URLs, compared with the draft."""
    has_draft_rules: bool = False
    """It is the draft with further lines, so no cache is to blame."""
    also: str = ""
    """What else it closes or opens, and how it came to differ. A headline holds one finding."""
    published_by: date | None = None
    """The day of the check, in UTC, if it found the draft published."""


def check_live(live: Source, draft: Draft, risks: list[Finding], notices: list[Notice], budget: Budget) -> LiveCheck:
    """`risks` and `notices` are the draft's. Publishing it does not make them go away."""

    def headline(answer: _Answer) -> Headline:
        return Headline(tone_of(risks, notices, answer.tone), answer.word, answer.sentence)

    if not live.is_known or has_doubt(source_notices(live)):
        return LiveCheck(headline(_NOT_READ), live.retrieval, None)
    tests, today = draft.suite.run(live, budget), draft.tested_at.date()
    if live.data == draft.data:
        answer = _published("The live file is exactly this draft.", tests)
        return LiveCheck(headline(answer), live.retrieval, True, None, tests, published_by=today)
    robots, published = draft.robots, RobotsFile(live.data)
    changes = find_changes(robots, published, budget=budget.share(SEARCH_SECONDS))
    is_alike = _is_alike(changes)
    if live.retrieval and live.retrieval.cached and (_is_start(live.data, draft) or not is_alike):
        return LiveCheck(headline(_TOO_SOON), live.retrieval, None)
    differences = build_preview(robots, published, changes, draft.suite.paths, budget, known=draft.known)
    answer = _about_other_text(live.data, draft, is_alike, tests)
    check = LiveCheck(headline(answer), live.retrieval, is_alike, differences, tests)
    if is_alike is None or _is_start(live.data, draft):
        return check
    if is_alike:
        return replace(check, published_by=today)
    real, weighing = None, None
    with suppress(TooMuchWork):
        weighing = weigh_edit(robots, published, draft.known, budget.share(SEARCH_SECONDS)) if draft.known else None
        paths = [*draft.suite.paths, *(draft.known.wanted if draft.known else ())]
        real = changes_of_paths(robots, published, changes, {}, paths, budget.share(SEARCH_SECONDS))
    check = replace(check, weighing=weighing, has_draft_rules=_is_draft_with_more_lines(published, draft, budget))
    if check.has_draft_rules and real == [] and _may_be_defaults(changes, differences):
        unweighed = "" if draft.known else " We do not know your pages, so they may block some."
        answer = _published(f"{_NEW_DEFAULTS}{unweighed} Read what they do below.", tests, Tone.UNSURE)
        return replace(check, headline=headline(answer), has_more_defaults=True, published_by=today)
    damage = draft.damage_in(live)
    has_other_edit = answer is _CHANGED and not (damage or check.has_draft_rules)
    if damage:
        answer = _Answer(Tone.BAD, "Damaged by a plugin", damage.sentence)
    elif check.has_draft_rules:
        answer = _MORE_LINES
    answer, also = _with_effects(answer, real or [], changes)
    return replace(check, headline=headline(answer), also=also, damage=damage, has_other_edit=has_other_edit)


def _may_be_defaults(changes: Changes, differences: Preview) -> bool:
    """A platform's new line would neither open what the draft blocks nor close the home page or most of the site."""
    opens = any(change.after is Verdict.ALLOWED for change in changes.changes)
    return changes.complete and not opens and not any(it.code.startswith("loses-") for it in differences.dangers)


def _with_effects(answer: _Answer, real: list[Change], changes: Changes) -> tuple[_Answer, str]:
    """Lead with what the live file closes, or else opens, by a real URL if there is one. Return the rest beside it."""
    loss = _search_loss(real, changes)
    closed = next((it for it in real if it.after is Verdict.BLOCKED), None)
    opened = next((it for it in (*real, *changes.changes) if it.after is Verdict.ALLOWED), None)
    sentences = [loss or (_closing(closed.crawlers, closed) if closed else "")]
    if opened:
        whom, example = crawlers_phrase(opened.crawlers), example_phrase(opened)
        sentences.append(f"The live file lets {whom} fetch URLs that the draft blocks, such as {example}.")
    first, *others = filter(None, [*sentences, answer.sentence])
    word = "Search engines lose URLs" if loss else answer.word
    return _Answer(answer.tone, word, first), " ".join(others)


def _closing(crawlers: list[str], change: Change) -> str:
    whom, example = crawlers_phrase(crawlers), example_phrase(change)
    return f"The live file keeps {whom} from URLs that the draft allows, such as {example}."


def _search_loss(real: list[Change], changes: Changes) -> str:
    """Name pages that the draft leaves open to search engines and the live file does not, the largest engines first.

    A rule about a parameter is how a crawl trap is closed, so it counts only if it takes a URL that the site needs.
    """
    others = [it for it in changes.changes if not {"?", "&", "="}.intersection(it.pattern)]
    closed = [it for it in (*real, *others) if it.after is Verdict.BLOCKED]
    for engines in (MAJOR_SEARCH, crawlers_for(Purpose.SEARCH)):
        tokens = {crawler.token for crawler in engines}
        for change in closed:
            if losers := [name for name in change.crawlers if name in tokens]:
                return _closing(losers, change)
    return ""


def _about_other_text(live: bytes, draft: Draft, is_alike: bool | None, tests: JudgedTests) -> _Answer:
    if is_alike is None:
        return _Answer(Tone.UNKNOWN, "Not known", "The files differ, and are too complex to compare in full.")
    if _is_start(live, draft):
        sentence = "The site still serves the file that the draft would replace."
        if is_alike:
            sentence += " That file behaves like the draft."
        return _Answer(Tone.UNSURE if is_alike and not tests.failed else Tone.BAD, "Not published yet", sentence)
    if is_alike:
        return _published("The live file behaves like the draft, although its text differs.", tests)
    if draft.served and not has_same_rules(live, draft.served.data):
        return _CHANGED
    return _Answer(Tone.BAD, "Not like the draft", "The live file does not behave like the draft.")


def _is_draft_with_more_lines(live: RobotsFile, draft: Draft, budget: Budget) -> bool:
    """Tell whether Shopify could be serving the draft's template, with lines that we had not seen."""
    if draft.guess.key != SHOPIFY.key:
        return False
    known = without_unknown_lines(live, draft.robots, draft.replaced)
    if known.data == live.data or _is_start(known.data, draft):
        return False
    return bool(_is_alike(find_changes(draft.robots, known, budget=budget.share(SEARCH_SECONDS))))


def _is_start(live: bytes, draft: Draft) -> bool:
    return live == draft.start or (has_same_rules(live, draft.start) and not has_same_rules(live, draft.data))


def _is_alike(changes: Changes) -> bool | None:
    if changes.changes or changes.strict_changes or changes.line_changes:
        return False
    return True if changes.complete else None


def _published(sentence: str, tests: JudgedTests, tone: Tone = Tone.GOOD) -> _Answer:
    if tests.failed:
        return _Answer(Tone.BAD, "Published, with failing tests", f"{sentence} On it, {tests.score}.")
    return _Answer(tone, "Published", sentence)
