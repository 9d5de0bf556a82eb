"""Lets threads that save at the same moment share one transaction, and so one wait for the disk."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

T = TypeVar("T")


class GroupCommit(Generic[T]):
    """One thread writes at a time. It takes along whatever the others brought while the last one was writing."""

    def __init__(self, write: Callable[[list[T]], None]) -> None:
        self._write = write
        self._waiting: list[tuple[T, Future[None]]] = []
        self._is_writing = False
        self._changed = threading.Condition()

    def commit(self, item: T) -> None:
        """Return once the item is on the disk, or raise what its transaction raised."""
        outcome: Future[None] = Future()
        with self._changed:
            self._waiting.append((item, outcome))
            self._changed.wait_for(lambda: outcome.done() or not self._is_writing)
            if outcome.done():
                return outcome.result()
            group, self._waiting, self._is_writing = self._waiting, [], True
        try:
            self._write([item for item, _ in group])
        except BaseException as error:
            for _, each in group:
                each.set_exception(error)
            raise
        else:
            for _, each in group:
                each.set_result(None)
        finally:
            with self._changed:
                self._is_writing = False
                self._changed.notify_all()
