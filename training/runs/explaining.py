"""What a new run says of its settings: which differ from the usual, and which have no effect."""

from collections.abc import Iterator, Mapping
from typing import Any

from florentine.envs import State
from florentine.training.defaults import TUNED_NETWORKS, Default
from florentine.training.settings import NAMES, NETWORKS, Settings, name_of


def differences(settings: Settings, defaults: Mapping[str, Default]) -> Iterator[str]:
    """A line for each setting that differs from the game's usual one, with the reason."""
    usual = Settings(settings.game, version=settings.version)
    for name in NAMES:
        value, reason = getattr(settings, name), defaults[name].reason if name in defaults else "your choice"
        if reason and value != getattr(usual, name):
            instead = "" if getattr(usual, name) is None else f", not the usual {show(getattr(usual, name))}"
            yield f"{name} {show(value)}{instead}: {reason}"


def without_effect(settings: Settings, chosen: Mapping[str, Any]) -> Iterator[str]:
    """A line for each chosen setting that the others leave nothing to do."""
    has_checkpoints_as_rivals, is_packaged = settings.past or settings.early, settings.network in NETWORKS
    needs = {
        "quirks": (has_checkpoints_as_rivals, "without past or early"),
        "self_play": (settings.has_rivals or settings.self_play == 1, "without rivals from against, past or early"),
        **dict.fromkeys(("against", "past", "early"), (settings.self_play < 1, "when self_play is 1")),
        "leave_out": (settings.network in TUNED_NETWORKS, "except with the networks sets and gru"),
        **dict.fromkeys(("layers", "table_width"), (is_packaged, "on your own network")),
        "norm": (is_packaged or settings.norm == "none", "on your own network"),
        "starts_share": (settings.starts, "without starts"),
        "starts": (settings.starts_share, "when starts_share is 0"),
        "eval_opponent": (settings.eval_games or settings.final_games, "when eval_games and final_games are 0"),
    }
    for name, (is_met, when) in needs.items():
        if chosen.get(name) and not is_met:
            yield f"{name} has no effect {when}"


def show(value: Any) -> str:
    """A setting as its flag would be typed."""
    if isinstance(value, list | tuple):
        is_positions = any(isinstance(each, State) for each in value)
        return f"{len(value):,} positions" if is_positions else " ".join(map(show, value)) or "none"
    if isinstance(value, dict):
        return " ".join(f"{name}={each}" for name, each in value.items()) or "none"
    if isinstance(value, int | float):
        return f"{value:.4g}" if isinstance(value, float) else str(value)
    return "none" if value is None else name_of(value)
