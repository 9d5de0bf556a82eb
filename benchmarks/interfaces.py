"""Each feature as users call it: the page with its redirect, the API, and the whole command-line process."""

from collections.abc import Iterator
from time import perf_counter
from urllib.parse import urlencode

from benchmarks.commands import command, written
from benchmarks.inputs import Inputs, star_file, with_faults
from benchmarks.measuring import Job, best_times, ms, print_table
from tests.lists.files import sitemap
from tests.support.hosts import Host, answer
from tests.support.programs import Site

_ROUNDS = 3


def _shop(robots: str, html: str, inputs: Inputs, rules: list[str], url_count: int) -> Host:
    host = Host({"/robots.txt": answer(robots), "/": answer(html)})
    host.routes["/sitemap.xml"] = answer(sitemap(inputs.urls(url_count, rules, host.origin)))
    return host


def _corrected_file(site: Site, origins: list[str]) -> tuple[Job, Job, Job]:
    """From a site's address to its corrected file. Each fails if it gets none."""
    target = site.folder / "corrected"
    # A download reads the live file again, which a site allows once in 30 seconds. So each round has its own site.
    origin, unread = origins[0], iter(origins)

    def by_page() -> None:
        result_id = site.submit("/audit/", {"sites": next(unread)}).url.split("/")[-2]
        download = site.get("/editor/?" + urlencode({"from": result_id, "correct": "yes", "action": "download"}))
        assert "attachment" in download.headers["Content-Disposition"]

    def by_api() -> None:
        assert site.api("audit", sites=[origin]).json()["sites"][0]["corrected"]["robots_txt"]

    def by_command() -> None:
        command("audit", origin, "--corrected", target)()
        target.unlink()

    return by_page, by_api, by_command


def features(site: Site, inputs: Inputs) -> None:
    def page(path: str, **fields: str) -> Job:
        return lambda: site.submit(path, fields).raise_for_status()

    def api(endpoint: str, **body: object) -> Job:
        return lambda: site.api(endpoint, **body).raise_for_status()

    def rows() -> Iterator[list[str]]:
        for rule_count, url_count in ((25, 100), (5_000, 50_000)):
            rules = inputs.rules(rule_count)
            old, new, urls = star_file(rules), star_file(rules[1:] + inputs.rules(2)), inputs.urls(url_count, rules)
            listed = "\n".join(urls)
            old_file, new_file, list_file = (
                written(site.folder / name, text) for name, text in zip("abc", (old, new, listed), strict=True)
            )
            html = "<head><meta name=robots content=noindex></head>" + "<p><a href=/a>A link</a></p>" * url_count
            host = _shop(old, html, inputs, rules, url_count)
            faulty = [_shop(with_faults(old), html, inputs, rules, url_count) for _ in range(_ROUNDS)]
            tests = "\n".join(f"allowed {url.replace(' ', '')}" for url in urls[:100])
            tests_file = written(site.folder / "tests", tests)
            cases = {
                "One URL": (
                    page("/", url=urls[0], robots_txt=old),
                    api("test", urls=urls[:1], robots_txt=old),
                    command("check", urls[0], "--file", old_file),
                ),
                "A three-line edit": (
                    page("/compare/", old=old, new=new),
                    api("compare", old=old, new=new),
                    command("compare", old_file, new_file),
                ),
                "An editor round with 100 tests": (
                    page("/editor/", history="", robots_txt=new, tests=tests, action="save"),
                    api("test", tests=tests, robots_txt=new),
                    command("check", "--file", new_file, "--tests", tests_file, "--format", "json"),
                ),
                "Repair and tidy": (
                    page("/editor/", history="", robots_txt=old, action="take:tidy"),
                    api("fix", robots_txt=old, repair="all", tidy=True),
                    command("fix", old_file, "--repair", "all", "--tidy"),
                ),
                f"An audit with {url_count:,} sitemap URLs": (
                    page("/audit/", sites=host.origin),
                    api("audit", sites=[host.origin]),
                    command("audit", host.origin),
                ),
                "The corrected file, with 1% of lines faulty": _corrected_file(site, [it.origin for it in faulty]),
                f"{url_count:,} URLs": (
                    page("/bulk/", urls=listed, robots_txt=old, draft_only="on"),
                    api("test", urls=urls, robots_txt=old),
                    command("check", "--file", old_file, "--urls", list_file),
                ),
                f"Indexability of a {len(html) // 1000:,} KB page": (
                    page("/indexability/", url=host.origin),
                    api("indexability", url=host.origin),
                ),
            }
            for name, calls in cases.items():
                times = [*map(ms, best_times(*calls, rounds=_ROUNDS, clock=perf_counter)), "none"]
                yield [f"{name}, {rule_count:,} rules", *times[:3]]
            for it in (host, *faulty):
                it.close()

    print_table("Each feature through each interface", ["Work", "Page", "API", "Command line"], rows())
