"""The shape of the project."""

import ast
import graphlib
import re

import pytest
from support import ROOT, run_python

from florentine import envs
from florentine.scripts.main import COMMANDS

LAYERS = ["envs", "baselines", "training", "scripts"]
FLOORS = ["engine", "util", "words", "drawing", "core"]  # of envs, from the lowest
# A game makes states, which name their game, and rules are pickled by the registry that finds them.
ANNOTATIONS_ONLY = {
    "envs.core.state": "envs.core.game",
    "envs.core.past": "envs.core.game",
    "envs.core.registry": "envs.core.rules",
}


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
                assert file.is_relative_to(ROOT / "envs" / name) or file.match(f"heuristics/{name}_v*/*.py")


@pytest.mark.parametrize("folder", FLOORS)
def test_the_core_and_the_folders_below_it_import_nothing_that_is_built_on_them(folder):
    allowed = set(FLOORS[: FLOORS.index(folder) + 1])
    for file in (ROOT / "envs" / folder).rglob("*.py"):
        assert {parts[2] for parts in imports(file) if parts[0] == "florentine"} <= allowed, file


def test_no_modules_import_each_other_in_a_circle():
    """An import inside a function counts, and so does one of a name from a package's `__init__.py`."""
    files = {
        ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
        for layer in LAYERS
        for file in (ROOT / layer).rglob("*.py")
    }
    graph = {name: set() for name in files}
    for name, file in files.items():
        for package, *parts in imports(file):
            if package == "florentine":
                graph[name].add(".".join(parts) if ".".join(parts) in files else ".".join(parts[:-1]))
    for name, imported in ANNOTATIONS_ONLY.items():
        graph[name].remove(imported)
        tree = ast.parse(files[name].read_text("utf-8"))
        (guard,) = (node for node in tree.body if isinstance(node, ast.If))
        importing = [node for node in ast.walk(tree) if getattr(node, "module", "") == f"florentine.{imported}"]
        assert guard.test.id == "TYPE_CHECKING" and importing == guard.body
    graphlib.TopologicalSorter(graph).prepare()  # raises CycleError, which lists the circle


def private_names(file):
    """Those that a file gives its own objects, and those that it uses on any object."""
    nodes = list(ast.walk(ast.parse(file.read_text("utf-8"))))
    used = [node for node in nodes if isinstance(node, ast.Attribute) and re.match("_[a-z]", node.attr)]
    own = {node.attr for node in used if getattr(node.value, "id", "") == "self"}
    own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    return own, {node.attr for node in used}


def test_the_private_names_of_games_states_and_batches_stay_in_their_own_files():
    private = {name for each in ("game", "state", "batch") for name in private_names(ROOT / f"envs/core/{each}.py")[1]}
    private.remove("_asdict")  # of a NamedTuple, and public
    for layer in [*LAYERS, "examples"]:
        for file in (ROOT / layer).rglob("*.py"):
            own, used = private_names(file)
            assert not (used - own) & private, file


def test_the_table_of_commands_lists_every_command():
    modules = {file.stem: file.read_text("utf-8") for file in (ROOT / "scripts/commands").glob("*.py")}
    assert sorted(COMMANDS) == sorted(name for name, text in modules.items() if "\ndef run(" in text)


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
