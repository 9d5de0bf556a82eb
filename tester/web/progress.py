"""What a permalink shows before there is a result: a job's progress, or why it failed and how to go on."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from tester.engine.errors import Question
from tester.queue import runner
from tester.queue.status import Purpose, State, Status
from tester.visitors import is_owner, visitor_of
from tester.web.links import see_other, url
from tester.web.result_page import Action

_RETRY_SECONDS = 2


def show(request: HttpRequest, status: Status) -> HttpResponse:
    ticket, refusal = status.ticket, status.refusal
    owns_input = status.has_input and is_owner(request, ticket.owner)
    context = {"job_id": ticket.id, "title": ticket.job.title, "subject": status.subject, "owns_input": owns_input}
    if not refusal:
        context |= {"done": status.done, "total": status.total, "activity": _activity(status)}
        response = render(request, "progress/running.html", context)
        response["Retry-After"] = _RETRY_SECONDS
        return response
    context |= {
        "message": str(refusal),
        "choices": refusal.choices if owns_input and isinstance(refusal, Question) else [],
        "has_input": owns_input,
        "fresh_starts": [] if ticket.job.limits.keeps_input else _fresh_starts(request, status),
        "may_pass": (owns_input and refusal.is_temporary) or ticket.purpose == Purpose.REPORT,
    }
    return render(request, "progress/failed.html", context)


def _fresh_starts(request: HttpRequest, failed: Status) -> list[Action]:
    """Return the ways back to the form of a job whose input is gone. Each answer to a question has its own."""
    route, question = failed.ticket.job.kind, failed.refusal
    if isinstance(question, Question) and is_owner(request, failed.ticket.owner):
        return [Action(it, url(route, site=failed.subject, **{question.field: it})) for it in question.choices]
    return [Action("Back to the form", url(route, site=failed.subject))]


def _activity(status: Status) -> str:
    if status.total:
        return f"{status.done:,} of {status.total:,} {status.activity}"
    if status.activity:
        return status.activity
    return "Waiting for other jobs to finish." if status.state is State.WAITING else "Reading and testing."


@require_POST
def resume(request: HttpRequest, result_id: str) -> HttpResponse:
    """A job that has not failed is left alone, since a double click sends this twice."""
    if failed := runner.failed_job(result_id):
        runner.resume(failed, visitor_of(request), request.POST.get("choice", ""))
    return see_other("result", result_id)
