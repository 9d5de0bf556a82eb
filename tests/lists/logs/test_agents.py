import pytest

from tester.lists.logs.agents import bot_named_in
from tests.support.traffic import BROWSER


@pytest.mark.parametrize(
    ("agent", "name"),
    [
        ("Tiny Tiny RSS/1.11 (http://tt-rss.org/)", "Tiny Tiny RSS"),
        ("TelegramBot (like TwitterBot)", "TelegramBot"),
        (f"{BROWSER} (compatible; Googlebot/2.1; +http://www.google.com/bot.html)", "Googlebot"),
        ("Mozilla/5.0 (compatible; MSIE 9.0; +http://monitor.example/)", "Other bots"),
        ("curl/8.4.0", "curl"),
        ("Mozilla/5.0 (Linux; Android 9; CUBOT P30) Chrome/120.0 Mobile Safari/537.36", None),
        (BROWSER, None),
    ],
)
def test_a_bot_goes_by_its_own_name(agent, name):
    bot = bot_named_in(agent)
    assert (bot and bot.name) == name
