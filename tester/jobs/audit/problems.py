"""What the audit's findings have in common: their fingerprints, and their order of gravity."""

from hashlib import sha256

from tester.engine.findings import Finding

# Among problems of one severity these come first, in this order. The file's other findings keep their own order.
_GRAVEST = (
    "hosts-differ",
    "blocks-whole-site",
    "file-unreachable",
    "home-page-blocked",
    "home-page-noindex",
    "soft-404",
    "file-challenged",
    "html-body",
    "file-not-readable",
    "sitemap-url-blocked",
    "resource-blocked",
    "hidden-page-open",
    "sitemap-picture-blocked",
    "pictures-blocked",
    "sitemap-url-elsewhere",
    "sitemap-unreadable",
)


def name_engines(tokens: list[str]) -> str:
    """Name a single engine, so that it does not read as all of them. Several are "search engines"."""
    return tokens[0] if len(tokens) == 1 else "search engines"


def fingerprint(*parts: object) -> str:
    return sha256("\n".join(map(str, parts)).encode(errors="replace")).hexdigest()[:16]


def gravity(problem: Finding) -> tuple[int, int]:
    return problem.severity.order, _GRAVEST.index(problem.code) if problem.code in _GRAVEST else len(_GRAVEST)
