"""What a new run says of its settings: which differ from the usual, and which would have no effect."""

from collections.abc import Container, Iterator, Mapping
from typing import Any

from florentine.envs import FlorentineError, State
from florentine.training.defaults import TUNED_NETWORKS, Default
from florentine.training.settings import NAMES, NETWORKS, Settings, name_of


def differences(chosen: Settings, implied: Mapping[str, Default]) -> Iterator[str]:
    """A line for each setting that differs from the game's usual one, with the reason."""
    settings, defaults = chosen.resolved(implied), chosen.defaults(implied)
    usual = Settings(settings.game, version=settings.version).resolved()
    for name in NAMES[1:]:
        value, before = getattr(settings, name), getattr(usual, name)
        reason = "your choice" if name in chosen.chosen or name == "weights" else defaults[name].reason
        if reason and value != before:
            instead = "" if before in (None, (), {}) else f", not the usual {show(before)}"
            yield f"{name} {show(value)}{instead}: {reason}"


def refuse_without_effect(settings: Settings, changed: Container[str]) -> None:
    """Of resolved settings, refuse any that was `changed` from its default where the others leave it nothing to do."""
    has_checkpoints_as_rivals, is_packaged = settings.past or settings.early, settings.network in NETWORKS
    needs = {
        "weights": (settings.against or not settings.weights, "without against"),
        "quirks": (has_checkpoints_as_rivals, "without past or early"),
        "self_play": (
            settings.has_rivals or settings.self_play in (0, 1),
            "without rivals from against, past or early",
        ),
        **dict.fromkeys(
            ("against", "past", "early"), (settings.self_play < 1 or not settings.has_rivals, "when self_play is 1")
        ),
        "leave_out": (settings.network in TUNED_NETWORKS, "except with the networks sets and gru"),
        **dict.fromkeys(("layers", "table_width", "norm"), (is_packaged, "on your own network")),
        "starts_share": (settings.starts, "without starts"),
        "starts": (settings.starts_share, "when starts_share is 0"),
        "eval_opponent": (settings.eval_games or settings.final_games, "when eval_games and final_games are 0"),
    }
    for name, (is_met, when) in needs.items():
        if name in changed and not is_met:
            raise FlorentineError(f"{name} has no effect {when}, so leave it out")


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
