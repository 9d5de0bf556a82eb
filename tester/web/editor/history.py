"""The editor's memory. It rides in a hidden field of the form, so the server keeps nothing between requests."""

from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from tester.engine.errors import Refusal
from tester.engine.platforms.guess import Guess
from tester.fetching.source import Source
from tester.jobs.draft.request import DraftRequest, Weighed
from tester.jobs.draft.starting import has_same_rules
from tester.web.uploads import Upload

_MAX_STEPS = 30
_MAX_STEP_BYTES = 1024 * 1024
_MAX_BYTES = 16 * 1024 * 1024
_CARRIED = ("served", "newer", "own_paths", "known_from", "known_mark", "came_from", "weighed", "platform")


class UndoStep(Struct, frozen=True):
    title: str
    data: bytes
    """The file on the far side of the step."""
    rests_on: Source | None = None
    """The copy of the live file that the far side rests on, if it is not that of the near side."""

    @property
    def size(self) -> int:
        return len(self.data) + (len(self.rests_on.data) if self.rests_on else 0)


Steps = Annotated[list[UndoStep], Meta(max_length=_MAX_STEPS)]


class History(Struct, frozen=True):
    """All but `shown` and the steps are fields of a `DraftRequest`."""

    start: bytes
    shown: bytes
    """The bytes that the text box was last filled from. Lines that were not typed over get theirs from here."""
    served: Source | None = None
    newer: Source | None = None
    own_paths: list[str] = []
    done: Steps = []
    undone: Steps = []
    known_from: str = ""
    known_mark: str = ""
    came_from: str = ""
    weighed: Weighed | None = None
    platform: Guess | None = None

    @classmethod
    def of(cls, request: DraftRequest) -> Self:
        start = request.start or b""
        return cls(start, start if request.draft is None else request.draft, **_carried(request))

    def to_request(self, site: str, draft: bytes) -> DraftRequest:
        return DraftRequest(site=site, start=self.start, draft=draft, **_carried(self))

    @classmethod
    def unpack(cls, packed: str) -> Self:
        """Read the hidden field. If it is damaged, the history starts empty, so that the typed text is still kept."""
        try:
            return msgspec.msgpack.decode(Upload.unpack(packed, _MAX_BYTES).data, type=cls)
        except (Refusal, msgspec.DecodeError):
            return cls(b"", b"")

    def packed(self) -> str:
        return Upload("", msgspec.msgpack.encode(self)).packed().strip()

    def after(self, title: str, data: bytes) -> Self:
        """Return the history after a step to this file. One that changes nothing is no step."""
        if data == self.shown:
            return self
        return replace(self, shown=data, done=_newest([*self.done, UndoStep(title, self.shown)]), undone=[])

    def after_settling(self, title: str, data: bytes) -> Self:
        """Return the history after an answer to a change of the live file. It is a step even if the draft stays."""
        step = UndoStep(title, self.shown, self.served)
        return replace(self, shown=data, served=self.newer, newer=None, done=_newest([*self.done, step]), undone=[])

    def after_reading(self, served: Source | None, newer: Source | None) -> Self:
        """Return the history with these copies of the live file. Earlier and later drafts rest on what they did."""
        was, read = self.served, replace(self, served=served, newer=newer)
        if not (was and served) or has_same_rules(was.data, served.data):
            return read
        return replace(read, done=_resting_on(was, self.done), undone=_resting_on(was, self.undone))

    def without_live_copies(self) -> Self:
        done, undone = ([replace(step, rests_on=None) for step in steps] for steps in (self.done, self.undone))
        return replace(self, served=None, newer=None, done=done, undone=undone)

    def pressed(self, verb: str) -> Self:
        """Return the history after one of its own buttons. Any other verb leaves it as it is."""
        match verb, self.newer:
            case "undo", _:
                return self._undo()
            case "redo", _:
                return self._mirrored()._undo()._mirrored()
            case "reset", _:
                return self.after("Go back to the starting file", self.start)
            case "keep-draft", Source():
                return self.after_settling("Keep my draft", self.shown)
            case "start-again", Source() as newer:
                return self.after_settling("Start again from today’s file", newer.data)
        return self

    def _undo(self) -> Self:
        if not self.done:
            return self
        *earlier, last = self.done
        served, newer = self.served, self.newer
        if last.rests_on and (latest := newer or served):
            is_current = has_same_rules(last.rests_on.data, latest.data)
            served, newer = (latest, None) if is_current else (last.rests_on, latest)
        undone = _newest([*self.undone, UndoStep(last.title, self.shown, last.rests_on and self.served)])
        return replace(self, shown=last.data, served=served, newer=newer, done=earlier, undone=undone)

    def _mirrored(self) -> Self:
        return replace(self, done=self.undone, undone=self.done)


def _carried(source: History | DraftRequest) -> dict[str, Any]:
    return {name: getattr(source, name) for name in _CARRIED}


def _resting_on(copy: Source, steps: list[UndoStep]) -> list[UndoStep]:
    """Note the copy on the nearest step, which holds for those beyond it."""
    return _newest([*steps[:-1], replace(steps[-1], rests_on=steps[-1].rests_on or copy)]) if steps else steps


def _newest(steps: list[UndoStep]) -> list[UndoStep]:
    """Keep the last two steps whatever their size, since one press can add both typing and an edit."""
    kept = steps[-_MAX_STEPS:]
    while len(kept) > 2 and sum(step.size for step in kept) > _MAX_STEP_BYTES:
        del kept[0]
    return kept
