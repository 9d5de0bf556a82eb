"""The table of who may crawl which folder."""

import pytest

from tests.jobs.audit.helpers import audit, audit_of, blocking, shutting_out
from tests.support.shop import open_shop, urlset


def test_the_picture_sets_purposes_against_folders(web):
    open_shop(web, blocking("/products/tea", "/es/") + "\nUser-agent: GPTBot\nDisallow: /\n")
    rows = {
        folder.name: (folder.url_count, *(cell.reach for cell in folder.cells[:2]))
        for folder in audit().sites[0].folders
    }
    assert rows == {
        "Top-level pages": (2, "open", "some-crawlers"),
        "/products/": (2, "some-urls", "some-crawlers"),
        "/essentials/": (1, "open", "some-crawlers"),
        "/es/": (1, "closed", "closed"),
        "/cart/": (0, "closed", "closed"),
    }


def test_a_page_whose_address_ends_in_a_slash_is_no_folder(web):
    open_shop(web, "", {"/sitemap.xml": urlset(["/", "/about/", "/a-post/", "/shop/", "/shop/kettle/"])})
    assert [(it.name, it.url_count) for it in audit().sites[0].folders] == [("Top-level pages", 3), ("/shop/", 2)]


def test_small_folders_share_a_row_and_the_shares_add_up(web):
    open_shop(web, routes={"/sitemap.xml": urlset(f"/f{n}/{m}" for n in range(12) for m in range(n + 1))})
    folders = [folder for folder in audit().sites[0].folders if folder.url_count]
    assert [(it.name, it.url_count) for it in (folders[0], folders[-1])] == [("/f11/", 12), ("Other folders", 15)]
    assert sum(folder.share for folder in folders) == pytest.approx(1)


def test_one_blocked_url_does_not_close_all_top_level_pages(web):
    [top, *_] = audit_of(web, rules=blocking("/about"), routes={"/sitemap.xml": urlset(["/about"])}).sites[0].folders
    assert (top.cells[0].label, top.is_at_odds(top.cells[0])) == ("1 URL blocked", False)


@pytest.mark.parametrize(("name", "ending"), [("Googlebot", "including Googlebot"), ("YandexBot", "not Googlebot")])
def test_a_count_of_blocked_crawlers_says_whether_google_is_one(web, name, ending):
    assert audit_of(web, rules=shutting_out(name)).sites[0].folders[0].cells[0].label.endswith(ending)
