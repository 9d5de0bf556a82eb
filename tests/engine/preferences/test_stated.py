import pytest

from tester.engine.crawlers.names import find_crawler
from tester.engine.preferences.stated import stated_preferences
from tests.engine.helpers import STAR, robots

TRAINING = "ai-training"
# A file, and what it states for GPTBot on /blog/a: topic, value and line.
CASES = {
    "nothing": (STAR + "Disallow: /a", []),
    "signal": (
        STAR + "Content-Signal: search=yes,AI-Train=No, use=reference",
        [(TRAINING, "no", 2), ("search", "yes", 2), ("reuse", "reference", 2)],
    ),
    "longest-path": (STAR + "Content-Usage: /blog/ train-ai=y | Content-Usage: train-ai=n", [(TRAINING, "yes", 2)]),
    "other-path": (STAR + "Content-Usage: /shop/ train-ai=y", []),
    "wildcard": (STAR + "Content-Usage: /*/a$ train-ai=n", [(TRAINING, "no", 2)]),
    "usage-inherits-nothing": (
        STAR + "Content-Usage: train-ai=n | Content-Usage: /blog/ search=y",
        [("search", "yes", 3)],
    ),
    "signal-inherits": (
        STAR + "Content-Signal: ai-train=no | Content-Signal: /blog/ search=yes",
        [(TRAINING, "no", 2), ("search", "yes", 3)],
    ),
    "refusal-wins-a-tie": (STAR + "Content-Usage: train-ai=y | Content-Usage: train-ai=n", [(TRAINING, "no", 3)]),
    "repeated-key-keeps-the-last": (STAR + "Content-Usage: train-ai=n, train-ai=y", [(TRAINING, "yes", 2)]),
    "void-line": (STAR + "Content-Usage: train-ai=n | Content-Usage: /blog/ Search=y", [(TRAINING, "no", 2)]),
    "usage-of-a-blocked-url": (STAR + "Content-Usage: train-ai=y | Disallow: /blog/", []),
    "own-group-replaces-star": (STAR + "Content-Signal: ai-train=no | Allow: / | User-agent: GPTBot | Allow: /", []),
    "next-crawlers-line": (
        "User-agent: GPTBot | Content-Usage: train-ai=y | User-agent: a | Content-Usage: train-ai=n",
        [(TRAINING, "yes", 2)],
    ),
    "global-licence": ("License: https://a.test/l | " + STAR + "Allow: /", [("license", "https://a.test/l", 1)]),
    "own-licence": (
        "License: https://a.test/l | User-agent: GPTBot | License: https://a.test/ai",
        [("license", "https://a.test/ai", 3)],
    ),
}


@pytest.mark.parametrize(("source", "expected"), CASES.values(), ids=CASES)
def test_what_is_stated(source, expected):
    stated = stated_preferences(robots(source), find_crawler("GPTBot"), "/blog/a")
    assert [(it.topic, it.value, it.line) for it in stated] == expected
