import pytest

from tester.engine.budget import Budget
from tester.engine.checks import check_file
from tester.engine.findings.file import CODES
from tests.engine.checks.helpers import codes_of
from tests.engine.helpers import STAR, decide, robots

# A file, and the only finding that it draws: code, severity, lines.
FIRING = {
    "persian-joiner": (STAR + "Disallow: /می\u200cخواهم", "unescaped-character", "warning", [2]),
    "small-escape": (STAR + "Disallow: /a%3cb", "lower-case-escape", "note", [2]),
    "typo-in-field": (STAR + "Disallo: /a | Disallo: /b", "unknown-field", "error", [2, 3]),
    "made-up-field": (STAR + "Colour: blue", "unknown-field", "warning", [2]),
    "two-paths-without-colon": (STAR + "Disallow /a /b", "unreadable-line", "error", [2]),
    "bare-url": ("https://a.test/sitemap.xml", "unreadable-line", "error", [1]),
    "prose": ("Our robots file | " + STAR + "Disallow: /a", "unreadable-line", "note", [1]),
    "rtf": ("{\\rtf1\\ansi | User-agent\\: *", "unreadable-line", "error", [1]),
    "rule-before-any-agent": ("Disallow: /a | " + STAR + "Disallow: /b", "rule-outside-group", "error", [1]),
    "noindex": (STAR + "Noindex: /a", "noindex-rule", "error", [2]),
    "long-line": (STAR + "Disallow: /" + "a" * 17_000, "line-too-long", "error", [2]),
    "no-colon": (STAR + "Disallow /a", "missing-colon", "warning", [2]),
    "sitemap-without-colon": ("Sitemap https://a.test/s.xml", "missing-colon", "error", [1]),
    "misspelling-google-accepts": (STAR + "Disalow: /a", "misspelt-field", "warning", [2]),
    "delay": (STAR + "Crawl-delay: 10", "crawl-delay", "note", [2]),
    "delay-with-unit": (STAR + "Crawl-delay: 10s", "crawl-delay", "warning", [2]),
    "relative-sitemap": ("Sitemap: /s.xml", "sitemap-not-absolute", "error", [1]),
    "other-fields": (STAR + "Host: a.test | Content-Signal: search=yes", "unsupported-field", "note", [2, 3]),
    "over-500-kib": (STAR + "#" * 512_000 + " | Disallow: /a", "too-large", "error", [2]),
    "web-page": ("<!DOCTYPE html> | <style> | " + "color: red; | " * 900, "html-body", "error", [1]),
    "utf16": ("User-agent: *\nDisallow: /".encode("utf-16"), "not-utf8", "error", [1]),
    "utf16-without-mark": ("User-agent: *\nDisallow: /".encode("utf-16-be"), "not-utf8", "error", [1]),
    "windows-1252": ("User-agent: *\nDisallow: /thé".encode("cp1252"), "not-utf8", "error", [2]),
    "byte-order-mark": ("\ufeff" + STAR + "Disallow: /a", "byte-order-mark", "warning", [1]),
    "invisible-spaces": (STAR + "Disallow:\u00a0/a | \u200bDisallow: /b", "invisible-character", "error", [2, 3]),
    "one-line": ("User-agent: * Disallow: /a", "several-records", "error", [1]),
    "joined-by-sitemap": (
        STAR + "Sitemap: https://a.test/s | User-agent: bad | Disallow: /a",
        "joined-groups",
        "error",
        [1, 3],
    ),
    "joined-by-blank-line": (STAR + " | User-agent: bad | Disallow: /a", "joined-groups", "error", [1, 3]),
    "search-engine-escapes": (
        STAR + "Disallow: /a | User-agent: bingbot | Allow: /",
        "star-rules-lost",
        "warning",
        [3],
    ),
    "preview-bot-escapes": (STAR + "Disallow: /a | User-agent: Twitterbot | Allow: /", "star-rules-lost", "note", [3]),
    "unknown-bot-escapes": (STAR + "Disallow: /a | User-agent: ShopBot | Disallow: /b", "star-rules-lost", "note", [3]),
    "two-star-groups": (STAR + "Disallow: /a | " + STAR + "Disallow: /b", "repeated-group", "note", [1, 3]),
    "list-of-names": ("User-agent: Bingbot, Googlebot | Disallow: /a", "agent-name-cut", "error", [1]),
    "space-in-name": ("User-agent: Googlebot News | Disallow: /a", "agent-name-cut", "error", [1]),
    "version-in-name": ("User-agent: GPTBot/1.0 | Disallow: /a", "agent-name-cut", "warning", [1]),
    "unknown-name-with-space": ("User-agent: Offline Explorer | Disallow: /", "agent-name-cut", "note", [1]),
    "typo-in-name": ("User-agent: Goolgebot | Disallow: /a", "agent-name-unknown", "warning", [1]),
    "retired-name": ("User-agent: anthropic-ai | Disallow: /", "agent-name-unknown", "note", [1]),
    "no-slash-300-times": (STAR + "Disallow: a | " * 300, "path-never-matches", "error", list(range(2, 302))),
    "full-url": (STAR + "Disallow: https://a.test/a", "path-never-matches", "error", [2]),
    "quoted-path": (STAR + "Disallow: “/a”", "path-never-matches", "error", [2]),
    "space-in-path": (STAR + "Disallow: /a b", "path-never-matches", "error", [2]),
    "backtick-in-path": (STAR + "Disallow: /a`b/", "path-never-matches", "error", [2]),
    "quote-in-query": (STAR + "Disallow: /a?b='", "path-never-matches", "error", [2]),
    "dollar-before-star": (STAR + "Disallow: /a$*", "dollar-inside", "warning", [2]),
    "character-class": (STAR + "Disallow: /page/[0-9]+", "regex-syntax", "error", [2]),
    "escaped-tilde": (STAR + "Disallow: /%7Ea", "needless-escape", "warning", [2]),
    "first-parameter-only": (STAR + "Disallow: /*?sort=", "parameter-rule-gap", "note", [2]),
    "overruled": (STAR + "Allow: /a | Disallow: /a", "rule-never-decides", "error", [3]),
    "overruled-but-for-yandex": (STAR + "Allow: /a | Disallow: /a*", "rule-decides-for-some", "warning", [2]),
    "overruled-for-yandex": ("User-agent: Yandex | Allow: /a | Disallow: /a$", "rule-never-decides", "error", [3]),
    "version-after-yandex": ("User-agent: Yandex/1.0 | Disallow: /a", "agent-name-cut", "error", [1]),
    "version-after-ccbot": ("User-agent: CCBot/2.0 | Disallow: /a", "agent-name-cut", "note", [1]),
    "duplicate": (STAR + "Disallow: /a | Disallow: /a", "rule-never-decides", "note", [3]),
    "closed-site": (STAR + "Disallow: /", "blocks-whole-site", "error", [2]),
    "closed-but-to-search": (
        STAR + "Disallow: / | User-agent: Googlebot | User-agent: bingbot | Allow: /",
        "blocks-whole-site",
        "note",
        [2],
    ),
    "scripts": (STAR + "Disallow: /*.js$", "blocks-assets", "warning", [2]),
    "sitemap": (STAR + "Disallow: /*.xml | Sitemap: https://a.test/s.xml", "sitemap-blocked", "warning", [2, 3]),
    "cloudflare": (
        f"# BEGIN Cloudflare Managed content | {STAR}Allow: / | # END Cloudflare Managed Content | {STAR}Disallow: /a",
        "cdn-added-rules",
        "note",
        [1],
    ),
    "typo-without-colon": (STAR + "Disllow /private/", "unknown-field", "error", [2]),
    "typo-with-semicolon": (STAR + "Disllow;/private/", "unknown-field", "error", [2]),
    "typo-before-two-paths": (STAR + "Alow /a /b", "unknown-field", "error", [2]),
    "typo-before-url": ("Sitmap https://a.test/s.xml", "unknown-field", "error", [1]),
    "typo-before-name": ("User-agnet Googlebot", "unknown-field", "error", [1]),
    "typo-without-slash": (STAR + "Disllow private/", "unknown-field", "error", [2]),
    "distant-typo": (STAR + "Dislalowd /a", "unknown-field", "error", [2]),
    "split-name": (STAR + "Dis allow /a", "unknown-field", "error", [2]),
    "html-comment": ("<!-- built at night --> | " + STAR + "Disallow: /a", "unreadable-line", "note", [1]),
    "record-after-html-comment": (STAR + "<!-- old --> Disallow: /a", "unreadable-line", "error", [2]),
    "web-page-after-comment": ("<!-- a --> | <!-- b --><html><body>", "html-body", "error", [1]),
    "template": ("Sitemap: {{ site.url }}/s.xml", "template-left-in", "error", [1]),
    "front-matter": ("--- | sitemap: false | --- | " + STAR + "Disallow: /a", "template-left-in", "warning", [1, 2, 3]),
    "route": (STAR + "Disallow: /orders/{id}/", "route-placeholder", "error", [2]),
    "hash-in-path": (STAR + "Disallow: /app#/settings", "comment-cuts-rule", "error", [2]),
    "sitemap-on-localhost": ("Sitemap: http://localhost:3000/s.xml", "sitemap-not-public", "error", [1]),
    "dash-in-name": ("User-agent: OAI–SearchBot | Disallow: /", "lookalike-character", "error", [1]),
    "cyrillic-in-latin-path": (STAR + "Disallow: /\u0430dmin/", "lookalike-character", "warning", [2]),
    "image-type": (STAR + "Disallow: /*.gif$", "blocks-images", "note", [2]),
    "image-type-of-favicons": (STAR + "Disallow: /*.png$", "blocks-images", "warning", [2]),
    "favicon": (STAR + "Disallow: /favicon.ico", "blocks-images", "warning", [2]),
    "favicon-let-through": (STAR + "Disallow: /*.png$ | Allow: /favicon.ico", "blocks-images", "note", [2]),
    "image-crawler-shut-out": ("User-agent: Googlebot-Image | Disallow: /", "blocks-images", "note", [2]),
    "closed-to-bing": ("User-agent: bingbot | Disallow: /", "blocks-whole-site", "error", [2]),
    "signal-without-meaning": (STAR + "Content-Signal: ai-train=maybe", "ai-signal-invalid", "warning", [2]),
}
SILENT = {
    "empty": "",
    "wordpress": STAR + "Disallow: /wp-admin/ | Allow: /wp-admin/admin-ajax.php | Sitemap: https://a.test/s.xml",
    "spaced-list": "User-agent: GPTBot |  | User-agent: CCBot | Disallow: /",
    "names-with-digits": "User-agent: MJ12bot/1.4 | User-agent: Screaming Frog SEO Spider | Disallow: /",
    "short-name-near-a-known-one": "User-agent: Roverbot | Disallow: /",
    "retired-beside-current": "User-agent: anthropic-ai | User-agent: ClaudeBot | Disallow: /",
    "star-rules-repeated": STAR + "Disallow: /a | User-agent: Googlebot | Disallow: /a | Allow: /a/b",
    "deliberate-allow": STAR + "Disallow: /a/b | User-agent: Googlebot | Allow: /a/",
    "ads-crawler": STAR + "Disallow: /a | User-agent: Mediapartners-Google | Disallow:",
    "brackets": STAR + "Disallow: /*?sort= | Disallow: /*&sort= | Disallow: /*tag[]=",
    "dot-files": STAR + "Disallow: /.*",
    "braces-in-a-query": STAR + "Disallow: /*{id}",
    "both-spellings": STAR + "Disallow: /%7Ea | Disallow: /~a | Disallow: *.pdf$ | Disallow: /*.json",
    "home-page-only": STAR + "Disallow: / | Allow: /$",
    "escaped": STAR + "Disallow: /caf%C3%A9 # café\u00a0",
    "sitemap-of-another-host": STAR + "Disallow: /maps/ | Sitemap: https://elsewhere.test/maps/s.xml",
    "long-comment": STAR + "Disallow: /a # " + "long " * 4000,
    "decides-for-yandex": "User-agent: Yandex | Allow: /a** | Disallow: /ab",
    "images-in-one-folder": STAR + "Disallow: /scans/*.png$",
}


