"""The one way to pickle a user's code for a process that cannot import it, such as what a notebook defines."""

import io
import os
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle


class Packer(cloudpickle.Pickler):
    """Pickles by value whatever a new process could not import. `copied` lists the functions that went that way."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.copied: list[FunctionType] = []

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType | ModuleType):
            home = value.__name__ if isinstance(value, ModuleType) else value.__module__
            if home != "__main__" and _is_local(home):
                cloudpickle.register_pickle_by_value(sys.modules[home])
        reduced = super().reducer_override(value)
        if isinstance(value, FunctionType) and reduced is not NotImplemented:
            self.copied.append(value)
        return reduced


def pack(value: Any) -> bytes:
    """A pickle that `pickle.loads` opens in another process. A value that cannot be pickled may raise any error."""
    file = io.BytesIO()
    Packer(file).dump(value)
    return file.getvalue()


def unimportable(names: Iterable[str]) -> dict[str, Any]:
    """What each `module:attribute` starts from, where only this process has the module."""
    found = {}
    for name in names:
        module, _, path = name.partition(":")
        attribute = path.partition(".")[0]
        if _is_local(module) and hasattr(sys.modules[module], attribute):
            found[f"{module}:{attribute}"] = getattr(sys.modules[module], attribute)
    return found


def install(objects: Mapping[str, Any]) -> None:
    """In another process, make the names from `unimportable` mean the same."""
    for name, value in objects.items():
        module, _, attribute = name.partition(":")
        parts = module.split(".")
        for length in range(1, len(parts) + 1):
            package = ".".join(parts[:length])
            sys.modules.setdefault(package, ModuleType(package))
        setattr(sys.modules[module], attribute, value)


def _is_local(name: str) -> bool:
    """Whether a module is loaded here, and its name would lead a new process to another file or to none."""
    module = sys.modules.get(name)
    if module is None:
        return False
    if name == "__main__":
        return True
    spec = getattr(module, "__spec__", None)
    package = (spec.name if spec else name).rpartition(".")[0]
    if package and (package not in sys.modules or _is_local(package)):
        return True
    if spec is None or not spec.has_location:  # it has no file, as the parts of a compiled library have none
        return not package and _origin(name, None, tuple(sys.path)) is None
    folders = tuple(getattr(sys.modules[package], "__path__", ())) if package else None
    return _origin(spec.name, folders, tuple(sys.path)) != os.path.realpath(spec.origin)


@cache
def _origin(name: str, folders: tuple[str, ...] | None, path: tuple[str, ...]) -> str | None:
    """The file that an import would load, "" if it needs none, or None if it would fail. `path` keys the cache."""
    for finder in sys.meta_path:
        if spec := finder.find_spec(name, folders):
            return os.path.realpath(spec.origin) if spec.origin and spec.has_location else ""
    return None
