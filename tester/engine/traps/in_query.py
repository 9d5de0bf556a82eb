"""Traps in the query. A parameter is judged by its name, and by how the site's URLs use it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from tester.engine.editing.rule_plans import parameter_patterns
from tester.engine.traps.candidate import MIN_URLS, ORDER_WORDS, Candidate, TrapKind, top_folder

_MAX_FOLDERS = 3
_MAX_ORDERS = 24
_MIN_MIXES_OF_A_LIST = 20

# Names are compared in lower case, with an underscore for each hyphen.
_PAGINATION = re.compile(r"p|pg|.*pag(?:e|ed|ina|ing|en).{0,7}|start|offset|limitstart|from|skip|cursor|after|before")
_TRACKING = re.compile(
    r"(?:utm|mc|pk|mtm|hsa|gad)_.*|_.*|.*clid|[gw]braid|srsltid|ref|referr?er|source|src|aff.*|campaign"
)
_CONTENT = re.compile(
    r".*ids?|id_.*|.*_(?:no|nr|num)|sku|slug|title|name|product|item|article|post|node|topic|thread|t|f|cat|category"
    r"|c?path|route|controller|option|view|task|action|module|file|url|variant|model|tag|author|lang.*|locale|hl"
    r"|v|ver|version|q|s|query|search"
)
_ACTIONS = re.compile(
    r"add_?(?:to_?)?(?:cart|basket|bag|wish_?list|compare)|remove_(?:item|from_wishlist)|replytocom|oldid|diff"
    r"|(?:redirect|return|forward)_?(?:to|ur[il])|returntoquery"
)
_SORTING = re.compile(
    r"(?:.*_)?(?:sort(?:ing|_?(?:by|order|dir|direction|field|key))?|order_?(?:by|way))|order|dir|direction|srule"
    r"|product_list_\w+|(?:items_|results_?)?per_?(?:page|row)|page_?size|limit|(?:view|display)_?mode|shop_view"
)
_ONLY_SORTING = re.compile(r"sort_?(?:by|order|dir|direction|field)|order_?(?:by|way)")
_DIRECTION = re.compile(r"(?<![a-z])(?:asc|desc)(?:ending)?(?![a-z])")
_ORDER_BY_COLUMN = re.compile(rf"{_DIRECTION.pattern}|^[_+ ]?(?:{ORDER_WORDS})(?![a-z])")
_FACETS = re.compile(
    r"(?:filters?|facets?|refine(?:ment)?(?:list)?|query_type|pf)(?:[_.\[].*|\d*)|f[\[.].*|fq|pref[nv]\d"
    r"|(?:min|max)_?price|price(?:_?(?:min|max|from|to|range))?|pm(?:in|ax)|rating_filter|(?:in_?)?stock(?:_status)?"
)
_ATTRIBUTES = re.compile(r"(?:colou?r|size|brand|manufacturer|material|style|gender|fit|rating)s?(?:\[.*)?")
_DATES = re.compile(r"(?:.*_)?(?:date|day|week|month|year)|yr|mo|dy|eventdate|(?:outlook_)?ical")
_WIKI_ACTIONS = frozenset({"edit", "history", "info", "raw", "diff", "revisions", "backlink", "login", "purge"})
_CALENDAR = re.compile(r"[ck]alend|(?<![a-z])(?:agenda|event|tribe|ical|booking|schedule|termine)", re.IGNORECASE)
_JOINER = re.compile(r",|%2C|\||%7C")


class _Use(NamedTuple):
    """One URL that has the parameter."""

    page: str
    pairs: list[str]
    pair: str

    @property
    def value(self) -> str:
        return self.pair.partition("=")[2]

    @property
    def others(self) -> list[str]:
        return [pair for pair in self.pairs if pair != self.pair]

    @property
    def url_without(self) -> str:
        return f"{self.page}?{'&'.join(self.others)}".removesuffix("?")


def query_candidates(sample: Iterable[str], seen: Container[str]) -> Iterator[Candidate]:
    """`seen` holds every known URL, of which `sample` may be a part."""
    uses: dict[str, list[_Use]] = defaultdict(list)
    for url in sample:
        page, _, query = url.partition("?")
        pairs = query.split("&")
        for pair in pairs:
            if "=" in pair:
                uses[pair.partition("=")[0]].append(_Use(page, pairs, pair))
    for name, found in uses.items():
        if len(found) < MIN_URLS or not name or "*" in name or "$" in name:
            continue
        if name in ("action", "do"):
            yield from _wiki_actions(found)
        elif (kind := _kind_of(name, found, seen)) and not _is_part_of_pagination(found, seen):
            yield _candidate(kind, name, found)


@lru_cache(maxsize=1024)
def has_trap_parameter(path: str) -> bool:
    """Tell whether its query sorts, filters or acts, judging by the parameters' names alone."""
    names = (_plain(pair.partition("=")[0]) for pair in path.partition("?")[2].split("&"))
    return any(kind.fullmatch(name) for name in names for kind in (_ACTIONS, _SORTING, _FACETS, _ATTRIBUTES))


def page_behind(url: str) -> str:
    """Return the URL without the parameters that only sort its page, or act on it."""
    page, _, query = url.partition("?")
    pairs = query.split("&")
    kept = [
        pair for pair in pairs if not any(it.fullmatch(_plain(pair.partition("=")[0])) for it in (_ACTIONS, _SORTING))
    ]
    return url if kept == pairs else f"{page}?{'&'.join(kept)}".removesuffix("?")


def _plain(name: str) -> str:
    return unquote(name).lower().replace("-", "_")


def _names(pairs: Iterable[str]) -> list[str]:
    return [_plain(pair.partition("=")[0]) for pair in pairs]


