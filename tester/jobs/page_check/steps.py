"""What to do next about a page, in words for a site owner."""

from collections.abc import Iterator

from tester.engine.pages.indexability import Indexability, PageHop, Visit
from tester.fetching.source import Fault
from tester.jobs.failures import connection_steps, failure_steps
from tester.jobs.page_check.evidence import PageCheck
from tester.jobs.report import Step

_ASK_GOOGLE = "Search Console’s URL Inspection shows what Google gets."

_STEPS = {
    "page-404": (
        "Check the address for a slip. If the page has moved, redirect this address to the new one with a 301. If you "
        "removed it on purpose, take it out of your sitemap and menus: it leaves search by itself."
    ),
    "page-410": (
        "The server says that the page is gone for good, so search engines drop it. If that is meant, take it out of "
        "your sitemap and menus. If not, restore it, and look for the entry in your redirect or SEO plugin."
    ),
    "page-503": (
        "The site says that it is down for now, which usually means maintenance mode or an overloaded server. Turn "
        "that mode off, or tell your host. A day or two does no harm, but after that pages start to leave search."
    ),
    "page-204": "The server sends nothing for this address. If it should be a page, have your developer look at it.",
    "page-forbidden": (
        "Open the page in a private window. If it asks for a password, no search engine can index it. If you see it, "
        f"a firewall is turning us away, and may let crawlers in. {_ASK_GOOGLE}"
    ),
    "page-rate-limited": (
        "The site, or its CDN, thinks that it gets too many requests. Try again in a few minutes. If it lasts, have "
        "your host leave search engines out of that limit, since they slow down and in time drop pages."
    ),
    "page-client-error": (
        "The server rejects a plain request for this address. If the page opens in your browser, ask your host which "
        f"security rule does that. {_ASK_GOOGLE}"
    ),
    "page-server-error": (
        "The server breaks on this page. Send this link to your host or developer, whose error log will say why. "
        "While it lasts, search engines crawl less, and in time drop the page."
    ),
    "page-timeout": (
        "The page took too long. If it is slow in your browser too, tell your host. If it is not, a firewall may be "
        f"ignoring visitors like us. {_ASK_GOOGLE}"
    ),
    "page-cut-short": (
        "The page arrived incomplete or damaged. Try again. If it lasts, clear the site’s cache and its CDN’s, and "
        "ask your host to check how pages are compressed."
    ),
    "page-too-many-redirects": (
        "Google gives up after ten redirects. Have your developer send this address to the last one in a single step."
    ),
    "page-no-location": (
        "The server says that the page has moved, but not where to. Have your developer fix or remove that redirect."
    ),
    "page-challenge": (
        f"Many firewalls let verified crawlers through while they stop visitors like us. Their logs tell. {_ASK_GOOGLE}"
    ),
    "let-us-in": "If the site is yours, take that line out of robots.txt for a moment, and request the page again.",
    "unblock": "If search engines should read this page, allow it in robots.txt.",
    "unblock-redirect": (
        "The redirect ends at an address that robots.txt blocks. Allow that address, or redirect to another."
    ),
    "hidden-noindex": (
        "To get the page out of search, allow it in robots.txt and keep the noindex. To get it in, allow it and "
        "remove the noindex."
    ),
    "hidden-404": (
        "The page is gone, but the block keeps the crawler from finding that out, so the address can stay in search. "
        "Allow it in robots.txt, and it drops out after the next visit."
    ),
    "hidden-redirect": (
        "This address redirects, but the block keeps the crawler from seeing that. The old address can stay in "
        "search, and its links do nothing for the new one. Allow it in robots.txt."
    ),
    "hidden-canonical": (
        "The page names another as its canonical, but the block keeps the crawler from reading that, so the two are "
        "never counted as one. Allow the page in robots.txt and keep the canonical."
    ),
    "blocked-may-be-listed": (
        "A blocked address can still be listed when others link to it. To keep it out of search, give the page a "
        "noindex and allow it in robots.txt."
    ),
    "check-destination": "If the move is meant, use the new address in your links and sitemap.",
    "remove-noindex": (
        "If the page belongs in search, remove the noindex. It usually comes from the page’s SEO settings, or from a "
        "switch that hides the whole site from search engines. One in a header comes from the server or the CDN."
    ),
    "own-canonical": (
        "To get this address itself into search, its canonical must change too. It names another page, which search "
        "engines would list instead. Point it at this page, usually in the page’s SEO settings."
    ),
    "check-canonical": "If the other address is the one to list, make sure that it is indexable itself.",
    "unblock-canonical": "If the other address is the one to list, allow it in robots.txt.",
    "unblock-resources": "Allow the blocked files that are listed here, so that crawlers see the page as visitors do.",
    "mend-findings": "Go through the findings. Each says how to fix it.",
    "ask-search-engine": (
        "That it can be listed does not mean that it is: a search engine still chooses. Its own tools, such as "
        "Search Console’s URL Inspection, tell what it did, and let you ask for a visit."
    ),
}
_BY_VERDICT = {
    Indexability.REDIRECTED: "check-destination",
    Indexability.NOINDEX: "remove-noindex",
    Indexability.CANONICALISED: "check-canonical",
}


