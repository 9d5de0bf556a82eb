"""Who is asking, as far as the site needs to know: an address for the limits, and a cookie for deleting."""

import secrets

from django.http import HttpRequest, HttpResponseBase

from tester import config
from tester.jobs.report import Link
from tester.queue.visitor import Visitor
from tester.results.stored_result import StoredResult
from tester.routes import path_to

CLIENT_KEY = "robots.client"
REFUSAL_KEY = "robots.refusal"

_NOT_SAVED = "The result is right, but no link could be saved. Try again later."
_COOKIE_PREFIX = "owner"
_COOKIE_SECONDS = 400 * 24 * 3600  # Browsers allow no more.


def client_of(request: HttpRequest) -> str:
    return str(request.META[CLIENT_KEY])


def visitor_of(request: HttpRequest) -> Visitor:
    """A browser without a key gets a new one, which owns nothing yet."""
    return Visitor(client_of(request), _browser_keys(request) or (secrets.token_urlsafe(24),))


def _browser_keys(request: HttpRequest) -> tuple[str, ...]:
    return tuple(key for name, key in request.COOKIES.items() if name.startswith(_COOKIE_PREFIX) and key)


def is_owner(request: HttpRequest, owner: str) -> bool:
    return Visitor(client_of(request), _browser_keys(request)).owns(owner)


def remember_browser(request: HttpRequest, response: HttpResponseBase, visitor: Visitor) -> None:
    """Each new key gets a cookie of its own name, so that two first requests at once do not overwrite each other."""
    key = visitor.browser_keys[0]
    known = (name for name, value in request.COOKIES.items() if value == key and name.startswith(_COOKIE_PREFIX))
    name = next(known, f"{_COOKIE_PREFIX}-{secrets.token_hex(4)}")
    response.set_cookie(name, key, _COOKIE_SECONDS, secure=request.is_secure(), httponly=True, samesite="Lax")


def site_address(request: HttpRequest) -> str:
    return config.site_url() or f"{request.scheme}://{request.get_host()}"


def permalink_of(request: HttpRequest, result_id: str) -> str:
    return site_address(request) + path_to("result", result_id)


def link_to(request: HttpRequest, result: StoredResult, *, was_to_be_saved: bool) -> Link:
    if result.id:
        return Link(permalink_of(request, result.id))
    return Link(None, _NOT_SAVED if was_to_be_saved else None)
