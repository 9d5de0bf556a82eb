"""What qualifies the answer of a comparison."""

from collections.abc import Iterator
from contextlib import suppress

from tester.engine.budget import Budget
from tester.engine.compare.changes import Changes
from tester.engine.compare.costs import cost_notices
from tester.engine.compare.first_match import first_match_difference
from tester.engine.crawlers.crawler import Crawler
from tester.engine.crawlers.names import KNOWN, name_crawlers, name_doubt
from tester.engine.crawlers.table import CRAWLERS
from tester.engine.errors import TooMuchWork
from tester.engine.matching.robots import RobotsFile
from tester.engine.notices import Notice, notice
from tester.engine.phrases import shortened
from tester.engine.readings import GOOGLE
from tester.jobs.compare.evidence import Comparison
from tester.jobs.compare.run import crawlers_by_name
from tester.jobs.sources import age_notices, file_notices
from tester.jobs.verdicts import failure_notices

FIRST_MATCH_SECONDS = 1.0

# Other crawlers of these readings may have joined the table after a comparison was stored.
_WITH_OWN_READINGS = ["bingbot", "YandexBot", "CCBot"]
# These two stand for the crawlers that have caveats of their own, where none is asked for by name.
_UNLIKE_GOOGLE = (KNOWN["yandexbot"], KNOWN["baiduspider"])


def comparison_notices(comparison: Comparison, old: RobotsFile, new: RobotsFile, budget: Budget) -> Iterator[Notice]:
    if not comparison.changes.complete:
        yield notice("search-incomplete")
    yield from cost_notices(old, new, crawlers_by_name(comparison.crawlers).values() or CRAWLERS)
    is_unchanged = old.data == new.data
    yield from file_notices(comparison.old, "The file" if is_unchanged else "The old file")
    yield from file_notices(comparison.new, "The file" if is_unchanged else "The new file")
    if old.unread_records != new.unread_records:
        yield notice("edit-past-limit")
    for crawler in crawlers_by_name(comparison.crawlers).values() or _UNLIKE_GOOGLE:
        yield from _about_crawler(comparison, old, new, crawler, budget)
    if comparison.crawlers:
        yield notice("some-crawlers-compared", crawlers=name_crawlers(comparison.crawlers))
    yield from age_notices((comparison.old, comparison.new), comparison.tested_at, comparison.asked_again)


def outdated_notices(given: Changes, today: Changes, asked: list[str]) -> Iterator[Notice]:
    """Name the crawlers with a reading of their own that today's search finds, and the stored one did not."""
    known = {name for change in given.changes for name in change.crawlers}
    found = dict.fromkeys(name for change in today.changes for name in change.crawlers if name not in known)
    crawlers = crawlers_by_name(asked or _WITH_OWN_READINGS)
    if missed := [name for name in found if name in crawlers and crawlers[name].reading_used is not GOOGLE]:
        yield notice("changes-differ-today", crawlers=name_crawlers(missed))


def _about_crawler(
    comparison: Comparison, old: RobotsFile, new: RobotsFile, crawler: Crawler, budget: Budget
) -> Iterator[Notice]:
    before, after = ([*failure_notices(crawler, side)] for side in (comparison.old, comparison.new))
    yield from (it for it in after if it.code not in {known.code for known in before})
    doubts = [name_doubt(crawler, robots.read_by(crawler).choose(crawler)[0]) for robots in (old, new)]
    if doubts[0] and doubts[1]:
        yield doubts[0]
    # Most new Allow lines count for nothing by first match, so beside other changes that is said only when asked for.
    if crawler.may_take_first_match and (comparison.crawlers or comparison.changes.is_empty):
        with suppress(TooMuchWork):
            if found := first_match_difference(old, new, crawler, budget.share(FIRST_MATCH_SECONDS)):
                effect = "changes the verdict of" if found.changes else "makes no difference to"
                yield notice("first-match-changes", crawler=crawler.token, effect=effect, path=shortened(found.path))
