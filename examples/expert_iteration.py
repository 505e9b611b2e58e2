"""Expert iteration: a search of one turn plays, and the network learns to choose as the search does.

From this folder: florentine train medici --algorithm expert_iteration:ExpertIteration --envs 256 --rollout 16 \
    --minibatch 256 --sample-share 1 --learning-rate 0.003
"""

import torch
from torch import nn

from florentine import baselines, training


def log_policy(logits, masks):
    return logits.masked_fill(~masks, -1e9).log_softmax(1)


class ExpertIteration(training.PPO):
    """The search tries `moves` moves in `worlds` worlds each. A lower `temperature` trusts its values more."""

    def setup(self, moves=4, worlds=1, temperature=0.1):
        self.temperature = temperature
        reward = {"lead_weight": self.settings.lead_weight, "score_weight": self.settings.score_weight}
        self.expert = baselines.ExpertBot(
            self.game, self.assess, moves * worlds, self.settings.seed, moves=moves, depth=0, **reward
        )

    @torch.no_grad()
    def assess(self, observations, masks):
        seen = {"observations": observations, "masks": masks}
        seen = {name: torch.tensor(rows, device=self.device) for name, rows in seen.items()}
        out = self.run(self.network, seen)
        # With Gumbel noise the likeliest moves are a draw from the policy, so every move is tried now and then.
        noise = -torch.empty_like(out.logits).exponential_().log()
        return log_policy(out.logits + noise, seen["masks"]).exp(), out.values

    def act(self, batch, out):
        values = torch.as_tensor(self.expert.search(batch.games()).values, device=self.device)
        gains = (values - values.nanmean(1, keepdim=True)).nan_to_num(0)  # a move that was not tried keeps its odds
        targets = log_policy(out.logits + gains / self.temperature, batch["masks"]).exp()
        return {"actions": torch.multinomial(targets, 1)[:, 0], "targets": targets}

    def loss(self, batch, out):
        policy_loss = -(batch["targets"] * log_policy(out.logits, batch["masks"])).sum(1).mean()
        value_loss = nn.functional.mse_loss(out.values, batch["returns"])
        return policy_loss + self.settings.value_weight * value_loss, {
            "search_loss": policy_loss,
            "value_loss": value_loss,
        }
