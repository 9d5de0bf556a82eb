"""Judges a page's resources, each by its own host's file and for the crawler that would fetch it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct

from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import Claim, Crawler, Purpose
from tester.engine.crawlers.names import IMAGE_SEARCH, KNOWN, name_crawlers
from tester.engine.findings import ERROR, NOTE, WARNING, Finding, Severity, make_finding
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.verdict import decide_grid
from tester.engine.pages.resources import FAVICON, FONT, IMAGE, LOGO, SCRIPT, SHARE_IMAGE, STYLE, Resource, ResourceKind
from tester.engine.phrases import counted, listed, on_lines
from tester.engine.urls import ROBOTS_PATH, host_of, normalise

NOUNS = {
    STYLE: "style sheet",
    SCRIPT: "script",
    SHARE_IMAGE: "share image",
    LOGO: "logo",
    FAVICON: "favicon",
    FONT: "font",
    IMAGE: "image",
}

_KEY_BY_KIND = {
    STYLE: "resource-blocked",
    SCRIPT: "resource-blocked",
    SHARE_IMAGE: "share-image-blocked",
    LOGO: "resource-blocked:logo",
}
_X = KNOWN["twitterbot"]
_PREVIEWERS = [it for it in KNOWN.values() if it.purpose is Purpose.PREVIEWS and it.obeys is not Claim.NO]
_IMAGE_CRAWLERS = {
    "Googlebot": IMAGE_SEARCH,
    "GoogleOther": KNOWN["googleother-image"],
    "YandexBot": KNOWN["yandeximages"],
}


class BlockedResource(Struct, frozen=True):
    kind: ResourceKind
    url: str
    crawlers: tuple[str, ...]
    line: int
    """The deciding line, in the file of the resource's own host."""
    rule: str
    is_add_on: bool
    is_page_blocked: bool = False
    """It is a share image, and the same file keeps these crawlers from the page too."""

    @property
    def origin(self) -> str:
        return normalise(self.url).origin

    @property
    def severity(self) -> Severity:
        return NOTE if self.is_add_on else severity_of(self.kind)


def severity_of(kind: ResourceKind) -> Severity:
    return ERROR if kind in (STYLE, SCRIPT) else WARNING


def finding_key(kind: ResourceKind, *, is_page_blocked: bool = False) -> str:
    return "share-image-blocked:page" if is_page_blocked else _KEY_BY_KIND.get(kind, "resource-blocked:media")


def crawlers_for(kind: ResourceKind, page_crawler: Crawler) -> list[Crawler]:
    if kind is SHARE_IMAGE:
        return _PREVIEWERS
    return [_IMAGE_CRAWLERS.get(page_crawler.token, page_crawler) if kind in (IMAGE, LOGO, FAVICON) else page_crawler]


def judge_resources(
    resources: Sequence[Resource],
    robots: RobotsFile,
    page_crawlers: Sequence[Crawler],
    add_ons: Collection[Resource],
    budget: Budget,
    page_path: str = "",
) -> list[BlockedResource]:
    """Judge the resources of one host by its file. `page_crawlers` are those that fetch the page.

    `page_path` is given if the page is on this host too.
    """
    blocked = []
    on_page = decide_grid(robots, _PREVIEWERS, [page_path or ROBOTS_PATH], budget)
    without_page = {it for it, [own] in zip(_PREVIEWERS, on_page, strict=True) if own.verdict is Verdict.BLOCKED}
    for kind in ResourceKind:
        if not (of_kind := [resource for resource in resources if resource.kind is kind]):
            continue
        crawlers = list(dict.fromkeys(fetcher for it in page_crawlers for fetcher in crawlers_for(kind, it)))
        columns = decide_grid(robots, crawlers, [resource.target.path for resource in of_kind], budget)
        for resource, *decisions in zip(of_kind, *columns, strict=True):
            kept_out: dict[tuple[int, str, bool], list[str]] = defaultdict(list)
            for fetcher, decision in zip(crawlers, decisions, strict=True):
                if decision.verdict is Verdict.BLOCKED and resource.for_x in (None, fetcher is _X):
                    is_page_blocked = kind is SHARE_IMAGE and fetcher in without_page
                    kept_out[decision.line, decision.rule, is_page_blocked].append(fetcher.token)
            blocked += [
                BlockedResource(kind, resource.url, tuple(names), line, rule, resource in add_ons, is_page_blocked)
                for (line, rule, is_page_blocked), names in kept_out.items()
            ]
    return blocked


