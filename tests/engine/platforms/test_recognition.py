import pytest

from tester.engine.pages.document import Document
from tester.engine.platforms.recognition import header_signs, page_signs, recognise
from tests.support.platforms import STOCK

WIX_FOOTER = "# Auto generated, go to SEO Tools > Robots.txt Editor to change this"
WORDPRESS_LINK = {"Link": '<https://a.example/wp-json/>; rel="https://api.w.org/"'}


@pytest.mark.parametrize(
    ("rules", "html", "headers", "expected"),
    [
        (WIX_FOOTER, "", {}, ("wix", "file", False)),
        (WIX_FOOTER, "", {"X-Powered-By": "Next.js"}, ("nextjs", "headers", False)),
        ("", '<script src="/wp-content/a.js"></script><script src="/_next/a.js">', {}, ("nextjs", "home-page", False)),
        ("", '<script src="//cdn.shopify.com/buy.js"></script>', WORDPRESS_LINK, ("wordpress", "headers", False)),
        ("# START YOAST BLOCK", "", WORDPRESS_LINK | {"CF-RAY": "1"}, ("yoast", "file", True)),
        ("# START YOAST BLOCK", STOCK["rank-math"].head, {}, ("rank-math", "home-page", False)),
        ("# START YOAST BLOCK", "", {"x-shopid": "1"}, ("shopify", "headers", False)),
        ("", "<html data-wf-site=1>", {}, ("webflow", "home-page", False)),
        (
            "",
            "<p>WordPress keeps /wp-content/. <img src=//b.example/wp-content/a.png>",
            {},
            ("plain", "nothing", False),
        ),
        ("", "", {"Server": "cloudflare"}, ("plain", "nothing", True)),
    ],
)
def test_the_most_trusted_sign_decides(rules, html, headers, expected):
    guess = recognise(rules.encode(), header_signs(headers) + page_signs(Document("https://a.example/", html)))
    assert (guess.key, guess.basis, guess.cloudflare) == expected
