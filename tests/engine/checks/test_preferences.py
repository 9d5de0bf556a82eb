import pytest

from tester.engine.crawlers.crawler import Purpose
from tester.engine.crawlers.table import CRAWLERS
from tests.engine.checks.helpers import codes_of, findings_of, lines_with
from tests.engine.helpers import STAR


@pytest.mark.parametrize(
    "line",
    [
        *("Content-Signal: ai-imput=no", "Content-Signal: train-ai=no", "Content-Signal: ai-train=n"),
        *("Content-Signal: search=yes ai-train=no", "Content-Signal: ai-train: no", "Content-Signal: use=no"),
        *("Content-Signal:", "Content-Usage: /blog/", "Content-Usage: ai-train=n", "Content-Usage: train-ai=no"),
        *("Content-Usage: Train-AI=n", "Content-Usage: train-ai = n", 'Content-Usage: train-ai="n"'),
        *("Content-Usage: train-ai", "License: /license.xml"),
    ],
)
def test_a_line_that_states_nothing_is_invalid(line):
    assert codes_of(STAR + line) == ["ai-signal-invalid"]


@pytest.mark.parametrize(
    "line",
    [
        "content-signal: search=yes,ai-input=no,use=reference",
        "Content-Signal: /blog/ ai-train=yes, search=no",
        "Content-Usage: /blog/\ttrain-ai=y;since=2026, ai-use=n",
        "License: https://a.test/license.xml",
    ],
)
def test_a_valid_line_is_only_noted(line):
    assert codes_of(STAR + line) == ["unsupported-field"]


def test_only_a_licence_may_stand_before_the_groups():
    source = f"License: https://a.test/l.xml | Content-Usage: search=y | {STAR}Disallow:"
    assert lines_with("ai-signal-invalid", source) == [2]


CONFLICTS = {
    "two-fields": (STAR + "Content-Signal: ai-train=no | Content-Usage: train-ai=y", [2, 3]),
    "one-field": (STAR + "Content-Usage: /a search=n | Content-Usage: /a* search=y", [2, 3]),
    "one-line": (STAR + "Content-Signal: search=yes, search=no", [2]),
    "root-is-whole-site": (STAR + "Content-Signal: ai-input=no | Content-Usage: / ai-use=y", [2, 3]),
    "merged-groups": (STAR + "Content-Signal: search=no | Allow: / | " + STAR + "Content-Signal: search=yes", [2, 5]),
    "training-token": (
        STAR + "Content-Signal: ai-train=yes | Allow: / | User-agent: __usage_ai-training | Disallow: /",
        [2, 5],
    ),
    "agreement": (STAR + "Content-Signal: ai-train=no | Content-Usage: train-ai=n", []),
    "exception-for-a-folder": (STAR + "Content-Usage: train-ai=n | Content-Usage: /open/ train-ai=y", []),
    "another-crawler": (STAR + "Content-Usage: train-ai=n | User-agent: a | Content-Usage: train-ai=y", []),
}


@pytest.mark.parametrize(("source", "lines"), CONFLICTS.values(), ids=CONFLICTS)
def test_lines_conflict_only_for_the_same_urls_and_crawlers(source, lines):
    assert lines_with("ai-signal-conflict", source) == lines


def test_a_refusal_of_training_is_noted_until_rules_back_it():
    refusal = STAR + "Content-Usage: /blog/ train-ai=n | Allow: / | "
    [finding] = [finding for finding in findings_of(refusal) if finding.code == "ai-training-not-blocked"]
    assert (finding.severity, finding.lines, finding.example) == ("note", [2], "/blog/")
    agents = "".join(f"User-agent: {it.token} | " for it in CRAWLERS if it.purpose is Purpose.AI_TRAINING)
    assert lines_with("ai-training-not-blocked", refusal + agents + "Disallow: /blog/") == []
