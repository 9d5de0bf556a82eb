from datetime import UTC, datetime

from tester.engine.crawlers.names import find_crawler
from tester.engine.pages.document import MAX_TAGS, Document
from tester.engine.pages.reading import read_signals
from tester.engine.pages.signals import Refresh
from tests.support.web_pages import NOINDEX, cases, html

SITE = "https://example.com"


def signals(head="", body="", headers=(), crawler="Googlebot", path="/a", encoding="utf-8"):
    document = Document(SITE + path, html(head, body), encoding)
    return read_signals(document, headers, find_crawler(crawler), datetime(2027, 1, 1, tzinfo=UTC))


def meta(content, name="robots"):
    return f'<meta name="{name}" content="{content}">'


def refresh(content):
    return f'<meta http-equiv="Refresh" content="{content}">'


@cases(
    ("head", "is_noindex"),
    plain=(NOINDEX, True),
    any_case=(meta("NOFOLLOW , NoIndex", "ROBOTS"), True),
    none_for_this_crawler=(meta("none", "GoogleBot"), True),
    after_a_valued_rule=(meta("max-snippet:0, noindex"), True),
    past_iso_date=(meta("unavailable_after: 2020-09-21"), True),
    past_date_in_words=(meta("unavailable_after: 25 Jun 2010"), True),
    stricter_wins=("<meta name=robots content=index><META CONTENT=noindex NAME=googlebot>", True),
    deep_in_the_body=("<p>" * 5_000 + NOINDEX, True),
    none_as_a_value=(meta("index, max-image-preview: none, noimageindex"), False),
    another_crawler=(meta("noindex", "bingbot"), False),
    a_narrower_crawler=(meta("noindex", "googlebot-news"), False),
    not_a_robots_tag=(meta("noindex", "description"), False),
    comment_or_script=(f"<!-- {NOINDEX} --><script>'{NOINDEX}'</script>", False),
    text_or_template=(f"<textarea>{NOINDEX}</textarea><template>{NOINDEX}</template>", False),
)
def test_a_noindex_tag_counts_only_where_google_obeys_it(head, is_noindex):
    assert signals(head).has_noindex is is_noindex


@cases(
    ("values", "is_noindex"),
    capitals=(["NOINDEX"], True),
    second_header=(["nofollow", "none"], True),
    named=(["googlebot: nofollow, noindex"], True),
    a_name_ends_with_its_header=(["bingbot: nofollow", "noindex"], True),
    second_name=(["bingbot: nofollow, Googlebot:noindex"], True),
    past_date=(["noarchive, unavailable_after: 25 Jun 2010 15:00:00 PST"], True),
    date_with_a_weekday=(["googlebot: unavailable_after: Friday, 25-Jun-10 15:00:00 GMT"], True),
    after_image_preview=(["max-image-preview: none, noindex"], True),
    after_ai_training=(["ai-training:disallow, noindex"], True),
    after_ai_grounding=(["ai-grounding: allow, noindex"], True),
    after_an_unknown_valued_rule=(["tdm-reservation: 1, noindex"], True),
    none_as_a_value=(["max-image-preview:none"], False),
    ai_rule_alone=(["ai-training:disallow"], False),
    unknown_bot=(["otherbot: nofollow, noindex"], False),
    unknown_name=(["slurp: nofollow, noindex"], False),
    ai_rule_for_bing=(["bingbot: ai-training:disallow, noindex"], False),
)
def test_a_noindex_header_counts_only_where_google_obeys_it(values, is_noindex):
    assert signals(headers=[("X-Robots-Tag", value) for value in values]).has_noindex is is_noindex


