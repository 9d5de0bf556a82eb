import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.lists.files import sitemap, sitemap_index
from tests.support.hosts import answer
from tests.support.programs import ROOT, run_command


@pytest.fixture
def index(host):
    site = host("")
    site.routes["/index.xml"] = answer(sitemap_index(f"{site.origin}/{number}.xml" for number in range(3)))
    site.routes |= {f"/{number}.xml": answer(sitemap([f"{site.origin}/{number}"])) for number in range(3)}
    return f"{site.origin}/index.xml"


def test_a_terminal_gets_a_bar_that_is_wiped_at_the_end(index):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "robotssite", "check", "--sitemap", index]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, cwd=ROOT, check=True, timeout=60)
    os.close(terminal)
    shown = b""
    with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as reader:
        while chunk := reader.read(4096):
            shown += chunk
    assert b"[##########----------] 2 of 4" in shown
    assert not re.search(rb"\d of \d", shown.split(b"\r\x1b[K")[-1])


def test_a_pipe_gets_no_bar(index):
    run = run_command("check", "--sitemap", index)
    assert run.returncode == 0
    assert b"\r" not in run.stderr
