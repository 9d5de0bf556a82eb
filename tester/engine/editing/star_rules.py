"""Copies single `*` rules into a named group. Which of them should apply there is for the owner to say."""

from collections.abc import Iterator, Sequence
from itertools import compress, islice
from urllib.parse import quote, unquote

from msgspec import Struct

from tester.engine.assets import is_about_assets
from tester.engine.budget import Budget
from tester.engine.compare.overlap import shared_forms
from tester.engine.crawlers.crawler import ANY, ANY_OTHER
from tester.engine.crawlers.names import crawler_named, name_crawlers
from tester.engine.editing.carve_outs import repeat_rules
from tester.engine.editing.layout import Layout
from tester.engine.editing.lines import outranking_line
from tester.engine.editing.proposal import NoEdit, Offer, Proposal, confirm, require_rules_file
from tester.engine.editing.reach import Reach, group_at
from tester.engine.editing.scope import Direction, Scope
from tester.engine.findings import Finding
from tester.engine.matching.groups import Group
from tester.engine.matching.patterns import Rule, Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.ruleset import RuleSet
from tester.engine.matching.witnesses import EVERY_PATH, as_pattern, general_form, requestable_forms
from tester.engine.notices import notice
from tester.engine.phrases import counted, quoted
from tester.engine.syntax.escapes import encode_pattern
from tester.engine.syntax.parser import Field, as_text

FINDING = "star-rules-lost"

_MOST_GROUPS_LISTED = 10
_MOST_RULES_LISTED = 50
_MOST_EXCEPTIONS = 8
# A rule such as `/*?` names no file, and still catches these.
_ANY_ASSET = ("/#/#.css?ver=#", "/#/#.js?v=#", "/#/#.jpg?v=#")


class StarRule(Struct, frozen=True, forbid_unknown_fields=True):
    """One Disallow of the `*` group, and the crawler whose group is to have it too."""

    crawler: str
    rule: str

    @property
    def key(self) -> str:
        return f"copy:{quote(self.crawler, safe='')}:{quote(self.rule, safe='/*?=$&', errors='replace')}"

    @classmethod
    def from_key(cls, key: str) -> "StarRule":
        crawler, _, rule = key.removeprefix("copy:").partition(":")
        return cls(unquote(crawler), unquote(rule))


class MissingRules(Struct, frozen=True):
    """The `*` rules that one named group could be given."""

    crawlers: str
    line: int
    offers: list[Offer]
    has_more: bool


def list_missing_rules(robots: RobotsFile, findings: Sequence[Finding], budget: Budget) -> list[MissingRules]:
    lines = (line for finding in findings if finding.code == FINDING for line in finding.lines)
    names = {group: name for line in lines if (found := _name_on(robots, line)) for group, name in [found]}
    layout, listed = Layout(robots), {}
    for name in islice(names.values(), _MOST_GROUPS_LISTED):
        try:
            copier = _Copier(layout, name, budget)
        except NoEdit:
            continue
        if offers := list(islice(copier.offers(), _MOST_RULES_LISTED + 1)):
            has_more = len(offers) > _MOST_RULES_LISTED
            listed[copier.group] = MissingRules(
                copier.crawlers, copier.group.agents[0].line, offers[:_MOST_RULES_LISTED], has_more
            )
    return list(listed.values())


def _name_on(robots: RobotsFile, line: int) -> tuple[Group, str] | None:
    group = group_at(robots.google, line)
    names = [name for name, lines in group.lines_by_name.items() if line in lines] if group else []
    return (group, max(names, key=len)) if group and names else None


def copy_star_rules(robots: RobotsFile, chosen: Sequence[StarRule], budget: Budget) -> Proposal:
    """Copy each rule with the Allow lines that carve out of it. Raise NoEdit if any of them cannot be copied."""
    require_rules_file(robots)
    edited, steps, scopes = robots, [], []
    for name in dict.fromkeys(it.crawler for it in chosen):
        layout = Layout(edited)
        copier = _Copier(layout, name, budget)
        rules = [copier.rule_named(it.rule) for it in dict.fromkeys(chosen) if it.crawler == name]
        if not (rules := [rule for rule in rules if not copier.has(rule)]):
            continue
        lines = dict.fromkeys(line for rule in rules for line in copier.lines_for(rule))
        lines |= dict.fromkeys(copier.blocks_to_keep(list(lines)))
        if layout.runs_on(copier.group) or layout.is_harmlessly_joined(copier.group):
            edited = layout.edited(
                layout.add_groups([([as_text(it.value) for it in copier.group.agents], list(lines))])
            )
        else:
            edited = layout.edited(layout.add_rules(copier.group, list(lines)))
        first_line = copier.group.agents[0].line
        scopes.append(Scope(Direction.CLOSES, tuple(it.pattern for it in rules), Reach(layout).crawlers_at(first_line)))
        for rule in rules:
            title = f"Copy {quoted(rule.text)} into the group for {copier.crawlers}"
            steps.append(Offer(f"repair:{FINDING}:{first_line}", title, False, (rule.line,), f"{FINDING}-{first_line}"))
    if not steps:
        raise NoEdit(notice("already-so"))
    title = steps[0].title if len(steps) == 1 else f"Copy {counted(len(steps), '* rule')}"
    offer = Offer(",".join(it.key for it in chosen), title, False)
    return confirm(robots, edited, offer, budget, (), steps, scopes=scopes)


