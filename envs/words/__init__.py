"""A game as people are told it: its story, its rulebook and its result."""
