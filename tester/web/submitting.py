"""The course of every form: check it, run its job, and redirect to the permalink."""

from collections.abc import Callable
from typing import TypeVar

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from tester.engine.errors import Refusal
from tester.jobs.job import AnyJob
from tester.queue import runner
from tester.queue.visitor import Visitor
from tester.results.stored_result import StoredResult
from tester.visitors import REFUSAL_KEY, remember_browser, visitor_of
from tester.web.errors import with_retry_after
from tester.web.forms import JobForm
from tester.web.links import see_other
from tester.web.result_page import ResultPage

ViewT = TypeVar("ViewT")

form_page = require_http_methods(["GET", "HEAD", "POST"])
"""A GET only fills a form. It never causes a request to another site."""


def takes_uploads_for(job: AnyJob) -> Callable[[ViewT], ViewT]:
    """Let a view's request be as large as the job's own limit on uploads allows."""

    def mark(view: ViewT) -> ViewT:
        view.limits = job.limits  # type: ignore[attr-defined]
        return view

    return mark


def show_form(request: HttpRequest, form: JobForm) -> HttpResponse:
    status = 400 if form.errors else 200
    if form.refusal:
        status = form.refusal.status
    return with_retry_after(render(request, form.page_template, {"form": form}, status=status), form.refusal)


def submit_form(request: HttpRequest, form: JobForm, page: ResultPage) -> HttpResponse:
    form.visitor = visitor_of(request)
    with form.errors_at(None):
        if over_limit := request.META.get(REFUSAL_KEY):
            raise over_limit
        if form.is_valid():
            return _run(request, form.visitor, page, form.to_request())
    return show_form(request, form)


def submit_request(request: HttpRequest, page: ResultPage, job_request: object) -> HttpResponse:
    """Run a job that a button asked for. If it is refused, the job's form comes back filled in."""
    try:
        return _run(request, visitor_of(request), page, job_request)
    except Refusal as refusal:
        form = page.refill(job_request)
        form.refuse(refusal)
        return show_form(request, form)


def _run(request: HttpRequest, visitor: Visitor, page: ResultPage, job_request: object) -> HttpResponse:
    outcome = runner.submit(page.job, job_request, visitor)
    if isinstance(outcome, StoredResult):
        return HttpResponse(page.render(outcome, {}, csrf_token=get_token(request), is_owner=False, permalink=""))
    response = see_other("result", outcome)
    remember_browser(request, response, visitor)
    return response
