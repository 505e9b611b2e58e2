"""Sending a run's job to its workers."""

from typing import Any

from florentine.envs import FlorentineError
from florentine.envs.util import portable
from florentine.envs.util.portable import install, unimportable

__all__ = ["install", "pack", "unimportable"]


def pack(message: Any) -> bytes:
    try:
        return portable.pack(message)
    except Exception as error:  # whatever the user's objects raise
        raise FlorentineError(
            f"the game, network, algorithm or rivals cannot be sent to a worker ({error}) unless a module defines them"
        ) from error
