"""The editor's two forms: one to start from a file, and one that carries the work from round to round."""

from functools import cached_property
from typing import ClassVar, Self

from django.conf import settings
from msgspec.structs import replace

from tester.engine.crawlers.crawler import PURPOSES
from tester.engine.crawlers.names import GOOGLEBOT, MAX_CRAWLERS, find_crawlers
from tester.engine.editing.switch import Switch
from tester.engine.errors import Refusal
from tester.engine.matching.patterns import Verdict
from tester.engine.platforms.table import PLATFORMS
from tester.engine.syntax.textarea import editable_text, restore_bytes
from tester.engine.urls import normalise
from tester.jobs.draft.choices import Choice
from tester.jobs.draft.evidence import Draft
from tester.jobs.draft.report import DraftReport
from tester.jobs.draft.request import (
    CHANGE_VERDICT,
    REVIEW_REPAIRS,
    DraftRequest,
    EditRequest,
    Intent,
    VerdictWish,
    check_draft_size,
    fingerprint,
)
from tester.jobs.draft.starting import is_private
from tester.jobs.draft.wishes import parameter_url, wish_for
from tester.jobs.expectations import DEFAULT_CRAWLERS
from tester.jobs.files import parsed
from tester.jobs.sources import optional_origin
from tester.lists.entries import MAX_LIST_BYTES
from tester.lists.expectations import refuse_pattern
from tester.lists.expected_cells import crawlers_in
from tester.web.editor.gutter import Gutter, file_marks, gutter, marks_of_tests
from tester.web.editor.history import History
from tester.web.forms import JobForm, Names, Text

DOWNLOADS = ("download", "download-plain")
"""The file that the site's platform takes, and the draft just as it stands."""

_MINUTE_MS = 60_000
_WANTED = {verdict.value: verdict for verdict in (Verdict.ALLOWED, Verdict.BLOCKED)}


class StartForm(JobForm):
    page_template = "editor/start.html"

    site = Text()
    robots_txt = Text()
    tests = Text()
    blank = Text()

    def clean(self) -> None:
        values = self.cleaned_data
        self.clean_robots_file("robots_txt", "robots_file")
        if values["blank"] and values.get("robots_txt") is None:
            values["robots_txt"] = b""
        with self.errors_at("site"):
            if not optional_origin(values["site"]) and values.get("robots_txt", b"") is None:
                raise Refusal("Enter your site’s address, or give its robots.txt below.")

    def to_request(self) -> DraftRequest:
        values = self.cleaned_data
        return DraftRequest(site=values["site"], start=values["robots_txt"], tests=values["tests"], is_editing=True)


