"""What the stores share: borrowed connections, raw statements and lock files."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection

OpenTransaction = Callable[[], AbstractContextManager[object]]


@contextmanager
def borrowed_connection() -> Iterator[None]:
    """A pooled connection goes back at once, so that no request holds one while it waits on another host."""
    try:
        yield
    finally:
        if connection.vendor == "postgresql" and not connection.in_atomic_block:
            connection.close()


def execute(statement: str, *values: Any) -> list[Any]:
    """Run a statement on a hot path, where the ORM would take longer to build its SQL than to run it."""
    with connection.cursor() as cursor:
        cursor.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else []


def changes_a_row(statement: str, *values: Any) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return bool(cursor.rowcount)


def as_stored(moment: datetime) -> object:
    return connection.ops.adapt_datetimefield_value(moment)


def lock_file(name: str) -> Path:
    """Return a file that this machine's processes can lock. Another user who could open it could lock it too."""
    path = Path(settings.DATA_DIR, f"{name}.lock")
    path.touch(mode=0o600)
    return path
