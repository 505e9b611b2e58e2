"""What is drawn of The Princes of Florence."""
