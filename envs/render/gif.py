"""Writing a game as an animated GIF."""

from typing import Any

from tqdm import tqdm

from florentine.envs.core.files import PathLike, write_whole
from florentine.envs.core.state import State
from florentine.envs.render.pictures import frames
from florentine.envs.render.screen import METADATA

UNCHANGED = 255  # the transparent colour
LAST_FRAME_SECONDS = 5
OVERLAY: dict[str, Any] = {"transparency": UNCHANGED, "disposal": 1, "include_color_table": True}


def write_gif(path: PathLike, state: State, seat: int | None = None, *, progress: bool = False) -> None:
    """The game that led to a state, a frame a move."""
    from PIL import GifImagePlugin, Image, ImageChops

    # `Image.save` would hold every frame in memory, which is most of a gigabyte for a long game.
    with write_whole(path) as file:
        previous = None
        for pixels in tqdm(frames(state, seat), unit=" frames", leave=False, disable=None if progress else True):
            image = Image.fromarray(pixels)
            frame = image.quantize(UNCHANGED, Image.Quantize.FASTOCTREE)
            frame.putpalette(bytes(frame.getpalette() or []).ljust(3 * 256, b"\0"))
            if previous is None:
                file.writelines(GifImagePlugin.getheader(frame.copy(), info={"loop": 0})[0])
            else:
                same = ImageChops.difference(image, previous).convert("L").point([255] + [0] * 255)
                frame.paste(UNCHANGED, mask=same)
            file.writelines(GifImagePlugin.getdata(frame, duration=1000 / METADATA["render_fps"], **OVERLAY))
            previous = image
        blank = frame.crop((0, 0, 1, 1))
        blank.paste(UNCHANGED, (0, 0, 1, 1))
        file.writelines([*GifImagePlugin.getdata(blank, duration=1000 * LAST_FRAME_SECONDS, **OVERLAY), b";"])
