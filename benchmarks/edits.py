"""Tidying and repairing a large file, with the proof of its scope, against the file's report."""

from functools import partial
from time import process_time

from benchmarks import jobs
from benchmarks.inputs import ORIGIN, Inputs, star_file, with_faults
from benchmarks.measuring import best_times, ms, print_table
from tester.engine.budget import Budget
from tester.engine.checks import check_file
from tester.engine.matching.robots import RobotsFile
from tester.jobs.context import JOB_SECONDS

_KEYS = ("tidy", "repair:safe", "repair:all")


def run(inputs: Inputs) -> None:
    rows = []
    for count in (500, 5_000):
        sound = star_file(inputs.rules(count))
        faulty = with_faults(sound)
        files = {
            "Sound": sound,
            "1% of lines faulty": faulty,
        }
        rows += ([name, f"{count:,}", *_times(text)] for name, text in files.items())
    print_table("Tidy and repair", ["File", "Rules", "Report", "Tidy", "Safe repairs", "All repairs"], rows)


def _times(text: str) -> list[str]:
    report, *edits = best_times(
        lambda: check_file(RobotsFile(text.encode()), ORIGIN, Budget(JOB_SECONDS)),
        *(partial(jobs.edit, key, text) for key in _KEYS),
        clock=process_time,
    )
    return [ms(report), *(f"{ms(seconds)} ({seconds / report:.1f}×)" for seconds in edits)]
