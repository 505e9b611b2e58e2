"""What a game supplies to the core."""

from __future__ import annotations

import pkgutil
import re
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from florentine.envs.core.layout import Layout, Link
from florentine.envs.core.registry import MOST_VERSION, reduce_rules
from florentine.envs.drawing.picture import Picture
from florentine.envs.engine.jit import Array, Record
from florentine.envs.util.checks import check_integer, quote, tidy
from florentine.envs.util.errors import FlorentineError
from florentine.envs.util.parsed import Parsed
from florentine.envs.words.words import Words

_import_once = cache(pkgutil.resolve_name)  # a page asks for the picture at each of its moves

NO_WORDS = Words()
MOST_SEATS = 8
USUAL_PLAYERS = 4
MOST_ACTIONS = 8000  # so that a move fits in 16 bits


@dataclass(frozen=True, eq=False)
class Encoding:
    """A compiled way to observe a game, for `Rules.raw`.

    Attributes:
        layout: The fields of the observation.
        observe: `observe(state, components, seat, out)` fills a seat's zeroed observation. It is compiled.
        links: The row of a table that each action is about, if there is one.
    """

    layout: Layout
    observe: Callable[[Record, Record, int, Record], None]
    links: tuple[Link, ...] = ()


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Rules:
    """One version of one game: all that the core needs to play it.

    Give every field as a keyword. A compiled function is one with `@jit`. Below, `state` and `components` stand for
    records of those two types. `florentine.envs.toolkit` has all else that you need to import.

    Attributes:
        name: A short word in lower case, such as `pig`.
        title: The game's name as people write it.
        version: It goes up with any change to a released game's actions, observations or rules.
        folder: Where its `components.toml` is.
        player_counts: A range within 2 to 8.
        options: A sentence for each rule option, by name. All are off by default.
        state: A record type from `record_dtype`, with at least `players`, `player` and `scores`. `player` is the seat
            to move, and `NOBODY` once the game is over.
        components: The record type of the cards and tables, with a 0 or 1 field for each option.
        actions: The actions' names in lower case, in the order of their ids.
        observation: The `Layout` of the `features` encoder.
        links: The row of a table that each action is about, for networks that share weights across rows.
        shuffle: Compiled. `shuffle(state, components, rng)` draws a deal, which is all of the game's chance, into a
            state that is zero but for `players`.
        start: Compiled. `start(state, components)` sets a dealt state up for its first decision.
        mark_legal: Compiled. `mark_legal(state, components, mask)` marks a cleared mask. It is called only before the
            end, and must mark some action.
        apply: Compiled. `apply(state, components, action)` plays a legal action. The core plays the forced ones.
        standing: Compiled. `standing(state, components, seat)` is a seat's result with its tie-breaks, as a whole
            number. More is better.
        observe: Compiled. `observe(state, components, seat, out)` fills a seat's zeroed observation.
        resample: Compiled. `resample(state, components, rng)` deals afresh all that the mover cannot know.
        read_components: `read_components(parsed, components)` checks a file's tables into the record.
        read_deal: `read_deal(state, components, parsed)` checks a written deal into a state, as `shuffle` draws one.
        write_deal: `write_deal(state, components)` gives the deal of a state that has not started, as JSON values.
        view: `view(state, components, seat)` gives what a seat sees as ASCII text. A seat of None sees all.
        raw: Optional. The `Encoding` for `encoder="raw"`.
        secret_actions: Optional. How rivals read a secret choice, as in `keep ?`. Their numbers follow the actions'.
        seen_as: Optional, and compiled. `seen_as(state, components, action)` is the number under which rivals see an
            action that is about to be played, or `NOBODY` if they do not see it. Without it, all actions are public.
        story: Optional. The game's `Words`, or their place as in `pig.story:WORDS`, which is imported when they are
            first needed. Without them, a story lists the moves.
        picture: Optional. A module that draws the game, or its name. Without it, a picture shows the text view.

    Raises:
        FlorentineError: The name, the player counts, the records or the actions are not as described here.
    """

    NAME: ClassVar = re.compile(r"(?!.*[-_]v[0-9]+$)[a-z][a-z0-9_-]{0,39}")

    name: str
    title: str
    version: int = 0
    folder: Path
    player_counts: range
    options: Mapping[str, str] = field(default_factory=dict)
    state: np.dtype[Any]
    components: np.dtype[Any]
    actions: tuple[str, ...]
    observation: Layout
    links: tuple[Link, ...] = ()

    # Compiled.
    shuffle: Callable[[Record, Record, Record], None]
    start: Callable[[Record, Record], None]
    mark_legal: Callable[[Record, Record, Array], None]
    apply: Callable[[Record, Record, int], None]
    standing: Callable[[Record, Record, int], int]
    observe: Callable[[Record, Record, int, Record], None]
    resample: Callable[[Record, Record, Record], None]

    # Plain Python.
    read_components: Callable[[Parsed, Record], None]
    read_deal: Callable[[Record, Record, Parsed], None]
    write_deal: Callable[[Record, Record], dict[str, Any]]
    view: Callable[[Record, Record, int | None], str]

    # Optional.
    raw: Encoding | None = None
    secret_actions: tuple[str, ...] = ()
    seen_as: Callable[[Record, Record, int], int] | None = None
    story: Words | str | None = None
    picture: Any = None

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
        """The name with the version, as in `medici-v0`."""
        return f"{self.name}-v{self.version}"

    @property
    def history_names(self) -> tuple[str, ...]:
        """The names of a history's entries, by number."""
        return (*self.actions, *self.secret_actions)

    @property
    def words(self) -> Words:
        """The `Words` that `story` gives, or empty ones."""
        words = _import_once(self.story) if isinstance(self.story, str) else self.story or NO_WORDS
        if not isinstance(words, Words):
            raise FlorentineError(f"the story of {self.name} must be a toolkit.Words, not {quote(words)}")
        return words

    @property
    def drawing(self) -> Picture | None:
        """The functions of the module that `picture` gives, or None."""
        module = _import_once(self.picture) if isinstance(self.picture, str) else self.picture
        return None if module is None else Picture.of(module)

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_rules(self)

    def __repr__(self) -> str:
        return f"<Rules of {self.full_name}>"


def usual_players(rules: Rules) -> int:
    """Four, or as near as the game allows."""
    return min(max(USUAL_PLAYERS, rules.player_counts[0]), rules.player_counts[-1])
