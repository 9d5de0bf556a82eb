import pytest

from tests.support.hosts import answer
from tests.support.pages import api, as_json, dom, text, values

OLD = "User-agent: *\nDisallow: /cart/\nDisalow: /tmp/\n"


def follow(client, path, **fields):
    response = client.post(path, fields)
    assert response.status_code == 303, text(response)
    return response["Location"], client.get(response["Location"])


def effects(page):
    """Return the verdicts that stand beside each line of the diff."""
    return {
        row.css_first("code").text(): [effect.attributes["data-effect"] for effect in row.css("[data-effect]")]
        for row in dom(page).css(".edit")
    }


def test_either_side_may_be_a_live_file(client, host):
    live, staging = host(OLD).origin, host(OLD + "Disallow: /drafts/\n").origin
    link, page = follow(client, "/compare/", url=live, new_url=staging, urls="/drafts/one\r\n\r\n/about")
    assert "/drafts/one" in text(page, "[data-effect=blocked]")
    assert "/about" in text(page, "#own-urls")
    form = dom(client.get("/compare/", {"edit": link.split("/")[2]}))
    assert [form.css_first(name).attributes["value"] for name in ("#url", "#new_url")] == [live, staging]
    assert form.css_first("#urls").text() == "/drafts/one\n/about"
    found = as_json(api(client, "compare", old=OLD, new_url=staging))
    assert [change["path"] for change in found["changes"]] == ["/drafts/"]


@pytest.mark.parametrize(
    ("fields", "wrong"),
    [
        pytest.param({"old": OLD}, "new", id="no-new-file"),
        pytest.param({"old": OLD, "new": OLD, "new_url": "https://example.com"}, "new_url", id="two-new-files"),
        pytest.param({"old": OLD, "new": "https://example.com/robots.txt"}, "new", id="address-as-a-file"),
        pytest.param({"old": OLD, "new": OLD, "urls": "/a\nnot a URL"}, "urls", id="bad-url"),
    ],
)
def test_a_mistake_is_shown_at_its_field_and_nothing_typed_is_lost(client, fields, wrong):
    page = dom(client.post("/compare/", fields))
    assert [node.id for node in page.css("[aria-invalid]")] == [wrong]
    assert page.css_first("#old").text() == OLD


def test_a_lost_sitemap_is_not_green(client):
    sitemap = "Sitemap: https://example.com/map.xml\n"
    _, page = follow(client, "/compare/", old=OLD + sitemap, new=OLD)
    assert dom(page).css(".verdict.changed")
    assert "map.xml" in text(page, ".removed .effects")
    [change] = as_json(api(client, "compare", old=OLD + sitemap, new=OLD))["line_changes"]
    assert (change["field"], change["old_line"], change["new_line"]) == ("Sitemap", 4, None)


def test_a_file_that_we_were_refused_gives_no_all_clear(client, host):
    _, page = follow(client, "/compare/", url=host({"/robots.txt": answer(status=403)}).origin, new="#")
    assert dom(page).css(".verdict.unsure")


def test_a_draft_against_the_live_file(client, host):
    new = "User-agent: *\nDisallow: /cart/\nDisallow: /p\n\nUser-agent: bingbot\nAllow: /\n"
    link, page = follow(client, "/compare/", url=host(OLD).origin, new=new)
    assert values(page, "data-danger") == ["leaves-star", "short-prefix"]
    assert text(page, "h1").startswith("Googlebot and most other crawlers are now blocked")
    assert "bingbot can now crawl" in text(page, ".verdict .summary")
    assert effects(page)["Allow: /"] == ["allowed"]
    assert "blocked" in effects(page)["Disallow: /p"]
    assert "star-rules-lost" in values(page, "data-finding", "[aria-labelledby=added]")
    assert values(page, "data-finding", "[aria-labelledby=cleared]") == ["misspelt-field"]
    assert client.get(link + "robots.txt").getvalue() == new.encode()
    assert client.get(link + "old/robots.txt").getvalue() == OLD.encode()


