"""`heuristic-v0` for Florence."""
