"""Reads tests that are kept in a table: a column of expected verdicts, and perhaps one of crawlers, beside the URLs.

A crawl's export also has columns of verdicts, which say what was found. So in a list that was not given as tests,
a column counts only if its header says that it is expected, or the user does.
"""

import re

from msgspec import Struct

from tester.engine.errors import Question, Refusal
from tester.engine.matching.patterns import Verdict
from tester.engine.phrases import listed, quoted, shortened
from tester.lists.columns import EXPECTING, Column, sample_of
from tester.lists.entries import Expectation, UrlList, excerpt
from tester.lists.expectations import read_expectation
from tester.lists.expected_cells import VERDICT_PATTERN, names_known_crawler, verdict_in

_EXPECTED_HEADER = re.compile(r"(?<![a-z])(?:expect|should|want|must|desired|intended)", re.IGNORECASE)
# Parsers answer whether a URL may be fetched, so under this header true means allowed.
_RESULT_HEADER = re.compile(r"expected(?:[ _-]?(?:result|verdict|outcome))?", re.IGNORECASE)
_HTTP_HEADER = re.compile(r"(?<![a-z])x[ _-]\w+[ _-]\w|access.control|frame.?options", re.IGNORECASE)
_CRAWLER_HEADER = re.compile(r"\b(?:crawlers?|bots?|agents?|purposes?)\b|user.?agent", re.IGNORECASE)
_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "1", "1.0"), True) | dict.fromkeys(
    ("no", "n", "false", "0", "0.0"), False
)


class _VerdictColumn(Struct, frozen=True):
    at: int
    name: str
    asks: Verdict | None = None
    """The verdict that its header asks about, where its cells say yes or no."""

    def read(self, cells: list[str]) -> Verdict | None:
        cell = _cell(cells, self.at)
        if self.asks is None:
            return verdict_in(cell)
        is_yes = _YES_OR_NO.get(cell.lower())
        if is_yes is None:
            return None
        return Verdict.ALLOWED if is_yes == (self.asks is Verdict.ALLOWED) else Verdict.BLOCKED


def has_verdict_column(column: Column) -> bool:
    return bool(_verdict_columns(*_header_and_body(column)))


def add_expected_columns(column: Column, urls: UrlList, answer: str, *, is_tests: bool) -> None:
    """Give `urls`, which was read from `column`, the expectations that the columns beside it hold.

    `answer` is what the user said about the columns, and `is_tests` that the file was given as tests.
    """
    if column.is_whole_lines:
        return
    header, body = _header_and_body(column)
    found = [it for it in _verdict_columns(header, body) if not _HTTP_HEADER.search(it.name)]
    if not (verdicts := _expected_among(found, column, answer, is_sure=is_tests or not any(header))):
        if found:
            names = listed([quoted(it.name) for it in found])
            urls.notes.append(f"Not taken as the verdicts that you expect: {names}. To test one, head it “Expected”.")
        return
    crawlers_at = _crawler_column(header, body, taken=(column.at, verdicts.at))
    entries, skipped = dict(urls.entries), {entry.row: entry for entry in urls.skipped}
    for row, cells in column.rows():
        verdict = verdicts.read(cells)
        if row in skipped:
            test = Expectation(row, skipped[row].entry, verdict, problem=skipped[row].reason)
        elif verdict and (row in entries or column.at < len(cells)):
            # A test with a mistyped URL can be taken for a heading, and must not vanish.
            test = read_expectation(row, verdict, cells[column.at].strip(), _cell(cells, crawlers_at))
        elif row in entries:
            word = _cell(cells, verdicts.at)
            problem = f"{quoted(excerpt(word))} is no verdict." if word else "This row has no expected verdict."
            test = Expectation(row, excerpt(entries[row]), problem=f"{problem} Write “allowed” or “blocked”.")
        else:
            continue
        urls.expectations.append(test)
    name = verdicts.name
    urls.notes.append(f"The expected verdicts were taken from {quoted(name) if name else 'a column without a header'}.")
    if verdicts.asks and _RESULT_HEADER.fullmatch(name):
        urls.notes.append("There, “true” was read as allowed and “false” as blocked.")


def _header_and_body(column: Column) -> tuple[list[str], list[list[str]]]:
    sample = sample_of(column.rows)
    return sample[column.heading_rows - 1] if column.heading_rows else [], sample[column.heading_rows :]


def _verdict_columns(header: list[str], body: list[list[str]]) -> list[_VerdictColumn]:
    found = []
    for at, cells in sorted(_filled_cells(body).items()):
        name = shortened(" ".join(_cell(header, at).split()), 60)
        asks = re.search(rf"\b(?:{VERDICT_PATTERN})\b", name.replace("_", " "), re.IGNORECASE)
        words = sum(bool(verdict_in(cell)) for cell in cells)
        answers = [cell.lower() for cell in cells if cell.lower() in _YES_OR_NO]
        if words * 2 >= len(cells) or (words and (_EXPECTED_HEADER.search(name) or "verdict" in name.lower())):
            found.append(_VerdictColumn(at, name))
        elif asks and len(answers) * 2 >= len(cells):
            found.append(_VerdictColumn(at, name, verdict_in(asks[0])))
        elif _RESULT_HEADER.fullmatch(name) and sum(it in ("true", "false") for it in answers) * 2 >= len(cells):
            found.append(_VerdictColumn(at, name, Verdict.ALLOWED))
    return found


def _expected_among(
    found: list[_VerdictColumn], column: Column, answer: str, *, is_sure: bool
) -> _VerdictColumn | None:
    """`is_sure` says that one of the columns is expected, whatever its header says."""
    if wanted := answer.partition(EXPECTING)[2].strip():
        if chosen := next((it for it in found if it.name.lower() == wanted.lower()), None):
            return chosen
        raise Refusal(f"{quoted(wanted)} does not name a column of verdicts.")
    headed = [it for it in found if _EXPECTED_HEADER.search(it.name)]
    # “Verdict” heads the tests that we write ourselves.
    likely = headed or [it for it in found if it.name.lower() == "verdict"] or (found if is_sure else [])
    if likely[1:]:
        raise Refusal("Several columns hold verdicts. Head the one to test “Expected”, with one row for each crawler.")
    named = [it for it in found if it.name]
    if likely or answer.strip() or not named:
        return likely[0] if likely else next((it for it in found if not it.name), None)
    choices = [column.label, *(column.label + EXPECTING + it.name for it in named[:10])]
    raise Question(
        f"{quoted(named[0].name)} could be what a crawl found, or what you expect. To test only the URLs, choose "
        f"“{choices[0]}”. To check each URL against that column, choose “{choices[1]}”.",
        "column",
        choices,
    )


def _crawler_column(header: list[str], body: list[list[str]], taken: tuple[int, int]) -> int | None:
    columns = {at: cells for at, cells in _filled_cells(body).items() if at not in taken}
    named = [at for at, name in enumerate(header) if at not in taken and _CRAWLER_HEADER.search(name)]
    by_content = (at for at, cells in columns.items() if sum(map(names_known_crawler, cells)) * 2 >= len(cells))
    return named[0] if named else next(by_content, None)


def _filled_cells(body: list[list[str]]) -> dict[int, list[str]]:
    columns: dict[int, list[str]] = {}
    for cells in body:
        for at, cell in enumerate(cells):
            if cell.strip():
                columns.setdefault(at, []).append(cell.strip())
    return columns


def _cell(cells: list[str], at: int | None) -> str:
    return cells[at].strip() if at is not None and at < len(cells) else ""
