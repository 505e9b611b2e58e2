"""What is said to people about Florence."""
