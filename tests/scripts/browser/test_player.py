"""What a player is shown and what their gestures do, in a real browser."""

import time

import pytest
from clicking import (
    HURRIED,
    PAYDAY,
    TURN,
    before_payday,
    is_in_view,
    last_squares,
    make_move,
    moves_since,
    position,
    sit_at,
    squares_in,
)
from support import every_game, mid_game, random_game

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


@pytest.mark.parametrize(("size", "day"), [("laptop", 1), ("sideways", 2), ("phone", 3)])
def test_a_payday_waits_for_its_readers_even_at_instant_pace(size, day, visitor, open_page):
    before, move = before_payday("medici", day)
    page = open_page(f"play/{visitor.add(before, [0, 1, 2], [])}", size)
    make_move(page, move)
    page.wait_for_selector(PAYDAY)
    assert (page.inner_text(".stage"), page.inner_text(".payday h2")) == (f"Day {day} of 3", f"Day {day} of 3: payday")
    assert is_in_view(page, ".payday tr, .choices button")
    after = before.clone()
    after.apply(move)
    cargoes = [str(event["level"]) for event in envs.events([after.to_record()]) if event.get("source") == "cargo"][-3:]
    assert page.locator(".payday tfoot tr:last-child td").all_inner_texts() == cargoes
    assert all(f"cargo {cargo}" in page.text_content(".board") for cargo in cargoes)
    assert "would be paid" not in page.text_content(".board")
    rows = ["Lots", "Cargo", "Cloth", "Fur", "Grain", "Dye", "Spice"]
    assert page.locator(".payday tbody th").all_inner_texts() == rows
    page.get_by_role("button", name="Go on").click()
    page.wait_for_selector(TURN if day < 3 else ".result h2")
    assert page.locator(".payday *").count() == 0


def test_a_review_steps_through_a_payday_to_the_next_day(visitor, open_page):
    state, move = before_payday("medici", 1)
    state.apply(move)
    page = open_page(f"review/{visitor.add(state)}/9999")
    page.route("**/cost", lambda route: route.fulfill(json={"cost": None}))
    page.wait_for_selector('.stage:text("Day 2")')
    page.keyboard.press("ArrowLeft")
    page.wait_for_selector('.table:has(.payday h2) .stage:text("Day 1")')
    page.keyboard.press("ArrowRight")
    page.wait_for_selector('.table:not(:has(.payday h2)) .stage:text("Day 2")')


def test_a_line_of_the_story_has_the_colour_of_whom_it_is_about(visitor, open_page):
    *_, state = random_game(envs.load("medici", 3), 0)
    page = open_page(f"play/{visitor.add(state, [0, 1, 2], [])}")
    page.wait_for_selector(".result h2")
    lines = page.eval_on_selector_all(
        ".story li", "items => items.map(item => [item.innerText, item.style.borderColor])"
    )
    colours = {(text.split()[0], colour) for text, colour in lines if text.startswith(("Blue", "Orange", "Day"))}
    assert len(colours) == len(set(dict(colours).values())) == 3
    assert ("Day", "") in colours


def test_a_phones_bid_panel_names_this_lot_and_not_the_last(visitor, open_page):
    state = envs.load("medici", 2).new_state(seed=1)
    page = open_page(f"play/{visitor.add(state, [0, 1], [])}", "phone")
    for move in ("stop", "pass", "bid 3", "stop"):
        state.apply(move)
    for move, after in (("stop", "Orange"), ("pass", "Blue"), ("bid 3", "Orange"), ("stop", "Blue")):
        make_move(page, move)
        page.wait_for_selector(f'.table:has({TURN}) .status:has-text("{after}, your move")')
    last, this = (event["lot"] for event in envs.events([state.to_record()]) if event["kind"] == "auction")
    assert f"The lot is {this}," in page.inner_text(".controls")
    assert last not in page.inner_text(".controls").lower()


def test_a_second_enter_after_a_payday_makes_no_move(visitor, open_page):
    before, move = before_payday("medici", 1)
    name, page = sit_at(visitor, open_page, before)
    make_move(page, move)
    page.wait_for_selector(PAYDAY)
    page.evaluate(HURRIED)
    page.press(".choices .primary", "Enter")
    moves = moves_since(visitor, name, before, page)
    page.keyboard.press("Enter")
    page.press("button[data-pick] >> nth=0", "Enter")
    assert "did not count" in page.inner_text("#message")
    assert moves_since(visitor, name, before, page) == moves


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
    page.wait_for_selector('.advice li:has-text("Bid 35"):has(.key.played)')
    assert is_in_view(page, ".advice .key")
    page.keyboard.press("End")
    page.wait_for_selector(".result h2")
    chances = [f"{share:.0%}" for share in state.win_shares]
    assert page.locator(".analysis .scores b").all_inner_texts() == chances
    page.reload()
    assert page.get_by_label("Advice from").input_value().startswith("heuristic")


