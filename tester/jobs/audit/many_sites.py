"""Reads each site's robots.txt alone, for the audit of a list."""

from threading import Lock

from tester.engine.errors import Refusal
from tester.fetching.source import Source
from tester.jobs.audit.addresses import Entry, variants_of
from tester.jobs.audit.evidence import HostFile, Role, Served, Site
from tester.jobs.audit.hosts import how_served
from tester.jobs.context import Context

FILES_READ = "robots.txt files read"
MAX_BYTES_OF_FILES = 16 * 1024 * 1024


class _Files:
    """The files of one list. When together they pass the limit, the largest is dropped, so the most sites stay."""

    def __init__(self, context: Context, again: bool) -> None:
        self.kept: dict[str, Source] = {}
        self._context, self._again = context, again
        self._lock = Lock()

    def read(self, origin: str) -> Served:
        source = self._context.fetcher.robots_txt(origin, again=self._again)
        with self._lock:
            self.kept[origin] = source
            while sum(len(kept.data) for kept in self.kept.values()) > MAX_BYTES_OF_FILES:
                del self.kept[max(self.kept, key=lambda it: (len(self.kept[it].data), it))]
        return how_served(source)


def read_sites(entries: list[Entry], context: Context, again: bool) -> list[Site]:
    """Where there is no site at an address, its variants are tried in turn, since lists leave out www and http."""
    files = _Files(context, again)
    tried: dict[str, list[str]] = {entry.address: [] for entry in entries}
    untried = {address: [address, *variants_of(address)] for address, is_origin in entries if is_origin}
    answers: dict[str, Served | Refusal] = {}
    while untried:
        origins = {address: left.pop(0) for address, left in untried.items()}
        unread = [origin for origin in origins.values() if origin not in answers]
        context.fetcher.note_given(unread)
        answers |= context.in_parallel(files.read, unread, FILES_READ)
        for address, origin in origins.items():
            tried[address].append(origin)
            if answers[origin] is not Served.NO_HOST or not untried[address]:
                del untried[address]

    def hosts_of(address: str) -> list[HostFile]:
        hosts = []
        for origin in tried[address]:
            role = Role.SITE if origin == address else Role.VARIANT
            if isinstance(answer := answers[origin], Refusal):
                hosts.append(HostFile(origin, role, None, str(answer)))
            elif origin in files.kept:
                hosts.append(HostFile(origin, role, files.kept[origin]))
            else:
                return [HostFile(address, Role.SITE, None, is_left_out=True)]
        return hosts

    return [Site(address=entry.address, hosts=hosts_of(entry.address)) for entry in entries]
