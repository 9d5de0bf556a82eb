"""Looking into a running site, and visiting it in ways that the plain helpers do not."""

import os
import re
import signal
import sqlite3
import threading
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from itertools import count

import psutil
import psycopg

from tests.support.programs import ROOT, http_session, wait_until

RULES = "User-agent: *\nDisallow: /private\n"
_clients = count(2)
DEPLOYMENT_PAGE = (ROOT / "docs/deployment.md").read_text("utf-8")


def block_under(heading):
    """The first code block after a heading of the deployment page."""
    return re.search(rf"^#+ {heading}\n.*?^```\w+\n(.*?)^```", DEPLOYMENT_PAGE, re.DOTALL | re.MULTILINE)[1]


def children_of(pid):
    found = []
    for child in psutil.Process(pid).children():
        with suppress(psutil.NoSuchProcess):
            if child.status() != psutil.STATUS_ZOMBIE:
                found.append(child)
    return found


def _is_supervisor(process):
    with suppress(psutil.NoSuchProcess):
        return any(file.path.endswith("workers.lock") for file in process.open_files())
    return False


def _processes(site):
    """The supervisor of jobs and the web workers, once all have started."""
    found = {}

    def have_started():
        children = children_of(site.process.pid)
        found["supervisors"] = [child.pid for child in children if _is_supervisor(child)]
        found["web"] = sorted(child.pid for child in children if child.pid not in found["supervisors"])
        return len(found["supervisors"]) == 1 and len(found["web"]) == int(site.env["WEB_CONCURRENCY"])

    wait_until(have_started, "the site's processes")
    return found["supervisors"][0], found["web"]


def supervisor(site):
    return _processes(site)[0]


def workers(site):
    return _processes(site)[1]


@contextmanager
def paused(*pids):
    for pid in pids:
        os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        for pid in pids:
            os.kill(pid, signal.SIGCONT)


def only_worker(site, number):
    """Pauses the other workers, so that this one must answer."""
    pids = workers(site)
    return paused(*(pid for pid in pids if pid != pids[number]))


def together(jobs):
    jobs = list(jobs)
    start = threading.Barrier(len(jobs))

    def run(job):
        start.wait()
        return job()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


def live_test(site, origin):
    return site.api("test", urls=[f"{origin}/private"])


def pasted_test(site, rules=RULES, **body):
    return site.api("test", urls=["/private"], robots_txt=rules, **body)


def verdict(response):
    assert response.status_code == 200, response.text
    return response.json()["results"][0]["verdict"]


def saved(site, rules=RULES):
    """The path of a new permalink."""
    return re.search(r"/r/.*", pasted_test(site, rules, save=True).json()["permalink"])[0]


def saved_live(site, origin):
    return re.search(r"/r/.*", site.api("test", urls=[f"{origin}/private"], save=True).json()["permalink"])[0]


def sql(site, statement):
    if url := site.env.get("DATABASE_URL"):
        connection = psycopg.connect(url, autocommit=True)
    else:
        connection = sqlite3.connect(site.folder / "results.sqlite3", isolation_level=None, timeout=30)
    with closing(connection):
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else []


def forms_of(text):
    """Pieces of the text, as it is and as it is compressed."""
    forms = text, zlib.compress(text), zlib.compress(text, 1)
    return [form[start : start + 24] for form in forms for start in (len(form) // 3, len(form) // 2)]


def holders_of(pieces, *folders):
    """The files that hold any of these pieces. A file may vanish while the folder is searched."""
    found = []
    for path in (path for folder in folders for path in folder.rglob("*") if path.name != "spare-space"):
        with suppress(FileNotFoundError, IsADirectoryError):
            if any(map(path.read_bytes().__contains__, pieces)):
                found.append(path.name)
    return found


class Visitor:
    """A browser with its own cookies and, where the site trusts a proxy, its own address."""

    def __init__(self, site, address="192.0.2.1", timeout=60):
        self.site, self.session, self.timeout = site, http_session(), timeout
        # A new connection each time, since a kept one would stay with its worker.
        self.session.headers.update({"X-Forwarded-For": address, "Connection": "close"})

    def get(self, path):
        return self.session.get(self.site.url + path, timeout=self.timeout)

    def follow(self, path, every=0.1):
        """Reloads a progress page, as a browser would, until it has turned into something else."""
        deadline = time.monotonic() + self.timeout
        while "Retry-After" in (response := self.get(path)).headers:
            assert time.monotonic() < deadline, "gave up waiting for the job to end"
            time.sleep(every)
        return response

    def api(self, endpoint, **body):
        return self.session.post(f"{self.site.url}/api/v1/{endpoint}", json=body, timeout=self.timeout)

    def post(self, path, files=None, **data):
        if "csrftoken" not in self.session.cookies:
            self.get("/")
        data["csrfmiddlewaretoken"] = self.session.cookies["csrftoken"]
        return self.session.post(self.site.url + path, data, files=files, timeout=self.timeout, allow_redirects=False)


def new_client():
    """An address that no other visitor of this process has had."""
    return f"192.0.2.{next(_clients)}"


def newcomer(site):
    return Visitor(site, new_client())
