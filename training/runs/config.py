"""The TOML file of `--config`, whose entries are the names of `Settings`."""

import tomllib
from collections.abc import Mapping
from typing import Any

from florentine.envs import FlorentineError
from florentine.envs.util.files import PathLike, read_text, user_path
from florentine.envs.util.parsed import Parsed
from florentine.training.settings import NAMES, Settings

MOST_CHARACTERS = 2**16
LENGTHS = {"minutes", "steps"}


def with_config(path: PathLike | None, flags: Mapping[str, Any]) -> dict[str, Any]:
    """The file's settings under `flags`, which must name the game."""
    if path is None:
        return dict(flags)
    text = read_text(user_path(path), MOST_CHARACTERS)
    try:
        whole = Parsed(tomllib.loads(text), str(path))
    except (ValueError, RecursionError) as error:
        raise FlorentineError(f"{path}: is not a TOML file of settings: {error}") from None
    spelled = {name.replace("-", "_"): entry.value for name, entry in whole.fields().items()}  # as a flag is, too
    if len(spelled) < len(whole.value):
        whole.fail("has a setting twice, with a dash and with an underscore")
    Parsed(spelled, str(path)).mapping([], NAMES)
    overridden = flags.keys() | (LENGTHS if flags.keys() & LENGTHS else set())
    values = {name: value for name, value in spelled.items() if name not in overridden}
    if isinstance(spelled.get("hyperparameters"), dict) and "hyperparameters" in flags:
        flags = {**flags, "hyperparameters": spelled["hyperparameters"] | flags["hyperparameters"]}
    try:
        Settings.for_game(**flags, **values)
    except FlorentineError as error:
        Settings.for_game(**flags)  # a fault of the flags' is not the file's
        raise FlorentineError(f"{path}: {error}") from None
    return {**values, **flags}
