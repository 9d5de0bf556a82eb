"""/traffic/, and its report."""

from django.http import HttpRequest, HttpResponse

from tester.engine.notices import Notice
from tester.engine.phrases import data_size, percent
from tester.jobs.job import MAIN_FILE, Saved
from tester.jobs.sources import optional_origin
from tester.jobs.traffic.csv_output import csv_chunks
from tester.jobs.traffic.job import JOB
from tester.jobs.traffic.markdown_output import markdown_chunks
from tester.jobs.traffic.report import UNTOUCHED_CAUTION, TrafficReport
from tester.jobs.traffic.request import LogUpload, TrafficRequest, check_upload_sizes, live_date
from tester.jobs.traffic.tables import crawler_table, page_table, rule_table
from tester.queue import runner
from tester.queue.runner import MAX_BYTES_BACK_IN_FORM
from tester.results.stored_result import StoredResult
from tester.visitors import visitor_of
from tester.web.forms import JobForm, Text
from tester.web.onward import onward_links
from tester.web.references import not_found_if_gone
from tester.web.result_page import Download, PageLayout, Query, ResultPage, csv_download
from tester.web.submitting import form_page, show_form, submit_form, takes_uploads_for
from tester.web.traffic_charts import day_chart, purpose_bars
from tester.web.uploads import Upload

_SAVINGS = ("crawl-trap", "crawl-trap-with-pages", "busy-crawlers", "bots-may-not-obey")
_FINDINGS_UNFOLDED = 3
_NOTICE_PLACES = {"obeying-not-judged": "notices_on_crawlers", "sitemap-not-known": "notices_on_findings"}


class TrafficForm(JobForm):
    page_template = "forms/traffic.html"

    logs = Text()
    site = Text()
    robots_txt = Text()
    draft = Text()
    live_since = Text()
    confirm_addresses = Text()
    host = Text()
    column = Text()

    given_logs: tuple[Upload, ...] = ()

    def clean(self) -> None:
        values = self.cleaned_data
        with self.errors_at("logs"):
            self._read_logs()
        with self.errors_at("site"):
            values["site"] = optional_origin(values["site"])
        with self.errors_at("live_since"):
            values["live_since"] = live_date(values["live_since"])
        self.clean_robots_file("robots_txt", "robots_file")
        self.clean_robots_file("draft", "draft_file")

    def _read_logs(self) -> None:
        """A new choice of files takes the place of those that were kept after an error."""
        if files := self.files.getlist("logs"):
            check_upload_sizes(file.size or 0 for file in files)
            self.given_logs = tuple(Upload(file.name or "file", file.read()) for file in files)
            return
        for packed in self.data.getlist("logs_kept"):  # type: ignore[attr-defined]
            self.given_logs += (Upload.unpack(packed),)
            check_upload_sizes(len(log.data) for log in self.given_logs)
        check_upload_sizes(len(log.data) for log in self.given_logs)

    def kept_logs(self) -> list[tuple[str, str]]:
        """Return each log's name and packed data, or none at all if together they are too large for the page."""
        kept, room = [], MAX_BYTES_BACK_IN_FORM
        for log in self.given_logs:
            packed = log.packed()
            if not packed or (room := room - len(packed)) < 0:
                return []
            kept.append((log.name, packed))
        return kept

    def to_request(self) -> TrafficRequest:
        values = self.cleaned_data
        return TrafficRequest(
            logs=[LogUpload(*log) for log in self.given_logs],
            site=values["site"],
            robots_txt=values["robots_txt"],
            draft=values["draft"],
            host=values["host"].strip(),
            column=values["column"],
            live_since=values["live_since"],
            confirm_addresses=bool(values["confirm_addresses"]),
        )


@takes_uploads_for(JOB)
@form_page
def form(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return submit_form(request, TrafficForm(request.POST, request.FILES), PAGE)
    if result_id := request.GET.get("from"):
        with not_found_if_gone():
            start = runner.excerpt(result_id, visitor_of(request), _starting_request)
        return show_form(request, _refill(start).unbound())
    return show_form(request, TrafficForm(initial=request.GET.dict()))


def _starting_request(saved: Saved) -> TrafficRequest:
    """Weigh a result's file against the one that it replaces: a comparison's old file, or else the site's live one."""
    files, site = saved.job.files(saved.evidence), saved.job.site(saved.evidence)
    new, old = files.get(MAIN_FILE), files.get("old")
    if new is None:
        return TrafficRequest(site=site)
    if old is None and not site:
        return TrafficRequest(robots_txt=new.data)
    return TrafficRequest(site=site, robots_txt=old.data if old else None, draft=new.data)


def _refill(request: TrafficRequest) -> TrafficForm:
    values = {
        "site": request.site,
        "host": request.host,
        "column": request.column,
        "live_since": str(request.live_since or ""),
        "confirm_addresses": "yes" if request.confirm_addresses else "",
    }
    refilled = TrafficForm(values)
    for text, upload, data in (
        ("robots_txt", "robots_file", request.robots_txt),
        ("draft", "draft_file", request.draft),
    ):
        if data is not None:
            refilled.keep_file(text, upload, data)
    return refilled


def _editor_label(report: TrafficReport) -> str:
    if report.headline_edit:
        return "Try the rules in the editor"
    if report.first_pages:
        return "Fix these pages in the editor"
    return f"Open the {'draft' if report.draft else 'file'} in the editor"


def _placed_notices(report: TrafficReport) -> dict[str, list[Notice]]:
    """Sort the notices that do not lead by the part of the page that shows them."""
    placed: dict[str, list[Notice]] = {place: [] for place in (*_NOTICE_PLACES.values(), "other_notices")}
    for notice in report.caveats:
        if notice not in report.leading_caveats:
            placed[_NOTICE_PLACES.get(notice.code, "other_notices")].append(notice)
    return placed


def _lay_out(result: StoredResult, query: Query) -> PageLayout:
    report = result.report
    first = [it for place, it in enumerate(report.findings) if place < _FINDINGS_UNFOLDED or it.code in _SAVINGS]
    context = {
        "first_findings": first,
        "other_findings": [finding for finding in report.findings if finding not in first],
        "purpose_bars": purpose_bars(report),
        "day_chart": day_chart(report),
        "crawler_table": crawler_table(report),
        "page_table": page_table,
        "rule_table": rule_table,
        "untouched_caution": UNTOUCHED_CAUTION,
        "has_many_unread": any(notice.code == "log-lines-unread" for notice in report.notices),
        "data_size": data_size,
        "percent": percent,
        "editor_label": _editor_label(report),
        "onward": onward_links([report.origin], without="traffic"),
    }
    return PageLayout("results/traffic/page.html", context | _placed_notices(report))


PAGE = ResultPage(
    JOB,
    _lay_out,
    _refill,
    downloads={
        "report.md": Download("traffic.md", "text/markdown", markdown_chunks),
        "results.csv": csv_download("traffic.csv", csv_chunks),
    },
)
