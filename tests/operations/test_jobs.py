"""Jobs in real workers: their progress, their caps, and what a kill or a restart does to them."""

import gzip
import os
import secrets
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import diskcache
import psutil
import pytest

from tests.operations.helpers import (
    RULES,
    Visitor,
    children_of,
    live_test,
    newcomer,
    pasted_test,
    paused,
    sql,
    supervisor,
    together,
    verdict,
)
from tests.support.hosts import Gate, answer, slowly
from tests.support.pages import dom, text
from tests.support.programs import Site, run_command, wait_until

LARGE_FILE = RULES + "".join(f"Disallow: /part-{number}/\n" for number in range(4_000))
WITH_LIMITS = {
    "ROBOTS_RATE_LIMIT": "100000",
    "ROBOTS_HOST_LIMIT": "0",
    "ROBOTS_TRUSTED_PROXIES": "127.0.0.1",
    "ROBOTS_JOB_WORKERS": "1",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), **WITH_LIMITS) as running:
        yield running
    assert "Traceback" not in running.log.read_text()


class SlowSite:
    """A host whose sitemap index has three files, the last of which comes only when `gate` opens."""

    def __init__(self, host, last="{origin}/private/2"):
        self.host = host(RULES)
        origin = self.host.origin
        self.sitemap, self.gate = f"{origin}/index.xml", Gate(last.format(origin=origin))
        entries = "".join(f"<sitemap><loc>{origin}/{number}.txt</loc></sitemap>" for number in range(3))
        self.host.routes |= {
            "/index.xml": answer(f"<sitemapindex>{entries}</sitemapindex>"),
            "/0.txt": answer(f"{origin}/0"),
            "/1.txt": answer(f"{origin}/1"),
            "/2.txt": self.gate,
        }

    def send(self, visitor):
        response = visitor.post("/bulk/", sitemap=self.sitemap)
        assert response.status_code == 303, text(response)
        return response.headers["Location"]

    def wait_for_worker(self):
        wait_until(lambda: "/2.txt" in self.host.paths, "a worker to ask for the last sitemap")


def verdicts_at(visitor, link):
    return [row["verdict"] for row in visitor.get(link.rstrip("/") + ".json").json()["results"]]


def offers(response):
    return [form.attributes["action"].split("/")[-2] for form in dom(response).css("main form")]


def test_a_slow_job_shows_its_progress_and_turns_into_its_result(site, host):
    slow, visitor = SlowSite(host), newcomer(site)
    link = slow.send(visitor)
    wait_until(lambda: dom(visitor.get(link)).css("progress[value='3'][max='4']"), "three of four sitemaps")
    assert visitor.get(link).headers["Retry-After"]
    assert offers(visitor.get(link)) == ["delete"]
    assert offers(newcomer(site).get(link)) == []
    [worker] = children_of(supervisor(site))
    assert worker.nice() > psutil.Process(site.process.pid).nice()

    slow.gate.open()
    assert dom(visitor.follow(link)).css("#permalink")
    assert verdicts_at(visitor, link) == ["allowed", "allowed", "blocked"]
    assert sql(site, f"SELECT id FROM tester_queuedjob WHERE id = '{link.split('/')[2]}'") == []


def test_an_ordinary_test_needs_no_worker(site, host):
    visitor = newcomer(site)
    with paused(supervisor(site)):
        assert verdict(live_test(visitor, host(RULES).origin)) == "blocked"
        for sent in (
            visitor.post("/", url="/private", robots_txt=RULES),
            visitor.post("/bulk/", urls="/private\n/private/2", robots_txt=RULES),
        ):
            assert set(verdicts_at(visitor, sent.headers["Location"])) == {"blocked"}


def test_an_ordinary_test_of_a_slow_host_needs_no_worker_and_no_second_request(site, host):
    target, visitor = host({"/robots.txt": slowly(RULES, seconds=3)}), newcomer(site)
    with paused(supervisor(site)):
        link = visitor.post("/", url=f"{target.origin}/private", again="1").headers["Location"]
        assert verdicts_at(visitor, link) == ["blocked"]
    assert target.paths == ["/robots.txt"]