def _share(flags: Collection[object]) -> float:
    return sum(map(bool, flags)) / len(flags)


def _kind_of(name: str, uses: list[_Use], seen: Container[str]) -> TrapKind | None:
    plain, values = _plain(name), {use.value for use in uses}
    if _ACTIONS.fullmatch(plain):
        return TrapKind.ACTIONS
    if _SORTING.fullmatch(plain):
        has_few_values = len(values) <= min(_MAX_ORDERS, len(uses) / 2)
        return TrapKind.SORTING if has_few_values or _sorts_known_lists(plain, uses, seen) else None
    if _FACETS.fullmatch(plain):
        return TrapKind.FACETS if _multiplies(uses) else None
    if _ATTRIBUTES.fullmatch(plain):
        return TrapKind.FACETS if _narrows_lists(uses, seen) else None
    if _DATES.fullmatch(plain):
        return TrapKind.CALENDAR if _share([_is_calendar_view(use) for use in uses]) == 1 else None
    if _is_protected(plain):
        return None
    # An unknown name is a filter only if its values recur, it is mixed with others, and its pages exist without it.
    is_mixed = _share([_is_mixed(use) for use in uses]) >= 0.8
    parts = {part for value in values for part in _JOINER.split(value)}
    is_optional = _share([use.url_without in seen for use in uses]) >= 0.3 and any(use.page in seen for use in uses)
    return TrapKind.FACETS if is_mixed and is_optional and len(uses) >= 5 * len(parts) and len(parts) > 1 else None


def _is_protected(plain: str) -> bool:
    return any(names.fullmatch(plain) for names in (_PAGINATION, _TRACKING, _CONTENT))


def _has_other_choice(use: _Use) -> bool:
    return not all(map(_is_protected, _names(use.others)))


def _sorts_known_lists(plain: str, uses: list[_Use], seen: Container[str]) -> bool:
    """With many values, `order` or `dir` may name a thing, and `sort` a plant's variety.

    So the name or the values must leave no doubt, and the lists must exist without the parameter.
    """
    orders = _ORDER_BY_COLUMN if "sort" in plain else _DIRECTION
    is_order = _ONLY_SORTING.fullmatch(plain) or _share([orders.search(_plain(use.value)) for use in uses]) >= 0.9
    return bool(is_order) and _share([use.url_without in seen for use in uses]) >= 0.5


def _multiplies(uses: list[_Use]) -> bool:
    """A lone `?filter=shoes` may be how the site names its categories."""
    on_many_pages = len({use.page for use in uses}) > 1 and len(uses) >= 2 * len({use.value for use in uses})
    return on_many_pages or _share([_is_mixed(use) for use in uses]) >= 0.3


def _narrows_lists(uses: list[_Use], seen: Container[str]) -> bool:
    """A colour or a size also names a product's variant, but a product has few of those, and a list has many mixes."""
    has_many_mixes = len(uses) >= _MIN_MIXES_OF_A_LIST * len({use.page for use in uses})
    names_product = any(re.search(r"(?:\b|_|product)id\b|sku|variant", " ".join(_names(use.others))) for use in uses)
    is_mixed = _share([_is_mixed(use) for use in uses]) >= 0.5
    return has_many_mixes and is_mixed and not names_product and any(use.page in seen for use in uses)


def _is_mixed(use: _Use) -> bool:
    return bool(_JOINER.search(use.value)) or _has_other_choice(use)


def _is_calendar_view(use: _Use) -> bool:
    """A date elsewhere may be a blog's archive, and beside an id it may be part of one event's address."""
    names = _names(use.pairs)
    names_event = any(re.fullmatch(r"id|.*(?:event|ev|mc)_?id|event|slug|title", name) for name in names)
    return bool(_CALENDAR.search(" ".join([use.page, *use.pairs]))) and not names_event


def _is_part_of_pagination(uses: list[_Use], seen: Container[str]) -> bool:
    """Some sites put the order or the page size in every link to a next page, so there is no plain one to keep."""
    paged = [use for use in uses if any(_is_page_number(name) for name in _names(use.others))]
    alone = [use for use in paged if not _has_other_choice(use)]
    return len(alone) > 1 and not any(use.url_without in seen for use in alone)


def _is_page_number(plain: str) -> bool:
    return bool(_PAGINATION.fullmatch(plain)) and not _SORTING.fullmatch(plain)


def _candidate(kind: TrapKind, name: str, uses: list[_Use]) -> Candidate:
    """Keep to the parts of the site where it was seen, unless it is all over the site."""
    places = Counter(top_folder(use.page) for use in uses)
    in_places = {place: Candidate(kind, _patterns_in(place, name)) for place, _ in places.most_common(_MAX_FOLDERS)}
    if len(places) <= _MAX_FOLDERS:
        patterns = tuple(pattern for it in in_places.values() for pattern in it.patterns)
    else:
        patterns = parameter_patterns(name)
    return Candidate(kind, patterns, tuple(it for place, it in in_places.items() if places[place] >= MIN_URLS))


def _patterns_in(place: str, name: str) -> tuple[str, ...]:
    start = place + "*" if place.endswith("/") and place != "/" else place
    return f"{start}?{name}=", f"{start}?*&{name}="


def _wiki_actions(uses: list[_Use]) -> Iterator[Candidate]:
    """The same parameter also shows the page itself, so only some of its values are closed."""
    pairs = Counter(use.pair for use in uses)
    for pair, count in pairs.items():
        name, _, value = pair.partition("=")
        is_prefix = any(other.startswith(pair) for other in pairs if other != pair)
        if value in _WIKI_ACTIONS and count >= MIN_URLS and not is_prefix:
            yield Candidate(TrapKind.ACTIONS, tuple(pattern + value for pattern in parameter_patterns(name)))
