"""One search through many short texts, which is far quicker than a search in each."""

import re
from collections.abc import Iterator, Sequence

_TEXTS_PER_SEARCH = 256


def suspects(pattern: re.Pattern[str], texts: Sequence[str]) -> Iterator[int]:
    """Yield the place of each text in which the pattern may find something.

    It searches the texts as lines, each after a line break, so a match may start with one but must hold no other.
    """
    for first in range(0, len(texts), _TEXTS_PER_SEARCH):
        batch = texts[first : first + _TEXTS_PER_SEARCH]
        if "\n" in "".join(batch):
            yield from range(first, first + len(batch))
            continue
        lines, at, start = "\n" + "\n".join(batch), first - 1, 0
        while start >= 0 and (found := pattern.search(lines, start)):
            at += lines.count("\n", start, found.end())
            yield at
            start = lines.find("\n", found.end())
