"""Where two files of a site part ways: those of two hosts, or one host's before and after."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.compare.changes import Change, Changes, find_changes
from tester.engine.compare.paths import changes_of_paths
from tester.engine.compare.phrases import STRICTER, crawlers_phrase, example_phrase
from tester.engine.crawlers.names import MAJOR_SEARCH
from tester.engine.errors import TooMuchWork
from tester.engine.findings import ERROR, NOTE, WARNING, Finding, make_finding
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile, crawlers_concerned
from tester.engine.phrases import listed
from tester.jobs.audit.evidence import HostFile, Served
from tester.jobs.audit.file_problems import is_editable
from tester.jobs.audit.hosts import engines_shut_out, how_served, last_origin, rules_of, short_name
from tester.jobs.audit.problem_tests import format_tests
from tester.jobs.audit.problems import fingerprint, name_engines
from tester.jobs.files import parsed

SEARCH_SECONDS = 3.0

_MAX_EXAMPLES = 50
_EXAMPLES_A_LINE = 3
_WITHOUT_RULES = {
    Served.NO_FILE: "has no robots.txt",
    Served.WEB_PAGE: "serves a web page as its robots.txt",
    Served.NOT_SERVED: "does not serve its robots.txt",
}
_HAS = {Verdict.ALLOWED: "open", Verdict.BLOCKED: "blocked", Verdict.NO_PREFERENCE: "left without a preference"}


class Difference(Struct, frozen=True):
    changes: Changes
    own: list[Change]
    """The changes of the site's own URLs, which make better examples than made-up ones."""

    @property
    def examples(self) -> list[Change]:
        return [*self.own, *(self.changes.changes or self.changes.strict_changes)]


def find_difference(old: RobotsFile, new: RobotsFile, own_paths: Sequence[str], budget: Budget) -> Difference:
    changes, own = find_changes(old, new, budget=budget.share(SEARCH_SECONDS)), []
    with suppress(TooMuchWork):
        named = crawlers_concerned(old, new, include_cut_names=False)
        own = changes_of_paths(old, new, changes, named, own_paths, budget.share(SEARCH_SECONDS))
    return Difference(changes, own)


def compare_hosts(main: HostFile, hosts: list[HostFile], paths: Sequence[str], budget: Budget) -> dict[str, Difference]:
    """Return how each origin differs from the main host, where its file has other bytes."""
    main_data = rules_of(main)
    if main_data is None:
        return {}
    files = {host.origin: data for host in hosts if (data := rules_of(host)) is not None and data != main_data}
    found = {data: find_difference(parsed(main_data), parsed(data), paths, budget) for data in set(files.values())}
    return {origin: found[data] for origin, data in files.items()}


def hosts_differ(main: HostFile, hosts: list[HostFile], differences: dict[str, Difference]) -> Iterator[Finding]:
    by_file: dict[bytes | None, list[HostFile]] = {}
    for host in hosts:
        if host.origin in differences and differences[host.origin].examples:
            by_file.setdefault(rules_of(host), []).append(host)
    for alike in by_file.values():
        # The host that holds the file comes before those that only redirect to it.
        alike.sort(key=lambda host: last_origin(host) != host.origin)
        yield _problem(main, alike, differences[alike[0].origin])


def without_copied_faults(problems: list[Finding], main: HostFile, differences: dict[str, Difference]) -> list[Finding]:
    """Stop offering to make another host's file like the main one, where that would copy a fault of the main one."""
    faults = [it for it in problems if it.site == main.origin and it.is_problem and it.code != "hosts-differ"]
    faulty_lines = {line for fault in faults for line in fault.lines}
    # A broken line decides nothing, so no example shows it.
    has_broken_line = any(it.severity is ERROR and it.lines and not it.urls for it in faults)

    def is_copy(problem: Finding) -> bool:
        if problem.code != "hosts-differ" or problem.site == main.origin:
            return False
        examples = differences[problem.site or ""].examples
        return has_broken_line or any(change.old_line in faulty_lines for change in examples)

    def held_back(problem: Finding) -> Finding:
        # A shut host must be opened whatever the main one blocks.
        tests = format_tests([(Verdict.ALLOWED, "/", tuple(problem.shuts_out))]) if problem.shuts_out else ""
        fix = f"First fix the problems of {short_name(main.origin)}, so that you do not copy them. {problem.fix}"
        return replace(problem, fix=fix, tests=tests, is_editable=problem.is_editable and bool(tests))

    return [held_back(problem) if is_copy(problem) else problem for problem in problems]


