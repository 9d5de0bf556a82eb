"""These raise only the event that Python raises before a look-up or a connection, so no socket is ever opened."""

import subprocess
import sys

import pytest

from tests.support.startup.sitecustomize import LOG_VARIABLE


@pytest.fixture
def log(tmp_path, monkeypatch):
    monkeypatch.setenv(LOG_VARIABLE, str(tmp_path / "log"))
    return tmp_path / "log"


def test_a_connection_beyond_loopback_is_refused_and_noted(log):
    sys.audit("socket.connect", None, ("127.0.0.2", 80))
    with pytest.raises(OSError, match="only loopback"):
        sys.audit("socket.connect", None, ("192.0.2.1", 80))
    assert log.read_text() == "192.0.2.1\n"


def test_a_program_that_a_test_starts_may_look_up_no_name(log):
    script = "import sys; sys.audit('socket.getaddrinfo', 'shop.example', 80, 0, 0, 0)"
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert (run.returncode, log.read_text()) == (1, "shop.example\n")
