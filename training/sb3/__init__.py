"""Stable-Baselines3: the model that a run exports for it, and the stock peer of the benchmark."""
