"""A kernel's key follows all that it is built from, and no trouble with the cache stops a game."""

import errno
import os
import py_compile
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import ModuleType

import numba
import pytest
from support import needs_links, run_python

from florentine.envs.engine import cache

SOURCE = """
import enum, math, types
import numba
import numpy as np
from numba.extending import intrinsic, overload, register_jitable
from florentine.envs.engine.cache import kernel
from florentine.envs.engine.jit import jit, record_dtype, scratch

LIMIT = 100
PRICES = np.array([101, 0])
PAIR = (0, (102, 0))
ROW = record_dtype(cells=103)
rules = types.ModuleType("rules")
rules.BONUS = 104
real = {"not a constant", object(), "though an attribute has its name"}

class Phase(enum.IntEnum):
    BIDDING = 105

@jit
def innermost(number, extra=106):
    return number + extra + LIMIT + PRICES[0] + PAIR[1][0] + len(scratch(ROW).cells) + rules.BONUS + 107

@numba.njit(fastmath=False)
def plain(number):
    return number.real + Phase.BIDDING.value + 108

@register_jitable(error_model="numpy")
def jitable(number):
    return math.floor(number) + (number in {109, 1000})

def stub(number): ...

@overload(stub)
def _stub(number):
    return lambda number: number + 110

@intrinsic
def constant(typing):
    return numba.int64(), lambda context, *_: context.get_constant(numba.int64, 111)

def build(enclosed):
    @kernel()
    def entry(number):
        return innermost(number) + plain(number) + jitable(number) + stub(number) + constant() + enclosed
    return entry

entry = build(112)
"""
DOUBLE = """
from florentine.envs.engine.cache import kernel

@kernel()
def double(number):
    return 2 * number

print(double(21), len(double.stats.cache_hits))
"""


def key_of(source):
    exec(source, vars(module := ModuleType("game")))
    return cache.fingerprints_of(module.entry.py_func)[module.entry.py_func]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *((str(number), "200") for number in range(100, 113)),
        ("fastmath=False", "fastmath=True"),
        ('error_model="numpy"', 'error_model="python"'),
        ("math.floor", "math.ceil"),
        ("number + extra", "number - extra"),
        ("[101, 0]", "[101, 0], np.uint64"),
        ("LIMIT = 100", "LIMIT = 100.0"),
    ],
)
def test_an_edit_to_anything_that_a_kernel_reaches_changes_its_key(old, new):
    assert key_of(SOURCE.replace(old, new, 1)) != key_of(SOURCE)


def test_comments_and_code_that_is_not_reached_leave_the_key_alone():
    assert key_of(SOURCE.replace("@jit", "# A comment.\nUNUSED = 1\n\n@jit")) == key_of(SOURCE)


def test_the_key_is_the_same_from_source_and_from_bytecode_and_in_every_process(tmp_path):
    (tmp_path / "written.py").write_text(SOURCE)
    py_compile.compile(tmp_path / "written.py", tmp_path / "compiled.pyc")
    code = (
        "import written, compiled; from florentine.envs.engine.cache import fingerprints_of;"
        "print(*(fingerprints_of(f)[f] for f in (compiled.entry.py_func, written.entry.py_func)))"
    )
    assert run_python("-c", code, cwd=tmp_path, PYTHONHASHSEED="7").split() == [key_of(SOURCE)] * 2


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "folders", lambda: [tmp_path / "cache"])
    return tmp_path / "cache"


def start(factor=2):
    """Run a kernel as a new process would. Returns whether it came from the cache."""
    multiply = cache.kernel()(lambda number: factor * number)
    assert multiply(21) == factor * 21
    return bool(multiply.stats.cache_hits)


def test_a_constant_that_changes_in_a_running_process_is_not_cached_at_its_old_value(folder):
    source = "from florentine.envs.engine.jit import jit\nLIMIT = 1\nlimit = jit(lambda: LIMIT)"
    exec(source, vars(module := ModuleType("game")))
    limit = module.limit
    assert cache.kernel()(lambda: limit())() == 1
    module.LIMIT = 2
    assert cache.kernel()(lambda: limit())() == 2


def test_a_kernel_that_holds_another_with_an_old_constant_is_not_saved(folder):
    source = "from florentine.envs.engine.cache import kernel\nLIMIT = 1\nlimit = kernel()(lambda: LIMIT)"
    exec(source, vars(module := ModuleType("game")))
    limit = module.limit
    assert limit() == 1
    module.LIMIT = 2
    cache.kernel()(lambda: limit() + 1)()
    assert len(list(folder.iterdir())) == 1


