import msgspec
import pytest

from tester.engine.budget import Budget
from tester.engine.compare.changes import Changes
from tester.engine.errors import Refusal
from tester.fetching.source import Source
from tester.jobs.compare import run
from tester.jobs.compare.job import JOB
from tester.jobs.compare.request import CompareRequest
from tests.support.hosts import answer
from tests.support.jobs import codes, evidence_of, report_of

SHOP = "User-agent: * | Disallow: /cart/"


def evidence(old, new, **options):
    sides = {name: Source(text.replace(" | ", "\n").encode()) for name, text in (("old", old), ("new", new))}
    return evidence_of(JOB, CompareRequest(**sides, **options))


def compared(old, new, **options):
    return JOB.report(evidence(old, new, **options), Budget(60))


HEADLINES = {
    "comment": (SHOP, f"# shop | {SHOP}", "good"),
    "new-rule": (SHOP, f"{SHOP} | Disallow: /drafts/", "changed"),
    "lost-sitemap": (f"{SHOP} | Sitemap: https://example.com/map.xml", SHOP, "changed"),
    "lost-delay": (f"{SHOP} | Crawl-delay: 5", SHOP, "changed"),
    "rule-that-cannot-work": (SHOP, f"{SHOP} | Disallow: drafts/", "bad"),
    "new-rule-with-a-slip": (SHOP, f"{SHOP} | Disalow: /drafts/", "unsure"),
    "closed-site": (SHOP, f"{SHOP} | Disallow: /", "bad"),
}


@pytest.mark.parametrize(("old", "new", "tone"), HEADLINES.values(), ids=HEADLINES)
def test_only_an_edit_that_changes_nothing_is_green(old, new, tone):
    assert compared(old, new).headline.tone == tone


def test_an_unfinished_search_is_not_green(monkeypatch):
    monkeypatch.setattr(run, "SEARCH_SECONDS", 0)
    report = compared(SHOP, f"{SHOP}*")
    assert (report.headline.tone, [notice.code for notice in report.notices]) == ("unknown", ["search-incomplete"])


def test_a_reordering_neither_adds_nor_clears_a_finding():
    report = compared(f"{SHOP} | Disallow: a | Disallow: b", f"{SHOP} | Disallow: b | Disallow: a")
    assert (report.headline.tone, report.findings_added, report.findings_cleared) == ("good", [], [])


def test_own_urls_become_the_examples_and_the_report_survives_encoding():
    report = compared(SHOP, f"{SHOP} | Disallow: /drafts/", urls=["https://example.com/drafts/été", "/about"])
    [effect] = report.preview.rows[-1].effects
    assert effect.examples == ["/drafts/%C3%A9t%C3%A9"]
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(report), type=JOB.report_type) == report


@pytest.mark.parametrize("side", [0, 1], ids=["old", "new"])
def test_an_address_pasted_as_a_file_is_refused(side):
    sides = [SHOP, SHOP]
    sides[side] = "https://example.com/robots.txt"
    with pytest.raises(Refusal):
        compared(*sides)


OPEN_INSIDE = "User-agent: * | Allow: /a/b | Disallow: /a"
LONG = f"{SHOP} | {'#' * 512_000}"
CAVEATS = {
    "first-match-changes": (OPEN_INSIDE, "User-agent: * | Disallow: /a | Allow: /a/b", [], "good"),
    "edit-past-limit": (f"{LONG} | Disallow: /a", LONG, [], "unsure"),
    "near-size-limit": (SHOP, f"{SHOP} | {'#' * 505_000}", [], "unsure"),
    "file-not-readable": ("/home/me/robots.txt", "#", [], "unsure"),
    "crawler-unknown": (SHOP, SHOP, ["Gogglebot"], "good"),
}


@pytest.mark.parametrize("code", CAVEATS)
def test_no_change_comes_with_its_caveat(code):
    old, new, crawlers, tone = CAVEATS[code]
    report = compared(old, new, crawlers=crawlers)
    assert (report.headline.tone, report.notices[0].code) == (tone, code)


def test_an_order_that_no_reading_minds_has_no_caveat():
    assert (
        compared(f"{OPEN_INSIDE} | Disallow: /c", "User-agent: * | Disallow: /c | Allow: /a/b | Disallow: /a").notices
        == []
    )


def test_a_danger_does_not_hide_what_search_engines_lose():
    report = compared(SHOP, f"{SHOP} | Disallow: /product/ | User-agent: GPTBot | Allow: /")
    assert report.headline.sentence.startswith("Googlebot, bingbot and most other crawlers are now blocked from URLs")
    assert (codes(report.risks), codes(report.findings_added)) == (["leaves-star"], ["star-rules-lost"])


def test_one_sites_file_is_no_snippet_for_another(host):
    old, new = "User-agent: *\nDisallow: /a/\nDisallow: /b/\nDisallow: /c/", "User-agent: *\nDisallow: /product/"
    assert codes(compared(old, new).risks) == ["snippet-replaces-file"]
    assert report_of(JOB, CompareRequest(old=host(old).origin, new=host(new).origin)).risks == []


def test_a_refused_live_file_has_its_next_step(host):
    origin = host({"/robots.txt": answer(status=403)}).origin
    assert codes(report_of(JOB, CompareRequest(old=origin, new=Source(b""))).next_steps) == ["forbidden"]


STORED_AS_NO_CHANGE = {
    "comment": (SHOP, f"# shop | {SHOP}", "good", []),
    "lost-sitemap": (f"{SHOP} | Sitemap: https://example.com/map.xml", SHOP, "changed", []),
    "same-for-all": (f"{SHOP} | Allow: /cart/a*", f"{SHOP} | Allow: /cart/a", "good", []),
    "opens-for-yandex": (
        "User-agent: * | Disallow: /",
        "User-agent: * | Disallow: / | Disallow:",
        "unsure",
        ["changes-differ-today"],
    ),
}


@pytest.mark.parametrize("case", STORED_AS_NO_CHANGE)
def test_a_comparison_by_googles_reading_alone_stays_green_only_if_it_still_holds(case):
    old, new, tone, notices = STORED_AS_NO_CHANGE[case]
    stored = msgspec.structs.replace(evidence(old, new), changes=Changes(True, [], []), is_by_google_reading=True)
    report = JOB.report(stored, Budget(60))
    assert (report.headline.tone, codes(report.notices)) == (tone, notices)
