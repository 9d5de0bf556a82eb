import sys

import pytest

from tests.operations.servers import Postgres, Redis
from tests.support.programs import throwaway_folder


@pytest.fixture(scope="session", autouse=True)
def _linux_only():
    if sys.platform != "linux":
        pytest.skip("These tests read /proc.")


@pytest.fixture(scope="session")
def postgres():
    with Postgres(throwaway_folder("robots-postgres-")) as server:
        yield server


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    with Redis(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def database(request):
    """The settings for an empty database of each kind."""
    return {"DATABASE_URL": request.getfixturevalue("postgres").new_database()} if request.param == "postgres" else {}


@pytest.fixture(scope="module", params=["embedded", "redis"])
def cache(request):
    """The settings for each kind of cache."""
    return {"REDIS_URL": request.getfixturevalue("redis").url} if request.param == "redis" else {}
