"""An editor's tests: kept as text, and run on one file."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.editing.proposal import NoEdit
from tester.engine.errors import Question, Refusal, TooLarge
from tester.engine.notices import Notice, notice
from tester.engine.urls import normalise
from tester.fetching.source import Source
from tester.jobs.expectations import DEFAULT_CRAWLERS, JudgedTests, judge_tests
from tester.lists.entries import Expectation
from tester.lists.expectations import format_tests
from tester.lists.reading import read_tests, read_tests_file

TESTS_FILE = "robots-tests.txt"
MAX_TESTS = 5_000
MAX_TEST_CHARACTERS = 1_000_000


def tests_in(text: str) -> list[Expectation]:
    if len(text) > MAX_TEST_CHARACTERS:
        raise TooLarge(f"The editor takes tests of {MAX_TEST_CHARACTERS:,} characters in all. Use the bulk test.")
    try:
        tests = read_tests(text.replace("\0", "\ufffd").encode(errors="replace")).expectations
    except Question:
        raise Refusal("These tests have several columns of URLs. Keep one, or add them from a file.") from None
    if len(tests) > MAX_TESTS:
        raise TooLarge(f"The editor takes at most {MAX_TESTS:,} tests. The bulk test takes more.")
    return tests


def with_tests_from(text: str, file: bytes, column: str) -> str:
    """Return the text with the tests of an uploaded file added as lines."""
    if not (added := read_tests_file(file, column).expectations):
        raise Refusal("This file holds no tests.")
    return joined_tests([text, format_tests(added)])


def tests_to_keep(text: str, crawlers: Sequence[str]) -> str:
    """Return tests that mean the same on the command line, which knows nothing of the crawlers chosen in the editor."""
    if not crawlers or tuple(crawlers) == DEFAULT_CRAWLERS:
        return joined_tests([text])
    return format_tests(replace(test, crawlers=test.crawlers or tuple(crawlers)) for test in tests_in(text))


def joined_tests(texts: Iterable[str]) -> str:
    return "".join(text.rstrip() + "\n" for text in texts if text.strip())


class Suite:
    """The tests of a draft. A file governs one site, so a test of a URL elsewhere cannot pass on it."""

    def __init__(self, text: str, crawlers: Sequence[str], site: str, own_paths: Sequence[str] = ()) -> None:
        self._tests, self.crawlers = tests_in(text), crawlers
        targets = [normalise(test.url) for test in self._tests if not test.problem]
        origins = Counter(target.origin for target in targets if target.origin)
        self.site = site or next((origin for origin, _ in origins.most_common(1)), "")
        self.test_paths = [target.path for target in targets if target.origin in ("", self.site)]
        self.paths = [*self.test_paths, *own_paths]

    def require_own(self, url: str) -> None:
        origin = normalise(url).origin
        if self.site and origin not in ("", self.site):
            raise NoEdit(self._elsewhere(origin))

    def _elsewhere(self, origin: str) -> Notice:
        return notice("other-site", site=self.site, other=origin)

    def run(self, source: Source, budget: Budget) -> JudgedTests:
        def source_of(origin: str) -> Source | str:
            return source if origin in ("", self.site) else self._elsewhere(origin).message

        return judge_tests(self._tests, self.crawlers, source_of, budget)