def test_a_kernel_whose_module_has_moved_is_compiled_again(tmp_path):
    def run(module):
        return run_python("-W", "error", "-c", f"import {module}", cwd=tmp_path, NUMBA_CACHE_DIR=str(tmp_path))

    (tmp_path / "old_home.py").write_text(DOUBLE)
    assert run("old_home") == "42 0\n"
    (tmp_path / "old_home.py").rename(tmp_path / "new_home.py")
    assert [run("new_home"), run("new_home")] == ["42 0\n", "42 1\n"]


def test_processes_that_compile_at_once_leave_a_kernel_for_the_next(tmp_path):
    def run(_):
        return run_python("-c", DOUBLE, NUMBA_CACHE_DIR=str(tmp_path)).split()

    with ThreadPoolExecutor(2) as pool:
        assert [answer for answer, _ in pool.map(run, range(2))] == ["42", "42"]
    assert run(2) == ["42", "1"] and len(list(tmp_path.glob("*/*"))) == 1


def test_a_second_process_loads_a_kernel_that_needs_numbas_own_symbols(tmp_path):
    allocating = "import numba, numpy; two = numba.njit(lambda n: numpy.full(n, 2)[-1])"
    code = allocating + DOUBLE.replace("2 * number", "two(number) * number")
    assert [run_python("-c", code, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2)] == ["42 0\n", "42 1\n"]


DAMAGE = {
    "empty": lambda data: b"",
    "cut off": lambda data: data[:-9],
    "garbage": lambda data: b"garbage" * 100,
    "a flipped bit": lambda data: data[:999] + bytes([data[999] ^ 1]) + data[1000:],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_replaced(folder, damage):
    start()
    (file,) = folder.iterdir()
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert [start(), start()] == [False, True]


def test_another_kernel_under_the_name_is_not_run(folder):
    start(2), start(3)
    shutil.copy(*folder.iterdir())
    assert sorted([start(2), start(3)]) == [False, True]


@pytest.mark.parametrize(
    "make",
    [os.mkdir, getattr(os, "mkfifo", os.mkdir), pytest.param(lambda path: path.symlink_to(path), marks=needs_links)],
)
def test_something_else_in_a_files_place_stops_nothing(folder, make):
    start()
    (file,) = folder.iterdir()
    file.unlink()
    make(file)
    assert not start() and list(folder.iterdir()) == [file]


def fail_with(number):
    def fail(*arguments, **keywords):
        raise OSError(number, os.strerror(number))

    return fail


def test_a_file_that_cannot_be_read_stops_nothing(folder, monkeypatch):
    start()
    monkeypatch.setattr(Path, "read_bytes", fail_with(errno.EACCES))  # permissions would not stop a superuser
    assert not start()


def test_a_full_disk_stops_nothing_and_leaves_nothing(folder, monkeypatch):
    monkeypatch.setattr(Path, "replace", fail_with(errno.ENOSPC))
    assert not start() and not list(folder.iterdir()) and "No space" in str(cache.used[-1])


def test_a_read_only_cache_is_still_read(folder, monkeypatch):
    start()
    monkeypatch.setattr(os, "utime", fail_with(errno.EROFS))
    monkeypatch.setattr(Path, "mkdir", fail_with(errno.EROFS))
    assert [start(2), start(3)] == [True, False]


def test_the_next_folder_serves_where_a_file_is_in_the_place_of_the_first(tmp_path, monkeypatch):
    (tmp_path / "first").touch()
    monkeypatch.setattr(cache, "folders", lambda: [tmp_path / "first", tmp_path / "second"])
    assert [start(), start()] == [False, True]


def test_the_cache_is_in_the_package_or_the_home_unless_numba_is_told_otherwise(monkeypatch, tmp_path):
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    package, home = cache.folders()
    assert package.parent == Path(sys.modules[cache.__name__].__file__).parent and home.name == "florentine"
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    assert cache.folders() == [tmp_path / "florentine"]


def test_the_files_that_were_used_longest_ago_go(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_FILES", 2)
    start(2), start(3)
    (folder / "other.pyc").touch()
    for file in folder.iterdir():
        os.utime(file, (0, 0))
    assert [start(2), start(4), start(2), start(3)] == [True, False, True, False]
    assert len(list(folder.iterdir())) == 3 and (folder / "other.pyc").exists()
