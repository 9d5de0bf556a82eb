"""Text that a program was meant to replace: template syntax, and a router's parameters."""

import re
from collections.abc import Iterator

from tester.engine.checks.faults import LineFault, merge_faults, shared_fault
from tester.engine.checks.subject import Subject
from tester.engine.findings import ERROR, WARNING, Finding, make_finding
from tester.engine.phrases import quoted
from tester.engine.syntax.parser import RULE_FIELDS, Field, Record

_TEMPLATE_TAG = rb"""(?x)
    \{\{ .{0,200}? \}\} | \{% .{0,200}? %\} | \{!! .{0,200}? !!\}     # Liquid, Jinja, Go, Handlebars, Blade
  | ^\{[{%\#] | \{\# .{0,200}? \#\} | %%\w+%%
  | <%(?![0-9A-F]{2}) (?:.{0,200}?%>)?                                # ERB, EJS, ASP, JSP
  | <\?(?:php|=|\s) (?:.{0,200}?\?>)?
  | [$\#]\{ [^{}]{1,200} \} | \$\( [\w.]+ \)                          # JavaScript, shells, Ruby, make
  | \{\$ [^{}]{1,200} \} | ^\{ /?(?:if|else|foreach)\b [^{}]* \}      # Smarty
  | \[% .{0,200}? %\] | \[\[ [+*~!$] [^\]]{1,200} \]\]                # Template Toolkit, MODX
  | ^</?\#[a-z]+ | <!--\#[a-z]+                                       # FreeMarker, server-side includes
  | ^@(?:if|else|endif|foreach|endforeach|model|using|inherits|page)\b | @(?:Model|ViewBag|Url|Request)\.\w+
  | @@\w+@@ | %\(\w+\)s | %[A-Z]+(?:_[A-Z]+)+% | \$[A-Z]+(?:_[A-Z]+)+\b
"""
# These can be part of a real path, but not of a host name or the start of a value.
_LEADING_VARIABLE = (
    rb"(?:https?://(?:www\.)?)?(\$[A-Za-z_]\w*|%[A-Za-z_]{3,}%|__[A-Z][A-Z_]*__|\{[\w.]+\}|\[\[[^\]]+\]\])"
)
# Every tag and variable above holds one of these.
_TEMPLATE_SIGN = re.compile(rb"[{<$\[@%]|__")
# Sites block `/*{{url}}` on purpose, where their own pages leak such links.
_LEAKED_LINK = rb"/?\*(?:/\*)*/?(?:\{\{|\$[{(]|@@)[^/\s]*/?\*?\Z"
_CODE_BLOCK_ENDS = {b"<?": b"?>", b"<%": b"%>", b"{%": b"%}", b"{{": b"}}", b"{#": b"#}"}
_FRONT_MATTER_FENCES = (b"---", b"+++")

ROUTE_PARAMETER = rb"""(?x)
    (?<=/) (?:
        @?:[A-Za-z_][\w-]* (?:\([^/]*\))? [*+?]?                      # Express, Rails, Vue Router
      | \[\[? (?:\.\.\.)? (?!\w-\w)[A-Za-z_][\w=:-]* \]\]?            # Next.js, Nuxt, SvelteKit
      | \$(?!metadata|batch|value|count|ref\b|file\b|links|defaultview|searchform)[a-z][A-Za-z_]*  # Remix, not OData
      | \(:[a-z]+\)                                                   # CodeIgniter
      | %[a-z_]{4,}%                                                  # WordPress
    ) (?=[/.(?]|-[\[:]|\*?\$?\Z)
  | (?<!\*) \{ (?!search_term_string) \*{0,2} [A-Za-z_][\w-]*         # OpenAPI, Laravel, ASP.NET, Go
        (?:[:=][^/]*|[?*+]|\.\.\.)? \}
  | \(\?P?<\w+>[^/]*\)
  | (?<!\*) < (?:\w+:)? (?!br>)[A-Za-z_][\w-]* (?::[^/]*)? >          # Django, Flask
"""
_CONFLICT_MARKER = re.compile(rb"(?:<{7}|>{7}|\|{7})(?= [^<>]*$|$)|={7}\s*$")


