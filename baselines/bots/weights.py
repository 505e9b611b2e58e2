"""The weights file: plain arrays in an `.npz`, which load without pickle or torch."""

import json
import math
import zipfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from florentine.envs import FlorentineError, Game
from florentine.envs.core.files import PathLike, write_whole
from florentine.envs.core.parsed import Parsed
from florentine.envs.engine.jit import Array

FORMAT = 1
FILE_NAME = "weights.npz"
MOST_ARRAYS = 256
MOST_BYTES = 2**30


def save_weights(path: PathLike, game: Game, arrays: Mapping[str, Array]) -> None:
    about = {"format": FORMAT, "game": game.name, "version": game.version}
    with write_whole(path) as file:
        np.savez_compressed(file, about=np.array(json.dumps(about)), **arrays)  # type: ignore[arg-type]


def load_weights(path: Path, game: Game) -> dict[str, Array]:
    """The arrays of a weights file, or of a run folder's, once they are known to be for this game."""
    if path.is_dir():
        if not (path / FILE_NAME).exists():
            raise FlorentineError(f"{path}: holds no {FILE_NAME}, so it is not a training run with a checkpoint")
        path = path / FILE_NAME
    try:
        arrays = _read_arrays(path)
        about = Parsed(json.loads(str(arrays.pop("about"))), f"{path}: about")
    except FlorentineError:
        raise
    except Exception as error:  # a damaged archive raises errors of many kinds
        raise FlorentineError(f"{path}: is damaged or is no weights file: {type(error).__name__}: {error}") from None
    about.mapping(["format"], strict=False)["format"].check_format(FORMAT)
    parts = about.mapping(["game", "version"], strict=False)
    made_for = f"{parts['game'].text()}-v{parts['version'].integer(0, 999)}"
    wanted = f"{game.name}-v{game.version}"
    if made_for != wanted:
        raise FlorentineError(f"{path}: holds weights for {made_for!r}, not {wanted!r}; each game needs its own")
    for name, array in arrays.items():
        if array.dtype.kind != "f" or not (np.abs(array) <= np.finfo(np.float32).max).all():
            raise FlorentineError(
                f"{path}: the array {name!r} must hold finite floating-point numbers that fit float32"
            )
    return {name: array.astype(np.float32) for name, array in arrays.items()}


def _read_arrays(path: Path) -> dict[str, Array]:
    """Each array's size is checked from its header, before any memory is taken for it."""
    arrays, total = {}, 0
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        if "about.npy" not in names or len(names) > MOST_ARRAYS:
            raise FlorentineError(
                f"{path}: is no weights file, which holds 'about' and at most {MOST_ARRAYS} arrays; "
                f"a training run's is {FILE_NAME}"
            )
        for name in names:
            with archive.open(name) as member:
                first = np.lib.format.read_magic(member) == (1, 0)
                read_header = np.lib.format.read_array_header_1_0 if first else np.lib.format.read_array_header_2_0
                shape, _, dtype = read_header(member)
                total += abs(math.prod(shape)) * dtype.itemsize
                if total > MOST_BYTES:
                    raise FlorentineError(f"{path}: {name!r} of shape {shape} passes the limit of 1 GiB in all")
                member.seek(0)
                arrays[name.removesuffix(".npy")] = np.lib.format.read_array(member, allow_pickle=False)
    return arrays