def test_the_chances_under_the_graph_are_those_of_the_position_on_the_board(visitor, open_page):
    state = mid_game(envs.load("medici", 3), moves=60)
    name = visitor.add(state)
    page = open_page(f"review/{name}/0/all")
    page.route("**/cost", lambda route: route.fulfill(json={"cost": None}))
    page.wait_for_selector('.progress:has-text("agrees with")')
    with page.expect_response("**/chances") as answer:  # the graph has a point at only every third decision
        page.keyboard.press("PageDown")
    page.wait_for_selector('.scores b:has-text("%")')
    at = int(page.inner_text(".status span:last-child").split()[0])
    assert answer.value.request.post_data_json == {"at": at}
    shown = [int(text.strip("<%")) for text in page.locator(".analysis .scores b").all_inner_texts()]
    assert shown == pytest.approx([100 * chance for chance in answer.value.json()["chances"]], abs=0.7)


def test_no_word_on_a_button_is_broken(visitor, open_page):
    page = open_page(f"review/{visitor.start(players=6)}")
    buttons = page.get_by_role("group", name="Seen by").get_by_role("button")
    page.wait_for_selector(".eyes")
    assert len({button.bounding_box()["height"] for button in buttons.all()}) == 1
    assert buttons.last.bounding_box()["height"] < 35


def test_the_keyboard_stays_where_it_was_and_starts_on_no_move(visitor, open_page):
    state = position("medici", "draw", fewest=1)
    name, page = sit_at(visitor, open_page, state)
    page.keyboard.press("Escape")
    page.keyboard.press("Enter")
    page.press('[data-pick="draw"]', "Enter")
    assert moves_since(visitor, name, state, page) == ["draw"]
    assert page.evaluate("document.activeElement.dataset.pick") == "draw"


def test_a_works_pay_starts_with_no_number(visitor, open_page):
    state = position("princes", "points", fewest=3)
    name, page = sit_at(visitor, open_page, state)
    assert not page.is_enabled("[data-number]")
    page.get_by_role("spinbutton").press("Enter")
    assert moves_since(visitor, name, state, page) == []


def turn_the_phone(page):
    upright = page.get_attribute(".board svg", "viewBox")
    page.set_viewport_size({"width": 844, "height": 390})
    page.wait_for_selector(f'.board svg:not([viewBox="{upright}"])')


def test_turning_the_phone_keeps_a_number_that_has_been_set(visitor, open_page):
    state = position("princes", "points", fewest=5)
    name, page = sit_at(visitor, open_page, state, size="phone")
    page.get_by_role("spinbutton").fill("4")
    turn_the_phone(page)
    page.tap("[data-number]")
    assert moves_since(visitor, name, state, page)[0] == "points 4"


def test_turning_the_phone_keeps_a_half_laid_piece_where_it_was_and_in_view(visitor, open_page):
    name, page = sit_at(visitor, open_page, position("princes", "orient"), size="phone")
    page.tap("[data-turn]:not(.picked) >> nth=0")
    page.tap(".spot >> nth=-1")
    squares = squares_in(page)
    turn_the_phone(page)
    assert is_in_view(page, ".cover")
    assert middle(page, ".cover >> nth=0") == pytest.approx(middle(page, f'[data-region="{squares[0]}"]'))
    page.get_by_role("button", name="Place it here").tap()
    assert last_squares(visitor, name, page) == squares


def test_a_piece_is_in_view_when_it_is_offered_on_a_phone_held_sideways(visitor, open_page):
    _, page = sit_at(visitor, open_page, position("princes", "orient"), size="sideways")
    assert is_in_view(page, ".cover, .spot, .choices .primary")


def test_a_resting_mouse_is_not_told_that_it_cannot_do_what_it_has_just_done(visitor, open_page):
    state = position("princes", "freedom")
    _, page = sit_at(visitor, open_page, state)
    page.click('[data-pick="travel"]')
    page.wait_for_selector(f'{TURN}:has([data-region="travel"]:hover)')
    assert "cannot" not in page.inner_text(".explanation")
    page.hover(".status")
    page.hover('[data-region="travel"]')
    assert "cannot" in page.inner_text(".explanation")
