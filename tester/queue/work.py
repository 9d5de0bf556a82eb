"""What a worker does with a queued job. It ends the job in the transaction that stores the outcome."""

import zlib
from contextlib import suppress
from time import time
from typing import Any

import msgspec
from django.utils import timezone
from django.utils.module_loading import import_string
from django_tasks import task
from msgspec import Struct
from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.errors import Refusal, TooLarge
from tester.jobs.context import Context, Progress, no_progress
from tester.jobs.job import AnyJob, run_job
from tester.limits import rates
from tester.limits.site_fetcher import SiteFetcher
from tester.queue import tasks
from tester.queue.excerpts import MAX_EXCERPT_BYTES, ExcerptReader
from tester.queue.refusals import refusing_if_gone
from tester.queue.status import Purpose, Ticket
from tester.results import permalinks, reports
from tester.results.stored_result import StoredResult

WAIT_AT_LIMITS_SECONDS = 180


class _Input(Struct, frozen=True):
    asked_at: float
    request: msgspec.Raw


class ExcerptRequest(Struct, frozen=True):
    result_id: str
    function: str
    arguments: tuple[str, ...]


def pack_input(request: object, asked_at: float) -> bytes:
    data = msgspec.msgpack.encode(_Input(asked_at, msgspec.Raw(msgspec.msgpack.encode(request))))
    # A large upload is often compressed already, and to try again would take a second of the web process.
    middle = data[len(data) // 2 : len(data) // 2 + 4096]
    return zlib.compress(data, 0 if len(data) > 2**20 and len(zlib.compress(middle, 1)) >= len(middle) else 1)


def unpack_input(job_id: str, request_type: type[Any]) -> tuple[Any, float]:
    """Return a queued job's request, and when it was made."""
    if (packed := tasks.data_of(job_id)) is None:
        raise tasks.Withdrawn
    try:
        given = msgspec.msgpack.decode(zlib.decompress(packed), type=_Input)
        return msgspec.msgpack.decode(given.request, type=request_type), given.asked_at
    except msgspec.DecodeError:
        raise Refusal("The tester was upgraded while this job waited. Please send it again.") from None


def unsaved(job: AnyJob, report: object) -> StoredResult:
    return StoredResult(id="", created=timezone.now(), owner="", job=job, report=report)


@refusing_if_gone()
def with_report(stored: StoredResult, budget: Budget) -> StoredResult:
    return replace(stored, report=stored.job.report(permalinks.evidence_of(stored), budget))


@task()
def queued_job(key: str) -> None:
    """The task that the queue's rows name. The supervisor has the ticket already, and calls `perform` itself."""
    perform(tasks.running_ticket(key))


def perform(ticket: Ticket, progress: Progress = no_progress) -> None:
    budget = Budget(ticket.job.limits.processor_seconds)
    try:
        # The jobs before it may have used up the allowance.
        rates.check_processor(ticket.client, ask_others=True)
        if ticket.purpose == Purpose.REPORT:
            _build_report(ticket, budget)
        elif ticket.purpose == Purpose.READ:
            _read_excerpt(ticket, budget)
        else:
            _run(ticket, budget, progress)
    except tasks.Withdrawn:
        pass
    except Refusal as refusal:
        tasks.fail(ticket, refusal)


def _run(ticket: Ticket, budget: Budget, progress: Progress) -> None:
    job = ticket.job
    request, asked_at = unpack_input(ticket.id, job.request_type)
    patience = asked_at + WAIT_AT_LIMITS_SECONDS
    fetcher = SiteFetcher(ticket.client, asked_at, waits_until=patience)
    context = Context(fetcher, budget, progress, ExcerptReader(budget, opens_large=True))
    try:
        evidence, report = run_job(job, request, context)
    except rates.FetchLimit as limit:
        if time() + limit.retry_after > patience:
            raise
        # What it has read so far is in the cache, so starting again costs the hosts little.
        tasks.postpone(ticket, limit.retry_after, f"{limit.reason} The job is waiting its turn.")
        return
    del request  # It may hold an upload of 50 MB.
    if ticket.purpose == Purpose.SAVE:
        with suppress(permalinks.NotSaved):
            permalinks.save(
                job,
                evidence,
                client=ticket.client,
                owner=ticket.owner,
                result_id=ticket.id,
                report=report,
                within=lambda: tasks.replacing(ticket),
            )
            return
    tasks.answer(ticket, reports.pack(unsaved(job, report)))


def _build_report(ticket: Ticket, budget: Budget) -> None:
    stored = permalinks.find(ticket.id)
    if not stored or stored.report_size:
        tasks.withdraw(ticket.id)  # The result was deleted, or another worker was quicker.
        return
    built = with_report(stored, budget)
    if not reports.store(built, within=lambda: tasks.replacing(ticket)):
        tasks.answer(ticket, reports.pack(built))


def _read_excerpt(ticket: Ticket, budget: Budget) -> None:
    wanted, _ = unpack_input(ticket.id, ExcerptRequest)
    reader = ExcerptReader(budget, opens_large=True)
    encoded = reader.encoded(wanted.result_id, import_string(wanted.function), *wanted.arguments)
    if len(encoded) > MAX_EXCERPT_BYTES:
        raise TooLarge("That result is too large to start from. Give what it held again.")
    tasks.answer(ticket, encoded)
