"""Asking a game for the words that it may have. All of them are optional in its story module.

With `c` for the components' record and `s` for a state's:

- `GOAL` says how to win, and `CAVEAT` warns of made-up numbers. `HAS_SECRETS = False` says that all players know the
  same, so that people who share a screen need not look away.
- `rules_text(c)` gives the rules as Markdown, `glossary(c)` a meaning for each word, and `move_forms(c)` one for each
  form of move, such as `bid N`.
- `opening(s, c, viewer)` yields the sentences of what a seat sees before the first move, and
  `narrate(before, after, c, action, viewer)` those of one move. A game that gives its events can have both written from
  those.
- `question(s, c)` says what the mover is deciding. `summary(s, c, seat)` stands in for the view where little has
  changed, and is empty where the whole view is wanted.
- `cost(s, c, action)` and `explain(s, c, action)` describe a legal move. `why_illegal(s, c, action)` gives the reason
  against any other, as a clause. They use only what the mover knows.
- `score_sheet(s, c)` and `final_scoring(s, c, viewer)` explain the scores of a finished game.

Write sentences with seat numbers, as in "Seat 2 bids 5." The browser turns that into "Green bids 5." or "You bid 5.",
and labels each move with its action's name. For better labels, give the story module an attribute `labels` with any of
these; `envs/medici/words/labels.py` is a short example:

- `label(s, c, action)` names any move in the imperative, such as "Start the auction".
- `task(s, c)` tells the mover what to decide.
- `purse(s, c, seat)` says what a seat has to spend, which stays in view beside the controls.
- `buttons(c)` gives a label and a meaning for each pick that is a button and only starts a move.
- `meanings(c)` explains each word that a region names, in place of the terminal's glossary.
- `UNIT` is what the scores count, and `OPTIONS` has a sentence for each option.
- `REWORDINGS` maps patterns in the game's sentences to their replacements, as `re.sub` takes them.

An attribute `guide`, like Medici's, opens the browser's rules page with how to play and a worked score.
Without one, the page shows `game.rules_text`. It has all of these:

- `HOW_TO` is a few lines of Markdown.
- `rules(c)` gives the rules without what only a typist needs.
- `example(canvas, positions, c)` draws part of one of the positions, and returns a score that is worked out in it.
"""

from typing import Any

from florentine.envs.core.game import Game
from florentine.envs.core.state import State


def words_of(subject: Game | State, name: str, default: Any, *arguments: object) -> Any:
    """Return what a game's story module has under a name, or what that returns if it is a function.

    Args:
        subject: A game or a state. The function gets a state's record, and then the components' record.
        name: The attribute of the story module.
        default: Stands in where the module has no such attribute.
        *arguments: For the function, after the records.
    """
    game, position = (subject.game, [subject.data[0]]) if isinstance(subject, State) else (subject, [])
    words = game.rules.words(name, default)
    return words(*position, game.components[0], *arguments) if callable(words) else words
