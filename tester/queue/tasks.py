"""The queue's rows. The queue is Django's task table, and no other module knows that table's columns.

A row is found by the hash of its job's id, and whatever a visitor gave is sealed under that id.
The steps of every job's trip are SQL, since the ORM is slowest just after a fork, and someone is waiting.
"""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from itertools import accumulate
from typing import Any
from uuid import UUID

from django.db import IntegrityError, connection, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django_tasks import TaskResultStatus
from django_tasks.base import Task
from django_tasks_db.models import DBTaskResult, get_date_max

from tester.engine.errors import Refusal
from tester.jobs.registry import JOBS
from tester.limits import rates
from tester.models import QueuedJob
from tester.queue import refusals
from tester.queue.status import AWAITED, Purpose, State, Status, Ticket, longest_wait
from tester.results import disk, sealing
from tester.results.database import as_stored, borrowed_connection, changes_a_row, execute

MAX_JOBS, MAX_JOBS_PER_CLIENT = 200, 16
LOST_AFTER = timedelta(seconds=20)

_MIB = 1024 * 1024
_MAX_BYTES, _MAX_BYTES_PER_CLIENT = 256 * _MIB, 64 * _MIB
_MAX_KEPT_BYTES, _MAX_KEPT_JOBS = 128 * _MIB, 2000
_KEEP_FAILED = timedelta(days=7)
_KEEP_UNSAVED = timedelta(hours=1)
_KEEP_UNCOLLECTED = timedelta(minutes=1)
_LOST_IF_UNCLAIMED = timedelta(hours=1)

_STATES: dict[str, State] = {
    TaskResultStatus.READY: State.WAITING,
    TaskResultStatus.RUNNING: State.RUNNING,
    TaskResultStatus.SUCCESSFUL: State.ANSWERED,
    TaskResultStatus.FAILED: State.FAILED,
}
_IS_WAITING, _IS_RUNNING = Q(task__status=TaskResultStatus.READY), Q(task__status=TaskResultStatus.RUNNING)
_ENQUEUE_LOCK = 0x6A6F6273
_TASKS = DBTaskResult._meta.db_table
_JOBS_AND_TASKS = f"tester_queuedjob AS job JOIN {_TASKS} AS task ON task.id = task_id"
_SELECT_UNFINISHED = f"SELECT job.id, client, size FROM {_JOBS_AND_TASKS} WHERE status IN ('READY', 'RUNNING')"
_SELECT_DUE = f"""
    SELECT client, job.id FROM {_JOBS_AND_TASKS}
    WHERE status = 'READY' AND (run_after = %s OR run_after <= %s) AND key_name = %s ORDER BY enqueued_at
"""
_SELECT_RUNNING = f"""
    SELECT wrapped_id, purpose, kind, client, owner, task_id FROM {_JOBS_AND_TASKS}
    WHERE status = 'RUNNING' AND job.id = %s
"""
_CLAIM = f"""
    UPDATE {_TASKS} SET status = 'RUNNING', started_at = %s, worker_ids = %s
    WHERE status = 'READY' AND id = (SELECT task_id FROM tester_queuedjob WHERE id = %s)
"""
_DATA_OF_TASK = "job_id = (SELECT id FROM tester_queuedjob WHERE task_id = %s)"

# SQLite hands its write lock to whoever happens to retry first, so this process sends it one job at a time.
_enqueueing = threading.RLock()


class Withdrawn(Exception):
    """The job was deleted, or given up as lost, while it ran."""


def _row(job_id: str) -> QuerySet[QueuedJob]:
    return QueuedJob.objects.filter(pk=sealing.id_hash(job_id)).select_related("task")


def _sealed(job_id: str, text: str) -> bytes:
    return sealing.seal(job_id, text.encode()) if text else b""


def _unsealed(job_id: str, sealed: bytes | memoryview) -> str:
    return sealing.unseal(job_id, sealed).decode() if sealed else ""


def _id_for_workers(job_id: str) -> dict[str, Any]:
    return {"wrapped_id": sealing.wrap_id(job_id), "key_name": sealing.wrapping_key_name()}


# The web process's side


