import csv
import dataclasses
import json
import sys
import threading

import numpy as np
import pytest

from florentine import baselines, envs
from florentine.baselines.arena import reports
from florentine.baselines.arena.measures.tournaments import mixed_lineups

pytest.importorskip("choix")
GAME = envs.load("medici", players=3)

USERS_BOTS = """
import random

class Dice:
    def __init__(self, game, seed):
        self.rng = random.Random(seed)

    def act(self, state):
        return self.rng.choice(state.legal_actions()[:3])

class Raiser(Dice):
    def act(self, state):
        if max(state.scores) < 35:
            raise KeyError("poor")
        return state.legal_actions()[-1]

class Spendthrift(Dice):
    def act(self, state):
        return "bid 99" if state.is_legal("pass") else "stop"
"""


@pytest.fixture
def users_bots(tmp_path, monkeypatch):
    (tmp_path / "users_bots.py").write_text(USERS_BOTS)
    monkeypatch.syspath_prepend(tmp_path)


def lowest_action(name):
    return baselines.PolicyBot(lambda observations, masks: masks.argmax(axis=1), name)


@pytest.fixture(scope="module")
def result():
    return baselines.tournament(GAME, ["random", "heuristic", lowest_action('=cmd|"$^$",\n')], games=30, seed=4)


def test_a_cell_of_the_table_is_what_evaluate_gives(result):
    assert len(result.table) == 6
    assert result.table[0] == baselines.evaluate(GAME, "random", "heuristic", games=30, seed=4)


def test_the_ratings_put_the_heuristic_first_and_the_shares_add_up(result):
    best, *others = result.ratings
    assert (best.bot, best.rating, result.anchor) == ("heuristic-v0", 0, "heuristic-v0")
    assert all(each.interval[1] < 0 for each in others)
    assert sum(each.win_share * each.seats for each in result.ratings) == pytest.approx(result.mixed_games)
    assert sum(seat.win_share for seat in result.seats) == pytest.approx(1)


@pytest.mark.parametrize(("bots", "players"), [(2, 4), (3, 4), (4, 4), (5, 2), (7, 3)])
def test_every_bot_gets_its_games_at_tables_as_mixed_as_can_be(bots, players):
    lineups = mixed_lineups(bots, players, 10, np.random.default_rng(0))
    assert np.bincount(lineups.ravel(), minlength=bots).min() >= 10
    assert {len(set(lineup)) for lineup in lineups} == {min(bots, players)}


def test_results_do_not_depend_on_the_workers(users_bots):
    bots = [baselines.load_bot("random", GAME), "search:2", "users_bots:Dice", lowest_action("lowest")]
    alone, shared = (baselines.tournament(GAME, bots, games=6, workers=workers) for workers in (1, 2))
    assert alone == shared


@pytest.mark.parametrize("workers", [1, 2])
def test_a_bot_that_raises_stops_evaluate_with_its_position(users_bots, workers):
    with pytest.raises(baselines.BotError, match=r"'users_bots:Raiser' failed at move \d+: .*KeyError: 'poor'") as stop:
        baselines.evaluate(GAME, "users_bots:Raiser", "random", games=30, workers=workers)
    state = envs.replay(json.loads(str(stop.value).splitlines()[-1]))
    assert f"move {len(state.moves) + 1}:" in str(stop.value)
    with pytest.raises(KeyError):
        baselines.load_bot("users_bots:Raiser", GAME).act(state)


@pytest.mark.parametrize("workers", [1, 2])
def test_an_illegal_move_stops_a_tournament_with_its_position(users_bots, florentine, workers):
    status, out, err = florentine("tournament", "medici", "random", "users_bots:Spendthrift", "--workers", workers)
    assert (status, out) == (1, "")
    assert "'users_bots:Spendthrift' failed at move" in err
    assert "'bid 99'" in err
    state = envs.replay(json.loads(err.splitlines()[-1]))
    assert state.is_legal("pass")
    assert f"illegal for seat {state.player}" in err


