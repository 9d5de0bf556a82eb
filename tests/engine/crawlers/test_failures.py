import pytest

from tester.engine.crawlers.failures import failure_caveat
from tester.engine.crawlers.names import find_crawler


@pytest.mark.parametrize(
    ("name", "status", "is_unreachable", "size", "code"),
    [
        ("Googlebot", 503, True, 0, None),
        ("YandexBot", 503, True, 0, "unreachable-differs"),
        ("Amazonbot", None, True, 0, "unreachable-differs"),
        ("YandexBot", 404, False, 0, None),
        ("YandexBot", 200, False, 500_000, None),
        ("YandexBot", 203, False, 100, "status-differs"),
        ("YandexBot", 200, False, 505_000, "near-size-limit"),
        ("YandexBot", None, False, 600_000, "oversized-file-ignored"),
        ("bingbot", 200, False, 600_000, None),
    ],
)
def test_a_crawler_that_treats_a_failure_differently_gets_a_caveat(name, status, is_unreachable, size, code):
    caveat = failure_caveat(find_crawler(name), status=status, is_unreachable=is_unreachable, size=size)
    assert (caveat and caveat.code) == code
