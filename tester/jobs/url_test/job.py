import msgspec
from msgspec.structs import replace

from tester.fetching.source import Source
from tester.jobs.context import Context
from tester.jobs.job import MAIN_FILE, SMALL_INPUT_BYTES, Job, Limits, Saved
from tester.jobs.url_test.evidence import UrlTest
from tester.jobs.url_test.json_output import json_chunks
from tester.jobs.url_test.known_urls import known_urls
from tester.jobs.url_test.report import UrlTestReport, build_report
from tester.jobs.url_test.request import UrlTestRequest
from tester.jobs.url_test.run import run
from tester.lists.entries import MAX_LIST_BYTES, Skipped, excerpt

_SMALL_GRID = 5_000
_PACKED_STARTS = (b"\x1f\x8b", b"PK", b"\xd0\xcf")  # gzip; zip, xlsx and ods; xls
_UNREAD_BEFORE = Skipped(0, "Part of a sitemap", "It was left unread when this list was first tested.")


def _is_small(request: UrlTestRequest) -> bool:
    """Tell whether to try the test inside the web request.

    A list that is not plain text may be a tiny archive of something huge, and a sitemap takes many requests.
    """
    lists = [data for data in (request.url_list, request.tests) if data]
    return (
        not (request.sitemap or request.list_of)
        and len(request.draft or b"") + sum(map(len, [*lists, *request.urls])) <= SMALL_INPUT_BYTES
        and (len(request.urls) + sum(len(data.splitlines()) for data in lists)) * len(request.crawlers) <= _SMALL_GRID
        and not any(data.startswith(_PACKED_STARTS) for data in lists)
    )


def _run(request: UrlTestRequest, context: Context) -> UrlTest:
    if request.list_of:
        listed = context.excerpt(request.list_of, _whole_request)
        request = replace(
            request,
            urls=listed.urls,
            expectations=listed.expectations,
            left_out=listed.left_out,
            export=listed.export,
            clicks=listed.clicks,
        )
    return run(request, context)


def _subject(request: UrlTestRequest) -> str:
    return request.sitemap or request.site or (request.urls[0] if len(request.urls) == 1 else "")


def _again(saved: Saved) -> UrlTestRequest:
    request = _whole_request(saved)
    size = len(msgspec.msgpack.encode([request.urls, request.expectations, request.left_out]))
    # A refilled form would keep an export's URLs, and lose the rest of it.
    if size <= SMALL_INPUT_BYTES and not request.export:
        return request
    return replace(request, urls=[], expectations=[], left_out=[], clicks=[], list_of=saved.id)


def _whole_request(saved: Saved) -> UrlTestRequest:
    test: UrlTest = saved.evidence
    draft = test.draft
    listed = not test.sitemap
    tried_again = set(map(excerpt, test.set_aside))
    unusable = [entry for entry in test.skipped if entry.entry not in tried_again]
    return UrlTestRequest(
        crawlers=test.crawlers,
        urls=[*(target.url for target in test.targets), *test.set_aside] if listed else [],
        expectations=test.expectations,
        export=test.export,
        clicks=[*test.clicks, *test.set_aside_clicks] if listed else [],
        sitemap=test.sitemap,
        site=draft.origin if draft else "",
        draft=draft.source.data if draft else None,
        draft_use=test.draft_use,
        again=True,
        left_out=[*unusable, *([_UNREAD_BEFORE] if test.partial else [])] if listed else [],
    )


def _files(test: UrlTest) -> dict[str, Source]:
    numbered = {str(number): file.source for number, file in enumerate(test.files, 1)}
    return numbered | {MAIN_FILE: test.files[0].source} if test.draft or len(test.files) == 1 else numbered


def _site(test: UrlTest) -> str:
    return test.files[0].origin if test.draft or len(test.files) == 1 else ""


JOB = Job(
    kind="url-test",
    title="URL test",
    request_type=UrlTestRequest,
    evidence_type=UrlTest,
    report_type=UrlTestReport,
    run=_run,
    report=build_report,
    as_json=json_chunks,
    is_small=_is_small,
    subject=_subject,
    again=_again,
    files=_files,
    site=_site,
    limits=Limits(upload_bytes=MAX_LIST_BYTES),
    known_urls=known_urls,
)
