"""The shape of the project."""

import ast

import pytest
from support import ROOT, run_python

from florentine import envs
from florentine.scripts.main import COMMANDS

LAYERS = ["envs", "baselines", "training", "scripts"]


def imports(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{file} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way_and_only_training_uses_torch(layer):
    for file in (ROOT / layer).rglob("*.py"):
        for parts in imports(file):
            if parts[0] == "florentine":
                assert LAYERS.index(parts[1]) <= LAYERS.index(layer), f"{file} imports {parts}"
            assert layer == "training" or parts[0] not in ("torch", "stable_baselines3", "sb3_contrib"), file


@pytest.mark.parametrize("name", envs.GAMES)
def test_only_a_games_own_folder_and_script_import_it(name):
    for layer in LAYERS:
        for file in (ROOT / layer).rglob("*.py"):
            if any(parts[:3] == ["florentine", "envs", name] for parts in imports(file)):
                assert file.parent.name == name or file.match(f"heuristics/{name}_v*/*.py")


def test_help_compiles_nothing_and_imports_no_torch():
    code = f"""
import contextlib, gc, io, sys
from numba.core.dispatcher import Dispatcher
from florentine.scripts.main import main

for words in [[], *([command] for command in {list(COMMANDS)})]:
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.suppress(SystemExit):
        main([*words, "--help"])
    assert "usage: florentine" in out.getvalue()
    assert "--seed" in out.getvalue() or words in ([], ["compile"], ["export"], ["results"], ["rules"])
print(sum(len(each.overloads) for each in gc.get_objects() if isinstance(each, Dispatcher)), "torch" in sys.modules)
"""
    assert run_python("-c", code).split() == ["0", "False"]
