"""What is wrong, as far as the traffic shows it."""

from collections.abc import Iterator

from tester.engine.compare.known_urls import Kind
from tester.engine.crawlers.crawler import Claim, Purpose
from tester.engine.crawlers.names import GOOGLEBOT, MAJOR_SEARCH, crawler_named
from tester.engine.editing.purposes import purpose_noun
from tester.engine.findings import ERROR, NOTE, WARNING, Finding, make_finding
from tester.engine.phrases import counted, listed, moment, percent, quoted, shortened
from tester.engine.traps.find import Trap, WithheldTrap
from tester.fetching.source import Fault
from tester.jobs.traffic.evidence import (
    BlockedPages,
    IgnoredRules,
    PurposeBlock,
    Replay,
    WeighedTraffic,
    is_worth_telling,
)
from tester.jobs.traffic.obedience import can_be_refused
from tester.jobs.traffic.serving import Answers

# A login page that is blocked on purpose still gets the odd visit, so a small loss is only a warning.
_GRAVE_VISITS = 10
_GRAVE_SHARE = 0.01
_MOST_BOTS_NAMED = 8
_WHY_BLOCK = {
    Purpose.AI_TRAINING: "They collect pages to train AI models, and blocking them does not affect search.",
    Purpose.SEO: "They map your site for marketing tools, and blocking them does not affect search.",
    Purpose.AI_SEARCH: "They find pages for AI assistants to link to, so leave them open if you want those visitors.",
}


def findings_of(weighed: WeighedTraffic) -> list[Finding]:
    found = [
        *(_closed_by_draft(weighed.replay) if weighed.replay else ()),
        *(_blocked(pages, weighed) for pages in weighed.blocked),
        *_not_served(weighed),
        *map(_ignored, weighed.ignored),
        *_traps(weighed),
        *(_withheld(trap, weighed) for trap in weighed.withheld_traps),
        *map(_busy, weighed.purpose_blocks),
        *_may_not_obey(weighed),
    ]
    return sorted(found, key=lambda finding: finding.severity.order)


def _loss(pages: BlockedPages) -> str:
    return (
        f"{quoted(pages.rule)} keeps {listed(pages.crawlers)} from {counted(pages.count, 'page')} "
        f"that had {counted(pages.visits, 'visit')} from search."
    )


def _blocked(pages: BlockedPages, weighed: WeighedTraffic) -> Finding:
    is_large = pages.visits >= max(_GRAVE_VISITS, _GRAVE_SHARE * sum(weighed.totals.landings.values()))
    severity, message = ERROR if is_large and GOOGLEBOT.token in pages.crawlers else WARNING, _loss(pages)
    if weighed.replay:
        left = next((it for it in weighed.replay.still_blocked if it.line == pages.line), None)
        severity = severity if left else NOTE
        message = f"In the current file, {message} The draft {_outcome(pages, left)}."
    return make_finding(
        "visited-page-blocked",
        severity,
        [pages.line],
        message,
        pages.pages[0].path,
        urls=[page.path for page in pages.pages],
        pages=counted(pages.count, "page"),
    )


def _outcome(pages: BlockedPages, left: BlockedPages | None) -> str:
    if left is None:
        return "fixes this"
    if left.visits == pages.visits:
        return "leaves this as it is"
    return f"opens {pages.count - left.count:,} of them" if left.count < pages.count else "opens some of their URLs"


def _closed_by_draft(replay: Replay) -> Iterator[Finding]:
    for pages in replay.closed:
        paths = [page.path for page in pages.pages]
        message = f"In the draft, {_loss(pages)}"
        yield make_finding("closes-known-urls:visited", ERROR, [pages.line], message, paths[0], urls=paths)
    yield from (it.danger for it in replay.weighing.losses if not (it.is_major and it.kind is Kind.VISITED))


def _not_served(weighed: WeighedTraffic) -> Iterator[Finding]:
    bots, has_file = weighed.totals.bots, bool(weighed.file and weighed.file.data.strip())
    audiences = {"crawlers": bots} | {it.token: [bot for bot in bots if bot.name == it.token] for it in MAJOR_SEARCH}
    for whom, asking in audiences.items():
        answers = Answers.given_to(asking)
        faults = answers.failures - (0 if has_file else answers.count(Fault.NOT_FOUND))
        if 2 * faults > answers.final:
            message = f"In these logs, /robots.txt gave {whom} {answers.in_words}."
            if 2 * answers.count(Fault.SERVER_ERROR, Fault.RATE_LIMITED) > faults:
                yield make_finding("robots-txt-not-served", ERROR, [], message)
            else:
                yield make_finding("robots-txt-not-served:absent", WARNING, [], message)
            return


