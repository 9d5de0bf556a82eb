"""A finding is something wrong with a file, a page, a site or an edit. The modules here are its catalogue."""

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct

from tester.engine.findings import edit, file, page, site, traffic
from tester.engine.findings.kind import Fixer


class Severity(StrEnum):
    ERROR = "error"
    """It does not do what its owner evidently means."""
    WARNING = "warning"
    """Risky, or read differently by different crawlers."""
    NOTE = "note"

    @property
    def order(self) -> int:
        return list(Severity).index(self)


ERROR, WARNING, NOTE = Severity

CATALOGUE = {kind.key: kind for subject in (file, page, site, edit, traffic) for kind in subject.KINDS}


class Detail(Struct, frozen=True, gc=False):
    line: int
    message: str


class Finding(Struct, frozen=True, omit_defaults=True):
    code: str
    severity: Severity
    lines: list[int]
    title: str
    message: str
    effect: str
    fix: str
    example: str | None
    """A path that shows the effect, confirmed by the matcher."""
    details: list[Detail]
    """Each line's own account, where several faults are merged. It is empty if the message says everything."""
    site: str | None = None
    """The origin whose robots.txt holds `lines`, where a report covers several files."""
    urls: list[str] = []
    """The URLs that show it."""
    shuts_out: list[str] = []
    """The main search engines that it keeps from the whole of `site`."""
    is_editable: bool = False
    """An edit of the file of `site` can fix it."""
    tests: str = ""
    """What the editor should hold that file to."""
    fingerprints: list[str] = []
    """One for each fault that it holds, so that a later audit can recognise it. They stay the same while lines move."""
    rests_on: list[str] = []
    """The origins and URLs that an audit must read to see it."""
    fixer: Fixer | None = None
    """Who can fix it, where no edit of robots.txt can."""

    @property
    def key(self) -> str:
        """Tell a file's findings apart."""
        return f"{self.code}-{self.lines[0] if self.lines else 0}"

    @property
    def is_problem(self) -> bool:
        return self.severity is not NOTE


def count_of(findings: Iterable[Finding], severity: Severity) -> int:
    return sum(finding.severity is severity for finding in findings)


def make_finding(
    key: str,
    severity: Severity,
    lines: Iterable[int],
    message: str,
    example: str | None = None,
    details: Iterable[Detail] = (),
    *,
    site: str | None = None,
    urls: Iterable[str] = (),
    **facts: object,
) -> Finding:
    """Make a finding from its catalogue entry. `facts` fill the gaps in that entry's title, effect and fix."""
    kind = CATALOGUE[key]
    title, effect, fix = (text.format(**facts) for text in (kind.title, kind.effect, kind.fix))
    return Finding(
        kind.code,
        severity,
        list(lines),
        title,
        message,
        effect,
        fix,
        example,
        list(details),
        site,
        list(urls),
        fixer=kind.fixer,
    )