def test_jobs_that_sleep_at_a_hosts_limit_hold_no_worker_and_no_place(site, host):
    target, visitor = host(RULES), newcomer(site)
    check = partial(visitor.post, "/indexability/", url=f"{target.origin}/private")
    first = check().headers["Location"]
    visitor.follow(first)
    visitor.follow(visitor.post(first + "again/").headers["Location"])
    links = [sent.headers["Location"] for sent in together([partial(visitor.post, first + "again/")] * 3)]
    wait_until(lambda: all("waiting its turn" in visitor.get(link).text for link in links), "the jobs to sleep")
    assert verdict(pasted_test(visitor, LARGE_FILE)) == "blocked"
    wait_until(lambda: not children_of(supervisor(site)), "the workers to end", 5)
    assert all("waiting its turn" in visitor.get(link).text for link in links)

    with diskcache.Cache(site.folder / "cache/values") as values:
        assert values.delete(f"reread:{target.origin}")
    sql(site, "UPDATE django_tasks_database_dbtaskresult SET run_after = '2001-01-01'")
    assert all(dom(visitor.follow(link)).css("#permalink") for link in links)
    assert target.paths.count("/robots.txt") == 3


def test_jobs_that_wait_on_hosts_hold_up_nobody_and_a_client_runs_three(site, host):
    slow_sites, hog = [SlowSite(host) for _ in range(5)], newcomer(site)
    hog.get("/")
    links = together(partial(slow.send, hog) for slow in slow_sites)
    wait_until(lambda: sum("/2.txt" in slow.host.paths for slow in slow_sites) == 3, "three jobs to start")
    assert verdict(pasted_test(newcomer(site), LARGE_FILE)) == "blocked"
    assert sum(bool(slow.host.paths) for slow in slow_sites) == 3
    for slow in slow_sites:
        slow.gate.open()
    assert [len(verdicts_at(hog, link)) for link in links] == [3] * 5


def test_a_job_whose_worker_is_killed_says_so_and_runs_again(site, host):
    slow, visitor = SlowSite(host), newcomer(site)
    link = slow.send(visitor)
    wait_until(lambda: dom(visitor.get(link)).css("progress[value='3']"), "three of four sitemaps")
    [worker] = children_of(supervisor(site))
    worker.kill()
    assert offers(visitor.follow(link)) == ["resume", "delete"]
    assert visitor.get(link.rstrip("/") + ".json").status_code == 503
    assert dom(visitor.get(link + "input/")).css_first("[name=sitemap]").attributes["value"] == slow.sitemap
    assert newcomer(site).get(link + "input/").status_code == 404

    slow.gate.open()
    assert [visitor.post(link + "resume/").headers["Location"] for _ in range(2)] == [link] * 2
    assert verdicts_at(visitor, link) == ["allowed", "allowed", "blocked"]


def test_a_killed_supervisor_is_replaced_and_takes_its_workers_with_it(site, host):
    slow, visitor = SlowSite(host), newcomer(site)
    link = slow.send(visitor)
    slow.wait_for_worker()
    [worker] = children_of(supervisor(site))
    os.kill(supervisor(site), signal.SIGKILL)
    assert "resume" in offers(visitor.follow(link))
    wait_until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE, "the worker to end")
    assert verdict(pasted_test(visitor, LARGE_FILE)) == "blocked"


def test_deleting_a_running_job_stops_its_worker(site, host):
    slow, visitor = SlowSite(host), newcomer(site)
    link = slow.send(visitor)
    slow.wait_for_worker()
    stranger = newcomer(site)
    assert stranger.post(link + "delete/").status_code == 403
    assert visitor.post(link + "delete/").status_code == 303
    wait_until(lambda: not children_of(supervisor(site)), "the worker to end", 8)
    assert visitor.get(link).status_code == 404


