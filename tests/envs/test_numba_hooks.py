"""Only the engine knows Numba, only its cache knows Numba's insides, and games run if those have changed."""

import ast
import warnings

import pytest
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from support import ROOT

from florentine.envs.engine import cache

ENGINE = ROOT / "envs/engine"
# What Numba's manual offers to extensions.
PUBLIC = ("numba.extending.", "numba.types", "numba.core.cgutils", "numba.core.event", "llvmlite")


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


def test_the_engine_imports_only_what_is_public():
    for file in ENGINE.glob("*.py"):
        assert [name for name in imported_from_numba(file) if name != "numba" and not name.startswith(PUBLIC)] == []


def start(factor):
    """Run a kernel as a new process would. Returns whether it came from the cache."""
    multiply = cache.kernel()(lambda number: factor * number)
    assert cache.direct(multiply, 0)(21) == factor * 21
    return bool(multiply.stats.cache_hits)


def test_the_cache_fits_this_numba(monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "folders", lambda: [tmp_path])
    with warnings.catch_warnings(action="error"):
        assert [start(2), start(2)] == [False, True]


@pytest.mark.parametrize(
    "change",
    [
        lambda patch: patch.delattr(CompileResult, "_reduce"),
        lambda patch: patch.delattr(CompileResult, "_rebuild"),
        lambda patch: patch.delattr(serialize, "dumps"),
        lambda patch: patch.setattr(NullCache, "load_overload", lambda self, signature, context, flags=None: None),
        lambda patch: patch.setattr(NullCache, "describe", lambda self: "", raising=False),
    ],
)
def test_with_a_numba_whose_insides_differ_kernels_run_uncached_after_one_notice(monkeypatch, tmp_path, change):
    monkeypatch.setattr(cache, "folders", lambda: [tmp_path])
    monkeypatch.setattr(cache, "_misfits", [])
    start(2)
    change(monkeypatch)
    with pytest.warns(UserWarning, match="cache does not fit Numba") as notices:
        start(2), start(3)
        assert [start(2), start(3)] == [False, False]
    assert len(notices) == 1
