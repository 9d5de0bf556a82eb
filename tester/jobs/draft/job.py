from tester.engine.checks.injected import own_part
from tester.engine.compare.known_urls import KnownUrls
from tester.fetching.source import Source
from tester.jobs.draft.evidence import Draft
from tester.jobs.draft.json_output import json_chunks
from tester.jobs.draft.report import DraftReport, build_report
from tester.jobs.draft.request import DraftRequest
from tester.jobs.draft.run import run
from tester.jobs.job import MAIN_FILE, SMALL_INPUT_BYTES, Job, Limits, Saved
from tester.lists.entries import MAX_LIST_BYTES


def _is_small(request: DraftRequest) -> bool:
    """A check of the live file goes to a worker, which can wait until the site may be read again."""
    sizes = len(request.start or b""), len(request.draft or b""), len(request.tests), sum(map(len, request.own_paths))
    return request.tests_file is None and not request.check_live and max(sizes) <= SMALL_INPUT_BYTES


def _again(saved: Saved) -> DraftRequest:
    draft: Draft = saved.evidence
    return DraftRequest(
        site=draft.site,
        start=draft.start,
        draft=draft.data,
        served=draft.served,
        newer=draft.newer,
        own_paths=draft.own_paths,
        platform=draft.platform,
        known_from=saved.id if draft.known else "",
        known_mark=draft.known_mark,
        came_from=draft.came_from,
        weighed=draft.weighed,
        shares_start=True,
        withheld=draft.withheld,
        tests=draft.tests,
        crawlers=", ".join(draft.crawlers),
        check_live=True,
    )


def _files(draft: Draft) -> dict[str, Source]:
    files = {MAIN_FILE: Source(draft.data), "own": Source(own_part(draft.robots))}
    return files if draft.withheld else files | {"old": Source(draft.start)}


JOB = Job(
    kind="draft",
    title="Draft",
    request_type=DraftRequest,
    evidence_type=Draft,
    report_type=DraftReport,
    run=run,
    report=build_report,
    as_json=json_chunks,
    is_small=_is_small,
    subject=lambda request: request.site,
    again=_again,
    files=_files,
    site=lambda draft: draft.site,
    known_urls=lambda draft, site: draft.known if draft.known and site == draft.site else KnownUrls(),
    limits=Limits(upload_bytes=MAX_LIST_BYTES),
)
