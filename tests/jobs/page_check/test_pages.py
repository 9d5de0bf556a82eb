import gzip

import msgspec

from tester.jobs import pages
from tester.jobs.page_check.job import JOB
from tester.jobs.page_check.request import PageCheckRequest
from tests.support.hosts import answer, drip, redirect
from tests.support.jobs import codes, report_of
from tests.support.web_pages import NOINDEX, cases, html, page

CANONICAL = "<link rel=canonical href=/b>"
REFRESH = '<meta http-equiv="refresh" content="0; url=/b">'
PDF = {"Content-Type": "application/pdf"}


def check(server, crawler="Googlebot", path="/a"):
    return report_of(JOB, PageCheckRequest(url=server.origin + path, crawler=crawler))


def disallow(path, agent="*"):
    return answer(f"User-agent: {agent}\nDisallow: {path}")


@cases(
    ("response", "verdict", "tone", "findings", "step"),
    plain=(page(), "indexable", "good", [], "ask-search-engine"),
    noindex=(page(NOINDEX), "noindex", "bad", ["noindex"], "remove-noindex"),
    utf16=(answer(html(NOINDEX).encode("utf-16")), "noindex", "bad", ["noindex"], "remove-noindex"),
    gzipped=(
        answer(gzip.compress(html(NOINDEX).encode()), headers={"Content-Encoding": "gzip"}),
        *("noindex", "bad", ["noindex"], "remove-noindex"),
    ),
    after_a_malformed_header=(
        page(headers=[("Cache Control", "no-cache"), ("X-Robots-Tag", "noindex")]),
        *("noindex", "bad", ["noindex"], "remove-noindex"),
    ),
    tag_in_plain_text=(
        answer(NOINDEX, headers={"Content-Type": "text/plain; name=a.html"}),
        *("indexable", "good", [], "ask-search-engine"),
    ),
    canonical=(page(CANONICAL), "canonicalised", "unsure", ["canonical-elsewhere"], "check-canonical"),
    http_redirect=(redirect("/b"), "redirected", "unsure", [], "check-destination"),
    meta_refresh=(page(REFRESH), "redirected", "unsure", ["refresh-redirect"], "check-destination"),
    refresh_header=(
        page(headers=[("Refresh", "3;url=/b")]),
        *("redirected", "unsure", ["refresh-redirect"], "check-destination"),
    ),
    empty=(answer(" \n"), "indexable", "unsure", ["soft-404"], "mend-findings"),
    empty_pdf=(answer(headers=PDF), "indexable", "unsure", ["soft-404"], "mend-findings"),
    titled_not_found=(page("<title>Not found</title>"), "indexable", "unsure", ["soft-404"], "mend-findings"),
    over_2_mib=(page(body="x" * 3_000_000), "indexable", "unsure", ["page-truncated"], "mend-findings"),
    challenge=(page("<title>Just a moment...</title>", status=403), "challenged", "unknown", [], "page-challenge"),
)
def test_each_answer_has_its_verdict_findings_and_step(host, response, verdict, tone, findings, step):
    report = check(host({"/a": response, "/b": page()}))
    assert (report.verdict, report.headline.tone, codes(report.findings)) == (verdict, tone, findings)
    assert codes(report.next_steps) == [step]


@cases(
    ("response", "step"),
    missing=(page(NOINDEX, status=404), "page-404"),
    gone=(page(status=410), "page-410"),
    maintenance=(page(status=503), "page-503"),
    no_content=(answer(status=204), "page-204"),
    password=(page(status=401), "page-forbidden"),
    too_many_requests=(page(status=429), "page-rate-limited"),
    not_acceptable=(page(status=406), "page-client-error"),
    broken=(page(status=500), "page-server-error"),
    cut_short=(page()[:-3], "page-cut-short"),
    no_answer=(b"", "connection-failed"),
    loop=(redirect("/a"), "redirect-loop"),
    no_location=(answer(status=302), "page-no-location"),
    redirect_to_missing=(redirect("/missing"), "page-404"),
)
def test_each_failure_has_its_own_step(host, response, step):
    report = check(host({"/a": response}))
    assert (report.verdict, report.findings, codes(report.next_steps)) == ("error", [], [step])


@cases(
    ("redirects", "verdict", "step"),
    ten=(10, "redirected", "check-destination"),
    eleven=(11, "error", "page-too-many-redirects"),
)
def test_ten_redirects_are_followed(host, redirects, verdict, step):
    server = host({f"/{left}": redirect(f"/{left - 1}") for left in range(1, 12)} | {"/0": page()})
    report = check(server, path=f"/{redirects}")
    assert (report.verdict, codes(report.next_steps), server.paths.count("/robots.txt")) == (verdict, [step], 1)


def test_a_pdf_is_judged_without_waiting_for_its_body(host):
    endless = drip(b"HTTP/1.1 200 OK\r\nContent-Type: application/pdf\r\nX-Robots-Tag: noindex\r\n\r\n")
    report = check(host({"/a": endless}))
    assert (report.verdict, codes(report.findings), report.resources_checked) == ("noindex", ["noindex"], None)