def _ignored(ignored: IgnoredRules) -> Finding:
    operator = crawler_named(ignored.crawler).operator
    message = (
        f"It made {counted(ignored.requests, 'such request')} from addresses that {operator} publishes, "
        f"all after {moment(ignored.after)}, by when it should have known the file."
    )
    return make_finding(
        "rule-ignored",
        WARNING,
        ignored.lines,
        message,
        ignored.paths[0],
        urls=ignored.paths,
        crawler=ignored.crawler,
        operator=operator,
    )


def _traps(weighed: WeighedTraffic) -> Iterator[Finding]:
    for place, trap in enumerate(weighed.suggestions):
        message = f"Crawlers fetch URLs such as {shortened(trap.example, 120)}. Blocking them {trap.weighing.phrase}."
        share = percent(trap.requests, trap.weighing.requests)
        if trap.joint:
            share = f"a further {percent(trap.joint.requests_added, trap.weighing.requests)}"
        if place:
            message += f" {_overlap(trap)}"
        yield make_finding("crawl-trap", NOTE, [], message, trap.example, trap=trap.title, share=share, why=trap.why)


def _overlap(trap: Trap) -> str:
    if not (joint := trap.joint):
        return "That is for these rules alone. Some of the URLs may be in the traps above, so do not add the shares up."
    total = trap.weighing.requests
    together = percent(joint.weighing.requests_saved, total)
    if joint.requests_added == trap.requests:
        return f"With the rules above, the saving is {together}."
    return (
        f"That is for these rules alone. The rules above close some of the same URLs, so after them these add "
        f"{percent(joint.requests_added, total)}, which makes {together} in all."
    )


def _busy(block: PurposeBlock) -> Finding:
    noun, weighing, beyond = purpose_noun(block.purpose), block.weighing, block.requests_beyond_traps
    sentences = [f"The saving comes from {listed(block.crawlers)}. By itself, the block {weighing.phrase}."]
    if beyond is not None and beyond < weighing.requests_saved:
        added = percent(beyond, weighing.requests)
        sentences.append(f"The trap rules save some of the same requests, so after them this adds {added}.")
    return make_finding(
        "busy-crawlers",
        NOTE,
        [],
        " ".join(sentences),
        crawlers=noun,
        share=percent(weighing.requests_saved, weighing.requests),
        why=" ".join([_WHY_BLOCK[block.purpose], *block.costs]),
    )


def _may_not_obey(weighed: WeighedTraffic) -> Iterator[Finding]:
    bots = [
        it for it in weighed.totals.bots if crawler_named(it.name).obeys is not Claim.YES and can_be_refused(it.name)
    ]
    requests, total = sum(bot.requests for bot in bots), sum(bot.requests for bot in weighed.totals.bots)
    if is_worth_telling(requests, total):
        named = listed([f"{shortened(bot.name, 40)} ({bot.requests:,})" for bot in bots], _MOST_BOTS_NAMED)
        message = f"{counted(requests, 'request')} came from {named if bots[1:] else shortened(bots[0].name, 40)}."
        yield make_finding("bots-may-not-obey", NOTE, [], message, share=percent(requests, total))


def _withheld(trap: WithheldTrap, weighed: WeighedTraffic) -> Finding:
    wanted = []
    if trap.visited_count:
        wanted.append(f"{counted(trap.visited_count, 'page')} that had {counted(trap.visits, 'search visit')}")
    if trap.unvisited_count:
        wanted.append(f"{counted(trap.unvisited_count, 'page')} of your sitemap")
    message = (
        f"Crawlers made {counted(trap.requests, 'request')} for URLs such as {shortened(trap.example, 120)}. "
        f"We suggest no rules for them, because those would also close {listed(wanted)}, "
        f"such as {shortened(trap.pages[0], 120)}."
    )
    return make_finding(
        "crawl-trap-with-pages",
        NOTE,
        [],
        message,
        trap.example,
        urls=trap.pages,
        trap=trap.kind.heading,
        share=percent(trap.requests, sum(bot.requests for bot in weighed.totals.bots)),
        why=trap.kind.why,
    )
