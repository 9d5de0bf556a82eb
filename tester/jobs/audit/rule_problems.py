"""One problem for each rule that blocks real URLs, with all that the rule costs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from tester.engine.crawlers.names import name_crawlers
from tester.engine.findings import CATALOGUE, NOTE, Detail, Finding, make_finding
from tester.engine.matching.witnesses import EVERY_PATH
from tester.engine.pages.blocked_resources import NOUNS, finding_key
from tester.engine.pages.resources import ResourceKind
from tester.engine.phrases import counted, listed, quoted
from tester.jobs.audit.blocked_urls import BlockedUrl, PageKind, by_cause
from tester.jobs.audit.evidence import HostFile, Role, Sitemaps
from tester.jobs.audit.file_problems import is_editable
from tester.jobs.audit.home_problems import HOME
from tester.jobs.audit.hosts import engines_kept_from, parsed_rules, rules_of, short_name
from tester.jobs.audit.listed_urls import ListedUrls
from tester.jobs.audit.problem_tests import Crawlers, format_resource_tests, format_tests_to_open
from tester.jobs.audit.problems import fingerprint
from tester.jobs.audit.sitemap_problems import with_indexes

Kind = PageKind | ResourceKind

_KINDS: list[Kind] = [PageKind.LISTED, *ResourceKind, PageKind.LINKED]
# The file check guesses these from a rule's words, and its examples are made up.
_GUESSES = ("blocks-assets", "blocks-images")
_MOST_DETAILS = 5


class RuleProblems:
    """Turns blocked URLs into problems, and joins them with the other findings about the same lines."""

    def __init__(self, hosts: Mapping[str, HostFile], listed_urls: ListedUrls, sitemaps: Sitemaps | None) -> None:
        self._hosts, self._listed, self._sitemaps = hosts, listed_urls, sitemaps

    def merged(self, findings: list[Finding], blocked: list[BlockedUrl]) -> list[Finding]:
        findings = list(findings)
        for place, finding in enumerate(findings):
            if lines := self._lines_told_by(finding):
                if covered := [it for it in blocked if (it.origin, it.line) in lines]:
                    findings[place] = _with_costs(finding, covered)
                blocked = [it for it in blocked if (it.origin, it.line) not in lines]
        problems: list[Finding] = []
        for origin in dict.fromkeys(it.origin for it in blocked):
            problems += self._problems_on(self._hosts[origin], [it for it in blocked if it.origin == origin])
        problems.sort(key=lambda problem: -len(problem.urls))
        rest = [kept for finding in findings if (kept := self._unless_told(finding, problems))]
        return rest + problems

    def _lines_told_by(self, finding: Finding) -> set[tuple[str, int | None]]:
        """Return the lines that shut the site or its home page, on each host that serves that file."""
        if not (finding.site and (finding.shuts_out or finding.code == "home-page-blocked")):
            return set()
        host = self._hosts[finding.site]
        lines = engines_kept_from(host, EVERY_PATH).values() if finding.shuts_out else finding.lines
        return {(origin, line) for origin in self._serving_file_of(host) for line in lines}

    def _serving_file_of(self, host: HostFile) -> list[str]:
        own = [] if host.role is Role.OTHER else [it for it in self._hosts.values() if it.role is not Role.OTHER]
        return [host.origin, *(it.origin for it in own if rules_of(it) == rules_of(host))]

    def _unless_told(self, finding: Finding, problems: list[Finding]) -> Finding | None:
        """Drop from a finding the lines that have a problem with real URLs. That problem takes what it adds."""
        if not finding.site or finding.code not in (*_GUESSES, "sitemap-blocked"):
            return finding
        origins = self._serving_file_of(self._hosts[finding.site])
        told = {
            line: place
            for place, problem in enumerate(problems)
            if problem.site in origins and problem.is_problem
            for line in problem.lines
        }
        left = [line for line in finding.lines if line not in told]
        if finding.code in _GUESSES:
            return _only_lines(finding, left) if left else None
        sitemap_lines = {record.line for record in parsed_rules(self._hosts[finding.site]).sitemaps}
        rule_lines = [line for line in finding.lines if line not in sitemap_lines]
        if not (rule_lines and told.keys() >= set(rule_lines)):
            return finding
        problem = problems[place := told[rule_lines[0]]]
        problems[place] = replace(
            problem,
            severity=min(problem.severity, finding.severity, key=lambda severity: severity.order),
            message=f"{problem.message} {finding.message}",
            effect=f"{problem.effect} {finding.effect}",
            urls=[*problem.urls, *finding.urls],
            tests="\n".join(filter(None, [problem.tests, finding.tests])),
            fingerprints=[*problem.fingerprints, *finding.fingerprints],
            details=[*problem.details, Detail(rule_lines[0], finding.message)],
        )
        return None

    def _problems_on(self, host: HostFile, blocked: list[BlockedUrl]) -> Iterator[Finding]:
        meant = []
        for cause in by_cause(blocked):
            if all(it.severity is NOTE for it in cause):
                meant += cause
            else:
                yield self._problem(host, cause)
        # Most sites link to a basket and a login that are blocked on purpose, so those rules share one note.
        if meant:
            note, paths = self._problem(host, meant), list(dict.fromkeys(it.path for it in meant))
            message = f"{note.message.removesuffix('.')}: {listed(paths)}."
            yield replace(note, message=message, tests="", is_editable=False)

    def _problem(self, host: HostFile, cause: list[BlockedUrl]) -> Finding:
        cause = _worst_first(cause)
        lines = sorted({it.line for it in cause})
        parts = {kind: own for kind in dict.fromkeys(it.kind for it in cause) if (own := _of_kind(cause, kind))}
        # Beside a real fault, a link that is blocked on purpose needs no advice of its own.
        advised = [own for own in parts.values() if own[0].severity is not NOTE] or [cause]
        first, *others = [_advice(host, own) for own in advised]
        rules = list(dict.fromkeys(quoted(it.rule) for it in cause))
        message = _costs(f"{listed(rules)} {'keep' if rules[1:] else 'keeps'}", cause)
        if words := list(dict.fromkeys(quoted(it.cut_word) for it in cause if it.cut_word)):
            message += f" A rule covers every URL that starts with it, so this one also catches {listed(words, 3)}."
        subject = f"{counted(len(lines), 'rule')} block" if lines[1:] else "One rule blocks"
        return replace(
            first,
            lines=lines,
            title=f"{subject} {_counts(it for own in advised for it in own)}" if others else first.title,
            message=message,
            effect=" ".join(dict.fromkeys(it.effect for it in (first, *others))),
            fix=_joined_fix(first, others),
            details=[Detail(own[0].line, _counts(own)) for own in parts.values()] if len(parts) > 1 else [],
            site=host.origin,
            urls=list(dict.fromkeys(it.url for it in cause)),
            tests=_tests(host, cause),
            is_editable=is_editable(host),
            fingerprints=sorted({key for it in _one_of_each_fault(cause) for key in _fingerprints(it)}),
            rests_on=self._rests_on(host, cause),
        )

    def _rests_on(self, host: HostFile, cause: list[BlockedUrl]) -> list[str]:
        home = [HOME] if any(it.kind is not PageKind.LISTED for it in cause) else []
        sitemap_of = self._listed.by_origin.get(host.origin, {})
        files = list(dict.fromkeys(sitemap_of[it.path] for it in _of_kind(cause, PageKind.LISTED)))
        return [host.origin, *home, *(with_indexes(self._sitemaps, files) if self._sitemaps else ())]


def _of_kind(blocked: list[BlockedUrl], kind: Kind) -> list[BlockedUrl]:
    return [it for it in blocked if it.kind is kind]


def _worst_first(blocked: list[BlockedUrl]) -> list[BlockedUrl]:
    """What a rule catches by accident comes first of its kind, as the example and as the test."""
    return sorted(blocked, key=lambda it: (_KINDS.index(it.kind), not it.cut_word))


def _advice(host: HostFile, blocked: list[BlockedUrl]) -> Finding:
    """Return the catalogue's words for blocked URLs of one kind."""
    first, count = blocked[0], len({it.path for it in blocked})
    if isinstance(first.kind, ResourceKind):
        key = finding_key(first.kind, is_page_blocked=any(it.is_page_blocked for it in blocked))
    elif first.kind is PageKind.LINKED:
        key = "link-blocked:accident" if first.cut_word else "link-blocked"
    elif host.role is Role.OTHER:
        # Opening a staging host to crawlers would do more harm than the fault.
        key = "sitemap-url-blocked:other-host"
    elif first.cut_word:
        key = "sitemap-url-blocked:accident" if blocked[-1].cut_word else "sitemap-url-blocked:partly-accident"
    else:
        key = "sitemap-url-blocked"
    pages, are = counted(count, "page"), "are" if count > 1 else "is"
    finding = make_finding(key, first.severity, (), "", pages=pages, are=are, host=short_name(host.origin))
    return replace(finding, title=finding.title.replace("of the page", "of the home page"))


