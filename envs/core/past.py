"""How a position was reached.

A state keeps only where it started and the decisions since. Histories and stories are worked out from those when
they are asked for, so a game that asks for none pays nothing.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from florentine.envs.core.kernels.history import ENTRY, ONLOOKER, entry_of, no_moves, split_entries, view_of
from florentine.envs.core.kernels.playing import START
from florentine.envs.core.quick_records import quick_record
from florentine.envs.core.rules import MOST_SEATS
from florentine.envs.engine.jit import NOBODY, Array, Record
from florentine.envs.util.errors import FlorentineError
from florentine.envs.words.story import Move, opening_lines

if TYPE_CHECKING:
    from florentine.envs.core.game import Game

EDITED = "this state's moves do not lead to it: its data has been edited"
GAMES_REMEMBERED = 4096  # of those whose story was asked for, counting each seat


@cache
def decision_codes(actions: int) -> list[list[bytes]]:
    """By seat and action, the two bytes that a decision adds to a state's list."""
    return [[ENTRY.type(entry_of(seat, action)).tobytes() for action in range(actions)] for seat in range(MOST_SEATS)]


def read_decisions(decisions: bytes) -> list[tuple[int, int]]:
    return split_entries(np.frombuffer(decisions, ENTRY))


class Origin(NamedTuple):
    """Where a state's decisions began."""

    position: int | bytes  # a deal, as its seed or its record; or else the record and mask of a resampled state
    earlier: "Recollection | None" = None  # of a resampled state


class Snapshot(NamedTuple):
    """All that a state holds but its game. States pass into and out of batches and pickles in this form."""

    memory: bytes  # the record, and then the mask
    recent: Array  # the last moves, as compiled code keeps them
    origin: Origin | None  # None if the past is unknown
    decisions: bytes  # since the origin


def memory_at(game: "Game", position: int | bytes) -> bytearray:
    """A record, followed by room for its mask."""
    memory = bytearray(game.memory_layout.size)
    if isinstance(position, bytes):
        memory[: len(position)] = position
    else:
        game.kernels.deal(memory, game.components, game.players, position)
    return memory


class Stretch(NamedTuple):
    """Part of a game, secrets included."""

    position: int | bytes
    is_deal: bool
    decisions: bytes

    def entries(self, game: "Game", seat: int) -> Array:
        """The moves as a seat saw them, newest first."""
        actions = np.frombuffer(self.decisions, ENTRY).astype(np.int64) // MOST_SEATS - 1
        if self.is_deal:
            actions = np.append(START, actions)
        room = 2 * len(actions) + 16
        while True:
            memory, recent = memory_at(game, self.position), no_moves(game.rules, room)
            if not game.kernels.replay(memory, game.components, recent, actions):
                raise FlorentineError(EDITED)
            seen = recent[view_of(recent, seat)]
            count = np.count_nonzero(seen)
            if count < room:
                return seen[:count]
            room *= 4

    def first_position(self, game: "Game") -> Record:
        position = quick_record(memory_at(game, self.position), game.rules.state)
        if self.is_deal:
            game.rules.start(position, game.components[0])
        return position

    def moves(self, game: "Game") -> Iterator[Move]:
        """All its moves, the forced ones too."""
        return self.unfold(game, self.first_position(game), 0)

    def unfold(self, game: "Game", position: Record, done: int) -> Iterator[Move]:
        """The moves from a position, which is `done` decisions into the stretch.

        The compiled engine plays forced moves without a trace, so the rules run as plain Python here. Finding the legal
        moves is the slowest part of that, and is left to the engine wherever it has stopped at the same position.
        """
        rules, voice, decisions = game.rules, game.voice(), read_decisions(self.decisions)
        components, names = voice.components, rules.history_names
        ahead = bytearray()  # the engine's record and mask at the next decision
        while position.player != NOBODY:
            if ahead.startswith(record := position.tobytes()):
                legal = np.frombuffer(ahead, np.bool_, game.num_actions, game.memory_layout.mask_start)
            else:
                legal = np.zeros(game.num_actions, np.bool_)
                rules.mark_legal(position, components, legal)
            if np.count_nonzero(legal) == 1:
                action, index = int(legal.argmax()), None
            elif done < len(decisions):
                action, index, done = decisions[done][1], done, done + 1
            else:
                return
            if not legal[action]:
                raise FlorentineError(EDITED)
            if index is not None:
                ahead = memory_at(game, record)
                game.kernels.advance(ahead, game.components, no_moves(rules, 0), action)
            seen = rules.seen_as(position, components, action) if rules.seen_as else action
            seen_as = "" if seen == NOBODY else names[seen]
            before, position = position, position.copy()
            rules.apply(position, components, action)
            yield Move(voice, before, position, action, index, seen_as, game.winners_at(position))

    def sentences(self, game: "Game", seat: int) -> tuple[str, ...]:
        """All that a seat saw of it. A bot that asks at every move pays only for the new ones."""
        if not self.is_deal and not self.decisions:
            return ()  # and no other game is forgotten to make room for it
        place = _last_told(game, self.position, seat)
        if (last := place[:1]) and self.decisions.startswith(last[0][0]):
            told, position, lines = last[0]
        else:
            told, position = b"", self.first_position(game)
            lines = tuple(line.text for line in opening_lines(game.voice(), position, seat)) if self.is_deal else ()
        for move in self.unfold(game, position, len(read_decisions(told))):
            position, lines = move.after, (*lines, *move.words(seat, mark_forced=False))
        place[:] = [(self.decisions, position, lines)]
        return lines


