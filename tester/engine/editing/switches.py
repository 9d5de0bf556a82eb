"""Blocking the crawlers of a purpose, and allowing them again."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import ANY, Claim, Crawler, Purpose
from tester.engine.crawlers.names import name_crawlers
from tester.engine.editing.extra_blocks import lift_blocks
from tester.engine.editing.layout import Layout, group_settings, new_group_lines, rule_records
from tester.engine.editing.lines import copy_of, with_value, without_comment
from tester.engine.editing.proposal import NoEdit, Offer, Proposal, confirm, require_in_scope, require_rules_file
from tester.engine.editing.purposes import CrawlerAccess, Treatment, allow_offer, block_offer, purpose_noun
from tester.engine.editing.regrouping import followers_of
from tester.engine.editing.scope import names_of
from tester.engine.editing.switch import Switch
from tester.engine.editing.switch_marks import SwitchMarks, marked_purposes
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.witnesses import EVERY_PATH
from tester.engine.notices import Notice, notice
from tester.engine.phrases import on_lines
from tester.engine.preferences.grammar import NO, Topic
from tester.engine.preferences.lines import PreferenceLines
from tester.engine.syntax.edits import Edit

_MOST_ROUNDS = 4


def block_purpose(robots: RobotsFile, switch: Switch, budget: Budget) -> Proposal:
    _require_editable(robots, switch)
    crawlers = switch.crawlers
    if not (open_to := _not_blocked(robots, crawlers, budget)):
        raise NoEdit(notice("already-so:blocked", crawlers=_noun(switch)))
    edited = _blocked(robots, switch, budget)
    missed = _not_blocked(edited, crawlers, budget)
    if missed == open_to:
        raise NoEdit(notice("blocked-by-cdn"))
    caveats = [
        *_block_caveats(robots, edited, switch, open_to, missed),
        *_preference_caveats(robots, edited, crawlers),
    ]
    return _confirm(robots, edited, switch, block_offer(switch.purpose), budget, caveats)


def _confirm(
    old: RobotsFile, new: RobotsFile, switch: Switch, step: Offer, budget: Budget, caveats: list[Notice]
) -> Proposal:
    if switch.left_out:
        step = replace(step, title=f"{step.title}, except {_names(switch.left_out)}")
    caveats = [*caveats, *_left_out_caveats(new, switch, budget)]
    return confirm(old, new, replace(step, key=switch.key), budget, caveats, [step], scopes=switch.scopes)


def _left_out_caveats(new: RobotsFile, switch: Switch, budget: Budget) -> Iterator[Notice]:
    """Say where leaving a crawler out of a block does not leave it free."""
    if switch.verb != "block" or not switch.left_out:
        return
    free = _not_blocked(new, switch.left_out, budget)
    if blocked := [crawler for crawler in switch.left_out if crawler not in free]:
        yield notice("left-out:blocked", crawlers=_names(blocked))
    for shared in (crawler for crawler in switch.crawlers if crawler.states_preference and free):
        yield notice("left-out:shared-name", crawlers=_names(free), token=shared.token)


def _require_editable(robots: RobotsFile, switch: Switch) -> None:
    if not switch.crawlers:
        raise NoEdit(notice("all-left-out"))
    require_rules_file(robots)
    if robots.parsed.is_cut:
        raise NoEdit(notice("too-large"))


def _not_blocked(robots: RobotsFile, crawlers: Iterable[Crawler], budget: Budget) -> list[Crawler]:
    access = CrawlerAccess(robots, budget)
    return [crawler for crawler in crawlers if access.state(crawler) is not Treatment.BLOCKED]


def _blocked(robots: RobotsFile, switch: Switch, budget: Budget) -> RobotsFile:
    """Give the crawlers one new group, and turn off their old ones, which some readers would take instead."""
    layout, marks, scopes = Layout(robots), SwitchMarks(switch.purpose), switch.scopes
    crawlers = switch.crawlers
    if not (open_to := _not_blocked(robots, crawlers, budget)):
        return robots
    followers = [it for it in followers_of(robots, open_to) if it not in crawlers]
    naming, copies = _keeping(layout, [*followers, *_under_shared_name(robots, switch, budget)])
    new_groups = new_group_lines([([it.token for it in open_to], [b"Disallow: /"]), *copies])
    old_names = layout.lines_naming(names_of(open_to))
    edited = marks.write(layout, [*naming, *layout.remove_names(old_names, naming)], new_groups)
    if edited.parsed.is_cut:
        raise NoEdit(notice("too-large:after"))
    try:
        require_in_scope(robots, edited, scopes, budget)
    except NoEdit:
        # Where readers disagree on whose an old group is, it has to stay. That does if it allows nothing by name.
        edited = marks.write(layout, naming, new_groups)
        if _not_blocked(edited, open_to, budget):
            raise
    return edited


def _under_shared_name(robots: RobotsFile, switch: Switch, budget: Budget) -> list[Crawler]:
    """Return the crawlers left out for which a name like __usage_ai-training would speak, as they have no group."""
    if not any(crawler.states_preference for crawler in switch.crawlers):
        return []
    return [it for it in _not_blocked(robots, switch.left_out, budget) if robots.read_by(it).choose(it)[0] != it.token]


def _keeping(layout: Layout, followers: list[Crawler]) -> tuple[list[Edit], list[tuple[list[str], list[bytes]]]]:
    """Name each follower in the groups that it follows now, so that later changes there still reach it.

    Return those edits, and the new groups of any follower that has no such group in the owner's file.
    """
    naming, copies = [], []
    for crawler in followers:
        name, groups = layout.robots.read_by(crawler).choose(crawler)
        key = str(name).lower()
        # What is one group to Google can be several to another reader, and the follower must be in each.
        firsts = {group.lines_by_name[key][0] for view in layout.views for group in view.by_name.get(key, ())}
        for group in filter(layout.takes_additions, groups):
            for agent in (it for it in group.agents if it.line in firsts and it.line in group.lines_by_name[key]):
                line = with_value(without_comment(layout.line(agent.line)), agent, crawler.token.encode())
                naming.append(Edit(agent.line + 1, (line,)))
        served = [group for group in groups if not layout.takes_additions(group)]
        if served or not groups:
            rules = list(map(copy_of, rule_records(served))) or [b"Allow:" if groups else b"Allow: /"]
            copies.append(([crawler.token], [*rules, *map(copy_of, group_settings(served))]))
    return naming, copies


def _block_caveats(
    old: RobotsFile, new: RobotsFile, switch: Switch, open_to: list[Crawler], missed: list[Crawler]
) -> Iterator[Notice]:
    crawlers = switch.crawlers
    if followers := [it for it in followers_of(old, open_to) if it not in crawlers]:
        yield notice("followers-kept", crawlers=_names(followers))
    if switch.purpose is Purpose.SEARCH:
        yield notice("leaves-search:some" if switch.left_out else "leaves-search")
    if missed:
        yield notice("not-reached", crawlers=_names(missed))
    if unruly := [crawler for crawler in crawlers if crawler.obeys in (Claim.NO, Claim.NOT_ALWAYS)]:
        yield notice("may-not-obey:several", crawlers=_names(unruly))
    if by_star := [it for it in crawlers if new.read_by(it).choose(it)[0] == ANY]:
        yield notice("blocked-by-star", crawlers=_names(by_star))


def allow_purpose(robots: RobotsFile, switch: Switch, budget: Budget) -> Proposal:
    """Undo our own block of the purpose. Without one, lift the blocks that its crawlers have and `*` has not."""
    _require_editable(robots, switch)
    crawlers = switch.crawlers
    if restored := _restored(robots, switch, budget):
        edited = restored
        offer = Offer(f"allow:{switch.purpose}", f"Undo the block on {purpose_noun(switch.purpose)}", False)
        access = CrawlerAccess(edited, budget)
        kept = list(filter(access.gains_from_star, crawlers))
        done = [notice("own-blocks-kept", crawlers=_names(kept))] if kept else []
    else:
        edited, done = _lifted(robots, switch, budget)
        offer = allow_offer(switch.purpose)
    left = list(_still_refused(edited, switch, budget))
    if edited.data == robots.data:
        raise NoEdit(left[0] if left else notice("already-so:allowed", crawlers=_noun(switch)))
    caveats = [*left, *done, *_preference_caveats(robots, edited, crawlers)]
    return _confirm(robots, edited, switch, offer, budget, caveats)


def _restored(robots: RobotsFile, switch: Switch, budget: Budget) -> RobotsFile | None:
    if switch.purpose not in marked_purposes(robots):
        return None
    for way in (_without_any_trace, _undone_alone, _names_taken_out):
        with suppress(NoEdit):
            restored = way(robots, switch, budget)
            require_in_scope(robots, restored, switch.scopes, budget)
            return restored
    return None


def _without_any_trace(robots: RobotsFile, switch: Switch, budget: Budget) -> RobotsFile:
    """One block can build on another, so all are undone, and the others are made again."""
    blocked = marked_purposes(robots)
    for each in reversed(blocked):
        robots = SwitchMarks(each).undone(robots)
    for other in blocked:
        if other is not switch.purpose:
            robots = _blocked(robots, Switch("block", other), budget)
    return robots


def _undone_alone(robots: RobotsFile, switch: Switch, budget: Budget) -> RobotsFile:
    return SwitchMarks(switch.purpose).undone(robots)


def _names_taken_out(robots: RobotsFile, switch: Switch, budget: Budget) -> RobotsFile:
    """The owner has built on the block, perhaps by adding a name to it, so only the purpose's names go."""
    marks, layout = SwitchMarks(switch.purpose), Layout(robots)
    names = layout.lines_naming(names_of(switch.crawlers)) & marks.section_lines(robots)
    return marks.unmarked(layout.edited(layout.remove_names(names)))


