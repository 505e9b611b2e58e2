"""The machine that is measured: its cores, its memory and its software."""

import importlib.metadata
import os
import platform
import sys
from contextlib import suppress
from pathlib import Path

PACKAGES = ("florentine", "numba", "numpy", "pettingzoo", "pgx", "jax", "open_spiel", "torch", "sb3_contrib")


def pin(cores: int) -> bool:
    """Keep this thread, and the threads and processes that it starts, on that many cores. Not every system can."""
    if sys.platform != "linux":
        return False
    try:
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-cores:])
    except OSError:
        return False
    return True


def peak_memory() -> int | None:
    """The most bytes that this process has held, if the system says."""
    if sys.platform == "win32":
        return None
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def processor() -> str:
    described = Path("/proc/cpuinfo")
    lines = described.read_text("utf-8", "replace").splitlines() if described.exists() else []
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    name = models[0] if models else platform.processor() or "an unknown processor"
    return f"{name}, {os.cpu_count()} cores, {platform.system()} {platform.machine()}"


def versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for package in PACKAGES:
        with suppress(importlib.metadata.PackageNotFoundError):
            found[package] = importlib.metadata.version(package)
    return found
