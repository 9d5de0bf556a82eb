import pytest

from tester.engine.checks.release import check_release
from tests.engine.checks.helpers import lines_with
from tests.engine.helpers import robots


@pytest.mark.parametrize(
    "host",
    [
        *("localhost", "LOCALHOST.:8080", "shop.localhost", "shop.local", "db.internal", "web:3000", "127.0.0.1"),
        *("0.0.0.0:4000", "10.1.2.3", "172.16.0.1", "192.168.1.9", "100.64.0.1", "[::1]", "[fd00::1]", "2130706433"),
    ],
)
def test_a_sitemap_on_a_private_host_is_found(host):
    assert lines_with("sitemap-not-public", f"Sitemap: http://{host}/s.xml") == [1]


@pytest.mark.parametrize("host", ["cdn.example.net", "localhost.example.com", "172.32.0.1", "[2606:4700::1]"])
def test_a_sitemap_on_a_public_host_passes(host):
    assert lines_with("sitemap-not-public", f"Sitemap: http://{host}/s.xml") == []


def test_a_private_site_may_name_itself():
    source = "Sitemap: http://127.0.0.1:81/s.xml | Sitemap: http://10.0.0.1/s.xml"
    assert lines_with("sitemap-not-public", source, "http://127.0.0.1:8000") == [2]


def test_a_sitemap_on_a_host_for_files_is_only_a_note():
    file = robots("Sitemap: https://cdn.b.test/s.xml | Sitemap: https://staging.a.test/s.xml")
    assert [(it.severity, it.lines) for it in check_release(file, "https://a.test", [])] == [
        ("note", [1]),
        ("warning", [2]),
    ]
