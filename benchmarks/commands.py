"""The whole command against its peers' commands, each from the start of its process to the end."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from statistics import mean

from benchmarks import peers
from benchmarks.inputs import Inputs, rules_in, star_file
from benchmarks.measuring import Job, best_times, ms, print_table
from tests.support.programs import ROOT

_BIN = Path(sys.executable).parent
_SMALL_FILE_BYTES = 2_000
_FILES_DRAWN = 9


def _process(*arguments: object) -> None:
    """Exit status 1 only says that a check found something."""
    run = subprocess.run(list(map(str, arguments)), capture_output=True, env=os.environ | {"PYTHONPATH": str(ROOT)})
    if run.returncode not in (0, 1) or not run.stdout:
        raise RuntimeError(run.stderr.decode())


def command(*arguments: object) -> Job:
    return partial(_process, _BIN / "robots-tester", *arguments)


def written(path: Path, text: str) -> Path:
    path.write_text(text, "utf-8")
    return path


def _race(folder: Path, text: str, urls: list[str], rounds: int) -> list[float]:
    robots, listed = written(folder / "robots.txt", text), written(folder / "urls", "\n".join(urls))
    asked = urls if len(urls) == 1 else ["--urls", listed, "--format", "csv"]
    return best_times(
        command("check", "--file", robots, *asked),
        partial(_process, sys.executable, peers.__file__, robots, listed),
        rounds=rounds,
    )


def _small_files(real_files: Path, seed: int) -> list[str]:
    small = (path for path in sorted(real_files.iterdir()) if path.stat().st_size <= _SMALL_FILE_BYTES)
    texts = [text for path in small if rules_in(text := path.read_bytes().decode(errors="replace"))]
    return Random(seed).sample(texts, min(_FILES_DRAWN, len(texts)))


def against_protego(folder: Path, seed: int, real_files: Path | None) -> None:
    inputs = Inputs(seed)

    def rows() -> Iterator[list[str]]:
        for rule_count, url_count in ((25, 1), (25, 5_000), (25, 50_000), (5_000, 50_000)):
            rules = inputs.rules(rule_count)
            ours, theirs = _race(folder, star_file(rules), inputs.urls(url_count, rules), 2 if rule_count > 25 else 9)
            yield [f"{url_count:,} on {rule_count:,} rules", ms(ours), ms(theirs), f"{theirs / ours:.2f}×"]
        if real_files and (texts := _small_files(real_files, seed)):
            times = [_race(folder, text, inputs.urls(50_000, rules_in(text)), 3) for text in texts]
            ours, theirs = map(mean, zip(*times, strict=True))
            speeds = sorted(script / own for own, script in times)
            speed = f"{theirs / ours:.2f}× ({speeds[0]:.2f}× to {speeds[-1]:.2f}×)"
            yield [f"50,000 on each of {len(texts)} real files of up to 2 KB", ms(ours), ms(theirs), speed]

    print_table("`check` against a Protego script", ["URLs", "Ours", "The script", "Our speed"], rows())


def against_susbot(folder: Path, inputs: Inputs) -> None:
    def rows() -> Iterator[list[str]]:
        for rule_count in (25, 1_000, 5_000):
            robots = written(folder / "robots.txt", star_file(inputs.rules(rule_count)))
            ours, theirs = best_times(
                command("check", "--file", robots),
                partial(_process, _BIN / "susbot", "audit", robots),
                rounds=2 if rule_count > 1_000 else 9,
            )
            yield [f"{rule_count:,}", ms(ours), ms(theirs), f"{theirs / ours:.1f}×"]

    print_table("`check --file` against sus.bot’s audit", ["Rules", "Ours", "sus.bot", "Our speed"], rows())
