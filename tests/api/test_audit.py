import pytest

from tests.support.hosts import answer
from tests.support.pages import api, as_json
from tests.support.shop import RULES, SHOP, open_shop, urlset


def test_a_problem_lists_all_its_urls(client, web):
    paths = [f"/cart/{number}" for number in range(500)]
    open_shop(web, RULES, {"/sitemap.xml": urlset(paths)})
    answer = as_json(api(client, "audit", sites=["shop.example/page"]))
    (site,) = answer["sites"]
    assert (site["site"], site["changed"], answer["permalink"]) == (SHOP, None, None)
    assert [(it["code"], it["severity"], it["urls"]) for it in site["problems"]] == [
        ("sitemap-url-blocked", "error", [SHOP + path for path in paths])
    ]


def test_sites_come_in_the_order_sent(client, web):
    open_shop(web)
    sites = as_json(api(client, "audit", sites=["shop.example", "", "gone.example", SHOP]))["sites"]
    assert [(it["site"], len(it["problems"])) for it in sites] == [
        (SHOP, 0),
        ("", 1),
        ("https://gone.example", 1),
        (SHOP, 0),
    ]


@pytest.mark.parametrize(
    ("path", "response"),
    [
        pytest.param("/robots.txt", answer(RULES + "Disallow: /about\n"), id="robots.txt"),
        pytest.param("/sitemap.xml", urlset(["/cart/1"]), id="sitemap"),
    ],
)
def test_a_run_right_after_another_still_sees_a_change(client, web, path, response):
    shop = open_shop(web)
    saved = as_json(api(client, "audit", sites=[SHOP], save=True))["permalink"].split("/")[-2]
    api(client, "audit", sites=[SHOP], since=saved)
    shop.routes[path] = response
    (site,) = as_json(api(client, "audit", sites=[SHOP], since=saved))["sites"]
    assert (site["changed"], [it["code"] for it in site["problems"]]) == (True, ["sitemap-url-blocked"])


def test_since_takes_a_saved_audits_id(client, web):
    open_shop(web, hosts={"https://old.example": "User-agent: *\nDisallow: /\n"})
    saved = as_json(api(client, "audit", sites=[SHOP], save=True))["permalink"].split("/")[-2]
    same = as_json(api(client, "audit", sites=[SHOP], since=saved))["sites"][0]
    other = as_json(api(client, "audit", sites=[SHOP], also=["old.example"], since=saved))["sites"][0]
    assert (same["changed"], other["changed"], other["problems"][0]["is_new"]) == (False, True, True)


@pytest.mark.parametrize(
    ("body", "status"),
    [
        pytest.param({}, 400, id="no sites"),
        pytest.param({"sites": []}, 400, id="empty"),
        pytest.param({"sites": ["no site"]}, 400, id="no address"),
        pytest.param({"sites": ["a.example"] * 101}, 413, id="too many"),
        pytest.param({"sites": ["a.example"], "also": ["b.example"] * 11}, 413, id="too many other hosts"),
        pytest.param({"sites": ["a.example"], "since": "a" * 22}, 400, id="unknown since"),
        pytest.param({"sites": ["a.example"], "since": "\0"}, 400, id="since is no id"),
    ],
)
def test_a_bad_call_is_a_4xx_with_a_message(client, web, body, status):
    response = api(client, "audit", **body)
    assert (response.status_code, list(as_json(response))) == (status, ["message"])
