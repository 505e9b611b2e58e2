"""What the page is sent of one position. All of it is worked out for the viewing seat alone."""

from itertools import islice
from typing import Any

from florentine.envs import Game, State
from florentine.envs.drawing.canvas import Region
from florentine.envs.drawing.svg import to_svg
from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.render.gestures import gestures_of, legal_gestures
from florentine.envs.render.pictures import draw_board, stage
from florentine.envs.words.final_scores import result
from florentine.envs.words.reader import Reader, capitalised
from florentine.envs.words.story import Move
from florentine.envs.words.voice import Voice
from florentine.envs.words.words import Payday
from florentine.scripts.web.catalogue import bot_title
from florentine.scripts.web.moments import auctions, breakdown, round_sheet
from florentine.scripts.web.open_game import OpenGame
from florentine.scripts.web.seats import PERSON

AUCTIONS_SHOWN = 2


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
        frame.update(_choices(state))
    return frame


def _frame(opened: OpenGame, seat: int | None, at: int, layout: str, turn: State | None = None) -> dict[str, Any]:
    game, position, voice = opened.game, opened.position(at), opened.voice
    is_over = bool(position.player == NOBODY)
    board = _board(opened, position, seat, at, layout, turn)
    last = opened.moves[at - 1] if at else None
    return {
        **board,
        "at": at,
        "seat": seat,
        "player": None if is_over else int(position.player),
        "stage": stage(game, position),
        "question": _movers_voice(turn).task(position) if turn else "",
        "story": opened.story(seat, at, voice.reader),
        "last_mover": last.seat if last else None,
        "trace": [name for name in _trace(game, last) if name in board["regions"]] if last else [],
        "auctions": list(islice(auctions(opened, at), AUCTIONS_SHOWN))[::-1],
        "payday": _payday(opened, seat, at, layout),
        "result": _result(opened) if is_over else None,
    }


def _board(
    opened: OpenGame, position: Record, seat: int | None, at: int, layout: str, turn: State | None = None
) -> dict[str, Any]:
    game, voice = opened.game, opened.voice
    if game.rules.picture is None:
        return {"text": game.rules.view(position, game.components[0], seat), "regions": {}}
    names = {each: bot_title(name, game) for each, name in opened.sitters.items() if name != PERSON}
    canvas = draw_board(game, position, seat, layout, names, voice.reader, opened.moves[:at])
    regions = {name: _region(region, voice, turn) for name, region in canvas.regions.items()}
    return {"svg": to_svg(canvas.shapes, canvas.board.inset(-4), game.rules.title), "regions": regions}


def _payday(opened: OpenGame, seat: int | None, at: int, layout: str) -> dict[str, Any] | None:
    """The card of the round that has just ended, and what is to stand in the frame's place while it is read."""
    if not (sheet := round_sheet(opened, at)):
        return None
    move, describe = opened.moves[at - 1], opened.voice.words.payday
    paid = describe(move.before, move.after, opened.voice.components, move.action) if describe else Payday(move.after)
    round_ = stage(opened.game, move.before).partition(":")[0]
    board = _board(opened, paid.position, seat, at, layout)
    return {
        "title": f"{round_}: payday" if round_ else "Payday",
        "sheet": sheet,
        "notes": paid.notes,
        "frame": {**board, "stage": round_, "question": "", "trace": [], "result": None},
    }


def _movers_voice(turn: State) -> Voice:
    """What only the mover reads calls the mover "you", even on a screen that several share."""
    return turn.game.voice(Reader(in_browser=True, you=turn.player))


def _trace(game: Game, move: Move) -> tuple[str, ...]:
    """The regions that show where a move was made, unless the move is secret."""
    if move.seen_as != game.action_name(move.action):
        return ()
    gesture = gestures_of(game, move.before, move.action)[0]
    return () if gesture.covers else gesture.picks[-1:]  # a piece that has been laid is plain to see


def _region(region: Region, voice: Voice, turn: State | None) -> dict[str, Any]:
    area = [round(float(side), 1) for side in region.area]
    entry: dict[str, Any] = {"area": area, "title": capitalised(region.title or region.word)}
    if about := " ".join(filter(None, [region.about, voice.glossary.get(region.word)])):
        entry.update(word=region.word, about=about)
    if turn and region.action and not turn.is_legal(region.action):
        entry["why_not"] = _why_not(turn, turn.game.action_id(region.action))
    return entry


def _why_not(turn: State, action: int) -> str:
    voice, position = _movers_voice(turn), turn.data[0]
    reason, label = voice.refusal(position, action), voice.label(position, action)
    return reason and f"You cannot {label[0].lower()}{label[1:]}: {reason}."


def _choices(state: State) -> dict[str, Any]:
    voice, position, name = _movers_voice(state), state.data[0], state.game.action_name
    gestures = []
    for action, gesture in legal_gestures(state):
        parts = gesture._asdict()
        then = parts.pop("then")
        gestures.append({**parts, "moves": [name(action)] + ([] if then is None else [name(int(then))])})
    actions = {
        name(action): {
            "label": voice.label(position, action),
            "cost": voice.cost(position, action),
            "explain": voice.explanation(position, action),
            "gives_up": voice.verb(name(action)).gives_up,
        }
        for action in state.legal_actions()
    }
    picks = sorted({pick for each in gestures for pick in each["picks"]})
    buttons = {pick: voice.buttons.get(pick) or (capitalised(pick), voice.glossary.get(pick, "")) for pick in picks}
    return {
        "gestures": gestures,
        "actions": actions,
        "buttons": {pick: label for pick, (label, _) in buttons.items()},
        "verbs": {pick: about for pick, (_, about) in buttons.items() if about},
        "purse": voice.purse(position),
    }


def _result(opened: OpenGame) -> dict[str, Any]:
    """The game is over, so `notes` name every seat's cards."""
    state, voice = opened.state, opened.voice
    return {
        "headline": result(state.winners, voice.reader),
        "winners": state.winners,
        "breakdown": breakdown(opened),
        "notes": voice.final_scoring(state.data[0], with_totals=False),  # the breakdown has the sums
    }
