"""What an audit did and did not check, and the hosts side by side."""

from collections.abc import Iterator
from enum import StrEnum

from msgspec import Struct

from tester.engine.file_kinds import why_not_robots_txt
from tester.engine.findings import NOTE
from tester.engine.notices import has_doubt
from tester.engine.phrases import counted, listed, shortened
from tester.engine.tone import Tone
from tester.engine.urls import ROBOTS_PATH
from tester.jobs.audit.evidence import HomePage, HostFile, Role, Served, Sitemaps
from tester.jobs.audit.examination import Examination
from tester.jobs.audit.hosts import how_served, is_silent, last_origin, rules_of
from tester.jobs.audit.sitemap_problems import has_none
from tester.jobs.pages import resource_notices
from tester.lists.sitemaps import MAX_PICTURES


class Extent(StrEnum):
    ALL = "all"
    PART = "part"
    NONE = "none"
    NOTHING_THERE = "nothing-there"


class Check(Struct, frozen=True):
    topic: str
    title: str
    extent: Extent
    message: str

    @property
    def has_gap(self) -> bool:
        return self.extent in (Extent.PART, Extent.NONE)


class HostRow(Struct, frozen=True, kw_only=True):
    origin: str
    role: Role
    is_main: bool
    served: Served
    answer: str
    """What came back for /robots.txt, in words."""
    rules: str
    """How its rules compare with those of the main host."""
    tone: Tone


PARTS = {
    "robots-txt": "the robots.txt files",
    "home-page": "the home page",
    "sitemaps": "the sitemaps",
    "sitemap-urls": "the sitemaps’ URLs",
}
"""Each topic, as a sentence names it."""

OUT_OF_SCOPE = (
    "We request no page but the home page, so we cannot see a noindex or a blocked resource on any other. Nor can we "
    "see whether a firewall treats real crawlers differently from us."
)


def checks_of(exam: Examination) -> Iterator[Check]:
    yield _files_check(exam)
    if exam.site.home:
        yield _home_check(exam.site.home, exam.is_home_stripped)
    if sitemaps := exam.site.sitemaps:
        yield _sitemaps_check(sitemaps, how_served(exam.main.source))
        if exam.listed.count or exam.listed.invalid:
            yield _urls_check(exam)


def _extent(done: int, has_gap: bool) -> Extent:
    if not has_gap:
        return Extent.ALL
    return Extent.PART if done else Extent.NONE


def _files_check(exam: Examination) -> Check:
    present = [host for host in exam.own if not exam.is_absent(host)]
    read = [host.origin for host in present if rules_of(host) is not None]
    gaps = []
    if unread := [host.origin for host in present if host.origin not in read]:
        gaps.append(f"We could not learn the rules of {listed(unread)}.")
    if unfinished := [origin for origin, found in exam.differences.items() if not found.changes.complete]:
        gaps.append(f"The file of {listed(unfinished)} is too complex to compare in full.")
    done = [f"Checked at {listed(read, 5)}."] if read else []
    return Check("robots-txt", "robots.txt", _extent(len(read), bool(gaps)), " ".join(done + gaps))


def _home_check(home: HomePage, is_stripped: bool) -> Check:
    topic, title = "home-page", "Home page"
    if home.problem:
        return Check(topic, title, Extent.NONE, f"{home.url} was not read: {home.problem}.")
    if home.holding_because:
        return Check(topic, title, Extent.NONE, f"{home.url} is a holding page, so we did not see the real one.")
    if is_stripped:
        message = (
            f"{home.url} has lost most of what it showed in the earlier run, so it may be a holding page. If it is "
            "your new home page, start a new audit."
        )
        return Check(topic, title, Extent.PART, message)
    if home.resources is None:
        return Check(topic, title, Extent.NOTHING_THERE, f"{home.url} is not a web page, so it names no resources.")
    notices = list(resource_notices(home.resources))
    sentences = [f"We read {home.url}."]
    if checked := home.resources.checked:
        sentences.append(f"We tested {checked:,} of its styles, scripts and images, without requesting any.")
    elif not (notices or home.resources.out_of_reach):
        sentences.append("It names no styles, scripts or images.")
    if home.links:
        sentences.append(f"We tested {len(home.links):,} of its links, and followed none.")
    sentences += (notice.message for notice in notices)
    if not home.is_whole:
        sentences.append("The page is too large to read to its end.")
    if refresh := home.signals and home.signals.refresh:
        sentences.append(f"It sends visitors on to {shortened(refresh.url)}, which we did not request.")
    has_gap = not home.is_whole or bool(refresh) or has_doubt(notices)
    return Check(topic, title, _extent(1, has_gap), " ".join(sentences))


