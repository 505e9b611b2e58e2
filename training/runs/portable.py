"""Sending a user's code to workers that cannot import it, such as what a notebook or a script defines."""

import io
import pkgutil
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from florentine.envs import FlorentineError


def pack(message: Any) -> bytes:
    file = io.BytesIO()
    try:
        _Pickler(file).dump(message)
    except Exception as error:  # whatever the user's objects raise
        raise FlorentineError(
            f"the game, network, algorithm or rivals cannot be sent to a worker ({error}) unless a module defines them"
        ) from error
    return file.getvalue()


def unimportable(names: Iterable[str]) -> dict[str, Any]:
    """What each `module:attribute` starts from, where the module exists only in this process."""
    heads = (f"{module}:{path.partition('.')[0]}" for module, _, path in (name.partition(":") for name in names))
    local = [head for head in heads if _is_local(head.partition(":")[0])]
    return {head: pkgutil.resolve_name(head) for head in local if hasattr(*_split(head))}


def install(objects: Mapping[str, Any]) -> None:
    """In a worker, make the names from `unimportable` mean the same."""
    for name, value in objects.items():
        setattr(*_split(name), value)


def _split(name: str) -> tuple[ModuleType, str]:
    module, _, attribute = name.partition(":")
    for length in range(1, module.count(".") + 2):
        package = ".".join(module.split(".")[:length])
        sys.modules.setdefault(package, ModuleType(package))
    return sys.modules[module], attribute


def _is_local(module: str) -> bool:
    return module == "__main__" or (module in sys.modules and not _can_find(module.partition(".")[0], *sys.path))


@cache
def _can_find(package: str, *path: str) -> bool:
    return any(finder.find_spec(package, None) for finder in sys.meta_path)


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, type | FunctionType) and thing.__module__ != "__main__" and _is_local(thing.__module__):
            cloudpickle.register_pickle_by_value(sys.modules[thing.__module__])
        return super().reducer_override(thing)
