"""A training run: its workers, checkpoints and logs."""
