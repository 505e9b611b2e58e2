"""`heuristic-v0` for Princes."""
