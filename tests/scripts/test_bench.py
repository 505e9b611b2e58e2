"""The benchmark runs and reports what it should. Nothing here depends on how fast anything is."""

import json
import os

import pytest
from support import run_python

from florentine.envs import medici_v0
from florentine.scripts.benchmark import loops, machine, measures, peers, runner, timing
from florentine.scripts.benchmark.results import Table
from florentine.scripts.benchmark.timing import Figure, Line, Plan

BRIEF = Plan(repeats=1, seconds=0.001)


def test_the_command_reports_the_chosen_measures_and_games(florentine):
    words = ["--measures", "AEC", "playouts", "--games", "medici", "--repeats", 2, "--seconds", 0.001, "--seed", 3]
    status, out, _ = florentine("bench", *words, "--json")
    result = json.loads(out)
    assert (status, result["seed"], result["repeats"]) == (0, 3, 2)
    assert {name: list(table["games"]) for name, table in result["measures"].items()} == {
        "aec": ["medici"],
        "playouts": ["medici"],
    }
    for table in result["measures"].values():
        figure = table["games"]["medici"]["figures"]["steps_a_second"]
        assert 0 < figure["low"] <= figure["median"] <= figure["high"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--measures", "bach"], "did you mean 'batch'"),
        (["--games", "chess"], "unknown game 'chess'"),
        (["--repeats", 0], "repeats must be"),
        (["--seconds", "nan"], "seconds must be"),
        (["--seed", -1], "seed must be"),
    ],
)
def test_bad_arguments_are_named(florentine, words, cause):
    status, out, error = florentine("bench", *words)
    assert (status, out) == (1, "") and cause in error


def test_help_imports_no_peer_and_no_torch():
    code = """
import sys
from florentine.scripts.main import main
try:
    main(["bench", "--help"])
except SystemExit:
    print(sorted({"torch", "jax", "pyspiel"} & set(sys.modules)))
"""
    assert run_python("-c", code).splitlines()[-1] == "[]"


def test_the_ratio_is_taken_repeat_by_repeat_against_the_fastest_form(monkeypatch):
    measured = {"ours": [10, 40, 90], "slow": [1, 1, 99], "fast": [10, 10, 30]}
    monkeypatch.setattr(timing, "rates", lambda loops, plan: measured)
    line = timing.compare(lambda: 1, dict, BRIEF)
    assert line.figures["ratio"] == Figure(3, 1, 4)
    assert line.notes == ["The peer is fastest with fast; with slow the ratio is 10.00."]


def test_a_variant_of_ours_is_compared_with_the_same_form(monkeypatch):
    monkeypatch.setattr(timing, "rates", lambda loops, plan: {"ours": [8], "careful": [2], "peer": [4]})
    figures = timing.compare(lambda: 1, dict, BRIEF, careful=lambda: 1).figures
    assert (figures["ratio"].median, figures["ratio_careful"].median) == (2, 0.5)


@pytest.mark.parametrize("measure", ["raw", "fork", "threads", "state", "clone"])
def test_a_measure_gives_a_ratio(measure, monkeypatch):
    if measure in ("state", "clone"):
        pytest.importorskip("pyspiel")
    monkeypatch.setattr(loops, "SETTLING", 3)
    line = getattr(measures, measure)("medici", BRIEF)
    assert line.figures["ratio"].median > 0 and not line.notes


def test_the_code_of_the_cold_start_runs():
    for code in (*measures.FIRST_STEPS.values(), measures.FIRST_EVALUATE):
        assert measures._first_step(code, "medici", BRIEF) > 0


def test_an_absent_peer_or_extra_is_skipped_with_a_note(monkeypatch):
    line = timing.compare(lambda: 1, lambda: __import__("absent_peer"), BRIEF)
    assert list(line.figures) == ["steps_a_second"] and "absent_peer" in line.notes[0]
    monkeypatch.setattr(machine, "pin", lambda cores: True)
    line = runner._run_here(runner.Measure("", "absent_module:measure", extra="train"), "medici", BRIEF)
    assert not line.figures and "'train' extra" in line.notes[0]


def test_a_system_that_cannot_pin_still_measures_and_says_so(monkeypatch):
    def refuse(process, cores):
        raise OSError

    monkeypatch.setattr(os, "sched_setaffinity", refuse, raising=False)
    line = runner._run_here(runner.MEASURES["playouts"], "medici", BRIEF)
    assert line.figures["games_a_second"].median > 0 and "cannot pin" in line.notes[0]


def test_only_decisions_count():
    env = medici_v0.env()
    finished, reset = [], env.reset
    play = loops.aec_loop(env, 0)
    env.reset = lambda: (finished.append(env.game_state), reset())
    assert play() == len(finished[0].moves)


def test_a_hand_of_hearts_is_52_cards_played_and_12_passed_or_none():
    pytest.importorskip("pyspiel")
    (play,) = peers.open_spiel_forms(0).values()
    assert {play() for _ in range(20)} == {52, 64}


def test_a_table_prints_as_markdown():
    figures = {"steps_a_second": Figure(3_456_000, 999_999, 12_340_000), "ratio": Figure(2, 2, 2)}
    table = Table("Title", {"medici": Line(figures, ["Both."]), "princes": Line({}, ["Both.", "One."])})
    assert str(table).splitlines()[2:] == [
        "| game    | steps a second         | ratio   |",
        "|---------|------------------------|---------|",
        "| medici  | 3.46M (1.00M to 12.3M) | 2.00    |",
        "| princes |                        |         |",
        "",
        "- Both.",
        "- princes: One.",
    ]
