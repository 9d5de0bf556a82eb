"""The findings about the home page: those of the page check, in an audit's words, and those about the way to it."""

from collections.abc import Collection, Iterator, Mapping

from msgspec.structs import replace

from tester.engine.crawlers.names import GOOGLEBOT, name_crawlers
from tester.engine.findings import ERROR, NOTE, WARNING, Finding, make_finding
from tester.engine.matching.patterns import Verdict
from tester.engine.pages.blocked_resources import BlockedResource, out_of_reach_findings
from tester.engine.pages.indexability import Visit, check_page
from tester.engine.phrases import counted, listed, quoted
from tester.engine.urls import host_of, normalise
from tester.jobs.audit.evidence import HomePage, HostFile, Outline, Role
from tester.jobs.audit.file_problems import is_editable
from tester.jobs.audit.hosts import MAY_SPARE_CRAWLERS, engines_kept_from, has_answered, last_origin, short_name
from tester.jobs.audit.problem_tests import format_tests
from tester.jobs.audit.problems import fingerprint
from tester.jobs.pages import ResourceCheck

HOME = "home-page"
"""It stands for the home page among what a problem rests on, wherever its redirects lead."""

# `home_blocked` gives the first for bingbot too, and the other is a gap in what was checked.
_SAID_ELSEWHERE = ("redirect-blocked", "refresh-redirect")
_FEW_LINKS = 10
_SHRINKAGE = 3


def home_problems(home: HomePage, hosts: Mapping[str, HostFile]) -> Iterator[Finding]:
    if home.cookies:
        message, cookies = f"When we asked for {home.url}, {home.problem}.", listed(list(map(quoted, home.cookies)))
        yield _about_home(make_finding("home-page-unreadable:cookie", ERROR, (), message, cookies=cookies), home)
    elif home.fault or home.is_empty:
        key = "home-page-unreadable:firewall" if home.fault in MAY_SPARE_CRAWLERS else "home-page-unreadable"
        yield _about_home(make_finding(key, WARNING, (), f"When we asked for {home.url}, {home.problem}."), home)
    elif home.holding_because:
        message = f"{home.url} answers as if all were well, but {home.holding_because}."
        yield _about_home(make_finding("home-page-unreadable:holding", WARNING, (), message), home)
    if (host := hosts.get(normalise(home.url).origin)) and host.role is Role.OTHER:
        message = f"The home page redirects to {home.url}, which to a crawler is another site."
        moved = make_finding("home-page-moved", NOTE, (), message, host=short_name(host.origin))
        yield _about_home(moved, home, host.origin)
    if home.visit and not home.problem:
        yield from (_about_home(finding, home) for finding in _page_findings(home.visit, hosts))
    resources = home.resources or ResourceCheck()
    for finding in out_of_reach_findings(resources.out_of_reach):
        yield replace(_about_home(_reworded(finding), home, normalise(finding.urls[0]).origin), urls=finding.urls)
    if add_ons := [resource for resource in resources.blocked if resource.is_add_on]:
        yield _add_ons(add_ons)


def is_stripped(home: HomePage, earlier: Outline) -> bool:
    """Tell whether the page has lost so much that it may be a holding page, whatever it says.

    A page that scripts build has hardly any links, so its resources are counted instead.
    """
    if not (today := home.outline) or today.links > _FEW_LINKS:
        return False
    if earlier.links >= _SHRINKAGE:
        return today.links * _SHRINKAGE < earlier.links
    return today.links < _SHRINKAGE <= earlier.resources and today.resources * _SHRINKAGE < earlier.resources


