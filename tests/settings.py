"""The site's own settings, with a throwaway data folder and nothing taken from the caller's environment."""

import os
from importlib import import_module

from tests.support.programs import ROOT, forget_own_settings, throwaway_folder

forget_own_settings()
folder = throwaway_folder("robots-tests-")
os.environ.update(
    ROBOTS_DATA_DIR=str(folder),
    ROBOTS_RATE_LIMIT="0",
    ROBOTS_ALLOW_NETWORKS="127.0.0.1/32",
    XDG_CACHE_HOME=f"{folder}/user-cache",
    PYTHONPATH=str(ROOT / "tests/support/startup"),
    TESTS_OUTSIDE_LOG=f"{folder}/outside.log",
)
# The tests start hundreds of programs, each of which would compile the project anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
import_module("tests.support.startup.sitecustomize")

from robotssite.settings import *  # noqa: E402, F403

# pytest-django knows only Django's own SQLite backend, and would name a file for each of its processes.
DATABASES["default"]["TEST"] = {"NAME": ":memory:"}  # noqa: F405
