"""A game between people and bots, as both the terminal and the browser play and review it."""
