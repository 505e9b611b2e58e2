"""A game that the page is playing or reviewing.

The page counts all the moves of a game, forced or not, and asks for the position after each. A count of decisions
would show a seat which of its rivals' moves were forced.
"""

import hashlib
import json
import sys
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

from florentine.baselines.bots.base import Bot
from florentine.envs import FlorentineError, State, replay
from florentine.envs.core.story import Story
from florentine.envs.engine.jit import Record
from florentine.envs.render.gestures import gestures_of
from florentine.envs.util.checks import printable
from florentine.envs.words.events import Event
from florentine.envs.words.reader import TYPIST, Reader
from florentine.envs.words.story import Move, opening_lines
from florentine.scripts.playing.live_game import LiveGame, replayed, saved_seating
from florentine.scripts.web.catalogue import Catalogue
from florentine.scripts.web.seats import sitters

Line: TypeAlias = tuple[int, int | None, str]  # the count of moves so far, a sentence's seat, and the sentence


class StaleError(FlorentineError):
    """A request was made for a position that the game has left."""


class OpenGame:
    """A game in memory, with its moves, and what has been worked out about them.

    Args:
        record: A saved game, or any other record.
        catalogue: The bots that it may seat.

    Attributes:
        moves: All so far, the forced ones too. An `at` is a count of these.
        sitters: `PERSON` or a bot's name for each seat, as far as the record says.
        people: The seats that people have.
        voice: Calls a lone person "you".

    Raises:
        FlorentineError: The record is damaged.
    """

    def __init__(self, record: Mapping[str, Any], catalogue: Catalogue) -> None:
        self.catalogue, self.seats = catalogue, saved_seating(record)
        self._recorded = replay(record)
        self.game = self._recorded.game
        self.sitters = sitters(record, self.game.players)
        self.people = [seat for seat in self.sitters if self.seats and seat in self.seats.people]
        self.voice = self.game.voice(Reader(in_browser=True, you=self.people[0] if len(self.people) == 1 else None))
        self._story = Story()
        self._events: WeakKeyDictionary[Move, list[Event]] = WeakKeyDictionary()
        self._words: WeakKeyDictionary[Move, dict[tuple[int | None, Reader], list[Line]]] = WeakKeyDictionary()
        self._advisers: dict[str, Bot] = {}
        self.analyses: dict[tuple[str, int | None], Any] = {}  # by bot and seat, of the moves as they now stand
        self.moves = self._story.follow(self._recorded)

    @cached_property
    def live(self) -> LiveGame:
        """The game with its bots, which are loaded only when play goes on, so that any record can be reviewed.

        Raises:
            FlorentineError: The record has no seating, or seats a bot that is not on offer.
        """
        if self.seats is None:
            raise FlorentineError("this record does not say who sits where; review it, and play on from there")
        rivals = [self.catalogue.check_bot(self.game, name) for name in self.seats.bots]
        return LiveGame(self._recorded, self.seats.people, rivals, self.seats.seed)

    @property
    def state(self) -> State:
        """The game as it now stands. Asking for it loads no bot."""
        return self.live.state if "live" in vars(self) else self._recorded

    def position(self, at: int) -> Record:
        """Return the engine's record after `at` moves."""
        return self.moves[at].before if at < len(self.moves) else self.state.data[0]

    def state_at(self, at: int) -> State:
        """Return a copy of the game at its first decision after `at` moves, or at its end."""
        return replayed(self.game, self.state, sum(move.index is not None for move in self.moves[:at]))

    def events(self, move: Move) -> list[Event]:
        """Return all that happened in one of `moves`, secrets included."""
        if move not in self._events:
            self._events[move] = move.events(None)
        return self._events[move]

    def story(self, seat: int | None, at: int, reader: Reader) -> list[Line]:
        """Return what a seat, or for None an onlooker who sees all, was told of the first `at` moves."""
        opening = opening_lines(self.game.voice(reader), self.position(0), seat)
        lines: list[Line] = [(0, line.seat, line.text) for line in opening]
        for count, move in enumerate(self.moves[:at], 1):
            told = self._words.setdefault(move, {})
            if (seat, reader) not in told:
                told[seat, reader] = [(count, line.seat, line.text) for line in move.lines(seat, reader)]
            lines += told[seat, reader]
        return lines

    def fingerprint(self, seat: int | None, at: int) -> str:
        """Return a name for the position after `at` moves, from what the seat knows of it.

        So it holds no secret, and outlives the server.
        """
        story = self.story(seat, at, TYPIST)  # a player's leaves out where a piece was laid
        return hashlib.sha256(json.dumps([seat, at, story]).encode()).hexdigest()[:16]

    def check_current(self, seat: int, fingerprint: str) -> None:
        """Refuse a request from a page that has fallen behind.

        Args:
            seat: Whose page it is.
            fingerprint: Of the position that the page shows.

        Raises:
            StaleError: The game has left that position, or a bot is to move.
        """
        if self.live.bot_to_move or fingerprint != self.fingerprint(seat, len(self.moves)):
            raise StaleError("the game has moved on, by a double click or in another tab, so nothing was changed")

    def reach(self, at: int | None) -> int:
        """Let the bots play until there are enough moves, or a person must move.

        Args:
            at: The count of moves to reach. None asks for the present: the next person's turn, or with no people
                wherever the bots have come to.

        Returns:
            How many of those moves there now are.

        Raises:
            FlorentineError: A bot failed.
        """
        while self.live.bot_to_move and (self.live.people if at is None else len(self.moves) < at):
            try:
                self.live.play_bot()
            except FlorentineError as error:
                # The cause may name the bot's cards, so only the server's terminal is told.
                print(f"florentine: {printable(str(error))}", file=sys.stderr)
                bot = self.live.names[self.state.player or 0]
                raise FlorentineError(f"the bot {bot} failed; the server's terminal says why") from error
            self._follow()
        return len(self.moves) if at is None else min(at, len(self.moves))

    def play(self, seat: int, actions: Sequence[str]) -> int:
        """Make all of a gesture's moves, or none.

        Args:
            seat: The person's.
            actions: The names of the moves.

        Returns:
            The count of moves up to the last of them.

        Raises:
            FlorentineError: One is illegal, or is not that seat's to make.
        """
        trial = self.state.clone()
        for action in actions:
            if trial.player != seat:
                raise FlorentineError(f"seat {seat} is not to move")
            trial.apply(action)
        for action in actions:
            self.live.play(action)
        self._follow()
        return max(count for count, move in enumerate(self.moves, 1) if move.index is not None)

    def last_decision(self, seat: int | None, at: int) -> Move | None:
        """Return a seat's last move that was not forced, among the first `at`, or None."""
        return next((move for move in reversed(self.moves[:at]) if move.seat == seat and move.index is not None), None)

    def undo(self, seat: int) -> None:
        """Take back a seat's last gesture, and all that followed it.

        Args:
            seat: Whose gesture.

        Raises:
            FlorentineError: The seat has made none.
        """
        self.live.undo(seat)
        self._follow()
        last = self.moves[-1] if self.moves else None
        if last and last.seat == seat and last.index is not None and self.has_sequel(last.before, last.action):
            self.undo(seat)

    def has_sequel(self, position: Record, action: int) -> bool:
        """Return whether an action's gestures at a position make the next decision too."""
        return any(gesture.then is not None for gesture in gestures_of(self.game, position, action))

    def adviser(self, name: str) -> Bot:
        """Return the bot of this name that gives this game's hints.

        Raises:
            FlorentineError: It is not on offer.
        """
        name = self.catalogue.check_bot(self.game, name)
        if name not in self._advisers:
            self._advisers[name] = self.live.adviser(name)
        return self._advisers[name]

    def hint(self, bot: Bot) -> list[int]:
        """Return the actions of the gesture that a bot would make now. The game stays as it is.

        Raises:
            FlorentineError: The bot failed.
        """
        live, state = self.live, self.state
        actions = [live.choice_of(bot)]
        if self.has_sequel(state.data[0], actions[0]):
            live.state = state.clone()
            try:
                live.play(actions[0])
                actions.append(live.choice_of(bot))
            finally:
                live.state = state
        return actions

    def _follow(self) -> None:
        self.moves = self._story.follow(self.state)
        self.analyses.clear()
