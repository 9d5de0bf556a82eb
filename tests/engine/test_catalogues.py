"""The catalogues of findings and of notices."""

import ast
import re
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from string import Formatter

import pytest

import tester
from tester.engine import findings, notices

SOURCES = {path: ast.parse(path.read_text("utf-8")) for path in Path(tester.__file__).parent.rglob("*.py")}


def calls_of(name):
    for path, tree in SOURCES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == name:
                yield f"{path.name}:{node.lineno}", node


def gaps_in(*texts):
    return {name for text in texts for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize(("package", "table"), [(findings, "KINDS"), (notices, "WORDINGS")])
def test_every_entry_is_in_its_catalogue_and_none_hides_another(package, table):
    modules = [import_module(f"{package.__name__}.{it.name}") for it in iter_modules(package.__path__)]
    assert sum(len(getattr(module, table, ())) for module in modules) == len(package.CATALOGUE)


@pytest.mark.parametrize(
    ("maker", "gaps"),
    [
        ("notice", {key: gaps_in(it.message) for key, it in notices.CATALOGUE.items()}),
        ("make_finding", {key: gaps_in(it.title, it.effect, it.fix) for key, it in findings.CATALOGUE.items()}),
    ],
    ids=["notices", "findings"],
)
def test_each_call_names_an_entry_and_fills_its_gaps(maker, gaps):
    for place, call in calls_of(maker):
        given = {keyword.arg for keyword in call.keywords}
        if isinstance(call.args[0], ast.Constant) and None not in given:
            assert gaps[call.args[0].value] <= given, place


def test_every_notice_has_words_of_its_own():
    assert [key for key, it in notices.CATALOGUE.items() if re.fullmatch(r"\{message\}", it.message)] == []
