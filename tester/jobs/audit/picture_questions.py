"""The questions about pictures, and about the other files that the home page needs."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice

from msgspec.structs import replace

from tester.engine.assets import other_photos, picture_folder
from tester.engine.crawlers.crawler import Crawler
from tester.engine.crawlers.names import IMAGE_SEARCH, MAJOR_SEARCH, name_crawlers
from tester.engine.editing.blocking_rules import remove_rules
from tester.engine.editing.proposal import Proposal
from tester.engine.editing.resources import blocked_by_rule, free_pictures, free_resources, other_engines
from tester.engine.matching.patterns import Rule
from tester.engine.phrases import counted, shortened
from tester.engine.urls import normalise
from tester.jobs.audit.correctable import is_singled_out
from tester.jobs.audit.corrections import Corrector, name_paths
from tester.jobs.audit.owner_question import (
    REMOVAL,
    Asked,
    Choice,
    OwnerQuestion,
    follows_star,
    let_in,
    with_choices,
)
from tester.jobs.audit.pictures import (
    IMAGE_CRAWLERS,
    PICTURE_CODES,
    PICTURES_BLOCKED,
    blocked_pictures,
    by_folder,
    exposed_pictures,
    in_closed_folders,
    is_shut_out,
    newly_fetched,
)
from tester.jobs.audit.problems import fingerprint

_PAGE_WITH_QUERY = "/any/page?any=value"


def about_files(corrector: Corrector) -> Iterator[Asked]:
    """A picture that opens with its folder needs no question, and no line, of its own."""
    about_pictures = list(_about_pictures(corrector))
    yield from about_pictures
    narrowest = (edit for asked in about_pictures for edit in islice(asked.edits.values(), 1))
    answered = [corrector.robots.with_data(edit.data) for edit in narrowest]
    for crawler in corrector.needs.resources:
        paths = corrector.blocked_resources(crawler) if is_singled_out(corrector.robots, crawler) else []
        for robots in answered:
            blocked = set().union(*blocked_by_rule(robots, [crawler], paths, corrector.budget).values())
            paths = [path for path in paths if path in blocked]
        if paths:
            asked = f"Rules for {crawler.token} keep it from {name_paths(paths)}, on the home page. Is that meant?"
            way = partial(free_resources, corrector.robots, [crawler], paths, corrector.budget)
            question = OwnerQuestion(asked, "Yes. Leave it so", [], paths=paths)
            yield with_choices(corrector, crawler.token, question, {"No. {title}": way})


def _about_pictures(corrector: Corrector) -> Iterator[Asked]:
    """To free the pictures that the audit saw, by a correction or by an answer, may leave all the others blocked."""
    robots, budget = corrector.robots, corrector.budget
    faults = [it for it in corrector.exam.problems if it.is_problem and it.site in corrector.needs.origins]
    at_fault = {normalise(url).path for it in faults if it.code in PICTURE_CODES for url in it.urls}
    for crawler in (IMAGE_SEARCH, *MAJOR_SEARCH):
        at_fault.update(corrector.needs.resources.get(crawler, ()))
    paths = sorted(at_fault)
    kept = [path for path, rules in blocked_pictures(robots, paths, budget).items() if IMAGE_SEARCH in rules]
    if kept and is_shut_out(robots, IMAGE_SEARCH, budget) and not follows_star(corrector, IMAGE_SEARCH):
        asked = _about_image_search(corrector, kept)
        yield asked
        # A folder needs a question of its own only if it would stay closed after that answer.
        robots = next((robots.with_data(edit.data) for edit in asked.edits.values()), robots)
    for folder, own in by_folder(in_closed_folders(robots, paths, budget)).items():
        yield _about_folder(corrector, folder, own)


def _about_image_search(corrector: Corrector, paths: list[str]) -> Asked:
    name = IMAGE_SEARCH.token
    asked = f"The file keeps {name} off the site, so none of your pictures can be found in Google. Is that meant?"
    question = OwnerQuestion(asked, "Leave it so for now", [], PICTURES_BLOCKED, paths)
    return with_choices(corrector, name, question, {f"No. Let {name} in": partial(let_in, corrector, IMAGE_SEARCH)})


def _about_folder(corrector: Corrector, folder: str, paths: list[str]) -> Asked:
    robots, budget = corrector.robots, corrector.budget
    in_sitemap = corrector.exam.listed.pictures.get(corrector.host.origin, {})
    asked = f"Should all the pictures in {shortened(folder)}, such as product photos, be found in search?"
    hint = f"We saw only the home page’s: {name_paths(paths)}. Others stay blocked unless you open them here."
    kept_from = blocked_pictures(robots, [path for path in paths if path in in_sitemap], budget)
    if blocked := list(kept_from):
        hint = (
            f"Unless you open them here, {counted(len(blocked), 'picture')} of your sitemap will stay blocked "
            f"{_for_whom(kept_from)}: {name_paths(blocked)}."
        )
    is_partly_open = newly_fetched(corrector.start, robots, paths, budget)
    unchanged = "No. Open no more than the corrections below do" if is_partly_open else "No. Leave them as they are"
    question = OwnerQuestion(asked, unchanged, [], PICTURES_BLOCKED, paths, hint)
    # To shut a crawler out may be meant, so only the answer about that crawler undoes it.
    crawlers = [it for it in (IMAGE_SEARCH, *MAJOR_SEARCH) if not is_shut_out(robots, it, budget)]
    engines = [*crawlers, *other_engines(robots)]
    if not (opening := corrector.attempt(partial(free_pictures, robots, engines, paths, budget))):
        return Asked(question, {})
    ways = {f"Yes. {opening.title}": opening}
    if removal := _removal_for_pictures(corrector, engines, paths):
        ways[REMOVAL.format(title=removal.title)] = removal
    shut = name_crawlers([it.token for it in IMAGE_CRAWLERS if it not in crawlers])
    unless = f". They stay closed to {shut}, unless you let it in too" if shut else ""
    choices, edits = [], {}
    elsewhere = [path for path in in_sitemap if picture_folder(path) != folder]
    for label, edit in ways.items():
        edited = robots.with_data(edit.data)
        still_blocked = blocked_pictures(edited, blocked, budget)
        left = [path for path, rules in still_blocked.items() if not rules.keys().isdisjoint(crawlers)]
        but = f", but for {name_paths(left)}, which a narrower rule blocks" if left else ""
        opened = newly_fetched(robots, edited, elsewhere, budget) | exposed_pictures(robots, edited, budget)
        too = f". This also opens the pictures in {name_paths(sorted(by_folder(opened)))}" if opened else ""
        choices.append(Choice(fingerprint(folder, edit.key), label + but + unless + too))
        edits[choices[-1].key] = edit
    return Asked(replace(question, choices=choices), edits)


def _for_whom(kept_from: dict[str, dict[Crawler, Rule]]) -> str:
    """As in "for Googlebot-Image, and some for bingbot"."""
    counts = Counter(crawler.token for rules in kept_from.values() for crawler in rules)
    from_all = [name for name, count in counts.items() if count == len(kept_from)]
    from_some = [f"some for {name}" for name in counts if name not in from_all]
    return ", and ".join([f"for {name_crawlers(from_all)}", *from_some] if from_all else from_some)


def _removal_for_pictures(corrector: Corrector, crawlers: list[Crawler], paths: list[str]) -> Proposal | None:
    """Offer to remove the rules that close a folder, unless they are the platform's, or guard something else too."""
    # A rule that names one picture is likely meant, so only those that catch its neighbours go.
    others = other_photos(paths)
    removal = corrector.attempt(partial(remove_rules, corrector.robots, crawlers, others, corrector.budget))
    if not (removal and corrector.keeps_defaults(removal)):
        return None
    old, new, budget = corrector.robots, corrector.robots.with_data(removal.data), corrector.budget
    before, after = (blocked_by_rule(robots, crawlers, [_PAGE_WITH_QUERY], budget) for robots in (old, new))
    return removal if len(before) == len(after) and not exposed_pictures(old, new, budget) else None
