"""The page in a real browser."""

import json
import random
import re
from dataclasses import replace

import pytest
from clicking import HURRIED, SETTLED, TURN, last_squares, moves_since, pick_at_random, position, sit_at, squares_in
from support import every_game, mid_game, random_game

from florentine import envs

JARGON = re.compile(
    r"(?i)\bseats? \d|`|\[ruling|\borient|\bplace [a-g]\d|\bpoints \d|scheme \d{3}|\bper-|undefined|NaN\b"
)
WORDS = (
    "[...document.querySelectorAll('aside, .bar, svg text')].map(node => node.innerText ?? node.textContent).join('|')"
)


@every_game
def test_a_whole_game_is_played_by_clicking(name, visitor, open_page):
    page, rng, rules = open_page(), random.Random(0), envs.load(name).rules
    page.locator(".kind").filter(has=page.get_by_text(rules.title, exact=True)).click()
    page.get_by_label("Players", exact=True).select_option("3")
    page.get_by_text("Advanced").click()
    page.get_by_label("Seed").fill(str(2**62 + 1))
    for colour, sitter in {"Blue": "Random", "Orange": "You", "Green": "Random"}.items():
        page.get_by_label(colour, exact=True).select_option(label=sitter)
    page.get_by_role("button", name="Start").click()
    while pick_at_random(page, rng, "mouse"):
        assert not JARGON.findall(page.evaluate(WORDS))
    assert not JARGON.findall(page.evaluate(WORDS))
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    (record,) = envs.read_records(download.value.path())
    state = envs.replay(record)
    assert state.is_over
    assert record["table"] == {"people": [1], "bots": ["random-v0"] * 2, "seed": 2**62 + 1}
    rows = [
        row.replace("\N{MINUS SIGN}", "-").split("\t")[1:]
        for row in page.locator(".result :is(tbody, tfoot) tr").all_inner_texts()
    ]
    assert len(rows) > 3
    assert [sum(map(int, column)) for column in zip(*rows[:-1], strict=True)] == [*map(int, rows[-1])] == state.scores


@every_game
@pytest.mark.parametrize(("device", "size"), [("finger", "phone"), ("finger", "sideways"), ("keyboard", "laptop")])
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
    page.hover(f'[data-pick="location {step[-1]}"]')
    assert "(costs 1 time)" in page.inner_text(".explanation")
    page.click(f'[data-pick="location {step[-1]}"]')
    assert moves_since(visitor, name, state, page)[0] == f"move {rank} {step}"


def test_a_piece_is_turned_and_moved_by_keys_and_lands_where_it_was_seen(visitor, open_page):
    state = position("princes", "orient")
    name, page = sit_at(visitor, open_page, state)
    seen = [page.inner_text(".explanation")]
    for key in ("r", "ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
        seen.append(page.inner_text(".explanation"))
    cells = squares_in(page)
    assert len(set(seen)) == 4
    assert page.locator(".cover").count() == len(cells)
    assert len(visitor.record(name)["moves"]) == len(state.moves)
    page.keyboard.press("Enter")
    assert last_squares(visitor, name, page) == cells
    page.keyboard.press("u")
    page.wait_for_selector("[data-turn]")
    assert moves_since(visitor, name, state, page) == []


def test_a_bid_is_set_with_a_control_that_refuses_too_much(visitor, open_page):
    state = position("medici", "bid", fewest=20)
    name, page = sit_at(visitor, open_page, state)
    box = page.get_by_role("spinbutton", name="bid")
    box.click()
    box.press_sequentially("99")
    assert (page.inner_text("[data-number]"), page.is_enabled("[data-number]")) == ("1 to 40", False)
    assert "from 1 to 40" in page.inner_text(".explanation")
    box.press("Enter")
    box.fill("30")
    page.get_by_role("button", name="more").click()
    page.get_by_role("button", name="bid 31").click()
    assert moves_since(visitor, name, state, page)[0] == "bid 31"


def test_a_hint_is_shown_on_the_board_and_can_be_played(visitor, open_page):
    state = position("florence", "move")
    name, page = sit_at(visitor, open_page, state)
    with page.expect_response("**/hint") as answer:
        page.get_by_role("button", name="Hint").click()
    page.wait_for_selector(".outline.best")
    assert "not a chance of winning" in page.inner_text(".controls .advice")
    assert page.locator("g.advice text").count() == 0  # which would cover names and prices
    page.get_by_role("button", name="Play it").click()
    assert moves_since(visitor, name, state, page)[0] == answer.value.json()["choice"]


def test_a_double_click_and_a_stale_tab_make_one_move(visitor, open_page):
    state = position("medici", "draw", fewest=1)
    name, page = sit_at(visitor, open_page, state)
    other = open_page(f"play/{name}")
    other.wait_for_selector(TURN)
    page.evaluate(HURRIED)
    page.click('[data-pick="the pile"]')
    page.wait_for_selector(TURN)
    page.mouse.down()
    page.mouse.up()
    assert "did not count" in page.inner_text("#message")
    other.click('[data-pick="stop"]')
    other.wait_for_selector('#message:has-text("another tab")')
    assert moves_since(visitor, name, state, other) == ["draw"]
    page.reload()
    page.wait_for_selector(TURN)
    assert page.inner_text(".story") == other.inner_text(".story")


def test_bots_are_watched_paused_stepped_and_skipped(visitor, open_page):
    page = open_page(f"play/{visitor.start(people=[])}/0", pace=1800)
    page.wait_for_selector('.status:has-text("is thinking")')
    page.get_by_role("button", name="Pause").click()
    page.reload()
    page.wait_for_selector('.status:has-text("Paused")')
    told = page.locator(".story li").count()
    page.get_by_role("button", name="Step").click()
    page.wait_for_selector(f".story li:nth-child({told + 1})")
    page.get_by_role("button", name="Skip").click()
    assert "win" in page.inner_text(".result h2")


def test_a_record_is_opened_reviewed_and_played_on(visitor, open_page, tmp_path):
    *_, state = random_game(envs.load("medici"), 0)
    markup = '<img src="x" onerror="document.title = 1">'
    file = tmp_path / "Ann's 100% #1 win.json"
    file.write_text(json.dumps({**state.to_record(), "bots": [markup] * 4}))
    page = open_page()
    page.set_input_files('[type="file"]', file)
    page.get_by_role("button", name="Open", exact=True).click()
    page.wait_for_selector(".graph")
    assert page.locator(".graph polyline").count() == 4
    assert "not a chance of winning" in page.wait_for_selector(".controls .chances").inner_text()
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
    assert file.name in page.inner_text(".games")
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
