import pytest

from tester.engine.budget import Budget
from tester.engine.crawlers.names import GOOGLEBOT, MAJOR_SEARCH
from tester.engine.editing.blocking_rules import allow_exactly, is_sure_accident, narrow_prefixes, remove_rules
from tester.engine.editing.proposal import NoEdit
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.verdict import Judge


def rule_for(robots, path):
    return robots.read_by(GOOGLEBOT).rules_for(GOOGLEBOT).decide(path)


def narrowed(text, path, known=()):
    robots = RobotsFile(text.encode())
    return narrow_prefixes(robots, [rule_for(robots, path)], known, Budget(10)).data


def verdicts(data, *paths):
    return {Judge(RobotsFile(data), crawler).decide(path).verdict for crawler in MAJOR_SEARCH for path in paths}


def test_narrowing_opens_other_words_in_every_group_and_keeps_the_word_closed():
    data = narrowed("User-agent: *\nDisallow: /es # Spanish\n\nUser-agent: bingbot\nDisallow: /es\n", "/essentials/")
    assert verdicts(data, "/essentials/", "/estate") == {Verdict.ALLOWED}
    assert verdicts(data, "/es", "/es/", "/es/a", "/es?a", "/es.html", "/es-mx/", "/es_old") == {Verdict.BLOCKED}
    assert data.count(b"# Spanish") == 1
    assert b"Allow" not in data


def test_known_paths_that_the_rule_may_be_meant_for_stay_closed():
    data = narrowed("User-agent: *\nDisallow: /tag\n", "/tagine", ["/tagine", "/tags/a", "/tag;id=1", "/tag/b"])
    assert (verdicts(data, "/tagine"), verdicts(data, "/tags/b", "/tag;x")) == ({Verdict.ALLOWED}, {Verdict.BLOCKED})


def test_a_rule_that_the_group_has_is_not_repeated():
    assert narrowed("User-agent: *\nDisallow: /es\nDisallow: /es/\n", "/essay").count(b"/es/") == 1


def test_a_rule_outside_ascii_is_narrowed():
    data = narrowed("User-agent: *\nDisallow: /café\n", "/caf%C3%A9ine")
    assert (verdicts(data, "/caf%C3%A9ine"), verdicts(data, "/caf%C3%A9/a")) == ({Verdict.ALLOWED}, {Verdict.BLOCKED})


def test_narrowing_is_refused_where_a_longer_rule_would_beat_an_allow():
    with pytest.raises(NoEdit):
        narrowed("User-agent: *\nDisallow: /print\nAllow: /*.css\n", "/printers")


def test_a_rule_that_cannot_be_narrowed_does_not_hold_the_others_back():
    robots = RobotsFile(b"User-agent: *\nDisallow: /es\nDisallow: /print\nDisallow: /bookmark\nAllow: /*.css\n")
    paths = ["/essay", "/printers", "/bookmarket"]
    proposal = narrow_prefixes(robots, [rule_for(robots, path) for path in paths], paths, Budget(10))
    assert [step.key for step in proposal.steps] == ["/es", "/bookmark"]
    assert verdicts(proposal.data, "/essay", "/bookmarket", "/print/a.css") == {Verdict.ALLOWED}
    assert verdicts(proposal.data, "/printers", "/es/", "/bookmark") == {Verdict.BLOCKED}


@pytest.mark.parametrize(
    ("pattern", "path", "is_sure"),
    [
        ("/es", "/essentials/", True),
        ("/es", "/es-mx/", False),
        ("/es*", "/essentials/", False),
        ("/tag", "/tags/a", False),
        ("/page", "/page2", False),
        ("/a?s", "/a?sort=1", False),
    ],
)
def test_what_is_surely_an_accident(pattern, path, is_sure):
    robots = RobotsFile(f"User-agent: *\nDisallow: {pattern}\n".encode())
    assert is_sure_accident(rule_for(robots, path), path) is is_sure


def test_removing_takes_uncovered_rules_too_and_spares_other_groups():
    robots = RobotsFile(b"User-agent: *\nDisallow: /a/\nDisallow: /a/b/\n\nUser-agent: GPTBot\nDisallow: /a/\n")
    data = remove_rules(robots, MAJOR_SEARCH, ["/a/b/c"], Budget(10)).data
    assert data == b"User-agent: *\nDisallow:\n\nUser-agent: GPTBot\nDisallow: /a/\n"


def test_an_exception_opens_its_path_alone():
    data = allow_exactly(RobotsFile(b"User-agent: *\nDisallow: /a/\n"), MAJOR_SEARCH, ["/a/"], Budget(10)).data
    assert (verdicts(data, "/a/"), verdicts(data, "/a/b")) == ({Verdict.ALLOWED}, {Verdict.BLOCKED})