def _shut_out(host: HostFile, but_not_by: HostFile) -> list[str]:
    """Return the main search engines that one file keeps from the site as a whole, and the other does not."""
    by_the_other = engines_shut_out(but_not_by)
    return [token for token in engines_shut_out(host) if token not in by_the_other]


def _problem(main: HostFile, alike: list[HostFile], difference: Difference) -> Finding:
    other, examples = alike[0], difference.examples
    names = listed([host.origin for host in alike])
    shut_there, shut_here = _shut_out(other, main), _shut_out(main, other)
    # The file to fix is the other host's, unless it is the main host that shuts search engines out.
    fixes_main = bool(shut_here) and not shut_there
    wrong, right = (main, other) if fixes_main else (other, main)
    if engines := shut_there or shut_here:
        examples.sort(key=lambda change: not set(engines) & set(change.crawlers))
        key, severity = "hosts-differ:shut", ERROR
        message = (
            f"The robots.txt of {main.origin if fixes_main else names} keeps {listed(engines)} from the site as a "
            f"whole, while that of {right.origin} lets {'them' if len(engines) > 1 else 'it'} in."
        )
    else:
        key, severity = "hosts-differ", WARNING if difference.changes.changes else NOTE
        message = _difference_sentence(main, other, names, difference)
    real_paths = {change.path for change in difference.own}
    examples = list(islice(_varied(examples), _MAX_EXAMPLES))
    finding = make_finding(
        key,
        severity,
        sorted({line for change in examples if (line := change.old_line if fixes_main else change.new_line)}),
        message,
        site=wrong.origin,
        urls=dict.fromkeys(wrong.origin + it.path for it in examples if it.path == "/" or it.path in real_paths),
        host=short_name(wrong.origin),
        main=short_name(main.origin),
        engines=name_engines(engines),
        wrong=wrong.origin,
        right=right.origin,
    )
    return replace(
        finding,
        shuts_out=engines,
        tests=format_tests(_as_tests(examples, fixes_main)),
        is_editable=is_editable(wrong),
        fingerprints=[fingerprint("hosts-differ", host.origin) for host in alike],
        rests_on=[main.origin, *(host.origin for host in alike)],
    )


def _varied(examples: list[Change]) -> Iterator[Change]:
    """Yield a few examples for each pair of deciding lines, so that one wide rule does not crowd out the others."""
    seen: Counter[tuple[int | None, int | None]] = Counter()
    for change in examples:
        seen[change.old_line, change.new_line] += 1
        if seen[change.old_line, change.new_line] <= _EXAMPLES_A_LINE:
            yield change


def _difference_sentence(main: HostFile, other: HostFile, names: str, difference: Difference) -> str:
    first = difference.examples[0]
    whom, example = crawlers_phrase(first.crawlers), example_phrase(first)
    if not difference.changes.changes:
        whom = f"crawlers that read {STRICTER}"
    causes = [
        f"{host.origin} {cause}. " for host in (other, main) if (cause := _WITHOUT_RULES.get(how_served(host.source)))
    ]
    return (
        f"{''.join(causes)}For {whom}, {example} is {_HAS[first.after]} on {names}, "
        f"but {_HAS[first.before]} on {main.origin}."
    )


def _as_tests(examples: list[Change], fixes_main: bool) -> Iterator[tuple[Verdict, str, tuple[str, ...]]]:
    for change in examples:
        wanted = change.after if fixes_main else change.before
        if wanted is not Verdict.NO_PREFERENCE:
            engines = [crawler.token for crawler in MAJOR_SEARCH if crawler.token in change.crawlers]
            yield wanted, change.path, tuple(engines or change.crawlers[:1])
