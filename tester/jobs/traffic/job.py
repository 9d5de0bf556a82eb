from collections.abc import Iterator

from msgspec.structs import replace

from tester.engine.compare.known_urls import KnownUrls
from tester.engine.compare.weighing import Weighing
from tester.engine.editing.purposes import purpose_noun
from tester.engine.phrases import percent
from tester.engine.traps.find import widest_edit
from tester.fetching.source import Source
from tester.jobs.job import MAIN_FILE, SMALL_INPUT_BYTES, Job, Limits, Saved
from tester.jobs.traffic.evidence import WeighedTraffic
from tester.jobs.traffic.json_output import json_chunks
from tester.jobs.traffic.known_urls import known_urls
from tester.jobs.traffic.report import TrafficReport, build_report
from tester.jobs.traffic.request import MAX_UPLOAD_BYTES, UPLOAD_ADVICE, TrafficRequest
from tester.jobs.traffic.run import run


def _is_small(request: TrafficRequest) -> bool:
    given = [*(log.data for log in request.logs), request.robots_txt or b"", request.draft or b""]
    return not request.logs or (sum(map(len, given)) <= SMALL_INPUT_BYTES and not request.confirm_addresses)


def _again(saved: Saved) -> TrafficRequest:
    """The logs are gone, so this request only fills the form for newer ones."""
    weighed: WeighedTraffic = saved.evidence
    return TrafficRequest(
        site=weighed.origin,
        robots_txt=weighed.file.data if weighed.file and not weighed.file.retrieval else None,
        draft=weighed.draft.data if weighed.draft else None,
        live_since=weighed.live_since,
        confirm_addresses=weighed.confirms_addresses,
    )


def _files(weighed: WeighedTraffic) -> dict[str, Source]:
    files = {MAIN_FILE: weighed.draft or weighed.file, "old": weighed.draft and weighed.file}
    return {name: source for name, source in files.items() if source}


def _edit_titles(weighed: WeighedTraffic) -> Iterator[tuple[str, str]]:
    traps = weighed.suggestions
    for place, trap in enumerate(traps):
        added = trap.joint.requests_added if trap.joint else None
        before = " and ".join(it.title for it in traps[:place] if it.joint or it is traps[0])
        yield trap.key, f"{trap.title}: {_saving(trap.weighing, added, before)}"
    if (joint := widest_edit(traps)) and joint.kinds[1:]:
        names = "These traps" if len(joint.kinds) == len(traps) else " and ".join(it.heading for it in joint.kinds)
        yield joint.key, f"{names} together: {_saving(joint.weighing)}"
    for block in weighed.purpose_blocks:
        saving = _saving(block.weighing, block.requests_beyond_traps, "the traps")
        yield block.key, f"{purpose_noun(block.purpose)}: {saving}"


def _saving(alone: Weighing, added: int | None = None, before: str = "") -> str:
    share = f"{percent(alone.requests_saved, alone.requests)} of crawler requests"
    if added is None or added == alone.requests_saved:
        return share
    return f"{share} alone, or {percent(added, alone.requests)} after {before}"


def _known_urls(weighed: WeighedTraffic) -> KnownUrls:
    edits = dict(_edit_titles(weighed))
    return replace(known_urls(weighed.totals, weighed.sitemap_paths, weighed.sitemap_gap), trap_edits=edits)


JOB = Job(
    kind="traffic",
    title="Traffic report",
    request_type=TrafficRequest,
    evidence_type=WeighedTraffic,
    report_type=TrafficReport,
    run=run,
    report=build_report,
    as_json=json_chunks,
    is_small=_is_small,
    subject=lambda request: request.site,
    again=_again,
    files=_files,
    site=lambda weighed: weighed.origin,
    known_urls=lambda weighed, _: _known_urls(weighed),
    limits=Limits(
        upload_bytes=MAX_UPLOAD_BYTES,
        upload_advice=UPLOAD_ADVICE,
        processor_seconds=60,
        wall_seconds=480,
        keeps_input=False,
    ),
)
