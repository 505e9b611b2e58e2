"""What each of Florence's tiles, scandals, guards and nobles does, in words."""

from florentine.envs.engine.jit import Record
from florentine.envs.florence import state as game
from florentine.envs.florence.scoring import era_of, noble_of
from florentine.envs.florence.state import NOBLE_NAMES, SCANDAL_NAMES
from florentine.envs.florence.turns import GUARD_POINTS, MOST_DISCOUNTS
from florentine.envs.words.reader import Reader, counted, listing
from florentine.envs.words.rulebook import pay_list

NOBLES = tuple(name.title() for name in NOBLE_NAMES)
PLACES = ("first", "second", "third", "fourth", "fifth", "sixth")
FEATURE_WORDS = {
    "gifts": "gift given",
    "brags": "brag made",
    "seniors": "donna or maestro on the board",
    "scandals": "scandal in hand",
    "primes": "prime place held",
    "spread": "location with a figure",
    "pairs": "location with 2 or more figures",
    "controlled": "location controlled",
    "column": "figure in this column",
    "row": "figure in this row",
}
EFFECTS = {
    "shortcut": "take up to {steps}, with any of your figures",
    "procession": "take up to {steps}, with any of your figures",
    "summons": "bring one of your figures from elsewhere to Cosimo's carriage",
    "eviction": "push a rival's debutante who is last in a queue to the end of a neighbouring one, past any guards",
    "favour": "promote a figure",
    "rumour": "send a rival's prime figure to the back of its rank, if someone else has a figure of that rank there",
    "boast": "score {weights}",
    "whisper": "move one of your figures past the rivals of its rank, to the front of that rank",
    "invitation": "dispatch a debutante",
    "loan": "gain {amount} time",
    "banquet": "score {weights}",
    "delay": "take {amount} time from every rival",
}
BOUNCER = "Your figures that arrive there later go to the front of their rank."


def guard_text(reader: Reader) -> str:
    return (
        f"You score {GUARD_POINTS} points whenever a rival steps along that street, and your own moves and rushes "
        f"along it cost 1 time less, up to {MOST_DISCOUNTS} times a round{reader.note('ruling')}."
    )


def spy_text(components: Record, reader: Reader) -> str:
    anywhere = f"even if you have no figure there{reader.note('ruling')}"
    need = "if you have a figure there" if components.spy_needs_family else anywhere
    return f"You draw a scandal whenever a carriage enters that location, {need}."


def weights_text(components: Record, card: int, each: str = "for each") -> str:
    """What a tile or a scandal counts."""
    terms = zip(components.weights[card], game.FEATURE_NAMES, strict=True)
    return listing([f"{weight} {each} {FEATURE_WORDS[feature]}" for weight, feature in terms if weight] or ["nothing"])


def effect(components: Record, scandal: int) -> str:
    amount, weights = components.scandal_amount[scandal], weights_text(components, game.TILES + scandal)
    return EFFECTS[SCANDAL_NAMES[scandal]].format(amount=amount, steps=counted(amount, "step"), weights=weights)


def noble_pay(components: Record, era: int, noble: int) -> str:
    """The points by place, or Giovanni's offers."""
    if noble == game.GIOVANNI:
        offers = zip(components.offer_points[era, : game.OFFERS], components.offer_time, strict=False)
        return ", ".join(f"{points} for {time} time" for points, time in offers)
    return pay_list(components.queue_pay[era, noble, 1 << place] for place in range(components.queue_size.max()))


def stop_pay(components: Record, round_: int) -> str:
    deeds = ("pays", "pays donnas and maestros", "offers")
    return f"{deeds[noble_of(round_)]} {noble_pay(components, era_of(round_), noble_of(round_))}"


def scheme_pay(components: Record) -> str:
    pay = components.scheme_pay.tolist()
    while len(pay) > 2 and pay[-1] == pay[-2]:
        pay.pop()
    return f"{', '.join(map(str, pay))} for 0 to {len(pay) - 1} or more of your figures there"


def scheme_places(name: str) -> str:
    return f"locations {listing(name)}"


def band_text(band: int) -> str:
    floors = game.BAND_FLOORS
    return f"{floors[band]} to {floors[band + 1] - 1}" if band + 1 < game.BANDS else f"{floors[band]} or more"