def resource_findings(blocked: Iterable[BlockedResource]) -> list[Finding]:
    """Return a finding for each host's resources, one for its share images and one for its add-ons, worst first."""
    groups: dict[tuple[str, bool, bool], list[BlockedResource]] = defaultdict(list)
    for resource in blocked:
        groups[_group_of(resource)].append(resource)
    return sorted(map(_finding, groups.values()), key=lambda finding: finding.severity.order)


def resources_of(finding: Finding, blocked: Iterable[BlockedResource]) -> list[BlockedResource]:
    """Return the resources that a finding is about. There are none for a finding about the page itself."""
    group = finding.site, finding.code == "share-image-blocked", not finding.is_problem
    return [resource for resource in blocked if _group_of(resource) == group]


def _group_of(resource: BlockedResource) -> tuple[str, bool, bool]:
    return resource.origin, resource.kind is SHARE_IMAGE, resource.is_add_on


def count_by_kind(resources: Iterable[Resource | BlockedResource]) -> str:
    """Return a phrase such as "2 style sheets and 1 image"."""
    kinds = Counter(kind for kind, _ in {(resource.kind, resource.url) for resource in resources})
    return listed([counted(kinds[kind], noun) for kind, noun in NOUNS.items() if kinds[kind]], most=len(NOUNS))


def _by_crawlers(group: Sequence[BlockedResource]) -> list[tuple[list[str], list[BlockedResource]]]:
    """Split the resources so that crawlers are named together only if they are kept from the same ones."""
    names_by_urls: dict[frozenset[str], list[str]] = defaultdict(list)
    for name in dict.fromkeys(name for resource in group for name in resource.crawlers):
        names_by_urls[frozenset(it.url for it in group if name in it.crawlers)].append(name)
    return [(names, [it for it in group if set(names) & set(it.crawlers)]) for names in names_by_urls.values()]


def _finding(group: Sequence[BlockedResource]) -> Finding:
    first = group[0]
    lines = sorted({resource.line for resource in group})
    message = " ".join(
        f"{name_crawlers(names)} may not fetch {count_by_kind(own)} that the page names, because of "
        f"{on_lines(sorted({resource.line for resource in own}))} of {first.origin}/robots.txt."
        for names, own in _by_crawlers(group)
    )
    worst = min(group, key=lambda resource: resource.severity.order)
    without_page = [name for resource in group if resource.is_page_blocked for name in resource.crawlers]
    if without_page:
        message += f" The page itself is closed to {name_crawlers(without_page)} too."
    key = "resource-blocked:add-on" if worst.is_add_on else finding_key(worst.kind, is_page_blocked=bool(without_page))
    urls = dict.fromkeys(resource.url for resource in group)
    return make_finding(key, worst.severity, lines, message, normalise(first.url).path, site=first.origin, urls=urls)


def out_of_reach_findings(resources: Sequence[Resource]) -> list[Finding]:
    """Return a finding for each private host that the page names resources on."""
    findings = []
    for origin in dict.fromkeys(resource.target.origin for resource in resources):
        own = [resource for resource in resources if resource.target.origin == origin]
        message = f"The page names {count_by_kind(own)} on {origin}, which cannot be reached from the internet."
        key = "resource-not-public:share" if all(it.kind is SHARE_IMAGE for it in own) else "resource-not-public"
        urls = dict.fromkeys(resource.url for resource in own)
        findings.append(make_finding(key, severity_of(own[0].kind), (), message, urls=urls, host=host_of(origin)))
    return findings
