"""Addresses from route names."""

from urllib.parse import urlencode

from django.http import HttpResponseRedirect

from tester.routes import path_to

_MAX_VALUE_LENGTH = 2_000


def url(route: str, *arguments: object, **query: object) -> str:
    """Return a route's address, without the query values that are empty or too long for a request line."""
    kept = {name: value for name, value in query.items() if value and len(str(value)) <= _MAX_VALUE_LENGTH}
    path = path_to(route, *arguments)
    return f"{path}?{urlencode(kept, doseq=True)}" if kept else path


def see_other(route: str, *arguments: object) -> HttpResponseRedirect:
    return HttpResponseRedirect(path_to(route, *arguments), status=303)


def editor_url(result_id: str, **query: object) -> str:
    return url("editor", **{"from": result_id}, **query)
