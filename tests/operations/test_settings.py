"""A mistake in the settings stops the start with one line that names it."""

import socket

import pytest

from tests.support.programs import free_port, run_command


def failure_of_serve(folder, port, **env):
    run = run_command("serve", "--bind", f"127.0.0.1:{port}", **{"ROBOTS_DATA_DIR": str(folder), **env})
    assert run.returncode == 2, run.stderr
    [line] = run.stderr.decode().splitlines()
    return line


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ROBOTS_RATE_LIMIT", "many"),
        ("ROBOTS_HOST_LIMIT", "-1"),
        ("WEB_CONCURRENCY", "0"),
        ("ROBOTS_TRUSTED_PROXIES", "nginx"),
        ("ROBOTS_ALLOW_NETWORKS", "10.0.0.0/99"),
        ("ROBOTS_SITE_URL", "robots.example.com"),
        ("ROBOTS_SITE_URL", "http://["),
        ("ROBOTS_SITE_URL", "https://no-proxy-listed.example.com"),
        ("ROBOTS_SITE_NAME", "Googlebot"),
        ("ROBOTS_DATA_DIR", "/dev/null/data"),
        ("REQUESTS_CA_BUNDLE", "/dev/null/missing.pem"),
        ("REDIS_URL", "127.0.0.1:hunter2"),
        ("DATABASE_URL", "mysql://user:hunter2@127.0.0.1/robots"),
        ("DATABASE_URL", "postgres://user:hunter2@127.0.0.1:port/robots"),
        ("DATABASE_URL", "postgres://user:hunter2@127.0.0.1:{closed}"),
        ("DATABASE_URL", "postgres://user:hunter2@127.0.0.1:{closed}/robots"),
        ("DATABASE_URL", "sqlite:////dev/null/results"),
    ],
)
def test_a_bad_setting_is_named_without_its_password(tmp_path, name, value):
    line = failure_of_serve(tmp_path, free_port(), **{name: value.format(closed=free_port())})
    assert name in line
    assert "hunter2" not in line


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"127.0.0.1:{port}. Address already in use" in failure_of_serve(tmp_path, port)
