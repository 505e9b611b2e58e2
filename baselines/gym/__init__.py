"""The Gymnasium envs: one seat, against bots."""
