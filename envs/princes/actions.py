"""The actions of The Princes of Florence. An action that names something is a base plus its number."""

from florentine.envs.princes.state import (
    BONUS_NAMES,
    BUILDING_NAMES,
    CARD_NAMES,
    CELL_NAMES,
    FIRST_BONUS,
    FIRST_FREEDOM,
    FIRST_ITEM,
    FREEDOM_NAMES,
    ITEM_NAMES,
    ORIENTATIONS,
    PROFESSION_NAMES,
)

MOST_POINTS = 63

ACTIONS = (
    *("withdraw", "pass", "raise", "hold", "end turn", "finish", "buy profession", "buy bonus"),
    *(f"build {name}" for name in BUILDING_NAMES),
    *(f"open {name}" for name in ITEM_NAMES),
    *(f"freedom {name}" for name in FREEDOM_NAMES),
    *(f"work {name}" for name in PROFESSION_NAMES),
    *(f"add {name}" for name in BONUS_NAMES),
    *(f"recruit {name}" for name in PROFESSION_NAMES),
    *(f"keep {name}" for name in CARD_NAMES),
    *(f"return {name}" for name in CARD_NAMES),
    *(f"orient {number}" for number in range(ORIENTATIONS)),
    *(f"place {name}" for name in CELL_NAMES),
    *(f"points {number}" for number in range(MOST_POINTS + 1)),
)

WITHDRAW, PASS, RAISE, HOLD, END_TURN, FINISH, BUY_PROFESSION, BUY_BONUS = range(8)
# Plus a thing's number.
BUILD = ACTIONS.index(f"build {BUILDING_NAMES[0]}")
OPEN = ACTIONS.index(f"open {ITEM_NAMES[0]}") - FIRST_ITEM
FREEDOM = ACTIONS.index(f"freedom {FREEDOM_NAMES[0]}") - FIRST_FREEDOM
# Plus a card's number.
WORK = ACTIONS.index(f"work {PROFESSION_NAMES[0]}")
ADD = ACTIONS.index(f"add {BONUS_NAMES[0]}") - FIRST_BONUS
RECRUIT = ACTIONS.index(f"recruit {PROFESSION_NAMES[0]}")
KEEP = ACTIONS.index(f"keep {CARD_NAMES[0]}")
RETURN = ACTIONS.index(f"return {CARD_NAMES[0]}")
# Plus an orientation, a cell or a number of points.
ORIENT = ACTIONS.index("orient 0")
PLACE = ACTIONS.index(f"place {CELL_NAMES[0]}")
POINTS = ACTIONS.index("points 0")

# How rivals see a secret choice.
SECRET_ACTIONS = ("keep ?", "return ?")
KEEP_SECRET, RETURN_SECRET = range(len(ACTIONS), len(ACTIONS) + len(SECRET_ACTIONS))
