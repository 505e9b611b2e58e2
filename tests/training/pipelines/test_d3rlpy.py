"""The offline recipe, from records through Minari to d3rlpy."""

import re
import runpy
import sys

import numpy as np
import pytest
from pipelines.recipes import watch
from support import ROOT, every_game

from florentine import baselines, envs
from florentine.scripts.recipes import POINTS

d3rlpy = pytest.importorskip("d3rlpy")
pytestmark = pytest.mark.filterwarnings("ignore:.* None")  # Minari asks for an author, and more

RECIPE = str(ROOT / "examples" / "offline_d3rlpy.py")


@pytest.fixture
def run(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))

    def run(words):
        monkeypatch.setattr(sys, "argv", [RECIPE, *words.split(), "--against", "random"])
        runpy.run_path(RECIPE, run_name="__main__")
        return float(re.search(r"mean score (\S+)", capsys.readouterr().out)[1])

    return run


@every_game
def test_d3rlpy_is_given_each_seats_own_transitions(run, monkeypatch, name):
    given = watch(monkeypatch, d3rlpy.algos.DiscreteCQL, "fit", lambda _, dataset, *others, **keywords: dataset)
    run(f"{name} --dataset own/games-v0 --records 2 --steps 256 --games 4")
    data = envs.records_to_arrays(baselines.play_records(envs.load(name, 4), "pretrained", 2, 1), "lead")
    [dataset] = given
    picked = [dataset.transition_picker(each, row) for each in dataset.episodes for row in range(each.transition_count)]
    assert np.array_equal([each.observation for each in picked], data.observation)
    assert np.array_equal(
        [each.next_observation for each in picked if not each.terminal], data.next_observation[~data.done]
    )
    assert [each.action.item() for each in picked] == data.action.tolist()
    assert [each.reward.item() for each in picked] == pytest.approx(data.reward / POINTS)


def test_it_learns_and_replaces_no_dataset(run):
    words = "medici --records 40 --games 100"
    before = run(f"{words} --dataset first-v0 --steps 0")
    assert run(f"{words} --dataset second-v0 --steps 150000") > before + 10
    with pytest.raises(SystemExit):
        run(f"{words} --dataset first-v0")
