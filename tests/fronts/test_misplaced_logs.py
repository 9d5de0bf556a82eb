"""A log that is given to another tool is sent to the traffic report, and what only resembles one is not."""

import gzip
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tester.lists.logs.misplaced import MisplacedLog, given_robots_file
from tester.lists.reading import read_list, read_tests
from tester.lists.sites import read_sites
from tests.lists.files import archive
from tests.support.editor import RULES, press, start
from tests.support.pages import api, dom, text
from tests.support.programs import run_command
from tests.support.traffic import agent_of, hit

LOG = hit("/a.pdf?x=1", "Googlebot") * 3
RECORD = {"time": "2026-03-10T12:00:00Z", "url": "/a.pdf", "status": 200, "user_agent": agent_of("GPTBot")}
LOGS = {
    "nginx": LOG.encode(),
    "CloudFront": b"#Version: 1.0\n#Fields: date time x-edge-location c-ip cs-uri-stem cs(User-Agent) cs-uri-query\n"
    b"2026-03-10\t12:00:00\tLHR\t192.0.2.1\t/a\tGPTBot/1.0\tx=1\n",
    "JSON lines": f"{json.dumps(RECORD)}\n".encode() * 3,
    "a JSON array": json.dumps([RECORD] * 3, indent=2).encode(),
    "CSV": b"time,path,query,user agent\n2026-03-10 12:00:00,/a,x=1,GPTBot/1.0\n",
    "UTF-16": LOG.encode("utf-16"),
    "gzipped, and past a list's size": gzip.compress(LOG.encode() * 150_000, 1),
    "rotated and zipped": archive({"access.log": LOG, "access.log.1.gz": gzip.compress(LOG.encode())}),
}


@pytest.mark.parametrize("read", [read_list, read_tests, read_sites, given_robots_file])
@pytest.mark.parametrize("form", LOGS)
def test_every_reader_knows_a_log(read, form):
    with pytest.raises(MisplacedLog):
        read(LOGS[form])


@pytest.mark.parametrize(
    "data",
    [
        "URL,IP address,Date\n/a,192.0.2.1,2026-03-10 12:00:00\n",
        "url,user agent,date,expected\n/a,Googlebot,2026-03-10 12:00:00,allowed\n",
        "/a\n/b\n/c\n" + hit("/d"),
    ],
)
def test_a_list_that_resembles_a_log_is_read(data):
    assert read_list(data.encode()).entries[0][1] == "/a"


def test_a_robots_file_may_quote_a_log():
    data = ("# " + hit("/a", "GPTBot")).encode() * 9 + RULES.encode()
    assert given_robots_file(data) == data


@pytest.mark.parametrize(
    ("path", "field", "others"),
    [
        ("/bulk/", "urls", {}),
        ("/bulk/", "urls_file", {}),
        ("/bulk/", "robots_file", {"urls": "/a"}),
        ("/audit/", "sites", {}),
        ("/audit/", "sites_file", {}),
        ("/compare/", "urls", {"old": RULES, "new": RULES}),
        ("/compare/", "new_file", {"old": RULES}),
        ("/editor/", "robots_file", {}),
        ("/", "robots_file", {"url": "/a"}),
    ],
)
def test_a_page_links_to_the_traffic_report(client, path, field, others):
    log = SimpleUploadedFile("access.log", LOG.encode()) if field.endswith("_file") else LOG
    page = client.post(path, {field: log, **others}, follow=True)
    assert "This is an access log" in text(page, "#problems")
    assert dom(page).css("#problems a[href='/traffic/']")
    assert not dom(page).css("[name$=_kept]")


def test_the_editors_tests_link_to_the_traffic_report(client):
    for given in ({"tests": LOG}, {"tests_file": SimpleUploadedFile("access.log", LOG.encode())}):
        assert dom(press(client, start(client), "check", **given)).css("#problems a[href='/traffic/']")


def test_the_api_names_the_traffic_report(client):
    for body in ({"urls": LOG.splitlines(), "robots_txt": RULES}, {"urls": ["/a"], "robots_txt": LOG}):
        assert "/traffic/" in api(client, "test", **body).json()["message"]


@pytest.mark.parametrize("option", ["--urls", "--tests", "--file"])
def test_the_command_names_the_traffic_command(option):
    ended = run_command("check", option, "-", stdin=LOGS["CloudFront"])
    assert ended.returncode == 2
    assert b"robots-tester traffic" in ended.stderr