def _lifted(robots: RobotsFile, switch: Switch, budget: Budget) -> tuple[RobotsFile, list[Notice]]:
    """Lift blocks until none is left to lift, so that a second run changes nothing."""
    crawlers, access = switch.crawlers, CrawlerAccess(robots, budget)
    caveats = [notice("own-blocks-removed", crawlers=_names(list(filter(access.gains_from_star, crawlers))))]
    for _ in range(_MOST_ROUNDS):
        edited, said = _lifted_once(robots, switch, budget)
        if edited.data == robots.data:
            return edited, list(dict.fromkeys(caveats))
        robots = edited
        caveats += said
    raise NoEdit(notice("no-such-edit"))


def _lifted_once(robots: RobotsFile, switch: Switch, budget: Budget) -> tuple[RobotsFile, list[Notice]]:
    refusals = []
    for may_copy in (True, False):
        regrouping = lift_blocks(robots, switch.crawlers, budget, may_copy=may_copy)
        regrouping.keep_followers_as_they_are(but=switch.followers)
        edited = regrouping.result()
        try:
            require_in_scope(robots, edited, switch.scopes, budget)
        except NoEdit as refusal:
            refusals.append(refusal)
        else:
            return edited, list(regrouping.caveats())
    raise refusals[0]


def _still_refused(robots: RobotsFile, switch: Switch, budget: Budget) -> Iterator[Notice]:
    crawlers, access = switch.crawlers, CrawlerAccess(robots, budget)
    held = [it for it in crawlers if access.state(it) in (Treatment.BLOCKED, Treatment.LIMITED)]
    if by_cdn := list(filter(access.is_held_by_cdn, held)):
        yield notice("blocked-by-cdn:crawlers", crawlers=_names(by_cdn))
    shut = [it for it in held if access.state(it) is Treatment.BLOCKED and it not in by_cdn]
    if by_star := [it for it in shut if not access.gains_from_star(it)]:
        yield notice("star-blocks-site", crawlers=_names(by_star))
    if switch.purpose is Purpose.AI_TRAINING and (lines := _lines_against_training(robots)):
        yield notice("training-still-refused", lines, where=on_lines(lines))


def _lines_against_training(robots: RobotsFile) -> list[int]:
    lines = PreferenceLines(robots).all
    return [it.line for it in lines if any((said.topic, said.value) == (Topic.TRAINING, NO) for said in it.statements)]


def _preference_caveats(old: RobotsFile, new: RobotsFile, crawlers: list[Crawler]) -> Iterator[Notice]:
    answers = {Verdict.BLOCKED: "no", Verdict.NO_PREFERENCE: "nothing under it"}
    for crawler in (crawler for crawler in crawlers if crawler.states_preference):
        before, after = (it.google.rules_for(crawler).decide(EVERY_PATH).verdict for it in (old, new))
        if after is not before:
            answer = answers.get(after, "yes, outside the blocked paths")
            yield notice("shared-name", token=crawler.token, answer=answer)


def _noun(switch: Switch) -> str:
    return ("other " if switch.left_out else "") + purpose_noun(switch.purpose)


def _names(crawlers: Sequence[Crawler]) -> str:
    return name_crawlers([crawler.token for crawler in crawlers])
