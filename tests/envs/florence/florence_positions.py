"""Positions of Florence to test from. A queue is written prime place first, as in `0M 1D 1d`."""

import copy
import tomllib

import numpy as np

from florentine import envs
from florentine.envs.florence import RULES, queues
from florentine.envs.florence.state import SCANDAL_NAMES, TILE_NAMES, TURN

RANKS = "dDM"

# Each of the first three nobles has one location to go.
DEAL = {
    "brags": list(TILE_NAMES),
    "carriages": [1, 2, 9],
    "destinations": [5, 3, 8, 4, 6, 7, 1, 2, 9],
    "time": [2, 3, 4, 5, 6, 7, 8, 9],
    "schemes": ["123", "456", "789", "147", "258"],
    "scandals": {
        "cosimo": ["shortcut", "procession", "summons", "eviction"] * 5,
        "contessina": ["favour", "rumour", "boast", "whisper"] * 5,
        "giovanni": ["invitation", "loan", "banquet", "delay"] * 5,
    },
}


def deal(players=2, **changes):
    return copy.deepcopy({**DEAL, "schemes": DEAL["schemes"][:players], **changes})


def packaged_components():
    return tomllib.loads((RULES.folder / "components.toml").read_text("utf-8"))


def position(lines, players=2, *, round_=1, hands=(), time=(), markers=(), guards=(), changes=(), **options):
    """Seat 0 starts a round with these queues, and the carriages where they began.

    `markers` maps (location, band) to a seat, and `guards` the words after `gift` to a seat.
    """
    game = envs.load("florence", players, **options)
    records = game.new_state(deal=deal(players, **dict(changes))).data.copy()
    data, components = records[0], game.components[0]
    data.phase, data.player, data.round_index = TURN, 0, round_ - 1
    for location, line in lines.items():
        for place, (seat, letter) in enumerate(line.split()):
            queues.join(data, components, location - 1, place, int(seat), RANKS.index(letter))
            data.supply[int(seat), RANKS.index(letter)] -= 1
    for seat, names in dict(hands).items():
        for name in names.split():
            _take_from_pile(data, seat, SCANDAL_NAMES.index(name))
    for seat, amount in dict(time).items():
        data.time[seat] = amount
    for (location, floor), seat in dict(markers).items():
        data.markers[location - 1, (0, 7, 13).index(floor)] = seat
        data.brags[seat] += 1
    for words, seat in dict(guards).items():
        data.guards[game.action_id(f"gift {words}") - game.action_id("gift cosimo 1-2")] = seat
        data.given[seat, ("cosimo", "contessina", "giovanni").index(words.split()[0])] += 1
        data.gifts[seat] -= 1
    mask = np.zeros(game.num_actions, bool)
    RULES.mark_legal(data, components, mask)
    return envs.State(game, records, mask)


def _take_from_pile(data, seat, scandal):
    noble = scandal // 4
    cards = pile(data, noble)
    del cards[len(cards) - 1 - cards[::-1].index(scandal)]
    data.piles[noble, : len(cards) + 1], data.pile_sizes[noble] = [*cards, 0], len(cards)
    data.hands[seat, scandal] += 1
    data.held[seat, noble] += 1


def pile(data, noble):
    return data.piles[noble, : data.pile_sizes[noble]].tolist()


def play(state, moves):
    for move in moves.split(", "):
        state.apply(move)
    return state


def all_pass(state):
    """Everyone passes at a location where the tests put no figures to swap."""
    for location in (7, 4, 6, 9, 2)[: state.game.players]:
        state.apply(f"pass {location}")
    return state


def legal(state, start=""):
    names = [state.game.action_name(action) for action in state.legal_actions()]
    return [name for name in names if name.startswith(start)]


def line(state, location):
    return " ".join(f"{seat}{RANKS[rank]}" for seat, rank in queues.queue(state.data[0], location - 1))


def times(state):
    return state.data[0].time[: state.game.players].tolist()


def hand(state, seat):
    return [name for name, copies in zip(SCANDAL_NAMES, state.data[0].hands[seat], strict=True) for _ in range(copies)]
