"""The links from a result to the other tools, which carry its site, crawlers and file along."""

from collections.abc import Sequence

from tester.jobs.expectations import DEFAULT_CRAWLERS
from tester.web.links import url
from tester.web.result_page import Action


def onward_links(
    sites: Sequence[str], crawlers: Sequence[str] = DEFAULT_CRAWLERS, *, file_of: str = "", without: str = ""
) -> list[Action]:
    """`file_of` is the id of a result whose file is not the live one. `without` is the route of a tool to leave out."""
    sites = list(filter(None, sites))
    site = sites[0] if len(sites) == 1 else ""
    links = {}
    if sites:
        label = "Audit these sites" if sites[1:] else "Audit the live site" if file_of else "Audit this site"
        links["audit"] = Action(label, url("audit", sites="\n".join(sites)))
    if site or file_of:
        source = {"from": file_of} if file_of else {"site": site}
        links["bulk"] = Action("Test a list of URLs", url("bulk", site=site, crawlers=crawlers, draft_of=file_of))
        links["traffic"] = Action("Check this file against your traffic", url("traffic", **source))
    return [link for route, link in links.items() if route != without]
