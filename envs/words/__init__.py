"""What people are told of a game. All of it is worked out from the engine's records, so the core can use it."""
