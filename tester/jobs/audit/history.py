"""What became of each problem since an earlier run, and whether the site is the worse for it."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from tester.engine.assets import other_pictures
from tester.engine.budget import Budget
from tester.engine.findings import NOTE, Finding
from tester.engine.phrases import counted, listed
from tester.engine.urls import normalise
from tester.jobs.audit.blocks import Files, blocks_under, is_block, opened_urls, own_blocks
from tester.jobs.audit.evidence import KnownSite
from tester.jobs.audit.examination import Examination
from tester.jobs.audit.file_changes import FileChange, file_changes
from tester.jobs.audit.hidden_pages import HIDDEN, HIDDEN_OPEN
from tester.jobs.audit.home_problems import HOME
from tester.jobs.audit.hosts import engines_shut_out, rules_of
from tester.jobs.audit.memory import last_read_files, rests_on_sitemaps, was_hidden
from tester.jobs.audit.pictures import (
    LISTED_PICTURES_BLOCKED,
    PICTURES_BLOCKED,
    by_folder,
    folder_fingerprint,
)
from tester.jobs.files import parsed

# The file check finds these from a line alone, and the audit finds the same line from the URLs that it blocks.
_BLOCKING_LINES = ("blocks-assets", "blocks-images")
# The lines of these name the crawlers that one fault affects. In other findings each line is a fault of its own.
_ONE_FAULT = ("star-rules-lost",)
_NO_LONGER_NAMED = "The site no longer names these URLs, but robots.txt still blocks them."


class Trend(StrEnum):
    """In the order in which sites are listed."""

    WORSE = "worse"
    BETTER = "better"
    CHANGED = "changed"
    SAME = "same"


class Since(Struct, frozen=True, kw_only=True):
    was_audited: bool = True
    new: list[Finding] = []
    """With those that grew graver, or that block URLs which were open."""
    first_seen: list[Finding] = []
    """Today's problems that no earlier run could have seen."""
    fixed: list[Finding] = []
    partly_fixed: list[Finding] = []
    still_blocked: list[Finding] = []
    """Earlier problems whose URLs the site no longer names, while robots.txt still blocks them."""
    not_rechecked: list[Finding] = []
    """Earlier problems that this run could not have seen."""
    dormant: list[Finding] = []
    """Blocks of the home page that went out of view before the earlier run. They are kept, and not told again."""
    files: list[FileChange] = []

    @property
    def has_changed(self) -> bool:
        problems_differ = self.new or self.first_seen or self.fixed or self.partly_fixed or self.still_blocked
        return bool(problems_differ) or not self.was_audited or any(file.matters for file in self.files)

    @property
    def is_worse(self) -> bool:
        return any(it.is_problem for it in self.new) or any(it.pages_closed or it.may_close_pages for it in self.files)

    @property
    def trend(self) -> Trend:
        if self.is_worse:
            return Trend.WORSE
        if any(it.is_problem for it in (*self.fixed, *self.partly_fixed)) or any(it.pages_opened for it in self.files):
            return Trend.BETTER
        return Trend.CHANGED if self.has_changed else Trend.SAME

    @property
    def unsettled(self) -> list[Finding]:
        """Return the earlier problems that may come back into view. A holding page hides those of the home page."""
        return [*self.not_rechecked, *self.dormant, *(it for it in self.still_blocked if HOME in it.rests_on)]

    @property
    def turns(self) -> list[tuple[str, Finding]]:
        """Return each problem that came or went, with the words for what became of it."""
        groups = {
            "new": self.new,
            "first seen": self.first_seen,
            "fixed": self.fixed,
            "partly fixed": self.partly_fixed,
            "still blocked": self.still_blocked,
            "not checked": self.not_rechecked,
        }
        return [(word, problem) for word, problems in groups.items() for problem in problems]

    @property
    def summary(self) -> str:
        if not self.was_audited:
            return "not in the earlier run"
        counts = {"new": self.new, "fixed": self.fixed, "partly fixed": self.partly_fixed}
        parts = [
            counted(count, f"{word} {noun}")
            for noun, is_problem in (("problem", True), ("note", False))
            for word, findings in counts.items()
            if (count := sum(it.is_problem is is_problem for it in findings))
        ]
        if self.first_seen:
            parts.append(f"{counted(len(self.first_seen), 'problem')} that we could not see before")
        if self.still_blocked:
            parts.append(f"{counted(len(self.still_blocked), 'block')} on URLs that the site no longer names")
        if closed := sum(file.pages_closed for file in self.files):
            parts.append(f"a changed robots.txt that closes {counted(closed, 'URL')} of the site")
        elif any(file.matters and file.is_rewritten for file in self.files):
            parts.append("a changed robots.txt")
        elif not parts and any(file.matters for file in self.files):
            parts.append("a robots.txt that answers differently")
        return listed(parts, len(parts)) or "no change"


