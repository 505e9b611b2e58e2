"""`heuristic-v0` for Medici."""
