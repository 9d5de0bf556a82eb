import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.engine.checks import check_file
from tester.engine.crawlers.names import GOOGLEBOT, find_crawler
from tester.engine.crawlers.table import CRAWLERS
from tester.engine.matching.explanation import explain
from tester.engine.matching.verdict import Judge, decide_grid
from tester.engine.syntax.parser import MAX_LINE_BYTES, MAX_READ_BYTES
from tests.engine.helpers import decide, robots
from tests.engine.reference import files, naive_decision, naive_matches, paths_over, rule_lines

PATHS = [*paths_over("ab/", 4), "/index.html", "/a/index.htm", "/a$", "/*"]


@pytest.mark.parametrize("crawler", ["Googlebot", "bingbot", "YandexBot", "CCBot"])
@settings(max_examples=150)
@given(lines=st.lists(rule_lines, max_size=12))
def test_the_index_agrees_with_a_naive_matcher(crawler, lines):
    rules = [(number, *line.split(": ")) for number, line in enumerate(lines, 2)]
    judge = Judge(robots(["User-agent: *", *lines]), find_crawler(crawler))
    code = judge.reading.code
    for path, decision in zip(PATHS, judge.decide_all(PATHS, Budget(60)), strict=True):
        assert (decision.verdict, decision.line) == naive_decision(rules, path, code)
        assert (decision.strict_verdict, decision.strict_line) == naive_decision(rules, path, "rfc9309")
        assert (decision.google_verdict or decision.verdict) == naive_decision(rules, path)[0]
        assert judge.decide(path) == decision
        matches = [(rule.length, rule.line) for rule in judge.own.rules.matching(judge.reading.normalise_path(path))]
        assert matches == [(length, -negated_line) for length, _, negated_line in naive_matches(rules, path, code)]


@settings(max_examples=100)
@given(files)
def test_the_grid_shares_columns_only_between_crawlers_that_fare_alike(lines):
    file, paths = robots(lines), ["/", "/a", "/ab", "/%61", "/a/"]
    columns = decide_grid(file, CRAWLERS, paths, Budget(60))
    assert columns == [Judge(file, crawler).decide_all(paths, Budget(60)) for crawler in CRAWLERS]
    assert decide_grid(file, CRAWLERS, paths[1:2], Budget(60)) == [column[1:2] for column in columns]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(["*", "*", "%2F", "%3A", "a", "?", "/"]), max_size=6), st.sampled_from(["", "$"]))
def test_a_rule_with_many_wildcards_before_an_escape_matches_like_a_short_one(middle, end):
    short, long = (f"User-agent: * | Disallow: /{start}{''.join(middle)}%2F{end}" for start in ("x*", "x*" * 20))
    judges = [Judge(robots(source), GOOGLEBOT) for source in (short, long)]
    tails = [path[1:] for path in paths_over(["%2F", "/", "?", "a", ":"], 3)]
    columns = [judge.decide_all([f"/{'x' * 20}{tail}" for tail in tails], Budget(60)) for judge in judges]
    assert columns[0] == [replace(decision, rule=other.rule) for other, decision in zip(*columns, strict=True)]


FRAGMENTS = (
    b"User-agent:|Allow:|Disalow |Sitemap:|Crawl-delay:|Googlebot|\n|\n|\r|*|$|/|%2f|%|?|#|\0| |:|\xef\xbb".split(b"|")
)


@settings(max_examples=250)
@given(st.lists(st.one_of(st.sampled_from(FRAGMENTS), st.binary(max_size=3)), max_size=40).map(b"".join))
def test_no_bytes_make_the_engine_raise(data):
    file = robots(data)
    for name in ("Googlebot", "YandexBot", "CCBot", "Baiduspider"):
        assert explain(file, find_crawler(name), "/a?b").decision.verdict in ("allowed", "blocked")
    assert all(
        1 <= line <= max(1, len(file.all_lines))
        for finding in check_file(file, "", Budget(60))
        for line in finding.lines
    )


