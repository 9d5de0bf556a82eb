"""AI preference lines that state nothing, contradict each other, or are not backed by a rule."""

from collections.abc import Iterator

from tester.engine.checks.faults import LineFault, merge_faults, shared_fault
from tester.engine.checks.subject import Subject
from tester.engine.crawlers.crawler import ANY, Crawler, Purpose
from tester.engine.crawlers.names import KNOWN
from tester.engine.findings import NOTE, WARNING, Finding
from tester.engine.matching.patterns import Pieces, Verdict, split_pattern
from tester.engine.matching.witnesses import EVERY_PATH, find_example, form_of
from tester.engine.phrases import listed, quoted
from tester.engine.preferences.grammar import NO, YES, PreferenceField, PreferenceLine, Statement, Topic
from tester.engine.preferences.stated import winning_statements

_TRAINING_TOKEN = KNOWN["__usage_ai-training"]
_TRAINING_CRAWLERS = [
    crawler for crawler in KNOWN.values() if crawler.purpose is Purpose.AI_TRAINING and not crawler.control_only
]
_WHOLE_SITE = ("/", "")
_TOPIC_NAMES = {
    Topic.TRAINING: "AI training",
    Topic.AI_ANSWERS: "use in AI answers",
    Topic.SEARCH: "search",
    Topic.REUSE: "reuse",
}


def ai_signal_invalid(subject: Subject) -> Iterator[Finding]:
    faults = [
        LineFault(line.line, WARNING, problem, problem) for line in subject.preferences.all for problem in line.problems
    ]
    faults += (
        LineFault(line.line, WARNING, f"No User-agent line comes before this {line.field}, so it addresses no crawler.")
        for line in subject.preferences.outside_groups
        if line.field is not PreferenceField.LICENSE
    )
    return merge_faults("ai-signal-invalid", faults)


def ai_signal_conflict(subject: Subject) -> Iterator[Finding]:
    conflicts = [conflict for lines in subject.preferences.audiences() for conflict in _conflicts_among(subject, lines)]
    conflicts += _conflicts_with_training_token(subject)
    faults = (fault for lines, message in conflicts for fault in shared_fault(lines, WARNING, message))
    return merge_faults("ai-signal-conflict", dict.fromkeys(faults))


def _conflicts_among(subject: Subject, preferences: list[PreferenceLine]) -> Iterator[tuple[list[int], str]]:
    """Lines for different paths do not conflict: the longer path is an exception to the shorter."""
    lines_by_value: dict[tuple[Pieces, Topic], dict[str, list[int]]] = {}
    for line in preferences:
        subject.budget.check()
        for topic, _, value in line.statements:
            if topic is not Topic.LICENSE:
                lines_by_value.setdefault((_scope(line), topic), {}).setdefault(value, []).append(line.line)
    for (_, topic), values in lines_by_value.items():
        if len(values) > 1:
            said = " and ".join(f"line {lines[0]} says {quoted(value)}" for value, lines in values.items())
            yield [line for lines in values.values() for line in lines], f"About {_TOPIC_NAMES[topic]}, {said}."


def _scope(line: PreferenceLine) -> Pieces:
    return split_pattern(line.pattern.rstrip("*") or "/")


def _conflicts_with_training_token(subject: Subject) -> Iterator[tuple[list[int], str]]:
    permissions = [
        line
        for line in subject.preferences.for_name(ANY)
        if _scope(line) == _WHOLE_SITE and _says(line.statements, YES)
    ]
    if permissions and (rule := subject.whole_site_block(_TRAINING_TOKEN)):
        line = permissions[0].line
        yield [line, rule.line], f"Line {line} permits AI training, and line {rule.line} refuses it for the whole site."


def _says(statements: list[Statement], value: str) -> bool:
    return any(statement.topic is Topic.TRAINING and statement.value == value for statement in statements)


def ai_training_not_blocked(subject: Subject) -> Iterator[Finding]:
    unblocked: dict[int, tuple[str, list[str]]] = {}
    for crawler in _TRAINING_CRAWLERS if subject.preferences.all else ():
        for line, path in _refused_but_open(subject, crawler):
            unblocked.setdefault(line, (path, []))[1].append(crawler.token)
    faults = (
        LineFault(
            line, NOTE, f"Line {line} refuses AI training, but {listed(names)} may fetch {quoted(path)}.", None, path
        )
        for line, (path, names) in unblocked.items()
    )
    return merge_faults("ai-training-not-blocked", faults)


def _refused_but_open(subject: Subject, crawler: Crawler) -> Iterator[tuple[int, str]]:
    """Yield each line that refuses training, with a path under it that the crawler may fetch."""
    selection = subject.robots.read_by(crawler).select(crawler)
    # A refusal for `*` is the owner's wish for a named crawler too, unless its own group says otherwise.
    lines = subject.preferences.for_name(selection.name)
    if not any(statement.topic is Topic.TRAINING for line in lines for statement in line.statements):
        lines = subject.preferences.for_name(ANY)
    permitting = [line for line in lines if _says(line.statements, YES)]
    for line in lines:

        def is_refused_but_open(path: str, line: PreferenceLine = line) -> bool:
            subject.budget.check()
            winners = [statement for _, statement in winning_statements([line, *permitting], line.field, path)]
            return _says(winners, NO) and selection.rules.decide(path).verdict is Verdict.ALLOWED

        form = form_of(line.pattern) if line.pattern else EVERY_PATH
        if _says(line.statements, NO) and (path := find_example(form, is_refused_but_open)):
            yield line.line, path
