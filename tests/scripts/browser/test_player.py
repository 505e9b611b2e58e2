"""What a player is shown and what their gestures do, in a real browser."""

import time

import pytest
from clicking import TURN, last_squares, moves_since, position, sit_at, squares_in
from support import every_game, random_game

from florentine import baselines, envs


def middle(page, selector):
    box = page.locator(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.parametrize("way", ["the button", "a square"])
def test_a_hinted_piece_lands_where_the_hint_shows_it(way, visitor, open_page):
    name, page = sit_at(visitor, open_page, position("princes", "orient"))
    button = page.get_by_role("button", name="Place it here")
    page.hover(".spot >> nth=3")
    assert not button.is_visible()  # while the piece follows the mouse
    page.get_by_role("button", name="Hint").click()
    squares = squares_in(page, ".advice b")
    for spot in page.locator(".spot").all()[::4]:
        spot.hover()
    assert squares_in(page) == squares
    if way == "the button":
        button.click()
    else:
        page.mouse.click(*middle(page, f'[data-region="{squares[0]}"]'))
    assert last_squares(visitor, name, page) == squares


def test_a_click_lays_the_piece_where_the_mouse_has_brought_it(visitor, open_page):
    name, page = sit_at(visitor, open_page, position("princes", "orient"))
    page.mouse.move(*(place := middle(page, '[data-region="g1"]')))
    squares = squares_in(page)
    page.mouse.click(*place)
    assert "g1" in squares
    assert last_squares(visitor, name, page) == squares


@pytest.mark.parametrize(("game", "verb"), [("medici", "draw"), ("princes", "return")])
def test_a_quick_second_tap_makes_the_move_even_under_the_explanation(game, verb, visitor, open_page):
    state = position(game, verb, fewest=1)
    name, page = sit_at(visitor, open_page, state, size="phone")
    page.evaluate("addEventListener('click', event => window.count = event.detail, true)")
    pick = "the pile" if verb == "draw" else page.get_attribute(".mark >> nth=-1", "data-pick")
    x, y = middle(page, f'[data-pick="{pick}"]')
    with page.expect_response("**/move"):
        session, start = page.context.new_cdp_session(page), time.time()
        for count, kind in enumerate(["touchStart", "touchEnd"] * 2):  # by their own clock, however busy the machine
            touch = {"type": kind, "touchPoints": [] if count % 2 else [{"x": x, "y": y}]}
            session.send("Input.dispatchTouchEvent", {**touch, "timestamp": start + 0.06 * count})
    assert page.evaluate("count") == 2
    assert page.text_content("#message") == ""
    assert moves_since(visitor, name, state, page)[0] == ("draw" if verb == "draw" else f"return {pick}")


@pytest.mark.parametrize("size", ["phone", "sideways"])
def test_a_bidder_sees_their_florins_and_the_controls_on_a_phone(size, visitor, open_page):
    state = position("medici", "bid", players=6, fewest=20)
    _, page = sit_at(visitor, open_page, state, size=size)
    assert page.inner_text(".purse").startswith(f"{state.scores[state.player]} florins")
    for part in (".purse", "[data-number]", '[data-pick="pass"]'):
        assert page.evaluate("([x, y]) => document.elementFromPoint(x, y)?.outerHTML", middle(page, part)) == (
            page.locator(part).evaluate("node => node.outerHTML")
        )


@pytest.mark.parametrize("size", ["phone", "sideways"])
def test_all_of_florences_city_is_in_view_on_a_phone_while_a_location_is_picked(size, visitor, open_page):
    _, page = sit_at(visitor, open_page, position("florence", "dispatch", players=5), size=size)
    first, last = (page.locator(f'[data-region="location {at}"]').bounding_box() for at in (1, 9))
    bottom = page.viewport_size["height"] if size == "sideways" else page.locator(".controls").bounding_box()["y"]
    assert 0 < first["y"] < last["y"] + last["height"] < bottom


@every_game
def test_an_explanation_is_whole_and_stays_when_the_mouse_leaves(name, visitor, open_page):
    game, page = sit_at(visitor, open_page, position(name, {"medici": "bid", "princes": "build"}.get(name, "move")))
    regions = visitor.view(game, visitor.record(game)["table"]["people"][0])["regions"]
    longest = max(regions, key=lambda each: len(regions[each].get("about", "") + regions[each].get("why_not", "")))
    page.dispatch_event(f'[data-region="{longest}"]', "pointerenter", {"pointerType": "mouse"})
    page.dispatch_event(f'[data-region="{longest}"]', "pointerleave", {"pointerType": "mouse"})
    page.hover(".explanation")
    assert regions[longest]["about"] in page.inner_text(".explanation")
    assert page.eval_on_selector(".explanation", "node => node.scrollHeight <= node.clientHeight")


def test_keeping_a_card_and_giving_one_back_look_different(visitor, open_page):
    for verb, label, is_loss in (("return", "Give back", True), ("keep", "Keep", False)):
        _, page = sit_at(visitor, open_page, position("princes", verb))
        assert page.get_attribute(".mark >> nth=0", "aria-label").startswith(label)
        assert page.locator(".mark.loss").count() == (page.locator(".mark").count() if is_loss else 0)


def day_that_ends_with_a_sale():
    """The positions on both sides of the last decision of Medici's first day, and the events so far."""
    for seed in range(20):
        states = [state.clone() for state in random_game(envs.load("medici", 3), seed)]
        end = next(at for at, state in enumerate(states) if state.data[0].day == 1)
        events = list(envs.events([states[end].to_record()]))
        if [event["kind"] for event in events if event["kind"] in ("sale", "unsold")][-1] == "sale":
            return states[end - 1], states[end], events
    raise AssertionError("no day ended with a sale")


@pytest.mark.parametrize("size", ["laptop", "phone"])
def test_a_sale_and_a_payday_get_their_moment(size, visitor, open_page):
    before, after, events = day_that_ends_with_a_sale()
    name = visitor.add(before, [0, 1, 2], [])
    page = open_page(f"play/{name}", size, pace=350)
    page.wait_for_selector(TURN)
    move = after.moves[-1][1]
    if not move.startswith("bid"):
        page.click(f'[data-pick="{move}"]')
    else:
        page.get_by_role("spinbutton").fill(move.split()[1])
        page.click("[data-number]")
    page.wait_for_selector('.payday:has-text("Day 1 of 3")')
    sale = [event for event in events if event["kind"] == "sale"][-1]
    assert f"Sold to {['Blue', 'Orange', 'Green'][sale['seat']]} for {sale['price']}" in page.inner_text(".moments")
    paid = [str(event["total"]) for event in events if event["kind"] == "income"]
    assert page.locator(".payday tfoot td").all_inner_texts() == paid
    assert page.eval_on_selector(".controls", "node => node.scrollHeight <= node.clientHeight")
    page.get_by_role("button", name="Go on").click()
    page.wait_for_selector(TURN)
    assert page.locator(".payday").count() == 0


@every_game
def test_the_final_scores_of_the_largest_table_fit_on_a_phone_held_sideways(name, visitor, open_page):
    *_, state = random_game(envs.load(name, envs.load(name).rules.player_counts[-1]), 0)
    page = open_page(f"play/{visitor.add(state)}", "sideways")
    assert page.wait_for_selector(".result .card").evaluate("node => node.scrollWidth <= node.clientWidth")


@every_game
def test_the_rules_open_with_how_to_play_and_a_picture(name, visitor, open_page):
    page = open_page(f"play/{visitor.start(name)}")
    page.get_by_role("button", name="Rules").click()
    assert page.inner_text(".rules > :first-child") == "How to play here"
    assert page.locator(".rules svg").count() == 1
    assert page.locator(".rules table").count() > 0


def test_a_review_shows_the_move_that_lost_the_game(visitor, open_page):
    game = envs.load("medici", 3)
    state, bot, blunder = game.new_state(seed=0), baselines.load_bot("heuristic", game), None
    while not state.is_over:
        move = game.action_name(bot.act(state))
        if not blunder and state.player == 0 and state.data[0].day == 1 and move == "pass" and state.is_legal("bid 35"):
            move = blunder = "bid 35"
        state.apply(move)
    page = open_page(f"review/{visitor.add(state)}")
    page.get_by_label("Advice from").select_option(label="Steady")
    page.wait_for_selector('.progress:has-text("agrees with")')
    (entry,) = page.locator(".costliest button").all()
    assert entry.inner_text().split("\n")[1:4] == ["Bid 35", "Better: Pass", "Day 2 of 3"]
    assert page.locator(".graph .round").all_text_contents() == ["1", "2", "3"]
    entry.click()
    page.wait_for_selector('.opinion li:has-text("Bid 35"):has-text("played")')
    page.keyboard.press("End")
    page.wait_for_selector(".result h2")
    chances = [f"{share:.0%}" for share in state.win_shares]
    assert page.locator(".analysis .scores b").all_inner_texts() == chances
