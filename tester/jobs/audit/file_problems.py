"""The problems of one host's robots.txt: how it is served, and the findings in it."""

from collections.abc import Iterator

from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.checks.changes import compare_findings, fault_keys
from tester.engine.findings import ERROR, NOTE, WARNING, Finding, Severity, make_finding
from tester.engine.matching.patterns import Verdict
from tester.engine.urls import host_of
from tester.fetching.source import Fault
from tester.jobs.audit.addresses import NO_ADDRESS
from tester.jobs.audit.evidence import HostFile, Role, Served, Site
from tester.jobs.audit.hosts import (
    engines_kept_from,
    engines_shut_out,
    fault_of,
    has_answered,
    how_served,
    is_silent,
    last_origin,
    own_hosts,
    parsed_rules,
    rules_of,
    short_name,
)
from tester.jobs.audit.problem_tests import format_tests
from tester.jobs.audit.problems import fingerprint
from tester.jobs.failures import failure_steps
from tester.jobs.files import findings_of, parsed
from tester.jobs.sources import source_notices, why_not_editable

_PLAIN_FILE = "Serve the rules as a plain text file in UTF-8, or have that address answer 404 if there are none."
_SERVING = {
    Served.NO_HOST: ("file-unreachable", ERROR),
    Served.UNREACHABLE: ("file-unreachable", ERROR),
    Served.NOT_READABLE: ("file-not-readable", ERROR),
    Served.NOT_SERVED: ("file-not-served", WARNING),
    Served.REFUSED: ("file-refused", WARNING),
    Served.CHALLENGED: ("file-challenged", WARNING),
}
# Where another host has them, the difference between the hosts says it already.
_SAID_BY_DIFFERENCE = ("blocks-whole-site", "html-body")
# The example of each of these findings is a URL that search engines should get.
_BLOCKS_TOO_MUCH = ("blocks-whole-site", "blocks-assets", "blocks-images", "sitemap-blocked")
# The other findings make up an example to fit the rule.
_HAS_REAL_EXAMPLE = ("blocks-whole-site", "sitemap-blocked")


def not_an_address(entry: str) -> Finding:
    finding = make_finding("not-an-address", ERROR, (), NO_ADDRESS)
    return replace(finding, fingerprints=[fingerprint(finding.code, entry)])


def file_problems(site: Site, main: HostFile, differing: set[str], budget: Budget) -> Iterator[Finding]:
    """A file that several hosts serve is reported once. `differing` are the origins that hosts-differ is about."""
    main_data = rules_of(main) or b""
    main_findings = _findings_in(main, budget)
    # A file that holds an error was served, and the finding says best what is wrong with it.
    if not any(finding.severity is ERROR for finding in main_findings):
        yield from _serving_problems(main, None)
    yield from (_from_finding(finding, main, is_main=True) for finding in main_findings)
    files, failures = {main_data}, {_failure(main)}
    for host in own_hosts(site):
        if host is main:
            continue
        if _failure(host) not in failures:
            failures.add(_failure(host))
            yield from _other_host_problems(host, main)
        if (data := rules_of(host)) and data not in files:
            files.add(data)
            findings = _findings_in(host, budget)
            for finding in compare_findings(parsed(main_data), main_findings, parsed(data), findings)[0]:
                if not (finding.code in _SAID_BY_DIFFERENCE and host.origin in differing):
                    yield _from_finding(finding, host, is_main=False)


def _findings_in(host: HostFile, budget: Budget) -> list[Finding]:
    data = rules_of(host)
    findings = findings_of(data, last_origin(host), budget) if data else []
    if how_served(host.source) is Served.NOT_READABLE:
        # Advice on how to write its lines would mislead: it is not the file that the owner wrote.
        return [finding for finding in findings if finding.code != "unreadable-line"]
    return findings


def _failure(host: HostFile) -> tuple[str, Fault | None]:
    """Return a key that hosts share if they redirect to one failing address, so that the fault is reported once."""
    return last_origin(host), fault_of(host)


