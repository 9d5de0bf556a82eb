"""What logs with named fields call each of them, and how such a record becomes a request."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from tester.lists.counts import count_in, lost_digits
from tester.lists.logs.batch import Batch, NoRequest, Part, Unread
from tester.lists.logs.times import minute_of
from tester.lists.logs.urls import split_origin

# Names are compared in lower case, without punctuation, and with those of the objects around them in front.
# Where a record has several names of one field, the earliest here counts.
_NAMES = {
    "time": "proxytimestamp edgestarttimestamp startutc timeiso8601 timestamp ts datetime timelocal time startlocal",
    "date": "date",
    "host": "xhostheader proxyhost clientrequesthost requesthost cshost httphost vhost host hostname servername domain",
    "address": "proxyclientip requestclientip clientip clienthost cip requestremoteip httprequestremoteip remoteaddr "
    "requestremoteaddr remoteip ipaddress ip",
    "method": "proxymethod clientrequestmethod requestmethod csmethod httprequestrequestmethod httpmethod method",
    "target": "proxypath clientrequesturi requesturi requestpath httprequestrequesturl requesturl csuri request url",
    "path": "csuristem clientrequestpath uri path",
    "query": "csuriquery querystring query args",
    "status": "proxystatuscode edgeresponsestatus downstreamstatus scstatus httprequeststatus statuscode "
    "httpstatuscode responsestatus responsecode status",
    "size": "proxyresponsebytesize edgeresponsebytes downstreamcontentsize scbytes httprequestresponsesize "
    "bodybytessent bytessent responsesize size bytes contentlength",
    "referrer": "proxyreferer clientrequestreferer requestheadersreferer requestreferer csreferer csreferrer "
    "httprequestreferer httpreferer httpreferrer referer referrer",
    "agent": "proxyuseragent clientrequestuseragent requestheadersuseragent requestuseragent csuseragent "
    "httprequestuseragent httpuseragent useragent agent ua",
}
_FIELDS = {name: (field, rank) for field, names in _NAMES.items() for rank, name in enumerate(names.split())}
_REQUEST_LINE = re.compile(r"([A-Z]+) (.*)")
_BATCH_SIZE = 2_000
_ROUNDED = (
    "A spreadsheet has cut numbers short, to a form such as 1.23E+05, and their last digits are lost. "
    "Give the file as you downloaded it, or format those columns as plain numbers and save it again."
)
_ODD_TIMES = (
    "Some times are in a form that we cannot be sure of, such as 3/10/2026. "
    "Give the file as you downloaded it, or write its times like 2026-03-10 14:05."
)

Record = Mapping[str, str]
"""Values by the keys of `_NAMES`."""
Row = tuple[int, str | None, str | None, str | None, str, str | None, str | None, str | None, str | None]
"""In the order of a batch's columns."""


def field_named(name: str) -> tuple[str, int] | None:
    """Return the field that a name stands for, and the name's rank among that field's names."""
    return _FIELDS.get(_plain(name))


def starts_a_name(name: str) -> bool:
    """Tell whether an object of this name can hold a field."""
    start = _plain(name)
    return any(known.startswith(start) for known in _FIELDS)


def _plain(name: str) -> str:
    return re.sub("[^a-z0-9]", "", name.lower())


def places_of(names: Iterable[str]) -> dict[str, int]:
    """Return the column of each field that a header names."""
    found = [(named, at) for at, name in enumerate(names) if (named := field_named(name))]
    return {field: at for (field, _), at in sorted(found, reverse=True)}


def row_of(record: Record, number: int, line: str) -> Row | Unread:
    get = record.get
    target, method, host = get("target"), get("method"), get("host")
    if target is None and (target := get("path")) is None:
        return Unread(number, line)
    if " " in target and (request := _REQUEST_LINE.fullmatch(target)):
        method, target = request.groups()
    elif (query := get("query", "")) not in ("", "-") and "?" not in target:
        target += "?" + query.removeprefix("?")
    if target[:1] != "/":
        own_host, target = split_origin(target)
        host = own_host or host
    time = get("time", "")
    minute = minute_of(f"{record['date']} {time}".strip()) if "date" in record else 0
    if not (minute := minute or minute_of(time)):
        return Unread(number, line, rounding_in([time]) or (_ODD_TIMES if time or "date" in record else ""))
    status, size = _digits(get("status", ""), 3), _digits(get("size", ""), 15)
    if status is None or size is None:
        return Unread(number, line, rounding_in([get("status", ""), get("size", "")]))
    return minute, host, get("address"), method, target, status, size, get("referrer"), get("agent", "")


def rounding_in(cells: Iterable[str]) -> str:
    """Return the cause to tell the user, if a spreadsheet has rounded one of these cells."""
    return _ROUNDED if any(map(lost_digits, cells)) else ""


def in_batches(rows: Iterator[Row | Unread | NoRequest]) -> Iterator[Part]:
    while some := list(islice(rows, _BATCH_SIZE)):
        yield from [row for row in some if not isinstance(row, tuple)]
        yield Batch(*zip(*[row for row in some if isinstance(row, tuple)], strict=True))


def _digits(text: str, most: int) -> str | None:
    """Return "" where nothing was logged, and None for what is no number. A spreadsheet writes 1,024 or 200.0."""
    if len(text) <= most and text.isascii() and text.isdigit():
        return text
    if text in ("", "-", "-1"):
        return ""
    count = count_in(text)
    return None if count is None or count >= 10**most else str(count)
