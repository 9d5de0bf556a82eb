"""A problem's `tests` in the JSON, for `check --tests`. Once they pass, the problem should be gone."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from posixpath import commonpath, dirname

from tester.engine.assets import stable_place
from tester.engine.crawlers.names import find_crawler
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.verdict import Judge
from tester.lists.expectations import format_test

# One line decides all the URLs of most problems, and hundreds of failing tests would say no more than a few.
MAX_TESTS = 25
_MAX_NEEDED_TESTS = 1_000
_MAX_FOLDERS = 12

Crawlers = tuple[str, ...]


def format_tests(wanted: Iterable[tuple[Verdict, str, Crawlers]]) -> str:
    return "\n".join(dict.fromkeys(format_test(*test) for test in islice(wanted, MAX_TESTS)))


def format_tests_to_open(blocked: Mapping[str, Crawlers], robots: RobotsFile) -> str:
    """Write tests that expect the blocked paths to be allowed.

    If there are too many, a test of a folder stands for the paths in it. Every other path keeps a test of its own, or
    the tests could pass while it stays blocked.
    """
    if len(blocked) <= MAX_TESTS:
        return format_tests((Verdict.ALLOWED, *test) for test in blocked.items())
    folders = dict(_blocked_folders(blocked, robots))
    needed = folders | {path: crawlers for path, crawlers in blocked.items() if not path.startswith(tuple(folders))}
    wanted = islice((needed | dict(blocked)).items(), min(max(len(needed), MAX_TESTS), _MAX_NEEDED_TESTS))
    tests = "\n".join(format_test(Verdict.ALLOWED, *test) for test in wanted)
    return f"# These stand for {len(blocked):,} blocked URLs. Run the audit again once you have published.\n{tests}"


def format_resource_tests(blocked: Mapping[str, Crawlers]) -> str:
    """Write tests that expect resources to be allowed. Of too many, one stands for each place that they are kept in."""
    samples = {(stable_place(path), crawlers): path for path, crawlers in blocked.items()}
    paths = blocked if len(blocked) <= MAX_TESTS else samples.values()
    return format_tests((Verdict.ALLOWED, path, blocked[path]) for path in paths)


def _blocked_folders(blocked: Mapping[str, Crawlers], robots: RobotsFile) -> Iterator[tuple[str, Crawlers]]:
    """Yield the deepest folder that holds all the paths of each part of the site, so that no more is opened."""
    parts: dict[str, list[str]] = {}
    for path in blocked:
        first, slash, _ = path[1:].partition("?")[0].partition("/")
        parts.setdefault(first if slash else "", []).append(path)
    for paths in sorted(parts.values(), key=len, reverse=True)[:_MAX_FOLDERS]:
        folder = commonpath([dirname(path.partition("?")[0]) for path in paths]).rstrip("/") + "/"
        crawlers = blocked[paths[0]]
        if len(paths) > 1 and Judge(robots, find_crawler(crawlers[0])).decide(folder).verdict is Verdict.BLOCKED:
            yield folder, crawlers
