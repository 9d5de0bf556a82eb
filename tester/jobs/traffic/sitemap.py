"""The pages in the sitemap of the site that the user named. No suggestion may close them."""

from contextlib import suppress
from typing import TYPE_CHECKING

from tester.engine.syntax.parser import as_text
from tester.engine.urls import BadUrl, Target, absolute, is_same_site, normalise
from tester.fetching.source import Source
from tester.jobs.context import Context
from tester.jobs.files import parsed
from tester.jobs.pages import RobotsGuard
from tester.jobs.sitemaps import walk_sitemaps
from tester.lists.entries import MAX_LIST_BYTES

if TYPE_CHECKING:
    from tester.fetching.client import Exchange


def read_sitemap_paths(origin: str, file: Source, context: Context) -> tuple[list[str], str]:
    """Return the paths, and why they may not be all."""
    files = {origin: file}

    def fetch(target: Target) -> "Exchange":
        guard = RobotsGuard(context, files=files)
        return context.fetcher.sitemap(target, most_bytes=MAX_LIST_BYTES, may_request=guard.may_request)

    declared = [it.url for record in parsed(file.data).sitemaps if (it := absolute(as_text(record.value)))]
    walk = walk_sitemaps(declared or [f"{origin}/sitemap.xml"], fetch, context.progress, context.budget)
    targets = []
    for url in walk.urls.texts:
        with suppress(BadUrl):
            targets.append(normalise(url))
    own = {it for it in {target.origin for target in targets} if not it or is_same_site(it, origin)}
    paths = list(dict.fromkeys(target.path for target in targets if target.origin in own))
    if not paths:
        return [], "We found no sitemap of this site’s pages."
    return paths, "Part of the sitemap could not be read." if walk.urls.partial else ""
