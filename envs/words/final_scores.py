"""The result of a finished game in sentences."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from florentine.envs.words.story import listing

# Each source of points, with what it gave each seat.
ScoreSheet: TypeAlias = list[tuple[str, list[int]]]


def totals(sheet: ScoreSheet, unit: str) -> Iterator[str]:
    """Say how each seat's score is made up.

    Args:
        sheet: Each source of points, with what it gave each seat.
        unit: What the scores count, in the plural.

    Yields:
        A sentence for each seat.
    """
    sources = [source for source, _ in sheet]
    for seat, amounts in enumerate(zip(*(amounts for _, amounts in sheet), strict=True)):
        parts = [f"{amount} from {source}" for source, amount in zip(sources, amounts, strict=True) if amount]
        yield f"Seat {seat} ends with {sum(amounts)} {unit}{f': {listing(parts)}' if parts else ''}."


def verdict(measures: Mapping[str, Sequence[int]]) -> Iterator[str]:
    """Say who wins.

    Args:
        measures: The score and then each tie-break, by name, with its amount for each seat. More is better.

    Yields:
        A sentence for each measure that is needed, and a last one if the win is shared.
    """
    leaders = list(range(len(next(iter(measures.values())))))
    for measure, amounts in measures.items():
        best = max(amounts[seat] for seat in leaders)
        leaders = [seat for seat in leaders if amounts[seat] == best]
        if len(leaders) == 1:
            yield f"Seat {leaders[0]} wins with the most {measure}, {best}."
            return
        yield f"Seats {listing(leaders)} are level on {measure}, with {best}."
    yield "They share the win."
