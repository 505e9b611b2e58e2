"""Game records as events, and as files of them."""

from __future__ import annotations

import csv
import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, TypeAlias

from tqdm import tqdm

from florentine.envs.core.game import Game
from florentine.envs.core.state import State
from florentine.envs.records.replaying import Records, replay_each
from florentine.envs.util.errors import FlorentineError
from florentine.envs.util.files import STANDARD_STREAM, PathLike, check_target, user_path, write_whole
from florentine.envs.words.events import Event
from florentine.envs.words.story import opening_events

Games: TypeAlias = Iterable[tuple[object, State]]  # each record's place, and its last state

FIRST_COLUMNS = ("game", "move", "round", "kind", "seat")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def events(records: Records) -> Iterator[Event]:
    """List all that happens in recorded games, secrets included. Only one game is in memory at a time.

    Every event has these fields, and the games' pages list the others of each kind:

    - `game` is the record's place, from 0.
    - `move` is the place in the record's `moves` of the decision that set the event off, through any forced moves. The
      set-up has 0 too.
    - `round` is the round or day, from 1.
    - `kind` is what happened, and `seat` whom it happened to, or None for the whole table.

    A `start`, an `award` and a `payment` have `points` and their `source`, and a seat's points add up to its score. A
    `result` has a seat's `score` and `win_share`. An `award`, a `payment` or a `change` is a consequence of the last
    event before it of another kind. A list, such as a lot's cards, is one text with commas.

    Args:
        records: A file of records, one record, or many. A game need not be finished, and then has no `result`.

    Yields:
        A flat dict of JSON values for each event, in order.

    Raises:
        FlorentineError: A record cannot be read or replayed. The message gives its place.
    """
    for index, (_, state) in enumerate(replay_each(records)):
        yield from _events_of(index, state)


def write_events(path: PathLike, records: PathLike, progress: bool = False) -> None:
    """Write the events of a file of records as CSV or JSON Lines, by the suffix. `-` prints JSON Lines."""
    if os.fspath(path) == STANDARD_STREAM:
        return _write_json_lines(sys.stdout, replay_each(records))
    path = user_path(path)
    write = _writer_for(path)
    check_target(path, [records])
    hidden = None if progress else True
    with write_whole(path) as file, tqdm(replay_each(records), unit=" games", disable=hidden, leave=False) as games:
        text = io.TextIOWrapper(file, "utf-8", newline="")
        try:
            write(text, games)
        finally:
            text.detach()  # which flushes it, and leaves the file open


def _events_of(index: int, state: State) -> Iterator[Event]:
    game, whole = state.game, state.whole()
    decision = 0
    for each in opening_events(game.voice(), whole.first_position(game), None):
        yield {"game": index, "move": decision, **each}
    for move in whole.moves(game):
        decision = decision if move.index is None else move.index
        for each in move.events(None):
            yield {"game": index, "move": decision, **each}


def _writer_for(path: Path) -> Callable[[IO[str], Games], None]:
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".jsonl"):
        raise FlorentineError(f"{path}: a file of events must end in .csv or .jsonl")
    return _write_csv if suffix == ".csv" else _write_json_lines


def _write_json_lines(file: IO[str], games: Games) -> None:
    for index, (_, state) in enumerate(games):
        file.writelines(json.dumps(each, separators=(",", ":")) + "\n" for each in _events_of(index, state))


def _write_csv(file: IO[str], games: Games) -> None:
    for index, (place, state) in enumerate(games):
        if index == 0:
            first, table = state.game, csv.DictWriter(file, _columns(state.game))
            table.writeheader()
        elif _columns(state.game) != table.fieldnames:
            raise FlorentineError(
                f"{place}: the record is of {state.game.name}, but the table has the columns of {first.name}; "
                "a .jsonl file can hold both"
            )
        table.writerows({name: _cell(value) for name, value in each.items()} for each in _events_of(index, state))


def _columns(game: Game) -> list[str]:
    fields = (field for kind in game.rules.words.all_kinds.values() for field in kind.fields)
    return list(dict.fromkeys([*FIRST_COLUMNS, *fields]))


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value
