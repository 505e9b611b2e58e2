"""One game in progress."""

import copy
import time
from typing import TYPE_CHECKING, Any

import numpy as np

from florentine.envs.core.checks import check_integer, check_seed, quote
from florentine.envs.core.errors import FlorentineError, IllegalActionError
from florentine.envs.core.past import Origin, Past, memory_at, read_decisions
from florentine.envs.engine.history import ONLOOKER, no_moves
from florentine.envs.engine.jit import NOBODY, Array, Record
from florentine.envs.engine.playing import START, TALLY

if TYPE_CHECKING:
    from florentine.envs.core.game import Game

RECORD_FORMAT = 1
FLOAT32, BOOL = np.dtype(np.float32), np.dtype(np.bool_)

_new, _ndarray = object.__new__, np.ndarray


class State:
    """A position, and the moves that led to it. Make one with `game.new_state`."""

    __slots__ = ("_decisions", "_free", "_legal", "_memory", "_origin", "_player", "_recent", "game")

    game: "Game"
    _memory: bytearray  # the engine's record and then the mask; a bytearray is the quickest thing to copy
    _legal: Array | None  # a view of the mask, made when first needed
    _recent: Array  # the last `game.history` moves
    _origin: Origin | None  # None if the past is unknown
    _decisions: bytes  # since the origin
    _free: bool  # the lock: a thread takes it by deleting it, which is atomic and far quicker than a Lock

    def __init__(self, game: "Game", data: Array, legal: Array) -> None:
        """A copy of a position, with no past."""
        if game.history:
            raise FlorentineError("a game with a history cannot start from a position alone")
        if data.shape != (1,) or data.dtype != game.rules.state or legal.shape != (game.num_actions,):
            raise FlorentineError(f"data and legal must be the record and the mask of a state of {game.name}")
        self._fill(game, data.tobytes() + legal.astype(BOOL).tobytes(), game.engine.no_history, None, b"")

    def _fill(self, game: "Game", memory: bytes, recent: Array, origin: Origin | None, decisions: bytes) -> "State":
        self.game, self._memory, self._recent = game, bytearray(memory), recent
        self._origin, self._decisions, self._legal, self._free = origin, decisions, None, True
        (self._player,) = game._read_player(self._memory)
        return self

    @classmethod
    def from_deal(cls, game: "Game", dealt: Array) -> "State":
        return cls._begin(game, dealt.astype(game.rules.state).tobytes()[: game._mask_start])

    @classmethod
    def _begin(cls, game: "Game", deal: int | bytes) -> "State":
        engine, recent = game.engine, no_moves(game.rules, game.history)
        engine.advance(engine.play_address, memory := memory_at(game, deal), game.components, recent, START)
        return _new(cls)._fill(game, bytes(memory), recent, Origin(deal), b"")

    @property
    def data(self) -> Array:
        """The engine's record as a one-element array, secrets included."""
        return np.frombuffer(self._memory, self.game.rules.state, 1)

    @data.setter
    def data(self, record: Array) -> None:
        self.data[:] = record

    @property
    def player(self) -> int | None:
        """The seat to move; None once the game is over."""
        return None if self._player == NOBODY else self._player

    @property
    def is_over(self) -> bool:
        return self._player == NOBODY

    @property
    def scores(self) -> list[int]:
        return list(self.game._read_scores(self._memory))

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
        """The seat and the action of each decision so far, secret ones included."""
        return [(seat, self.game.rules.actions[action]) for seat, action in read_decisions(self._past().decisions())]

    def history(self, seat: int | None = None, *, since_resample: bool = False) -> list[tuple[int, str]]:
        """The mover and the action of each move, forced or not, as a seat saw it: by default the one to move."""
        return self._past(since_resample).history(self._check_seat(seat))

    def story(self, seat: int | None = None, *, since_resample: bool = False) -> list[str]:
        """All that a seat has seen, in sentences."""
        return self._past(since_resample).story(self._check_seat(seat))

    def tally(self) -> Record:
        """The `standings` and `shares` of a finished game, which the rewards are worked out from."""
        tallies = np.zeros(1, TALLY)
        self.game.engine.result(self._memory, self.game.components, tallies)
        return tallies[0]

    def legal_actions(self) -> list[int]:
        legal = self._legal
        return (self._view_mask() if legal is None else legal).nonzero()[0].tolist()

    def action_mask(self, out: Array | None = None) -> Array:
        """Which actions are legal, as a new array of bools, or written into `out`, which may hold any numbers."""
        legal = self._legal
        if legal is None:
            legal = self._view_mask()
        if out is None:
            return legal.copy()
        try:
            if out.ndim == 1:  # NumPy checks the length, and would fill every row of a table
                out[...] = legal
                return out
        except (AttributeError, TypeError, ValueError):
            pass
        raise _unfit(out, f"array of shape {legal.shape}")

    def is_legal(self, action: int | str) -> bool:
        game = self.game
        if type(action) is not int or not 0 <= action < game.num_actions:
            action = game.action_id(action)
        return self._memory[game._mask_start + action] != 0

    def apply(self, action: int | str) -> None:
        """Play an action, by id or name, and any forced moves after it."""
        game, memory = self.game, self._memory
        if type(action) is not int or not 0 <= action < game.num_actions:
            action = game.action_id(action)
        try:
            del self._free
        except AttributeError:
            self._wait_for_lock()
        try:
            if memory[game._mask_start + action]:
                engine = game.engine
                self._decisions += game._codes[self._player][action]
                self._player = engine.advance(engine.play_address, memory, game.components, self._recent, action)
                return
        finally:
            self._free = True
        raise IllegalActionError(self.why_illegal(action))

    def why_illegal(self, action: int | str) -> str:
        """The message of the error that an illegal action raises. It holds only what the mover knows."""
        game, now = self.game, self.clone()
        name = game.action_name(action := game.action_id(action))
        if now.is_over:
            return f"{name!r} is illegal: the game is over"
        explain = game.rules.words("why_illegal")
        reason = explain(now.data[0], game.components[0], action) if explain else ""
        return (
            f"{name!r} (action {action}) is illegal for seat {now._player}; "
            f"the legal actions are {game.list_actions(now.legal_actions())}" + f". The reason: {reason}" * bool(reason)
        )

    def observe(self, seat: int | None = None, out: Array | None = None) -> Array:
        """What a seat knows, by default the one to move, as a new array or written into `out`."""
        game = self.game
        if seat is None:
            seat = self._player
            if seat == NOBODY:
                self._check_seat(None)
        elif type(seat) is not int or not 0 <= seat < game._players:
            seat = self._check_seat(seat)
        if out is None:
            out = np.empty(game.observation_size, FLOAT32)
        elif not (type(out) is _ndarray and out.dtype is FLOAT32 and out.shape == game._shape and out.flags.carray):
            return self._observe_indirectly(seat, out)
        if game._custom is not None:
            return self._observe_through(game, seat, out)
        game.engine.observe_one(game._observer, self._memory, game.components, self._recent, game.history, seat, out)
        return out

    def observe_as(self, game: "Game", seat: int | None = None) -> Array:
        """`observe`, through the encoder and history of another `Game` with the same rules."""
        check_same_rules(self.game, game)
        return self._observe_through(game, self._check_seat(seat), np.empty(game.observation_size, FLOAT32))

    def view(self, seat: int | None) -> str:
        """The table as text: what a seat sees, or with None everything that the players hold."""
        seat = None if seat is None else self._check_seat(seat)
        return self.game.rules.view(self.clone().data[0], self.game.components[0], seat)

    def clone(self) -> "State":
        twin = _new(State)
        twin.game = game = self.game
        twin._origin = self._origin
        twin._legal = None
        twin._free = True
        try:
            del self._free
        except AttributeError:
            self._wait_for_lock()
        try:
            twin._memory = self._memory.copy()
            twin._recent = self._recent.copy() if game.history else self._recent
            twin._decisions = self._decisions
            twin._player = self._player
        finally:
            self._free = True
        return twin

    def with_game(self, game: "Game") -> "State":
        """A copy of this state that is observed through the encoder and history of `game`.

        Raises:
            FlorentineError: If `game` has other rules, options, components or players.
        """
        check_same_rules(self.game, game)
        if not game.plays_like(self.game):
            raise FlorentineError(f"{game!r} and {self.game!r} differ in their players, options or components")
        twin = self.clone()
        if game.history != self.game.history:
            twin._recent = twin._recent_moves(game.history)[:, : game.history].copy()
        twin.game = game
        return twin

    def resample(self, seed: int | None = None) -> "State":
        """A state that the player to move cannot tell from this one, with the secrets dealt afresh."""
        seed, game, twin = check_seed(seed), self.game, self.clone()
        if not twin.is_over:
            game.engine.resample_one(twin._memory, game.components, twin._recent, seed)
        if twin._origin is not None:
            earlier = twin._past().recollection(ONLOOKER if twin.is_over else twin._player)
            twin._origin = Origin(bytes(twin._memory), earlier)
        twin._decisions = b""
        return twin

    def to_record(self) -> dict[str, Any]:
        """The game so far as a JSON object, which `envs.replay` reads."""
        game, now = self.game, self.clone()
        if now._origin is None or now._origin.earlier is not None:
            raise FlorentineError("a resampled state, or one from a batch without keep_history=True, has no record")
        dealt = np.frombuffer(memory_at(game, now._origin.position), game.rules.state, 1)
        record: dict[str, Any] = {
            "format": RECORD_FORMAT,
            "game": game.name,
            "version": game.version,
            "players": game.players,
            "options": {option: True for option, value in game.options.items() if value},
            "deal": game.rules.write_deal(dealt[0], game.components[0]),
            "moves": [list(move) for move in now.moves],
        }
        if game.custom_components is not None:
            record["components"] = copy.deepcopy(game.custom_components)
        if now.is_over:
            record.update(scores=now.scores, winners=now.winners)
        return record

    def _wait_for_lock(self) -> None:
        while True:
            try:
                del self._free
                return
            except AttributeError:
                time.sleep(1e-5)

    def _past(self, since_resample: bool = False) -> Past:
        past = Past.of(self.game, self._origin, self._decisions)
        return Past(self.game, past.parts[-1:]) if since_resample else past

    def _recent_moves(self, length: int) -> Array:
        """At least that many."""
        return self._recent if length <= self.game.history else self._past().recent(length)

    def _check_seat(self, seat: int | None) -> int:
        return check_integer("seat", self.player if seat is None else seat, 0, self.game.players - 1)

    def _view_mask(self) -> Array:
        self._legal = np.frombuffer(self._memory, BOOL, -1, self.game._mask_start)
        return self._legal

    def _observe_through(self, game: "Game", seat: int, out: Array) -> Array:
        now, custom, length = self.clone(), game._custom, game.history
        recent = now._recent_moves(length)
        seen = out if custom is None else np.empty(game._encoding.layout.size + 2 * length, FLOAT32)
        game.engine.observe_one(game._observer, now._memory, self.game.components, recent, length, seat, seen)
        if custom is not None:
            custom.apply(seen[None], length, out[None])
        return out

    def _observe_indirectly(self, seat: int, out: Array) -> Array:
        """Compiled code writes only to plain, contiguous arrays."""
        shape = self.game._shape
        if not (isinstance(out, np.ndarray) and out.dtype == FLOAT32 and out.shape == shape and out.flags.writeable):
            raise _unfit(out, f"float32 array of shape {shape}")
        out[...] = self.observe(seat)
        return out

    def __eq__(self, other: object) -> bool:
        """States are equal when their positions and secrets are, however they were reached or are observed."""
        return (
            isinstance(other, State)
            and self.game.plays_like(other.game)
            and self.data.tobytes() == other.data.tobytes()
        )

    def __copy__(self) -> "State":
        return self.clone()

    def __deepcopy__(self, memo: dict[int, Any]) -> "State":
        return self.clone()

    def __getstate__(self) -> dict[str, Any]:
        now = self.clone()
        position = {"game": now.game, "memory": bytes(now._memory), "recent": now._recent.tobytes()}
        return {**position, "origin": now._origin, "decisions": now._decisions}

    def __setstate__(self, saved: Any) -> None:
        if isinstance(saved, tuple):  # from release 0.1
            game, data, legal, dealt, moves = saved
            decisions = b"".join(game._codes[seat][action] for seat, action in moves)
            self._fill(game, data + legal, game.engine.no_history, dealt and Origin(dealt), decisions)
            return
        room = no_moves(saved["game"].rules, saved["game"].history)
        recent = np.frombuffer(saved["recent"], room.dtype).reshape(room.shape).copy()
        self._fill(**{**saved, "recent": recent})

    def __str__(self) -> str:
        return self.view(self.player)

    def __repr__(self) -> str:
        turn = "over" if self.is_over else f"seat {self._player} to move"
        return f"<State of {self.game.name}, {turn}, scores {self.scores}>"

    def _repr_svg_(self) -> str:
        """For notebooks: the table as the player to move sees it."""
        from florentine.envs.render import pictures  # it imports this module

        return pictures.svg(self, self.player)

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        return {"image/svg+xml": self._repr_svg_(), "text/plain": repr(self)}


def start_from(state: object, game: "Game") -> State:
    """A copy of a user's state, for an env or a batch of `game` to play on from."""
    if not isinstance(state, State):
        raise FlorentineError(f"a start position must be an envs.State, not {quote(state)}")
    if not game.plays_like(state.game):
        raise FlorentineError(
            f"a state of {state.game!r} cannot start a game of {game!r}: "
            "they need the same rules, players, options and components"
        )
    if state.is_over:
        raise FlorentineError("a start position must be a game in progress, but this one is over")
    return state.with_game(game)


def check_same_rules(own: "Game", other: object) -> None:
    if getattr(other, "rules", None) is not own.rules or not isinstance(other, type(own)):
        raise FlorentineError(f"{own!r} cannot be observed as {quote(other)}; make one with game.with_encoder")


def _unfit(out: object, wanted: str) -> FlorentineError:
    if not isinstance(out, np.ndarray):
        return FlorentineError(f"out must be a NumPy {wanted}, not {quote(out)}")
    kind = f"{'' if out.flags.writeable else 'read-only '}{out.dtype} of shape {out.shape}"
    return FlorentineError(f"out must be a writable {wanted}, not {kind}")
