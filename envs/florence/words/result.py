"""The final scores of Florence, explained."""

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.florence.components import scheme_names
from florentine.envs.florence.scoring import figures_on_board, final_pay, gifts_given, scheme_figures
from florentine.envs.florence.words.descriptions import scheme_places
from florentine.envs.words.final_scores import ScoreSheet, totals, verdict
from florentine.envs.words.story import counted


def score_sheet(state: Record, components: Record) -> ScoreSheet:
    seats = range(state.players)
    late = [int(final_pay(state, components, seat)) for seat in seats]
    schemes = [int(components.scheme_pay[scheme_figures(state, components, seat)]) for seat in seats]
    return [
        ("the nine rounds", [int(state.scores[seat]) - late[seat] for seat in seats]),
        ("leftover time and scandals", [late[seat] - schemes[seat] for seat in seats]),
        ("the scheme", schemes),
    ]


def final_scoring(state: Record, components: Record, viewer: int | None = NOBODY) -> list[str]:
    """A scheme is named only to its owner, or with None to all."""
    seats = range(state.players)
    schemes = [
        f"Seat {seat} has {counted(scheme_figures(state, components, seat), 'figure')} at the scheme's "
        f"{scheme_places(scheme_names(components)[state.schemes[seat]])}."
        for seat in seats
        if viewer in (None, seat)
    ]
    measures = {
        "points": state.scores[: state.players],
        "figures on the board": [figures_on_board(state, seat) for seat in seats],
        "gifts given": [gifts_given(state, seat) for seat in seats],
    }
    return [*schemes, *totals(score_sheet(state, components), "points"), *verdict(measures)]
