"""The legal moves, as a person in a terminal is offered them."""

import itertools
from collections.abc import Iterator, Sequence

from florentine.envs import Game, State

FEW_MOVES = 8  # so many are each explained
FEW_OF_A_VERB = 3


def grouped_moves(state: State) -> list[str]:
    """Return a state's legal moves, a line for each kind, as in `bid 3..40` and `move donna 1-2 | 1-4`."""
    return [_joined(state.game, kind) for kind in _kinds(state.game, state.legal_actions())]


def forms_of(game: Game, verb: str) -> list[str]:
    """Return a line for each way to type the moves whose first word is `verb`, with what they do."""
    forms = game.voice().forms
    return [f"`{form}`: {meaning}" for form, meaning in forms.items() if form.split()[0] == verb]


def move_lines(state: State, taught: set[str]) -> Iterator[str]:
    """List the legal moves. A few are each explained; many are grouped, and their verb is explained once.

    Args:
        state: The position.
        taught: The verbs that this person has had explained. New ones are added to it.

    Yields:
        The lines to print.
    """
    game, legal = state.game, state.legal_actions()
    for verb, run in itertools.groupby(legal, lambda action: game.action_name(action).split()[0]):
        actions = list(run)
        if len(legal) <= FEW_MOVES or len(actions) <= FEW_OF_A_VERB:
            yield from (explained(state, action) for action in actions)
            continue
        yield from (_joined(game, kind) + _cost(state, kind) for kind in _kinds(game, actions))
        if verb not in taught:
            taught.add(verb)
            yield from (f"    {line}" for line in forms_of(game, verb))


def explained(state: State, action: int) -> str:
    """Return a legal action's name, with what it costs and does."""
    meaning = state.game.voice().explanation(state.data[0], action)
    return f"{state.game.action_name(action)}{_cost(state, [action])}{f': {meaning}' if meaning else ''}"


def _cost(state: State, actions: Sequence[int]) -> str:
    """What the actions cost, if they all cost the same."""
    first, *others = {state.game.voice().cost(state.data[0], action) for action in actions}
    return f" ({first})" if first and not others else ""


def _kinds(game: Game, actions: Sequence[int]) -> list[list[int]]:
    """The actions whose names differ only in the last word."""
    runs = itertools.groupby(actions, lambda action: game.action_name(action).rpartition(" ")[0])
    return [list(run) for _, run in runs]


def _joined(game: Game, kind: Sequence[int]) -> str:
    first, *others = game.group_actions(kind)
    return " | ".join([first, *(name.rpartition(" ")[2] for name in others)])