class EditorForm(JobForm):
    """The button that was pressed sends `action`: a verb and, after a space, what it is about."""

    page_template = "editor/page.html"
    purposes = PURPOSES
    platforms = tuple(platform for platform in PLATFORMS.values() if platform.can_be_edited)
    switch_of = staticmethod(Switch.from_key)
    max_upload_bytes = MAX_LIST_BYTES
    field_labels: ClassVar = {
        "robots_txt": "robots.txt",
        "tests": "Tests",
        "crawlers": "Crawlers",
        "site": "Site",
        "url": "URL or path",
        "crawler": "For whom",
    }
    report: DraftReport | None = None
    """What this round found, unless it was refused."""
    is_opening = False
    """This is the first round on a stored result."""
    refilled: frozenset[str] = frozenset()
    """The fields that this round changed. An update leaves the others as the user has them."""

    action = Text()
    history = Text()
    robots_txt = Text()
    tests = Text()
    column = Text()
    crawlers = Text()
    site = Text()
    shares_start = Text()
    work_id = Text()
    # The form for changing one verdict
    url = Text()
    crawler = Text()
    want = Text()
    # The edit on show
    shown_for = Text()
    shown_key = Text()
    is_reviewing = Text()
    repairs = Names(required=False)
    copies = Names(required=False)
    left_out = Names(required=False)
    wish_url = Text()
    wish_crawlers = Text()
    wish_want = Text()
    scope = Text()
    whom = Text()

    @classmethod
    def from_request(cls, request: DraftRequest, **fields: str) -> Self:
        history = History.of(request)
        values = {
            "history": history.packed(),
            "robots_txt": editable_text(history.shown),
            "site": request.site,
            "tests": request.tests,
            "crawlers": request.crawlers or ", ".join(DEFAULT_CRAWLERS),
            "shares_start": "yes" if request.shares_start else "",
        }
        return cls(values | fields)

    @property
    def verb(self) -> str:
        return str(self.typed("action")).partition(" ")[0]

    @property
    def leaves_edit_behind(self) -> bool:
        """The draft is to be saved or downloaded while an edit is on show, which its owner may take for made."""
        return self.verb in ("save", *DOWNLOADS) and bool(self.typed("shown_key"))

    @property
    def unchecked_download(self) -> str:
        """After a download that was held back, the action that makes it without another look at the live file."""
        return f"{self.verb} anyway" if self.verb in DOWNLOADS else ""

    @property
    def has_private_start(self) -> bool:
        memory = self.memory
        served = self.report.starting.served if self.report else memory.served
        return is_private(memory.start, served, served and memory.newer)

    @property
    def pause_ms(self) -> int:
        """The least time between two updates while typing. Ten people can then type behind one address."""
        limit = settings.ROBOTS_RATE_LIMIT
        return 2 * _MINUTE_MS // limit if limit else 0

    @cached_property
    def memory(self) -> History:
        return History.unpack(self.typed("history"))

    @cached_property
    def draft(self) -> bytes:
        return restore_bytes(self.memory.shown, self.typed("robots_txt"))

    @property
    def unchecked_draft(self) -> Draft:
        """The draft without a round, so that it can be downloaded even where one is refused."""
        copy = self.memory.served and self.memory.served.retrieval
        site = (copy.origin if copy else "") if "site" in self.errors else optional_origin(self.typed("site"))
        return Draft.of_files(self.memory.to_request(site, self.draft), site)

    @property
    def steps(self) -> History:
        """The history, with what was typed since the text box was last filled as its newest step."""
        return self.memory if "robots_txt" in self.errors else self.memory.after("Typing", self.draft)

    @cached_property
    def file_gutter(self) -> Gutter:
        return gutter(self.text_of("robots_txt"), file_marks(self.report) if self.report else {})

    @cached_property
    def tests_gutter(self) -> Gutter:
        return gutter(self.text_of("tests"), marks_of_tests(self.report) if self.report else {})

    @property
    def is_nothing_ticked(self) -> bool:
        return self.verb == "take-ticked" and not self.typed("repairs")

    def tick_value(self, choice: Choice) -> str:
        """Return a repair's key and, after a space, a name for it that stays the same when typing moves its line."""
        line = parsed(self.draft).all_lines[choice.lines[0] - 1] if choice.lines else b""
        return f"{choice.key} {fingerprint(choice.title.encode() + line)}"

    def is_ticked(self, choice: Choice) -> bool:
        return self.tick_value(choice).split()[-1] in {value.partition(" ")[2] for value in self.typed("repairs")}

    def text_of(self, name: str) -> str:
        return str(self.typed(name)).replace("\r\n", "\n")

    def refill(self, **values: str) -> None:
        self.data = {name: self.typed(name) for name in self.fields} | values
        self.refilled = self.refilled | set(values)

    def show(self, history: History) -> None:
        self.memory, self.draft = history, history.shown
        self.refill(history=history.packed(), robots_txt=editable_text(history.shown))

    def clean(self) -> None:
        values = self.cleaned_data
        with self.errors_at("robots_txt"):
            check_draft_size(values["robots_txt"].replace("\r\n", "\n").encode(errors="replace"))
            check_draft_size(self.memory.shown)
            check_draft_size(self.draft)
        with self.errors_at("site"):
            optional_origin(values["site"])
        with self.errors_at("crawlers"):
            crawlers_in(values["crawlers"])
        with self.errors_at("url"):
            if self._is_asking and not parameter_url(values["url"]):
                refuse_pattern(values["url"].strip())
                normalise(values["url"])
        with self.errors_at("crawler"):
            crawlers_in(values["crawler"])
        with self.errors_at("tests"):
            self.uploaded("tests_file", "a list of tests")

    def to_request(self) -> DraftRequest:
        values, upload = self.cleaned_data, self.uploads.get("tests_file")
        request = replace(
            self.memory.to_request(values["site"], self.draft),
            shares_start=bool(values["shares_start"]),
            tests=self.text_of("tests"),
            tests_file=upload.data if upload else None,
            column=values["column"],
            crawlers=values["crawlers"],
            is_editing=self.verb != "save" or self.leaves_edit_behind,
            edit=self._edit(),
            meant_risk=values["action"].partition(" ")[2] if self.verb == "mean" else "",
        )
        is_leaving = (self.verb == "save" or self.typed("action") in DOWNLOADS) and not self.leaves_edit_behind
        rests_on_live_file = bool(request.served_at(optional_origin(request.site)))
        wants_todays_file = rests_on_live_file and (is_leaving or self.is_opening)
        return replace(request, read_again=self.verb == "read-again" or wants_todays_file)

    @property
    def opens_with_edit(self) -> bool:
        """The result that was opened has made the edit already, which is now to be looked over."""
        return self.is_opening and self.memory.shown != self.memory.start

    @property
    def _is_asking(self) -> bool:
        """Without scripts, we cannot tell in which field Enter was pressed."""
        return self.verb == "ask" or (self.verb == "enter" and bool(self.typed("url").strip()))

    def _edit(self) -> EditRequest | None:
        values = self.cleaned_data
        action = values["action"]
        if self.leaves_edit_behind:
            action = f"{'show-without' if Switch.from_key(values['shown_key']) else 'show'} {values['shown_key']}"
        match action.split(" "):
            case ["show", key]:
                return EditRequest(Intent.SHOW, key, self._wish_on_show())
            # A switch whose ticks have changed since its preview is shown again before it is made.
            case ["take" | "show-without" as verb, key] if switch := Switch.from_key(key):
                ticked = switch.leaving_out(values["left_out"] or [])
                intent = Intent.TAKE if verb == "take" and ticked == switch else Intent.SHOW
                return EditRequest(intent, ticked.key, shown_for=values["shown_for"])
            case ["take", key]:
                return EditRequest(Intent.TAKE, key, self._wish_on_show(), shown_for=values["shown_for"])
            case ["take-ticked"]:
                keys = [value.partition(" ")[0] for value in values["repairs"] or []]
                return EditRequest(Intent.TAKE, ",".join(keys), shown_for=values["shown_for"])
            case ["show-copies"]:
                return EditRequest(Intent.SHOW, ",".join(values["copies"] or ["copy"]))
            case ["take-safe", key]:
                return EditRequest(Intent.TAKE_IF_SAFE, key)
            case ["fix", row] if row.isdecimal() and len(row) < 10:
                return EditRequest(Intent.SHOW, CHANGE_VERDICT, test_row=int(row))
            case ["ask" | "enter"] if self._is_asking:
                wish = wish_for(values["url"], crawlers_in(values["crawler"]), _WANTED.get(values["want"]))
                return EditRequest(Intent.SHOW, CHANGE_VERDICT, wish)
            case ["check" | "enter"] if values["is_reviewing"]:
                return EditRequest(Intent.SHOW, REVIEW_REPAIRS)
        return None

    def _wish_on_show(self) -> VerdictWish | None:
        values = self.cleaned_data
        if not values["wish_url"]:
            return None
        crawlers, wanted = _tokens(values["wish_crawlers"]), _WANTED.get(values["wish_want"])
        return VerdictWish(values["wish_url"], crawlers, wanted, values["scope"], values["whom"])


def _tokens(names: str) -> list[str]:
    named = [name for name in names.split(",", MAX_CRAWLERS) if name.strip()]
    return [crawler.token for crawler in find_crawlers(named) or [GOOGLEBOT]]
