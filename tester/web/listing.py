"""A file's lines as HTML. It is built in one pass here, since a template loop is ten times as slow."""

from collections.abc import Iterable

from markupsafe import Markup, escape

from tester.engine.phrases import shortened
from tester.jobs.url_test.listing import without_lone_gaps
from tester.jobs.url_test.report import UrlTestReport

_MAX_LINE_SHOWN = 600
_NEIGHBOURS = 3


def line_html(line: bytes) -> Markup:
    """Escape a line, with a badge in place of each invisible character and each byte that is not UTF-8."""
    text = shortened(line[: _MAX_LINE_SHOWN * 4].decode(errors="surrogateescape"), _MAX_LINE_SHOWN)
    if text.isprintable():
        return escape(text)
    return Markup("").join(symbol if symbol.isprintable() or symbol == "\t" else _badge(symbol) for symbol in text)


def _badge(symbol: str) -> Markup:
    code = ord(symbol)
    name = f"0x{code - 0xDC00:02X}" if 0xDC80 <= code <= 0xDCFF else f"U+{code:04X}"
    return Markup('<span class="unseen">{}</span>').format(name)


class MarkedListing:
    """The listing of a report on one URL, with the crawler's group, the matches and the findings marked."""

    def __init__(self, report: UrlTestReport) -> None:
        assert report.listing and report.explanation
        self._listing, self._explanation = report.listing, report.explanation
        self._tags = {}
        for finding in reversed(report.files[0].findings):
            tag = f'<a class="tag {finding.severity}" href="#{finding.key}" tabindex="-1">{escape(finding.title)}</a>'
            self._tags.update(dict.fromkeys(self._listing.lines.keys() & finding.lines, tag))
        self._marks = {match.line: '<span class="tag">matches</span>' for match in self._explanation.matches}
        self._deciding = self._explanation.matches[0] if self._explanation.path_parts else None
        if self._deciding:
            self._marks[self._deciding.line] = '<span class="tag strong">decides</span>'

    def whole(self) -> Markup:
        return self._html(self._listing.lines, with_anchors=True)

    def excerpt(self) -> Markup:
        """Show the deciding line among its neighbours and under its group's name, or else the start of the group."""
        group_lines = self._explanation.group_lines
        centre = self._deciding.line if self._deciding else next(iter(group_lines), 1) + _NEIGHBOURS
        near = set(range(centre - _NEIGHBOURS, centre + _NEIGHBOURS + 1))
        if names_above := [number for number in group_lines if number <= centre]:
            near.add(names_above[-1])
        known = self._listing.lines.keys()
        return self._html(sorted(known & without_lone_gaps(near & known, self._listing.total)), with_anchors=False)

    def _html(self, numbers: Iterable[int], *, with_anchors: bool) -> Markup:
        rows, previous = [], 0
        for number in numbers:
            if number > previous + 1 and (previous or with_anchors):
                rows.append(_gap(previous + 1, number - 1))
            previous = number
            anchor = f' id="L{number}"' if with_anchors else ""
            tags = self._marks.get(number, "") + (self._tags.get(number, "") if with_anchors else "")
            rows.append(
                f'<div{anchor} class="{self._style(number)}"><span>{number}</span>'
                f"<code>{line_html(self._listing.lines[number])}</code>{tags}</div>"
            )
        if with_anchors and previous < self._listing.total:
            rows.append(_gap(previous + 1, self._listing.total))
        return Markup("\n".join(rows))

    def _style(self, number: int) -> str:
        if self._deciding and number == self._deciding.line:
            return f"used decides {self._deciding.verdict}"
        if number in self._listing.in_group:
            return "used"
        return "unread" if number >= self._listing.first_unread else ""


def _gap(first: int, last: int) -> str:
    lines = f"line {first:,}" if first == last else f"lines {first:,} to {last:,}"
    return f'<div class="gap">Not shown: {lines}</div>'
