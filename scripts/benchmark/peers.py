"""Random legal play in other libraries, in each form that may be their fastest. They are imported when asked for."""

import random
from typing import Any

from florentine.scripts.benchmark.loops import BATCH, MIDWAY, aec_loop, clone_loop
from florentine.scripts.benchmark.timing import Loop

FUSED = 32  # steps


def pgx_forms(seed: int) -> dict[str, Loop]:
    import jax

    jax.config.update("jax_platforms", "cpu")
    return {f"{steps} steps a call" if steps > 1 else "one step a call": _pgx_loop(seed, steps) for steps in (1, FUSED)}


def _pgx_loop(seed: int, steps: int) -> Loop:
    """The choice of moves, the step and the reset are compiled together, and update the state in place."""
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make("connect_four")
    step = jax.vmap(auto_reset(env.step, env.init))

    def advance(_: int, carried: Any) -> Any:
        state, key = carried
        key, choosing, dealing = jax.random.split(key, 3)
        # One random number a game, where `act_randomly` draws one for each action.
        counts = state.legal_action_mask.cumsum(axis=1)
        actions = (counts <= jax.random.uniform(choosing, (BATCH, 1)) * counts[:, -1:]).sum(axis=1)
        return step(state, actions, jax.random.split(dealing, BATCH)), key

    run = jax.jit(lambda carried: jax.lax.fori_loop(0, steps, advance, carried), donate_argnums=0)
    key = jax.random.key(seed % 2**32)
    carried = jax.tree.map(jax.numpy.copy, (jax.jit(jax.vmap(env.init))(jax.random.split(key, BATCH)), key))

    def play() -> int:
        nonlocal carried
        for _ in range(FUSED // steps):
            carried = run(carried)
        jax.block_until_ready(carried)
        return FUSED * BATCH

    return play


def pettingzoo_forms(seed: int) -> dict[str, Loop]:
    from pettingzoo.classic.connect_four import connect_four

    return {"env()": aec_loop(connect_four.env(), seed)}


def open_spiel_forms(seed: int) -> dict[str, Loop]:
    """Its list of legal actions stands for a mask, and the deck is shuffled once, not drawn from 52 times."""
    import pyspiel
    from open_spiel.python.observation import INFO_STATE_OBS_TYPE, make_observation

    game, rng = pyspiel.load_game("hearts"), random.Random(seed)
    observation, deck = make_observation(game, INFO_STATE_OBS_TYPE), list(range(52))

    def play() -> int:
        state, decisions = game.new_initial_state(), 0
        rng.shuffle(deck)
        for outcome in (rng.choice(state.legal_actions()), *deck):  # where cards are passed to, then the deal
            state.apply_action(outcome)
        while (player := state.current_player()) >= 0:
            observation.set_from(state, player)
            legal = state.legal_actions()
            state.apply_action(legal[int(rng.random() * len(legal))])
            decisions += 1
        return decisions

    return {"observing in place": play}


def open_spiel_clones(seed: int) -> dict[str, Loop]:
    import pyspiel

    state, rng, decisions = pyspiel.load_game("hearts").new_initial_state(), random.Random(seed), 0
    while decisions < MIDWAY:
        decisions += not state.is_chance_node()
        state.apply_action(rng.choice(state.legal_actions()))
    return {"clone": clone_loop(state)}
