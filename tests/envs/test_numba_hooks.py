"""Only the engine knows Numba, and a Numba that has renamed what the engine leans on fails here."""

import ast
import pkgutil

import numba
import pytest
from numba.core.caching import NullCache
from support import ROOT, run_python

from florentine.envs.engine import cache

ENGINE = ROOT / "envs/engine"


def imported_from_numba(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = (start + alias.name for alias in node.names)
            yield from (name for name in names if name.partition(".")[0] in ("numba", "llvmlite"))


@pytest.mark.parametrize("layer", ["envs", "baselines", "training", "scripts", "examples"])
def test_only_the_engine_imports_numba(layer):
    files = [file for file in (ROOT / layer).rglob("*.py") if ENGINE not in file.parents]
    assert files and [file for file in files if any(imported_from_numba(file))] == []


@pytest.mark.parametrize(
    "name",
    [
        "numba.core.bytecode:FunctionIdentity._unique_ids",
        "numba.core.compiler:CompileResult._rebuild",
        "numba.core.compiler:CompileResult._reduce",
        "numba.core.codegen:CodeLibrary.has_dynamic_globals",
        "numba.core.codegen:CPUCodegen.magic_tuple",
        "numba.core.serialize:dumps",
        "numba:config.CACHE_DIR",
    ],
)
def test_a_private_name_that_is_only_set_or_whose_errors_are_swallowed_exists(name):
    pkgutil.resolve_name(name)


def test_the_methods_that_we_override_exist():
    assert isinstance(numba.njit(lambda: 0)._cache, NullCache)
    assert {name for name in vars(cache._Cache) if name[0] != "_"} <= set(dir(NullCache))


def test_a_second_process_loads_what_the_first_compiled(tmp_path):
    code = """
from florentine.envs.engine.cache import kernel

@kernel()
def double(number):
    return 2 * number

print(double(21), len(double.stats.cache_hits), len(double.stats.cache_misses))
"""
    runs = [run_python("-c", code, NUMBA_CACHE_DIR=str(tmp_path)).split() for _ in range(2)]
    assert runs == [["42", "0", "1"], ["42", "1", "0"]]
