"""Opens the editor on a stored result, with the tests and the edit that the link asks for."""

from collections.abc import Mapping

from msgspec.structs import replace

from tester.engine.errors import Refusal
from tester.jobs.draft.hiding import runnable_tests
from tester.jobs.draft.opening import corrected_request, freeing_request, request_from
from tester.jobs.draft.request import CHANGE_VERDICT, DraftRequest
from tester.jobs.draft.suite import joined_tests
from tester.jobs.url_test.ticks import TICK
from tester.queue import runner
from tester.queue.visitor import Visitor
from tester.web.editor.form import DOWNLOADS, EditorForm
from tester.web.recent_audits import answers_in
from tester.web.references import not_found_if_gone


def linked_request(link: Mapping[str, str], visitor: Visitor) -> DraftRequest:
    asked = (link.get(name, "") for name in ("site", "url", "crawler", "want", "pages"))
    with not_found_if_gone():
        if link.get("correct"):
            return runner.excerpt(link["from"], visitor, corrected_request, link.get("site", ""), *answers_in(link))
        if link.get("ticked"):
            # A box's value is the origin of its file, where the list has several.
            site = link.get("site", "")
            ticks = sorted(name for name, value in link.items() if name.startswith(TICK) and site in ("", value))
            return runner.excerpt(link["from"], visitor, freeing_request, site, *ticks)
        return runner.excerpt(link["from"], visitor, request_from, *asked)


def with_source(request: DraftRequest, source_id: str, visitor: Visitor) -> DraftRequest:
    """Give a saved draft back the result that its known URLs came from, if that still opens."""
    try:
        original = runner.excerpt(source_id, visitor, request_from, request.site, "", "", "")
    except Refusal:
        return request
    # Weighed against itself, a draft that was saved without its starting file would seem to close nothing.
    start = original.start if request.withheld else request.start
    return replace(request, start=start, known_from=original.known_from)


def with_tests_of(request: DraftRequest, draft_id: str, visitor: Visitor) -> DraftRequest:
    """Add the tests of the site's last published draft, if that still opens."""
    try:
        published = runner.excerpt(draft_id, visitor, runnable_tests)
    except Refusal:
        return request
    present = {tuple(line.split()) for line in request.tests.splitlines()}
    missing = (line for line in published.splitlines() if tuple(line.split()) not in present)
    return replace(request, tests=joined_tests([request.tests, *missing]))


def open_on(request: DraftRequest, link: Mapping[str, str]) -> EditorForm:
    """Return the editor's form for a linked request, with the link's own tests and edit."""
    tests = joined_tests([request.tests, link.get("tests", "")])
    form = EditorForm.from_request(replace(request, tests=tests, shares_start=False), **_edit_fields(link))
    form.is_opening = True
    return form


def _edit_fields(link: Mapping[str, str]) -> dict[str, str]:
    """Return the form values for the download or the edit that a link asks for. An edit is only shown."""
    if link.get("action") in DOWNLOADS:
        return {"action": link["action"]}
    if not (link.get("url") and link.get("want")):
        return {"action": f"show {link['take']}"} if link.get("take") else {}
    return {
        "action": f"show {CHANGE_VERDICT}",
        "wish_url": link["url"],
        "wish_crawlers": link.get("crawler", ""),
        "wish_want": link["want"],
        "scope": link.get("scope", ""),
        "whom": link.get("whom", ""),
    }
