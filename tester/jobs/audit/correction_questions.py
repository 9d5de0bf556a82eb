"""What only the owner knows. A question changes nothing until it is answered."""

from collections.abc import Callable, Collection, Iterator
from functools import cache, partial
from itertools import islice

from msgspec.structs import replace

from tester.engine.compare.changes import find_changes
from tester.engine.compare.summary import summarise
from tester.engine.crawlers.crawler import ANY, Crawler, Purpose
from tester.engine.crawlers.names import KNOWN, MAJOR_SEARCH, name_crawlers
from tester.engine.editing.blocking_rules import allow_exactly, remove_rules
from tester.engine.editing.proposal import Proposal
from tester.engine.editing.resources import blocked_by_rule
from tester.engine.matching.patterns import Rule
from tester.engine.matching.verdict import Judge
from tester.engine.matching.witnesses import blocks_in_general
from tester.engine.phrases import counted, quoted
from tester.jobs.audit.corrections import Correction, Corrector, name_paths
from tester.jobs.audit.owner_question import (
    HIDE,
    REMOVAL,
    SHOW,
    Asked,
    Choice,
    OwnerQuestion,
    follows_star,
    let_in,
    with_choices,
)
from tester.jobs.audit.picture_questions import about_files
from tester.jobs.audit.problems import fingerprint
from tester.jobs.files import findings_of

MAX_QUESTIONS = 10
_MOST_EXCEPTIONS = 5
_OTHER_GOOGLE_CRAWLERS = [KNOWN[name] for name in ("googlebot-news", "storebot-google", "adsbot-google")]


def questions_for(corrector: Corrector) -> Iterator[OwnerQuestion]:
    return (_explained(corrector, asked) for asked in _first_asked(corrector))


def bare_questions(corrector: Corrector) -> list[OwnerQuestion]:
    """Return the questions without the effects of repairs, which take a comparison each and which no answer needs."""
    return [asked.question for asked in _first_asked(corrector)]


def _first_asked(corrector: Corrector) -> Iterator[Asked]:
    return islice(_ask(corrector), MAX_QUESTIONS)


def _explained(corrector: Corrector, asked: Asked) -> OwnerQuestion:
    if asked.repair is None:
        return asked.question
    old, new, budget = corrector.robots, corrector.robots.with_data(asked.repair.data), corrector.budget
    summary = summarise(old, new, find_changes(old, new, budget=budget), budget)
    return replace(asked.question, hint=f"With the fix: {summary}")


def apply_answers(corrector: Corrector, answers: Collection[str]) -> None:
    """Make the edits whose keys are given. The questions are put anew after each, since an edit moves lines."""
    left = set(answers)
    for question in bare_questions(corrector):
        if any(choice.key in left for choices in question.for_each.values() for choice in choices):
            left -= {choice.key for choice in question.choices}
            paths = question.pages_chosen(SHOW, answers)
            way = partial(allow_exactly, corrector.robots, MAJOR_SEARCH, paths, corrector.budget)
            if paths and (opening := corrector.attempt(way)):
                corrector.take(opening, Correction(opening.title, "You chose this."))
    while left:
        edits = (edit for asked in _first_asked(corrector) for edit in asked.edits.items())
        key, proposal = next((edit for edit in edits if edit[0] in left), ("", None))
        if proposal is None:
            return
        left.remove(key)
        corrector.take(proposal, Correction(proposal.title, "You chose this."))


def _ask(corrector: Corrector) -> Iterator[Asked]:
    """Yield the questions, the gravest first. One with no answer to offer is left out."""
    blocked = corrector.blocked_by_own_rules(corrector.suspect_pages)
    blocked.sort(key=lambda it: ("/" not in it[1], -len(it[1])))
    for ask in (
        _about_site(corrector),
        _about_crawlers(corrector),
        (_about_pages(corrector, rule, paths) for rule, paths in blocked),
        about_files(corrector),
        _about_repairs(corrector),
    ):
        yield from (asked for asked in ask if asked.question.choices)


