"""What only the owner knows. A question changes nothing until it is answered."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from tester.engine.assets import PHOTO_TYPES, other_pictures, picture_folder
from tester.engine.compare.changes import find_changes
from tester.engine.compare.summary import summarise
from tester.engine.crawlers.crawler import ANY, Crawler, Purpose
from tester.engine.crawlers.names import IMAGE_SEARCH, KNOWN, MAJOR_SEARCH, name_crawlers
from tester.engine.editing.blocking_rules import allow_exactly, remove_rules
from tester.engine.editing.proposal import Proposal
from tester.engine.editing.resources import blocked_by_rule, free_pictures, free_resources, other_engines
from tester.engine.editing.rule_plans import Extent
from tester.engine.editing.verdict_change import VerdictChange, Whom
from tester.engine.editing.verdicts import change_verdict
from tester.engine.matching.patterns import Rule, Verdict
from tester.engine.matching.verdict import Judge
from tester.engine.matching.witnesses import blocks_in_general
from tester.engine.phrases import counted, quoted, shortened
from tester.engine.urls import normalise
from tester.jobs.audit.correctable import is_singled_out
from tester.jobs.audit.corrections import Correction, Corrector, name_paths
from tester.jobs.audit.pictures import (
    IMAGE_CRAWLERS,
    PICTURE_CODES,
    PICTURES_BLOCKED,
    blocked_pictures,
    by_folder,
    exposed_pictures,
    in_closed_folders,
    is_shut_out,
    newly_fetched,
)
from tester.jobs.audit.problems import fingerprint
from tester.jobs.files import findings_of

MAX_QUESTIONS = 10
HIDE = "hide-"
"""Starts the key of an answer that edits nothing, and says that pages are blocked on purpose."""
SHOW = "show-"
"""Starts the key of an answer that opens one of a question's several pages."""
_MOST_EXCEPTIONS = 5
_REMOVAL = "{title}, and so open all that it blocks"
_PAGE_WITH_QUERY = "/any/page?any=value"
_OTHER_GOOGLE_CRAWLERS = [KNOWN[name] for name in ("googlebot-news", "storebot-google", "adsbot-google")]


class Choice(Struct, frozen=True):
    key: str
    label: str


class OwnerQuestion(Struct, frozen=True):
    text: str
    unchanged: str
    """The answer that leaves the file as it is."""
    choices: list[Choice]
    code: str = ""
    """That of the finding that it settles. Empty for a question about blocked paths."""
    paths: list[str] = []
    hint: str = ""
    for_each: dict[str, list[Choice]] = {}
    """By path. These answers take precedence over the one for all the pages."""

    @property
    def hiding_key(self) -> str:
        return next((choice.key for choice in self.choices if choice.key.startswith(HIDE)), "")

    def pages_chosen(self, kind: str, answers: Collection[str]) -> list[str]:
        """Return the pages that the answers hide or show, as `kind` is HIDE or SHOW."""
        return [path for path in self.paths if self._kind_chosen(path, answers) == kind]

    def _kind_chosen(self, path: str, answers: Collection[str]) -> str:
        keys = (it.key for it in (*self.for_each.get(path, ()), *self.choices) if it.key in answers)
        return next((HIDE if key.startswith(HIDE) else SHOW for key in keys), "")


class _Asked(Struct, frozen=True):
    question: OwnerQuestion
    edits: dict[str, Proposal]
    """By the key of their choice. They are edits of the file as it stood when the question was put."""
    repair: Proposal | None = None
    """The edit of a question whose words do not say what would open or close."""


def questions_for(corrector: Corrector) -> Iterator[OwnerQuestion]:
    return (_explained(corrector, asked) for asked in islice(_ask(corrector), MAX_QUESTIONS))


def _explained(corrector: Corrector, asked: _Asked) -> OwnerQuestion:
    if asked.repair is None:
        return asked.question
    old, new, budget = corrector.robots, corrector.robots.with_data(asked.repair.data), corrector.budget
    summary = summarise(old, new, find_changes(old, new, budget=budget), budget)
    return replace(asked.question, hint=f"With the fix: {summary}")


