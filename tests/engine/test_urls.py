from contextlib import suppress

import ada_url
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tester.engine.urls import MAX_URL_LENGTH, BadUrl, Target, already_normal, host_of, normalise, typed_path


@pytest.mark.parametrize(
    ("typed", "origin", "path"),
    [
        ("  Example.COM ", "https://example.com", "/"),
        ("HTTP://Example.com:80/A#top", "http://example.com", "/A"),
        ("example.com:8080/a", "https://example.com:8080", "/a"),
        ("localhost:8000", "https://localhost:8000", "/"),
        ("//example.com/a", "https://example.com", "/a"),
        ("https://faß.example/thé?q=é", "https://xn--fa-hia.example", "/th%C3%A9?q=%C3%A9"),
        ("https://user:secret@example.com/a@b", "https://example.com", "/a@b"),
        ("user:secret@example.com/a", "https://example.com", "/a"),
        ("https://example.com/a/../b/%2e/c", "https://example.com", "/b/c"),
        ("https://example.com//a;b=1/%7e?", "https://example.com", "//a;b=1/%7E?"),
        ("https://example.com?a", "https://example.com", "/?a"),
        ("http://0x7f.1/", "http://127.0.0.1", "/"),
        ("http://[::1]:81/", "http://[::1]:81", "/"),
        ("http://a.test\\@b.test/", "http://a.test", "/@b.test/"),
        ("/a b?next=https://example.com/", "", "/a%20b?next=https://example.com/"),
        ("//drafts/one", "", "//drafts/one"),
    ],
)
def test_what_people_type(typed, origin, path):
    assert normalise(typed) == Target(origin, path)


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "ftp://example.com/",
        "mailto:a@example.com",
        "javascript:alert(1)",
        "admin/login",
        "“https://example.com/a”",
        "“example.com/a”",
        "•https://example.com/a",
        "URL:https://example.com/a",
        "page.html",
        "https://",
        "https://a..test/",
        "https://example.com:99999/",
        "https://https://example.com/",
        "https://a.test/ https://b.test/",
        "https://example.com/\ud800",
        pytest.param("https://example.com/" + "a" * MAX_URL_LENGTH, id="long"),
    ],
)
def test_what_is_refused(typed):
    with pytest.raises(BadUrl):
        normalise(typed)


@pytest.mark.parametrize(
    ("typed", "path"),
    [("https://a.test/a/../b", "/a/../b"), (" a.test ", "/"), ("//a.test?q", "?q"), ("//a/b", "//a/b")],
)
def test_the_path_as_typed(typed, path):
    assert typed_path(typed) == path


def normalise_or_none(typed):
    with suppress(BadUrl):
        return normalise(typed)


@settings(max_examples=2000)
@given(
    st.lists(
        st.sampled_from([*map(chr, range(33, 127)), "/", "/.", "/..", "%2e", "%2E", "%C3", "%c3", "é"]), max_size=6
    ).map("".join)
)
def test_the_shortcut_for_normal_urls_agrees_with_the_url_parser(rest):
    parsed = normalise("HTTPS://example.com:443/x/" + rest)
    assert normalise("https://example.com:443/x/" + rest) == parsed
    assert normalise("/x/" + rest).path == parsed.path
    assert already_normal(["https://example.com/x/" + rest] * 10)[0][0] in (None, parsed)
    assert already_normal(["/" + rest] * 10)[0][0] in (None, normalise_or_none("/" + rest))


def test_a_list_takes_the_shortcut_only_on_the_site_of_its_first_url():
    others = ["https://a.test.example/b", "https://a.test:8/b", "https://a.test/b#c", "https://a.test", "/b"]
    others += ["https://a.test/" + "b" * MAX_URL_LENGTH, "https://a.test/./b", "https://b.test/"]
    found = already_normal(["URL", "https://a.test/b", *others])
    assert found == ([None, Target("https://a.test", "/b"), *[None] * 8], [0, *range(2, 10)])


def test_a_list_of_paths_takes_the_shortcut_too():
    targets, unsure = already_normal(["https://a..test/b", "//a.test/b", *["/b"] * 8])
    assert (targets, unsure) == ([None, None, *[Target("", "/b")] * 8], [0, 1])


def test_a_line_break_in_one_url_does_not_shift_the_others():
    typed = [f"https://a.test/{number}" for number in range(600)]
    typed[3], typed[500] = "https://a.test/b\n/c", "https://a.test/b c"
    targets, unsure = already_normal(typed)
    assert {3, 500} <= set(unsure) and targets[599] == Target("https://a.test", "/599")
    assert all(target.url == text for target, text in zip(targets, typed, strict=True) if target)


@pytest.mark.parametrize("typed", ["?sort=", "#top", "./page", "*.pdf", "\u200bexample.com"])
def test_only_a_quote_bracket_or_bullet_is_called_one(typed):
    with pytest.raises(BadUrl, match="This starts with"):
        normalise(typed)
    with pytest.raises(BadUrl, match="quotation marks"):
        normalise(f"“{typed}”")


@settings(max_examples=1000)
@given(
    st.lists(st.sampled_from(["a", "z", "0", "0x", "1", ".", "-", "xn--", "b" * 62]), min_size=1, max_size=7).map(
        "".join
    )
)
def test_the_shortcut_for_plain_hosts_agrees_with_the_url_parser(host):
    parsed = normalise_or_none(f"HTTPS://{host}/")
    assert normalise_or_none(f"https://{host}/") == parsed
    assert parsed is None or host_of(parsed.origin) == ada_url.URL(parsed.origin).hostname
