"""The traffic report through a real site and the command: they agree, and keep nothing about a visitor."""

import gzip
import html
import json
import re
import secrets
import zlib

from tester.results import sealing
from tests.operations.helpers import holders_of, sql
from tests.support.hosts import answer, slowly
from tests.support.pages import text
from tests.support.programs import run_command
from tests.support.traffic import DRAFT, FILE, hit, in_base64, shop_log, visit

ADDRESS, TOKEN = "203.0.113.77", "tok9f3Kq7Zx1secret"
PERSONAL = "".join(
    [
        hit(f"/reset?token={TOKEN}", address=ADDRESS, referrer=f"https://mail.example/?id={TOKEN}"),
        hit(f"/old/invite/{TOKEN}", "facebookexternalhit", address=ADDRESS),
        hit(f"/share/{TOKEN}", "ChatGPT-User", address=ADDRESS),
        visit("/shoes", address=ADDRESS),
        f"{ADDRESS} cut short /reset?token={TOKEN}\n",
    ]
)


def test_the_page_the_api_and_the_command_agree(site, tmp_path):
    lines = shop_log().splitlines(keepends=True)
    halves = ["".join(lines[:100]).encode(), gzip.compress("".join(lines[100:]).encode())]
    page = site.submit("/traffic/", {"robots_txt": FILE, "draft": DRAFT}, [("logs", ("a", it)) for it in halves])
    (tmp_path / "robots.txt").write_text(FILE)
    (tmp_path / "draft.txt").write_text(DRAFT)
    files = "--file", tmp_path / "robots.txt", "--draft", tmp_path / "draft.txt"
    answers = [
        site.get(page.url.rstrip("/") + ".json").json(),
        site.api("traffic", files_base64=list(map(in_base64, halves)), robots_txt=FILE, draft=DRAFT).json(),
        json.loads(run_command("traffic", "-", *files, "--format=json", stdin=shop_log().encode()).stdout),
    ]
    names = ("headline", "findings", "crawlers", "rules", "suggestions", "draft")
    first, *others = ({name: answer[name] for name in names} for answer in answers)
    assert others == [first, first]
    assert (first["draft"]["requests_saved"], first["draft"]["visits_lost"]) == (240, 7)
    assert first["headline"]["sentence"] in page.text


def test_a_suggestion_opens_in_the_editor_with_the_same_saving(site):
    page = site.submit("/traffic/", {"robots_txt": "User-agent: *\nDisallow: /x\n"}, {"logs": shop_log()})
    [suggestion] = site.get(page.url.rstrip("/") + ".json").json()["suggestions"]
    editor = site.get(html.unescape(re.search(r'href="(/editor/\?from=[^"]*take=[^"]*)"', page.text)[1]))
    assert suggestion["rules"][-1] in html.unescape(editor.text)
    assert re.search(r"saves \d+% of crawler requests", page.text)[0] in editor.text


def test_a_refused_form_keeps_its_log(site):
    refused = site.submit("/traffic/", {"robots_txt": FILE, "live_since": "last May"}, {"logs": shop_log()})
    assert refused.status_code == 400
    kept = re.search(r'name="logs_kept"\s+value="([^"]+)"', refused.text)[1]
    assert "This file blocks 3 pages" in site.submit("/traffic/", {"robots_txt": FILE, "logs_kept": kept}).text


def test_too_large_an_upload_is_sent_to_the_command(site):
    for response in (
        site.submit("/traffic/", {}, {"logs": bytes(51 << 20)}),
        site.submit("/traffic/", {}, {"logs": bytes(60 << 20)}),
        site.api("traffic", files_base64=["A" * (68 << 20)]),
    ):
        assert response.status_code == 413
        assert "robots-tester traffic access.log.gz" in response.text


def padding():
    """Enough to make the job a queued one."""
    return "".join(hit(f"/account/{secrets.token_hex(20)}") for _ in range(2000))


def test_nothing_about_a_visitor_is_kept(site):
    page = site.submit("/traffic/", {"robots_txt": FILE}, {"logs": PERSONAL + shop_log() + padding()})
    result_id = page.url.split("/")[-2]
    [(sealed,)] = sql(site, f"SELECT sealed FROM tester_result WHERE id = '{sealing.id_hash(result_id)}'")
    stored = zlib.decompress(sealing.unseal(result_id, sealed))
    assert b"/guides/sizes" in stored
    links = [
        page.url.rstrip("/") + ".json",
        page.url + "report.md",
        page.url + "results.csv",
        f"/editor/?from={result_id}",
    ]
    for content in (stored, page.content, *(site.get(link).content for link in links)):
        assert [it for it in (ADDRESS, TOKEN, "/account/") if it.encode() in content] == []
    assert holders_of([ADDRESS.encode(), TOKEN.encode()], site.folder) == []
    assert sql(site, "SELECT count(*) FROM tester_jobdata") == [(0,)]
    crawlers = site.get(links[0]).json()["crawlers"]
    assert [it["disallowed"] for it in crawlers if it["name"] == "facebookexternalhit"] == [1]


def test_a_job_that_fails_late_keeps_no_upload_and_offers_the_answers(site, host):
    lines = (PERSONAL + padding()).splitlines(keepends=True)
    log = "".join(f"{'ab'[place % 2]}.example {line}" for place, line in enumerate(lines))
    origin = host({"/robots.txt": answer(FILE), "/sitemap.xml": slowly("", seconds=2.5, status=404)}).origin
    page = site.submit("/traffic/", {"site": origin}, {"logs": log})
    assert "/r/" in page.url
    assert re.search(r'href="/traffic/\?site=[^"]+&amp;host=b.example"', page.text)
    assert sql(site, "SELECT count(*) FROM tester_jobdata") == [(0,)]
    assert holders_of([ADDRESS.encode(), TOKEN.encode()], site.folder) == []


def test_the_verdict_says_how_old_its_copy_of_the_live_file_is(site, host):
    origin = host({"/robots.txt": answer(FILE)}).origin
    site.submit("/", {"url": origin})
    page = site.submit("/traffic/", {"site": origin}, {"logs": shop_log()})
    assert "before this test" in text(page, ".verdict [data-notice=live-copy]")
