"""What a game supplies to the core."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from florentine.envs.core.layout import Layout, Link
from florentine.envs.core.parsed import Parsed
from florentine.envs.engine.jit import Array, Record


@dataclass(frozen=True, eq=False)
class Encoding:
    """A compiled way to observe a game."""

    layout: Layout
    observe: Callable[[Record, Record, int, Record], None]  # fill a seat's zeroed observation
    links: tuple[Link, ...] = ()


@dataclass(frozen=True, eq=False)
class Rules:
    """One version of one game.

    `state` is a record with at least `players`, `player` (the seat to move, NOBODY once the game is over)
    and `scores`. `components` is a record of the game's tables, with a 0 or 1 field for each option.
    """

    name: str
    title: str
    version: int
    folder: Path  # holds the kernel sources and components.toml
    player_counts: range
    options: Mapping[str, str]  # what each option does; all are off by default
    state: np.dtype[Any]
    components: np.dtype[Any]
    actions: tuple[str, ...]
    observation: Layout
    links: tuple[Link, ...]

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
    # Compiled: the number under which rivals see an action that is about to be played. None if all are public.
    seen_as: Callable[[Record, Record, int], int] | None = None
    story: Any = None  # a module, or its name, with the words that render/story.py describes
    picture: Any = None  # a module, or its name, with the functions that render/pictures.py describes
