import os
import secrets
import socket
from pathlib import Path

import pytest
from django.utils import timezone
from django_tasks_db.models import DBTaskResult
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from tester.cache import shared_state
from tester.queue.workers import starting
from tests.support.certificates import server_context, write_bundle
from tests.support.editor import half_a_minute_passes
from tests.support.hosts import Host, answer
from tests.support.programs import Site
from tests.support.resolver import stand_ins
from tests.support.startup.sitecustomize import LOG_VARIABLE
from tests.support.web import Web

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Hypothesis also draws constants from whichever of our modules are loaded. A test's examples would then change with
# any edit to the source, and differ between a run of the suite and a run of that test alone.
providers._get_local_constants = lambda: providers._local_constants

# These have the longest files. Started last, one of them would run on alone while the other processors idle.
FIRST_FOLDERS = ["operations", "browser", "fronts"]


def pytest_xdist_auto_num_workers():
    """Tests of whole sites spend half their time waiting."""
    return (os.cpu_count() or 1) + 2


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    places = {folder: place for place, folder in enumerate(FIRST_FOLDERS)}
    items.sort(key=lambda item: (places.get(item.path.parent.name, len(places)), item.path))


def pytest_make_parametrize_id(val, argname):
    """An archive holds the time, so a name made of its bytes could differ between pytest's processes."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(autouse=True)
def _only_loopback():
    log = Path(os.environ[LOG_VARIABLE])
    yield
    if log.exists():
        hosts = log.read_text("utf-8").split()
        log.unlink()
        pytest.fail(f"The test tried to reach {sorted(set(hosts))}. Use the `host`, `web` or `names` fixture.")


@pytest.fixture
def host():
    """Starts a loopback host from its routes, or from the text of its robots.txt."""
    hosts = []

    def start(routes, **options):
        hosts.append(Host({"/robots.txt": answer(routes)} if isinstance(routes, str) else routes, **options))
        return hosts[-1]

    yield start
    for started in hosts:
        started.close()


@pytest.fixture
def tls(tmp_path, monkeypatch):
    """Makes a server context for a name, signed by an authority that the fetcher trusts."""
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", write_bundle(tmp_path))
    return server_context


@pytest.fixture
def names(monkeypatch):
    """A resolver that knows only the names that a test gives it."""
    known, real = {}, socket.getaddrinfo

    def resolve(name, *args, **kwargs):
        if name.startswith("127."):
            return real(name, *args, **kwargs)
        if name not in known:
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return [entry for address in known[name]() for entry in real(address, *args, **kwargs)]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    return known


@pytest.fixture
def web(tmp_path, monkeypatch):
    """Serves sites under real names, on http and https, to this process."""
    sites = Web(tmp_path)
    for name, value in sites.settings.items():
        monkeypatch.setenv(name, value)
    for name, function in stand_ins(sites.addresses, sites.ports).items():
        monkeypatch.setattr(socket, name, function)
    yield sites
    sites.close()


@pytest.fixture
def client(client, db, monkeypatch):
    """Django's test client, with the database and an empty cache: ports, and so origins, get reused.

    A job that must wait its turn at a limit is postponed as in production, but the wait takes no time.
    """

    def skip_the_wait(_):
        half_a_minute_passes()
        DBTaskResult.objects.update(run_after=timezone.now())

    monkeypatch.setattr(starting, "sleep", skip_the_wait)
    for tier in shared_state.tiers():
        tier.values.clear()
        tier.files.clear()
    return client


@pytest.fixture
def limits_on(settings):
    settings.ROBOTS_RATE_LIMIT = 300
    return settings


@pytest.fixture
def who():
    """A client that no other test has been."""
    return secrets.token_hex(4)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as running:
        yield running
