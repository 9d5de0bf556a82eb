import os
import platform
import secrets
from argparse import ArgumentParser
from compileall import compile_dir
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import (
    audit,
    commands,
    editor,
    edits,
    growth,
    hard_cases,
    interfaces,
    matching,
    real_files,
    throughput,
    traffic,
)
from benchmarks.inputs import Inputs
from tests.support.programs import ROOT, Site

PARTS = [
    "peers",
    "report",
    "protego",
    "susbot",
    "throughput",
    "features",
    "editor",
    "edits",
    "audit",
    "traffic",
    "scaling",
    "hard",
    "real",
]


def main() -> None:
    parser = ArgumentParser(prog="make bench ARGS=")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--real-files", type=Path, metavar="FOLDER", help="a folder of real robots.txt files")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    options = parser.parse_args()
    seed = options.seed
    print(f"Seed {seed}; Python {platform.python_version()}; {os.cpu_count()} {platform.machine()} cores")
    for package in ("robotssite", "tester"):
        compile_dir(ROOT / package, quiet=1)  # as installing does, and has done for the peers
    with TemporaryDirectory() as name:
        folder = Path(name)
        for variable in ("DATABASE_URL", "REDIS_URL", "ROBOTS_SITE_URL"):
            os.environ.pop(variable, None)
        os.environ.update(ROBOTS_DATA_DIR=name, ROBOTS_RATE_LIMIT="0", ROBOTS_ALLOW_NETWORKS="127.0.0.1/32")
        with Site(folder) as site:
            parts = {
                "peers": lambda: matching.against_peers(Inputs(seed)),
                "report": lambda: matching.full_report(Inputs(seed)),
                "protego": lambda: commands.against_protego(folder, seed, options.real_files),
                "susbot": lambda: commands.against_susbot(folder, Inputs(seed)),
                "throughput": lambda: throughput.run(site, Inputs(seed)),
                "features": lambda: interfaces.features(site, Inputs(seed)),
                "editor": lambda: editor.run(site, Inputs(seed)),
                "audit": lambda: audit.run(folder),
                "edits": lambda: edits.run(Inputs(seed)),
                "traffic": lambda: traffic.run(site, seed),
                "scaling": lambda: growth.run(Inputs(seed)),
                "hard": lambda: hard_cases.run(seed),
                "real": lambda: options.real_files and real_files.run(options.real_files, seed),
            }
            for part in options.only:
                parts[part]()


if __name__ == "__main__":
    main()
