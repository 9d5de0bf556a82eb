"""What a draft is measured against: the live file as it is today, or a file that its owner gave."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.compare.changes import find_changes
from tester.engine.compare.preview import Preview, build_preview
from tester.engine.errors import Refusal
from tester.engine.matching.robots import RobotsFile
from tester.engine.notices import Notice, notice
from tester.engine.phrases import duration, moment
from tester.fetching.source import Source
from tester.jobs.compare.run import SEARCH_SECONDS
from tester.jobs.context import Context
from tester.jobs.draft.evidence import Draft
from tester.jobs.draft.merging import NoMerge, merge
from tester.jobs.draft.request import Withheld, check_draft_size, fingerprint
from tester.jobs.files import parsed
from tester.jobs.sources import read_site, why_not_editable


class Merge(Struct, frozen=True):
    """The draft with the live file's changes in it."""

    data: bytes
    preview: Preview
    """From the draft to the merged file."""

    @property
    def action(self) -> str:
        """What its button sends, so that only the merge that was shown is made."""
        return f"merge {fingerprint(self.data)}"


class StartingPoint(Struct, frozen=True):
    served: Source | None
    newer: Source | None
    live_changes: Preview | None
    """From the served copy to the newer one."""
    news: list[Notice]
    """What the owner must hear about the live file before a download. The report's notices have them too."""
    merge: Merge | None = None
    why_no_merge: str = ""
    is_damaged: bool = False
    """The newer copy holds a plugin's damage to the draft, which is never merged in."""


def read_today(site: str, context: Context) -> Source:
    """Return the live file, and no cached copy. A first read does not use up the site's one new read in 30 seconds."""
    source = read_site(site, context)
    return read_site(site, context, again=True) if source.retrieval and source.retrieval.cached else source


def has_same_rules(one: bytes, other: bytes) -> bool:
    """Tell whether two files differ only in comments and spacing, as those that are stamped with a time do."""
    return one == other or _rule_lines(one) == _rule_lines(other)


def _rule_lines(data: bytes) -> list[bytes]:
    return [text for line in data.splitlines() if (text := line.partition(b"#")[0].strip())]


def is_private(start: bytes, *live_copies: Source | None) -> bool:
    """Tell whether a starting file may hold something that the site does not show to everyone."""
    return bool(start.strip()) and all(copy.data != start for copy in live_copies if copy)


def with_todays_file(draft: Draft, context: Context) -> Draft:
    """Read the live file again. Whatever it is now, the draft keeps every line that its owner wrote."""
    try:
        today = read_today(draft.site, context)
        check_draft_size(today.data)
    except Refusal as refusal:
        return replace(draft, why_unread=str(refusal))
    if reason := why_not_editable(today):
        return replace(draft, why_unread=reason)
    served, rebased = draft.served, replace(draft, start=today.data, served=today, newer=None)
    if served and served.data == today.data and not draft.newer:
        return replace(draft, served=today)
    is_untouched = draft.data == served.data if served else not draft.data.strip()
    # An owner who went back to the older copy has the warning, and the choice stays theirs.
    if draft.round and is_untouched and not draft.newer:
        is_news = served and not has_same_rules(served.data, today.data)
        return replace(rebased, data=today.data, round=replace(draft.round, took_todays_file=bool(is_news)))
    if served is None or has_same_rules(today.data, served.data) or has_same_rules(today.data, draft.data):
        return rebased
    return replace(rebased, served=served, newer=today)


def without_private_start(draft: Draft, had_warnings: bool) -> Draft:
    """Return the draft with nothing in it that comes from its starting file."""
    if live_copy := draft.latest_copy:
        return replace(draft, start=live_copy.data)
    return replace(draft, start=draft.data, own_paths=[], withheld=Withheld(had_warnings))


def starting_point(draft: Draft, budget: Budget) -> StartingPoint:
    point = StartingPoint(draft.served, draft.newer, None, list(_news(draft)))
    if not (draft.served and draft.newer):
        return point

    def preview(old: RobotsFile, new: RobotsFile) -> Preview:
        changes = find_changes(old, new, budget=budget.share(SEARCH_SECONDS))
        return build_preview(old, new, changes, draft.suite.paths, budget, known=draft.known)

    base, live = parsed(draft.served.data), parsed(draft.newer.data)
    point = replace(point, live_changes=preview(base, live), is_damaged=bool(draft.damage_in(draft.newer)))
    if draft.round is None or point.is_damaged:
        return point
    try:
        merged = merge(base, draft.robots, live, budget.share(SEARCH_SECONDS))
    except NoMerge as objection:
        return replace(point, why_no_merge=str(objection))
    return replace(point, merge=Merge(merged.data, preview(draft.robots, merged)))


def start_notices(draft: Draft) -> Iterator[Notice]:
    yield from _news(draft)
    if draft.withheld:
        yield notice("start-withheld-with-warnings" if draft.withheld.had_warnings else "start-withheld")
    copy = draft.latest_copy
    if draft.live or not (copy and copy.retrieval):
        return
    read_at = copy.retrieval.read_at
    if draft.round is None:
        yield notice("live-copy:saved-draft", when=moment(read_at))
        return
    yield notice("live-copy:draft", age=duration((draft.tested_at - read_at).total_seconds()), when=moment(read_at))


def _news(draft: Draft) -> Iterator[Notice]:
    if draft.newer:
        damage = draft.damage_in(draft.newer)
        yield notice("live-file-changed:damaged", damage=damage.sentence) if damage else notice("live-file-changed")
    if draft.why_unread:
        yield notice("live-file-unread", reason=draft.why_unread)
    if draft.round and draft.round.took_todays_file:
        yield notice("todays-file-taken")
