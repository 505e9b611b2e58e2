"""Reading a record that somebody has sent."""

import tempfile
from pathlib import Path
from typing import Any

from florentine.envs import FlorentineError
from florentine.envs.core.files import COMPRESSIONS
from florentine.scripts.playing.live_game import saved_seating
from florentine.scripts.playing.review import find_record

MOST_INDEX = 9_999


def read_upload(contents: bytes, suffix: str, index: int | None) -> tuple[dict[str, Any], bool]:
    """One game of the file, checked and with nothing in it but a record and its seats, and whether more follow."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload" + (suffix.lower() if suffix.lower() in COMPRESSIONS else ""))
        path.write_bytes(contents)
        try:
            record, state, has_more = find_record(path, index)
            seats = saved_seating(record)
        except FlorentineError as error:
            raise FlorentineError(str(error).replace(str(path), "the file")) from None
    return {**state.to_record(), **({"table": seats._asdict()} if seats else {})}, has_more