def compare_runs(exam: Examination, earlier: KnownSite, budget: Budget) -> Since:
    real_urls = [url for it in (*earlier.problems, *exam.problems) if is_block(it) for url in it.urls]
    return replace(compare_problems(exam, earlier, budget), files=file_changes(exam, earlier, real_urls, budget))


def compare_problems(exam: Examination, earlier: KnownSite, budget: Budget) -> Since:
    runs, since = _Runs(exam, earlier, budget), Since()
    for problem in (it for it in exam.problems if it.code != HIDDEN):
        (runs.place_block if is_block(problem) else runs.place_fault)(problem, since)
    for problem in runs.problems:
        (runs.follow_block if is_block(problem) else runs.follow_fault)(problem, since)
    fixed = _one_for_each_line(since.fixed, since.partly_fixed)
    return replace(since, fixed=fixed, partly_fixed=_one_for_each_line(since.partly_fixed, []))


class _Runs:
    """The `place` methods file one of today's problems in a Since, and the `follow` methods an earlier one."""

    def __init__(self, exam: Examination, earlier: KnownSite, budget: Budget) -> None:
        self._exam, self._earlier, self._budget = exam, earlier, budget
        self.problems = list(_without_hidden([*earlier.problems, *earlier.memory.problems], exam))
        self._old_files = {origin: file.content for origin, file in last_read_files(earlier).items()}
        self._files = {host.origin: rules for host in exam.site.hosts if (rules := rules_of(host)) is not None}
        self._sound_files = {origin: self._files[origin] for origin in exam.sound_origins}
        self._old_faults, self._faults = _gravest(self.problems), _gravest(exam.problems)
        self._old_urls, self._urls = _gravest_by_url(self.problems), _gravest_by_url(exam.problems)
        self._reported = {url for it in exam.problems if is_block(it) and it.is_problem for url in it.urls}

    @cached_property
    def _old_lines(self) -> dict[tuple[str | None, int | None], int]:
        """Return the order of the gravest problem that each earlier blocking line had."""
        mildest_first = sorted(filter(is_block, self.problems), key=lambda problem: -problem.severity.order)
        return {(it.site, line): it.severity.order for it in mildest_first for line in it.lines}

    def place_fault(self, problem: Finding, since: Since) -> None:
        if problem.code == PICTURES_BLOCKED and not self._old_urls.keys().isdisjoint(problem.urls):
            return  # It is what is left of the earlier problem.
        if not (self._had_fault(problem) or _is_told_by_its_urls(problem, self._files, self.problems, self._old_files)):
            (since.first_seen if was_hidden(problem, self._earlier) else since.new).append(problem)

    def place_block(self, problem: Finding, since: Since) -> None:
        order, before = problem.severity.order, blocks_under(problem, self._old_files, self._budget)
        # A note tells of URLs that are blocked on purpose, so it is no news if the earlier file blocked them too.
        is_old_note = not problem.is_problem and {block.url for block in before or ()}.issuperset(problem.urls)
        if is_old_note and not was_hidden(problem, self._earlier):
            return
        is_rewritten = self._old_files.get(problem.site or "") != self._files.get(problem.site or "")
        may_block_more = is_rewritten and not is_old_note
        if before is not None and may_block_more and own_blocks(problem, self._files, self._budget) - before.keys():
            since.new.append(problem)
            return
        # More URLs under a line that was already a problem are no news.
        orders = [self._old_urls.get(url) for url in problem.urls]
        orders += [self._old_lines.get((problem.site, line)) for line in set((before or {}).values())]
        is_known = any(it is not None and it <= order for it in orders)
        if not (is_known or self._had_fault(problem)):
            (since.first_seen if was_hidden(problem, self._earlier) else since.new).append(problem)

    def follow_block(self, problem: Finding, since: Since) -> None:
        opened = opened_urls(problem, self._old_files, self._sound_files, self._reported, self._budget)
        if opened and (len(opened) == len(problem.urls) or self._leaves_only_notes(problem, opened)):
            if rest := self._pictures_left(problem, opened):
                message = f"{problem.message} What the home page needs is open now. {rest.title}."
                since.partly_fixed.append(replace(problem, message=message))
            else:
                since.fixed.append(replace(problem, urls=opened))
        elif opened:
            left = len(problem.urls) - len(opened)
            count = f"Of these {len(problem.urls):,} URLs, {counted(left, 'is', 'are')} still blocked."
            since.partly_fixed.append(replace(problem, message=f"{problem.message} {count}"))
        elif self._is_told_today(problem):
            return
        elif opened is None or not self._could_see(problem):
            since.not_rechecked.append(problem)
        elif problem not in self._earlier.memory.problems:
            since.still_blocked.append(replace(problem, message=f"{problem.message} {_NO_LONGER_NAMED}"))
        elif HOME in problem.rests_on:
            since.dormant.append(problem)

    def _pictures_left(self, problem: Finding, opened: list[str]) -> Finding | None:
        """The home page's pictures stand for their folder. A share image or a listed picture stands for itself."""
        paths = (normalise(url).path for url in opened)
        folders = set(map(folder_fingerprint, by_folder(filter(other_pictures, paths))))
        today = (it for it in self._exam.problems if it.site == problem.site and folders.intersection(it.fingerprints))
        return None if problem.code in ("share-image-blocked", LISTED_PICTURES_BLOCKED) else next(today, None)

    def _leaves_only_notes(self, problem: Finding, opened: list[str]) -> bool:
        """Tell whether what stays blocked was never at fault, such as a link to the basket under the same line."""
        left = set(problem.urls) - set(opened)
        return (
            problem.is_problem and all(self._urls.get(url) == NOTE.order for url in left) and self._could_see(problem)
        )

    def _is_told_today(self, problem: Finding) -> bool:
        orders = [*map(self._urls.get, problem.urls), *map(self._faults.get, problem.fingerprints)]
        is_shut = any(it.shuts_out and it.site == problem.site for it in self._exam.problems)
        return is_shut or any(order is not None and order <= problem.severity.order for order in orders)

    def follow_fault(self, problem: Finding, since: Since) -> None:
        left = [self._faults[key] for key in problem.fingerprints if key in self._faults]
        is_whole = len(left) == len(problem.fingerprints)
        if problem.shuts_out and problem.site in self._sound_files:
            if set(engines_shut_out(self._exam.hosts[problem.site])).isdisjoint(problem.shuts_out):
                since.fixed.append(problem)
                return
            if not left:
                return
        is_told = _is_told_by_its_urls(problem, self._old_files, self._exam.problems, self._files)
        if is_whole or is_told or self._has_spread(problem) or self._is_exchanged(problem, since.new):
            return
        if self._could_see(problem):
            (since.partly_fixed if left else since.fixed).append(problem)
        elif not left:
            since.not_rechecked.append(problem)

    def _had_fault(self, problem: Finding) -> bool:
        """Tell whether each of its faults was there, and no milder."""
        order = problem.severity.order
        had = [self._old_faults.get(key, order + 1) <= order for key in problem.fingerprints]
        return any(had) if problem.code in _ONE_FAULT else all(had)

    def _has_spread(self, problem: Finding) -> bool:
        """Tell whether one fault is still there and affects a further crawler, which is no partial fix."""
        today = (it for it in self._exam.problems if it.code == problem.code and it.code in _ONE_FAULT)
        old = set(problem.fingerprints)
        return any(not (old.isdisjoint(it.fingerprints) or old.issuperset(it.fingerprints)) for it in today)

    def _is_exchanged(self, problem: Finding, new: list[Finding]) -> bool:
        """Tell whether a fault of its kind took its place."""
        subjects = set(problem.urls or problem.rests_on)
        return any(it.code == problem.code and not subjects.isdisjoint(it.urls or it.rests_on) for it in new)

    def _could_see(self, problem: Finding) -> bool:
        # A sitemap that has vanished shows nothing about what it listed.
        is_about_entries = rests_on_sitemaps(problem) and problem.code != "sitemap-unreadable"
        if is_about_entries and not self._exam.listed.count:
            return False
        return self._exam.could_see(problem, {file.origin for file in self._earlier.files})


