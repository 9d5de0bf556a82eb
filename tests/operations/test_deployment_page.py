"""The page's production set-up and nginx example really run, and its table of settings is complete."""

import json
import re
import subprocess
import sys

import pytest
import trustme

from tests.operations.helpers import DEPLOYMENT_PAGE, RULES, block_under
from tests.support.programs import ROOT, Program, Site, find_program, free_port, http_session, run_command, wait_until

PRODUCTION = dict(re.findall(r"^export (\w+)=(.*)", block_under("Deployment"), re.MULTILINE))
HOST = "robots.example.com"


# Notes each variable that our own code looks up while the settings load.
WATCH_SETTINGS = """
import json, os, sys

read, look_up = set(), type(os.environ).__getitem__

def watch(environ, name):
    caller = sys._getframe(1)
    while caller.f_globals["__name__"] in ("os", "collections.abc"):
        caller = caller.f_back
    if caller.f_globals["__name__"].startswith(("robotssite", "tester")):
        read.add(name)
    return look_up(environ, name)

type(os.environ).__getitem__ = watch
from robotssite import settings
print(json.dumps({name: str(getattr(settings, name, "")) for name in read}))
"""


@pytest.fixture(scope="module")
def defaults(tmp_path_factory):
    """Each variable that the site reads, and the setting of that name when the variable is not set."""
    env = {"ROBOTS_DATA_DIR": str(tmp_path_factory.mktemp("data"))}
    return json.loads(subprocess.check_output([sys.executable, "-c", WATCH_SETTINGS], env=env, cwd=ROOT))


def test_the_table_lists_exactly_the_settings_that_the_site_reads(defaults):
    rows = re.findall(r"^\| (`[A-Z_`, ]+) \|", DEPLOYMENT_PAGE, re.MULTILINE)
    assert set(re.findall(r"\w+", " ".join(rows))) == set(defaults)


def test_the_table_gives_the_real_defaults(defaults):
    stated = dict(re.findall(r"^\| `(\w+)` \| (\d+) \|", DEPLOYMENT_PAGE, re.MULTILINE))
    assert stated == {name: value for name, value in defaults.items() if value.isdecimal()}


def test_the_production_set_up_passes_djangos_deployment_check(tmp_path):
    env = PRODUCTION | {"ROBOTS_DATA_DIR": str(tmp_path)}
    run = run_command("manage", "check", "--deploy", "--fail-level=WARNING", **env)
    assert run.returncode == 0, run.stderr
    assert b"no issues" in run.stdout


class Nginx(Program):
    def __init__(self, folder, site):
        port, self.plain_port = free_port(), free_port()
        authority = trustme.CA()
        self.authority = folder / "authority.pem"
        authority.cert_pem.write_to_path(self.authority)
        certificate = authority.issue_cert(HOST, "127.0.0.1")
        certificate.cert_chain_pems[0].write_to_path(folder / "chain.pem")
        certificate.private_key_pem.write_to_path(folder / "key.pem")
        example = block_under("nginx")
        for old, new in {
            "listen 80": f"listen 127.0.0.1:{self.plain_port}",
            "listen 443": f"listen 127.0.0.1:{port}",
            "127.0.0.1:8000": f"127.0.0.1:{site.port}",
            "/etc/ssl/robots": str(folder),
            "/var/log/nginx": str(folder),
        }.items():
            assert old in example
            example = example.replace(old, new)
        kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
        # One process, so that it keeps the user who may write here.
        main = "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}"
        (folder / "nginx.conf").write_text(f"{main} http {{ access_log main-access.log; {scratch}\n{example} }}")
        command = [
            find_program("nginx", "nginx-light", ["/usr/sbin"]),
            "-e",
            "stderr",
            "-p",
            folder,
            "-c",
            "nginx.conf",
        ]
        super().__init__(command, port, folder / "nginx.log")
        self.url = f"https://127.0.0.1:{port}"


@pytest.fixture
def behind_nginx(tmp_path):
    env = PRODUCTION | {"ROBOTS_DATA_DIR": str(tmp_path / "site"), "ROBOTS_RATE_LIMIT": "10"}
    with Site(tmp_path / "site", **env) as site, Nginx(tmp_path, site) as nginx, http_session() as browser:
        browser.verify = str(nginx.authority)
        browser.headers.update({"Host": HOST, "Origin": f"https://{HOST}"})
        yield site, nginx, browser


def test_the_nginx_example_serves_the_site_and_logs_nothing_private(behind_nginx, tmp_path):
    site, nginx, browser = behind_nginx
    plain = browser.get(f"http://127.0.0.1:{nginx.plain_port}/?url=confidential", allow_redirects=False)
    assert plain.headers["Location"] == f"https://{HOST}/?url=confidential"

    form = browser.get(f"{nginx.url}/?url=confidential", allow_redirects=False)
    assert form.headers["Strict-Transport-Security"] == "max-age=31536000"
    fields = {"url": "/private", "csrfmiddlewaretoken": form.cookies["csrftoken"]}
    upload = {"robots_file": ("robots.txt", RULES + "#" * 2_000_000)}
    posted = browser.post(nginx.url, fields, files=upload, allow_redirects=False)
    assert posted.status_code == 303
    assert {cookie.name.split("-")[0]: cookie.secure for cookie in browser.cookies} == {
        "csrftoken": True,
        "owner": True,
    }
    link = posted.headers["Location"]
    assert f"https://{HOST}{link}" in browser.get(nginx.url + link, headers={"Referer": nginx.url + link}).text

    api = f"{nginx.url}/api/v1/test"
    assert browser.post(api, iter([b'{"robots_txt":', b'""}'])).status_code == 200
    assert browser.post(api, bytes(26 << 20)).status_code == 413
    assert site.get("/healthz").status_code == 200
    claims = ({"X-Forwarded-For": f"192.0.2.{number}"} for number in range(10))
    assert 429 in [browser.get(nginx.url, headers=claim).status_code for claim in claims]

    site.stop()
    assert browser.get(f"{nginx.url}{link}?confidential").status_code == 502
    wait_until(lambda: "GET /r 502" in (tmp_path / "robots-access.log").read_text(), "the access log")
    logs = "".join(path.read_text() for path in tmp_path.rglob("*.log"))
    assert "confidential" not in logs
    assert link.split("/")[2] not in logs
