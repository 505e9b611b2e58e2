"""Loading a game's cards and tables from `components.toml`, or from a user's corrected copy."""

import copy
import os
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from florentine.envs.core.rules import Rules
from florentine.envs.engine.jit import Array
from florentine.envs.util.checks import quote, tidy
from florentine.envs.util.errors import FlorentineError
from florentine.envs.util.files import PathLike, read_text
from florentine.envs.util.parsed import Parsed

FORMAT = 1
MOST_CHARACTERS = 1_000_000


def _parse(path: PathLike) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, MOST_CHARACTERS))
    except FlorentineError:
        raise
    except RecursionError:
        raise FlorentineError(f"{path}: is not a TOML components file: it nests too deeply") from None
    except ValueError as error:
        raise FlorentineError(f"{path}: is not a TOML components file: {error}") from None


def _check(rules: Rules, contents: Mapping[str, Any], label: str) -> Array:
    whole = Parsed(contents, label)
    header = whole.mapping(["format", "game"], strict=False)
    header["format"].check_format(FORMAT)
    # A variant under a new name may keep the folder, and so the file, of the game that it is made from.
    game = tidy(header["game"].text())
    if game != rules.name and game != _parse(packaged_file(rules))["game"]:
        header["game"].fail(f"is {quote(header['game'].value)}, but the game in play is {rules.name!r}")
    tables = {key: entry.value for key, entry in whole.fields().items() if key not in header}
    components = np.zeros(1, rules.components)
    rules.read_components(Parsed(tables, label), components[0])
    return components


def packaged_file(rules: Rules) -> Path:
    return rules.folder / "components.toml"


@cache
def _packaged(rules: Rules) -> Array:
    return _check(rules, _parse(packaged_file(rules)), "components")


def load_components(rules: Rules, source: PathLike | Mapping[str, Any] | None) -> tuple[Array, dict[str, Any] | None]:
    """The components as a one-element array, and the contents that a record must carry, if any."""
    if source is None:
        return _packaged(rules).copy(), None
    if isinstance(source, Mapping):
        return _check(rules, source, "components"), copy.deepcopy(dict(source))
    if not isinstance(source, str | os.PathLike):
        raise FlorentineError(f"components must be a TOML file's path or its contents, not {quote(source)}")
    contents = _parse(source)
    return _check(rules, contents, f"{source}: components"), contents
