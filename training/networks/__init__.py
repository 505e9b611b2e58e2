"""The networks that `train` fits."""
