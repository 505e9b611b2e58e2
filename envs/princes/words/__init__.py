"""What is said to people about The Princes of Florence."""