@pytest.mark.parametrize(("source", "code", "severity", "lines"), FIRING.values(), ids=FIRING)
def test_one_cause_gives_one_finding(source, code, severity, lines):
    findings = check_file(robots(source), "https://a.test")
    assert [(finding.code, finding.severity, finding.lines) for finding in findings] == [(code, severity, lines)]


@pytest.mark.parametrize("source", SILENT.values(), ids=SILENT)
def test_a_correct_file_draws_nothing(source):
    assert check_file(robots(source), "https://a.test") == []


def test_every_kind_has_a_firing_case():
    tested_elsewhere = {"check-incomplete", "rule-in-html-comment", "ai-signal-conflict", "ai-training-not-blocked"}
    tested_elsewhere |= {"cdn-blocks-search", "file-empty", "merge-conflict", "sitemap-on-other-host"}
    assert {case[1] for case in FIRING.values()} | tested_elsewhere == set(CODES)


def test_googlebot_spaced_off_from_a_blocked_crawler_is_a_join():
    findings = check_file(robots("User-agent: Googlebot |  | User-agent: bad | Disallow: /"))
    assert [finding.code for finding in findings] == ["blocks-whole-site", "joined-groups"]


def test_a_spent_budget_is_reported():
    findings = check_file(robots(STAR + "Disallow: /a"), budget=Budget(0))
    assert [finding.code for finding in findings] == ["check-incomplete"]