def _other_host_problems(host: HostFile, main: HostFile) -> Iterator[Finding]:
    if host.role is Role.SITE and is_silent(host):
        yield _silent_address(host, main)
    elif host.role is not Role.VARIANT:
        yield from _serving_problems(host, None)
    elif how_served(host.source) not in (Served.NO_HOST, Served.NOT_ASKED):
        # A firewall that drops the requests for an unused address looks just like a server that is down.
        yield from _serving_problems(host, NOTE if is_silent(host) else WARNING)


def _silent_address(host: HostFile, main: HostFile) -> Finding:
    # A name that was never set up is only a way to name the site. A server that does not answer may be down.
    severity = NOTE if fault_of(host) is Fault.DNS else WARNING
    message = f"The site answers at {main.origin}, so that is what we audited."
    return _about_host(make_finding("address-silent", severity, (), message, host=short_name(host.origin)), host)


def _serving_problems(host: HostFile, severity: Severity | None) -> Iterator[Finding]:
    if host.is_left_out:
        message = "The robots.txt files of this list are too large to examine together, and this is one of the largest."
        yield _about_host(make_finding("site-left-out", WARNING, (), message, host=short_name(host.origin)), host)
    elif host.source is None:
        yield _about_host(make_finding("host-not-asked", ERROR, (), host.refusal, host=short_name(host.origin)), host)
    elif known := _SERVING.get(how_served(host.source)):
        key, usual_severity = known
        yield serving_problem(key, host, severity or usual_severity)


def serving_problem(key: str, host: HostFile, severity: Severity, what: str = "") -> Finding:
    """Its message is that of the notice that every other result gives for the failure."""
    assert host.source
    message = next(source_notices(host.source)).message
    steps = " ".join(step.message for step in failure_steps(host.source)) or _PLAIN_FILE
    if fault_of(host) is Fault.TLS_HANDSHAKE and not (has_answered(host) or host.origin.endswith(host_of(host.origin))):
        # An address with a port has no variants, so http was not tried.
        steps = f"If the site is http only, audit {host.origin.replace('https:', 'http:', 1)} instead. {steps}"
    return _about_host(make_finding(key, severity, (), message, site=host.origin, steps=steps, what=what), host)


def _about_host(finding: Finding, host: HostFile) -> Finding:
    return replace(finding, fingerprints=[fingerprint(finding.code, host.origin)], rests_on=[host.origin])


def _from_finding(finding: Finding, host: HostFile, *, is_main: bool) -> Finding:
    # Which variant is the main one can differ between runs, so its name is no part of a fingerprint.
    place = "" if is_main else f"On {short_name(host.origin)}: "
    robots = parsed_rules(host)
    is_shut = finding.code == "blocks-whole-site" and finding.severity is ERROR
    shuts_out = engines_shut_out(host) if is_shut else []
    return replace(
        finding,
        title=f"{finding.title} for {shuts_out[0]}" if len(shuts_out) == 1 else finding.title,
        message=place + finding.message,
        site=host.origin,
        lines=finding.lines if how_served(host.source) is Served.FILE else [],
        shuts_out=shuts_out,
        tests=_tests_for(finding, host),
        urls=[host.origin + finding.example] if finding.example and finding.code in _HAS_REAL_EXAMPLE else [],
        is_editable=is_editable(host),
        fingerprints=sorted({fingerprint(place, *key) for key in fault_keys(robots, finding).values()}),
        rests_on=[host.origin],
    )


def _tests_for(finding: Finding, host: HostFile) -> str:
    if finding.code in _BLOCKS_TOO_MUCH and finding.example and (engines := engines_kept_from(host, finding.example)):
        return format_tests([(Verdict.ALLOWED, finding.example, tuple(engines))])
    return ""


def is_editable(host: HostFile) -> bool:
    return bool(host.source and not why_not_editable(host.source))
