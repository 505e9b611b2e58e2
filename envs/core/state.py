"""One game in progress."""

from __future__ import annotations

import copy
import threading
from typing import TYPE_CHECKING, Any

import numpy as np

from florentine.envs.core.kernels.history import ONLOOKER, no_moves
from florentine.envs.core.kernels.playing import START, TALLY
from florentine.envs.core.past import Origin, Past, Snapshot, Stretch, memory_at, read_decisions
from florentine.envs.drawing.page import PICTURE
from florentine.envs.drawing.svg import lines_to_svg, to_svg
from florentine.envs.engine.jit import NOBODY, Array, Record
from florentine.envs.util.checks import check_integer, check_seed, quote
from florentine.envs.util.errors import FlorentineError, IllegalActionError

if TYPE_CHECKING:
    from florentine.envs.core.game import Game

RECORD_FORMAT = 1
FLOAT32, BOOL = np.dtype(np.float32), np.dtype(np.bool_)


class State:
    """One game in progress: a position, and the moves that led to it. Make one with `game.new_state`.

    All chance is in the deal, so a move draws no random number. A decision with one legal action is played for you:
    every state that you see is over or has at least two. A seat may therefore move twice running.

    `copy.deepcopy`, `pickle` and `==` work mid-game, and threads may share a state. A notebook shows it as a picture of
    what the mover sees.

    Args:
        game, data, legal: Only for a bare position with no past: its `Game`, the engine's record, and its mask.

    Attributes:
        game: The `Game` that it belongs to, whose encoder `observe` uses.
    """

    __slots__ = ("_decisions", "_legal", "_lock", "_memory", "_origin", "_player", "_recent", "game")

    game: Game
    _memory: bytearray  # as `game.memory_layout` describes
    _legal: Array | None  # a view of the mask, made when first needed
    _recent: Array  # the last `game.history` moves
    _origin: Origin | None  # None if the past is unknown
    _decisions: bytes  # since the origin
    _player: int  # as in the record, which is slower to read
    _lock: threading.Lock  # held while a move is played or the state is copied

    def __init__(self, game: Game, data: Array, legal: Array) -> None:
        if game.history:
            raise FlorentineError("a game with a history cannot start from a position alone")
        if data.shape != (1,) or data.dtype != game.rules.state or legal.shape != (game.num_actions,):
            raise FlorentineError(f"data and legal must be the record and the mask of a state of {game.name}")
        self._fill(game, Snapshot(data.tobytes() + legal.astype(BOOL).tobytes(), game.kernels.no_history, None, b""))

    def _fill(self, game: Game, snapshot: Snapshot) -> None:
        self.game = game
        self._memory = bytearray(snapshot.memory)
        self._legal = None
        self._recent = snapshot.recent.copy()
        self._origin = snapshot.origin
        self._decisions = snapshot.decisions
        (self._player,) = game.memory_layout.read_player(self._memory)
        self._lock = threading.Lock()

    @classmethod
    def from_snapshot(cls, game: Game, snapshot: Snapshot) -> State:
        """The reverse of `snapshot`. Nothing checks that the snapshot is one of this game.

        :meta private:
        """
        state = cls.__new__(cls)
        state._fill(game, snapshot)
        return state

    @classmethod
    def from_deal(cls, game: Game, dealt: Array | int) -> State:
        """A game at its first decision, from a dealt record or the seed of one. `game.new_state` checks both.

        :meta private:
        """
        deal = dealt if isinstance(dealt, int) else dealt.astype(game.rules.state)[:1].tobytes()
        memory, recent = memory_at(game, deal), no_moves(game.rules, game.history)
        game.kernels.advance(memory, game.components, recent, START)
        return cls.from_snapshot(game, Snapshot(bytes(memory), recent, Origin(deal), b""))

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
        """Whether the game has ended."""
        return self._player == NOBODY

    @property
    def scores(self) -> list[int]:
        """Each seat's score so far."""
        return list(self.game.memory_layout.read_scores(self._memory))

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
    def has_record(self) -> bool:
        """Whether its deal and all its moves are known.

        :meta private:
        """
        return self._origin is not None and self._origin.earlier is None

    @property
    def moves(self) -> list[tuple[int, str]]:
        """The seat and the action's name of each decision so far, without the forced moves.

        Secret choices are in it, so it shows what no player may know. `history` is one seat's view.

        Raises:
            FlorentineError: The state comes from a batch without `keep_history`, or was resampled in a game in which
                players have secrets.
        """
        return [(seat, self.game.rules.actions[action]) for seat, action in read_decisions(self.past().decisions())]

    def history(self, seat: int | None = None, *, since_resample: bool = False) -> list[tuple[int, str]]:
        """List the moves so far as one seat saw them.

        Forced moves are in the list, and look like chosen ones. A rival's secret choice reads like `keep ?`. Two games
        that differ only in what a seat cannot know have the same history for it at each of its decisions. Between
        those, the point at which play has stopped shows that a rival has a choice.

        Args:
            seat: Whose view to give; by default the mover's.
            since_resample: Give only what came after the last `resample`, which any seat may be asked for.

        Returns:
            The mover and the action's name of each move, oldest first.

        Raises:
            FlorentineError: There is no such seat, the state comes from a batch without `keep_history`, or it was
                resampled for another seat.
        """
        return self.past(since_resample).history(self._check_seat(seat))

    def story(self, seat: int | None = None, *, since_resample: bool = False) -> list[str]:
        """Tell all that one seat has seen, with what chance turned up.

        It runs the rules as plain Python, which is far slower than `history`. Asking again later in the same game costs
        only the new moves.

        Args:
            seat, since_resample: As for `history`.

        Returns:
            The sentences, oldest first.

        Raises:
            FlorentineError: As for `history`.
        """
        return self.past(since_resample).story(self._check_seat(seat))

    def tally(self) -> Record:
        """The `standings` and `shares` of a finished game, which the rewards are worked out from.

        :meta private:
        """
        tallies = np.zeros(1, TALLY)
        self.game.kernels.result(self._memory, self.game.components, tallies)
        return tallies[0]

    def legal_actions(self) -> list[int]:
        """Return the ids of the legal actions in ascending order; none once the game is over."""
        legal = self._legal
        return (self._view_mask() if legal is None else legal).nonzero()[0].tolist()

    def action_mask(self, out: Array | None = None) -> Array:
        """Mark the legal actions.

        Args:
            out: An array of `game.num_actions` numbers of any type to write to, in place of a new one.

        Returns:
            `out`, or a new bool array, which is True where an action is legal.

        Raises:
            FlorentineError: `out` has another shape, or is read-only.
        """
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
        """Return whether the rules allow an action now.

        Args:
            action: Its id or its name.

        Raises:
            IllegalActionError: The game has no such action.
        """
        game = self.game
        if type(action) is not int or not 0 <= action < game.num_actions:
            action = game.action_id(action)
        return self._memory[game.memory_layout.mask_start + action] != 0

    def apply(self, action: int | str) -> None:
        """Play an action for the seat to move, and any forced moves after it.

        Args:
            action: Its id or its name.

        Raises:
            IllegalActionError: There is no such action, or the rules do not allow it now. The message says why, and
                nothing has changed.
        """
        game, memory = self.game, self._memory
        if type(action) is not int or not 0 <= action < game.num_actions:
            action = game.action_id(action)
        with self._lock:
            if memory[game.memory_layout.mask_start + action]:
                self._decisions += game.decision_codes[self._player][action]
                self._player = game.kernels.advance(memory, game.components, self._recent, action)
                return
        raise IllegalActionError(self.why_illegal(action))

    def why_illegal(self, action: int | str) -> str:
        """Explain why an action is illegal now, with only what the mover knows.

        Args:
            action: The id or the name of an action that `is_legal` refuses.

        Returns:
            The message of the error that `apply` would raise.

        Raises:
            IllegalActionError: The game has no such action.
        """
        game, now = self.game, self.clone()
        action = game.action_id(action)
        name = game.action_name(action)
        if now.is_over:
            return f"{name!r} is illegal: the game is over"
        message = (
            f"{name!r} (action {action}) is illegal for seat {now.player}; "
            f"the legal actions are {game.list_actions(now.legal_actions())}"
        )
        reason = game.voice().refusal(now.data[0], action)
        return f"{message}. The reason: {reason}" if reason else message

    def observe(self, seat: int | None = None, out: Array | None = None) -> Array:
        """Encode what a seat knows. Tables of players start with the observer's own row, and go on clockwise.

        Args:
            seat: The observer; by default the mover.
            out: A float32 array of `game.observation_size` numbers to write to, in place of a new one.

        Returns:
            `out`, or a new float32 vector. `game.describe` splits it into named fields.

        Raises:
            FlorentineError: There is no such seat, the game is over and no seat is given, or `out` does not fit.
        """
        game = self.game
        if seat is None:
            seat = self._player
            if seat == NOBODY:
                self._check_seat(None)
        elif type(seat) is not int or not 0 <= seat < game.players:
            seat = self._check_seat(seat)
        if out is None:
            out = np.empty(game.observation_size, FLOAT32)
        elif not (
            type(out) is np.ndarray
            and out.dtype is FLOAT32
            and out.shape == (game.observation_size,)
            and out.flags.carray
        ):
            return self._observe_indirectly(seat, out)
        observer = game.observer
        if observer.custom is not None:
            return self._observe_through(game, seat, out)
        observer.kernels.observe_one(self._memory, game.components, self._recent, game.history, seat, out)
        return out

    def observe_as(self, game: Game, seat: int | None = None) -> Array:
        """Observe through another encoder and history.

        Args:
            game: The same game observed in another way, from `game.with_encoder`.
            seat: The observer; by default the mover.

        Returns:
            A new float32 vector of `game.observation_size` numbers.

        Raises:
            FlorentineError: There is no such seat, or `game` has other rules or a longer history than this state can
                work out.
        """
        check_same_rules(self.game, game)
        return self._observe_through(game, self._check_seat(seat), np.empty(game.observation_size, FLOAT32))

    def view(self, seat: int | None) -> str:
        """Return the table as text.

        Args:
            seat: Show what this seat sees. None shows all that the players hold.

        Raises:
            FlorentineError: There is no such seat.
        """
        seat = None if seat is None else self._check_seat(seat)
        return self.game.rules.view(self.clone().data[0], self.game.components[0], seat)

    def svg(self, seat: int | None) -> str:
        """`envs.svg`, for a seat that has been checked.

        :meta private:
        """
        game, now = self.game, self.clone()
        moves = list(now.whole().moves(game)) if now.has_record else []
        if canvas := game.draw(now.data[0], seat, moves):
            return to_svg(canvas.shapes, PICTURE, game.rules.title)
        return lines_to_svg(now.view(seat), game.rules.title)

    def clone(self) -> State:
        """Return a copy, with the same secrets and the same cards to come. A search should use `resample`."""
        twin = State.__new__(State)
        twin.game = game = self.game
        twin._origin = self._origin
        twin._legal = None
        twin._lock = threading.Lock()
        with self._lock:
            twin._memory = self._memory.copy()
            twin._recent = self._recent.copy() if game.history else self._recent
            twin._decisions = self._decisions
            twin._player = self._player
        return twin

    def snapshot(self, history: int) -> Snapshot:
        """A copy of what this state holds, with the last `history` moves. More than `game.history` need a past.

        :meta private:
        """
        with self._lock:
            memory, recent, decisions = bytes(self._memory), self._recent[:, :history].copy(), self._decisions
        if history > self.game.history:
            recent = Past.of(self.game, self._origin, decisions).recent(history)
        return Snapshot(memory, recent, self._origin, decisions)

    def past(self, since_resample: bool = False) -> Past:
        """What `moves`, `history` and `story` are worked out from. It is an error if the state has no past.

        :meta private:
        """
        past = Past.of(self.game, self._origin, self._decisions)
        return Past(self.game, past.parts[-1:]) if since_resample else past

    def whole(self) -> Stretch:
        """The deal and all the decisions since. It is an error if the state has no record.

        :meta private:
        """
        if self._origin is None or self._origin.earlier is not None:
            raise FlorentineError("a resampled state, or one from a batch without keep_history=True, has no record")
        return Stretch(self._origin.position, True, self._decisions)

    def with_game(self, game: Game) -> State:
        """Return a copy of this state that is observed through another encoder and history.

        Args:
            game: The same game observed in another way, from `game.with_encoder`.

        Raises:
            FlorentineError: `game` has other rules, options, components or players.
        """
        check_same_rules(self.game, game)
        if not game.plays_like(self.game):
            raise FlorentineError(f"{game!r} and {self.game!r} differ in their players, options or components")
        return State.from_snapshot(game, self.snapshot(game.history))

    def resample(self, seed: int | None = None) -> State:
        """Return a copy in which all that is hidden from the mover is dealt afresh, for a search to play in.

        It depends only on the seed and on what the mover knows, and neither its attributes nor its pickle hold a true
        secret. That guards against mistakes, and is no sandbox: a bot in your process can search the process's memory.

        The copy agrees with the mover's observation. It takes no account of what the rivals' moves suggest, nor of all
        that the mover remembers: in Princes, the profession that the mover gave back may be dealt anywhere.

        It has no record. It keeps the mover's history and story, and adds to them as you play on. Another seat's need
        `since_resample=True`, and in a rival's `history` field the earlier moves are as an onlooker saw them.

        Args:
            seed: From 0 to `2**63 - 1`. None takes one from the system.
        """
        seed, game, twin = check_seed(seed), self.game, self.clone()
        if not twin.is_over:
            game.kernels.resample_one(twin._memory, game.components, twin._recent, seed)
        if twin._origin is not None:
            earlier = twin.past().recollection(ONLOOKER if twin.is_over else twin._player)
            twin._origin = Origin(bytes(twin._memory), earlier)
        twin._decisions = b""
        return twin

    def to_record(self) -> dict[str, Any]:
        """Return the game so far as a dict of JSON values, secrets included, which `envs.replay` reads.

        Raises:
            FlorentineError: The state was resampled, or comes from a batch without `keep_history`.
        """
        game, now = self.game, self.clone()
        dealt = np.frombuffer(memory_at(game, now.whole().position), game.rules.state, 1)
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

    def _check_seat(self, seat: int | None) -> int:
        if seat is None and self.is_over:
            raise FlorentineError("the game is over, so no seat is to move; name a seat")
        return check_integer("seat", self.player if seat is None else seat, 0, self.game.players - 1)

    def _view_mask(self) -> Array:
        self._legal = np.frombuffer(self._memory, BOOL, -1, self.game.memory_layout.mask_start)
        return self._legal

    def _observe_through(self, game: Game, seat: int, out: Array) -> Array:
        observer, length = game.observer, game.history
        custom, now = observer.custom, self.snapshot(length)
        seen = out if custom is None else np.empty(observer.compiled_size, FLOAT32)
        observer.kernels.observe_one(bytearray(now.memory), self.game.components, now.recent, length, seat, seen)
        if custom is not None:
            custom.apply(seen[None], length, out[None])
        return out

    def _observe_indirectly(self, seat: int, out: Array) -> Array:
        """Compiled code writes only to plain, contiguous arrays."""
        shape = (self.game.observation_size,)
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

    def __copy__(self) -> State:
        return self.clone()

    def __deepcopy__(self, memo: dict[int, Any]) -> State:
        return self.clone()

    def __getstate__(self) -> dict[str, Any]:
        now = self.snapshot(self.game.history)
        return {"game": self.game, **now._asdict(), "recent": now.recent.tobytes()}

    def __setstate__(self, saved: Any) -> None:
        if isinstance(saved, tuple):  # from release 0.1
            game, data, legal, dealt, moves = saved
            decisions = b"".join(game.decision_codes[seat][action] for seat, action in moves)
            origin = Origin(dealt) if dealt else None
            self._fill(game, Snapshot(data + legal, game.kernels.no_history, origin, decisions))
            return
        game = saved["game"]
        room = no_moves(game.rules, game.history)
        recent = np.frombuffer(saved["recent"], room.dtype).reshape(room.shape)
        self._fill(game, Snapshot(saved["memory"], recent, saved["origin"], saved["decisions"]))

    def __str__(self) -> str:
        return self.view(self.player)

    def __repr__(self) -> str:
        turn = "over" if self.is_over else f"seat {self._player} to move"
        return f"<State of {self.game.name}, {turn}, scores {self.scores}>"

    def _repr_svg_(self) -> str:
        """For notebooks: the table as the player to move sees it."""
        return self.svg(self.player)

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        return {"image/svg+xml": self._repr_svg_(), "text/plain": repr(self)}


def start_from(state: object, game: Game) -> State:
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


def check_same_rules(own: Game, other: object) -> None:
    if getattr(other, "rules", None) is not own.rules or not isinstance(other, type(own)):
        raise FlorentineError(f"{own!r} cannot be observed as {quote(other)}; make one with game.with_encoder")


def _unfit(out: object, wanted: str) -> FlorentineError:
    if not isinstance(out, np.ndarray):
        return FlorentineError(f"out must be a NumPy {wanted}, not {quote(out)}")
    kind = f"{'' if out.flags.writeable else 'read-only '}{out.dtype} of shape {out.shape}"
    return FlorentineError(f"out must be a writable {wanted}, not {kind}")
