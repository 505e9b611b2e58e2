"""A position as a prompt, and recorded games as prompts with their answers."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

from florentine.envs import FlorentineError, State
from florentine.envs.records.replaying import Records, replay_each
from florentine.envs.util.checks import check_integer, quote

MOST_EXPLAINED = 12  # more moves than this of one verb are only named
MOST_LINES = 10**9
REQUEST = (
    "Choose one legal move. You may reason first. End your answer with a line of the form\nMove: <the move's name>"
)


def prompt(state: State, rules: bool = True, last: int | None = None) -> str:
    """Write the position as a prompt for the seat to move. It holds nothing that the seat may not know.

    It has the rules, the seat's story, its view of the table and its legal moves, and asks for a last line like
    `Move: bid 5`. Each prompt is complete, so a model needs no memory. What does not change comes first, so that a
    server can reuse the start of the seat's last prompt. With `rules=False` and `last=10`, a prompt is under 2,500
    characters in Medici and under 5,000 in the other games.

    Args:
        state: A game that is not over.
        rules: False leaves out the rules, and gives the legal moves with their costs but not what they do.
        last: How many of the story's last lines to give; by default all of them.

    Returns:
        The text, as `TextBot` sends it.

    Raises:
        FlorentineError: The game is over, or an argument is of the wrong kind.
    """
    if not isinstance(state, State):
        raise FlorentineError(f"a prompt is made from a State, not {quote(state)}")
    check_form(rules, last)
    game, seat = state.game, state.player
    if seat is None:
        raise FlorentineError("there is no prompt, since the game is over")
    sections = [f"You are playing {game.rules.title} as seat {seat} of {game.players}. Play to win."]
    if rules:
        sections.append(game.rules_text.strip())
    if last != 0:
        story = state.story(seat) if last is None else state.story(seat)[-last:]
        title = "# What you have seen so far" if last is None else "# What you saw last"
        sections += [title, "\n".join(story) or "Nothing has happened yet."]
    sections += ["# The table now", f"```text\n{state.view(seat)}\n```"]
    sections += ["# Your legal moves", "\n".join(_explained_moves(state) if rules else _named_moves(state)), REQUEST]
    return "\n\n".join(sections)


def records_to_prompts(records: Records, rules: bool = True, last: int | None = None) -> Iterator[dict[str, Any]]:
    """Turn finished games into prompts and answers, for training on text. They are made one at a time, in order.

    Args:
        records: A file of records, one record, or many.
        rules, last: As for `prompt`.

    Yields:
        A dict for each decision: the mover's `prompt`, its `completion` as in `Move: bid 5`, its `seat`, and the
        `win_share` that it ended with.

    Raises:
        FlorentineError: A record cannot be replayed, or is unfinished. The message gives its place.
    """
    for place, end in replay_each(records):
        if not end.is_over:
            raise FlorentineError(f"{place}: the record stops before the end of the game, so it has no win shares")
        state, shares = end.game.new_state(deal=end.to_record()["deal"]), end.win_shares
        for seat, move in end.moves:
            question = prompt(state, rules, last)
            yield {"prompt": question, "completion": f"Move: {move}", "seat": seat, "win_share": shares[seat]}
            state.apply(move)


def check_form(rules: bool, last: int | None) -> None:
    if not isinstance(rules, bool):
        raise FlorentineError(f"rules must be True or False, not {quote(rules)}")
    if last is not None:
        check_integer("last", last, 0, MOST_LINES)


def _by_verb(state: State) -> Iterator[list[int]]:
    name = state.game.action_name
    return (list(run) for _, run in itertools.groupby(state.legal_actions(), lambda action: name(action).split()[0]))


def _line(moves: str, cost: str, meaning: str = "") -> str:
    return f"- {moves}{f' (costs {cost})' if cost else ''}{f': {meaning}' if meaning else ''}"


def _explained_moves(state: State) -> Iterator[str]:
    name, voice, position = state.game.action_name, state.game.voice(), state.data[0]
    for actions in _by_verb(state):
        if len(actions) > MOST_EXPLAINED:
            yield _line(", ".join(map(name, actions)), "")
            continue
        for action in actions:
            yield _line(name(action), voice.cost(position, action), voice.explanation(position, action))


def _named_moves(state: State) -> Iterator[str]:
    """A line for the moves of one verb and one cost, with runs of numbers joined as in `bid 3..40`."""
    group, voice, position = state.game.group_actions, state.game.voice(), state.data[0]
    for actions in _by_verb(state):
        by_cost: dict[str, list[int]] = {}
        for action in actions:
            by_cost.setdefault(voice.cost(position, action), []).append(action)
        costs = list(by_cost)
        if len(costs) == len(actions) > 1 and len(group(actions)) == 1:  # bids, whose costs run with their numbers
            by_cost = {f"{costs[0]} to {costs[-1]}": actions}
        yield from (_line(", ".join(group(same)), cost) for cost, same in by_cost.items())
