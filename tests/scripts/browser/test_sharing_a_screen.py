"""Several people at one screen, in a real browser."""

import pytest
from clicking import HURRIED, PAYDAY, TURN, before_payday, make_move


@pytest.fixture
def handed_over(visitor, open_page):
    """A game of Princes in which Blue has just moved, its page, and the cards that Blue was dealt."""
    name = visitor.start("princes", people=[0, 1])
    page, cards = open_page(f"play/{name}"), visitor.record(name)["deal"]["professions"][:4]
    page.get_by_role("button", name="Show Blue's hand").click()
    page.press(f'[data-pick="{cards[0]}"]', "Enter")
    page.wait_for_selector('.curtain:has-text("Pass the screen to Orange")')
    return name, page, cards


def shows(page, cards):
    content = page.content().lower()
    return any(card in content for card in cards)


def test_the_next_person_never_has_the_last_ones_cards_on_the_screen(handed_over):
    _, page, cards = handed_over
    for next_step in ("Show Orange", "Hint"):
        page.wait_for_selector(f'button:enabled:text("{next_step}")')
        assert not shows(page, cards)
        page.get_by_role("button", name=next_step).click()


def test_pressing_enter_again_opens_no_hand(handed_over):
    _, page, _ = handed_over
    for key in ("Enter", "Enter", "Space"):
        page.keyboard.press(key)
    assert page.get_attribute(".board", "data-next") == "hand over"
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.wait_for_selector('.status:has-text("Orange, your move")')


@pytest.mark.parametrize("has_looked", [False, True])
def test_a_move_that_is_taken_back_returns_to_its_owner_behind_the_curtain(has_looked, handed_over, visitor):
    name, page, cards = handed_over
    if has_looked:
        page.get_by_role("button", name="Show Orange").click()
        page.wait_for_selector(TURN)
    page.get_by_role("button", name="Undo" if has_looked else "Take back Blue's move").click()
    page.get_by_role("button", name="Take back Blue's last move").click()
    page.wait_for_selector('.curtain:has-text("Pass the screen to Blue")')
    assert not shows(page, cards)
    assert visitor.record(name)["moves"] == []


def test_no_button_comes_up_under_a_finger_on_its_way_to_the_board(visitor, open_page):
    name = visitor.start("princes", people=[0, 1])
    page = open_page(f"play/{name}", "phone", pace=1800)
    page.get_by_role("button", name="Show Blue's hand").tap()
    page.tap(".mark >> nth=0")
    page.evaluate(HURRIED)
    page.tap(".choices .primary")
    page.wait_for_selector('.status:has-text("Orange is next")')
    assert page.locator(".board :is(button, svg)").count() == 0
    page.get_by_role("button", name="Show Orange's hand").tap()
    assert page.get_attribute(".board", "data-next") == "hand over"


def test_the_question_of_an_undo_stands_beside_no_hand(handed_over, visitor):
    name, page, _ = handed_over
    cards = visitor.record(name)["deal"]["professions"][4:8]
    page.get_by_role("button", name="Show Orange").click()
    page.wait_for_selector(TURN)
    assert shows(page, cards)
    page.get_by_role("button", name="Undo").click()
    assert not shows(page, cards)
    page.get_by_role("button", name="Close").click()
    assert not shows(page, cards)


@pytest.mark.parametrize("round_", [1, 9])
def test_a_payday_stands_beside_no_hand_until_the_game_is_over(round_, visitor, open_page):
    before, move = before_payday("florence", round_)
    page = open_page(f"play/{visitor.add(before, [0, 1, 2], [])}", pace=350)
    page.click(".choices .primary")
    make_move(page, move)
    page.wait_for_selector(PAYDAY)
    assert f"Round {round_} of 9" in page.inner_text(".payday")
    assert ("At the end, earn points" in page.content()) == (round_ == 9)
    page.get_by_role("button", name="Go on").click()
    if round_ == 1:
        page.wait_for_selector('.curtain:has-text("Pass the screen")')
        assert page.locator(".board svg, .story li, .payday *").count() == 0
    else:
        page.reload()
        page.wait_for_selector(".result h2")
        assert page.locator(".curtain").count() == 0


@pytest.mark.parametrize("place", ["review", "play"])
def test_a_view_that_cannot_be_fetched_leaves_no_other_hands_behind(place, visitor, open_page):
    name = visitor.start("princes", people=[])
    page, cards = open_page(f"{place}/{name}/0", pace=1800), visitor.record(name)["deal"]["professions"][:4]
    page.wait_for_selector(".board svg")
    assert shows(page, cards)
    page.route("**/api/**", lambda route: route.abort())
    page.get_by_role("button", name="Orange", exact=True).click()
    page.wait_for_selector('.question:has-text("does not answer")')
    assert not shows(page, cards)
    page.unroute("**/api/**")
    page.get_by_role("button", name="Try again").click()
    page.wait_for_selector('.progress:has-text("agrees with")' if place == "review" else ".board svg text")


def test_a_refused_undo_leaves_the_curtain_down(handed_over, visitor):
    name, page, cards = handed_over
    frame = visitor.view(name, 1)
    visitor.act(name, "move", frame, moves=frame["gestures"][0]["moves"])  # in another tab
    page.get_by_role("button", name="Take back Blue's move").click()
    with page.expect_response("**/view"):
        page.get_by_role("button", name="Take back Blue's last move").click()
    page.wait_for_selector('[data-next="hand over"]')
    assert not shows(page, cards)


def test_a_review_keeps_its_seat_through_arrow_keys_and_asks_again_after_a_reload(handed_over):
    _, page, cards = handed_over
    page.get_by_role("link", name="Review").click()
    for _ in range(2):
        page.wait_for_selector('.curtain:has-text("Who is looking?")')
        assert not shows(page, cards)
        page.get_by_role("button", name="Orange").click()
        page.get_by_role("group", name="Seen by").get_by_role("button", name="Orange").click()
        for key in ("Home", "ArrowUp", "ArrowLeft", "ArrowRight"):
            page.keyboard.press(key)
        page.wait_for_selector('.status:has-text("1 of")')
        assert not shows(page, cards)
        page.reload()


def test_a_reload_keeps_the_seat_of_a_review(visitor, open_page):
    name = visitor.start("princes", people=[])
    page, cards = open_page(f"review/{name}"), visitor.record(name)["deal"]["professions"][:4]
    page.wait_for_selector(".board svg")
    assert shows(page, cards)
    page.get_by_role("button", name="Orange", exact=True).click()
    page.reload()
    page.wait_for_selector('[aria-pressed="true"]:text("Orange")')
    page.wait_for_selector(".board svg")
    assert not shows(page, cards)


def test_undo_asks_before_it_erases_another_persons_moves_and_says_so(visitor, open_page):
    name = visitor.start(players=2, people=[0, 1], seed=1)
    page = open_page(f"play/{name}")
    for pick, mover in (("stop", "Blue"), ("pass", "Orange")):
        page.wait_for_selector(f'.status:has-text("{mover}, your move")')
        page.click(f'[data-pick="{pick}"]')
    page.wait_for_selector('.status:has-text("Blue, your move")')
    page.get_by_role("button", name="Undo").click()
    both = "Take back Blue's last move, and all that Orange played since"
    assert page.locator("dialog .ways button").all_inner_texts() == ["Take back Orange's last move", both]
    assert visitor.record(name)["moves"] == [[0, "stop"], [1, "pass"]]
    page.get_by_role("button", name=both).click()
    page.wait_for_selector('#message:has-text("Start the auction, and all that Orange played since")')
    assert visitor.record(name)["moves"] == []
