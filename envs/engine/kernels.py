"""The kernels that all games share, built round one game's rules."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

import numpy as np

from florentine.envs.core.rules import Encoding, Rules
from florentine.envs.engine import batch_kernels, playing, state_kernels
from florentine.envs.engine.addresses import Address, address_of
from florentine.envs.engine.cache import direct, kernel
from florentine.envs.engine.history import no_moves
from florentine.envs.engine.jit import Array, Record, as_record, jit, scratch
from florentine.envs.engine.masks import mask_dtypes
from florentine.envs.engine.playing import START, TALLY

__all__ = ["START", "TALLY", "Engine", "build_engine"]


class Engine:
    """One game's kernels. Each compiles when it is first called, and from then on takes arguments of those types.

    They trust their arguments: `State` and `Batch` do the checking.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.mask_dtype, self.packed_dtype = mask_dtypes(len(rules.actions))
        self.no_history = no_moves(rules, 0)
        self.entries: dict[str, Any] = {}  # Numba's dispatchers, which own the compiled code
        self._observers: dict[Encoding, Address] = {}

        # For other compiled code.
        self.play = self._build_play()
        self.deal_from = playing.build_deal(rules)
        self.resample_from = playing.build_resample(rules)
        self.tally_result = playing.build_tally(rules)

        # These keep the interpreter's lock, so no thread sees a state in the middle of a move.
        self.deal = self._entry("deal", state_kernels.build_deal(self))
        self.advance = self._entry("advance", state_kernels.build_advance(self))
        self.replay = self._entry("replay", state_kernels.build_replay(self))
        self.observe_one = self._entry("observe_one", state_kernels.build_observe(self))
        self.result = self._entry("result", state_kernels.build_result(self))
        self.resample_one = self._entry("resample_one", state_kernels.build_resample(self))

        self.draw_actions = self._entry("draw_actions", batch_kernels.build_draw(self), nogil=True)
        self.step_rows = self._entry("step_rows", batch_kernels.build_step(self), nogil=True)
        self.observe_rows = self._entry("observe_rows", batch_kernels.build_observe(self), nogil=True)
        self.resample_rows = self._entry("resample_rows", batch_kernels.build_resample(self), nogil=True)
        self.play_out_rows = self._entry("play_out_rows", batch_kernels.build_play_out(self), nogil=True)

    @cached_property
    def play_address(self) -> Address:
        examples = scratch(self.mask_dtype), scratch(self.packed_dtype), self.no_history, START
        return self._address("play", playing.build_play(self.rules), *examples)

    def observe_address(self, encoding: Encoding) -> Address:
        if encoding not in self._observers:
            name, observe = f"observe {len(self._observers)}", playing.build_observe(encoding)
            self._observers[encoding] = self._address(name, observe, 0, np.zeros(1, np.float32))
        return self._observers[encoding]

    def _address(self, name: str, function: Callable[..., None], *examples: Any) -> Address:
        entry = self.entries[name] = kernel(self.rules.name)(function)
        return address_of(entry, scratch(self.rules.state), scratch(self.rules.components), *examples)

    def _entry(self, name: str, function: Callable[..., Any], nogil: bool = False) -> Callable[..., Any]:
        """A stand-in, which puts the compiled code in its own place."""
        entry = self.entries[name] = kernel(self.rules.name, nogil=nogil)(function)

        def first_call(*arguments: Any) -> Any:
            setattr(self, name, compiled := direct(entry, *arguments))
            return compiled(*arguments)

        return first_call

    def _build_play(self) -> Callable[[Record, Record, Array, int], None]:
        play_on, mask_dtype, packed_dtype = jit(playing.build_play(self.rules)), self.mask_dtype, self.packed_dtype

        @jit
        def play(state: Record, components: Record, legal: Array, action: int) -> None:
            play_on(state, components, as_record(legal, mask_dtype), scratch(packed_dtype), None, action)

        return play


@cache
def build_engine(rules: Rules) -> Engine:
    return Engine(rules)
