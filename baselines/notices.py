"""Telling the user of something that does not stop the work, without breaking a progress bar."""

import sys

from tqdm import tqdm

from florentine.envs.util.checks import printable


def notice(text: str) -> None:
    tqdm.write(f"florentine: {printable(text)}", sys.stderr)
