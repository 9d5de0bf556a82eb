"""Writes a draft as Shopify's robots.txt.liquid, which leaves Shopify's own rules for Shopify to print.

The template follows the draft line by line, so that no group moves or joins another. Where a group holds default
rules, one loop over `robots.default_groups` stands in for them. It passes over the defaults that the draft lacks, and
prints any that Shopify adds later.
"""

import re
from collections.abc import Iterable, Iterator

from tester.engine.matching.robots import RobotsFile
from tester.engine.phrases import listed
from tester.engine.platforms.blocks import Block, blocks_of, plain_line, stock_line
from tester.engine.platforms.stock_rules import SHOP_NUMBER, SHOPIFY, SHOPIFY_TEMPLATE
from tester.engine.syntax.edits import apply_edits, replace_line
from tester.engine.syntax.parser import RULE_FIELDS, Field, as_text
from tester.engine.urls import absolute, host_of

_MOST_NAMED = 20
_EACH_GROUP = "{% for group in robots.default_groups %}{% assign name = group.user_agent.value | downcase %}"
_LINE = "{% assign line = rule.directive | append: ': ' | append: rule.value | strip %}"
# Liquid has no escapes within quotes, so other text is never put there. No default rule holds any.
_QUOTABLE = re.compile(r"[ !#-&(-\[\]-z|~]+")


def liquid_template(draft: RobotsFile, live: RobotsFile, site: str) -> str:
    """`live` is the file that the store serves today, which shows the defaults that it really has."""
    lines = {number: _as_liquid_text(as_text(line)) + "\n" for number, line in enumerate(draft.all_lines, 1)}
    blocks, served = blocks_of(draft), _lines_by_agent(live if live.parsed.records else draft)
    unplaced = set(SHOPIFY_TEMPLATE)
    for block in blocks:
        if len(block.agents) == 1 and (agent := block.agents[0]) in unplaced:
            unplaced.remove(agent)
            lines |= _with_loop(block, served.get(agent, {}), lines)
    for number in _own_sitemap_lines(draft, live, site):
        # A store with several domains gives each its own sitemap.
        lines[number] = _for_group("*", "{{ group.sitemap | strip }}") + "\n"
    known = [*SHOPIFY, *served, *(agent for block in blocks for agent in block.agents)]
    return _comment(draft, live) + "".join(lines.values()) + _later_groups(known, blocks)


def _comment(draft: RobotsFile, live: RobotsFile) -> str:
    """Tell whoever opens the theme what the template does. Shopify prints none of this."""
    lines = [
        "This template makes your store's robots.txt. Its loops print Shopify's own rules, so those stay up to date.",
        "They leave out any rule that is listed after the word when.",
        "To go back to Shopify's default file, delete this template.",
    ]
    before, after = _described_lines(live), _described_lines(draft)
    if before and before.keys() != after.keys():
        for verb, own, other in (("drops", before, after), ("adds", after, before)):
            changed = [f"  {line}" for line in own if line not in other]
            lines += ["", f"Compared with the file that it replaced, it {verb}:", *(changed or ["  no rule"])]
    # Liquid reads tags even within a comment.
    text = "\n".join(lines).replace("{", "%7B")
    return f"{{% comment %}}\n{text}\n{{% endcomment -%}}\n"


def _described_lines(robots: RobotsFile) -> dict[str, None]:
    lines: dict[str, None] = {}
    for block in blocks_of(robots):
        names = listed([as_text(record.value) for record in block.agent_records], _MOST_NAMED)
        lines |= dict.fromkeys(f"{plain_line(record)}  (for User-agent: {names})" for record in block.records)
    return lines | dict.fromkeys(plain_line(it) for it in robots.parsed.records if it.field is Field.SITEMAP)


