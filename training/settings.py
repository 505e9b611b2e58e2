"""The settings of a training run, which are also the flags of `florentine train`."""

# ruff: noqa: RUF009

from __future__ import annotations

import inspect
import json
import math
import os
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import InitVar, dataclass, field, fields
from typing import Any

from florentine.baselines.bots.base import can_play
from florentine.baselines.networks.weights import NORMS, Design
from florentine.envs import GAMES, Encoder, FlorentineError, Game, State
from florentine.envs.engine.rng import MAX_SEED
from florentine.envs.games import find_encoder, find_rules
from florentine.envs.util.checks import check_integer, check_name, quote
from florentine.training.defaults import Default, resolve

MOST_ROLLOUT = 2**22
NETWORKS = ("sets", "mlp", "gru")
CHOICES = {"optimizer": ("soap", "adam"), "norm": NORMS, "precision": ("auto", "float32", "bfloat16")}
# These take a packaged name, module:attribute, or an object.
PACKAGED = {"network": NETWORKS, "encoder": ("features", "raw"), "algorithm": ("ppo",)}
IS_OBJECT: dict[str, Callable[[Any], bool]] = {
    "network": callable,
    "algorithm": callable,
    "encoder": lambda value: isinstance(value, Encoder),
    "against": can_play,
    "eval_opponent": can_play,
    "starts": lambda value: isinstance(value, State),
}


def _setting(usual: Any, kind: type, doc: str, low: float = 0, high: float = math.inf, many: bool = False) -> Any:
    """None stands for a setting that the user has not chosen. `usual` is where its default starts from."""
    about = {"usual": usual, "kind": kind, "doc": doc, "low": low, "high": high, "many": many}
    return field(default=None, metadata=about, hash=False if kind is dict else None)


