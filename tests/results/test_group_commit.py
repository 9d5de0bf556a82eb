import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tester.results.group_commit import GroupCommit
from tests.support.programs import wait_until


class SlowDisk:
    """It holds the first write until three more items wait, and fails any group that has "bad" in it."""

    def __init__(self):
        self.written, self.is_busy = [], threading.Event()
        self.saving = GroupCommit(self._write)

    def _write(self, group):
        if not self.is_busy.is_set():
            self.is_busy.set()
            wait_until(lambda: len(self.saving._waiting) == 3, "the others to queue")
        if "bad" in group:
            raise OSError("The disk is full.")
        self.written.append(sorted(group))

    def save(self, item):
        self.saving.commit(item)
        return any(item in group for group in self.written)

    def save_during_a_write(self, items):
        with ThreadPoolExecutor(4) as pool:
            first = pool.submit(self.save, "first")
            self.is_busy.wait()
            return [first, *(pool.submit(self.save, item) for item in items)]


def test_threads_that_wait_share_the_next_write_and_none_returns_before_it():
    disk = SlowDisk()
    assert [saved.result() for saved in disk.save_during_a_write("abc")] == [True] * 4
    assert disk.written == [["first"], ["a", "b", "c"]]


def test_a_failed_write_fails_all_who_shared_it_and_nobody_else():
    disk = SlowDisk()
    first, *others = disk.save_during_a_write(["a", "bad", "c"])
    for saved in others:
        with pytest.raises(OSError, match="full"):
            saved.result()
    assert first.result()
    assert disk.save("later")
