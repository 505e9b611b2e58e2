"""The render modes of the envs."""

from typing import Any

from florentine.envs.core.checks import check_name
from florentine.envs.core.state import State

METADATA = {"render_modes": ["ansi"], "render_fps": 2}


class Screen:
    """Shows a state in one render mode."""

    def __init__(self, mode: str | None) -> None:
        self.mode = None if mode is None else check_name("render mode", mode, METADATA["render_modes"])  # type: ignore[arg-type]

    def show(self, state: State, seat: int | None) -> Any:
        """What `render()` returns for the table as a seat sees it."""
        return state.view(seat) if self.mode == "ansi" else None

    def close(self) -> None:
        """Text needs no window."""
