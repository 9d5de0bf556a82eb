"""One robots.txt file, parsed once and seen as each reading sees it."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import chain, islice

from tester.engine.crawlers.crawler import ANY_OTHER, Crawler
from tester.engine.crawlers.names import KNOWN, crawler_named
from tester.engine.crawlers.table import CRAWLERS
from tester.engine.errors import TooLarge
from tester.engine.matching.groups import FileView, name_gaps
from tester.engine.readings import GOOGLE, RFC_9309, Reading
from tester.engine.syntax.agents import agent_token, agent_whole_name
from tester.engine.syntax.parser import MAX_READ_BYTES, Field, Record, content_of, parse, split_lines

MAX_FILE_BYTES = 2 * 1024 * 1024


def check_file_size(data: bytes) -> bytes:
    if len(data) > MAX_FILE_BYTES:
        raise TooLarge("This file is larger than 2 MiB. Google reads only the first 500 KiB, so test that part.")
    return data


class RobotsFile:
    def __init__(
        self, data: bytes, size_limit: int = MAX_READ_BYTES, cdn_blocks: frozenset[bytes] = frozenset()
    ) -> None:
        self.data = data
        self.cdn_blocks = cdn_blocks
        """The text of each block of lines that we saw a CDN add to the site's file."""
        self.parsed = parse(data, size_limit)
        self.google = FileView(self.parsed.records, GOOGLE)
        self._views = {GOOGLE: self.google}

    def with_data(self, data: bytes) -> "RobotsFile":
        """Return an edited version of the file, in which a CDN's blocks are still known."""
        return RobotsFile(data, cdn_blocks=self.cdn_blocks)

    def read_as(self, reading: Reading) -> FileView:
        """Return the file as a reading sees it. Where that is as Google does, it is the very same object."""
        if (view := self._views.get(reading)) is None:
            records = reading.records(self.parsed)
            is_alike = records == self.parsed.records and self._means_the_same_to(reading)
            view = self._views[reading] = self.google if is_alike else FileView(records, reading)
        return view

    def read_by(self, crawler: Crawler) -> FileView:
        return self.read_as(crawler.reading_used)

    @property
    def strict(self) -> FileView:
        return self.read_as(RFC_9309)

    def _means_the_same_to(self, reading: Reading) -> bool:
        groups = self.google.groups
        if any(map(reading.ends_names, self._name_gaps)):
            return False
        if any(re.search(special, self._rule_values) for special in reading.special_rules):
            return False
        return reading.agent_names is GOOGLE.agent_names or all(
            reading.agent_names(agent.value) == GOOGLE.agent_names(agent.value)
            for group in groups
            for agent in group.agents
        )

    @cached_property
    def _name_gaps(self) -> list[list[Record]]:
        return [between for _, between in name_gaps(self.parsed.records)]

    @cached_property
    def _rule_values(self) -> bytes:
        return b"\n".join([record.value for group in self.google.groups for record in group.rule_records])

    @cached_property
    def uncut(self) -> "RobotsFile":
        """The file as it would be read without the size limit."""
        whole = RobotsFile(self.data, len(self.data))
        self.all_lines = whole.parsed.lines  # There may be a million, and one list of them is enough.
        return whole

    @cached_property
    def all_lines(self) -> list[bytes]:
        """Also the lines past the size limit."""
        return split_lines(self.data) if self.parsed.is_cut else self.parsed.lines

    @property
    def first_unread_line(self) -> int:
        return self.parsed.severed_line or len(self.parsed.lines) + 1

    def unread_lines(self) -> Iterable[bytes]:
        """Return the lines that the size limit takes away, in whole or in part."""
        return islice(self.all_lines, self.first_unread_line - 1, None) if self.parsed.is_cut else ()

    @cached_property
    def unread_records(self) -> list[bytes]:
        return list(filter(None, map(content_of, self.unread_lines())))

    @cached_property
    def sitemaps(self) -> list[Record]:
        return [record for record in self.parsed.records if record.field is Field.SITEMAP]

    @cached_property
    def crawl_delays(self) -> list[Record]:
        return [record for record in self.parsed.records if is_crawl_delay(record)]


def crawlers_concerned(*files: RobotsFile, include_cut_names: bool = True) -> dict[str, Crawler]:
    """Return all known crawlers, `*`, and each name in the files.

    A cut name is Google's Foo for Foo2Bot. That of a known crawler, such as MJ for MJ12bot, is no crawler.
    """
    values = [agent.value for robots in files for group in robots.google.groups for agent in group.agents]
    crawlers = {crawler.token.lower(): crawler for crawler in (*CRAWLERS, ANY_OTHER)}
    cut_names = (agent_token(it) for it in values if include_cut_names and agent_whole_name(it).lower() not in KNOWN)
    for name in chain(map(agent_whole_name, values), cut_names):
        if name and name.lower() not in crawlers:
            crawlers[name.lower()] = crawler_named(name)
    return {crawler.token: crawler for crawler in crawlers.values()}


def is_crawl_delay(record: Record) -> bool:
    return record.field is Field.OTHER and record.has_colon and record.name.lower() == b"crawl-delay"
