import pytest

from tester.engine.budget import Budget
from tester.fetching.source import Source
from tester.jobs.expectations import judge_tests, notices_about
from tester.lists.reading import read_tests

RULES = (
    b"User-agent: *\nDisallow: /cart/\nDisalow: /old/\n\nUser-agent: bingbot\nUser-agent: GPTBot\nDisallow: /news/\n"
)


def judged(text, chosen=(), rules=RULES):
    return judge_tests(read_tests(text.encode()).expectations, chosen, lambda _: Source(rules), Budget(10))


def misses(test):
    return [(outcome.crawlers, outcome.verdict, outcome.line) for outcome in test.misses]


CASES = {
    "both default crawlers agree": ("allowed /", []),
    "only bingbot fails": ("blocked /cart/a", [(["bingbot"], "allowed", None)]),
    "a failure has its line": ("allowed /news/a", [(["bingbot"], "blocked", 7)]),
    "named crawlers replace the default": ("blocked /cart/a Googlebot", []),
    "one of two named fails": ("blocked /news/a GPTBot, ClaudeBot", [(["ClaudeBot"], "allowed", None)]),
    "one of a purpose fails": ("allowed /news/a ai-training", [(["GPTBot"], "blocked", 7)]),
    "no preference is neither verdict": (
        "allowed / __usage_ai-training",
        [(["__usage_ai-training"], "no-preference", None)],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_test_passes_only_if_every_crawler_agrees(case):
    line, expected = CASES[case]
    [test] = judged(line).results
    assert (test.problem, test.passed, misses(test)) == ("", not expected, expected)


def test_chosen_crawlers_stand_in_where_a_test_names_none():
    assert judged("blocked /cart/a\nallowed /cart/a bingbot", ["Googlebot"]).passed == 2


def test_a_closed_site_blocks_all_ai_training():
    assert judged("blocked /a ai-training", rules=b"User-agent: *\nDisallow: /\n").passed == 1


def test_an_unreadable_line_counts_and_fails():
    tests = judged("allowed /\nalowed /a\nallowed /b")
    assert (tests.score, [test.row for test in tests.failures]) == ("2 of 3 tests pass, and 1 could not be run", [2])


@pytest.mark.parametrize(
    ("line", "codes"),
    [
        ("blocked /old/ Googlebot", []),
        ("blocked /old/ ClaudeBot", ["tests-disputed"]),
        ("allowed / AcmeBot", ["tests-name-unknown"]),
    ],
    ids=["certain", "misspelt field", "unknown crawler"],
)
def test_a_pass_that_rests_on_a_guess_says_so(line, codes):
    tests = judged(line)
    assert (tests.passed, [notice.code for notice in notices_about(tests)]) == (1, codes)
