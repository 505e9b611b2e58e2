import copy
import itertools
import pickle
import sys
from dataclasses import replace
from xml.etree import ElementTree

import gymnasium
import numpy as np
import pytest
from support import aec_module, every_game, mid_game, random_game, run_python

from florentine import envs
from florentine.envs.core.story import Story
from florentine.envs.drawing.lettering import fit
from florentine.envs.drawing.page import PICTURE
from florentine.envs.drawing.shapes import Text
from florentine.envs.princes.state import CARD_NAMES
from florentine.envs.princes.words.descriptions import CARD_TITLES
from florentine.envs.render.gestures import legal_gestures
from florentine.envs.render.pictures import LAYOUTS, draw_board, frames, svg
from florentine.envs.words.reader import Reader

pygame = pytest.importorskip("pygame")
Image = pytest.importorskip("PIL.Image")
SHAPE = (800, 1280, 3)


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")


def labels(state, seat):
    return [text.text for text in texts(state.game.draw(state.data[0], seat, Story().follow(state)))]


def texts(canvas):
    return [shape for shape in canvas.shapes if isinstance(shape, Text)]


def overlap(one, other):
    return one.x < other.right and other.x < one.right and one.y < other.bottom and other.y < one.bottom


def lies_in(area, whole):
    return (
        whole.x <= area.x <= area.right <= whole.right + 0.01
        and whole.y <= area.y <= area.bottom <= whole.bottom + 0.01
    )


@every_game
@pytest.mark.parametrize("size", [0, -1], ids=["fewest", "most"])
def test_no_text_overlaps_is_cut_short_or_leaves_the_picture(name, size, monkeypatch):
    def fit_whole(text, *room):
        fitted = fit(text, *room)
        assert fitted[0] == text or text.startswith("runs/")
        return fitted

    monkeypatch.setattr("florentine.envs.drawing.canvas.fit", fit_whole)
    game = envs.load(name, envs.load(name).rules.player_counts[size])
    *_, state = random_game(game, 0)
    moves = Story().follow(state)
    longest = max(range(len(moves)), key=lambda index: len(moves[index].words(None)))
    for count in {longest + 1, *np.linspace(1, len(moves), 6, dtype=int).tolist()}:
        position, names = moves[count - 1].after, dict.fromkeys(range(game.players), "runs/a long name " * 5)
        viewers = itertools.cycle([None, 0] if count % 2 else [0, None])
        boards = [draw_board(game, position, next(viewers), layout, names, Reader(True, 0)) for layout in LAYOUTS]
        for canvas, whole in [(game.draw(position, None, moves[:count]), PICTURE), *((b, b.board) for b in boards)]:
            assert all(lies_in(part.area, whole) for part in [*texts(canvas), *canvas.regions.values()])
            for one, other in itertools.combinations(texts(canvas), 2):
                assert not overlap(one.area, other.area), (count, whole, one, other)


@every_game
@pytest.mark.parametrize("size", [0, -1], ids=["fewest", "most"])
def test_every_legal_move_has_a_gesture_of_its_own(name, size):
    game = envs.load(name, envs.load(name).rules.player_counts[size])
    verbs, layouts = {action.split()[0] for action in game.rules.actions}, itertools.cycle(LAYOUTS)
    for state in itertools.chain(*(random_game(game, seed) for seed in range(2))):
        regions = draw_board(game, state.data[0], state.player, next(layouts), {}).regions
        gestures = list(legal_gestures(state))
        assert {action for action, _ in gestures} == set(state.legal_actions())
        paths = {(gesture.turned, *gesture.picks, gesture.number) for _, gesture in gestures}
        assert len(paths) == len(gestures)
        assert not {path[:-1] for path in paths} & {path[:end] for path in paths for end in range(len(path) - 1)}
        for action, gesture in gestures:
            assert all(pick in regions or pick in (*verbs, game.action_name(action)) for pick in gesture.picks)
            assert all(region in regions for region in (*gesture.covers, gesture.turned) if region)


def test_a_piece_lands_where_its_gesture_shows_it():
    game, checked = envs.load("princes"), 0
    for state in random_game(game, 0):
        for action, gesture in [pair for pair in legal_gestures(state) if pair[1].covers][::7]:
            after = state.clone()
            for move in [action, *([] if gesture.then is None else [gesture.then])]:
                after.apply(move)
            changed = np.flatnonzero(after.data[0].grids[state.player] != state.data[0].grids[state.player])
            assert set(gesture.covers) == {f"{'abcdefg'[cell % 7]}{cell // 7 + 1}" for cell in changed}
            assert gesture.picks[0] in gesture.covers
            checked += 1
    assert checked > 50


@every_game
def test_the_svg_holds_the_text_of_the_picture(name):
    state = mid_game(envs.load(name))
    assert list(ElementTree.fromstring(svg(state, 1)).itertext()) == labels(state, 1)


def test_svg_needs_no_extra():
    code = """
import sys
sys.modules.update(pygame=None, PIL=None)
from florentine import envs
from florentine.envs.render.pictures import svg
print(svg(envs.load("medici").new_state(seed=0)))
"""
    assert "Day 1 of 3" in run_python("-c", code)


