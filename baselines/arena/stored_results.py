"""Reading back what `evaluate`, `compare` and `tournament` print with `--json`."""

import dataclasses
import typing
from typing import Any

from florentine.baselines.arena.comparison import Comparison
from florentine.baselines.arena.evaluation import MOST_GAMES, Evaluation
from florentine.baselines.arena.matches import RESULT_FORMAT
from florentine.baselines.arena.tournaments import Tournament
from florentine.envs.core.files import PathLike
from florentine.envs.core.parsed import Parsed, read_json

KINDS = {"ratings": Tournament, "difference": Comparison, "win_share_by_seat": Evaluation}  # by a key of its own


def read_result(path: PathLike) -> Evaluation | Comparison | Tournament:
    """A file without a format number is one of release 0.1, which lacks only fields that have defaults."""
    whole = read_json(path)
    entries = whole.fields()
    if "format" in entries:
        entries["format"].check_format(RESULT_FORMAT)
    for key, kind in KINDS.items():
        if key in entries:
            return _build(kind, whole)
    whole.fail("is not the --json output of evaluate, compare or tournament")


def _build(kind: Any, entry: Parsed) -> Any:
    """A value of an annotated type."""
    inner = typing.get_args(kind)
    if dataclasses.is_dataclass(kind):
        types = typing.get_type_hints(kind)
        needed = [each.name for each in dataclasses.fields(kind) if each.default is dataclasses.MISSING]
        entries = entry.mapping(needed, types.keys() - needed, strict=False)
        if "players" in entries:
            entries["players"].integer(1, 1000)
        return kind(**{name: _build(types[name], each) for name, each in entries.items()})  # type: ignore[operator]
    if typing.get_origin(kind) is tuple:
        items = entry.items(0, MOST_GAMES) if inner[-1] is ... else entry.items(len(inner))
        return tuple(_build(inner[0], item) for item in items)
    if kind is str:
        return entry.text()
    if kind is int:
        return entry.integer(0, 2**63 - 1)
    if entry.value is None and type(None) in inner:
        return None
    if type(entry.value) not in (int, float) or not -1e300 < entry.value < 1e300:
        entry.fail("must be a finite number")
    return float(entry.value)
