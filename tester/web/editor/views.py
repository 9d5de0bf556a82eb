"""The editor's rounds. With scripts a round answers with the parts that changed, and without them with the page."""

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from msgspec.structs import replace

from tester.engine.errors import Refusal, TooLarge
from tester.engine.platforms.guess import Basis
from tester.engine.platforms.recognition import chosen_platform
from tester.jobs.draft.instructions import file_to_publish
from tester.jobs.draft.job import JOB
from tester.jobs.draft.report import DraftReport
from tester.jobs.draft.request import DraftRequest
from tester.jobs.draft.suite import TESTS_FILE, tests_to_keep
from tester.jobs.excerpts import stored_file
from tester.jobs.sources import optional_origin
from tester.lists.expected_cells import crawlers_in
from tester.queue import runner
from tester.visitors import REFUSAL_KEY, visitor_of
from tester.web.editor.form import DOWNLOADS, EditorForm, StartForm
from tester.web.editor.history import History
from tester.web.editor.opening import linked_request, open_on, with_source, with_tests_of
from tester.web.editor.saved_page import PAGE
from tester.web.errors import with_retry_after
from tester.web.recent_audits import recent_draft, recent_source, remember_source
from tester.web.submitting import form_page, show_form, submit_form, submit_request, takes_uploads_for


@takes_uploads_for(JOB)
@form_page
def editor(request: HttpRequest) -> HttpResponse:
    sent = request.POST if request.method == "POST" else request.GET
    # After a reload, the page's script brings the work back from the browser's storage.
    if "blank" in request.GET or "tab" in request.GET:
        return _show_round(request, EditorForm.from_request(DraftRequest(site=sent.get("site", ""))))
    if sent.get("from"):
        return _open(request, sent.dict())
    if "history" in request.POST:
        return _handle_action(request, EditorForm(request.POST, request.FILES))
    if request.method == "POST":
        return _start(request, StartForm(request.POST, request.FILES))
    return show_form(request, StartForm(initial={"site": sent.get("url", ""), **sent.dict()}))


def _open(request: HttpRequest, link: dict[str, str]) -> HttpResponse:
    try:
        job_request = linked_request(link, visitor_of(request))
    except Refusal as refusal:
        site = link.get("site") or runner.excerpt(link["from"], visitor_of(request), stored_file).site
        start = StartForm({"site": site, "tests": link.get("tests")})
        start.refuse(refusal)
        return show_form(request, start)
    if request.POST.get("action") == "check-live":
        return submit_request(request, PAGE, replace(job_request, check_live=True))
    if request.POST.get("action") == "choose-platform":
        if not (chosen := chosen_platform(link.get("platform", ""), bool(link.get("cloudflare")))):
            raise BadRequest("That is not a platform that we know.")
        return submit_request(request, PAGE, replace(job_request, platform=chosen, check_live=False))
    if source := recent_source(request, job_request.known_mark):
        job_request = with_source(job_request, source, visitor_of(request))
    is_new_draft = job_request.known_from and not job_request.known_mark
    if is_new_draft and (published := recent_draft(request, job_request.site)):
        job_request = with_tests_of(job_request, published, visitor_of(request))
    form = open_on(job_request, link)
    response = _download(request, form) if form.verb in DOWNLOADS else _show_round(request, form)
    if link.get("correct"):
        remember_source(request, response, link["from"], job_request.site, link)
    elif is_new_draft:
        remember_source(request, response, job_request.known_from)
    return response


def _start(request: HttpRequest, form: StartForm) -> HttpResponse:
    with form.errors_at(None):
        if form.is_valid():
            report = _report(request, form.to_request())
            opened = DraftRequest(
                site=report.site, start=report.start, served=report.starting.served, tests=report.tests_text
            )
            return _show(request, EditorForm.from_request(opened), report)
    return show_form(request, form)


def _handle_action(request: HttpRequest, form: EditorForm) -> HttpResponse:
    if form.leaves_edit_behind:
        return _show_round(request, form)
    if form.verb == "save":
        return submit_form(request, form, PAGE)
    if form.verb in DOWNLOADS:
        return _download(request, form)
    if form.verb == "export-tests":
        return _download_tests(request, form)
    return _show_round(request, form)


def _download_tests(request: HttpRequest, form: EditorForm) -> HttpResponse:
    with form.errors_at(None):
        if form.is_valid():
            return _attachment(TESTS_FILE, tests_to_keep(form.text_of("tests"), crawlers_in(form.typed("crawlers"))))
    return _show(request, form, None)


def _download(request: HttpRequest, form: EditorForm) -> HttpResponse:
    """Give the file, unless there is news of the live file that its owner should hear first."""
    if form.typed("action") != form.unchecked_download and (not form.is_valid() or form.to_request().read_again):
        report = _try_round(request, form)
        if report is None or report.starting.news:
            return _show(request, form, report)
    if "robots_txt" in form.errors:
        return _show(request, form, None)
    is_plain = form.verb == "download-plain"
    name, data = ("robots.txt", form.draft) if is_plain else file_to_publish(form.unchecked_draft)
    return _attachment(name, data)


def _attachment(name: str, data: bytes | str) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return HttpResponse(data, "text/plain; charset=utf-8", headers=headers)


def _show_round(request: HttpRequest, form: EditorForm) -> HttpResponse:
    return _show(request, form, _try_round(request, form))


def _try_round(request: HttpRequest, form: EditorForm) -> DraftReport | None:
    """Run one round. If it is refused, the form stays as it was sent."""
    with form.errors_at(None):
        if form.is_valid():
            return _run_round(request, form)
    if form.refusal and form.refusal.status == TooLarge.status:
        form.uploads.clear()  # carried on, the upload would refuse every later round too
    return None


def _run_round(request: HttpRequest, form: EditorForm) -> DraftReport:
    typed, job_request = form.steps, form.to_request()
    history = typed.pressed(form.verb)

    def report_on(state: History) -> DraftReport:
        return _report(request, replace(job_request, draft=state.shown, served=state.served, newer=state.newer))

    report = report_on(history)
    if (merge := report.starting.merge) and form.typed("action") == merge.action:
        history = history.after_settling("Merge the live file’s changes", merge.data)
        report = report_on(history)
    history = history.after((report.tools and report.tools.taken) or "Take today’s file", report.data)
    if job_request.read_again:
        if not job_request.served_at(optional_origin(job_request.site)):
            history = history.without_live_copies()  # Any that it has are of another site.
        history = replace(history, start=report.start).after_reading(report.starting.served, report.starting.newer)
    if report.instructions.guess.basis is Basis.OWNER:
        history = replace(history, platform=report.instructions.guess)
    if history != typed:
        form.show(history)
    if form.uploads.pop("tests_file", None) or job_request.meant_risk:
        form.refill(tests=report.tests_text, column="")
    return report


def _report(request: HttpRequest, job_request: DraftRequest) -> DraftReport:
    if over_limit := request.META.get(REFUSAL_KEY):
        raise over_limit
    report: DraftReport = runner.answer(JOB, job_request, visitor_of(request), save=False).report
    return report


def _show(request: HttpRequest, form: EditorForm, report: DraftReport | None) -> HttpResponse:
    template = "editor/update.html" if "HX-Request" in request.headers else form.page_template
    status = form.refusal.status if form.refusal else 200
    form.report = report
    return with_retry_after(render(request, template, {"form": form}, status=status), form.refusal)
