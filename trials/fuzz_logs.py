"""Damages logs of every format, and looks for a crash, a silent misread or a leak.

    python -m trials.fuzz_logs --cases 5000 --seed 1

A failing input is written to ./crash-SEED-CASE.
"""

import gzip
import secrets
import sys
from argparse import ArgumentParser
from collections import Counter
from io import BytesIO
from math import inf
from pathlib import Path
from random import Random
from traceback import print_exc

import msgspec
from msgspec.structs import replace

from tester.cli.inputs import context_for
from tester.engine.budget import Budget
from tester.engine.errors import Refusal
from tester.jobs.report import Link
from tester.jobs.traffic.csv_output import csv_chunks
from tester.jobs.traffic.evidence import WeighedTraffic
from tester.jobs.traffic.json_output import json_chunks
from tester.jobs.traffic.markdown_output import markdown_chunks
from tester.jobs.traffic.report import build_report
from tester.jobs.traffic.request import TrafficRequest
from tester.jobs.traffic.run import weigh
from tests.lists.files import archive, table, workbook
from tests.support.log_formats import HOST, WITHOUT_REFERRERS, WRITERS, Hit, sample_hits
from tests.support.traffic import DRAFT, FILE

PIECES = [
    *(bytes([byte]) for byte in b'"\\ \t\0,;[]{}:-%#|?/@\xff\xc3'),
    *(b"\\x22", b"\\ud800", b"null", b"[]", b"1e999", b"9" * 30, b"-1", b"http://[", "²".encode(), b"a" * 5_000),
]
VISITOR = Hit("/reset/Zq7secret", address="203.0.113.77")
HITS = [*sample_hits(), VISITOR]
LOGS = {name: write(HITS).encode() for name, write in (WRITERS | WITHOUT_REFERRERS).items()}
ROWS = [["Page", "Clicks"], *([f"https://{HOST}/guides/{number}", number] for number in range(30))]
CONTEXT = replace(context_for([]), budget=Budget(inf))


def weighed(data: bytes) -> WeighedTraffic:
    """Also store the result and write it in each form."""
    request = TrafficRequest(robots_txt=FILE.encode(), draft=DRAFT.encode(), host=HOST)
    evidence = weigh([("log", BytesIO(data))], request, CONTEXT)
    msgspec.json.decode(msgspec.json.encode(evidence.totals), type=type(evidence.totals))
    report = build_report(evidence, CONTEXT.budget)
    b"".join(json_chunks(report, Link()))
    "".join([*markdown_chunks(report), *csv_chunks(report)]).encode()
    return evidence


def damaged(data: bytes, random: Random) -> bytes:
    at = random.randrange(1, len(data))
    rest = random.choice([data[at:], data[at + 1 :], data[at + random.randrange(40) :], b""])
    return data[:at] + random.choice([b"", *PIECES]) + rest


def with_damaged_lines(random: Random) -> tuple[bytes, int]:
    """Return a log in which a few requests are damaged, each within its own line, and how many are."""
    lines = LOGS[random.choice([name for name in LOGS if name != "vercel-array"])].splitlines()
    chosen = random.sample(range(len(lines) - len(HITS), len(lines)), random.randint(1, 3))
    for at in chosen:
        lines[at] = damaged(lines[at], random)
    return b"\n".join(lines), len(chosen)


def check_lines(data: bytes, count: int) -> None:
    """Every line is counted as read or unread, and damage costs no other line."""
    totals = weighed(data).totals
    assert totals.lines + totals.unread + totals.files[0].not_requests == len(HITS), "a line is in no count"
    assert totals.unread <= count, "a sound line was lost"
    assert totals.requests + sum(totals.other_hosts.values()) == totals.lines, "a request is in no total"
    assert len(totals.unread_samples) == totals.unread, "an unread line has no sample"
    kept = msgspec.json.encode(totals)
    assert b"Zq7" not in kept, "a visitor's URL was kept"
    assert VISITOR.address.encode() not in kept, "a visitor's address was kept"


def with_damaged_packing(random: Random) -> bytes:
    log = random.choice(list(LOGS.values()))
    return damaged(random.choice([gzip.compress(log, mtime=0), archive({"log": log})]), random)


def check_packing(data: bytes) -> None:
    totals = weighed(data).totals
    assert totals.requests == len(HITS) or totals.unread or totals.files[0].is_cut_short, "damage went unseen"


def with_any_damage(random: Random) -> bytes:
    data = random.choice([*LOGS.values(), *[table(ROWS).encode()] * 5, workbook(Pages=ROWS)])
    for _ in range(random.randint(1, 8)):
        data = damaged(data + b"  ", random)
    return data


def main() -> int:
    parser = ArgumentParser(prog="python -m trials.fuzz_logs")
    parser.add_argument("--cases", type=int, default=5_000)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    options = parser.parse_args()
    outcomes = Counter[str]()
    for case in range(options.cases):
        random, data = Random(f"{options.seed}-{case}"), b""
        try:
            if case % 4 == 0:
                check_packing(data := with_damaged_packing(random))
            elif case % 4 == 1:
                weighed(data := with_any_damage(random))
            else:
                data, count = with_damaged_lines(random)
                check_lines(data, count)
            outcomes["read"] += 1
        except Refusal as refusal:
            outcomes["refused" if case % 4 < 2 else f"failed: {refusal}"] += 1
        except Exception:
            print_exc(limit=-2)
            Path(f"crash-{options.seed}-{case}").write_bytes(data)
            outcomes["failed"] += 1
    print(f"Seed {options.seed}: {dict(outcomes)}")
    return 1 if outcomes.keys() - {"read", "refused"} else 0


if __name__ == "__main__":
    sys.exit(main())
