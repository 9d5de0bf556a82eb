"""Saving, finding, opening and deleting results."""

import logging
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any, NamedTuple

from django.db import Error as DatabaseError
from django.db import OperationalError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from msgspec.structs import replace

from tester.jobs.job import AnyJob
from tester.limits import rates
from tester.models import Blob, BlobUse, BuiltReport, Result
from tester.results import disk, packing, reports
from tester.results.database import OpenTransaction, as_stored, borrowed_connection, execute
from tester.results.formats.documents import FORMAT_VERSION, from_document, job_of, to_document
from tester.results.group_commit import GroupCommit
from tester.results.sealing import ID_PATTERN, id_hash, new_id
from tester.results.stored_result import StoredResult

_ROW_OVERHEAD = 500
_PRUNE_BATCH = 100

_INSERT_RESULT = """
    INSERT INTO tester_result (id, created, kind, version, owner, size, sealed) VALUES (%s, %s, %s, %s, %s, %s, %s)
"""
# The update locks a blob that exists, so that no deletion takes it away before this transaction commits.
_INSERT_BLOB = """
    INSERT INTO tester_blob (id, sealed) VALUES (%s, %s) ON CONFLICT (id) DO UPDATE SET sealed = tester_blob.sealed
"""
_INSERT_USE = "INSERT INTO tester_blobuse (result_id, blob_id) VALUES (%s, %s)"
_SELECT_OWNER = "SELECT owner FROM tester_result WHERE id = %s"
_SELECT_SUMMARY = """
    SELECT created, owner, kind, version, result.size, coalesce(report.size, 0) FROM tester_result AS result
    LEFT JOIN tester_builtreport AS report ON report.result_id = result.id AND report.release = %s
    WHERE result.id = %s
"""
# One query, so that a deletion cannot come between a result and its blobs.
_SELECT_WHOLE = """
    SELECT kind, version, id, sealed FROM tester_result WHERE id = %s
    UNION ALL
    SELECT NULL, NULL, blob.id, sealed FROM tester_blobuse JOIN tester_blob AS blob ON blob.id = blob_id
    WHERE result_id = %s
"""

logger = logging.getLogger(__name__)


class NotSaved(Exception):
    """The site is full, or the database failed."""


class NotFound(Exception):
    """The result was deleted after it was found."""


def owner_hash(browser_key: str) -> str:
    return sha256(browser_key.encode()).hexdigest()


class _Rows(NamedTuple):
    result: StoredResult
    row_id: str
    sealed: bytes
    blobs: dict[str, bytes]
    report: BuiltReport | None

    @property
    def size(self) -> int:
        report = self.report.sealed if self.report else b""
        return _ROW_OVERHEAD + len(self.sealed) + sum(map(len, self.blobs.values())) + len(report)


def save(
    job: AnyJob,
    evidence: object,
    *,
    client: str,
    owner: str,
    result_id: str = "",
    report: object = None,
    within: OpenTransaction | None = None,
) -> StoredResult:
    """Store the evidence, and the report if one is given. The slow work is done before the transaction opens.

    SQLite has one writer at a time, so there the threads share a transaction, unless `within` opens one.
    """
    facts, files = to_document(evidence)
    result = StoredResult(
        result_id or new_id(), timezone.now(), owner, job, packing.unpacked_size(facts, files), report
    )
    sealed, blobs = packing.pack(result.id, facts, files)
    rows = _Rows(result, id_hash(result.id), sealed, blobs, None if report is None else reports.row_for(result))
    try:
        with borrowed_connection():
            if not disk.reserve(rows.size):
                raise NotSaved
        rates.count_stored(client, rows.size)
        if within or connection.vendor != "sqlite":
            _insert([rows], within or transaction.atomic)
        else:
            _saving.commit(rows)
    except DatabaseError as error:
        logger.error("A result could not be saved: %s.", type(error).__name__)
        raise NotSaved from error
    return replace(result, report_size=rows.report.size) if rows.report else result


def _insert(group: list[_Rows], within: OpenTransaction = transaction.atomic) -> None:
    results: list[tuple[Any, ...]] = [
        (row_id, as_stored(result.created), result.job.kind, FORMAT_VERSION, result.owner, result.size, sealed)
        for result, row_id, sealed, *_ in group
    ]
    # Blobs are locked in the order of their ids, as a deletion locks them.
    blobs = sorted({blob_id: blob for rows in group for blob_id, blob in rows.blobs.items()}.items())
    uses = [(rows.row_id, blob_id) for rows in group for blob_id in rows.blobs]
    with borrowed_connection(), within(), connection.cursor() as cursor:
        cursor.executemany(_INSERT_RESULT, results)
        cursor.executemany(_INSERT_BLOB, blobs)
        cursor.executemany(_INSERT_USE, uses)
        for rows in group:
            if rows.report:
                rows.report.save(force_insert=True)


_saving = GroupCommit(_insert)


def owner_of(result_id: str) -> str | None:
    """Return the hash of the owner's key, or None if there is no such result."""
    with borrowed_connection():
        return next((owner for (owner,) in execute(_SELECT_OWNER, id_hash(result_id))), None)


def find(result_id: str) -> StoredResult | None:
    """Return the result with its sizes. Neither its evidence nor its report is read."""
    if not re.fullmatch(ID_PATTERN, result_id):
        return None
    with borrowed_connection():
        rows = execute(_SELECT_SUMMARY, reports.release(), id_hash(result_id))
    if not rows:
        return None
    [(created, owner, kind, version, size, report_size)] = rows
    return StoredResult(result_id, created.replace(tzinfo=UTC), owner, job_of(kind, version), size, None, report_size)


def evidence_of(result: StoredResult) -> Any:
    row_id = id_hash(result.id)
    with borrowed_connection():
        rows = execute(_SELECT_WHOLE, row_id, row_id)
    if not rows:
        raise NotFound
    [(kind, version, _, sealed)] = (row for row in rows if row[0])
    facts, files = packing.unpack(result.id, sealed, {blob_id: blob for *_, blob_id, blob in rows})
    return from_document(kind, version, result.created, facts, files)


def delete(result_id: str, owners: Iterable[str]) -> bool:
    """Delete the result if it belongs to one of these owners, and return whether it did."""
    disk.make_room_to_delete()
    with borrowed_connection():
        if deleted := _delete(Result.objects.filter(pk=id_hash(result_id), owner__in=list(owners))):
            disk.empty_log()
    return bool(deleted)


def older_than(moment: datetime) -> QuerySet[Result]:
    return Result.objects.filter(created__lt=moment)


def prune(before: datetime) -> int:
    """Delete old results in small transactions, so that the site can go on saving, and return their number."""
    total, batch_size = 0, _PRUNE_BATCH
    while batch := list(older_than(before).values_list("pk", flat=True)[:batch_size]):
        try:
            total += _delete(Result.objects.filter(pk__in=batch))
        except OperationalError:
            if len(batch) == 1:
                raise
            batch_size = len(batch) // 2  # on a full disk the log has room for less
        disk.empty_log()
    return total


def _delete(results: QuerySet[Result]) -> int:
    with transaction.atomic():
        used = Blob.objects.filter(pk__in=BlobUse.objects.filter(result__in=results).values("blob_id"))
        blob_ids = list(used.order_by("pk").select_for_update().values_list("pk", flat=True))
        _, deleted = results.only("pk").delete()
        Blob.objects.filter(pk__in=blob_ids, uses__isnull=True).only("pk").delete()
    return deleted.get(Result._meta.label, 0)
