"""A game between people and bots, which can be taken back, saved and resumed."""

import itertools
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from florentine.baselines.arena.seating import BotError, Seating
from florentine.baselines.bots.registry import PACKAGED, seat_bot
from florentine.envs import FlorentineError, Game, State, read_placed_records, replay
from florentine.envs.core.checks import check_integer, check_seed, quote, tidy
from florentine.envs.core.files import PathLike, write_whole
from florentine.envs.core.parsed import Parsed
from florentine.envs.engine.rng import MAX_SEED

DEFAULT_RIVAL = "heuristic"


class LiveGame:
    """A state, and who sits at each of its seats."""

    def __init__(self, state: State, people: Sequence[int], rivals: Sequence[str], seed: int) -> None:
        """`rivals` names one bot for all the other seats, or one for each."""
        game = state.game
        self.state, self.seed = state, seed
        self.people = sorted({check_integer("seat", seat, 0, game.players - 1) for seat in people})
        others = [seat for seat in range(game.players) if seat not in self.people]
        if len(rivals) not in (1, len(others)):
            raise FlorentineError(
                f"name one bot for all the free seats or one for each of the {len(others)}, not {len(rivals)}"
            )
        self.bots = {
            seat: seat_bot(name, game, self._seed_for(seat)) for seat, name in zip(others, itertools.cycle(rivals))
        }

    @classmethod
    def deal(
        cls, game: Game, people: Sequence[int] | None, rivals: Sequence[str] | None, seed: int | None = None
    ) -> "LiveGame":
        seed = check_seed(seed)
        return cls(game.new_state(seed=seed), people or [0], rivals or [DEFAULT_RIVAL], seed)

    @classmethod
    def resume(
        cls, path: PathLike, people: Sequence[int] | None, rivals: Sequence[str] | None, seed: int | None = None
    ) -> "LiveGame":
        """Go on from a saved game, or from any record. Arguments that are None come from the file."""
        (place, record), *more = itertools.islice(read_placed_records(path), 2)
        if more:
            raise FlorentineError(f"{path}: holds several games, and only a file of one can be resumed")
        try:
            state = replay(record)
            if seating := saved_seating(record):
                saved = seating.mapping(["people", "bots", "seed"], strict=False)
                players = state.game.players
                people = people or saved["people"].integers(0, players - 1, 1, players)
                rivals = rivals or [_harmless(name) for name in saved["bots"].items(0, players)]
                rivals = rivals[:1] if len(set(rivals)) == 1 else rivals
                seed = saved["seed"].integer(0, MAX_SEED) if seed is None else seed
            return cls(state, people or [state.player or 0], rivals or [DEFAULT_RIVAL], check_seed(seed))
        except FlorentineError as error:
            raise FlorentineError(f"{place}: {error}") from error

    def choice_of(self, seating: Seating) -> int:
        """What a bot would play now. A packaged bot's choice is the same after an undo, a hint or a resume."""
        try:
            return seating.choose(self.state, self._seed_for(self.state.game.players + len(self.state.moves)))
        except BotError as error:  # its own message would show the deal
            raise FlorentineError(f"the bot {error.bot} failed: {error.cause}") from error

    def play_bots(self) -> None:
        """Go on until a person is to move, or the game is over."""
        while self.state.player in self.bots:
            self.state.apply(self.choice_of(Seating(self.bots)))

    def undo(self, seat: int) -> str:
        """Take back a seat's last decision and all that followed it, and return its name."""
        moves = self.state.moves
        own = [index for index, (mover, _) in enumerate(moves) if mover == seat]
        if not own:
            raise FlorentineError(f"seat {seat} has no move to take back")
        state = self.state.game.new_state(deal=self.state.to_record()["deal"])
        for _, action in moves[: own[-1]]:
            state.apply(action)
        self.state = state
        return moves[own[-1]][1]

    def save(self, path: PathLike) -> None:
        """Write the game's record, with the seating under the key `table`."""
        seating = {"people": self.people, "bots": [bot.name for bot in self.bots.values()], "seed": self.seed}
        with write_whole(path) as file:
            file.write(json.dumps({**self.state.to_record(), "table": seating}).encode() + b"\n")

    def _seed_for(self, purpose: int) -> int:
        return int(np.random.default_rng([self.seed, purpose]).integers(MAX_SEED))


def saved_seating(record: Mapping[str, Any]) -> Parsed | None:
    """What `LiveGame.save` adds to a record."""
    return Parsed(record, "record").fields().get("table")


def unused_path(stem: str) -> Path:
    """`stem.json`, or the first of `stem-2.json` and so on that would replace no file."""
    names = itertools.chain([f"{stem}.json"], (f"{stem}-{number}.json" for number in itertools.count(2)))
    return next(path for path in map(Path, names) if not path.exists())


def _harmless(entry: Parsed) -> str:
    """A saved game may be a stranger's, so it may name no module for us to import."""
    name = entry.text()
    bot, colon, budget = tidy(name).partition(":")
    is_packaged = re.sub(r"-v\d+$", "", bot) in PACKAGED and re.fullmatch(r"[0-9]{1,18}", budget)
    if colon and not is_packaged and not re.search(r"[/\\]", name):  # a path can have a colon too
        entry.fail(f"is {quote(name)}, which would run code; if you trust it, name it again with --against")
    return name
