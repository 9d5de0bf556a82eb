"""Getting a robots.txt file for a job, and what must be said about how it was served."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime

from tester.engine.errors import Refusal
from tester.engine.file_kinds import why_not_robots_txt
from tester.engine.notices import Notice, notice
from tester.engine.phrases import duration, moment
from tester.engine.syntax.parser import is_html
from tester.engine.urls import normalise
from tester.fetching.source import Fault, Outcome, Source
from tester.jobs.context import Context
from tester.jobs.failures import failure_steps

_LONE_ADDRESS = rb"(?i)\s*+(?:https?://\S++|(?:[\w-]++\.)++[a-z]{2,}+(?::\d++)?(?:/\S*+)?)\s*+"


class UnknownFile(Refusal):
    """The job cannot be done without a live file that could not be read."""

    status = 422


def origin_of(address: str) -> str:
    if origin := normalise(address).origin:
        return origin
    raise Refusal("A path alone names no site. Give the site’s address, such as https://example.com.")


def read_site(address: str, context: Context, *, again: bool = False) -> Source:
    return context.fetcher.robots_txt(origin_of(address), again=again)


def optional_origin(address: str) -> str:
    """Return the origin of an address, or "" if the field was left blank."""
    return origin_of(address) if address.strip() else ""


def refuse_lone_address(data: bytes) -> None:
    """An address pasted in place of a file would be read as a file without rules, which allows everything."""
    if re.fullmatch(_LONE_ADDRESS, data):
        raise Refusal(
            "This is a web address, not the text of a robots.txt file. Paste the file’s lines, or give the address "
            "as the site, and we read its live file."
        )


def require_known(source: Source) -> None:
    if source.retrieval and not source.is_known:
        problem = f"The live file of {source.retrieval.origin} is {source.retrieval.outcome}: {source.retrieval.cause}."
        steps = [step.message for step in failure_steps(source)]
        raise UnknownFile(" ".join([problem, *steps, "To go on meanwhile, give the file’s text."]))


def why_not_editable(source: Source) -> str:
    """An edit of what we saw must not replace rules that we did not see. Return "" where an edit is safe."""
    retrieval = source.retrieval
    if retrieval is None or retrieval.fault is Fault.NOT_FOUND:
        return ""
    if retrieval.outcome is not Outcome.FILE:
        return f"We got no robots.txt from {retrieval.origin}: {retrieval.cause}. A new file could replace real rules."
    if retrieval.truncated:
        return f"We read only the first 2 MiB of the file of {retrieval.origin}. An edit would drop the rest."
    if is_html(source.data):
        return f"{retrieval.origin} serves a web page as its robots.txt, so there is no file to edit."
    return ""


def require_editable(source: Source) -> None:
    if reason := why_not_editable(source):
        raise UnknownFile(f"{reason} Give the file’s text instead.")


def source_notices(source: Source) -> Iterator[Notice]:
    retrieval = source.retrieval
    if retrieval is None:
        return
    site, cause = retrieval.origin, retrieval.cause
    if challenge := retrieval.challenge:
        yield notice("file-challenged", site=site, vendor=challenge.vendor, evidence=challenge.evidence)
    elif retrieval.outcome is Outcome.UNREACHABLE:
        is_limited = retrieval.fault is Fault.RATE_LIMITED
        yield notice("file-unreachable:rate-limited" if is_limited else "file-unreachable", site=site, cause=cause)
        yield notice("google-when-unreachable")
        if is_limited:
            yield notice("status-429-rule")
    elif retrieval.outcome is Outcome.NO_FILE:
        codes = {Fault.NOT_FOUND: "file-absent", Fault.FORBIDDEN: "file-refused", None: "file-not-served"}
        yield notice(codes.get(retrieval.fault, codes[None]), site=site, cause=cause)
    elif is_html(source.data):
        yield notice("file-is-web-page", site=site)
    elif fault := why_not_robots_txt(source.data):
        yield notice("file-not-readable", file=f"The robots.txt of {site}", fault=fault)
    elif retrieval.truncated:
        yield notice("file-read-in-part", site=site)


def file_notices(source: Source, name: str = "The file") -> Iterator[Notice]:
    """Like `source_notices`, but a file that was given is doubted too if it is no robots.txt."""
    yield from source_notices(source)
    if source.retrieval is None and (fault := why_not_robots_txt(source.data)):
        yield notice("file-not-readable", file=name, fault=fault)


def age_notices(sources: Iterable[Source], tested_at: datetime, asked_again: bool) -> Iterator[Notice]:
    """Say how old the oldest live copy was when the job used it."""
    retrievals = [source.retrieval for source in sources if source.retrieval]
    if not retrievals:
        return
    oldest = min(retrievals, key=lambda retrieval: retrieval.read_at)
    age = f"{duration((tested_at - oldest.read_at).total_seconds())} before this test"
    yield notice(
        "live-copy",
        files="The oldest copy of the live files was" if len(retrievals) > 1 else "The live robots.txt was",
        verb="read" if oldest.outcome is Outcome.FILE else "requested",
        age=age if oldest.cached else "for this test",
        when=moment(oldest.read_at),
    )
    if asked_again and any(retrieval.cached for retrieval in retrievals):
        yield notice("read-again-wait")
