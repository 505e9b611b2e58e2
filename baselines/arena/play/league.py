"""The rivals of an agent in any form that they are given, and who of them sits in each game."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import PurePath
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from florentine.baselines.bots.base import BotLike, as_list, can_play, is_list
from florentine.envs import FlorentineError
from florentine.envs.core.seeds import deal_seeds
from florentine.envs.engine.jit import Array
from florentine.envs.engine.rng import MAX_SEED
from florentine.envs.util.checks import quote

MOST_WEIGHT = 1e300
LEARNER = -1  # in place of a bot's index, for a seat that the caller plays


class League:
    """Reads and checks rivals, and loads none of them.

    An entry is a bot, or a tuple or list of bots. That is a line-up: a bot for each other seat, clockwise from the
    agent. A game gets a line-up as often as its share of all the weight says. In the other games, each rival is drawn
    from the single bots by their weights. With several table sizes, a line-up is drawn only at the size that it fills.

    Args:
        rivals: A bot, a list or tuple of entries, a dict from each entry to its weight, or another league.
        table_sizes: The numbers of players that it must be able to seat.
        weights: For a list, the weight of each entry. None or empty gives all the same.
        has_agent: If False, the league fills every seat, and a line-up starts at seat 0.

    Attributes:
        bots: The distinct bots, in the order in which they first appear.
        entries: Each as an index into `bots`, or a tuple of them.
        weights: Of each entry; empty if none were given.
    """

    def __init__(
        self,
        rivals: Rivals,
        table_sizes: Iterable[int],
        weights: Iterable[float] | None = None,
        *,
        has_agent: bool = True,
    ) -> None:
        given = [] if weights is None else list(weights)
        if isinstance(rivals, League):
            listed, given = list(rivals.given()), given or list(rivals.weights)
        elif isinstance(rivals, Mapping) and not can_play(rivals):
            if given:
                raise FlorentineError("a dict of rivals holds their weights, so give no weights beside it")
            listed, given = list(rivals), list(rivals.values())
        else:
            listed = as_list(rivals)
        if not listed:
            raise FlorentineError("the rivals must be a bot, or a list or dict of at least one")
        if given and len(given) != len(listed):
            raise FlorentineError(f"give one weight for each of the {len(listed)} rivals, not {len(given)}")
        self.bots: list[Any] = []
        self._indices: dict[object, int] = {}
        self.entries = [tuple(map(self._enter, each)) if is_list(each) else self._enter(each) for each in listed]
        self.weights: tuple[float, ...] = tuple(map(_weight, given, listed))
        sizes = sorted(set(table_sizes))
        self._agents, self._players = int(has_agent), sizes[-1]
        self._check_fit(listed, sizes)

    def given(self) -> tuple[Any, ...]:
        """The entries with their bots in place of the indices. With `weights` they make the same league again."""
        return self.spelled(self.bots)

    def spelled(self, labels: Sequence[Any]) -> tuple[Any, ...]:
        """The entries with a label in place of each bot, such as its name or the loaded bot."""
        return tuple(
            tuple(labels[bot] for bot in entry) if isinstance(entry, tuple) else labels[entry] for entry in self.entries
        )

    def shares(self) -> dict[int | tuple[int, ...], float]:
        """Each distinct entry that can be drawn, with its share of all the weight."""
        total, shares = self._weight_of(range(len(self.entries))), defaultdict[int | tuple[int, ...], float](float)
        for number, entry in enumerate(self.entries):
            shares[entry] += self._weight_of([number])
        return {entry: weight / total for entry, weight in shares.items() if weight}

    def draw(self, table_sizes: ArrayLike, seed: int) -> Array:
        """Indices into `bots` for the other seats of each game, clockwise from the agent.

        The array is `[games, largest table size - 1]`. An absent seat holds any valid index. With more games, the
        draw starts with the shorter one.
        """
        sizes = np.asarray(table_sizes)
        # These seeds stand in for NumPy's draws, which may change with its version.
        seats = self._players - self._agents
        by_seat = deal_seeds(seed, len(sizes) * seats).reshape(len(sizes), seats)
        singles = [number for number, entry in enumerate(self.entries) if not isinstance(entry, tuple)]
        drawn = np.zeros_like(by_seat)
        if self._weight_of(singles):
            drawn = np.array([self.entries[number] for number in singles])[self._pick(singles, by_seat)]
        if len(singles) == len(self.entries):
            return drawn
        by_game = deal_seeds(seed ^ MAX_SEED, len(sizes))
        for size in np.unique(sizes).tolist():
            games, fitting = np.flatnonzero(sizes == size), self._fitting(size)
            for game, place in zip(games, self._pick(fitting, by_game[games]), strict=True):
                if isinstance(entry := self.entries[fitting[place]], tuple):
                    drawn[game, : len(entry)] = entry
        return drawn

    def seating(self, table_sizes: ArrayLike, seats: ArrayLike, seed: int) -> Array:
        """The same by seat, as `[games, largest table size]`, with LEARNER in each game's seat of `seats`."""
        sizes, own = np.asarray(table_sizes)[:, None], np.asarray(seats)[:, None]
        clockwise = np.hstack([np.full_like(own, LEARNER), self.draw(table_sizes, seed)])
        places = np.arange(self._players)
        return np.take_along_axis(clockwise, np.where(places < sizes, (places - own) % sizes, places), axis=1)

    def _enter(self, bot: Any) -> int:
        """A bot that is listed twice is entered once, so that it moves in one batch."""
        key = bot if isinstance(bot, str | PurePath | int) else id(bot)
        if key not in self._indices:
            self._indices[key] = len(self.bots)
            self.bots.append(bot)
        return self._indices[key]

    def _check_fit(self, listed: Sequence[Any], sizes: Sequence[int]) -> None:
        for entry in filter(is_list, listed):
            if len(entry) + self._agents not in sizes:
                wanted = " or ".join(f"the {size - self._agents} rivals at a table of {size}" for size in sizes)
                raise FlorentineError(f"a line-up names {wanted}, not {len(entry)} as in {quote(entry)}")
        for size in sizes:
            if not self._fitting(size):
                raise FlorentineError(f"no line-up names the {size - self._agents} rivals at a table of {size}")
            if not self._weight_of(self._fitting(size)):
                raise FlorentineError(f"the weights of the rivals at a table of {size} are all 0")

    def _fitting(self, size: int) -> list[int]:
        """The numbers of the entries that can be drawn at a table size."""
        numbered, seats = enumerate(self.entries), size - self._agents
        return [number for number, entry in numbered if not isinstance(entry, tuple) or len(entry) == seats]

    def _weight_of(self, numbers: Sequence[int]) -> float:
        return sum(self.weights[number] for number in numbers) if self.weights else len(numbers)

    def _pick(self, numbers: Sequence[int], seeds: Array) -> Array:
        """For each seed, a place in a list of entries' numbers."""
        weights = np.array([self.weights[number] if self.weights else 1.0 for number in numbers])
        if (weights == weights[0]).all():
            return seeds % len(numbers)
        bounds = np.cumsum(weights / weights.max())
        return np.searchsorted(bounds / bounds[-1], seeds % 2**53 / 2**53, side="right")


Rivals: TypeAlias = BotLike | Sequence[Any] | Mapping[Any, float] | League


def _weight(weight: Any, entry: Any) -> float:
    number = weight.item() if isinstance(weight, np.generic) else weight
    if isinstance(number, bool) or not isinstance(number, int | float | Fraction) or not 0 <= number <= MOST_WEIGHT:
        name = quote(getattr(entry, "name", entry))
        raise FlorentineError(f"the weight of {name} must be a finite number of at least 0, not {quote(weight)}")
    return float(number)