def enqueue(task: Task[[str], Any], ticket: Ticket, data: bytes, subject: str = "") -> None:
    """Queue the job, unless one with its id is there already."""
    rates.check_processor(ticket.client, ask_others=True)
    # SQLite writes it twice, and the output needs room too.
    if disk.free_bytes() < 2 * len(data) + 32 * _MIB:
        raise refusals.NoRoom
    sealed = sealing.seal(ticket.id, data)
    row = QueuedJob(
        sealing.id_hash(ticket.id),
        purpose=ticket.purpose,
        kind=ticket.job.kind,
        client=ticket.client,
        owner=ticket.owner,
        subject=_sealed(ticket.id, subject),
        size=len(data),
        alive_at=timezone.now(),
        **_id_for_workers(ticket.id),
    )
    # Whoever saves a result waits while this transaction is open, so a flood's refusals never open one.
    with _enqueueing, borrowed_connection(), suppress(IntegrityError):
        if not _has_place(row):
            return
        with transaction.atomic():
            if connection.vendor == "postgresql":
                execute("SELECT pg_advisory_xact_lock(%s)", _ENQUEUE_LOCK)  # or simultaneous jobs would pass the bounds
            if _has_place(row):
                row.task_id = task.enqueue(row.pk).id
                row.save(force_insert=True)
                execute("INSERT INTO tester_jobdata (job_id, packed) VALUES (%s, %s)", row.pk, sealed)


def enqueue_again(task: Task[[str], Any], ticket: Ticket, data: bytes) -> None:
    """Queue a failed job anew. If the queue refuses it, the failed one stays."""
    with _enqueueing, borrowed_connection(), transaction.atomic():
        row = _row(ticket.id).first()
        if row and (failed := _status_of(ticket.id, row)).state is State.FAILED and _delete(row.task_id):
            enqueue(task, ticket, data, failed.subject)


def _has_place(row: QueuedJob) -> bool:
    """Return False if the job is queued already, and refuse it if the queue, or its client's part, is full."""
    held = {key: (client, size) for key, client, size in execute(_SELECT_UNFINISHED)}
    if row.pk in held:
        return False
    own_sizes = [size for client, size in held.values() if client == row.client]
    if rates.are_on() and (len(own_sizes) >= MAX_JOBS_PER_CLIENT or sum(own_sizes) + row.size > _MAX_BYTES_PER_CLIENT):
        raise rates.Busy("You have too many large jobs waiting.")
    if len(held) >= MAX_JOBS or sum(size for _, size in held.values()) + row.size > _MAX_BYTES:
        raise rates.Busy
    return True


def status(job_id: str) -> Status | None:
    with borrowed_connection():
        if not (row := _row(job_id).first()):
            return None
        if row.task.status == TaskResultStatus.READY and row.key_name != sealing.wrapping_key_name():
            # It was queued under another SECRET_KEY, perhaps by an instance that has gone.
            _row(job_id).filter(_IS_WAITING).update(**_id_for_workers(job_id))
    return _status_of(job_id, row)


def _status_of(job_id: str, row: QueuedJob) -> Status:
    state, refusal = _STATES[row.task.status], None
    if state is State.FAILED or (state is State.RUNNING and timezone.now() - row.alive_at > LOST_AFTER):
        text = _unsealed(job_id, row.refusal)
        state, refusal = State.FAILED, refusals.from_data(json.loads(text)) if text else refusals.JobLost()
    return Status(
        ticket=Ticket(job_id, Purpose(row.purpose), JOBS[row.kind], row.client, row.owner, row.task_id),
        state=state,
        size=row.size,
        subject=_unsealed(job_id, row.subject),
        done=row.done,
        total=row.total,
        activity=_unsealed(job_id, row.activity),
        refusal=refusal,
    )


def has_ended(job_id: str) -> bool:
    with borrowed_connection():
        return not execute(f"{_SELECT_UNFINISHED} AND job.id = %s", sealing.id_hash(job_id))


def data_of(job_id: str) -> bytes | None:
    """Return the job's input or, once it has answered, its output."""
    with borrowed_connection():
        rows = execute("SELECT packed FROM tester_jobdata WHERE job_id = %s", sealing.id_hash(job_id))
    return sealing.unseal(job_id, rows[0][0]) if rows else None


