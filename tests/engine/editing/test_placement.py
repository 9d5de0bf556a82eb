from itertools import product

import pytest

from tester.engine.budget import Budget
from tester.engine.checks import check_file
from tester.engine.crawlers.crawler import ANY_OTHER
from tester.engine.editing.verdict_change import VerdictChange
from tester.engine.findings import NOTE
from tester.engine.matching.patterns import Verdict
from tests.engine.editing.helpers import ORIGIN, block_parameter, caveats, edited, one_line, proposal, robots
from tests.engine.helpers import decide

SHOP = "User-agent: * | Disallow: /wp-admin/ |  | "
JOINED = "User-agent: AhrefsBot | Crawl-delay: 10 |  | # Yoast | User-agent: * | Disallow:"


def problems(source):
    return [it.code for it in check_file(robots(source), ORIGIN, Budget(60)) if it.severity is not NOTE]


@pytest.mark.parametrize(
    ("source", "names"), [(SHOP + JOINED, "* | User-agent: AhrefsBot"), (JOINED, "AhrefsBot | User-agent: *")]
)
def test_rules_are_written_once_and_make_no_fault_of_a_harmless_join(source, names):
    first = proposal("disallow:%2Fa", source)
    second = edited("disallow:%2Fb", first.data)
    assert one_line(second) == f"{source} |  | User-agent: {names} | Disallow: /a | Disallow: /b"
    assert "second-group" in caveats(first)
    assert problems(source) == problems(second) == []
    for crawler in ("Googlebot", "bingbot", "YandexBot", "CCBot", "AhrefsBot"):
        decision = decide(second, "/b", crawler)
        assert (decision.verdict, decision.strict_verdict) == ("blocked", "blocked")


def test_a_parameter_for_one_crawler_makes_no_fault_of_it_either():
    assert problems(block_parameter(robots(SHOP + JOINED), "sort", Budget(60)).data) == []


@pytest.mark.parametrize("earlier", ["none", "disallow:%2Fa"])
def test_lines_are_shared_also_where_one_crawler_needs_more_of_them(earlier):
    source = edited(earlier, SHOP.replace("|  |", "| Allow: /wp-admin/ajax |  |") + JOINED)
    change = VerdictChange(ANY_OTHER, "/?sort=", Verdict.BLOCKED)
    made = proposal("verdict:parameter:everyone", source, wish=change).data
    assert made.count(b"Disallow: /*?sort=") == 1
    assert problems(made) == []
    for crawler, path in product(("Googlebot", "bingbot", "AhrefsBot"), ("/?sort=1", "/wp-admin/ajax?sort=1")):
        assert decide(made, path, crawler).verdict == "blocked"


def test_the_new_group_spells_a_name_as_the_old_one_does():
    source = SHOP + "User-agent: Yandex | Crawl-delay: 1 | User-agent: Other/2.0 | Crawl-delay: 1 | User-agent: last"
    assert edited("disallow:%2Fa", source).count(b"User-agent: Other/2.0") == 2


def test_a_group_that_serves_everyone_takes_the_rule_alone():
    source = SHOP + "User-agent: * | User-agent: AhrefsBot | Disallow: /x"
    assert one_line(edited("disallow:%2Fa", source)) == source + " | Disallow: /a"
