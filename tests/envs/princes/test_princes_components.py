"""Corrected and wrong components and deals of The Princes of Florence."""

import re

import pytest
from princes.princes_invariants import check_invariants
from princes.princes_positions import edited, first_turn, florins, legal, play, written_deal
from support import random_game

from florentine import baselines, envs
from florentine.envs.princes import RULES


def test_a_corrected_outline_and_price_are_played():
    components = edited({"buildings.tower.outline": "##/##", "prices.building": [500, 300, 300, 0]})
    state = play(first_turn(components=components), "build tower")
    assert florins(state)[0] == 3000
    assert legal(state)[:2] == ["place a1", "place b1"]


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("start.florins", 3550, "multiple of 100"),
        ("start.florins", 10**6, "from 0 to 10000"),
        ("start.least_work", [7] * 8, "must hold 7 items"),
        ("start.least_work", [0] * 7, "from 1 to 40"),
        ("start.estate", "###/###", "7 rows of 7"),
        ("prices.building", [700, 300], "must hold 4 items"),
        ("supply.jester", -1, "from 0 to 9"),
        ("supply.freedom", {"3": 2}, "lacks the entry '4'"),
        ("buildings.tower.outline", "########", "does not fit"),
        ("buildings.tower.outline", "##/#", "all of one length"),
        ("buildings.tower.outline", "#x#", "rows of '#' and '.'"),
        ("buildings.tower.outline", "", "must be rows"),
        ("buildings.tower.outline", ".#/.#", "first and last rows and columns"),
        ("buildings.tower.outline", "#######/#######", "at most 12"),
        ("buildings.tower.size", "huge", "unknown size"),
        ("landscapes.lake", 4, "must be text"),
        ("professions.poet", ["lake", "theater", "travel"], "unknown building 'lake'"),
        ("bonus.per-lake", {"lakes": 2}, "did you mean 'lake'"),
        ("bonus.per-lake", {"lake": -2}, "from 1 to 9"),
        ("bonus.per-lake", {}, "at least one"),
        ("prestige.most-lakes.most", "ponds", "unknown feature"),
        ("prestige.most-lakes.points", 6, "must be a list"),
        ("prestige.patron.needs", dict.fromkeys(["lake", "park", "forest", "jester", "works"], 1), "may have 4"),
    ],
)
def test_a_wrong_entry_is_refused_by_name(path, value, cause):
    with pytest.raises(envs.FlorentineError, match=f"{re.escape(path)}.*{re.escape(cause)}"):
        envs.load("princes", components=edited({path: value}))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"professions.poet": None}, "professions lacks the entry 'poet'"),
        ({"professions.baker": ["tower", "lake", "travel"]}, "professions has an unknown entry 'baker'"),
    ],
)
def test_the_cards_are_those_that_the_actions_name(change, cause):
    with pytest.raises(envs.FlorentineError, match=cause):
        envs.load("princes", components=edited(change))


LAVISH = {
    "start": {"florins": 10_000, "estate": "/".join(["." * 7] * 7), "least_work": [1] * 7},
    "prices": {"building": [0] * 4, "freedom": 0, "card": 0},
    "landscapes": dict.fromkeys(["forest", "lake", "park"], "#"),
    "bonus": {name: {"squares": 9, "cards_in_hand": 9, "works": 9} for name in edited({})["bonus"]},
}
BARREN = {
    "start": {"florins": 300, "estate": "/".join(["#" * 7] * 7), "least_work": [40] * 7},
    "supply.jester": 0,
}


@pytest.mark.parametrize("changes", [LAVISH, BARREN])
def test_extreme_components_play_to_the_end_within_the_bounds(changes):
    game, layout = envs.load("princes", 3, components=edited(changes)), RULES.observation
    bot = baselines.load_bot("heuristic", game)
    for state in random_game(game, 1):
        check_invariants(state)
        seen = state.observe(state.player or 0)
        assert ((layout.low <= seen) & (seen <= layout.high)).all()
        assert state.is_over or bot.act(state) in state.legal_actions()


@pytest.mark.parametrize(
    ("part", "cards", "cause"),
    [
        ("professions", ["poet"] * 21, "deal.professions holds 'poet' 21 times"),
        ("reshuffle", ["poet"], "deal.reshuffle must hold 21 items"),
        ("bonus", ["poet"] * 20, r"deal.bonus\[0\] holds an unknown card 'poet'"),
        ("prestige", "patron", "deal.prestige must be a list"),
    ],
)
def test_a_wrong_deal_is_refused_by_name(part, cards, cause):
    with pytest.raises(envs.FlorentineError, match=cause):
        envs.load("princes").new_state(deal={**written_deal(), part: cards})
