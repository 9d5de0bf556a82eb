import pytest

from tester.engine.budget import Budget
from tester.engine.crawlers.names import GOOGLEBOT, KNOWN
from tester.engine.editing.lines import PADDING_NOTE
from tester.engine.editing.proposal import NoEdit
from tester.engine.editing.resources import free_resources
from tests.engine.editing.helpers import caveats, one_line
from tests.engine.helpers import STAR, decide, robots


def freed(rules, *paths, crawlers=(GOOGLEBOT,)):
    return free_resources(robots(STAR + rules), crawlers, paths, Budget(60))


@pytest.mark.parametrize(
    ("rule", "paths", "allows"),
    [
        (
            "/_next/",
            ["/_next/static/chunks/main-1.js", "/_next/static/media/a1b2.woff2", "/_next/image?url=%2Fa.png&w=640"],
            ["/_next/image?", "/_next/static/"],
        ),
        ("/assets/", ["/assets/index-BxQkTzLm.js", "/assets/a/b.js"], ["/assets/*.js$", "/assets/*.js?"]),
        (
            "/wp-content/",
            ["/wp-content/themes/t/style.css?ver=6.1"],
            ["/wp-content/themes/t/*.css$", "/wp-content/themes/t/*.css?"],
        ),
        (
            "/wp-content/",
            [f"/wp-content/plugins/{it}/a.js" for it in "abcd"],
            ["/wp-content/plugins/*.js$", "/wp-content/plugins/*.js?"],
        ),
        ("/wp-content/", ["/wp-content/uploads/2024/05/a.jpg"], ["/wp-content/uploads/20*.jpg$"]),
        ("/static/", ["/static/version1712/theme/a.css"], ["/static/*.css$", "/static/*.css?"]),
        ("/themes/shop2020/", ["/themes/shop2020/a.css"], ["/themes/shop2020/*.css$", "/themes/shop2020/*.css?"]),
        ("/members/", ["/members/logo.png"], ["/members/logo.png$"]),
        ("/members/", ["/members/logo-3f9a1c.png"], ["/members/logo*.png$"]),
        ("/w/", ["/w/load.php?lang=en&modules=a"], ["/w/load.php?lang="]),
        ("/*cachebuster=", ["/js/a.js?cachebuster=3"], ["/js/******.js$", "/js/******.js?"]),
    ],
)
def test_resources_are_freed_by_where_they_stay(rule, paths, allows):
    made = freed(f"Disallow: {rule}", *paths)
    assert (
        one_line(made.data.replace(PADDING_NOTE, b""))
        == STAR + "".join(f"Allow: {it} | " for it in allows) + f"Disallow: {rule}"
    )
    assert {decide(made.data, path, "Googlebot").verdict for path in paths} == {"allowed"}


def test_a_rule_that_blocks_nothing_else_goes_and_so_does_one_that_it_hid():
    made = freed(
        "Disallow: /_next/static/chunks/ | Disallow: /_next/static/ | Disallow: /a", "/_next/static/chunks/1.js"
    )
    assert one_line(made.data) == STAR + "Disallow: /a"


def test_pictures_in_a_folder_with_its_own_rule_stay_blocked():
    made = freed("Disallow: /uploads/ | Disallow: /uploads/id/", "/uploads/a.jpg")
    assert [decide(made.data, it, "Googlebot").verdict for it in ("/uploads/b.jpg", "/uploads/id/b.jpg")] == [
        "allowed",
        "blocked",
    ]


def test_only_the_groups_of_these_crawlers_change():
    rules = "Disallow: /js/ | User-agent: bingbot | Disallow: /js/ | User-agent: GPTBot | Disallow: /js/"
    made = freed(rules, "/js/a.js", crawlers=[GOOGLEBOT, KNOWN["bingbot"]])
    verdicts = [decide(made.data, "/js/b.js", name).verdict for name in ("Googlebot", "bingbot", "GPTBot")]
    assert verdicts == ["allowed", "allowed", "blocked"]


def test_a_file_that_only_a_hash_names_is_left_and_named():
    made = freed("Disallow: /files/", "/files/9f86d081", "/files/a.css")
    assert b"9f86" not in made.data
    assert caveats(made) == {"resources-left"}


def test_open_resources_need_no_edit():
    with pytest.raises(NoEdit) as raised:
        freed("Disallow: /a/ | Allow: /a/*.css", "/a/b.css")
    assert raised.value.code == "already-so"
