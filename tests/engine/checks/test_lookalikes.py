import pytest

from tester.engine.checks.lookalikes import plain_spelling
from tests.engine.checks.helpers import codes_of, lines_with
from tests.engine.helpers import STAR

DISGUISED = {
    "non-breaking-hyphen-in-name": ("User-agent: OAI\u2011SearchBot", "User-agent: OAI-SearchBot"),
    "minus-in-name": ("User-agent: Google\u2212Extended", "User-agent: Google-Extended"),
    "cyrillic-in-name": ("User-agent: G\u043e\u043eglebot", "User-agent: Googlebot"),
    "greek-in-name": ("User-agent: GP\u03a4Bot", "User-agent: GPTBot"),
    "wide-star-as-name": ("User-agent: ＊", "User-agent: *"),
    "dash-in-field": ("User–agent: a", "User-agent: a"),
    "dash-in-other-field": ("Crawl—delay: 1", "Crawl-delay: 1"),
    "cyrillic-in-field": ("Dis\u0430llow: /b", "Disallow: /b"),
    "dotless-i-in-field": ("Dısallow: /b", "Disallow: /b"),
    "wide-letters": ("Ａｌｌｏｗ: /b", "Allow: /b"),
    "wide-colon": ("Disallow：/b", "Disallow:/b"),
    "wide-colon-before-url": ("Sitemap：https://a.test/s.xml", "Sitemap:https://a.test/s.xml"),
    "wide-colon-in-url": ("Sitemap: https：//a.test/s.xml", "Sitemap: https://a.test/s.xml"),
    "wide-slash": ("Disallow: ／管理/", "Disallow: /管理/"),
    "division-slash": ("Disallow: /b∕c", "Disallow: /b/c"),
    "dash-in-slug": ("Disallow: /wp–admin/", "Disallow: /wp-admin/"),
    "operator-star": ("Disallow: /∗.pdf", "Disallow: /*.pdf"),
    "non-breaking-hyphen-in-path": ("Disallow: /wp\u2011admin/", "Disallow: /wp-admin/"),
}


@pytest.mark.parametrize(("line", "meant"), DISGUISED.values(), ids=DISGUISED)
def test_a_lookalike_is_found_and_can_be_retyped(line, meant):
    assert lines_with("lookalike-character", f"{STAR}Disallow: /a | {line}") == [3]
    assert plain_spelling(line) == meant


@pytest.mark.parametrize(
    "line",
    [
        pytest.param("Disallow: /wiki/1914–1918", id="dash-in-a-title"),
        pytest.param("Disallow: /\u0441\u043e\u0440/", id="russian-word-of-lookalikes"),
        pytest.param("Disallow: /kapı/", id="turkish-word"),
        pytest.param("Disallow: /商品／セール", id="wide-slash-in-japanese"),
        pytest.param("Disallow: /b # old – remove", id="dash-in-a-comment"),
        pytest.param("User-agent: Яндекс", id="russian-name"),
        pytest.param("注意：请勿抓取", id="chinese-prose"),
    ],
)
def test_other_scripts_are_left_alone(line):
    assert "lookalike-character" not in codes_of(STAR + line)
