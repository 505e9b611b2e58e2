"""The render modes of the envs."""

import time
from typing import Any

from florentine.envs.core.state import State
from florentine.envs.core.story import Story
from florentine.envs.engine.jit import Array
from florentine.envs.render.pictures import next_picture
from florentine.envs.util.checks import check_name
from florentine.envs.util.child_processes import environment

MODES = ["ansi", "rgb_array", "human"]
METADATA: dict[str, Any] = {"render_modes": MODES, "render_fps": 2}


class Screen:
    """Shows a state in one render mode. It holds nothing of pygame's, so that its env can be copied and pickled.

    Args:
        mode: One of `MODES`, or None to show nothing.

    Raises:
        FlorentineError: There is no such mode.
    """

    def __init__(self, mode: str | None) -> None:
        self.mode = None if mode is None else check_name("render mode", mode, MODES)
        self._story = Story()
        self._shown_at: float | None = None  # None while there is no window
        self._position = b""
        self._dismissed = False

    def show(self, state: State, seat: int | None, fps: float) -> Any:
        """Show the table.

        Args:
            state: The position.
            seat: Show what this seat sees. None shows all that the players hold.
            fps: The most positions that a window shows in a second.

        Returns:
            What `render()` does: text for "ansi", pixels for "rgb_array", and otherwise None.
        """
        if self.mode == "ansi":
            return state.view(seat)
        if self.mode == "rgb_array":
            return next_picture(self._story, state, seat)
        if self.mode == "human" and not self._dismissed:
            pause = 0 if state.data.tobytes() == self._position else 1 / fps  # a redraw need not wait
            self._position = state.data.tobytes()
            self._display(next_picture(self._story, state, seat), state.game.rules.title, pause)
        return None

    def close(self) -> None:
        """Close the window, if one is open."""
        if self._shown_at is not None:
            import pygame

            pygame.display.quit()
            self._shown_at = None

    def _display(self, pixels: Array, title: str, pause: float) -> None:
        import pygame

        image = pygame.surfarray.make_surface(pixels.swapaxes(0, 1))
        with environment({"SDL_NO_SIGNAL_HANDLERS": "1"}):  # or SIGTERM would only close the window
            pygame.display.init()
        window = pygame.display.get_surface() or pygame.display.set_mode(image.get_size(), pygame.RESIZABLE)
        pygame.display.set_caption(title)
        if self._shown_at is not None:
            time.sleep(min(max(self._shown_at + pause - time.monotonic(), 0), pause))
        self._shown_at = time.monotonic()
        if any(event.type == pygame.QUIT for event in pygame.event.get()):
            self._dismissed = True  # the games go on unseen
            self.close()
            return
        area = image.get_rect().fit(window.get_rect())
        window.fill("black")
        window.blit(pygame.transform.smoothscale(image, area.size), area)
        pygame.display.flip()
