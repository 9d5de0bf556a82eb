"""The one corrected file of an audit, the questions beside it, and the problems that neither settles."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.checks.injected import own_part
from tester.engine.compare.preview import Preview
from tester.engine.compare.weighing import weigh_edit
from tester.engine.errors import TooMuchWork
from tester.engine.findings import ERROR, Finding
from tester.engine.phrases import counted
from tester.engine.platforms.platform import Platform
from tester.engine.platforms.recognition import platform_of
from tester.engine.urls import normalise
from tester.jobs.audit.blocks import is_block
from tester.jobs.audit.correctable import blocked_pages
from tester.jobs.audit.correction_questions import apply_answers, bare_questions, questions_for
from tester.jobs.audit.corrections import Correction, Corrector
from tester.jobs.audit.evidence import Audit, HiddenPages
from tester.jobs.audit.examination import Examination
from tester.jobs.audit.file_problems import is_editable
from tester.jobs.audit.hidden_pages import joined
from tester.jobs.audit.hosts import short_name
from tester.jobs.audit.known_urls import known_urls_of
from tester.jobs.audit.owner_question import HIDE, OwnerQuestion
from tester.jobs.audit.pictures import PICTURE_CODES, PICTURES_BLOCKED, blocked_pictures, in_closed_folders
from tester.jobs.audit.site_platform import guess_platform
from tester.jobs.compare.report import CompareReport, report_on_edit
from tester.jobs.files import findings_of
from tester.jobs.job import Saved

CORRECTION_SECONDS = 5.0
QUESTION_SECONDS = 2.0
MAX_EXAMPLES = 200


class CorrectedFile(Struct, frozen=True):
    data: bytes
    """What to publish. It leaves out the lines that a CDN adds."""
    corrections: list[Correction]
    comparison: CompareReport

    @property
    def diff(self) -> Preview:
        """Return the changed lines alone. The corrections say what they do, and the editor says it line by line."""
        preview = self.comparison.preview
        return replace(preview, rows=[replace(row, effects=[], notes=[]) for row in preview.rows], audiences=[])


class LeftProblem(Struct, frozen=True):
    problem: Finding
    who: str
    """Who can fix it."""
    file_of: str = ""
    """The origin whose robots.txt needs an edit, if one does."""


class FirstStep(Struct, frozen=True):
    """What to do about the gravest problem."""

    text: str
    part: str
    """The part of the report that deals with it."""


class FixPlan(Struct, frozen=True):
    corrected: CorrectedFile | None = None
    questions: list[OwnerQuestion] = []
    left: list[LeftProblem] = []
    fixed_count: int = 0
    """How many errors and warnings the corrected file fixes in full."""
    is_cut_short: bool = False
    first_step: FirstStep | None = None

    @property
    def corrections(self) -> list[Correction]:
        return self.corrected.corrections if self.corrected else []

    @property
    def sentence(self) -> str:
        parts = []
        if self.corrected:
            fixes = f" and fixes {counted(self.fixed_count, 'problem')}" if self.fixed_count else ""
            parts.append(f"It makes {counted(len(self.corrections), 'change')}{fixes}.")
            if weighing := self.corrected.comparison.weighing:
                parts.append(weighing.sentence)
        if self.questions:
            parts.append("A question changes nothing unless you answer it.")
        return " ".join(parts)

    @property
    def offers_file(self) -> bool:
        return bool(self.corrected or self.questions)

    @property
    def may_need_no_edit(self) -> bool:
        """An answer may settle a problem while the file stays as it is."""
        return not self.corrected and any(question.hiding_key for question in self.questions)

    @property
    def to_edit(self) -> list[LeftProblem]:
        return [it for it in self.left if it.file_of]

    @property
    def beyond_edits(self) -> list[LeftProblem]:
        return [it for it in self.left if not it.file_of]


def plan_fixes(exam: Examination, budget: Budget) -> FixPlan:
    faults = [problem for problem in exam.problems if problem.is_problem]
    plan = _plan(exam, faults, budget)
    return replace(plan, first_step=_first_step(plan, faults[0]) if faults else None)


def _first_step(plan: FixPlan, gravest: Finding) -> FirstStep:
    # No warning is so urgent that an owner should leave a question unanswered for it.
    can_wait = gravest.severity is not ERROR and plan.questions
    if plan.left and plan.left[0].problem.code == gravest.code and not can_wait:
        return FirstStep(f"{gravest.title}. {gravest.fix}", "to-edit" if plan.left[0].file_of else "beyond-edits")
    steps = (
        ["answer the questions below" if plan.questions[1:] else "answer the question below"] if plan.questions else []
    )
    return FirstStep(", then ".join([*steps, "publish the corrected file."]).capitalize(), "corrected")


def _plan(exam: Examination, faults: list[Finding], budget: Budget) -> FixPlan:
    platform = platform_of(guess_platform(exam.site))
    unfixed = [_left(problem, exam, platform) for problem in faults]
    if not (is_editable(exam.main) and platform.can_be_edited):
        return FixPlan(left=unfixed)
    corrector = Corrector(exam, exam.main, budget.share(CORRECTION_SECONDS))
    try:
        corrector.make_sure_corrections()
        corrected = _corrected_file(corrector)
        remaining = [it for it in unfixed if not _is_fixed(it.problem, corrector)]
        rests = _partly_fixed(corrector)
    except TooMuchWork:
        return FixPlan(left=unfixed, is_cut_short=True)
    questions: list[OwnerQuestion] = []
    corrector.budget = budget.share(QUESTION_SECONDS)
    # A problem whose question there was no time for is listed among those that are left.
    with suppress(TooMuchWork):
        questions.extend(questions_for(corrector))
    left = [_rest_of(it, rests) for it in remaining if not _is_asked_about(it.problem, questions, corrector)]
    pictures = {path for question in questions if question.code == PICTURES_BLOCKED for path in question.paths}
    fixed = [it for it in unfixed if it not in remaining and pictures.isdisjoint(_blocked_paths(it.problem, corrector))]
    return FixPlan(corrected, questions, left, len(fixed))


def corrected_data(audit: Audit, origin: str, answers: Collection[str], budget: Budget) -> bytes:
    """Return a host's file as it is served, with the sure corrections and the edits that these answers choose."""
    exam = Examination(audit.sites[0], budget)
    corrector = Corrector(exam, exam.hosts[origin], budget)
    corrector.make_sure_corrections()
    if answers:
        apply_answers(corrector, answers)
        # A site that was shut may turn out to block its styles too.
        corrector.make_sure_corrections()
        corrector.drop_needless_exceptions()
    return corrector.robots.data


