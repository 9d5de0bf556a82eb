"""/audit/, and its two results: the report on one site, and the table of many."""

import re
from contextlib import suppress

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST
from msgspec.structs import replace

from tester.engine.errors import Refusal
from tester.engine.platforms.recognition import chosen_platform, platform_of
from tester.engine.platforms.table import PLATFORMS
from tester.jobs.audit import addresses
from tester.jobs.audit.corrected import pages_to_hide
from tester.jobs.audit.coverage import OUT_OF_SCOPE
from tester.jobs.audit.csv_output import blocked_url_chunks, csv_chunks
from tester.jobs.audit.evidence import HiddenPages, Role
from tester.jobs.audit.hidden_pages import joined
from tester.jobs.audit.hosts import short_name
from tester.jobs.audit.job import JOB
from tester.jobs.audit.markdown_output import markdown_chunks
from tester.jobs.audit.report import SiteReport
from tester.jobs.audit.request import AuditRequest
from tester.jobs.draft.hiding import pages_found_open, pages_given_tests, tested_pages
from tester.lists.logs.misplaced import refuse_log
from tester.lists.markdown import pasted_lines
from tester.queue import runner
from tester.queue.refusals import ResultGone
from tester.results.stored_result import StoredResult
from tester.visitors import visitor_of
from tester.web.forms import JobForm, Text
from tester.web.links import editor_url
from tester.web.onward import onward_links
from tester.web.recent_audits import answers_in, recent_answers, recent_audit, recent_source, remember_draft
from tester.web.references import request_to_repeat
from tester.web.result_page import Action, Download, PageLayout, Query, ResultPage, csv_download
from tester.web.submitting import form_page, show_form, submit_form, submit_request, takes_uploads_for

_BETWEEN_HOSTS = re.compile(r"[\s,;]+")


class AuditForm(JobForm):
    page_template = "forms/audit.html"

    sites = Text()
    also = Text()
    column = Text()
    platform = Text()
    cloudflare = Text()

    def clean(self) -> None:
        values = self.cleaned_data
        with self.errors_at("sites"):
            upload, pasted = self.uploaded("sites_file", "a list of sites"), values["sites"].strip()
            refuse_log(pasted.encode(), "a list of sites")
            if upload is not None and self.is_as_filled("sites"):
                pasted = ""
            if upload is not None and pasted:
                raise Refusal("There is both a pasted and an uploaded list. Remove one of them.")
            if upload is None and not pasted:
                raise Refusal("Enter your site’s address, such as example.com.")
            values["sites"] = pasted.encode() if pasted else upload
        with self.errors_at("also"):
            hosts = _BETWEEN_HOSTS.split(" ".join(pasted_lines(values["also"])))
            values["also"] = addresses.origins_of(list(filter(None, hosts)))

    def to_request(self) -> AuditRequest:
        values = self.cleaned_data
        platform = chosen_platform(values["platform"], bool(values["cloudflare"]))
        return AuditRequest(site_list=values["sites"], column=values["column"], also=values["also"], platform=platform)


@takes_uploads_for(JOB)
@form_page
def form(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return submit_form(request, AuditForm(request.POST, request.FILES), PAGE)
    return show_form(request, AuditForm(initial=request.GET.dict()))


@require_POST
def again(request: HttpRequest) -> HttpResponse:
    """Audit a site again, from its audit or from a draft that has gone live, with what its owner has said since."""
    site, visitor = request.POST.get("site", ""), visitor_of(request)
    job_request, hidden, unhidden = AuditRequest(sites=[site], again=True), [], []
    if earlier := request.POST.get("from") or recent_audit(request, site):
        answers = answers_in(request.POST.dict()) or recent_answers(request, earlier)
        with suppress(ResultGone):
            job, repeated = request_to_repeat(earlier, visitor)
            job_request = repeated if job is JOB else job_request
            hidden.append(runner.excerpt(earlier, visitor, pages_to_hide, *answers) if answers else {})
            unhidden.append(runner.excerpt(earlier, visitor, pages_found_open) if request.POST.get("opened") else {})
    published = ""
    if draft := request.POST.get("draft"):
        with suppress(ResultGone):
            tested = runner.excerpt(draft, visitor, tested_pages)
            hidden.append(tested.hidden)
            unhidden.append(tested.unhidden(_given_to_editor(request, tested.source_mark)))
            published = draft
    response = submit_request(request, PAGE, replace(job_request, hidden=joined(*hidden), unhidden=joined(*unhidden)))
    # Whoever meant to open a hidden page has outgrown the draft whose test wants it blocked.
    if published or request.POST.get("opened"):
        remember_draft(request, response, site, published)
    return response


def _given_to_editor(request: HttpRequest, mark: str) -> HiddenPages:
    """Return the hidden pages whose tests a draft started with, if this browser knows where the draft came from."""
    if source := recent_source(request, mark):
        with suppress(ResultGone):
            return runner.excerpt(source, visitor_of(request), pages_given_tests, *recent_answers(request, source))
    return {}


def _refill(request: AuditRequest) -> AuditForm:
    refilled = AuditForm({"sites": "\n".join(request.sites), "also": " ".join(request.also), "column": request.column})
    if request.site_list is not None:
        refilled.keep_file("sites", "sites_file", request.site_list, "the list that you gave")
    return refilled


def _onward(result_id: str, site: SiteReport) -> list[Action]:
    if not site.main:
        return []
    label = "Edit the live file, without the corrections" if site.plan.offers_file else "Edit this site’s robots.txt"
    edit = [Action(label, editor_url(result_id))] if result_id and site.is_editable else []
    return [*edit, *onward_links([site.main], without="audit")]


def _lay_out(result: StoredResult, query: Query) -> PageLayout:
    report = result.report
    shared = {"short_name": short_name}
    if report.is_full:
        site = report.sites[0]
        own = {
            "site": site,
            "plan": site.plan,
            "also": " ".join(host.origin for host in site.hosts if host.role is Role.ALSO),
            "platform": platform_of(site.platform),
            "platforms": PLATFORMS.values(),
            "out_of_scope": OUT_OF_SCOPE,
            "onward": _onward(result.id, site),
        }
        return PageLayout("results/audit/site.html", shared | own)
    return PageLayout("results/audit/sites.html", shared)


PAGE = ResultPage(
    JOB,
    _lay_out,
    _refill,
    downloads={
        "report.md": Download("audit.md", "text/markdown", markdown_chunks),
        "results.csv": csv_download("audit.csv", csv_chunks),
        "blocked-urls.csv": csv_download("blocked-urls.csv", blocked_url_chunks),
    },
)
