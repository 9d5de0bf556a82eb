from msgspec.structs import replace

from tester.fetching.source import Source
from tester.jobs.audit.addresses import read_entries
from tester.jobs.audit.evidence import Audit, Baseline, Role
from tester.jobs.audit.hosts import main_host
from tester.jobs.audit.json_output import json_chunks
from tester.jobs.audit.known_urls import known_urls
from tester.jobs.audit.report import AuditReport, baseline_of, build_report
from tester.jobs.audit.request import AuditRequest
from tester.jobs.audit.run import run
from tester.jobs.context import Context
from tester.jobs.job import MAIN_FILE, Job, Limits, Saved
from tester.lists.entries import MAX_LIST_BYTES


def _run(request: AuditRequest, context: Context) -> Audit:
    if request.since:
        addresses = [entry.address for entry in read_entries(request)[0]]
        request = replace(request, baseline=context.excerpt(request.since, _baseline, *addresses))
    return run(request, context)


def _baseline(saved: Saved, *addresses: str) -> Baseline:
    sites = [site for site in saved.evidence.sites if site.address in addresses]
    return baseline_of(replace(saved.evidence, sites=sites), saved.budget)


def _subject(request: AuditRequest) -> str:
    """A pasted list of one word is one site. Any other list is not read until the job runs."""
    words = request.sites or (request.site_list or b"")[:300].decode(errors="replace").split()
    return words[0] if len(words) == 1 and words[0].isprintable() else ""


def _again(saved: Saved) -> AuditRequest:
    audit: Audit = saved.evidence
    return AuditRequest(
        sites=[site.address for site in audit.sites],
        also=[host.origin for site in audit.sites for host in site.hosts if host.role is Role.ALSO],
        platform=audit.sites[0].platform,
        again=True,
        since=saved.id,
    )


def _files(audit: Audit) -> dict[str, Source]:
    hosts = [host for site in audit.sites for host in site.hosts]
    named = {str(number): host for number, host in enumerate(hosts, 1)}
    if audit.is_full:
        named[MAIN_FILE] = main_host(audit.sites[0])
    return {name: host.source for name, host in named.items() if host.source}


JOB = Job(
    kind="audit",
    title="Audit",
    request_type=AuditRequest,
    evidence_type=Audit,
    report_type=AuditReport,
    run=_run,
    report=build_report,
    as_json=json_chunks,
    is_small=lambda _: False,
    subject=_subject,
    again=_again,
    files=_files,
    site=lambda audit: main_host(audit.sites[0]).origin if audit.is_full else "",
    known_urls=known_urls,
    limits=Limits(upload_bytes=MAX_LIST_BYTES),
)
