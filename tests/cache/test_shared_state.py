from functools import partial
from pathlib import Path

import diskcache
import pytest

from tester.cache import shared_state
from tests.operations.helpers import together


@pytest.fixture
def embedded(settings, tmp_path):
    """The embedded tier of this process, in a new folder."""
    settings.DATA_DIR = tmp_path
    shared_state.tiers.cache_clear()
    yield shared_state.tiers()[0]
    shared_state.tiers.cache_clear()


def test_a_full_embedded_cache_drops_files_and_keeps_counters(embedded):
    embedded.files.reset("size_limit", 1_500_000)
    shared_state.count("counter", 7, 60)
    for number in range(20):
        shared_state.put_file(f"file:{number}", "x" * 100_000, 60)
    assert shared_state.get_file("file:0") is None
    assert shared_state.get_file("file:19")
    assert shared_state.count("counter", 1, 60) == 8


def test_a_pickle_in_the_embedded_cache_is_never_loaded(embedded):
    embedded.files.set("file:planted", Path("an object"), 60)
    assert shared_state.get_file("file:planted") is None


def test_a_locked_embedded_cache_leaves_the_counting_to_the_process(embedded):
    with diskcache.Cache(embedded.values.directory) as other, other.transact():
        assert [shared_state.count("counted-while-locked", 1, 60) for _ in range(2)] == [1, 2]
        assert shared_state.working_tier() == "process"


def test_a_damaged_embedded_cache_leaves_the_counting_to_the_process(embedded, tmp_path):
    (tmp_path / "cache/values").mkdir(parents=True)
    (tmp_path / "cache/values/cache.db").write_text("not a database" * 100)
    assert [shared_state.count("counted-while-damaged", 1, 60) for _ in range(2)] == [1, 2]


def test_workers_that_open_a_new_embedded_cache_together_agree_on_one_winner(tmp_path):
    def open_and_claim(folder):
        return shared_state.EmbeddedCache(folder, 1 << 20).add("lock", 1, 60)

    for attempt in range(5):
        assert sum(together([partial(open_and_claim, tmp_path / str(attempt))] * 4)) == 1
