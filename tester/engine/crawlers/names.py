"""Which crawler a name means."""

import re
from collections.abc import Sequence
from functools import lru_cache

from tester.engine.crawlers.crawler import ANY, ANY_OTHER, Claim, Crawler, Purpose
from tester.engine.crawlers.table import CRAWLERS
from tester.engine.errors import Refusal, TooLarge
from tester.engine.notices import Notice, notice
from tester.engine.phrases import listed

MAX_CRAWLERS = 100
MAX_NAME_LENGTH = 100
MAX_USER_AGENT_LENGTH = 500

KNOWN = {crawler.token.lower(): crawler for crawler in CRAWLERS}
GOOGLEBOT = KNOWN["googlebot"]
IMAGE_SEARCH = KNOWN["googlebot-image"]
MAJOR_SEARCH = (GOOGLEBOT, KNOWN["bingbot"])

_BRAND_FOR_CRAWLER = {
    "google": "Googlebot",
    "bing": "bingbot",
    "baidu": "Baiduspider",
    "duckduckgo": "DuckDuckBot",
    "openai": "GPTBot",
    "chatgpt": "GPTBot",
    "anthropic": "ClaudeBot",
    "claude": "ClaudeBot",
    "perplexity": "PerplexityBot",
    "ahrefs": "AhrefsBot",
    "semrush": "SemrushBot",
}
# How Search Console and the operators' pages write these names.
_SPOKEN_NAMES = {key.replace("-", ""): crawler for key, crawler in KNOWN.items()} | dict.fromkeys(
    ("googlebotsmartphone", "googlebotdesktop"), GOOGLEBOT
)
_MAIN_CRAWLERS = {"yandex": "yandexbot", "baiduspider": "baiduspider"}
_FAMILY = rf"(?ai)({'|'.join(_MAIN_CRAWLERS)})[a-z-]*"
# A name ends at a version, a comment, a semicolon or an address: "Slackbot-LinkExpanding 1.0 (+https://…)".
_AFTER_THE_NAME = r"(?is)(?:[/(;]|\s(?:v?\d+\.\d|[+-]\s*http|http|-\s)).*"
_ADDRESS = r"(?i)https?://[^\s;)]*|[^\s;(]*@[^\s;)]*"
_SECOND_NAME = r"[^(;]*,[^(]*"


class BadCrawler(Refusal):
    pass


def find_crawler(typed: str) -> Crawler:
    """Take a token, with or without its version, or a whole User-Agent header."""
    if known := KNOWN.get(typed.lower()):
        return known
    text = re.sub(r"(?i)^user-agent\s*:", "", typed.strip().strip("\"'“”")).strip()
    name = re.sub(_AFTER_THE_NAME, "", text).strip()
    if " " in text and (spoken := _spoken(text)):
        return spoken
    if name != text and name.lower() not in KNOWN and len(text) <= MAX_USER_AGENT_LENGTH:
        # A browser's name can come first, and the address of the crawler's own page can name another crawler.
        if named := known_crawlers_in(re.sub(_ADDRESS, "", text)):
            return named[0]
        if name.lower() == "mozilla":
            raise BadCrawler("This is a whole User-Agent header. Enter only the crawler’s name, such as ExampleBot.")
    if not name:
        raise BadCrawler("Enter a crawler’s name, such as Googlebot.")
    if len(name) > MAX_NAME_LENGTH or len(text) > MAX_USER_AGENT_LENGTH:
        raise BadCrawler(f"A crawler’s name can have at most {MAX_NAME_LENGTH} characters.")
    if not text.isprintable():
        raise BadCrawler("The crawler’s name holds an invisible character. Type it again.")
    if "," in name or (name != text and re.fullmatch(_SECOND_NAME, text)):
        raise BadCrawler("Name one crawler at a time, without commas.")
    return (_spoken(name) if " " in name else None) or crawler_named(name)


def _spoken(name: str) -> Crawler | None:
    return _SPOKEN_NAMES.get(re.sub(r"[ ()-]", "", name.lower()))


def find_crawlers(names: Sequence[str]) -> list[Crawler]:
    if len(names) > MAX_CRAWLERS:
        raise TooLarge(f"One run takes at most {MAX_CRAWLERS} crawlers.")
    return [find_crawler(name) for name in names]


