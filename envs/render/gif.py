"""Writing a game as an animated GIF."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from tqdm import tqdm

from florentine.envs.core.state import State
from florentine.envs.engine.jit import Array
from florentine.envs.render.pictures import frames
from florentine.envs.render.screen import METADATA
from florentine.envs.util.extras import import_extra
from florentine.envs.util.files import PathLike, write_whole

FPS = METADATA["render_fps"]
LAST_FRAME_SECONDS = 5
COLOURS = 255  # Pillow takes one more for the pixels that a move leaves as they were


def write_gif(path: PathLike, state: State, seat: int | None = None, *, progress: bool = False) -> None:
    """Write the game that led to a state as an animation, with a frame for each move. It needs the `render` extra.

    Pillow holds all the frames until it writes the file, and each takes 1 MB. A game of Princes has about 500.

    Args:
        path: The file, which is replaced once the new one is whole.
        state: Where the game has got to. It must have a record.
        seat: Show what this seat saw. None shows all that the players hold.
        progress: Whether a terminal shows a progress bar.

    Raises:
        FlorentineError: There is no such seat, the state has no record, or the file cannot be written.
    """
    images = _images(tqdm(frames(state, seat), unit=" frames", leave=False, disable=None if progress else True))
    with write_whole(path) as file:
        next(images).save(file, "GIF", save_all=True, append_images=images, loop=0, duration=1000 / FPS)


def _images(pictures: Iterable[Array]) -> Iterator[Any]:
    """Pillow keeps every frame until it writes, so they are made one at a time, at one byte a pixel."""
    pillow = import_extra("PIL.Image", "render")
    for pixels in pictures:
        yield (image := pillow.fromarray(pixels).quantize(COLOURS, pillow.Quantize.FASTOCTREE))
    yield from [image] * LAST_FRAME_SECONDS * FPS  # equal frames are joined