def apply_answers(corrector: Corrector, answers: Collection[str]) -> None:
    """Make the edits whose keys are given. The questions are put anew after each, since an edit moves lines."""
    left = set(answers)
    for question in [asked.question for asked in islice(_ask(corrector), MAX_QUESTIONS)]:
        if any(choice.key in left for choices in question.for_each.values() for choice in choices):
            left -= {choice.key for choice in question.choices}
            paths = question.pages_chosen(SHOW, answers)
            way = partial(allow_exactly, corrector.robots, MAJOR_SEARCH, paths, corrector.budget)
            if paths and (opening := corrector.attempt(way)):
                corrector.take(opening, Correction(opening.title, "You chose this."))
    while left:
        edits = (edit for asked in islice(_ask(corrector), MAX_QUESTIONS) for edit in asked.edits.items())
        key, proposal = next((edit for edit in edits if edit[0] in left), ("", None))
        if proposal is None:
            return
        left.remove(key)
        corrector.take(proposal, Correction(proposal.title, "You chose this."))


def _ask(corrector: Corrector) -> Iterator[_Asked]:
    """Yield the questions, the gravest first. One with no answer to offer is left out."""
    blocked = corrector.blocked_by_own_rules(corrector.suspect_pages)
    blocked.sort(key=lambda it: ("/" not in it[1], -len(it[1])))
    for ask in (
        _about_site(corrector),
        _about_crawlers(corrector),
        (_about_pages(corrector, rule, paths) for rule, paths in blocked),
        _about_files(corrector),
        _about_repairs(corrector),
    ):
        yield from (asked for asked in ask if asked.question.choices)


def _with_choices(
    corrector: Corrector, subject: object, question: OwnerQuestion, ways: dict[str, Callable[[], Proposal]]
) -> _Asked:
    """Add the ways that can be taken. A way without a label takes the title of its edit."""
    edits: dict[str, Proposal] = {}
    choices = []
    for label, way in ways.items():
        if (proposal := corrector.attempt(way)) and all(proposal.data != it.data for it in edits.values()):
            key = fingerprint(subject, proposal.key.rstrip("0123456789"))
            edits[key] = proposal
            choices.append(Choice(key, label.replace("{title}", proposal.title)))
    return _Asked(replace(question, choices=[*choices, *question.choices]), edits)


def _about_pages(corrector: Corrector, rule: Rule, paths: list[str]) -> _Asked:
    arguments = corrector.robots, MAJOR_SEARCH, paths, corrector.budget
    remove, text = partial(remove_rules, *arguments), quoted(rule.text)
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
        if 1 < len(paths) <= _MOST_EXCEPTIONS and corrector.attempt(partial(allow_exactly, *arguments)):
            question = replace(question, for_each={path: _choices_for(path) for path in paths if path != "/"})
    ways: dict[str, Callable[[], Proposal]] = {}
    if len(paths) <= _MOST_EXCEPTIONS:
        pages = f"these {counted(len(paths), 'page')}" if paths[1:] else "this page"
        ways[f"Open only {pages}{_variants_left(rule, paths)}"] = partial(allow_exactly, *arguments)
    ways[_REMOVAL] = remove
    return _with_choices(corrector, rule.pattern, question, ways)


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


def _follows_star(corrector: Corrector, crawler: Crawler) -> bool:
    return corrector.robots.read_by(crawler).choose(crawler)[0] == ANY


def _about_site(corrector: Corrector) -> Iterator[_Asked]:
    engines = [crawler for crawler in MAJOR_SEARCH if _follows_star(corrector, crawler)]
    if engines and (paths := _shut_pages(corrector, engines[0])):
        asked = (
            f"One rule keeps {name_crawlers([it.token for it in engines])} off the site. Should it be found in search?"
        )
        question = OwnerQuestion(asked, "No. Leave it closed", [], "blocks-whole-site", corrector.needs.paths)
        way = partial(remove_rules, corrector.robots, engines, paths, corrector.budget, catch_all=True)
        yield _with_choices(corrector, ANY, question, {"Yes. {title}": way})


