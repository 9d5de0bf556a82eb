"""What a site gives up when an edit shuts crawlers out, beyond what their purpose suggests."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from tester.engine.crawlers.crawler import Crawler
from tester.engine.crawlers.names import GOOGLEBOT, name_crawlers
from tester.engine.crawlers.table import CRAWLERS
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.witnesses import blocks_in_general
from tester.engine.notices import Notice, notice


def cost_notices(old: RobotsFile, new: RobotsFile, crawlers: Collection[Crawler] = CRAWLERS) -> Iterator[Notice]:
    def is_shut_out(crawler: Crawler) -> bool:
        return crawler in crawlers and _is_shut(new, crawler) and not _is_shut(old, crawler)

    # Beside the loss of Google Search, which has a warning of its own, these would be noise.
    if is_shut_out(GOOGLEBOT):
        return
    by_cost = defaultdict(list)
    for crawler in CRAWLERS:
        if crawler.cost and is_shut_out(crawler):
            by_cost[crawler.cost].append(crawler.token)
    for cost, tokens in by_cost.items():
        yield notice("block-cost", crawlers=name_crawlers(tokens, len(tokens)), cost=cost)


def _is_shut(robots: RobotsFile, crawler: Crawler) -> bool:
    return blocks_in_general(robots.read_by(crawler).rules_for(crawler))
