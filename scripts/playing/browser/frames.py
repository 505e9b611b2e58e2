"""What the page is sent of one position. All of it is worked out for the viewing seat alone."""

from functools import lru_cache
from typing import Any

from florentine.envs import Game, State
from florentine.envs.engine.jit import NOBODY
from florentine.envs.render.canvas import Region, seat_colour
from florentine.envs.render.gestures import gestures_of, legal_gestures
from florentine.envs.render.pictures import draw_board, picture_module, question, stage
from florentine.envs.render.story import Move, result
from florentine.envs.render.svg import to_svg
from florentine.envs.render.words import words_of
from florentine.scripts.playing.browser.open_game import OpenGame


def review_frame(opened: OpenGame, seat: int | None, at: int, layout: str) -> dict[str, Any]:
    return {**_frame(opened, seat, at, layout, opened.names()), "moves": len(opened.moves)}


def play_frame(opened: OpenGame, seat: int | None, at: int, layout: str) -> dict[str, Any]:
    """`next` says what the page must do: `wait` for the next frame, take a `turn`, `hand over`, or `stop`."""
    state, names = opened.state, opened.names()
    if at < len(opened.moves) or opened.live.bot_to_move:
        step = "wait"
    else:
        step = "stop" if state.is_over else "turn" if state.player == seat else "hand over"
    is_person = seat in opened.live.people
    if seat is not None and is_person:
        names[seat] = "you"
    frame = _frame(opened, seat, at, layout, names, state if step == "turn" else None)
    frame.update(next=step, position=opened.fingerprint(seat, at))
    frame["can_undo"] = is_person and step != "wait" and opened.last_decision(seat, at) is not None
    if step == "turn":
        frame.update(_choices(state))
    return frame


def seats(opened: OpenGame) -> list[dict[str, str]]:
    names = opened.names()
    return [{"name": names.get(seat, ""), "colour": seat_colour(seat)} for seat in range(opened.game.players)]


def _frame(
    opened: OpenGame, seat: int | None, at: int, layout: str, names: dict[int, str], turn: State | None = None
) -> dict[str, Any]:
    game, position = opened.game, opened.position(at)
    is_over = bool(position.player == NOBODY)
    frame = {
        "at": at,
        "seat": seat,
        "player": None if is_over else int(position.player),
        "stage": stage(game, position),
        "question": question(game, position),
        "story": opened.story(seat, at),
        "result": _result(opened.state, seat) if is_over else None,
    }
    if picture_module(game) is None:
        return {**frame, "text": game.rules.view(position, game.components[0], seat), "regions": {}}
    canvas = draw_board(game, position, seat, layout, names)
    regions = {name: _region(game, region, turn) for name, region in canvas.regions.items()}
    trace = [name for name in (_trace(opened.moves[at - 1]) if at else ()) if name in regions]
    svg = to_svg(canvas.shapes, canvas.board.inset(-4), game.rules.title)
    return {**frame, "svg": svg, "regions": regions, "trace": trace}


def _trace(move: Move) -> tuple[str, ...]:
    """The regions that show where a move was made, unless the move is secret."""
    game = move.game
    if game.rules.seen_as and game.rules.seen_as(move.before, game.components[0], move.action) != move.action:
        return ()
    gesture = gestures_of(game, move.before, move.action)[0]
    return () if gesture.covers else gesture.picks[-1:]  # a piece that has been laid is plain to see


@lru_cache(maxsize=16)
def _glossary(game: Game) -> dict[str, str]:
    return words_of(game, "glossary", {})


def _region(game: Game, region: Region, turn: State | None) -> dict[str, Any]:
    entry: dict[str, Any] = {"area": [round(float(side), 1) for side in region.area]}
    if about := _glossary(game).get(region.word):
        entry.update(word=region.word, about=about)
    if turn and region.action and not turn.is_legal(region.action):
        why = words_of(turn, "why_illegal", "", game.action_id(region.action))
        entry["why_not"] = why and f"You cannot {region.action}: {why}."
    return entry


def _choices(state: State) -> dict[str, Any]:
    game, name = state.game, state.game.action_name
    gestures = []
    for action, gesture in legal_gestures(state):
        parts = gesture._asdict()
        then = parts.pop("then")
        gestures.append({**parts, "moves": [name(action)] + ([] if then is None else [name(int(then))])})
    actions = {
        name(action): {part: words_of(state, part, "", action) for part in ("cost", "explain")}
        for action in state.legal_actions()
    }
    first_picks = {gesture["picks"][0] for gesture in gestures}
    verbs = {pick: about for pick in sorted(first_picks) if (about := _glossary(game).get(pick))}
    return {"gestures": gestures, "actions": actions, "verbs": verbs}


def _result(state: State, seat: int | None) -> dict[str, Any]:
    sheet = words_of(state, "score_sheet", [])
    return {
        "headline": result(state.game, state.data[0]),
        "scores": state.scores,
        "winners": state.winners,
        "sheet": [[label, [int(number) for number in numbers]] for label, numbers in sheet],
        "lines": list(words_of(state, "final_scoring", [], seat)),
    }
