"""Gets the files of a draft, and makes the edit that was chosen."""

from datetime import UTC, datetime

from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.editing.first_file import FIRST_FILE
from tester.engine.editing.proposal import NoEdit
from tester.engine.errors import Refusal
from tester.engine.notices import Notice, has_doubt, notice
from tester.engine.platforms.guess import Basis
from tester.fetching.source import Source
from tester.jobs.context import Context
from tester.jobs.draft.choices import proposal_for
from tester.jobs.draft.evidence import Draft, Round
from tester.jobs.draft.known_urls import with_known_urls, with_shareable_weighing, with_weighing
from tester.jobs.draft.report import build_report
from tester.jobs.draft.request import DraftRequest, EditRequest, Intent, check_draft_size, fingerprint
from tester.jobs.draft.risks import tests_asking_for
from tester.jobs.draft.starting import is_private, read_today, with_todays_file, without_private_start
from tester.jobs.draft.suite import joined_tests, with_tests_from
from tester.jobs.expectations import DEFAULT_CRAWLERS
from tester.jobs.sources import optional_origin, read_site, require_editable, source_notices
from tester.lists.expected_cells import crawlers_in


def run(request: DraftRequest, context: Context) -> Draft:
    draft = _draft_of(request, context)
    if request.read_again:
        draft = with_todays_file(draft, context)
    draft = replace(draft, tested_at=datetime.now(UTC))
    draft = with_known_urls(draft, request, context)
    if draft.round is None:
        return with_shareable_weighing(_to_save(with_weighing(draft, context.budget), request, context))
    this_round = replace(draft.round, notices=_notices_on_live_file(draft, request.read_again))
    draft = replace(draft, round=this_round)
    if request.edit:
        draft = _edited(draft, this_round, request.edit, context.budget)
    draft = with_weighing(draft, context.budget)
    return _with_risk_meant(draft, request.meant_risk, context.budget) if request.meant_risk else draft


def _with_risk_meant(draft: Draft, key: str, budget: Budget) -> Draft:
    if not (risk := build_report(draft, budget).statable_risks.get(key)):
        return draft
    tests = joined_tests([draft.tests, "# These are blocked on purpose.", *tests_asking_for(risk, draft, budget)])
    return with_weighing(replace(draft, tests=tests), budget)


def _draft_of(request: DraftRequest, context: Context) -> Draft:
    site = optional_origin(request.site)
    crawlers = list(crawlers_in(request.crawlers) or DEFAULT_CRAWLERS)
    tests = request.tests
    if request.tests_file is not None:
        tests = with_tests_from(tests, request.tests_file, request.column)
    if not site and (request.start is None or request.check_live or request.read_again):
        raise Refusal("Enter the site’s address, such as https://example.com.")
    if request.start is None:
        served = read_today(site, context)
        require_editable(served)
        request = replace(request, start=served.data, served=served)
    draft = Draft.of_files(request, site)
    check_draft_size(draft.start)
    check_draft_size(draft.data)
    return replace(draft, tests=tests, crawlers=crawlers)


def _notices_on_live_file(draft: Draft, was_read_again: bool) -> list[Notice]:
    copy = draft.latest_copy
    if not (copy and copy.retrieval):
        return []
    # The report says itself if the draft is no robots.txt, and goes on saying so until that is fixed.
    notices = [it for it in source_notices(copy) if it.code != "file-not-readable"]
    is_too_soon = was_read_again and copy.retrieval.cached and not draft.why_unread
    return [*notices, notice("read-again-wait")] if is_too_soon else notices


def _to_save(draft: Draft, request: DraftRequest, context: Context) -> Draft:
    failures = draft.suite.run(Source(draft.data), context.budget).failures
    draft = replace(draft, failing_rows=[test.row for test in failures])
    if not request.shares_start and draft.start != draft.data and is_private(draft.start, draft.served, draft.newer):
        draft = without_private_start(draft, not draft.served and _start_brings_warnings(draft, context.budget))
    if not request.check_live:
        return draft
    live = read_site(draft.site, context, again=True)
    # A change that was seen at saving is no news once the site has moved on from it.
    newer = draft.newer if draft.newer and draft.newer.data == live.data else None
    return replace(draft, live=live, newer=newer, tested_at=datetime.now(UTC))


def _start_brings_warnings(draft: Draft, budget: Budget) -> bool:
    """Tell whether the saved page would look safer without the starting file than the editor did with it."""
    with_start, without = (build_report(it, budget) for it in (draft, replace(draft, start=draft.data)))
    doubts, doubts_left = ({it.code for it in report.notices if has_doubt([it])} for report in (with_start, without))
    return bool(doubts - doubts_left or with_start.risks)


def _edited(draft: Draft, this_round: Round, edit: EditRequest, budget: Budget) -> Draft:
    shown = replace(this_round, to_show=edit)
    if edit.intent is Intent.SHOW:
        return replace(draft, round=shown)
    if edit.intent is Intent.TAKE and edit.shown_for != fingerprint(draft.data):
        return replace(draft, round=replace(shown, notices=[notice("file-changed-since"), *shown.notices]))
    try:
        proposal = proposal_for(edit, draft.robots, draft.suite, budget)
    except NoEdit:
        return replace(draft, round=shown)
    if edit.intent is Intent.TAKE_IF_SAFE and proposal.needs_preview:
        return replace(draft, round=shown)
    # The caveats of any other edit were read before it was taken.
    unseen = proposal.caveats if edit.intent is Intent.TAKE_IF_SAFE else ()
    steps = [step.title for step in proposal.steps if step.title not in proposal.title]
    taken = replace(this_round, notices=[*unseen, *this_round.notices], taken=proposal.title, taken_steps=steps)
    kind, _, platform = proposal.key.partition(":")
    if kind == FIRST_FILE and platform != draft.guess.key:
        draft = replace(draft, platform=replace(draft.guess, key=platform, basis=Basis.OWNER))
    return replace(draft, data=check_draft_size(proposal.data), round=taken)
