"""Finding the move that a text gives as its answer.

Every mention of an action is found, legal or not, and weighed by the words before it. The answer is the last one that
is stated. Whatever is doubtful is refused with a reason, since asking again costs less than playing a wrong move.
"""

import json
import re
import unicodedata
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple

from florentine.envs import FlorentineError, IllegalActionError, State
from florentine.envs.core.checks import quote, tidy

LONGEST_ANSWER = 100_000  # characters, apart from reasoning blocks
CONTEXT = 200  # characters on each side of a mention that bear on it
KEYS = ("move", "action", "answer", "choice", "decision")

_TAG = r"(?:think|thinking|thought|reasoning|analysis|scratchpad)[>\]]"
REASONING = re.compile(rf"[<\[]{_TAG}.*?(?:[<\[]/{_TAG}|\Z)", re.DOTALL)
REASONING_END = re.compile(rf"[<\[]/{_TAG}")  # some servers leave out the opening tag
PLAIN_MARKS = str.maketrans({"*": " ", "_": " ", "`": " ", '"': " ", "’": "'", "‑": "-", "‐": "-", "–": "-", "→": "-"})

_KEY = f"(?:{'|'.join(KEYS)})"
_FILLER = r"(?: (?:an?|the|my|at|for|from|of|on|to))* "
_NUMBER = r"(?:[-+$a-z]?\d|(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty)\b)"
_WILL = r"\bi(?:'ll| will| shall| choose| choose to| play| decide to)?"
LABEL = re.compile(rf"^[ #>-]*(?:(?:my|final|best|the) )*{_KEY} ?[:=]\s*(.*)", re.MULTILINE)
LABEL_BEFORE = re.compile(rf"\b{_KEY}'?(?: ?[:=]| is:?)[\s']*$")
WILL_BEFORE = re.compile(rf"{_WILL} '?$")
CLAUSE_END = re.compile(r"[.!?;:,\n(—]| - |\b(?:but|so(?! that)|therefore)\b")
DENIAL = re.compile(
    r"(?:\b(?:not|never|cannot|no (?:\w+ )?(?:to|in)|instead of|than|avoid|without|against)|n't)"
    r"(?: (?!i\b)\S+){0,3} '?$"
)
CUE = re.compile(
    r"\b(?:(?P<rival>they|he|she|rivals?|opponents?|others|someone|everyone|(?:seat|player) (?P<seat>\d))"
    r"|(?P<supposed>(?:if|because|since|unless|when|until|so that)(?: i)?)"
    r"|(?P<hedged>could|might|maybe|perhaps|consider\w*|(?:a|the|\w+'s)(?= $))"
    r"|(?P<own>i|let's|let me))\b"
)
CORRECTION = re.compile(r"\b(?:i|no|actually|wait|instead|rather|final\w*|correction|second thoughts?|change\w*)\b")
# What stands between two moves that are offered together.
ALTERNATIVE = re.compile(
    r"[ ']*(?:[,/|&]|,? ?(?:and|then|and then|vs\.?|versus))(?: an?)?[ ']*|.*\bor,?(?: [\w']+){0,4} '?", re.DOTALL
)
REMARK_KEY = re.compile("reason|rationale|thought|think|expl|why|analysis|comment|note")
LIST_ITEM = re.compile(r"(?:^|\n) ?(?:[-+•]|\d+[.)]) '?$")


class Weight(IntEnum):
    DENIED = 0  # "I will not pass"
    RIVALS = 1  # "seat 2 will pass"
    SUPPOSED = 2  # "if I pass"
    HEDGED = 3  # "I could pass"
    STATED = 4
    LABELLED = 5  # "Move: pass"


class Mention(NamedTuple):
    start: int
    end: int
    name: str  # an action's, or else the words that look like a move and are none
    weight: Weight


