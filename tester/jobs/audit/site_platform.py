"""The platform that an audited site runs on."""

from collections.abc import Iterable

from tester.engine.findings import Finding
from tester.engine.platforms.defaults import excuse_defaults
from tester.engine.platforms.guess import Guess
from tester.engine.platforms.recognition import platform_of, recognise
from tester.engine.urls import normalise
from tester.jobs.audit.evidence import HostFile, Role, Site
from tester.jobs.audit.hosts import main_host, parsed_rules, rules_of


def guess_platform(site: Site, host: HostFile | None = None) -> Guess:
    """Guess for one host, by default the main one. The home page speaks only for the host that served it."""
    host = host or main_host(site)
    if site.platform and host.role is not Role.OTHER and rules_of(host) == rules_of(main_host(site)):
        return site.platform
    signs = list(host.source.retrieval.platform_signs) if host.source and host.source.retrieval else []
    if site.home and normalise(site.home.url).origin == host.origin:
        signs += site.home.platform_signs
    return recognise(rules_of(host) or b"", signs)


def with_defaults_excused(problems: Iterable[Finding], site: Site) -> list[Finding]:
    """Turn each problem that only a platform's own lines cause into a note."""
    excused = list(problems)
    for host in site.hosts:
        if own := [at for at, problem in enumerate(excused) if problem.site == host.origin and problem.lines]:
            platform = platform_of(guess_platform(site, host))
            changed = excuse_defaults([excused[at] for at in own], parsed_rules(host), platform)
            for at, problem in zip(own, changed, strict=True):
                excused[at] = problem
    return excused
