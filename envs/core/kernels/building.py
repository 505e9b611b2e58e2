"""One game's kernels, gathered in objects.

Each compiles when it is first called, and from then on takes arguments of those types only. They trust their
arguments: `State` and `Batch` do the checking.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from florentine.envs.core.kernels import batches, states
from florentine.envs.core.kernels.history import no_moves
from florentine.envs.core.rules import Encoding, Rules
from florentine.envs.engine.cache import direct, kernel


class _Entries:
    def __init__(self, rules: Rules) -> None:
        self._game = rules.name
        self.entries: dict[str, Any] = {}  # Numba's dispatchers, which own the compiled code

    def _entry(self, function: Callable[..., Any], nogil: bool = False) -> Callable[..., Any]:
        """A stand-in for the attribute of the function's name. Its first call puts the compiled code in its place.

        A kernel of a `State` keeps the interpreter's lock, so that no thread sees the middle of a move.
        """
        entry = self.entries[function.__name__] = kernel(self._game, nogil=nogil)(function)

        def first_call(*arguments: Any) -> Any:
            compiled = direct(entry, *arguments)
            setattr(self, function.__name__, compiled)
            return compiled(*arguments)

        return first_call


class Kernels(_Entries):
    """The kernels that observe nothing."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.no_history = no_moves(rules, 0)
        self.deal = self._entry(states.build_deal(rules))
        self.advance = self._entry(states.build_advance(rules))
        self.replay = self._entry(states.build_replay(rules))
        self.result = self._entry(states.build_result(rules))
        self.resample_one = self._entry(states.build_resample(rules))
        self.draw_actions = self._entry(batches.build_draw(rules), nogil=True)
        self.resample_rows = self._entry(batches.build_resample(rules), nogil=True)
        self.play_out_rows = self._entry(batches.build_play_out(rules), nogil=True)


class ObservingKernels(_Entries):
    """The kernels that observe through one compiled encoder."""

    def __init__(self, rules: Rules, encoding: Encoding) -> None:
        super().__init__(rules)
        self.observe_one = self._entry(states.build_observe(rules, encoding))
        self.observe_rows = self._entry(batches.build_observe(rules, encoding), nogil=True)
        self.step_rows = self._entry(batches.build_step(rules, encoding), nogil=True)


build_kernels = cache(Kernels)
build_observing_kernels = cache(ObservingKernels)
