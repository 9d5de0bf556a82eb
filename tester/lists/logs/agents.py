"""Which bot a User-Agent header names, if any."""

import re
from enum import Enum, auto
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from tester.engine.crawlers.crawler import Purpose
from tester.engine.crawlers.names import KNOWN, MAX_USER_AGENT_LENGTH, known_crawlers_in

# "TelegramBot (like TwitterBot)" is not Twitterbot, and a contact address is not a name.
_NOT_ITS_NAME = re.compile(r"https?://[^\s;)]*|www\.[^\s;)]*|(?<![^\s;(])[^\s;(@]*+@[^\s;)]*|\blike [\w-]+", re.I)
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9_.!-]*")
_BOT_WORD = re.compile(r"(?<!cu)bot(?![a-z])|spider|crawl|scraper")
_BROWSER_WORD = re.compile(r"mozilla|compatible|applewebkit|khtml|gecko|chrome|safari|version|mobile|msie", re.I)
_FOR_A_PERSON = re.compile(r"user|preview|fetch|agent|link|embed|unfurl|proxy", re.IGNORECASE)
_CRAWLING_TAGS = {"search-engine", "seo", "archiver", "academic"}
_PLAIN_PATTERN = re.compile(r"(?:[^\\\[(|^$*+?]|\\\W)+")
_SPACED_TOKENS = [name for name in KNOWN if " " in name]
_MAX_NAME_LENGTH = 40
UNNAMED = "Other bots"


class Crawling(Enum):
    YES = auto()
    NO = auto()
    IF_IT_READS_ROBOTS_TXT = auto()


class Bot(NamedTuple):
    name: str
    crawling: Crawling
    is_listed: bool = False


def bot_named_in(agent: str) -> Bot | None:
    agent = agent[:MAX_USER_AGENT_LENGTH]
    own = _NOT_ITS_NAME.sub(lambda found: " " * len(found[0]), agent)
    lowered = own.lower()
    if known := known_crawlers_in(own) or [KNOWN[name] for name in _SPACED_TOKENS if name in lowered]:
        crawler = known[0]
        # AdSense's crawler fetches whichever URL a visitor has just seen an advertisement on.
        follows_people = crawler.purpose in (Purpose.USER_TRIGGERED, Purpose.PREVIEWS)
        follows_people |= crawler.token == "Mediapartners-Google"
        return Bot(crawler.token, Crawling.NO if follows_people else Crawling.YES, is_listed=True)
    start, end, tags = _catalogued(agent)
    if not end and not (_BOT_WORD.search(lowered) or "http://" in agent or "https://" in agent):
        return None
    name = _name(own, start, end)
    if name == UNNAMED or _FOR_A_PERSON.search(name) or tags - _CRAWLING_TAGS - {"ai-crawler"}:
        return Bot(name, Crawling.NO)
    return Bot(name, Crawling.YES if tags & _CRAWLING_TAGS else Crawling.IF_IT_READS_ROBOTS_TXT)


def _name(agent: str, start: int, end: int) -> str:
    words = [word for word in _WORD.finditer(agent) if not _BROWSER_WORD.fullmatch(word[0])]
    catalogued = " ".join(word[0] for word in words if word.start() < end and start < word.end())
    telling = (word[0] for word in words if _BOT_WORD.search(word[0].lower()))
    declared = (word[0] for word in words if agent[: word.start()].rstrip().endswith("compatible;") or not word.start())
    name = catalogued or next(telling, "") or next(declared, "")
    # A run of digits is a version, and could be an address or an account's number.
    return re.sub(r"\d[.\d]{2}(?![a-zA-Z]).*", "", name).rstrip("._- ")[:_MAX_NAME_LENGTH] or UNNAMED


def _catalogued(agent: str) -> tuple[int, int, set[str]]:
    """Return where the public catalogue's name for a bot starts and ends in this header, and what that bot is for."""
    plain, patterns = _catalogue()
    found = [(last + 1 - length, last + 1, tags) for last, (length, tags) in plain.iter(agent)]
    found += [(*match.span(), tags) for pattern, tags in patterns if (match := pattern.search(agent))]
    start, end, tags = min(found, key=lambda it: (it[0], -it[1]), default=(0, 0, []))
    return start, end, set(tags)


@cache
def _catalogue() -> tuple[Any, list[tuple[re.Pattern[str], list[str]]]]:
    """Nearly all of its 1,500 patterns are plain text, which one pass can look for at once."""
    import ahocorasick

    # Importing the package would read this file in the locale's encoding, which fails where that is not UTF-8.
    package: Any = find_spec("crawleruseragents")
    catalogue = Path(package.origin).with_name("crawler-user-agents.json")
    plain, patterns = ahocorasick.Automaton(), []
    for entry in msgspec.json.decode(catalogue.read_bytes()):
        pattern, tags = entry["pattern"], entry.get("tags", [])
        if _PLAIN_PATTERN.fullmatch(pattern):
            text = pattern.replace("\\", "")
            plain.add_word(text, (len(text), tags))
        else:
            patterns.append((re.compile(pattern), tags))
    plain.make_automaton()
    return plain, patterns
