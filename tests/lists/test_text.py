import csv
import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tester.engine.errors import Refusal, TooLarge
from tester.lists.columns import WhichColumn
from tester.lists.reading import read_list
from tests.lists.files import URLS, table

A, B, C = (f"https://example.com/{name}" for name in "abc")
PLAIN = "\n".join(URLS)
CRAWL = [["Address", "Content Type", "Status Code", "Title 1"]] + [
    [url, "text/html; charset=UTF-8", 200, 'Shoes, 12" | Shop'] for url in URLS
]
CONSOLE = [["Top pages", "Clicks", "CTR"]] + [[url, 1200, "1.5%"] for url in URLS]
GERMAN = [["Klicks, gesamt", "CTR", "Häufigste Seiten"]] + [["1.200", "1,5 %", url] for url in URLS]

FORMS = {
    "plain": PLAIN,
    "CRLF": PLAIN.replace("\n", "\r\n") + "\r\n",
    "CR": PLAIN.replace("\n", "\r"),
    "blank rows and padding": "\n \n" + "".join(f"  {url}\t\n\n" for url in URLS),
    "indented with tabs": PLAIN.replace("\n", "\n\t"),
    "comments": "# must stay open\n" + PLAIN.replace("\n", "\n#\n# next\n"),
    "a heading": "URL\n" + PLAIN,
    "a title with a comma": "Pages, January 2026\n\nAdresse\n" + PLAIN,
    "a date for a title": "2026-01-02\nURL\n" + PLAIN,
    "one quoted column": table([["URL"], *([url] for url in URLS)]),
    "a separator after each": table([url, ""] for url in URLS),
    "bullets": "".join(f"- {url}\n" for url in URLS),
    "Screaming Frog": table(CRAWL, quoting=csv.QUOTE_ALL),
    "Screaming Frog with its title": table([["Internal - All"], *CRAWL], quoting=csv.QUOTE_ALL),
    "Search Console": table(CONSOLE),
    "semicolons and decimal commas": table(GERMAN, ";"),
    "tabs": table(CRAWL, "\t"),
    "bars": table(CRAWL, "|"),
    "Excel's sep line": "sep=;\r\n" + table(GERMAN, ";"),
    "padded title and blank rows": table([["Report", "", ""], ["", "", ""], *CONSOLE, ["", "", ""]]),
    "a title with the site": table([["Property", "https://example.com/"], ["Date", "2026-01-02"], [], *GERMAN]),
    "a title as wide as the header": table([["Exported", "by", "Anna"], *CONSOLE]),
    "a title with another separator": "Bericht, Januar\n" + table(GERMAN, ";"),
    "Japanese header": table([["クリック数", "上位のページ"], *([3, url] for url in URLS)]),
    "years in the header": table([["Page", 2024, 2025], *([url, 1, 2] for url in URLS)]),
    "dots in the header": table([["page.url", "page.views"], *([url, 1] for url in URLS)]),
    "an unnamed index column": table([["", "url"], *enumerate(URLS)]),
    "rows end in a separator": table([CONSOLE[0], *([*row, ""] for row in CONSOLE[1:])]),
    "line breaks in cells": table([["Note", "URL"], *(["one\ntwo, three", url] for url in URLS)]),
    "a domain in a two-line cell": table(
        [["URL", "Footer"], *([url, "Follow us:\nFacebook, Instagram, www.example.com"] for url in URLS)]
    ),
    "a link that starts a cell's line": table(
        [["URL", "Footer"], *([url, "See:\nhttps://example.com/x, our shop\n/a,/b"] for url in URLS)]
    ),
    "a two-line cell before the URL": table([["Name", "URL", "N"], *(["Pots\nand pans", url, 1] for url in URLS)]),
    "a stray quotation mark": "URL\tTitle\n" + "".join(f'{url}\t"Best" shoes\n' for url in URLS),
    "no header, URL last": table(GERMAN[1:], ";"),
    "no header, with titles": table([url, 200, "Our shop"] for url in URLS),
    "no header, tabs": table(CONSOLE[1:], "\t"),
}


def read(text, column=""):
    return read_list(text.encode() if isinstance(text, str) else text, column)


def found(text, column=""):
    urls = read(text, column)
    assert urls.skipped == []
    return [text for _, text in urls.entries]


def choices(text):
    with pytest.raises(WhichColumn) as question:
        read(text)
    assert all(label in str(question.value) for label in question.value.choices)
    return question.value.choices


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_form_gives_the_clean_list(form, encoding):
    assert found(FORMS[form].encode(encoding)) == URLS


def test_gzip_and_big_endian_utf16():
    assert found(gzip.compress(PLAIN.encode())) == URLS
    assert found(("\ufeff" + PLAIN).encode("utf-16-be")) == URLS


def test_a_legacy_encoding_loses_only_the_urls_that_it_garbles():
    urls = read(table(GERMAN, ";").encode("cp1252"))
    assert [text for _, text in urls.entries] == URLS[:2] + URLS[3:]
    assert [(it.row, "not UTF-8" in it.reason) for it in urls.skipped] == [(4, True)]


def test_rows_are_numbered_as_in_the_file_and_headings_are_named():
    urls = read(f"My report\n\nID,Page\n1,{A}\n\n2,{B}\n")
    assert urls.entries == [(4, A), (6, B)]
    assert urls.notes == [
        "Read as a heading, not as URLs: row 1, “My report”; row 3, “ID | Page”.",
        "The URLs were taken from “Page (column B)”.",
    ]


