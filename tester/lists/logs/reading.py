"""The entry point: logs and search exports in, totals out. The content decides the format, never the name."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from io import SEEK_END
from itertools import chain, islice
from typing import IO

from tester.engine.budget import Budget
from tester.engine.errors import Question, Refusal, TooLarge
from tester.engine.phrases import listed, quoted
from tester.engine.urls import BadUrl, normalise, site_of
from tester.lists.entries import MAX_LIST_BYTES
from tester.lists.logs.batch import Batch, Memo, NoRequest, Part, Unread
from tester.lists.logs.fields import rounding_in
from tester.lists.logs.formats import log_format
from tester.lists.logs.streams import Unpacked, lines_of, text_chunks
from tester.lists.logs.tally import Tally
from tester.lists.logs.totals import FileTotals, Traffic, UnreadLine, Watch
from tester.lists.logs.urls import host_name
from tester.lists.packing import ZIP_START, archived_files

MAX_FILES = 1_000

_MAX_SAMPLES = 5
_MAX_HOSTS = 1_000
_MAX_CHOICES = 30
_TELLING_LENGTH = 16_000
_WORD = re.compile(r"[^ !-/:-@\[-`{-~]+")
_SUMMARY_ROW = re.compile(r"|#.*|\(.*\)|(?:grand )?totals?:?", re.IGNORECASE)
_WHAT_WE_READ = (
    "We read Apache’s and nginx’s combined log, W3C logs from IIS and CloudFront, JSON logs, "
    "and tables of URLs with clicks or visits: plain, gzipped or zipped."
)


class _NotTraffic(Refusal):
    """One file that is neither a log nor a table of visits. Among others, it only counts as unread."""


def read_traffic(
    files: Sequence[tuple[str, IO[bytes]]],
    *,
    host: str = "",
    column: str = "",
    watch: Watch | None = None,
    progress: Callable[[int, int], None] | None = None,
    budget: Budget | None = None,
    max_bytes: int | None = None,
) -> Traffic:
    """Add up named files, which must be seekable. `progress` gets the bytes done and their total.

    `host` picks one of several sites. If the files name just one, that is counted, and the totals say which.
    """
    reader_for = partial(_Reader, column=column, watch=watch, progress=progress, budget=budget, max_bytes=max_bytes)
    reader = reader_for(host_name(host))
    reader.read(files)
    if reader.hosts and not any(site_of(name) == reader.site for name in reader.hosts):
        names = [name for name, _ in reader.hosts.most_common()]
        if len({site_of(name) for name in names}) > 1:
            problem = f"These files have nothing for {quoted(host)}. They" if host else "These files"
            message = f"{problem} cover several hosts: {listed(names, 5)}. A robots.txt file is for one. Say which."
            raise Question(message, "host", names[:_MAX_CHOICES])
        reader = reader_for(names[0])
        reader.read(files)
    return reader.finish()


class _Reader:
    def __init__(
        self,
        host: str,
        column: str,
        watch: Watch | None,
        progress: Callable[[int, int], None] | None,
        budget: Budget | None,
        max_bytes: int | None,
    ) -> None:
        self.hosts = Counter[str]()
        self._wanted_site = site_of(host)
        self._column, self._progress, self._budget, self._max_bytes = column, progress, budget, max_bytes
        self._tally = Tally(watch)
        self._totals = self._tally.totals
        self._host_names = Memo(host_name)
        self._unpacked_bytes = 0
        self._report: Callable[[], None] = lambda: None
        self._refusals: list[Refusal] = []
        self._names_by_start: dict[int, str] = {}

    @property
    def site(self) -> str:
        """The site that was asked for or else, while the files name only one, that one."""
        sites = {site_of(name) for name in self.hosts}
        return self._wanted_site or (sites.pop() if len(sites) == 1 else "")

    def read(self, files: Sequence[tuple[str, IO[bytes]]]) -> None:
        sizes = [stream.seek(0, SEEK_END) for _, stream in files]
        for at, (name, stream) in enumerate(files):
            self._follow(stream, sum(sizes[:at]), sum(sizes))
            stream.seek(0)
            is_zip = stream.read(len(ZIP_START)) == ZIP_START
            stream.seek(0)
            (self._read_zip if is_zip else self._read_file)(name, stream)

    def finish(self) -> Traffic:
        totals = self._totals
        if not totals.lines:
            why = " ".join(totals.unread_causes) or _WHAT_WE_READ
            raise next(iter(self._refusals), Refusal(f"No line of these files could be read. {why}"))
        logged = sum(file.lines for file in totals.files if not file.is_table)
        if logged and totals.without_agents == logged:
            raise Refusal(
                "This log has no user agents, so it cannot tell crawlers from visitors. Ask your host for the "
                "“combined” log format, or turn on the User-Agent field where the log is set up."
            )
        site = self.site
        totals.host = next((name for name, _ in self.hosts.most_common() if site_of(name) == site), "")
        totals.other_hosts = {name: count for name, count in self.hosts.most_common() if site_of(name) != site}
        return self._tally.finish()

    def _follow(self, stream: IO[bytes], done: int, total: int) -> None:
        if progress := self._progress:
            self._report = lambda: progress(done + stream.tell(), total)

    def _on_read(self, size: int) -> None:
        self._unpacked_bytes += size
        if self._max_bytes is not None and self._unpacked_bytes > self._max_bytes:
            raise TooLarge(f"These files unpack to over {self._max_bytes // 2**20:,} MiB.")
        if self._budget:
            self._budget.check()
        self._report()

    def _read_zip(self, name: str, stream: IO[bytes]) -> None:
        from zipfile import BadZipFile, ZipFile

        try:
            with ZipFile(stream) as archive:
                members = archived_files(archive, MAX_FILES) or []
                starts = (next(text_chunks(Unpacked(archive.open(it), self._on_read)), "") for it in members)
                if len(members) == 1 or any(map(log_format, starts)):
                    for member in members:
                        self._read_file(member.filename, archive.open(member))
                    return
        except (BadZipFile, RuntimeError, EOFError, ValueError, OSError, zlib.error):
            raise Refusal(f"{quoted(name)} is damaged, cut short or locked with a password.") from None
        stream.seek(0)
        self._read_file(name, stream)

    def _read_file(self, name: str, stream: IO[bytes]) -> None:
        file = FileTotals(name[:200])
        self._totals.files.append(file)
        unpacked = Unpacked(stream, self._on_read)
        chunks = text_chunks(unpacked)
        # A log that was rotated in place can start with any number of NULs.
        start = next((chunk for chunk in chunks if chunk.strip("\0 \n")), "") + next(chunks, "")
        if start[257:262] == "ustar":
            raise Refusal(f"{quoted(name)} is a tar archive. Unpack it, and give the logs themselves or a zip of them.")
        if found := log_format(start):
            file.format = found.name
            self._read_log(file, found.read(chain([start], chunks)))
            self._refuse_copy(file, start[:_TELLING_LENGTH])
        elif start:
            self._read_other(file, stream, chain([start], chunks))
        file.is_cut_short = unpacked.is_cut_short
        if file.is_cut_short and not file.lines:
            self._refusals.insert(0, Refusal(f"{quoted(name)} is damaged or cut short."))

    def _refuse_copy(self, file: FileTotals, start: str | bytes) -> None:
        """A log is often saved both plain and gzipped, or again after it has grown."""
        if file.lines and (first := self._names_by_start.get(hash(start))) is not None:
            raise Refusal(
                f"{quoted(first)} and {quoted(file.name)} start with the same lines, which would be counted twice. "
                "Give only one of them: the newer, if they differ."
            )
        self._names_by_start[hash(start)] = file.name

    def _read_log(self, file: FileTotals, parts: Iterator[Part]) -> None:
        has_agents, without_agents = False, 0
        for part in parts:
            if isinstance(part, Unread):
                self._note_unread(file, part)
            elif isinstance(part, NoRequest):
                file.not_requests += 1
            else:
                file.lines += len(part)
                has_agents = has_agents or bool({*part.agents} - {None, "", "-"})
                without_agents += 0 if all(part.agents) else part.agents.count(None)
                self._tally.add(self._on_site(part) if any(part.hosts) else part)
        self._totals.without_agents += without_agents if has_agents else file.lines

    def _on_site(self, batch: Batch) -> Batch:
        names = list(map(self._host_names.__getitem__, batch.hosts))
        wanted = {name for name, count in Counter(names).items() if self._count_host(name, count)}
        return batch if wanted.issuperset(names) else batch.only([name in wanted for name in names])

    def _count_host(self, name: str, lines: int) -> bool:
        """Tell whether lines for this host belong in the totals."""
        if not name:
            return True
        is_wanted = site_of(name) == (self._wanted_site or site_of(next(iter(self.hosts), name)))
        if is_wanted or name in self.hosts or len(self.hosts) < _MAX_HOSTS:
            self.hosts[name] += lines
        return is_wanted

    def _read_other(self, file: FileTotals, stream: IO[bytes], chunks: Iterator[str]) -> None:
        lines = (Unread(number, line) for number, line in enumerate(lines_of(chunks), 1) if line.strip())
        samples, others = list(islice(lines, 2)), sum(1 for _ in lines)
        stream.seek(0)
        try:
            self._read_table(file, stream.read(MAX_LIST_BYTES + 1))
        except _NotTraffic as refusal:
            self._refusals.append(refusal)
            for sample in samples:
                self._note_unread(file, sample)
            file.unread += others

    def _read_table(self, file: FileTotals, data: bytes) -> None:
        from tester.lists.columns import choose
        from tester.lists.tables import columns_of, unwrapped
        from tester.lists.visits import visits_by_row, visits_column

        neither = f"{quoted(file.name)} is neither an access log nor a table of URLs with clicks or visits."
        try:
            with columns_of(unwrapped(data)) as columns:
                counted = {column: visits for column in columns if (visits := visits_column(column))}
                if not counted:
                    raise Refusal(f"{_WHAT_WE_READ} A plain list of URLs goes to the bulk test.")
                column = choose(list(counted), self._column)
                for row, cells, count in visits_by_row(column, counted[column]):
                    url = cells[column.at].strip() if column.at < len(cells) else ""
                    if not _SUMMARY_ROW.fullmatch(url) and not self._add_row(file, url, count):
                        self._note_unread(
                            file, Unread(row, ",".join(cells), rounding_in(cells) if count is None else "")
                        )
        except Question:
            raise
        except Refusal as refusal:
            if file.lines:
                raise
            raise _NotTraffic(f"{neither} {refusal}") from None
        file.is_table, file.format = bool(file.lines), f"table of {quoted(counted[column].name)}"
        self._refuse_copy(file, data)

    def _add_row(self, file: FileTotals, url: str, visits: int | None) -> bool:
        try:
            target = normalise(url)
        except BadUrl:
            return False
        if visits is None or "\ufffd" in url:
            return False
        file.lines += 1
        if self._count_host(self._host_names[target.origin.partition("://")[2]], 1):
            self._tally.add_exported_visits(target.path, visits)
        return True

    def _note_unread(self, file: FileTotals, unread: Unread) -> None:
        file.unread += 1
        if unread.cause and unread.cause not in self._totals.unread_causes:
            self._totals.unread_causes.append(unread.cause)
        if len(self._totals.unread_samples) < _MAX_SAMPLES:
            self._totals.unread_samples.append(UnreadLine(file.name, unread.line, _shape(unread.text)))


def _shape(line: str) -> str:
    """Any word or number of a line that was not understood could be private, so only its punctuation is kept."""
    spaced = " ".join(line[:600].split())
    return _WORD.sub(lambda word: "0" if word[0].isdigit() else "x", spaced)[:160]
