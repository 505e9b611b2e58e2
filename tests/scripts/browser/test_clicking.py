"""The page in a real browser."""

import json
import random
from dataclasses import replace

import pytest
from support import every_game, mid_game, random_game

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
        if confirm := page.query_selector(".choices .primary:visible"):
            confirm.tap()
    else:
        target.click()
    return True


@every_game
def test_a_whole_game_is_played_by_clicking(name, visitor, open_page):
    page, rng, rules = open_page(), random.Random(0), envs.load(name).rules
    page.locator(".kind").filter(has=page.get_by_text(rules.title, exact=True)).click()
    page.get_by_label("Players", exact=True).select_option("3")
    page.get_by_label("Seed").fill(str(2**62 + 1))
    for seat, sitter in enumerate(["random-v0", "a person", "random-v0"]):
        page.get_by_label(f"Seat {seat}").select_option(label=sitter)
    page.get_by_role("button", name="Start").click()
    while pick_at_random(page, rng, "mouse"):
        pass
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    (record,) = envs.read_records(download.value.path())
    state = envs.replay(record)
    assert state.is_over
    assert record["table"] == {"people": [1], "bots": ["random-v0"] * 2, "seed": 2**62 + 1}
    rows = [row.locator("td").all_inner_texts() for row in page.locator(".sheet :is(tbody, tfoot) tr").all()]
    assert [sum(map(int, column)) for column in zip(*rows[:-1], strict=True)] == [*map(int, rows[-1])] == state.scores


@every_game
@pytest.mark.parametrize(("device", "size"), [("finger", "phone"), ("keyboard", "laptop")])
def test_a_finger_or_the_keyboard_is_enough(name, device, size, visitor, open_page):
    state, rng = mid_game(envs.load(name, 3), moves=20), random.Random(0)
    game, page = sit_at(visitor, open_page, state, size=size)
    page.keyboard.press("Tab")
    for _ in range(12):
        pick_at_random(page, rng, device)
    page.wait_for_selector(SETTLED)
    assert sum(seat == state.player for seat, _ in visitor.record(game)["moves"][20:]) >= 4
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.evaluate("document.querySelector('.board svg').getScreenCTM().a") > 0.9  # nothing is shrunk to fit


def test_a_figure_is_picked_and_then_its_place(visitor, open_page):
    state = position("florence", "move")
    _, rank, step = next(name for name in map(state.game.action_name, state.legal_actions()) if "move" in name).split()
    name, page = sit_at(visitor, open_page, state)
    page.click(f'[data-pick="{rank} of seat {state.player} at {step[0]}"]')
    assert set(page.locator(".badges text").all_text_contents()) == {"1 time"}
    page.click(f'[data-pick="location {step[-1]}"]')
    assert moves_since(visitor, name, state, page)[0] == f"move {rank} {step}"


