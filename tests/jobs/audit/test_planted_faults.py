"""Each fault is planted in a shop that is otherwise healthy."""

import gzip
import json

import pytest

from tests.jobs.audit.helpers import (
    HTTP,
    HTTP_WWW,
    SHUT,
    WWW,
    audit,
    audit_of,
    blocking,
    found,
    home,
    problems,
    shutting_out,
)
from tests.support.hosts import answer, redirect
from tests.support.jobs import codes
from tests.support.shop import CDN, HOME, PATHS, RULES, SHOP, VARIANTS, index, open_shop, page, urlset

HEALTHY = {
    "variants redirect": {},
    "variants do not exist": {"hosts": dict.fromkeys(VARIANTS)},
    "variants serve the same file": {"hosts": {it: {"/robots.txt": answer(RULES), "/": page()} for it in VARIANTS}},
    "a variant words the same rules otherwise": {"hosts": {WWW: "# Ours\nuser-agent: *\ndisallow: /cart/*\n"}},
    "no robots.txt": {"routes": {"/robots.txt": answer(status=404)}},
    "no sitemap": {"rules": "User-agent: *\nDisallow: /cart/\n", "routes": {"/sitemap.xml": answer(status=404)}},
    "no sitemap, and a page for any address": {"rules": "", "routes": {"/sitemap.xml": page()}},
    "a sitemap index": {"routes": {"/sitemap.xml": index(["/a.xml"]), "/a.xml": urlset(PATHS)}},
    "one empty sitemap among others": {
        "routes": {"/sitemap.xml": index(["/a.xml", "/b.xml"]), "/a.xml": urlset(PATHS), "/b.xml": urlset([])}
    },
    "the shop blocks a path that only its CDN uses": {"rules": blocking("/app/")},
}


@pytest.mark.parametrize("shop", HEALTHY.values(), ids=HEALTHY)
@pytest.mark.parametrize("address", ["shop.example", "http://www.shop.example/any/page"])
def test_a_healthy_site_has_no_problems(web, shop, address):
    open_shop(web, **shop)
    report = audit(address)
    is_typed_absent = address != "shop.example" and HTTP_WWW not in web.hosts
    assert codes(report.sites[0].problems) == (["address-silent"] if is_typed_absent else [])
    assert (report.headline.tone, report.notices) == ("good", [])


