"""What one run hands on to the next, so that a run that saw little does not make old problems new."""

from collections.abc import Iterable

from tester.engine.findings import Finding
from tester.jobs.audit.evidence import KnownFile, KnownSite, Memory, Served
from tester.jobs.audit.examination import Examination
from tester.jobs.audit.home_problems import HOME

MAX_PAGES_KEPT = 2_000

_SITEMAPS = "sitemaps"
_HIDE_THE_HOME_PAGE = ("home-page-unreadable", "soft-404")


def blind_spots(problems: Iterable[Finding], files: list[KnownFile], *, is_full: bool) -> list[str]:
    """Return what a run did not read, in the terms of `Finding.rests_on`."""
    has_rules = any(file.state.shows_rules for file in files)
    # An address that does not exist hides nothing, unless the whole site is gone.
    spots = [it.origin for it in files if not (it.state.shows_rules or (has_rules and it.state is Served.NO_HOST))]
    if not (is_full and has_rules):
        spots += [HOME, _SITEMAPS]
    for problem in problems:
        if problem.code in _HIDE_THE_HOME_PAGE:
            spots.append(HOME)
        elif problem.code == "sitemap-unreadable":
            spots += problem.urls
    return list(dict.fromkeys(spots))


def rests_on_sitemaps(problem: Finding) -> bool:
    """Only a sitemap, among what a problem rests on, has a path."""
    return any(source.count("/") > 2 for source in problem.rests_on)


def was_hidden(problem: Finding, earlier: KnownSite) -> bool:
    """Tell whether no earlier run read what it takes to see a problem."""
    spots = earlier.memory.never_read
    return not set(spots).isdisjoint(problem.rests_on) or (_SITEMAPS in spots and rests_on_sitemaps(problem))


def last_read_files(earlier: KnownSite) -> dict[str, KnownFile]:
    return {file.origin: file for file in (*earlier.files, *earlier.memory.files) if file.state.shows_rules}


def sitemap_pages(exam: Examination) -> list[str]:
    return [origin + path for origin, paths in exam.listed.by_origin.items() for path in paths]


def remember(exam: Examination, earlier: KnownSite | None, unsettled: list[Finding]) -> Memory:
    """`unsettled` are the earlier problems that this run neither saw nor found fixed."""
    files, pages = exam.known_files(), sitemap_pages(exam)
    spots = blind_spots(exam.problems, files, is_full=exam.site.sitemaps is not None)
    pages = pages[:: len(pages) // (MAX_PAGES_KEPT + 1) + 1]
    # With nothing left to check again, a stripped page is taken for the site's new one.
    outline = exam.site.home.outline if exam.site.home and not (exam.is_home_stripped and unsettled) else None
    if earlier is None:
        return Memory(never_read=spots, pages=pages, home=outline, hidden=exam.site.hidden)
    unsound, before = {file.origin for file in files} - exam.sound_origins, earlier.memory.never_read
    return Memory(
        problems=unsettled,
        files=[file for origin, file in last_read_files(earlier).items() if origin in unsound and file.state.is_sound],
        never_read=[spot for spot in spots if spot in before or (_SITEMAPS in before and spot.count("/") > 2)],
        pages=pages or earlier.memory.pages,
        home=outline or earlier.memory.home,
        hidden=exam.site.hidden,
    )
