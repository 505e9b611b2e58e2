"""The settings of a training run, which are also the flags of `florentine train`."""

import math
import os
import tomllib
from dataclasses import MISSING, dataclass, field, fields
from pathlib import Path
from typing import Any

from florentine.envs import GAMES, FlorentineError
from florentine.envs.core.checks import check_integer, check_name, quote
from florentine.envs.engine.rng import MAX_SEED

MOST_ROLLOUT = 2**22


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
    seed: int = _setting(0, int, "with the same seed, steps and threads, a run repeats", 0, MAX_SEED)

    against: tuple[str, ...] = _setting((), str, "fixed bots to play against, in place of self-play", many=True)
    past: int = _setting(0, int, "how many of the run's own earlier checkpoints join those rivals", 0, 64)
    self_play: float = _setting(0.0, float, "when there are rivals, the share of games still in self-play", 0, 1)
    start_from: str | None = _setting(None, str, "a run or weights file to start from, with the same layers")
    imitate: int = _setting(0, int, "how many of the first steps copy heuristic's moves instead", 0, 10**13)

    lead_weight: float = _setting(1 / 30, float, "reward for each point of lead, beside 1 for the win", 0, 100)
    score_weight: float = _setting(0.0, float, "reward for each point of score", 0, 100)

    layers: tuple[int, ...] = _setting(
        (128, 128), int, "widths of the layers that policy and value share", 1, 4096, True
    )
    table_width: int = _setting(32, int, "width of the layer shared by a table's rows; 0 for none", 0, 1024)

    envs: int = _setting(512, int, "games played side by side", 1, 65_536)
    rollout: int = _setting(64, int, "decisions from each of them between updates", 2, 65_536)
    minibatch: int = _setting(2048, int, "decisions in a gradient step", 2, MOST_ROLLOUT)
    epochs: int = _setting(2, int, "passes over each rollout", 1, 100)
    learning_rate: float = _setting(0.003, float, "at the start; it falls to 0 by the end", 0, 1)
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
    precision: str = _setting("auto", str, "float32, bfloat16, or auto for bfloat16 where the hardware has it")
    threads: int = _setting(min(os.cpu_count() or 1, 4), int, "torch's threads", 1, 256)

    @classmethod
    def for_game(cls, game: str, **changes: Any) -> "Settings":
        game = check_name("game", game, GAMES)
        for name in changes:
            check_name("setting", name, [setting.name for setting in fields(cls)])
        return cls(game, **{**game_defaults().get(game, {}), **changes})

    def __post_init__(self) -> None:
        for setting in fields(self):
            value = getattr(self, setting.name)
            if setting.metadata["many"]:
                values = value if isinstance(value, list | tuple) else [value]
                self._set(setting.name, tuple(_checked(setting, each) for each in values))
            elif value is not None or setting.default is not None:
                self._set(setting.name, _checked(setting, value))
        self._set("game", check_name("game", self.game, GAMES))
        self._set("precision", check_name("precision", self.precision, ("auto", "float32", "bfloat16")))
        if self.minutes is not None and self.steps is not None:
            raise FlorentineError("give minutes or steps, not both")
        if self.minutes is None and self.steps is None:
            self._set("minutes", 3.0)
        if not self.players or not 1 <= len(self.layers) <= 16:
            raise FlorentineError("players needs at least one number, and layers from 1 to 16")
        if self.envs * self.rollout > MOST_ROLLOUT:
            raise FlorentineError(f"envs times rollout must be at most {MOST_ROLLOUT:,}")

    def _set(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, value)


def game_defaults() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("defaults.toml").read_text("utf-8"))


def _checked(setting: Any, value: Any) -> Any:
    kind, low, high = (setting.metadata[key] for key in ("kind", "low", "high"))
    if kind is int:
        return check_integer(setting.name, value, low, high)
    if kind is str and isinstance(value, str | os.PathLike):
        return os.fspath(value)
    if kind is float and isinstance(value, int | float) and low <= value <= high:
        return float(value)
    wanted = "text" if kind is str else f"a number from {low:g} to {high:g}"
    raise FlorentineError(f"{setting.name} must be {wanted}, not {quote(value)}")
