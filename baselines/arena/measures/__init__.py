"""Turning the games that `play` finishes into figures with intervals."""
