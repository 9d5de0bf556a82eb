"""Real servers on free loopback ports: the site under gunicorn, and the programs that it can work with."""

import atexit
import os
import random
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pytest
import requests

ROOT = Path(__file__).parents[2]
# A watcher that was garbage would lose its pipe, and take that for the end of this process.
_watching = set()


def find_program(name, package, folders=()):
    """Skips the test where the program is missing, but never under CI."""
    if path := shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, folders)])):
        return path
    message = f"{name} is missing: sudo apt-get install {package}"
    return pytest.fail(message) if os.environ.get("CI") else pytest.skip(message)


def forget_own_settings():
    """The caller's own database and cache must never take a test's load."""
    for name in list(os.environ):
        if name.startswith("ROBOTS_") or name in ("DATABASE_URL", "REDIS_URL", "SECRET_KEY", "ALLOWED_HOSTS"):
            del os.environ[name]


def free_port():
    """A port that stays free while its server starts or restarts, and that nothing else comes to listen on.

    The system hands out only higher ports by itself, and other tests skip one whose UDP twin this process holds.
    """
    while True:
        port, twin = random.SystemRandom().randrange(20_000, 32_000), socket.socket(type=socket.SOCK_DGRAM)
        try:
            twin.bind(("127.0.0.1", port))
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            twin.close()
        else:
            atexit.register(twin.close)
            return port


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)


def http_session():
    session = requests.Session()
    session.trust_env = False
    return session


class AfterExit:
    """A command that runs once this process has ended, even by a kill, unless it is cancelled."""

    def __init__(self, command):
        self._watcher = subprocess.Popen(
            ["sh", "-c", f"read line || {command}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        _watching.add(self)

    def cancel(self):
        if self in _watching:
            _watching.remove(self)
            self._watcher.communicate(b"\n")


def throwaway_folder(prefix):
    folder = tempfile.mkdtemp(prefix=prefix)
    AfterExit(f"rm -rf {shlex.quote(folder)}")
    return Path(folder)


class Program:
    """A server process in a process group of its own, with its output in `log`."""

    def __init__(self, command, port, log, **popen):
        self.command, self.port, self.log, self._popen = command, port, log, popen
        self.process = None

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, start_new_session=True, **self._popen)
        self._last_resort = AfterExit(f"kill -s KILL -- -{self.process.pid}")
        try:
            wait_until(self._is_ready, self.command[0])
        except BaseException:
            self.stop()
            raise
        return self

    def _is_ready(self):
        assert self.process.poll() is None, self.log.read_text()
        return is_listening(self.port)

    def stop(self):
        self._last_resort.cancel()
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        wait_until(lambda: not is_listening(self.port), "the port to close")

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()


class Site(Program):
    """`robots-tester serve`, with its data in `folder` and `env` on top of the tests' settings."""

    def __init__(self, folder, port=None, **env):
        port = port or free_port()
        folder.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-m", "robotssite", "serve", "--bind", f"127.0.0.1:{port}"]
        self.env = {**os.environ, "ROBOTS_DATA_DIR": str(folder), "WEB_CONCURRENCY": "2", **env}
        super().__init__(command, port, folder / f"site-{port}.log", env=self.env, cwd=ROOT)
        self.folder, self.url = folder, f"http://127.0.0.1:{port}"

    def _is_ready(self):
        """An open port proves nothing: the command tries its address before it migrates."""
        with suppress(requests.ConnectionError), http_session() as session:
            if super()._is_ready():
                session.head(f"{self.url}/static/site.css", allow_redirects=False, timeout=60)
                return True
        return False

    def api(self, endpoint, **body):
        with http_session() as session:
            return session.post(f"{self.url}/api/v1/{endpoint}", json=body, timeout=120)

    def get(self, path):
        with http_session() as session:
            return session.get(self.url + path.removeprefix(self.url), timeout=120)

    def submit(self, path, data, files=None):
        """Sends a form as a browser would, and follows it to its result."""
        with http_session() as session:
            session.get(self.url + path, timeout=120)
            data = {**data, "csrfmiddlewaretoken": session.cookies["csrftoken"]}
            response = session.post(self.url + path, data=data, files=files, timeout=120)
            while "Retry-After" in response.headers:
                time.sleep(0.1)
                response = session.get(response.url, timeout=120)
            return response


def run_command(*arguments, stdin=b"", **env):
    command = [sys.executable, "-m", "robotssite", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, env={**os.environ, **env}, cwd=ROOT, timeout=120)