@dataclass(frozen=True)
class Settings:
    """The settings of a run. Each is also a flag of `florentine train`, whose `--help` gives its default in each game.

    Give only those that you want to choose. The others get the defaults that suit the game and your choices, however
    the settings are made: by `Settings(game, ...)`, by `Settings.for_game`, or by `dataclasses.replace`.

    In Python, `network`, `encoder`, `algorithm`, `against`, `eval_opponent` and `starts` take the objects themselves as
    well as names. A setting that takes several values takes a single one too.

    Raises:
        FlorentineError: A value is of the wrong kind or out of range. The message names the setting.
    """

    game: str = field(metadata={"kind": str, "doc": f"one of {', '.join(GAMES)}", "low": 0, "high": 0, "many": False})
    players: tuple[int, ...] = _setting((4,), int, "table sizes; with several, one network learns them all", 1, 8, True)
    options: tuple[str, ...] = _setting((), str, "rule options to turn on", many=True)
    components: str | None = _setting(None, str, "a corrected components.toml")
    minutes: float | None = _setting(None, float, "how long to train; 3 unless steps are given", 0.001, 1e6)
    steps: int | None = _setting(None, int, "how many decisions to learn from, in place of minutes", 1, 10**13)
    seed: int = _setting(0, int, "with the same seed, steps, workers and threads, a run repeats", 0, MAX_SEED)

    against: tuple[Any, ...] = _setting((), str, "fixed bots to play against, in place of self-play", many=True)
    past: int = _setting(0, int, "how many of the run's own earlier checkpoints join the rivals", 0, 64)
    self_play: float = _setting(0.0, float, "when there are rivals, the share of games still in self-play", 0, 1)
    start_from: str | None = _setting(None, str, "a run, a weights file or a packaged network to start from")
    imitate: int = _setting(0, int, "how many of the first steps copy heuristic-v0's moves instead", 0, 10**13)

    lead_weight: float = _setting(1 / 30, float, "reward for each point of lead, beside 1 for the win", 0, 100)
    score_weight: float = _setting(0.0, float, "reward for each point of score", 0, 100)

    layers: tuple[int, ...] = _setting(
        (128, 128), int, "widths of the layers that policy and value share", 1, 4096, True
    )
    table_width: int = _setting(32, int, "width of the layers shared by a table's rows; 0 for none", 0, 1024)

    envs: int = _setting(1024, int, "games played side by side, over all the workers", 1, 65_536)
    rollout: int = _setting(32, int, "decisions from each game between updates", 2, 65_536)
    minibatch: int = _setting(2048, int, "decisions in a gradient step, over all the workers", 2, MOST_ROLLOUT)
    epochs: int = _setting(1, int, "passes over each rollout", 1, 100)
    learning_rate: float = _setting(0.006, float, "the rate at the start; it falls to 0 by the end", 0, 1)
    entropy: float = _setting(0.2, float, "weight of the entropy bonus at the start", 0, 10)
    final_entropy: float = _setting(0.03, float, "weight of the entropy bonus at the end", 0, 10)
    gamma: float = _setting(1.0, float, "discount for each of a seat's own decisions", 0, 1)
    gae_lambda: float = _setting(0.65, float, "the lambda of the advantages", 0, 1)
    clip: float = _setting(0.2, float, "how far PPO lets a probability ratio move", 0.001, 10)
    value_weight: float = _setting(2.0, float, "weight of the value loss", 0, 100)

    checkpoint_every: int = _setting(2_000_000, int, "the most steps between checkpoints", 1, 10**13)
    eval_games: int = _setting(400, int, "games against eval_opponent at each checkpoint; 0 for none", 0, 1_000_000)
    final_games: int = _setting(2000, int, "games against eval_opponent at the end, on other deals", 0, 1_000_000)
    device: str = _setting("cpu", str, "a torch device, such as cpu or cuda")
    precision: str = _setting("auto", str, "float32, bfloat16, or auto: bfloat16 for mlp where the hardware has it")
    threads: int = _setting(1, int, "torch's threads in each worker", 1, 256)

    workers: int = _setting(
        None, int, "processes that train; on Linux up to one a core, unless threads are given", 1, 1024
    )
    engine_threads: int = _setting(1, int, "threads that step each worker's games; for many games and a GPU", 1, 256)
    version: int = _setting(0, int, "the version of the game's rules", 0, 999)
    encoder: str | Encoder = _setting("features", str, "features, raw or module:attribute")
    history: int = _setting(0, int, "how many of the last moves an observation holds", 0, 65_536)
    network: str | Callable[[Game], Any] = _setting("sets", str, "sets, mlp, gru or module:attribute")
    leave_out: tuple[str, ...] = _setting((), str, "fields that the trunk of sets and gru does not get", many=True)
    optimizer: str = _setting("soap", str, "soap or adam")
    norm: str = _setting(None, str, "the trunk's norm, layer or none; unless given, what suits the game and network")
    early: int = _setting(0, int, "how many of the run's first checkpoints stay among the rivals to its end", 0, 64)
    quirks: float = _setting(0.0, float, "spread of the noise, new in each game, on the checkpoints' logits", 0, 100)

    algorithm: str | type = _setting("ppo", str, "ppo, or module:attribute of your subclass of training.PPO")
    hyperparameters: Mapping[str, Any] = _setting({}, dict, "keywords for your algorithm's setup, as NAME=VALUE")
    max_grad_norm: float = _setting(
        0.5, float, "a longer gradient is clipped to this length; 0 for no clipping", 0, 1e6
    )
    checkpoints: int = _setting(
        10, int, "checkpoints spread evenly over the run; 0 if checkpoint_every is given", 0, 10**6
    )
    eval_opponent: Any = _setting(None, str, "the bot that the run is measured against; heuristic-v0 unless given")
    starts: tuple[Any, ...] = _setting((), str, "files of records, in whose last positions games start", many=True)
    starts_share: float = _setting(1.0, float, "the share of the games that start there", 0, 1)

    # The values that were not chosen. `dataclasses.replace` passes it on, and they are then worked out again.
    defaults: InitVar[Mapping[str, Any] | None] = None

    @classmethod
    def for_game(cls, game: str, **changes: Any) -> Settings:
        """Make settings as `Settings(game, **changes)` does, with a suggestion for a misspelt name.

        Args:
            game: The game's name, such as `medici` or `medici-v0`.
            **changes: The settings that you choose.

        Returns:
            The settings, with a default for each that you left out.

        Raises:
            FlorentineError: There is no such game or setting, or a value is of the wrong kind or out of range.
        """
        for name in changes:
            check_name("setting", name, NAMES)
        return cls(game, **changes)

    @property
    def chosen(self) -> dict[str, Any]:
        """The settings that were given, even where they equal a default."""
        return {name: getattr(self, name) for name in NAMES if name not in vars(self)["defaults"]}

    @property
    def has_rivals(self) -> bool:
        """Whether any seat is ever played by another than the learner."""
        return bool(self.against or self.past or self.early)

    @property
    def measured_players(self) -> int:
        """The table size at which the run is evaluated, which is the middle one."""
        return sorted(self.players)[len(self.players) // 2]

    def settled(self, implied: Mapping[str, Default]) -> tuple[Settings, dict[str, Default]]:
        """Work the defaults out again, with some that follow from a start or from `exploit`.

        Args:
            implied: Those defaults, by name. A chosen setting overrides them.

        Returns:
            Settings in which every value counts as chosen, and the default and its reason for each that was not.
        """
        defaults = resolve(USUAL, self.chosen, implied)
        return Settings(**self.chosen, **{name: default.value for name, default in defaults.items()}), defaults

    def load_game(self, components: Mapping[str, Any] | None = None) -> Game:
        """Load the game as the run plays and observes it.

        Args:
            components: The contents of a components file, as a stored run keeps them, in place of reading the file.

        Returns:
            The game at the largest of the run's table sizes.

        Raises:
            FlorentineError: A table size, an option, the components or the encoder does not suit the game.
        """
        rules, options = find_rules(self.game, self.version), dict.fromkeys(self.options, True)
        source: Any = components
        if source is None and self.components is not None:
            source = os.path.expanduser(self.components)  # noqa: PTH111
        return Game(rules, max(self.players), options, source, encoder=find_encoder(self.encoder), history=self.history)

    def design(self, game: Game) -> Design:
        """Describe the network as a weights file of this run does.

        Args:
            game: From `load_game`.

        Returns:
            The network's kind, how it observes, and the reward that its value predicts.
        """
        rewards = self.lead_weight, self.score_weight
        return Design(str(self.network), game.encoder_name, self.history, self.leave_out, *rewards, self.norm)

    def __post_init__(self, defaults: Mapping[str, Any] | None) -> None:
        # Only the very object that was a default is one still. An equal number from the user is a choice.
        given = {name: value for name, value in vars(self).items() if value is not (defaults or {}).get(name)}
        chosen = {name: _checked(name, value) for name, value in given.items() if value is not None}
        rules = find_rules(_checked("game", self.game), chosen.get("version", 0))
        chosen["game"] = rules.name
        if rules.version:  # the name may have brought it
            chosen["version"] = rules.version
        if "minutes" in chosen and "steps" in chosen:
            raise FlorentineError("give minutes or steps, not both")
        values = {name: default.value for name, default in resolve(USUAL, chosen, {}).items()}
        vars(self).update(chosen, **values, defaults=values)
        if not self.players or not 1 <= len(self.layers) <= 16:
            raise FlorentineError("players needs at least one number, and layers from 1 to 16")
        if self.envs * self.rollout > MOST_ROLLOUT:
            raise FlorentineError(f"envs times rollout must be at most {MOST_ROLLOUT:,}")

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle copies each number twice, and the defaults must be the very objects."""
        vars(self).update({"defaults": {}} | state, **state.get("defaults", {}))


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
    return str(getattr(value, "name", None) or getattr(value, "__name__", type(value).__name__))


def _checked(name: str, value: Any) -> Any:
    if FIELDS[name]["many"]:
        return tuple(_checked_one(name, each) for each in (value if isinstance(value, list | tuple) else [value]))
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
    raise FlorentineError(f"{name} must be {wanted}, not {quote(value)}")


def _keywords(name: str, value: Any) -> dict[str, Any]:
    """As the run will read them back when it resumes."""
    try:
        return dict(json.loads(json.dumps({**value})))
    except (TypeError, ValueError):
        raise FlorentineError(
            f"{name} must be a dict of numbers, text, booleans, or lists of those, not {quote(value)}"
        ) from None