def withdraw(job_id: str) -> None:
    """Delete a job and its data from the disk. A worker that runs it is stopped."""
    disk.make_room_to_delete()
    with borrowed_connection():
        rows = execute("SELECT task_id FROM tester_queuedjob WHERE id = %s", sealing.id_hash(job_id))
        if rows and _delete(UUID(str(rows[0][0]))):
            disk.empty_log()


def _delete(task_id: UUID) -> bool:
    """Return whether it was still there. Every transaction here locks the task first, so none can deadlock."""
    with transaction.atomic(savepoint=False):
        was_there = changes_a_row(f"DELETE FROM {_TASKS} WHERE id = %s", task_id.hex)
        execute(f"DELETE FROM tester_jobdata WHERE {_DATA_OF_TASK}", task_id.hex)
        execute("DELETE FROM tester_queuedjob WHERE task_id = %s", task_id.hex)
    return was_there


# The worker's side


def running_ticket(key: str) -> Ticket:
    for wrapped_id, purpose, kind, client, owner, task_id in execute(_SELECT_RUNNING, key):
        if job_id := sealing.unwrap_id(wrapped_id):
            return Ticket(job_id, Purpose(purpose), JOBS[kind], client, owner, UUID(str(task_id)))
    raise Withdrawn


def _running(ticket: Ticket) -> QuerySet[QueuedJob]:
    """Select the job as long as this very task counts as running."""
    return QueuedJob.objects.filter(_IS_RUNNING, task_id=ticket.task_id)


def note_progress(ticket: Ticket, done: int, total: int, activity: str) -> None:
    with borrowed_connection():
        _running(ticket).update(done=done, total=total, activity=_sealed(ticket.id, activity))


def postpone(ticket: Ticket, seconds: float, reason: str = "") -> None:
    """Put a running job back, to start anew after `seconds`. Until then it holds no worker."""
    with suppress(Withdrawn), _leaving(ticket):
        _running(ticket).update(done=0, total=0, activity=_sealed(ticket.id, reason))
        run_after = timezone.now() + timedelta(seconds=seconds)
        DBTaskResult.objects.filter(pk=ticket.task_id).update(status=TaskResultStatus.READY, run_after=run_after)


@contextmanager
def replacing(ticket: Ticket) -> Iterator[None]:
    """Open the transaction in which what a job has made takes the job's place."""
    with _leaving(ticket):
        yield
        _delete(ticket.task_id)


def answer(ticket: Ticket, output: bytes) -> None:
    sealed = sealing.seal(ticket.id, output)
    with _leaving(ticket):
        execute(f"UPDATE tester_jobdata SET packed = %s WHERE {_DATA_OF_TASK}", sealed, ticket.task_id.hex)
        execute("UPDATE tester_queuedjob SET size = %s WHERE task_id = %s", len(output), ticket.task_id.hex)
        _end(ticket.task_id, TaskResultStatus.SUCCESSFUL)


def fail(ticket: Ticket, refusal: Refusal) -> None:
    """No traceback is stored, since one may quote the input."""
    with suppress(Withdrawn), _leaving(ticket):
        _fail(ticket.task_id, ticket.job.kind, _sealed(ticket.id, json.dumps(refusals.as_data(refusal))))


@contextmanager
def _leaving(ticket: Ticket) -> Iterator[None]:
    """Open the transaction in which a job stops running. Raise Withdrawn if it has stopped in some other way."""
    with borrowed_connection():
        with transaction.atomic():
            if not _lock(ticket.task_id, TaskResultStatus.RUNNING):
                raise Withdrawn
            yield
        if not ticket.job.limits.keeps_input:
            disk.empty_log()


def _lock(task_id: UUID, state: str) -> bool:
    """Lock the task until the transaction ends, and return whether it is still in this state."""
    return changes_a_row(f"UPDATE {_TASKS} SET status = status WHERE id = %s AND status = %s", task_id.hex, state)


def _fail(task_id: UUID, kind: str, sealed_refusal: bytes = b"") -> None:
    """A job that fails with no refusal counts as lost."""
    if not JOBS[kind].limits.keeps_input:
        execute(f"DELETE FROM tester_jobdata WHERE {_DATA_OF_TASK}", task_id.hex)
        QueuedJob.objects.filter(task_id=task_id).update(size=0)
    _end(task_id, TaskResultStatus.FAILED, sealed_refusal)


