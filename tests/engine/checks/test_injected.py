from tester.engine.checks import check_file
from tester.engine.checks.injected import knowing_blocks_of, marked_ranges
from tests.engine.checks.helpers import codes_of, lines_with
from tests.engine.helpers import STAR, robots

MANAGED = f"# BEGIN Cloudflare Managed content | {STAR}Allow: / | # END Cloudflare Managed Content | "
SYNCED = f"# BEGIN Cloudflare Bot Preference Sync | {STAR}Disallow: /b | # END Cloudflare Bot Preference Sync | "


def test_both_blocks_are_found():
    source = MANAGED + SYNCED + STAR + "Disallow: /a"
    assert marked_ranges(robots(source)) == [range(1, 5), range(5, 9)]
    assert lines_with("cdn-added-rules", source) == [1, 5]
    assert codes_of(source) == ["cdn-added-rules"]


def test_a_block_without_its_end_claims_none_of_the_owners_lines():
    assert marked_ranges(robots(f"# BEGIN Cloudflare Managed content | {STAR}Disallow: /a")) == []


def test_a_search_engine_in_the_block_is_named_and_the_lines_are_cloudflares_only_if_seen_served():
    source = MANAGED.replace("Allow: /", "Allow: / | User-agent: Baiduspider | Disallow: /")
    file = robots(source)
    assert [check_file(it)[0].message for it in (file, knowing_blocks_of(file, file))] == [
        "Lines marked as Cloudflare’s shut out Baiduspider (Baidu).",
        "Cloudflare’s lines shut out Baiduspider (Baidu).",
    ]
    assert not lines_with("cdn-blocks-search", source + "User-agent: Baiduspider | Disallow: /")