@pytest.mark.parametrize("lines", [[A + ",1"], [A + ",1", B + ";x=2", C], [A + " b", B], ["/a,1", "/b,2", "/c"]])
def test_separators_in_some_urls_stay_in_them(lines):
    assert found("\n".join(lines)) == lines
    assert "was read as part of the URL" in read("\n".join(lines)).notes[0]


@pytest.mark.parametrize("heading", ["", "URL\n"])
@pytest.mark.parametrize("separator", ",;| ")
def test_lines_that_could_be_rows_or_urls_are_asked_about(separator, heading):
    lines = [f"{url}{separator}200" for url in (A, B)]
    text = heading + "\n".join(lines)
    column, whole = choices(text)
    assert (found(text, column), found(text, whole)) == ([A, B], lines)


def test_a_header_above_mostly_undivided_rows_is_asked_about():
    text = f"URL,Note\n{A}\n{B},old\n{C}\n"
    assert choices(text) == ["URL (column A)", "whole lines"]
    assert found(text, "url") == [A, B, C]


def test_two_separators_that_both_fit_are_asked_about():
    text = f"{A},1;Our shop\n{B},2;Our blog\n"
    assert choices(text) == ["split at commas: column A", "split at semicolons: column A"]
    assert found(text, "split at semicolons: column A") == [A + ",1", B + ",2"]


@pytest.mark.parametrize("wanted", ["Target", "target", "B", "Target (column B)"])
def test_two_columns_of_urls_are_asked_about(wanted):
    text = f"Source,Target\n{A},{B}\n{B},{C}\n"
    assert choices(text) == ["Source (column A)", "Target (column B)"]
    assert found(text, wanted) == [B, C]


def test_a_wrong_column_name_is_refused():
    with pytest.raises(WhichColumn, match=r"“Clicks” does not name one column of URLs.*Top pages"):
        read(table(CONSOLE), "Clicks")


def test_a_stray_url_in_a_text_column_is_no_candidate():
    assert found(f"Page,Note\n{A},new\n{B},{C}\n{C},old\n") == [A, B, C]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (",5", "nothing in the column"),
        (f"{B},x,5", "too many cells"),
        (f"{B},x,", "too many cells"),
        ("12.5,5", "a number or a date"),
        ("02.01.2026,5", "a number or a date"),
        ("anna@example.com,5", "e-mail address"),
        (f"{B}\tx,5", "a tab or a line break"),
    ],
)
def test_a_row_that_would_be_misread_is_listed(row, reason):
    urls = read(f"URL,Clicks\n{A},1\n{row}\n{C},2\n")
    assert urls.entries == [(2, A), (4, C)]
    assert [(it.row, reason in it.reason) for it in urls.skipped] == [(3, True)]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (f"htps://example.com/x\n{A}", (1, "htps://example.com/x")),
        (f"URL\nexample.com\n{A}", (2, "example.com")),
        (f"URL,Title\nhtps://example.com/x,Home\n{A},Shop", (2, "htps://example.com/x")),
        (f"admin/login\tHome\n{A}\tShop", (1, "admin/login")),
        (f"{B}\t\t\njunk\t1\t2\n{A}\t1\t2\n{C}\t1\t2", (1, B)),
    ],
)
def test_an_early_entry_is_not_taken_for_a_heading(text, first):
    assert read(text).entries[0] == first


@pytest.mark.parametrize(
    "rows",
    [
        f'{B},"Open\n{C},Fine\n',
        f'"{B},Fine\n',
        f'"{B},Fine',
        f'{B},"Open\n{C},"Fine"\n',
        f'{B},"Open\n{C},12"\n',
    ],
)
def test_an_unclosed_quotation_is_refused_with_its_row(rows):
    with pytest.raises(Refusal, match="Row 3 opens a quotation mark"):
        read(f"URL,Title\n{A},Fine\n{rows}")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "holds no URLs"),
        (b" \n,,\n", "holds no URLs"),
        (PLAIN.encode("utf-16-le"), "UTF-16 without a byte order mark"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not text"),
        (gzip.compress(PLAIN.encode())[:-12], "damaged or cut short"),
    ],
)
def test_what_is_no_list_is_refused_with_the_cause(data, cause):
    with pytest.raises(Refusal, match=cause):
        read(data)


def test_a_list_past_a_limit_is_refused_with_the_limit():
    assert len(read("/a\n" * 50_000).entries) == 50_000
    for data, limit in [
        (b"/a\n" * 50_001, "50,000 URLs"),
        ((b"/" + b"a" * 999 + b"\n") * 16_001, "16,000,000 characters"),
        (b"/" * 1_000_001, "1,000,000 characters"),
        (gzip.compress(b"\n" * (50 * 1024 * 1024 + 1), 1), "50 MB"),
    ]:
        with pytest.raises(TooLarge, match=limit):
            read(data)


def test_a_password_is_left_out_of_a_listed_entry():
    urls = read(f"URL,N\n{A},1\nhttps://anna:{'secret' * 100}@example.com/,1,2\n")
    assert urls.skipped[0].entry == "https://example.com/ | 1 | 2"


@given(st.lists(st.sampled_from([A, "/b", "URL", "1", *',;|\t "\n\n\r\0'])).map("".join))
def test_any_text_is_read_or_refused(text):
    try:
        urls = read(text)
    except Refusal as refusal:
        assert str(refusal).endswith(".")
    else:
        rows = [row for row, _ in urls.entries] + [it.row for it in urls.skipped]
        assert len(rows) == len(set(rows)) > 0


def test_a_line_that_is_no_url_is_not_said_to_be_read_as_one():
    assert read("https://a.test/a\nhttps://a.test/b\nhttps://a.test/c\nTotal 3").notes == []