def _about_crawlers(corrector: Corrector) -> Iterator[_Asked]:
    """Ask about each crawler that a problem names, and that is shut out by a group of its own."""
    problems = [it for it in corrector.exam.problems if it.is_problem and it.site in corrector.needs.origins]
    shut_at = {line for it in problems if it.code == "crawler-shut-out" for line in it.lines}
    lines = {it: Judge(corrector.start, it).decide("/").line for it in _OTHER_GOOGLE_CRAWLERS}
    previewers = {it: paths for it, paths in corrector.needs.resources.items() if it.purpose is Purpose.PREVIEWS}
    for crawler in (*MAJOR_SEARCH, *(it for it, line in lines.items() if line in shut_at), *previewers):
        if not _follows_star(corrector, crawler) and _shut_pages(corrector, crawler):
            is_major = crawler in MAJOR_SEARCH
            code, paths = ("blocks-whole-site", corrector.needs.paths) if is_major else ("crawler-shut-out", [])
            asked = f"The file keeps {crawler.token} off the site. Is that meant?"
            if crawler in previewers:
                code, paths = "", previewers[crawler]
                asked = f"The file keeps {crawler.token}, which makes link previews, off the site. Is that meant?"
            question = OwnerQuestion(asked, "Yes. Leave it so", [], code, paths)
            way = partial(_let_in, corrector, crawler)
            yield _with_choices(corrector, crawler.token, question, {f"No. Let {crawler.token} in": way})


def _let_in(corrector: Corrector, crawler: Crawler) -> Proposal:
    change = VerdictChange(crawler, "/", Verdict.ALLOWED)
    return change_verdict(corrector.robots, change, Extent.SITE, Whom.CRAWLER, corrector.budget)[0]


def _about_files(corrector: Corrector) -> Iterator[_Asked]:
    """A picture that opens with its folder needs no question, and no line, of its own."""
    about_pictures = list(_about_pictures(corrector))
    yield from about_pictures
    narrowest = (edit for asked in about_pictures for edit in islice(asked.edits.values(), 1))
    answered = [corrector.robots.with_data(edit.data) for edit in narrowest]
    for crawler in corrector.needs.resources:
        paths = corrector.blocked_resources(crawler) if is_singled_out(corrector.robots, crawler) else []
        for robots in answered:
            blocked = set().union(*blocked_by_rule(robots, [crawler], paths, corrector.budget).values())
            paths = [path for path in paths if path in blocked]
        if paths:
            asked = f"Rules for {crawler.token} keep it from {name_paths(paths)}, on the home page. Is that meant?"
            way = partial(free_resources, corrector.robots, [crawler], paths, corrector.budget)
            question = OwnerQuestion(asked, "Yes. Leave it so", [], paths=paths)
            yield _with_choices(corrector, crawler.token, question, {"No. {title}": way})


def _about_pictures(corrector: Corrector) -> Iterator[_Asked]:
    """To free the pictures that the audit saw, by a correction or by an answer, may leave all the others blocked."""
    robots, budget = corrector.robots, corrector.budget
    faults = [it for it in corrector.exam.problems if it.is_problem and it.site in corrector.needs.origins]
    at_fault = {normalise(url).path for it in faults if it.code in PICTURE_CODES for url in it.urls}
    for crawler in (IMAGE_SEARCH, *MAJOR_SEARCH):
        at_fault.update(corrector.needs.resources.get(crawler, ()))
    paths = sorted(at_fault)
    kept = [path for path, rules in blocked_pictures(robots, paths, budget).items() if IMAGE_SEARCH in rules]
    if kept and is_shut_out(robots, IMAGE_SEARCH, budget) and not _follows_star(corrector, IMAGE_SEARCH):
        asked = _about_image_search(corrector, kept)
        yield asked
        # A folder needs a question of its own only if it would stay closed after that answer.
        robots = next((robots.with_data(edit.data) for edit in asked.edits.values()), robots)
    for folder, own in by_folder(in_closed_folders(robots, paths, budget)).items():
        yield _about_folder(corrector, folder, own)


def _about_image_search(corrector: Corrector, paths: list[str]) -> _Asked:
    name = IMAGE_SEARCH.token
    asked = f"The file keeps {name} off the site, so none of your pictures can be found in Google. Is that meant?"
    question = OwnerQuestion(asked, "Yes. Leave it so", [], PICTURES_BLOCKED, paths)
    return _with_choices(corrector, name, question, {f"No. Let {name} in": partial(_let_in, corrector, IMAGE_SEARCH)})


