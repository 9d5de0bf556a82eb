import pytest

from tester.engine.findings import ERROR, NOTE, WARNING, make_finding
from tester.engine.notices import notice
from tester.engine.tone import Tone, tone_of


@pytest.mark.parametrize(
    ("answer", "severities", "codes", "tone"),
    [
        (Tone.GOOD, [], [], "good"),
        (Tone.GOOD, [NOTE], ["https-assumed", "other-crawlers-left-out"], "good"),
        (Tone.GOOD, [WARNING], [], "unsure"),
        (Tone.GOOD, [], ["sitemap-unread"], "unsure"),
        (Tone.GOOD, [WARNING, ERROR], ["sitemap-unread"], "bad"),
        (Tone.BAD, [WARNING], ["sitemap-unread"], "bad"),
        (Tone.UNKNOWN, [], ["sitemap-unread"], "unknown"),
        (Tone.CHANGED, [NOTE], [], "changed"),
        (Tone.CHANGED, [WARNING], [], "unsure"),
        (Tone.NEUTRAL, [ERROR], [], "bad"),
    ],
)
def test_findings_and_notices_can_only_worsen_a_tone(answer, severities, codes, tone):
    found = [make_finding("crawl-delay", severity, [1], "") for severity in severities]
    assert tone_of(found, map(notice, codes), answer) == tone
