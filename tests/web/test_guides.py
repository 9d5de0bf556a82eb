"""The guidance is held to the product: its examples to the engine, and its links to the pages."""

import json
import re
import shlex
from collections import Counter
from urllib.parse import parse_qs, urldefrag, urljoin, urlsplit

import pytest

from tester import config
from tester.engine.budget import Budget
from tester.engine.crawlers.crawler import Purpose
from tester.engine.crawlers.names import find_crawler
from tester.engine.crawlers.table import CRAWLERS, LAST_REVIEWED
from tester.engine.editing.verdict_change import VerdictChange
from tester.engine.editing.verdicts import change_verdict
from tester.engine.findings.file import CODES
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.robots import RobotsFile
from tester.web.examples import EXAMPLES
from tester.web.site import PUBLIC_PATHS
from tests.engine.editing.helpers import default_meaning
from tests.support.hosts import answer
from tests.support.pages import api, as_json, dom, text
from tests.support.programs import ROOT, run_command
from tests.support.traffic import shop_log

SITE = "http://testserver"


def links(response, selector="a[href]"):
    return [node.attributes["href"] for node in dom(response).css(selector)]


def ids(response):
    return [node.id for node in dom(response).css("[id]")]


def asked(example):
    return {"url": example.url, "crawler": example.crawler, "robots_txt": example.robots_txt}


def name_of(link):
    query = {key: value for key, [value] in parse_qs(urlsplit(link).query).items()}
    [name] = [name for name, example in EXAMPLES.items() if asked(example) == query]
    return name


def result_of(client, form="/", **fields):
    response = client.post(form, fields)
    assert response.status_code == 303, text(response)
    return response["Location"]


def broken_links(client, path):
    pages = {}
    broken = []
    for link in sorted(set(links(client.get(path)))):
        url, anchor = urldefrag(urljoin(SITE + path, link))
        if not url.startswith(f"{SITE}/"):
            continue
        if url not in pages:
            pages[url] = client.get(url.removeprefix(SITE))
        if pages[url].status_code != 200 or (anchor and anchor not in ids(pages[url])):
            broken.append(link)
    return broken


def assert_sound(client, path):
    assert broken_links(client, path) == []
    page = client.get(path)
    assert [name for name, uses in Counter(ids(page)).items() if uses > 1] == []
    levels = [int(node.tag[1]) for node in dom(page).css("h1, h2, h3, h4")]
    assert levels.count(1) == 1
    assert all(level <= before + 1 for before, level in zip([0, *levels], levels, strict=False))


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_gives_its_stated_verdict_and_line(client, name):
    example = EXAMPLES[name]
    response = api(client, "test", urls=[example.url], crawlers=[example.crawler], robots_txt=example.robots_txt)
    [result] = as_json(response)["results"]
    assert (result["verdict"], result["line"]) == (example.verdict, example.line)
    if result["reading"] == "google":
        assert result["strict_verdict"] == (example.strict_verdict or example.verdict)


def test_every_example_is_shown_and_its_link_fills_the_form(client):
    shown = set()
    for path in PUBLIC_PATHS:
        for figure in dom(client.get(path)).css("figure.example"):
            for link in (node.attributes["href"] for node in figure.css("a")):
                name, form = name_of(link), dom(client.get(link))
                filled = {
                    "url": form.css_first("#url").attributes["value"],
                    "crawler": form.css_first("#crawler [selected]").attributes["value"],
                    "robots_txt": form.css_first("#robots_txt").text(),
                }
                assert filled == asked(EXAMPLES[name])
                assert figure.css_first("pre").text() == filled["robots_txt"], name
                shown.add(name)
    assert shown == set(EXAMPLES)


@pytest.mark.parametrize("path", PUBLIC_PATHS)
def test_a_public_page_has_working_links_and_ordered_headings(client, path):
    assert_sound(client, path)


