"""Recognises a page that answers with success and says that the site is closed for now."""

import re

from tester.engine.pages.document import Document
from tester.engine.pages.headings import content_of, is_short, parts_of, plain_words, sentences_of, text_of
from tester.engine.phrases import quoted

_SITE = r"(?:(?:the|this|our) )?(?:new )?(?:site|website|shop|store|page|service)"
_SUBJECT = rf"(?:(?:sorry|oops) )?(?:{_SITE} (?:is )?|we (?:are|re) )?(?:(?:currently|temporarily|briefly) )?"
_STATES = (
    r"(?:under|undergoing|(?:down|closed|offline|unavailable) for) (?:(?:scheduled|planned|routine|some) )?maintenance",
    r"(?:in )?maintenance mode(?: is on)?|under construction|(?:coming|opening|launching) soon|temporarily unavailable",
    rf"(?:(?:we|{_SITE}) (?:will|ll) )?(?:be )?(?:right back|back (?:soon|shortly))",
    r"wartungsmodus|wartungsarbeiten|site en (?:maintenance|construction)|(?:sitio )?en construcción",
    r"sitio en mantenimiento|sito in (?:manutenzione|costruzione)|site em (?:manutenção|construção)",
    r"сайт на (?:обслуживании|реконструкции)|(?:ただいま)?メンテナンス中(?:です)?|网站维护中",
)
_CLOSED = re.compile(rf"{_SUBJECT}(?:{'|'.join(_STATES)})")
_OPENING_SENTENCES = 3


def why_holding(document: Document) -> str:
    """Return the reason as a clause, or "" for a page that looks real.

    A cinema also has the heading "Coming soon", so only the title counts on a page with much else.
    """
    title = text_of(document.tree.css_first("title"))
    if _says_closed(title):
        return f"its title is {quoted(title)}"
    content = content_of(document)
    if not is_short(content):
        return ""
    # A firm that does maintenance has more in its title than that word.
    if plain_words(title) == "maintenance":
        return f"its title is {quoted(title)}"
    return next((f"it says {quoted(it)}" for it in sentences_of(content)[:_OPENING_SENTENCES] if _says_closed(it)), "")


def _says_closed(text: str) -> bool:
    return any(map(_CLOSED.fullmatch, parts_of(text)))
