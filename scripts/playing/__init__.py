"""People in a game: the game in progress, the terminal and the browser."""
