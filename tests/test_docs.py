import re

import pytest

from robotssite.command import build_parser
from tester.engine.findings import CATALOGUE
from tests.support.programs import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_page_and_its_heading(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.is_file()
        assert not anchor or anchor in anchors(target)


@pytest.mark.parametrize("command", ["audit", "traffic"])
def test_a_command_with_its_own_page_has_its_options_there(command, capsys):
    with pytest.raises(SystemExit):
        build_parser().parse_args([command, "--help"])
    options = set(re.findall(r"\[(--[a-z-]+)", capsys.readouterr().out))
    assert set(re.findall(r"`(--[a-z-]*[a-z])(?![a-z-])", (ROOT / f"docs/{command}.md").read_text("utf-8"))) == options


def test_every_finding_has_its_code_in_the_manual():
    named = {
        code for page in (ROOT / "docs").glob("*.md") for code in re.findall("`([a-z0-9-]+)`", page.read_text("utf-8"))
    }
    assert {kind.code for kind in CATALOGUE.values()} - named == set()
