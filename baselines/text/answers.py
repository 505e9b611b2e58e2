"""Finding the move that a text gives as its answer."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from florentine.envs import FlorentineError, IllegalActionError, State
from florentine.envs.util.checks import quote

LONGEST_ANSWER = 100_000  # characters, apart from reasoning blocks
LABEL_CONTEXT = 40  # characters before a label that bear on it

_THOUGHT = r"(?:think|thinking|thought|reasoning|analysis|scratchpad)\|?[>\]▷]"
_OPENS = rf"[<\[◁]\|?(?:seed:|begin_of_|start_)?{_THOUGHT}|<\|channel\|?>(?! ?final)|\Aanalysis(?=\w)"
_CLOSES = rf"[<\[◁]\|?(?:/|/seed:|end_of_|end_){_THOUGHT}|<\|channel\|> ?final|<channel\|>|assistantfinal"
REASONING = re.compile(rf"(?:{_OPENS}).*?(?:{_CLOSES}|(?P<cut_off>\Z))", re.DOTALL)
REASONING_END = re.compile(_CLOSES)  # some servers leave out the opening marker
SPECIAL_TOKEN = re.compile(r"<\|\w+\|>|</s>")

_KEY = "(?:move|action|answer|choice|decision)"
JSON_START = re.compile(r'(?:\[\s*)?\{\s*"')
JSON_KEY = re.compile(rf"(?:(?:final|best|my|chosen).?)?{_KEY}")
LATEX = re.compile(r"\\(?:text|math)[a-z]*\{([^{}]*)\}|\\[ ,$]")
ENCLOSED = re.compile(rf"\\boxed\{{(?:([^{{}}]*)\}})?|<{_KEY}>(?:([^<]*)</{_KEY}>)?")
MARKS = {**dict.fromkeys('*_`"“”$', " "), **dict.fromkeys("‑‐–—", "-"), "’": "'", "：": ":"}

LABEL = re.compile(rf"\b{_KEY} ?[:=]|\b(?:my|final) {_KEY} is\b:?")
# A label that starts a sentence, or says whose move it is.
OWN_LABEL = re.compile(
    rf"(?:(?:^|[.!?] )[ #>-]*(?:(?:my|the|final|best) )*{_KEY}(?: ?[:=]| is:?)|\b(?:my|final) {_KEY} ?:)\Z", re.M
)
SENTENCE_END = re.compile(r"(?<!\.)[.!](?!\S)|\n")
STATEMENT = re.compile(r"\bi(?:'ll| will)? ")
STATEMENT_START = re.compile(r" ?|.*, (?:but|so) ")
REASON = re.compile(r"(?: florins?)?(?:,? (?:because|since|rather than) [^?]*| \(costs [^)]*\))?")
REMARK = re.compile(r"(?: florins?)?(?:[,;:]| [(-])[a-z' ,()-]*")
DOUBTS = {"or", "no", "not", "if", "unless", "but"}  # which a remark may not hold


def read_move(state: State, text: str) -> int:
    """Read the move that a model's answer chooses, as `TextBot` does.

    1. Reasoning blocks are skipped, and the last labelled answer is final. It must be the name of one legal move.
    2. A text without a label must be only a move, or end on its only sentence like `I bid 12` or `I will bid 12`.
    3. Anything else is refused, since asking again costs less than playing a move that was not chosen.

    A label is `Move:`, `Action:`, `Answer:`, `Choice:` or `Decision:` at the start of a sentence, a JSON object with
    such a key, `\\boxed{...}` or an `<answer>` tag. Reasoning blocks are tags such as `<think>`, and channel markers
    such as `<|channel|>analysis`. Letter case, Markdown, and LaTeX's `\\text` and `$` are ignored.

    So `Move: pass. I would need to bid 9.` is read as `pass`. `bid 5 or bid 6` states no move, `Move: 7` is not the
    name of one, and an answer that is cut off in its reasoning has none. An earlier move is never taken in place of an
    illegal one.

    Args:
        state: The position that the model was asked about.
        text: The whole answer, with at most 100,000 characters outside its reasoning blocks.

    Returns:
        The id of a legal action.

    Raises:
        FlorentineError: The choice is missing or doubtful, or, as an `IllegalActionError`, it is no legal move. The
            message gives the reason, and holds only what the mover knows.
    """
    if not isinstance(state, State) or not isinstance(text, str):
        raise FlorentineError(f"a move is read from a State and a text, not {quote(state)} and {quote(text)}")
    moves = _moves_of(state.game.rules.actions)
    plain = _plain(text).translate(moves.marks)
    plain = re.sub(r"[^\S\n]+", " ", plain).replace(" ,", ",").strip()
    action = _labelled(plain, moves) if LABEL.search(plain) else _stated(plain, moves)
    if not state.is_legal(action):
        raise IllegalActionError(state.why_illegal(action))
    return action


class _Moves:
    """A game's actions, as they are looked for in plain text."""

    def __init__(self, actions: tuple[str, ...]) -> None:
        self.ids = {name: action for action, name in enumerate(actions)}
        self.verbs = {name.split()[0] for name in actions}
        self.name = re.compile("|".join(map(re.escape, sorted(actions, key=len, reverse=True))))
        self.marks = str.maketrans({mark: plain for mark, plain in MARKS.items() if mark not in "".join(actions)})


