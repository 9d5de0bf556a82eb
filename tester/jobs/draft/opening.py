"""What a stored result gives the editor. A kind of result that has more than one file to give has a case here."""

from collections.abc import Iterator

from msgspec.structs import replace

from tester.engine.crawlers.names import GOOGLEBOT, find_crawler
from tester.engine.errors import Refusal
from tester.engine.matching.patterns import Verdict
from tester.engine.platforms.guess import Guess
from tester.engine.urls import normalise
from tester.fetching.source import Source
from tester.jobs.audit.corrected import corrected_data, pages_to_hide
from tester.jobs.audit.evidence import Audit, HiddenPages, Role
from tester.jobs.audit.site_platform import guess_platform
from tester.jobs.compare.evidence import Comparison
from tester.jobs.draft.evidence import Draft
from tester.jobs.draft.hiding import hiding_tests
from tester.jobs.draft.job import JOB
from tester.jobs.draft.known_urls import known_urls_of
from tester.jobs.draft.request import DraftRequest
from tester.jobs.draft.suite import MAX_TESTS, joined_tests
from tester.jobs.expectations import DEFAULT_CRAWLERS
from tester.jobs.fix.evidence import Fix
from tester.jobs.job import MAIN_FILE, Saved
from tester.jobs.sources import origin_of, require_editable, why_not_editable
from tester.jobs.traffic.evidence import WeighedTraffic
from tester.jobs.traffic.page_tests import page_tests
from tester.jobs.url_test.evidence import UrlTest
from tester.jobs.url_test.ticks import tests_for_ticks
from tester.lists.expectations import format_test, format_tests

_DECIDED = (Verdict.ALLOWED, Verdict.BLOCKED)


def request_from(saved: Saved, site: str, url: str, crawler: str, want: str, pages: str = "") -> DraftRequest:
    """Return the files and the tests that a result gives the editor. The other arguments are the link's."""
    request = _files_of(saved, origin_of(site) if site else saved.job.site(saved.evidence))
    if not known_urls_of(saved, request.site).is_empty:
        request = replace(request, known_from=saved.id)
    evidence, tests = saved.evidence, [request.tests]
    if isinstance(evidence, Audit):
        request = replace(request, platform=_platform_in(evidence, request.site))
        tests.append(hiding_tests(_hidden_in(evidence, request.site)))
    if isinstance(evidence, UrlTest):
        tests += _tests_of(evidence, "" if want in _DECIDED else url, crawler)
        is_about_others = evidence.targets[1:] and not set(evidence.crawlers) <= set(DEFAULT_CRAWLERS)
        if evidence.expectations or is_about_others:
            request = replace(request, crawlers=", ".join(evidence.crawlers))
    if isinstance(evidence, Comparison):
        request = replace(request, crawlers=", ".join(evidence.crawlers))
    if isinstance(evidence, WeighedTraffic):
        tests += page_tests(evidence, pages)
    if url and want in _DECIDED:
        tests.append(_test_line(Verdict(want), url, crawler))
    return replace(request, tests=joined_tests(tests))


def corrected_request(saved: Saved, site: str, *answers: str) -> DraftRequest:
    """Return an audited file with its sure corrections, and with the edits that the owner's answers choose."""
    request = request_from(saved, site, "", "", "")
    if not (isinstance(saved.evidence, Audit) and saved.evidence.is_full):
        return request
    tests = joined_tests([request.tests, hiding_tests(pages_to_hide(saved, *answers))])
    return replace(request, draft=corrected_data(saved.evidence, request.site, answers, saved.budget), tests=tests)


def _hidden_in(audit: Audit, origin: str) -> HiddenPages:
    own = (site for site in audit.sites for host in site.hosts if host.origin == origin and host.role is not Role.OTHER)
    return next((site.hidden for site in own), {})


def freeing_request(saved: Saved, site: str, *ticks: str) -> DraftRequest:
    """Return a list's file, with the tests that free the ticked URLs and no others of the list."""
    request = request_from(saved, site, "", "", "")
    if not isinstance(saved.evidence, UrlTest) or saved.evidence.expectations:
        return request
    return replace(request, tests=joined_tests(tests_for_ticks(saved.evidence, request.site, set(ticks), MAX_TESTS)))


def _platform_in(audit: Audit, origin: str) -> Guess | None:
    """Return what the audit learnt of a host. If that is nothing, today's file may still tell."""
    guesses = (guess_platform(site, host) for site in audit.sites for host in site.hosts if host.origin == origin)
    return next((guess for guess in guesses if not guess.is_empty), None)


def _files_of(saved: Saved, site: str) -> DraftRequest:
    match saved.evidence:
        case Draft():
            return replace(JOB.again(saved), site=site)
        case (Comparison() as comparison) | Fix(comparison=comparison):
            return replace(_edit_of(comparison.old, comparison.new, site), own_paths=comparison.own_paths)
        case UrlTest(draft=given, compared_files=[live]) if given and live.origin == site:
            return _edit_of(given.source if why_not_editable(live.source) else live.source, given.source, site)
    file = _file_of(saved, site)
    return _edit_of(file, file, site)


def _edit_of(old: Source, new: Source, site: str) -> DraftRequest:
    require_editable(new)
    live = [it for it in (new, old) if it.retrieval and it.retrieval.origin == site and not why_not_editable(it)]
    return DraftRequest(site=site, start=old.data, draft=new.data, served=live[0] if live else None)


def _file_of(saved: Saved, site: str) -> Source:
    files = saved.job.files(saved.evidence)
    if MAIN_FILE in files and saved.job.site(saved.evidence) in (site, ""):
        return files[MAIN_FILE]
    for source in files.values():
        if source.retrieval and source.retrieval.origin == site:
            return source
    raise Refusal("That result holds no single file to edit. Enter the site whose file you want.")


def _tests_of(test: UrlTest, url: str, crawler: str) -> Iterator[str]:
    if test.expectations[MAX_TESTS:]:
        raise Refusal(f"The editor takes at most {MAX_TESTS:,} tests, and that result has more.")
    yield format_tests(test.expectations)
    if url and len(test.grid.decisions) == 1 and (verdict := test.grid.decisions[0].verdict) in _DECIDED:
        yield f"# This was the result. Change “{verdict}” if you want the opposite."
        yield _test_line(verdict, url, crawler)


def _test_line(verdict: Verdict, url: str, crawler: str) -> str:
    return format_test(verdict, normalise(url).path, (find_crawler(crawler or GOOGLEBOT.token).token,))
