"""Every feature against itself at ten times the size, in processor time and in memory."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from typing import NamedTuple

from benchmarks import jobs
from benchmarks.inputs import Inputs, star_file, with_faults
from benchmarks.measuring import Job, best_times, ms, peak_bytes, print_table
from tester.jobs.garbage import collect_rarely
from tests.support.hosts import Host, answer
from tests.support.shop import page, urlset

_REPAIRS = ("Safe repairs", "All repairs")
_NEW_RULES = "\nDisallow: /new/\nAllow: /new/a\nDisallow: /*.zip$\n"


class Case(NamedTuple):
    feature: str
    unit: str
    size: int
    job_of_size: Callable[[int], Job]


def run(inputs: Inputs) -> None:
    with ExitStack() as cleanup:
        cleanup.callback(gc.set_threshold, *gc.get_threshold())
        collect_rarely()  # as the command and the workers do, which is where large inputs go
        cases = [*_by_file(inputs), *_by_list(inputs), *_by_site(inputs, cleanup)]
        print_table("Ten times the input", ["Feature", "Size", "Time", "Time ratio", "Memory ratio"], map(_row, cases))


def _row(case: Case) -> list[str]:
    small, large = case.job_of_size(case.size), case.job_of_size(case.size * 10)
    quick, slow = best_times(small, large, rounds=3)
    return [
        case.feature,
        f"{case.size:,} → {case.size * 10:,} {case.unit}",
        f"{ms(quick)} → {ms(slow)}",
        f"{slow / quick:.1f}×",
        f"{peak_bytes(large) / peak_bytes(small):.1f}×",
    ]


def _by_file(inputs: Inputs) -> Iterator[Case]:
    urls = inputs.urls(500, inputs.rules(100))
    features: dict[str, Callable[[str], object]] = {
        "Report": lambda text: jobs.full_report(text, "/a"),
        "Compare": lambda text: jobs.page(jobs.compare(text, _with_new_rules(text))),
        "Bulk": lambda text: jobs.as_json(jobs.test_urls(text, urls)),
        "Tidy": partial(jobs.edit, "tidy"),
        "Safe repairs": partial(jobs.edit, "repair:safe"),
        "All repairs": partial(jobs.edit, "repair:all"),
        "Block a purpose": partial(jobs.edit, "block:ai-training"),
        "Change one verdict": jobs.block_one_url,
        "Editor update": lambda text: jobs.editor_update(text, _with_new_rules(text), "allowed /\n"),
    }
    shapes: list[tuple[str, int, Callable[[int], str], Iterable[str]]] = [
        ("rules", 1_000, lambda size: star_file(inputs.rules(size)), features),
        # A repaired rule that starts with /* involves every other rule, and only the larger file is likely to have one.
        ("rules, none starting `/*`", 1_000, lambda size: star_file(inputs.rules(size, 0)), _REPAIRS),
        ("groups", 300, inputs.grouped_file, features),
    ]
    for unit, size, make, measured in shapes:
        texts = {count: with_faults(make(count)) for count in (size, size * 10)}
        for name in measured:
            by_size = {count: partial(features[name], text) for count, text in texts.items()}
            yield Case(name, unit, size, by_size.__getitem__)


def _by_list(inputs: Inputs) -> Iterator[Case]:
    rules = inputs.rules(200)
    text = star_file(rules)

    def bulk(output: Callable[[jobs.Finished], object], size: int) -> Job:
        urls = inputs.urls(size, rules)
        return lambda: output(jobs.test_urls(text, urls))

    def editor_update(size: int) -> Job:
        tests = "".join(f'allowed "{url}"\n' for url in inputs.urls(size, rules))
        return partial(jobs.editor_update, text, _with_new_rules(text), tests)

    yield Case("Bulk as a page", "URLs", 5_000, partial(bulk, jobs.page))
    yield Case("Bulk as JSON", "URLs", 5_000, partial(bulk, jobs.as_json))
    yield Case("Editor update", "tests", 500, editor_update)


def _by_site(inputs: Inputs, cleanup: ExitStack) -> Iterator[Case]:
    rules = inputs.rules(200)

    def serve(resources: int, listed: int) -> str:
        host = cleanup.enter_context(closing(Host({})))
        scripts = "".join(f'<script src="{path}"></script>' for path in inputs.urls(resources, rules, ""))
        host.routes |= {
            "/robots.txt": answer(f"{star_file(rules)}Sitemap: {host.origin}/sitemap.xml\n"),
            "/": page(scripts),
            "/sitemap.xml": urlset(inputs.urls(listed, rules, ""), host.origin),
        }
        return host.origin

    yield Case("Page check", "resources", 200, lambda size: partial(jobs.check_page, serve(size, 1)))
    yield Case("Audit", "sitemap URLs", 5_000, lambda size: partial(jobs.audit, serve(1, size)))


def _with_new_rules(text: str) -> str:
    return text.replace("\n", _NEW_RULES, 1)
