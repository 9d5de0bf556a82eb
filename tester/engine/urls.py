"""From what a person types to the origin and path that a crawler would request."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress, count, repeat
from operator import eq

from msgspec import Struct

from tester.engine.errors import Refusal
from tester.engine.searching import suspects

MAX_URL_LENGTH = 16_000
ROBOTS_PATH = "/robots.txt"

_LOWER_CASE_ESCAPE = re.compile(r"%(?:[a-f][0-9A-Fa-f]|[0-9A-F][a-f])")
_WEB_SCHEME = re.compile(r"https?:", re.IGNORECASE)
_OTHER_SCHEME = r"(?i)[^/?#]*:/|(?:about|data|javascript|mailto|sms|tel|view-source):"
_SECOND_SCHEME = re.compile(r"https?:/+https?(?::|//)|https?//", re.IGNORECASE)
_SECOND_URL = re.compile(r"://(?i:(?<=\shttp://)|(?<=\shttps://))")  # a search that starts with a literal is quick
_HOST_START = r"//|\[[0-9a-fA-F:.]+\]|_"
_DECORATION = r"""["'`«»\u2018-\u201f\u2039\u203a「『(\[{<•·‣◦▪●■\u2013\u2014-]|[*+>]\s"""
_AUTHORITY = re.compile(r"[^/\\?#]*")
_FILE_NAME = r"(?i)\.(?:aspx?|css|gif|html?|jpe?g|js|json|jsp|pdf|php|png|svg|txt|webp|xml)$"
_HOST_AND_PORT = re.compile(r"(?![^:]{255})(?:(?:[a-z0-9_-]{1,63}+(?:\.|(?=:|$)))++|\[[0-9a-f:]+\])(?::\d+)?")
# Most URLs in a list are normal already. For those only the origin needs the URL parser, and only once.
_PLAIN = r"[A-Za-z0-9_!$&()*+,/:;=?@~\[\]-]*+"
_NORMAL_PATH = rf"/{_PLAIN}(?:(?:(?<!/)\.|%(?!2E)[0-9A-F]{{2}}){_PLAIN})*+"
# The parser has nothing to do for a host with no international label, no number at its end and no port.
_PLAIN_ORIGIN = re.compile(r"https?://(?!.*xn--)(?:[a-z0-9-]{1,63}+\.)*+[a-z][a-z0-9-]{0,62}+")
_NORMAL_URL = re.compile(rf"(https?://[a-z0-9.-]{{1,254}}+(?::[0-9]{{1,5}}|))({_NORMAL_PATH})")
_SHORT_NORMAL_PATH = rf"(?!.{{{MAX_URL_LENGTH // 2}}}){_NORMAL_PATH}"
is_plainly_normal = re.compile(_SHORT_NORMAL_PATH).fullmatch
_OTHER_THAN_PATH = rf"(?m)\n(?!(?!//){_SHORT_NORMAL_PATH}$)"
_FIRST_FEW = 10
_ANY_ORIGIN = "https://example.com"


class BadUrl(Refusal):
    pass


class Target(Struct, frozen=True, array_like=True, gc=False):
    origin: str
    """Scheme, host and port; empty for a bare path."""
    path: str
    """Path plus query: the string that rules are matched against."""

    @property
    def url(self) -> str:
        return self.origin + self.path


def normalise(typed: str) -> Target:
    """Read a URL or a bare path as a browser's address bar would, without credentials or fragment."""
    if len(typed) <= MAX_URL_LENGTH and (normal := _NORMAL_URL.fullmatch(typed)):
        origin, path = normal.groups()
        return Target(_normal_origin(origin), path)
    text = typed.strip()
    if not text:
        raise BadUrl("Enter a URL, such as https://example.com/page.")
    _check_length(text)
    if "\n" in text or _SECOND_URL.search(text):
        raise BadUrl("This looks like several URLs. Give one at a time, or one on each line of a list.")
    if text[0] == "/" and _is_bare_path(text):
        return Target("", text if is_plainly_normal(text) else _parse(_ANY_ORIGIN + text).path)
    if _SECOND_SCHEME.match(text):
        raise BadUrl("The start of this URL is mistyped. Begin it with a single https:// or http://.")
    return _parse(text if _WEB_SCHEME.match(text) else _assume_https(text))


def already_normal(typed: Sequence[str]) -> tuple[list[Target | None], Sequence[int]]:
    """Return the Target of each URL that needs no normalising, and the places of those that `normalise` must read.

    This is the quick way through a long list, which is usually of paths or on the site of its first URL.
    """
    if len(typed) < _FIRST_FEW:
        return [None] * len(typed), range(len(typed))
    first = next(filter(None, map(_NORMAL_URL.fullmatch, typed[:_FIRST_FEW])), None)
    try:
        origin = _normal_origin(first[1]) if first else ""
    except BadUrl:
        origin = ""
    paths = list(map(str.removeprefix, typed, repeat(origin)))
    targets: list[Target | None] = list(map(Target, repeat(origin), paths))
    elsewhere = compress(count(), map(eq, paths, typed)) if origin else ()
    unsure = sorted({*suspects(re.compile(_OTHER_THAN_PATH), paths), *elsewhere})
    for at in unsure:
        targets[at] = None
    return targets, unsure


def has_scheme(typed: str) -> bool:
    return bool(_WEB_SCHEME.match(typed.strip()))


def typed_path(typed: str) -> str:
    """Return what follows the host, exactly as it was typed."""
    text = typed.strip()
    if text.startswith("/") and _is_bare_path(text):
        return text
    rest = _WEB_SCHEME.sub("", text, count=1).lstrip("/") if has_scheme(text) else text.lstrip("/")
    return rest.removeprefix(_authority(rest)) or "/"


def resolve(base: str, reference: str) -> Target:
    """Follow a Location header or a link from the page at `base`."""
    import ada_url

    try:
        joined = ada_url.join_url(base, reference)
    except ValueError:
        raise BadUrl("This is not a valid URL.") from None
    if not has_scheme(joined):
        raise BadUrl("Only http and https URLs can be followed.")
    return _parse(joined)


def absolute(text: str) -> Target | None:
    """Return the URL that `text` spells out in full, as a Sitemap line must."""
    try:
        return normalise(text) if text.lower().startswith(("http://", "https://")) else None
    except BadUrl:
        return None


def is_normal_path(path: str) -> bool:
    """Say whether a crawler could request exactly this path."""
    if is_plainly_normal(path):
        return True
    try:
        return path.startswith("/") and normalise(_ANY_ORIGIN + path).path == path
    except BadUrl:
        return False


def host_of(origin: str) -> str:
    if _PLAIN_ORIGIN.fullmatch(origin):
        return origin.partition("://")[2]
    import ada_url

    return ada_url.parse_url(origin, attributes=("hostname",))["hostname"]


def site_of(host: str) -> str:
    """A site with www and without it nearly always redirects from one to the other."""
    return host.removeprefix("www.")


def is_same_site(origin: str, other: str) -> bool:
    """Tell whether two origins have the same host, with or without www."""
    return site_of(host_of(origin)) == site_of(host_of(other))


def upper_escapes(text: str) -> str:
    return _LOWER_CASE_ESCAPE.sub(lambda escape: escape[0].upper(), text) if "%" in text else text


def _is_bare_path(text: str) -> bool:
    """`//example.com/a` names a host, and `//drafts/one` has a doubled slash."""
    return not text.startswith("//") or "." not in _authority(text[2:])


def _authority(text: str) -> str:
    return text[: _AUTHORITY.match(text).end()]  # type: ignore[union-attr]  # the pattern matches any text


def _assume_https(text: str) -> str:
    # A bullet or a curly quote would otherwise be taken into the host name, and the wrong path would be tested.
    if not (text[0].isalnum() or re.match(_HOST_START, text)):
        if re.match(_DECORATION, text):
            raise BadUrl("Remove the quotation marks, brackets or bullet around this URL.")
        start = f"“{text[0]}”" if text[0].isprintable() else "an invisible character"
        raise BadUrl(f"This starts with {start}. Start a URL with https:// and a path with /.")
    if re.match(_OTHER_SCHEME, text):
        raise BadUrl("Only http and https URLs can be tested.")
    text = text.removeprefix("//")
    host = _authority(text).rpartition("@")[2]
    # "admin/login" and "page.html" would parse as hosts, and the wrong path would be tested.
    if re.search(_FILE_NAME, host) or not (host.lower() == "localhost" or re.search("[.:。]", host)):
        raise BadUrl("This is neither a URL nor a path. Start a URL with https:// and a path with /.")
    return "https://" + text


@lru_cache(maxsize=256)
def _normal_origin(origin: str) -> str:
    return origin if _PLAIN_ORIGIN.fullmatch(origin) else _parse(origin).origin


def _parse(url: str) -> Target:
    import ada_url  # slow to import, and a plain URL does not need it

    try:
        href = ada_url.normalize_url(url)
    except ValueError:
        raise BadUrl("This is not a valid URL. Check the host name and the port.") from None
    scheme, _, authority, path = href.partition("#")[0].split("/", 3)
    origin, path = _checked_origin(scheme, authority.rpartition("@")[2]), "/" + upper_escapes(path)
    _check_length(origin + path)
    return Target(origin, path)


@lru_cache(maxsize=256)
def _checked_origin(scheme: str, host_and_port: str) -> str:
    if not _HOST_AND_PORT.fullmatch(host_and_port):
        raise BadUrl("This is not a valid host name. Check it for stray dots and punctuation.")
    return f"{scheme}//{host_and_port}"


def _check_length(url: str) -> None:
    if len(url) > MAX_URL_LENGTH:
        raise BadUrl(f"A URL can have at most {MAX_URL_LENGTH:,} characters, counted after percent-encoding.")
