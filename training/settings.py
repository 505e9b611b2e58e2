"""The settings of a training run, which are also the flags of `florentine train`."""

# ruff: noqa: RUF009

from __future__ import annotations

import inspect
import json
import math
import os
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields
from typing import Any

import numpy as np

from florentine.baselines.arena.play.league import League
from florentine.baselines.bots.base import WAYS_TO_PLAY, can_play, is_factory, is_list, own_attribute
from florentine.baselines.networks.weights import NORMS, Design
from florentine.envs import GAMES, Encoder, FlorentineError, Game, State
from florentine.envs.engine.rng import MAX_SEED
from florentine.envs.games import find_encoder, find_rules
from florentine.envs.util.checks import check_integer, check_name, quote, tidy
from florentine.envs.util.files import user_path
from florentine.training.defaults import Default, resolve

MOST_ROLLOUT = 2**22
NETWORKS = ("sets", "mlp", "gru")
CHOICES = {
    "clock": ("wall", "cpu"),
    "optimizer": ("soap", "adam"),
    "norm": NORMS,
    "precision": ("auto", "float32", "bfloat16"),
}
# These take a packaged name, module:attribute, or an object.
PACKAGED = {"network": NETWORKS, "encoder": ("features", "raw"), "algorithm": ("ppo",)}
OF_THE_GAME = ("players", "version", "options", "encoder", "history")
IS_OBJECT: dict[str, Callable[[Any], bool]] = {
    "network": callable,
    "algorithm": callable,
    "encoder": lambda value: isinstance(value, Encoder),
    **dict.fromkeys(("against", "eval_opponent"), lambda value: can_play(value) or is_factory(value)),
    "starts": lambda value: isinstance(value, State),
}


def _setting(usual: Any, kind: type, doc: str, low: float = 0, high: float = math.inf, many: bool = False) -> Any:
    """It is None until the user chooses it or a run resolves it. `usual` is where its default starts from."""
    about = {"usual": usual, "kind": kind, "doc": doc, "low": low, "high": high, "many": many}
    return field(default=None, metadata=about, hash=False if kind is dict or many else None)


