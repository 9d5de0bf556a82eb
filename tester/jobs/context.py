"""What a job may use: a fetcher, one meter of processor time, a way to report progress, and stored results."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from msgspec import Struct

from tester.engine.budget import Budget
from tester.engine.errors import Refusal
from tester.engine.urls import Target
from tester.fetching.addresses import Policy
from tester.fetching.source import Source

if TYPE_CHECKING:
    from tester.fetching.client import Exchange

Key = TypeVar("Key")
Value = TypeVar("Value")

Progress = Callable[[int, int, str], None]
"""Takes how many are done, of how many, and what they are, as in 12, 40, "sitemaps read"."""

JOB_SECONDS = 30.0
KEEP_ADDRESS_LIST_SECONDS = 24 * 3600

_MAX_ADDRESS_LIST_BYTES = 4 * 1024 * 1024


class Fetcher:
    """Makes every request afresh. The site's own fetcher adds the cache and the limits.

    The HTTP stack is imported on first use, since a command with a file of its own never needs it.
    """

    def __init__(self, policy: Policy) -> None:
        self.policy = policy

    def robots_txt(self, origin: str, *, again: bool = False) -> Source:
        """Return the live file of an origin. `again` asks for a new copy in place of a cached one."""
        from tester.fetching.robots_file import fetch_robots

        return fetch_robots(origin, self.policy)

    def note_given(self, addresses: Iterable[str]) -> None:
        """Take note of the addresses that the user gave. Only the command line trusts their hosts more than others."""

    def sitemap(self, target: Target, *, again: bool = False, **options: Any) -> "Exchange":
        return self.page(target, **options)

    def address_list(self, target: Target) -> bytes:
        """Return an operator's list of its crawlers' addresses, or nothing if no whole answer came."""
        exchange = self.page(target, most_bytes=_MAX_ADDRESS_LIST_BYTES)
        return b"" if exchange.problem or exchange.truncated else exchange.body

    def page(self, target: Target, **options: Any) -> "Exchange":
        """Request a URL, with the options of `tester.fetching.client.fetch`. A page is never cached."""
        from tester.fetching.client import fetch

        return fetch(target, self.policy, **options)


def no_progress(done: int, total: int, what: str) -> None:
    pass


class Excerpts(Protocol):
    def __call__(self, result_id: str, pick: Callable[..., Value], *arguments: str) -> Value:
        """Return `pick(saved, *arguments)` for a stored result, or raise a refusal if it has been deleted.

        `pick` is a pure function at the top of a module, with an annotated return type that msgspec can write. A large
        result is opened only in a worker, and what was picked is cached, so asking again is cheap.
        """


def _no_stored_results(result_id: str, pick: Callable[..., Value], *arguments: str) -> Value:
    raise Refusal("Only the site has stored results.")


class Context(Struct, frozen=True):
    fetcher: Fetcher
    budget: Budget
    """It counts the time of the job's own thread, so only that thread may check it."""
    progress: Progress = no_progress
    excerpt: Excerpts = _no_stored_results

    def in_parallel(self, read: Callable[[Key], Value], keys: Iterable[Key], what: str) -> dict[Key, Value | Refusal]:
        """Make requests that do not depend on each other. A refusal of one key stands in for its value.

        Our own limits are temporary, so meeting one refuses the whole job and leaves no hole in a result.
        """

        def attempt(key: Key) -> Value | Refusal:
            try:
                return read(key)
            except Refusal as refusal:
                if refusal.is_temporary:
                    raise
                return refusal

        distinct = list(dict.fromkeys(keys))
        if len(distinct) < 2:
            return {key: attempt(key) for key in distinct}

        from concurrent.futures import ThreadPoolExecutor, as_completed

        self.progress(0, len(distinct), what)
        with ThreadPoolExecutor(len(distinct)) as pool:
            futures = {key: pool.submit(attempt, key) for key in distinct}
            for done, _ in enumerate(as_completed(futures.values()), 1):
                self.progress(done, len(distinct), what)
        return {key: future.result() for key, future in futures.items()}
