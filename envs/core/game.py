"""A game at one player count, with its options and components."""

import itertools
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from florentine.envs.core.checks import check_integer, check_name, check_seed, quote, suggestion, tidy
from florentine.envs.core.components import load_components, packaged_file
from florentine.envs.core.errors import FlorentineError, IllegalActionError
from florentine.envs.core.files import PathLike
from florentine.envs.core.parsed import Parsed
from florentine.envs.core.registry import find_rules
from florentine.envs.core.rules import Rules
from florentine.envs.core.state import State
from florentine.envs.engine.cache import direct
from florentine.envs.engine.jit import Array
from florentine.envs.engine.kernels import build_engine


class Game:
    """Deals states and names their actions and observations. Make one with `envs.load`."""

    def __init__(
        self,
        rules: Rules,
        players: int,
        options: Mapping[str, Any],
        components: PathLike | Mapping[str, Any] | None = None,
    ) -> None:
        counts = rules.player_counts
        self.rules = rules
        self.name = rules.name
        self.version = rules.version
        self._players = check_integer(f"players for {rules.name}", players, counts[0], counts[-1])
        self.num_actions = len(rules.actions)
        self.observation_size = rules.observation.size
        self.engine = build_engine(rules)
        self.components, self.custom_components = load_components(rules, components)
        self.options = dict.fromkeys(rules.options, False)
        for key, value in options.items():
            option = check_name(f"{rules.name} option", key, rules.options)
            if not isinstance(value, bool | np.bool_):
                raise FlorentineError(f"option {option} must be true or false, not {quote(value)}")
            self.options[option] = self.components[option] = bool(value)
        self._action_ids = {name: action for action, name in enumerate(rules.actions)}

    @property
    def players(self) -> int:
        return self._players

    @property
    def packaged_components(self) -> Path:
        """The game's own components file, to copy and correct."""
        return packaged_file(self.rules)

    @cached_property
    def _advance(self) -> Callable[[Array, Array, Array, int], int]:
        return direct(self.engine.advance, np.zeros(1, self.rules.state), self.components, np.zeros(1, np.bool_), 0)

    @cached_property
    def _observe(self) -> Callable[[Array, Array, int, Array], None]:
        states = np.zeros(1, self.rules.state)
        return direct(self.engine.observe_one, states, self.components, 0, np.zeros(1, np.float32))

    def with_players(self, players: int) -> "Game":
        """The same game, options and components at another table size."""
        return Game(self.rules, players, self.options, self.custom_components)

    def action_name(self, action: int) -> str:
        return self.rules.actions[self.action_id(action)]

    def action_id(self, action: int | str) -> int:
        """The id of an action given by its name, or by its id as any kind of integer."""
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
        """The actions' names, with runs of numbers joined as in `bid 3..40`."""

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
        """The actions as a message lists them."""
        groups = self.group_actions(actions)
        return ", ".join(groups[:most]) + (", ..." if len(groups) > most else "")

    def describe(self, observation: Array) -> dict[str, Array]:
        """An observation, or a stack of them, split into its named, shaped fields."""
        flat = np.asarray(observation)
        if flat.shape[-1:] != (self.observation_size,):
            raise FlorentineError(
                f"an observation of {self.name} holds {self.observation_size} numbers, not shape {flat.shape}"
            )
        layout = self.rules.observation
        return {
            name: flat[..., layout.slices[name]].reshape(flat.shape[:-1] + field.shape)
            for name, field in layout.fields.items()
        }

    def new_state(self, seed: int | None = None, deal: Mapping[str, Any] | None = None) -> State:
        """A game at its first decision, dealt from a seed, from a written deal, or else at random."""
        dealt = np.zeros(1, self.rules.state)
        if deal is None:
            self.engine.deal(dealt, self.components, self._players, check_seed(seed))
        elif seed is not None:
            raise FlorentineError("give a seed or a deal, not both")
        else:
            dealt["players"] = self._players
            self.rules.read_deal(dealt[0], self.components[0], Parsed(deal, "deal"))
        return State.from_deal(self, dealt)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[Rules, int, bytes]:
        return self.rules, self._players, self.components.tobytes()

    def __deepcopy__(self, memo: dict[int, Any]) -> "Game":
        return self  # a game never changes

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, (self.rules, self._players, self.options, self.custom_components)

    def __repr__(self) -> str:
        options = "".join(f", {option}" for option, value in self.options.items() if value)
        return f"<Game {self.rules.full_name}, {self._players} players{options}>"


def _reload(name: str, version: int, players: int, options: dict[str, bool], components: Any) -> Game:
    """The pickles of release 0.1 name this."""
    return Game(find_rules(name, version), players, options, components)