@pytest.mark.parametrize(
    ("verdict", "crawler", "response"),
    [
        (Verdict.ALLOWED, "Googlebot", answer("User-agent: *\nDisallow: /page\nUser-agent: Googlebot\nDisallow: /x\n")),
        (Verdict.BLOCKED, "GPTBot", answer("User-agent: *\nDisallow: /page\n")),
        (Verdict.BLOCKED, "bingbot", answer("User-agent: *\nDisalow: /page\n")),
        (Verdict.NO_PREFERENCE, "__usage_ai-training", answer("User-agent: *\nDisallow: /\n")),
        (Verdict.UNREACHABLE, "Googlebot", answer(status=503)),
        (Verdict.CHALLENGED, "Googlebot", answer(status=403, headers={"cf-mitigated": "challenge"})),
    ],
    ids=["allowed", "blocked", "two-readings", "no-preference", "unreachable", "challenged"],
)
def test_a_result_links_to_its_explanation_and_carries_the_essentials(client, host, verdict, crawler, response):
    path = result_of(client, url=f"{host({'/robots.txt': response}).origin}/page", crawler=crawler)
    page = client.get(path)
    assert f"/guides/how-it-works/#{verdict}" in links(page)
    assert dom(page).css("section.essentials")
    assert_sound(client, path)


def test_the_essentials_are_small_and_say_what_the_faq_says(client):
    essentials, faq = dom(client.get("/")).css_first("section.essentials"), text(client.get("/faq/"))
    assert len(essentials.html.encode()) < 9000
    assert not essentials.css("[id]")
    parts = [" ".join(node.text().split()) for node in essentials.css("details > *")]
    assert parts
    assert [part for part in parts if part not in faq] == []


def test_every_finding_is_explained(client):
    assert set(CODES) <= set(ids(client.get("/guides/findings/")))
    assert set(CODES) <= set(re.findall("`(.+?)`", (ROOT / "docs/file-check.md").read_text("utf-8")))


def test_every_known_crawler_is_listed(client):
    listed = [node.text() for node in dom(client.get("/crawlers/")).css("tbody th a")]
    assert sorted(listed) == sorted(crawler.token for crawler in CRAWLERS)


def test_the_list_of_crawlers_gives_readings_and_the_date_of_its_review(client):
    page = client.get("/crawlers/")
    assert dom(page).css_first("time").attributes["datetime"] == LAST_REVIEWED.isoformat()
    readings = {name: links(page, f"#{name} a[href^='#']") for name in ("YandexBot", "CCBot", "bingbot")}
    assert readings == {
        "YandexBot": ["#reading-yandex"],
        "CCBot": ["#reading-common-crawl"],
        "bingbot": ["#reading-bing"],
    }


@pytest.mark.parametrize("path", ["/crawlers/", "/guides/findings/"])
def test_a_long_list_has_a_jump_link_to_each_section(client, path):
    page = client.get(path)
    assert links(page, ".jump-links a") == [f"#{heading.id}" for heading in dom(page).css("main h2")]


@pytest.mark.parametrize("existing", [None, "User-agent: *\nCrawl-delay: 5\n"], ids=["whole", "added to a file"])
def test_the_ai_file_blocks_all_training_and_nothing_else(client, existing):
    file = dom(client.get("/guides/ai-crawlers/")).css_first("figure.example pre").text()
    if existing:
        file = file.partition("\n\n")[0] + "\n" + existing
    tokens = [crawler.token for crawler in CRAWLERS]
    report = as_json(api(client, "test", urls=["/", "/a/b?c"], crawlers=tokens, robots_txt=file))
    training = {crawler.token for crawler in CRAWLERS if crawler.purpose is Purpose.AI_TRAINING}
    for result in report["results"]:
        wanted = "blocked" if result["crawler"] in training else "allowed"
        assert (result["verdict"], result["strict_verdict"]) == (wanted, wanted), result["crawler"]
    assert existing or report["files"][0]["findings"] == []


