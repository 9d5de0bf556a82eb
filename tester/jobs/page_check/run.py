"""Requests a page, to see whether a search engine could index it."""

from datetime import UTC, datetime

from tester.engine.crawlers.names import find_crawler
from tester.engine.errors import Refusal
from tester.engine.pages.indexability import check_page, judge_page
from tester.engine.urls import has_scheme, normalise
from tester.jobs.context import Context
from tester.jobs.page_check.evidence import PageCheck
from tester.jobs.page_check.request import PageCheckRequest
from tester.jobs.pages import RobotsGuard, check_resources, read_page
from tester.jobs.visits import challenge_of, visit_of


def run(request: PageCheckRequest, context: Context) -> PageCheck:
    target, crawler, now = normalise(request.url), find_crawler(request.crawler), datetime.now(UTC)
    if not target.origin:
        raise Refusal("This check requests the page, so it needs the full URL, such as https://example.com/page.")
    guard = RobotsGuard(context, again=request.again)
    page = read_page(target, guard, context)
    visit = visit_of(page, guard, crawler, now, context.budget)
    route_files = dict(guard.files)
    # The files of a blocked page count too, since they are the next obstacle once it is allowed.
    is_rendered = visit.signals is not None and not visit.signals.refresh
    document = page.document if is_rendered else None
    return PageCheck(
        url=target.url,
        crawler=crawler.token,
        verdict=judge_page(visit),
        findings=check_page(visit, crawler),
        visit=visit,
        files=route_files,
        problem=page.problem,
        fault=page.exchange.fault,
        challenge=challenge_of(page, guard),
        tested_at=now,
        resources=check_resources(document, [crawler], guard, context, route_files) if document else None,
        assumed_https=not has_scheme(request.url),
        asked_again=request.again,
    )
