"""What to do about each URL in one of Search Console's lists of blocked pages.

Google can index a blocked URL from links alone, and cannot see a noindex on it. So a page that should be found is
unblocked, an indexed one that should not be gets a noindex and is then unblocked, and the rest are left.
Which pages should be found is the owner's to say. Only a URL's look speaks for it here, and the words admit that.
"""

from collections import defaultdict
from enum import StrEnum

from msgspec import Struct

from tester.engine.crawlers.names import GOOGLEBOT
from tester.engine.matching.patterns import Verdict
from tester.engine.utility_pages import looks_like_utility
from tester.fetching.source import Fault
from tester.jobs.url_test.evidence import UrlTest
from tester.lists.entries import BlockedList, Export

_EXAMPLES = 3


class Action(StrEnum):
    """The most pressing first."""

    UNBLOCK = "unblock"
    NOINDEX_FIRST = "noindex-first"
    LEAVE = "leave"
    ALREADY_OPEN = "already-open"


class Advice(Struct, frozen=True):
    """What to do about some of the URLs that one line decides."""

    action: Action
    title: str
    message: str
    origin: str
    """Empty where the test used only one file."""
    line: int | None
    rule: str | None
    urls: int
    examples: list[str]


class Case(Struct, frozen=True):
    action: Action
    title: str
    message: str


_NOINDEX_STEPS = (
    "add noindex to them, then unblock them and keep them unblocked: Google cannot see a noindex on a blocked page."
)
_NEEDED = Case(
    Action.UNBLOCK,
    "Unblock, if public pages use them",
    "These are styles, scripts, fonts or images. Google needs them to see a page as visitors do. "
    "An image that should stay out of Google Images can stay blocked.",
)
_HOME = Case(Action.UNBLOCK, "Unblock", "This is your home page, and Google cannot read it.")
_SUBMITTED = Case(
    Action.UNBLOCK,
    "Unblock",
    "Your sitemap asks Google to index these. If that is a mistake, take them out of the sitemap instead.",
)
_PAGES = {
    BlockedList.INDEXED: Case(
        Action.UNBLOCK,
        "Unblock, if people should find them",
        "These may be ordinary pages. Google lists them, but cannot read what they say. "
        f"If they should not be in Google, {_NOINDEX_STEPS} Anything private needs a password.",
    ),
    BlockedList.NOT_INDEXED: Case(
        Action.UNBLOCK,
        "Unblock, if people should find them",
        "These may be ordinary pages, and the block keeps them out of Google. If you meant that, leave it.",
    ),
}
_LOOK = "These look like carts, accounts, searches, feeds or filtered lists"
_UTILITIES = {
    BlockedList.INDEXED: Case(
        Action.NOINDEX_FIRST,
        "Noindex first",
        f"{_LOOK}, and the block does not take them out of Google. To take them out, {_NOINDEX_STEPS} "
        "Google then crawls them, so if they are endless and searchers never see them, leave the block.",
    ),
    BlockedList.NOT_INDEXED: Case(
        Action.LEAVE, "Leave", f"{_LOOK}. They are not in Google, so the block is doing its job."
    ),
}
_OPEN = Case(
    Action.ALREADY_OPEN,
    "No longer blocked",
    "This file lets Googlebot fetch these. Once it is live, press “Validate fix” in Search Console. "
    "Any that should stay out of Google need a noindex.",
)


def advice_by_row(test: UrlTest) -> list[Case | None]:
    """Return nothing unless this is such a list, tested for Googlebot. A URL whose file was not read gets None."""
    if not (test.export and test.export.blocked_list and GOOGLEBOT.token in test.crawlers):
        return []
    column = test.grid.columns[test.crawlers.index(GOOGLEBOT.token)]
    return [
        _case_of(target.path, test.grid.decisions[place].verdict, test.export, test.export.blocked_list)
        if _was_read(test, target.origin)
        else None
        for target, place in zip(test.targets, column, strict=True)
    ]


def advice_by_line(test: UrlTest, cases: list[Case | None]) -> list[Advice]:
    if not cases:
        return []
    column = test.grid.columns[test.crawlers.index(GOOGLEBOT.token)]
    urls: dict[tuple[Case, str, int | None, str | None], list[str]] = defaultdict(list)
    for target, place, case in zip(test.targets, column, cases, strict=True):
        decision = test.grid.decisions[place]
        if case is _OPEN:
            urls[case, "", None, None].append(target.url)
        elif case:
            urls[case, target.origin if test.files[1:] else "", decision.line, decision.rule].append(target.url)
    found = [
        Advice(case.action, case.title, case.message, origin, line, rule, len(own), own[:_EXAMPLES])
        for (case, origin, line, rule), own in urls.items()
    ]
    return sorted(found, key=lambda advice: (list(Action).index(advice.action), -advice.urls))


def _was_read(test: UrlTest, origin: str) -> bool:
    """A file that was refused to us allows everything, but Google may have been given its rules."""
    source = test.source_of(origin)
    return source is not None and (source.retrieval is None or source.retrieval.fault in (None, Fault.NOT_FOUND))


def _case_of(path: str, verdict: Verdict, export: Export, blocked_list: BlockedList) -> Case | None:
    # Every `check` loads this module, and these are slow to import.
    from tester.engine.assets import is_resource
    from tester.engine.traps.in_query import has_trap_parameter

    if verdict is not Verdict.BLOCKED:
        return _OPEN if verdict is Verdict.ALLOWED else None
    if path == "/":
        return _HOME
    if looks_like_utility(path):
        return _UTILITIES[blocked_list]
    if is_resource(path):
        return _NEEDED
    if has_trap_parameter(path) and not export.is_submitted:
        return _UTILITIES[blocked_list]
    return _SUBMITTED if export.is_submitted else _PAGES[blocked_list]