def test_a_finding_that_only_moves_is_neither_added_nor_cleared(client):
    link, page = follow(client, "/compare/", old=OLD, new="# moved down\n" + OLD)
    assert dom(page).css(".verdict.good")
    assert not dom(page).css("#added, #cleared")
    form = dom(client.get("/compare/", {"edit": link.split("/")[2]}))
    assert [area.text() for area in form.css("#old, #new")] == [OLD, "# moved down\n" + OLD]


@pytest.mark.parametrize(
    ("response", "word"),
    [(answer(status=503), "unreachable"), (answer(headers={"sg-captcha": "challenge"}), "challenged")],
)
def test_an_unknown_live_file_is_never_compared_as_an_empty_one(client, host, response, word):
    origin = host({"/robots.txt": response}).origin
    page = client.post("/compare/", {"url": origin, "new": OLD})
    assert (page.status_code, dom(page).css_first("#new").text()) == (422, OLD)
    assert word in text(page, "#problems")
    assert word in as_json(api(client, "compare", url=origin, new=OLD))["message"]
    link, _ = follow(client, "/", url=origin, robots_txt=OLD)
    assert client.post(link + "compare/live/").status_code == 422


def test_a_stored_result_is_compared_with_the_live_file_now(client, host):
    server = host(OLD)
    link, _ = follow(client, "/", url=server.origin)
    server.routes["/robots.txt"] = answer("User-agent: *\nDisallow: /\n")
    assert text(follow(client, link + "compare/live/")[1], "h1").startswith(
        "Googlebot, bingbot and most other crawlers are shut out."
    )


def test_the_preview_says_which_kinds_of_crawler_are_touched(client):
    _, page = follow(client, "/compare/", old="#", new="User-agent: GPTBot\nUser-agent: CCBot\nDisallow: /")
    assert text(page, "[data-purpose=ai-training]") == "GPTBot and CCBot"
    assert text(page, "[data-purpose=search]") == "No change"


def test_a_finding_that_stays_in_part_is_not_cleared(client):
    old = "User-agent: *\nDisallow: /a\nUser-agent: GPTBot\nAllow: /\nUser-agent: ClaudeBot\nDisallow:"
    found = as_json(api(client, "compare", old=old, new=old.replace("Allow: /", "Disallow: /")))
    assert (found["findings_added"], found["findings_cleared"]) == ([], [])


def test_a_note_that_turns_into_an_error_is_added(client):
    old, new = (f"User-agent: *\n{field}: /a\nDisallow: /a" for field in ("Disallow", "Allow"))
    added = as_json(api(client, "compare", old=old, new=new))["findings_added"]
    assert [(finding["code"], finding["severity"]) for finding in added] == [("rule-never-decides", "error")]


def test_a_long_diff_shows_its_start_and_folds_the_rest(client):
    rules = [f"Disallow: /folder-{number}/" for number in range(80)]
    _, page = follow(client, "/compare/", old="User-agent: *\n", new="\n".join(["User-agent: *", *rules]))
    assert list(effects(page)) == ["User-agent: *", *rules]
    assert len(dom(page).css("details:not([open]) .edit")) == 51


def test_the_summary_tells_who_is_let_back_in_however_much_else_changes(client):
    old = "User-agent: GPTBot\nDisallow: /\n\nUser-agent: *\nDisallow: /lp\n\n"
    old += "User-agent: bingbot\nDisallow: /de/\nDisallow: /lp\n"
    new = "User-agent: *\nDisallow: /api/\nDisallow: /pr\n\nUser-agent: Googlebot\nDisallow: /customers\n"
    result = client.post("/compare/", {"old": old, "new": new}, follow=True)
    assert "GPTBot is no longer shut out." in text(result, ".verdict")


def test_a_lost_rule_is_shown_by_a_plain_example_where_there_is_one(client):
    new = "User-agent: *\nDisallow: /*=$\nDisallow: /wp-admin/\n\nUser-agent: bingbot\nDisallow: /de/\n"
    result = client.post("/compare/", {"old": "#", "new": new}, follow=True)
    assert "Line 3 blocks “/wp-admin/” for crawlers in general" in text(result)
