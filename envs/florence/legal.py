"""Which actions are legal."""

import numpy as np

from florentine.envs.engine.jit import NOBODY, Array, Record, inlined, jit, scratch
from florentine.envs.florence.actions import (
    ACCEPT,
    BAND,
    BRAG,
    DECLINE,
    DEMOTE,
    DISCARD,
    DISPATCH,
    END_TURN,
    GIFT,
    MOVE,
    PASS,
    PICK,
    PLAY,
    PROMOTE,
    PUSH,
    TAKE_TIME,
)
from florentine.envs.florence.board import EVERY_STEP, LOCATIONS, NOWHERE, STEPS, has
from florentine.envs.florence.queues import queue_length
from florentine.envs.florence.scandals import can_play, targets
from florentine.envs.florence.scoring import COUNTS, brag_points, count_features, hand_size
from florentine.envs.florence.state import (
    BANDS,
    CHOOSING_BAND,
    EVICTION,
    FAVOUR,
    FIRST_SHIELD,
    FULL_HAND,
    INVITATION,
    MARKERS,
    MOST_TIME,
    NOBLES,
    OFFER,
    PROCESSION,
    RANKS,
    RUMOUR,
    RUSH,
    SCANDALS,
    SHORTCUT,
    SUMMONS,
    TARGET,
    TURN,
    WHISPER,
)
from florentine.envs.florence.turns import (
    BRAG_TIME,
    DISPATCH_TIME,
    MOVE_TIME,
    PROMOTE_TIME,
    RUSH_TIME,
    discounted_steps,
    dispatches,
    gift_time,
    promotions,
    steps_from,
    tile_takes,
)

# For each scandal with one target, the first action that names a target.
FIRST_TARGET = np.zeros(SCANDALS, np.int64)
FIRST_TARGET[[SUMMONS, EVICTION, FAVOUR]] = PICK, PUSH, PROMOTE
FIRST_TARGET[[RUMOUR, WHISPER, INVITATION]] = DEMOTE, PICK, DISPATCH


@inlined
def mark_steps(state: Record, seat: int, time: int, legal: Array) -> None:
    """Mark the steps that the seat can afford, if a step costs this time."""
    if state.time[seat] < time - 1:
        return
    affordable = EVERY_STEP if state.time[seat] >= time else discounted_steps(state, seat)
    for rank in range(RANKS):
        steps = steps_from(state, state.present[seat, rank]) & affordable
        if steps:
            for step in range(STEPS):
                legal[MOVE + rank * STEPS + step] = has(steps, step)


@inlined
def mark_brags(state: Record, components: Record, seat: int, legal: Array) -> None:
    counts = scratch(COUNTS)
    count_features(state, seat, counts)
    for location in range(LOCATIONS):
        if state.places[location, seat]:
            points = brag_points(state, components, counts, location)
            legal[BRAG + location] = tile_takes(state, seat, location, points)


@inlined
def mark_gifts(state: Record, seat: int, legal: Array) -> None:
    for noble in range(NOBLES):
        if state.places[state.carriages[noble], seat] and state.time[seat] >= gift_time(state, seat, noble):
            for shield in range(FIRST_SHIELD[noble], FIRST_SHIELD[noble + 1]):
                legal[GIFT + shield] = state.guards[shield] == NOBODY


@jit
def mark_discards(state: Record, seat: int, legal: Array) -> None:
    for scandal in range(SCANDALS):
        legal[DISCARD + scandal] = state.hands[seat, scandal] > 0


@inlined
def mark_turn(state: Record, components: Record, seat: int, legal: Array) -> None:
    time = state.time[seat]
    if time >= DISPATCH_TIME:
        locations = dispatches(state, seat)
        for location in range(LOCATIONS):
            legal[DISPATCH + location] = has(locations, location)
    if time >= PROMOTE_TIME:
        figures = promotions(state, seat)
        for figure in range(MOVE - PROMOTE):
            legal[PROMOTE + figure] = has(figures, figure)
    mark_steps(state, seat, MOVE_TIME, legal)
    if time >= BRAG_TIME and state.brags[seat] < MARKERS:
        mark_brags(state, components, seat, legal)
    if state.gifts[seat]:
        mark_gifts(state, seat, legal)
    if hand_size(state, seat):
        if time < MOST_TIME:
            mark_discards(state, seat, legal)
        for scandal in range(SCANDALS):
            if state.hands[seat, scandal]:
                legal[PLAY + scandal] = can_play(state, components, seat, scandal)
    legal[PASS : PASS + LOCATIONS] = True
    for other in range(state.players):
        if state.rings[other] != NOWHERE:
            legal[PASS + state.rings[other]] = False


@jit
def mark_targets(state: Record, seat: int, legal: Array) -> None:
    scandal = state.scandal
    if scandal == SHORTCUT or scandal == PROCESSION:
        mark_steps(state, seat, 0, legal)
        legal[END_TURN] = state.steps_taken > 0
        return
    action, remaining = FIRST_TARGET[scandal], targets(state, seat, scandal)
    while remaining:
        legal[action] = remaining & 1
        action, remaining = action + 1, remaining >> 1


@jit
def mark_offer(state: Record, components: Record, seat: int, legal: Array) -> None:
    short = components.offer_time[state.offers_taken] - state.time[seat]
    legal[DECLINE] = True
    legal[ACCEPT] = short <= 0
    if 0 < short <= hand_size(state, seat):
        mark_discards(state, seat, legal)


@inlined
def mark_legal(state: Record, components: Record, legal: Array) -> None:
    seat = state.player
    if state.phase == TURN:
        mark_turn(state, components, seat, legal)
    elif state.phase == RUSH:
        legal[END_TURN] = True
        mark_steps(state, seat, RUSH_TIME, legal)
    elif state.phase == TARGET:
        mark_targets(state, seat, legal)
    elif state.phase == CHOOSING_BAND:
        for band in range(BANDS - 1):
            legal[BAND + band] = state.markers[state.brag_location, band] == NOBODY
    elif state.phase == FULL_HAND:
        legal[TAKE_TIME] = True
        mark_discards(state, seat, legal)
    elif state.phase == OFFER:
        mark_offer(state, components, seat, legal)
    else:
        for location in range(LOCATIONS):
            legal[DISPATCH + location] = queue_length(state, location) == 0
