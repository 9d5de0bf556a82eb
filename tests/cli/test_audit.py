import json

import pytest

from tests.support.hosts import answer
from tests.support.programs import run_command
from tests.support.shop import RULES, SHOP, index, open_shop, urlset

KEEP_OUT = "User-agent: DeepSpider\nDisallow: /cart/\nDisallow: "
HALF_READ = {
    "/robots.txt": answer(RULES + KEEP_OUT + "/b.xml\n"),
    "/sitemap.xml": index(["/a.xml", "/b.xml"]),
    "/a.xml": urlset(["/about"]),
}


@pytest.mark.parametrize(
    ("routes", "gate", "status"),
    [
        pytest.param({}, "warning", 0, id="healthy"),
        pytest.param({"/robots.txt": answer(RULES + "Disallow: /social/\n")}, "error", 0, id="a warning is no error"),
        pytest.param({"/robots.txt": answer(RULES + "Disallow: /social/\n")}, "warning", 1, id="a warning"),
        pytest.param({"/robots.txt": answer(status=403)}, "error", 1, id="an unread file passes no gate"),
        pytest.param({"/robots.txt": answer(RULES + KEEP_OUT + "/\n")}, "error", 1, id="nothing else was read"),
        pytest.param(HALF_READ, "error", 0, id="a gap is no error"),
        pytest.param(HALF_READ, "warning", 1, id="a gap is a warning"),
    ],
)
def test_fail_on_stops_at_its_level_and_at_what_was_unread(web, routes, gate, status):
    open_shop(web, routes=routes)
    assert run_command("audit", "shop.example", "--fail-on", gate, **web.environment()).returncode == status


def test_a_cron_job_is_a_monitor(web, tmp_path):
    shop, earlier = open_shop(web), tmp_path / "earlier.json"
    earlier.write_bytes(run_command("audit", SHOP, "--format=json", **web.environment()).stdout)
    monitor = ("audit", SHOP, "--since", earlier, "--fail-on-change")
    quiet = run_command(*monitor, "--format=json", **web.environment())
    assert (quiet.returncode, json.loads(quiet.stdout)["sites"][0]["changed"]) == (0, False)
    shop.routes["/robots.txt"] = answer(RULES + "Disallow: /about\n")
    alarm = run_command(*monitor, **web.environment())
    assert alarm.returncode == 1
    assert f"    {SHOP}/about" in alarm.stdout.decode().splitlines()


@pytest.mark.parametrize("form", ["text", "csv", "markdown"])
def test_arguments_and_a_list_go_together_worst_first(web, form):
    open_shop(web)
    run = run_command("audit", SHOP, "--sites=-", f"--format={form}", stdin=b"gone.example\n", **web.environment())
    assert run.returncode == 0
    assert all(line.startswith(b"Waiting for") for line in run.stderr.splitlines())
    assert run.stdout.index(b"gone.example") < run.stdout.index(b"shop.example")


@pytest.mark.parametrize(
    "arguments",
    [[], ["no site"], [SHOP, "--fail-on-change"], [SHOP, "--since=missing.json"]],
    ids=["no site", "no address", "nothing to compare with", "no earlier file"],
)
def test_a_bad_call_exits_with_2(web, arguments):
    run = run_command("audit", *arguments, **web.environment())
    assert (run.returncode, run.stdout, run.stderr.count(b"\n")) == (2, b"", 1)


def test_another_host_is_compared_with_the_main_one(web):
    open_shop(web, hosts={"https://m.shop.example": "User-agent: *\nDisallow: /\n"})
    run = run_command("audit", SHOP, "--also", "m.shop.example", "--format=json", **web.environment())
    assert "hosts-differ" in [problem["code"] for problem in json.loads(run.stdout)["sites"][0]["problems"]]


@pytest.mark.parametrize("others", [[], ["www.shop.example"]], ids=["one site", "a list"])
def test_a_history_tells_only_what_got_worse_or_was_fixed(web, tmp_path, others):
    shop, folder = open_shop(web), tmp_path / "runs"

    def watch(robots_txt):
        shop.routes["/robots.txt"] = robots_txt
        run = run_command("audit", SHOP, *others, "--history", folder, "--fail-on-worse", **web.environment())
        return run.returncode, run.stdout.decode().partition(":")[2].partition(":")[0].removeprefix("//shop.example  ")

    assert watch(answer(RULES)) == (0, "")
    assert watch(answer(RULES + "Disallow: /tmp-test/\n")) == (0, "")
    assert watch(answer(RULES + "Disallow: /products/\n")) == (1, "Worse")
    assert watch(answer(status=503)) == (1, "Worse")
    assert watch(answer(RULES + "Disallow: /products/\n")) == (0, "")
    assert watch(answer(RULES)) == (0, "Better")
    assert len(list(folder.iterdir())) == 6


@pytest.mark.parametrize(("rule", "is_written"), [("Disallow: /ess\n", True), ("", False)])
def test_corrected_writes_the_file_if_there_is_a_sure_correction(web, tmp_path, rule, is_written):
    open_shop(web, RULES + rule)
    file = tmp_path / "corrected.txt"
    done = run_command("audit", SHOP, "--corrected", str(file), **web.environment())
    assert (done.returncode, file.exists() and "Disallow: /ess/\n" in file.read_text()) == (0, is_written)


def test_corrected_is_refused_for_several_sites(web, tmp_path):
    done = run_command("audit", SHOP, "b.example", "--corrected", str(tmp_path / "a.txt"), **web.environment())
    assert (done.returncode, web.requests()) == (2, [])
