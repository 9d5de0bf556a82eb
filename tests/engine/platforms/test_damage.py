import pytest

from tester.engine.matching.robots import RobotsFile
from tester.engine.platforms.damage import damage_by
from tester.engine.platforms.table import PLATFORMS
from tests.support.platforms import group


@pytest.mark.parametrize(
    ("key", "rules", "lines", "said"),
    [
        ("yoast", group("*", "Disallow: /shop/*%2B*"), [(2,)], "“Disallow: /shop/**”"),
        ("yoast", group("*", "Disallow: /caf%C3%A9"), [(2,)], "“Disallow: /caf”"),
        ("yoast", group("*", "Disallow: /100% # was %2B"), [], ""),
        ("aioseo", group("*", "Disallow: /a%2Bb"), [(2,)], "“Disallow: /a+b”"),
        ("aioseo", group("*", "Disallow: /caf%C3%A9", "Sitemap: https://a.example/old.xml"), [], ""),
        ("aioseo", group("*", "Content-Signal: ai-train=no", "Sitemap: https://a.example/n.xml"), [(2, 3)], "ai-train"),
        ("aioseo", group("Googlebot", "Disallow:") + group("GPTBot", "Disallow: /"), [(2,)], "next group"),
        ("aioseo", group("GPTBot", "Disallow: /") + group("*", "Disallow:"), [], ""),
        ("rank-math", group("*", "Disallow: /shop/*%2B*"), [], ""),
    ],
)
def test_a_plugin_is_warned_of_only_where_it_would_damage_this_file(key, rules, lines, said):
    live = RobotsFile(b"Sitemap: https://a.example/old.xml")
    damage = damage_by(PLATFORMS[key], RobotsFile(rules.encode()), live)
    assert [it.lines for it in damage] == lines
    assert said in "".join(it.message for it in damage)
