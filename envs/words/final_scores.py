"""The result of a finished game in sentences."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from florentine.envs.words.reader import Reader, capitalised, listing

# Each source of points, with what it gave each seat.
ScoreSheet: TypeAlias = list[tuple[str, list[int]]]


def result(winners: Sequence[int], reader: Reader) -> str:
    """Return who has won, as a headline."""
    if len(winners) == 1:
        return reader.say("{Who} {wins|win}", winners[0])
    return f"{capitalised(reader.names(winners))} share the win"


def totals(sheet: ScoreSheet, unit: str, reader: Reader) -> Iterator[str]:
    """Say how each seat's score is made up.

    Args:
        sheet: Each source of points, with what it gave each seat.
        unit: What the scores count, in the plural.
        reader: Who reads it.

    Yields:
        A sentence for each seat.
    """
    sources = [source for source, _ in sheet]
    for seat, amounts in enumerate(zip(*(amounts for _, amounts in sheet), strict=True)):
        parts = [f"{amount} from {source}" for source, amount in zip(sources, amounts, strict=True) if amount]
        total = f"{sum(amounts)} {unit}: {listing(parts)}" if parts else f"0 {unit}"
        yield reader.say("{Who} {ends|end} with {total}.", seat, total=total)


def verdict(measures: Mapping[str, Sequence[int]], reader: Reader) -> Iterator[str]:
    """Say why the winners win.

    Args:
        measures: The score and then each tie-break, by name, with its amount for each seat. More is better.
        reader: Who reads it.

    Yields:
        A sentence for each measure that is needed, and a last one if the win is shared.
    """
    leaders = list(range(len(next(iter(measures.values())))))
    for measure, amounts in measures.items():
        best = max(amounts[seat] for seat in leaders)
        leaders = [seat for seat in leaders if amounts[seat] == best]
        if len(leaders) == 1:
            yield f"{result(leaders, reader)} with the most {measure}, {best}."
            return
        yield f"{capitalised(reader.names(leaders))} are level on {measure}, with {best}."
    yield "You share the win." if reader.you in leaders else "They share the win."
