import pytest

from tester.engine.compare.involved import InvolvedRules, changed_values
from tester.engine.crawlers.names import GOOGLEBOT
from tester.engine.matching.robots import RobotsFile

RULES = ["/shop", "/shop/cart/", "/shop/help", "/blog/", "/*.pdf$", "/%73hop/x", "/app/index.html"]
FOR_ANY_URL = {"/*.pdf$", "/%73hop/x"}


def view_of(values):
    return RobotsFile("\n".join(["User-agent: *", *(f"Allow: {value}" for value in values)]).encode()).google


@pytest.mark.parametrize(
    ("added", "involved"),
    [
        pytest.param("/shop/c", {"/shop", "/shop/cart/"}, id="shorter-and-longer-rules"),
        pytest.param("/news", set(), id="new-folder"),
        pytest.param("/app/$", {"/app/index.html"}, id="index-page-stands-for-its-folder"),
        pytest.param("/shop/%63", {"/shop", "/shop/cart/", "/shop/help"}, id="escape-ends-the-stem"),
        pytest.param("/*?sort=", set(RULES), id="leading-wildcard"),
    ],
)
def test_an_edit_involves_the_rules_that_could_share_a_url_with_it(added, involved):
    old, new = view_of(RULES), view_of([*RULES, added])
    rules = InvolvedRules(GOOGLEBOT, set().union(*changed_values(old, new, GOOGLEBOT))).in_view(old).rules
    assert {RULES[rule.line - 2] for rule in rules} == involved | FOR_ANY_URL


def test_moving_and_repeating_rules_changes_no_stem():
    assert changed_values(view_of(RULES), view_of(RULES[::-1] * 2), GOOGLEBOT) == (set(), set())
