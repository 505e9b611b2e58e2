"""One module for each subcommand, which parses, calls and prints."""
