"""The template is rendered by a real Liquid library, and its output compared with the draft."""

from random import Random

import pytest

from tester.engine.budget import Budget
from tester.engine.compare.changes import find_changes
from tester.engine.matching.robots import RobotsFile
from tester.engine.platforms.shopify import liquid_template
from tests.support.platforms import SHOPIFY_GROUPS, closing, group, render_on_shopify, shopify_file

SHOP = "https://shop.example"
LIVE = shopify_file(SHOP)
NEW_LINES = [
    *closing("/drafts/ / /search /blogs/*+* /it's /{{shop.name}} /{%raw%} /é"),
    *("Allow: /policies/", "Disallow:", "Crawl-delay: 3", "# a note", "", "Sitemap: https://cdn.example/s.xml"),
    *(f"User-agent: {name}" for name in ("GPTBot", "*", "Nutch", "Googlebot", "o'bot")),
]


def template_of(draft, live=LIVE):
    return liquid_template(RobotsFile(draft.encode()), RobotsFile(live.encode()), SHOP)


def assert_alike(draft, output):
    changes = find_changes(RobotsFile(draft.encode()), RobotsFile(output.encode()), budget=Budget(10))
    assert (changes.complete, changes.changes, changes.strict_changes, changes.line_changes) == (True, [], [], [])


@pytest.mark.parametrize("seed", range(60))
def test_the_output_behaves_like_the_draft(seed):
    random, lines = Random(seed), LIVE.splitlines()
    for _ in range(random.randint(0, 6)):
        del lines[random.randrange(len(lines))]
    for _ in range(random.randint(1, 6)):
        lines.insert(random.randint(0, len(lines)), random.choice(NEW_LINES))
    draft = random.choice(["\n", "\r\n"]).join(lines)
    assert_alike(draft, render_on_shopify(template_of(draft), SHOP, form=random.choice(["{}", "\n{}", "{}\n"])))


def test_an_unchanged_file_comes_out_as_it_is_and_its_defaults_are_not_written_down():
    template = template_of(LIVE)
    assert render_on_shopify(template, SHOP).strip() == LIVE.strip()
    assert "/5512/checkouts" not in template
    assert "Disallow: /admin" not in template


def test_shopifys_later_changes_come_through():
    draft = LIVE.replace("Disallow: /policies/\n", "Disallow: /drafts/\n", 1)
    later = SHOPIFY_GROUPS | {"*": [*SHOPIFY_GROUPS["*"], "Disallow: /new"], "NewBot": closing("/")}
    del later["adsbot-google"]
    output = render_on_shopify(template_of(draft), SHOP, later)
    expected = draft.replace("Disallow: /drafts/", "Disallow: /drafts/\nDisallow: /new")
    expected = expected.replace(group("adsbot-google", *SHOPIFY_GROUPS["adsbot-google"]), "")
    assert_alike(f"{expected}Disallow:\n{group('NewBot', 'Disallow: /')}", output)


def test_a_store_whose_template_gets_older_defaults_than_it_serves_keeps_todays_rules():
    today = {"*": ["Allow: /", *closing("/admin /checkout /services /sf_*")], "adsbot-google": closing("/checkout")}
    live = shopify_file(SHOP, today)
    draft = live + group("GPTBot", "Disallow: /")
    older = {name: [it for it in lines if "5512" not in it] for name, lines in SHOPIFY_GROUPS.items()}
    assert_alike(draft, render_on_shopify(template_of(draft, live), SHOP, older))


def test_a_second_edit_keeps_what_the_first_template_did():
    first = LIVE.replace("Disallow: /search\n", "Disallow: /drafts/\n", 1).replace(group("Nutch", "Disallow: /"), "")
    live = render_on_shopify(template_of(first), SHOP)
    draft = live.replace("Disallow: /drafts/\n", "Disallow: /drafts/\nDisallow: /old/\n")
    assert render_on_shopify(template_of(draft, live), SHOP).strip() == draft.strip()


@pytest.mark.parametrize("text", ["{{ 7 | plus: 1 }}", "{% endraw %}{% if", "{{{%-", "' %}x{% when '", "}}%}\\"])
def test_users_text_stays_text(text):
    added = f"# {text}\nDisallow: /{text}\n"
    draft = LIVE.replace("Disallow: /admin\n", "Disallow: /admin\n" + added, 1) + group(
        text.replace(" ", ""), "Allow: /"
    )
    for live in (LIVE, draft):
        output = render_on_shopify(template_of(draft, live), SHOP)
        assert added in output
        assert_alike(draft, output)


def test_each_domain_of_a_store_names_its_own_sitemap():
    output = render_on_shopify(template_of(LIVE), "https://laden.example")
    assert "Sitemap: https://laden.example/sitemap.xml" in output
    assert SHOP not in output
