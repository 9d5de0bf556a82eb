"""The entry points for a list in any format. The content decides the format, never the file's name."""

from functools import partial

from tester.engine.budget import Budget
from tester.engine.errors import Refusal
from tester.lists.columns import EXPECTING, Column, choose, extract
from tester.lists.entries import UrlList
from tester.lists.expectations import is_tests_text, read_test_lines
from tester.lists.logs.misplaced import refuse_log
from tester.lists.rows import open_text
from tester.lists.sitemaps import is_xml, parse_sitemap
from tester.lists.tables import columns_of, is_text, unwrapped

_XML_SECONDS = 15.0
_NO_VERDICTS = (
    "This file holds no expected verdicts, so it cannot be used as tests. Add a column “Expected” that says “allowed” "
    "or “blocked”, or test it as a plain list of URLs, which shows those that are blocked."
)


def read_list(data: bytes, column: str = "", budget: Budget | None = None, *, urls_only: bool = False) -> UrlList:
    """Read URLs, and any verdicts expected of them. Raises a Question where `column` is needed."""
    refuse_log(data)
    data = unwrapped(data)
    if is_text(data) and is_xml(data):
        urls = read_sitemap_file(data, budget)
    else:
        with columns_of(data) as columns:
            is_lines = is_text(data) and not _is_table_of_verdicts(columns) and is_tests_text(partial(open_text, data))
            if is_lines:
                urls = read_test_lines(partial(open_text, data))
            else:
                urls = extract(choose(columns, column)) if urls_only else _read_table(columns, column)
    if not (urls.texts or urls.skipped):
        raise Refusal("The list holds no URLs.")
    return urls


def read_tests(data: bytes, column: str = "") -> UrlList:
    """Read a list in which every row must be a test. One that is not is kept as an expectation with a problem."""
    refuse_log(data, "a list of tests")
    data = unwrapped(data)
    if is_text(data) and not _opens_with_header(data):
        return read_test_lines(partial(open_text, data))
    with columns_of(data) as columns:
        if is_text(data) and not _is_table_of_verdicts(columns):
            return read_test_lines(partial(open_text, data))
        urls = _read_table(columns, column, is_tests=True)
    if not urls.expectations:
        raise Refusal(_NO_VERDICTS)
    return urls


def read_tests_file(data: bytes, column: str = "") -> UrlList:
    """Read a whole file of tests. A plain list of URLs is refused once, and does not fail row by row."""
    urls = read_tests(data, column)
    if urls.expectations[1:] and not any(test.verdict for test in urls.expectations):
        raise Refusal(_NO_VERDICTS)
    return urls


def read_sitemap_file(data: bytes, budget: Budget | None = None) -> UrlList:
    sitemap = parse_sitemap(data, budget or Budget(_XML_SECONDS))
    if sitemap.is_index:
        raise Refusal("This is a sitemap index, which lists other sitemaps. Give its address, and they will be read.")
    urls = UrlList()
    sitemap.add_to(urls)
    return urls


def _opens_with_header(data: bytes) -> bool:
    """Tell whether the text could be a table. Typed tests, which the editor reads at every change, seldom could."""
    return not is_tests_text(partial(open_text, data), line_count=1)


def _is_table_of_verdicts(columns: list[Column]) -> bool:
    if not (headed := [column for column in columns if column.has_header]):
        return False
    from tester.lists.expected_columns import has_verdict_column  # as in `_read_table`

    return any(map(has_verdict_column, headed))


def _read_table(columns: list[Column], wanted: str, *, is_tests: bool = False) -> UrlList:
    column = choose(columns, wanted.partition(EXPECTING)[0])
    urls = extract(column)
    if column.is_whole_lines and not column.settings:
        return urls
    # A plain list needs no reader of other columns, and they are slow to import.
    from tester.lists.expected_columns import add_expected_columns
    from tester.lists.exports import add_export

    add_expected_columns(column, urls, wanted, is_tests=is_tests)
    add_export(column, urls)
    return urls
