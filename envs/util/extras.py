"""The one message for a library that comes with an extra."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType


class MissingExtraError(ModuleNotFoundError):
    """Its message says what to install."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Round the imports that an extra makes possible."""
    try:
        yield
    except MissingExtraError:
        raise
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"this needs {error.name}, which comes with the '{extra}' extra: install florentine[{extra}], "
            f'for example with pip install ".[{extra}]" in a checkout',
            name=error.name,
        ) from error


def import_extra(module: str, extra: str) -> ModuleType:
    with needs_extra(extra):
        return importlib.import_module(module)
