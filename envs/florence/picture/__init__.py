"""What is drawn of Florence."""
