"""One game's kernels, gathered in one object."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

import numpy as np

from florentine.envs.core.kernels import batches, playing, states
from florentine.envs.core.kernels.history import no_moves
from florentine.envs.core.kernels.playing import START
from florentine.envs.core.rules import Encoding, Rules
from florentine.envs.engine.addresses import Address, address_of
from florentine.envs.engine.cache import direct, kernel
from florentine.envs.engine.jit import Array, Record, as_record, jit, scratch
from florentine.envs.engine.masks import mask_dtypes


class Kernels:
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
        self.tally_result = playing.build_tally(rules)

        # These keep the interpreter's lock, so no thread sees a state in the middle of a move.
        self.deal = self._entry("deal", states.build_deal(rules))
        self.advance = self._entry("advance", states.build_advance(rules))
        self.replay = self._entry("replay", states.build_replay(rules))
        self.observe_one = self._entry("observe_one", states.build_observe(rules))
        self.result = self._entry("result", states.build_result(rules))
        self.resample_one = self._entry("resample_one", states.build_resample(rules))

        self.draw_actions = self._entry("draw_actions", batches.build_draw(rules), nogil=True)
        self.step_rows = self._entry("step_rows", batches.build_step(rules), nogil=True)
        self.observe_rows = self._entry("observe_rows", batches.build_observe(), nogil=True)
        self.resample_rows = self._entry("resample_rows", batches.build_resample(rules), nogil=True)
        self.play_out_rows = self._entry("play_out_rows", batches.build_play_out(rules), nogil=True)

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
def build_kernels(rules: Rules) -> Kernels:
    return Kernels(rules)
