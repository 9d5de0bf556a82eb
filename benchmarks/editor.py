"""One update of the editor, as the browser asks for it while typing, against Protego's parse and verdicts."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from time import perf_counter

from selectolax.lexbor import LexborHTMLParser

from benchmarks.inputs import ORIGIN, Inputs, star_file
from benchmarks.measuring import best_times, ms, print_table
from benchmarks.peers import with_protego
from tests.support.programs import Site, http_session

SIZES = [(100, 20), (1_000, 200), (10_000, 2_000)]


def run(site: Site, inputs: Inputs) -> None:
    print_table(
        "An update in the editor, over HTTP: tests, findings, repairs, purposes and changes, as HTML",
        ["Rules", "Tests", "Update", "Protego's parse and verdicts", "Ratio"],
        (_row(site, inputs, rules, tests) for rules, tests in SIZES),
    )
    print_table(
        "An editor round with 100 tests on 5,000 rules, through the page",
        ["Round", "Time", "A single test", "Ratio"],
        _rounds_against_a_test(site, inputs),
    )


def _rounds_against_a_test(site: Site, inputs: Inputs) -> Iterator[list[str]]:
    """Each request has a file that the site has not seen, since it would keep the parse of one that it had."""
    rules = inputs.rules(5_000)
    text, urls, keystrokes = star_file(rules), inputs.urls(100, rules), count()
    tests = "".join(f'allowed "{url}"\n' for url in urls)
    page = LexborHTMLParser(site.submit("/editor/", {"site": ORIGIN, "robots_txt": text}).content)
    opened = page.css_first("[name=history]").attributes["value"]

    def send(path: str, **fields: object) -> None:
        site.submit(path, {**fields, "robots_txt": f"{text}Disallow: /typed-{next(keystrokes)}/\n"}).raise_for_status()

    rounds = {
        "Check one new line": partial(send, "/editor/", tests=tests, history=opened, action="check"),
        "Save one new line": partial(send, "/editor/", tests=tests, history=opened, action="save"),
        "Save the whole file, pasted into an empty editor": partial(
            send, "/editor/", tests=tests, history="", action="save"
        ),
    }
    single, *times = best_times(partial(send, "/", url=urls[0]), *rounds.values(), clock=perf_counter)
    for name, time in zip(rounds, times, strict=True):
        yield [name, ms(time), ms(single), f"{time / single:.1f}×"]


def _row(site: Site, inputs: Inputs, rule_count: int, test_count: int) -> list[object]:
    rules = inputs.rules(rule_count)
    text, urls = star_file(rules), inputs.urls(test_count, rules)
    verdicts = ["allowed" if is_allowed else "blocked" for is_allowed in with_protego(text, urls)]
    tests = "".join(f'{verdict} "{url}"\n' for verdict, url in zip(verdicts, urls, strict=True))
    address, keystrokes = site.url + "/editor/", count()
    with http_session() as session:
        session.get(address)
        fields = {"csrfmiddlewaretoken": session.cookies["csrftoken"], "site": ORIGIN, "tests": tests}
        page = LexborHTMLParser(session.post(address, fields | {"robots_txt": text}).content)
        fields |= {"history": page.css_first("[name=history]").attributes["value"], "action": "check"}

        def update() -> None:
            # Each update has another text, as when typing. Only the starting file is parsed once for all.
            typed = fields | {"robots_txt": f"{text}Disallow: /typed-{next(keystrokes)}/\n"}
            parts = {name: (None, value) for name, value in typed.items()}
            answer = session.post(address, files=parts, headers={"HX-Request": "true"})
            assert f"of {test_count:,} tests pass" in answer.text, answer.status_code

        ours, protego = best_times(update, lambda: with_protego(text, urls), rounds=9, clock=perf_counter)
    return [f"{rule_count:,}", f"{test_count:,}", ms(ours), ms(protego), f"{ours / protego:.1f}×"]
