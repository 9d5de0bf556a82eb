"""`robots-tester lint`: `check --file` for each of several files, as pre-commit calls a hook."""

import os
import subprocess
from argparse import Namespace

from tester.cli import check, terminal
from tester.engine.errors import Refusal
from tester.engine.phrases import listed, visible


def run(options: Namespace) -> int:
    if not (options.files or options.staged):
        raise Refusal("Name the robots.txt files to check.")
    status = 0
    for path in options.files:
        terminal.write_lines([visible(path)])
        status |= check.run(Namespace(**vars(options) | {"file": path}))
    # A file that moves is deleted in one place and added in another.
    if options.staged and len(deleted := _staged("D")) > len(_staged("A")):
        terminal.say(
            f"Failed: this commit deletes {visible(listed(deleted))}. Without the file, crawlers may fetch every URL. "
            "If you mean that, commit with SKIP=robots-txt."
        )
        status |= 1
    return status


def _staged(change: str) -> list[str]:
    """Return the robots.txt files that the next commit changes in this way, which is a letter of git's."""
    command = ["git", "diff", "--cached", "--name-only", "-z", "--no-renames", f"--diff-filter={change}"]
    try:
        names = subprocess.run([*command, "--", ":(top,glob)**/robots.txt"], capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        raise Refusal("--staged needs git, and must be run inside a repository.") from None
    return [os.fsdecode(name) for name in names.split(b"\0") if name]