@cases(
    "response",
    tag=answer(html('<meta charset=windows-1252><link rel=canonical href="?s=café">').encode("cp1252")),
    header=b"HTTP/1.1 200 OK\r\nLink: <?s=caf\xe9>; rel=canonical\r\n\r\n<p>Pots",
)
def test_a_windows_1252_pages_own_query(host, response):
    report = check(host({"/a?s=caf%E9": response}), path="/a?s=caf%E9")
    assert (report.verdict, len(report.visit.canonical_urls)) == ("indexable", 1)


@cases(
    ("response", "steps"),
    nothing=(page(), ["unblock", "blocked-may-be-listed"]),
    noindex=(page(NOINDEX), ["hidden-noindex"]),
    missing=(page(status=404), ["hidden-404"]),
    gone=(page(status=410), ["hidden-404"]),
    http_redirect=(redirect("/b"), ["hidden-redirect"]),
    refresh=(page(REFRESH), ["hidden-redirect"]),
    canonical=(page(CANONICAL), ["hidden-canonical", "own-canonical"]),
    server_error=(page(status=503), ["unblock", "page-503"]),
)
def test_what_a_block_hides(host, response, steps):
    report = check(host({"/robots.txt": disallow("/a"), "/a": response, "/b": page()}))
    assert (report.verdict, codes(report.next_steps)) == ("blocked", steps)


@cases(
    ("robots", "verdict", "step", "is_requested"),
    star_does_not_stop_us=(disallow("/"), "blocked", "hidden-noindex", True),
    our_token=(disallow("/a", "deepspider"), "not-read", "let-us-in", False),
    our_token_and_theirs=(disallow("/", "DeepSpider\nUser-agent: Googlebot"), "blocked", "let-us-in", False),
    our_token_elsewhere=(disallow("/b", "DeepSpider"), "noindex", "remove-noindex", True),
    unreachable=(answer(status=500), "unreachable", "server-error", False),
    challenged=(answer(headers={"cf-mitigated": "challenge"}), "challenged", "challenge", False),
)
def test_robots_txt_comes_first(host, robots, verdict, step, is_requested):
    server = host({"/robots.txt": robots, "/a": page(NOINDEX)})
    report = check(server)
    assert (report.verdict, report.next_steps[-1].code) == (verdict, step)
    assert server.paths == ["/robots.txt"] + ["/a"] * is_requested


def test_our_token_is_obeyed_after_a_redirect_too(host):
    end = host("User-agent: DeepSpider\nDisallow: /")
    assert check(host({"/a": redirect(end.origin + "/b")})).verdict == "not-read"
    assert end.paths == ["/robots.txt"]


@cases(
    ("send_to", "requested"),
    http_redirect=(redirect, ["/robots.txt", "/b"]),
    refresh=(lambda url: page(headers=[("Refresh", f"0;url={url}")]), ["/robots.txt"]),
)
def test_a_redirect_into_a_block_is_about_the_blocked_hop(host, send_to, requested):
    end = host({"/robots.txt": disallow("/b"), "/b": page()})
    report = check(host({"/a": send_to(end.origin + "/b")}))
    assert (report.verdict, report.headline.tone, report.findings[0].code) == ("redirected", "bad", "redirect-blocked")
    assert (report.robots_hop.url, report.robots_hop.robots_line) == (end.origin + "/b", 2)
    assert (codes(report.next_steps), end.paths) == (["unblock-redirect"], requested)


def test_a_line_that_only_google_accepts_leaves_another_crawler_in_doubt(host):
    server = host({"/robots.txt": answer("User-agent: *\nDisalow: /a"), "/a": page()})
    google, other = check(server), check(server, "DuckDuckBot")
    assert (google.headline.tone, google.findings) == ("bad", [])
    assert "literal-readers-differ" in codes(google.notices)
    assert (other.verdict, other.headline.tone, codes(other.findings)) == ("blocked", "unsure", ["two-readings"])


@cases(
    ("robots", "crawler", "code", "tone"),
    refused=(answer(status=403), "Googlebot", "file-refused", "unsure"),
    web_page=(page(), "Googlebot", "file-is-web-page", "unsure"),
    absent=(answer(status=404), "Googlebot", "file-absent", "good"),
    unknown_crawler=(disallow("/x"), "Gogglebot", "crawler-unknown", "good"),
)
def test_caveats_are_notices(host, robots, crawler, code, tone):
    report = check(host({"/robots.txt": robots, "/a": page()}), crawler)
    assert (report.verdict, codes(report.notices), report.headline.tone) == ("indexable", [code, "live-copy"], tone)


def test_yandex_is_told_that_others_see_the_noindex(host):
    report = check(host({"/a": page("<meta name=robots content=all>" + NOINDEX)}), "YandexBot")
    assert report.verdict == "indexable"
    assert "noindex-overruled" in codes(report.notices)


