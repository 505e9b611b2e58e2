"""What a bot is, the packaged ones, and finding one by its name."""
