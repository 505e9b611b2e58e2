"""The settings of a training run, which are also the flags of `florentine train`."""

import math
import os
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass, field, fields
from pathlib import Path
from typing import Any

import loky

from florentine.baselines.networks.weights import NORMS, Design
from florentine.envs import GAMES, Encoder, FlorentineError, Game
from florentine.envs.core.checks import check_integer, check_name, quote
from florentine.envs.engine.rng import MAX_SEED
from florentine.envs.games import find_encoder, find_rules

MOST_ROLLOUT = 2**22
NETWORKS = ("sets", "mlp", "gru")
TUNED_NETWORKS = ("sets", "gru")  # those that defaults.toml was tuned with
# What a run of format 1 has, and does not say.
RELEASED: dict[str, Any] = {"network": "mlp", "optimizer": "adam", "workers": 1}
CAUTIOUS_RATE = 0.002  # for a network or an optimiser that the defaults were not tuned with
SMALLEST_SHARE = 512  # of a minibatch; with less, a worker would mostly wait for the others
SHORTEST_SHARED = {"steps": 200_000, "minutes": 0.25}  # a shorter run would be over before its workers had started


def _setting(default: Any, kind: type, doc: str, low: float = 0, high: float = math.inf, many: bool = False) -> Any:
    return field(default=default, metadata={"kind": kind, "doc": doc, "low": low, "high": high, "many": many})


