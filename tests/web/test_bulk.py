import csv
import gzip
import re
import threading

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.lists.files import sitemap, sitemap_index, workbook
from tests.support.hosts import answer
from tests.support.pages import as_json, dom, notices, press, text

RULES = "User-agent: *\nDisallow: /cart\nDisallow: /private/\n\nUser-agent: GPTBot\nDisallow: /\n"


def send(client, urls=(), **fields):
    return client.post("/bulk/", {"urls": "\n".join(urls), **fields}, follow=True)


def link_of(page):
    assert page.status_code == 200, text(page, "#problems")
    return page.redirect_chain[-1][0]


def table(page, name="all"):
    rows = dom(page).css(f"[aria-labelledby={name}] tbody tr")
    return [[" ".join(cell.text(separator=" ").split()) for cell in row.css("th, td")] for row in rows]


def downloaded(client, page):
    return client.get(link_of(page) + "results.csv").getvalue().decode("utf-8-sig").splitlines()


def test_counts_come_first_then_the_blocking_lines_largest_first(client, host):
    live = host(RULES)
    paths = ["/cart", "/a", "/private/1", "/private/2"]
    page = send(client, paths, site=live.origin, crawlers=["Googlebot", "GPTBot"])
    assert text(page, "h1") == "4 of 4 URLs are blocked for at least one of 2 crawlers."
    assert text(page, ".verdict dd").lower() == "1 allowed 3 blocked 4 blocked"
    assert [" ".join(node.text().split()) for node in dom(page).css("[aria-labelledby=blocked] h3")] == [
        "4 URLs: Disallow: / line 6 for GPTBot",
        "2 URLs: Disallow: /private/ line 3 for Googlebot",
        "1 URL: Disallow: /cart line 2 for Googlebot",
    ]
    assert live.paths == ["/robots.txt"]


def test_the_table_is_paged_and_filtered(client):
    paths = [f"/{folder}/{number}" for number in range(120) for folder in ("open", "private")]
    page = send(client, paths, robots_txt=RULES)

    def shown(**query):
        return [row[0] for row in table(client.get(link_of(page), query))]

    assert shown() == shown(page="junk") == paths[:100]
    assert shown(page=3) == shown(page=99) == paths[200:]
    assert shown(verdict="blocked", page=2) == paths[1::2][100:]
    assert shown(q="OPEN/119") == ["/open/119"]
    assert shown(crawler="GPTBot") == []
    list_all = dom(page).css_first("[aria-labelledby=blocked] a").attributes["href"]
    assert [row[0] for row in table(client.get(list_all))] == paths[1::2][:100]


def test_what_is_no_url_is_listed_with_its_row_and_the_rest_is_tested(client, host):
    live, private = host(RULES), host(RULES, address="127.0.0.2")
    page = send(client, [f"{live.origin}/cart", "", "Total", f"{private.origin}/a", "12.5"])
    assert [row[0] for row in table(page)] == [f"{live.origin}/cart"]
    skipped = table(page, "skipped")
    assert [row[:2] for row in skipped] == [["3", "Total"], ["4", f"{private.origin}/a"], ["5", "12.5"]]
    assert "ROBOTS_ALLOW_NETWORKS" in skipped[1][2]
    assert private.connections == 0


def test_a_draft_alone_causes_no_request(client, host):
    live = host(RULES)
    page = send(client, [f"{live.origin}/cart"], robots_txt="#", draft_only="on")
    assert (text(page, "h1"), live.connections) == ("Of 1 URL tested, none is blocked.", 0)


def test_the_column_question_keeps_the_upload(client):
    book = workbook(Sheet=[["Old", "New"], ["/a", "/private/a"]])
    asked = send(client, urls_file=SimpleUploadedFile("map.xlsx", book), robots_txt=RULES)
    labels = [node.attributes["value"] for node in dom(asked).css("#question input")]
    assert (asked.status_code, labels) == (400, ["Old (column A)", "New (column B)"])
    kept = dom(asked).css_first("[name=urls_file_kept]").attributes["value"]
    page = send(client, urls_file_kept=kept, column=labels[1], robots_txt=RULES)
    assert [row[0] for row in table(page)] == ["/private/a"]


def test_each_origin_is_read_once_and_all_in_parallel(client, host):
    all_asked = threading.Barrier(20, timeout=8)
    hosts = [host({"/robots.txt": lambda link: (all_asked.wait(), link.sendall(answer(RULES)))}) for _ in range(20)]
    page = send(client, [live.origin + path for path in ("/cart", "/a") for live in hosts])
    assert text(page, "h1") == "20 of 40 URLs are blocked for Googlebot."
    assert [live.paths for live in hosts] == [["/robots.txt"]] * 20


