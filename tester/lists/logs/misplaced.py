"""Notices an access log that was given as a list or as a robots.txt file, and says where it belongs.

Every command imports this, so the readers of logs are loaded only for data that could be one.
"""

import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import BytesIO
from typing import IO

from tester.engine.errors import Refusal
from tester.engine.inflating import GZIP_START
from tester.engine.matching.robots import check_file_size
from tester.lists.packing import MAX_ZIP_ENTRIES, ZIP_ENTRY, ZIP_START, archived_files

_SAMPLE_BYTES = 64 * 1024
_SAMPLE_LINES = 200
_SAMPLE_FILES = 5
_TIME = re.compile(rb":(?<=\d\d:)\d\d:\d\d")  # a search that starts with a literal is many times quicker
_GROUP_START = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*+user-agent[ \t]*+:", re.IGNORECASE | re.MULTILINE)


class MisplacedLog(Refusal):
    def __init__(self, wanted: str) -> None:
        super().__init__(
            f"This is an access log, not {wanted}. Give it as the log on the Traffic page, at /traffic/, "
            "or run “robots-tester traffic” on it."
        )


def refuse_log(data: bytes, wanted: str = "a list of URLs") -> None:
    if any(map(_is_log, _files_in(data))):
        raise MisplacedLog(wanted)


def refuse_log_lines(lines: Sequence[str], wanted: str = "a list of URLs") -> None:
    refuse_log("\n".join(lines[:_SAMPLE_LINES]).encode(errors="replace"), wanted)


def given_robots_file(data: bytes) -> bytes:
    """Return what a user gave as a robots.txt file, unless it is a log or too large."""
    refuse_log(data, "a robots.txt file")
    return check_file_size(data)


def _files_in(data: bytes) -> Iterator[IO[bytes]]:
    start = data[:_SAMPLE_BYTES].replace(b"\0", b"")
    if data.startswith(ZIP_START):
        yield from _zipped_starts(data)
    elif data.startswith(GZIP_START) or (_hints_at_log(start) and not _GROUP_START.search(start)):
        yield BytesIO(data)


def _hints_at_log(start: bytes) -> bool:
    return b"{" in start or b"agent" in start.lower() or bool(_TIME.search(start))


def _zipped_starts(data: bytes) -> Iterator[IO[bytes]]:
    """What is wrong with an archive is left for its own reader to say."""
    from zipfile import BadZipFile, ZipFile

    if data.count(ZIP_ENTRY) > MAX_ZIP_ENTRIES:
        return
    with (
        suppress(BadZipFile, RuntimeError, EOFError, ValueError, zlib.error, Refusal),
        ZipFile(BytesIO(data)) as archive,
    ):
        for file in (archived_files(archive, MAX_ZIP_ENTRIES) or [])[:_SAMPLE_FILES]:
            yield BytesIO(archive.open(file).read(_SAMPLE_BYTES))


def _is_log(file: IO[bytes]) -> bool:
    """Most lines must be requests, since a list may quote one."""
    from tester.lists.logs.batch import Batch, Unread
    from tester.lists.logs.formats import CSV_LOG, log_format
    from tester.lists.logs.streams import Unpacked, text_chunks

    start = next(text_chunks(Unpacked(file, lambda _: None)), "")[:_SAMPLE_BYTES]
    if not (found := log_format(start)):
        return False
    parts = list(found.read([start]))
    batches = [part for part in parts if isinstance(part, Batch)]
    # A crawl's export or a table of tests can have a log's columns, but not the clients' own user agents.
    if found is CSV_LOG and not any("/" in (agent or "") for batch in batches for agent in batch.agents):
        return False
    return sum(map(len, batches)) >= max(1, sum(isinstance(part, Unread) for part in parts))
