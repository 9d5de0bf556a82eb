import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import ANY_OTHER
from tester.engine.crawlers.names import crawler_named
from tester.engine.editing.gate import Breach, explain
from tester.engine.editing.proposal import NoEdit, require_in_scope
from tester.engine.editing.scope import AGREEING_WITH_GOOGLE, Direction, Scope
from tester.engine.matching.patterns import Verdict, locate, split_pattern
from tester.engine.matching.robots import RobotsFile
from tester.engine.readings import GOOGLE, READINGS
from tests.engine.editing.helpers import PATHS, verdicts
from tests.engine.helpers import robots
from tests.engine.reference import patterns

STAR = "User-agent: * | Disallow: /a"
SLIP = "User-agent: * | Disalow: /a | User-agent: GPTBot | "
OPENS, CLOSES = Direction.OPENS, Direction.CLOSES
GPTBOT = frozenset({"gptbot"})


def refusal(old, new, *scopes):
    try:
        require_in_scope(robots(old), robots(new), scopes, Budget(60))
    except NoEdit as reason:
        return reason
    return None


@pytest.mark.parametrize(
    ("new", "scopes", "is_inside"),
    [
        pytest.param(STAR + " | Disallow: /ab", [], True, id="no change needs no scope"),
        pytest.param(STAR + " | Disallow: /b/c", [Scope(CLOSES, ("/b/",))], True, id="a part of the folder"),
        pytest.param(STAR + " | Disallow: /b", [Scope(CLOSES, ("/b/",))], False, id="more than the folder"),
        pytest.param(STAR + " | Disallow: /b/", [Scope(OPENS, ("/b/",))], False, id="the other direction"),
        pytest.param(STAR + " | Disallow: /b/", [Scope(CLOSES, crawlers=GPTBOT)], False, id="other crawlers"),
        pytest.param(STAR + " | Allow: /*.js", [Scope(OPENS, ("/a*.js",))], True, id="a narrow effect"),
        pytest.param(STAR + " | Allow: /a/index.html$", [Scope(OPENS, ("/a/index.html$",))], False, id="its folder"),
        pytest.param("User-agent: * | Disallow: /b", [Scope(OPENS, ("/a",)), Scope(CLOSES, ("/b",))], True, id="two"),
        pytest.param("User-agent: * | Disallow: /b", [Scope(OPENS, ("/b",)), Scope(CLOSES, ("/a",))], False, id="swap"),
        pytest.param(
            STAR + " | User-agent: MJ12bot | Disallow: /",
            [Scope(CLOSES, crawlers=frozenset({"mj12bot"}))],
            True,
            id="MJ",
        ),
    ],
)
def test_each_change_must_lie_in_a_scope(new, scopes, is_inside):
    assert (refusal(STAR, new, *scopes) is None) is is_inside


def test_a_refusal_names_who_else_is_reached_and_the_line_to_fix():
    reason = refusal(SLIP + "Allow: /", SLIP + "Disallow: /", Scope(CLOSES, crawlers=GPTBOT))
    assert reason.code == "out-of-scope"
    assert "for Googlebot, if it reads the file as RFC 9309 does" in str(reason)
    assert "line 2, “Disalow: /a”" in str(reason)


def test_the_literal_reading_counts():
    slip = STAR.replace("Disallow", "Disalow")
    assert refusal(slip, STAR, Scope(CLOSES, readings=frozenset(READINGS.values()) - {GOOGLE})) is None
    assert refusal(slip, STAR, Scope(CLOSES, readings=frozenset({GOOGLE})))


def test_other_readers_may_come_to_agree_with_google_but_not_to_disagree():
    slip = "User-agent: * | Disalow: /a"
    assert refusal(slip, STAR, AGREEING_WITH_GOOGLE) is None
    assert refusal(slip + " | Allow /a*b", STAR + " | Allow /a*b", AGREEING_WITH_GOOGLE)
    assert refusal(slip, STAR + " | Disallow: /b", AGREEING_WITH_GOOGLE)


def test_an_unfinished_proof_is_no_proof():
    tangled = "User-agent: * | Disallow: /" + "*%2F" * 20
    assert refusal(tangled, tangled + " | Allow: /bc", Scope(OPENS, ("/b",))).code == "unproven"


@pytest.mark.parametrize(("name", "lines"), [("GPTBot", []), ("YandexBot", [4])])
def test_an_empty_disallow_is_blamed_only_where_it_acts_as_a_rule(name, lines):
    old = RobotsFile(b"User-agent: GPTBot\nDisallow: /a\nUser-agent: *\nDisallow:\n")
    crawler = crawler_named(name)
    breach = Breach(crawler, crawler.reading_used, "/a", Verdict.BLOCKED, Verdict.ALLOWED, is_meant=False)
    assert list(explain(breach, old).lines) == lines


_rules = st.tuples(st.sampled_from(["Allow", "Disallow"]), patterns)


@settings(max_examples=150)
@given(st.lists(_rules, max_size=3), st.lists(_rules, max_size=2), st.lists(_rules, max_size=2), st.data())
def test_an_edit_that_passes_changes_no_url_outside_scopes_made_of_its_own_rules(kept, removed, added, data):
    old, new = (" | ".join(["User-agent: *", *map(": ".join, kept + own)]) for own in (removed, added))
    scopes = [Scope(data.draw(st.sampled_from([OPENS, CLOSES])), (pattern,)) for _, pattern in removed + added]
    if refusal(old, new, *scopes):
        return
    before, after = (verdicts(robots(it).data, ANY_OTHER) for it in (old, new))
    for path, was, now in zip(PATHS, before, after, strict=True):
        reach = (it for scope in scopes if Direction.between(was, now) is scope.direction for it in scope.patterns)
        assert was is now or any(locate(split_pattern(pattern), path) for pattern in reach)
