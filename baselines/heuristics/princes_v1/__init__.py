"""Princes' heuristic-v1: v0's planning, and what v0 does not know of builders and prestige cards."""
