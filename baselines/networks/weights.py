"""The weights file: plain arrays in an `.npz`, which load without pickle or torch."""

import io
import json
import math
import zipfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from florentine.envs import FlorentineError, Game
from florentine.envs.engine.jit import Array
from florentine.envs.util.parsed import Parsed

FORMAT = 2
FILE_NAME = "weights.npz"
NETWORKS = ("mlp", "sets")
NORMS = ("none", "layer")
MOST_ARRAYS = 256
MOST_BYTES = 2**30


@dataclass(frozen=True)
class Design:
    """What the arrays alone do not say. Format 1 has none, and stands for these defaults."""

    network: str = "mlp"
    encoder: str = "features"
    history: int = 0
    leave_out: tuple[str, ...] = ()
    # The value is the win share to come, plus these for each point of lead and of score to come.
    lead_weight: float | None = None
    score_weight: float | None = None
    norm: str = "none"


def pack_weights(game: Game, arrays: Mapping[str, Array], design: Design) -> bytes:
    about = {"format": FORMAT, "game": game.name, "version": game.version, **asdict(design)}
    file = io.BytesIO()
    np.savez_compressed(file, about=np.array(json.dumps(about)), **arrays)  # type: ignore[arg-type]
    return file.getvalue()


def read_weights(path: Path, game: Game) -> tuple[dict[str, Array], Design]:
    """The arrays of a weights file, or of a run folder's, once they are known to be for this game."""
    path, arrays, about = _open(path)
    parts = about.mapping(["game", "version"], strict=False)
    made_for = f"{parts['game'].text()}-v{parts['version'].integer(0, 999)}"
    wanted = game.rules.full_name
    if made_for != wanted:
        raise FlorentineError(f"{path}: holds weights for {made_for!r}, not {wanted!r}; each game needs its own")
    for name, array in arrays.items():
        if array.dtype.kind != "f" or not (np.abs(array) <= np.finfo(np.float32).max).all():
            raise FlorentineError(
                f"{path}: the array {name!r} must hold finite floating-point numbers that fit float32"
            )
    design = read_design(about) if about.fields()["format"].value > 1 else Design()
    return {name: array.astype(np.float32) for name, array in arrays.items()}, design


def read_about(path: Path) -> Parsed:
    """What a weights file says of itself, whatever its game."""
    return _open(path)[2]


def _open(path: Path) -> tuple[Path, dict[str, Array], Parsed]:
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
    return path, arrays, about


def read_design(about: Parsed) -> Design:
    parts = about.mapping([name for name in vars(Design()) if name != "norm"], strict=False)
    norm = about.fields().get("norm")
    for weight in (parts["lead_weight"], parts["score_weight"]):
        if weight.value is not None and not (isinstance(weight.value, int | float) and 0 <= weight.value <= 100):
            weight.fail("must be a number from 0 to 100, or null")
    return Design(
        network=NETWORKS[parts["network"].choice("network", NETWORKS)],
        encoder=parts["encoder"].text(),
        history=parts["history"].integer(0, 2**31),
        leave_out=tuple(name.text() for name in parts["leave_out"].items(0, MOST_ARRAYS)),
        lead_weight=parts["lead_weight"].value,
        score_weight=parts["score_weight"].value,
        norm="none" if norm is None else NORMS[norm.choice("norm", NORMS)],
    )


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