def template_left_in(subject: Subject) -> Iterator[Finding]:
    records = subject.unusual_records() if _TEMPLATE_SIGN.search(subject.robots.parsed.data) else []
    faults = {fault.line: fault for fault in _template_tags(subject, records)}
    # Crawlers skip front matter, so alone it only shows that the file missed its build step.
    severity = ERROR if faults else WARNING
    if block := _front_matter(subject):
        message = f"Lines {block[0].line} to {block[-1].line} are a site generator’s front matter."
        faults |= {fault.line: fault for fault in shared_fault((record.line for record in block), severity, message)}
    return merge_faults("template-left-in", faults.values())


def _front_matter(subject: Subject) -> list[Record]:
    records = subject.robots.parsed.records
    if not records or (fence := records[0].name) not in _FRONT_MATTER_FENCES:
        return []
    for end, record in enumerate(records[1:], 2):
        if record.name == fence:
            return records[:end]
        if record.field is Field.USER_AGENT:
            break
    return []


def _template_tags(subject: Subject, records: list[Record]) -> Iterator[LineFault]:
    awaited_end = b""
    for record in records:
        if not (awaited_end or _TEMPLATE_SIGN.search(subject.written(record))):
            continue
        subject.budget.check()
        text = re.split(rb"(?<![{<])(?<!</)(?<!<!--)#(?![{}])", subject.written(record), maxsplit=1)[0].strip()
        if awaited_end:
            if awaited_end in text:
                awaited_end = b""
            if record.field in (Field.OTHER, Field.UNREADABLE) or not awaited_end:
                yield LineFault(record.line, ERROR, f"{quoted(text)} is program code that was never run.")
        elif tag := _template_tag_in(record, text):
            yield LineFault(record.line, ERROR, f"{quoted(tag)} is template code, which crawlers take as plain text.")
            end = _CODE_BLOCK_ENDS.get(text[:2], b"")
            awaited_end = b"" if end in subject.written(record) else end


def _template_tag_in(record: Record, text: bytes) -> bytes | None:
    if record.field in RULE_FIELDS and re.match(_LEAKED_LINK, record.value):
        return None
    if tag := re.search(_TEMPLATE_TAG, text):
        return tag[0]
    if record.field is not Field.OTHER and (variable := re.match(_LEADING_VARIABLE, record.value or record.name)):
        return variable[1]
    return None


def route_placeholder(subject: Subject) -> Iterator[Finding]:
    faults = []
    for record in subject.unusual_rules():
        # A `?` starts the query unless it belongs to a placeholder, as in `{id?}` and `(?P<id>…)`.
        path = re.split(rb"(?<!\()\?(?![}/])", record.value[:500], maxsplit=1)[0]
        if not re.match(_LEAKED_LINK, path) and (parameter := re.search(ROUTE_PARAMETER, path)):
            message = f"In {quoted(record.value)}, {quoted(parameter[0])} stands only for those very characters."
            faults.append(LineFault(record.line, ERROR, message))
    return merge_faults("route-placeholder", faults)


def merge_conflict(subject: Subject) -> Iterator[Finding]:
    if b"<" not in subject.robots.data and b">" not in subject.robots.data:
        return
    records = subject.unusual_records(Field.OTHER, Field.UNREADABLE)
    markers = {it.line: found[0] for it in records if (found := _CONFLICT_MARKER.match(subject.written(it)))}
    # A row of equals signs alone is a common ornament.
    if any(marker.startswith((b"<", b">")) for marker in markers.values()):
        message = "These lines are the markers that Git leaves where two edits of a file clash."
        yield make_finding("merge-conflict", ERROR, list(markers), message)
