"""A page's headings and its own text, in the form in which they are compared with set phrases."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tester.engine.pages.document import Document

_LONGEST_HEADING = 200
_LONGEST_SITE_NAME = 3  # words
_SHORT_PAGE = 600  # characters, without the menus
_SEPARATOR = re.compile(r"\s(?:[-/~»«]+|::)\s|[|–—·•]")
_PUNCTUATION = re.compile(r"[\W_]+")
_SENTENCE_END = re.compile(r"[.!\n]")
_NOT_CONTENT = "script, style, noscript, template, svg, nav, aside, footer, dialog, [hidden]"


def content_of(document: Document) -> LexborHTMLParser:
    """Return the page without its menus, and without what a reader does not see."""
    content = document.tree.clone()
    for tag in reversed(content.css(_NOT_CONTENT)):
        tag.decompose()
    return content


def is_short(content: LexborHTMLParser) -> bool:
    return len("".join(_body_text(content).split())) <= _SHORT_PAGE


def sentences_of(content: LexborHTMLParser) -> list[str]:
    return [text for it in _SENTENCE_END.split(_body_text(content)) if (text := it.strip()[:_LONGEST_HEADING])]


def _body_text(content: LexborHTMLParser) -> str:
    return content.body.text(separator="\n") if content.body else ""


def parts_of(heading: str) -> list[str]:
    """What follows a colon counts after a site's name. What precedes one is more often an article's subject."""
    parts = _SEPARATOR.split(heading)
    name, _, rest = parts[0].partition(": ")
    return [plain_words(part) for part in (*parts, rest if len(name.split()) <= _LONGEST_SITE_NAME else "")]


def plain_words(text: str) -> str:
    return _PUNCTUATION.sub(" ", text.lower()).strip()


def text_of(tag: LexborNode | None) -> str:
    return " ".join(tag.text(separator=" ").split())[:_LONGEST_HEADING] if tag else ""
