"""Lays out the report on one URL for one crawler."""

from collections import Counter
from functools import lru_cache, partial
from itertools import groupby
from typing import NamedTuple

from django.template.loader import render_to_string
from markupsafe import Markup

from tester.engine.crawlers.crawler import Crawler, Purpose
from tester.engine.crawlers.names import crawler_named, find_crawler
from tester.engine.matching.patterns import Verdict
from tester.engine.preferences.stated import PREFERENCES_CAVEAT
from tester.engine.urls import ROBOTS_PATH, absolute
from tester.jobs.draft.request import VerdictWish
from tester.jobs.draft.wishes import meanings_in_groups
from tester.jobs.url_test.explanation import OtherCrawler
from tester.jobs.url_test.report import UrlTestReport
from tester.results.stored_result import StoredResult
from tester.web.links import editor_url, url
from tester.web.listing import MarkedListing
from tester.web.onward import onward_links
from tester.web.result_page import Action, PageLayout

_MAX_SITEMAPS_SHOWN = 20
_OPPOSITES = {
    Verdict.ALLOWED: Verdict.BLOCKED,
    Verdict.BLOCKED: Verdict.ALLOWED,
    Verdict.NO_PREFERENCE: Verdict.BLOCKED,
}


class SitemapLink(NamedTuple):
    address: str
    test_fields: dict[str, str]
    """What the bulk form needs to test its URLs. Empty where the line holds no full URL."""


class CrawlersOfPurpose(NamedTuple):
    purpose: Purpose
    tones: Counter[str]
    html: Markup


def lay_out(result: StoredResult) -> PageLayout:
    report: UrlTestReport = result.report
    [target], [decision], [file] = report.targets, report.grid.decisions, report.files
    crawler = find_crawler(report.crawlers[0])
    can_edit = bool(result.id) and file.is_editable
    wanted = _OPPOSITES.get(decision.verdict) if can_edit and target.path != ROBOTS_PATH else None
    wish = VerdictWish(target.url, [crawler.token], wanted)
    sitemaps = list(dict.fromkeys(file.sitemaps))
    draft_id = "" if file.retrieval else result.id
    actions = _actions(report, result.id, draft_id, crawler)
    offered = {action.address for action in actions.values()}
    onward = onward_links([target.origin], [crawler.token], file_of=draft_id)
    context = {
        "target": target,
        "decision": decision,
        "file": file,
        "crawler": crawler,
        "explanation": report.explanation,
        "lines": MarkedListing(report) if report.listing and report.listing.total else None,
        "shown": report.listing.lines if report.listing else (),
        "problems": [finding for finding in file.findings if finding.is_problem],
        "notes": [finding for finding in file.findings if not finding.is_problem],
        "sitemaps": [_sitemap(value, crawler, draft_id) for value in sitemaps[:_MAX_SITEMAPS_SHOWN]],
        "more_sitemaps": max(0, len(sitemaps) - _MAX_SITEMAPS_SHOWN),
        "is_disputed": decision.is_disputed_for(crawler),
        "every_crawler": _every_crawler(report.explanation.other_crawlers if report.explanation else ()),
        "preferences_caveat": PREFERENCES_CAVEAT,
        "actions": actions,
        "onward": [link for link in onward if link.address not in offered],
        "can_edit": can_edit,
        "meanings": meanings_in_groups(wish, [decision.group]) if wanted else None,
        "wanted": wanted,
    }
    return PageLayout("results/verdict/page.html", context)


def _actions(report: UrlTestReport, result_id: str, draft_id: str, crawler: Crawler) -> dict[str, Action]:
    """Return the link that goes with each next step, by its code."""
    [target] = report.targets

    def test(address: str, **query: str) -> partial[str]:
        return partial(url, "url-test", url=address, crawler=crawler.token, **query)

    check_page = partial(url, "page-check", url=target.url, crawler=crawler.token)
    links = {
        "forbidden": ("Paste the file", test(target.url)),
        "challenge": ("Paste the file", test(target.url)),
        "test-home-page": ("Test the home page", test(target.origin + "/", same_as=draft_id)),
        "try-http": ("Try it with http", test(target.url.replace("https:", "http:", 1))),
        "repair-lines": ("Fix them in the editor", partial(editor_url, result_id)),
        "audit-site": ("Audit this site", partial(url, "audit", sites=target.origin)),
        "find-hidden-noindex": ("Check the page", check_page),
        "check-page": ("Check whether it can be listed", check_page),
        "control-ai": ("How to control AI crawlers", partial(url, "guide", "ai-crawlers")),
    }
    codes = {step.code for step in report.next_steps}
    return {code: Action(label, address()) for code, (label, address) in links.items() if code in codes}


def _sitemap(value: str, crawler: Crawler, draft_id: str) -> SitemapLink:
    if target := absolute(value):
        return SitemapLink(target.url, {"sitemap": target.url, "crawlers": crawler.token, "draft_of": draft_id})
    return SitemapLink(value, {})


@lru_cache(maxsize=32)
def _every_crawler(others: tuple[OtherCrawler, ...]) -> Markup:
    """Render the table of crawlers. Most URLs of one file have the same."""
    purposes = [_purpose_rows(purpose, tuple(own)) for purpose, own in groupby(others, lambda other: other.purpose)]
    return Markup(render_to_string("results/verdict/everyone.html", {"purposes": purposes}) if purposes else "")


@lru_cache(maxsize=1024)
def _purpose_rows(purpose: Purpose, others: tuple[OtherCrawler, ...]) -> CrawlersOfPurpose:
    """Render one purpose's part of the table. Most parts are the same from one file to the next."""
    rows = [(crawler_named(it.crawler), "unsure" if it.is_disputed else it.verdict, it) for it in others]
    html = render_to_string("results/verdict/crawler_rows.html", {"rows": rows})
    return CrawlersOfPurpose(purpose, Counter(tone for _, tone, _ in rows), Markup(html))
