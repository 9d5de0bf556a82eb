"""A costly report is built once for each result and release."""

import msgspec
import pytest
from msgspec.structs import force_setattr

from tester.jobs.registry import JOBS
from tester.jobs.url_test import job as url_test
from tester.models import BuiltReport, QueuedJob
from tester.queue import inline
from tester.results import permalinks, reports
from tests.support.pages import api, as_json

LARGE_FILE = "User-agent: *\n" + "".join(f"Disallow: /part-{number}/\n" for number in range(4_000))


@pytest.fixture
def builds():
    """The evidence of each report of a URL test that is built."""
    seen, build = [], url_test.JOB.report

    def counting(evidence, budget):
        seen.append(evidence)
        return build(evidence, budget)

    force_setattr(url_test.JOB, "report", counting)
    yield seen
    force_setattr(url_test.JOB, "report", build)


def read_everything(client, link):
    """Each is read as another process would, which remembers nothing."""
    for path in (link, f"{link}?page=2", f"{link}?verdict=blocked", f"{link}results.csv", f"{link[:-1]}.json"):
        reports._recent.clear()
        response = client.get(path)
        assert response.status_code == 200
        assert response.getvalue()


def test_reading_a_large_result_builds_nothing_until_the_next_release(client, builds, monkeypatch):
    urls = "\n".join(f"/part-{number}/a" for number in range(300))
    link = client.post("/bulk/", {"urls": urls, "robots_txt": LARGE_FILE})["Location"]
    read_everything(client, link)
    assert len(builds) == 1

    monkeypatch.setattr(reports, "release", lambda: "the next")
    read_everything(client, link)
    assert len(builds) == 2
    assert list(BuiltReport.objects.values_list("release", flat=True)) == ["the next"]
    assert not QueuedJob.objects.exists()

    client.post(link + "delete/")
    assert not BuiltReport.objects.exists()
    assert client.get(f"{link[:-1]}.json").status_code == 404


def test_a_small_test_that_proves_costly_gives_the_same_answer_from_a_worker(client, monkeypatch):
    body = {"urls": ["/a", "/b*"], "crawlers": ["Googlebot", "YandexBot"], "robots_txt": "User-agent: *\nDisalow: /a"}
    in_the_request = as_json(api(client, "test", **body, save=True))
    monkeypatch.setattr(inline, "REQUEST_SECONDS", 0)
    from_a_worker = as_json(api(client, "test", **body, save=True))
    assert permalinks.find(from_a_worker.pop("permalink").split("/")[-2]).report_size
    del in_the_request["permalink"]
    assert from_a_worker == in_the_request


@pytest.mark.parametrize("kind", JOBS)
def test_every_request_and_report_can_cross_from_one_process_to_another(kind):
    # A decoder accepts any class until it meets one. A schema can be made only of types that msgspec knows.
    for crossing in (JOBS[kind].request_type, JOBS[kind].report_type):
        assert msgspec.json.schema(crossing)["$defs"]