def next_steps(check: PageCheck, problem_codes: set[str]) -> list[Step]:
    """`problem_codes` are those of the errors and warnings."""
    visit = check.visit
    steps = [_step(code) for code in _after_block(visit)]
    for origin, source in check.files.items():
        steps += failure_steps(source, assumed_https=check.assumed_https and origin == check.origin)
    if visit.was_kept_out:
        steps.append(_step("let-us-in"))
    if not any(step.code == "hidden-404" for step in steps):
        steps += _after_failure(check)
    if check.verdict is Indexability.CANONICALISED and visit.blocked_canonical:
        steps.append(_step("unblock-canonical"))
    elif check.verdict in _BY_VERDICT and not visit.blocked_hop:
        steps.append(_step(_BY_VERDICT[check.verdict]))
    if visit.has_canonical_as_next_obstacle:
        steps.append(_step("own-canonical"))
    if problem_codes & {"resource-blocked", "share-image-blocked"}:
        steps.append(_step("unblock-resources"))
    elif check.verdict is Indexability.INDEXABLE:
        steps.append(_step("mend-findings" if problem_codes else "ask-search-engine"))
    if "soft-404" in problem_codes and all(step.code != "mend-findings" for step in steps):
        steps.append(_step("mend-findings"))
    return list(dict.fromkeys(steps))


def hidden_by_block(visit: Visit, hop: PageHop) -> str:
    """Return the code of what the crawler would learn at this blocked hop, or ""."""
    signals = visit.signals if hop == visit.hops[-1] else None
    if hop.status in (404, 410):
        return "hidden-404"
    if signals and signals.has_noindex:
        return "hidden-noindex"
    if hop in visit.hops[:-1] or (signals and signals.refresh):
        return "hidden-redirect"
    return "hidden-canonical" if signals and visit.names_other_canonical else ""


def _after_block(visit: Visit) -> Iterator[str]:
    if not (hop := visit.blocked_hop):
        return
    if hidden := hidden_by_block(visit, hop):
        yield hidden
    elif hop != visit.hops[0]:
        yield "unblock-redirect"
    else:
        yield "unblock"
        if visit.signals:
            yield "blocked-may-be-listed"


def _after_failure(check: PageCheck) -> list[Step]:
    status, fault = check.visit.hops[-1].status, check.fault
    codes = [f"page-{status}", f"page-{fault}"] if fault is not Fault.CHALLENGE else ["page-challenge"]
    own = [_step(code) for code in codes if code in _STEPS]
    return own[:1] or connection_steps(fault)


def _step(code: str) -> Step:
    return Step(code, _STEPS[code])
