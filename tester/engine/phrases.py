"""Small pieces of English that messages share."""

import re
from collections.abc import Sequence
from datetime import date, datetime

from tester.engine.syntax.parser import as_text

_MAX_QUOTED = 80
_ESCAPED_LETTERS = re.compile(r"(?:%[89A-F][0-9A-F])+")


def quoted(text: bytes | str) -> str:
    return f"“{shortened(as_text(text) if isinstance(text, bytes) else text)}”"


def shortened(text: str, most: int = _MAX_QUOTED) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], most: int = 4) -> str:
    """ "A", "A and B", "A, B, C and 5 more"."""
    shown = [shortened(name, _MAX_QUOTED + len("“”")) for name in names[:most]]
    if len(names) > most:
        shown[-1] = f"{len(names) - most + 1:,} more"
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def on_lines(lines: Sequence[int]) -> str:
    return ("line " if len(lines) == 1 else "lines ") + listed([str(line) for line in lines], most=6)


def day(when: date) -> str:
    return f"{when.day} {when:%B %Y}"


def moment(when: datetime) -> str:
    return f"{when.day} {when:%B %Y, %H:%M:%S} UTC"


def duration(seconds: float) -> str:
    for unit, size in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= size:
            return counted(int(seconds // size), unit)
    return counted(max(1, round(seconds)), "second")


def visible(text: str) -> str:
    """Spell out what cannot be seen, and what a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(symbol if symbol.isprintable() else f"<U+{ord(symbol):04X}>" for symbol in text)


def readable(path: str) -> str:
    """Show the letters of other scripts as an address bar does, so that an owner knows the page."""
    from urllib.parse import unquote  # every command loads this module, and that one is slow to import

    text = _ESCAPED_LETTERS.sub(lambda escaped: unquote(escaped[0]), path)
    return path if "\ufffd" in text else text


def percent(part: int, whole: int) -> str:
    """Round down, so that a share is never overstated and only the whole is 100%."""
    return "under 1%" if 0 < part * 100 < whole else f"{part * 100 // (whole or 1)}%"


def data_size(count: int) -> str:
    for unit, size in (("TB", 10**12), ("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if count >= size:
            return f"{count / size:,.{int(count < 10 * size)}f} {unit}"
    return counted(count, "byte")
