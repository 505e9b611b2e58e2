"""What is drawn of Medici."""
