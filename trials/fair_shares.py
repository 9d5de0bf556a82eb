"""Runs every heavy client at once against a site with default limits, and watches what other visitors get. Linux only.

    python -m trials.fair_shares

The site, the mock hosts and the clients are all on loopback. It exits with 1 if a target is missed.
"""

import os
import secrets
import sys
import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import psutil
from requests import Response

from tests.operations.helpers import RULES, Visitor, live_test
from tests.support.hosts import slowly
from tests.support.pages import dom, text
from tests.support.programs import Site, forget_own_settings, wait_until
from trials import heavy_clients as heavy

MOST_SLOWDOWN = 3
MOST_MEGABYTES = 1000
REFUSALS = (400, 408, 413, 422, 429)
TESTS_WHILE_IDLE = 30

Outcomes = dict[str, Counter[str]]


def outcome_of(response: Response | int) -> str:
    """Return "result", or "refused" and how, or what went wrong."""
    if isinstance(response, int):
        return f"refused {response}" if response in REFUSALS else f"status {response}"
    is_json = "json" in response.headers["Content-Type"]
    if response.status_code != 200:
        return outcome_of(response.status_code)
    if is_json:
        return "result with holes" if response.json().get("partial") else "result"
    if dom(response).css("#permalink, #editor"):
        return "result"
    return "lost" if "cut off" in text(response) else "refused at its link"


def is_acceptable(outcome: str) -> bool:
    return outcome == "result" or outcome.startswith("refused")


def visitor_at(site: Site, address: str) -> Visitor:
    visitor = Visitor(site, address, timeout=400)
    visitor.get("/")
    return visitor


def run_load(folder: Path, port: int, link: str, audit: tuple[str, str], is_one_client: bool) -> Outcomes:
    """This runs in a process of its own, so that it does not slow the clock that times the ordinary visitor."""
    site, numbers = Site(folder, port=port), count(1)

    def client() -> Visitor:
        return visitor_at(site, f"198.51.100.{1 if is_one_client else next(numbers)}")

    with ExitStack() as stack:
        index_host, workbook, inflating = (
            heavy.host_with_index(stack),
            heavy.far_cell_workbook(),
            heavy.inflating_list(),
        )
        rows: dict[str, Callable[[], Iterable[Response | int]]] = {
            "Opens a tangled result 80 times": lambda: heavy.open_tangled_result(client(), link),
            "Sends 16 workbooks with a far cell": lambda: heavy.upload_lists(client(), workbook, 16),
            "Sends 40 gzipped lists of 50 MB": lambda: heavy.upload_lists(client(), inflating, 40),
            "Sends 12 lists of 20 hung origins": lambda: heavy.list_hung_origins(client(), stack),
            "Tests a 40-file index twice": lambda: heavy.test_index_twice(client(), index_host),
            "Stalls 10 uploads": lambda: heavy.stall_uploads(client(), stack),
            "Saves large results": lambda: heavy.save_large_results(client()),
            "Names a large audit 48 times": lambda: heavy.refer_to_audit(client(), *audit),
        }
        others: dict[str, Callable[[], Iterable[str]]] = {
            "Others test a host that needs 3 s": lambda: (test_slow_host(site, stack) for _ in range(4)),
            "Another tests the index's host": lambda: [later(10, test_live, site, index_host.origin)],
            "Another uploads a large list": lambda: [later(3, upload_large_list, site)],
            "Another edits while 3 reruns sleep": lambda: [edit_while_reruns_sleep(site, stack)],
        }
        with ThreadPoolExecutor(len(rows) + len(others)) as pool:
            running = {
                name: pool.submit(lambda row: Counter(map(outcome_of, row())), row) for name, row in rows.items()
            }
            running |= {name: pool.submit(lambda row: Counter(row()), row) for name, row in others.items()}
    return {name: future.result() for name, future in running.items()}


def later(seconds: float, action: Callable[..., str], *arguments: object) -> str:
    time.sleep(seconds)
    return action(*arguments)


def test_live(site: Site, origin: str) -> str:
    response = live_test(Visitor(site, "203.0.113.2"), origin)
    verdict = response.json()["results"][0]["verdict"] if response.ok else f"status {response.status_code}"
    return "result" if verdict == "blocked" else f"wrong: {verdict}"


def test_slow_host(site: Site, stack: ExitStack) -> str:
    return test_live(site, heavy.new_host(stack, {"/robots.txt": slowly(RULES, seconds=3)}).origin)


def upload_large_list(site: Site) -> str:
    urls = "".join(f"https://example.com/{secrets.token_hex(20)}\n" for _ in range(50_000)).encode()
    visitor = visitor_at(site, "203.0.113.3")
    outcome = outcome_of(heavy.submit(visitor, "/bulk/", {"urls_file": urls}, robots_txt=RULES, draft_only="1"))
    return outcome if outcome == "result" else f"wrong: {outcome}"


