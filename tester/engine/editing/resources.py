"""Frees styles, scripts, fonts and images by patterns that outlast the site's next build."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from os.path import commonprefix, splitext

from tester.engine.assets import (
    PHOTO_TYPES,
    StablePlace,
    other_photos,
    picture_folder,
    stable_place,
    start_of_pictures,
)
from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import ANY_OTHER, Crawler
from tester.engine.crawlers.names import name_crawlers
from tester.engine.editing.layout import Layout
from tester.engine.editing.lines import padded_line
from tester.engine.editing.proposal import NoEdit, Offer, Proposal, confirm, require_rules_file
from tester.engine.editing.reach import Reach, merged_scopes
from tester.engine.editing.scope import Direction, Scope
from tester.engine.matching.patterns import Rule, Verdict, locate, split_pattern
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.ruleset import RuleSet
from tester.engine.matching.verdict import Winners
from tester.engine.matching.witnesses import blocks_in_general, general_form, requestable_forms
from tester.engine.notices import notice
from tester.engine.phrases import counted, listed, quoted, shortened
from tester.engine.syntax.edits import Edit
from tester.engine.syntax.parser import Field

KEY = "resources"

_MOST_FOLDERS = 3
_MOST_ROUNDS = 4

_Openings = Collection[tuple[int, str]]
"""The line of each rule that the same edit makes give way, with the pattern that it opens there."""


def free_resources(robots: RobotsFile, crawlers: Sequence[Crawler], paths: Sequence[str], budget: Budget) -> Proposal:
    """Let the crawlers fetch the resources at these normalised paths, and those that will replace them.

    The Allow lines go into the group that blocks them, so they also count for the other crawlers of that group.
    """
    require_rules_file(robots)
    if not blocked_by_rule(robots, crawlers, paths, budget):
        raise NoEdit(notice("already-so"))
    edited = robots
    scopes: list[Scope] = []
    # A rule that is removed may uncover a shorter one.
    for _ in range(_MOST_ROUNDS):
        layout = Layout(edited)
        wanted = {
            (rule, rules): places
            for (rule, rules), own_paths in blocked_by_rule(edited, crawlers, paths, budget).items()
            if rule.line not in layout.injected and (places := _places(own_paths, rule))
        }
        if not wanted:
            break
        edited, own_scopes = _opened(layout, wanted)
        scopes += own_scopes
    if not scopes:
        by_cdn = any(rule.line in layout.injected for rule, _ in blocked_by_rule(robots, crawlers, paths, budget))
        raise NoEdit(notice("blocked-by-cdn" if by_cdn else "no-such-edit"))
    left = list(
        dict.fromkeys(path for own in blocked_by_rule(edited, crawlers, paths, budget).values() for path in own)
    )
    caveats = [notice("resources-left", count=counted(len(left), "file"), example=shortened(left[0]))] if left else []
    patterns = list(dict.fromkeys(quoted(pattern) for scope in scopes for pattern in scope.patterns))
    title = f"Let {name_crawlers([crawler.token for crawler in crawlers])} fetch {listed(patterns, 3)}"
    return confirm(robots, edited, Offer(KEY, title, False), budget, caveats, scopes=merged_scopes(scopes))


def free_pictures(robots: RobotsFile, crawlers: Sequence[Crawler], paths: Sequence[str], budget: Budget) -> Proposal:
    """Let the crawlers fetch the other pictures in the folder of these. Its pages and other files stay blocked."""
    require_rules_file(robots)
    layout, folder = Layout(robots), picture_folder(paths[0])
    wanted, shared = {}, start_of_pictures(folder, paths)
    types = dict.fromkeys([*PHOTO_TYPES, *(splitext(path.partition("?")[0])[1] for path in paths)])  # noqa: PTH122
    for rule, rules in blocked_by_rule(robots, crawlers, other_photos(paths), budget):
        if rule.line not in layout.injected:
            start = shared if "." in rule.pieces[0] else max(shared, rule.pieces[0], key=len)
            wanted[rule, rules] = [StablePlace(start, f"*{it}", holds_images=True) for it in types]
    if not wanted:
        raise NoEdit(notice("no-such-edit"))
    edited, scopes = _opened(layout, wanted)
    where = shortened(folder) + ("" if shared == folder else " that are filed by year")
    offer = Offer("pictures", f"Open the pictures in {where} ({listed(list(types), len(types))})", False)
    return confirm(robots, edited, offer, budget, scopes=merged_scopes(scopes))


def _opened(layout: Layout, wanted: Mapping[tuple[Rule, RuleSet], list[StablePlace]]) -> tuple[RobotsFile, list[Scope]]:
    """Return the file in which each rule gives way in its places, with the scopes of that edit."""
    reach, edits, scopes = Reach(layout), dict[object, Edit](), list[Scope]()
    opened = {(rule.line, place.pattern) for (rule, _), places in wanted.items() for place in places}
    for (rule, rules), places in wanted.items():
        for edit in opening_edits(layout, rule, rules, places, opened):
            # Two rules of one group may ask for the same line.
            edits.setdefault(edit if edit.replaces else (reach.groups_at(rule.line), edit.new_lines), edit)
        scopes.append(opening_scope(reach, rule, places))
    return layout.edited(edits.values()), scopes


def other_engines(robots: RobotsFile) -> list[Crawler]:
    """Return the crawler that stands for the search engines that follow `*`, unless the owner shuts them out."""
    is_shut = blocks_in_general(robots.google.rules_for(ANY_OTHER))
    return [] if is_shut else [ANY_OTHER]


def blocked_by_rule(
    robots: RobotsFile, crawlers: Iterable[Crawler], paths: Sequence[str], budget: Budget
) -> dict[tuple[Rule, RuleSet], list[str]]:
    """Return the blocked paths by their deciding rule, which comes with the rules that it is one of."""
    blocked = defaultdict(list)
    winners = Winners(paths, budget)
    readers = ((robots.read_by(it).rules_for(it), it.reading_used) for it in crawlers)
    # Readings that spell a URL alike give one answer from the same rules.
    for (rules, _), reading in {(rules, it.rewrite_path): it for rules, it in readers}.items():
        for path, rule in zip(paths, winners.under(rules, reading), strict=True):
            if rule.verdict is Verdict.BLOCKED:
                blocked[rule, rules].append(path)
    return blocked


def _places(paths: Iterable[str], rule: Rule) -> list[StablePlace]:
    """Return few patterns for the paths, none of which starts above the rule that blocks them."""
    by_ending = defaultdict(set)
    for place in (form for found in filter(None, map(stable_place, paths)) for form in found.with_versions()):
        start = max(place.start, rule.pieces[0], key=len) if place.ending and "." not in rule.pieces[0] else place.start
        by_ending[place._replace(start="")].add(start)
    places: list[StablePlace] = []
    for kind, starts in by_ending.items():
        outermost: list[str] = []
        for start in sorted(starts):
            if not (kind.ending and outermost and start.startswith(outermost[-1])):
                outermost.append(start)
        shared = commonprefix(outermost).rpartition("/")[0] + "/"  # noqa: RUF071  # cut back to a folder here
        is_many = kind.ending and len(outermost) > _MOST_FOLDERS and shared != "/"
        places += (kind._replace(start=start) for start in ([shared] if is_many else outermost))
    return sorted(places)


def opening_scope(reach: Reach, rule: Rule, places: Iterable[StablePlace]) -> Scope:
    return Scope(Direction.OPENS, tuple(place.pattern for place in places), reach.crawlers_at(rule.line))


def opening_edits(
    layout: Layout, rule: Rule, rules: RuleSet, places: Sequence[StablePlace], opened: _Openings = ()
) -> list[Edit]:
    """Put an Allow for each place above the rule, or remove the rule if it blocks nothing else."""
    forms = list(requestable_forms(general_form(rule)))
    if all(any(locate(split_pattern(place.pattern), form) for place in places) for form in forms):
        return [layout.remove(rule.line)]
    lines = (line for place in places for line in _opening_lines(place, rule, rules, opened))
    return [Edit(rule.line, (line,)) for line in lines]


def _opening_lines(place: StablePlace, rule: Rule, rules: RuleSet, opened: _Openings) -> Iterator[bytes]:
    # More stars match the same URLs, and make the Allow as long as the rule that it has to beat.
    stars = "*" * (rule.length - len(place.pattern))
    pattern = "/" + stars + place.start[1:] if place.start.endswith("$") else place.start + stars + place.ending
    yield padded_line(Field.ALLOW, place.pattern, pattern)
    # The pictures in a folder with a rule of its own are no part of the page.
    for inner in outranked_inside(place, len(pattern), rules) if place.holds_images else ():
        if (inner.line, inner.pieces[0] + place.ending) not in opened:
            yield padded_line(Field.DISALLOW, inner.pieces[0] + place.ending, inner.pieces[0] + stars + place.ending)


def outranked_inside(place: StablePlace, length: int, rules: RuleSet) -> Iterator[Rule]:
    """Yield the Disallow rules for folders inside a place that an Allow of this length would beat."""
    for rule in rules.contenders:
        is_inside = (
            rule.pieces[1:] == ("",) and rule.pieces[0].startswith(place.start) and rule.pieces[0] != place.start
        )
        if is_inside and rule.verdict is Verdict.BLOCKED and rule.length <= length:
            yield rule
