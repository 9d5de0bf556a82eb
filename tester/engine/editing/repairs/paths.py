"""Repairs of rules whose path does not match what its author had in mind."""

import re
from itertools import islice, product

from tester.engine.checks.placeholders import ROUTE_PARAMETER
from tester.engine.editing.lines import commented_out
from tester.engine.editing.repairs.patch import Case, Patch
from tester.engine.editing.repairs.records import BARE_HOST
from tester.engine.findings import NOTE
from tester.engine.matching.witnesses import form_of, requestable_forms
from tester.engine.syntax.escapes import NEEDLESS_ESCAPE, encode_pattern, unescape
from tester.engine.syntax.parser import Field, Record, as_text
from tester.engine.urls import BadUrl, absolute, is_same_site, normalise, typed_path

_QUOTES = "\"'‘’“”„`"
_MOST_ALTERNATIVES = 24
# These answer the question that the field seems to ask, or stand where a program had no value.
_NAMES_NO_PATH = (
    r"(?i)all|any|every(?:thing|one)|none|nothing|no|yes|true|false|nil|nan|n/a|-+"
    r"|(?:undefined|null|\[object .*)(?:/.*)?"
)
_REGEX_EQUIVALENTS = (
    (rb"^/?\^/?|^/?\^?/\+", b"/"),
    (rb"\(\.[*+]\)|(?<!\\)\.[*+]", b"*"),
    (rb"/\+", b"/"),
)


def make_matchable(case: Case, record: Record) -> Patch | None:
    text = as_text(record.value)
    if text.encode() != record.value or re.fullmatch(_NAMES_NO_PATH, text.strip(_QUOTES)):
        return None
    if text[0] in _QUOTES:
        return _as_rules(case, record, "Remove the quotation marks", text.strip(_QUOTES + ",;"))
    if absolute(text) or re.match(BARE_HOST, record.value):
        return _without_host(case, record, text if absolute(text) else "https://" + text)
    words = [word.rstrip(",;") for word in text.split()]
    if len(words) > 1 and all(re.match(r"[/*].*\w", word) for word in words):
        return _as_rules(case, record, "Give each path a line of its own", *words)
    if any(word.startswith("/") for word in words[1:]):
        return _give_up(case, record)
    if text.startswith(("/", "*")):
        return _as_rules(case, record, "Write the path as a URL has it", text)
    if re.match(r"[?&;]|\.\w|[^/]*=", text):
        return _as_rules(case, record, "Start the rule with /*, so that it matches anywhere in a URL", "/*" + text)
    return _as_rules(case, record, "Start the path with /", "/" + text.removeprefix("./"))


def _without_host(case: Case, record: Record, url: str) -> Patch:
    target = absolute(url.rstrip("*"))
    sitemaps = (absolute(as_text(sitemap.value)) for sitemap in case.robots.sitemaps[:1])
    origin = case.origin or next((sitemap.origin for sitemap in sitemaps if sitemap), "")
    if target is None or (origin and not is_same_site(origin, target.origin)):
        return case.comment_out(record, "Turn rules for other sites into comments; each needs its own file")
    if origin:
        return _as_rules(case, record, "Keep only the path of the URL", typed_path(url))
    patch = _as_rules(case, record, "Keep only the path of the URL, if it is on this site", typed_path(url))
    return patch.as_choice(not patch.safe)


def _as_rules(case: Case, record: Record, title: str, *paths: str) -> Patch:
    patterns = [pattern for path in paths if (pattern := _as_sent(path)) and not _is_sweeping(pattern.encode())]
    if len(patterns) < len(paths):
        return _give_up(case, record)
    return case.set_values(record, title, *(pattern.encode() for pattern in patterns))


def _give_up(case: Case, record: Record) -> Patch:
    return case.comment_out(record, "Turn rules that match no URL into comments")


def _as_sent(path: str) -> str | None:
    """Return the pattern with its characters escaped as a crawler would send them."""
    if _can_match(path):
        return path
    if not path.startswith(("/", "*")) or re.search(r"(?i)[/\\](?:\.|%2e){2}(?:[/\\]|$)", path):
        return None
    try:
        sent = normalise("/./" + path.removeprefix("/")).path
    except BadUrl:
        return None
    return sent if _can_match(sent) else None


