"""The networks that `train` fits: `mlp`, `sets`, `gru`, or a user's own."""