@cases(
    ("crawler", "head", "headers", "is_noindex"),
    news_follows_googlebot=("Googlebot-News", meta("noindex", "googlebot"), [], True),
    apple_does_not=("Applebot", meta("noindex", "googlebot"), [], False),
    yandex_obeys_noindex=("YandexBot", meta("noindex, follow", "yandex"), [], True),
    yandex_lets_all_win=("YandexBot", meta("all") + NOINDEX, [], False),
    yandex_lets_index_win_in_one_tag=("YandexImages", meta("none, index"), [], False),
    yandex_skips_permission_for_google=("YandexBot", meta("all", "googlebot") + NOINDEX, [], True),
    yandex_keeps_a_header=("YandexBot", meta("all"), [("x-robots-tag", "noindex")], True),
)
def test_each_crawler_reads_noindex_in_its_own_way(crawler, head, headers, is_noindex):
    assert signals(head, headers=headers, crawler=crawler).has_noindex is is_noindex


def counting(found):
    return [(canonical.url.removeprefix(SITE), not canonical.ignored_because) for canonical in found.canonicals]


@cases(
    ("head", "expected"),
    capitals=('<link rel="CANONICAL" href="/b">', ("/b", True)),
    base=('<base href="/d/"><link rel="canonical" href="a#top">', ("/d/a", True)),
    after_a_pixel=("<noscript><img src=x></noscript><link rel=canonical href=/b>", ("/b", True)),
    other_attribute=("<link data-rh=true rel=canonical href=/b>", ("/b", True)),
    outside_the_head=("<p><link rel=canonical href=/b>", ("/b", False)),
    hreflang=("<link rel=canonical hreflang=de href=/b>", ("/b", False)),
    lang=("<link rel=canonical LANG=de href=/b>", ("/b", False)),
    media=("<link rel=canonical media=print href=/b>", ("/b", False)),
    type=("<link rel=canonical type=text/html href=/b>", ("/b", False)),
    not_a_web_address=("<link rel=canonical href=ftp://x/b>", ("ftp://x/b", False)),
)
def test_a_canonical_tag_is_resolved_and_may_be_ignored(head, expected):
    assert counting(signals(head)) == [expected]


@cases(
    ("header", "expected"),
    among_others=('</x,y>; rel=preload, </b>; rel="canonical"', [("/b", True)]),
    own_anchor=('</b>; rel=canonical; anchor="/a"', [("/b", True)]),
    other_anchor=('</b>; anchor="/c"; rel=canonical', [("/b", False)]),
    fragment_anchor=('</b>; rel=canonical; anchor="#part"', [("/b", False)]),
    hreflang=("</b>; rel=canonical; hreflang=de", [("/b", False)]),
    words_in_a_title=('</b>; title="x; type=y"; rel=canonical', [("/b", True)]),
    rel_in_a_title=('</b>; title="x; rel=canonical"; rel=next', []),
    first_rel_counts=("</b>; rel=next; rel=canonical", []),
    base_is_not_used=("<b>; rel=canonical", [("/b", True)]),
)
def test_a_canonical_header_is_resolved_and_may_be_ignored(header, expected):
    assert counting(signals("<base href=/d/>", headers=[("Link", header)])) == expected


@cases(
    ("encoding", "path", "href", "expected"),
    own_query=("cp1252", "/a?s=caf%E9", "?s=café", "/a?s=caf%E9"),
    own_query_typed_in_utf8=("cp1252", "/a?s=caf%C3%A9", "?s=café", "/a?s=caf%C3%A9"),
    the_path_stays_utf8=("cp1252", "/a", "/é?é#é", "/%C3%A9?%E9"),
    cyrillic=("cp1251", "/a", "?s=да", "/a?s=%E4%E0"),
    letter_outside_the_encoding=("cp1252", "/a", "?s=д", "/a?s=%26%231076%3B"),
    utf16_writes_utf8=("utf-16-le", "/a", "?s=é", "/a?s=%C3%A9"),
)
def test_a_query_is_written_in_the_pages_encoding(encoding, path, href, expected):
    assert counting(signals(f'<link rel=canonical href="{href}">', path=path, encoding=encoding)) == [(expected, True)]


