"""Seating bots, and measuring them."""
