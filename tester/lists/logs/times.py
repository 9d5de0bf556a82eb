"""The minute of a request, however a log writes its time. A time without a zone is taken as UTC."""

import re
from datetime import UTC, datetime

from tester.lists.counts import count_in

_MONTHS = {name: at for at, name in enumerate("jan feb mar apr may jun jul aug sep oct nov dec".split(), 1)}  # noqa: SIM905
_APACHE = re.compile(r"\[?(\d\d)/([A-Za-z]{3})/(\d{4})[: ](\d\d:\d\d[\d:.]*) ?([-+][\d:]+)?\]?")
# Seconds since 1970, or thousandths, millionths or billionths of them.
_NUMBER = re.compile(r"([0-9]{9,10})(?:[0-9]{3}){0,3}(?:[.,][0-9]*)?")
# Eight digits still give the time within a minute.
_EXPONENT_FORM = re.compile(r"1[.,]([0-9]{7,20})[Ee]\+?(?:0?9|12|15|18)")
# Only these of a spreadsheet's dates are sure: in 3/10/2026, either number may be the month.
_CLOCK = r" (?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d)?"
_DAY_FIRST = re.compile(rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{{4}}){_CLOCK}")
_YEAR_FIRST = re.compile(rf"(?P<year>\d{{4}})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?){_CLOCK}")
_START = datetime.fromisoformat("1970-01-01")
_BELIEVABLE = range(*(int(datetime(year, 1, 1, tzinfo=UTC).timestamp()) for year in (1990, 2100)))


def minute_of(text: str) -> int:
    """Return seconds since 1970, rounded down to the minute, or 0 for what is no time."""
    try:
        seconds = int(number[1]) if (number := _NUMBER.fullmatch(text)) else _seconds_of(text)
    except (ValueError, KeyError):
        return 0
    return seconds // 60 * 60 if seconds in _BELIEVABLE else 0


def _seconds_of(text: str) -> int:
    if apache := _APACHE.fullmatch(text):
        day, month, year, clock, zone = apache.groups("")
        text = f"{year}-{_MONTHS[month.lower()]:02}-{day}T{clock}{zone}"
    try:
        time = datetime.fromisoformat(text.removesuffix(" UTC"))
    except ValueError:
        return _as_a_spreadsheet_saves_it(text)
    return int(time.timestamp() if time.tzinfo else (time - _START).total_seconds())


def _as_a_spreadsheet_saves_it(text: str) -> int:
    if number := _EXPONENT_FORM.fullmatch(text):
        return int(f"1{number[1]:0<9.9}")
    if date := _DAY_FIRST.fullmatch(text) or _YEAR_FIRST.fullmatch(text):
        year, month, day, hour, minute = map(int, date.group("year", "month", "day", "hour", "minute"))
        return int(datetime(year, month, day, hour, minute, tzinfo=UTC).timestamp())
    number = _NUMBER.fullmatch(str(count_in(text)))
    return int(number[1]) if number else 0
