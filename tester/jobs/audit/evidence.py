"""What an audit read. The problems are worked out from this, in the report."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from tester.engine.findings import Finding
from tester.engine.pages.indexability import Visit
from tester.engine.pages.signals import Signals
from tester.engine.platforms.guess import Guess, Sign
from tester.fetching.source import Fault, Source
from tester.jobs.pages import ResourceCheck
from tester.jobs.sitemaps import SitemapFile

HiddenPages = dict[str, list[str]]
"""The paths that an owner blocks on purpose, each with the main search engines that are to be kept from it."""


class Role(StrEnum):
    SITE = "site"
    VARIANT = "variant"
    """The site's address with the other scheme, or with or without www."""
    ALSO = "also"
    """The user named it as another host of the site."""
    OTHER = "other"
    """Only the home page or a sitemap names it."""


class Served(StrEnum):
    FILE = "file"
    NO_FILE = "no-file"
    WEB_PAGE = "web-page"
    NOT_READABLE = "not-readable"
    """Something else stands in its place, such as an error text or a file in UTF-16."""
    REFUSED = "refused"
    NOT_SERVED = "not-served"
    UNREACHABLE = "unreachable"
    CHALLENGED = "challenged"
    NO_HOST = "no-host"
    """The name is not in DNS, or nothing serves that scheme there."""
    NOT_ASKED = "not-asked"

    @property
    def label(self) -> str:
        return _LABELS[self]

    @property
    def shows_rules(self) -> bool:
        """Whether we saw what crawlers see. A refusal counts as no file, but may be meant for us alone."""
        return self in (Served.FILE, Served.NO_FILE, Served.WEB_PAGE, Served.NOT_READABLE, Served.NOT_SERVED)

    @property
    def is_sound(self) -> bool:
        """Whether we saw the owner's own file, or that there is none. Any other answer may hide one for a time."""
        return self in (Served.FILE, Served.NO_FILE)


_LABELS = {
    Served.FILE: "Served",
    Served.NO_FILE: "No file",
    Served.WEB_PAGE: "A web page",
    Served.NOT_READABLE: "Not readable",
    Served.REFUSED: "Refused to us",
    Served.NOT_SERVED: "Not served",
    Served.UNREACHABLE: "Unreachable",
    Served.CHALLENGED: "Behind a firewall",
    Served.NO_HOST: "No site there",
    Served.NOT_ASKED: "Not examined",
}


class HostFile(Struct, frozen=True):
    origin: str
    role: Role
    source: Source | None
    refusal: str = ""
    """Why the host was not contacted, where there is no source."""
    is_left_out: bool = False
    """Its file was read and dropped, since the files of its list were too large together."""


class Outline(Struct, frozen=True):
    """How much of its site a home page shows."""

    links: int
    resources: int


class HomePage(Struct, frozen=True, kw_only=True):
    url: str
    """Where the redirects ended."""
    fault: Fault | None = None
    problem: str = ""
    """Why it was not read, as a clause. Without a fault, we held back of our own accord."""
    is_empty: bool = False
    platform_signs: list[Sign] = []
    visit: Visit | None = None
    """What Googlebot would meet. None if it lies at an address that we may not contact."""
    resources: ResourceCheck | None = None
    """None unless the page was read, and is HTML. Its files are among the site's hosts."""
    links: list[str] = []
    """The URLs on the site's own hosts that it links to. They are judged, and never requested."""
    cookies: list[str] = []
    """Those that endless redirects set."""
    holding_because: str = ""
    """Why it seems to be a holding or maintenance page, as a clause."""

    @property
    def signals(self) -> Signals | None:
        return self.visit.signals if self.visit else None

    @property
    def is_whole(self) -> bool:
        return self.signals is None or self.signals.whole_page_read

    @property
    def outline(self) -> Outline | None:
        """None unless the site's own page was read."""
        if self.problem or self.holding_because or (self.signals and self.signals.looks_missing_because):
            return None
        return Outline(len(self.links), self.resources.checked if self.resources else 0)

    @property
    def route(self) -> list[str]:
        """Return each URL on the way to the page, and that of its refresh."""
        return [hop.url for hop in self.visit.route] if self.visit else [self.url]


class Sitemaps(Struct, frozen=True, kw_only=True):
    files: list[SitemapFile] = []
    urls: list[str] = []
    """As they are written, in the order of the files."""
    skipped: int = 0
    is_guess: bool = False
    """No file declares one, so /sitemap.xml was tried."""
    declined: list[str] = []
    """Those that a group with our own token keeps us from."""
    firewalled: list[str] = []
    """Those that were refused to us, and may be served to real crawlers."""
    web_pages: list[str] = []
    pictures: dict[str, list[str]] = {}
    """The first of those that the entries name, by their file."""


class Site(Struct, frozen=True, kw_only=True):
    address: str
    """Its origin or, for an entry that is no address, what was written."""
    hosts: list[HostFile] = []
    """The site's own address comes first. An entry that is no address has none."""
    home: HomePage | None = None
    sitemaps: Sitemaps | None = None
    affected_urls: list[str] | None = None
    """In a list: the real URLs that its changed file opens or closes to search engines, if they were looked up."""
    platform: Guess | None = None
    """That of the main address, as its owner named it."""
    hidden: HiddenPages = {}


class KnownFile(Struct, frozen=True, kw_only=True):
    origin: str
    state: Served
    content: bytes


class Memory(Struct, frozen=True, kw_only=True):
    """What a run hands on to the next, besides its own problems and files."""

    problems: list[Finding] = []
    """Earlier problems that it neither saw nor found fixed."""
    files: list[KnownFile] = []
    """The last sound file of each address that gave it none."""
    never_read: list[str] = []
    """What neither it nor a run before it could read."""
    pages: list[str] = []
    """The sitemaps' URLs, or an even sample of them."""
    home: Outline | None = None
    """Of the last home page that was taken for the site's own."""
    hidden: HiddenPages = {}


class KnownSite(Struct, frozen=True, kw_only=True):
    site: str
    problems: list[Finding]
    """Their effects, fixes, examples and tests may be missing."""
    files: list[KnownFile]
    memory: Memory = Memory()


class Baseline(Struct, frozen=True, kw_only=True):
    """An earlier run. An audit's JSON holds all that it needs, so that JSON can be read as one."""

    tested_at: datetime
    sites: list[KnownSite]


class Audit(Struct, frozen=True, kw_only=True):
    sites: list[Site]
    is_full: bool
    """One site was audited in full. Otherwise only each site's robots.txt was read."""
    tested_at: datetime
    list_notes: list[str] = []
    asked_again: bool = False
    baseline: Baseline | None = None
