import pytest

from tester.engine.crawlers.names import BadCrawler, caveats_about, find_crawler

BROWSER = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/138.0.0.0 Safari/537.36"


@pytest.mark.parametrize(
    ("typed", "token"),
    [
        (" GOOGLEBOT ", "Googlebot"),
        ("Googlebot/2.1", "Googlebot"),
        ("Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)", "bingbot"),
        ("Googlebot Smartphone", "Googlebot"),
        ("googlebot news", "Googlebot-News"),
        ("User-agent: GPTBot", "GPTBot"),
        ("Googlebot (Desktop)", "Googlebot"),
        ("My Bot 3000", "My Bot 3000"),
        ("AdsBot-Google (+http://www.google.com/adsbot.html)", "AdsBot-Google"),
        ('"APIs-Google (+https://developers.google.com/webmasters/APIs-Google.html)"', "APIs-Google"),
        ("Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)", "Slackbot-LinkExpanding"),
        ("FeedFetcher-Google; (+http://www.google.com/feedfetcher.html)", "FeedFetcher-Google"),
        ("facebookexternalhit/1.1 (+http://www.facebook.com/externalhit_uatext.php)", "facebookexternalhit"),
        ("Screaming Frog SEO Spider/19.0", "Screaming Frog SEO Spider"),
        ("SAMSUNG-SGH-E250/1.0 (compatible; Mediapartners-Google/2.1)", "Mediapartners-Google"),
        ("ExampleBot (+https://example.com/like/googlebot)", "ExampleBot"),
        ("ExampleBot +https://example.com/bot", "ExampleBot"),
        pytest.param(f"{BROWSER} (compatible; Google-Agent; +https://example.com/)", "Google-Agent", id="in-a-browser"),
    ],
)
def test_a_crawler_is_found_by_its_name_or_its_user_agent(typed, token):
    assert find_crawler(typed).token == token


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "a, b",
        "GPTBot/1.0, CCBot",
        "Mozilla/5.0 (X11)",
        "a\nDisallow: /",
        "Google\u200bbot",
        pytest.param("a" * 101, id="long"),
    ],
)
def test_crawler_names_that_are_refused(typed):
    with pytest.raises(BadCrawler):
        find_crawler(typed)


@pytest.mark.parametrize(
    ("name", "group", "codes"),
    [
        ("Googlebot", "*", []),
        ("Slackbot-LinkExpanding", "*", ["does-not-obey"]),
        ("Google-Agent", "Google-Agent", ["does-not-obey"]),
        ("Storebot-Google", "*", ["fallback-unconfirmed", "may-not-obey"]),
        ("Storebot-Google", "Storebot-Google", ["may-not-obey"]),
        ("bingbot", "msnbot", ["fallback-unconfirmed"]),
        ("LinkedInBot", "*", ["obeying-unconfirmed"]),
        ("Gooblebot", "*", ["crawler-unknown"]),
    ],
)
def test_what_is_not_known_of_a_crawler_is_a_caveat(name, group, codes):
    assert [caveat.code for caveat in caveats_about(find_crawler(name), group)] == codes