class _Copier:
    """Works out the lines for one crawler's group."""

    def __init__(self, layout: Layout, name: str, budget: Budget) -> None:
        crawler, view = crawler_named(name), layout.robots.google
        # Google gives a name without rules those of the next group. By its own reading this crawler may get none.
        if any(map(layout.runs_on, layout.robots.read_by(crawler).choose(crawler)[1])):
            view = layout.robots.read_by(crawler)
        self._name, self._budget = name, budget
        self._star, own = layout.robots.google.select(ANY_OTHER), view.select(crawler)
        self._own = own.rules
        if own.name in (None, ANY):
            raise NoEdit(notice("not-copied:no-group", crawler=quoted(name)))
        if not (owned := [group for group in own.groups if layout.is_owned(group)]):
            raise NoEdit(notice("blocked-by-cdn"))
        self.group = min(owned, key=lambda group: len(group.agents))
        names = [as_text(agent.value) for agent in self.group.agents]
        if all("image" in it.lower() for it in names):
            raise NoEdit(notice("not-copied:images", crawler=quoted(name)))
        self.crawlers = name_crawlers(names)
        self._rule_sets = list(Reach(layout).rule_sets_at(self.group.agents[0].line))
        self._blocks = {it.pattern: it for it in self._star.rules.contenders if it.verdict is Verdict.BLOCKED}

    def offers(self) -> Iterator[Offer]:
        for rule in sorted(self._blocks.values(), key=lambda rule: rule.line):
            self._budget.check()
            try:
                if not self.has(rule):
                    self._exceptions(rule)
                    yield Offer(StarRule(self._name, rule.pattern).key, rule.text, False, (rule.line,))
            except NoEdit:
                continue

    def rule_named(self, text: str) -> Rule:
        field, colon, value = text.partition(":")
        pattern = (value if colon and field.strip().lower() == "disallow" else text).strip()
        if not (rule := self._blocks.get(encode_pattern(pattern.encode(errors="replace")))):
            raise NoEdit(notice("not-copied:no-rule", rule=quoted(f"Disallow: {pattern}")))
        return rule

    def has(self, rule: Rule) -> bool:
        """Tell whether the crawler is already kept from all that this rule keeps from others."""
        forms = (
            it for it in requestable_forms(general_form(rule)) if self._star.rules.decide(it).verdict is rule.verdict
        )
        return all(self._own.decide(form).verdict is Verdict.BLOCKED for form in forms)

    def lines_for(self, rule: Rule) -> list[bytes]:
        exceptions = [outranking_line(Field.ALLOW, it, rule.length) for it in self._exceptions(rule)]
        return [*exceptions, *repeat_rules([rule], self._star, self._own, self._budget)]

    def blocks_to_keep(self, lines: list[bytes]) -> Iterator[bytes]:
        """Yield Disallow lines for what the group blocks today and the new Allow lines would open."""
        added = RobotsFile(b"\n".join([b"User-agent: *", *lines])).google.rules_for(ANY_OTHER)
        blocks = [it for it in self._own.contenders if it.verdict is Verdict.BLOCKED]
        for allow in (it for it in added.contenders if it.verdict is Verdict.ALLOWED):
            for block in (it for it in blocks if it.rank < allow.rank):
                self._budget.check()
                for pattern in self._still_blocked(allow, block):
                    yield outranking_line(Field.DISALLOW, pattern, allow.length + 1)

    def _still_blocked(self, allow: Rule, block: Rule) -> list[str]:
        """Return the patterns that the two share, but none that would defeat an Allow of the group."""
        allows = (it for it in self._own.contenders if it.verdict is Verdict.ALLOWED)
        winners = [general_form(it) for it in allows if it.rank > block.rank]
        forms = shared_forms(general_form(allow), general_form(block), _MOST_EXCEPTIONS) or ()
        return [as_pattern(form) for form in forms if all(shared_forms(form, it, 1) == [] for it in winners)]

    def _exceptions(self, rule: Rule) -> list[str]:
        """Return what the group's own Allow lines open among the rule's URLs. Raise NoEdit if it cannot be copied."""
        if rule.matches("/"):
            raise NoEdit(notice("not-copied:whole-site", rule=quoted(rule.text)))
        if is_about_assets(rule.pattern) or any(map(rule.matches, _ANY_ASSET)):
            raise NoEdit(notice("not-copied", rule=quoted(rule.text)))
        patterns: dict[str, None] = {}
        for rules in self._rule_sets:
            catch_all = rules.decide(EVERY_PATH)
            for allow in (it for it in rules.contenders if it.verdict is Verdict.ALLOWED):
                self._budget.check()
                if allow is catch_all and allow.rank < rule.rank:
                    continue
                shared = _shared_urls(allow, rule, rules)
                if shared is None or len(patterns) + len(shared) > _MOST_EXCEPTIONS:
                    raise NoEdit(notice("not-copied:allowed", rule=quoted(rule.text), allow=quoted(allow.text)))
                patterns |= dict.fromkeys(shared)
        return list(patterns)


def _shared_urls(allow: Rule, block: Rule, rules: RuleSet) -> list[str] | None:
    """Return the patterns that would keep an Allow's URLs open, or None if the Allow and the block cannot both hold."""
    if all(map(allow.matches, requestable_forms(general_form(block)))):
        return None
    # An Allow that lies wholly inside the block and is longer wins by itself.
    if allow.rank > block.rank and all(map(block.matches, requestable_forms(general_form(allow)))):
        return []
    if (forms := shared_forms(general_form(allow), general_form(block), _MOST_EXCEPTIONS + 1)) is None:
        return None
    is_open = (any(rules.decide(it).verdict is Verdict.ALLOWED for it in requestable_forms(form)) for form in forms)
    return list(map(as_pattern, compress(forms, is_open)))