FAULTS = {
    "style sheet": ({"rules": blocking("/theme/")}, "resource-blocked", "error", [f"{SHOP}/theme/site.css"]),
    "favicon": ({"rules": blocking("/icons/")}, "resource-blocked", "warning", [f"{SHOP}/icons/shop.png"]),
    "script on another host": (
        {"hosts": {CDN: "User-agent: *\nDisallow: /app/\n"}},
        *("resource-blocked", "error", [f"{CDN}/app/main.js"]),
    ),
    "image, for the image crawler": (
        {"hosts": {CDN: "User-agent: Googlebot-Image\nDisallow: /\n"}},
        *("resource-blocked", "warning", [f"{CDN}/photos/kettle.jpg"]),
    ),
    "share image": ({"rules": blocking("/social/")}, "share-image-blocked", "warning", [f"{SHOP}/social/card.png"]),
    "tracker": (
        {
            "routes": {"/": page(HOME + '<script async src="https://www.googletagmanager.com/gtm.js"></script>')},
            "hosts": {"https://www.googletagmanager.com": SHUT},
        },
        *("resource-blocked", "note", ["https://www.googletagmanager.com/gtm.js"]),
    ),
    "the CDN’s file fails": ({"hosts": {CDN: {"/robots.txt": answer(status=503)}}}, "file-unreachable", "warning", []),
    "sitemap answers 404": (
        {"routes": {"/sitemap.xml": answer(status=404)}},
        *("sitemap-unreadable", "error", [f"{SHOP}/sitemap.xml"]),
    ),
    "sitemap is a page": ({"routes": {"/sitemap.xml": page()}}, "sitemap-unreadable", "error", [f"{SHOP}/sitemap.xml"]),
    "sitemap refused to us": (
        {"routes": {"/sitemap.xml": answer(status=403)}},
        *("sitemap-unreadable", "warning", [f"{SHOP}/sitemap.xml"]),
    ),
    "sitemap on a host that is gone": (
        {"rules": RULES + "Sitemap: https://old.example/map.xml\n"},
        *("sitemap-unreadable", "error", ["https://old.example/map.xml"]),
    ),
    "undeclared sitemap is broken": (
        {"rules": "", "routes": {"/sitemap.xml": answer(status=500)}},
        *("sitemap-unreadable", "warning", [f"{SHOP}/sitemap.xml"]),
    ),
    "sitemap of an index is missing": (
        {"routes": {"/sitemap.xml": index(["/a.xml", "/b.xml"]), "/a.xml": urlset(PATHS)}},
        *("sitemap-unreadable", "error", [f"{SHOP}/b.xml"]),
    ),
    "index in an index": (
        {"routes": {"/sitemap.xml": index(["/a.xml"]), "/a.xml": index(["/b.xml"]), "/b.xml": urlset(PATHS)}},
        *("sitemap-nested-index", "warning", [f"{SHOP}/a.xml"]),
    ),
    "rule ends inside a word": (
        {"rules": blocking("/es")},
        *("sitemap-url-blocked", "error", [f"{SHOP}/essentials/salt", f"{SHOP}/es/tetera"]),
    ),
    "undeclared sitemap lists a blocked URL": (
        {"rules": "User-agent: bingbot\nDisallow: /about\n"},
        *("sitemap-url-blocked", "error", [f"{SHOP}/about"]),
    ),
    "sitemap URL blocked by another host’s file": (
        {
            "routes": {"/sitemap.xml": answer(f"{SHOP}/\nhttps://blog.example/a\nhttps://blog.example/b")},
            "hosts": {"https://blog.example": f"User-agent: *\nDisallow: /b\nSitemap: {SHOP}/sitemap.xml"},
        },
        *("sitemap-url-blocked", "error", ["https://blog.example/b"]),
    ),
    "a variant has other rules": (
        {"hosts": {HTTP: blocking("/old/")}},
        *("hosts-differ", "warning", []),
    ),
    "a variant has no file": ({"hosts": {HTTP: {}}}, "hosts-differ", "warning", []),
    "a variant fails": ({"hosts": {WWW: {"/robots.txt": answer(status=500)}}}, "file-unreachable", "warning", []),
    "the file fails": ({"routes": {"/robots.txt": answer(status=503)}}, "file-unreachable", "error", []),
    "https is down, and the variants redirect to it": ({"hosts": {SHOP: None}}, "file-unreachable", "error", []),
    "the file is refused": ({"routes": {"/robots.txt": answer(status=403)}}, "file-refused", "warning", []),
    "the file is a page": ({"routes": {"/robots.txt": page()}}, "html-body", "error", []),
    "the file is in UTF-16": ({"routes": {"/robots.txt": answer(RULES.encode("utf-16"))}}, "not-utf8", "error", []),
    "the file has a finding": ({"rules": RULES + "Noindex: /old/\n"}, "noindex-rule", "error", []),
    "home page fails": ({"routes": {"/": answer(status=500)}}, "home-page-unreadable", "warning", [f"{SHOP}/"]),
    "home page blocked": (
        {"rules": blocking("/$"), "routes": {"/sitemap.xml": urlset(["/about"])}},
        *("home-page-blocked", "error", [f"{SHOP}/"]),
    ),
    "home page is blank": ({"routes": {"/": page("\n")}}, "home-page-unreadable", "warning", [f"{SHOP}/"]),
    "home page moved to another site": (
        {"routes": {"/": redirect("https://new.example/")}, "hosts": {"https://new.example": {"/": page("<p>Hello")}}},
        *("home-page-moved", "note", ["https://new.example/"]),
    ),
    "the file is compressed": (
        {"routes": {"/robots.txt": answer(gzip.compress(RULES.encode(), mtime=0))}},
        *("file-not-readable", "error", []),
    ),
    "sitemap is empty": ({"routes": {"/sitemap.xml": urlset([])}}, "sitemap-empty", "warning", [f"{SHOP}/sitemap.xml"]),
    "sitemap lists paths": ({"routes": {"/sitemap.xml": urlset(PATHS, "")}}, "sitemap-url-invalid", "warning", []),
    "the platform’s own script": (
        {
            "rules": blocking("/checkouts/"),
            "routes": {"/": page("<script src=/checkouts/internal/preloads.js></script>")},
        },
        *("resource-blocked", "note", [f"{SHOP}/checkouts/internal/preloads.js"]),
    ),
    "home page has a noindex": (
        {"routes": {"/": page('<meta name="robots" content="noindex"><p>Clay pots')}},
        *("home-page-noindex", "error", [f"{SHOP}/"]),
    ),
}


