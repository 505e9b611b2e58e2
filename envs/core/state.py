"""One game in progress."""

import copy
from typing import TYPE_CHECKING, Any

import numpy as np

from florentine.envs.core.checks import check_integer, check_seed
from florentine.envs.core.errors import FlorentineError, IllegalActionError
from florentine.envs.engine.jit import NOBODY, Array, Record
from florentine.envs.engine.kernels import START, TALLY

if TYPE_CHECKING:
    from florentine.envs.core.game import Game

RECORD_FORMAT = 1
FLOAT32 = np.dtype(np.float32)


class State:
    """A position, and the moves that led to it. Make one with `game.new_state`."""

    __slots__ = ("_dealt", "_legal", "_moves", "_player", "_scores", "data", "game")

    def __init__(self, game: "Game", data: Array, legal: Array) -> None:
        self.game = game
        self.data = data  # the engine's record as a one-element array, secrets included
        self._legal = legal
        self._player = int(data["player"][0])
        self._scores: Array | None = None  # a view of the record, made when first needed
        self._dealt: Array | None = None
        self._moves: list[tuple[int, int]] = []

    @classmethod
    def from_deal(cls, game: "Game", dealt: Array) -> "State":
        state = cls(game, dealt.copy(), np.zeros(game.num_actions, np.bool_))
        state._dealt = dealt
        state._player = int(game._advance(state.data, game.components, state._legal, START))
        return state

    @property
    def player(self) -> int | None:
        """The seat to move; None once the game is over."""
        return None if self._player == NOBODY else self._player

    @property
    def is_over(self) -> bool:
        return self._player == NOBODY

    @property
    def scores(self) -> list[int]:
        if self._scores is None:
            self._scores = self.data["scores"][0, : self.game.players]
        return self._scores.tolist()

    @property
    def win_shares(self) -> list[float]:
        """Each seat's fraction of the win; all 0 until the game is over."""
        players = self.game.players
        return self.tally().shares[:players].tolist() if self.is_over else [0.0] * players

    @property
    def winners(self) -> list[int]:
        """The seats that won, after tie-breaks; none until the game is over."""
        return [seat for seat, share in enumerate(self.win_shares) if share]

    @property
    def moves(self) -> list[tuple[int, str]]:
        """The seat and the action of each decision so far."""
        return [(seat, self.game.rules.actions[action]) for seat, action in self._moves]

    def tally(self) -> Record:
        """The `standings` and `shares` of a finished game, which the rewards are worked out from."""
        tallies = np.zeros(1, TALLY)
        self.game.engine.result(self.data, self.game.components, tallies)
        return tallies[0]

    def legal_actions(self) -> list[int]:
        return self._legal.nonzero()[0].tolist()

    def action_mask(self) -> Array:
        return self._legal.copy()

    def is_legal(self, action: int | str) -> bool:
        if type(action) is not int or not 0 <= action < self.game.num_actions:
            action = self.game.action_id(action)
        return bool(self._legal[action])

    def apply(self, action: int | str) -> None:
        """Play an action, by id or name, and any forced moves after it."""
        game = self.game
        if type(action) is not int or not 0 <= action < game.num_actions:
            action = game.action_id(action)
        if not self._legal[action]:
            raise IllegalActionError(self.why_illegal(action))
        self._moves.append((self._player, action))
        self._player = int(game._advance(self.data, game.components, self._legal, action))

    def why_illegal(self, action: int) -> str:
        name = self.game.action_name(action)
        if self.is_over:
            return f"{name!r} is illegal: the game is over"
        legal = self.game.list_actions(self.legal_actions())
        return f"{name!r} (action {action}) is illegal for seat {self._player}; the legal actions are {legal}"

    def observe(self, seat: int | None = None) -> Array:
        """What a seat knows, by default the one to move, as a new array."""
        game = self.game
        if seat is None and self._player != NOBODY:
            seat = self._player
        elif type(seat) is not int or not 0 <= seat < game.players:
            seat = check_integer("seat", seat, 0, game.players - 1)
        out = np.empty(game.observation_size, FLOAT32)
        game._observe(self.data, game.components, seat, out)
        return out

    def view(self, seat: int | None) -> str:
        """The table as text: what a seat sees, or with None everything that the players hold."""
        if seat is not None:
            seat = check_integer("seat", seat, 0, self.game.players - 1)
        return self.game.rules.view(self.data[0], self.game.components[0], seat)

    def clone(self) -> "State":
        twin = State(self.game, self.data.copy(), self._legal.copy())
        twin._dealt, twin._moves = self._dealt, self._moves.copy()
        return twin

    def resample(self, seed: int | None = None) -> "State":
        """A state that the player to move cannot tell from this one, with the secrets dealt afresh."""
        seed = check_seed(seed)
        twin = State(self.game, self.data.copy(), self._legal.copy())
        if not self.is_over:
            self.game.engine.resample_one(twin.data, self.game.components, seed)
        return twin

    def to_record(self) -> dict[str, Any]:
        """The game so far as a JSON object, which `envs.replay` reads."""
        game = self.game
        if self._dealt is None:
            raise FlorentineError("a resampled state, or one taken from a batch, has no record")
        record: dict[str, Any] = {
            "format": RECORD_FORMAT,
            "game": game.name,
            "version": game.version,
            "players": game.players,
            "options": {option: True for option, value in game.options.items() if value},
            "deal": game.rules.write_deal(self._dealt[0], game.components[0]),
            "moves": [list(move) for move in self.moves],
        }
        if game.custom_components is not None:
            record["components"] = copy.deepcopy(game.custom_components)
        if self.is_over:
            record.update(scores=self.scores, winners=self.winners)
        return record

    def __eq__(self, other: object) -> bool:
        """States are equal when their positions and secrets are, however they were reached."""
        return isinstance(other, State) and self.game == other.game and self.data.tobytes() == other.data.tobytes()

    def __copy__(self) -> "State":
        return self.clone()

    def __deepcopy__(self, memo: dict[int, Any]) -> "State":
        return self.clone()

    def __getstate__(self) -> tuple[Any, ...]:
        dealt = None if self._dealt is None else self._dealt.tobytes()
        return self.game, self.data.tobytes(), self._legal.tobytes(), dealt, self._moves

    def __setstate__(self, saved: tuple[Any, ...]) -> None:
        self.game, data, legal, dealt, self._moves = saved
        dtype = self.game.rules.state
        self.data = np.frombuffer(data, dtype).copy()
        self._legal = np.frombuffer(legal, np.bool_).copy()
        self._dealt = None if dealt is None else np.frombuffer(dealt, dtype).copy()
        self._player, self._scores = int(self.data["player"][0]), None

    def __str__(self) -> str:
        return self.view(self.player)

    def __repr__(self) -> str:
        turn = "over" if self.is_over else f"seat {self._player} to move"
        return f"<State of {self.game.name}, {turn}, scores {self.scores}>"
