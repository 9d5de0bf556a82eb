"""Logs whose fields have fixed places: the combined log with its variants, Kinsta's, and AWS load balancers'.

One `split` by a pattern cuts a block of lines into columns. The lines that it leaves go to the next pattern.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice

from tester.lists.logs.batch import Batch, Memo, Unread
from tester.lists.logs.times import minute_of

_NAME = r"[\w-]++(?:\.[\w-]++)++"
_CLIENT = (
    r'"?+(?:(?P<host>[\w.-]++)(?::\d++)?+ (?=\d++\.\d++\.|[\da-f]*+:[\da-f]*+:))?+(?P<address>[^ \n]++) '
    rf"(?:- - |(?P<second_host>{_NAME}) [^\[\n]*+|[^\[\n]*+)"
)
_MINUTE = r"(?P<minute>\d\d/\w\w\w/\d{4}:\d\d:\d\d|\d{4}-\d\d-\d\d[T ]\d\d:\d\d):\d\d(?:\.\d++)?+"
_TIME = rf"\[{_MINUTE} ?+(?P<zone>[-+\d:Z]*+)\] "
_REQUEST = r'"(?:(?P<method>[A-Z]++) )?+(?P<target>[^"]*+)" '
_STATUS = r"(?:(?P<status>\d{1,3}+)|-) "
_SIZE = r"(?:(?P<size>\d{1,15}+)|-)"
# Only the referrer's site matters, and there are far fewer of those to look at.
_HEADERS = r'"(?P<referrer>[^"/]*+/*+[^"/]*+)[^"]*+" "(?P<agent>[^"]*+)"'
_LAST_HOST = rf'(?: (?:"[^"]*+" |\S++ )??|.*? host=)"?+(?P<last_host>{_NAME}(?<=[a-z]))(?=[ ":\n])'
_REST = r'(?:[ \t,].*+|"?+)\n'
_LAYOUTS = (
    rf"{_CLIENT}{_TIME}{_REQUEST}{_STATUS}{_SIZE} {_HEADERS}(?:\n|{_LAST_HOST}.*+\n|{_REST})",
    # Some servers put the host, a timing or a cache's status before the request or the referrer.
    rf'{_CLIENT}{_TIME}[^"\n]*+{_REQUEST}{_STATUS}{_SIZE} '
    rf'(?:(?P<late_host>{_NAME}(?<=[a-z])) )?+[^"\n]*+{_HEADERS}{_REST}',
    # Kinsta.
    rf'{_CLIENT}{_TIME}(?P<method>[A-Z]++|-) "(?P<target>[^"]*+)" \S++ {_STATUS}{_HEADERS}'
    rf'(?: \S++ "[^"]*+" \S++ \S++ {_SIZE}(?= ))?+{_REST}',
    # AWS load balancers.
    rf"(?:[a-z2]++ )?+{_MINUTE}(?P<zone>Z) \S++ (?P<address>\S+):\d++ (?:\S++ ){{4}}{_STATUS}\S++ \S++ {_SIZE} "
    rf'"(?P<method>\S++) (?:\w++://(?P<host>[^/ \n]*+))?+(?P<target>[^"]*+)" "(?P<agent>[^"]*+)"{_REST}',
    # The common log, and WP Engine's own. Neither has user agents, which the user must be told.
    rf'{_CLIENT}{_TIME}{_REQUEST}{_STATUS}{_SIZE}(?: [^"\n]++|"?+)\n',
    rf"{_MINUTE} (?P<zone>[-+]\d{{4}})\|v1\|(?P<address>[^|\n]*+)\|(?P<target>).*+\n",
)
# Most logs are the first layout with none of its variants, which a pattern without branches reads sooner.
_PLAIN = (
    r"(?P<address>[^ ]++) - - \[(?P<minute>[0-9][0-9]/.{14}+):[0-9][0-9] (?P<zone>[-+][0-9][0-9][0-9][0-9])\] "
    rf'"(?P<method>[A-Z]++) (?P<target>[^"]*+)" (?P<status>[0-9][0-9][0-9]) (?P<size>[0-9]{{1,15}}+) {_HEADERS}'
)
# nginx's own configuration adds the addresses that a proxy forwarded.
_PLAIN_LAYOUTS = (rf"{_PLAIN}\n", rf'{_PLAIN} "[-0-9., ]*+"\n')
_MINUTES = {f":{minute:02}": 60 * minute for minute in range(60)}
_MAX_ZONES = 4
_ESCAPE = re.compile(r'\\(?:x([0-9A-Fa-f]{2})|["\\])')


@cache
def _pattern(layout: str, *, within_lines: bool) -> re.Pattern[str]:
    """Looking for one character alone is much the quicker, but a line that was cut short could then run on."""
    return re.compile("^" + (layout.replace("[^", r"[^\n") if within_lines else layout), re.MULTILINE | re.ASCII)


def has_layout(line: str) -> bool:
    text = _unescaped(line) + "\n"
    return any(_pattern(layout, within_lines=False).match(text) for layout in _LAYOUTS)


def read_layouts(blocks: Iterable[str]) -> Iterator[Batch | Unread]:
    clocks = Memo(_clock, most=_MAX_ZONES)
    lines_before = 0
    for block in map(_unescaped, blocks):
        rest = block
        line_count = left = block.count("\n")
        plain = (layout for layout in _PLAIN_LAYOUTS if _pattern(layout, within_lines=False).match(block))
        for layout in (*islice(plain, 1), *_LAYOUTS):
            text = rest
            columns, rest = _cut(layout, text, left)
            batch = _batch(columns, clocks)
            if not all(batch.minutes):
                lines = _pattern(layout, within_lines=True).finditer(text)
                rest += "".join(line[0] for line in lines if not clocks[line["zone"]][line["minute"]])
                batch = batch.only(batch.minutes)
            left -= len(batch)
            yield batch
            if not rest or rest.isspace():
                break
        else:
            unread = set(rest.split("\n"))
            numbered = enumerate(block.split("\n"), lines_before + 1)
            yield from (Unread(number, line) for number, line in numbered if line in unread and line.strip())
        lines_before += line_count


def _clock(zone: str) -> Memo[str, int]:
    """Return what turns this zone's times, written up to the minute, into seconds since 1970, or else 0."""
    hours = Memo[str, int](lambda hour: minute_of(f"{hour}:00:00{zone}"))

    def seconds_at(text: str) -> int:
        hour, minute = hours[text[:-3]], _MINUTES.get(text[-3:])
        return hour + minute if hour and minute is not None else 0

    return Memo(seconds_at)