def _joined_fix(first: Finding, others: list[Finding]) -> str:
    """Pages may be blocked on purpose, but the home page's own files never are."""
    if first.fixer:
        return first.fix
    links = [it.fix for it in others if it.code == "link-blocked"]
    has_files_too = first.code == "sitemap-url-blocked" and len(others) > len(links)
    files = ["In any case, allow the files that the home page uses."] if has_files_too else []
    return " ".join(dict.fromkeys([first.fix, *links, *files]))


def _counts(blocked: Iterable[BlockedUrl]) -> str:
    """Return a phrase such as "2 pages in the sitemap and 1 script". A URL counts once, as its first kind."""
    kind_by_url: dict[str, Kind] = {}
    for it in blocked:
        kind_by_url.setdefault(it.url, it.kind)
    return listed([_count(kind, count) for kind, count in Counter(kind_by_url.values()).items()], len(_KINDS))


def _count(kind: Kind, count: int) -> str:
    if isinstance(kind, ResourceKind):
        return counted(count, NOUNS[kind])
    pages = counted(count, "page")
    return f"{pages} in the sitemap" if kind is PageKind.LISTED else f"{pages} that the home page links to"


def _crawlers_by_path(blocked: Iterable[BlockedUrl]) -> dict[str, Crawlers]:
    crawlers: dict[str, Crawlers] = {}
    for it in blocked:
        crawlers[it.path] = tuple(dict.fromkeys(crawlers.get(it.path, ()) + it.crawlers))
    return crawlers