def test_a_question_that_comes_late_is_answered_at_the_permalink(site):
    visitor = newcomer(site)
    table = gzip.compress(b"From,To\nhttps://a.test/private,https://a.test/open\n")
    with paused(supervisor(site)):
        link = visitor.post("/bulk/", {"urls_file": table}, robots_txt=RULES, draft_only="1").headers["Location"]
    choices = [radio.attributes["value"] for radio in dom(visitor.follow(link)).css("[name=choice]")]
    assert len(choices) == 2
    assert visitor.post(link + "resume/", choice="neither").status_code == 400
    visitor.post(link + "resume/", choice=choices[0])
    assert verdicts_at(visitor, link) == ["blocked"]


def test_the_api_answers_in_one_call_and_keeps_nothing(site, host):
    slow, secret = SlowSite(host), secrets.token_hex(500)
    with ThreadPoolExecutor() as pool:
        call = pool.submit(newcomer(site).api, "test", sitemap=slow.sitemap, robots_txt=f"{RULES}#{secret}")
        slow.wait_for_worker()
        [(job_id, packed)] = sql(
            site, "SELECT id, packed FROM tester_queuedjob JOIN tester_jobdata ON id = job_id WHERE purpose = 'answer'"
        )
        assert site.get(f"/r/{job_id}/").status_code == 404
        slow.gate.open()
    assert len(call.result().json()["results"]) == 3
    assert call.result().json()["permalink"] is None
    assert not any(packed[200:230] in path.read_bytes() for path in site.folder.glob("results.sqlite3*"))


def test_a_job_past_its_memory_is_refused_and_the_site_goes_on(tmp_path):
    with Site(tmp_path, ROBOTS_JOB_MEMORY_MB="50") as site:
        visitor = Visitor(site)
        upload = gzip.compress(b"/" + b"a\n/" * 16_000_000, 1)
        sent = visitor.post("/bulk/", {"urls_file": upload}, robots_txt=RULES)
        refused = visitor.follow(sent.headers["Location"]) if sent.is_redirect else sent
        assert "more memory" in text(refused)
        assert verdict(pasted_test(visitor, LARGE_FILE)) == "blocked"


def test_a_workers_time_counts_against_its_client(tmp_path):
    with Site(tmp_path, **WITH_LIMITS, ROBOTS_PROCESSOR_LIMIT="1") as site:
        hog = newcomer(site)
        refused = next(filter(lambda response: not response.ok, (pasted_test(hog, LARGE_FILE) for _ in range(600))))
        assert refused.status_code == 429
        assert "computing time" in refused.text
        assert verdict(pasted_test(newcomer(site), LARGE_FILE)) == "blocked"


@pytest.mark.parametrize("stop_signal", [signal.SIGTERM, signal.SIGKILL], ids=["stopped", "killed"])
def test_after_a_restart_queued_jobs_run_and_the_running_one_is_lost(tmp_path, host, stop_signal):
    running, queued = SlowSite(host), SlowSite(host)
    queued.gate.open()
    with Site(tmp_path) as site:
        visitor = Visitor(site)
        lost_link = running.send(visitor)
        running.wait_for_worker()
        processes = psutil.Process(site.process.pid).children(recursive=True)
        with paused(supervisor(site)):
            queued_link = queued.send(visitor)
            # It must not start in the moment before the signal arrives.
            sql(site, "UPDATE django_tasks_database_dbtaskresult SET run_after = '2999-01-01'")
        if stop_signal is signal.SIGTERM:
            site.process.terminate()
            assert site.process.wait(40) == 0
            assert [process for process in processes if process.is_running()] == []
        site.stop()
        sql(site, "UPDATE django_tasks_database_dbtaskresult SET run_after = '2001-01-01'")
        assert queued.host.paths == []
        site.start()
        assert len(verdicts_at(visitor, queued_link)) == 3
        assert "resume" in offers(visitor.follow(lost_link))