@cases(
    ("head", "seconds"),
    usual=(refresh("0; url=/b"), 0),
    quoted=(refresh("5;URL = '/b' "), 5),
    comma_and_fraction=(refresh("2.5, b"), 2),
    space_alone=(refresh("0 /b"), 0),
    sooner_than_a_reload=(refresh("300") + refresh("1;url=/b"), 1),
    after_an_invalid_one=(refresh("soon") + refresh("0;url=/b"), 0),
    reload=(refresh("30"), None),
    reload_by_address=(refresh("30; url=/%61#top"), None),
    reload_despite_a_base=("<base href=/d/>" + refresh("30;"), None),
    no_delay_given=(refresh("url=/b"), None),
    script_address=(refresh("0;url=javascript:go()"), None),
    only_without_scripts=(f"<noscript>{refresh('0;url=/b')}</noscript>", None),
)
def test_only_a_refresh_to_another_page_is_a_redirect(head, seconds):
    assert signals(head).refresh == (None if seconds is None else Refresh("tag", SITE + "/b", seconds))


def test_a_refresh_header_is_read_like_the_tag():
    assert signals(headers=[("refresh", "0;url=b")]).refresh == Refresh("header", SITE + "/b", 0)
    assert signals(headers=[("Refresh", "60")]).refresh is None


@cases(
    ("title", "looks_missing"),
    code_and_words=("404 - Page not found", True),
    beside_the_sites_name=("Page Not Found | Clay pots", True),
    with_a_colon=("Error 404: Not Found", True),
    code_alone=("404", True),
    apology=("Oops! That page can’t be found.", True),
    product=("Clay pots – Product not found", True),
    german=("Seite nicht gefunden", True),
    russian=("Ошибка 404. Страница не найдена", True),
    an_article=("How to fix a 404 page not found error", False),
    after_a_colon=("Acme: Page not found", True),
    code_first=("404 | Acme", True),
    a_room=("Rooms | 410", False),
    a_novel=("Not Found - a novel", False),
    a_guide=("404 Not Found: what it means", False),
    a_car=("Peugeot 404", False),
    a_phone_number=("Call 555-404-1234", False),
    a_story=("Missing hiker not found after a week", False),
)
def test_a_title_or_heading_can_show_that_a_page_is_missing(title, looks_missing):
    assert bool(signals(f"<title>{title}</title>").looks_missing_because) is looks_missing
    assert bool(signals("<title>Shop</title>", f"<h1>{title}</h1>").looks_missing_because) is looks_missing


@cases(
    ("title", "body", "looks_missing"),
    in_an_h2=("Acme", "<h1>Acme</h1><h2>Page not found</h2>", True),
    in_a_second_h1=("Acme", "<h1>Acme</h1><nav>" + "Pots " * 300 + "</nav><h1>404</h1>", True),
    no_title_or_body=("", "<div></div>", True),
    borne_out_by_the_text=("Not Found | Acme", "<p>Sorry, this page does not exist.</p>", True),
    a_shell_for_scripts=("", "<div id=app></div><script src=app.js></script>", False),
    a_section_of_an_article=("Status codes", "<h2>404 Not Found</h2>" + "Words. " * 200, False),
    an_empty_sidebar=("Acme", "<h1>Pots</h1><aside><h2>Nothing found</h2></aside>", False),
    a_rooms_page=("Rooms | 410", "<h1>410</h1><p>Sea view</p>", False),
    a_novels_page=("Not Found - a novel", "<h1>Not Found</h1><p>Out in May</p>", False),
)
def test_the_rest_of_the_page_decides_a_doubtful_heading(title, body, looks_missing):
    assert bool(signals(f"<title>{title}</title>", body).looks_missing_because) is looks_missing


@cases(("end", "is_whole"), plain_text=("<p>End", True), a_tag=(NOINDEX, False), an_image=("<img src=a.png>", False))
def test_what_lies_past_the_limit_on_tags(end, is_whole):
    assert signals(body="<br>" * MAX_TAGS + end).whole_page_read is is_whole
