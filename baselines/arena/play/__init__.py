"""Seating bots, and playing their games in this process or in several."""
