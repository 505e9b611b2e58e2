"""What the tests in a real browser share."""

import re

from support import random_game

from florentine import envs

SETTLED = '[data-next="turn"], [data-next="stop"], .curtain'
TURN = '[data-next="turn"]'


def position(name, verb, players=3, fewest=2):
    """The first position of a random game with that many moves of one kind."""
    for state in random_game(envs.load(name, players), 0):
        if sum(state.game.action_name(action).startswith(verb) for action in state.legal_actions()) >= fewest:
            return state
    raise AssertionError(f"nobody could {verb}")


def sit_at(visitor, open_page, state, **settings):
    name = visitor.add(state, [state.player])
    page = open_page(f"play/{name}", **settings)
    page.wait_for_selector(TURN)
    return name, page


def moves_since(visitor, name, state, page):
    page.wait_for_selector(SETTLED)
    return [move for _, move in visitor.record(name)["moves"][len(state.moves) :]]


def squares_in(page, selector=".explanation b"):
    return re.findall(r"\b[a-g][1-7]\b", page.inner_text(selector))


def last_squares(visitor, name, page):
    """Where the piece has been laid that the page's player was placing."""
    page.wait_for_selector(f"{TURN}:not(:has([data-turn]))")
    record = visitor.record(name)
    laid = [event for event in envs.events([record]) if event["kind"] == "placement"]
    return [event["cells"].split(", ") for event in laid if event["seat"] in record["table"]["people"]][-1]


def pick_at_random(page, rng, device):
    """Use one of the things that the page offers. It returns False once the game is over."""
    if page.wait_for_selector(SETTLED).get_attribute("data-next") == "stop":
        return False
    target = rng.choice(page.query_selector_all("[data-pick], [data-number], [data-turn]:not(.picked)"))
    if device == "keyboard":
        assert page.evaluate("document.activeElement !== document.body")
        target.press("r" if target.get_attribute("data-turn") else "Enter")
    elif device == "finger":
        target.evaluate("node => node.scrollIntoView({block: 'center'})")
        target.tap()
        if confirm := page.query_selector(".choices button.primary:visible"):
            confirm.tap()
    else:
        target.click()
    return True