def test_resources_are_judged_by_their_own_hosts_and_never_requested(host):
    cdn, tracker = host("#\nUser-agent: *\nDisallow: /css/"), host("User-agent: *\nDisallow: /")
    style, share = f"{cdn.origin}/css/{'a' * 400}.css", "/media/share.png"
    head = (
        f"<link rel=stylesheet href={style}><link rel=stylesheet href=/css/own.css>"
        f"<meta property=og:image content={share}><script src={tracker.origin}/t.js></script>"
    )
    site = host({"/robots.txt": disallow("/media/"), "/a": page(head, f"<img src={cdn.origin}/media/pot.jpg>")})
    report = check(site)
    assert (report.verdict, report.headline.tone, report.resources_checked) == ("indexable", "bad", 5)
    assert [(it.code, it.severity, it.site, it.lines, it.urls) for it in report.findings] == [
        ("resource-blocked", "error", cdn.origin, [3], [style]),
        ("share-image-blocked", "warning", site.origin, [2], [site.origin + share]),
        ("resource-blocked", "note", tracker.origin, [2], [tracker.origin + "/t.js"]),
    ]
    assert (site.paths, cdn.paths, tracker.paths) == (["/robots.txt", "/a"], ["/robots.txt"], ["/robots.txt"])
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(report), type=JOB.report_type) == report


@cases(
    ("tag", "robots", "notices", "tone"),
    tracker_blocks_itself=("<script src={}/t.js></script>", disallow("/"), [], "good"),
    tracker_is_down=("<script src={}/t.js></script>", answer(status=500), ["add-ons-not-checked"], "good"),
    cdn_is_down=("<link rel=stylesheet href={}/a.css>", answer(status=500), ["resources-not-checked"], "unsure"),
    cdn_refuses_us=("<link rel=stylesheet href={}/a.css>", answer(status=403), ["resources-not-checked"], "unsure"),
    cdn_has_no_file=("<link rel=stylesheet href={}/a.css>", answer(status=404), [], "good"),
)
def test_only_what_the_page_needs_spoils_the_all_clear(host, tag, robots, notices, tone):
    other = host({"/robots.txt": robots})
    report = check(host({"/robots.txt": disallow("/x"), "/a": page(tag.format(other.origin))}))
    assert (codes(report.caveats), report.headline.tone) == (notices, tone)


def test_hosts_past_the_limit_are_not_asked_and_trackers_come_last(host, monkeypatch):
    monkeypatch.setattr(pages, "MAX_RESOURCE_HOSTS", 1)
    tracker, first, second = host(""), host(""), host("")
    body = f"<script src={tracker.origin}/t.js></script><img src={first.origin}/a.jpg><img src={second.origin}/a.jpg>"
    report = check(host({"/robots.txt": disallow("/x"), "/a": page(body=body)}))
    assert (codes(report.caveats), report.headline.tone) == (["resources-past-limit", "add-ons-not-checked"], "unsure")
    assert [server.connections for server in (tracker, first, second)] == [0, 1, 0]


def test_a_host_that_we_may_not_contact_spoils_neither_a_resource_check_nor_a_refresh(host):
    closed = host({}, address="127.0.0.2")
    site = host({"/a": page(body=f"<img src={closed.origin}/a.jpg>"), "/b": page(REFRESH.replace("/b", closed.origin))})
    with_image, with_refresh = check(site), check(site, path="/b")
    assert "resources-not-checked" in codes(with_image.notices)
    assert (with_image.verdict, with_refresh.verdict, closed.connections) == ("indexable", "redirected", 0)


def test_an_http_only_host_typed_without_a_scheme(host):
    address = host({"/a": page()}).origin.removeprefix("http://") + "/a"
    report = report_of(JOB, PageCheckRequest(url=address, crawler="Googlebot"))
    assert (report.verdict, report.next_steps[0].code) == ("unreachable", "try-http")


@cases(
    ("kind", "tone", "notice"),
    pdf=("application/pdf", "good", "headers-only"),
    webp=("image/webp", "good", "headers-only"),
    playlist=("application/vnd.apple.mpegURL", "good", "headers-only"),
    tiff=("image/tiff", "unsure", "type-not-indexed"),
    zip=("application/zip", "unsure", "type-not-indexed"),
    unnamed=("Application/Octet-Stream; x=1", "unsure", "type-not-indexed"),
)
def test_a_file_says_that_only_its_headers_were_read(host, kind, tone, notice):
    report = check(host({"/a": answer("data", headers={"Content-Type": kind})}))
    assert (report.headline.tone, report.findings) == (tone, [])
    assert notice in codes(report.notices)


def test_a_canonical_that_is_blocked_is_an_error(host):
    server = host({"/robots.txt": disallow("/b"), "/a": page(CANONICAL)})
    report = check(server)
    assert (report.verdict, report.headline.tone) == ("canonicalised", "bad")
    assert codes(report.next_steps) == ["unblock-canonical"]
    assert "/b" not in server.paths


def test_any_other_crawler_is_named_in_words(host):
    assert "stops any other crawler from" in check(host({"/a": page()}), "*").headline.sentence
