"""What every kind of result shares: its format, and the rules that it was played under."""

from typing import Any, Protocol

from florentine.baselines.arena.play.fingerprints import checksum
from florentine.envs import Game

RESULT_FORMAT = 3  # of an evaluation, a comparison, a tournament or a score as JSON


class Played(Protocol):
    """What every kind of result says of its game."""

    @property
    def game(self) -> str: ...
    @property
    def version(self) -> int: ...
    @property
    def options(self) -> tuple[str, ...]: ...
    @property
    def components(self) -> str: ...


def game_fields(game: Game) -> dict[str, Any]:
    """The fields of a result that describe its game. A copy of the packaged components counts as no correction."""
    is_corrected = game.custom_components is not None and not game.plays_like(
        Game(game.rules, game.players, game.options)
    )
    return {
        "game": game.name,
        "version": game.version,
        "players": game.players,
        "options": tuple(sorted(option for option, is_on in game.options.items() if is_on)),
        "components": checksum(game.custom_components)[:12] if is_corrected else "",
    }


def changed_rules(result: Played) -> str:
    """How the rules differed from the standard ones; empty if they did not."""
    changes = list(result.options)
    if result.components:
        changes.append(f"corrected components {result.components}")
    return " and ".join(changes)


def game_label(result: Played) -> str:
    """As in `medici-v0`, or `medici-v0 with corrected components 3f2a9c01b7de`."""
    label, changes = f"{result.game}-v{result.version}", changed_rules(result)
    return f"{label} with {changes}" if changes else label