def test_two_instances_on_one_postgresql_share_the_queue(tmp_path, postgres, host):
    shared = {"DATABASE_URL": postgres.new_database(), "SECRET_KEY": secrets.token_hex(32)}
    with Site(tmp_path / "a", **shared) as first, Site(tmp_path / "b", **shared) as second:
        slow, visitor = SlowSite(host), Visitor(first)
        with paused(supervisor(first)):
            link = slow.send(visitor)
            slow.wait_for_worker()
            assert len(children_of(supervisor(second))) == 1
            wait_until(lambda: dom(visitor.get(link)).css("progress[value='3']"), "the other's progress")
            slow.gate.open()
            assert len(verdicts_at(visitor, link)) == 3

        pages = host({f"/{number}": answer("<title>A page</title>") for number in range(8)})
        checks = (
            partial(site.api, "indexability", url=f"{pages.origin}/{number}")
            for number, site in enumerate([first, second] * 4)
        )
        assert all(response.ok for response in together(checks))
        assert sorted(path for path in pages.paths if path[1:].isdecimal()) == sorted(pages.routes)
        assert sql(first, "SELECT count(*) FROM django_tasks_database_dbtaskresult") == [(0,)]


@pytest.mark.parametrize(
    "server",
    [["manage.py", "runserver", "--noreload"], ["-m", "gunicorn", "--no-control-socket", "robotssite.wsgi", "--bind"]],
    ids=["runserver", "gunicorn"],
)
def test_jobs_complete_under_another_server(tmp_path, server):
    site = Site(tmp_path, DJANGO_SETTINGS_MODULE="robotssite.settings")
    site.command = [sys.executable, *server, f"127.0.0.1:{site.port}"]
    assert run_command("manage", "migrate", **site.env).returncode == 0
    with site:
        assert verdict(pasted_test(site, LARGE_FILE)) == "blocked"
        assert dom(site.submit("/", {"url": "/private", "robots_txt": LARGE_FILE})).css("#permalink")


def test_under_another_server_a_waiting_call_outlives_its_supervisor(tmp_path):
    site = Site(tmp_path, DJANGO_SETTINGS_MODULE="robotssite.settings")
    site.command = [sys.executable, "manage.py", "runserver", "--noreload", f"127.0.0.1:{site.port}"]
    assert run_command("manage", "migrate", **site.env).returncode == 0
    with ThreadPoolExecutor() as pool, site:
        assert pasted_test(site, LARGE_FILE).ok
        [first] = children_of(site.process.pid)
        first.suspend()
        call = pool.submit(pasted_test, site, LARGE_FILE)
        wait_until(lambda: sql(site, "SELECT id FROM tester_queuedjob"), "the job to be queued")
        time.sleep(0.2)
        first.kill()
        assert verdict(call.result(30)) == "blocked"


def test_with_the_database_down_a_test_still_gets_its_verdict(tmp_path, postgres, host):
    slow = host({"/robots.txt": slowly(RULES, seconds=3)})
    with Site(tmp_path, DATABASE_URL=postgres.new_database()) as site:
        postgres.stop()
        try:
            *answers, page, slow_page = together(
                [
                    partial(live_test, site, host(RULES).origin),
                    partial(pasted_test, site, save=True),
                    partial(pasted_test, site, LARGE_FILE),
                    partial(Visitor(site).post, "/", url="/private", robots_txt=RULES),
                    partial(Visitor(site).post, "/", url=f"{slow.origin}/private"),
                ]
            )
            assert list(map(verdict, answers)) == ["blocked"] * 3
            for shown in (page, slow_page):
                assert "may not fetch" in text(shown, "h1")
                assert "No link could be saved" in text(shown)
        finally:
            postgres.start()
        wait_until(lambda: pasted_test(site, LARGE_FILE, save=True).json()["permalink"], "jobs to be saved again")
