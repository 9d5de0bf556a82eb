"""What a page check found, and the answer that was given."""

from datetime import datetime

from msgspec import Struct

from tester.engine.findings import Finding
from tester.engine.pages.indexability import Indexability, Visit
from tester.engine.urls import normalise
from tester.fetching.source import Challenge, Fault, Source
from tester.jobs.pages import ResourceCheck


class PageCheck(Struct, frozen=True):
    url: str
    crawler: str
    verdict: Indexability
    findings: list[Finding]
    """Those about the page itself. The report adds those about its resources."""
    visit: Visit
    files: dict[str, Source]
    """The robots.txt file of each origin on the route. The oldest results hold only the first."""
    problem: str
    """Why the page was not read, as a clause."""
    fault: Fault | None
    """The page's own fault. One of robots.txt is in its file's retrieval."""
    challenge: Challenge | None
    tested_at: datetime
    resources: ResourceCheck | None = None
    """None where there was no HTML to render, and for a blocked page in older results."""
    assumed_https: bool = False
    asked_again: bool = False

    @property
    def origin(self) -> str:
        return normalise(self.url).origin

    @property
    def all_files(self) -> dict[str, Source]:
        return self.files | (self.resources.files if self.resources else {})
