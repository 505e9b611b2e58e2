"""What RLlib's learner is given."""

from collections import defaultdict

from pipelines.recipes import check_legal, true_return, watch
from ray.rllib.connectors.learner import GeneralAdvantageEstimation
from ray.tune.trainable import trainable


def watch_learner(monkeypatch, folder):
    """A list that gets, for each batch, each seat's id, its rewards' sum, and its score if its game has ended."""

    def note(connector, *, episodes, batch, **_):
        rows, start, seats = batch["shared"], 0, []
        real = rows["loss_mask"].numpy()  # the other rows pad the end of each seat's game
        check_legal(rows["obs"]["action_mask"].numpy()[real], rows["actions"].numpy()[real])
        for seat in connector.single_agent_episode_iterator(episodes, agents_that_stepped_only=False):
            own, start = slice(start, start + len(seat)), start + len(seat)
            score = seat.get_infos(-1)["score"] if seat.is_terminated else None
            game = seat.multi_agent_episode_id.partition("_")[0]  # RLlib has added its place in the batch
            seats.append(((game, seat.agent_id), rows["rewards"].numpy()[own][real[own]].sum(), score))
        assert start == len(real)
        return seats

    monkeypatch.setattr(trainable, "DEFAULT_STORAGE_PATH", str(folder))  # and not in the home folder
    return watch(monkeypatch, GeneralAdvantageEstimation, "__call__", note)


def check_rewards(name, batches):
    """A game may be cut into parts that are learned from in different batches."""
    totals, found, wanted = defaultdict(float), [], []
    for seat, reward, score in (part for parts in batches for part in parts):
        totals[seat] += reward
        if score is not None:
            found.append(totals[seat])
            wanted.append(true_return(name, score))
    assert len(found) >= 8
    assert found == wanted, (found, wanted)
