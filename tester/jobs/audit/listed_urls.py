"""The URLs that a site's sitemaps list, sorted by the robots.txt that governs them."""

from contextlib import suppress
from itertools import islice

from msgspec import Struct, field

from tester.engine.urls import BadUrl, normalise
from tester.jobs.audit.evidence import Sitemaps


class ListedUrls(Struct):
    by_origin: dict[str, dict[str, str]] = field(default_factory=dict)
    """Each origin's paths, with the first sitemap that lists each."""
    invalid: int = 0
    pictures: dict[str, dict[str, str]] = field(default_factory=dict)
    """The same for the pictures that the entries name."""

    @property
    def count(self) -> int:
        return sum(map(len, self.by_origin.values()))


def listed_urls(sitemaps: Sitemaps | None) -> ListedUrls:
    if sitemaps is None:
        return ListedUrls()
    listed, texts = ListedUrls(invalid=sitemaps.skipped), iter(sitemaps.urls)
    for file in sitemaps.files:
        for text in islice(texts, file.url_count):
            try:
                target = normalise(text)
            except BadUrl:
                target = None
            if target and target.origin:
                listed.by_origin.setdefault(target.origin, {}).setdefault(target.path, file.url)
            else:
                listed.invalid += 1
    for file_url, pictures in sitemaps.pictures.items():
        for text in pictures:
            with suppress(BadUrl):
                picture = normalise(text)
                listed.pictures.setdefault(picture.origin, {}).setdefault(picture.path, file_url)
    return listed