def test_a_piece_is_turned_and_moved_by_keys_and_lands_where_it_was_seen(visitor, open_page):
    state = position("princes", "orient")
    name, page = sit_at(visitor, open_page, state)
    seen = [page.inner_text(".explanation")]
    for key in ("r", "ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
        seen.append(page.inner_text(".explanation"))
    cells = seen[-1].removesuffix(".").partition("cover ")[2]
    assert len(set(seen)) == 4
    assert page.locator(".cover").count() == len(cells.split())
    assert len(visitor.record(name)["moves"]) == len(state.moves)
    page.keyboard.press("Enter")
    page.wait_for_selector(f'.story :text("on {cells}")')
    page.wait_for_selector(TURN)
    page.keyboard.press("u")
    page.wait_for_selector("[data-turn]")
    assert moves_since(visitor, name, state, page) == []


def test_a_bid_is_set_with_a_control_that_refuses_too_much(visitor, open_page):
    state = position("medici", "bid", fewest=20)
    name, page = sit_at(visitor, open_page, state)
    box = page.get_by_role("spinbutton", name="bid")
    box.fill("99")
    box.press("Enter")
    assert "the most is 40" in page.inner_text("#message")
    box.fill("30")
    page.get_by_role("button", name="more").click()
    page.get_by_role("button", name="bid 31").click()
    assert moves_since(visitor, name, state, page)[0] == "bid 31"


def test_a_hint_is_shown_on_the_board_and_can_be_played(visitor, open_page):
    state = position("florence", "move")
    name, page = sit_at(visitor, open_page, state)
    page.get_by_role("button", name="Hint").click()
    hinted = page.inner_text(".advice b")
    assert page.text_content(".badge.best").endswith(f"%: {hinted}")
    page.get_by_role("button", name="Play it").click()
    assert moves_since(visitor, name, state, page)[0] == hinted


def test_a_double_click_and_a_stale_tab_make_one_move(visitor, open_page):
    state = position("medici", "draw", fewest=1)
    name, page = sit_at(visitor, open_page, state)
    other = open_page(f"play/{name}")
    other.wait_for_selector(TURN)
    page.click('[data-pick="the pile"]')
    page.wait_for_selector(TURN)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert page.inner_text("#message") == "A double click counts once."
    other.click('[data-pick="stop"]')
    other.wait_for_selector('#message:has-text("another tab")')
    assert moves_since(visitor, name, state, other) == ["draw"]
    page.reload()
    page.wait_for_selector(TURN)
    assert page.inner_text(".story") == other.inner_text(".story")


def test_people_who_share_a_screen_never_have_each_others_cards_on_it(visitor, open_page):
    page = open_page(f"play/{visitor.start('princes', people=[0, 1])}")
    page.get_by_role("button", name="Show seat 0").click()
    page.wait_for_selector(TURN)
    cards = [card.get_attribute("data-pick") for card in page.locator("[data-pick]").all()]
    page.click(f'[data-pick="{cards[0]}"]')
    for next_step in ("Show seat 1", "Hint"):
        page.wait_for_selector(f'button:enabled:text("{next_step}")')
        assert len(cards) == 4
        assert not any(card in page.content() for card in cards)
        page.get_by_role("button", name=next_step).click()
    page.get_by_role("link", name="Review").click()
    page.wait_for_selector('.curtain:has-text("Who is looking?")')
    assert not any(card in page.content() for card in cards)


def test_bots_are_watched_paused_stepped_and_skipped(visitor, open_page):
    page = open_page(f"play/{visitor.start(people=[])}/0", pace=1800)
    page.wait_for_selector('.status:has-text("is thinking")')
    page.get_by_role("button", name="Pause").click()
    told = page.locator(".story li").count()
    page.get_by_role("button", name="Step").click()
    page.wait_for_selector(f".story li:nth-child({told + 1})")
    page.get_by_role("button", name="Skip").click()
    assert "win" in page.inner_text(".result h2")


def test_a_record_is_opened_reviewed_and_played_on(visitor, open_page, tmp_path):
    *_, state = random_game(envs.load("medici"), 0)
    markup = '<img src="x" onerror="document.title = 1">'
    (tmp_path / "game.json").write_text(json.dumps({**state.to_record(), "bots": [markup] * 4}))
    page = open_page()
    page.set_input_files('[type="file"]', tmp_path / "game.json")
    page.get_by_role("button", name="Open").click()
    page.wait_for_selector(f"text=/agrees with \\d+ of {len(state.moves)} decisions/")
    assert page.locator(".graph polyline").count() == 4
    page.locator(".disagreements button").first.click()
    page.wait_for_selector(".badge.played")
    at = int(page.inner_text(".status span:last-child").split()[0])
    page.keyboard.press("ArrowRight")
    page.wait_for_selector(f'.status:has-text("{at + 1} of")')
    story = page.locator(".story li").all_inner_texts()
    page.get_by_role("button", name="Play on from here").click()
    page.get_by_role("button", name="Start").click()
    page.wait_for_selector(TURN)
    assert page.locator(".story li").count() >= len(story)
    page.click(".home")
    assert markup in page.inner_text(".games")
    assert page.locator(".games img").count() == 0
    page.get_by_role("button", name="Delete").first.click()
    page.get_by_role("button", name="Delete it").click()
    page.wait_for_selector('text="1 of at most 200 games."')


def test_a_game_with_no_picture_or_story_is_played_by_its_text_and_buttons(visitor, open_page, monkeypatch):
    rules = replace(envs.load("medici").rules, picture=None, story=None)
    monkeypatch.setattr("florentine.envs.records.replaying.find_rules", lambda *_: rules)
    state, rng = envs.load(rules, 3).new_state(seed=0), random.Random(0)
    name, page = sit_at(visitor, open_page, state)
    assert page.text_content(".board pre") == state.view(state.player)
    while pick_at_random(page, rng, "mouse"):
        pass
    assert envs.replay(visitor.record(name)).is_over


def test_the_page_says_what_it_waits_for_and_outlasts_the_server(visitor, open_page):
    state = position("medici", "draw", fewest=1)
    name, page = sit_at(visitor, open_page, state)
    with visitor.folder.open(name):  # which holds the request up
        page.get_by_role("button", name="Hint").click()
        page.wait_for_selector('#waiting:has-text("is thinking")')
    page.wait_for_selector(".advice b")
    page.route("**/api/**", lambda route: route.abort())
    page.click('[data-pick="stop"]')
    page.wait_for_selector('.question:has-text("does not answer")')
    page.unroute("**/api/**")
    page.get_by_role("button", name="Try again").click()
    assert moves_since(visitor, name, state, page) == []
