from tests.operations.helpers import RULES, children_of, supervisor
from tests.support.accessibility import faults_of
from tests.support.hosts import Gate, answer
from tests.support.programs import wait_until


def start_slow_job(page, host):
    """Sends a list whose sitemap does not answer until the returned gate opens."""
    target = host(RULES)
    target.routes["/map.txt"] = gate = Gate(f"{target.origin}/private")
    page.locator("[name=sitemap]").evaluate("(field, address) => field.value = address", f"{target.origin}/map.txt")
    page.get_by_role("button", name="Test these URLs").click()
    page.get_by_role("progressbar").wait_for()
    return target, gate


def test_the_progress_page_names_its_job_and_turns_into_the_result_without_scripts(open_page, host):
    page = open_page("/bulk/", java_script_enabled=False)
    target, gate = start_slow_job(page, host)
    assert target.origin in page.locator(".job-name").inner_text()
    link = page.url
    gate.open()
    page.locator("#permalink").wait_for()
    assert page.url == link


def test_the_progress_page_keeps_the_focus_and_outlasts_an_outage(open_page, host):
    page = open_page("/bulk/")
    _, gate = start_slow_job(page, host)
    page.get_by_role("button", name="Stop and delete").focus()
    page.route(page.url, lambda route: route.abort())
    page.get_by_text("We cannot be reached").wait_for()
    page.unroute(page.url)
    page.get_by_text("We cannot be reached").wait_for(state="hidden")
    assert page.evaluate("document.activeElement.textContent").strip() == "Stop and delete"
    gate.open()
    page.locator("#permalink").wait_for()


def test_a_lost_job_runs_again_and_axe_finds_nothing_on_the_way(open_page, site, host):
    page = open_page("/bulk/")
    target, _ = start_slow_job(page, host)
    assert faults_of(page) == []

    wait_until(lambda: target.paths, "the worker's request")
    for worker in children_of(supervisor(site)):
        worker.kill()
    page.get_by_role("button", name="Run it again").wait_for()
    assert faults_of(page) == []

    target.routes["/map.txt"] = answer(f"{target.origin}/private")
    page.get_by_role("button", name="Run it again").click()
    page.locator("#permalink").wait_for()