def read_move(state: State, answer: str) -> int:
    """The legal action that an answer ends on. Otherwise the error says what is wrong with the answer."""
    text = _plain(answer)
    mentions = sorted(_mentions(text, state))
    chosen = _last_stated(text, mentions)
    if chosen is None:
        raise FlorentineError("it states no move")
    names = {tidy(name): action for action, name in enumerate(state.game.rules.actions)}
    if _is_one_of_several(text, chosen, mentions, names):
        raise FlorentineError(f"it offers {quote(chosen.name)} as one of several moves")
    if chosen.name not in names:
        raise IllegalActionError(f"{quote(chosen.name)} is no move of this game")
    if not state.is_legal(action := names[chosen.name]):
        raise IllegalActionError(state.why_illegal(action))
    return action


def _plain(answer: str) -> str:
    """In lower case, without reasoning blocks and Markdown, and with JSON and tags turned into `move:` lines."""
    text = REASONING_END.split(REASONING.sub("\n", answer.lower()))[-1]
    if len(text) > LONGEST_ANSWER:
        raise FlorentineError(f"it is longer than the limit of {LONGEST_ANSWER:,} characters")
    text = "".join(_without_json(unicodedata.normalize("NFKC", text)))
    text = re.sub(rf"<{_KEY}>|\\boxed{{(?:\\text{{)?", "\nmove: ", text)
    text = re.sub(r"(?m)^ *\* ", "- ", text).translate(PLAIN_MARKS)
    return re.sub(r"[^\S\n]+", " ", text)


def _without_json(text: str) -> Iterator[str]:
    """An object that names a move gives way to that move, and any other loses its remarks."""
    done = 0
    for opening in re.finditer(r'\{\s*"', text):
        if opening.start() < done:
            continue
        try:
            fields, end = json.JSONDecoder(strict=False).raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            continue
        if moves := [
            value for key, value in fields.items() if re.fullmatch(rf"(?:(?:final|best|my|chosen).?)?{_KEY}", key)
        ]:
            amounts = [value for key, value in fields.items() if key == "amount"]
            yield f"{text[done : opening.start()]}\nmove: {' '.join(map(_flat, [moves[-1], *amounts]))}\n"
            done = end
        elif len(rest := {key: value for key, value in fields.items() if not REMARK_KEY.search(key)}) < len(fields):
            yield text[done : opening.start()] + "".join(_without_json(json.dumps(rest, ensure_ascii=False)))
            done = end
    yield text[done:]


def _flat(value: Any) -> str:
    if isinstance(value, dict):
        return " ".join(map(str, value.values()))
    return " or ".join(map(str, value)) if isinstance(value, list) else str(value)


@cache
def _pattern(actions: tuple[str, ...]) -> tuple[re.Pattern[str], list[str]]:
    """Finds each action, as a group of its own, or else one of their first words. The list names the groups."""
    names = sorted(map(tidy, actions), key=len, reverse=True)
    spelt = [_FILLER.join(map(re.escape, name.split())) for name in names]
    spelt = [re.sub(r"(?<=\d)\\-(?=\d)", "(?: ?->? ?| to )", name) for name in spelt]
    verbs = "|".join(re.escape(verb) for verb in {name.split()[0] for name in names})
    whole = r"(?!\w|-\w|(?:[.,]|\.\.+| )\d)"  # so that `bid 1` is not found in `bid 12`, nor `pass` in `pass 3`
    moves = "|".join(f"({name})" for name in spelt)
    return re.compile(rf"(?<!\w)(?<!\w-)(?:(?:{moves}){whole}|(?:{verbs})(?![\w-]))"), names


