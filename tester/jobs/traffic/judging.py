"""The deciding rule of each URL in the traffic, worked out once for each distinct set of rules."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import chain

from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import Crawler
from tester.engine.crawlers.names import MAJOR_SEARCH, crawler_named
from tester.engine.matching.patterns import Rule, Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.ruleset import RuleSet
from tester.engine.matching.verdict import Winners
from tester.engine.syntax.parser import as_text, content_of
from tester.engine.tracking import count_pages
from tester.jobs.traffic.evidence import BlockedPages, RuleTraffic, VisitedPage
from tester.lists.logs.totals import Traffic

MAX_PAGES_LISTED = 50

_Asked = tuple[Crawler, Mapping[str, int]]


class JudgedTraffic:
    def __init__(self, robots: RobotsFile, traffic: Traffic, budget: Budget) -> None:
        self._robots, self._traffic = robots, traffic
        self._landings = traffic.totals.landings
        asked: list[_Asked] = [(crawler, self._landings) for crawler in MAJOR_SEARCH]
        for bot in traffic.totals.bots:
            crawler = crawler_named(bot.name)
            asked += [(crawler, bot.url_requests), (crawler, traffic.private.get(bot.name, {}))]
        self._deciding = _deciding_rules(robots, asked, budget)

    def blocked(self, name: str, paths: Iterable[str]) -> set[str]:
        deciding = self._deciding[crawler_named(name).token]
        return {path for path in paths if (rule := deciding.get(path)) and rule.verdict is Verdict.BLOCKED}

    def totals(self) -> tuple[dict[str, int], list[RuleTraffic]]:
        """Return each bot's disallowed requests, and each rule's traffic."""
        disallowed, requests = Counter[str](), Counter[int]()
        for bot in self._traffic.totals.bots:
            deciding = self._deciding[crawler_named(bot.name).token]
            for path, count in chain(bot.url_requests.items(), self._traffic.private.get(bot.name, {}).items()):
                if rule := deciding.get(path):
                    requests[rule.line] += count
                    if rule.verdict is Verdict.BLOCKED:
                        disallowed[bot.name] += count
        visits = Counter[int]()
        searchers = [self._deciding[crawler.token] for crawler in MAJOR_SEARCH]
        for path, count in self._landings.items():
            for line in {deciding[path].line for deciding in searchers if path in deciding}:
                visits[line] += count
        agents: dict[int, list[str]] = {}
        for group in self._robots.google.groups:
            names = [as_text(agent.value) for agent in group.agents]
            agents |= {record.line: names for record in group.rule_records if record.value}
        rules = [
            RuleTraffic(line, self._text_of(line), agents.get(line, []), requests[line], visits[line])
            for line in sorted({*agents, *requests, *visits})
        ]
        return dict(disallowed), rules

    def blocked_pages(self, keep: Callable[[str, set[str]], set[str]] = lambda _, paths: paths) -> list[BlockedPages]:
        """Return the blocked pages with visits, by line. Each stands once, under Googlebot's line if it has one.

        `keep` takes a crawler's name and the pages that are blocked for it, and returns those that count.
        """
        visited = [path for path, visits in self._landings.items() if visits]
        pages: dict[int, dict[str, int]] = defaultdict(dict)
        crawlers: dict[int, list[str]] = defaultdict(list)
        line_of: dict[str, int] = {}
        for name in (crawler.token for crawler in MAJOR_SEARCH):
            for path in keep(name, self.blocked(name, visited)):
                line = self._deciding[name][path].line
                if line_of.setdefault(path, line) == line:
                    pages[line][path] = self._landings[path]
                    if name not in crawlers[line]:
                        crawlers[line].append(name)
        found = [
            BlockedPages(
                line, self._text_of(line), crawlers[line], sum(it.values()), count_pages(it), _most_visited(it)
            )
            for line, it in pages.items()
        ]
        return sorted(found, key=lambda it: (-it.visits, it.line))

    def _text_of(self, line: int) -> str:
        return as_text(content_of(self._robots.parsed.lines[line - 1]))


def _most_visited(visits: Mapping[str, int]) -> list[VisitedPage]:
    ranked = sorted(visits.items(), key=lambda page: (-page[1], page[0]))
    return [VisitedPage(*page) for page in ranked[:MAX_PAGES_LISTED]]


def _deciding_rules(robots: RobotsFile, asked: Iterable[_Asked], budget: Budget) -> dict[str, dict[str, Rule]]:
    """Return for each crawler's name the rule of each path that one decides. Crawlers that fare alike share a dict."""
    sharing: dict[RuleSet, list[_Asked]] = defaultdict(list)
    for crawler, paths in asked:
        sharing[robots.read_by(crawler).rules_for(crawler)].append((crawler, paths))
    deciding: dict[str, dict[str, Rule]] = {}
    for rules, askers in sharing.items():
        merged: dict[str, int] = {}
        for _, paths in askers if rules.rules else ():
            merged.update(paths)
        distinct = list(merged)
        winners = Winners(distinct, budget)
        columns = {it: winners.under(rules, it) for it in {crawler.reading_used for crawler, _ in askers}}
        by_column = {
            key: {path: rule for path, rule in zip(distinct, column, strict=True) if rule.line}
            for key, column in {id(column): column for column in columns.values()}.items()
        }
        deciding |= {crawler.token: by_column[id(columns[crawler.reading_used])] for crawler, _ in askers}
    return deciding