@lru_cache(GAMES_REMEMBERED)
def _last_told(game: "Game", position: int | bytes, seat: int) -> list[tuple[bytes, Record, tuple[str, ...]]]:
    """A place for the decisions that were last told, with the position and the sentences that they led to."""
    return []


class Summary(NamedTuple):
    """What a pickled recollection holds in place of its stretches."""

    own: bytes
    public: bytes
    told: str
    decisions: bytes

    def entries(self, game: "Game", seat: int) -> Array:
        return np.frombuffer(self.public if seat == ONLOOKER else self.own, ENTRY)

    def sentences(self, game: "Game", seat: int) -> tuple[str, ...]:
        return tuple(self.told.split("\0")[1:])


class Past:
    """The parts of a game so far. Beside each is the one seat that may know its own side of it, or None for all."""

    def __init__(self, game: "Game", parts: tuple[tuple[Stretch | Summary, int | None], ...]) -> None:
        self.game, self.parts = game, parts

    @classmethod
    def of(cls, game: "Game", origin: Origin | None, decisions: bytes) -> "Past":
        if origin is None:
            raise FlorentineError(
                "this state has no past: it was made from a position alone, or comes from a Batch without "
                "keep_history=True"
            )
        earlier = () if origin.earlier is None else _recollected[origin.earlier].parts
        return cls(game, (*earlier, (Stretch(origin.position, origin.earlier is None, decisions), None)))

    def entries(self, seat: int) -> Array:
        """Newest first. Where the seat may not know its own side, it gets an onlooker's."""
        seen = [part.entries(self.game, seat if keeper in (None, seat) else ONLOOKER) for part, keeper in self.parts]
        return np.concatenate(seen[::-1])

    def recent(self, length: int) -> Array:
        """The recent moves, as compiled code keeps them."""
        recent = no_moves(self.game.rules, length)
        for view in [*range(min(self.game.players, len(recent) - 1)), ONLOOKER]:
            entries = self.entries(view)[:length]
            recent[view_of(recent, view), : len(entries)] = entries
        return recent

    def history(self, seat: int) -> list[tuple[int, str]]:
        self._check_known_to(seat)
        names = self.game.rules.history_names
        return [(mover, names[number]) for mover, number in split_entries(self.entries(seat)[::-1])]

    def story(self, seat: int) -> list[str]:
        self._check_known_to(seat)
        return [sentence for part, _ in self.parts for sentence in part.sentences(self.game, seat)]

    def decisions(self) -> bytes:
        if not self.has_public_decisions():
            raise FlorentineError(
                "a resampled state has no `moves`, since they would show its rivals' secret choices, and which of "
                "their moves were forced; use state.history(seat) or state.story(seat)"
            )
        return b"".join(part.decisions for part, _ in self.parts)

    def recollection(self, seat: int) -> "Recollection":
        """What a state keeps of this past when it is resampled for a seat."""
        parts = [(part, seat if keeper in (None, seat) else ONLOOKER) for part, keeper in self.parts]
        if len(parts) > 1 and not parts[-1][0].decisions:
            parts.pop()
        return Recollection(Past(self.game, tuple(parts)), seat)

    def has_public_decisions(self) -> bool:
        return all(keeper is None for _, keeper in self.parts) or not self.game.rules.words.has_secrets

    def _check_known_to(self, seat: int) -> None:
        if any(keeper not in (None, seat) for _, keeper in self.parts):
            raise FlorentineError(f"this state was resampled for another seat, so it has no past for seat {seat}")


class Recollection:
    """One seat's side of a past. It holds no secret, and nor does its pickle.

    Telling a story is too slow to do at every resampling, so the true past is kept apart, under this as its key.
    """

    __slots__ = ("__weakref__", "seat")

    def __init__(self, past: Past, seat: int) -> None:
        self.seat = seat
        _recollected[self] = past

    def __deepcopy__(self, memo: dict[int, Any]) -> "Recollection":
        return self  # it never changes

    def __reduce__(self) -> tuple[Any, ...]:
        past, seat = _recollected[self], self.seat
        is_whole = seat != ONLOOKER and all(keeper == seat for _, keeper in past.parts)
        told = "".join(f"\0{sentence}" for sentence in past.story(seat)) if is_whole else ""
        decisions = past.decisions() if past.has_public_decisions() else b""
        summary = Summary(past.entries(seat).tobytes(), past.entries(ONLOOKER).tobytes(), told, decisions)
        # An empty part that only an onlooker knows marks a past as incomplete.
        gap = () if is_whole else ((Summary(b"", b"", "", b""), ONLOOKER),)
        return Recollection, (Past(past.game, (*gap, (summary, seat))), seat)


_recollected: WeakKeyDictionary[Recollection, Past] = WeakKeyDictionary()
