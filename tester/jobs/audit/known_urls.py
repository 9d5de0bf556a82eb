"""The URLs that an audit came to know, for weighing edits against."""

from tester.engine.compare.known_urls import KnownUrls
from tester.engine.traps.in_query import page_behind
from tester.engine.urls import normalise
from tester.jobs.audit.evidence import Audit, Site
from tester.jobs.audit.listed_urls import ListedUrls, listed_urls
from tester.jobs.audit.sitemap_problems import has_none


def known_urls(audit: Audit, origin: str) -> KnownUrls:
    site = audit.sites[0]
    return known_urls_of(site, listed_urls(site.sitemaps), origin) if audit.is_full else KnownUrls()


def known_urls_of(site: Site, listed: ListedUrls, origin: str) -> KnownUrls:
    """Return those that the file of `origin` governs."""

    def paths(urls: list[str]) -> list[str]:
        return [target.path for target in map(normalise, urls) if target.origin == origin]

    home, sitemaps = site.home, site.sitemaps
    check = home.resources if home else None
    lacks_sitemaps = sitemaps and not has_none(sitemaps) and not all(file.is_read for file in sitemaps.files)
    return KnownUrls(
        sitemap=list(listed.by_origin.get(origin, ())),
        resources=paths([*check.needed, *(it.url for it in check.blocked)]) if check else [],
        # To block a link such as ?add-to-cart=7 loses no page.
        links=list(map(page_behind, paths(home.links))) if home else [],
        is_partial=bool(lacks_sitemaps or (home and not home.outline)),
        is_public=True,
        pictures=list(listed.pictures.get(origin, ())),
    )
