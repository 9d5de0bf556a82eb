import pytest
from hypothesis import given
from hypothesis import strategies as st

from tester.engine.errors import Question, Refusal
from tester.lists.reading import read_list, read_tests
from tests.lists.files import table, workbook

EXPECTED = [
    ("allowed", "/", ()),
    ("blocked", "/cart/", ()),
    ("allowed", "/og/home.png", ("link-previews",)),
    ("blocked", "https://example.com/news/a", ("GPTBot", "ClaudeBot")),
]
TEXT = """\
# verdict  URL or path     crawlers or purposes (optional)
allowed    /
blocked    /cart/
allowed    /og/home.png    link-previews
blocked    https://example.com/news/a         GPTBot, ClaudeBot
"""
ROWS = [[url, verdict, ", ".join(crawlers)] for verdict, url, crawlers in EXPECTED]
FORMS = {
    "text": TEXT,
    "tabs": "\n".join(f"{verdict}\t{url}\t{crawlers}".strip() for url, verdict, crawlers in ROWS),
    "a header without a hash": TEXT[2:],
    "copied with its fence": f"```text\n{TEXT}```",
    "CSV in a fence": "```csv\n"
    + "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in [["URL", "Expected", "Bot"], *ROWS])
    + "```",
    "in a fence of tildes": f"~~~\n{TEXT}~~~",
    "Windows": ("\ufeff" + TEXT).replace("\n", "\r\n"),
    "Unicode text": TEXT.encode("utf-16"),
    "CSV without a header": table(ROWS),
    "CSV": table([["URL", "Expected", "Crawlers"], *ROWS]),
    "CSV with notes": table([["Note", "URL", "Soll", "Wer"], *(["Keep it so", *row] for row in ROWS)], ";"),
    "CSV with a title": table([["Launch checks"], [], ["URL", "Expected", "User agent"], *ROWS]),
    "yes and no": table([["URL", "Blocked?", "Bot"], *([u, "yes" if v == "blocked" else "no", c] for u, v, c in ROWS)]),
    "beside today's verdict": table([["Now", "URL", "Expected", "Bot"], *(["allowed", *row] for row in ROWS)]),
    "workbook": workbook(Tests=[["URL", "Expected", "Crawlers"], *ROWS]),
    "workbook without a header": workbook(Tests=ROWS),
}


def as_bytes(text):
    return text.encode() if isinstance(text, str) else text


def essence(urls):
    assert [test.problem for test in urls.expectations if test.problem] == []
    return [(test.verdict, test.url, test.crawlers) for test in urls.expectations]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("read", [read_tests, read_list])
def test_every_form_gives_the_same_tests(form, read):
    answers = {"CSV with notes": "URL, expecting Soll", "yes and no": "URL (column A), expecting Blocked?"}
    urls = read(as_bytes(FORMS[form]), answers.get(form, "") if read is read_list else "")
    assert essence(urls) == EXPECTED
    assert urls.entries == [(test.row, test.url) for test in urls.expectations]


@pytest.mark.parametrize(
    "line",
    [
        "BLOCKED /a,b?c=1 gptbot ai-search",
        "Disallow: /a,b?c=1 GPTBot/1.2; AI search",
        "- not allowed\xa0/a,b?c=1 for GPTBot and ai_search  # why",
        "/a,b?c=1 should be blocked: GPTBot, ai-search",
        "/a,b?c=1 -> blocked (GPTBot, ai-search)",
        'block,"/a,b?c=1",GPTBot,ai-search',
        "blocked\t/a,b?c=1#top GPTBot ai-search GPTBot",
        "blocked /a,b?c=1, GPTBot, ai-search",
    ],
)
def test_a_line_is_read_as_people_type_it(line):
    assert essence(read_tests(line.encode())) == [("blocked", "/a,b?c=1", ("GPTBot", "ai-search"))]


def test_quoted_paths_and_crawlers_that_we_do_not_know():
    assert essence(read_tests('allowed "/my café.pdf" AcmeBot, *'.encode())) == [
        ("allowed", "/my%20caf%C3%A9.pdf", ("AcmeBot", "*"))
    ]


