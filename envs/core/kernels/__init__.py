"""The compiled code that all games share, built round one game's rules."""