def edit_while_reruns_sleep(site: Site, stack: ExitStack) -> str:
    """The file is large enough to need a worker, which the sleeping jobs must not keep from their own client."""
    visitor = visitor_at(site, "203.0.113.4")
    links = heavy.sleep_at_a_limit(visitor, stack)
    wait_until(lambda: "waiting its turn" in visitor.get(links[-1]).text or time.sleep(1), "the reruns to sleep")
    file = RULES + "".join(f"Disallow: /part-{number}/\n" for number in range(4_000))
    if not (edited := visitor.post("/editor/", {"robots_file": file})).ok:
        return f"wrong: status {edited.status_code}"
    if any(dom(visitor.get(link)).css("#permalink") for link in links):
        return "wrong: it waited for the reruns"
    outcomes = {outcome_of(visitor.follow(link, every=2)) for link in links}
    return "result" if outcomes == {"result"} else f"wrong: {outcomes}"


def time_ordinary_tests(visitor: Visitor, goes_on: Callable[[int], bool]) -> tuple[list[float], Counter[str]]:
    """Each test sends the form with a new file of 25 rules, and opens the result."""
    seconds: list[float] = []
    outcomes = Counter[str]()
    while goes_on(len(seconds)):
        rules = RULES + "".join(f"Disallow: /{secrets.token_hex(6)}/\n" for _ in range(24))
        started = time.perf_counter()
        response = visitor.post("/", url="https://example.com/private", robots_txt=rules)
        response = visitor.get(response.headers["Location"]) if response.is_redirect else response
        seconds.append(time.perf_counter() - started)
        is_right = response.ok and "may not fetch" in text(response, "h1")
        outcomes["result" if is_right else f"wrong: status {response.status_code}"] += 1
        time.sleep(0.5)
    return seconds, outcomes


def peak_megabytes(site: Site, load: Future[Outcomes]) -> float:
    """Sum the proportional set sizes of all the site's processes, which counts a shared page once."""
    root, peak = psutil.Process(site.process.pid), 0
    while not load.done():
        total = 0
        for process in (root, *root.children(recursive=True)):
            with suppress(OSError, IndexError):
                total += int(Path(f"/proc/{process.pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
        peak = max(peak, total)
        time.sleep(0.2)
    return peak * 1024 / 1e6


def run(site: Site, stack: ExitStack, is_one_client: bool) -> bool:
    audit = heavy.large_audit(visitor_at(site, "203.0.113.8"), stack)
    link, visitor = heavy.tangled_result(visitor_at(site, "203.0.113.9")), visitor_at(site, "203.0.113.1")
    idle, _ = time_ordinary_tests(visitor, lambda done: done < TESTS_WHILE_IDLE)
    load_before, started = os.getloadavg()[0], time.monotonic()
    with ProcessPoolExecutor(1, get_context("spawn")) as process, ThreadPoolExecutor(1) as thread:
        load = process.submit(run_load, site.folder, site.port, link, audit, is_one_client)
        memory = thread.submit(peak_megabytes, site, load)
        loaded, ordinary = time_ordinary_tests(visitor, lambda _: not load.done())
    outcomes = load.result() | {"Another runs ordinary tests": ordinary}
    for name, counts in outcomes.items():
        print(f"{name:36}", ", ".join(f"{number} {outcome}" for outcome, number in counts.most_common()))
    slowdown = median(loaded) / median(idle)
    print(f"\n{time.monotonic() - started:.0f} s on {os.cpu_count()} cores; load average {load_before:.1f} beforehand")
    print(
        f"An ordinary test: median {median(idle) * 1000:.0f} ms idle and {median(loaded) * 1000:.0f} ms under load "
        f"({slowdown:.1f}×); 90th percentile {quantiles(loaded, n=10)[-1] * 1000:.0f} ms, "
        f"slowest {max(loaded) * 1000:.0f} ms"
    )
    print(f"The whole site: {memory.result():.0f} MB at its peak")
    faults = [line for line in site.log.read_text().splitlines() if " ERROR " in line or "[ERROR]" in line]
    print(*faults[:20], sep="\n")
    is_answered = all(is_acceptable(outcome) for counts in outcomes.values() for outcome in counts)
    return is_answered and not faults and slowdown <= MOST_SLOWDOWN and memory.result() < MOST_MEGABYTES


def main() -> int:
    parser = ArgumentParser(description="Load a site that this program starts on loopback with every heavy client.")
    parser.add_argument("--one-client", action="store_true", help="send it all from one address, not one for each kind")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        reach_loopback = {"ROBOTS_ALLOW_NETWORKS": "127.0.0.0/8", "ROBOTS_TRUSTED_PROXIES": "127.0.0.1"}
        forget_own_settings()
        with Site(Path(folder), **reach_loopback) as site, ExitStack() as stack:
            has_passed = run(site, stack, options.one_client)
    print("Every target is met." if has_passed else "A target is missed.")
    return 0 if has_passed else 1


if __name__ == "__main__":
    sys.exit(main())
