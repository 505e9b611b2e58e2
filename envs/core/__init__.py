"""What all the games share. Nothing here knows which game it has."""
