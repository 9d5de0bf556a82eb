"""The hosts, paths and referrers of a log, in the forms that are counted and kept."""

import re
from urllib.parse import quote

from tester.engine.urls import BadUrl, is_plainly_normal, normalise

_ORIGIN = re.compile(r"https?://([^/?]*)/?", re.IGNORECASE)
_UNSAFE = re.compile(r"[^!-\[\]-~]+")
_HOST = re.compile(r"((?:[a-z0-9_-]{1,63}\.){1,10}[a-z][a-z0-9-]{1,62})\.?(?::\d+)?")
# Only the search pages count: mail.google.com and accounts.google.com send people to URLs of their own.
_SEARCH_PAGE = re.compile(
    r"""https?://(?:www\.|m\.)?(?:
        (?:(?:images\.|encrypted\.|news\.)?google|yandex|ya)\.(?:com?\.)?[a-z]{2,3}
        | (?:(?:cn|www\d)\.)?bing\.com | (?:(?:html|lite|noai)\.)?duckduckgo\.com
        | (?:[a-z]{1,2}\.)?search\.yahoo\.co[a-z.]+
        | (?:baidu|sogou|so|qwant|startpage|kagi|mojeek|ask)\.com | ecosia\.org
        | search\.(?:brave\.com|naver\.com|seznam\.cz|daum\.net|aol\.com)
    )(?::\d+)?(?:[/?]|$) | android-app://com\.google\.android\.googlequicksearchbox""",
    re.VERBOSE | re.IGNORECASE,
)
_PARAMETER = re.compile(r"(?<=[?&;])([^?&;=]*+)=([^&;]*+)")
_PERSONAL_NAME = re.compile(
    r"token|secret|passw|pwd|auth|sess|nonce|signature|mail|phone|address|(?:first|last|full|user).?name|clid|"
    r"braid|srsltid|(?:^|[_-])(?:key|apikey|sig|sid|uid|code|otp|jwt|name|user|tel|ip|gl|ga|eid|hsenc)$",
    re.IGNORECASE,
)
_PERSONAL_VALUE = re.compile(r"@|%40|\d+\.\d+\.\d+\.\d+|(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{20}", re.IGNORECASE)


def host_name(logged: str | None) -> str:
    """Return "" for anything but a name. Where a log has an address for the host, it can be the visitor's."""
    found = _HOST.fullmatch((logged or "").lower())
    return found[1] if found else ""


def split_origin(target: str) -> tuple[str | None, str]:
    """Return the host, if the request was logged as a whole URL, and the rest."""
    origin = _ORIGIN.match(target)
    return (origin[1], "/" + target[origin.end() :]) if origin else (None, target)


def normal_path(target: str) -> str:
    """Return the path and query that rules are matched against, or "" if the request has none."""
    if is_plainly_normal(target):
        return target
    _, target = split_origin(target)
    if not target.startswith("/"):
        return ""
    try:
        escaped = _UNSAFE.sub(lambda found: quote(found[0], errors="surrogateescape"), target)
        return normalise("https://example.com" + escaped).path
    except (BadUrl, UnicodeError):
        return ""


def is_search_page(referrer: str | None) -> bool:
    return bool(referrer and _SEARCH_PAGE.match(referrer))


def without_personal_values(path: str) -> str:
    """Empty each parameter that could identify a visitor. Its name stays, since that is what rules match."""
    if "=" not in path:
        return path
    return _PARAMETER.sub(
        lambda it: f"{it[1]}=" if _PERSONAL_NAME.search(it[1]) or _PERSONAL_VALUE.search(it[2]) else it[0], path
    )