def _costs(opening: str, blocked: list[BlockedUrl]) -> str:
    """Say who is kept from what. Crawlers are named together only if they are kept from the same URLs."""
    crawlers_of = _crawlers_by_path(blocked)
    alike: dict[frozenset[str], list[BlockedUrl]] = {}
    for it in blocked:
        alike.setdefault(frozenset(crawlers_of[it.path]), []).append(it)
    clauses = [
        f"{name_crawlers(crawlers_of[own[0].path])} from "
        f"{'the home page, and from ' if any(it.is_page_blocked for it in own) else ''}{_counts(own)}"
        for own in alike.values()
    ]
    return f"{opening} {'; and '.join(clauses)}."


def _tests(host: HostFile, cause: list[BlockedUrl]) -> str:
    pages = [it for it in cause if isinstance(it.kind, PageKind) and it.severity is not NOTE]
    resources = [it for it in cause if isinstance(it.kind, ResourceKind)]
    pages += [replace(it, path="/") for it in resources if it.is_page_blocked]
    tests = [
        format_tests_to_open(_crawlers_by_path(pages), parsed_rules(host)),
        format_resource_tests(_crawlers_by_path(resources)),
    ]
    return "\n".join(filter(None, tests))


def _one_of_each_fault(cause: list[BlockedUrl]) -> Iterable[BlockedUrl]:
    return {(it.kind, it.line, it.crawlers): it for it in cause}.values()


def _fingerprints(blocked: BlockedUrl) -> list[str]:
    """A file's name often holds a hash that changes with each release, so the rule tells one fault from another."""
    if isinstance(blocked.kind, ResourceKind):
        return [fingerprint(CATALOGUE[finding_key(blocked.kind)].code, blocked.origin, blocked.rule, blocked.kind)]
    code = "sitemap-url-blocked" if blocked.kind is PageKind.LISTED else "link-blocked"
    return [fingerprint(code, blocked.origin, blocked.pattern, token) for token in blocked.crawlers]


def _with_costs(finding: Finding, blocked: list[BlockedUrl]) -> Finding:
    """Add to the finding of a shut site, or of a blocked home page, what else its line blocks."""
    blocked = _worst_first(blocked)
    urls = list(dict.fromkeys([*finding.urls, *(it.url for it in blocked)]))
    return replace(finding, message=f"{finding.message} That blocks {_counts(blocked)}.", urls=urls)


def _only_lines(finding: Finding, lines: Sequence[int]) -> Finding:
    if len(lines) == len(finding.lines):
        return finding
    details = [detail for detail in finding.details if detail.line in lines]
    message = " ".join(detail.message for detail in details[:_MOST_DETAILS])
    return replace(finding, lines=list(lines), message=message, details=details, example=None, tests="")
