"""The kernels of a `State`. Its memory is a bytearray that holds the game's record and then the mask."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from florentine.envs.engine.addresses import Address, call_at, record_at
from florentine.envs.engine.history import forget_rivals_secrets, write_history
from florentine.envs.engine.jit import Array, scratch

if TYPE_CHECKING:
    from florentine.envs.engine.kernels import Engine


def build_deal(engine: "Engine") -> Callable[..., None]:
    state_dtype, deal_from = engine.rules.state, engine.deal_from

    def deal(memory: bytearray, components: Array, players: int, seed: int) -> None:
        deal_from(record_at(memory, 0, state_dtype), components[0], players, seed)

    return deal


def build_advance(engine: "Engine") -> Callable[..., int]:
    state_dtype, mask_dtype, packed_dtype = engine.rules.state, engine.mask_dtype, engine.packed_dtype
    mask_start = state_dtype.itemsize

    def advance(play: Address, memory: bytearray, components: Array, recent: Array, action: int) -> int:
        state, mask = record_at(memory, 0, state_dtype), record_at(memory, mask_start, mask_dtype)
        call_at(play, state, components[0], mask, scratch(packed_dtype), recent, action)
        return int(state.player)

    return advance


def build_replay(engine: "Engine") -> Callable[..., bool]:
    state_dtype, mask_dtype, packed_dtype = engine.rules.state, engine.mask_dtype, engine.packed_dtype
    mask_start = state_dtype.itemsize

    def replay(play: Address, memory: bytearray, components: Array, recent: Array, actions: Array) -> bool:
        """Play them all, or say that one is illegal."""
        state, mask = record_at(memory, 0, state_dtype), record_at(memory, mask_start, mask_dtype)
        for index in range(len(actions)):
            if actions[index] >= 0 and not mask.legal[actions[index]]:
                return False
            call_at(play, state, components[0], mask, scratch(packed_dtype), recent, actions[index])
        return True

    return replay


def build_observe(engine: "Engine") -> Callable[..., None]:
    state_dtype = engine.rules.state

    def observe_one(
        observe: Address, memory: bytearray, components: Array, recent: Array, length: int, seat: int, out: Array
    ) -> None:
        state = record_at(memory, 0, state_dtype)
        call_at(observe, state, components[0], seat, out)
        if length:
            write_history(recent, length, seat, state.players, out)

    return observe_one


def build_result(engine: "Engine") -> Callable[..., None]:
    state_dtype, tally_result = engine.rules.state, engine.tally_result

    def result(memory: bytearray, components: Array, tallies: Array) -> None:
        tally_result(record_at(memory, 0, state_dtype), components[0], tallies[0])

    return result


def build_resample(engine: "Engine") -> Callable[..., None]:
    state_dtype, resample_from = engine.rules.state, engine.resample_from

    def resample_one(memory: bytearray, components: Array, recent: Array, seed: int) -> None:
        state = record_at(memory, 0, state_dtype)
        resample_from(state, components[0], seed)
        forget_rivals_secrets(recent, state.player)

    return resample_one
