"""A game in pictures."""
