"""The URLs of a tested list, for weighing edits against."""

from tester.engine.compare.known_urls import KnownUrls
from tester.jobs.url_test.evidence import UrlTest


def known_urls(test: UrlTest, origin: str) -> KnownUrls:
    """Return none for a single URL, or for tests, which say themselves what each URL should get."""
    if len(test.targets) < 2 or test.expectations:
        return KnownUrls()
    paths = [target.path for target in test.targets if not origin or target.origin in ("", origin)]
    if test.sitemap:
        return KnownUrls(sitemap=paths, is_partial=test.partial, is_public=True)
    return KnownUrls(listed=paths, is_partial=test.partial)
