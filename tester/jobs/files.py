"""Parsed files and their findings. People try one URL after another on a file, so the last few are kept."""

from collections.abc import Sequence
from functools import lru_cache

from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import Crawler
from tester.engine.crawlers.table import CRAWLERS
from tester.engine.findings import Finding
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.verdict import Decision, Panel, decide_grid, undecided
from tester.engine.platforms.defaults import excuse_defaults
from tester.engine.platforms.guess import Guess
from tester.engine.platforms.recognition import platform_of, recognise
from tester.fetching.source import Source

_SMALL_FILE_BYTES = 8_000
_MEDIUM_FILE_BYTES = 64_000


class _Parsed:
    def __init__(self, data: bytes) -> None:
        self.robots = RobotsFile(data)
        self.checked: tuple[str, list[Finding]] | None = None
        self.panel: Panel | None = None


_small_files = lru_cache(maxsize=32)(_Parsed)
# Each round of the editor compares a new draft with the same starting file.
_medium_files = lru_cache(maxsize=3)(_Parsed)
# Two are enough for a comparison's evidence and its report to share their parses, and twenty would fill the memory.
_large_files = lru_cache(maxsize=2)(_Parsed)


def _parsed(data: bytes) -> _Parsed:
    if len(data) <= _SMALL_FILE_BYTES:
        return _small_files(data)
    return _medium_files(data) if len(data) <= _MEDIUM_FILE_BYTES else _large_files(data)


def forget() -> None:
    """Empty the caches, so that a benchmark measures a first parse."""
    _small_files.cache_clear()
    _medium_files.cache_clear()
    _large_files.cache_clear()


def parsed(data: bytes) -> RobotsFile:
    return _parsed(data).robots


def parsed_for_editing(data: bytes, start: Source | None) -> RobotsFile:
    """Return a version of the starting file. Lines in it are Cloudflare's only if we saw Cloudflare serve them."""
    from tester.engine.checks.injected import knowing_blocks_of

    if start and start.retrieval and start.retrieval.via_cloudflare:
        return knowing_blocks_of(parsed(start.data), parsed(data))
    return parsed(data)


def findings_of(data: bytes, origin: str, budget: Budget) -> list[Finding]:
    from tester.engine.checks import CHECK_SECONDS, check_file

    file = _parsed(data)
    if (checked := file.checked) and checked[0] == origin:
        return checked[1]
    findings = check_file(file.robots, origin, budget.share(CHECK_SECONDS))
    if all(finding.code != "check-incomplete" for finding in findings):
        file.checked = origin, findings
    return findings


def decide_for_every_crawler(data: bytes, path: str, budget: Budget) -> tuple[Decision, ...]:
    """Return a decision for each of `CRAWLERS`."""
    file = _parsed(data)
    file.panel = file.panel or Panel(file.robots, CRAWLERS, budget)
    return tuple([decision for [decision] in file.panel.decide_all([path], budget)])


def guess_from(source: Source) -> Guess:
    """Guess the platform from a file and the headers that it came with."""
    return recognise(source.data, source.retrieval.platform_signs if source.retrieval else ())


def owners_findings(data: bytes, origin: str, guess: Guess, budget: Budget) -> list[Finding]:
    """Return the findings, with no more than a note for the platform's own lines."""
    excused = excuse_defaults(findings_of(data, origin, budget), parsed(data), platform_of(guess))
    return sorted(excused, key=lambda finding: finding.severity.order)


def decide(
    source: Source | None, crawlers: Sequence[Crawler], paths: Sequence[str], budget: Budget
) -> list[list[Decision]]:
    """Return a column of decisions for each crawler. Without a file to read, the outcome is the verdict."""
    if source and source.is_known:
        return decide_grid(parsed(source.data), crawlers, paths, budget)
    verdict = Verdict(source.retrieval.outcome.value) if source and source.retrieval else Verdict.UNREACHABLE
    return [[undecided(verdict)] * len(paths)] * len(crawlers)
