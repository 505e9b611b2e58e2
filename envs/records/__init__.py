"""Game records: reading, writing and replaying them, and turning them into arrays."""
