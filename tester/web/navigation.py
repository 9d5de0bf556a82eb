"""The entries of the navigation, and the forms behind each."""

from typing import NamedTuple

from tester.web.links import url


class Tab(NamedTuple):
    route: str
    label: str


class NavLink(NamedTuple):
    route: str
    label: str
    offer: str
    """What the home page says of it."""
    tabs: tuple[Tab, ...] = ()

    def leads_to(self, path: str) -> bool:
        return path in (url(self.route), *(url(tab.route) for tab in self.tabs))


NAV_LINKS = (
    NavLink(
        "url-test",
        "Test",
        "See whether a crawler may fetch a URL, a list of them, or a page with all that it loads.",
        (Tab("url-test", "One URL"), Tab("bulk", "A list or sitemap"), Tab("page-check", "A page’s indexing")),
    ),
    NavLink("audit", "Audit", "Give your site’s address. Learn what is wrong, and get one corrected file."),
    NavLink(
        "traffic", "Traffic", "Give your access log. See who crawls, and what you can block without losing visitors."
    ),
    NavLink(
        "editor",
        "Edit",
        "Fix the file, shut out AI training, or check a whole new file. See what changes before you publish it.",
        (Tab("editor", "Edit the file"), Tab("compare", "Compare two files")),
    ),
)


def tabs_at(path: str) -> tuple[Tab, ...]:
    return next((link.tabs for link in NAV_LINKS if link.leads_to(path)), ())
