"""Writing to a terminal: colour where it is wanted, and never a control character from someone's file."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from tester.engine.phrases import visible

_COLOURS = {
    "allowed": 32,
    "blocked": 31,
    "error": 31,
    "failed": 31,
    "warning": 33,
    "unreachable": 33,
    "challenged": 35,
    "no-preference": 36,
    "note": 36,
}
_BAR_WIDTH = 20
_WIPE_LINE = "\r\x1b[K"
_PATIENCE_SECONDS = 1.0
# GitHub's runner takes this for the start of a command, wherever it stands in a line of a job's output.
_RUNNER_COMMAND = "##["
# JSON may hold these as they are: that bracket, DEL, the C1 controls, and the marks that reorder text.
_RAW_CONTROLS = rb"(?<=##)\[|\x7f|\xc2[\x80-\x9f]|\xe2\x80[\x8e\x8f\xa8-\xae]|\xe2\x81[\xa6-\xa9]"


def labelled(word: str, text: str, width: int = 8) -> str:
    label = word.ljust(width)
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        label = f"\x1b[1;{_COLOURS[word]}m{label}\x1b[0m"
    return f"{label} {visible(text)}"


def write(chunks: Iterable[str | bytes]) -> None:
    """Always UTF-8, whatever the locale."""
    for chunk in chunks:
        sys.stdout.buffer.write(chunk if isinstance(chunk, bytes) else chunk.encode(errors="replace"))
    sys.stdout.buffer.flush()


def write_json(chunks: Iterable[bytes]) -> None:
    write(map(_escaped, chunks))
    write([b"\n"])


def _escaped(chunk: bytes) -> bytes:
    if chunk.isascii() and b"\x7f" not in chunk and _RUNNER_COMMAND.encode() not in chunk:
        return chunk
    return re.sub(_RAW_CONTROLS, lambda control: b"\\u%04x" % ord(control[0].decode()), chunk)


def write_lines(lines: Iterable[str]) -> None:
    write(map(_defused_line, lines))


def say_lines(lines: Iterable[str]) -> None:
    """Write to standard error, which stays out of a file that standard output is sent to."""
    sys.stderr.writelines(map(_defused_line, lines))


def _defused_line(line: str) -> str:
    return line.replace(_RUNNER_COMMAND, "##<U+005B>") + "\n"


def say(message: str) -> None:
    over_progress = _WIPE_LINE if sys.stderr.isatty() else ""
    say_lines([over_progress + visible(message)])


def show_progress(done: int, total: int, what: str) -> None:
    """Draw a bar on one line of a terminal, and wipe it once the step is done."""
    if not sys.stderr.isatty():
        return
    line = ""
    if done < total:
        bar = ("#" * (_BAR_WIDTH * done // total)).ljust(_BAR_WIDTH, "-")
        columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        line = f"[{bar}] {done:,} of {total:,} {what}"[: columns - 1]  # a line that wraps cannot be drawn over
    sys.stderr.write(_WIPE_LINE + line)
    sys.stderr.flush()


@contextmanager
def waiting(message: str) -> Iterator[None]:
    """Speaks up only if the work takes long."""
    from threading import Timer  # a run that fetches nothing never needs it

    timer = Timer(_PATIENCE_SECONDS, say, [message + " …"])
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