def test_a_closed_site_comes_before_errors_and_errors_before_notes():
    findings = check_file(robots(STAR + "Host: a | Noindex: /a | Disallow: /"))
    assert [finding.code for finding in findings] == ["blocks-whole-site", "noindex-rule", "unsupported-field"]


def test_the_escape_from_star_has_a_true_example():
    source = STAR + "Disallow: /a | Disallow: /*.pdf$ | User-agent: Googlebot | Disallow: /a"
    [finding] = check_file(robots(source))
    assert finding.example == "/page.pdf"
    assert [decide(source, finding.example, name).verdict for name in ("*", "Googlebot")] == ["blocked", "allowed"]


@pytest.mark.parametrize(
    ("source", "codes"),
    [
        pytest.param("<!-- staging --> | " + STAR + "Disallow: /", ["blocks-whole-site"], id="after-a-comment"),
        pytest.param(STAR + "<!-- | Disallow: / | -->", ["blocks-whole-site", "rule-in-html-comment"], id="inside-one"),
    ],
)
def test_an_html_comment_does_not_hide_a_closed_site(source, codes):
    assert [finding.code for finding in check_file(robots(source))] == [*codes, "unreadable-line"]


def test_merged_faults_name_each_distinct_mistake_and_account_for_each_line():
    [finding] = check_file(robots(STAR + "Disallo: /a | Disallo: /b | Sitmap: https://a.test/s.xml"))
    assert (finding.message.count("“Disallo”"), finding.message.count("“Sitmap”")) == (1, 1)
    assert [(it.line, it.message.split()[0]) for it in finding.details] == [
        (2, "“Disallo”"),
        (3, "“Disallo”"),
        (4, "“Sitmap”"),
    ]


@pytest.mark.parametrize(
    ("agent", "seconds", "is_outside"), [("*", 20, False), ("*", 21, True), ("bingbot", 0.5, True), ("a", 60, False)]
)
def test_a_delay_outside_the_range_of_bing_is_named_where_bing_reads_it(agent, seconds, is_outside):
    [finding] = check_file(robots(f"User-agent: {agent} | Crawl-delay: {seconds}"))
    assert ("Bing" in finding.message) == is_outside


@pytest.mark.parametrize("ornament", ["=======", "<<<<<<<<<<<<", ">>>>>>> Shop <<<<<<<"])
def test_an_ornament_is_no_git_conflict(ornament):
    assert "merge-conflict" not in codes_of(f"{ornament} | {STAR}Disallow: /a")