_moves_of = cache(_Moves)


def _plain(answer: str) -> str:
    """In lower case, without reasoning, and with every other kind of label turned into a `move:` line."""
    text = REASONING_END.split(REASONING.sub(_skip_reasoning, answer.lower()))[-1]
    if len(text) > LONGEST_ANSWER:
        raise FlorentineError(f"it is longer than the limit of {LONGEST_ANSWER:,} characters")
    text = "".join(_without_json(SPECIAL_TOKEN.sub("\n", text)))
    text = LATEX.sub(lambda found: f" {found[1] or ''} ", text)
    return ENCLOSED.sub(lambda found: _label(found[1] or found[2] or "an unfinished answer"), text)


def _skip_reasoning(block: re.Match[str]) -> str:
    if block["cut_off"] is not None:
        raise FlorentineError("it is cut off in its reasoning")
    return "\n"


def _label(answer: str) -> str:
    return f"\nmove: {' '.join(answer.split())}\n"


def _without_json(text: str) -> Iterator[str]:
    done = 0
    while opening := JSON_START.search(text, done):
        try:
            value, end = json.JSONDecoder(strict=False).raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            raise FlorentineError("its JSON is cut off or not valid") from None
        yield text[done : opening.start()] + _label(_json_move(value))
        done = end
    yield text[done:]


def _json_move(value: Any) -> str:
    answers = [value[key] for key in value if JSON_KEY.fullmatch(key)] if isinstance(value, dict) else []
    return answers[0] if len(answers) == 1 and isinstance(answers[0], str) else "json without one name under 'move'"


def _labelled(text: str, moves: _Moves) -> int:
    """The move after the last label. The rest of its sentence may be a reason, or a remark that names no move."""
    *_, label = LABEL.finditer(text)
    line_start = text.rfind("\n", 0, label.start()) + 1
    start = max(line_start, label.start() - LABEL_CONTEXT)
    if not OWN_LABEL.search(text, start, label.end()):
        raise FlorentineError(f"its last label, {quote(text[start : label.end()])}, may not be its answer")
    answer = SENTENCE_END.split(text[label.end() :].lstrip(), 1)[0].strip(" '")
    if found := moves.name.match(answer):
        rest = answer[found.end() :]
        offers_more = (DOUBTS | moves.verbs) & set(re.findall(r"\w+", rest))
        if REASON.fullmatch(rest) or (REMARK.fullmatch(rest) and not offers_more):
            return moves.ids[found[0]]
    raise IllegalActionError(f"its answer, {quote(answer)}, is not the name of one move of this game")


def _stated(text: str, moves: _Moves) -> int:
    """The move of a text without a label."""
    if (whole := text.strip(" \n.!'")) in moves.ids:
        return moves.ids[whole]
    last = SENTENCE_END.split(text.rstrip(" \n.!"))[-1]
    match _statements(text, moves), _statements(last, moves):
        case [_], [statement] if STATEMENT_START.fullmatch(last[: statement.start()]):
            found = moves.name.match(last, statement.end())
            if found and REASON.fullmatch(last[found.end() :]):
                return moves.ids[found[0]]
    raise FlorentineError("it states no move beyond doubt")


def _statements(text: str, moves: _Moves) -> list[re.Match[str]]:
    """Each "I" or "I will" that the first word of an action follows."""
    return [found for found in STATEMENT.finditer(text) if text.startswith(tuple(moves.verbs), found.end())]