@pytest.mark.parametrize(
    ("source", "path", "verdict", "strict"),
    [
        (b"\xef\xbbUser-agent: *\rDisallow: /a", "/a", "blocked", "blocked"),
        (b"User-agent: *\r\nDisallow: /a\0b", "/ax", "blocked", "blocked"),
        (b"User-agent: *\nDisallow:\x0b/a\x0c", "/a", "blocked", "blocked"),
        (b"User-agent: *\nDisallow: /\xe9", "/%e9", "blocked", "blocked"),
        ("User-agent: * | Disallow: /thé", "/th%c3%a9", "blocked", "blocked"),
        ("User-agent: * | Disallow: /ツ | Allow: /%E3%83*", "/ツ", "blocked", "blocked"),
        ("User-agent: * | Allow: /fish | Disallow: /fish*", "/fish", "blocked", "blocked"),
        ("User-agent: * | Disallow: /", "/robots.txt", "allowed", "allowed"),
        ("User-agent: * | Disallow /a b", "/a", "allowed", "allowed"),
        ("User-agent: * | Disallow /a", "/a", "blocked", "allowed"),
        ("User-agent: * | Disallowed: /a", "/a", "blocked", "allowed"),
        ("user agent: * | Disallow: /a", "/a", "blocked", "allowed"),
        ("User-agent: * | Allow: /x | useragent: b | Disallow: /a", "/a", "allowed", "blocked"),
        ("User-agent: * | Disallow: / | Allow: /d/index.html", "/d/", "allowed", "blocked"),
        ("User-agent: * | Disallow: /%7Ea", "/~a", "allowed", "blocked"),
        ("User-agent: * | Disallow: /baz", "/%62az", "allowed", "blocked"),
        ("User-agent: * | Disallow: /%7Ea | Allow: /~a", "/~a", "allowed", "allowed"),
        ("User-agent: * | Disallow: /a%2A", "/a*", "allowed", "blocked"),
        ("User-agent: * | Disallow: /a%2A", "/ab", "allowed", "allowed"),
        ("User-agent: * | Disallow: /a%24", "/a$b", "allowed", "blocked"),
        ("User-agent: * | Disallow: /?u=https://a", "/?u=https%3A%2F%2Fa", "allowed", "blocked"),
        ("User-agent: * | Disallow: /a/b", "/a%2Fb", "allowed", "allowed"),
        ("User-agent: * | Disallow: /*%2F", "/a/b", "allowed", "allowed"),
        ("User-agent: * | Disallow: /*%2F", "/a?b=%2F", "blocked", "blocked"),
        ("User-agent: * | Disallow: /*%2F", "/a?b=/", "allowed", "blocked"),
        ("User-agent: * | Disallow: /*%2F*%2F", "/a%2F?b=%2F", "blocked", "blocked"),
    ],
)
def test_an_odd_rule_gets_googles_verdict_and_the_literal_one(source, path, verdict, strict):
    decision = decide(source, path)
    assert (decision.verdict, decision.strict_verdict) == (verdict, strict)


@pytest.mark.parametrize(
    ("agents", "crawler", "group"),
    [
        (["*", "Googlebot"], "Googlebot-Image", "Googlebot"),
        (["*", "Googlebot"], "Applebot", "Googlebot"),
        (["*", "Googlebot"], "Google-Extended", "*"),
        (["*", "msnbot"], "Bingbot", "msnbot"),
        (["*"], "AdsBot-Google", None),
        (["*bot", "Google"], "Googlebot", None),
        (["* foo"], "Anything", "*"),
        (["*", "googlebot news"], "Googlebot", "Googlebot"),
        (["*", "mj12bot/1.4"], "MJ12bot", "MJ12bot"),
        (["*", "MJ"], "MJ12bot", "*"),
        (["Googlebot", "Screaming Frog SEO Spider"], "screaming frog seo spider", "Screaming Frog SEO Spider"),
    ],
)
def test_the_first_name_in_the_chain_that_has_a_group_is_used(agents, crawler, group):
    assert decide([f"User-agent: {agent}\nDisallow: /" for agent in agents], "/", crawler).group == group


