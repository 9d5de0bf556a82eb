from random import Random

from tester.engine.budget import Budget
from tester.engine.compare.known_urls import Crawling, KnownUrls
from tester.engine.compare.weighing import weigh_edit
from tester.engine.crawlers.names import crawler_named
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.verdict import Judge

SHOP = KnownUrls(sitemap=["/a/1", "/a/2", "/b/1"])


def weigh(old, new, known=SHOP):
    return weigh_edit(RobotsFile(old.encode()), RobotsFile(new.encode()), known, Budget(20))


def test_it_says_what_opens():
    assert weigh("User-agent: *\nDisallow: /a", "").sentence == (
        "This opens 2 pages of your sitemap, and closes none of your site’s known URLs to search engines."
    )


def test_it_says_what_opens_beside_what_closes():
    known = KnownUrls(sitemap=SHOP.sitemap, visits={"/": 3})
    assert weigh("User-agent: *\nDisallow: /a", "User-agent: *\nDisallow: /b", known).phrase == (
        "opens 2 pages of your sitemap, closes 1 page of your sitemap, and closes no page that had a search visit"
    )


def test_only_search_engines_can_lose_a_page():
    def dangers(agent):
        return [(it.severity, it.lines, it.example) for it in weigh("", f"User-agent: {agent}\nDisallow: /b").dangers]

    assert dangers("*") == dangers("bingbot") == [("error", [2], "/b/1")]
    assert (dangers("Yandex"), dangers("GPTBot")) == ([("warning", [2], "/b/1")], [])


def test_savings_count_only_crawlers_that_obey():
    crawling = Crawling.of((name, {"/f": 41, "/": 9}, {"/f": 3_200_000_000}) for name in ("Googlebot", "SomeBot"))
    weighing = weigh("", "User-agent: *\nDisallow: /f", KnownUrls(visits={"/": 3}, crawling=crawling))
    assert weighing.phrase == (
        "saves 41% of crawler requests and 3.2 GB, asks bots that may not obey (SomeBot) to skip 41 requests, and "
        "closes no page that had a search visit"
    )


def test_visits_that_are_not_known_are_not_called_safe():
    known = KnownUrls(crawling=Crawling.of([("Googlebot", {"/f": 1}, {})]))
    assert weigh("", "User-agent: *\nDisallow: /f", known).phrase == "saves 100% of crawler requests"


def test_a_shared_weighing_keeps_its_figures_and_no_visited_url():
    shared = weigh("", "User-agent: *\nDisallow: /f", KnownUrls(visits={"/f?name=x": 7})).without_visited_urls()
    assert (shared.visits_lost, len(shared.dangers), "name=x" in repr([shared, shared.dangers])) == (7, 1, False)


def test_it_agrees_with_judging_every_url_for_every_crawler():
    random = Random(1)
    parts = ["a", "b", "/", "?", "%7E", "~", "%2F", "%C3%A9", "index.html", "%2A", "="]
    names = ["Googlebot", "bingbot", "YandexBot", "CCBot", "GPTBot"]

    def text(extra=()):
        return "/" + "".join(random.choices([*parts, *extra], k=random.randrange(4)))

    def line():
        if random.random() < 0.2:
            return "User-agent: " + random.choice(["*", *names])
        return random.choice(["Allow: ", "Disallow: ", "Disallow: "]) + text("**$é")

    paths = sorted({text() for _ in range(300)})
    fetched = {name: random.sample(paths, len(paths) // 2) for name in names}
    known = KnownUrls(crawling=Crawling.of((name, dict.fromkeys(own, 1), {}) for name, own in fetched.items()))
    for _ in range(150):
        lines = ["User-agent: *", *(line() for _ in range(6))]
        edited = lines.copy()
        edited[random.randrange(7)] = "\n".join(line() for _ in range(random.choice([1, 1, 30])))
        old, new = (RobotsFile("\n".join(it).encode()) for it in (lines, edited))
        closed = 0
        for name, own in fetched.items():
            before, after = (Judge(it, crawler_named(name)).decide_all(own, Budget(20)) for it in (old, new))
            closed += sum(was.verdict != now.verdict == "blocked" for was, now in zip(before, after, strict=True))
        weighing = weigh_edit(old, new, known, Budget(20))
        assert weighing.requests_saved + weighing.requests_unsure == closed, (lines, edited)
