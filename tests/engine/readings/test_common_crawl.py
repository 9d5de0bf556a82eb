from codecs import BOM_UTF16_BE, BOM_UTF16_LE

import pytest

from tester.engine.readings import READINGS
from tests.engine.helpers import decide, robots

# Each case gives CCBot's verdict. Google's is the opposite.
CASES = {
    "index-blocks-its-folder": ("User-agent: * | Disallow: /index.html", "/", "blocked"),
    "index-must-end-the-rule": ("User-agent: * | Disallow: / | Allow: /d/index.html?a", "/d/", "blocked"),
    "own-misspelling": ("user-agnet: * | Disllow: /a", "/a", "blocked"),
    "longer-field": ("User-agent: * | Disallowed: /a", "/a", "allowed"),
    "no-colon-three-words": ("User-agent: * | Disallow /a b", "/a b", "blocked"),
    "needless-escape": ("User-agent: * | Disallow: /%7ea", "/~a", "blocked"),
    "escaped-star": ("User-agent: * | Disallow: /a%2A", "/a*", "blocked"),
    "dollar-inside": ("User-agent: * | Disallow: /a$b", "/a$b", "allowed"),
    "space": ("User-agent: * | Disallow: /a b", "/a%20b", "blocked"),
    "brackets": ("User-agent: * | Disallow: /*[0]", "/a%5B0%5D", "blocked"),
    "stray-percent": ("User-agent: * | Disallow: /*%", "/a%20b", "allowed"),
    "star-with-more": ("User-agent: * foo | Disallow: /", "/a", "allowed"),
    "in-a-page": ("<html><body><pre>User-agent: * | Disallow: /a</pre>", "/a", "blocked"),
    "page-without-the-field": ("<html> | useragent: * | Disallow: /a", "/a", "allowed"),
    "unicode-line-end": ("User-agent: *\u2028Disallow: /a", "/a", "blocked"),
}


@pytest.mark.parametrize(("source", "path", "verdict"), CASES.values(), ids=CASES)
def test_where_ccbot_differs_from_google(source, path, verdict):
    decision = decide(source, path, "CCBot")
    assert (decision.verdict, decision.reading) == (verdict, "common-crawl")
    assert decision.google_verdict not in (None, verdict)


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize(
    ("mark", "codec"), [(BOM_UTF16_LE, "utf-16-le"), (BOM_UTF16_BE, "utf-16-be")], ids=["le", "be"]
)
def test_utf16_is_decoded_and_its_lines_are_found(mark, codec, newline):
    data = mark + newline.join(["# 😀", "User-agent: *", "Disallow: /a", ""]).encode(codec)
    decision = decide(data, "/a", "CCBot")
    assert (decision.verdict, decision.rule) == ("blocked", "Disallow: /a")
    assert robots(data).all_lines[decision.line - 1].replace(b"\0", b"") == b"Disallow: /a"


def test_a_long_crawl_delay_closes_nothing():
    decision = decide("User-agent: CCBot/2.0 | Crawl-delay: 3600 | Disallow: /a", "/b", "CCBot")
    assert (decision.verdict, decision.group) == ("allowed", "CCBot")


def test_an_ordinary_file_is_one_object_for_every_reading():
    file = robots("# café | User-agent: * | Disallow: /cart/ | Crawl-delay: 1 | Sitemap: https://example.com/map.xml")
    assert {file.read_as(reading) for reading in READINGS.values()} == {file.google}