def test_a_game_with_no_picture_is_shown_by_its_text_which_stays_text():
    rules = replace(envs.load("medici").rules, picture=None, view=lambda *_: "<script>  & \x1b\nrow 2")
    state = envs.load(rules).new_state(seed=0)
    assert list(ElementTree.fromstring(svg(state)).itertext()) == ["<script>  & \\x1b", "row 2"]
    assert envs.picture(state).shape == SHAPE
    assert envs.picture(state).min() < 64  # there is ink on the paper
    assert [gesture.picks for _, gesture in legal_gestures(state)] == [("draw",), ("stop",)]


@every_game
def test_a_picture_shows_the_round_the_scores_the_mover_and_the_last_move(name):
    state = mid_game(envs.load(name))
    shown = labels(state, None)
    assert f"Seat {state.player} to move" in shown
    assert Story().follow(state)[-1].words(None)[0] in shown
    assert any(label.startswith(("Day ", "Round ")) for label in shown)
    assert all(any(label.startswith(f"{score} ") for label in shown) for score in state.scores)


@every_game
def test_a_seats_picture_and_view_do_not_depend_on_the_secrets(name):
    for number, state in enumerate(random_game(envs.load(name), 1)):
        if state.is_over:
            break
        one, other = state.resample(1), state.resample(2)
        assert state.view(state.player) == one.view(state.player)
        if number % 3 == 0:
            assert svg(one, state.player) == svg(other, state.player)
            assert list(legal_gestures(one)) == list(legal_gestures(other))


@pytest.mark.parametrize("open_money", [False, True])
def test_a_rivals_florins_show_only_with_open_money(open_money):
    state = envs.load("princes", open_money=open_money).new_state(seed=0)
    assert labels(state, 0).count("3500 florins") == (4 if open_money else 1)


def test_a_seat_that_is_not_to_move_sees_no_card_of_the_movers():
    for state in random_game(envs.load("princes"), 0):
        names = [state.game.action_name(action).split() for action in state.legal_actions()]
        if names[0][0] == "keep":
            for seat, is_seen in ((state.player, True), ((state.player + 1) % 4, False)):
                titles = [CARD_TITLES[CARD_NAMES.index(card)] for _, card in names]
                assert all((title in " ".join(labels(state, seat))) == is_seen for title in titles)
            return
    pytest.fail("no card was chosen")


@every_game
def test_rgb_array_needs_no_display_and_survives_a_copy(name, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "absent")
    env = aec_module(name).env(render_mode="rgb_array")
    env.reset(seed=0)
    first = env.render()
    env.step(env.game_state.legal_actions()[0])
    second = env.render()
    assert (first.shape, first.dtype) == (SHAPE, np.uint8)
    assert not np.array_equal(first, second)
    pygame.quit()  # as another library's env does when it closes
    for twin in (copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
        assert np.array_equal(twin.render(), second)


def test_human_mode_shows_the_picture_in_a_window_until_it_is_closed():
    env = aec_module("medici").env(render_mode="human")
    env.metadata["render_fps"] = 1000
    env.reset(seed=0)
    shown = pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1)
    assert np.array_equal(shown, envs.picture(env.game_state, env.game_state.player))
    pygame.event.post(pygame.event.Event(pygame.QUIT))
    for _ in range(2):
        env.step(env.game_state.legal_actions()[0])
        assert not pygame.display.get_init()
    env.close()


def test_the_batched_env_draws_every_game():
    env = gymnasium.make_vec("florentine/Medici-v0", 2, opponent="random", render_mode="rgb_array")
    env.reset(seed=0)
    assert [frame.shape for frame in env.render()] == [SHAPE, SHAPE]


def test_record_video_records_a_game(tmp_path):
    env = gymnasium.make("florentine/Medici-v0", opponent="random", render_mode="rgb_array")
    env = gymnasium.wrappers.RecordVideo(env, str(tmp_path / "videos"), episode_trigger=lambda episode: True)
    _, info = env.reset(seed=0)
    for _ in range(3):
        *_, info = env.step(info["action_mask"].argmax())
    env.close()
    assert (tmp_path / "videos" / "rl-video-episode-0.mp4").stat().st_size > 10_000


def test_without_pygame_an_env_plays_until_its_first_picture(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygame", None)
    monkeypatch.delitem(sys.modules, "florentine.envs.drawing.pixels", raising=False)
    env = gymnasium.make("florentine/Medici-v0", opponent="random", render_mode="rgb_array")
    _, info = env.reset(seed=0)
    env.step(info["action_mask"].argmax())
    with pytest.raises(ModuleNotFoundError, match=r"florentine\[render\]"):
        env.render()


def test_without_pillow_a_gif_names_the_extra_and_leaves_no_file(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "PIL.Image", None)
    with pytest.raises(ModuleNotFoundError, match=r"florentine\[render\]"):
        envs.write_gif(tmp_path / "game.gif", envs.load("medici").new_state(seed=0))
    assert not list(tmp_path.iterdir())


def test_a_gif_holds_each_frame(tmp_path):
    state = mid_game(envs.load("medici"), moves=6)
    envs.write_gif(tmp_path / "game.gif", state)
    wanted = list(frames(state))
    assert len(wanted) == len(Story().follow(state)) + 1
    with Image.open(tmp_path / "game.gif") as gif:
        assert gif.n_frames == len(wanted)
        for number, pixels in enumerate(wanted):
            gif.seek(number)
            assert gif.info["duration"] == (5500 if pixels is wanted[-1] else 500)
            assert np.abs(np.asarray(gif.convert("RGB"), np.int16) - pixels).max() < 64
