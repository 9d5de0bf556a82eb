"""The page of a saved draft, and the files that it offers."""

from django.http import Http404

from tester.engine.checks.injected import own_part
from tester.engine.platforms.table import CLOUDFLARE, PLATFORMS
from tester.engine.syntax.textarea import can_be_copied, editable_text
from tester.jobs.draft.job import JOB
from tester.jobs.draft.report import DraftReport
from tester.jobs.draft.suite import TESTS_FILE, tests_to_keep
from tester.jobs.files import parsed_for_editing
from tester.results.stored_result import StoredResult
from tester.web.editor.form import EditorForm
from tester.web.links import editor_url
from tester.web.result_page import Action, Download, PageLayout, Query, ResultPage

_STEP_LINKS = {"publish": Action("See the steps", "#publish"), "cannot-publish": Action("What you can do", "#publish")}


def _lay_out(result: StoredResult, query: Query) -> PageLayout:
    data = own_part(parsed_for_editing(result.report.data, result.report.starting.served))
    file = {"text": editable_text(data), "can_be_copied": can_be_copied(data)}
    publishing = {"platforms": PLATFORMS.values(), "cloudflare": CLOUDFLARE, "step_links": _STEP_LINKS}
    # The editor reads the live file again before it gives a draft that rests on one.
    download_url = editor_url(result.id, action="download") if result.id else None
    links = {
        "download_url": download_url,
        "copy_check": {"data-check": download_url if result.report.starting.served else None},
        "first_button": _first_button(result.report),
    }
    return PageLayout("results/draft/page.html", file | publishing | links)


def _first_button(report: DraftReport) -> str:
    if report.invites_merge:
        return "merge"
    if report.live:
        return "" if report.live.behaves_like_draft else "check"
    return "download" if report.instructions.platform.can_be_edited else ""


def _old_file(report: DraftReport) -> list[bytes]:
    if not report.instructions.old_file:
        raise Http404
    return [report.instructions.old_file]


def _tests_file(report: DraftReport) -> list[str]:
    return [tests_to_keep(report.tests_text, report.crawlers)]


_FILES = {
    "old-robots.txt": Download("old-robots.txt", "text/plain", _old_file),
    TESTS_FILE: Download(TESTS_FILE, "text/plain", _tests_file),
}

PAGE = ResultPage(JOB, _lay_out, EditorForm.from_request, downloads=_FILES)
