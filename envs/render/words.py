"""Asking a game for the words that it may have. All of them are optional in its story module.

With `c` for the components' record and `s` for a state's:

- `GOAL` says how to win, `rules_text(c)` gives the rules as Markdown, `glossary(c)` a meaning for each word, and
  `move_forms(c)` one for each form of move, such as `bid N`.
- `question(s, c)` says what the mover is deciding. `summary(s, c, seat)` stands in for the view where little has
  changed, and is empty where the whole view is wanted.
- `cost(s, c, action)` and `explain(s, c, action)` describe a legal move. `why_illegal(s, c, action)` gives the reason
  against any other, as a clause. They use only what the mover knows.
- `score_sheet(s, c)` and `final_scoring(s, c, viewer)` explain the scores of a finished game.
- `labels` and `guide` are modules with words for the browser alone, which voice.py and guide.py describe.
"""

from typing import Any

from florentine.envs.core.game import Game
from florentine.envs.core.state import State


def words_of(subject: Game | State, name: str, default: Any, *arguments: object) -> Any:
    """What the story module has or returns under a name. The records of `subject` go before `arguments`."""
    game, position = (subject.game, [subject.data[0]]) if isinstance(subject, State) else (subject, [])
    words = game.rules.words(name, default)
    return words(*position, game.components[0], *arguments) if callable(words) else words