def test_input_past_a_limit_is_refused_before_any_request(client, host):
    hosts = [host(RULES) for _ in range(21)]
    for urls, limit in [([live.origin for live in hosts], "at most 20"), ([hosts[0].origin] * 50_001, "50,000 URLs")]:
        page = send(client, urls)
        assert page.status_code == 413
        assert limit in text(page, "#problems")
    assert sum(live.connections for live in hosts) == 0


@pytest.fixture
def indexed(host):
    """A site whose index lists three sitemaps of two URLs each: XML, gzipped and text."""
    live = host(RULES)
    one, two, three = ([f"{live.origin}/private/{n}", f"{live.origin}/{n}"] for n in "123")
    files = {"/1.xml": sitemap(one), "/2.gz": gzip.compress(sitemap(two)), "/3.txt": "\n".join(three)}
    files["/index.xml"] = sitemap_index([live.origin + path for path in (*files, "/index.xml", "/1.xml")])
    live.routes |= {path: answer(body) for path, body in files.items()}
    live.index = f"{live.origin}/index.xml"
    return live


def test_an_index_is_followed_and_no_listed_page_is_requested(client, indexed):
    page = send(client, sitemap=indexed.index)
    assert text(page, "h1") == "3 of 6 URLs are blocked for Googlebot."
    assert "left unread" not in text(page)
    assert sorted(indexed.paths) == ["/1.xml", "/2.gz", "/3.txt", "/index.xml", "/robots.txt"]


def test_an_index_with_too_many_urls_gives_the_first_50000(client, indexed):
    indexed.routes["/2.gz"] = answer(f"{indexed.origin}/a\n" * 50_000)
    page = send(client, sitemap=indexed.index)
    assert text(page, "h1") == "1 of 50,000 URLs is blocked for Googlebot."
    assert f"{indexed.origin}/2.gz was not read in full" in text(page)
    assert f"1 sitemap ({indexed.origin}/3.txt)" in text(page)


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (answer(status=404), "the server answered 404"),
        (answer("<html><body>Hello"), "not a sitemap"),
        (answer(gzip.compress(bytes(50 * 1024 * 1024 + 1), 1)), "at most 50 MB"),
    ],
    ids=["missing", "HTML", "too large"],
)
def test_an_unreadable_sitemap_is_named_in_an_index_and_refused_alone(client, indexed, response, cause):
    indexed.routes["/2.gz"] = response
    page = send(client, sitemap=indexed.index)
    assert len(table(page)) == 4
    assert re.search(f"2.gz was not read in full[.] [^.]*{cause}", text(page))
    assert cause in text(send(client, sitemap=f"{indexed.origin}/2.gz"), "#problems")


@pytest.mark.parametrize("is_pasted", [False, True])
def test_a_result_offers_its_sitemap_in_one_click(client, indexed, is_pasted):
    file = f"User-agent: GPTBot\nDisallow: /2\nSitemap: {indexed.index}\n"
    if not is_pasted:
        indexed.routes["/robots.txt"] = answer(file)
    result = client.post("/", {"url": indexed.origin, "crawler": "GPTBot", "robots_txt": file * is_pasted}, follow=True)
    assert "/index.xml" not in indexed.paths
    [form] = [form for form in dom(result).css("form") if "Test its URLs" in form.text()]
    fields = {field.attributes["name"]: field.attributes["value"] or "" for field in form.css("input")}
    page = client.post(form.attributes["action"], fields, follow=True)
    results = as_json(client.get(link_of(page).removesuffix("/") + ".json"))["results"]
    assert [(it["url"], it["crawler"], it["live_verdict"]) for it in results if it["verdict"] == "blocked"] == [
        (f"{indexed.origin}/2", "GPTBot", "blocked" if is_pasted else None)
    ]


def test_a_row_is_one_url_with_the_live_rule_beside_the_drafts(client, host):
    live = host(RULES)
    urls = [f"{live.origin}/cart", f"{live.origin}/shop", f"{live.origin}/a"]
    page = send(client, urls, robots_txt="User-agent: *\nDisallow: /shop\n", crawlers=["Googlebot", "bingbot"])
    assert table(page)[0] == [urls[0], *["allowed Live file: blocked by line 2: Disallow: /cart"] * 2]
    assert [row[0] for row in table(client.get(link_of(page), {"verdict": "changed"}))] == urls[:2]
    assert [row["live_verdict"] for row in csv.DictReader(downloaded(client, page))][::2] == [
        "blocked",
        "allowed",
        "allowed",
    ]
    offered = [node.attributes["value"] or "" for node in dom(page).css("#verdict option")]
    assert offered == ["", "allowed", "blocked", "changed"]


