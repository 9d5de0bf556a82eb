from ipaddress import ip_address

import pytest

from tester import __version__, config
from tester.fetching.addresses import Policy, is_public

NOT_PUBLIC = """
0.0.0.0 10.0.0.1 100.64.0.1 127.0.0.1 168.63.129.16 169.254.169.254 172.16.0.1 192.0.0.192 192.88.99.1 192.168.1.1
198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 ::127.0.0.1 ::ffff:100.64.0.1 ::ffff:8.8.8.8 64:ff9b::a00:1 2001::1
2001:db8::1 2002:a00:1:: 3fff::1 fc00::1 fe80::1 fec0::1 ff0e::1
"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_a_private_reserved_or_embedded_address_is_not_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize("address", ["8.8.8.8", "172.32.0.1", "2606:4700::1111"])
def test_an_ordinary_address_is_public(address):
    assert is_public(ip_address(address))


def test_a_private_address_needs_an_allowed_network_or_a_typed_host(monkeypatch):
    monkeypatch.setenv("ROBOTS_ALLOW_NETWORKS", " 10.1.0.0/16, fd00::/8 ")
    policy = Policy(typed_hosts=frozenset({"staging"}))
    assert policy.permits("intranet", ip_address("10.1.2.3"))
    assert policy.permits("staging", ip_address("10.2.0.1"))
    assert not policy.permits("intranet", ip_address("10.2.0.1"))


def test_one_setting_renames_the_user_agent(monkeypatch):
    monkeypatch.setenv("ROBOTS_SITE_NAME", "Robot Check")
    monkeypatch.setenv("ROBOTS_SITE_URL", "https://robots.example/")
    assert config.user_agent() == f"RobotCheck/{__version__} (+https://robots.example/guides/our-crawler/)"
