"""Folders in which the home page's pictures are open, and the others that the audit never saw are not."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from tester.engine.assets import SHOP_PICTURES, other_pictures, picture_folder
from tester.engine.budget import Budget
from tester.engine.crawlers.names import KNOWN
from tester.engine.editing.resources import blocked_by_rule
from tester.engine.findings import NOTE, WARNING, Finding, make_finding
from tester.engine.matching.robots import RobotsFile
from tester.engine.phrases import listed, shortened
from tester.engine.urls import normalise
from tester.jobs.audit.evidence import HomePage, HostFile
from tester.jobs.audit.file_problems import is_editable
from tester.jobs.audit.home_problems import HOME
from tester.jobs.audit.hosts import parsed_rules
from tester.jobs.audit.problems import fingerprint

PICTURES_BLOCKED = "pictures-blocked"
IMAGE_SEARCH = KNOWN["googlebot-image"]


def half_open_folders(robots: RobotsFile, paths: Iterable[str], budget: Budget) -> dict[str, list[str]]:
    """Return the open pictures among the paths, by their folders, where a picture beside them would be blocked."""
    others = {path: own for path in paths if (own := other_pictures(path))}
    asked = list({*others, *(it for own in others.values() for it in own)})
    by_rule = blocked_by_rule(robots, [IMAGE_SEARCH], asked, budget)
    blocked = {path: rule for (rule, _), own in by_rule.items() for path in own}
    folders: dict[str, list[str]] = {}
    for path, own in others.items():
        if path not in blocked and any(it in blocked and not blocked[it].is_catch_all for it in own):
            folders.setdefault(picture_folder(path), []).append(path)
    return folders


def picture_problems(home: HomePage, host: HostFile, budget: Budget) -> Iterator[Finding]:
    targets = map(normalise, home.resources.needed if home.resources else ())
    paths = [target.path for target in targets if target.origin == host.origin]
    for folder, own in half_open_folders(parsed_rules(host), paths, budget).items():
        # A shop's product photos are sure to be there. Any other folder may hold nothing that should be found.
        severity = WARNING if folder == SHOP_PICTURES else NOTE
        message = f"robots.txt opens {listed(list(map(shortened, own)), 2)}, but not every picture in that folder."
        urls = [host.origin + path for path in own]
        finding = make_finding(PICTURES_BLOCKED, severity, (), message, site=host.origin, urls=urls, folder=folder)
        yield replace(
            finding,
            is_editable=is_editable(host),
            fingerprints=[fingerprint(PICTURES_BLOCKED, folder)],
            rests_on=[host.origin, HOME],
        )