def _about_folder(corrector: Corrector, folder: str, paths: list[str]) -> _Asked:
    robots, budget = corrector.robots, corrector.budget
    in_sitemap = corrector.exam.listed.pictures.get(corrector.host.origin, {})
    asked = f"Should all the pictures in {shortened(folder)}, such as product photos, be found in search?"
    hint = f"We saw only the home page’s: {name_paths(paths)}. Others stay blocked unless you open them here."
    kept_from = blocked_pictures(robots, [path for path in paths if path in in_sitemap], budget)
    if blocked := list(kept_from):
        kept_from_all = [it.token for it in IMAGE_CRAWLERS if all(it in rules for rules in kept_from.values())]
        whom = name_crawlers(kept_from_all) or " or ".join(it.token for it in IMAGE_CRAWLERS)
        hint = (
            f"Unless you open them here, {counted(len(blocked), 'picture')} of your sitemap will stay blocked for "
            f"{whom}: {name_paths(blocked)}."
        )
    is_partly_open = newly_fetched(corrector.start, robots, paths, budget)
    unchanged = "No. Open no more than the corrections below do" if is_partly_open else "No. Leave them as they are"
    question = OwnerQuestion(asked, unchanged, [], PICTURES_BLOCKED, paths, hint)
    # To shut a crawler out may be meant, so only the answer about that crawler undoes it.
    crawlers = [it for it in (IMAGE_SEARCH, *MAJOR_SEARCH) if not is_shut_out(robots, it, budget)]
    engines = [*crawlers, *other_engines(robots)]
    if not (opening := corrector.attempt(partial(free_pictures, robots, engines, paths, budget))):
        return _Asked(question, {})
    ways = {f"Yes. {opening.title}": opening}
    if removal := _removal_for_pictures(corrector, engines, paths):
        ways[_REMOVAL.format(title=removal.title)] = removal
    choices, edits = [], {}
    elsewhere = [path for path in in_sitemap if picture_folder(path) != folder]
    for label, edit in ways.items():
        edited = robots.with_data(edit.data)
        still_blocked = blocked_pictures(edited, blocked, budget)
        left = [path for path, rules in still_blocked.items() if not rules.keys().isdisjoint(crawlers)]
        but = f", but for {name_paths(left)}, which a narrower rule blocks" if left else ""
        shut = name_crawlers([it.token for it in IMAGE_CRAWLERS if it not in crawlers])
        unless = f". They stay closed to {shut}, unless you let it in too" if shut else ""
        opened = newly_fetched(robots, edited, elsewhere, budget) | exposed_pictures(robots, edited, budget)
        too = f". This also opens the pictures in {name_paths(sorted(by_folder(opened)))}" if opened else ""
        choices.append(Choice(fingerprint(folder, edit.key), label + but + unless + too))
        edits[choices[-1].key] = edit
    return _Asked(replace(question, choices=choices), edits)


def _removal_for_pictures(corrector: Corrector, crawlers: list[Crawler], paths: list[str]) -> Proposal | None:
    """Offer to remove the rules that close a folder, unless they are the platform's, or guard something else too."""
    # A rule that names one picture is likely meant, so only those that catch its neighbours go.
    others = list(dict.fromkeys(it for path in paths for it in other_pictures(path, PHOTO_TYPES)))
    removal = corrector.attempt(partial(remove_rules, corrector.robots, crawlers, others, corrector.budget))
    if not (removal and corrector.keeps_defaults(removal)):
        return None
    old, new, budget = corrector.robots, corrector.robots.with_data(removal.data), corrector.budget
    before, after = (blocked_by_rule(robots, crawlers, [_PAGE_WITH_QUERY], budget) for robots in (old, new))
    return removal if len(before) == len(after) and not exposed_pictures(old, new, budget) else None


def _about_repairs(corrector: Corrector) -> Iterator[_Asked]:
    robots = corrector.robots
    findings = {it.key: it for it in findings_of(robots.data, corrector.host.origin, corrector.budget)}
    for offer in corrector.repairs():
        finding, line = findings[offer.finding_key], robots.all_lines[offer.lines[0] - 1].strip()
        asked = f"{finding.title}: {quoted(line)}. A fix changes what crawlers may fetch. Do you want it?"
        question = OwnerQuestion(asked, "No. Leave it as it is", [], finding.code)
        ways: dict[str, Callable[[], Proposal]] = {"Yes. {title}": partial(corrector.repair, offer)}
        put = _with_choices(corrector, (line, offer.title), question, ways)
        yield replace(put, repair=next(iter(put.edits.values()), None))