def _cut(layout: str, text: str, line_count: int) -> tuple[dict[str, list[str]], str]:
    """Return a column for each field of the layout, and the lines that do not have it."""
    for within_lines in (False, True):
        pattern = _pattern(layout, within_lines=within_lines)
        pieces, step = pattern.split(text), pattern.groups + 1
        rest = "".join(pieces[::step])
        if len(pieces) // step + rest.count("\n") == line_count:
            break
    return {name: pieces[at::step] for name, at in pattern.groupindex.items()}, rest


def _batch(columns: dict[str, list[str]], clocks: Memo[str, Memo[str, int]]) -> Batch:
    absent: Sequence[str | None] = [None] * len(columns["minute"])
    named = [column for name, column in columns.items() if name.endswith("host") and any(column)]
    hosts = (
        [next(filter(None, row), None) for row in zip(*named, strict=True)] if named[1:] else next(iter(named), absent)
    )
    return Batch(
        list(map(Memo.__getitem__, map(clocks.__getitem__, columns["zone"]), columns["minute"])),
        hosts,
        columns["address"],
        columns.get("method", absent),
        columns["target"],
        *(columns.get(name, absent) for name in ("status", "size", "referrer", "agent")),
    )


def _unescaped(text: str) -> str:
    """Turn Apache's and nginx's escapes into a URL's, after which a quotation mark always ends its field."""
    if "\\" not in text:
        return text
    return _ESCAPE.sub(lambda escape: "%" + (escape[1] or f"{ord(escape[0][1]):X}"), text)
