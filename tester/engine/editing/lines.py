"""Single lines, written anew or rewritten with their indentation and comments kept."""

from collections.abc import Iterable

from tester.engine.matching.patterns import Verdict
from tester.engine.syntax.parser import Field, Record, content_of

PADDING_NOTE = b" # Keep the stars: they make this rule longer than a rival, and the longer rule wins"


def agent_line(name: str) -> bytes:
    return b"User-agent: " + name.encode()


def field_for(verdict: Verdict) -> Field:
    return Field.ALLOW if verdict is Verdict.ALLOWED else Field.DISALLOW


def record_line(field: Field, value: bytes) -> bytes:
    return (field.value.encode() + b": " + value).rstrip()


def padded_line(field: Field, plain: str, padded: str) -> bytes:
    """Write a rule. If stars were added to lengthen it, a comment keeps them from being taken for a slip."""
    return record_line(field, padded.encode()) + (b"" if padded == plain else PADDING_NOTE)


def outranking_line(field: Field, pattern: str, length: int) -> bytes:
    """Write a rule with final stars up to this length. They match nothing more, but cannot follow a `$`."""
    return padded_line(field, pattern, pattern if pattern.endswith("$") else pattern.ljust(length, "*"))


def copy_of(record: Record) -> bytes:
    """Return the record as the standard spells it, without its comment."""
    return (
        record.name + b": " + record.value if record.field is Field.OTHER else record_line(record.field, record.value)
    )


def with_value(line: bytes, record: Record, value: bytes) -> bytes:
    content = content_of(line)
    end = line.index(content) + len(content)
    rest = line[end:] if value.endswith(b"*") else line[end:].replace(PADDING_NOTE, b"")
    return line[: end - len(record.value)] + value + rest


def with_values(line: bytes, record: Record, values: Iterable[bytes]) -> list[bytes]:
    """Return a line for each value, spelt as this one is. Its comment stays with the first."""
    return [with_value(without_comment(line) if at else line, record, value) for at, value in enumerate(values)]


def without_comment(line: bytes) -> bytes:
    return line.partition(b"#")[0].rstrip()


def commented_out(line: bytes) -> bytes:
    return b"# " + line.strip()


def comment_of(line: bytes) -> list[bytes]:
    """Return what is left of a line once its record is removed: its comment, or no line at all."""
    _, mark, comment = line.replace(PADDING_NOTE, b"").partition(b"#")
    return [mark + comment] if comment.strip() else []
