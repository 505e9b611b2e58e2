"""The kernels of a `State`. Its memory is a bytearray that holds the game's record and then the mask."""

from collections.abc import Callable

from florentine.envs.core.kernels import playing
from florentine.envs.core.kernels.history import forget_rivals_secrets
from florentine.envs.core.rules import Encoding, Rules
from florentine.envs.engine.jit import Array, record_at, scratch
from florentine.envs.engine.masks import mask_dtypes


def build_deal(rules: Rules) -> Callable[..., None]:
    state_dtype, deal_from = rules.state, playing.build_deal(rules)

    def deal(memory: bytearray, components: Array, players: int, seed: int) -> None:
        deal_from(record_at(memory, 0, state_dtype), components[0], players, seed)

    return deal


def build_advance(rules: Rules) -> Callable[..., int]:
    state_dtype = rules.state
    mask_dtype, packed_dtype = mask_dtypes(len(rules.actions))
    mask_start, play = state_dtype.itemsize, playing.build_play(rules)

    def advance(memory: bytearray, components: Array, recent: Array, action: int) -> int:
        state, mask = record_at(memory, 0, state_dtype), record_at(memory, mask_start, mask_dtype)
        play(state, components[0], mask, scratch(packed_dtype), recent, action)
        return int(state.player)

    return advance


def build_replay(rules: Rules) -> Callable[..., bool]:
    state_dtype = rules.state
    mask_dtype, packed_dtype = mask_dtypes(len(rules.actions))
    mask_start, play = state_dtype.itemsize, playing.build_play(rules)

    def replay(memory: bytearray, components: Array, recent: Array, actions: Array) -> bool:
        """Play them all, or say that one is illegal."""
        state, mask = record_at(memory, 0, state_dtype), record_at(memory, mask_start, mask_dtype)
        for index in range(len(actions)):
            if actions[index] >= 0 and not mask.legal[actions[index]]:
                return False
            play(state, components[0], mask, scratch(packed_dtype), recent, actions[index])
        return True

    return replay


def build_observe(rules: Rules, encoding: Encoding) -> Callable[..., None]:
    state_dtype, observe = rules.state, playing.build_observe(rules, encoding)

    def observe_one(memory: bytearray, components: Array, recent: Array, length: int, seat: int, out: Array) -> None:
        observe(record_at(memory, 0, state_dtype), components[0], recent, length, seat, out)

    return observe_one


def build_result(rules: Rules) -> Callable[..., None]:
    state_dtype, tally_result = rules.state, playing.build_tally(rules)

    def result(memory: bytearray, components: Array, tallies: Array) -> None:
        tally_result(record_at(memory, 0, state_dtype), components[0], tallies[0])

    return result


def build_resample(rules: Rules) -> Callable[..., None]:
    state_dtype, resample_from = rules.state, playing.build_resample(rules)

    def resample_one(memory: bytearray, components: Array, recent: Array, seed: int) -> None:
        state = record_at(memory, 0, state_dtype)
        resample_from(state, components[0], seed)
        forget_rivals_secrets(recent, state.player)

    return resample_one
