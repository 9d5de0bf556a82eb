"""Reads the list and the files, and decides each URL for each crawler."""

from datetime import UTC, datetime
from functools import partial

from msgspec.structs import replace

from tester.engine.crawlers.names import find_crawlers
from tester.engine.errors import Question, Refusal, TooLarge
from tester.engine.matching.robots import check_file_size
from tester.engine.phrases import listed
from tester.engine.urls import has_scheme, normalise, typed_path
from tester.fetching.source import Fault, Source
from tester.jobs.context import Context
from tester.jobs.expectations import MAX_VERDICTS
from tester.jobs.sources import optional_origin
from tester.jobs.url_test.evidence import SiteFile, UrlTest
from tester.jobs.url_test.grid import judge
from tester.jobs.url_test.request import DraftUse, UrlTestRequest
from tester.jobs.url_test.targets import NEEDS_A_SITE, Targets, gather_entries
from tester.lists.entries import Expectation, UrlList

MAX_ORIGINS = 20
VERDICT_SECONDS = 10.0

_NOT_THE_DRAFTS_SITE = "The draft belongs to another site, and you asked that no live file be read."


def run(request: UrlTestRequest, context: Context) -> UrlTest:
    crawlers = find_crawlers(request.crawlers)
    site = optional_origin(request.site)
    draft = None if request.draft is None else Source(check_file_size(request.draft))
    urls = _entries(request, len(crawlers), context)
    tested = Targets(urls)
    origins = tested.origins()
    site = _main_site(request, site, [origin for origin in origins if origin])
    if "" in origins and site:
        tested.put_paths_on(site)
        origins = tested.origins()
        if len(urls.texts) > 1:
            urls.notes.append(f"Paths without a site were taken to be on {site}.")
    drafted, others = _split_origins(request, tested, origins, site)
    compares = bool(draft) and request.draft_use is DraftUse.COMPARED
    answers = _read_live_files([*others, *(drafted if compares and site else [])], request.again, context)
    live_files = {origin: answer for origin in others if isinstance(answer := answers[origin], Source)}
    tested.skip_origins({origin: str(answers[origin]) for origin in others if origin not in live_files})
    if not request.skip_invalid:
        tested.refuse_skipped()
    if not tested.targets:
        tested.refuse_skipped("The list holds no URL that can be tested. ")

    targets, budget = tested.targets, context.budget.share(VERDICT_SECONDS)
    files = [SiteFile(site, draft)] if draft else []
    files += [SiteFile(origin, source) for origin, source in live_files.items()]
    grid = judge(targets, crawlers, dict.fromkeys(drafted, draft) | live_files, budget)
    live, compared_files = None, []
    if compares and isinstance(own := answers.get(site), Source):
        compared_files = [SiteFile(site, own)]
        if _is_comparable(own):
            live = judge(targets, crawlers, dict.fromkeys(live_files) | {site: own}, budget)
    typed = request.urls[0] if len(request.urls) == len(targets) == 1 else ""
    return UrlTest(
        targets=targets,
        crawlers=list(request.crawlers),
        grid=grid,
        files=files,
        tested_at=datetime.now(UTC),
        live=live,
        draft_use=request.draft_use,
        compared_files=compared_files,
        not_compared=_why_not_compared(answers.get(site)) if compares and site else "",
        sitemap=normalise(request.sitemap).url if request.sitemap else "",
        skipped=sorted(urls.skipped, key=lambda entry: entry.row),
        expectations=[_on_site(test, site) for test in urls.expectations],
        notes=urls.notes,
        partial=urls.partial,
        unread_sitemaps=urls.unread_sitemaps,
        empty_sitemaps=urls.empty_sitemaps,
        set_aside=tested.set_aside,
        assumed_https=bool(typed and normalise(typed).origin) and not has_scheme(typed),
        path_rewritten=bool(typed) and typed_path(typed) != targets[0].path,
        asked_again=request.again,
        export=urls.export,
        clicks=tested.clicks,
        set_aside_clicks=tested.set_aside_clicks,
    )


def _entries(request: UrlTestRequest, crawler_count: int, context: Context) -> UrlList:
    urls = gather_entries(request, context)
    if len(urls.texts) * crawler_count > MAX_VERDICTS:
        raise TooLarge(
            f"URLs times crawlers may be at most {MAX_VERDICTS:,}. Choose fewer crawlers, or split the list."
        )
    if request.draft is None and not (urls.texts or urls.skipped or urls.expectations):
        raise Refusal("There is no URL to test. A URL starts with https://, and a path with /.")
    return urls


def _split_origins(
    request: UrlTestRequest, tested: Targets, origins: list[str], site: str
) -> tuple[list[str], list[str]]:
    """Return the origins that the draft governs, and those whose live file is needed. The rest are skipped."""
    has_draft = request.draft is not None
    drafted = [origin for origin in origins if origin == site or not site] if has_draft else []
    others = [origin for origin in origins if origin not in drafted]
    if request.draft_use is DraftUse.ALONE and has_draft:
        tested.skip_origins(dict.fromkeys(others, _NOT_THE_DRAFTS_SITE))
        others = []
    elif "" in others:
        tested.skip_origins({"": NEEDS_A_SITE})
        others.remove("")
    if not request.skip_invalid:
        tested.refuse_skipped()
    return drafted, others


def _on_site(test: Expectation, site: str) -> Expectation:
    return replace(test, url=site + test.url) if site and test.url.startswith("/") and not test.problem else test


def _main_site(request: UrlTestRequest, named: str, origins: list[str]) -> str:
    """Return the site of the bare paths and of the draft, or "" where there is no one such site."""
    if named or not origins:
        return named
    if len(origins) == 1:
        return origins[0]
    if request.draft is None or request.draft_use is DraftUse.GIVEN:
        return ""
    if request.sitemap and (home := normalise(request.sitemap).origin) in origins:
        return home
    _check_origin_count(origins)
    raise Question(
        f"A robots.txt file belongs to one site, and these URLs are on {listed(origins)}. Say which the draft is for.",
        "site",
        origins,
    )


def _check_origin_count(origins: list[str]) -> None:
    if len(origins) > MAX_ORIGINS:
        raise TooLarge(
            f"These URLs are on {len(origins):,} sites, and one run reads at most {MAX_ORIGINS}. "
            "Each scheme, host and port counts as a site."
        )


def _read_live_files(origins: list[str], again: bool, context: Context) -> dict[str, Source | Refusal]:
    _check_origin_count(origins)
    return context.in_parallel(partial(context.fetcher.robots_txt, again=again), origins, "robots.txt files read")


def _is_comparable(live: Source) -> bool:
    """Tell whether the live rules are known.

    A file that was refused to us counts as no file, but may hold rules that the draft changes.
    """
    return live.retrieval is not None and live.retrieval.fault in (None, Fault.NOT_FOUND)


def _why_not_compared(answer: Source | Refusal | None) -> str:
    if answer is None:
        return "The list has no URL on the draft’s site."
    if isinstance(answer, Refusal):
        return str(answer)
    return "" if _is_comparable(answer) else "The live file could not be read."
