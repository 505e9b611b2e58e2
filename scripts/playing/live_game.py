"""A game between people and bots, which can be taken back, saved and resumed."""

import hashlib
import itertools
import json
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from florentine.baselines.arena.play.seating import BotError, Seating
from florentine.baselines.bots.base import Bot
from florentine.baselines.bots.packaged import default_bot
from florentine.baselines.bots.registry import seat_bot
from florentine.envs import FlorentineError, Game, State, read_placed_records, replay
from florentine.envs.engine.rng import MAX_SEED
from florentine.envs.util.checks import check_integer, check_seed, quote
from florentine.envs.util.files import STANDARD_STREAM, PathLike, write_whole
from florentine.envs.util.parsed import Parsed
from florentine.envs.words.story import Move
from florentine.scripts.playing.bot_names import identity, loadable_name, names_code

MOST_SEATS = 64  # in a saved game, whatever its rules allow


class SavedSeats(NamedTuple):
    """What a saved game holds under the key `table`.

    Attributes:
        people: The seats that people have.
        bots: The names that load the bots of the other seats, in order, or one name for all.
        seed: From which the bots' chance follows.
    """

    people: list[int]
    bots: list[str]
    seed: int

    def check(self, players: int) -> None:
        """Refuse a seating that a table cannot have.

        Args:
            players: The size of the table.

        Raises:
            FlorentineError: A person's seat does not exist, or the bots do not fill the others.
        """
        _seat_rivals(self.people, self.bots, players)


class LiveGame:
    """A state, and who sits at each of its seats.

    Args:
        state: Where play goes on from. It is played in, not copied.
        people: The seats that people have.
        rivals: The name of one bot for all the other seats, or of one for each.
        seed: From which the bots' chance follows.

    Attributes:
        bots: The bot at each seat that no person has.
        names: The name that loads each of them again.

    Raises:
        FlorentineError: The seating does not fit the table, or a bot cannot be loaded.
    """

    was_saved = False  # whether it goes on from a saved game, with the people in the seats that they had there

    def __init__(self, state: State, people: Sequence[int], rivals: Sequence[str], seed: int) -> None:
        game = state.game
        self.state, self.seed = state, seed
        given = _seat_rivals(people, rivals, game.players)
        self.people = [seat for seat in range(game.players) if seat not in given]
        self.bots = {seat: seat_bot(name, game, self._one_way_seed(seat)) for seat, name in given.items()}
        self.names = {seat: loadable_name(given[seat], bot) for seat, bot in self.bots.items()}
        self._rivals = Seating(self.bots)
        self._advisers: dict[Bot, Seating] = {}

    @classmethod
    def deal(
        cls, game: Game, people: Sequence[int] | None, rivals: Sequence[str] | None, seed: int | None = None
    ) -> "LiveGame":
        """Return a new game.

        Args:
            game: What to play.
            people: The seats that people have. None means seat 0, and with no seats the bots play alone.
            rivals: As for the class. None means the heuristic.
            seed: Of the deal and the bots. None makes one up.

        Raises:
            FlorentineError: As for the class.
        """
        seed = check_seed(seed)
        return cls(game.new_state(seed=seed), [0] if people is None else people, rivals or [default_bot(game)], seed)

    @classmethod
    def from_record(
        cls,
        record: Mapping[str, Any],
        people: Sequence[int] | None = None,
        rivals: Sequence[str] | None = None,
        seed: int | None = None,
        *,
        observed: Callable[[Game], Game] = lambda game: game,
    ) -> "LiveGame":
        """Return a game that goes on from a record.

        Args:
            record: A saved game, or any other record.
            people, rivals, seed: As for the class. Those that are None come from the record.
            observed: Gives the record's game another encoder.

        Raises:
            FlorentineError: The record is damaged, the seating is wrong, or a bot that only the record names would run
                code.
        """
        state, saved = replay(record), saved_seating(record)
        state = replayed(observed(state.game), state, len(state.moves))
        if saved and not rivals:
            rivals = saved.bots[:1] if len(set(map(identity, saved.bots))) == 1 else saved.bots
            for name in rivals:
                _check_harmless(name)
        if people is None:
            people = saved.people if saved else [state.player or 0]
        rivals = rivals or [default_bot(state.game)]
        live = cls(state, people, rivals, check_seed(saved.seed if saved and seed is None else seed))
        live.was_saved = saved is not None and set(saved.people) == set(live.people)
        return live

    @classmethod
    def resume(
        cls,
        path: PathLike,
        people: Sequence[int] | None,
        rivals: Sequence[str] | None,
        seed: int | None = None,
        **more: Any,
    ) -> "LiveGame":
        """Return a game that goes on from a file. If only bots played it, a person takes the seat to move.

        Args:
            path: A file of one game.
            people, rivals, seed, **more: As for `from_record`.

        Raises:
            FlorentineError: The file cannot be read or holds several games, or as for `from_record`.
        """
        (place, record), *others = itertools.islice(read_placed_records(path), 2)
        if others:
            raise FlorentineError(f"{path}: holds several games, and only a file of one can be resumed")
        try:
            live = cls.from_record(record, people or None, rivals, seed, **more)
        except FlorentineError as error:
            raise FlorentineError(f"{place}: {error}") from error
        if not live.people:
            live.people, live.was_saved = [live.state.player or 0], False
            del live.bots[live.people[0]], live.names[live.people[0]]
        return live

    @property
    def bot_to_move(self) -> bool:
        """Whether the game waits for a bot."""
        return self.state.player in self.bots

    def adviser(self, name: str) -> Bot:
        """Return the bot of this name, to ask for hints with `choice_of`.

        Raises:
            FlorentineError: It cannot be loaded.
        """
        return seat_bot(name, self.state.game, self._one_way_seed("hint"))

    def choice_of(self, bot: Bot) -> int:
        """Return the action that a bot would play now, in whichever seat is to move.

        Raises:
            FlorentineError: The bot failed.
        """
        if bot not in self._advisers:
            self._advisers[bot] = Seating(dict.fromkeys(range(self.state.game.players), bot))
        return self._choose(self._advisers[bot])

    def play(self, action: int | str) -> None:
        """Make a person's move.

        Args:
            action: Its id or its name.

        Raises:
            FlorentineError: A bot is to move, or the move is illegal.
        """
        if self.bot_to_move:
            raise FlorentineError(f"seat {self.state.player} is to move, and a bot plays it")
        self.state.apply(action)

    def play_bot(self) -> None:
        """Make one decision of the bot that is to move.

        Raises:
            FlorentineError: No bot is to move, or it failed.
        """
        if not self.bot_to_move:
            raise FlorentineError("no bot is to move")
        self.state.apply(self._choose(self._rivals))

    def play_bots(self) -> None:
        """Go on until a person is to move, or the game is over.

        Raises:
            FlorentineError: A bot failed.
        """
        while self.bot_to_move:
            self.play_bot()

    def undo(self, seat: int) -> str:
        """Take back a seat's last decision and all that followed it.

        Args:
            seat: Whose decision.

        Returns:
            The name of that decision.

        Raises:
            FlorentineError: The seat has made none.
        """
        moves = self.state.moves
        own = [index for index, (mover, _) in enumerate(moves) if mover == seat]
        if not own:
            raise FlorentineError(f"seat {seat} has no move to take back")
        self.state = replayed(self.state.game, self.state, own[-1])
        return moves[own[-1]][1]

    def people_since(self, seat: int, moves: Sequence[Move]) -> list[int]:
        """Return the seats of the other people whose moves an undo would take back.

        A forced move counts, since a seat may not learn which of its rivals' moves were forced.

        Args:
            seat: Who would undo.
            moves: All the game's moves so far.
        """
        own = [at for at, move in enumerate(moves) if move.seat == seat and move.index is not None]
        movers = {move.seat for move in moves[own[-1] :]} if own else set()
        return [person for person in self.people if person != seat and person in movers]

    def to_record(self) -> dict[str, Any]:
        """Return the state's record, with the `SavedSeats` under the key `table`."""
        seats = SavedSeats(self.people, list(self.names.values()), self.seed)
        return {**self.state.to_record(), "table": seats._asdict()}

    def save(self, path: PathLike) -> None:
        """Write the record.

        Args:
            path: The file, which is replaced once the new one is whole.

        Raises:
            FlorentineError: It cannot be written, or is the standard output.
        """
        if os.fspath(path) == STANDARD_STREAM:
            raise FlorentineError(f"a game is saved after every move, so it needs a file, not {STANDARD_STREAM}")
        with write_whole(path) as file:
            file.write(json.dumps(self.to_record()).encode() + b"\n")

    def _choose(self, seating: Seating) -> int:
        """A packaged bot's chance depends on the move's number, so an undo, a hint or a resume changes nothing."""
        rng = np.random.default_rng([self.seed, self.state.game.players + len(self.state.moves)])
        try:
            return seating.choose(self.state, int(rng.integers(MAX_SEED)))
        except BotError as error:  # its own message would show the deal
            raise FlorentineError(f"the bot {error.bot} failed: {error.cause}") from error

    def _one_way_seed(self, purpose: object) -> int:
        """A user's bot sees its seed, so the deal's must not follow from it."""
        return int.from_bytes(hashlib.sha256(f"{self.seed} {purpose}".encode()).digest()) & MAX_SEED


