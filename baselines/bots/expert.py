"""The `expert` bot: a race between a network's likeliest moves, in which the network plays on in every seat."""

from __future__ import annotations

import os
import tomllib
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from florentine.baselines.bots.base import Bot
from florentine.baselines.bots.rollouts import Assess, Rollouts
from florentine.baselines.bots.search import decision_seed
from florentine.baselines.networks.loading import load_network_bot
from florentine.baselines.networks.network import NetworkBot
from florentine.envs import Batch, FlorentineError, Game, State, Step
from florentine.envs.core.seeds import deal_seeds
from florentine.envs.engine.jit import Array
from florentine.envs.util.checks import check_integer, check_seed, quote
from florentine.envs.util.files import PathLike, user_path

MOST_ROLLOUTS = 100_000
MOST_DEPTH = 10_000
GUIDES = (1, 2, 3)  # for each version of the expert, that of the `pretrained` which guides the packaged one
ONE_WORLD_VARIANCE = 0.01  # one world shows no variance, so this usual one stands in


@dataclass(frozen=True)
class ExpertSettings:
    """How the expert goes about one game, at its default budget. Returns are in units of `spread`."""

    rollouts: int  # the budget of a decision, unless expert:N gives another
    breadth: int  # the most moves that it tries
    least_odds: float  # a move is tried if it is at least this likely, as a share of the likeliest's probability
    depth: int  # these three are those of `Rollouts`
    fade: float
    temperature: float
    first_worlds: int  # before the first look at the race; each later look is after `growth` times as many
    growth: int
    trust: float  # the return by which a move must be better for each unit of log probability that it trails by
    doubt: float  # and more for each unit of the variance of its mean gain
    reach: float  # a move drops out when even this many standard errors more would not gain `least_gain`
    least_gain: float
    spread: float  # the points of lead or score that swing as much as the win does
    lead_weight: float  # of a network whose file does not say
    score_weight: float


def read_settings(game: Game, version: int = 0) -> ExpertSettings:
    """Each version lists only what differs from the one before it."""
    versions = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    values: dict[str, Any] = {}
    for number in range(version + 1):
        tables = versions[f"v{number}"]
        values |= tables["any"] | tables.get(game.rules.full_name, {})
    return ExpertSettings(**values)


class Found(NamedTuple):
    """What `ExpertBot.search` found in each game of a batch."""

    actions: Array  # [size], which it would play; -1 in a finished game
    values: Array  # [size, num_actions], each move's return to come; NaN for a move that it did not try


class Race:
    """The moves of one decision that are still in the running, and their returns in the same worlds."""

    def __init__(self, row: int, actions: Array, probabilities: Array, seed: int, budget: int) -> None:
        self.row, self.actions, self.log_priors, self.seed = row, actions, np.log(probabilities), seed
        self.left, self.returns, self.best = budget, np.zeros((len(actions), 0)), int(actions[0])
        self.tried: dict[int, Array] = {}  # each move's returns, also once it has dropped out

    def next_worlds(self, first: int, growth: int) -> Array:
        """The seeds of the worlds for the next stretch; none if the race is over."""
        done, affordable = self.returns.shape[1], self.left // len(self.actions) if len(self.actions) > 1 else 0
        count = done * (growth - 1) or first
        count = affordable if affordable < 2 * count else count  # a short last stretch would not be worth its time
        self.left -= count * len(self.actions)
        return deal_seeds(self.seed, done + count)[done:]

    def add(self, returns: Array, settings: ExpertSettings) -> None:
        """The network's opinion stands until the rollouts outweigh it, which takes more where they are noisy."""
        self.returns = returns = np.hstack([self.returns, returns.reshape(len(self.actions), -1)])
        self.tried.update(zip(self.actions.tolist(), returns, strict=True))
        worlds = returns.shape[1]
        luck = returns - returns.mean(axis=0)  # what a world does to every move says nothing about any
        variance = 2 * luck.var(axis=1).sum() / (len(returns) - 1) / (worlds - 1) if worlds > 1 else ONE_WORLD_VARIANCE
        merits = returns.mean(axis=1) + (settings.trust + settings.doubt * variance) * self.log_priors
        self.best = int(self.actions[merits.argmax()])
        hopes = returns.mean(axis=1) + settings.trust * self.log_priors
        running = hopes + settings.reach * variance**0.5 >= hopes[merits.argmax()] + settings.least_gain
        running[merits.argmax()] = True
        self.actions, self.log_priors, self.returns = self.actions[running], self.log_priors[running], returns[running]

    def values(self) -> list[float]:
        """Of the moves in `tried`. One that dropped out is set against the best in the worlds that both met."""
        best = self.tried[self.best]
        return [best.mean() + (own - best[: len(own)]).mean() for own in self.tried.values()]


