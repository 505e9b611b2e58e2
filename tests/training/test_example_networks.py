"""The networks in examples/ train from the command line, and their runs play as bots."""

import csv

import pytest
from support import ROOT

from florentine import baselines, envs

torch = pytest.importorskip("torch")

FLAGS = ["--steps", 512, "--envs", 16, "--rollout", 16, "--minibatch", 128, "--eval-games", 4, "--final-games", 4]


@pytest.mark.parametrize(
    ("name", "network", "encoder"),
    [
        ("florence", "table_transformer:TableTransformer", "features"),
        ("princes", "board_convolution:BoardConvolution", "raw"),
    ],
)
def test_an_example_network_trains_and_plays(name, network, encoder, florentine, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    status, _, errors = florentine("train", name, "--network", network, "--encoder", encoder, "--out", tmp_path, *FLAGS)
    assert status == 0, errors
    rows = list(csv.DictReader((tmp_path / "progress.csv").read_text().splitlines()))
    assert len(rows) == 2 and all(float(row["train/approx_kl"]) > 0 for row in rows)
    assert baselines.evaluate(envs.load(name), tmp_path, "random", games=4).games == 4


@pytest.mark.parametrize("name", envs.GAMES)
def test_the_transformer_sees_the_whole_observation(name, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    from table_transformer import TableTransformer

    game = envs.load(name)
    observations = torch.rand(1, game.observation_size, generator=torch.Generator().manual_seed(0), requires_grad=True)
    TableTransformer(game)(observations)[0].sum().backward()
    assert observations.grad.ne(0).all()
