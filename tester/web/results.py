"""A stored result of any kind: its page, its JSON, its downloads, running it again and deleting it."""

import threading
from collections.abc import Iterable

from cachetools import LRUCache
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.views.decorators.http import require_POST, require_safe

from tester.fronts import job_modules
from tester.jobs.excerpts import stored_file
from tester.jobs.job import MAIN_FILE
from tester.queue import lookup, runner
from tester.queue.status import Status
from tester.results import permalinks, reports
from tester.results.stored_result import StoredResult
from tester.visitors import is_owner, link_to, permalink_of, visitor_of
from tester.web import progress
from tester.web.links import see_other
from tester.web.references import not_found_if_gone, request_to_repeat
from tester.web.rendered import TOKEN_SLOT, RenderedPage
from tester.web.submitting import show_form, submit_request

PAGES = {module.PAGE.job.kind: module.PAGE for module in job_modules("web")}

_QUERY_NAMES = sorted({name for page in PAGES.values() for name in page.query_names})
# A stored result never changes, so its page changes only with the code.
_rendered: LRUCache[object, RenderedPage] = LRUCache(4 * 1024 * 1024, getsizeof=lambda page: page.size)
_rendered_lock = threading.Lock()


def _open(request: HttpRequest, result_id: str) -> StoredResult:
    if result := lookup.open_result(result_id, visitor_of(request)):
        return result
    raise Http404


def _attachment(content: Iterable[bytes | str], name: str, content_type: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingHttpResponse(content, content_type=f"{content_type}; charset=utf-8", headers=headers)


@require_safe
def page(request: HttpRequest, result_id: str) -> HttpResponse:
    # The owner is looked up even for a cached page, since another process may have deleted the result.
    owner = permalinks.owner_of(result_id)
    permalink, owns_it = permalink_of(request, result_id), owner is not None and is_owner(request, owner)
    query = {name: value for name in _QUERY_NAMES if (value := request.GET.get(name, "").strip())}
    key = permalink, owns_it, *query.items()
    with _rendered_lock:
        rendered = _rendered.get(key) if owner is not None else None
    if rendered is None:
        recent = reports.recall(result_id) if owner is not None else None
        result = recent or lookup.open_or_follow(result_id, visitor_of(request))
        if result is None:
            raise Http404
        if isinstance(result, Status):
            return progress.show(request, result)
        if owner is None and result.id:
            return page(request, result_id)  # its job ended a moment ago
        shown = PAGES[result.job.kind].render(
            result,
            query,
            csrf_token=TOKEN_SLOT,
            is_owner=owns_it,
            permalink=permalink,
            held_at="" if result.id else result_id,
        )
        rendered = RenderedPage(shown)
        if result.id and rendered.size <= _rendered.maxsize:
            with _rendered_lock:
                _rendered[key] = rendered
    return rendered.response_for(request)


@require_safe
def job_input(request: HttpRequest, result_id: str) -> HttpResponse:
    """Give a failed job's input back in its form. Only its sender may see it, since no page has shown it."""
    failed = runner.failed_job(result_id)
    if not (failed and failed.has_input and is_owner(request, failed.ticket.owner)):
        raise Http404
    form = PAGES[failed.ticket.job.kind].refill(runner.request_of(failed, visitor_of(request)))
    return show_form(request, form.unbound())


@require_safe
def as_json(request: HttpRequest, result_id: str) -> HttpResponseBase:
    result = _open(request, result_id)
    chunks = result.job.as_json(result.report, link_to(request, result, was_to_be_saved=True))
    return StreamingHttpResponse(chunks, content_type="application/json")


@require_safe
def download(request: HttpRequest, result_id: str, name: str) -> HttpResponseBase:
    result = _open(request, result_id)
    if not (wanted := PAGES[result.job.kind].downloads.get(name)):
        raise Http404
    return _attachment(wanted.content(result.report), wanted.file_name, wanted.content_type)


@require_safe
def robots_file(request: HttpRequest, result_id: str, which: str = MAIN_FILE) -> HttpResponseBase:
    with not_found_if_gone():
        source = runner.excerpt(result_id, visitor_of(request), stored_file, which).source
    if not (source and source.is_known):
        raise Http404
    return _attachment([source.data], "robots.txt", "text/plain")


@require_POST
def run_again(request: HttpRequest, result_id: str) -> HttpResponse:
    with not_found_if_gone():
        job, job_request = request_to_repeat(result_id, visitor_of(request))
    return submit_request(request, PAGES[job.kind], job_request)


@require_POST
def delete(request: HttpRequest, result_id: str) -> HttpResponse:
    """A result that is already gone counts as deleted, since a double click sends this twice."""
    runner.delete(result_id, visitor_of(request))
    return see_other("deleted")
