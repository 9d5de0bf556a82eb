"""The audits and traffic reports that this browser took into the editor.

A result's id opens it, and a draft's link may be shared. So the id stays in a cookie, and is not saved with the draft.
An audit is found by its site, to be run again. The source of a draft's known URLs is found by the draft's mark of it.
An audit's answers that hide pages are kept here too, since a stored result never changes.
So is the published draft that an audit was run from, whose tests the next draft should pass too.
"""

import re
from collections.abc import Mapping
from hashlib import sha256

from django.http import HttpRequest, HttpResponse

from tester.jobs.audit.owner_question import HIDE, SHOW
from tester.jobs.draft.request import mark_of

_COOKIE = "audits"
_COOKIE_SECONDS = 30 * 24 * 3600
_MOST_ENTRIES = 30
_MOST_ANSWERS = 20
_ANSWER = "answer-"
_PAGE_ANSWER = re.compile(f"(?:{HIDE}|{SHOW})[0-9a-f]{{16}}")


def answers_in(fields: Mapping[str, str]) -> list[str]:
    return sorted(value for name, value in fields.items() if name.startswith(_ANSWER) and value)


def remember_source(
    request: HttpRequest, response: HttpResponse, result_id: str, audited_site: str = "", link: Mapping[str, str] = {}
) -> None:
    """A `link` that did not come from the audit's questions leaves the earlier answers as they are."""
    new = dict.fromkeys([mark_of(result_id), *([_key(audited_site)] if audited_site else [])], result_id)
    if any(name.startswith(_ANSWER) for name in link):
        new[_key(result_id)] = ".".join(list(filter(_PAGE_ANSWER.fullmatch, answers_in(link)))[-_MOST_ANSWERS:])
    _remember(request, response, new)


def remember_draft(request: HttpRequest, response: HttpResponse, site: str, draft_id: str) -> None:
    _remember(request, response, {_key(f"draft of {site}"): draft_id})


def recent_draft(request: HttpRequest, site: str) -> str | None:
    return _entries(request).get(_key(f"draft of {site}"))


def _remember(request: HttpRequest, response: HttpResponse, new: dict[str, str]) -> None:
    entries = {key: it for key, it in _entries(request).items() if key not in new} | new
    value = "|".join(f"{key}:{it}" for key, it in list(entries.items())[-_MOST_ENTRIES:])
    response.set_cookie(_COOKIE, value, _COOKIE_SECONDS, secure=request.is_secure(), httponly=True, samesite="Lax")


def recent_audit(request: HttpRequest, site: str) -> str | None:
    return _entries(request).get(_key(site))


def recent_answers(request: HttpRequest, result_id: str) -> list[str]:
    return list(filter(_PAGE_ANSWER.fullmatch, _entries(request).get(_key(result_id), "").split(".")))


def recent_source(request: HttpRequest, mark: str) -> str | None:
    return _entries(request).get(mark) if mark else None


def _entries(request: HttpRequest) -> dict[str, str]:
    entries = (entry.partition(":") for entry in request.COOKIES.get(_COOKIE, "").split("|"))
    return {key: result_id for key, _, result_id in entries if result_id}


def _key(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:8]
