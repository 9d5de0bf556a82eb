import csv

import pytest

from tests.support.programs import run_command
from tests.support.traffic import FILE, hit, shop_log, visit


def command(tmp_path, *arguments, log=None):
    (tmp_path / "robots.txt").write_text(FILE)
    return run_command(
        "traffic", "-", "--file", tmp_path / "robots.txt", *arguments, stdin=(log or shop_log()).encode()
    )


@pytest.mark.parametrize(
    ("log", "status"),
    [(shop_log(), 1), (visit("/") + hit("/", "GPTBot"), 0), (visit("/") + hit("/", "GPTBot") + "nonsense\n", 1)],
    ids=["blocked pages", "clean", "unread lines"],
)
def test_fail_on_stops_at_blocked_pages_and_unread_lines(tmp_path, log, status):
    assert command(tmp_path, "--fail-on", "error", log=log).returncode == status


def test_text_markdown_and_csv_have_the_figures(tmp_path):
    text, markdown, table = (command(tmp_path, "--format", it).stdout.decode() for it in ("text", "markdown", "csv"))
    assert "30 visits: /guides/sizes" in text
    assert "| /guides/sizes | 30 |" in markdown
    assert ["crawler", "GPTBot", "", "4", "4000", "4", ""] in csv.reader(table.splitlines())


def test_a_bot_outside_our_table_is_named_in_a_locale_without_utf8(tmp_path):
    (tmp_path / "robots.txt").write_text(FILE)
    (tmp_path / "access.log").write_text(hit("/", "Googlebot").replace("Googlebot", "UptimeRobot"))
    locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    run = run_command("traffic", tmp_path / "access.log", "--file", tmp_path / "robots.txt", **locale)
    assert run.returncode == 0
    assert b"UptimeRobot" in run.stdout