@pytest.mark.parametrize(("shop", "code", "severity", "urls"), FAULTS.values(), ids=FAULTS)
def test_a_planted_fault_is_the_only_problem_and_names_its_urls(web, shop, code, severity, urls):
    open_shop(web, **shop)
    report = audit()
    assert found(report) == [(code, severity, urls)]
    assert report.headline.tone == {"error": "bad", "warning": "unsure", "note": "good"}[severity]


BLOG, PREVIEW = "https://blog.example", "https://shop-git-main.vercel.example"


def sitemap(served, **hosts):
    return {"routes": {"/sitemap.xml": served}, **hosts}


def json_ld(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def one_url(root):
    return answer(f"<urlset{root}><url><loc>{SHOP}/</loc></url></urlset>")


def mixed(origin):
    return answer(f"{SHOP}/\n{SHOP}/about\n{origin}/post\n")


def loop(cookie):
    return {
        "routes": {
            "/": redirect("/en/"),
            "/en/": answer(status=302, headers={"Location": "/en/", "Set-Cookie": cookie}),
        }
    }


OTHER_FAULTS = {
    "sitemap on a preview host": (
        sitemap(urlset(PATHS, PREVIEW), hosts={PREVIEW: RULES}),
        "sitemap-url-elsewhere",
        "error",
    ),
    "sitemap on a dead host": (sitemap(urlset(PATHS, PREVIEW)), "sitemap-url-elsewhere", "error"),
    "sitemap on a shut host": (sitemap(urlset(PATHS, PREVIEW), hosts={PREVIEW: SHUT}), "sitemap-url-blocked", "error"),
    "some URLs on another host": (sitemap(mixed(BLOG), hosts={BLOG: ""}), "sitemap-url-elsewhere", "warning"),
    "sitemap on http": (sitemap(urlset(PATHS, HTTP)), "sitemap-url-elsewhere", "warning"),
    "sitemap on the www that redirects": (sitemap(urlset(PATHS, WWW)), "sitemap-url-elsewhere", "warning"),
    "no namespace": (sitemap(one_url("")), "sitemap-namespace", "warning"),
    "Google's first namespace": (
        sitemap(one_url(' xmlns="http://www.google.com/schemas/sitemap/0.84"')),
        "sitemap-namespace",
        "warning",
    ),
    "https namespace": (
        sitemap(one_url(' xmlns="https://www.sitemaps.org/schemas/sitemap/0.9"')),
        "sitemap-namespace",
        "warning",
    ),
    "50,001 URLs": (sitemap(urlset(f"/{n}" for n in range(50_001))), "sitemap-too-long", "error"),
    "share image on localhost": (
        home('<meta name="twitter:image" content="http://localhost:3000/a.png">'),
        "resource-not-public",
        "warning",
    ),
    "styles on a private address": (
        home('<link rel="stylesheet" href="//shop.local/a.css">'),
        "resource-not-public",
        "error",
    ),
    "canonical on localhost": (
        home('<link rel="canonical" href="http://localhost:3000/">'),
        "canonical-elsewhere",
        "error",
    ),
    "canonical that redirects back": (home(f'<link rel="canonical" href="{WWW}/">'), "canonical-elsewhere", "warning"),
    "text past 2 MB": (home(f"<style>{' ' * 2_200_000}</style>"), "page-truncated", "error"),
    "logo": (home(json_ld({"logo": "/brand/a.png"}), blocking("/brand/")), "resource-blocked", "warning"),
    "logo in a graph": (
        home(
            json_ld({"@graph": [{"url": "/cart/", "publisher": {"logo": [{"url": "/brand/a.png"}]}}]}),
            blocking("/brand/"),
        ),
        *("resource-blocked", "warning"),
    ),
    "logo in microdata": (home('<meta itemprop="logo" content="/cart/a.png">'), "resource-blocked", "warning"),
    "styles loaded late": (
        home('<link rel=stylesheet media=print onload="media=1" href=/cart/a.css>'),
        "resource-blocked",
        "error",
    ),
    **{
        name: ({"rules": shutting_out(name)}, "crawler-shut-out", "warning")
        for name in ("Googlebot-News", "Storebot-Google", "AdsBot-Google")
    },
    "cookie loop": (loop("lang=en; Path=/"), "home-page-unreadable", "error"),
    "loop behind a CDN": (loop("__cf_bm=1"), "home-page-unreadable", "warning"),
    "blocked links": (home('<a href="/cart/"></a><a href="/login"></a>', blocking("/login")), "link-blocked", "note"),
    "link caught by accident": (home('<a href="/printers/"></a>', blocking("/print")), "link-blocked", "warning"),
    "wrong type": ({"routes": {"/robots.txt": page(RULES)}}, "file-content-type", "note"),
    **{
        path: ({"rules": blocking(path)}, "rule-reveals-backup", "note")
        for path in ("/backup/", "/old/shop.sql.gz", "/db_dump_2024/", "/site.zip", "/wp-config.php.bak$")
    },
    "binary file": ({"routes": {"/robots.txt": answer(bytes(3_000))}}, "file-not-readable", "error"),
}


@pytest.mark.parametrize(("shop", "code", "severity"), OTHER_FAULTS.values(), ids=OTHER_FAULTS)
def test_a_planted_fault_has_its_code_and_is_not_laid_at_the_file(web, shop, code, severity):
    report = audit_of(web, **shop)
    assert [(it.code, it.severity) for it in report.sites[0].problems] == [(code, severity)]
    assert report.headline.tone == {"error": "bad", "warning": "unsure", "note": "good"}[severity]
    assert "robots.txt has" not in report.headline.sentence


SERVES_TOO = {WWW: {"/robots.txt": answer(RULES), "/": page()}}
LOOKALIKES = {
    "another host names the sitemap": sitemap(mixed(BLOG), hosts={BLOG: f"Sitemap: {SHOP}/sitemap.xml"}),
    "another host serves its own sitemap": {
        "rules": f"{RULES}Sitemap: {BLOG}/map.xml",
        "hosts": {BLOG: {"/map.xml": urlset(["/post"], BLOG)}},
    },
    "50,000 URLs": sitemap(urlset(f"/{n}" for n in range(50_000))),
    "a feed": sitemap(answer(f'<rss version="2.0"><channel><item><link>{SHOP}/</link></item></channel></rss>')),
    "canonical on a twin that serves the site": home(f'<link rel="canonical" href="{WWW}/">') | {"hosts": SERVES_TOO},
    "script for old browsers": home('<script nomodule src="/cart/old.js"></script>'),
    "print sheet": home('<link rel="stylesheet" media="print" href="/cart/print.css">'),
    "image for X, which X may fetch": home(
        '<meta name="twitter:image" content="/cart/x.png">',
        RULES + "\nUser-agent: Twitterbot\nDisallow: /social/\nDisallow: /cart/\nAllow: /cart/x.png\n",
    ),
    "broken structured data": home('<script type="application/ld+json">{"logo": "/cart/a.png"</script>'),
    "nofollow link": home('<a rel="nofollow" href="/cart/"></a>'),
    "rules that name no backup": {"rules": blocking("/*.sql$", "/backup-software/", "/dump-trucks")},
    "plain text": {"routes": {"/robots.txt": answer(RULES, headers={"Content-Type": "Text/Plain; charset=utf-8"})}},
}


@pytest.mark.parametrize("shop", LOOKALIKES.values(), ids=LOOKALIKES)
def test_what_only_looks_like_a_fault_is_green(web, shop):
    report = audit_of(web, **shop)
    assert (report.sites[0].problems, report.headline.tone) == ([], "good")


def test_the_cookie_is_named(web):
    [problem] = problems(web, **loop("siteLang=en; Path=/"))
    assert "“siteLang”" in problem.message
    assert "“siteLang”" in problem.fix