def _without_hidden(problems: Iterable[Finding], exam: Examination) -> Iterator[Finding]:
    """A block that its owner turns out to mean was never a fault, and nor was an opening, so neither gets fixed."""
    hidden = {host.origin + path for host in exam.own for path in exam.site.hidden}
    for problem in problems:
        may_be_meant = problem.code in ("sitemap-url-blocked", "link-blocked", LISTED_PICTURES_BLOCKED)
        if may_be_meant and not hidden.isdisjoint(problem.urls):
            if urls := [url for url in problem.urls if url not in hidden]:
                meant = counted(len(problem.urls) - len(urls), "of them is", "of them are")
                message = f"{problem.message} {meant} hidden on purpose, and not counted here."
                yield replace(problem, urls=urls, message=message)
        elif problem.code == HIDDEN_OPEN:
            pairs = zip(problem.urls, problem.fingerprints, strict=False)
            if kept := {url: key for url, key in pairs if url in hidden}:
                yield replace(problem, urls=list(kept), fingerprints=list(kept.values()))
        elif problem.code != HIDDEN:
            yield problem


def _gravest(problems: Iterable[Finding]) -> dict[str, int]:
    """Return, for each fingerprint, the order of its gravest severity. A lower order is graver."""
    mildest_first = sorted(problems, key=lambda problem: -problem.severity.order)
    return {key: problem.severity.order for problem in mildest_first for key in problem.fingerprints}


