"""Florence's actions. Each constant is the first id of its kind."""

from florentine.envs.florence.board import LOCATIONS, STEP_ENDS, STREET_ENDS
from florentine.envs.florence.state import BAND_FLOORS, RANK_NAMES, SCANDAL_NAMES

_locations = [str(location + 1) for location in range(LOCATIONS)]
_steps = [f"{a + 1}-{b + 1}" for a, b in STEP_ENDS]
STREET_NAMES = tuple(f"{a + 1}-{b + 1}" for a, b in STREET_ENDS)

ACTIONS = (
    *(f"dispatch {location}" for location in _locations),
    *(f"promote {rank} {location}" for rank in RANK_NAMES[:-1] for location in _locations),
    *(f"move {rank} {step}" for rank in RANK_NAMES for step in _steps),
    "end turn",
    *(f"brag {location}" for location in _locations),
    *(f"band {floor}" for floor in BAND_FLOORS[:-1]),
    *(f"gift cosimo {street}" for street in STREET_NAMES),
    *(f"gift {noble} {location}" for noble in ("contessina", "giovanni") for location in _locations),
    *(f"pass {location}" for location in _locations),
    *(f"discard {scandal}" for scandal in SCANDAL_NAMES),
    *(f"play {scandal}" for scandal in SCANDAL_NAMES),
    *(f"pick {rank} {location}" for rank in RANK_NAMES for location in _locations),
    *(f"push {step}" for step in _steps),
    *(f"demote {location}" for location in _locations),
    "take time",
    "accept",
    "decline",
)


def _first(verb: str) -> int:
    return next(action for action, name in enumerate(ACTIONS) if name.startswith(verb))


DISPATCH = _first("dispatch")  # + location
PROMOTE = _first("promote")  # + rank * LOCATIONS + location
MOVE = _first("move")  # + rank * STEPS + step
END_TURN = _first("end turn")
BRAG = _first("brag")  # + location
BAND = _first("band")  # + band
GIFT = _first("gift")  # + shield
PASS = _first("pass")  # + location
DISCARD = _first("discard")  # + scandal
PLAY = _first("play")  # + scandal
PICK = _first("pick")  # + rank * LOCATIONS + location
PUSH = _first("push")  # + step
DEMOTE = _first("demote")  # + location
TAKE_TIME = _first("take time")
ACCEPT = _first("accept")
DECLINE = _first("decline")
