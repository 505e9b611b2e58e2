"""A game at one player count, with its options and components."""

from __future__ import annotations

import itertools
import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from florentine.envs.core.components import load_components, packaged_file
from florentine.envs.core.encoders import MOST_HISTORY, Encoder, base_encoding, whole_layout
from florentine.envs.core.kernels.building import build_kernels
from florentine.envs.core.memory import MemoryLayout
from florentine.envs.core.observer import Observer
from florentine.envs.core.past import decision_codes
from florentine.envs.core.quick_records import quick_record
from florentine.envs.core.registry import find_rules
from florentine.envs.core.rules import Rules
from florentine.envs.core.state import State
from florentine.envs.drawing.canvas import Canvas
from florentine.envs.drawing.page import BOARD, Heading, draw_heading, draw_last_moves
from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.util.checks import check_integer, check_name, check_seed, quote, suggestion, tidy
from florentine.envs.util.errors import FlorentineError, IllegalActionError
from florentine.envs.util.files import PathLike
from florentine.envs.util.parsed import Parsed
from florentine.envs.words.final_scores import result
from florentine.envs.words.reader import TYPIST, Reader
from florentine.envs.words.story import Move
from florentine.envs.words.voice import Voice


class Game:
    """A game at one table size, which deals states and names their actions and observations.

    Make one with `envs.load`. It never changes, and it can be pickled.

    Args:
        rules: The game's `Rules`; kept as `rules`.
        players, components, encoder, history: As for `envs.load`.
        options: True or False for some rule options, by name.

    Attributes:
        name: Such as `medici`.
        version: Of the game's rules, actions and observations.
        options: Whether each of the game's rule options is on.
        num_actions: The number of actions. It is the same at every table size, so one network plays them all.
        observation_size: The numbers in an observation, which is also the same at every table size.
        encoder: `features`, `raw`, or your `Encoder`.
        encoder_name: The same as text.
        history: How many of the last moves an observation holds.
        layout: The `Layout` of an observation: its fields, their slices and their bounds.
        links: A `Link` for each action that is about one row of a table. There are none for your own encoder.

    Raises:
        FlorentineError: As for `envs.load`.
    """

    def __init__(
        self,
        rules: Rules,
        players: int,
        options: Mapping[str, Any],
        components: PathLike | Mapping[str, Any] | None = None,
        *,
        encoder: str | Encoder = "features",
        history: int = 0,
    ) -> None:
        if not isinstance(rules, Rules):
            raise FlorentineError(f"a Game is made from an envs.Rules, not {quote(rules)}; envs.load takes a name")
        counts = rules.player_counts
        self.rules = rules
        self.name = rules.name
        self.version = rules.version
        self._players = check_integer(f"players for {rules.name}", players, counts[0], counts[-1])
        self.num_actions = len(rules.actions)
        base, encoding = base_encoding(rules, encoder)
        custom = encoder if isinstance(encoder, Encoder) else None
        self.encoder = custom or base
        self.encoder_name = custom.name if custom else base
        self.history = check_integer("history", history, 0, MOST_HISTORY)
        self.layout = whole_layout(rules, self.encoder, self.history)
        self.links = () if custom else encoding.links
        self.observation_size = self.layout.size
        self.components, self.custom_components = load_components(rules, components)
        self.options = dict.fromkeys(rules.options, False)
        for key, value in options.items():
            option = check_name(f"{rules.name} option", key, rules.options)
            if not isinstance(value, bool | np.bool_):
                raise FlorentineError(f"option {option} must be true or false, not {quote(value)}")
            self.options[option] = self.components[option] = bool(value)
        self._action_ids = {name: action for action, name in enumerate(rules.actions)}
        self._voices: dict[Reader, Voice] = {}
        # What states and batches run on.
        self.kernels = build_kernels(rules)
        self.observer = Observer(rules, encoding, custom, self.history)
        self.memory_layout = MemoryLayout(rules, self._players)
        self.decision_codes = decision_codes(self.num_actions)

    @property
    def players(self) -> int:
        """The number of seats."""
        return self._players

    @property
    def packaged_components(self) -> Path:
        """The game's own components file, to copy and correct."""
        return packaged_file(self.rules)

    @cached_property
    def rules_text(self) -> str:
        """The rules in Markdown, with the numbers of the components in use."""
        text = self.voice().rules()
        if not text:
            actions = self.list_actions(range(self.num_actions))
            text = f"This game comes with no text of its rules. Its actions are {actions}."
        return f"# {self.rules.title}\n\n{text}\n"

    def with_players(self, players: int) -> Game:
        """Return the same game, options, components and encoder at another table size.

        Args:
            players: The number of seats.

        Raises:
            FlorentineError: The game is not played by so many.
        """
        return _make(self.rules, players, self.options, self.custom_components, self.encoder, self.history)

    def with_encoder(self, encoder: str | Encoder, history: int = 0) -> Game:
        """Return the same game, observed in another way.

        Args:
            encoder, history: As for `envs.load`.

        Raises:
            FlorentineError: The game has no such encoder, or the history is too long.
        """
        return _make(self.rules, self._players, self.options, self.custom_components, encoder, history)

    def plays_like(self, other: Game) -> bool:
        """Return whether two games differ in nothing but how they are observed.

        Args:
            other: The game to compare with.
        """
        return self is other or self._identity() == other._identity()

    def action_name(self, action: int) -> str:
        """Return an action's name, such as `bid 5`.

        Args:
            action: Its id.

        Raises:
            IllegalActionError: The game has no such action.
        """
        return self.rules.actions[self.action_id(action)]

    def action_id(self, action: int | str) -> int:
        """Return an action's id, from 0 to `num_actions - 1`.

        Args:
            action: Its name, in any letter case and with any stray spaces, or its id as any kind of integer.

        Raises:
            IllegalActionError: The game has no such action.
        """
        if isinstance(action, str):
            found = self._action_ids.get(tidy(action))
            if found is None:
                raise IllegalActionError(
                    f"{self.name} has no action {quote(action)}{suggestion(action, self._action_ids)}; "
                    f"its actions are {self.list_actions(range(self.num_actions))}"
                )
            return found
        # A zero-dimensional array or tensor is how many policies return one action.
        number = action.item() if getattr(action, "shape", None) == () else action  # type: ignore[attr-defined]
        if not isinstance(number, int) or isinstance(number, bool) or not 0 <= number < self.num_actions:
            raise IllegalActionError(
                f"an action of {self.name} is a name or a whole number from 0 to {self.num_actions - 1}, "
                f"not {quote(number)}"
            )
        return number

    def group_actions(self, actions: Iterable[int]) -> list[str]:
        """Return the names of some actions, with each run of three or more numbers joined, as in `bid 3..40`.

        Args:
            actions: Their ids, in ascending order.
        """

        def run_of(item: tuple[int, str]) -> object:
            place, name = item
            verb, _, number = name.rpartition(" ")
            return (verb, int(number) - place) if number.isdigit() else name

        groups = []
        for _, run in itertools.groupby(enumerate(self.rules.actions[action] for action in actions), run_of):
            names = [name for _, name in run]
            groups += names if len(names) < 3 else [f"{names[0]}..{names[-1].rpartition(' ')[2]}"]
        return groups

    def list_actions(self, actions: Iterable[int], most: int = 30) -> str:
        """Return the groups of `group_actions` as one line, as a message lists them.

        Args:
            actions: Their ids, in ascending order.
            most: How many groups to give before an ellipsis.
        """
        groups = self.group_actions(actions)
        return ", ".join(groups[:most]) + (", ..." if len(groups) > most else "")

    def describe(self, observation: Any) -> dict[str, Any]:
        """Split an observation into the named fields that the game's page lists.

        Args:
            observation: An array or a tensor, of one observation or a stack of them.

        Returns:
            A view of each field in its own shape, by name. A tensor gives tensors.

        Raises:
            FlorentineError: The last axis is not `observation_size` long.
        """
        flat = observation if hasattr(observation, "reshape") else np.asarray(observation)
        shape = tuple(flat.shape)
        if shape[-1:] != (self.observation_size,):
            raise FlorentineError(
                f"an observation of {self.name} holds {self.observation_size} numbers, not shape {shape}"
            )
        return {
            name: flat[..., self.layout.slices[name]].reshape(shape[:-1] + field.shape)
            for name, field in self.layout.fields.items()
        }

    def new_state(self, seed: int | None = None, deal: Mapping[str, Any] | None = None) -> State:
        """Deal a game.

        Args:
            seed: From 0 to `2**63 - 1`. It gives the same deal in every release.
            deal: All the chance of the game, written as in a record. With neither, the deal is random.

        Returns:
            The game at its first decision.

        Raises:
            FlorentineError: Both are given, or the deal is impossible, lacks an entry or has an unknown one.
        """
        if deal is None:
            return State.from_deal(self, check_seed(seed))
        if seed is not None:
            raise FlorentineError("give a seed or a deal, not both")
        return self.read_deal(Parsed(deal, "deal"))

    def read_deal(self, deal: Parsed) -> State:
        """`new_state`, for a deal that is part of a file.

        :meta private:
        """
        dealt = np.zeros(1, self.rules.state)
        dealt["players"] = self._players
        self.rules.read_deal(dealt[0], self.components[0], deal)
        return State.from_deal(self, dealt)

    def voice(self, reader: Reader = TYPIST) -> Voice:
        """The game's words, filled in for a reader.

        :meta private:
        """
        if reader not in self._voices:
            components = quick_record(self.components, self.components.dtype)
            self._voices[reader] = Voice(self.rules.words, self.rules.actions, components, reader)
        return self._voices[reader]

    def winners_at(self, position: Record) -> tuple[int, ...]:
        """The seats that have won at the engine's record of a state. There are none before the end.

        :meta private:
        """
        if position.player != NOBODY:
            return ()
        standings = [self.rules.standing(position, self.components[0], seat) for seat in range(self._players)]
        return tuple(seat for seat, standing in enumerate(standings) if standing == max(standings))

    def draw(self, position: Record, viewer: int | None, moves: Sequence[Move]) -> Canvas | None:
        """The board at a position, under a heading and above the last of the moves. None if there is no picture.

        :meta private:
        """
        if (drawing := self.rules.drawing) is None:
            return None
        if winners := self.winners_at(position):
            turn, question = result(winners, TYPIST), ""
        else:
            turn, question = f"Seat {position.player} to move", self.voice().question(position)
        caveat = "" if self.custom_components else self.rules.words.caveat
        canvas = Canvas(BOARD, moves=moves)
        draw_heading(canvas, Heading(self.rules.title, drawing.stage(position), turn, question, caveat), viewer)
        drawing.draw(canvas, position, self.components[0], viewer)
        draw_last_moves(canvas, viewer)
        return canvas

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Game):
            return False
        return self.plays_like(other) and (self.encoder, self.history) == (other.encoder, other.history)

    def __hash__(self) -> int:
        return hash((self._identity(), self.encoder, self.history))

    def _identity(self) -> tuple[Rules, int, bytes]:
        return self.rules, self._players, self.components.tobytes()

    def __deepcopy__(self, memo: dict[int, Any]) -> Game:
        return self  # a game never changes

    def __reduce__(self) -> tuple[Any, ...]:
        return _make, (self.rules, self._players, self.options, self.custom_components, self.encoder, self.history)

    def __repr__(self) -> str:
        parts = [self.rules.full_name, f"{self._players} players"]
        parts += [option for option, is_on in self.options.items() if is_on]
        if self.custom_components is not None:
            parts.append(f"components {zlib.crc32(self.components.tobytes()):08x}")
        if self.encoder != "features":
            parts.append(self.encoder_name)
        if self.history:
            parts.append(f"history {self.history}")
        return f"<Game {', '.join(parts)}>"


def _make(rules: Rules, players: int, options: Any, components: Any, encoder: str | Encoder, history: int) -> Game:
    return Game(rules, players, options, components, encoder=encoder, history=history)


def _reload(name: str, version: int, players: int, options: dict[str, bool], components: Any) -> Game:
    """The pickles of release 0.1 name this."""
    return Game(find_rules(name, version), players, options, components)
