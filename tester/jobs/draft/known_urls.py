"""Fetches the known URLs of the result that a draft came from, and weighs the draft against them."""

import zlib
from collections.abc import Iterator
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.compare.changes import Changes
from tester.engine.compare.known_urls import KnownUrls
from tester.engine.compare.weighing import weigh_edit
from tester.engine.crawlers.names import MAJOR_SEARCH
from tester.engine.errors import Refusal, TooMuchWork
from tester.engine.matching.patterns import Verdict
from tester.engine.notices import Notice, notice
from tester.engine.phrases import listed
from tester.jobs.context import Context
from tester.jobs.draft.evidence import Draft
from tester.jobs.draft.request import DraftRequest, Unweighed, Weighed, fingerprint, mark_of
from tester.jobs.files import parsed
from tester.jobs.job import Saved

_WEIGHING_SECONDS = 8.0
_GONE = 404


def known_urls_of(saved: Saved, site: str) -> KnownUrls:
    return saved.job.known_urls(saved.evidence, site) if saved.job.known_urls else KnownUrls()


def packed_known_urls(saved: Saved, site: str) -> bytes:
    """Pick nothing if there are none. They are packed, so that a large site's still fit an excerpt that is cached."""
    if (known := known_urls_of(saved, site)).is_empty:
        return b""
    known = replace(known, came_from=known.came_from or saved.job.kind)
    return zlib.compress(msgspec.msgpack.encode(known), 3)


# While the file is being typed, every round has the same URLs.
@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> KnownUrls:
    return msgspec.msgpack.decode(zlib.decompress(packed), type=KnownUrls)


def with_known_urls(draft: Draft, request: DraftRequest, context: Context) -> Draft:
    """If their result has been deleted, the work goes on, and the draft says that it is not weighed."""
    if not request.known_from:
        return replace(draft, weighed=request.weighed, known_mark=request.known_mark)
    try:
        packed = context.excerpt(request.known_from, packed_known_urls, draft.site)
    except Refusal as refusal:
        if refusal.status != _GONE:
            raise
        return replace(draft, weighed=Weighed(why_not=Unweighed.GONE))
    if not packed:
        return draft
    known, mark = _unpacked(packed), request.known_mark or mark_of(request.known_from)
    return replace(draft, known=known, known_mark=mark, came_from=known.came_from)


def with_weighing(draft: Draft, budget: Budget) -> Draft:
    """Without the URLs, a weighing that was saved holds only while the edit stays as it was."""
    if draft.known is None:
        is_outdated = draft.weighed and draft.weighed.weighing and draft.weighed.edit != _fingerprint_of_edit(draft)
        return replace(draft, weighed=Weighed(why_not=Unweighed.LEFT_BEHIND)) if is_outdated else draft
    if draft.start == draft.data:
        return draft
    try:
        weighing = weigh_edit(parsed(draft.start), parsed(draft.data), draft.known, budget.share(_WEIGHING_SECONDS))
    except TooMuchWork:
        return replace(draft, weighed=Weighed(why_not=Unweighed.TOO_LARGE))
    paths, lost = set(draft.suite.test_paths), {loss.kind for loss in weighing.losses}
    tested = {kind: sorted(paths.intersection(draft.known.by_kind[kind])) for kind in lost}
    return replace(draft, weighed=Weighed(weighing, _fingerprint_of_edit(draft), tested=tested))


def with_shareable_weighing(draft: Draft) -> Draft:
    """Call it last before saving, since leaving the starting file out changes the edit's fingerprint."""
    # Weighed against itself, a draft that is saved without its starting file would seem to close nothing.
    if draft.known and (draft.withheld or not draft.known.is_public):
        draft = replace(draft, known=None)
    if not (draft.weighed and draft.weighing):
        return draft
    weighing = draft.weighing.without_visited_urls()
    return replace(draft, weighed=replace(draft.weighed, weighing=weighing, edit=_fingerprint_of_edit(draft)))


def _fingerprint_of_edit(draft: Draft) -> str:
    return fingerprint(draft.site.encode()) + fingerprint(draft.start) + fingerprint(draft.data)


def known_url_notices(draft: Draft, changes: Changes | None) -> Iterator[Notice]:
    if draft.round and draft.known:
        yield notice("known-urls", urls=listed(draft.known.phrases, 5))
    if draft.weighed and draft.weighed.why_not:
        yield notice(f"not-weighed:{draft.weighed.why_not}")
    if draft.weighing and draft.weighing.is_partial and (changes is None or _closes_to_search(changes)):
        yield notice("weighed-in-part")


def _closes_to_search(changes: Changes) -> bool:
    major = {crawler.token for crawler in MAJOR_SEARCH}
    return any(it.after is Verdict.BLOCKED and major.intersection(it.crawlers) for it in changes.changes)
