"""The command and the environment that another process starts with."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager


def module_command(module: str, *arguments: object) -> list[str]:
    """With -P, no file in the working folder can stand in for a module."""
    return [sys.executable, "-Pm", module, *map(str, arguments)]


def same_imports() -> dict[str, str]:
    """The environment variables with which it finds all that this process can import."""
    return {**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}


@contextmanager
def environment(variables: Mapping[str, str]) -> Iterator[None]:
    """Set some variables for a while."""
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(before)
