"""Reading a record that somebody has sent."""

import tempfile
from pathlib import Path
from typing import Any

from florentine.envs import FlorentineError
from florentine.envs.util.files import COMPRESSIONS, open_text
from florentine.scripts.playing.live_game import saved_seating
from florentine.scripts.playing.review import find_record
from florentine.scripts.web.seats import recorded_bots

MOST_UPLOAD_BYTES = 16 * 2**20
MOST_UNPACKED = 64 * 2**20
MOST_INDEX = 9_999
LONGEST_NAME = 300
ADVICE = "Choose a file just as Download, florentine play or florentine record saved it"


def read_upload(contents: bytes, suffix: str, index: int | None) -> tuple[dict[str, Any], bool]:
    """Read and check one game of a file that somebody has sent.

    Args:
        contents: The file's bytes.
        suffix: The end of its name, which says whether it is compressed.
        index: The game's place in it, from 0. None takes the first.

    Returns:
        The record, with nothing else in it but its seats, and whether more games follow the first.

    Raises:
        FlorentineError: The file is too large or damaged, or its seating is impossible. The message says what to do.
    """
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload" + (suffix.lower() if suffix.lower() in COMPRESSIONS else ""))
        path.write_bytes(contents)
        try:
            with open_text(path) as file:
                if len(file.read(MOST_UNPACKED + 1)) > MOST_UNPACKED:
                    raise FlorentineError(f"the file unpacks to more than the limit of {MOST_UNPACKED:,} characters")
            record, state, has_more = find_record(path, index)
            seats = saved_seating(record)
        except FlorentineError as error:
            raise FlorentineError(f"{str(error).replace(str(path), 'the file')}. {ADVICE}") from None
    if seats:
        try:
            seats.check(state.game.players)
        except FlorentineError as error:
            raise FlorentineError(
                f"the file's seating does not fit its {state.game.players} seats: {error}. "
                'Take its entry "table" out, and the game can be reviewed and played on'
            ) from None
        sitters: dict[str, Any] = {"table": seats._replace(bots=_cut_short(seats.bots))._asdict()}
    else:
        sitters = {"bots": _cut_short(bots)} if (bots := recorded_bots(record)[: state.game.players]) else {}
    return {**state.to_record(), **sitters}, has_more


def _cut_short(names: list[str]) -> list[str]:
    return [name[:LONGEST_NAME] for name in names]
