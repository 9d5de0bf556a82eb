"""From what was typed or listed to the origins that an audit reads."""

from contextlib import suppress
from ipaddress import ip_address
from typing import NamedTuple

from tester.engine.errors import Refusal, TooLarge
from tester.engine.phrases import quoted
from tester.engine.urls import BadUrl, host_of, normalise
from tester.jobs.audit.request import AuditRequest
from tester.lists.entries import UrlList, excerpt
from tester.lists.logs.misplaced import refuse_log_lines

MAX_SITES = 100
MAX_ALSO = 10

NO_ADDRESS = "This is not a site’s address, such as example.com."


class Entry(NamedTuple):
    address: str
    is_origin: bool


def _origin_in(text: str) -> str:
    cell = UrlList()
    cell.add_cell(1, text.strip())  # It sets aside what only a URL parser takes for a host, such as an e-mail address.
    try:
        return normalise(text).origin if cell.texts else ""
    except BadUrl:
        return ""


def entry_of(text: str) -> Entry:
    if origin := _origin_in(text):
        return Entry(origin, True)
    return _no_address(excerpt(text))


def _no_address(shown: str) -> Entry:
    """Return the entry for text that is no site's address.

    An excerpt drops what may be a password, and the rest of an e-mail address must not then pass for a site.
    """
    return Entry(f"…@{shown}" if _origin_in(shown) else shown, False)


def origins_of(texts: list[str]) -> list[str]:
    """Return the other hosts of a site. Unlike in a list of sites, a mistake here refuses the audit."""
    if len(texts) > MAX_ALSO:
        raise TooLarge(f"An audit takes at most {MAX_ALSO} other hosts of the site.")
    entries = list(map(entry_of, texts))
    for entry in entries:
        if not entry.is_origin:
            raise Refusal(f"{quoted(entry.address)} is not a host’s address, such as shop.example.com.")
    return [entry.address for entry in entries]


def read_entries(request: AuditRequest) -> tuple[list[Entry], list[str]]:
    """Return the entries in order, and the list reader's notes. A list may name a site many times, as a crawl does."""
    refuse_log_lines(request.sites, "a list of sites")
    _check_count(len(request.sites))
    entries, notes = list(map(entry_of, request.sites)), []
    if request.site_list is not None:
        from tester.lists.sites import read_sites

        listed = read_sites(request.site_list, request.column)
        rows = [(row, Entry(origin, True)) for row, origin in listed.entries]
        rows += [(skipped.row, _no_address(skipped.entry)) for skipped in listed.skipped]
        rows.sort(key=lambda numbered: numbered[0])
        entries, notes = list(dict.fromkeys([*entries, *(entry for _, entry in rows)])), listed.notes
    _check_count(len(entries))
    if not entries:
        raise Refusal("Give a site’s address, such as example.com.")
    if len(entries) == 1 and not entries[0].is_origin:
        raise Refusal(f"{quoted(entries[0].address)} is not a site’s address, such as example.com.")
    return entries, notes


def _check_count(count: int) -> None:
    if count > MAX_SITES:
        raise TooLarge(f"One audit takes at most {MAX_SITES} sites, and this list has {count:,}. Split the list.")


def variants_of(origin: str) -> list[str]:
    """Return the site's other addresses: on http and https, with and without www."""
    host = host_of(origin)
    with suppress(ValueError):
        ip_address(host.strip("[]"))
        return []
    if not origin.endswith(host):
        return []
    twin = host.removeprefix("www.") if host.startswith("www.") else f"www.{host}"
    names = [host, twin] if "." in host and "." in twin else [host]
    entries = (entry_of(f"{scheme}://{name}") for scheme in ("https", "http") for name in names)
    return [entry.address for entry in entries if entry.is_origin and entry.address != origin]
