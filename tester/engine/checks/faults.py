"""Merges the faults of single lines into findings, so that a file with 300 such lines gets one finding."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from msgspec import Struct

from tester.engine.findings import Detail, Finding, Severity, make_finding
from tester.engine.phrases import counted

_MAX_MISTAKES_NAMED = 5
_line = attrgetter("line")


class LineFault(Struct, frozen=True, gc=False):
    line: int
    severity: Severity
    message: str
    mistake: Hashable = None
    """Faults with the same value here are one mistake made again, which a finding's message names only once."""
    example: str | None = None


def shared_fault(lines: Iterable[int], severity: Severity, message: str, example: str | None = None) -> list[LineFault]:
    """Return the faults of lines that make one mistake together. Its message speaks for them all."""
    return [LineFault(line, severity, message, message, example) for line in lines]


def merge_faults(code: str, faults: Iterable[LineFault]) -> Iterator[Finding]:
    """Yield one finding for each severity."""
    by_severity: dict[Severity, list[LineFault]] = {}
    for fault in sorted(faults, key=_line):
        by_severity.setdefault(fault.severity, []).append(fault)
    for severity, merged in by_severity.items():
        yield make_finding(
            code,
            severity,
            lines=_lines_of(merged),
            message=_summary(merged),
            example=merged[0].example,
            details=[Detail(fault.line, fault.message) for fault in merged] if len(merged) > 1 else (),
        )


def _summary(faults: list[LineFault]) -> str:
    first_of_each: dict[Hashable, LineFault] = {}
    for fault in faults:
        first_of_each.setdefault(fault.mistake, fault)
    named = list(first_of_each.values())[:_MAX_MISTAKES_NAMED]
    messages = dict.fromkeys(fault.message for fault in named)
    others = _lines_of(fault for fault in faults if fault.mistake not in messages)
    return " ".join(messages) + more_lines_phrase(len(others) - len(set(_lines_of(named)).intersection(others)))


def _lines_of(faults: Iterable[LineFault]) -> list[int]:
    """Return each line once. The faults are in order, so that needs no table of all the lines."""
    return [line for line, _ in groupby(faults, _line)]


def more_lines_phrase(count: int) -> str:
    return f" The same kind of thing is on {counted(count, 'more line')}." if count else ""
