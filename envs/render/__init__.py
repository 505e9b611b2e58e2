"""A game as people follow it: in sentences and in pictures."""