def test_groups_merge_and_only_a_rule_ends_a_run_of_names():
    source = "User-agent: a | Crawl-delay: 1 |  | User-agent: b | Disallow: /x | User-agent: a | Disallow: /y"
    assert [decide(source, path, "a").line for path in ("/x", "/y")] == [5, 7]
    assert decide(source, "/y", "b").line is None


def test_the_training_token_needs_a_group_of_its_own():
    assert decide("User-agent: * | Disallow: /", "/", "__usage_ai-training").verdict == "no-preference"
    assert decide("User-agent: __usage_ai-training | Disallow: /a", "/", "__usage_ai-training").verdict == "allowed"


def test_the_deciding_line_is_quoted_as_written():
    assert decide("User-agent: * |  Disalow:/thé # why", "/thé").rule == "Disalow:/thé"


def test_a_long_line_is_cut():
    kept = "/" + "a" * (MAX_LINE_BYTES - len("Disallow: /"))
    judge = Judge(robots(f"User-agent: * | Disallow: {kept}b"), GOOGLEBOT)
    assert [judge.decide(path).verdict for path in (kept, kept[:-1])] == ["blocked", "allowed"]


@pytest.mark.parametrize(("cut_after", "uncertain"), [(b"Disallow: /pri", True), (b"Disallow: /private", False)])
def test_the_file_is_cut_and_a_severed_line_is_uncertain(cut_after, uncertain):
    padding = b"User-agent: *\n".ljust(MAX_READ_BYTES - len(cut_after) - 1, b"#") + b"\n"
    data = padding + b"Disallow: /private\nDisallow: /later\n"
    decision = decide(data, "/private")
    assert (decision.verdict, decision.uncertain) == ("blocked", uncertain)
    assert decide(data, "/later").verdict == "allowed"


def test_a_rule_past_the_cut_is_named():
    file = robots(b"User-agent: *\nDisallow: /early\n".ljust(MAX_READ_BYTES, b"#") + b"\nDisallow: /late\n")
    late = explain(file, GOOGLEBOT, "/late")
    assert (late.decision.verdict, late.decision.uncut_verdict, late.decision.uncut_line) == ("allowed", "blocked", 4)
    assert [rule.line for rule in late.unread_matches] == [4]
    assert explain(file, GOOGLEBOT, "/early").decision.uncut_verdict is None


def test_a_group_past_the_cut_is_noticed_without_a_matching_rule():
    data = b"User-agent: *\nDisallow: /\n".ljust(MAX_READ_BYTES, b"#") + b"\nUser-agent: GPTBot\nDisallow: /x\n"
    columns = decide_grid(robots(data), map(find_crawler, ["ClaudeBot", "GPTBot"]), ["/a"], Budget(60))
    assert [decision.uncut_verdict for [decision] in columns] == [None, "allowed"]


def test_the_explanation_says_when_star_would_differ():
    file = robots("User-agent: * | Disallow: /a | User-agent: Googlebot | Disallow: /b")
    assert explain(file, GOOGLEBOT, "/a").star_would.line == 2
    assert explain(file, GOOGLEBOT, "/c").star_would is None
    assert explain(file, find_crawler("bingbot"), "/a").star_would is None


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ("User-agent: * | Disalow: /a | Disalow: /b", [2]),
        ("useragent: * | Disallow: /a", [1]),
        ("User-agent: * | Allow: /x | useragent: b | Disallow: /a", [3]),
        ("User-agent: * | Disalow: /x | User-agent: b | Disallow: /a", [2]),
        ("User-agent: * | Disallow: /%61", [2]),
    ],
)
def test_the_lines_to_blame_for_two_readings(source, lines):
    assert explain(robots(source), GOOGLEBOT, "/a").disputed_lines == lines