def _gravest_by_url(problems: Iterable[Finding]) -> dict[str, int]:
    return _gravest(replace(it, fingerprints=it.urls) for it in problems if is_block(it) or it.shuts_out)


def _is_told_by_its_urls(problem: Finding, files: Files, others: list[Finding], other_files: Files) -> bool:
    """Tell whether the other run has the same blocking line, in a problem about the real URLs that it blocks."""
    if problem.code not in _BLOCKING_LINES or not (texts := _line_texts(problem, files)):
        return False
    blocks = (it for it in others if is_block(it) and it.is_problem and it.site == problem.site)
    return texts <= {text for block in blocks for text in _line_texts(block, other_files)}


def _line_texts(problem: Finding, files: Files) -> set[bytes]:
    lines = parsed(files.get(problem.site or "", b"")).all_lines
    return {lines[line - 1].strip() for line in problem.lines if 0 < line <= len(lines)}


def _one_for_each_line(problems: list[Finding], told_elsewhere: list[Finding]) -> list[Finding]:
    """Count the fix of a blocking line once. A shut site tells it best, and then real URLs."""
    told = {(it.site, line) for it in told_elsewhere if is_block(it) for line in it.lines}
    repeats = set()
    for problem in sorted(problems, key=lambda it: (not it.shuts_out, not is_block(it))):
        if problem.code == LISTED_PICTURES_BLOCKED:
            continue  # They are a problem of their own, whatever else their line blocks.
        if is_block(problem) or problem.shuts_out or problem.code in _BLOCKING_LINES:
            lines = {(problem.site, line) for line in problem.lines}
            if lines and lines <= told:
                repeats.add(id(problem))
            told |= lines
    return [problem for problem in problems if id(problem) not in repeats]
