"""Requests as every format's reader hands them on: in columns, so that most lines cost no step in Python."""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import Any, Self, TypeVar

from msgspec import Struct
from msgspec.structs import astuple

Key = TypeVar("Key")
Value = TypeVar("Value")

_MAX_REMEMBERED = 30_000


class Batch(Struct, frozen=True):
    """A text is None where the line has no place for it."""

    minutes: Sequence[int] = ()
    """Seconds since 1970."""
    hosts: Sequence[str | None] = ()
    addresses: Sequence[str | None] = ()
    methods: Sequence[str | None] = ()
    targets: Sequence[str] = ()
    """As they were logged. The protocol may follow."""
    statuses: Sequence[str | None] = ()
    sizes: Sequence[str | None] = ()
    referrers: Sequence[str | None] = ()
    agents: Sequence[str | None] = ()

    def __len__(self) -> int:
        return len(self.minutes)

    def only(self, wanted: Sequence[Any]) -> Self:
        return type(self)(*(list(compress(column, wanted)) for column in astuple(self)))


class Unread(Struct, frozen=True):
    line: int
    text: str
    cause: str = ""
    """A sentence for the user, where the cause is known."""


class NoRequest(Struct, frozen=True):
    """A sound line of another kind, such as a server's own message."""


Part = Batch | Unread | NoRequest


class Memo(dict[Key, Value]):
    """A function's recent answers. Mapping `__getitem__` over a column is several times quicker than `lru_cache`."""

    def __init__(self, function: Callable[[Key], Value], most: int = _MAX_REMEMBERED) -> None:
        self._function, self._most = function, most

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._most:
            self.clear()
        value = self[key] = self._function(key)
        return value
