"""How each host served its robots.txt, whom it keeps out, and which of them the site lives on."""

from functools import lru_cache

from tester.engine.crawlers.names import MAJOR_SEARCH
from tester.engine.file_kinds import why_not_robots_txt
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.verdict import Judge
from tester.engine.matching.witnesses import blocks_in_general
from tester.engine.syntax.parser import is_html
from tester.engine.urls import normalise
from tester.fetching.source import Fault, Outcome, Source
from tester.jobs.audit.evidence import HostFile, Role, Served, Site
from tester.jobs.files import parsed

MAY_SPARE_CRAWLERS = (Fault.FORBIDDEN, Fault.CHALLENGE, Fault.RATE_LIMITED)
"""A firewall often answers so to visitors like us, and lets real crawlers through."""

_NOTHING_THERE = (Fault.DNS, Fault.CONNECTION_REFUSED, Fault.TLS_HANDSHAKE)
_WITHOUT_FILE = {Fault.NOT_FOUND: Served.NO_FILE, Fault.FORBIDDEN: Served.REFUSED}


def how_served(source: Source | None) -> Served:
    if not (source and (retrieval := source.retrieval)):
        return Served.NOT_ASKED
    if retrieval.outcome is Outcome.FILE:
        return _kind_of(source.data)
    if retrieval.outcome is Outcome.CHALLENGED:
        return Served.CHALLENGED
    if retrieval.outcome is Outcome.NO_FILE and retrieval.fault:
        return _WITHOUT_FILE.get(retrieval.fault, Served.NOT_SERVED)
    is_absent = retrieval.fault in _NOTHING_THERE and len(retrieval.hops) <= 1
    return Served.NO_HOST if is_absent else Served.UNREACHABLE


# Nearly every step of an audit asks, and the answer takes a pass over the file.
@lru_cache(maxsize=4)
def _kind_of(data: bytes) -> Served:
    if is_html(data):
        return Served.WEB_PAGE
    return Served.NOT_READABLE if why_not_robots_txt(data) else Served.FILE


def rules_of(host: HostFile) -> bytes | None:
    """Return the bytes that crawlers read as the host's rules, or None where we could not learn them."""
    return host.source.data if host.source and how_served(host.source).shows_rules else None


def parsed_rules(host: HostFile) -> RobotsFile:
    """Where the rules are not known, this is an empty file."""
    return parsed(rules_of(host) or b"")


def engines_kept_from(host: HostFile, path: str) -> dict[str, int | None]:
    """Return each main search engine that may not fetch a path, with the deciding line."""
    robots = parsed_rules(host)
    decisions = {crawler.token: Judge(robots, crawler).decide(path) for crawler in MAJOR_SEARCH}
    return {token: it.line for token, it in decisions.items() if it.verdict is Verdict.BLOCKED}


def engines_shut_out(host: HostFile) -> list[str]:
    """Return the main search engines that are kept from the host as a whole."""
    robots = parsed_rules(host)
    rules = {crawler.token: robots.read_by(crawler).rules_for(crawler) for crawler in MAJOR_SEARCH}
    return [token for token, own in rules.items() if blocks_in_general(own)]


def fault_of(host: HostFile) -> Fault | None:
    return host.source.retrieval.fault if host.source and host.source.retrieval else None


def has_answered(host: HostFile) -> bool:
    """Tell whether the request got as far as an HTTP status."""
    retrieval = host.source and host.source.retrieval
    return bool(retrieval and retrieval.hops[0].status is not None)


def is_silent(host: HostFile) -> bool:
    """Tell whether there is no sign of a web server. Even a bad certificate shows that there is one."""
    return host.source is not None and not has_answered(host) and fault_of(host) is not Fault.CERTIFICATE


def last_origin(host: HostFile) -> str:
    """Return the origin that the redirects of its robots.txt ended on."""
    retrieval = host.source and host.source.retrieval
    return normalise(retrieval.hops[-1].url).origin if retrieval else host.origin


def first_answering(hosts: list[HostFile]) -> HostFile:
    """Return the given host, or a variant of it if nothing answers there. People often leave out www and http."""
    given = hosts[0]
    if given.source is None or has_answered(given):
        return given
    variants = [host for host in hosts if host.role is Role.VARIANT and last_origin(host) != given.origin]
    working = (host for host in variants if has_answered(host))
    # Where only a variant with a bad certificate is there, that fault is the one to report.
    present = (host for host in variants if host.source and not is_silent(host) and is_silent(given))
    return next(working, None) or next(present, given)


def own_hosts(site: Site) -> list[HostFile]:
    return [host for host in site.hosts if host.role is not Role.OTHER]


def main_host(site: Site) -> HostFile:
    """Return the host that the home page ends up on, if it is one of the site's own."""
    home = normalise(site.home.url).origin if site.home else ""
    return next((host for host in own_hosts(site) if host.origin == home and host.source), first_answering(site.hosts))


def short_name(origin: str) -> str:
    """Return an origin as it is shown, without its scheme if that is https."""
    return origin.removeprefix("https://")
