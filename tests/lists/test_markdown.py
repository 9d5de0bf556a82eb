"""A list that is copied out of a chat or a document reads as it does without its Markdown."""

import pytest

from tester.lists.markdown import pasted_lines
from tester.lists.reading import read_list, read_tests
from tester.lists.sites import read_sites

FENCES = {
    "bare": "```\n{}\n```",
    "with a language": "```text\r\n{}\r\n```\r\n",
    "indented": "  ```csv\n{}\n  ```",
    "of tildes": "~~~~\n{}\n~~~~",
    "quoted by a spreadsheet": '"```",\n{}\n"```",',
    "touching the entries": "```{}```",
}
URLS = ["https://a.test/a", "https://b.test/b"]
LISTS = {
    "URLs": (read_list, "\n".join(URLS), URLS),
    "CSV": (read_list, "URL,Clicks\n{},3\n{},4".format(*URLS), URLS),
    "a table": (read_list, "| URL | Clicks |\n|---|--:|\n| {} | 3 |\n| {} | 4 |".format(*URLS), URLS),
    "tests": (read_tests, "blocked /a\nallowed /b", ["/a", "/b"]),
    "a table of tests": (read_list, "| URL | Expected |\n| --- | --- |\n| /a | blocked |", ["/a"]),
    "sites": (read_sites, "a.test\nb.test", ["https://a.test", "https://b.test"]),
}


@pytest.mark.parametrize("fence", FENCES.values(), ids=FENCES)
@pytest.mark.parametrize(("read", "text", "entries"), LISTS.values(), ids=LISTS)
def test_a_fence_is_no_entry(read, text, entries, fence):
    urls = read(fence.format(text).encode())
    assert (urls.texts, urls.skipped) == (entries, [])
    assert not any(test.problem for test in urls.expectations)


@pytest.mark.parametrize("fence", FENCES.values(), ids=FENCES)
def test_a_box_of_a_few_urls_may_be_fenced(fence):
    assert pasted_lines(fence.format("\n".join(URLS))) == URLS


def test_a_table_keeps_its_header():
    assert list(read_list(LISTS["a table"][1].encode()).clicks.values()) == [3, 4]


def test_without_a_fence_a_url_keeps_its_backticks():
    assert read_list(b"/a?b=```\n/c---d|e~~~").texts == ["/a?b=```", "/c---d|e~~~"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_long_fenced_list_keeps_its_rows(line_end):
    paths = [f"/{number}" for number in range(20_000)]
    urls = read_list(line_end.join(["```", "URL", *paths]).encode() + b"```")
    assert urls.entries == list(enumerate(paths, 3))
