import pytest

from tester.engine.checks.changes import compare_findings
from tests.engine.checks.helpers import findings_of
from tests.engine.helpers import STAR, robots

NEVER = "path-never-matches"
# The old file, the new one, the added findings with their lines, and the cleared ones.
EDITS = {
    "adds": (STAR + "Disallow: /a", STAR + "Disallow: a", [(NEVER, [2])], []),
    "clears": (STAR + "Disallow: a", STAR + "Disallow: /a", [], [NEVER]),
    "adds-one-more-line": (STAR + "Disallow: a", STAR + "Disallow: a | Disallow: b", [(NEVER, [3])], []),
    "mends-one-of-two": (STAR + "Disallow: a | Disallow: b", STAR + "Disallow: a", [], []),
    "exchanges": (STAR + "Disallow: a", STAR + "Disallow: b", [(NEVER, [2])], []),
    "moves": (STAR + "Disallow: a", "# Shop | " + STAR + "Disallow: /b | Disallow: a # old", [], []),
    "swaps-equal-rules": (STAR + "Disallow: /a | disallow:/a", STAR + "disallow:/a | Disallow: /a", [], []),
    "swaps-tied-rules": (STAR + "Disallow: /a* | Disallow: /ab", STAR + "Disallow: /ab | Disallow: /a*", [], []),
    "moves-a-rule-out-of-its-group": (
        STAR + "Disallow: /a",
        "Disallow: /a | User-agent: *",
        [("rule-outside-group", [1])],
        [],
    ),
    "makes-graver": (
        STAR + "Disallow: / | User-agent: Googlebot | User-agent: bingbot | Allow: /",
        STAR + "Disallow: /",
        [("blocks-whole-site", [2])],
        [],
    ),
    "makes-milder": (
        STAR + "Disallow: /",
        STAR + "Disallow: / | User-agent: Googlebot | User-agent: bingbot | Allow: /",
        [],
        ["blocks-whole-site"],
    ),
}


@pytest.mark.parametrize(("old", "new", "added", "cleared"), EDITS.values(), ids=EDITS)
def test_what_an_edit_adds_and_clears(old, new, added, cleared):
    now_added, now_cleared = compare_findings(robots(old), findings_of(old), robots(new), findings_of(new))
    assert [(finding.code, finding.lines) for finding in now_added] == added
    assert [finding.code for finding in now_cleared] == cleared
