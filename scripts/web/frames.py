"""What the page is sent of one position. All of it is worked out for the viewing seat alone."""

from typing import Any

from florentine.envs import Game, State
from florentine.envs.drawing.canvas import Region
from florentine.envs.drawing.svg import to_svg
from florentine.envs.engine.jit import NOBODY
from florentine.envs.render.gestures import gestures_of, legal_gestures
from florentine.envs.render.pictures import draw_board, picture_module, stage
from florentine.envs.words.story import Move, result
from florentine.envs.words.voice import Voice
from florentine.envs.words.words import words_of
from florentine.scripts.web.catalogue import bot_title
from florentine.scripts.web.moments import breakdown, latest_moments
from florentine.scripts.web.open_game import OpenGame
from florentine.scripts.web.seats import PERSON

GIVING_UP = ("return", "discard")  # the first words of moves that lose what is picked, which are marked differently


def review_frame(opened: OpenGame, seat: int | None, at: int, layout: str) -> dict[str, Any]:
    """Return a position as a review shows it, with the count of `moves` in the whole game.

    Args:
        opened: The game.
        seat: Show what this seat knew. None shows all that the players hold.
        at: How many moves have been made, the forced ones too.
        layout: A key of `LAYOUTS`.
    """
    return {**_frame(opened, seat, at, layout), "moves": len(opened.moves)}


def play_frame(opened: OpenGame, seat: int | None, at: int, layout: str) -> dict[str, Any]:
    """Return a position as a player sees it, with the choices if it is that seat's turn.

    Its `next` says what the page must do: `wait` for the next frame, take a `turn`, `hand over`, or `stop`.

    Args:
        opened, seat, at, layout: As for `review_frame`.
    """
    state, voice = opened.state, opened.voice
    if at < len(opened.moves) or opened.live.bot_to_move:
        step = "wait"
    else:
        step = "stop" if state.is_over else "turn" if state.player == seat else "hand over"
    frame = _frame(opened, seat, at, layout, state if step == "turn" else None)
    frame.update(next=step, position=opened.fingerprint(seat, at), can_undo=False)
    if seat in opened.live.people and step != "wait" and (last := opened.last_decision(seat, at)):
        others = opened.live.people_since(last.seat, opened.moves)
        frame.update(can_undo=True, undo={"label": voice.label(last.before, last.action), "others": others})
    if step == "turn":
        frame.update(_choices(state, voice))
    return frame


def _frame(opened: OpenGame, seat: int | None, at: int, layout: str, turn: State | None = None) -> dict[str, Any]:
    game, position, voice = opened.game, opened.position(at), opened.voice
    is_over = bool(position.player == NOBODY)
    frame = {
        "at": at,
        "seat": seat,
        "player": None if is_over else int(position.player),
        "stage": stage(game, position),
        "question": voice.task(position) if turn else "",
        "story": [(count, mover, said) for count, mover, line in opened.story(seat, at) if (said := voice.say(line))],
        "moments": latest_moments(opened, at, voice),
        "result": _result(opened, seat) if is_over else None,
    }
    if picture_module(game) is None:
        return {**frame, "text": game.rules.view(position, game.components[0], seat), "regions": {}}
    names = {each: bot_title(name, game) for each, name in opened.sitters.items() if name != PERSON}
    canvas = draw_board(game, position, seat, layout, names, voice)
    regions = {name: _region(game, region, voice, turn) for name, region in canvas.regions.items()}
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


def _region(game: Game, region: Region, voice: Voice, turn: State | None) -> dict[str, Any]:
    entry: dict[str, Any] = {"area": [round(float(side), 1) for side in region.area]}
    entry["title"], about = voice.describe(region)
    if about:
        entry.update(word=region.word, about=about)
    if turn and region.action and not turn.is_legal(region.action):
        entry["why_not"] = voice.refusal(turn.data[0], game.action_id(region.action))
    return entry


def _choices(state: State, voice: Voice) -> dict[str, Any]:
    position, name = state.data[0], state.game.action_name
    gestures = []
    for action, gesture in legal_gestures(state):
        parts = gesture._asdict()
        then = parts.pop("then")
        gestures.append({**parts, "moves": [name(action)] + ([] if then is None else [name(int(then))])})
    actions = {
        name(action): {
            "label": voice.label(position, action),
            "cost": voice.cost(position, action),
            "explain": voice.explain(position, action),
            "gives_up": name(action).split()[0] in GIVING_UP,
        }
        for action in state.legal_actions()
    }
    buttons = {pick: voice.button(pick) for pick in sorted({pick for each in gestures for pick in each["picks"]})}
    return {
        "gestures": gestures,
        "actions": actions,
        "buttons": {pick: label for pick, (label, _) in buttons.items()},
        "verbs": {pick: about for pick, (_, about) in buttons.items() if about},
        "purse": voice.purse(position, state.player or 0),
    }


def _result(opened: OpenGame, seat: int | None) -> dict[str, Any]:
    """The game is over, so `notes` name every seat's cards."""
    state, voice = opened.state, opened.voice
    sheet, notes = words_of(state, "score_sheet", []), words_of(state, "final_scoring", [], None)
    return {
        "headline": voice.say(result(state.game, state.data[0])),
        "scores": state.scores,
        "winners": state.winners,
        "sheet": [[label, [int(number) for number in numbers]] for label, numbers in sheet],
        "lines": list(words_of(state, "final_scoring", [], seat)),
        "breakdown": breakdown(opened, voice),
        "notes": [voice.say(note) for note in notes if " ends with " not in note],  # the breakdown has the sums
    }
