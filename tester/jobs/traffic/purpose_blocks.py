"""What shutting out the AI or the SEO crawlers would save, where they make much of the crawling."""

from collections.abc import Iterator
from contextlib import suppress

from tester.engine.budget import Budget
from tester.engine.compare.known_urls import KnownUrls
from tester.engine.compare.weighing import weigh_edit
from tester.engine.crawlers.crawler import Claim, Purpose
from tester.engine.crawlers.names import crawler_named
from tester.engine.editing.proposal import NoEdit
from tester.engine.editing.purposes import CrawlerAccess, Treatment
from tester.engine.editing.switch import Switch
from tester.engine.editing.switches import block_purpose
from tester.engine.errors import TooMuchWork
from tester.engine.matching.robots import RobotsFile
from tester.jobs.traffic.evidence import PurposeBlock, is_worth_telling

_PURPOSES = (Purpose.AI_TRAINING, Purpose.SEO, Purpose.AI_SEARCH)
_SECONDS_EACH = 8.0


def purpose_blocks(
    robots: RobotsFile, without_traps: RobotsFile | None, known: KnownUrls, budget: Budget
) -> Iterator[PurposeBlock]:
    """`without_traps` is the file with the suggested trap rules, which save some of the same requests."""
    requests = {it.crawler: sum(it.requests) for it in known.crawling.fetches}
    for purpose in _PURPOSES:
        switch = Switch("block", purpose)
        crawlers = {crawler for crawler in switch.crawlers if crawler.obeys is Claim.YES}
        busy = [name for name in requests if crawler_named(name) in crawlers]
        if not is_worth_telling(sum(map(requests.__getitem__, busy)), known.requests):
            continue
        with suppress(NoEdit, TooMuchWork):
            share = budget.share(_SECONDS_EACH)
            proposal, access = block_purpose(robots, switch, share), CrawlerAccess(robots, share)
            weighing = weigh_edit(robots, robots.with_data(proposal.data), known, share)
            if is_worth_telling(weighing.requests_saved, known.requests) and not weighing.losses:
                yield PurposeBlock(
                    purpose=purpose,
                    key=proposal.key,
                    crawlers=[name for name in busy if access.state(crawler_named(name)) is not Treatment.BLOCKED],
                    weighing=weighing,
                    costs=[caveat.message for caveat in proposal.caveats if caveat.code == "block-cost"],
                    requests_beyond_traps=_saving(without_traps, switch, known, share) if without_traps else None,
                )


def _saving(robots: RobotsFile, switch: Switch, known: KnownUrls, budget: Budget) -> int:
    blocked = robots.with_data(block_purpose(robots, switch, budget).data)
    return weigh_edit(robots, blocked, known, budget).requests_saved
