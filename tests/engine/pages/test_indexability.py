from msgspec.structs import replace

from tester.engine.crawlers.names import GOOGLEBOT
from tester.engine.matching.patterns import Verdict
from tester.engine.pages.indexability import PageHop, Visit, check_page, judge_page
from tester.engine.pages.signals import Canonical, Directive, Refresh, Signals
from tests.support.web_pages import cases

A, B = "https://example.com/a", "https://example.com/b"
PLAIN = Signals([], [], whole_page_read=True)
NOINDEX = replace(PLAIN, directives=[Directive("tag", "robots", "noindex", True, "noindex")])


def hop(url=A, status=200, verdict="allowed"):
    return PageHop(url, status, Verdict(verdict), None, None)


def saying(signals=PLAIN, **changes):
    return Visit([hop()], replace(signals, **changes))


def dated(effect):
    return saying(directives=[Directive("header", "robots", "unavailable_after: …", True, effect)])


@cases(
    ("visit", "verdict", "codes"),
    plain=(saying(), "indexable", []),
    blocked_before_all=(Visit([hop(verdict="blocked")], None, was_kept_out=True), "blocked", []),
    hidden_noindex=(Visit([hop(verdict="blocked")], NOINDEX), "blocked", ["noindex-hidden"]),
    later_file_unreachable=(Visit([hop(status=301), hop(B, None, "unreachable")], None), "unreachable", []),
    kept_out=(Visit([hop(status=None)], None, was_kept_out=True), "not-read", []),
    challenged=(Visit([hop(status=403)], None, was_challenged=True), "challenged", []),
    redirect_to_an_error=(Visit([hop(status=301), hop(B, 404)], None), "error", []),
    redirect_to_noindex=(Visit([hop(status=301), hop(B)], NOINDEX), "redirected", ["noindex"]),
    redirect_to_a_block=(Visit([hop(), hop(B, 200, "blocked")], PLAIN), "redirected", ["redirect-blocked"]),
    refresh=(saying(refresh=Refresh("tag", B, 0), looks_missing_because="x"), "redirected", ["refresh-redirect"]),
    noindex_first=(saying(NOINDEX, canonicals=[Canonical("tag", B)]), "noindex", ["noindex", "canonical-elsewhere"]),
    own_canonical_escaped=(saying(canonicals=[Canonical("tag", "https://example.com/%61")]), "indexable", []),
    conflict=(saying(canonicals=[Canonical("tag", A), Canonical("tag", B)]), "canonicalised", ["canonical-conflict"]),
    ignored_canonical=(saying(canonicals=[Canonical("tag", B, "why")]), "indexable", ["canonical-ignored"]),
    date_to_come=(dated("expires"), "indexable", ["unavailable-after"]),
    unreadable_date=(dated("bad-date"), "indexable", ["unavailable-after"]),
    soft_404=(saying(looks_missing_because="it is empty"), "indexable", ["soft-404"]),
    truncated=(saying(whole_page_read=False), "indexable", ["page-truncated"]),
)
def test_a_visit_gets_its_verdict_and_findings(visit, verdict, codes):
    findings = check_page(visit, GOOGLEBOT)
    assert (judge_page(visit), [finding.code for finding in findings]) == (verdict, list(codes))
