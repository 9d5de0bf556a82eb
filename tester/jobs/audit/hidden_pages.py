"""The pages that an owner keeps from search engines on purpose. To block one is no fault, and to open one is."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.crawlers.names import MAJOR_SEARCH, name_crawlers
from tester.engine.findings import NOTE, WARNING, Finding, Severity, make_finding
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.verdict import decide_grid
from tester.engine.phrases import counted, listed, shortened
from tester.jobs.audit.blocked_urls import BlockedUrl, PageKind
from tester.jobs.audit.evidence import HiddenPages, HostFile, Role
from tester.jobs.audit.file_problems import is_editable
from tester.jobs.audit.hosts import parsed_rules
from tester.jobs.audit.problem_tests import format_tests
from tester.jobs.audit.problems import fingerprint

HIDDEN = "page-hidden"
HIDDEN_OPEN = "hidden-page-open"


def joined(*parts: HiddenPages) -> HiddenPages:
    hidden: HiddenPages = {}
    for part in parts:
        for path, tokens in part.items():
            hidden[path] = list(dict.fromkeys([*hidden.get(path, ()), *tokens]))
    return hidden


def without(hidden: HiddenPages, others: HiddenPages) -> HiddenPages:
    left = {path: [it for it in tokens if it not in others.get(path, ())] for path, tokens in hidden.items()}
    return {path: tokens for path, tokens in left.items() if tokens}


def is_meant(blocked: BlockedUrl, hidden: HiddenPages, hosts: Mapping[str, HostFile]) -> bool:
    is_own_page = isinstance(blocked.kind, PageKind) and hosts[blocked.origin].role is not Role.OTHER
    return is_own_page and set(hidden.get(blocked.path, ())).issuperset(blocked.crawlers)


def exposed(robots: RobotsFile, hidden: HiddenPages, budget: Budget) -> HiddenPages:
    """Return the hidden pages that the file allows, with the engines that it should keep from them."""
    found: HiddenPages = {}
    columns = decide_grid(robots, MAJOR_SEARCH, list(hidden), budget) if hidden else []
    for crawler, column in zip(MAJOR_SEARCH, columns, strict=False):
        for path, decision in zip(hidden, column, strict=True):
            if decision.verdict is not Verdict.BLOCKED and crawler.token in hidden[path]:
                found.setdefault(path, []).append(crawler.token)
    return found


def hidden_note(meant: list[BlockedUrl]) -> Iterator[Finding]:
    if urls := list(dict.fromkeys(it.url for it in meant if it.kind is PageKind.LISTED)):
        paths = list(dict.fromkeys(shortened(it.path) for it in meant if it.kind is PageKind.LISTED))
        message = f"You chose to keep search engines from {listed(paths)}."
        yield _finding(HIDDEN, NOTE, message, urls, len(paths))


def exposure(host: HostFile, hidden: HiddenPages, budget: Budget) -> Iterator[Finding]:
    if not (opened := exposed(parsed_rules(host), hidden, budget)):
        return
    paths, whom = list(opened), name_crawlers(list(dict.fromkeys(it for own in opened.values() for it in own)))
    message = f"robots.txt no longer keeps {whom} from {listed(list(map(shortened, paths)))}."
    urls = [host.origin + path for path in paths]
    finding = _finding(HIDDEN_OPEN, WARNING, message, urls, len(paths))
    yield replace(
        finding,
        site=host.origin,
        tests=format_tests((Verdict.BLOCKED, path, tuple(tokens)) for path, tokens in opened.items()),
        is_editable=is_editable(host),
        fingerprints=[fingerprint(finding.code, path) for path in paths],
        rests_on=[host.origin],
    )


def _finding(code: str, severity: Severity, message: str, urls: list[str], count: int) -> Finding:
    are = "are" if count > 1 else "is"
    return make_finding(code, severity, (), message, urls=urls, pages=counted(count, "page"), are=are)
