"""The state of a site, or of a list of them, in one sentence."""

from collections.abc import Callable, Sequence

from tester.engine.findings import ERROR, NOTE, WARNING, Finding, count_of
from tester.engine.phrases import counted, listed
from tester.jobs.audit.hosts import short_name
from tester.jobs.audit.problems import name_engines

_MOST_CLAUSES = 3
_COUNTED_BLOCKS = ("sitemap-url-blocked", "resource-blocked", "share-image-blocked", "sitemap-picture-blocked")
_MIXED_BLOCKS = "mixed-blocks"


def _url_count(problems: Sequence[Finding]) -> int:
    return len({url for problem in problems for url in problem.urls})


def _are(problems: Sequence[Finding], one: str, many: str) -> str:
    count = _url_count(problems)
    return f"{one} is" if count == 1 else f"{count:,} {many} are"


def _blocked(problems: Sequence[Finding], one: str, many: str) -> str:
    return f"{_are(problems, one, many)} blocked"


def _file_on(problems: Sequence[Finding]) -> str:
    return f"the robots.txt of {short_name(problems[0].site or '')}"


_CLAUSES: dict[str, Callable[[Sequence[Finding]], str]] = {
    "hosts-differ": lambda found: found[0].title,
    "address-silent": lambda found: found[0].title.replace("Nothing", "nothing"),
    "host-not-asked": lambda found: found[0].title,
    "blocks-whole-site": lambda found: f"{_file_on(found)} shuts out {name_engines(found[0].shuts_out)}",
    "file-unreachable": lambda found: f"{_file_on(found)} cannot be read",
    "file-not-served": lambda found: f"{_file_on(found)} is not being served",
    "file-not-readable": lambda found: f"{_file_on(found)} is not readable",
    "file-refused": lambda found: f"{_file_on(found)} was refused to us",
    "file-challenged": lambda found: f"a firewall hides {_file_on(found)}",
    "html-body": lambda found: f"{_file_on(found)} is a web page",
    "not-utf8": lambda found: f"{_file_on(found)} is not saved as UTF-8",
    "home-page-blocked": lambda _: "the home page is blocked",
    "home-page-noindex": lambda _: "the home page tells search engines not to list it",
    "home-page-unreadable": lambda _: "the home page could not be read",
    "soft-404": lambda _: "the home page looks like a missing page",
    "canonical-elsewhere": lambda _: "the home page asks for another URL to be listed",
    "canonical-conflict": lambda _: "the home page’s canonicals disagree",
    "canonical-ignored": lambda _: "a canonical of the home page is ignored",
    "unavailable-after": lambda _: "the home page has an end date that cannot be read",
    "sitemap-url-blocked": lambda found: _blocked(found, "a page in the sitemap", "pages in the sitemap"),
    "resource-blocked": lambda found: _blocked(
        found, "a file that the home page needs", "files that the home page needs"
    ),
    "share-image-blocked": lambda found: _blocked(found, "the share image", "share images"),
    "sitemap-picture-blocked": lambda found: _blocked(found, "a picture in the sitemap", "pictures in the sitemap"),
    _MIXED_BLOCKS: lambda found: _blocked(found, "a page or file that the site needs", "of its pages and files"),
    "hidden-page-open": lambda found: (
        f"{_are(found, 'a page that you chose to hide', 'pages that you chose to hide')} open"
    ),
    "pictures-blocked": lambda _: "some pictures are kept out of image search",
    "link-blocked": lambda _: "a rule catches a linked page by accident",
    "crawler-shut-out": lambda found: found[0].title,
    "resource-not-public": lambda _: "the home page names files at a private address",
    "page-truncated": lambda _: "the home page is too large for Google",
    "sitemap-url-elsewhere": lambda found: f"the sitemap lists URLs on {short_name(found[0].site or '')}",
    "sitemap-namespace": lambda _: "a sitemap lacks the right namespace",
    "sitemap-too-long": lambda _: "a sitemap is too long",
    "sitemap-unreadable": lambda found: f"{_are(found, 'a sitemap', 'sitemaps')} unreadable",
    "sitemap-empty": lambda _: "the sitemap lists no pages",
    "sitemap-url-invalid": lambda _: "a sitemap has entries that are not full URLs",
    "sitemap-nested-index": lambda _: "a sitemap index lists another index",
}


def tally(problems: Sequence[Finding]) -> str:
    counts = {severity: count_of(problems, severity) for severity in (ERROR, WARNING, NOTE)}
    return listed([counted(count, severity) for severity, count in counts.items() if count])


def problems_sentence(origin: str, problems: Sequence[Finding]) -> str:
    """`problems` are the errors and warnings, worst first."""
    by_code: dict[str, list[Finding]] = {}
    # A problem with details blocks URLs of several kinds, so no kind has a count of its own then.
    is_mixed = any(problem.details for problem in problems if problem.code in _COUNTED_BLOCKS)
    for problem in problems:
        code = _MIXED_BLOCKS if is_mixed and problem.code in _COUNTED_BLOCKS else problem.code
        by_code.setdefault(code if code in _CLAUSES else "", []).append(problem)
    # When search engines are shut out altogether, nothing else belongs in the same breath.
    is_shut = problems[0].severity is ERROR and problems[0].code in ("hosts-differ", "blocks-whole-site")
    told = list(by_code.items())[: 1 if is_shut else _MOST_CLAUSES]
    clauses = [
        _CLAUSES[code](found) if code else f"robots.txt has {counted(len(found), 'problem')}" for code, found in told
    ]
    state = " and ".join(filter(None, [", ".join(clauses[:-1]), clauses[-1]]))
    site = short_name(origin)
    if f" {site} " in f" {clauses[0]} " or _file_on(told[0][1]) in clauses[0] or is_shut:
        starts_with_host = told[0][0] in ("hosts-differ", "host-not-asked")
        return f"{state if starts_with_host else state[0].upper() + state[1:]}."
    return f"On {site}, {state}."


def sites_sentence(total: int, with_errors: int, with_warnings: int, only_worse: int) -> str:
    counts = ((with_errors, "errors"), (with_warnings, "warnings only" if with_errors else "warnings"))
    parts = [f"{count:,} {'has' if count == 1 else 'have'} {what}" for count, what in counts if count]
    if only_worse:
        parts.append(f"{only_worse:,} {'closes' if only_worse == 1 else 'close'} more to search engines than before")
    if not parts:
        return f"We found no errors or warnings in the robots.txt of {counted(total, 'site')}."
    return f"Of {counted(total, 'site')}, {listed(parts)}."
