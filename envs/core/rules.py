"""What a game supplies to the core."""

import importlib
import re
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from florentine.envs.core.checks import check_integer, quote, tidy
from florentine.envs.core.errors import FlorentineError
from florentine.envs.core.layout import Layout, Link
from florentine.envs.core.parsed import Parsed
from florentine.envs.core.registry import MOST_VERSION, reduce_rules
from florentine.envs.engine.jit import Array, Record

_import_once = cache(importlib.import_module)  # a story asks for its words several times a move

MOST_SEATS = 8
USUAL_PLAYERS = 4
MOST_ACTIONS = 8000  # so that a move fits in 16 bits


@dataclass(frozen=True, eq=False)
class Encoding:
    """A compiled way to observe a game."""

    layout: Layout
    observe: Callable[[Record, Record, int, Record], None]  # fill a seat's zeroed observation
    links: tuple[Link, ...] = ()


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Rules:
    """One version of one game.

    `state` is a record with at least `players`, `player` (the seat to move, NOBODY once the game is over)
    and `scores`. `components` is a record of the game's tables, with a 0 or 1 field for each option.
    """

    NAME: ClassVar = re.compile(r"(?!.*[-_]v[0-9]+$)[a-z][a-z0-9_-]{0,39}")

    name: str
    title: str
    version: int = 0
    folder: Path  # holds components.toml
    player_counts: range
    options: Mapping[str, str] = field(default_factory=dict)  # what each option does; all are off by default
    state: np.dtype[Any]
    components: np.dtype[Any]
    actions: tuple[str, ...]
    observation: Layout
    links: tuple[Link, ...] = ()

    # Compiled. Each takes the state and the components first.
    shuffle: Callable[[Record, Record, Record], None]  # draw a deal into a zeroed state, given a generator
    start: Callable[[Record, Record], None]  # set a dealt state up for its first decision
    mark_legal: Callable[[Record, Record, Array], None]  # mark a cleared mask; the game is not over
    apply: Callable[[Record, Record, int], None]  # play a legal action; the core plays forced ones
    standing: Callable[[Record, Record, int], int]  # a seat's result with its tie-breaks; more is better
    observe: Callable[[Record, Record, int, Record], None]  # fill a seat's zeroed observation
    resample: Callable[[Record, Record, Record], None]  # deal afresh what the player to move cannot know

    # Plain Python.
    read_components: Callable[[Parsed, Record], None]  # check a file's tables into the record
    read_deal: Callable[[Record, Record, Parsed], None]  # check a deal into a zeroed state
    write_deal: Callable[[Record, Record], dict[str, Any]]  # the deal of a state that has not started
    view: Callable[[Record, Record, int | None], str]  # ASCII text of what a seat sees; None shows all

    # Optional.
    raw: Encoding | None = None  # the `raw` encoder
    secret_actions: tuple[str, ...] = ()  # how rivals read a secret choice, as in "keep ?"; numbered on from `actions`
    # Compiled: the number under which rivals see an action that is about to be played, or NOBODY if they do not see
    # it at all. None if all actions are public.
    seen_as: Callable[[Record, Record, int], int] | None = None
    story: Any = None  # a module, or its name, with the words that render/story.py describes
    picture: Any = None  # a module, or its name, with the functions that render/pictures.py describes

    token: str = field(default_factory=secrets.token_hex, init=False)  # stands for this object in other processes

    def __post_init__(self) -> None:
        """Compiled code trusts all of this."""
        if not isinstance(self.name, str) or not self.NAME.fullmatch(self.name):
            raise FlorentineError(f"a game's name is a short word in lower case, like 'pig', not {quote(self.name)}")
        check_integer("version", self.version, 0, MOST_VERSION)
        counts, fields = self.player_counts, self.state.names or ()
        if not (
            isinstance(counts, range) and counts and counts.step == 1 and 2 <= counts[0] <= counts[-1] <= MOST_SEATS
        ):
            raise FlorentineError(f"player_counts must be a range within 2 to {MOST_SEATS}, not {quote(counts)}")
        if not {"players", "player", "scores"} <= set(fields) or self.state["scores"].shape < (counts[-1],):
            raise FlorentineError(f"the state of {self.name} needs `players`, `player` and {counts[-1]} `scores`")
        if any(self.state[name].base not in (np.int32, np.int64) for name in ("players", "player", "scores")):
            raise FlorentineError(f"`players`, `player` and `scores` of {self.name} must be 32-bit or 64-bit integers")
        check_integer(f"the number of actions of {self.name}", len(self.history_names), 2, MOST_ACTIONS)
        if missing := [option for option in self.options if option not in (self.components.names or ())]:
            raise FlorentineError(f"the components of {self.name} need a field for the option {missing[0]}")
        if list(self.actions) != list(dict.fromkeys(map(tidy, self.actions))):
            raise FlorentineError(f"the actions of {self.name} need names that differ, in lower case")

    @property
    def full_name(self) -> str:
        """As in `medici-v0`."""
        return f"{self.name}-v{self.version}"

    @property
    def history_names(self) -> tuple[str, ...]:
        """The names of a history's entries, by number."""
        return (*self.actions, *self.secret_actions)

    def words(self, name: str, default: Any = None) -> Any:
        """Something from the game's story module, in which everything is optional."""
        return getattr(_import_once(self.story) if isinstance(self.story, str) else self.story, name, default)

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_rules(self)

    def __repr__(self) -> str:
        return f"<Rules of {self.full_name}>"


def usual_players(rules: Rules) -> int:
    """Four, or as near as the game allows."""
    return min(max(USUAL_PLAYERS, rules.player_counts[0]), rules.player_counts[-1])