def _end(task_id: UUID, state: str, sealed_refusal: bytes = b"") -> None:
    """With the id gone from the row, only the link can open what stays."""
    forget = "UPDATE tester_queuedjob SET client = '', wrapped_id = %s, activity = %s, refusal = %s WHERE task_id = %s"
    execute(forget, b"", b"", sealed_refusal, task_id.hex)
    execute(f"UPDATE {_TASKS} SET status = %s, finished_at = %s WHERE id = %s", state, _now(), task_id.hex)


def _now() -> object:
    return as_stored(timezone.now())


# The supervisor's side


def is_any_waiting() -> bool:
    """This is all that an idle site asks, and it takes no lock."""
    return bool(execute(f"SELECT 1 FROM {_TASKS} WHERE status = 'READY' LIMIT 1"))


def due() -> list[tuple[str, str]]:
    """Return the client and the key of each job that this machine could start now, oldest first."""
    never_postponed = as_stored(get_date_max())
    return execute(_SELECT_DUE, never_postponed, _now(), sealing.wrapping_key_name())


def running_clients() -> list[str]:
    alive = f"SELECT client FROM {_JOBS_AND_TASKS} WHERE status = 'RUNNING' AND alive_at >= %s"
    return [client for (client,) in execute(alive, as_stored(timezone.now() - LOST_AFTER))]


def claim(key: str, machine: str) -> Ticket | None:
    """Mark a job as running. Return None if another machine was quicker."""
    with suppress(Withdrawn), transaction.atomic():
        if changes_a_row(_CLAIM, _now(), json.dumps([machine]), key):
            execute("UPDATE tester_queuedjob SET alive_at = %s, activity = %s WHERE id = %s", _now(), b"", key)
            return running_ticket(key)
    return None


def keep_alive(ticket: Ticket) -> bool:
    """Note that the job still runs, and return whether anyone still wants it."""
    return bool(_running(ticket).update(alive_at=timezone.now()))


def fail_lost(restarted_machine: str = "") -> None:
    """Fail the jobs whose supervisor has gone silent or just restarted, and those that no supervisor can start."""
    now = timezone.now()
    is_stranded = _IS_WAITING & Q(alive_at__lt=now - _LOST_IF_UNCLAIMED) & ~Q(key_name=sealing.wrapping_key_name())
    for row in QueuedJob.objects.filter(_IS_RUNNING | is_stranded).select_related("task"):
        if now - row.alive_at > LOST_AFTER or row.task.worker_ids[-1] == restarted_machine:
            with transaction.atomic():
                if _lock(row.task_id, row.task.status):
                    _fail(row.task_id, row.kind)
            disk.empty_log()


def forget_old() -> None:
    ended = QueuedJob.objects.filter(task__finished_at__isnull=False).exclude(purpose__in=AWAITED)
    sizes = dict(ended.order_by("-task__finished_at").values_list("pk", "size"))
    too_many = [
        key
        for number, (key, total) in enumerate(zip(sizes, accumulate(sizes.values()), strict=True))
        if total > _MAX_KEPT_BYTES or number >= _MAX_KEPT_JOBS
    ]
    if old := QueuedJob.objects.filter(_is_old(timezone.now()) | Q(pk__in=too_many)).values_list("task_id", flat=True):
        with transaction.atomic():
            for task_id in sorted(old):
                _delete(task_id)
        disk.empty_log()


def _is_old(now: datetime) -> Q:
    longest = timedelta(seconds=max(map(longest_wait, JOBS.values())))
    return (
        Q(task__finished_at__lt=now - _KEEP_FAILED)
        | Q(task__finished_at__lt=now - _KEEP_UNSAVED, task__status=TaskResultStatus.SUCCESSFUL)
        | Q(task__finished_at__lt=now - _KEEP_UNSAVED, purpose=Purpose.REPORT)
        | Q(task__finished_at__lt=now - _KEEP_UNCOLLECTED, purpose__in=AWAITED)
        | Q(task__enqueued_at__lt=now - longest, purpose__in=AWAITED)
    )