def test_the_filter_finds_accents_however_spelt_and_keeps_the_chosen_line(client):
    link = link_of(send(client, ["/cart/café", "/private/café", "/cart/tea"], robots_txt=RULES))
    for typed in ("CAFÉ", "caf%C3%A9"):
        filtered = press(client, client.get(link, {"line": 2}), "Filter", q=typed)
        assert [row[0] for row in table(filtered)] == ["/cart/café"]


def test_the_question_about_the_drafts_site_is_answered_on_the_form(client, host):
    shop, cdn = host(RULES), host("")
    asked = send(client, [f"{cdn.origin}/cart", f"{shop.origin}/cart"], robots_txt=RULES)
    assert [node.attributes["value"] for node in dom(asked).css("#question input")] == [cdn.origin, shop.origin]
    page = press(client, asked, "Test these URLs", site=["", shop.origin])
    assert [row[1].split()[0] for row in table(page)] == ["allowed", "blocked"]


def test_a_result_is_run_again_on_the_file_as_it_is_now(client, host):
    live = host(RULES)
    page = send(client, [f"{live.origin}/cart", f"{live.origin}/a"])
    assert notices(page, ".freshness") == ["live-copy"]
    live.routes["/robots.txt"] = answer("")
    assert text(press(client, page, "Read the live files again"), ".word") == "Nothing blocked"


def test_a_result_is_edited_and_run_again_without_its_list(client, host):
    live = host(RULES)
    page = send(client, [f"{live.origin}/cart", f"{live.origin}/a"], crawlers=["bingbot"])
    form = client.get("/bulk/", {"edit": link_of(page).split("/")[2]})
    assert dom(form).css_first("#robots_txt").text() == RULES
    again = press(client, form, "Test these URLs", robots_txt="User-agent: bingbot\nDisallow: /a")
    assert [row[1].split()[0] for row in table(again)] == ["allowed", "blocked"]


def test_a_blocking_line_of_the_draft_is_not_laid_at_the_live_site(client, host):
    own, other = host("").origin, host(RULES).origin
    page = send(client, [f"{own}/cart", f"{other}/private/a"], robots_txt=RULES, site=own)
    assert [text(page, f"[aria-labelledby=blocked] li:nth-child({place}) .where") for place in (1, 2)] == [
        "line 2 of the draft",
        f"line 3 of {other}",
    ]


def test_a_lone_sitemap_address_in_the_bulk_list_gives_no_false_all_clear(client):
    page = client.post("/bulk/", {"urls": "https://a.test/post-sitemap.xml\n", "robots_txt": RULES, "draft_only": "on"})
    assert "looks like a sitemap’s address" in text(page, "#urls-error")


def test_a_rerun_tests_what_had_no_file_before(client, host):
    one, two = host(RULES).origin, host(RULES).origin
    urls = [one + "/a", two + "/" + "long" * 100, "12"]
    first = send(client, urls, site=one, robots_txt=RULES, draft_only="on")
    assert len(table(first, "skipped")) == 2
    again = send(client, list_of=link_of(first).split("/")[-2], site=one, robots_txt=RULES)
    assert (len(table(again)), [row[1] for row in table(again, "skipped")]) == (2, ["12"])


def test_unread_and_empty_sitemaps_are_named_at_the_top_and_have_a_row_each(client, host):
    child = host({"/ok.xml": answer(sitemap([host(RULES).origin + "/a"])), "/empty.xml": answer(sitemap([]))}).origin
    names = [f"{child}/{name}.xml" for name in ("gone", "lost", "empty")]
    index = host({"/index.xml": answer(sitemap_index([child + "/ok.xml", *names]))}).origin
    result = send(client, sitemap=index + "/index.xml")
    assert all(name in text(result, ".verdict") for name in names)
    assert [row.split(",")[0] for row in downloaded(client, result) if ",not-tested," in row] == names


def test_urls_in_other_scripts_are_shown_as_an_address_bar_shows_them(client):
    page = send(client, ["/שלום", "/a%2Fb%20c", "/caf%E9", "/%E2%80%AEa"], robots_txt=RULES)
    assert [row[0] for row in table(page)] == ["/שלום", "/a%2Fb%20c", "/caf%E9", "/<U+202E>a"]
