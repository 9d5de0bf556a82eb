"""Edits of a Disallow rule that blocks pages which its owner wants found: narrow it, remove it, or make exceptions."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache

from tester.engine.assets import StablePlace
from tester.engine.budget import Budget
from tester.engine.checks.surprises import word_cut_by
from tester.engine.crawlers.crawler import Crawler
from tester.engine.editing.layout import Layout
from tester.engine.editing.lines import with_values
from tester.engine.editing.proposal import NoEdit, Offer, OutOfScope, Proposal, confirm, require_rules_file
from tester.engine.editing.reach import Reach, merged_scopes, patterns_of
from tester.engine.editing.resources import blocked_by_rule, opening_edits, opening_scope
from tester.engine.editing.scope import Direction, Scope
from tester.engine.matching.patterns import Rule, Verdict, rule_text
from tester.engine.matching.prefixes import AFTER_ANY_PATH
from tester.engine.matching.robots import RobotsFile
from tester.engine.notices import notice
from tester.engine.phrases import counted, listed, quoted
from tester.engine.syntax.edits import Edit, replace_line
from tester.engine.syntax.escapes import encode_pattern
from tester.engine.syntax.parser import Field, Record
from tester.engine.utility_pages import looks_like_utility

# The last three keep /admin.php, /es-mx/ and /tmp_old/ closed, where the rule does end with a word.
_WORD_ENDS = ("/", "$", "?", ".", "-", "_")
_PLURAL_OR_NUMBER = re.compile(r"(?:e?s|\d+)(?![a-zA-Z\d])")
_MOST_ROUNDS = 4


def is_sure_accident(rule: Rule, path: str) -> bool:
    """Tell whether a rule catches a path only because another word starts alike, as `/es` does /essentials/.

    Whoever writes a wildcard means more than one word, and `/tag` may well be meant for /tags/ and /tag2/.
    Nor is it sure that a cart or a login is blocked by accident, whatever the rule.
    """
    end = path.find("/", len(rule.pattern))
    return _cuts_another_word(rule, path if end < 0 else path[:end])


# Thousands of a sitemap's URLs may share one folder.
@lru_cache(maxsize=256)
def _cuts_another_word(rule: Rule, path: str) -> bool:
    if re.search(r"[*?$]", rule.pattern) or not word_cut_by(rule, path) or looks_like_utility(path):
        return False
    return not _PLURAL_OR_NUMBER.match(path, len(rule.pattern))


def narrow_prefixes(robots: RobotsFile, rules: Iterable[Rule], known_paths: Iterable[str], budget: Budget) -> Proposal:
    """End each rule with its word, in every group that has it. Known paths that it may be meant for stay closed.

    The gate proves that nothing closes, and that nothing opens outside the old rules. A word itself cannot open, since
    each new rule is longer than the old one and stands in its place. Being longer, it may outrank an Allow, and then
    that rule is left as it is. Each step of the proposal has the pattern of a narrowed rule as its key.
    """
    require_rules_file(robots)
    layout, paths = Layout(robots), sorted(known_paths)
    reach, endings = Reach(layout), {rule.pattern: _endings(rule, paths) for rule in rules}
    present = cache(lambda group: {it.value for it in group.rule_records if it.field is Field.DISALLOW})
    parts: dict[str, list[tuple[Edit, Scope]]] = {stem: [] for stem in endings}
    for record in robots.parsed.records:
        stem = encode_pattern(record.value)
        if stem in endings and record.field is Field.DISALLOW and record.line not in layout.injected:
            had = next(map(present, reach.groups_at(record.line)), set())
            scope = Scope(Direction.OPENS, (stem,), reach.crawlers_at(record.line))
            parts[stem].append((_narrowed(layout, record, had, endings[stem]), scope))
    while stems := [stem for stem, own in parts.items() if own]:
        edits, scopes = zip(*(part for stem in stems for part in parts[stem]), strict=True)
        steps = [Offer(it, f"Narrow {quoted(rule_text(Verdict.BLOCKED, it))} to the whole word", False) for it in stems]
        offer = Offer("narrow", f"Narrow {counted(len(stems), 'rule')}", False)
        try:
            return confirm(robots, layout.edited(edits), offer, budget, (), steps, scopes=merged_scopes(scopes))
        except OutOfScope as refusal:
            if not (at_fault := max(filter(refusal.path.startswith, stems), key=len, default=None)):
                raise
            del parts[at_fault]
    raise NoEdit(notice("no-such-edit"))


def remove_rules(
    robots: RobotsFile, crawlers: Sequence[Crawler], paths: Sequence[str], budget: Budget, catch_all: bool = False
) -> Proposal:
    """Remove the rules that keep the crawlers from these paths. Other crawlers' groups keep theirs.

    To open a whole site is a choice of its own, so `catch_all` takes only rules for the whole site, and else none.
    """
    require_rules_file(robots)
    edited = robots
    scopes: list[Scope] = []
    removed: list[Rule] = []
    # A rule that is removed may uncover another.
    for _ in range(_MOST_ROUNDS):
        layout = Layout(edited)
        rules = {rule.line: rule for rule, _ in blocked_by_rule(edited, crawlers, paths, budget)}
        rules = {line: rule for line, rule in rules.items() if rule.is_catch_all is catch_all}
        if not rules:
            break
        reach, records = Reach(layout), [it for it in edited.parsed.records if it.line in rules]
        scopes += (Scope(Direction.OPENS, patterns_of([it]), reach.crawlers_at(it.line)) for it in records)
        removed += rules.values()
        edited = layout.edited(map(layout.remove, rules))
    title = f"Remove {listed(list(dict.fromkeys(quoted(rule.text) for rule in removed)), 3)}"
    return _confirmed(robots, edited, Offer("remove", title, False), scopes, budget)


def allow_exactly(robots: RobotsFile, crawlers: Sequence[Crawler], paths: Sequence[str], budget: Budget) -> Proposal:
    """Open these paths and no other, in the groups that block them."""
    require_rules_file(robots)
    if any(re.search(r"[*$]", path) for path in paths):
        raise NoEdit(notice("no-such-edit"))
    layout = Layout(robots)
    reach, edits, scopes = Reach(layout), list[Edit](), list[Scope]()
    for (rule, rules), own_paths in blocked_by_rule(robots, crawlers, paths, budget).items():
        places = [StablePlace(path + "$") for path in own_paths]
        edits += opening_edits(layout, rule, rules, places)
        scopes.append(opening_scope(reach, rule, places))
    offer = Offer("allow", f"Open only {listed(list(paths), 3)}", False)
    return _confirmed(robots, layout.edited(dict.fromkeys(edits)), offer, scopes, budget)


def _confirmed(old: RobotsFile, new: RobotsFile, offer: Offer, scopes: list[Scope], budget: Budget) -> Proposal:
    if new.data == old.data:
        raise NoEdit(notice("no-such-edit"))
    return confirm(old, new, offer, budget, scopes=merged_scopes(scopes))


def _endings(rule: Rule, sorted_paths: list[str]) -> list[str]:
    stem = rule.pattern
    under = sorted_paths[bisect_left(sorted_paths, stem) : bisect_left(sorted_paths, stem + AFTER_ANY_PATH)]
    meant = {_first_part(path[len(stem) :]) for path in under if path != stem and not is_sure_accident(rule, path)}
    return list(dict.fromkeys([*_WORD_ENDS, *sorted(meant)]))


def _first_part(rest: str) -> str:
    """Return the rest of a word, or else the one character that ends it."""
    found = re.match(r"[a-zA-Z\d]+|%..|.", rest)
    assert found
    return {"*": "%2A", "$": "%24"}.get(found[0], found[0])


def _narrowed(layout: Layout, record: Record, present: Collection[bytes], endings: Iterable[str]) -> Edit:
    """Rewrite the rule's line, and add those further rules that its group does not have yet."""
    new = [value for ending in endings if (value := record.value + ending.encode()) not in present]
    # Each line is spelt as the old one was, so that a crawler which skipped that one skips them all.
    lines = with_values(layout.line(record.line), record, new)
    return replace_line(record.line, *lines) if lines else layout.remove(record.line)