class ExpertBot(Bot):
    """Searches with a network. Its move depends only on its seed and on what the player to move knows.

    The network's value must be the mover's undiscounted return to come: the win share, plus `lead_weight` for each
    point of lead and `score_weight` for each point of score still to be gained.

    Args:
        game: From `envs.load`.
        network: A network bot from `load_bot`, or the path of one. Or else a function from observations of `game` and
            masks to probabilities and values, such as a bot's `assess_many`. It gets arrays, and may return tensors.
            It is called afresh for every search, so it may read a network that is still learning.
        rollouts: The most playouts for a decision, from 1 to 100,000. None is the game's default, and 1 is the bare
            network. A larger budget also tries more moves and looks further ahead.
        seed: Decides the worlds that it imagines. None takes one from the system.
        lead_weight: By default what the network's file says. A file that does not say is taken to have that of
            `pretrained-v0`, and a function to have 0.
        score_weight: The same for the score.
        version: N searches as `expert-vN` does. From 1 the rivals in Medici draw their moves. 2 does less work, and
            in Medici overrules its network less often.
        moves: How many of the network's likeliest moves it tries, however unlikely. They share the `rollouts`. By
            default that follows from the budget, and very unlikely moves are left out.
        depth: A playout ends at its mover's first decision after this many further decisions, by anyone. So 0 is a
            search of one turn. By default it follows from the budget.

    Raises:
        FlorentineError: The network gives no values, is of another game, or has a memory. A playout would need the
            rivals' memories, which hold their secrets.
    """

    deals_at_once = 50  # with fewer, most of the time goes to the calls and not to their rows

    def __init__(
        self,
        game: Game,
        network: NetworkBot | Assess | str | os.PathLike[str],
        rollouts: int | None = None,
        seed: int | None = 0,
        *,
        lead_weight: float | None = None,
        score_weight: float | None = None,
        version: int = 0,
        moves: int | None = None,
        depth: int | None = None,
    ) -> None:
        self.seed = check_seed(seed)
        super().__init__(self.seed)
        if not isinstance(game, Game):
            raise FlorentineError(f"game must come from envs.load, not {quote(game)}")
        if isinstance(network, str | os.PathLike):
            network = load_network_at(network, game)
        settings = read_settings(game, check_integer("version", version, 0, len(GUIDES) - 1))
        self.game, self.settings = game, settings
        budget = settings.rollouts if rollouts is None else rollouts
        self.rollouts = check_integer("the N of expert:N", budget, 1, MOST_ROLLOUTS)
        chosen = "".join(f",{name}={own}" for name, own in [("moves", moves), ("depth", depth)] if own is not None)
        self.name = f"expert-v{version}:{self.rollouts}{chosen}@{getattr(network, 'name', 'policy')}"
        if isinstance(network, NetworkBot):
            self.made_of, self.network_path = network.made_of, network.network_path
        self._view, assess, design = _parts_of(network, game)
        lead_weight = _weight("lead_weight", lead_weight, design, game)
        score_weight = _weight("score_weight", score_weight, design, game)
        self._unit = 1 + settings.spread * (lead_weight + score_weight)

        # A larger budget looks wider and deeper, as well as at more worlds.
        scale = self.rollouts / settings.rollouts
        self._breadth = min(max(round(settings.breadth * scale**0.25), 2), self.rollouts)
        self._least_odds = settings.least_odds / scale
        self._first_worlds = max(round(settings.first_worlds * scale), settings.first_worlds)
        if moves is not None:
            self._breadth, self._least_odds = check_integer("moves", moves, 1, self.rollouts), 0.0
        depth = round(settings.depth * scale**0.25) if depth is None else check_integer("depth", depth, 0, MOST_DEPTH)
        self._rollouts = Rollouts(assess, lead_weight, score_weight, depth, settings.fade, settings.temperature)
        start = Batch(self._view, 2, seed=0).reset()
        self._rollouts.ask(start.observation, start.action_mask)  # a network without values is refused now

    def reseed(self, seed: int) -> None:
        self.seed = seed

    def choose(self, state: State) -> int:
        return int(self._race(Batch.from_states([state], seed=0, game=self._view))[0][0])

    def choose_rows(self, batch: Batch, step: Step, rows: Array) -> Array:
        return self._race(self._roots(batch, rows))[0]

    def search(self, batch: Batch) -> Found:
        """Search in every game of a batch at once. The games do not move, and need no history.

        Args:
            batch: Games of the bot's rules, at any table sizes.

        Returns:
            A named tuple. `actions` is `[size]`: what the bot would play, or -1 in a finished game. That is the
            network's likeliest move unless the playouts outweigh it, so it need not have the highest value. `values` is
            float32 `[size, num_actions]`: each move's mean return to come, in the units of the network's value, with
            NaN for a move that it did not try. The move that it would play always has one.

        Raises:
            FlorentineError: The batch is of another game.
        """
        if not isinstance(batch, Batch):
            raise FlorentineError(f"search takes an envs.Batch, not {quote(batch)}; Batch.from_states makes one")
        found = Found(np.full(batch.size, -1), np.full(batch.legal.shape, np.nan, np.float32))
        going = np.flatnonzero(batch.legal.any(axis=1))
        if not len(going):
            return found
        roots = self._roots(batch, going)
        actions, races = self._race(roots)
        found.actions[going] = actions
        for race in races:
            found.values[going[race.row], list(race.tried)] = self._unit * np.array(race.values())
        if len(alone := np.setdiff1d(np.arange(roots.size), [race.row for race in races])):
            found.values[going[alone], actions[alone]] = self._value_alone(roots, alone, actions[alone])
        return found

    def _roots(self, batch: Batch, rows: Array) -> Batch:
        return batch.take(rows, game=self._view, redeal=False, keep_history=False)

    def _value_alone(self, roots: Batch, rows: Array, actions: Array) -> Array:
        """Of moves that had no other to race, each with one move's share of the budget."""
        count, seen = self.rollouts // self._breadth, roots.latest.observation
        worlds = np.concatenate([deal_seeds(decision_seed(self.seed, seen[row]), count) for row in rows])
        returns = self._rollouts.returns(roots, rows.repeat(count), worlds, actions.repeat(count))
        return returns.reshape(-1, count).mean(axis=1)

    def _race(self, roots: Batch) -> tuple[Array, list[Race]]:
        """The best move in each game, and the races of those in which several were worth trying."""
        step = roots.latest
        probabilities, _ = self._rollouts.ask(step.observation, step.action_mask)
        actions = probabilities.argmax(axis=1)
        worth_trying = (probabilities > 0) & (probabilities >= self._least_odds * probabilities.max(axis=1)[:, None])
        races = []
        for row in np.flatnonzero(np.minimum(worth_trying.sum(axis=1), self._breadth) > 1).tolist():
            tried = np.flatnonzero(worth_trying[row])
            tried = tried[np.argsort(-probabilities[row, tried], kind="stable")[: self._breadth]]
            seed = decision_seed(self.seed, step.observation[row])
            races.append(Race(row, tried, probabilities[row, tried], seed, self.rollouts))
        running = races
        while running:
            running = self._run_on(roots, running)
        actions[[race.row for race in races]] = [race.best for race in races]
        return actions, races

    def _run_on(self, roots: Batch, races: list[Race]) -> list[Race]:
        """Run one stretch of all the races in one batch, and return those that took part."""
        stretches = [(race, race.next_worlds(self._first_worlds, self.settings.growth)) for race in races]
        stretches = [(race, worlds) for race, worlds in stretches if len(worlds)]
        if not stretches:
            return []
        sizes = [len(race.actions) * len(worlds) for race, worlds in stretches]
        returns = self._rollouts.returns(
            roots,
            np.repeat([race.row for race, _ in stretches], sizes),
            np.concatenate([np.tile(worlds, len(race.actions)) for race, worlds in stretches]),
            np.concatenate([np.repeat(race.actions, len(worlds)) for race, worlds in stretches]),
        )
        for (race, _), part in zip(stretches, np.split(returns / self._unit, np.cumsum(sizes)[:-1]), strict=True):
            race.add(part, self.settings)
        return [race for race, _ in stretches]


