"""Which crawlers can be shown to have ignored a rule. Any doubt counts in the crawler's favour."""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta

from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import Claim, Crawler, Purpose
from tester.engine.crawlers.names import crawler_named
from tester.engine.crawlers.published import delay_of
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.verdict import Decision, Judge
from tester.jobs.traffic.evidence import IgnoredRules, WeighedTraffic, is_worth_telling
from tester.jobs.traffic.serving import Answers
from tester.lists.logs.agents import UNNAMED
from tester.lists.logs.totals import BotTotals

# The owner names a day and no time zone. This long after it starts in UTC, it has ended everywhere.
_END_OF_DAY_ANYWHERE = timedelta(hours=36)
_MAX_PATHS = 10


def bound_from(token: str, live_since: date) -> datetime:
    """Return the time from which a crawler must have known the file."""
    return datetime.combine(live_since, time(), UTC) + _END_OF_DAY_ANYWHERE + delay_of(token)


def can_be_refused(name: str) -> bool:
    """To refuse search, ads, link previews or fetches for a person at the server would cost visitors."""
    purposes = (Purpose.AI_TRAINING, Purpose.SEO, Purpose.AI_SEARCH, Purpose.OTHER)
    return name != UNNAMED and crawler_named(name).purpose in purposes


def ignored_rules(
    robots: RobotsFile, bots: Sequence[BotTotals], live_since: date, budget: Budget
) -> Iterator[IgnoredRules]:
    if Answers.given_to(bots).are_mostly_failures:
        return
    for bot in bots:
        if not bot.confirmed or operator_missed_file(bot.name, bots):
            continue
        crawler, paths = crawler_named(bot.name), sorted(bot.confirmed, key=lambda path: -bot.confirmed[path])
        decisions = zip(paths, Judge(robots, crawler).decide_all(paths, budget), strict=True)
        if lines := {path: it.line for path, it in decisions if it.line and _is_surely_blocked(crawler, it)}:
            requests = sum(map(bot.confirmed.__getitem__, lines))
            after = bound_from(bot.name, live_since)
            yield IgnoredRules(bot.name, requests, sorted(set(lines.values())), list(lines)[:_MAX_PATHS], after)


def unstopped_requests(weighed: WeighedTraffic) -> dict[str, int]:
    """Return the names under which many blocked URLs were still asked for, with the fewest such requests there can be.

    Their addresses were not checked, so this shows that a block is not working, but not whose fault that is.
    """
    if not weighed.live_since:
        return {}
    bots, unstopped = weighed.totals.bots, {}
    total = sum(bot.requests for bot in bots)
    for bot in bots:
        last_day_of_grace = bound_from(bot.name, weighed.live_since).date().isoformat()
        later = sum(requests for day, requests in bot.by_day.items() if day > last_day_of_grace)
        fewest = weighed.disallowed.get(bot.name, 0) - (bot.requests - later)
        was_to_stop = crawler_named(bot.name).obeys is Claim.YES or can_be_refused(bot.name)
        if was_to_stop and bot.name not in weighed.checked_crawlers and is_worth_telling(fewest, total):
            unstopped[bot.name] = fewest
    return unstopped


def operator_missed_file(name: str, bots: Sequence[BotTotals]) -> bool:
    """One crawler often fetches the file for all of its operator's, and one failure may have left them no rules."""
    operator = crawler_named(name).operator
    return Answers.given_to(bot for bot in bots if crawler_named(bot.name).operator == operator).failures > 0


def _is_surely_blocked(crawler: Crawler, decision: Decision) -> bool:
    is_doubted = decision.is_doubtful_for(crawler) or decision.uncertain or decision.first_match_line
    return decision.verdict is Verdict.BLOCKED and not (is_doubted or crawler.doubt_about(decision.group))
