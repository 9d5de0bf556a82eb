"""Other systems are stood in for by `sys.platform`, so these show only what the command decides."""

import os
import sys

import pytest

from robotssite import command
from tester.config import BadSetting


@pytest.mark.parametrize("words", [["serve"], ["manage", "prune"]])
def test_on_windows_the_site_says_what_to_use_instead(monkeypatch, words):
    options = command.build_parser().parse_args(words)
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(BadSetting, match="WSL"):
        options.run(options)


def test_on_macos_the_site_starts_anew_with_forking_allowed(monkeypatch):
    options = command.build_parser().parse_args(["serve"])
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(os, "execve", lambda program, words, env: sys.exit(env))
    with pytest.raises(SystemExit) as started:
        options.run(options)
    assert started.value.code["OBJC_DISABLE_INITIALIZE_FORK_SAFETY"] == "YES"
