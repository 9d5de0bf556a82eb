"""Takes a list out of its gzip or zip wrapping, within the limit on size."""

import zlib
from io import BytesIO
from typing import TYPE_CHECKING

from tester.engine.errors import Refusal, TooLarge
from tester.engine.inflating import GZIP_START, TooManyMembers, inflate
from tester.lists.entries import MAX_LIST_BYTES

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

ZIP_START = b"PK\x03\x04"
ZIP_ENTRY = b"PK\x01\x02"
MAX_ZIP_ENTRIES = 10_000

_MAX_GZIP_MEMBERS = 1_000
_MAX_ZIPPED_FILES = 50
_WORKBOOK_PARTS = {"[Content_Types].xml", "xl/workbook.xml", "content.xml"}


class _TooManyBytes(TooLarge):
    def __init__(self) -> None:
        super().__init__("A list or a sitemap may have at most 50 MB, uncompressed.")


def gunzipped(data: bytes) -> bytes:
    """Return the data, inflated if it is gzip. What follows the gzip, such as a newline, is ignored."""
    if len(data) > MAX_LIST_BYTES:
        raise _TooManyBytes
    if not data.startswith(GZIP_START):
        return data
    try:
        inflated = inflate(BytesIO(data).read, MAX_LIST_BYTES + 1, _MAX_GZIP_MEMBERS)
    except (EOFError, zlib.error):
        raise Refusal("This gzip file is damaged or cut short.") from None
    except TooManyMembers:
        raise TooLarge(f"This gzip file has over {_MAX_GZIP_MEMBERS:,} parts. Unpack it first.") from None
    if len(inflated) > MAX_LIST_BYTES:
        raise _TooManyBytes
    return inflated


def zipped_files(data: bytes) -> dict[str, bytes] | None:
    """Return a zip archive's files by name, or None if it is a workbook."""
    from zipfile import BadZipFile, ZipFile

    # Opening an archive builds an object for each of its entries.
    if data.count(ZIP_ENTRY) > MAX_ZIP_ENTRIES:
        raise TooLarge(f"A zip archive may hold at most {_MAX_ZIPPED_FILES} files.")
    try:
        with ZipFile(BytesIO(data)) as archive:
            if (files := archived_files(archive, _MAX_ZIPPED_FILES)) is None:
                return None
            if sum(file.file_size for file in files) > MAX_LIST_BYTES:
                raise _TooManyBytes
            # Asking for the stated size keeps an archive that understates it from being inflated whole.
            return {file.filename: archive.open(file).read(file.file_size + 1) for file in files}
    except (BadZipFile, RuntimeError, EOFError, ValueError, zlib.error):
        raise Refusal("This workbook or zip archive is damaged, cut short or locked with a password.") from None


def archived_files(archive: "ZipFile", most: int) -> "list[ZipInfo] | None":
    """Return the files that a person put in the archive, or None if it is a workbook."""
    from zipfile import ZIP_DEFLATED, ZIP_STORED

    if _WORKBOOK_PARTS.intersection(archive.namelist()):
        return None
    files = [file for file in archive.infolist() if not (file.filename.endswith("/") or _is_hidden(file.filename))]
    if len(files) > most:
        raise TooLarge(f"A zip archive may hold at most {most:,} files.")
    if any(file.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for file in files):
        raise Refusal("This zip archive is locked, or uses an unusual compression. Unpack it first.")
    return files


def _is_hidden(name: str) -> bool:
    from pathlib import PurePosixPath  # every command loads this module, and pathlib is slow to import

    return any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(name).parts)
