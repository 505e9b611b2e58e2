"""The one place that decides each setting which the user did not choose."""

import math
import sys
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import loky

TUNED_NETWORKS = ("sets", "gru")  # those that defaults.toml was tuned with
CAUTIOUS = {"learning_rate": 0.002, "minibatch": 2048, "sample_share": 1.0}  # for another network or optimiser
# The rate and the entropy bonus of a fresh run would wreck a network that already plays well.
FROM_A_START = {"learning_rate": 0.0005, "entropy": 0.01, "final_entropy": 0.005}
SMALLEST_SHARE = 512  # of a minibatch; with less, a worker would mostly wait for the others
SHORTEST_SHARED = {"steps": 200_000, "minutes": 0.25}  # a shorter run would be over before its workers had started
FEWEST_UPDATES, FEWEST_ENVS = 10, 16
MINUTES = 3.0


class Default(NamedTuple):
    value: Any
    reason: str = ""  # why it is not the game's usual value


def resolve(usual: Mapping[str, Any], chosen: Mapping[str, Any], implied: Mapping[str, Default]) -> dict[str, Default]:
    """The default of every setting, given what is `chosen`.

    It is the `usual` value, unless defaults.toml has the game's own, unless a rule here changes that, unless it is
    `implied`, as the design of a network is by the file that a run starts from.
    """
    fixed = {name: default.value for name, default in implied.items()} | dict(chosen)
    own: dict[str, Any] = dict(usual) | game_defaults().get(chosen["game"], {})
    for_raw = own.pop("raw", {})
    defaults = {name: Default(value) for name, value in own.items()}

    def value(name: str) -> Any:
        return fixed[name] if name in fixed else defaults[name].value

    def change(values: Mapping[str, Any], reason: str) -> None:
        defaults.update({name: Default(each, reason) for name, each in values.items()})

    if "steps" not in fixed:
        defaults["minutes"] = Default(MINUTES)

    is_tuned = value("network") in TUNED_NETWORKS
    if not is_tuned:
        change({"norm": "none"}, "only sets and gru are normalised unless you ask")
    if not is_tuned or value("version") or value("encoder") != "features":
        fields = for_raw.get("leave_out", ()) if is_tuned and not value("version") and value("encoder") == "raw" else ()
        change({"leave_out": fields}, "the usual fields suit only sets and gru with the usual encoder")
    if not is_tuned or value("optimizer") != "soap" or value("norm") != "layer":
        change(CAUTIOUS, "the usual one suits only sets and gru with SOAP and layer norm")
    if value("network") == "gru":
        change({"sample_share": 1.0}, "a memory learns from whole sequences")
    if value("start_from"):
        change(FROM_A_START, "so as to keep what the start knows")

    if value("steps") and (envs := math.ceil(value("steps") / FEWEST_UPDATES / value("rollout"))) < own["envs"]:
        change({"envs": max(envs, FEWEST_ENVS)}, f"so short a run would have under {FEWEST_UPDATES} updates")
    if "checkpoint_every" in fixed:
        change({"checkpoints": 0}, "checkpoint_every decides them")

    is_short = any((value(name) or least) < least for name, least in SHORTEST_SHARED.items())
    if sys.platform != "linux":
        change({"workers": 1}, "")  # several have been run only on Linux
    elif "threads" in fixed or value("device").strip().lower() != "cpu":
        change({"workers": 1}, "the run has its own threads or device")
    elif is_short:
        change({"workers": 1}, "the run would be over before others had started")
    else:  # processes share the cores better than torch's threads do, most of all beside other work
        most = min(loky.cpu_count(only_physical_cores=True), value("minibatch") // SMALLEST_SHARE, value("envs"))
        change({"workers": max(most, 1)}, f"each needs a game, and {SMALLEST_SHARE} rows of a minibatch")

    return {name: _frozen(default) for name, default in {**defaults, **implied}.items()}


def game_defaults() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("defaults.toml").read_text("utf-8"))


def _frozen(default: Default) -> Default:
    return default._replace(value=tuple(default.value)) if isinstance(default.value, list) else default
