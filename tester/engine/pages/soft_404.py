"""Recognises a page that answers with success and says that it does not exist."""

import re

from tester.engine.pages.document import Document
from tester.engine.pages.headings import content_of, is_short, parts_of, plain_words, sentences_of, text_of
from tester.engine.phrases import quoted

_STATUS = r"(?:(?:http|error|erreur|fehler|errore|erro|fout|ошибка) )*(?:404|410)(?: error)?"
_THING = r"(?:(?:the|this|that) )?(?:requested )?(?:page|file|product|item|article|post|content|url|resource)"
_PHRASES = (
    rf"(?:{_THING} (?:you (?:are|re|were) looking for |you requested )?)?"
    r"(?:(?:was |is )?not found|(?:could not|couldn t|cannot|can t) be found|(?:does not|doesn t) exist"
    r"|no longer exists|(?:is )?no longer available)",
    rf"we (?:could not|couldn t|cannot|can t) find {_THING}(?: you (?:are|re|were) looking for)?",
    r"nothing (?:was )?found|no such page",
    r"(?:seite )?(?:wurde )?nicht gefunden",
    r"page (?:introuvable|non trouvée)",
    r"p[aá]gina (?:no encontrada|não encontrada|non trovata|niet gevonden)",
    r"sidan (?:hittades inte|kunde inte hittas)|nie znaleziono strony|strona nie została znaleziona|sayfa bulunamadı",
    r"страница не найдена|ページが見つかりません(?:でした)?|页面未找到|页面不存在|找不到页面|페이지를 찾을 수 없습니다",
)
_PHRASE = "|".join(_PHRASES)
# The whole of a heading's part must say it, so that "How to fix a 404" and "Peugeot 404" do not.
_NOT_FOUND = re.compile(rf"(?:(?:oops|whoops|sorry|error) )*(?:{_STATUS}|(?:{_STATUS} )?(?:{_PHRASE})(?: {_STATUS})?)")
# A room or a novel may be called so, too.
_AMBIGUOUS = re.compile(r"404|410|not found|nicht gefunden|no longer exists|does not exist")

_MAX_HEADINGS = 6
_SHOWS_SOMETHING = "script, img, picture, svg, video, audio, iframe, frame, embed, object, canvas, input"


def why_missing(document: Document) -> str:
    """Return the reason as a clause, or "" for a page that looks real."""
    title, main = (text_of(document.tree.css_first(selector)) for selector in ("title", "h1"))
    if _says_missing(title) or plain_words(title) in ("404", "not found"):
        return f"its title is {quoted(title)}"
    if _says_missing(main):
        return f"its main heading is {quoted(main)}"
    if not (title or main or document.tree.css_first(_SHOWS_SOMETHING) or document.text_length()) and document.is_whole:
        return "it has no title and no content"
    headings = map(text_of, document.tree.css("h1, h2")[:_MAX_HEADINGS])
    suspects = [text for text in (title, *headings) if any(map(_NOT_FOUND.fullmatch, parts_of(text)))]
    return _confirmed(document, title, suspects) if suspects else ""


def _confirmed(document: Document, title: str, suspects: list[str]) -> str:
    """A lesser heading counts on a page with little else, and an ambiguous one where the text agrees."""
    content = content_of(document)
    if is_short(content):
        for heading in map(text_of, content.css("h1, h2")[:_MAX_HEADINGS]):
            if _says_missing(heading) or (plain_words(heading) == "not found" and title not in suspects):
                return f"it has the heading {quoted(heading)}"
        if first := next((heading for heading in suspects if parts_of(heading)[0] == "404"), None):
            return f"it is headed {quoted(first)}"
    ambiguous = [heading for heading in suspects if not _says_missing(heading)]
    if ambiguous and any(_is_unmistakable(plain_words(sentence)) for sentence in sentences_of(content)):
        return f"it is headed {quoted(ambiguous[0])}"
    return ""


def _says_missing(heading: str) -> bool:
    return any(map(_is_unmistakable, [plain_words(heading), *parts_of(heading)]))


def _is_unmistakable(words: str) -> bool:
    return bool(_NOT_FOUND.fullmatch(words)) and not _AMBIGUOUS.fullmatch(words)