def home_blocked(home: HomePage, hosts: Mapping[str, HostFile], shut: Collection[str | None]) -> Finding | None:
    """Report a block of the page, or else of a URL on the way to it. The `shut` origins have a graver finding."""
    for url in (home.url, *home.route):
        target = normalise(url)
        host = hosts.get(target.origin)
        if host and host.origin not in shut and (blocked := engines_kept_from(host, target.path)):
            lines, is_page = sorted(set(filter(None, blocked.values()))), url == home.url
            message = (
                f"{listed(list(blocked))} may not fetch {url}{'' if is_page else ', on the way to the home page'}."
            )
            return replace(
                make_finding("home-page-blocked", ERROR, lines, message, site=host.origin, urls=[url]),
                tests=format_tests([(Verdict.ALLOWED, target.path, tuple(blocked))]),
                is_editable=is_editable(host),
                fingerprints=[fingerprint("home-page-blocked", token) for token in blocked],
                rests_on=[host.origin] if is_page else [host.origin, HOME],
            )
    return None


def _page_findings(visit: Visit, hosts: Mapping[str, HostFile]) -> Iterator[Finding]:
    """Yield what the page check finds. Whatever keeps a page out of search is graver on a home page."""
    for finding in check_page(visit, GOOGLEBOT):
        if finding.code in ("noindex", "noindex-hidden") and visit.signals:
            causes = [f"a robots {it.place} that says {quoted(it.content)}" for it in visit.signals.exclusions]
            yield make_finding("home-page-noindex", ERROR, (), f"{visit.hops[-1].url} has {' and '.join(causes[:2])}.")
        elif finding.code == "soft-404":
            yield _reworded(make_finding("soft-404:home", finding.severity, (), finding.message))
        elif finding.code == "canonical-elsewhere" and finding.severity is not ERROR:
            if not _names_own_twin(visit, hosts):
                yield replace(_reworded(finding), severity=WARNING)
        elif finding.code == "page-truncated":
            # Where only our own limit on tags cut the page short, that is a gap in what was checked.
            if visit.signals and visit.signals.text_before_limit is not None:
                yield _reworded(finding)
        elif finding.code not in _SAID_ELSEWHERE:
            yield _reworded(finding)


def _names_own_twin(visit: Visit, hosts: Mapping[str, HostFile]) -> bool:
    """Tell whether the canonical picks another address of this site, such as the one without www, that serves it."""
    page, canonical = normalise(visit.hops[-1].url), normalise(visit.canonical_urls[0])
    twin = hosts.get(canonical.origin)
    if not twin or twin.role not in (Role.SITE, Role.VARIANT) or canonical.path != page.path:
        return False
    leads_here = last_origin(twin) == page.origin or canonical.url in (hop.url for hop in visit.hops)
    loses_https = page.origin.startswith("https:") and canonical.origin.startswith("http:")
    return has_answered(twin) and not (leads_here or loses_https)


def _reworded(finding: Finding) -> Finding:
    title, message = (text.replace("he page", "he home page", 1) for text in (finding.title, finding.message))
    message = message.replace("the page names", "the home page names")
    return replace(finding, title=title, message=message)


def _about_home(finding: Finding, home: HomePage, *identity: str) -> Finding:
    return replace(finding, urls=[home.url], fingerprints=[fingerprint(finding.code, *identity)], rests_on=[HOME])


def _add_ons(blocked: list[BlockedResource]) -> Finding:
    """Return one note for all blocked trackers and widgets.

    With one fingerprint, they neither fill the report nor each set off a monitor.
    """
    urls = list(dict.fromkeys(resource.url for resource in blocked))
    crawlers = name_crawlers([name for resource in blocked for name in resource.crawlers])
    origins = list(dict.fromkeys(normalise(url).origin for url in urls))
    count = counted(len(urls), "tracker or widget", "trackers or widgets")
    message = f"{crawlers} may not fetch {count} of the home page, on {listed(list(map(host_of, origins)))}."
    add_ons = "Trackers or widgets are" if len(urls) > 1 else "A tracker or widget is"
    return replace(
        make_finding("resource-blocked:add-ons", NOTE, (), message, urls=urls, add_ons=add_ons),
        fingerprints=[fingerprint("add-ons-blocked")],
        rests_on=[HOME, *origins],
    )
