"""Finds the signs of platforms in headers, a home page and a file, and weighs them."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from tester.engine.platforms.guess import Basis, Guess, Sign
from tester.engine.platforms.platform import Platform
from tester.engine.platforms.table import CLOUDFLARE, NEXT_JS, PLAIN_HOSTING, PLATFORMS

if TYPE_CHECKING:
    from tester.engine.pages.document import Document


def header_signs(headers: Mapping[str, str]) -> list[Sign]:
    values = {name.lower(): headers[name].lower() for name in headers}
    keys = [
        platform.key
        for platform in PLATFORMS.values()
        if any(name in values and text in values[name] for name, text in platform.marks.headers.items())
    ]
    if "cf-ray" in values or values.get("server") == "cloudflare":
        keys.append(CLOUDFLARE.key)
    return [Sign(key, Basis.HEADERS) for key in keys]


def page_signs(document: "Document") -> list[Sign]:
    tags = document.tree.css('meta[name="generator" i]')
    generators = [(tag.attributes.get("content") or "").strip().lower() for tag in tags]
    signs = []
    for platform in PLATFORMS.values():
        marks = platform.marks
        if marks.generator and any(text.startswith(marks.generator) for text in generators):
            signs.append(Sign(platform.key, Basis.GENERATOR))
        elif marks.selector and document.tree.css_first(marks.selector):
            signs.append(Sign(platform.key, Basis.HOME_PAGE))
    return signs


def recognise(data: bytes, signs: Iterable[Sign] = ()) -> Guess:
    """Guess from a robots.txt file and the signs that were seen elsewhere."""
    seen = [*signs, *_file_signs(data)]
    cloudflare = any(sign.platform == CLOUDFLARE.key for sign in seen)
    ranked = sorted((sign for sign in seen if sign.platform in PLATFORMS), key=_rank)
    if not ranked:
        return Guess(cloudflare=cloudflare)
    best = ranked[0]
    plugin = next((sign for sign in ranked if PLATFORMS[sign.platform].runs_on == best.platform), best)
    return Guess(plugin.platform, plugin.basis, cloudflare)


def chosen_platform(key: str, cloudflare: bool) -> Guess | None:
    return Guess(key, Basis.OWNER, cloudflare) if key in PLATFORMS else None


def platform_of(guess: Guess) -> Platform:
    return PLATFORMS.get(guess.key, PLAIN_HOSTING)


def _file_signs(data: bytes) -> list[Sign]:
    text = data.lower()
    return [
        Sign(platform.key, Basis.FILE)
        for platform in PLATFORMS.values()
        if any(all(part in text for part in parts) for parts in platform.marks.file)
    ]


def _rank(sign: Sign) -> tuple[int, bool]:
    # A Next.js front shows the markup of the system behind it, and serves robots.txt itself.
    return list(Basis).index(sign.basis), sign.platform != NEXT_JS.key
