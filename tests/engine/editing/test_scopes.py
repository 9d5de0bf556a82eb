"""Every edit that is offered for an odd file stays in its scope, by brute force and under every reading."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from tester.engine.budget import Budget
from tester.engine.checks import check_file
from tester.engine.checks.injected import injected_ranges
from tester.engine.crawlers.crawler import ANY_OTHER, Purpose
from tester.engine.editing.gate import find_breach
from tester.engine.editing.keys import propose
from tester.engine.editing.proposal import NoEdit
from tester.engine.editing.repairs import list_repairs
from tester.engine.editing.rule_plans import Extent
from tester.engine.editing.scope import AGREEING_WITH_GOOGLE, Direction, Scope
from tester.engine.editing.switch_marks import marked_purposes
from tester.engine.editing.verdict_change import VerdictChange, Whom, audiences_for, extents_for
from tester.engine.editing.verdicts import change_verdict
from tester.engine.readings import GOOGLE
from tests.engine.editing.helpers import ORIGIN, block_parameter, caveats, robots
from tests.engine.editing.odd_files import CRAWLERS, NAMES, PATHS, changes, naive_verdicts, odd_files
from tests.engine.reference import naive_matches, patterns

purposes = st.sampled_from([Purpose.AI_TRAINING, Purpose.AI_TRAINING, Purpose.SEARCH, Purpose.SEO, Purpose.ADS])


def offered(key, file):
    """The proposal as a list of one, or no proposal. Cloudflare's block comes through every edit."""
    with suppress(NoEdit):
        made = propose(key, file, ORIGIN, Budget(60))
        assert len(injected_ranges(file.with_data(made.data))) == len(injected_ranges(file))
        return [made]
    return []


def outside(scopes, old, data):
    """The changes that lie in none of the scopes."""
    new = old.with_data(data)

    def admits(scope, crawler, reading, path, direction):
        # In a scope, * stands for each crawler that neither we nor the files know.
        is_named = crawler.operator or any(crawler.token.lower() in it.read_as(reading).by_name for it in (old, new))
        if not (scope.applies_to(crawler, reading) or (not is_named and scope.applies_to(ANY_OTHER, reading))):
            return False
        if scope.agrees_with not in (None, reading):
            at = PATHS.index(path)
            if naive_verdicts(new, crawler, reading)[at] == naive_verdicts(new, crawler, scope.agrees_with)[at]:
                return True
        rules = [(1, "Disallow", pattern) for pattern in scope.patterns]
        return Direction[direction.upper()] in scope.direction and naive_matches(rules, path, reading.code)

    return [change for change in changes(old, data) if not any(admits(scope, *change) for scope in scopes)]


@settings(max_examples=150)
@given(odd_files(), odd_files(), st.data())
def test_the_gate_misses_no_change_outside_a_scope(old, other, data):
    lines, at = old.data.splitlines(), data.draw(st.integers(0, 6))
    lines[at : at + data.draw(st.integers(0, 1))] = other.all_lines[-1:]
    new = old.with_data(b"\n".join(lines))
    scope = st.builds(
        Scope,
        st.sampled_from([*Direction, Direction.EITHER]),
        st.sampled_from([("/",), ("/a",), ("/*b", "/$"), ("/a/", "/b")]),
        st.none() | st.frozensets(st.sampled_from([name.lower() for name in NAMES])),
    )
    scopes = data.draw(st.lists(scope | st.just(AGREEING_WITH_GOOGLE), max_size=3))
    if outside(scopes, old, new.data):
        assert find_breach(old, new, scopes, Budget(60))


@settings(max_examples=100)
@given(odd_files(), purposes)
def test_blocking_closes_only_to_the_purpose_and_allowing_gives_the_file_back(file, purpose):
    for made in offered(f"block:{purpose}", file):
        assert {(crawler.purpose, way) for crawler, _, _, way in changes(file, made.data)} <= {(purpose, "closes")}
        blocked = file.with_data(made.data)
        meant = [it for it in CRAWLERS if it.purpose is purpose]
        left = {verdict for it in meant for verdict in naive_verdicts(blocked, it, it.reading_used)}
        assert left == {"blocked"} or (injected_ranges(file) and "not-reached" in caveats(made))
        assert not offered(f"block:{purpose}", blocked)
        assert [it.data for it in offered(f"allow:{purpose}", blocked)] == [file.data]


@settings(max_examples=40)
@given(odd_files(), st.permutations([Purpose.SEARCH, Purpose.SEO, Purpose.AI_TRAINING]), st.data())
def test_several_blocks_are_undone_in_any_order(file, blocking, data):
    edited = file
    for purpose in blocking:
        for made in offered(f"block:{purpose}", edited):
            edited = file.with_data(made.data)
    for purpose in data.draw(st.permutations(marked_purposes(edited))):
        edited = file.with_data(propose(f"allow:{purpose}", edited, ORIGIN, Budget(60)).data)
    assert edited.data == file.data


