"""The effects of an edit that its author most needs to hear about."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import islice

from tester.engine.budget import Budget
from tester.engine.compare.changes import Changes
from tester.engine.compare.diff import ChangedLines, changed_lines
from tester.engine.compare.phrases import STRICTER, crawlers_phrase
from tester.engine.compare.slips import MOST_OF_A_KIND, misplaced_rules, short_prefixes, snippet_for_file, split_groups
from tester.engine.crawlers.crawler import ANY, ANY_OTHER, Crawler, Purpose
from tester.engine.crawlers.names import crawlers_for
from tester.engine.errors import TooMuchWork
from tester.engine.findings import ERROR, WARNING, Finding, make_finding
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.ruleset import RuleSet
from tester.engine.matching.witnesses import EVERY_PATH, StarRuleGaps, whole_site_block
from tester.engine.phrases import counted, listed

_LOSSES = {
    "loses-site": "the whole site",
    "loses-home-page-and-most": "the home page, and every other URL that no Allow line names,",
    "loses-most": "every URL that no Allow line names",
    "loses-home-page": "the home page",
}


def find_dangers(
    old: RobotsFile,
    new: RobotsFile,
    crawlers: Mapping[str, Crawler],
    changes: Changes,
    own_paths: Sequence[str],
    budget: Budget,
    changed: ChangedLines | None = None,
) -> list[Finding]:
    """Return the dangers, the gravest first. `changed` saves working out the diff again."""
    dangers = list(_lost_pages(old, new, crawlers, changes, budget))
    changed = changed or changed_lines(old, new)
    try:
        if not changes.is_empty or changes.line_changes:
            dangers += snippet_for_file(old, new)
            dangers += islice(split_groups(old, new, changed, budget), MOST_OF_A_KIND)
        dangers += _left_star(old, new, crawlers, budget)
        dangers += short_prefixes(old, new, changes, own_paths, budget)
        dangers += islice(misplaced_rules(old, new, changed, budget), MOST_OF_A_KIND)
    except TooMuchWork:
        message = "The edit is too large for us to look for every slip in it."
        dangers.append(make_finding("check-incomplete:edit", WARNING, [], message))
    return [*dangers, *_past_limit(old, new)]


def _lost_pages(
    old: RobotsFile, new: RobotsFile, crawlers: Mapping[str, Crawler], changes: Changes, budget: Budget
) -> Iterator[Finding]:
    if changes.is_empty:
        return
    asked = {crawler.token for crawler in crawlers.values()}
    engines = [crawler for crawler in crawlers_for(Purpose.SEARCH) if crawler.token in asked]
    loss = cache(partial(_loss, budget=budget))
    losses = {it: loss(old.read_by(it).rules_for(it), new.read_by(it).rules_for(it)) for it in engines}
    # It is no danger that a literal reader comes to agree with Google, so the loss must be one from there too.
    literal_losses = {
        it: loss(old.strict.rules_for(it), new.strict.rules_for(it))
        for it in engines
        if not (losses[it] or it.reading) and loss(new.google.rules_for(it), new.strict.rules_for(it))
    }
    for code, losers in _by_loss(losses):
        # The home page is the example only where every one of them had it before.
        had_home = all(old.read_by(it).rules_for(it).decide("/").verdict is Verdict.ALLOWED for it in losers)
        path = EVERY_PATH if code == "loses-most" else "/"
        lines = sorted({new.read_by(it).rules_for(it).decide(path).line for it in losers})
        example = "/" if had_home and path == "/" else None
        yield make_finding(code, ERROR, lines, f"{_loss_phrase(code, losers)}.", example)
    for code, losers in _by_loss(literal_losses):
        message = f"{_loss_phrase(code, losers)}, if they read {STRICTER} (we cannot tell)."
        yield make_finding(code, ERROR, [], message)


def _loss(before: RuleSet, after: RuleSet, budget: Budget) -> str | None:
    with suppress(TooMuchWork):
        if whole_site_block(after, budget) and not whole_site_block(before, budget):
            return "loses-site"
    loses_home, loses_most = (
        after.decide(path).verdict is Verdict.BLOCKED and before.decide(path).verdict is Verdict.ALLOWED
        for path in ("/", EVERY_PATH)
    )
    if loses_most:
        return "loses-home-page-and-most" if loses_home else "loses-most"
    return "loses-home-page" if loses_home else None


def _by_loss(losses: Mapping[Crawler, str | None]) -> Iterator[tuple[str, list[Crawler]]]:
    for code in _LOSSES:
        if losers := [crawler for crawler, loss in losses.items() if loss == code]:
            yield code, losers


def _loss_phrase(code: str, losers: list[Crawler]) -> str:
    return f"The edit blocks {_LOSSES[code]} for {crawlers_phrase([crawler.token for crawler in losers])}"


def _left_star(old: RobotsFile, new: RobotsFile, crawlers: Mapping[str, Crawler], budget: Budget) -> Iterator[Finding]:
    """Warn of crawlers that leave the * group and so gain a URL.

    A new group that repeats the * rules, or blocks everything, is no danger. Nor is one that says in so many words
    that a crawler may enter a closed site.
    """
    moved = [name for name, it in crawlers.items() if _follows_star(old, it) and not _follows_star(new, it)]
    if not moved:
        return
    star = new.google.rules_for(ANY_OTHER)
    gaps, is_closed = StarRuleGaps(star, budget), whole_site_block(star, budget)

    def gains_unsaid(own: RuleSet) -> bool:
        return not (is_closed and own.decide(EVERY_PATH).line) and bool(gaps.example_for(own))

    views = {name: new.read_by(crawlers[name]) for name in moved}
    left = [name for name in moved if gains_unsaid(views[name].rules_for(crawlers[name]))]
    if left:
        message = f"A new group takes {listed(left, 3)} out of the * rules, which opens URLs that * blocks."
        lines = sorted({line for name in left for line in views[name].agent_lines(crawlers[name])})
        yield make_finding("leaves-star", ERROR, lines, message)


def _follows_star(robots: RobotsFile, crawler: Crawler) -> bool:
    return robots.read_by(crawler).choose(crawler)[0] == ANY


def pushed_past_limit(old: RobotsFile, new: RobotsFile) -> int:
    """Count the lines that the edit moves to where Google stops reading."""
    return len(set(new.unread_records) - set(old.unread_records))


def _past_limit(old: RobotsFile, new: RobotsFile) -> Iterator[Finding]:
    if count := pushed_past_limit(old, new):
        message = f"The edit puts {counted(count, 'line')} past 500 KiB, where Google stops reading."
        yield make_finding("past-size-limit", ERROR, [], message)
    elif new.parsed.is_cut and not old.parsed.is_cut:
        message = "The edit takes the file past 500 KiB. Yandex is reported to ignore all of so large a file."
        yield make_finding("past-size-limit", ERROR, [], message)