def _mentions(text: str, state: State) -> Iterator[Mention]:
    pattern, names = _pattern(state.game.rules.actions)
    # By the line on which each label's text stands. The first mention there takes the label.
    labels = {text.rfind("\n", 0, label.start(1)): label for label in LABEL.finditer(text) if label[1].strip()}
    for found in pattern.finditer(text):
        before, after = text[max(found.start() - CONTEXT, 0) : found.start()], text[found.end() : found.end() + CONTEXT]
        if found.lastindex:
            name = names[found.lastindex - 1]
        elif _is_meant_as_a_move(before, after):
            name = found[0] + re.split(r"[\n;!?]|[.,](?!\S)", after)[0].rstrip()
        else:
            continue  # a verb in passing, as in "the bid is high"
        weight = _weigh(before, state.player)
        if labels.pop(text.rfind("\n", 0, found.start()), None):
            weight = Weight.LABELLED if weight >= Weight.SUPPOSED else weight
        yield Mention(found.start(), found.end(), name, weight)
    for label in labels.values():
        yield Mention(label.start(1), label.end(), label[1].strip(), Weight.LABELLED)


def _is_meant_as_a_move(before: str, after: str) -> bool:
    """Whether a verb that begins no action is an attempt at one, as in "bid 999" or "I will build castle"."""
    stands_last = not CLAUSE_END.split(before)[-1].strip(" '") and re.fullmatch(r"(?: [\w-]+){0,2}\W*", after)
    has_number = re.match(rf"(?: [a-z]+)?? {_NUMBER}", after)
    return bool(stands_last or has_number or WILL_BEFORE.search(before) or LABEL_BEFORE.search(before))


def _weigh(before: str, seat: int | None) -> Weight:
    if LABEL_BEFORE.search(before):
        return Weight.LABELLED
    clause = CLAUSE_END.split(before)[-1]
    if DENIAL.search(clause):
        return Weight.DENIED
    *_, cue = None, *CUE.finditer(clause)
    if cue is None or cue["own"] or cue["seat"] == str(seat):
        return Weight.STATED
    return Weight.RIVALS if cue["rival"] else Weight.HEDGED if cue["hedged"] else Weight.SUPPOSED


def _last_stated(text: str, mentions: list[Mention]) -> Mention | None:
    """A mention displaces none that has more weight, except that a correction displaces a labelled one."""
    chosen = None
    for mention in mentions:
        if mention.weight == Weight.DENIED and chosen and chosen.name == mention.name:
            chosen = None
        elif mention.weight >= (chosen.weight if chosen else Weight.SUPPOSED):
            chosen = mention
        elif chosen and mention.weight == Weight.STATED:
            lead = text[max(chosen.end, mention.start - CONTEXT) : mention.start]
            is_alone = not re.search(r"\w", CLAUSE_END.split(lead)[-1] + text[mention.end :].partition("\n")[0])
            chosen = mention if is_alone or CORRECTION.search(lead) else chosen
    return chosen


def _is_one_of_several(text: str, chosen: Mention, mentions: list[Mention], names: dict[str, int]) -> bool:
    def is_item(mention: Mention) -> bool:
        return bool(LIST_ITEM.search(text[max(mention.start - CONTEXT, 0) : mention.start]))

    place = mentions.index(chosen)
    if chosen.weight < Weight.LABELLED:
        doubts = mentions[place + 1 :]
        if chosen.weight == Weight.HEDGED and place and " but " not in text[mentions[place - 1].end : chosen.start]:
            doubts.append(mentions[place - 1])
        if any(other.weight == Weight.HEDGED and other.name != chosen.name for other in doubts):
            return True
    for other in mentions[max(place - 1, 0) : place + 2]:
        first, second = sorted([other, chosen])
        gap = text[first.end : second.start]
        is_listed = is_item(first) and is_item(second) and "\n\n" not in gap
        if other.name != chosen.name and (is_listed or ALTERNATIVE.fullmatch(gap[-CONTEXT:])):
            return True
    # As in "bid 5 or 6", where only the last word is said again.
    short = re.match(
        r"(?: florins)?(?:,? or(?: maybe| perhaps)?| to| ?[/|]|,(?= \w+(?:,| or|\W*$))) ?(?:the )?([\w-]+)",
        text[chosen.end :],
    )
    return short is not None and f"{chosen.name.rpartition(' ')[0]} {short[1]}" in names