def without_unknown_lines(live: RobotsFile, *known: RobotsFile) -> RobotsFile:
    """Leave out the lines that a template would have let through as new defaults of Shopify's."""
    seen = {agent: set(lines) for agent, lines in SHOPIFY.items()}
    for robots in known:
        for agent, lines in _lines_by_agent(robots).items():
            seen.setdefault(agent, set()).update(lines.values())
    numbers = []
    for block in blocks_of(live):
        if len(block.agents) != 1:
            continue
        if (agent := block.agents[0]) not in seen:
            numbers += [record.line for record in block.agent_records + block.records]
        elif agent in SHOPIFY:
            numbers += [record.line for record in block.records if stock_line(record) not in seen[agent]]
    return live.with_data(apply_edits(live.data, map(replace_line, numbers)))


def _as_liquid_text(text: str) -> str:
    """Every tag starts with a brace, so a brace that is printed from a string starts none."""
    return text.replace("{", "{{ '{' }}")


def _lines_by_agent(robots: RobotsFile) -> dict[str, dict[str, str]]:
    """Return each crawler's lines as Shopify would print them, with their spelling in the table of defaults."""
    lines: dict[str, dict[str, str]] = {}
    for block in blocks_of(robots):
        # Shopify gives each of its crawlers a group of its own.
        if len(block.agents) == 1:
            lines.setdefault(block.agents[0], {}).update({plain_line(it): stock_line(it) for it in block.records})
        else:
            lines |= {agent: lines.get(agent, {}) for agent in block.agents}
    return lines


def _with_loop(block: Block, served: dict[str, str], lines: dict[int, str]) -> dict[int, str]:
    """Return the block's lines that change, by number."""
    agent = block.agents[0]
    kept = [record for record in block.records if served.get(plain_line(record)) in SHOPIFY_TEMPLATE[agent]]
    if not kept:
        return {}
    printed = set(map(plain_line, kept))
    defaults = [line for line in SHOPIFY[agent] if SHOP_NUMBER not in line]
    loop = _rules_except(line for line in (*defaults, *served) if line not in printed)
    changed = {record.line: "" for record in kept}
    if len(kept) < len(block.records):
        return changed | {kept[0].line: _for_group(agent, loop)}
    # Should Shopify drop the group, a User-agent line that stayed behind would join the next one.
    head = block.agent_records[0].line
    return changed | {head: _for_group(agent, lines[head] + loop)}


def _for_group(agent: str, body: str) -> str:
    return f"{_EACH_GROUP}{{% if name == '{agent}' %}}{body}{{% endif %}}{{% endfor %}}"


def _rules_except(lines: Iterable[str]) -> str:
    skipped = _when(lines)
    printing = f"{{% case line %}}{skipped}{{% else %}}{{{{ line }}}}\n{{% endcase %}}" if skipped else "{{ line }}\n"
    return f"{{% for rule in group.rules %}}{_LINE}{printing}{{% endfor %}}"


def _when(texts: Iterable[str]) -> str:
    quoted = [f"'{text}'" for text in dict.fromkeys(texts) if _QUOTABLE.fullmatch(text)]
    return f"{{% when {', '.join(quoted)} %}}" if quoted else ""


def _own_sitemap_lines(draft: RobotsFile, live: RobotsFile, site: str) -> Iterator[int]:
    served = {record.value for record in live.parsed.records if record.field is Field.SITEMAP}
    for record in draft.parsed.records:
        target = record.field is Field.SITEMAP and record.value in served and absolute(as_text(record.value))
        if site and target and (host_of(target.origin), target.path) == (host_of(site), "/sitemap.xml"):
            yield record.line


def _later_groups(known_agents: list[str], blocks: list[Block]) -> str:
    """Print the groups that Shopify adds later."""
    is_open = blocks and not any(record.field in RULE_FIELDS for record in blocks[-1].records)
    # Without a rule of its own, the draft's last group would take those of the next.
    closing = "Disallow:\n" if is_open else ""
    group = f"{closing}\nUser-agent: {{{{ group.user_agent.value }}}}\n{_rules_except(())}"
    return f"{_EACH_GROUP}{{% case name %}}{_when(known_agents)}{{% else %}}{group}{{% endcase %}}{{% endfor %}}\n"
