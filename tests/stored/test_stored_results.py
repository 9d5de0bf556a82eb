"""A database as each format version wrote it must migrate, and open whole."""

import json
import shutil
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path

import pytest

from tester.jobs.registry import JOBS
from tests.stored.make_fixture import DRAFT, FILE
from tests.support.pages import text
from tests.support.programs import Site, run_command

HERE = Path(__file__).parent
VERSIONS = sorted(int(path.stem.removeprefix("format-")) for path in HERE.glob("format-*.sqlite3"))
HEADLINES = {
    "live": "The answer for GPTBot depends on how it reads line 3.",
    "edited": "Googlebot may not fetch this URL.",
    "challenged": "A bot check hid robots.txt",
    "compare": "Googlebot, bingbot and most other crawlers are now blocked",
    "indexability": "This page says noindex, but robots.txt keeps Googlebot from seeing that.",
}


class Fixture:
    def __init__(self, folder, version):
        shutil.copy(HERE / f"format-{version}.sqlite3", folder / "results.sqlite3")
        self.ids = json.loads((HERE / f"format-{version}.json").read_text())
        self.site = Site(folder).start()

    def get(self, name, ending="/"):
        response = self.site.get(f"/r/{self.ids[name]}{ending}")
        assert response.status_code == 200
        return response

    def json(self, name):
        return self.get(name, ".json").json()


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    started = []

    @cache
    def start(version):
        started.append(Fixture(tmp_path_factory.mktemp("stored"), version))
        return started[-1]

    yield start
    for fixture in started:
        fixture.site.stop()


@pytest.mark.parametrize("version", VERSIONS)
def test_every_stored_result_opens(stored, version):
    old = stored(version)
    for name in old.ids:
        heading = text(old.get(name), "h1")
        assert heading and heading.startswith(HEADLINES.get(name, ""))
        assert old.json(name)["headline"]["sentence"]
    assert old.get("live", "/robots.txt").content == FILE.encode()
    assert old.get("compare", "/robots.txt").content == DRAFT.encode()
    assert [hop["status"] for hop in old.json("live")["files"][0]["retrieval"]["hops"]] == [301, 200]
    assert old.json("challenged")["files"][0]["retrieval"]["challenge"]["vendor"] == "Cloudflare"
    assert [change["path"] for change in old.json("compare")["changes"]] == ["/", "/cart/"]
    assert old.json("indexability")["canonicals"][0]["url"].endswith("/b")


@pytest.mark.parametrize(("version", "on_another_site"), [(1, "blocked"), (2, "challenged"), (3, "challenged")])
def test_a_list_keeps_the_verdicts_that_were_given(stored, version, on_another_site):
    bulk = stored(version).json("bulk")
    assert [(row["verdict"], row["live_verdict"]) for row in bulk["results"][::2]] == [
        ("allowed", "blocked"),
        ("blocked", "allowed"),
        (on_another_site, None),
    ]
    assert [entry["row"] for entry in bulk["skipped"]] == [3]


@pytest.mark.parametrize("version", VERSIONS[1:])
def test_drafts_and_tests_open_whole(stored, version):
    old = stored(version)
    assert old.json("draft")["robots_txt"] == DRAFT
    for name in ("draft", "tests"):
        assert (old.json(name)["tests"]["passed"], old.json(name)["tests"]["total"]) == (1, 2)


@pytest.mark.parametrize(
    ("version", "path", "codes"),
    [(2, "/thé/", {"misspelt-field"}), (3, "/th%C3%A9/", {"misspelt-field", "unescaped-character"})],
)
def test_a_fix_keeps_the_edits_that_were_made(stored, version, path, codes):
    fix = stored(version).json("fix")
    assert fix["robots_txt"] == FILE.replace("Disalow: /thé/", f"Disallow: {path}")
    assert {edit["code"] for edit in fix["edits"]} == codes


@pytest.mark.parametrize("version", VERSIONS[2:])
def test_traffic_opens_whole(stored, version):
    traffic = stored(version).json("traffic")
    requests = {crawler["name"]: crawler["requests"] for crawler in traffic["crawlers"]}
    assert requests == {"Googlebot": 241, "Bytespider": 5, "GPTBot": 4}
    assert (traffic["draft"]["requests_saved"], traffic["draft"]["visits_lost"]) == (244, 40)


@pytest.mark.parametrize("version", VERSIONS[1:])
def test_audits_and_resources_open_whole(stored, version):
    old = stored(version)

    def problems(name):
        return [(site["changed"], {it["code"] for it in site["problems"]}) for site in old.json(name)["sites"]]

    assert problems("audit") == [(None, {"sitemap-url-blocked", "resource-blocked"})]
    assert problems("audit-again") == [(False, {"sitemap-url-blocked", "resource-blocked"})]
    assert [codes for _, codes in problems("many-sites")] == [
        {"misspelt-field", "unescaped-character"},
        {"file-challenged"},
        {"not-an-address"},
    ]
    [blocked] = old.json("resources")["findings"]
    assert blocked["urls"][0].endswith("/theme/site.css")


def test_the_newest_fixture_has_every_kind():
    newest = HERE / f"format-{VERSIONS[-1]}.sqlite3"
    with closing(sqlite3.connect(f"{newest.as_uri()}?immutable=1", uri=True)) as database:
        assert {kind for (kind,) in database.execute("SELECT kind FROM tester_result")} == set(JOBS)


def test_the_models_have_all_their_migrations(tmp_path):
    run = run_command("manage", "makemigrations", "--check", "--dry-run", ROBOTS_DATA_DIR=str(tmp_path))
    assert run.returncode == 0, run.stdout
