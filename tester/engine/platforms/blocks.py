"""A file as a platform writes it: runs of User-agent lines, each with the lines below it."""

import re

from msgspec import Struct

from tester.engine.matching.robots import RobotsFile
from tester.engine.platforms.stock_rules import SHOP_NUMBER
from tester.engine.syntax.parser import Field, Record, as_text

_NUMBER_FIRST = r"(?<=: )/\d+/(?=(?:checkouts|orders)$)"


class Block(Struct, frozen=True):
    """Unlike a group, it ends at the next User-agent line even if it holds only a Crawl-delay."""

    agent_records: list[Record]
    records: list[Record]
    """Sitemap lines belong to no block."""

    @property
    def agents(self) -> list[str]:
        return [as_text(record.value).lower() for record in self.agent_records]


def blocks_of(robots: RobotsFile) -> list[Block]:
    blocks: list[Block] = []
    for record in robots.parsed.records:
        if record.field is Field.USER_AGENT:
            if not blocks or blocks[-1].records:
                blocks.append(Block([], []))
            blocks[-1].agent_records.append(record)
        elif blocks and record.field is not Field.SITEMAP:
            blocks[-1].records.append(record)
    return blocks


def plain_line(record: Record) -> str:
    return f"{as_text(record.name).capitalize()}: {as_text(record.value)}"


def stock_line(record: Record) -> str:
    """Return a line as the table of defaults would spell it."""
    return re.sub(_NUMBER_FIRST, SHOP_NUMBER, plain_line(record))