def saved_seating(record: Mapping[str, Any]) -> SavedSeats | None:
    """Return the seating that `LiveGame.to_record` adds to a record, or None if it has none. No bot is loaded.

    Raises:
        FlorentineError: The entry is damaged.
    """
    if (entry := Parsed(record, "record").fields().get("table")) is None:
        return None
    saved = entry.mapping(SavedSeats._fields, strict=False)
    return SavedSeats(
        saved["people"].integers(0, MOST_SEATS - 1, 0, MOST_SEATS),
        [name.text() for name in saved["bots"].items(0, MOST_SEATS)],
        saved["seed"].integer(0, MAX_SEED),
    )


def _seat_rivals(people: Sequence[int], rivals: Sequence[str], players: int) -> dict[int, str]:
    """The name of the bot for each seat that no person has."""
    taken = {check_integer("seat", seat, 0, players - 1) for seat in people}
    free = [seat for seat in range(players) if seat not in taken]
    if len(rivals) not in (1, len(free)):
        raise FlorentineError(
            f"name one bot for all the free seats or one for each of the {len(free)}, not {len(rivals)}"
        )
    return dict(zip(free, itertools.cycle(rivals)))


def replayed(game: Game, state: State, count: int) -> State:
    """Return an earlier position of a game, as a new state.

    Args:
        game: The state's game, or the same with another encoder.
        state: It must have a record.
        count: How many of its decisions to make.
    """
    earlier = game.new_state(deal=state.to_record()["deal"])
    for _, action in state.moves[:count]:
        earlier.apply(action)
    return earlier


def _check_harmless(name: str) -> None:
    """A saved game may be a stranger's, so it may name no module for us to import."""
    if names_code(name):
        raise FlorentineError(
            f"the saved bot {quote(name)} would run code; if you trust it, name it again with --against"
        )