def test_the_walk_through_matches_the_buttons_and_the_first_edit_offered(client):
    before = EXAMPLES["before-fix"]
    draft = {"history": "", "robots_txt": before.robots_txt, "site": "https://example.com", "action": "save"}
    results = result_of(client, **asked(before)), result_of(client, "/editor/", **draft)
    on_screen = " ".join(text(client.get(result)) for result in results)
    labels = set(re.findall("“(.+?)”", text(client.get("/guides/changing-safely/"))))
    assert labels
    assert [label for label in labels if label not in on_screen] == []
    file, wish = RobotsFile(before.robots_txt.encode()), VerdictChange(find_crawler(before.crawler), before.path)
    first, *_ = change_verdict(file, wish, *default_meaning(file, wish), Budget(60))
    assert first.data.decode() == EXAMPLES["after-fix"].robots_txt


def test_the_example_tests_can_be_read(client):
    tests = dom(client.get("/guides/changing-safely/")).css_first("article > pre").text()
    file = "User-agent: *\nDisallow: /cart/\nDisallow: /news/\n"
    assert as_json(api(client, "test", tests=tests, robots_txt=file))["headline"]["tone"] == "good"


def test_the_rule_for_our_own_token_stops_the_page_request(client, host):
    page = client.get("/guides/our-crawler/")
    site = host(dom(page).css_first("figure.example pre").text())
    assert as_json(api(client, "indexability", url=f"{site.origin}/page"))["verdict"] == "not-read"
    assert site.paths == ["/robots.txt"]
    assert f"User-Agent: {text(page, 'article > pre')}\r\n" in site.heads[0]


def test_no_template_spells_out_the_site_name():
    templates = (ROOT / "templates").rglob("*.html")
    assert [path.name for path in templates if config.own_token() in path.read_text("utf-8")] == []


def commands(client, program):
    blocks = (node.text().replace("\\\n", "") for node in dom(client.get("/guides/automation/")).css("pre"))
    return [shlex.split(block)[1:] for block in blocks if block.startswith(program)]


def test_the_api_example_answers_as_described(client):
    [[url, *_, body]] = commands(client, "curl")
    response = client.post(url.removeprefix(SITE), json.loads(body), content_type="application/json")
    verdicts = [(result["verdict"], result["line"]) for result in as_json(response)["results"]]
    assert verdicts == [("blocked", 2), ("allowed", None)]


def test_the_commands_run_and_the_release_check_stops_a_staging_file(client, host, tmp_path):
    origin, file = host("User-agent: *\nDisallow: /cart/\n").origin, tmp_path / "robots.txt"
    paths = {name: tmp_path / name for name in ("robots.txt", "corrected.txt", "access.log", "audits")}
    paths["access.log"].write_text(shop_log())
    shown = [
        [paths.get(word, word.replace("https://example.com", origin)) for word in words]
        for words in commands(client, "robots-tester")
    ]
    file.write_text("User-agent: *\nDisallow: /drafts/\n")
    assert [run_command(*words).returncode for words in shown] == [0] * 8
    file.write_text("User-agent: *\nDisallow: /\n")
    assert run_command(*shown[-1]).returncode == 1


def test_the_site_passes_its_own_check(client):
    urls = re.findall("<loc>(.+?)</loc>", client.get("/sitemap.xml").text)
    assert urls == [SITE + path for path in PUBLIC_PATHS]
    file = client.get("/robots.txt").text
    report = as_json(api(client, "test", urls=urls, crawlers=["Googlebot", "bingbot", "*"], robots_txt=file))
    assert report["files"][0]["findings"] == []
    assert report["files"][0]["sitemaps"] == [f"{SITE}/sitemap.xml"]
    assert {result["verdict"] for result in report["results"]} == {"allowed"}
    assert {client.get(url.removeprefix(SITE)).status_code for url in urls} == {200}