@dataclass(frozen=True)
class Settings:
    """The settings of a run. Each is also a flag of `florentine train`, whose `--help` gives its default in each game.

    Give only those that you want to choose. Each of the others is None until a run resolves it, to the default that
    suits the game and your choices. `resolved` shows those. A run refuses a choice that would have no effect.

    In Python, `network`, `encoder`, `algorithm`, `against`, `eval_opponent` and `starts` take the objects themselves as
    well as names. A setting that takes several values takes a single one too. `against` takes all that the
    `opponent` of `baselines.evaluate` does, such as a dict of weights.

    Raises:
        FlorentineError: A value is of the wrong kind or out of range. The message names the setting.
    """

    game: str = field(metadata={"kind": str, "doc": f"one of {', '.join(GAMES)}", "low": 0, "high": 0, "many": False})
    _: KW_ONLY

    # The game.
    players: tuple[int, ...] = _setting((4,), int, "table sizes; with several, one network learns them all", 1, 8, True)
    version: int = _setting(0, int, "the version of the game's rules", 0, 999)
    options: tuple[str, ...] = _setting((), str, "rule options to turn on", many=True)
    components: str | None = _setting(None, str, "a corrected components.toml")
    starts: tuple[Any, ...] = _setting((), str, "files of records, in whose last positions games start", many=True)
    starts_share: float = _setting(1.0, float, "the share of the games that start there", 0, 1)
    lead_weight: float = _setting(1 / 30, float, "reward for each point of lead, beside 1 for the win", 0, 100)
    score_weight: float = _setting(0.0, float, "reward for each point of score", 0, 100)

    # The run.
    minutes: float | None = _setting(None, float, "how long to train; 3 unless steps are given", 0.001, 1e6)
    clock: str = _setting("wall", str, "what minutes count: wall, or cpu for the processor time of the first worker")
    steps: int | None = _setting(None, int, "how many decisions to learn from, in place of minutes", 1, 10**13)
    seed: int = _setting(0, int, "with the same seed, steps, workers and threads, a run repeats", 0, MAX_SEED)
    start_from: str | None = _setting(None, str, "a run, a weights file or a packaged network to start from")
    imitate: int = _setting(0, int, "how many of the first steps copy heuristic-v0's moves instead", 0, 10**13)

    # The rivals.
    against: Any = _setting((), str, "fixed bots to play against, in place of self-play", many=True)
    weights: tuple[float, ...] = _setting((), float, "how often each of those is drawn", 0, 1e300, True)
    past: int = _setting(0, int, "how many of the run's own earlier checkpoints join the rivals", 0, 64)
    early: int = _setting(0, int, "how many of the run's first checkpoints stay among the rivals to its end", 0, 64)
    quirks: float = _setting(0.0, float, "spread of the noise, new in each game, on the checkpoints' logits", 0, 100)
    self_play: float = _setting(0.0, float, "when there are rivals, the share of games still in self-play", 0, 1)

    # The network.
    network: str | Callable[[Game], Any] = _setting("sets", str, "sets, mlp, gru or module:attribute")
    encoder: str | Encoder = _setting("features", str, "features, raw or module:attribute")
    history: int = _setting(0, int, "how many of the last moves an observation holds", 0, 65_536)
    layers: tuple[int, ...] = _setting(
        (128, 128), int, "widths of the layers that policy and value share", 1, 4096, True
    )
    table_width: int = _setting(32, int, "width of the layers shared by a set's rows; 0 for none", 0, 1024)
    leave_out: tuple[str, ...] = _setting((), str, "fields that the trunk of sets and gru does not get", many=True)
    norm: str = _setting("layer", str, "the trunk's norm, layer or none")

    # Learning.
    algorithm: str | type = _setting("ppo", str, "ppo, or module:attribute of your subclass of training.PPO")
    hyperparameters: Mapping[str, Any] = _setting({}, dict, "keywords for your algorithm's setup, as NAME=VALUE")
    envs: int = _setting(1024, int, "games played side by side, over all the workers", 1, 65_536)
    rollout: int = _setting(32, int, "decisions from each game between updates", 2, 65_536)
    minibatch: int = _setting(2048, int, "decisions for each gradient step, over all the workers", 2, MOST_ROLLOUT)
    sample_share: float = _setting(1.0, float, "learn from a weighted sample of about this share of them", 0.01, 1)
    epochs: int = _setting(1, int, "passes over each rollout", 1, 100)
    optimizer: str = _setting("soap", str, "soap or adam")
    learning_rate: float = _setting(0.006, float, "the rate at the start; it falls to 0 by the end", 0, 1)
    max_grad_norm: float = _setting(
        0.5, float, "a longer gradient is clipped to this length; 0 for no clipping", 0, 1e6
    )
    entropy: float = _setting(0.2, float, "weight of the entropy bonus at the start", 0, 10)
    final_entropy: float = _setting(0.03, float, "weight of the entropy bonus at the end", 0, 10)
    gamma: float = _setting(1.0, float, "discount for each of a seat's own decisions", 0, 1)
    gae_lambda: float = _setting(0.65, float, "the lambda of the advantages", 0, 1)
    clip: float = _setting(0.2, float, "how far PPO lets a probability ratio move", 0.001, 10)
    value_weight: float = _setting(2.0, float, "weight of the value loss", 0, 100)

    # Saving and measuring.
    checkpoints: int = _setting(
        10, int, "checkpoints spread evenly over the run; 0 if checkpoint_every is given", 0, 10**6
    )
    checkpoint_every: int = _setting(2_000_000, int, "the most steps between checkpoints", 1, 10**13)
    eval_opponent: Any = _setting(None, str, "the bot that the run is measured against; the suite's field unless given")
    eval_games: int = _setting(400, int, "games that measure each checkpoint; 0 for none", 0, 1_000_000)
    final_games: int = _setting(2000, int, "games that measure the end, on other deals", 0, 1_000_000)

    # The machine.
    device: str = _setting("cpu", str, "a torch device, such as cpu or cuda")
    precision: str = _setting("auto", str, "float32, bfloat16, or auto: bfloat16 for mlp where the hardware has it")
    workers: int = _setting(
        None, int, "processes that train; on Linux up to one a core, unless threads are given", 1, 1024
    )
    threads: int = _setting(1, int, "torch's threads in each worker", 1, 256)
    engine_threads: int = _setting(1, int, "threads that step each worker's games; for many games and a GPU", 1, 256)

    @classmethod
    def for_game(cls, game: str, **changes: Any) -> Settings:
        """Make settings as `Settings(game, **changes)` does, with a suggestion for a misspelt name.

        Args:
            game: The game's name, such as `medici` or `medici-v0`.
            **changes: The settings that you choose.

        Returns:
            The settings, with None for each that you left out.

        Raises:
            FlorentineError: There is no such game or setting, or a value is of the wrong kind or out of range.
        """
        for name in changes:
            check_name("setting", name, NAMES)
        return cls(game, **changes)

    @property
    def chosen(self) -> dict[str, Any]:
        """The settings that are not None."""
        return {name: value for name, value in vars(self).items() if value is not None}

    @property
    def has_rivals(self) -> bool:
        """Whether any seat is ever played by another than the learner, once the settings are resolved."""
        return bool(self.against or self.past or self.early)

    @property
    def measured_players(self) -> int:
        """The table size at which the run is evaluated, which is the middle one."""
        sizes = sorted(self._or_usual("players"))
        return int(sizes[len(sizes) // 2])

    def resolved(self, implied: Mapping[str, Default] | None = None) -> Settings:
        """Fill in the defaults, as a run does when it begins. A run with a start also takes its design from that file.

        Args:
            implied: Other defaults, by name. A chosen setting overrides them.

        Returns:
            Settings in which every value counts as chosen. A dict of rivals has become `against` and `weights`.
        """
        values = {name: default.value for name, default in self.defaults(implied).items()} | self.chosen
        if isinstance(self.against, dict):
            values |= {"against": tuple(self.against), "weights": tuple(self.against.values())}
        return Settings(**values)

    def defaults(self, implied: Mapping[str, Default] | None = None) -> dict[str, Default]:
        """What each setting would be if it alone were not chosen, and why.

        :meta private:
        """
        return resolve(USUAL, self.chosen, implied or {})

    def progress(self, steps: float, minutes: float) -> float:
        """How much of the run is done, from 0 to 1.

        :meta private:
        """
        return min(1.0, steps / self.steps if self.steps else minutes / (self.minutes or 1.0))

    def load_game(self, components: Mapping[str, Any] | None = None) -> Game:
        """Load the game as the run plays and observes it.

        Args:
            components: The contents of a components file, as a stored run keeps them, in place of reading the file.

        Returns:
            The game at the largest of the run's table sizes.

        Raises:
            FlorentineError: A table size, an option, the components or the encoder does not suit the game.
        """
        players, version, options, encoder, history = map(self._or_usual, OF_THE_GAME)
        source: Any = components
        if source is None and self.components is not None:
            source = user_path(self.components)
        rules, turned_on = find_rules(self.game, version), dict.fromkeys(options, True)
        return Game(rules, max(players), turned_on, source, encoder=find_encoder(encoder), history=history)

    def design(self, game: Game) -> Design:
        """Describe the network as a weights file of this run does.

        Args:
            game: From `load_game`.

        Returns:
            The network's kind, how it observes, and the reward that its value predicts.
        """
        own = self.resolved()
        rewards = own.lead_weight, own.score_weight
        return Design(str(own.network), game.encoder_name, own.history, own.leave_out, *rewards, own.norm)

    def _or_usual(self, name: str) -> Any:
        """For a setting whose default is the same in every game."""
        return self.chosen.get(name, USUAL[name])

    def __post_init__(self) -> None:
        chosen = {name: _checked(name, value) for name, value in self.chosen.items()}
        rules = find_rules(_checked("game", self.game), chosen.get("version", 0))
        chosen["game"] = rules.name
        if rules.version:  # the name may have brought it
            chosen["version"] = rules.version
        if tidy(chosen.get("start_from", "")) == "none":
            chosen["start_from"] = None
        vars(self).update(chosen)
        if self.minutes and self.steps:
            raise FlorentineError("give minutes or steps, not both")
        if not self._or_usual("players") or not 1 <= len(self._or_usual("layers")) <= 16:
            raise FlorentineError("players needs at least one number, and layers from 1 to 16")
        if (self.envs or 1) * (self.rollout or 1) > MOST_ROLLOUT:
            raise FlorentineError(f"envs times rollout must be at most {MOST_ROLLOUT:,}")
        if self.against:
            League(self.against, self._or_usual("players"), self.weights)  # it says what is wrong with them


FIELDS = {setting.name: setting.metadata for setting in fields(Settings)}
NAMES = tuple(FIELDS)
USUAL = {name: FIELDS[name]["usual"] for name in NAMES if name != "game"}


def _list_fields_in_help() -> None:
    """Let `help(Settings)` give each field the text of its flag, and leave the types out of its long signature."""
    entries = [f"{name}: {about['doc']}" for name, about in FIELDS.items()]
    lines = [textwrap.fill(entry, 116, initial_indent=" " * 4, subsequent_indent=" " * 8) for entry in entries]
    section = "\n".join(["Args:", *lines])
    Settings.__doc__ = (inspect.getdoc(Settings) or "").replace("Raises:", f"{section}\n\nRaises:")
    Settings.__init__.__annotations__.clear()


_list_fields_in_help()


def name_of(value: Any) -> str:
    """Of a network, an encoder, an algorithm or a bot, which is given by its name or as an object."""
    if isinstance(value, str):
        return value
    name = own_attribute(value, "name")
    is_named = name and not isinstance(name, property)  # as that of a class may be
    return str(name if is_named else getattr(value, "__name__", type(value).__name__))


def _checked(name: str, value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if name == "against" and isinstance(value, Mapping) and not can_play(value):
        return {_checked_one(name, entry): weight for entry, weight in value.items()}
    if FIELDS[name]["many"]:
        return tuple(_checked_one(name, each) for each in (value if is_list(value) else [value]))
    value = _checked_one(name, value)
    if name in CHOICES:
        return check_name(name, value, CHOICES[name])
    if name in PACKAGED and isinstance(value, str):
        try:
            return value.strip() if ":" in value else check_name(name, value, PACKAGED[name])
        except FlorentineError as error:
            raise FlorentineError(f"{error}, or name your own as module:attribute") from None
    return value


def _checked_one(name: str, value: Any) -> Any:
    kind, low, high = (FIELDS[name][key] for key in ("kind", "low", "high"))
    value = value.item() if isinstance(value, np.generic) else value
    if name == "against" and is_list(value):  # a line-up
        return tuple(_checked_one(name, bot) for bot in value)
    if name in IS_OBJECT and IS_OBJECT[name](value):
        return value
    if kind is int:
        return check_integer(name, value, low, high)
    if kind is dict:
        return _keywords(name, value)
    if kind is str and isinstance(value, str | os.PathLike):
        return os.fspath(value)
    if kind is float and isinstance(value, int | float) and not isinstance(value, bool) and low <= value <= high:
        return float(value)
    wanted = "text" if kind is str else f"a number from {low:g} to {high:g}"
    if name in ("against", "eval_opponent"):
        wanted = f"a name, a path, a factory or an object with its own {WAYS_TO_PLAY}"
    raise FlorentineError(f"{name} must be {wanted}, not {quote(value)}")


def _keywords(name: str, value: Any) -> dict[str, Any]:
    """As the run will read them back when it resumes."""
    try:
        return dict(json.loads(json.dumps({**value}, default=lambda number: number.tolist())))
    except (TypeError, ValueError, AttributeError):
        raise FlorentineError(
            f"{name} must be a dict of numbers, text, booleans, or lists of those, not {quote(value)}"
        ) from None
