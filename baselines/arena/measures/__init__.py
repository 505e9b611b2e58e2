"""What is measured of bots: an evaluation, a comparison, a tournament and the score."""
