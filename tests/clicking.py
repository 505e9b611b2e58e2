"""What the tests in a real browser share."""

import re

from support import random_game

from florentine import envs
from florentine.envs.render.pictures import stage

SETTLED = '[data-next="turn"], [data-next="stop"], [data-next="payday"], [data-next="hand over"]'
TURN = '[data-next="turn"]'
PAYDAY = '[data-next="payday"]'
# The page notes by this clock when its controls change. So however busy the machine is, the player seems to come long
# after each change, or right on top of it.
UNHURRIED, HURRIED = "void (performance.now = () => -1e9)", "void (performance.now = () => 1e9)"


def position(name, verb, players=3, fewest=2):
    """The first position of a random game with that many moves of one kind."""
    for state in random_game(envs.load(name, players), 0):
        if sum(state.game.action_name(action).startswith(verb) for action in state.legal_actions()) >= fewest:
            return state
    raise AssertionError(f"nobody could {verb}")


def before_payday(name, round_, players=3):
    """The position of a random game whose move ends that round, and a move that does."""
    *states, final = (state.clone() for state in random_game(envs.load(name, players), 0))
    rounds = [*(int(re.search(r"\d+", stage(final.game, state.data[0]))[0]) for state in states), None]
    last = max(at for at, number in enumerate(rounds) if number == round_)
    return states[last], final.moves[last][1]


def make_move(page, move):
    """Make a move of the position on the screen, by the picks that the server names for it."""
    page.wait_for_selector(TURN)
    gesture = next(each for each in page.frames_sent[-1].json()["gestures"] if each["moves"][0] == move)
    if gesture["number"] is not None:
        page.get_by_role("spinbutton").fill(str(gesture["number"]))
        page.click("[data-number]")
        return
    for pick in gesture["picks"]:
        page.press(f'[data-pick="{pick}"]', "Enter")


def sit_at(visitor, open_page, state, **settings):
    name = visitor.add(state, [state.player])
    page = open_page(f"play/{name}", **settings)
    page.wait_for_selector(TURN)
    return name, page


def moves_since(visitor, name, state, page):
    page.wait_for_selector(SETTLED)
    return [move for _, move in visitor.record(name)["moves"][len(state.moves) :]]


def is_in_view(page, selector):
    """Whether the middle of each such element is on the screen, and not under the controls or the bar."""
    return page.eval_on_selector_all(
        selector,
        """nodes => nodes.length > 0 && nodes.every(node => {
            const {x, y, width, height} = node.getBoundingClientRect();
            const seen = document.elementFromPoint(x + width / 2, y + height / 2);
            return (node.closest("svg") ?? node).contains(seen);
        })""",
    )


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
    state = page.wait_for_selector(SETTLED).get_attribute("data-next")
    if state == "stop":
        return False
    offered = "[data-pick], [data-number], [data-turn]:not(.picked)" if state == "turn" else ".choices .primary"
    target = rng.choice(page.query_selector_all(offered))
    if target.get_attribute("data-number"):
        page.get_by_role("spinbutton").fill(page.get_by_role("spinbutton").get_attribute("min"))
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
