from hypothesis import given, settings

from tester.engine.budget import Budget
from tester.engine.compare.changes import find_changes
from tester.engine.compare.preview import MAX_ROWS
from tests.engine.helpers import decide, preview, robots
from tests.engine.reference import edits

SHOP = "User-agent: * | Disallow: /cart/ | Disallow: /login/"


def effects_by_line(found):
    return {(row.old_line, row.new_line): row.effects for row in found.rows if row.effects}


def test_adding_a_dollar_gives_one_effect_beside_its_line():
    filters = " | ".join(f"Disallow: /*?f{number}=" for number in range(24))
    old, new = (f"User-agent: * | {filters} | Allow: /catalogue/shoes{end}" for end in ("", "$"))
    assert len(find_changes(robots(old), robots(new), budget=Budget(60)).changes) >= 24
    [(key, [effect])] = effects_by_line(preview(old, new)).items()
    assert (key, effect.after, len(effect.examples)) == ((None, 26), "blocked", 3)


def test_rules_that_a_new_group_leaves_behind_are_laid_at_its_user_agent_line():
    found = preview(SHOP, f"{SHOP} | User-agent: GPTBot | Disallow: /news/")
    examples = {key: effect.examples for key, [effect] in effects_by_line(found).items()}
    assert examples == {(None, 4): ["/cart/", "/login/"], (None, 5): ["/news/"]}
    assert [audience.crawlers for audience in found.audiences] == [["GPTBot"]]


def test_a_rule_that_another_group_takes_over_is_laid_at_that_group():
    found = preview(SHOP, SHOP.replace("/cart/", "/cart/ | User-agent: GPTBot"))
    assert set(effects_by_line(found)) == {(None, 3)}
    found = preview(SHOP, SHOP.replace("/cart/", "/cart/ | User-agent: GPTBot | Disallow: /news/"))
    assert [effect.after for effect in effects_by_line(found)[None, 4]] == ["blocked"]


def test_own_urls_are_the_examples():
    paths = ["/about", *(f"/drafts/{number}" for number in range(5))]
    [[effect]] = effects_by_line(preview(SHOP, f"{SHOP} | Disallow: /drafts/", paths)).values()
    assert (effect.examples, effect.own_count) == (paths[1:4], 5)


def test_a_lost_sitemap_and_an_idle_rule_are_noted_on_their_lines():
    found = preview(f"Sitemap: https://example.com/map.xml | {SHOP}", f"{SHOP} | Disallow: /cart/a")
    assert [(row.old_line, row.new_line) for row in found.rows if row.notes] == [(1, None), (None, 4)]
    assert "Sitemap" in found.summary


def test_a_long_diff_keeps_the_lines_that_have_effects():
    comments = [f"# {number}" for number in range(2 * MAX_ROWS)]
    found = preview(["User-agent: *"], ["User-agent: *", *comments, "Disallow: /drafts/"])
    assert (found.rows[-1].text, found.rows_left_out) == ("Disallow: /drafts/", MAX_ROWS + 1)


@settings(max_examples=80)
@given(edits())
def test_every_change_is_shown_beside_a_changed_line_and_is_true(edit):
    found, changes = preview(*edit), find_changes(*map(robots, edit), budget=Budget(60))
    shown = set()
    for row in found.rows:
        assert row.kind in ("added", "removed") or not row.effects
        for effect in row.effects:
            names = found.audiences[effect.audience].crawlers
            shown |= {(name, effect.after, effect.is_strict) for name in names}
            for name in {names[0], names[-1]}:
                for path in effect.examples:
                    was, now = (
                        getattr(
                            decide(lines, f"https://example.com{path}", name),
                            "strict_verdict" if effect.is_strict else "verdict",
                        )
                        for lines in edit
                    )
                    assert was != now == effect.after
    lists = {False: changes.changes, True: changes.possible_changes}
    assert shown == {(name, it.after, strict) for strict in lists for it in lists[strict] for name in it.crawlers}


def test_the_summary_and_the_diff_count_the_same_crawlers():
    names = ["GPTBot", "ClaudeBot", "CCBot", "Bytespider", "__usage_ai-training"]
    found = preview(SHOP, f"{SHOP} | {' | '.join(f'User-agent: {name}' for name in names)} | Disallow: /")
    assert found.audiences[0].label == "GPTBot and 3 other AI training crawlers"
    assert found.summary.startswith(found.audiences[0].label)


def test_a_literal_reader_that_comes_to_agree_with_google_is_no_danger_and_is_not_googlebot():
    old = "User-agent: Googlebot | Disallow: /a | useragent: SeznamBot | Disallow: /"
    found = preview(old, old.replace("useragent", "User-agent"))
    named = {name for audience in found.audiences for name in audience.crawlers}
    assert found.dangers == []
    assert "SeznamBot" in named
    assert "Googlebot" not in named


def test_an_added_rule_that_keeps_a_url_from_another_says_so():
    added = "Disallow: /*?sort= | Allow: /bags?sort=price&page=2$ | Allow: /about | Allow: /cart/ | Disallow: /cart/pay"
    notes = {row.new_line: row.notes for row in preview(SHOP, f"{SHOP} | {added}").rows}
    assert notes[5] == ["Keeps /bags?sort=price&page=2 open, which line 4 would block."]
    assert notes[8] == ["Keeps /cart/pay blocked, which line 7 would open."]
    assert preview(SHOP, f"{SHOP} | Allow: /about").rows[-1].notes == ["Changes nothing for crawlers."]


def test_a_line_that_stays_is_not_called_removed_or_added():
    joined = "User-agent: bingbot | Crawl-delay: 5 | User-agent: AhrefsBot | Disallow: /"
    parted = joined.replace("5", "5 | Disallow:")
    assert "stops a Crawl-delay line from applying to AhrefsBot" in preview(joined, parted).summary
    assert "makes a Crawl-delay line apply to AhrefsBot" in preview(parted, joined).summary
    assert "removes 1 Crawl-delay line" in preview(parted, parted.replace("Crawl-delay: 5 | ", "")).summary


def test_crawlers_that_lose_a_line_are_named_once_and_as_written():
    joined = "User-agent: bingbot | Crawl-delay: 5 | User-agent: MJ12bot | User-agent: Pinterest | Disallow: /"
    summary = preview(joined, joined.replace("5", "5 | Disallow:")).summary
    assert "stops a Crawl-delay line from applying to MJ12bot and Pinterest, as" in summary


def test_a_line_that_both_files_have_is_not_shown_as_replaced():
    sitemap = "Sitemap: https://a.test/s.xml"
    found = preview(
        ["User-agent: *", "Disallow: /a", "Disallow: /b", sitemap],
        ["User-agent: *", "Disallow: /a", sitemap, "", "User-agent: GPTBot", "Disallow: /"],
    )
    assert [row.kind for row in found.rows if row.text == sitemap] == ["same"]
