"""The packaged bots' rows in a suite, which lie in a JSON file beside it."""

import dataclasses
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from florentine.baselines.arena.measures.parsing import build
from florentine.baselines.arena.measures.scores import FIELD, Row
from florentine.baselines.arena.measures.suite import Part, Suite
from florentine.envs.util.files import write_whole
from florentine.envs.util.parsed import Parsed, read_json

FORMAT = 1


def read_rows(suite: Suite, part: Part) -> dict[str, list[Row]]:
    """By bot. It is empty if none are stored, or if the suite has changed since."""
    if (stored := _games(suite).get(part.game.rules.full_name)) is None:
        return {}
    entries = stored.mapping(["checksum", "bots"], strict=False)
    if entries["checksum"].value != part.checksum:
        return {}
    wanted = [(players, against) for players in part.field_games for against in (FIELD, *part.field)]
    rows = {}
    for name, entry in entries["bots"].fields().items():
        found = [build(Row, each) for each in entry.items(len(wanted))]
        if [row.players for row in found] != [players for players, _ in wanted]:
            entry.fail("must hold the rows of each table size in order")
        # A member's file may have been renamed since.
        rows[name] = [dataclasses.replace(row, against=own) for row, (_, own) in zip(found, wanted, strict=True)]
    return rows


def write_rows(suite: Suite, part: Part, rows: Mapping[str, Sequence[Row]]) -> Path:
    """Replace those of one game."""
    games = {name: entry.value for name, entry in _games(suite).items()}
    bots = {name: [dataclasses.asdict(row) for row in own] for name, own in rows.items()}
    games[part.game.rules.full_name] = {"checksum": part.checksum, "bots": bots}
    with write_whole(_path(suite)) as file:
        file.write(json.dumps({"format": FORMAT, "games": games}).encode() + b"\n")
    return _path(suite)


def _path(suite: Suite) -> Path:
    return suite.path.with_suffix(".rows.json")


def _games(suite: Suite) -> dict[str, Parsed]:
    if not _path(suite).exists():
        return {}
    entries = read_json(_path(suite)).mapping(["format", "games"], strict=False)
    entries["format"].check_format(FORMAT)
    return entries["games"].fields()
