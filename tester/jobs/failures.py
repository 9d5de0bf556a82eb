"""The next step after each way in which /robots.txt can fail, in words for a site owner."""

from tester.engine.file_kinds import why_not_robots_txt
from tester.engine.syntax.parser import is_html
from tester.fetching.source import Fault, Source
from tester.jobs.report import Step

_WHAT_GOOGLE_GOT = "Search Console’s robots.txt report shows whether Google has the same trouble."

_STEPS = {
    Fault.FORBIDDEN: (
        "Open the site’s /robots.txt in your browser. If it asks for a password or is refused, have your host make "
        "that one address public. If you see the file, a firewall is turning us away: paste it into the tester."
    ),
    Fault.RATE_LIMITED: (
        "The site, or its CDN, thinks that it gets too many requests. Have /robots.txt left out of that limit, since "
        "Google stops crawling the whole site when it gets this answer."
    ),
    Fault.CLIENT_ERROR: (
        "The server rejects a plain request for /robots.txt, which is usually the work of a security plugin or a "
        "firewall rule. Ask your host to let that address through."
    ),
    Fault.SERVER_ERROR: (
        "The server gives an error for /robots.txt. If the site is in maintenance mode, leave that address out of it. "
        "Otherwise tell your host or developer today: crawling stops until it is fixed."
    ),
    Fault.TIMEOUT: (
        "The server took too long. If the site is slow in your browser too, tell your host. If it is not, a firewall "
        f"may be ignoring visitors like us. {_WHAT_GOOGLE_GOT}"
    ),
    Fault.DNS: (
        "Check the spelling of the address, and try it with and without www. If it is right, the domain may have "
        "expired or have no DNS record for this name: ask the company that you registered it with."
    ),
    Fault.CERTIFICATE: (
        "Have your host renew or replace the site’s https certificate, so that it covers this exact name and comes "
        "with its whole chain. A browser can hide this fault, but crawlers stop at it."
    ),
    Fault.TLS_HANDSHAKE: (
        "The server did not set up a secure connection. Ask your host whether https is turned on for this name."
    ),
    Fault.CONNECTION_REFUSED: (
        "Nothing accepts visitors at this address. Check the address and any port in it, then ask your host whether "
        "the web server is running."
    ),
    Fault.CONNECTION_FAILED: (
        f"The connection broke before any answer. Try again, and tell your host if it lasts. {_WHAT_GOOGLE_GOT}"
    ),
    Fault.CUT_SHORT: (
        "The file arrived incomplete or damaged. Try again. If it lasts, clear the CDN’s copy of /robots.txt, and ask "
        "your host to check how that file is compressed."
    ),
    Fault.TOO_MANY_REDIRECTS: (
        "Crawlers give up on robots.txt after five redirects. Have your developer serve the file at this address "
        "itself, or send it to its last address in one step."
    ),
    Fault.REDIRECT_LOOP: (
        "The redirects go round in a circle, often because one rule adds www or https and another removes it. Have "
        "your host or developer keep only one of them."
    ),
    Fault.NO_LOCATION: (
        "The server says that the file has moved, but not where to. Have your developer fix or remove that redirect."
    ),
    Fault.CHALLENGE: (
        "Your firewall’s logs tell what real crawlers get. Have /robots.txt left out of its bot check. To test now, "
        "open the site’s /robots.txt in your own browser, copy all of its text, and paste that into the tester."
    ),
}
_OF_ANY_REQUEST = (
    Fault.DNS,
    Fault.CERTIFICATE,
    Fault.TLS_HANDSHAKE,
    Fault.CONNECTION_REFUSED,
    Fault.CONNECTION_FAILED,
    Fault.REDIRECT_LOOP,
)
_HTTPS_IS_OFF = (Fault.CONNECTION_REFUSED, Fault.CONNECTION_FAILED, Fault.TLS_HANDSHAKE, Fault.TIMEOUT)

_TRY_HTTP = Step(
    "try-http",
    "The address had no http:// or https://, so we tried https. If the site is http only, test it with that.",
)
_WEB_PAGE = Step(
    "web-page",
    "The site answers /robots.txt with an ordinary page, as many do for an address that they do not know. Upload a "
    "plain text robots.txt to the site’s top folder, or have your developer make that address answer 404.",
)
_PLAIN_TEXT = Step(
    "plain-text",
    "Open the site’s /robots.txt in your browser. If it shows an error, tell your host. Otherwise save your rules "
    "again as plain text in UTF-8, and upload that file.",
)

FAILURE_STEPS = frozenset({*_STEPS, _TRY_HTTP.code, _WEB_PAGE.code, _PLAIN_TEXT.code})


def connection_steps(fault: Fault | None) -> list[Step]:
    """Return the step for a fault that is fixed in the same way whatever was requested."""
    return [Step(fault.value, _STEPS[fault])] if fault and fault in _OF_ANY_REQUEST else []


def failure_steps(source: Source, *, assumed_https: bool = False) -> list[Step]:
    """Return none for a file that was read, or that simply does not exist. A step's code is its fault's."""
    if source.retrieval is None:
        return []
    fault = source.retrieval.fault
    steps = [Step(fault.value, _STEPS[fault])] if fault and fault in _STEPS else []
    if assumed_https and fault in _HTTPS_IS_OFF:
        steps.insert(0, _TRY_HTTP)
    if is_html(source.data):
        steps.append(_WEB_PAGE)
    elif why_not_robots_txt(source.data):
        steps.append(_PLAIN_TEXT)
    return steps
