"""The final scores of Medici, explained."""

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.medici.scoring import cargo_pay, track_pay
from florentine.envs.medici.state import COMMODITY_NAMES
from florentine.envs.words.final_scores import ScoreSheet, totals, verdict


def score_sheet(state: Record, components: Record) -> ScoreSheet:
    seats = range(state.players)
    sheet = [
        ("before the last payday", [int(state.scores[seat] - state.outlook[seat]) for seat in seats]),
        ("the last cargo", [int(cargo_pay(state, components, seat, state.cargo[seat])) for seat in seats]),
    ]
    for commodity, name in enumerate(COMMODITY_NAMES):
        levels = state.levels[commodity]
        sheet.append((name, [int(track_pay(state, components, seat, commodity, levels[seat])) for seat in seats]))
    return sheet


def final_scoring(state: Record, components: Record, viewer: int | None = NOBODY) -> list[str]:
    return [*totals(score_sheet(state, components), "florins"), *verdict({"florins": state.scores[: state.players]})]
