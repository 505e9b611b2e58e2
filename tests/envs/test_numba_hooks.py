"""Only the engine knows Numba, and a Numba that has renamed what the engine leans on fails here."""

import ast
import inspect
import pkgutil

import numba
import pytest
from numba.core.caching import NullCache
from support import ROOT

from florentine.envs.engine import cache, compiler
from florentine.envs.engine.lowering import Lowering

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


@pytest.mark.parametrize(
    "ours",
    [cache._Cache, compiler._HelperLibrary, compiler._KernelLibrary, compiler._Library, compiler.Pipeline, Lowering],
)
def test_the_methods_that_we_override_exist(ours):
    new = {"_file_name", "_callees", "outside_symbols", "_field", "_element", "_from_start"}
    methods = {name for name, value in vars(ours).items() if inspect.isfunction(value)}
    assert methods - new <= set(dir(ours.__base__))


def test_a_dispatcher_keeps_its_cache_where_we_put_ours():
    assert isinstance(numba.njit(lambda: 0)._cache, NullCache)
