"""Reads tests: the verdicts that an owner expects, typed one on each line.

A row that cannot be read becomes an expectation with a problem, so that it is shown and can never pass.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct

from tester.engine.errors import Refusal
from tester.engine.matching.patterns import Verdict
from tester.engine.phrases import quoted
from tester.engine.syntax.escapes import escape
from tester.engine.urls import normalise
from tester.lists.entries import Expectation, UrlList, excerpt
from tester.lists.expected_cells import VERDICT_PATTERN, crawlers_in, verdict_in
from tester.lists.headers import looks_like_url
from tester.lists.rows import Opener, lines

_URL = r"""["“](?P<quoted>[^"”]*+)["”]|(?P<url>\S++)"""
_VERDICT = re.compile(VERDICT_PATTERN, re.IGNORECASE)
_VERDICT_FIRST = rf"(?i)(?P<verdict>{VERDICT_PATTERN})[\s:,;=]++(?:{_URL})(?P<crawlers>.*)"
_URL_FIRST = (
    rf"(?i)(?:{_URL})[\s:,;=>→-]++(?:(?:is|should be|must be)\s++)?"
    rf"(?P<verdict>{VERDICT_PATTERN})(?![^\s,;:])(?P<crawlers>.*)"
)
_PATTERN_SIGN = re.compile(r"\*|\$\Z")
_BULLET = re.compile(r"\A(?:[-*•–]|\d{1,5}[.)])\s+")
_COMMENT = re.compile(r"(?:\A\"?|\s)#")
_HEADER_LINE = r"(?i)sep=.|(?=.*\b(?:verdict|expect))(?=.*\b(?:url|path))[^/]*"
_UNREAD = "? "
"""Starts the line that stands for a row of a file which could not be read, and that says why."""
_HOW_TO_WRITE = "Write “allowed” or “blocked”, and then a URL or a path, as in “blocked /cart/”."


class _Parts(Struct, frozen=True):
    verdict: Verdict
    url: str
    crawlers: str


def format_test(verdict: Verdict, url: str, crawlers: tuple[str, ...] = ()) -> str:
    """Return the line that reads back as this test."""
    escaped = escape(_PATTERN_SIGN, url)
    return f"{verdict}  {escaped}  {', '.join(crawlers)}".rstrip()


def refuse_pattern(url: str) -> None:
    """A rule that is taken for one URL would pass as soon as that odd URL does, whatever happens to the real ones."""
    if sign := _PATTERN_SIGN.search(url):
        raise Refusal(
            f"This looks like a rule, because of its {sign[0]}. Write a real URL that the rule is meant for, such as "
            f"/shoes?sort=price for /*?sort=. If the URL itself has a {sign[0]}, write that as "
            f"{escape(_PATTERN_SIGN, sign[0])}."
        )


def format_tests(tests: Iterable[Expectation]) -> str:
    """Return a line for each test. One with a problem stays unreadable, and says why."""
    return "".join(
        format_test(test.verdict, test.url, test.crawlers) + "\n"
        if test.verdict and not test.problem
        else " ".join(f"{_UNREAD}{quoted(test.url)}: {test.problem}".split()) + "\n"
        for test in tests
    )


def is_tests_text(opener: Opener, line_count: int = 20) -> bool:
    """Tell whether at least half of the first lines are tests."""
    sample = [_parts(text) for _, text in islice(_meaningful_lines(opener), line_count)]
    return any(sample) and sum(map(bool, sample)) * 2 >= len(sample)


def read_test_lines(opener: Opener) -> UrlList:
    urls = UrlList()
    for row, text in _meaningful_lines(opener):
        if text.startswith(_UNREAD):
            entry, _, why = text.removeprefix(_UNREAD)[:800].partition("”: ")
            problem = f"{why} Replace this line with the test, or delete it.".lstrip()
            test = Expectation(row, excerpt(entry.removeprefix("“")), problem=problem)
        elif parts := _parts(text):
            test = read_expectation(row, parts.verdict, parts.url, parts.crawlers)
        elif not urls.expectations and re.fullmatch(_HEADER_LINE, text[:300]):
            continue
        else:
            test = Expectation(row, excerpt(text), problem=_HOW_TO_WRITE)
        urls.expectations.append(test)
        if test.problem:
            urls.skip(row, text, test.problem)
        else:
            urls.add(row, test.url)
    return urls


def _meaningful_lines(opener: Opener) -> Iterator[tuple[int, str]]:
    for row, line in enumerate(lines(opener), 1):
        content = line if line.startswith(_UNREAD) else _COMMENT.split(line.replace("\xa0", " "), maxsplit=1)[0]
        text = content.strip().strip("\ufeff\u200b")
        if text.strip(',;|\t "'):
            yield row, _BULLET.sub("", text)


def _parts(text: str) -> _Parts | None:
    for separator in "\t,;|":
        if separator in text and (parts := _parts_in_cells(text, separator)):
            return parts
    if text[0] == text[-1] == '"':
        text = text[1:-1]
    if not _VERDICT.search(text):
        return None
    match = re.fullmatch(_VERDICT_FIRST, text) or re.fullmatch(_URL_FIRST, text)
    if not (match and (verdict := verdict_in(match["verdict"]))):
        return None
    url = match["quoted"] or match["url"] or ""
    return _Parts(verdict, url.rstrip(",;") if match["crawlers"] else url, match["crawlers"].lstrip(": "))


def _parts_in_cells(text: str, separator: str) -> _Parts | None:
    try:
        cells = [cell.strip() for cell in next(csv.reader([text], delimiter=separator, skipinitialspace=True))]
    except csv.Error:
        return None
    verdicts = [(cell, verdict) for cell in cells if (verdict := verdict_in(cell))]
    url = next((cell for cell in cells if looks_like_url(cell) and " " not in cell), None)
    if len(verdicts) != 1 or url is None:
        return None
    word, verdict = verdicts[0]
    return _Parts(verdict, url, ",".join(cell for cell in cells if cell not in (word, url)))


def read_expectation(row: int, verdict: Verdict, url: str, crawlers: str) -> Expectation:
    try:
        if "\ufffd" in url:
            raise Refusal("This holds a character that was lost because the file is not UTF-8. Save it as UTF-8.")
        refuse_pattern(url)
        return Expectation(row, normalise(url).url, verdict, crawlers_in(crawlers))
    except Refusal as refusal:
        return Expectation(row, excerpt(url), verdict, problem=str(refusal))
