"""Traps in the path. Here a rule can also catch articles, so the URLs under it must look like the trap."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from tester.engine.traps.candidate import MIN_URLS, ORDER_WORDS, Candidate, TrapKind, top_folder

# One or two filters often make a page that people search for, such as a brand's shoes.
_FEWEST_FILTERS = 3
_MOST_FILTERS = 6
_MIN_MIXES = 20

_JOINERS = (",", "%2C", "|", "%7C", ";", "+")
_FILTER_FOLDER = re.compile(r"/(?:filters?|facets?|filtres?|filtros?|shopby)/")
_ACTION = re.compile(
    r"/(?:add[-_]?to[-_]?(?:cart|basket|bag|wishlist|compare)"
    r"|(?:cart|basket|wishlist(?:/index)?|(?:product_)?compare)/(?:add|remove)|sendfriend|login/referer)/"
)
_SORT_FOLDER = re.compile(r"/(?:sort(?:[-_]?by)?|order[-_]?by)/")
_ORDER = re.compile(rf"(?:(?:{ORDER_WORDS}|asc|desc|low|high|to)[-_]?)+(?:/|\Z)")
_CALENDAR_FOLDER = re.compile(r"(.*?/(?:[ck]alend[a-z]+|agenda|events?|termine)/(?:[a-z]+/)?)(?:19|20)\d\d([-/])")
_ONLY_A_DATE = re.compile(r"(?:[\d/-]|day|week|month|list|page)*")


def path_candidates(sample: Iterable[str]) -> Iterator[Candidate]:
    pages = list(dict.fromkeys(url.partition("?")[0] for url in sample))
    yield from _joined_filters(pages)
    yield from _nested_filters(pages)
    for start in _grouped(pages, _ACTION):
        yield Candidate(TrapKind.ACTIONS, (start,))
    for start, rests in _grouped(pages, _SORT_FOLDER).items():
        if all(map(_ORDER.match, filter(None, rests))):
            yield Candidate(TrapKind.SORTING, (start,))
    yield from _calendars(pages)


def _start_of(found: re.Match[str]) -> str:
    """Return the pattern up to the end of a telling folder, with a wildcard for a category that lies before it."""
    before = found.string[: found.start()]
    return (before if before.count("/") <= 1 and len(before) <= len("/en-gb") else "/*") + found[0]


def _grouped(pages: Iterable[str], folder: re.Pattern[str]) -> dict[str, list[str]]:
    """Return what follows the folder in each page, by the pattern that leads to it."""
    rests = defaultdict(list)
    for found in filter(None, map(folder.search, pages)):
        rests[_start_of(found)].append(found.string[found.end() :])
    return {start: found for start, found in rests.items() if len(found) >= MIN_URLS}


def _are_mixes(mixes: Sequence[Sequence[str]], *, in_filter_folder: bool) -> bool:
    """Filters come back in many mixes. A title with commas, or an id, has a part that is all its own."""
    uses = Counter(part for mix in mixes for part in set(mix))
    recurring = sum(all(uses[part] >= _FEWEST_FILTERS for part in mix) for mix in mixes)
    return len(mixes) >= _MIN_MIXES and recurring >= (0.4 if in_filter_folder else 0.7) * len(mixes)


def _joined_filters(pages: Sequence[str]) -> Iterator[Candidate]:
    """Find /filter/red,large,cotton."""
    mixes: dict[str, dict[str, list[list[str]]]] = defaultdict(lambda: defaultdict(list))
    for joiner in _JOINERS:
        for page in [page for page in pages if page.count(joiner) >= _FEWEST_FILTERS - 1]:
            folder = _FILTER_FOLDER.search(page)
            # Outside a folder of filters, a plus sign is a space in a title.
            if not folder and (joiner == "+" or page.count("/", 0, page.index(joiner)) < 2):
                continue
            start = _start_of(folder) if folder else top_folder(page)
            mixes[start][joiner].append(max(page.split("/"), key=lambda it: it.count(joiner)).split(joiner))
    for start, by_joiner in mixes.items():
        # A sign that is seldom seen twice has another job, as in colour|red.
        fewest = max(MIN_URLS, sum(map(len, by_joiner.values())) / 10)
        joiners = [joiner for joiner, found in by_joiner.items() if len(found) >= fewest]
        found = [mix for joiner in joiners for mix in by_joiner[joiner]]
        is_named = bool(_FILTER_FOLDER.search(start))
        # A title has a fixed number of parts, such as an id, a slug and a page. Filters pile up.
        if _are_mixes(found, in_filter_folder=is_named) and (is_named or len(set(map(len, found))) > 1):
            yield _from_fewest(start, joiners, range(_FEWEST_FILTERS - 1, _MOST_FILTERS))


def _nested_filters(pages: Sequence[str]) -> Iterator[Candidate]:
    """Find /filter/colour/red/size/large/fabric/cotton."""
    depth = 2 * _FEWEST_FILTERS - 1
    for start, rests in _grouped(pages, _FILTER_FOLDER).items():
        if _are_mixes([rest.split("/") for rest in rests if rest.count("/") >= depth], in_filter_folder=True):
            yield _from_fewest(start, ["/"], range(depth, 2 * _MOST_FILTERS, 2))


def _from_fewest(start: str, joiners: Sequence[str], counts: range) -> Candidate:
    """Close the URLs with the first count of joiners. If that closes too much, try the next count."""
    narrower = (_from_fewest(start, joiners, counts[1:]),) if counts[1:] else ()
    return Candidate(TrapKind.FACETS, tuple(start + f"*{joiner}" * counts[0] for joiner in joiners), narrower)


def _calendars(pages: Sequence[str]) -> Iterator[Candidate]:
    """Find /events/2031-05-02/, but not where /events/2031/05/summer-fair lies under the same rule."""
    dated = Counter(found.groups() for found in map(_CALENDAR_FOLDER.match, pages) if found)
    for (folder, separator), count in dated.most_common(MIN_URLS):
        rests = [page.removeprefix(folder) for page in pages if page.startswith(folder + "20")]
        if count >= _MIN_MIXES and all(map(_ONLY_A_DATE.fullmatch, rests)):
            yield Candidate(TrapKind.CALENDAR, (f"{folder}20*{separator}",))
