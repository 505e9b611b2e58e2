"""All that knows Numba. Nothing here knows of games, or imports the rest of the package."""
