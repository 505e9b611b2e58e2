"""Medici's actions."""

DRAW, STOP, PASS = range(3)
BID = PASS  # `bid N` is BID + N
HIGHEST_BID = 240

ACTIONS = ("draw", "stop", "pass", *(f"bid {amount}" for amount in range(1, HIGHEST_BID + 1)))