def load_network_at(path: PathLike, game: Game) -> NetworkBot:
    """The network of a training run or a file, named by its path."""
    if not os.path.exists(file := user_path(path)):  # noqa: PTH110 (Path.exists raises on a long name)
        raise FlorentineError(f"{os.fspath(path)}: there is no such training run or weights file")
    bot = load_network_bot(file, game, os.fspath(path))
    bot.network_path = file.absolute()
    return bot


def _parts_of(network: Any, game: Game) -> tuple[Game, Assess, Any]:
    """The game as the network observes it, its function, and its design if it has one."""
    if isinstance(network, NetworkBot):
        if network.has_memory:
            raise FlorentineError(
                f"expert cannot search with {quote(network.name)}, which has a memory: "
                "it would need the rivals' memories, which hold their secrets"
            )
        if network.network.game.rules is not game.rules:
            raise FlorentineError(f"{quote(network.name)} was loaded for {network.network.game.name}, not {game.name}")
        return network.view_of(game), network.assess_many, network.network.design
    if not callable(network):
        raise FlorentineError(
            "expert needs a network bot, the path of one, or a function from observations and masks to "
            f"probabilities and values, not {quote(getattr(network, 'name', network))}"
        )
    return game, network, None


def _weight(name: str, given: float | None, design: Any, game: Game) -> float:
    """As given, else as the network's file says. The value of a plain function is by default the win share."""
    if given is not None:
        if not isinstance(given, Real) or not 0 <= given <= 100:
            raise FlorentineError(f"{name} must be a number from 0 to 100, not {quote(given)}")
        return float(given)
    return 0.0 if design is None else reward_weight(name, design, game)


def reward_weight(name: str, design: Any, game: Game) -> float:
    """`lead_weight` or `score_weight`. A file that does not say is taken to have that of `pretrained-v0`."""
    return float(getattr(read_settings(game) if getattr(design, name) is None else design, name))
