"""What is said to people about Medici."""
