"""The traffic as known URLs, by which the report and the editor weigh an edit alike."""

from tester.engine.compare.known_urls import Crawling, KnownUrls
from tester.lists.logs.totals import Totals


def known_urls(totals: Totals, sitemap_paths: list[str], sitemap_gap: str) -> KnownUrls:
    crawling = Crawling.of((bot.name, bot.url_requests, bot.url_bytes) for bot in totals.bots)
    return KnownUrls(
        sitemap=sitemap_paths,
        visits=totals.landings or None,
        crawling=crawling,
        other_requests=sum(bot.requests for bot in totals.bots) - crawling.requests,
        is_partial=bool(totals.visits_past_cap or (sitemap_paths and sitemap_gap)),
    )