def test_a_policys_illegal_move_stops_evaluate_with_its_position():
    always_pass = baselines.PolicyBot(lambda seen, masks: np.full(len(masks), GAME.action_id("pass")), "passer")
    with pytest.raises(envs.IllegalActionError, match=r"'passer' failed at move \d+: 'pass'") as stop:
        baselines.evaluate(GAME, always_pass, games=3)
    assert not envs.replay(stop.value.record).is_legal("pass")


def test_a_bot_that_cannot_travel_to_a_worker_is_named():
    bot = lowest_action("locked")
    bot.lock = threading.Lock()
    with pytest.raises(envs.FlorentineError, match="'locked' cannot be sent to a worker"):
        baselines.evaluate(GAME, bot, games=1000, workers=2)


def test_a_bot_that_a_worker_cannot_load_is_named_with_the_cause():
    class Missing:
        def __reduce__(self):
            return __import__, ("absent_in_workers",)

    bot = lowest_action("needy")
    bot.part = Missing()
    with pytest.raises(envs.FlorentineError, match=r"'needy'.*No module named 'absent_in_workers'"):
        baselines.evaluate(GAME, bot, games=1000, workers=2)


def test_the_csv_holds_every_figure_and_a_name_stays_text(result, tmp_path):
    reports.write_csv(result, tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert [row["measure"] for row in rows] == ["win_share"] * 6 + ["rating"] * 3 + ["seat_win_share"] * 3
    names = {row[column] for row in rows for column in ("bot", "opponent")}
    assert names == {"", "random-v0", "heuristic-v0", '\'=cmd|"$^$",\n'}
    assert [float(row["value"]) for row in rows[6:9]] == [each.rating for each in result.ratings]


def test_the_plot_takes_a_name_as_text(result, tmp_path):
    pytest.importorskip("matplotlib")
    reports.write_plot(result, tmp_path / "table.png")  # "$^$" is no valid formula
    assert (tmp_path / "table.png").read_bytes().startswith(b"\x89PNG")


def test_the_command_prints_the_python_result(florentine, tmp_path):
    words = "tournament", "medici", "random", "heuristic", "--players", 3, "--games", 6, "--workers", 1
    status, out, _ = florentine(*words, "--json", "--csv", tmp_path / "table.csv")
    expected = baselines.tournament(GAME, ["random", "heuristic"], games=6)
    assert (status, out.strip()) == (0, json.dumps(dataclasses.asdict(expected), allow_nan=False))
    assert (tmp_path / "table.csv").exists()
    assert "heuristic-v0 at 0" in str(expected)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["random"], "2 to 32 bots"),
        (["random", "random-v0"], "'random-v0' is entered twice"),
        (["random", "heuristc"], "did you mean 'heuristic'"),
        (["random", "heuristic", "--games", 0], "games must be"),
        (["random", "heuristic", "--workers", 0], "workers must be"),
        (["random", "heuristic", "--plot", "table.doc"], "png, svg, pdf"),
        (["random", "heuristic", "--csv", "absent/table.csv"], "cannot be written"),
    ],
)
def test_bad_input_is_refused_before_any_game(florentine, words, message):
    status, out, err = florentine("tournament", "medici", *words)
    assert (status, out) == (1, "")
    assert message in err


def test_a_missing_library_names_its_extra(florentine, monkeypatch):
    monkeypatch.setitem(sys.modules, "choix", None)
    status, _, err = florentine("tournament", "medici", "random", "heuristic")
    assert status == 1
    assert "florentine[tournament]" in err


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        *((name, f"'{name}") for name in ("TRUE", "false", "Jan-5", "march 3", "SEPT2", "Mon, 5 Jan 2026", "1e5")),
        *((name, name) for name in ("truer", "marco2", "runs/may", "search-v0:8")),
        ("a\x1b[2J", "a\\x1b[2J"),
    ],
)
def test_a_spreadsheet_reads_every_name_as_text(result, tmp_path, name, cell):
    reports.write_csv(dataclasses.replace(result, anchor=name), tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(newline="", encoding="utf-8") as file:
        assert list(csv.DictReader(file))[6]["opponent"] == cell