@dataclass(frozen=True)
class Settings:
    """Make these with `Settings.for_game`, which starts from that game's own defaults."""

    game: str = _setting(MISSING, str, ", ".join(GAMES))
    players: tuple[int, ...] = _setting((4,), int, "table sizes; with several, one network learns them all", 1, 8, True)
    options: tuple[str, ...] = _setting((), str, "rule options to turn on", many=True)
    components: str | None = _setting(None, str, "a corrected components.toml")
    minutes: float | None = _setting(None, float, "how long to train; 3 unless steps are given", 0.001, 1e6)
    steps: int | None = _setting(None, int, "how many decisions to learn from, in place of minutes", 1, 10**13)
    seed: int = _setting(0, int, "with the same seed, steps, workers and threads, a run repeats", 0, MAX_SEED)

    against: tuple[str, ...] = _setting((), str, "fixed bots to play against, in place of self-play", many=True)
    past: int = _setting(0, int, "how many of the run's own earlier checkpoints join those rivals", 0, 64)
    self_play: float = _setting(0.0, float, "when there are rivals, the share of games still in self-play", 0, 1)
    start_from: str | None = _setting(None, str, "a run, a weights file or a packaged network to start from")
    imitate: int = _setting(0, int, "how many of the first steps copy heuristic's moves instead", 0, 10**13)

    lead_weight: float = _setting(1 / 30, float, "reward for each point of lead, beside 1 for the win", 0, 100)
    score_weight: float = _setting(0.0, float, "reward for each point of score", 0, 100)

    layers: tuple[int, ...] = _setting(
        (128, 128), int, "widths of the layers that policy and value share", 1, 4096, True
    )
    table_width: int = _setting(32, int, "width of the layers shared by a table's rows; 0 for none", 0, 1024)

    envs: int = _setting(1024, int, "games played side by side, over all the workers", 1, 65_536)
    rollout: int = _setting(32, int, "decisions from each of them between updates", 2, 65_536)
    minibatch: int = _setting(2048, int, "decisions in a gradient step, over all the workers", 2, MOST_ROLLOUT)
    epochs: int = _setting(1, int, "passes over each rollout", 1, 100)
    learning_rate: float = _setting(0.006, float, "at the start; it falls to 0 by the end", 0, 1)
    entropy: float = _setting(0.2, float, "weight of the entropy bonus at the start", 0, 10)
    final_entropy: float = _setting(0.03, float, "and at the end", 0, 10)
    gamma: float = _setting(1.0, float, "discount for each of a seat's own decisions", 0, 1)
    gae_lambda: float = _setting(0.65, float, "the lambda of the advantages", 0, 1)
    clip: float = _setting(0.2, float, "how far PPO lets a probability ratio move", 0.001, 10)
    value_weight: float = _setting(2.0, float, "weight of the value loss", 0, 100)

    checkpoint_every: int = _setting(2_000_000, int, "steps between checkpoints", 1, 10**13)
    eval_games: int = _setting(400, int, "games against heuristic at each checkpoint", 1, 1_000_000)
    final_games: int = _setting(2000, int, "games against heuristic at the end, on other deals", 1, 1_000_000)
    device: str = _setting("cpu", str, "a torch device, such as cpu or cuda")
    precision: str = _setting("auto", str, "float32, bfloat16, or auto: bfloat16 for mlp where the hardware has it")
    threads: int = _setting(None, int, "torch's threads in each worker; 1 unless given", 1, 256)

    workers: int = _setting(None, int, "processes that train; up to one a core, unless threads are given", 1, 1024)
    engine_threads: int = _setting(1, int, "threads that step each worker's games; for many games and a GPU", 1, 256)
    version: int = _setting(0, int, "of the game", 0, 999)
    encoder: str | Encoder = _setting("features", str, "features, raw or module:attribute")  # noqa: RUF009
    history: int = _setting(0, int, "how many of the last moves an observation holds", 0, 65_536)
    network: str | Callable[[Game], Any] = _setting("sets", str, "sets, mlp, gru or module:attribute")  # noqa: RUF009
    leave_out: tuple[str, ...] = _setting((), str, "fields that the trunk of sets and gru does not get", many=True)
    optimizer: str = _setting("soap", str, "soap or adam")
    norm: str = _setting(None, str, "of the trunk, layer or none; unless given, what suits the game and the network")
    early: int = _setting(0, int, "how many of the run's first checkpoints stay among the rivals to its end", 0, 64)
    quirks: float = _setting(0.0, float, "spread of the noise, new in each game, on the checkpoints' logits", 0, 100)

    @classmethod
    def for_game(cls, game: str, **changes: Any) -> "Settings":
        for name in changes:
            check_name("setting", name, [setting.name for setting in fields(cls)])
        given = cls(game, **changes)
        defaults = game_defaults().get(given.game, {})
        is_tuned, tuned_norm = given.network in TUNED_NETWORKS, defaults.get("norm", "layer")
        defaults["norm"] = tuned_norm if is_tuned else "none"
        norm = given.norm if changes.get("norm") else defaults["norm"]
        if not is_tuned or given.optimizer != "soap" or norm not in (tuned_norm, "layer"):
            defaults["learning_rate"] = CAUTIOUS_RATE
            defaults.pop("minibatch", None)  # a larger one suits only a high rate
        by_encoder = {"features": {"leave_out": defaults.pop("leave_out", ())}, "raw": defaults.pop("raw", {})}
        if is_tuned and not given.version and isinstance(given.encoder, str):  # these name an encoder's fields
            defaults |= by_encoder.get(given.encoder, {})
        return cls(game, **{**defaults, **changes})

    def load_game(self, components: Mapping[str, Any] | None = None) -> Game:
        """At the largest table size. `components` are the contents that a stored run keeps of its file."""
        rules, options = find_rules(self.game, self.version), dict.fromkeys(self.options, True)
        source = self.components if components is None else components
        return Game(rules, max(self.players), options, source, encoder=find_encoder(self.encoder), history=self.history)

    def design(self, game: Game) -> Design:
        """What a weights file of this run says of its network."""
        rewards = self.lead_weight, self.score_weight
        return Design(str(self.network), game.encoder_name, self.history, self.leave_out, *rewards, self.norm)

    def __post_init__(self) -> None:
        for setting in fields(self):
            value = getattr(self, setting.name)
            if setting.metadata["many"]:
                values = value if isinstance(value, list | tuple) else [value]
                self._set(setting.name, tuple(_checked(setting, each) for each in values))
            elif value is not None or setting.default is not None:
                self._set(setting.name, _checked(setting, value))
        rules = find_rules(self.game, self.version)
        self._set("game", rules.name)
        self._set("version", rules.version)
        self._set("optimizer", check_name("optimizer", self.optimizer, ("soap", "adam")))
        self._set("norm", check_name("norm", self.norm or "none", NORMS))
        for name, packaged in (("network", NETWORKS), ("encoder", ("features", "raw"))):
            if isinstance(value := getattr(self, name), str):
                self._set(name, value.strip() if ":" in value else _packaged(name, value, packaged))
        self._set("precision", check_name("precision", self.precision, ("auto", "float32", "bfloat16")))
        if self.minutes is not None and self.steps is not None:
            raise FlorentineError("give minutes or steps, not both")
        if self.minutes is None and self.steps is None:
            self._set("minutes", 3.0)
        if not self.players or not 1 <= len(self.layers) <= 16:
            raise FlorentineError("players needs at least one number, and layers from 1 to 16")
        if self.envs * self.rollout > MOST_ROLLOUT:
            raise FlorentineError(f"envs times rollout must be at most {MOST_ROLLOUT:,}")
        self._set("workers", self.workers or self._fastest_workers())
        self._set("threads", self.threads or 1)

    def _fastest_workers(self) -> int:
        """Processes share the cores better than torch's threads do, most of all beside other work."""
        is_short = any((getattr(self, name) or least) < least for name, least in SHORTEST_SHARED.items())
        if is_short or self.threads is not None or self.device.strip().lower() != "cpu":
            return 1
        return max(min(loky.cpu_count(only_physical_cores=True), self.minibatch // SMALLEST_SHARE, self.envs), 1)

    def _set(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, value)


def game_defaults() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("defaults.toml").read_text("utf-8"))


def _packaged(kind: str, name: str, choices: tuple[str, ...]) -> str:
    try:
        return check_name(kind, name, choices)
    except FlorentineError as error:
        raise FlorentineError(f"{error}, or name your own as module:attribute") from None


def _checked(setting: Any, value: Any) -> Any:
    if (setting.name == "encoder" and isinstance(value, Encoder)) or (setting.name == "network" and callable(value)):
        return value
    kind, low, high = (setting.metadata[key] for key in ("kind", "low", "high"))
    if kind is int:
        return check_integer(setting.name, value, low, high)
    if kind is str and isinstance(value, str | os.PathLike):
        return os.fspath(value)
    if kind is float and isinstance(value, int | float) and low <= value <= high:
        return float(value)
    wanted = "text" if kind is str else f"a number from {low:g} to {high:g}"
    raise FlorentineError(f"{setting.name} must be {wanted}, not {quote(value)}")