def crawler_named(name: str) -> Crawler:
    return ANY_OTHER if name == ANY else KNOWN.get(name.lower()) or _unlisted(name)


def _unlisted(name: str) -> Crawler:
    """A robot that is not in the table, such as YandexVideo, reads a file as its operator's other robots do."""
    family = re.fullmatch(_FAMILY, name)
    if not family:
        return Crawler(name)
    main = KNOWN[_MAIN_CRAWLERS[family[1].lower()]]
    return Crawler(
        name,
        fallbacks=tuple(fallback for fallback in main.fallbacks if fallback.lower() != name.lower()),
        when_unreachable=main.when_unreachable,
        reading=main.reading,
        may_take_first_match=main.may_take_first_match,
    )


def crawlers_for(purpose: Purpose) -> list[Crawler]:
    return [crawler for crawler in CRAWLERS if crawler.purpose is purpose]


def inspectors_of(crawlers: Sequence[Crawler]) -> list[Crawler]:
    return [tool for tool in CRAWLERS if tool.inspects and any(it.token in tool.fallbacks for it in crawlers)]


def name_crawlers(names: Sequence[str], most: int = 4) -> str:
    """Put a list of crawlers into words. It may be cut short, so the names that readers look for come first."""
    first = [crawler.token for crawler in MAJOR_SEARCH if crawler.token in names]
    named = listed([name for name in dict.fromkeys([*first, *names]) if name != ANY], most)
    return ", plus ".join(filter(None, [named, f"{ANY_OTHER.label} that follows *" if ANY in names else ""]))


def known_crawlers_in(text: str) -> list[Crawler]:
    return [KNOWN[word] for word in re.findall(r"[\w.-]+", text.lower()) if word in KNOWN]


@lru_cache(maxsize=256)
def nearest_token(name: str) -> str | None:
    """Return the known crawler that a lower-case name is probably a slip for."""
    if name in _BRAND_FOR_CRAWLER:
        return _BRAND_FOR_CRAWLER[name]
    if len(name) < 6 or name in KNOWN or not any(_may_be_slip(name, known) for known in KNOWN):
        return None
    from rapidfuzz import process  # slow to import, and seldom needed
    from rapidfuzz.distance import OSA

    nearest = process.extractOne(name, list(KNOWN), scorer=OSA.distance, score_cutoff=1)
    if nearest is None:
        return None
    known = nearest[0]
    # Among short names one other letter makes another crawler: Roverbot is not rogerbot.
    is_slip = len(name) > 8 or len(name) != len(known) or sorted(name) == sorted(known)
    return KNOWN[known].token if is_slip and known[0] == name[0] else None


def _may_be_slip(name: str, known: str) -> bool:
    """One slip changes the length by one at most, and takes away and adds one letter at most."""
    return name[0] == known[0] and abs(len(name) - len(known)) <= 1 and len(set(name) ^ set(known)) <= 2


def name_doubt(crawler: Crawler, group: str | None) -> Notice | None:
    """Return a warning for a name that neither we nor the file know."""
    if crawler.operator or crawler.token in (ANY, group):
        return None
    meant = nearest_token(crawler.token.lower())
    advice = f"Did you mean {meant}?" if meant else "Check the spelling."
    names = " and then for ".join(["its own name", *crawler.fallbacks])
    return notice("crawler-unknown", crawler=crawler.token, names=names, advice=advice)


def caveats_about(crawler: Crawler, group: str | None) -> list[Notice]:
    """Return what is not known, or not promised, about a crawler whose verdict came from this group."""
    caveats = []
    if unknown := name_doubt(crawler, group):
        caveats.append(unknown)
    if doubt := crawler.doubt_about(group):
        caveats.append(notice("fallback-unconfirmed", crawler=crawler.token, doubt=doubt))
    if crawler.obeys is Claim.NO:
        caveats.append(notice("does-not-obey", crawler=crawler.token, operator=crawler.operator))
    elif crawler.obeys is Claim.NOT_ALWAYS:
        caveats.append(notice("may-not-obey", crawler=crawler.token, operator=crawler.operator))
    elif crawler.obeys is Claim.UNKNOWN and crawler.operator and not crawler.control_only:
        caveats.append(notice("obeying-unconfirmed", crawler=crawler.token))
    return caveats