def _about_pages(corrector: Corrector, rule: Rule, paths: list[str]) -> Asked:
    arguments = corrector.robots, MAJOR_SEARCH, paths, corrector.budget
    remove, text = partial(remove_rules, *arguments), quoted(rule.text)
    open_only = cache(partial(allow_exactly, *arguments))
    they, them, are = ("they", "them", "are") if paths[1:] else ("it", "it", "is")
    if paths == ["/"]:
        asked = f"{text} blocks the home page. Should it be found in search?"
        question = OwnerQuestion(asked, "No. Leave it blocked", [], paths=paths)
    else:
        asked = f"{name_paths(paths)} {are} in your sitemap, and blocked by {text}. Should {they} be found in search?"
        hide = Choice(
            HIDE + fingerprint(rule.pattern), f"No, {they} {are} hidden on purpose. Keep that for “Run again”"
        )
        hint = (
            f"Search engines cannot read {them} unless you choose to open {them} here. "
            "Google may still list a blocked page’s address, with no description. Only a password keeps a page private."
        )
        unchanged = f"Not decided. Leave {them} blocked for now"
        question = OwnerQuestion(asked, unchanged, [] if "/" in paths else [hide], paths=paths, hint=hint)
        if 1 < len(paths) <= _MOST_EXCEPTIONS and corrector.attempt(open_only):
            question = replace(question, for_each={path: _choices_for(path) for path in paths if path != "/"})
    ways: dict[str, Callable[[], Proposal]] = {}
    if len(paths) <= _MOST_EXCEPTIONS:
        pages = f"these {counted(len(paths), 'page')}" if paths[1:] else "this page"
        ways[f"Open only {pages}{_variants_left(rule, paths)}"] = open_only
    ways[REMOVAL] = remove
    return with_choices(corrector, rule.pattern, question, ways)


def _choices_for(path: str) -> list[Choice]:
    key = fingerprint("page", path)
    return [Choice(SHOW + key, "Open it"), Choice(HIDE + key, "It is hidden on purpose")]


def _variants_left(rule: Rule, paths: list[str]) -> str:
    by_query = {"variant=123" if "/product" in path else "page=2": path for path in reversed(paths)}
    variants = (f"{path}{'&' if '?' in path else '?'}{query}" for query, path in by_query.items())
    blocked = list(filter(rule.matches, variants))
    return f". Longer addresses, such as {name_paths(blocked)}, stay blocked" if blocked else ""


def _shut_pages(corrector: Corrector, crawler: Crawler) -> list[str]:
    """Return the pages that a rule for the whole site keeps from the crawler."""
    if not blocks_in_general(corrector.robots.read_by(crawler).rules_for(crawler)):
        return []
    blocked = blocked_by_rule(corrector.robots, [crawler], corrector.needs.pages, corrector.budget)
    return [path for (rule, _), paths in blocked.items() if rule.is_catch_all for path in paths]


def _about_site(corrector: Corrector) -> Iterator[Asked]:
    engines = [crawler for crawler in MAJOR_SEARCH if follows_star(corrector, crawler)]
    if engines and (paths := _shut_pages(corrector, engines[0])):
        asked = (
            f"One rule keeps {name_crawlers([it.token for it in engines])} off the site. Should it be found in search?"
        )
        question = OwnerQuestion(asked, "No. Leave it closed", [], "blocks-whole-site", corrector.needs.paths)
        way = partial(remove_rules, corrector.robots, engines, paths, corrector.budget, catch_all=True)
        yield with_choices(corrector, ANY, question, {"Yes. {title}": way})


def _about_crawlers(corrector: Corrector) -> Iterator[Asked]:
    """Ask about each crawler that a problem names, and that is shut out by a group of its own."""
    problems = [it for it in corrector.exam.problems if it.is_problem and it.site in corrector.needs.origins]
    shut_at = {line for it in problems if it.code == "crawler-shut-out" for line in it.lines}
    lines = {it: Judge(corrector.start, it).decide("/").line for it in _OTHER_GOOGLE_CRAWLERS}
    previewers = {it: paths for it, paths in corrector.needs.resources.items() if it.purpose is Purpose.PREVIEWS}
    for crawler in (*MAJOR_SEARCH, *(it for it, line in lines.items() if line in shut_at), *previewers):
        if not follows_star(corrector, crawler) and _shut_pages(corrector, crawler):
            is_major = crawler in MAJOR_SEARCH
            code, paths = ("blocks-whole-site", corrector.needs.paths) if is_major else ("crawler-shut-out", [])
            asked = f"The file keeps {crawler.token} off the site. Is that meant?"
            if crawler in previewers:
                code, paths = "", previewers[crawler]
                asked = f"The file keeps {crawler.token}, which makes link previews, off the site. Is that meant?"
            question = OwnerQuestion(asked, "Yes. Leave it so", [], code, paths)
            way = partial(let_in, corrector, crawler)
            yield with_choices(corrector, crawler.token, question, {f"No. Let {crawler.token} in": way})


def _about_repairs(corrector: Corrector) -> Iterator[Asked]:
    robots = corrector.robots
    findings = {it.key: it for it in findings_of(robots.data, corrector.host.origin, corrector.budget)}
    for offer in corrector.repairs():
        finding, line = findings[offer.finding_key], robots.all_lines[offer.lines[0] - 1].strip()
        asked = f"{finding.title}: {quoted(line)}. A fix changes what crawlers may fetch. Do you want it?"
        question = OwnerQuestion(asked, "No. Leave it as it is", [], finding.code)
        ways: dict[str, Callable[[], Proposal]] = {"Yes. {title}": partial(corrector.repair, offer)}
        put = with_choices(corrector, (line, offer.title), question, ways)
        yield replace(put, repair=next(iter(put.edits.values()), None))
