import numpy as np
import pytest

from florentine import baselines, envs

GAME = envs.load("medici", players=3)


def test_each_cell_is_a_seats_win_share_by_the_bot_in_each_seat():
    result = baselines.payoffs(GAME, ["random", "heuristic"], games=30)
    shares = result.win_shares
    assert shares.shape == result.mean_scores.shape == (3, 2, 2, 2)
    assert shares.sum(axis=0) == pytest.approx(np.ones((2, 2, 2)))
    assert min(shares[0, 1, 0, 0], shares[1, 0, 1, 0], shares[2, 0, 0, 1]) > 0.9
    assert max(shares[0, 0, 1, 1], shares[1, 1, 0, 1], shares[2, 1, 1, 0]) < 0.1
    assert len(set(shares[:, 1, 1, 1])) > 1  # copies without chance would share alike on repeated deals
    assert "each cell of win_shares has 30 games" in str(result)


def test_alpha_rank_takes_the_array_and_ranks_the_stronger_bot_first():
    alpharank = pytest.importorskip("open_spiel.python.egt.alpharank")
    shares = baselines.payoffs(GAME, ["random", "heuristic"], games=30).win_shares
    _, _, ranks, _, _ = alpharank.compute(shares, alpha=10)
    assert ranks.reshape(2, 2, 2)[1, 1, 1] > 0.99


@pytest.mark.parametrize(
    ("bots", "message"), [("random", "a list of 1 to"), ([], "a list of 1 to"), (["random"] * 40, "12,800,000 games")]
)
def test_bad_bots_are_refused_before_any_game(bots, message):
    with pytest.raises(envs.FlorentineError, match=message):
        baselines.payoffs(GAME, bots)
