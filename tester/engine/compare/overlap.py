"""The URLs that two patterns share."""

from collections.abc import Iterator
from itertools import islice
from os.path import commonprefix

from tester.engine.matching.patterns import locate
from tester.engine.matching.witnesses import ANYTHING

# Characters held while one pair is walked: about 5 MB. The walk can be exponential in the number of wildcards.
_MAX_WALK_SIZE = 4_000_000
_STATE_SIZE = 200


class TooTangled(Exception):
    """One pair of patterns overlaps in more ways than can be listed."""


def meet(first: str, second: str) -> Iterator[str]:
    """Yield general forms whose URLs are, together, exactly those that match both of the given ones."""
    if ANYTHING not in first or ANYTHING not in second:
        url, other = (second, first) if ANYTHING in first else (first, second)
        if locate(tuple(other.split(ANYTHING)), url):
            yield url
        return
    head = commonprefix((first, second)).partition(ANYTHING)[0]  # noqa: RUF071  # by character is meant
    first, second = first[len(head) :], second[len(head) :]
    if ANYTHING in (first, second):
        yield head + (second if first == ANYTHING else first)
        return
    if not _ends_agree(first.rpartition(ANYTHING)[2], second.rpartition(ANYTHING)[2]):
        return
    stack, seen, size = [(0, 0, head)], set(), 0
    while stack:
        state = at_first, at_second, built = stack.pop()
        if state in seen:
            continue
        seen.add(state)
        size += _STATE_SIZE + len(built)
        if size > _MAX_WALK_SIZE:
            raise TooTangled
        one, other = first[at_first : at_first + 1], second[at_second : at_second + 1]
        # The last step pushed is tried first. A wildcard that takes text before it ends gives the plainest examples.
        if one == other == ANYTHING:
            built = built.removesuffix(ANYTHING) + ANYTHING
            stack += (at_first, at_second + 1, built), (at_first + 1, at_second, built)
        elif one == ANYTHING:
            stack.append((at_first + 1, at_second, built))
            if other:
                stop = _next_stop(second, at_second, first[at_first + 1 : at_first + 2])
                stack.append((at_first, stop, built + second[at_second:stop]))
        elif other == ANYTHING:
            stack.append((at_first, at_second + 1, built))
            if one:
                stop = _next_stop(first, at_first, second[at_second + 1 : at_second + 2])
                stack.append((stop, at_second, built + first[at_first:stop]))
        elif one == other == "":
            yield built
        elif one == other:
            stack.append((at_first + 1, at_second + 1, built + one))


def shared_forms(first: str, second: str, most: int | None = None) -> list[str] | None:
    """Return what `meet` yields, or its first few. None means that they cannot be listed."""
    try:
        return list(islice(meet(first, second), most))
    except TooTangled:
        return None


def _next_stop(form: str, at: int, awaited: str) -> int:
    """Return the next place after `at` where a wildcard that is taking this form's text could usefully end."""
    if (stop := form.find(ANYTHING, at)) < 0:
        stop = len(form)
    if awaited == ANYTHING:
        return at + 1
    found = form.find(awaited, at + 1, stop) if awaited else -1
    return stop if found < 0 else found


def _ends_agree(one: str, other: str) -> bool:
    return one.endswith(other) or other.endswith(one)
