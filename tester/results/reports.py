"""Reports that are kept, so that none is built twice: costly ones in the database, and recent ones in this process."""

import threading
import zlib
from datetime import datetime
from functools import cache
from hashlib import sha256
from pathlib import Path

import msgspec
from cachetools import LRUCache
from django.db import transaction
from msgspec.structs import replace

import tester
from tester.jobs.registry import JOBS
from tester.models import BuiltReport
from tester.results import disk
from tester.results.database import OpenTransaction, borrowed_connection
from tester.results.sealing import id_hash, seal, unseal
from tester.results.stored_result import StoredResult

_MIB = 1024 * 1024
_MEMORY_BYTES = 64 * _MIB
# Python's objects take about this many times the bytes that encode them.
_GROWTH = 8
_LEAST_BYTES = 100_000


def _bytes_in_memory(result: StoredResult) -> int:
    # The largest report pushes out all others, and is still kept: its reader is about to page through it.
    return min(max(_LEAST_BYTES, _GROWTH * (result.report_size or result.size)), _MEMORY_BYTES - 8 * _MIB)


_recent: LRUCache[str, StoredResult] = LRUCache(_MEMORY_BYTES, getsizeof=_bytes_in_memory)
_recent_lock = threading.Lock()


@cache
def release() -> str:
    """Return a digest of the code, since a report can change without a change of version."""
    digest = sha256()
    for path in sorted(Path(tester.__file__).parent.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def remember(result: StoredResult) -> StoredResult:
    with _recent_lock:
        _recent[result.id] = result
    return result


def recall(result_id: str) -> StoredResult | None:
    """Return a result that this process has at hand. Only the database knows whether it has been deleted since."""
    with _recent_lock:
        return _recent.get(result_id)


def load(result: StoredResult) -> StoredResult | None:
    """Return the result with its report, or None if this release has not built one."""
    if (remembered := recall(result.id)) or not result.report_size:
        return remembered
    with borrowed_connection():
        row = BuiltReport.objects.filter(pk=id_hash(result.id), release=release()).first()
    if not row:
        return None
    encoded = zlib.decompress(unseal(result.id, row.sealed))
    return remember(replace(result, report=msgspec.msgpack.decode(encoded, type=result.job.report_type)))


def row_for(result: StoredResult) -> BuiltReport:
    encoded = msgspec.msgpack.encode(result.report)
    sealed = seal(result.id, zlib.compress(encoded, 1))
    return BuiltReport(result_id=id_hash(result.id), release=release(), size=len(encoded), sealed=sealed)


def store(result: StoredResult, within: OpenTransaction = transaction.atomic) -> bool:
    """Store the result's report in place of any other release's, and return whether there was room."""
    row = row_for(result)
    with borrowed_connection():
        if not disk.reserve(len(row.sealed)):
            return False
        with within():
            BuiltReport.objects.bulk_create(
                [row], update_conflicts=True, update_fields=["release", "size", "sealed"], unique_fields=["result"]
            )
    return True


def pack(result: StoredResult) -> bytes:
    """Return a result that is not stored, with its report, as bytes that can leave a worker."""
    return zlib.compress(msgspec.msgpack.encode((release(), result.job.kind, result.created, result.report)), 1)


def unpack(packed: bytes) -> StoredResult | None:
    """Return None if another release packed it."""
    layout = tuple[str, str, datetime, msgspec.Raw]
    built_by, kind, created, encoded = msgspec.msgpack.decode(zlib.decompress(packed), type=layout)
    if built_by != release():
        return None
    report = msgspec.msgpack.decode(encoded, type=JOBS[kind].report_type)
    return StoredResult("", created, "", JOBS[kind], report=report, report_size=len(encoded))