def pages_to_hide(saved: Saved, *answers: str) -> HiddenPages:
    """Return the pages that these answers to a stored audit say are blocked on purpose."""
    if not (
        isinstance(saved.evidence, Audit) and saved.evidence.is_full and any(it.startswith(HIDE) for it in answers)
    ):
        return {}
    exam = Examination(saved.evidence.sites[0], saved.budget)
    if not is_editable(exam.main):
        return {}
    corrector = Corrector(exam, exam.main, saved.budget)
    corrector.make_sure_corrections()
    paths = {path for it in bare_questions(corrector) for path in it.pages_chosen(HIDE, answers)}
    blocked = (it for it in exam.blocked if it.path in paths and it.origin in corrector.needs.origins)
    return joined(*({it.path: list(it.crawlers)} for it in blocked))


def _corrected_file(corrector: Corrector) -> CorrectedFile | None:
    if not corrector.made:
        return None
    old, new, budget = corrector.start, corrector.robots, corrector.budget
    blocked = [path for _, paths in blocked_pages(old, corrector.suspect_paths, budget) for path in paths]
    own_paths = list(dict.fromkeys([*(path for it in corrector.needs.resources.values() for path in it), *blocked]))
    origin = corrector.host.origin
    known = known_urls_of(corrector.exam.site, corrector.exam.listed, origin)
    weighing = weigh_edit(old, new, known, budget)
    comparison = report_on_edit(
        old.data, new.data, origin, own_paths[:MAX_EXAMPLES], budget, weighing=weighing, known=known
    )
    return CorrectedFile(own_part(new), corrector.made_by_weight, comparison)


def _left(problem: Finding, exam: Examination, platform: Platform) -> LeftProblem:
    if problem.fixer:
        return LeftProblem(problem, problem.fixer.label)
    origin = problem.site or exam.main.origin
    if origin == exam.main.origin and not platform.can_be_edited:
        return LeftProblem(problem, f"{platform.name}, which writes the file and does not let you edit it")
    is_own = any(host.origin == origin for host in exam.own)
    who = "You, or whoever looks after robots.txt" if is_own else f"Whoever runs {short_name(origin)}"
    return LeftProblem(problem, who, origin if problem.is_editable else "")


def _blocked_paths(problem: Finding, corrector: Corrector) -> set[str]:
    """Return the paths that the site needs, and that this problem says are blocked by the file."""
    if problem.site not in corrector.needs.origins or not is_block(problem):
        return set()
    return {normalise(url).path for url in problem.urls} & corrector.needed


def _is_fixed(problem: Finding, corrector: Corrector) -> bool:
    if not corrector.made or problem.site not in corrector.needs.origins:
        return False
    origin, budget = corrector.host.origin, corrector.budget
    if problem.code in PICTURE_CODES:
        pictures, robots = [normalise(url).path for url in problem.urls], corrector.robots
        return not (blocked_pictures(robots, pictures, budget) or in_closed_folders(robots, pictures, budget))
    before, after = (
        {finding.code for finding in findings_of(robots.data, origin, budget) if finding.is_problem}
        for robots in (corrector.start, corrector.robots)
    )
    if problem.code in before:
        return problem.code not in after
    paths = _blocked_paths(problem, corrector)
    return bool(paths) and paths.isdisjoint(corrector.still_blocked())


def _partly_fixed(corrector: Corrector) -> dict[tuple[str, str], Finding]:
    """Return, by origin and code, what remains of each finding that the corrections fix on some lines only."""
    origin = corrector.host.origin
    before, after = (findings_of(it.data, origin, corrector.budget) for it in (corrector.start, corrector.robots))
    fixed = Counter(it.code for it in before for _ in it.lines) - Counter(it.code for it in after for _ in it.lines)
    return {(origin, it.code): it for it in reversed(after) if it.is_problem and it.code in fixed}


def _rest_of(left: LeftProblem, rests: dict[tuple[str, str], Finding]) -> LeftProblem:
    rest = rests.get((left.problem.site or "", left.problem.code))
    return replace(left, problem=replace(left.problem, message=f"Once corrected: {rest.message}")) if rest else left


def _is_asked_about(problem: Finding, questions: list[OwnerQuestion], corrector: Corrector) -> bool:
    if problem.site not in corrector.needs.origins:
        return False
    if problem.code in PICTURE_CODES:
        pictures = {normalise(url).path for url in problem.urls}
        return not pictures.difference(*(it.paths for it in questions if it.code == PICTURES_BLOCKED))
    if any(question.code == problem.code for question in questions):
        return True
    blocked = _blocked_paths(problem, corrector) & corrector.still_blocked()
    return bool(blocked) and not blocked.difference(*(question.paths for question in questions))