def _can_match(path: str) -> bool:
    return bool(path) and any(requestable_forms(form_of(encode_pattern(path.encode()))))


def _is_sweeping(pattern: bytes) -> bool:
    """Whether the pattern names nothing, like `/` or `/*/`. No guess may lead to such a rule."""
    return not pattern.strip(b"/*$")


def correct_cut_rule(case: Case, record: Record) -> Patch:
    line = case.written(record)
    content, _, comment = line.partition(b"#")
    if record.value and len(comment.split()) > 1:
        return case.rewrite(record.line, "Put a space before the comment", content + b" #" + comment)
    title = "Turn the rule into a comment, since crawlers never send the part of a URL after #"
    if not record.value:
        return case.comment_out(record, title)
    # The part before the # may well be meant too, unless it is the whole site.
    return case.rewrite(record.line, title, commented_out(line)).as_choice(not _is_sweeping(record.value))


def replace_placeholders(case: Case, record: Record) -> Patch | None:
    pattern = re.sub(rb"\*+", b"*", re.sub(ROUTE_PARAMETER, b"*", record.value))
    if pattern == record.value or _is_sweeping(pattern):
        return None
    # With nothing after it, a * takes in all that lies beside what the placeholder stood for.
    is_open_ended = pattern.rstrip(b"/$").endswith(b"*") and not record.value.rstrip(b"/$").endswith(b"*")
    return case.set_values(record, "Write * in place of the placeholder", pattern).as_choice(is_open_ended)


def translate_regex(case: Case, record: Record) -> Patch | None:
    """A class such as `[0-9]` has no equivalent, and `*` in its place would block far more."""
    text = record.value
    for syntax, plain in _REGEX_EQUIVALENTS:
        text = re.sub(syntax, plain, text)
    if re.search(rb"\\[dwsDWS]|\[.*\]|\)[?*+{]", text):
        return None
    parts = re.split(rb"\((?:\?:)?([^()]*\|[^()]*)\)", re.sub(rb"\\([.?/-])", rb"\1", text))
    choices = [part.split(b"|") if at % 2 else [part] for at, part in enumerate(parts)]
    patterns = [b"".join(choice) for choice in islice(product(*choices), _MOST_ALTERNATIVES + 1)]
    if len(patterns) > _MOST_ALTERNATIVES or patterns == [record.value] or any(map(_is_sweeping, patterns)):
        return None
    return case.set_values(record, "Write the pattern as plain rules", *patterns)


def end_at_dollar(case: Case, record: Record) -> Patch | None:
    end = record.value.find(b"$", len(record.value.rstrip(b"*/?$")))
    if case.finding.severity is NOTE or end in (-1, len(record.value) - 1):
        return None
    return case.set_values(record, "End the rule at the $", record.value[: end + 1])


def escape_fully(case: Case, record: Record) -> Patch:
    title = "Write the % codes in capitals" if record.value.isascii() else "Write the characters as % codes"
    escaped = encode_pattern(record.value).encode()
    if case.has_rule_beside(record, escaped):
        title = "Remove the rules that are already there with % codes"
        return Patch(title, record.line, (case.layout.remove(record.line),), ())
    return case.set_values(record, title, escaped)


def add_plain_spelling(case: Case, record: Record) -> Patch | None:
    plain = unescape(NEEDLESS_ESCAPE, encode_pattern(record.value))
    form = form_of(plain)
    # Without its escapes the rule is shorter, and may lose to one that it used to beat.
    if any(rules.decide(form).length >= len(plain) for rules in case.reach.rule_sets_at(record.line)):
        return None
    return case.set_values(record, "Add the same rule with the plain character", record.value, plain.encode())


def add_later_parameter(case: Case, record: Record) -> Patch | None:
    later = re.sub(rb"(?<=\*)\?(?=[\w%\[\]-]+=)", b"&", record.value, count=1)
    if record.field is not Field.DISALLOW or later == record.value:
        return None
    return case.set_values(record, "Add the same rule with & in place of ?", record.value, later)
