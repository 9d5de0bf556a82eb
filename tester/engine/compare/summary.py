"""An edit in a few sentences, in a site owner's words. What search engines lose comes first."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from tester.engine.budget import Budget
from tester.engine.compare.changes import Change, Changes
from tester.engine.compare.other_lines import LineChange
from tester.engine.compare.outcomes import MOST_EXAMPLES, Extent, Outcome, find_outcomes
from tester.engine.compare.paths import crawlers_in
from tester.engine.compare.phrases import STRICTER, crawlers_phrase, examples_phrase, paths_phrase
from tester.engine.compare.real_examples import is_made_up
from tester.engine.crawlers.crawler import ANY, Crawler, Purpose
from tester.engine.crawlers.names import MAJOR_SEARCH, crawler_named, crawlers_for, name_crawlers
from tester.engine.matching.robots import RobotsFile
from tester.engine.phrases import counted, listed, shortened
from tester.engine.readings import RFC_9309
from tester.engine.syntax.agents import agent_names, agent_whole_name

_USUAL_OUTCOMES = 3
_WIDE = {Extent.WHOLE_SITE, Extent.ALL_OVER}


def summarise(
    old: RobotsFile,
    new: RobotsFile,
    changes: Changes,
    budget: Budget,
    *,
    own: Sequence[Change] = (),
    made_up: Collection[str] | None = None,
    crawlers: Mapping[str, Crawler] | None = None,
) -> str:
    """`own` are the changes of the owner's URLs, and `crawlers` those that the search was narrowed to.

    `made_up` is needed only where real examples have taken the place of some.
    """
    lines = _line_changes_phrase(changes.line_changes, old, new)
    if changes.is_empty:
        unchanged = f"No URL opens or closes for {listed(list(crawlers)) if crawlers else 'any crawler'}"
        return f"{unchanged}, but the edit {lines}." if lines else f"{unchanged}."
    if made_up is None:
        made_up = {it.path for it in (*changes.changes, *changes.strict_changes) if is_made_up(it)}
    made_up = set(made_up).difference(change.path for change in own)
    sentences = list(_outcome_sentences(old, new, changes, own, made_up, crawlers or {}, budget))
    if not changes.complete:
        sentences.append("The search did not finish, so this edit may open or close URLs that are not listed.")
    elif not crawlers and changes.changes:
        sentences += _spared_search_engines(old, new, changes)
    if lines:
        sentences.append(f"The edit also {lines}.")
    return " ".join(sentences)


def _outcome_sentences(
    old: RobotsFile,
    new: RobotsFile,
    changes: Changes,
    own: Sequence[Change],
    made_up: Collection[str],
    asked: Mapping[str, Crawler],
    budget: Budget,
) -> Iterator[str]:
    affected = crawlers_in(changes.changes, asked)
    # A token that only states a preference is no crawler, so it is neither counted nor said to crawl.
    crawlers = {name: crawler for name, crawler in affected.items() if not crawler.states_preference}
    known = [it for it in changes.changes if is_made_up(it) and it.path not in made_up]
    outcomes = find_outcomes(old, new, changes.changes, crawlers, budget, own=own, known={it.path for it in known})
    distinct = _joined(outcomes)
    shown = _most_telling(distinct)
    has_more = len(distinct) > len(shown)
    search_losses = [outcome for outcome in shown if outcome.is_loss and outcome.has_search_engine]
    if possible_loss := _strict_search_loss(old, new, changes, asked, outcomes, budget):
        shown = [*search_losses, possible_loss, *shown[len(search_losses) :]]
    has_real_gain = any(
        it.extent is Extent.EXAMPLES and not (it.is_loss or _has_only_made_up(it, made_up)) for it in shown
    )
    for above, outcome in zip([None, *shown], shown, strict=False):
        # Beside real URLs a made-up one reads as a mistake. A loss keeps its example, as the only clue to its cause.
        is_bare = has_real_gain and not outcome.is_loss and _has_only_made_up(outcome, made_up)
        urls = "some further URLs" if is_bare else _urls(outcome, made_up)
        yield _sentence(outcome, above, urls, is_strict=outcome is possible_loss)
    if has_more:
        yield "There are more changes."
    elif affected and not outcomes:
        yield f"The preference that is stated for {listed(list(affected))} changes."
    elif changes.strict_changes and not (outcomes or possible_loss):
        example = examples_phrase([changes.strict_changes[0].path], made_up)
        yield f"URLs such as {example} change, but only for crawlers that read {STRICTER}."


def _joined(outcomes: list[Outcome]) -> list[Outcome]:
    """Join neighbours whose crawlers differ too little to be named apart, and keep the crawlers that they share."""
    joined = outcomes[:1]
    for outcome in outcomes[1:]:
        above = joined[-1]
        shared = {name: crawler for name, crawler in above.crawlers.items() if name in outcome.crawlers}
        is_alike = ANY in shared and above.after is outcome.after and not _WIDE & {above.extent, outcome.extent}
        if is_alike and len({crawlers_phrase(list(it)) for it in (shared, above.crawlers, outcome.crawlers)}) == 1:
            paths = [*above.paths, *outcome.paths]
            is_as_told = above.extent is outcome.extent and len(paths) <= MOST_EXAMPLES
            extent = above.extent if is_as_told else Extent.EXAMPLES
            joined[-1] = Outcome(above.after, shared, extent, paths[:MOST_EXAMPLES])
        else:
            joined.append(outcome)
    return joined


def _most_telling(outcomes: list[Outcome]) -> list[Outcome]:
    """Keep the worst few, and any other that tells of something which none above it does."""
    shown, told = [], set[tuple[object, ...]]()
    for place, outcome in enumerate(outcomes):
        topics: set[tuple[object, ...]] = {(outcome.after, it) for it in (*outcome.major_engines, ANY)}
        if outcome.is_loss:
            topics.add((outcome.has_search_engine, outcome.extent is Extent.WHOLE_SITE))
        elif outcome.extent in _WIDE:
            topics.update((outcome.after, "site", crawler.purpose) for crawler in outcome.crawlers.values())
        if place < _USUAL_OUTCOMES or not topics <= told:
            shown.append(outcome)
            told.update(topics)
    return shown


def _strict_search_loss(
    old: RobotsFile,
    new: RobotsFile,
    changes: Changes,
    asked: Mapping[str, Crawler],
    known: list[Outcome],
    budget: Budget,
) -> Outcome | None:
    """Find the worst that search engines may lose, of those whose reading is unknown and that lose nothing else."""
    losers = {name for outcome in known if outcome.is_loss for name in outcome.crawlers}
    engines = {
        name: crawler
        for name, crawler in crawlers_in(changes.strict_changes, asked).items()
        if crawler.purpose is Purpose.SEARCH and not crawler.reading and name not in losers
    }
    if not engines:
        return None
    outcomes = find_outcomes(old, new, changes.strict_changes, engines, budget, only=RFC_9309)
    return next((outcome for outcome in outcomes if outcome.is_loss), None)


def _has_only_made_up(outcome: Outcome, made_up: Collection[str]) -> bool:
    return outcome.extent is Extent.EXAMPLES and all(path in made_up for path in outcome.paths)


def _sentence(outcome: Outcome, above: Outcome | None, urls: str, is_strict: bool) -> str:
    names = list(outcome.crawlers)
    is_one = len(names) == 1 and names != [ANY]
    be = "is" if is_one else "are"
    if outcome.extent is Extent.WHOLE_SITE:
        what = f"{be} shut out" if outcome.is_loss else f"{be} no longer shut out"
    else:
        what = f"{f'{be} now blocked from' if outcome.is_loss else 'can now crawl'} {urls}"
    whom = crawlers_phrase(names)
    if above and above.crawlers == outcome.crawlers:
        whom = "It" if is_one else "They"
    elif names == [ANY]:
        whom = whom.capitalize()
    condition = f", if {'it reads' if is_one else 'they read'} {STRICTER} (we cannot tell)" if is_strict else ""
    return f"{whom} {what}{condition}."


def _urls(outcome: Outcome, made_up: Collection[str]) -> str:
    if outcome.extent is Extent.EXACT:
        return paths_phrase(outcome.paths)
    if outcome.extent is Extent.PREFIXES:
        *others, last = map(shortened, outcome.paths)
        return f"URLs that start with {', '.join(others)}{' or ' if others else ''}{last}"
    if outcome.extent is Extent.ALL_OVER:
        return f"URLs all over the site, such as {examples_phrase(outcome.paths[:1], made_up)}"
    real = [] if outcome.is_loss else [path for path in outcome.paths if path not in made_up]
    return f"URLs such as {examples_phrase(real or outcome.paths, made_up)}"


def _spared_search_engines(old: RobotsFile, new: RobotsFile, changes: Changes) -> Iterator[str]:
    """Say who is not affected, which takes a complete search of all crawlers."""
    reached = {name for change in (*changes.changes, *changes.strict_changes) for name in change.crawlers}

    def is_spared(engine: Crawler) -> bool:
        groups = {(robots.read_by(engine).choose(engine)[0] or "").lower() for robots in (old, new)}
        told = (not change.agents or not groups.isdisjoint(change.agents) for change in changes.line_changes)
        return engine.token not in reached and not any(told)

    if all(map(is_spared, crawlers_for(Purpose.SEARCH))):
        yield "Search is not affected."
    elif spared := [engine.token for engine in MAJOR_SEARCH if is_spared(engine)]:
        yield f"{listed(spared)} {'is' if len(spared) == 1 else 'are'} not affected."


def _names_as_written(*files: RobotsFile) -> dict[str, str]:
    """One line such as MJ12bot is found under two lower-case names, and an owner knows neither."""
    values = [agent.value for robots in files for group in robots.google.groups for agent in group.agents]
    written = {name: agent_whole_name(value) or name for value in values for name in agent_names(value)}
    return written | {name.lower(): name for name in written.values()}


def _line_changes_phrase(changes: Sequence[LineChange], old: RobotsFile, new: RobotsFile) -> str:
    phrases = []
    written = _names_as_written(old, new) if any(change.is_in_both for change in changes) else {}
    readdressed: dict[tuple[str, bool], list[str]] = {}
    for change in changes:
        if change.is_in_both:
            names = (crawler_named(written[name]).token for name in change.agents)
            readdressed.setdefault((change.field, change.is_lost), []).extend(names)
    changes = [change for change in changes if not change.is_in_both]
    for field in dict.fromkeys(change.field for change in changes):
        lost = sum(change.is_lost for change in changes if change.field == field)
        added = sum(not change.is_lost for change in changes if change.field == field)
        verb = "changes" if lost and added else "removes" if lost else "adds"
        phrases.append(f"{verb} {counted(max(lost, added), f'{field} line')}")
    for (field, is_lost), whom in readdressed.items():
        effect = f"stops a {field} line from applying" if is_lost else f"makes a {field} line apply"
        phrases.append(f"{effect} to {name_crawlers(whom)}")
    return listed(phrases) + (", as Google groups the lines" if readdressed else "")