def _sitemaps_check(sitemaps: Sitemaps, served: Served) -> Check:
    topic, title, files = "sitemaps", "Sitemaps", sitemaps.files
    may_miss_some = sitemaps.is_guess and not served.is_sound
    why = "We could not see which sitemaps robots.txt names" if may_miss_some else "No sitemap is named in robots.txt"
    if has_none(sitemaps):
        extent = Extent.NONE if may_miss_some else Extent.NOTHING_THERE
        return Check(topic, title, extent, f"{why}, and there is none at {files[0].url}.")
    read = sum(file.is_read for file in files)
    sentences = [f"{why}, so we tried {files[0].url}."] if sitemaps.is_guess else []
    if read == len(files):
        sentences.append(f"We read {counted(read, 'sitemap file')}.")
    else:
        sentences.append(f"We read {read:,} of {counted(len(files), 'sitemap file')} in full.")
        # The other causes are among the problems.
        held_back = (file for file in files if file.past_limit or file.url in sitemaps.declined or sitemaps.is_guess)
        sentences += list(dict.fromkeys(file.cause for file in held_back if file.cause))[:3]
    extent = _extent(read + len(sitemaps.urls), may_miss_some or read < len(files))
    return Check(topic, title, extent, " ".join(sentences))


def _urls_check(exam: Examination) -> Check:
    by_origin, invalid = exam.listed.by_origin, exam.listed.invalid
    tested = sum(len(by_origin[origin]) for origin in exam.judged_origins)
    gaps = []
    if left := sorted(exam.unjudged_origins):
        gaps.append(f"We could not test {counted(exam.listed.count - tested, 'URL')} on {listed(left)}.")
    if invalid:
        gaps.append(f"{counted(invalid, 'entry is not a full URL', 'entries are not full URLs')}.")
    message = f"We tested {counted(tested, 'URL')} for Googlebot and bingbot, without requesting any."
    return Check(
        "sitemap-urls", "Sitemap URLs", _extent(tested, bool(gaps)), " ".join([message, *_pictures_tested(exam), *gaps])
    )


def _pictures_tested(exam: Examination) -> Iterator[str]:
    pictures, main = exam.listed.pictures, exam.main.origin
    if main in pictures and rules_of(exam.main) is not None:
        yield f"We tested {counted(len(pictures[main]), 'listed picture')} for image search."
    if others := sorted(filter(None, pictures.keys() - {main})):
        yield f"Pictures on {listed(others)} were not tested."
    if exam.site.sitemaps and sum(map(len, exam.site.sitemaps.pictures.values())) >= MAX_PICTURES:
        yield f"One run takes the first {MAX_PICTURES:,} pictures."


def host_rows(exam: Examination) -> list[HostRow]:
    rows = []
    for host in exam.main_first:
        rules, tone = _compared(exam, host)
        served, is_main = how_served(host.source), host is exam.main
        rows.append(
            HostRow(
                origin=host.origin,
                role=host.role,
                is_main=is_main,
                served=served,
                answer=answer_of(host),
                rules=rules,
                tone=tone,
            )
        )
    return rows


def answer_of(host: HostFile) -> str:
    if not (host.source and (retrieval := host.source.retrieval)):
        return "It was left out, as one of the largest files." if host.is_left_out else "It is not a public address."
    served, last = how_served(host.source), retrieval.hops[-1].url
    if served is Served.FILE:
        outcome = f"a file of {counted(len(host.source.data.splitlines()), 'line')}"
    else:
        outcome = retrieval.cause or f"the answer {why_not_robots_txt(host.source.data)}"
    if last == host.origin + ROBOTS_PATH:
        return f"{outcome[0].upper()}{outcome[1:]}."
    return f"Redirects to {last.removesuffix(ROBOTS_PATH)}: {outcome}."


def _compared(exam: Examination, host: HostFile) -> tuple[str, Tone]:
    if exam.is_absent(host):
        return "Not in use", Tone.NEUTRAL
    if rules_of(host) is None:
        return "No answer" if is_silent(host) else "Not known", Tone.UNSURE
    if host is exam.main:
        return "Main address", Tone.NEUTRAL
    if rules_of(exam.main) is None:
        return "Not compared", Tone.UNSURE
    if not (difference := exam.differences.get(host.origin)):
        if (served := how_served(host.source)) is not Served.FILE:
            return "Same answer", Tone.GOOD if served.is_sound else Tone.NEUTRAL
        return "Same file" if last_origin(host) == last_origin(exam.main) else "Same rules", Tone.GOOD
    if not difference.examples:
        return ("Same rules", Tone.GOOD) if difference.changes.complete else ("Not compared", Tone.UNSURE)
    problem = next(it for it in exam.problems if it.code == "hosts-differ" and host.origin in it.rests_on[1:])
    return "Different rules", Tone.UNSURE if problem.severity is NOTE else Tone.BAD
