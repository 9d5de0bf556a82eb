"""Paths from route names. Django takes long to reverse one, and a result's page has many."""

import re
from functools import lru_cache

from django.urls import reverse

from tester.results.sealing import ID_PATTERN

_IS_ID = re.compile(ID_PATTERN).fullmatch
_ANY_ID = "0" * 22


def path_to(route: str, *arguments: object) -> str:
    """The paths of all results differ only in the id, so each of their routes is reversed once."""
    if arguments and _IS_ID(result_id := str(arguments[0])):
        return _reversed(route, (_ANY_ID, *arguments[1:])).replace(_ANY_ID, result_id, 1)
    return _reversed(route, arguments)


@lru_cache(maxsize=1024)
def _reversed(route: str, arguments: tuple[object, ...]) -> str:
    return reverse(route, args=arguments)
