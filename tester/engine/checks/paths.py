"""Rules whose path does not match what its author had in mind."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from tester.engine.checks.faults import LineFault, merge_faults
from tester.engine.checks.subject import Subject
from tester.engine.findings import ERROR, NOTE, WARNING, Finding, Severity
from tester.engine.matching.patterns import Rule, Verdict, split_pattern
from tester.engine.matching.ruleset import RuleSet
from tester.engine.matching.witnesses import example_of, form_of, requestable_forms
from tester.engine.phrases import quoted
from tester.engine.syntax.escapes import NEEDLESS_ESCAPE, encode_pattern, is_fully_escaped, unescape
from tester.engine.syntax.parser import RULE_FIELDS, Record, content_of
from tester.engine.urls import BadUrl, absolute, is_plainly_normal, normalise

# Plain brackets and `/.*` are left alone: `?tag[]=` and dot files are real URLs.
_REGEX = rb"^/?\^|\[\^?(?:[aA]-[zZfF]|[01]-9)[^\]]*\]|\\[.?dw/-]|\([^()|]+\|[^()]+\)|\(\.[*+]\)|[/=]\.\+"
_FIRST_PARAMETER = r"(?<=\*)\?(?=[\w%\[\]-]+=)"
# A # that touches the path and is followed by a route, by one word or by nothing. Before a sentence it is a comment.
_HASH_IN_PATH = rb"[^#]*?(?::\s*#[!/]\S*|[^\s#$:](?:#[!/?*]\S*|#[^\s#]*(?=\s*$|\s+#)))"


def comment_cuts_rule(subject: Subject) -> Iterator[Finding]:
    faults = []
    for record in subject.unusual_records(*RULE_FIELDS):
        line = subject.written(record)
        if b"#" in line and (meant := re.match(_HASH_IN_PATH, line[:2000])):
            read = f"only {quoted(content_of(line))}" if record.value else "an empty rule"
            message = f"The # in {quoted(meant[0].strip())} starts a comment, so crawlers read {read}."
            faults.append(LineFault(record.line, ERROR, message))
    return merge_faults("comment-cuts-rule", faults)


def regex_syntax(subject: Subject) -> Iterator[Finding]:
    faults = (
        LineFault(
            record.line,
            ERROR,
            f"In {quoted(record.value)}, crawlers look for the very characters {quoted(syntax[0])}.",
            syntax[0][:1],
        )
        for record in subject.unusual_rules()
        if (syntax := re.search(_REGEX, record.value[:500]))
    )
    return merge_faults("regex-syntax", faults)


def path_never_matches(subject: Subject) -> Iterator[Finding]:
    by_cause: dict[str, list[LineFault]] = {}
    for record in subject.unusual_rules():
        pattern = encode_pattern(record.value)
        if is_plainly_normal(pattern):
            continue
        subject.budget.check()
        if not any(requestable_forms(form_of(pattern))):
            cause, advice = _why_unmatchable(pattern)
            fault = LineFault(record.line, ERROR, f"{quoted(record.value)} {cause}.{advice}")
            by_cause.setdefault(cause, []).append(fault)
    for faults in by_cause.values():
        yield from merge_faults("path-never-matches", faults)


def _why_unmatchable(pattern: str) -> tuple[str, str]:
    if target := absolute(pattern):
        return "is a full URL", f" A rule takes only the path, here {quoted(target.path)}, and only for its own host."
    if pattern.startswith(('"', "'", "%E2%80%98", "%E2%80%9C", "%E2%80%9E")):
        return "is in quotation marks, which crawlers take as part of the path", ""
    if not pattern.startswith(("/", "*")):
        return "does not start with /", ""
    if re.search(r"\s", pattern):
        return "holds a space, which a URL sends as %20", ""
    try:
        sent = f" A crawler would send {quoted(normalise('/./' + pattern.removeprefix('/')).path)}."
    except BadUrl:
        sent = ""
    return "holds something that a URL escapes or resolves", sent


def dollar_inside(subject: Subject) -> Iterator[Finding]:
    faults = (
        LineFault(
            record.line,
            # Before a word, as in /$metadata, the dollar sign is probably meant.
            WARNING if b"$" in record.value[len(record.value.rstrip(b"*/?$")) : -1] else NOTE,
            f"{quoted(record.value)} matches only URLs with a dollar sign in them.",
        )
        for record in subject.unusual_rules()
        if b"$" in record.value[:-1]
    )
    return merge_faults("dollar-inside", faults)


def unescaped_character(subject: Subject) -> Iterator[Finding]:
    faults = (_respelling(record, WARNING) for record in subject.unusual_rules() if not record.value.isascii())
    return merge_faults("unescaped-character", faults)


def lower_case_escape(subject: Subject) -> Iterator[Finding]:
    rules = (record for record in subject.unusual_rules() if record.value.isascii())
    return merge_faults("lower-case-escape", (_respelling(it, NOTE) for it in rules if not is_fully_escaped(it.value)))


def _respelling(record: Record, severity: Severity) -> LineFault:
    message = f"Yandex is reported to ignore {quoted(record.value)}. Write {quoted(encode_pattern(record.value))}."
    return LineFault(record.line, severity, message)


def needless_escape(subject: Subject) -> Iterator[Finding]:
    escaped = {record.line for record in subject.unusual_rules() if b"%" in record.value}
    faults = []
    for rule, rules in _rules_in_use(subject, escaped):
        plain = replace(rule, pieces=tuple(unescape(NEEDLESS_ESCAPE, piece) for piece in rule.pieces))
        if plain != rule and (path := _missed_example(plain, rules)):
            faults.append(_gap(rule, WARNING, path))
    return merge_faults("needless-escape", faults)


def parameter_rule_gap(subject: Subject) -> Iterator[Finding]:
    if b"*?" not in subject.robots.data:
        return iter(())
    with_query = {record.line for record in subject.robots.parsed.records if b"*?" in record.value}
    faults = []
    for rule, rules in _rules_in_use(subject, with_query - subject.explained):
        pattern, found = re.subn(_FIRST_PARAMETER, "?a=1&", rule.pattern, count=1)
        later = replace(rule, pieces=split_pattern(pattern))
        if found and rule.verdict is Verdict.BLOCKED and (path := _missed_example(later, rules)):
            faults.append(_gap(rule, NOTE, path))
    return merge_faults("parameter-rule-gap", faults)


def _rules_in_use(subject: Subject, lines: set[int]) -> Iterator[tuple[Rule, RuleSet]]:
    """Each rule on these lines, with all the rules of the first crawler that follows it."""
    reading = subject.robots.google
    waiting = set(lines)
    for groups in dict.fromkeys(reading.by_name.values()):
        if not waiting:
            return
        subject.budget.check()
        for rule in (rule for group in groups for rule in group.rules if rule.line in waiting):
            subject.budget.check()
            waiting.discard(rule.line)
            yield rule, reading.merged(groups)


def _missed_example(meant: Rule, rules: RuleSet) -> str | None:
    """A URL that the rule is evidently about, and that gets the other verdict from a lesser rule or none."""

    def is_missed(path: str) -> bool:
        winner = rules.decide(path)
        return winner.verdict is not meant.verdict and winner.rank < meant.rank

    return example_of(meant, is_missed)


def _gap(rule: Rule, severity: Severity, path: str) -> LineFault:
    return LineFault(rule.line, severity, f"{quoted(rule.text)} misses {quoted(path)}.", example=path)
