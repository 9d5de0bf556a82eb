import pytest
from hypothesis import given, reject, settings

from tester.engine.crawlers.crawler import Purpose
from tester.engine.editing.proposal import NoEdit, OutOfScope
from tester.fetching.source import Source
from tester.jobs.fix.job import JOB
from tester.jobs.fix.request import FixRequest, Wanted
from tests.engine.editing.helpers import files
from tests.engine.helpers import robots
from tests.support.jobs import report_of

EVERYTHING = Wanted(repair="all", tidy=True, block=[Purpose.AI_TRAINING], allow=[Purpose.SEARCH])


def report(source, wanted):
    request = FixRequest(file=Source(robots(source).data), wanted=wanted)
    return report_of(JOB, request)


@settings(max_examples=60)
@given(files)
def test_a_second_run_of_all_edits_changes_nothing(lines):
    try:
        first = report(lines, EVERYTHING).data
    except OutOfScope:
        reject()  # A switch that would reach other crawlers is rightly refused.
    second = report(first, EVERYTHING)
    assert (second.data, second.edits) == (first, [])


@pytest.mark.parametrize(
    ("source", "wanted", "tone", "codes"),
    [
        pytest.param("User-agent: * | Disallow: /a", Wanted(tidy=True), "good", ["already-tidy"], id="nothing to do"),
        pytest.param("User-agent: * | Disallow: /a", Wanted(), "good", ["no-edit-asked"], id="nothing asked"),
        pytest.param("User-agent: * | Noindex: /a", Wanted(repair="safe"), "good", [], id="all repaired"),
        pytest.param(
            "User-agent: * | Disallow: a | Noindex: /a", Wanted(repair="safe"), "unsure", [], id="one is left"
        ),
        pytest.param(
            "<html><body>", Wanted(tidy=True), "unsure", ["not-a-rules-file", "file-not-readable"], id="a web page"
        ),
    ],
)
def test_the_headline_is_green_only_when_all_was_done_and_nothing_is_left(source, wanted, tone, codes):
    made = report(source, wanted)
    assert (made.headline.tone, [notice.code for notice in made.notices]) == (tone, codes)


def test_a_switch_that_would_reach_others_fails_the_run_unless_the_slip_is_repaired():
    source = "User agent: * | Disallow: /a"
    with pytest.raises(NoEdit, match="line 1"):
        report(source, Wanted(block=[Purpose.SEARCH]))
    assert len(report(source, Wanted(repair="safe", block=[Purpose.SEARCH])).edits) == 2


def test_a_round_trip_keeps_the_owners_own_block():
    source = "User-agent: GPTBot | Disallow: /"
    blocked = report(source, Wanted(block=[Purpose.AI_TRAINING])).data
    assert report(blocked, Wanted(allow=[Purpose.AI_TRAINING])).data == robots(source).data
