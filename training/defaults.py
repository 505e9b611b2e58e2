"""The one place that decides each setting which the user did not choose."""

import sys
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import loky

TUNED_NETWORKS = ("sets", "gru")  # those that defaults.toml was tuned with
CAUTIOUS_RATE = 0.002  # for a network or an optimiser that the defaults were not tuned with
SMALLEST_SHARE = 512  # of a minibatch; with less, a worker would mostly wait for the others
SHORTEST_SHARED = {"steps": 200_000, "minutes": 0.25}  # a shorter run would be over before its workers had started
FEWEST_UPDATES, FEWEST_ENVS = 10, 16
MINUTES = 3.0


class Default(NamedTuple):
    value: Any
    reason: str = ""  # why it is not the game's usual value


def resolve(usual: Mapping[str, Any], chosen: Mapping[str, Any], implied: Mapping[str, Default]) -> dict[str, Default]:
    """Each setting that is not `chosen`.

    It is the `usual` value, unless defaults.toml has the game's own, unless a rule here changes that, unless it is
    `implied`, as the design of a network is by the file that a run starts from.
    """
    fixed = {name: default.value for name, default in implied.items()} | dict(chosen)
    own: dict[str, Any] = {"norm": "layer"} | game_defaults().get(chosen["game"], {})
    for_raw = own.pop("raw", {})
    defaults = {name: Default(value) for name, value in {**usual, **own}.items()}

    def value(name: str) -> Any:
        return fixed[name] if name in fixed else defaults[name].value

    if "steps" not in fixed:
        defaults["minutes"] = Default(MINUTES)

    is_tuned = value("network") in TUNED_NETWORKS
    if not is_tuned:
        defaults["norm"] = Default("none", "only sets and gru are normalised unless you ask")
    if not is_tuned or value("version") or value("encoder") != "features":
        fields = for_raw.get("leave_out", ()) if is_tuned and not value("version") and value("encoder") == "raw" else ()
        defaults["leave_out"] = Default(fields, "the usual fields suit only sets and gru with the usual encoder")
    if not is_tuned or value("optimizer") != "soap" or value("norm") not in (own["norm"], "layer"):
        tuned_for = "suits only sets and gru with SOAP and the usual norm"
        defaults["learning_rate"] = Default(CAUTIOUS_RATE, f"the usual rate {tuned_for}")
        defaults["minibatch"] = Default(usual["minibatch"], f"the usual size {tuned_for}")

    if value("steps") and (envs := value("steps") // (FEWEST_UPDATES * value("rollout"))) < defaults["envs"].value:
        defaults["envs"] = Default(max(envs, FEWEST_ENVS), f"so short a run would have under {FEWEST_UPDATES} updates")
    if "checkpoint_every" in fixed:
        defaults["checkpoints"] = Default(0, "checkpoint_every decides them")

    is_short = any((value(name) or least) < least for name, least in SHORTEST_SHARED.items())
    if sys.platform != "linux":
        defaults["workers"] = Default(1)  # several have been run only on Linux
    elif "threads" in fixed or value("device").strip().lower() != "cpu":
        defaults["workers"] = Default(1, "the run has its own threads or device")
    elif is_short:
        defaults["workers"] = Default(1, "the run would be over before others had started")
    else:  # processes share the cores better than torch's threads do, most of all beside other work
        most = min(loky.cpu_count(only_physical_cores=True), value("minibatch") // SMALLEST_SHARE, value("envs"))
        defaults["workers"] = Default(max(most, 1), f"each needs a game, and {SMALLEST_SHARE} rows of a minibatch")

    return {name: _frozen(default) for name, default in {**defaults, **implied}.items() if name not in chosen}


def game_defaults() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("defaults.toml").read_text("utf-8"))


def _frozen(default: Default) -> Default:
    return default._replace(value=tuple(default.value)) if isinstance(default.value, list) else default
