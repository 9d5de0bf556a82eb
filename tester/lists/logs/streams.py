"""A file as text in pieces, unpacked as it is read, so that its size does not matter."""

import gzip
import zlib
from collections.abc import Callable, Iterable, Iterator
from io import BufferedReader, RawIOBase, TextIOWrapper
from typing import IO, Any

from w3lib.encoding import read_bom

from tester.engine.inflating import GZIP_START

MAX_LINE_LENGTH = 100_000
"""Servers refuse a request long before its line is this long."""

_CHUNK = 256 * 1024


class Unpacked(RawIOBase):
    """A stream's bytes, inflated if they are gzip. Damage ends them, and sets `is_cut_short`."""

    def __init__(self, stream: IO[bytes], on_read: Callable[[int], None]) -> None:
        self.is_cut_short = False
        self._on_read = on_read
        start = stream.read(len(GZIP_START))
        stream.seek(0)
        self._stream: Any = gzip.GzipFile(fileobj=stream, mode="rb") if start == GZIP_START else stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        from zipfile import BadZipFile

        try:
            data = b"" if self.is_cut_short else getattr(self._stream, "read1", self._stream.read)(len(buffer))
        except (EOFError, gzip.BadGzipFile, zlib.error, BadZipFile):
            data, self.is_cut_short = b"", True
        buffer[: len(data)] = data
        self._on_read(len(data))
        return len(data)


def text_chunks(unpacked: Unpacked) -> Iterator[str]:
    """Bytes that are not UTF-8 are kept as surrogates, so that a URL can be given its own bytes back."""
    stream = BufferedReader(unpacked, _CHUNK)
    encoding, mark = read_bom(stream.peek(4)[:4])
    stream.read(len(mark or b""))
    errors = "surrogateescape" if encoding in (None, "utf-8") else "replace"
    with TextIOWrapper(stream, encoding or "utf-8", errors) as text:
        while chunk := text.read(_CHUNK):
            yield chunk


def line_blocks(chunks: Iterable[str]) -> Iterator[str]:
    """Yield whole lines, many at a time. A line that is far too long becomes one that nothing can read."""
    unfinished, is_too_long = "", False
    for chunk in chunks:
        # Rotating a log in place leaves NULs, and joining files leaves byte order marks.
        text = unfinished + (chunk.replace("\0", "") if "\0" in chunk else chunk).replace("\ufeff", "")
        if is_too_long and "\n" not in text:
            continue
        if is_too_long:
            text, is_too_long = "…" + text[text.index("\n") :], False
        end = text.rfind("\n") + 1
        unfinished = text[end:]
        if len(unfinished) > MAX_LINE_LENGTH:
            unfinished, is_too_long = "", True
        if end:
            yield text[:end]
    if unfinished or is_too_long:
        yield (unfinished or "…") + "\n"


def lines_of(chunks: Iterable[str]) -> Iterator[str]:
    for block in line_blocks(chunks):
        yield from block[:-1].split("\n")
