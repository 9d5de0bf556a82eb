import subprocess
import sys
from pathlib import Path

from tests.support.programs import ROOT, is_listening, wait_until

KILLED_RUN = """
import signal, sys
from tests.support.programs import Program, free_port, throwaway_folder

folder, port = throwaway_folder("robots-tests-"), free_port()
command = [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", str(port)]
Program(command, port, folder / "log", cwd=folder).start()
print(port, folder, flush=True)
signal.raise_signal(signal.SIGKILL)
"""


def test_a_run_that_is_killed_leaves_no_server_and_no_folder():
    run = subprocess.run([sys.executable, "-c", KILLED_RUN], capture_output=True, text=True, cwd=ROOT, check=False)
    port, folder = run.stdout.strip().split(" ", 1)
    wait_until(lambda: not (is_listening(int(port)) or Path(folder).exists()), "the server and its folder to go")
