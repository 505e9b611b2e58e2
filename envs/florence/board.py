"""The nine locations and their streets. Locations count from 0 here, and from 1 in names.

A set of locations, steps or places in a queue is an integer with one bit for each member.
"""

import numpy as np

from florentine.envs.engine.jit import jit

SIDE = 3
LOCATIONS = SIDE * SIDE
EVERYWHERE = 2**LOCATIONS - 1
NOWHERE = -1
ROW_OF, COLUMN_OF = np.divmod(np.arange(LOCATIONS), SIDE)

DISTANCE = abs(ROW_OF - ROW_OF[:, None]) + abs(COLUMN_OF - COLUMN_OF[:, None])

# A step is a street with a direction.
STEP_ENDS = tuple((a, b) for a in range(LOCATIONS) for b in range(LOCATIONS) if DISTANCE[a, b] == 1)
STREET_ENDS = tuple((a, b) for a, b in STEP_ENDS if a < b)
STEPS, STREETS = len(STEP_ENDS), len(STREET_ENDS)
EVERY_STEP = 2**STEPS - 1

STEP_FROM = np.array([a for a, _ in STEP_ENDS])
STEP_TO = np.array([b for _, b in STEP_ENDS])
STEP_STREET = np.array([STREET_ENDS.index((min(ends), max(ends))) for ends in STEP_ENDS])

# For each set of locations, the set of steps that leave it, and the set that enter it.
_sets = np.arange(EVERYWHERE + 1)[:, None]
LEAVING = (((_sets >> STEP_FROM) & 1) << np.arange(STEPS)).sum(axis=1)
ENTERING = (((_sets >> STEP_TO) & 1) << np.arange(STEPS)).sum(axis=1)


@jit
def has(members: int, member: int) -> int:
    """1 if the member is in the set, else 0."""
    return (members >> member) & 1


@jit
def with_member(members: int, member: int, included: bool) -> int:
    return (members & ~(1 << member)) | (int(included) << member)
