"""Rules, and whether one matches a path.

A pattern is held as the literal pieces between its wildcards, with the end made explicit: `/a*b` is
("/a", "b", "") and `/a*b$` is ("/a", "b"). The first piece must start the path and the last must end it. Taking
each other piece at its earliest place is always right, so matching never backtracks.
"""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from tester.engine.readings import Reading
from tester.engine.syntax.escapes import normalise_escapes
from tester.engine.syntax.parser import Field, Record

Pieces = tuple[str, ...]

NO_LINE = 0
LINE_BITS = 22  # no file within the size limits has more lines
_MAX_VARIANTS = 16
# With this table, `isalnum` tells a plain prefix in a third of the time that an expression takes.
_PLAIN_SIGNS_AS_DIGITS = bytes.maketrans(b"/_.?=&-", b"0000000")


class Verdict(StrEnum):
    ALLOWED = "allowed"
    BLOCKED = "blocked"
    NO_PREFERENCE = "no-preference"
    UNREACHABLE = "unreachable"
    CHALLENGED = "challenged"


class Rule(Struct, frozen=True, cache_hash=True, gc=False):
    rank: int
    """Of two matching rules the higher rank wins: the longer, then Allow, then the earlier line."""
    line: int
    verdict: Verdict
    pattern: str
    pieces: Pieces
    query_pieces: Pieces | None = None
    """How each piece is spelt within a query, for a rule that has too many such spellings to be listed as rules."""

    def matches(self, path: str) -> bool:
        if self.query_pieces:
            return _matches_across_query(self.pieces, self.query_pieces, path)
        return locate(self.pieces, path) is not None

    @property
    def length(self) -> int:
        return self.rank >> LINE_BITS + 1

    @property
    def is_catch_all(self) -> bool:
        return not self.pattern.strip("/*")

    @property
    def text(self) -> str:
        return rule_text(self.verdict, self.pattern)


def rule_text(verdict: Verdict, pattern: str) -> str:
    return f"{'Allow' if verdict is Verdict.ALLOWED else 'Disallow'}: {pattern}"


def default_rule(verdict: Verdict) -> Rule:
    """Stands in where no line decides: it matches every path and loses to every real rule."""
    return Rule(0, NO_LINE, verdict, "", ("/", ""))


NO_MATCH = default_rule(Verdict.ALLOWED)
by_rank = attrgetter("rank")

# Looking up an enum member is slow enough to show in a large file.
_ALLOW, _VERDICTS = Field.ALLOW, (Verdict.BLOCKED, Verdict.ALLOWED)


def make_rule(record: Record, pattern: str, pieces: Pieces, length: int) -> Rule:
    allows = record.field is _ALLOW
    rank = (length * 2 + allows + 1 << LINE_BITS) - record.line
    return Rule(rank, record.line, _VERDICTS[allows], pattern, pieces)


def compile_rules(records: Iterable[Record], reading: Reading) -> list[Rule]:
    """Return the rules that a reader makes of Allow and Disallow lines."""
    rules: list[Rule] = []
    for record in records:
        value = record.value
        if value.translate(_PLAIN_SIGNS_AS_DIGITS).isalnum() and "index.htm" not in (pattern := value.decode()):
            # Most rules are of this kind, which every reading takes as it stands.
            rules.append(make_rule(record, pattern, (pattern, ""), len(pattern)))
            continue
        for pattern in reading.patterns(record) if value else ():
            rule = make_rule(record, pattern, split_pattern(pattern), reading.length(pattern))
            if reading.normalises_rule_escapes and "%" in pattern:
                rules += _normalised_variants(rule)
            else:
                rules.append(rule)
    return rules


def _normalised_variants(rule: Rule) -> Iterator[Rule]:
    """`%2F` equals `/` only in the query, and any wildcard before it may be where the query starts."""
    pieces = rule.pieces
    normalised = _normalise_pieces(pieces)
    last_affected = max((at for at, piece in enumerate(normalised) if "%2F" in piece or "%3A" in piece), default=0)
    if last_affected > _MAX_VARIANTS:
        yield replace(rule, pieces=normalised, query_pieces=_normalise_pieces(("?", *pieces))[1:])
        return
    yield replace(rule, pieces=normalised)
    for at in range(1, last_affected + 1):
        yield replace(rule, pieces=_normalise_pieces((*pieces[:at], "?", *pieces[at:])))


def _normalise_pieces(pieces: Pieces) -> Pieces:
    return tuple(normalise_escapes("#".join(pieces)).split("#"))


def _matches_across_query(pieces: Pieces, query_pieces: Pieces, path: str) -> bool:
    """Take each piece at its earliest place, in the spelling that it has on that side of the question mark."""
    if not path.startswith(pieces[0]):
        return False
    position, query_at = len(pieces[0]), (path + "?").index("?")
    for piece, query_piece in zip(pieces[1:-1], query_pieces[1:-1], strict=True):
        if (start := path.find(piece, position, query_at + len(piece))) >= 0:
            position = start + len(piece)
        elif (start := path.find(query_piece, max(position, query_at + 1))) >= 0:
            position = start + len(query_piece)
        else:
            return False
    return path.endswith(query_pieces[-1], max(position, query_at + 1)) or (
        path.endswith(pieces[-1], position) and len(path) - len(pieces[-1]) <= query_at
    )


def split_pattern(pattern: str) -> Pieces:
    if "*" not in pattern:
        return (pattern[:-1],) if pattern[-1:] == "$" else (pattern, "")
    pieces = pattern[:-1].split("*") if pattern.endswith("$") else [*pattern.split("*"), ""]
    return (pieces[0], *filter(None, pieces[1:-1]), pieces[-1])


def locate(pieces: Pieces, path: str) -> list[int] | None:
    """Return where each piece starts in `path`, or None if the pattern does not match."""
    if len(pieces) == 1:
        return [0] if path == pieces[0] else None
    position, end = len(pieces[0]), len(path) - len(pieces[-1])
    if position > end or not path.startswith(pieces[0]) or not path.endswith(pieces[-1]):
        return None
    starts = [0]
    for piece in pieces[1:-1]:
        start = path.find(piece, position, end)
        if start < 0:
            return None
        starts.append(start)
        position = start + len(piece)
    starts.append(end)
    return starts
