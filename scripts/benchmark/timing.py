"""Timing several loops in turn, so that whatever else the machine does slows them all alike."""

import statistics
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from florentine.envs.util.checks import check_integer, check_seed, quote
from florentine.envs.util.errors import FlorentineError
from florentine.envs.util.extras import MissingExtraError, needs_extra

PLAYERS = 4
Loop = Callable[[], int]  # does a little work, and returns how many things it counted


@dataclass(frozen=True)
class Plan:
    seed: int = 0
    repeats: int = 5
    seconds: float = 0.4  # the least length of one timing

    def __post_init__(self) -> None:
        check_seed(self.seed)
        check_integer("repeats", self.repeats, 1, 1000)
        if not 0 < self.seconds <= 600:
            raise FlorentineError(f"seconds must be above 0 and at most 600, not {quote(self.seconds)}")


@dataclass(frozen=True)
class Figure:
    """The median of some repeats, and the lowest and highest of them."""

    median: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Iterable[float]) -> "Figure":
        ordered = sorted(values)
        return cls(statistics.median(ordered), ordered[0], ordered[-1])


@dataclass(frozen=True)
class Line:
    """One measure of one game."""

    figures: dict[str, Figure]
    notes: list[str] = field(default_factory=list)


def rate(loop: Loop, seconds: float) -> float:
    """Counts a second by the wall clock."""
    start, count = time.perf_counter(), 0
    while True:
        count += loop()
        if (elapsed := time.perf_counter() - start) >= seconds:
            return count / elapsed


def rates(loops: Mapping[str, Loop], plan: Plan) -> dict[str, list[float]]:
    """Each loop's rate in each repeat. A first call that is not timed compiles it."""
    for loop in loops.values():
        loop()
    repeats = [{name: rate(loop, plan.seconds) for name, loop in loops.items()} for _ in range(plan.repeats)]
    return {name: [repeat[name] for repeat in repeats] for name in loops}


def compare(ours: Loop, make_peer: Callable[[], Mapping[str, Loop]], plan: Plan, **variants: Loop) -> Line:
    """Our rate beside that of the peer's fastest form, and the ratio of each of our variants. Each repeat gives one."""
    try:
        with needs_extra("bench"):
            forms, notes = make_peer(), []
    except MissingExtraError as error:
        forms, notes = {}, [f"The peer was skipped: {error}."]
    measured = rates({"ours": ours, **variants, **forms}, plan)
    own = measured.pop("ours")
    others = {name: measured.pop(name) for name in variants}  # the peer's forms are left
    figures = {"steps_a_second": Figure.of(own)}
    if measured:
        ratios = {form: _ratio(own, measured[form]) for form in measured}
        fastest = max(measured, key=lambda form: statistics.median(measured[form]))
        figures |= {"peer_steps_a_second": Figure.of(measured[fastest]), "ratio": ratios.pop(fastest)}
        figures |= {f"ratio_{name}": _ratio(other, measured[fastest]) for name, other in others.items()}
        notes += [
            f"The peer is fastest with {fastest}; with {form} the ratio is {ratios[form].median:.2f}."
            for form in ratios
        ]
    return Line(figures, notes)


def _ratio(ours: list[float], theirs: list[float]) -> Figure:
    return Figure.of(a / b for a, b in zip(ours, theirs, strict=True))
