"""/compare/, its result, and the buttons that compare a stored file with another."""

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from tester.engine.compare.phrases import crawlers_phrase
from tester.engine.errors import Refusal
from tester.fetching.source import Source
from tester.jobs.compare.job import JOB
from tester.jobs.compare.request import CompareRequest
from tester.jobs.compare.run import own_paths_of
from tester.jobs.excerpts import stored_file
from tester.jobs.job import Saved
from tester.jobs.sources import optional_origin
from tester.lists.markdown import pasted_lines
from tester.queue import runner
from tester.results import permalinks
from tester.results.stored_result import StoredResult
from tester.visitors import visitor_of
from tester.web.forms import JobForm, Text
from tester.web.links import editor_url, url
from tester.web.onward import onward_links
from tester.web.references import main_file, not_found_if_gone, request_to_repeat
from tester.web.result_page import Action, PageLayout, Query, ResultPage
from tester.web.submitting import form_page, show_form, submit_form, submit_request

_MOST_CHANGES_LISTED = 200


class CompareForm(JobForm):
    page_template = "forms/compare.html"

    url = Text()
    old = Text()
    new = Text()
    new_url = Text()
    urls = Text()

    def clean(self) -> None:
        values = self.cleaned_data
        self.clean_robots_file("old", "old_file")
        self.clean_robots_file("new", "new_file")
        with self.errors_at("url"):
            values["url"] = optional_origin(values["url"])
            if not values["url"] and values.get("old", b"") is None:
                raise Refusal("Enter the site’s address, or give the old file below.")
        with self.errors_at("new_url"):
            values["new_url"] = optional_origin(values["new_url"])
            if values["new_url"] and values.get("new") is not None:
                raise Refusal("There is both a new file and a site to take it from. Remove one of them.")
        if values.get("new", b"") is None and values.get("new_url") == "":
            self.add_error("new", "Paste or upload the new file. To try a file with no rules, enter a lone #.")
        with self.errors_at("urls"):
            values["urls"] = pasted_lines(values["urls"])
            own_paths_of(values["urls"])

    def to_request(self) -> CompareRequest:
        values = self.cleaned_data
        return CompareRequest(
            old=values["url"] if values["old"] is None else Source(values["old"]),
            new=values["new_url"] or Source(values["new"]),
            site=values["url"],
            urls=values["urls"],
        )


@form_page
def form(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return submit_form(request, CompareForm(request.POST, request.FILES), PAGE)
    if result_id := request.GET.get("edit"):
        with not_found_if_gone():
            job, earlier = request_to_repeat(result_id, visitor_of(request))
        if job is not JOB:
            raise Http404
        return show_form(request, _refill(earlier).unbound())
    if result_id := request.GET.get("new_of"):
        with not_found_if_gone():
            file = runner.excerpt(result_id, visitor_of(request), stored_file)
        if not file.source:
            raise Http404
        started = CompareRequest(old=request.GET.get("url") or file.site, new=file.source)
        return show_form(request, _refill(started).unbound())
    return show_form(request, CompareForm(initial=request.GET.dict()))


@require_POST
def with_live_file(request: HttpRequest, result_id: str) -> HttpResponse:
    """A copy of the live file is compared with today's. A draft is the new file, and the live one the old."""
    with not_found_if_gone():
        stored, site = main_file(result_id, visitor_of(request))
    old, new = (stored, site) if stored.retrieval else (site, stored)
    return submit_request(request, PAGE, CompareRequest(old=old, new=new, site=site, again=True))


@require_POST
def with_earlier_draft(request: HttpRequest, result_id: str) -> HttpResponse:
    """The result's page does not show the earlier draft, so only its owner may reach it."""
    visitor, owner = visitor_of(request), permalinks.owner_of(result_id)
    with not_found_if_gone():
        if not (owner and visitor.owns(owner) and (earlier := runner.excerpt(result_id, visitor, _earlier_draft))):
            raise Http404
        new, site = main_file(result_id, visitor)
    return submit_request(request, PAGE, CompareRequest(old=earlier, new=new, site=site))


def _earlier_draft(saved: Saved) -> Source | None:
    return getattr(saved.evidence, "earlier_draft", None)


def _refill(request: CompareRequest) -> CompareForm:
    refilled = CompareForm(
        {
            "url": request.old if isinstance(request.old, str) else request.site,
            "new_url": request.new if isinstance(request.new, str) else "",
            "urls": "\n".join(request.urls),
        }
    )
    for name, side in (("old", request.old), ("new", request.new)):
        if isinstance(side, Source):
            refilled.keep_file(name, f"{name}_file", side.data)
    return refilled


def _lay_out(result: StoredResult, query: Query) -> PageLayout:
    found = result.report.changes
    changes = [(change, False) for change in found.changes] + [(change, True) for change in found.possible_changes]
    test_own = Action("Test a list of URLs", url("bulk", edit=result.id))
    edit = Action("Open it in the editor", editor_url(result.id))
    context = {
        "listed_changes": changes[:_MOST_CHANGES_LISTED],
        "unlisted_changes": max(0, len(changes) - _MOST_CHANGES_LISTED),
        "onward": onward_links([result.report.origin], file_of=result.id, without="bulk"),
        "actions": {"test-own-urls": test_own, "edit-further": edit} if result.id else {},
        "crawlers_phrase": crawlers_phrase,
    }
    return PageLayout("results/compare/page.html", context)


PAGE = ResultPage(JOB, _lay_out, _refill)
