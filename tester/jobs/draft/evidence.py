"""A draft with the file that it started from, its tests and, after publishing, the live file."""

from datetime import UTC, datetime
from functools import lru_cache
from typing import Self

from msgspec import Struct

from tester.engine.compare.known_urls import KnownUrls
from tester.engine.compare.weighing import Weighing
from tester.engine.matching.robots import RobotsFile
from tester.engine.notices import Notice
from tester.engine.platforms.damage import DamagedRule, find_damaged_rule
from tester.engine.platforms.guess import Guess
from tester.engine.platforms.recognition import recognise
from tester.fetching.source import Source
from tester.jobs.draft.request import DraftRequest, EditRequest, Weighed, Withheld
from tester.jobs.draft.suite import Suite
from tester.jobs.files import parsed, parsed_for_editing

# While the file is being typed, every round has the same tests.
_suite = lru_cache(maxsize=4)(Suite)


class Round(Struct, frozen=True):
    """What one round of the editor did. It is never stored."""

    notices: list[Notice] = []
    taken: str = ""
    """The title of the edit that was made."""
    taken_steps: list[str] = []
    """What that edit did, as far as its title does not say so."""
    took_todays_file: bool = False
    """The live file had changed, and took the place of a draft that held no work."""
    to_show: EditRequest | None = None


class Draft(Struct, frozen=True, kw_only=True):
    """The fields that `DraftRequest` has too are explained there."""

    site: str
    start: bytes
    data: bytes
    tests: str
    crawlers: list[str]
    tested_at: datetime
    failing_rows: list[int] = []
    """The tests that failed when the draft was saved."""
    live: Source | None = None
    served: Source | None = None
    newer: Source | None = None
    why_unread: str = ""
    """Why the live file could not be read again, where that was tried."""
    own_paths: list[str] = []
    withheld: Withheld | None = None
    """With this, `start` is the draft itself."""
    known_mark: str = ""
    known: KnownUrls | None = None
    """They are saved only if they are public."""
    weighed: Weighed | None = None
    platform: Guess | None = None
    round: Round | None = None
    came_from: str = ""

    @classmethod
    def of_files(cls, request: DraftRequest, site: str) -> Self:
        """Return the draft of a request that holds its starting file, without the tests."""
        served, start = request.served_at(site), request.start or b""
        return cls(
            site=site,
            start=start,
            data=start if request.draft is None else request.draft,
            tests="",
            crawlers=[],
            tested_at=datetime.now(UTC),
            served=served,
            newer=request.newer if served else None,
            own_paths=request.own_paths,
            # What was learnt of one site does not hold once the draft is meant for another.
            platform=request.platform if served or not request.served else None,
            withheld=request.withheld,
            came_from=request.came_from,
            round=Round() if request.is_editing else None,
        )

    @property
    def guess(self) -> Guess:
        copy = self.served or self.live
        signs = copy.retrieval.platform_signs if copy and copy.retrieval else ()
        return self.platform or recognise(self.replaced.data or self.data, signs)

    @property
    def latest_copy(self) -> Source | None:
        return self.newer or self.served

    @property
    def starting_file(self) -> RobotsFile:
        return parsed_for_editing(self.start, self.served)

    @property
    def replaced(self) -> RobotsFile:
        """The file that publishing would replace: our latest copy of the live one, or else the starting file."""
        copy = self.latest_copy
        return parsed_for_editing(copy.data, copy) if copy else self.starting_file

    @property
    def weighing(self) -> Weighing | None:
        return self.weighed.weighing if self.weighed else None

    @property
    def robots(self) -> RobotsFile:
        return parsed_for_editing(self.data, self.served)

    def damage_in(self, live: Source) -> DamagedRule | None:
        return find_damaged_rule(
            self.robots, parsed(live.data), parsed(self.served.data if self.served else self.start)
        )

    @property
    def suite(self) -> Suite:
        return _suite(self.tests, tuple(self.crawlers), self.site, tuple(self.own_paths))
