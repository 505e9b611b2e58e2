"""Seeded games of The Princes of Florence, checked at every move."""

import random

import pytest
from princes.princes_invariants import check_invariants
from support import random_game

from florentine import baselines, envs
from florentine.envs.princes.state import PLAYER_COUNTS


@pytest.mark.parametrize("players", PLAYER_COUNTS)
def test_random_games_and_their_resampled_twins_keep_the_invariants(players):
    game = envs.load("princes", players, any_landscape_repeats=players == 4)
    for seed in range(2):
        for number, state in enumerate(random_game(game, seed)):
            check_invariants(state)
            if number % 5 == 0:
                check_invariants(state.resample(number))


@pytest.mark.parametrize("players", PLAYER_COUNTS)
def test_games_with_many_works_and_full_estates_keep_the_invariants(players):
    game, rng = envs.load("princes", players), random.Random(players)
    bot = baselines.load_bot("heuristic", game)
    for seed in range(2):
        state = game.new_state(seed=seed)
        while not state.is_over:
            state.apply(bot.act(state) if rng.random() < 0.8 else rng.choice(state.legal_actions()))
            check_invariants(state)