UNREADABLE = {
    "no verdict": ("/a", "Write “allowed”"),
    "no URL": ("blocked", "Write “allowed”"),
    "a mistyped verdict": ("blokced /a", "Write “allowed”"),
    "no slash": ("blocked cart", "neither a URL nor a path"),
    "a mistyped purpose": ("allowed /a ai-trainig", "Did you mean ai-training"),
    "a mistyped crawler": ("allowed /a Googelbot", "Did you mean Googlebot"),
    "a space in the path": ("allowed /my file.pdf", "%20"),
    "a remark": ("allowed /a for now", "Start a comment with #"),
    "two paths": ("allowed /a /b", "is not a crawler"),
}


@pytest.mark.parametrize("case", UNREADABLE)
@pytest.mark.parametrize("row", [1, 2], ids=["first", "second"])
def test_an_unreadable_line_is_kept_with_its_row_and_reason(case, row):
    line, reason = UNREADABLE[case]
    lines = ["allowed /", "blocked /x"]
    lines.insert(row - 1, line)
    tests = read_tests("\n".join(lines).encode()).expectations
    assert [(test.row, reason in test.problem) for test in tests if test.problem] == [(row, True)]
    assert len(tests) == 3


@pytest.mark.parametrize("row", ["/b,,", "/b,maybe,", ",blocked,", "cart,blocked,", "/b,blocked,a,b"])
@pytest.mark.parametrize("read", [read_tests, read_list])
def test_an_unreadable_row_is_kept(row, read):
    tests = read(f"URL,Expected,Crawler\n{row}\n/a,allowed,\n/c,blocked,\n".encode()).expectations
    assert [(test.row, bool(test.problem)) for test in tests] == [(2, True), (3, False), (4, False)]


def test_true_under_expected_result_means_allowed():
    tests = read_tests(b"user_agent,url,expected_result\ngooglebot,/a,true\nbingbot,/b,FALSE\n").expectations
    assert [(test.verdict, test.problem) for test in tests] == [("allowed", ""), ("blocked", "")]


def test_a_crawl_export_has_no_expectations():
    export = "Address,Indexability Status,Expected status\n/a,Blocked by robots.txt,200\n/b,,301\n"
    assert read_list(export.encode()).expectations == []


@pytest.mark.parametrize(
    "export",
    [
        "URL,Blocked from crawling\n/a,No\n/b,Yes\n",
        "URL,Crawl Allowed,Blocked from crawling\n/a,true,false\n/b,false,true\n",
        "URL,Robots\n/a,Allowed\n/b,Blocked\n",
    ],
)
def test_a_list_asks_before_it_takes_a_column_as_expected(export):
    with pytest.raises(Question) as asked:
        read_list(export.encode())
    plain, tests = (read_list(export.encode(), answer) for answer in asked.value.choices[:2])
    assert (plain.entries, plain.expectations) == ([(2, "/a"), (3, "/b")], [])
    assert "Not taken as the verdicts" in plain.notes[-1]
    assert [test.verdict for test in tests.expectations] == ["allowed", "blocked"]
    assert read_list(export.encode(), urls_only=True).entries == plain.entries


def test_a_response_header_is_no_verdict():
    urls = read_list(b"Address,X-Frame-Options 1\n/a,DENY\n/b,DENY\n")
    assert (urls.entries, urls.expectations) == ([(2, "/a"), (3, "/b")], [])


def test_a_workbook_without_verdicts_is_no_list_of_tests():
    with pytest.raises(Refusal, match="holds no expected verdicts"):
        read_tests(workbook(Sheet=[["URL"], ["/a"]]))


def test_two_columns_of_verdicts_are_not_guessed_between():
    with pytest.raises(Refusal, match="Several columns hold verdicts"):
        read_tests(b"URL,Googlebot,GPTBot\n/a,allowed,blocked\n")


@given(st.lists(st.lists(st.sampled_from(["allowed", "/a", "GPTBot", "x", *' ,;\t"#']), max_size=6).map("".join)))
def test_no_line_after_a_test_is_lost(lines):
    tests = read_tests("\n".join(["allowed /", *lines]).encode()).expectations
    worded = {row for row, line in enumerate(lines, 2) if any(map(str.isalpha, line.partition("#")[0]))}
    assert worded <= {test.row for test in tests}
    assert all(test.problem or test.verdict for test in tests)
