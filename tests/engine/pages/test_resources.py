from tester.engine.budget import Budget
from tester.engine.crawlers.names import find_crawler
from tester.engine.matching.robots import RobotsFile
from tester.engine.pages.blocked_resources import judge_resources, resource_findings
from tester.engine.pages.document import Document
from tester.engine.pages.resources import find_resources
from tester.engine.pages.third_parties import find_add_ons
from tests.support.web_pages import cases

SITE = "https://www.example.co.uk"
STYLE, SCRIPT, IMAGE = "<link rel=stylesheet href=/x/a.css>", "<script src=/x/a.js></script>", "<img src=/x/a.png>"
ICON, SHARED = "<link rel=icon href=/x/a.ico>", "<meta property=og:image content=/x/share.png>"


def resources(html):
    return find_resources(Document(SITE + "/shop/pot", html), Budget(5))


@cases(
    ("html", "expected"),
    relative=("<LINK REL='Stylesheet' href=' a.css?v=2 '>", ["style /shop/a.css?v=2"]),
    base=("<base href=/t/><script type=module src=a.js></script>", ["script /t/a.js"]),
    once_each=("<img src=/a.png><img src='/a.png#b'>", ["image /a.png"]),
    srcset=('<img srcset="/a,b.png 1x,/c.png 2x, /d.png, /e.png,">', [f"image /{it}.png" for it in ("a,b", *"cde")]),
    picture=("<picture><source srcset=/a.avif><img src=/a.jpg></picture>", ["image /a.avif", "image /a.jpg"]),
    lazy=("<img src='data:,' data-src=/a.png data-srcset='/b.png 2x'>", ["image /a.png", "image /b.png"]),
    lazy_background=("<div data-bg=/a.png></div><p data-bg=dark>", ["image /a.png"]),
    noscript=("<body><noscript><img src=/a.png></noscript>", ["image /a.png"]),
    poster_but_no_video=("<video poster=/a.jpg><source src=/a.mp4></video>", ["image /a.jpg"]),
    svg_sprite=("<svg><use xlink:href='/a.svg#cart'/><use href='#own'/></svg>", ["image /a.svg"]),
    several_on_one_tag=("<img src=/a.png style='background:url(/b.png)'>", ["image /a.png", "image /b.png"]),
    style_attribute=("<p style='background: URL( &quot;/a b.png&quot; )'>", ["image /a%20b.png"]),
    imports=("<style>@import '/a.css'; @import url(/b.css) print;</style>", ["style /a.css", "style /b.css"]),
    font=("<style>@font-face{src:url(/a.woff2)} p{background:url(/b.png)}</style>", ["font /a.woff2", "image /b.png"]),
    preloads=(
        "<link rel=preload as=font href=/a.woff><link rel=modulepreload href=/a.js><link rel=preload as=fetch href=/j>",
        ["script /a.js", "font /a.woff"],
    ),
    favicon=("<link rel='shortcut icon' href=/a.ico>", ["favicon /a.ico"]),
    share_images=(
        "<meta property=og:image content=/a.png><meta name=twitter:image content=/b.png>",
        ["share-image /a.png", "share-image /b.png"],
    ),
    not_css_addresses=("<style>@namespace url(http://w3.org/x); /* url(/a) */ p{content:'url(/b)'}</style>", []),
    not_loaded=("<a href=/a><link rel=next href=/b><script type=text/plain src=/c></script><!-- <img src=/d> -->", []),
    not_addresses=("<img src=''><img src='{{ photo }}'><img src='blob:x'><img src='http://'>", []),
)
def test_what_a_page_names(html, expected):
    assert [f"{it.kind} {it.url.removeprefix(SITE)}" for it in resources(html)] == expected


@cases(
    ("html", "is_add_on"),
    tag_manager=("<script src=//www.googletagmanager.com/gtm.js></script>", True),
    own_statistics_host=("<script src=//stats.example.co.uk/a.js></script>", True),
    widget=("<script src=//chat.other.co.uk/loader.js></script>", True),
    pixel=("<img width=1 height=1 src=//other.net/tr?id=1>", True),
    own_script_named_like_one=("<script src=/analytics.js></script>", False),
    shopify_pixels=("<script src=/cdn/wpm/b12.js></script>", True),
    cloudflare_addresses=("<script src=/cdn-cgi/scripts/5c/cloudflare-static/email-decode.min.js></script>", True),
    cloudflare_loader=("<script src=/cdn-cgi/scripts/7d/cloudflare-static/rocket-loader.min.js></script>", False),
    cloudflare_picture=("<img src=/cdn-cgi/image/width=80/a.png>", False),
    own_subdomain=("<script src=//cdn.example.co.uk/loader.js></script>", False),
    bundle_on_a_cdn=("<script src=//d1.cdn.net/main.3f2a.js></script>", False),
    host_that_serves_styles=("<script src=//cdn.net/x.js></script><link rel=stylesheet href=//cdn.net/x.css>", False),
    photo_named_like_one=("<img src=//cdn.net/pixel-9.jpg>", False),
)
def test_a_tracker_or_widget_is_told_from_what_the_page_needs(html, is_add_on):
    assert bool(find_add_ons(resources(html), {SITE})) is is_add_on


def judged(html, agent, crawler="Googlebot"):
    robots = RobotsFile(f"User-agent: {agent}\nAllow: /open\nDisallow: /x/".encode())
    return judge_resources(resources(html), robots, [find_crawler(crawler)], (), Budget(5))


@cases(
    ("agent", "crawler", "expected"),
    images_crawler=("Googlebot-Image", "Googlebot", {"favicon": ("Googlebot-Image",), "image": ("Googlebot-Image",)}),
    another_engine=("Googlebot", "bingbot", {}),
    bing_fetches_all=("bingbot", "bingbot", dict.fromkeys(["style", "script", "favicon", "image"], ("bingbot",))),
    one_previewer=("Twitterbot", "Googlebot", {"share-image": ("Twitterbot",)}),
    a_previewer_that_does_not_obey=("Slackbot", "Googlebot", {}),
)
def test_each_is_judged_for_the_crawler_that_fetches_it(agent, crawler, expected):
    blocked = judged(STYLE + SCRIPT + ICON + SHARED + IMAGE, agent, crawler)
    assert {it.kind: it.crawlers for it in blocked} == expected


@cases(
    ("html", "code", "severity", "paths"),
    style_and_image=(STYLE + IMAGE + "<img src=/open.png>", "resource-blocked", "error", ["/x/a.css", "/x/a.png"]),
    script=(SCRIPT, "resource-blocked", "error", ["/x/a.js"]),
    image=(IMAGE, "resource-blocked", "warning", ["/x/a.png"]),
    share_image=(SHARED, "share-image-blocked", "warning", ["/x/share.png"]),
)
def test_blocked_resources_are_as_grave_as_the_most_needed(html, code, severity, paths):
    [found] = resource_findings(judged(html, "*"))
    assert (found.code, found.severity, found.lines) == (code, severity, [3])
    assert (found.site, found.urls) == (SITE, [SITE + path for path in paths])