def is_live_test(crawler, purpose):
    return (crawler.token, purpose) == ("Google-InspectionTool", Purpose.SEARCH)


@settings(max_examples=150)
@given(odd_files(), purposes)
def test_allowing_opens_only_to_the_purpose_and_a_second_run_changes_nothing(file, purpose):
    for made in offered(f"allow:{purpose}", file):
        for crawler, reading, path, way in changes(file, made.data):
            assert crawler.purpose is purpose or is_live_test(crawler, purpose)
            if way == "closes":
                # Had it parted its group where Bing or Yandex does, it now gets the * rules like anyone else.
                assert crawler.reading is None
                assert reading.code in ("bing", "yandex")
                assert naive_verdicts(file.with_data(made.data), crawler, GOOGLE)[PATHS.index(path)] == "blocked"
        assert not offered(f"allow:{purpose}", file.with_data(made.data))


@settings(max_examples=200)
@given(
    odd_files(),
    st.sampled_from(["/", "/a", "/ab", "/a/", "/a/b", "/b/a", "/a/index.htm", "/?s=1", "/a?b&s=1"]),
    st.sampled_from(CRAWLERS),
    st.data(),
)
def test_a_verdict_edit_changes_only_what_was_chosen(file, path, asked, data):
    wish = VerdictChange(asked, path)
    extent, whom = data.draw(st.sampled_from(extents_for(wish))), data.draw(st.sampled_from(audiences_for(wish)))
    wanted = wish.verdict_wanted(file)
    is_chosen_url = {
        Extent.URL: lambda it: it == path or (it + "index.htm" == path and wanted == "allowed"),
        Extent.QUERY: lambda it: it.startswith(path.partition("?")[0] + "?"),
        Extent.PARAMETER: lambda it: "?s=" in it or "&s=" in it,
        Extent.FOLDER: lambda it: it.startswith(path.rpartition("/")[0] + "/"),
        Extent.SITE: bool,
    }[extent]
    is_chosen_crawler = {
        Whom.CRAWLER: lambda it: asked.token in it.chain,
        Whom.PURPOSE: lambda it: (
            it.purpose is asked.purpose or (wanted == "allowed" and is_live_test(it, asked.purpose))
        ),
        Whom.EVERYONE: bool,
    }[whom]
    proposals = []
    with suppress(NoEdit):
        proposals = change_verdict(file, wish, extent, whom, Budget(60))
    for made in proposals:
        assert naive_verdicts(file.with_data(made.data), asked, asked.reading_used)[PATHS.index(path)] == wanted
        for crawler, _, changed, way in changes(file, made.data):
            assert is_chosen_url(changed)
            assert is_chosen_crawler(crawler)
            assert way == ("closes" if wanted == "blocked" else "opens")


_rules = st.lists(st.tuples(st.sampled_from(["Allow", "Allow", "Disallow"]), patterns, st.integers(0, 12)), max_size=4)


@settings(max_examples=60)
@given(_rules, _rules, st.sampled_from(["", " | Allow: /js/*.js"]))
def test_a_blocked_parameter_gets_past_no_allow_in_any_group(star, own, scripts):
    groups = [
        f"User-agent: {name} | Disallow: /x{scripts}" + "".join(f" | {it}: {value}{'*' * n}" for it, value, n in rules)
        for name, rules in (("*", star), ("Googlebot", own))
    ]
    file = robots(" | ".join(groups))
    try:
        file = file.with_data(block_parameter(file, "s", Budget(60)).data)
    except NoEdit as refusal:
        if refusal.code != "already-so":
            raise
    paths = [path + query for path in PATHS if set(path) <= set("ab/") for query in ("?s=1", "?b&s=a", "?s=/b")]
    for crawler in CRAWLERS[:4]:
        rules = file.read_by(crawler).rules_for(crawler)
        assert [path for path in paths if rules.decide(path).verdict != "blocked"] == []


@settings(max_examples=80)
@given(odd_files())
def test_repairs_stay_in_their_scopes_and_safe_ones_change_nothing_for_google(file):
    offers = list_repairs(file, check_file(file, ORIGIN, Budget(60)), ORIGIN, Budget(60))
    for key in ["repair:safe", "repair:all", *(offer.key for offer in offers)]:
        for made in offered(key, file):
            assert not outside(made.scopes, file, made.data)
            if made.safe:
                assert all(reading.code not in ("google", "bing") for _, reading, _, _ in changes(file, made.data))


@settings(max_examples=80)
@given(odd_files())
def test_tidying_changes_no_verdict(file):
    for made in offered("tidy", file):
        assert not list(changes(file, made.data))
