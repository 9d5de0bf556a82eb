"""Where operators publish their crawlers' addresses, and how long each may go on using an old robots.txt."""

from datetime import timedelta
from typing import NamedTuple

# RFC 9309 lets a crawler use its copy for this long. Google, OpenAI and Perplexity state the same.
_USUAL_DELAY = timedelta(hours=24)
_AMAZON_DELAY = timedelta(days=30)
_GOOGLE = "https://developers.google.com/static/crawling/ipranges/"


class Published(NamedTuple):
    ranges_url: str
    delay: timedelta = _USUAL_DELAY


_GOOGLE_COMMON = (
    "Googlebot",
    "Googlebot-Image",
    "Googlebot-Video",
    "GoogleOther",
    "GoogleOther-Image",
    "GoogleOther-Video",
    "Google-CloudVertexBot",
)
_GOOGLE_SPECIAL = ("AdsBot-Google", "AdsBot-Google-Mobile", "Mediapartners-Google")

PUBLISHED = {
    **dict.fromkeys(_GOOGLE_COMMON, Published(_GOOGLE + "common-crawlers.json")),
    **dict.fromkeys(_GOOGLE_SPECIAL, Published(_GOOGLE + "special-crawlers.json")),
    **dict.fromkeys(("ClaudeBot", "Claude-SearchBot"), Published("https://claude.com/crawling/bots.json")),
    "bingbot": Published("https://www.bing.com/toolbox/bingbot.json"),
    "GPTBot": Published("https://openai.com/gptbot.json"),
    "OAI-SearchBot": Published("https://openai.com/searchbot.json"),
    "OAI-AdsBot": Published("https://openai.com/adsbot.json"),
    "PerplexityBot": Published("https://www.perplexity.ai/perplexitybot.json"),
    "Applebot": Published("https://search.developer.apple.com/applebot.json"),
    "DuckDuckBot": Published("https://duckduckgo.com/duckduckbot.json"),
    "DuckAssistBot": Published("https://duckduckgo.com/duckassistbot.json", timedelta(hours=72)),
    "CCBot": Published("https://index.commoncrawl.org/ccbot.json"),
    "Amazonbot": Published("https://developer.amazon.com/amazonbot/ip-addresses/", _AMAZON_DELAY),
    "Amzn-SearchBot": Published("https://developer.amazon.com/amazonbot/searchbot-ip-addresses/", _AMAZON_DELAY),
    "AhrefsBot": Published("https://api.ahrefs.com/v3/public/crawler-ip-ranges"),
    "MistralAI-Index": Published("https://mistral.ai/mistralai-index-ips.json"),
}
"""By token. Fetchers that act for a person are left out, since they are never held to the file."""


def delay_of(token: str) -> timedelta:
    return PUBLISHED[token].delay if token in PUBLISHED else _USUAL_DELAY
