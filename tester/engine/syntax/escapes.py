"""Percent escapes: how a rule's bytes become a pattern, and the escapes that RFC 9309 equates with plain characters."""

import re
from itertools import groupby
from string import ascii_letters, digits

from tester.engine.urls import upper_escapes

_HIGH_BYTE = re.compile(rb"[\x80-\xff]")
_PERCENT = ord("%")
_HEX_PAIR = re.compile(r"%[0-9A-Fa-f]{2}")


def _escapes_of(characters: str) -> re.Pattern[str]:
    by_first_digit = groupby(sorted(characters.encode()), lambda code: code // 16)
    choices = (f"{first:X}[{''.join(f'{code % 16:X}' for code in codes)}]" for first, codes in by_first_digit)
    return re.compile(f"%(?:{'|'.join(choices)})")


_UNRESERVED = ascii_letters + digits + "-._~"
NEEDLESS_ESCAPE = _escapes_of(_UNRESERVED)
_EQUAL_IN_PATH = _escapes_of(_UNRESERVED + "*$")
EQUAL_IN_QUERY = _escapes_of(_UNRESERVED + "*$:/")
STRAY_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")


def is_fully_escaped(value: bytes) -> bool:
    """Tell whether a rule is written as a normalised URL is: in ASCII, and with its escapes in capitals."""
    return value.isascii() and (_PERCENT not in value or encode_pattern(value) == value.decode())


def encode_pattern(value: bytes) -> str:
    """Escape the bytes above 127 and upper-case all escapes, as a normalised URL has them."""
    if not value.isascii():
        value = _HIGH_BYTE.sub(lambda byte: b"%%%02X" % byte[0][0], value)
    return upper_escapes(value.decode("ascii"))


def escape(characters: re.Pattern[str], text: str) -> str:
    return characters.sub(lambda character: f"%{ord(character[0]):02X}", text)


def unescape(escapes: re.Pattern[str], text: str) -> str:
    return escapes.sub(lambda found: chr(int(found[0][1:], 16)), text)


def normalise_escapes(path: str) -> str:
    """Replace each escape that RFC 9309 equates with a plain character by that character."""
    if "%" not in path:
        return path
    before, mark, query = path.partition("?")
    return unescape(_EQUAL_IN_PATH, before) + mark + unescape(EQUAL_IN_QUERY, query)


def restore_escapes(normalised: str) -> str:
    """Return a path that `normalise_escapes` turns into the given one.

    After a stray percent sign, decoding can leave what looks like an escape: `/%%61a` gives `/%aa`.
    """
    if "%" not in normalised:
        return normalised
    query_at = (normalised + "?").index("?")

    def restore(pair: re.Match[str]) -> str:
        text, equal = pair[0], _EQUAL_IN_PATH if pair.start() < query_at else EQUAL_IN_QUERY
        return text if text == text.upper() and not equal.match(text) else f"%%{ord(text[1]):02X}{text[2]}"

    return _HEX_PAIR.sub(restore, normalised)
