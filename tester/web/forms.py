"""What the forms share. A form checks shape and size, and its job judges the rest."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from typing import Any, ClassVar, Self

from django import forms

from tester.engine.crawlers.names import GOOGLEBOT, find_crawler
from tester.engine.errors import Question, Refusal
from tester.engine.urls import normalise
from tester.jobs.sources import refuse_lone_address
from tester.lists.logs.misplaced import MisplacedLog, given_robots_file, refuse_log
from tester.queue.visitor import Visitor
from tester.web.uploads import Upload

OTHER_CRAWLER = "(other)"


class Text(forms.Field):
    """Unlike CharField it keeps leading blank lines and NULs, which change what a crawler reads."""

    def __init__(self) -> None:
        super().__init__(required=False)

    def to_python(self, value: Any) -> str:
        return str(value or "")

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Django copies every field for each form, in case the form changes it. None of ours does."""
        return self


class Names(forms.Field):
    widget = forms.CheckboxSelectMultiple


class JobForm(forms.Form):
    page_template: ClassVar[str]
    visitor: Visitor
    """Who sent it. It is known by the time of `to_request`, which may read a stored result."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.uploads: dict[str, Upload] = {}
        self.refusal: Refusal | None = None
        self.question: Question | None = None

    def to_request(self) -> object:
        """Return the job's request. The form is valid by now."""
        raise NotImplementedError

    def typed(self, name: str) -> Any:
        return self[name].value() or ""

    def is_filled(self, *names: str) -> bool:
        """Whether a folded part of the form must be open, because it holds input or an error."""
        filled = {*self.uploads, *self.errors, *filter(self.typed, self.fields)}
        return not filled.isdisjoint(names)

    def unbound(self) -> Self:
        """Return a refilled form as a starting point, which shows no errors before it is sent."""
        fresh = type(self)(initial=dict(self.data))
        fresh.uploads = self.uploads
        return fresh

    def refuse(self, refusal: Refusal, field: str | None = None) -> None:
        """Show a refusal at a field, or above the form."""
        self.refusal = self.refusal or refusal
        if isinstance(refusal, Question):
            self.question = refusal
        self.add_error(field, str(refusal))

    @contextmanager
    def errors_at(self, field: str | None) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.refuse(refusal, field)

    @property
    def was_given_a_log(self) -> bool:
        return isinstance(self.refusal, MisplacedLog)

    def uploaded(self, name: str, wanted: str = "a list of URLs") -> bytes | None:
        """A log is refused here, so that it is neither queued nor sent back in the form."""
        if file := self.files.get(name):
            refuse_log(data := file.read(), wanted)
            self.uploads[name] = Upload(file.name or "file", data)
        elif packed := self.data.get(f"{name}_kept"):
            self.uploads[name] = Upload.unpack(packed)
        return self.uploads[name].data if name in self.uploads else None

    def clean_robots_file(self, text_field: str, upload_field: str) -> None:
        """Put the file's bytes in place of its text, or None if it was neither pasted nor uploaded."""
        with self.errors_at(text_field):
            text, data = self.cleaned_data[text_field], self.uploaded(upload_field, "a robots.txt file")
            if text.strip() and not (data is not None and self.is_as_filled(text_field)):
                if data is not None:
                    raise Refusal("There is both a pasted and an uploaded file. Remove one of them.")
                # Browsers send every line end as CRLF, which would move the 500 KiB limit.
                data = text.replace("\r\n", "\n").encode()
                refuse_lone_address(data)
            self.cleaned_data[text_field] = data if data is None else given_robots_file(data)

    def filled_mark(self, name: str) -> str:
        """Return the digest of the text that we put into a box, which the page sends back."""
        return str(self.data.get(f"{name}_filled") or self.initial.get(f"{name}_filled", ""))

    def is_as_filled(self, name: str) -> bool:
        """Whether a box holds only what we put there, so that an upload may replace it."""
        return self.filled_mark(name) == _digest(self.typed(name))

    def keep_file(self, text_field: str, upload_field: str, data: bytes, name: str = "robots.txt") -> None:
        """Put a file back into a form that is being refilled: as text, unless a text box would change its bytes."""
        text = data.decode(errors="replace")
        if text.strip() and text.encode() == data and not {"\0", "\ufeff"} & set(text):
            self.data = {**self.data, text_field: text, f"{text_field}_filled": _digest(text)}
        else:
            self.uploads[upload_field] = Upload(name, data)


def _digest(text: str) -> str:
    """Browsers change line ends, so spacing does not count."""
    return sha256(" ".join(text.split()).encode(errors="replace")).hexdigest()[:16]


class UrlAndCrawlerForm(JobForm):
    url = Text()
    crawler = Text()
    other_crawler = Text()

    def clean(self) -> None:
        values = self.cleaned_data
        with self.errors_at("url"):
            normalise(values["url"])
        is_other = values["crawler"] == OTHER_CRAWLER
        with self.errors_at("other_crawler" if is_other else "crawler"):
            values["crawler"] = values["other_crawler"] if is_other else values["crawler"] or GOOGLEBOT.token
            values["crawler"] = find_crawler(values["crawler"]).token
