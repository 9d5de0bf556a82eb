"""A folder of real robots.txt files: the race with the peers, a three-line edit of each, and each kind of edit."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from time import process_time

from benchmarks import jobs, peers
from benchmarks.harm import harms
from benchmarks.inputs import Inputs, rules_in
from benchmarks.measuring import best_times, ms, print_table
from tester.engine.budget import Budget
from tester.engine.checks import check_file
from tester.engine.editing.keys import propose
from tester.engine.editing.proposal import NOTHING_TO_DO, NoEdit
from tester.engine.findings import NOTE
from tester.engine.matching.robots import RobotsFile
from tester.engine.syntax.parser import as_text, utf16_codec

File = tuple[str, bytes]
"""A site's origin and its robots.txt."""

_NOT_FOR_REPAIR = ("html-body", "blocks-whole-site")
_SWITCHES = ("block:ai-training", "block:search", "allow:ai-training", "allow:search", "allow:seo-tools")
_URLS_PER_FILE = 200
_NEW_LINES = [
    "Disallow: /p",
    "Allow: /*.js$",
    "Disallow: /*?sort=",
    "Allow: /",
    "Disallow: /*/print/*",
    "User-agent: GPTBot",
]


def run(folder: Path, seed: int) -> None:
    texts = [path.read_bytes().decode(errors="replace") for path in sorted(folder.iterdir())]
    _edits(texts, Random(seed))
    _race(texts, Inputs(seed))
    # A file is named after its host, which repairs of Sitemap lines and full URLs need.
    files = [(f"https://{path.name.partition('_')[0]}", path.read_bytes()) for path in sorted(folder.iterdir())]
    _findings(files)
    repairs(files)
    _switches(files)
    _tidying(files)


def _edits(texts: list[str], random: Random) -> None:
    times, complete = [], 0
    for text in texts:
        lines = text.split("\n")
        for _ in range(3):
            at = random.randrange(len(lines) + 1)
            added = random.choice(
                [[], [random.choice(_NEW_LINES)], [random.choice(lines or [""]).replace("Disallow", "Allow") + "*"]]
            )
            lines[at : at + (random.randint(0, 1) if added else 1)] = added
        started = process_time()
        complete += jobs.compare(text, "\n".join(lines)).evidence.changes.complete
        times.append(process_time() - started)
    row = [f"{len(texts):,}", f"{complete:,} ({complete / len(texts):.2%})", ms(median(times)), ms(max(times))]
    print_table(
        "A three-line edit of each real file, for all crawlers", ["Files", "Complete", "Median", "Longest"], [row]
    )


def _race(texts: list[str], inputs: Inputs) -> None:
    work = [(text, inputs.urls(_URLS_PER_FILE, rules_in(text) or ["Allow: /"])) for text in texts]

    def on_every_file(racer: Callable[[str, list[str]], object]) -> None:
        for text, urls in work:
            racer(text, urls)

    racers = (jobs.test_urls, peers.with_protego, peers.with_google_binding)
    ours, *theirs = best_times(*(partial(on_every_file, racer) for racer in racers), rounds=2)
    row = [ms(ours), *map(ms, theirs), f"{min(theirs) / ours:.1f}×"]
    print_table(
        f"{_URLS_PER_FILE} URLs on each real file", ["Ours", "Protego", "fast-robotstxt", "Against the faster"], [row]
    )


def _edited(key: str, origin: str, data: bytes) -> bytes:
    try:
        return propose(key, RobotsFile(data), origin, Budget(30)).data
    except NoEdit:
        return data


def _problems(origin: str, data: bytes) -> int:
    findings = check_file(RobotsFile(data), origin, Budget(30))
    return sum(finding.severity is not NOTE and finding.code not in _NOT_FOR_REPAIR for finding in findings)


def _outcome(key: str, files: list[File], edited: list[File], count: Callable[[str, bytes], int]) -> list[str]:
    """Return how many files the edit changes, the count before and after it, and how many a second run changes."""
    changed = [new for old, new in zip(files, edited, strict=True) if new != old]
    before, after = (sum(count(*file) for file in side) for side in (files, edited))
    again = sum(_edited(key, origin, data) != data for origin, data in changed)
    return [f"{len(changed):,}", f"{before:,}", f"{after:,}", f"{1 - after / max(before, 1):.1%}", str(again)]


def _all_edited(key: str, files: list[File]) -> list[File]:
    return [(origin, _edited(key, origin, data)) for origin, data in files]


def _harmed(files: list[File], edited: list[File]) -> dict[str, set[str]]:
    from robotstxt import RobotsMatcher

    is_allowed, found = RobotsMatcher().is_allowed, {}
    for (origin, old), (_, new) in zip(files, edited, strict=True):
        # The words of a UTF-16 file say what its owner asked for, though no crawler could read them.
        if old != new and (
            kinds := harms(old.decode(utf16_codec(old) or "utf-8", "replace"), as_text(new), is_allowed)
        ):
            found[origin] = kinds
    return found


def _findings(files: list[File]) -> None:
    checks = (check_file(RobotsFile(data), origin, Budget(30)) for origin, data in files)
    sound = sum(not any(finding.is_problem for finding in findings) for findings in checks)
    print_table("The file check", ["Files", "With no error or warning"], [[f"{len(files):,}", f"{sound:,}"]])


def repairs(files: list[File]) -> None:
    rows, cases = [], []
    for extent in ("safe", "all"):
        key = f"repair:{extent}"
        edited = _all_edited(key, files)
        harmed = _harmed(files, edited)
        rows.append([extent.capitalize(), *_outcome(key, files, edited, _problems), str(len(harmed))])
        cases += ([extent.capitalize(), origin, ", ".join(sorted(kinds))] for origin, kinds in harmed.items())
    header = ["Repairs", "Files changed", "Errors and warnings", "Left", "Gone", "Changed by a second run", "Harmful"]
    print_table("Repairs of each real file", header, rows)
    if cases:
        print_table("Harmful edits", ["Repairs", "Site", "Harm"], cases)


def _switches(files: list[File]) -> None:
    def outcome(key: str, origin: str, data: bytes) -> str:
        try:
            propose(key, RobotsFile(data), origin, Budget(30))
        except NoEdit as refusal:
            return "not needed" if refusal.code in NOTHING_TO_DO else refusal.code
        return "made"

    def row(key: str) -> list[str]:
        counts = Counter(outcome(key, *file) for file in files)
        made, needless = counts.pop("made", 0), counts.pop("not needed", 0)
        refused = ", ".join(f"{count:,} `{code}`" for code, count in counts.most_common())
        return [f"`{key}`", f"{made:,}", f"{needless:,}", refused]

    print_table("Switches on each real file", ["Switch", "Made", "Not needed", "Refused"], map(row, _SWITCHES))


def _tidying(files: list[File]) -> None:
    def rules(origin: str, data: bytes) -> int:
        return sum(len(group.rule_records) for group in RobotsFile(data).google.groups)

    header = ["Files changed", "Rules", "Left", "Gone", "Changed by a second run"]
    print_table("Tidying each real file", header, [_outcome("tidy", files, _all_edited("tidy", files), rules)])
